//! The range of each score over every exact value of a row's imprecise inputs.
//!
//! Scores are sums, so each attribute's own effect is ranged on its own, exactly. A joint rule's match is ranged apart
//! from all else, which can only widen the result. An input as it stands counts among its values, so the ranges also
//! hold the row's own answer, and any answer after only some of its inputs are measured.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{Ends, pick};
use crate::RuleBase;
use crate::infer::{Addends, Input, Inputs, Source};
use crate::simd::{LANES, Lanes};

/// The shifts that one task remembers for unknown values, over all attributes, predictions and classes.
const MOST_REMEMBERED: usize = 1 << 18;

/// How far exact values can move a class's score down and up, and then how far they can move its lead over the
/// prediction down and up. All are at least 0.
type Shift = [f64; 4];

pub(super) struct Ranges<'b, S: Simd> {
    base: &'b RuleBase,
    /// Each term's match.
    pub terms: Vec<Ends<S>>,
    /// Each class's score.
    pub scores: Vec<Ends<S>>,
    /// Each class's score less the prediction's. That can be narrower than the scores' ranges imply.
    pub leads: Vec<Ends<S>>,
    /// Row after row, each class's shift by the attributes' own effects.
    own: Vec<Shift>,
    /// How far the joint rules can move each class's score down and up.
    joint: Vec<Ends<S>>,
    effects: OwnShifts<'b>,
}

impl<'b, S: Simd> Ranges<'b, S> {
    pub fn new(simd: S, base: &'b RuleBase) -> Self {
        let (zeros, classes) = ([Lanes::splat(simd, 0.0); 2], base.classes.len());
        Self {
            base,
            terms: vec![zeros; base.engine.term_count],
            scores: vec![zeros; classes],
            leads: vec![zeros; classes],
            own: Vec::new(),
            joint: Vec::new(),
            effects: OwnShifts { base, unknown: Vec::new(), remembered: 0, room: Default::default() },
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
        let classes = self.scores.len();
        self.own.clear();
        self.own.resize(LANES * classes, [0.0; 4]);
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
                let shifts = self.effects.of_unknown(position, predictions[lane]);
                add(&mut self.own[lane * classes..][..classes], shifts, terms[slot].lane(lane));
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
        let classes = self.scores.len();
        add(&mut self.own[lane * classes..][..classes], self.effects.of(position, input, prediction), 1.0);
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
        let (classes, joint) = (self.scores.len(), &self.joint);
        let falls = pick(simd, predictions, |class, lane| joint[class][0].lane(lane));
        let rises = pick(simd, predictions, |class, lane| joint[class][1].lane(lane));
        for (class, &[down, up]) in joint.iter().enumerate() {
            let mut own = [[0.0; LANES]; 4];
            for (lane, row) in self.own.chunks_exact(classes).enumerate() {
                own.iter_mut().zip(row[class]).for_each(|(column, shift)| column[lane] = shift);
            }
            let ([least, most], [behind, ahead]) = (self.scores[class], self.leads[class]);
            self.scores[class] =
                [least - down - Lanes::load(simd, &own[0]), most + up + Lanes::load(simd, &own[1])];
            self.leads[class] = [
                behind - down - rises - Lanes::load(simd, &own[2]),
                ahead + up + falls + Lanes::load(simd, &own[3]),
            ];
        }
        for (lane, &prediction) in predictions.iter().enumerate() {
            self.leads[prediction].iter_mut().for_each(|end| end.set_lane(lane, 0.0));
        }
    }
}

#[inline(always)]
fn add(sums: &mut [Shift], shifts: &[Shift], share: f64) {
    for (sum, shift) in sums.as_flattened_mut().iter_mut().zip(shifts.as_flattened()) {
        *sum += share * shift;
    }
}

/// Finds how far one attribute's exact values can move its own effect.
struct OwnShifts<'b> {
    base: &'b RuleBase,
    /// For each attribute and then each prediction, the shifts of an unknown value. Empty until they are needed.
    unknown: Vec<Vec<Vec<Shift>>>,
    remembered: usize,
    room: Room,
}

#[derive(Default)]
struct Room {
    numbers: Vec<f64>,
    standing: Vec<f64>,
    exact: Vec<f64>,
    shifts: Vec<Shift>,
}

impl OwnShifts<'_> {
    /// Each class's shift for an interval or a missing value.
    fn of(&mut self, attribute: usize, input: Input<'_>, prediction: usize) -> &[Shift] {
        let (base, classes) = (self.base, self.base.classes.len());
        let Room { numbers, standing, exact, shifts } = &mut self.room;
        standing.resize(classes, 0.0);
        exact.resize(classes, 0.0);
        shifts.clear();
        shifts.resize(classes, [0.0; 4]);
        base.write_own_effect(attribute, input, standing);
        base.visit_extremes(attribute, input.ends(), numbers, |value| {
            base.write_own_effect(attribute, value, exact);
            let predicted = exact[prediction] - standing[prediction];
            for ((shift, exact), standing) in shifts.iter_mut().zip(&*exact).zip(&*standing) {
                let (score, lead) = (exact - standing, exact - standing - predicted);
                for (most, next) in shift.iter_mut().zip([-score, score, -lead, lead]) {
                    *most = if next > *most { next } else { *most };
                }
            }
        });
        shifts
    }

    /// [`OwnShifts::of`] a missing value, which is the same in every row with this prediction.
    #[inline(always)]
    fn of_unknown(&mut self, attribute: usize, prediction: usize) -> &[Shift] {
        if self.unknown.get(attribute).and_then(|known| known.get(prediction)).is_none_or(Vec::is_empty) {
            self.remember(attribute, prediction);
        }
        &self.unknown[attribute][prediction]
    }

    #[cold]
    fn remember(&mut self, attribute: usize, prediction: usize) {
        let classes = self.base.classes.len();
        if self.remembered > MOST_REMEMBERED {
            (self.unknown, self.remembered) = (Vec::new(), 0);
        }
        self.remembered += classes;
        self.unknown.resize(self.base.attributes.len(), Vec::new());
        self.unknown[attribute].resize(classes, Vec::new());
        self.unknown[attribute][prediction] = self.of(attribute, Input::Missing, prediction).to_vec();
    }
}
