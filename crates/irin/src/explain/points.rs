//! How one row's points add up.

use fearless_simd::Simd;
use serde::Serialize;

use crate::RuleBase;
use crate::answer::{Answer, PerClass};
use crate::base::DOUBLING;
use crate::infer::{Addend, Addends, Origin};
use crate::simd::Lanes;

/// A row's scores, in a base that gives points.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Each class's score: the sum of every firing's [`points`](super::Firing::points).
    pub total: PerClass,
    /// For grades, the sum of the steps, without the start. It is the total that is looked up on the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<f64>,
    /// With two classes, the position of the one that the points speak of.
    #[serde(skip)]
    pub positive: Option<usize>,
    /// The position of the most probable class other than the prediction, if there is another.
    #[serde(skip)]
    pub rival: Option<usize>,
    /// The prediction's score less that rival's in a typical case: one that has each rule's mean match. An attribute
    /// with no training distribution matches nothing there. For grades, the lead is the sum of the steps.
    pub typical_lead: f64,
    /// What makes this row's lead differ from that, from the greatest gain to the greatest loss.
    pub departures: Vec<Departure>,
}

/// How far one attribute's own effect, or one joint rule, lies from a typical case's.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Departure {
    /// The attribute's name, if it is an attribute.
    pub attribute: Option<String>,
    /// The rule's id, if it is a joint rule.
    pub rule: Option<String>,
    /// What it adds to the prediction's lead over its rival, to the steps of grades, or to a number's total.
    pub points: f64,
}

/// What one rule, or one value that is not known, adds in a row.
pub(super) struct Added {
    pub origin: Origin,
    /// The match of each of its conditions.
    pub matches: Vec<f64>,
    /// For each class, its points times their product.
    pub points: Vec<f64>,
}

/// One row's matches, in the first lane.
pub(super) struct Row<'a, S: Simd> {
    pub base: &'a RuleBase,
    pub addends: &'a Addends,
    pub terms: &'a [Lanes<S>],
}

impl<S: Simd> Row<'_, S> {
    fn matches(&self, addend: &Addend) -> impl Iterator<Item = f64> {
        self.addends.slots(addend).iter().map(|&slot| self.terms[slot].lane(0))
    }

    /// All that matches the row: the start, and then the rest from the most points either way down.
    pub fn added(&self) -> Vec<Added> {
        let added = self.addends.all.iter().filter_map(|addend| {
            let (matched, given) = (self.matches(addend).product::<f64>(), self.addends.points(addend));
            // Zero points for an attribute that only joint rules read take the place of nothing.
            let idle = matches!(addend.origin, Origin::NotKnown(at) if given.is_empty() && self.addends.own(at).len() == 1);
            (matched > 0.0 && !idle).then(|| {
                let mut points = vec![0.0; self.base.classes.len()];
                given.iter().for_each(|(class, given)| points[*class] = matched * given.value + 0.0);
                Added { origin: addend.origin, matches: self.matches(addend).collect(), points }
            })
        });
        let mut added: Vec<Added> = added.collect();
        let size = |it: &Added| match it.matches[..] {
            [] => f64::INFINITY,
            _ => it.points.iter().fold(0.0, |most, points| points.abs().max(most)),
        };
        added.sort_by(|a, b| size(b).total_cmp(&size(a)));
        added
    }

    /// Sets the row's scores against those of a typical case.
    pub fn totals(&self, answer: &Answer, total: Vec<f64>) -> Totals {
        let others = (0..total.len()).filter(|&class| class != answer.class);
        let rival = others.rev().max_by(|&a, &b| total[a].total_cmp(&total[b]));
        let steps = self.base.has_grades().then(|| {
            self.added().iter().filter(|it| !it.matches.is_empty()).map(|it| it.points[1]).sum::<f64>() + 0.0
        });
        let departures = self.departures(|class| match steps {
            Some(_) => f64::from(class == 1),
            None => f64::from(class == answer.class) - f64::from(Some(class) == rival),
        });
        let own_lead = steps.unwrap_or(total[answer.class] - rival.map_or(0.0, |rival| total[rival]));
        Totals {
            typical_lead: own_lead - departures.iter().map(|it| it.points).sum::<f64>(),
            total: answer.probability.with(total),
            steps,
            positive: self.base.positive,
            rival,
            departures,
        }
    }

    /// From a typical case, in the sum of the classes' scores, each times its `side`.
    pub fn departures(&self, side: impl Fn(usize) -> f64) -> Vec<Departure> {
        let lead = |addend: &Addend| -> f64 {
            self.addends.points(addend).iter().map(|&(class, points)| side(class) * points.value).sum()
        };
        let departure = |piece: &[Addend]| Departure {
            attribute: piece[0].attribute.map(|position| self.base.attributes[position].name.clone()),
            rule: match piece[0].origin {
                Origin::Rule(position) if piece[0].attribute.is_none() => {
                    Some(self.base.rules[position].id.clone())
                }
                _ => None,
            },
            points: piece.iter().map(|it| (self.matches(it).product::<f64>() - it.typical) * lead(it)).sum(),
        };
        let mut departures: Vec<_> =
            self.addends.pieces().map(departure).filter(|it| it.points != 0.0).collect();
        departures.sort_by(|a, b| b.points.total_cmp(&a.points));
        departures
    }
}

/// The complete beliefs that some scores stand for.
pub(crate) fn beliefs(scores: &[f64]) -> Vec<f64> {
    let greatest = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights = scores.iter().map(|score| ((score - greatest) / DOUBLING).exp2());
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
