//! How well a block of rows meets every condition.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::engine::{Engine, Factor, FactorKind, Feed, centre_and_radius};
use super::input::Source;
use super::{Input, Inputs};
use crate::base::{Attribute, Definition, Trapezoid};
use crate::simd::{LANES, Lanes};

pub(crate) struct Matches<S: Simd> {
    /// Each term's match, or its logarithm in a logarithmic engine.
    pub terms: Vec<Lanes<S>>,
    /// The centre and radius of the inputs' membership in each level that a likeness needs.
    memberships: Vec<(Lanes<S>, Lanes<S>)>,
    /// For each attribute, whether any of those radii is above 0.
    imprecise: Vec<bool>,
    /// For each attribute without a training distribution, how complete its inputs are.
    pub completeness: Vec<Lanes<S>>,
    /// Whether all of those are 1.
    pub complete: bool,
}

impl<S: Simd> Matches<S> {
    pub fn new(simd: S, engine: &Engine) -> Self {
        let one = Lanes::splat(simd, 1.0);
        Self {
            terms: vec![one; engine.term_count],
            memberships: vec![(one, one); engine.membership_count],
            imprecise: vec![false; engine.feeds.len()],
            completeness: vec![one; engine.feeds.len()],
            complete: true,
        }
    }

    /// Reads up to [`LANES`] rows; spare lanes repeat the last. Returns false if a number is infinite.
    #[simd]
    pub fn load(
        &mut self,
        simd: S,
        base: &Definition,
        engine: &Engine,
        inputs: &Inputs<'_>,
        rows: Range<usize>,
    ) -> bool {
        let mut finite = true;
        self.complete = true;
        for (position, feed) in engine.feeds.iter().enumerate() {
            if !engine.used[position] {
                continue;
            }
            let attribute = &base.attributes[position];
            match &inputs.sources[position] {
                Source::Numbers(numbers) => {
                    let mut cells = [numbers.get(rows.end - 1); LANES];
                    numbers.copy_to(rows.start, &mut cells[..rows.len()]);
                    let numbers = Lanes::load(simd, &cells);
                    finite &= !numbers.any_infinite();
                    self.load_numbers(simd, position, attribute, feed, numbers);
                }
                source => {
                    let mut cells = [source.get(rows.end - 1); LANES];
                    for (cell, row) in cells.iter_mut().zip(rows.clone()) {
                        *cell = source.get(row);
                    }
                    self.load_cells(position, attribute, feed, &cells);
                }
            }
            if !attribute.has_distribution() {
                self.complete &= !(1.0 - self.completeness[position]).any_above(0.0);
            }
        }
        if engine.logarithmic {
            for term in &mut self.terms {
                *term = term.ln();
            }
        }
        finite
    }

    #[inline(always)]
    fn load_numbers(
        &mut self,
        simd: S,
        position: usize,
        attribute: &Attribute,
        feed: &Feed,
        numbers: Lanes<S>,
    ) {
        for term in &feed.terms {
            let matched = trapezoid(simd, &term.shape.unwrap_or_default(), numbers);
            self.terms[term.slot] = numbers.if_nan(term.if_missing, matched);
        }
        if !feed.memberships.is_empty() {
            let radius = numbers.if_nan(0.5, 0.0);
            self.imprecise[position] = radius.any_above(0.0);
            for (level, membership) in self.memberships[feed.memberships.clone()].iter_mut().enumerate() {
                let matched = trapezoid(simd, &attribute.level_shape(level).unwrap_or_default(), numbers);
                *membership = (numbers.if_nan(0.5, matched), radius);
            }
        }
        if !attribute.has_distribution() {
            self.completeness[position] = numbers.if_nan(0.0, 1.0);
        }
    }

    fn load_cells(
        &mut self,
        position: usize,
        attribute: &Attribute,
        feed: &Feed,
        cells: &[Input<'_>; LANES],
    ) {
        for term in &feed.terms {
            let matched = &mut self.terms[term.slot];
            for (lane, &cell) in cells.iter().enumerate() {
                let mean = match cell {
                    Input::Level(level) => term.by_level[level],
                    Input::Missing | Input::Unseen => term.if_missing,
                    _ => attribute.mean_match(&term.test, cell).unwrap_or_default(),
                };
                matched.set_lane(lane, mean);
            }
        }
        self.imprecise[position] = false;
        for (level, (centres, radii)) in self.memberships[feed.memberships.clone()].iter_mut().enumerate() {
            for (lane, &cell) in cells.iter().enumerate() {
                let (lower, upper) = attribute.membership(level, cell);
                let (centre, radius) = centre_and_radius(lower, upper);
                centres.set_lane(lane, centre);
                radii.set_lane(lane, radius);
                self.imprecise[position] |= radius > 0.0;
            }
        }
        if !attribute.has_distribution() {
            for (lane, &cell) in cells.iter().enumerate() {
                self.completeness[position].set_lane(lane, attribute.completeness(cell));
            }
        }
    }

    /// One condition's match, or its logarithm in a logarithmic engine.
    #[inline(always)]
    pub fn of(&self, simd: S, engine: &Engine, factor: &Factor) -> Lanes<S> {
        let (start, spread) = match factor.kind {
            FactorKind::Term(slot) => return self.terms[slot],
            FactorKind::Likeness { start, spread } => (start, spread),
        };
        let memberships = &self.memberships[engine.feeds[factor.attribute].memberships.clone()];
        let imprecise = self.imprecise[factor.attribute];
        let mut squares = Lanes::splat(simd, if imprecise { 0.0 } else { spread });
        for ((centres, radii), &(centre, radius)) in memberships.iter().zip(&engine.intervals[start..]) {
            let gap = *centres - centre;
            squares = gap.mul_add(gap, squares);
            if imprecise {
                let gap = *radii - radius;
                squares = gap.mul_add(gap, squares);
            }
        }
        (1.0 - (squares * (1.0 / memberships.len() as f64)).sqrt()).ln()
    }
}

/// [`Trapezoid::at`] for a block of numbers.
#[inline(always)]
pub(crate) fn trapezoid<S: Simd>(simd: S, shape: &Trapezoid, numbers: Lanes<S>) -> Lanes<S> {
    let mut matched = Lanes::splat(simd, 1.0);
    if let Some((from, full)) = shape.rise {
        matched = matched.min(side(numbers - from, full - from));
    }
    if let Some((full, to)) = shape.fall {
        matched = matched.min(side(to - numbers, to - full));
    }
    matched.max(0.0)
}

/// The height of a side of the given width, this far in from its foot. A sharp side includes its foot.
#[inline(always)]
fn side<S: Simd>(inside: Lanes<S>, width: f64) -> Lanes<S> {
    if width >= f64::MIN_POSITIVE { inside * (1.0 / width) } else { (0.0 - inside).if_above(0.0, 0.0, 1.0) }
}
