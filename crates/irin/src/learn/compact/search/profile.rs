//! The exact second-order gain of every condition on one attribute, with all present terms refitted.
//!
//! A condition φ enters the score as a multiple of the column s φ + c. For a new rule of one condition, s is 1 and
//! c is 0. To replace a condition, s and c come from the terms that hold it, and those terms leave. Every ramp is a
//! weighted mean of the ramps between neighbouring knots, and every set is a sum of categories, so one pass over the
//! rows gives the statistics of them all.

use std::cell::RefCell;

use super::expansion::Expansion;
use crate::learn::compact::features::{Feature, Shape};
use crate::learn::compact::kernels::Entry;
use crate::learn::compact::matrix::dot;
use crate::learn::compact::vector::{Vector, WIDTH};

/// Terms that are to have one condition replaced.
pub struct Replacement {
    /// s and c, in the sampled rows.
    pub factor: Vector,
    pub rest: Option<Vector>,
    /// A linear function of the coefficients that is 1 now, and 0 once those terms have left.
    pub constraint: Vec<f64>,
}

// The *moments* of a column x = s φ are sums over the rows, with gradient g and curvature h, in these places.
/// Of g x.
const GRADIENT: usize = 0;
/// Of h x c.
const WITH_REST: usize = 1;
/// Of h s x, over the known cells.
const LINEAR: usize = 2;
/// No sum, but φ's mean match.
const MEAN: usize = 3;
/// From here on, of h x times each present column, whitened.
const PRODUCTS: usize = 4;

pub fn add_scaled(sum: &mut [f64], scale: f64, moments: &[f64]) {
    sum.iter_mut().zip(moments).for_each(|(sum, moment)| *sum += scale * moment);
}

/// What a condition would gain before its price, and the coefficient that it would have.
#[derive(Debug, Clone, Copy)]
pub struct Gain {
    pub nats: f64,
    pub coefficient: f64,
    /// The curvature of the objective along that coefficient.
    pub curvature: f64,
}

/// Sums over the rows in each bin.
struct Histogram {
    /// The length of one set of moments.
    length: usize,
    /// The moments of 1 and of the fraction across the bin, not yet whitened.
    moments: Vec<f64>,
    /// Of h s² times the squared fraction.
    squares: Vec<f64>,
}

impl Histogram {
    fn new(expansion: &Expansion<'_>, entries: &[Entry], bins: usize, old: Option<&Replacement>) -> Self {
        let (sample, rest) = (&expansion.sample, old.and_then(|it| it.rest.as_ref()));
        let length = PRODUCTS + sample.columns.len();
        let mut sums = vec![[0.0_f32; 8]; bins];
        for entry in entries {
            let (row, f) = (entry.row as usize, entry.fraction);
            let factor = old.map_or(1.0, |it| it.factor[row]);
            let (g, h) = (sample.gradient[row] * factor, entry.weight * factor);
            let c = rest.map_or(0.0, |rest| entry.weight * rest[row]);
            let parts = [g, c, h, 0.0, g * f, c * f, h * f, h * f * f];
            sums[entry.bin as usize].iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
        }
        let mut moments = vec![0.0; 2 * bins * length];
        let copy =
            |to: &mut [f64], from: &[f32]| to.iter_mut().zip(from).for_each(|(to, &it)| *to = it.into());
        for (moments, sums) in moments.chunks_mut(length).zip(sums.as_flattened().chunks(PRODUCTS)) {
            copy(&mut moments[..MEAN], sums);
        }
        for (first, panel) in (PRODUCTS..).step_by(WIDTH).zip(&sample.panels) {
            let sums = expansion.cases.kernels.linear_histogram(panel, entries, bins);
            for (moments, sums) in moments.chunks_mut(length).zip(sums.as_flattened()) {
                copy(&mut moments[first..], &sums.0);
            }
        }
        Self { length, moments, squares: sums.iter().map(|sums| sums[7].into()).collect() }
    }

    fn whole(&self, bin: usize) -> &[f64] {
        &self.moments[2 * bin * self.length..][..self.length]
    }

    fn sloped(&self, bin: usize) -> &[f64] {
        &self.moments[(2 * bin + 1) * self.length..][..self.length]
    }

    /// Makes the moments of a condition's known cells those of all its cells, of which gaps count by `mean`.
    fn add_gaps(&self, moments: &mut [f64], mean: f64) {
        let linear = moments[LINEAR];
        add_scaled(moments, mean, self.whole(self.squares.len() - 1));
        (moments[LINEAR], moments[MEAN]) = (linear, mean);
    }

    /// The moments of each category.
    fn categories(&self, feature: &Feature) -> Vec<f64> {
        let mut parts = vec![0.0; feature.categories() * self.length];
        for (category, part) in parts.chunks_mut(self.length).enumerate() {
            part.copy_from_slice(self.whole(category));
            self.add_gaps(part, feature.means[category]);
        }
        parts
    }

    /// For each knot, the moments of the ramps below it, each times its width. Also each knot's position, with
    /// the matching sum for h x².
    fn integrals(&self, feature: &Feature, knots: &[usize]) -> (Vec<f64>, Vec<(f64, f64)>) {
        let mut parts = vec![0.0; knots.len() * self.length];
        let mut ends: Vec<(f64, f64)> = knots.iter().map(|&at| (feature.positions[at].into(), 0.0)).collect();
        let mut above = self.whole(knots.len()).to_vec();
        // The ramp that ends at each knot rises across the bin of that number.
        for (at, part) in parts.chunks_mut(self.length).enumerate().skip(1).rev() {
            part.copy_from_slice(self.sloped(at));
            add_scaled(part, 1.0, &above);
            self.add_gaps(part, feature.mean_ramp(knots[at - 1], knots[at]));
            let (start, width) = (ends[at - 1].0, ends[at].0 - ends[at - 1].0);
            ends[at].1 = width * (width * (self.squares[at] + above[LINEAR]) + 2.0 * start * part[LINEAR]);
            part.iter_mut().for_each(|moment| *moment *= width);
            add_scaled(&mut above, 1.0, self.whole(at));
        }
        for at in 1..knots.len() {
            let (below, own) = parts.split_at_mut(at * self.length);
            add_scaled(own, 1.0, &below[(at - 1) * self.length..]);
            ends[at].1 += ends[at - 1].1;
        }
        (parts, ends)
    }
}

pub struct Profile {
    /// [`Histogram::categories`] or [`Histogram::integrals`].
    parts: Vec<f64>,
    knots: Vec<(f64, f64)>,
    /// The moments of the indicator of a gap.
    gaps: Vec<f64>,
    /// Those of c, with the sum of h c² as the linear one.
    rest: Vec<f64>,
    /// The constraint, whitened, and twice the loss of meeting it. Both are 0 for a new rule.
    constraint: Vec<f64>,
    removal: f64,
    /// The present ramps on this attribute alone: each one's shape, and what a unit of ridge between it and a
    /// column adds to that column's moments.
    own: Vec<(Shape, Vec<f64>)>,
    /// Room for the moments of one column.
    column: RefCell<Vec<f64>>,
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
        let (entries, bins) = expansion.entries(attribute, knots, old.map(|it| &it.factor));
        let histogram = Histogram::new(expansion, &entries, bins, old);
        let length = histogram.length;
        let (mut parts, knots) = if feature.is_numeric() {
            histogram.integrals(feature, knots)
        } else {
            (histogram.categories(feature), Vec::new())
        };
        let mut gaps = histogram.whole(bins - 1).to_vec();
        let mut rest = vec![0.0; length];
        if let Some(column) = old.and_then(|it| it.rest.as_ref()) {
            let kernels = expansion.cases.kernels;
            let weighted = kernels.multiply(column.clone(), &sample.curvature);
            (rest[GRADIENT], rest[LINEAR]) =
                (kernels.dot(column, &sample.gradient), kernels.dot(column, &weighted));
            rest[PRODUCTS..]
                .iter_mut()
                .zip(&sample.columns)
                .for_each(|(sum, it)| *sum = kernels.dot(it, &weighted));
        }
        let mut own = Vec::new();
        for (at, term) in expansion.score.terms.iter().enumerate() {
            if let [lone] = &term.conjunction[..]
                && lone.attribute == attribute
                && matches!(lone.shape, Shape::Ramp(..))
            {
                let mut moments = vec![0.0; length];
                (moments[GRADIENT], moments[PRODUCTS + at]) = (-expansion.score.coefficients[at], 1.0);
                own.push((lone.shape.clone(), moments));
            }
        }
        let mut constraint = old.map_or_else(|| vec![0.0; length - PRODUCTS], |it| it.constraint.clone());

        let others = [&mut gaps, &mut rest].into_iter().chain(own.iter_mut().map(|it| &mut it.1));
        let all = parts.chunks_mut(length).chain(others.map(Vec::as_mut_slice)).map(|it| &mut it[PRODUCTS..]);
        sample.factor.whiten_all(all.chain([&mut constraint[..]]).collect());
        let removal = if old.is_some() { 1.0 / dot(&constraint, &constraint) } else { 0.0 };
        Self { parts, knots, gaps, rest, constraint, removal, own, column: vec![0.0; length].into() }
    }

    /// The ramp between two of the profile's knots, by their places among them. `overlap` gives the ridge between
    /// it and a present rule on this attribute alone.
    pub fn ramp(&self, from: usize, to: usize, ridge: f64, overlap: impl Fn(&Shape) -> f64) -> Gain {
        let (low, high) = (self.part(from), self.part(to));
        let ((start, low_square), (end, high_square)) = (self.knots[from], self.knots[to]);
        let (scale, mut column) = (1.0 / (end - start), self.column.borrow_mut());
        let square = (high_square - low_square - 2.0 * start * (high[LINEAR] - low[LINEAR])) * scale * scale;
        for (((sum, high), low), rest) in column.iter_mut().zip(high).zip(low).zip(&self.rest) {
            *sum = scale * (high - low) + rest;
        }
        for (shape, moments) in &self.own {
            let overlap = overlap(shape);
            if overlap != 0.0 {
                add_scaled(&mut column, overlap, moments);
            }
        }
        self.gain(&column, square, ridge)
    }

    /// The moments of a category, or the integrals at a knot.
    pub fn part(&self, at: usize) -> &[f64] {
        &self.parts[at * self.rest.len()..][..self.rest.len()]
    }

    /// The summed moments of some categories.
    pub fn sum(&self, members: &[u32]) -> Vec<f64> {
        let mut sum = vec![0.0; self.rest.len()];
        members.iter().for_each(|&member| add_scaled(&mut sum, 1.0, self.part(member as usize)));
        sum
    }

    /// The coefficient that a category's own rows would give it.
    pub fn effect(&self, category: usize, ridge: f64) -> f64 {
        self.part(category)[GRADIENT] / (self.part(category)[LINEAR] + ridge)
    }

    /// The set of categories whose moments have this sum.
    pub fn set(&self, sum: &[f64], ridge: f64) -> Gain {
        let mut column = self.column.borrow_mut();
        column.copy_from_slice(sum);
        add_scaled(&mut column, 1.0, &self.rest);
        self.gain(&column, sum[LINEAR], ridge)
    }

    /// The indicator of a gap.
    pub fn gap(&self, ridge: f64) -> Gain {
        self.set(&self.gaps, ridge)
    }

    /// The gain of the column s φ + c with these moments, where the known cells give `square` as the sum of h (s φ)².
    fn gain(&self, column: &[f64], square: f64, ridge: f64) -> Gain {
        let products = &column[PRODUCTS..];
        let constrained = if self.removal > 0.0 { dot(products, &self.constraint) } else { 0.0 };
        let square = square
            + column[MEAN].powi(2) * self.gaps[LINEAR]
            + 2.0 * column[WITH_REST]
            + self.rest[LINEAR]
            + ridge;
        // The floor outweighs the error of single-precision sums.
        let unexplained = (square - dot(products, products)).max(1e-5 * square.abs() + 0.01 * ridge);
        let gradient = column[GRADIENT] + self.removal * constrained;
        let curvature = unexplained + self.removal * constrained * constrained;
        let coefficient = gradient / curvature;
        Gain { nats: (gradient * coefficient - self.removal) / 2.0, coefficient, curvature }
    }
}
