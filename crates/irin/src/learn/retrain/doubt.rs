//! In a compact base, a rule's ignorance and intervals follow from the rows that it rests on.

use crate::base::{Activation, Combination, Definition, Rule};
use crate::learn::support::{UNSEEN_ROWS, believe};
use crate::learn::tune::{Anchor, is_fixed};

/// A rule that matches less than this many rows has learned nothing about its doubt.
const FEWEST_ROWS: f64 = 1.0;

/// For each rule, the rows that it rests on, or `None` if its doubt is to stay as it is.
pub(super) struct Doubts(Vec<Option<f64>>);

impl Doubts {
    /// `matched` holds each rule's new rows, by class.
    pub fn new(base: &Definition, matched: &[Vec<f64>], anchor: &Anchor) -> Self {
        let compact = (base.activation, base.combination) == (Activation::Absolute, Combination::Beliefs);
        let rests_on = |(position, rule): (usize, &Rule)| {
            let rows: f64 = matched[position].iter().sum();
            let speaks = rule.belief.iter().any(|&belief| belief > 0.0);
            let before = if rule.support.is_some() { anchor.earlier[position] } else { anchor.caution };
            (compact && speaks && !is_fixed(rule) && rows >= FEWEST_ROWS).then_some(rows + before)
        };
        Self(base.rules.iter().enumerate().map(rests_on).collect())
    }

    /// Sets each rule's ignorance, which must be in place for training as it caps the rule's strength. A rule
    /// that has none keeps none.
    pub fn apply(&self, base: &mut Definition) {
        for (rule, rows) in self.rules(base).filter(|(rule, _)| rule.ignorance() > 0.0) {
            let factor = rows / (rows + UNSEEN_ROWS) / (1.0 - rule.ignorance());
            let beliefs: Vec<f64> = rule.belief.iter().map(|belief| belief * factor).collect();
            if is_allowed(rule, &beliefs) {
                (rule.lower, rule.upper, rule.belief) = (beliefs.clone(), beliefs.clone(), beliefs);
            }
        }
    }

    /// Rounds each trained rule to the digits that matter, and gives it its intervals.
    pub fn finish(&self, base: &mut Definition) {
        for (rule, rows) in self.rules(base) {
            let (beliefs, weight) = (rule.belief.clone(), rule.weight);
            let evidence: Vec<f64> = beliefs.iter().map(|belief| belief * weight / (1.0 - weight)).collect();
            believe(rule, &evidence, rule.ignorance(), rows);
            if !is_allowed(rule, &rule.belief) {
                rule.belief = beliefs;
            }
            for (class, &belief) in rule.belief.iter().enumerate() {
                let (least, most) = rule.limits(class);
                rule.lower[class] = rule.lower[class].clamp(least, belief);
                rule.upper[class] = rule.upper[class].clamp(belief, most);
            }
        }
    }

    fn rules<'b>(&self, base: &'b mut Definition) -> impl Iterator<Item = (&'b mut Rule, f64)> {
        base.rules.iter_mut().zip(&self.0).filter_map(|(rule, &rows)| Some((rule, rows?)))
    }
}

fn is_allowed(rule: &Rule, beliefs: &[f64]) -> bool {
    rule.constraints.iter().all(|limit| (limit.at_least..=limit.at_most).contains(&beliefs[limit.class]))
}
