//! Rules in the form that the search works on.
//!
//! A rule with match z, evidence g_c for each class and doubt h multiplies class c's odds by
//! 1 + z g_c / (1 + z h). That is the ER rule with weight (G + h) / (1 + G + h), beliefs g_c / (G + h) and
//! ignorance h / (G + h), where G sums the evidence.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::axis::{Axis, Scale};
use super::sample::Batch;
use super::strip::{Strip, VECTORS, zero};

/// One side of a trapezoid, by its ends' positions on a [`Scale`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ramp {
    /// Where the match reaches 0.
    pub foot: f32,
    /// Where it reaches 1.
    pub full: f32,
}

impl Ramp {
    pub fn rises(self) -> bool {
        self.full > self.foot
    }

    #[inline(always)]
    pub fn line<S: Simd>(self, simd: S, scale: &Scale) -> Line {
        let (foot, full) = (scale.at(self.foot).0, scale.at(self.full).0);
        let slope = (1.0 / (full - foot).abs().max(1e-12)).copysign(self.full - self.foot);
        let mut line = Line { foot, slope, if_missing: 0.0, sloping: (0.0, 0.0) };
        let (mut sum, mut sloping, mut sloping_sum) = (zero(simd), zero(simd), zero(simd));
        for (quantiles, shares) in &scale.summary {
            let (height, shares) =
                (line.height(f32x16::from_slice(simd, quantiles)), f32x16::from_slice(simd, shares));
            let on_slope = (height.simd_gt(0.0) & height.simd_lt(1.0)).select(shares, zero(simd));
            let matched = height.max(0.0).min(1.0);
            (sum, sloping, sloping_sum) =
                (matched.mul_add(shares, sum), sloping + on_slope, matched.mul_add(on_slope, sloping_sum));
        }
        (line.if_missing, line.sloping) =
            (sum.reduce_sum(), (sloping.reduce_sum(), sloping_sum.reduce_sum()));
        line
    }
}

/// A ramp in values, ready to evaluate.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub foot: f32,
    pub slope: f32,
    pub if_missing: f32,
    /// The share of the quantiles that lie on the slope, and their part of `if_missing`.
    pub sloping: (f32, f32),
}

impl Line {
    /// The match before it is clamped to [0, 1].
    #[inline(always)]
    pub fn height<S: Simd>(&self, values: f32x16<S>) -> f32x16<S> {
        (values - self.foot) * self.slope
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, values: &Strip, matched: &mut Strip) {
        let if_missing = f32x16::splat(simd, self.if_missing);
        for v in 0..VECTORS {
            let values = values.get(simd, v);
            let own = values.is_nan().select(if_missing, self.height(values).max(0.0).min(1.0));
            matched.set(v, matched.get(simd, v) * own);
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Ramp(Ramp),
    /// The match of each bin, 0 or 1, and then that of a missing cell.
    Set(Box<[f32; 256]>),
}

impl Shape {
    pub fn set(axis: &Axis, is_member: impl Fn(usize) -> bool) -> Self {
        let mut matches = Box::new([0.0; 256]);
        for (bin, share) in axis.shares.iter().enumerate().filter(|&(bin, _)| is_member(bin)) {
            matches[bin] = 1.0;
            matches[axis.shares.len()] += share;
        }
        Self::Set(matches)
    }

    /// Whether it is a rising ramp, or `None` for a set.
    pub fn rises(&self) -> Option<bool> {
        match self {
            Self::Ramp(ramp) => Some(ramp.rises()),
            Self::Set(_) => None,
        }
    }
}

/// A condition, or one side of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub attribute: usize,
    pub shape: Shape,
}

impl Clause {
    /// Multiplies `matched` by this clause's match.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, axes: &[Axis], batch: &Batch, matched: &mut Strip) {
        match (&self.shape, axes[self.attribute].scale()) {
            (Shape::Ramp(ramp), Some(scale)) => {
                ramp.line(simd, scale).apply(simd, &batch.values[self.attribute], matched)
            }
            (Shape::Set(matches), _) => {
                for (matched, &bin) in matched.0.iter_mut().zip(&batch.bins[self.attribute]) {
                    *matched *= matches[usize::from(bin)];
                }
            }
            (Shape::Ramp(_), None) => {}
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub clauses: Vec<Clause>,
    /// For each class, g.
    pub evidence: Vec<f32>,
    /// The share of the rows that it matches.
    pub coverage: f32,
}

impl Draft {
    /// The classes that it believes in, with their evidence.
    pub fn believed(&self) -> impl Iterator<Item = (usize, f32)> {
        self.evidence.iter().copied().enumerate().filter(|&(_, evidence)| evidence > 0.0)
    }

    pub fn leading_class(&self) -> usize {
        self.believed().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(class, _)| class)
    }

    /// Whether it holds enough evidence to move an answer.
    pub fn is_heard(&self) -> bool {
        self.evidence.iter().any(|&evidence| evidence > 0.02)
    }

    pub fn mentions(&self, attribute: usize) -> bool {
        self.clauses.iter().any(|clause| clause.attribute == attribute)
    }

    /// The number of attributes that it mentions.
    pub fn conditions(&self) -> usize {
        let is_first = |&(index, clause): &(usize, &Clause)| {
            self.clauses[..index].iter().all(|earlier| earlier.attribute != clause.attribute)
        };
        self.clauses.iter().enumerate().filter(is_first).count()
    }

    pub fn scale_evidence(&mut self, factor: f32) {
        self.evidence.iter_mut().for_each(|evidence| *evidence = (*evidence * factor).min(STRONGEST));
    }

    /// Keeps each rising ramp below the falling one on its attribute, so that the two make a trapezoid.
    pub fn order_sides(&mut self) {
        for second in 1..self.clauses.len() {
            let (earlier, later) = self.clauses.split_at_mut(second);
            let Some(first) = earlier.iter_mut().find(|clause| clause.attribute == later[0].attribute) else {
                continue;
            };
            let (Shape::Ramp(a), Shape::Ramp(b)) = (&mut first.shape, &mut later[0].shape) else { continue };
            let (rise, fall) = if a.rises() { (a, b) } else { (b, a) };
            if rise.full > fall.full {
                let peak = rise.full.midpoint(fall.full);
                (rise.full, fall.full) = (peak, peak);
                rise.foot = rise.foot.min(peak - NARROWEST / 2.0).max(0.0);
                fall.foot = fall.foot.max(peak + NARROWEST / 2.0);
            }
        }
    }
}

/// The most evidence that a rule may hold for one class.
pub const STRONGEST: f32 = 5000.0;
/// The least distance between a ramp's ends, in positions.
pub const NARROWEST: f32 = 0.02;
