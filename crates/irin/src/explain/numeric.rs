//! Why one row gets its number.

use fearless_simd::{Level, Simd};
use serde::Serialize;

use super::{Departure, Met, Reading, described, points, readings};
use crate::advise::{Probe, Trials};
use crate::answer::{NumericCase, NumericQuery, alone};
use crate::base::Scale;
use crate::infer::{Addends, Inputs};
use crate::simd::dispatch;
use crate::{Result, RuleBase, Table, wording};

/// One row's number, with its reasons. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericExplanation {
    /// The answer, exactly as [`RuleBase::numeric_answers`] gives it.
    #[serde(flatten)]
    pub answer: NumericCase,
    /// The answer and its main reasons, in sentences.
    pub summary: Vec<String>,
    /// The inputs that the base reads, and any others that are unfamiliar. A swing is of the estimate.
    pub inputs: Vec<Reading>,
    /// All that matches the row: the start, and then the rest from the most points either way down.
    pub rules: Vec<Addition>,
    /// How the total becomes the estimate.
    #[serde(serialize_with = "scale_name")]
    pub scale: Scale,
    /// The total of a typical case: one that has each rule's mean match. An attribute with no training distribution
    /// matches nothing there.
    pub typical_total: f64,
    /// The estimate for that total.
    pub typical: f64,
    /// What makes this row's total differ from that, from the greatest gain to the greatest loss.
    pub departures: Vec<Departure>,
}

/// What one rule, or one value that is not known, adds to a number's total.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Addition {
    /// The rule's position in the base. A value that is not known has none.
    #[serde(skip)]
    pub position: Option<usize>,
    /// Its id, or words such as "cement not known".
    pub id: String,
    /// How well each of its conditions is met.
    pub conditions: Vec<Met>,
    /// The product of those matches.
    pub matched: f64,
    /// Its points at a full match.
    pub points: f64,
    /// Its points times its match.
    pub adds: f64,
    /// The total once it has joined those listed before it.
    pub total: f64,
}

fn scale_name<S: serde::Serializer>(scale: &Scale, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(scale.name())
}

impl RuleBase {
    /// Explains the answer for one row, counted from 0, of a base that predicts a number.
    ///
    /// # Errors
    /// As [`numeric_case`](Self::numeric_case).
    pub fn explain_number(
        &self,
        table: &Table<'_>,
        row: usize,
        query: &NumericQuery,
    ) -> Result<NumericExplanation> {
        let (quantity, addends) = self.number_parts()?;
        alone(table, row, |table| {
            let (answer, inputs) = (self.numeric_case(table, 0, query)?, Inputs::bind(self, table)?);
            let (rules, departures) = dispatch!(Level::new(), simd => {
                let mut probe = Probe::new(simd, self, &inputs, &self.error_costs);
                probe.load(0);
                sum(&probe, addends)
            });
            let (trials, mut swings) = (Trials::new(self, table, *query)?, vec![None; self.attributes.len()]);
            for position in trials.measurable() {
                swings[position] = Some(trials.examine(position)?.swing);
            }
            let typical_total = answer.total - departures.iter().map(|it| it.points).sum::<f64>();
            let mut explanation = NumericExplanation {
                answer,
                summary: Vec::new(),
                inputs: readings(self, &inputs, |position| swings[position]),
                rules,
                scale: quantity.scale,
                typical_total,
                typical: quantity.estimate(typical_total),
                departures,
            };
            explanation.summary = wording::numeric_explanation_summary(self, &explanation);
            Ok(explanation)
        })
    }
}

fn sum<S: Simd>(probe: &Probe<'_, S>, addends: &Addends) -> (Vec<Addition>, Vec<Departure>) {
    let row = points::Row { base: probe.base, addends, terms: &probe.block.matches.terms };
    let mut total = 0.0;
    let addition = |added: points::Added| {
        let (position, id, conditions, given) = described(probe, &added);
        total += added.points[0];
        Addition {
            position,
            id,
            conditions,
            matched: added.matches.iter().product(),
            points: given.first().map_or(0.0, |points| points.value),
            adds: added.points[0],
            total,
        }
    };
    (row.added().into_iter().map(addition).collect(), row.departures(|_| 1.0))
}
