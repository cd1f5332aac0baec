//! What `irin predict` says of each row, where the outcome is a number.

use irin::answer::{NumericAnswer, NumericQuery};
use irin::base::Scale;
use irin::wording::measured;
use irin::{RuleBase, Table};
use irin_formats::write::{Cell, Records, Values};

use crate::failure::{Failure, Result};
use crate::output::note;
use crate::predictions::{REMEDY, push_cautions};

/// Answers for one batch of rows after another, on any thread.
pub(crate) struct NumberPredictor<'b> {
    base: &'b RuleBase,
    query: NumericQuery,
    plain: bool,
    has_intervals: bool,
}

/// The answers for one batch.
pub(crate) struct NumberPredictions<'p> {
    predictor: &'p NumberPredictor<'p>,
    estimates: Vec<f64>,
    /// Empty if only the estimates are wanted.
    answers: Vec<NumericAnswer>,
    unfamiliar: Vec<(usize, usize)>,
}

impl<'b> NumberPredictor<'b> {
    /// `has_coverage` is true if the user asked for intervals.
    pub(crate) fn new(
        base: &'b RuleBase,
        query: NumericQuery,
        plain: bool,
        has_coverage: bool,
    ) -> Result<Self> {
        let knows_errors = base.quantity().is_some_and(|quantity| !quantity.errors.is_empty());
        if !knows_errors && (has_coverage || query.limit.is_some()) {
            return Err(Failure::new(format!(
                "the model does not know its errors, so it gives no interval or chance; train it, or {REMEDY}"
            )));
        }
        let has_intervals = knows_errors && (has_coverage || !plain);
        if (has_intervals || query.limit.is_some()) && base.validation_is_stale() {
            note(format!(
                "note: the rules have changed since they were scored, so the intervals may cover less; {REMEDY}"
            ));
        }
        Ok(Self { base, query, plain, has_intervals })
    }

    pub(crate) fn answer(&self, table: &Table<'_>) -> irin::Result<NumberPredictions<'_>> {
        let (base, predictor) = (self.base, self);
        if self.plain && !self.has_intervals && self.query.limit.is_none() {
            let estimates = base.estimates(table)?;
            return Ok(NumberPredictions {
                predictor,
                estimates,
                answers: Vec::new(),
                unfamiliar: Vec::new(),
            });
        }
        let answers = base.numeric_answers(table, &self.query)?;
        let estimates = answers.iter().map(|answer| answer.estimate).collect();
        Ok(NumberPredictions {
            predictor,
            estimates,
            unfamiliar: base.unfamiliar_inputs(table, &answers)?,
            answers,
        })
    }
}

impl NumberPredictions<'_> {
    /// The columns of the output.
    pub(crate) fn records(&self, for_terminal: bool) -> Records<'_> {
        let NumberPredictor { base, query, plain, has_intervals } = *self.predictor;
        let mut records = Records::new(self.estimates.len());
        let column = |pick: fn(&NumericAnswer) -> Option<f64>| -> Vec<f64> {
            self.answers.iter().map(|answer| pick(answer).unwrap_or(f64::NAN)).collect()
        };
        let amounts = |numbers| amounts(base, numbers, for_terminal);
        records.push("prediction", amounts(self.estimates.clone()));
        if !plain {
            records.push("lower", amounts(column(|it| Some(it.bounds.0))));
            records.push("upper", amounts(column(|it| Some(it.bounds.1))));
        }
        if has_intervals {
            records.push("interval_lower", amounts(column(|it| Some(it.interval?.0))));
            records.push("interval_upper", amounts(column(|it| Some(it.interval?.1))));
        }
        if query.limit.is_some() {
            records.push("chance_above", Values::Numbers(column(|it| it.chance_above).into()));
        }
        if !plain {
            let flags: Vec<_> = self.answers.iter().map(|answer| answer.flags).collect();
            push_cautions(&mut records, base, &flags, &self.unfamiliar);
        }
        records
    }
}

/// A column of a base's outcome. A terminal shows as many places as the errors of its least estimates warrant.
pub(crate) fn amounts(base: &RuleBase, numbers: Vec<f64>, for_terminal: bool) -> Values<'static> {
    if !for_terminal {
        return Values::Numbers(numbers.into());
    }
    let width = base.quantity().and_then(|quantity| {
        let lowest =
            quantity.totals.map(|(least, _)| least).or((quantity.scale == Scale::Linear).then_some(0.0))?;
        let end = |share| Some(quantity.scale.number(lowest + quantity.error_at(share)?));
        Some(end(0.95)? - end(0.05)?)
    });
    Values::Cells(numbers.into_iter().map(|it| Cell::Figure(measured(it, width.unwrap_or(0.0)))).collect())
}
