//! The exact second-order gain of every condition on one attribute, with all present terms refitted.
//!
//! A condition φ enters the score as a multiple of the column s φ + c. For a new rule of one condition, s is 1 and
//! c is 0. To replace a condition, s and c come from the terms that hold it, and those terms leave. Every ramp is a
//! weighted mean of the ramps between neighbouring knots, and every set is a sum of categories, so one pass over the
//! rows gives the statistics of them all.

use std::cell::RefCell;

use super::expansion::Expansion;
use crate::learn::compact::features::Shape;
use crate::learn::compact::matrix::dot;
use crate::learn::compact::model::Term;
use crate::learn::compact::vector::{Vector, WIDTH};

/// Terms that are to have one condition replaced.
pub struct Replacement {
    /// s and c, in the sampled rows.
    pub factor: Vector,
    pub rest: Option<Vector>,
    /// A linear function of the coefficients that is 1 now, and 0 once those terms have left.
    pub constraint: Vec<f64>,
}

/// Sums over the rows, for a column x = s φ. The gradient is g and the curvature h.
#[derive(Debug, Clone, Default)]
pub struct Moments {
    /// Of g x.
    gradient: f64,
    /// Of h x c.
    with_rest: f64,
    /// Of h s x, over the known cells.
    linear: f64,
    /// φ's mean match.
    mean: f64,
    /// Of h x times each present column, whitened.
    products: Vec<f64>,
}

impl Moments {
    /// The coefficient that a category's own rows would give it.
    pub fn effect(&self, ridge: f64) -> f64 {
        self.gradient / (self.linear + ridge)
    }

    fn set_difference(&mut self, scale: f64, high: &Self, low: &Self) {
        self.gradient = scale * (high.gradient - low.gradient);
        self.with_rest = scale * (high.with_rest - low.with_rest);
        self.mean = scale * (high.mean - low.mean);
        self.products.clear();
        self.products.extend(high.products.iter().zip(&low.products).map(|(high, low)| scale * (high - low)));
    }

    pub fn add(&mut self, scale: f64, other: &Self) {
        self.gradient += scale * other.gradient;
        self.with_rest += scale * other.with_rest;
        self.linear += scale * other.linear;
        self.mean += scale * other.mean;
        self.products.resize(other.products.len(), 0.0);
        self.products.iter_mut().zip(&other.products).for_each(|(own, other)| *own += scale * other);
    }
}

/// What a condition would gain before its price, and the coefficient that it would have.
#[derive(Debug, Clone, Copy)]
pub struct Gain {
    pub nats: f64,
    pub coefficient: f64,
    /// The curvature of the objective along that coefficient.
    pub curvature: f64,
}

pub struct Profile {
    /// For each category, its moments. For each knot, the integral of the moments of the ramps below it.
    parts: Vec<Moments>,
    /// For each knot, its position and the matching integral for the sum of h x².
    knots: Vec<(f64, f64)>,
    /// The moments of the indicator of a gap.
    gaps: Moments,
    /// Those of c, with the sum of h c² as `linear`.
    rest: Moments,
    /// The constraint, whitened, and the loss of meeting it times 2. Both are 0 for a new rule.
    constraint: Vec<f64>,
    removal: f64,
    /// The present rules on this attribute alone: each one's shape, coefficient and whitened unit vector.
    own: Vec<(Shape, f64, Vec<f64>)>,
    /// Room for the moments of one ramp.
    column: RefCell<Moments>,
}

impl Profile {
    /// The profile of a categorical attribute, or of a numeric one at these of its knots.
    pub fn new(
        expansion: &Expansion<'_>,
        attribute: usize,
        knots: &[usize],
        old: Option<&Replacement>,
    ) -> Self {
        let (sample, feature) = (&expansion.sample, &expansion.cases.features[attribute]);
        let (kernels, size) = (expansion.cases.kernels, sample.columns.len());
        let (entries, count) = expansion.entries(attribute, knots, old.map(|it| &it.factor));

        // For each bin, the moments of 1 and of the fraction, and the sum of h s² times the squared fraction.
        let mut bins = vec![([Moments::default(), Moments::default()], 0.0); count];
        let mut sums = vec![[0.0_f32; 8]; count];
        let rest = old.and_then(|it| it.rest.as_ref());
        for entry in &entries {
            let (row, f) = (entry.row as usize, entry.fraction);
            let factor = old.map_or(1.0, |it| it.factor[row]);
            let (g, h) = (sample.gradient[row] * factor, entry.weight * factor);
            let c = rest.map_or(0.0, |rest| entry.weight * rest[row]);
            let parts = [g, c, h, h * f * f, g * f, c * f, h * f, 0.0];
            sums[entry.bin as usize].iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
        }
        for ((moments, square), sums) in bins.iter_mut().zip(sums) {
            for (moments, sums) in moments.iter_mut().zip(sums.map(f64::from).chunks(4)) {
                let products = Vec::with_capacity(size);
                *moments =
                    Moments { gradient: sums[0], with_rest: sums[1], linear: sums[2], mean: 0.0, products };
            }
            *square = f64::from(sums[3]);
        }
        for (first, panel) in (0..size).step_by(WIDTH).zip(&sample.panels) {
            for ((moments, _), sums) in bins.iter_mut().zip(kernels.linear_histogram(panel, &entries, count))
            {
                for (moments, sums) in moments.iter_mut().zip(&sums) {
                    moments.products.extend(sums.0.iter().take(size - first).map(|&sum| f64::from(sum)));
                }
            }
        }

        let mut gaps = bins.pop().map(|([gaps, _], _)| gaps).unwrap_or_default();
        // A gap counts by the condition's mean match, and is no known cell.
        let with_gaps = |mut moments: Moments, mean: f64, gaps: &Moments| {
            let linear = moments.linear;
            moments.add(mean, gaps);
            sample.factor.whiten(&mut moments.products);
            Moments { linear, mean, ..moments }
        };
        let (mut parts, mut integrals) = (Vec::with_capacity(count), Vec::new());
        if feature.is_numeric() {
            let position = |at: usize| f64::from(feature.positions[knots[at]]);
            let (mut above, mut ramps) = (Moments::default(), Vec::with_capacity(count));
            let mut bins = bins.into_iter().rev();
            bins.next().iter().for_each(|([whole, _], _)| above.add(1.0, whole));
            for (at, ([whole, mut ramp], square)) in (0..knots.len().saturating_sub(1)).rev().zip(bins) {
                ramp.add(1.0, &above);
                let mean = feature.mean_ramp(knots[at], knots[at + 1]);
                ramps.push((with_gaps(ramp, mean, &gaps), square + above.linear));
                above.add(1.0, &whole);
            }
            let (mut total, mut square) = (Moments { products: vec![0.0; size], ..Moments::default() }, 0.0);
            for at in 0..knots.len() {
                parts.push(total.clone());
                integrals.push((position(at), square));
                if let Some((ramp, own_square)) = ramps.pop() {
                    let width = position(at + 1) - position(at);
                    total.add(width, &ramp);
                    square += width * (width * own_square + 2.0 * position(at) * ramp.linear);
                }
            }
        } else {
            let each = bins.into_iter().zip(&feature.means);
            parts.extend(each.map(|(([whole, _], _), &share)| with_gaps(whole, share, &gaps)));
        }
        sample.factor.whiten(&mut gaps.products);

        let mut constraint = old.map_or_else(|| vec![0.0; size], |it| it.constraint.clone());
        let mut removal = 0.0;
        if old.is_some() {
            sample.factor.whiten(&mut constraint);
            removal = 1.0 / dot(&constraint, &constraint);
        }
        let rest = Self::moments_of_rest(expansion, rest);
        let own = |(at, term): (usize, &Term)| match term.conjunction.as_slice() {
            [lone] if lone.attribute == attribute && feature.is_numeric() => {
                let mut unit: Vec<f64> = (0..size).map(|other| f64::from(other == at)).collect();
                sample.factor.whiten(&mut unit);
                Some((lone.shape.clone(), expansion.score.coefficients[at], unit))
            }
            _ => None,
        };
        let own = expansion.score.terms.iter().enumerate().filter_map(own).collect();
        Self { parts, knots: integrals, gaps, rest, constraint, removal, own, column: RefCell::default() }
    }

    fn moments_of_rest(expansion: &Expansion<'_>, rest: Option<&Vector>) -> Moments {
        let (sample, kernels) = (&expansion.sample, expansion.cases.kernels);
        let Some(rest) = rest else {
            return Moments { products: vec![0.0; sample.columns.len()], ..Moments::default() };
        };
        let weighted = kernels.multiply(rest.clone(), &sample.curvature);
        let mut products: Vec<f64> = sample.columns.iter().map(|it| kernels.dot(it, &weighted)).collect();
        sample.factor.whiten(&mut products);
        let (gradient, linear) = (kernels.dot(rest, &sample.gradient), kernels.dot(rest, &weighted));
        Moments { gradient, linear, products, ..Moments::default() }
    }

    /// The ramp between two of the profile's knots, by their places among them. `overlap` gives the ridge
    /// between it and a present rule on this attribute alone.
    pub fn ramp(&self, from: usize, to: usize, ridge: f64, overlap: impl Fn(&Shape) -> f64) -> Gain {
        let (low, high) = (&self.parts[from], &self.parts[to]);
        let ((start, low_square), (end, high_square)) = (self.knots[from], self.knots[to]);
        let scale = 1.0 / (end - start);
        let square = (high_square - low_square - 2.0 * start * (high.linear - low.linear)) * scale * scale;
        let mut column = self.column.borrow_mut();
        column.set_difference(scale, high, low);
        for (shape, coefficient, unit) in &self.own {
            let overlap = overlap(shape);
            column.gradient -= overlap * coefficient;
            column.products.iter_mut().zip(unit).for_each(|(product, unit)| *product += overlap * unit);
        }
        self.gain(&column, square, ridge)
    }

    pub fn categories(&self) -> &[Moments] {
        &self.parts
    }

    /// The set of categories whose moments have this sum.
    pub fn set(&self, sum: &Moments, ridge: f64) -> Gain {
        self.gain(sum, sum.linear, ridge)
    }

    /// The indicator of a gap.
    pub fn gap(&self, ridge: f64) -> Gain {
        self.set(&self.gaps, ridge)
    }

    /// The gain of a column whose known cells give `square` as the sum of h x².
    #[inline]
    fn gain(&self, column: &Moments, square: f64, ridge: f64) -> Gain {
        let (mut explained, mut constrained) = (0.0, 0.0);
        for ((own, rest), constraint) in column.products.iter().zip(&self.rest.products).zip(&self.constraint)
        {
            explained += (own + rest) * (own + rest);
            constrained += (own + rest) * constraint;
        }
        let square = square
            + column.mean.powi(2) * self.gaps.linear
            + 2.0 * column.with_rest
            + self.rest.linear
            + ridge;
        let gradient = column.gradient + self.rest.gradient + self.removal * constrained;
        // The floor outweighs the error of single-precision sums.
        let unexplained = (square - explained).max(1e-5 * square.abs() + 0.01 * ridge);
        let curvature = unexplained + self.removal * constrained * constrained;
        let coefficient = gradient / curvature;
        Gain { nats: (gradient * coefficient - self.removal) / 2.0, coefficient, curvature }
    }
}
