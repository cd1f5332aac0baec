//! Inference in a base that gives points: add up each class's score, and turn the scores into probabilities.
//!
//! An *addend* is a rule, or an attribute's points for a value that is not known. Each adds its points times its
//! match, and the match of the second kind is the unknown share of the input.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Input;
use super::engine::{Engine, FactorKind};
use crate::base::{Definition, NATS_PER_POINT, Points};
use crate::simd::Lanes;

/// Where an addend comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The rule at this position.
    Rule(usize),
    /// The `not_known` of the attribute at this position.
    NotKnown(usize),
}

#[derive(Debug, Clone)]
pub(crate) struct Addend {
    pub origin: Origin,
    /// The attribute that it reads, if it reads just one.
    pub attribute: Option<usize>,
    /// The mean of its match over the training rows, taking the attributes as independent. It is 0 where an
    /// attribute has no training distribution, for a value that is not known, and for a rule with no conditions.
    pub typical: f64,
    /// Whether any of its points are in doubt.
    pub has_intervals: bool,
    slots: Range<usize>,
    points: Range<usize>,
}

/// A base's points, without the zeros.
#[derive(Debug, Clone, Default)]
pub(crate) struct Addends {
    /// Those with no conditions, then those of each attribute alone, and then the joint rules.
    pub all: Vec<Addend>,
    /// For each attribute, the places in `all` of those that read it alone.
    own: Vec<Range<usize>>,
    slots: Vec<usize>,
    points: Vec<(usize, Points)>,
}

impl Addends {
    pub fn new(base: &Definition, engine: &Engine) -> Self {
        let mut means = vec![0.0; engine.term_count];
        for (attribute, feed) in base.attributes.iter().zip(&engine.feeds) {
            for term in feed.terms.iter().filter(|_| attribute.has_distribution()) {
                means[term.slot] = attribute.mean_match(&term.test, Input::Missing).unwrap_or_default();
            }
        }
        let mut addends = Self::default();
        for (position, (rule, piece)) in base.rules.iter().zip(&engine.pieces).enumerate() {
            let slots = engine.factors[piece.factors.clone()].iter().filter_map(|factor| match factor.kind {
                FactorKind::Term(slot) => Some(slot),
                FactorKind::Likeness { .. } => None,
            });
            addends.push(Origin::Rule(position), rule.sole_attribute(), slots, &rule.points, &means);
        }
        for (position, (attribute, feed)) in base.attributes.iter().zip(&engine.feeds).enumerate() {
            if let Some(not_known) = &attribute.not_known {
                addends.push(
                    Origin::NotKnown(position),
                    Some(position),
                    feed.unknown,
                    &not_known.points,
                    &means,
                );
            }
        }
        for addend in
            addends.all.iter().filter(|it| !it.slots.is_empty() && !base.interval_factors.is_empty())
        {
            for (class, Points { value, lower, upper }) in &mut addends.points[addend.points.clone()] {
                let narrowed = |end: f64| *value + (end - *value) * base.interval_factors[*class];
                (*lower, *upper) = (narrowed(*lower), narrowed(*upper));
            }
        }
        let rank = |addend: &Addend| (!addend.slots.is_empty(), addend.attribute.unwrap_or(usize::MAX));
        addends.all.sort_by_key(rank);
        let first = |attribute| addends.all.partition_point(|addend| rank(addend) < (true, attribute));
        addends.own = (0..base.attributes.len()).map(|at| first(at)..first(at + 1)).collect();
        addends
    }

    fn push(
        &mut self,
        origin: Origin,
        attribute: Option<usize>,
        slots: impl IntoIterator<Item = usize>,
        points: &[Points],
        means: &[f64],
    ) {
        let (first_slot, first_points) = (self.slots.len(), self.points.len());
        self.slots.extend(slots);
        self.points.extend(points.iter().copied().enumerate().filter(|(_, points)| !points.is_zero()));
        self.all.push(Addend {
            origin,
            attribute,
            typical: self.slots[first_slot..]
                .iter()
                .map(|&slot| means[slot])
                .reduce(|a, b| a * b)
                .unwrap_or(0.0),
            has_intervals: points.iter().any(|points| points.lower < points.upper),
            slots: first_slot..self.slots.len(),
            points: first_points..self.points.len(),
        });
    }

    /// The addends that read this attribute alone.
    pub fn own(&self, attribute: usize) -> &[Addend] {
        &self.all[self.own[attribute].clone()]
    }

    /// The rules that read several attributes.
    pub fn joint(&self) -> &[Addend] {
        &self.all[self.own.last().map_or(self.all.len(), |own| own.end)..]
    }

    /// The separate pieces of evidence in a row: each attribute's own addends together, and each joint rule.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = &[Addend]> {
        let own = self.own.iter().filter(|own| !own.is_empty()).map(|own| &self.all[own.clone()]);
        own.chain(self.joint().chunks(1))
    }

    /// The places among a block's matches of those whose product is an addend's match.
    #[inline(always)]
    pub fn slots(&self, addend: &Addend) -> &[usize] {
        &self.slots[addend.slots.clone()]
    }

    /// The classes for which an addend has points or an interval, with those. The intervals are as the bounds count them.
    #[inline(always)]
    pub fn points(&self, addend: &Addend) -> &[(usize, Points)] {
        &self.points[addend.points.clone()]
    }

    /// The additions that one row takes.
    pub fn work(&self) -> usize {
        self.points.len()
    }

    /// An addend's match, given each term's.
    #[inline(always)]
    pub fn matched<S: Simd>(&self, simd: S, addend: &Addend, terms: &[Lanes<S>]) -> Lanes<S> {
        let [first, rest @ ..] = self.slots(addend) else { return Lanes::splat(simd, 1.0) };
        let mut product = terms[*first];
        for &slot in rest {
            product *= terms[slot];
        }
        product
    }

    /// An addend's least and greatest match, given each term's.
    #[inline(always)]
    pub fn match_range<S: Simd>(&self, simd: S, addend: &Addend, terms: &[[Lanes<S>; 2]]) -> [Lanes<S>; 2] {
        let [first, rest @ ..] = self.slots(addend) else { return [Lanes::splat(simd, 1.0); 2] };
        let [mut least, mut most] = terms[*first];
        for &slot in rest {
            (least, most) = (least * terms[slot][0], most * terms[slot][1]);
        }
        [least, most]
    }

    /// Each class's score, given each term's match.
    #[simd]
    pub fn score<S: Simd>(&self, simd: S, terms: &[Lanes<S>], scores: &mut [Lanes<S>]) {
        scores.fill(Lanes::splat(simd, 0.0));
        for addend in &self.all {
            let (matched, points) = (self.matched(simd, addend, terms), self.points(addend));
            // The test costs as much as one addition.
            if points.len() == 1 || matched.any_above(0.0) {
                for &(class, points) in points {
                    scores[class] = matched.mul_add(points.value, scores[class]);
                }
            }
        }
    }
}

/// Turns scores into probabilities. No exponent is above 0, so nothing overflows.
#[simd]
pub(crate) fn to_probabilities<S: Simd>(simd: S, scores: &mut [Lanes<S>]) {
    if let [first, second] = scores {
        let lead = (*second - *first) * NATS_PER_POINT;
        let odds = lead.min(0.0 - lead).exp();
        let greater = 1.0 / (1.0 + odds);
        let lesser = odds * greater;
        (*first, *second) = (lead.if_above(0.0, lesser, greater), lead.if_above(0.0, greater, lesser));
        return;
    }
    let mut greatest = scores[0];
    for &score in scores.iter() {
        greatest = greatest.max(score);
    }
    let mut total = Lanes::splat(simd, 0.0);
    for score in scores.iter_mut() {
        *score = ((*score - greatest) * NATS_PER_POINT).exp();
        total += *score;
    }
    let inverse = 1.0 / total;
    for score in scores {
        *score *= inverse;
    }
}
