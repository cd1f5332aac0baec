//! The range of each score over every exact value of a row's imprecise inputs.
//!
//! Scores are sums, so each attribute's own effect is ranged on its own, exactly. A joint rule's match is ranged apart
//! from all else, which can only widen the result. An input as it stands counts among its values, so the ranges also
//! hold the row's own answer, and any answer after only some of its inputs are measured.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::own::OwnShifts;
use super::{Ends, close_own_lead, pick};
use crate::RuleBase;
use crate::infer::{Addends, Input, Inputs, Source};
use crate::simd::{LANES, Lanes};

pub(super) struct Ranges<'b, S: Simd> {
    base: &'b RuleBase,
    /// Each term's match.
    pub terms: Vec<Ends<S>>,
    /// Each class's score.
    pub scores: Vec<Ends<S>>,
    /// Each class's score less the prediction's. That can be narrower than the scores' ranges imply.
    pub leads: Vec<Ends<S>>,
    own: OwnShifts<'b>,
    /// How far the joint rules can move each class's score down and up.
    joint: Vec<Ends<S>>,
}

impl<'b, S: Simd> Ranges<'b, S> {
    pub fn new(simd: S, base: &'b RuleBase) -> Self {
        let (zeros, classes) = ([Lanes::splat(simd, 0.0); 2], base.classes.len());
        Self {
            base,
            terms: vec![zeros; base.engine.term_count],
            scores: vec![zeros; classes],
            leads: vec![zeros; classes],
            own: OwnShifts::new(base),
            joint: Vec::new(),
        }
    }

    /// Closes every range on the rows as they stand.
    #[simd]
    pub fn start(&mut self, simd: S, terms: &[Lanes<S>], scores: &[Lanes<S>], predictions: &[usize; LANES]) {
        for (ends, &term) in self.terms.iter_mut().zip(terms) {
            *ends = [term; 2];
        }
        let predicted = pick(simd, predictions, |class, lane| scores[class].lane(lane));
        for ((ends, lead), &score) in self.scores.iter_mut().zip(&mut self.leads).zip(scores) {
            (*ends, *lead) = ([score; 2], [score - predicted; 2]);
        }
    }

    /// Widens them to cover the imprecise inputs.
    #[simd]
    pub fn cover(
        &mut self,
        simd: S,
        addends: &Addends,
        inputs: &Inputs<'_>,
        rows: Range<usize>,
        terms: &[Lanes<S>],
        predictions: &[usize; LANES],
    ) {
        self.own.clear();
        for (position, feed) in self.base.engine.feeds.iter().enumerate() {
            let Some(slot) = feed.unknown else { continue };
            // Spare lanes are left out.
            let mut lanes = terms[slot].bits_above(0.0) & (u32::MAX >> (LANES - rows.len()));
            if lanes != 0 {
                self.terms[slot][0] = Lanes::splat(simd, 0.0);
                for term in &feed.terms {
                    let known = terms[slot].mul_add(-term.if_missing, terms[term.slot]).max(0.0);
                    self.terms[term.slot] = [known, (known + terms[slot]).min(1.0)];
                }
            }
            while lanes != 0 && !addends.own(position).is_empty() {
                let lane = lanes.trailing_zeros() as usize;
                self.own.add_unknown(lane, position, terms[slot].lane(lane), predictions[lane]);
                lanes &= lanes - 1;
            }
            if matches!(inputs.sources[position], Source::Intervals(..) | Source::Mixed { .. }) {
                for (lane, row) in rows.clone().enumerate() {
                    self.cover_interval(position, inputs.get(row, position), lane, predictions[lane]);
                }
            }
        }
        self.shift_by_joint_rules(simd, addends, terms);
        self.apply_shifts(simd, predictions);
    }

    #[inline(always)]
    fn cover_interval(&mut self, position: usize, input: Input<'_>, lane: usize, prediction: usize) {
        let Input::Interval(lower, upper) = input else { return };
        for term in &self.base.engine.feeds[position].terms {
            let (least, most) = term.shape.unwrap_or_default().extremes(lower, upper);
            self.terms[term.slot][0].set_lane(lane, least);
            self.terms[term.slot][1].set_lane(lane, most);
        }
        self.own.add_interval(lane, position, input, prediction);
    }

    #[inline(always)]
    fn shift_by_joint_rules(&mut self, simd: S, addends: &Addends, terms: &[Lanes<S>]) {
        self.joint.clear();
        self.joint.resize(self.scores.len(), [Lanes::splat(simd, 0.0); 2]);
        for addend in addends.joint() {
            let [least, most] = addends.match_range(simd, addend, &self.terms);
            if !(most - least).any_above(0.0) {
                continue;
            }
            let matched = addends.matched(simd, addend, terms);
            let (fall, rise) = ((matched - least).max(0.0), (most - matched).max(0.0));
            for &(class, points) in addends.points(addend) {
                let (down, up) = if points.value > 0.0 { (fall, rise) } else { (rise, fall) };
                let ([lower, upper], size) = (self.joint[class], points.value.abs());
                self.joint[class] = [down.mul_add(size, lower), up.mul_add(size, upper)];
            }
        }
    }

    #[inline(always)]
    fn apply_shifts(&mut self, simd: S, predictions: &[usize; LANES]) {
        let joint = &self.joint;
        let falls = pick(simd, predictions, |class, lane| joint[class][0].lane(lane));
        let rises = pick(simd, predictions, |class, lane| joint[class][1].lane(lane));
        for (class, &[down, up]) in joint.iter().enumerate() {
            let ([least, most], [behind, ahead]) = (self.scores[class], self.leads[class]);
            self.scores[class] =
                [least - down - self.own.of(simd, 0, class), most + up + self.own.of(simd, 1, class)];
            self.leads[class] = [
                behind - down - rises - self.own.of(simd, 2, class),
                ahead + up + falls + self.own.of(simd, 3, class),
            ];
        }
        close_own_lead(&mut self.leads, predictions);
    }
}
