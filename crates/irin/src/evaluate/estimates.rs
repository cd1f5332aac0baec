//! What a base said of rows whose numbers are known.

use crate::answer::NumericQuery;
use crate::{Dataset, Error, Result, RuleBase, Target};

/// One prediction.
#[derive(Debug, Clone, Copy)]
pub(super) struct Estimated {
    /// The least and the most that the outcome could be.
    pub outcome: (f64, f64),
    pub estimate: f64,
    /// The prediction interval at the default coverage, if there is one.
    pub interval: Option<(f64, f64)>,
    /// What the base takes the outcome never to be below.
    floor: f64,
}

impl Estimated {
    /// How far a number lies from the outcome.
    pub fn distance(&self, number: f64) -> f64 {
        (number.clamp(self.outcome.0, self.outcome.1) - number).abs()
    }

    pub fn error(&self) -> f64 {
        self.distance(self.estimate)
    }

    /// Whether the outcome may lie in the prediction interval.
    pub fn overlaps(&self) -> bool {
        self.interval.is_some_and(|(lower, upper)| self.outcome.0 <= upper && self.outcome.1 >= lower)
    }

    /// Whether it must.
    pub fn is_held(&self) -> bool {
        let (least, most) = self.outcome;
        let least = if least.is_finite() { least } else { self.floor.min(most) };
        self.interval.is_some_and(|(lower, upper)| least >= lower && most <= upper)
    }
}

/// Predictions, of which a row may have more than one.
#[derive(Default)]
pub(super) struct Estimates {
    /// The position of each prediction's row in the data.
    pub rows: Vec<usize>,
    pub each: Vec<Estimated>,
}

impl Estimates {
    /// Refuses data that cannot score a number.
    pub fn check(data: &Dataset<'_>) -> Result<()> {
        match data.target() {
            Target::Numbers(numbers) if numbers.is_empty() => Err(Error::data("there are no rows to score")),
            Target::Numbers(_) => Ok(()),
            Target::Classes(_) => {
                Err(Error::data(format!("the target {:?} holds classes, not numbers", data.target_name())))
            }
        }
    }

    /// With any prediction intervals.
    pub fn of(base: &RuleBase, data: &Dataset<'_>) -> Result<Self> {
        if base.quantity().is_none() {
            return Self::plain(base, data);
        }
        let answers = base.numeric_answers(data.table(), &NumericQuery::default())?;
        Self::new(base, data, answers.iter().map(|answer| (answer.estimate, answer.interval)))
    }

    /// Without them, which is quicker.
    pub fn plain(base: &RuleBase, data: &Dataset<'_>) -> Result<Self> {
        Self::new(base, data, base.estimates(data.table())?.into_iter().map(|estimate| (estimate, None)))
    }

    fn new(
        base: &RuleBase,
        data: &Dataset<'_>,
        answers: impl Iterator<Item = (f64, Option<(f64, f64)>)>,
    ) -> Result<Self> {
        Self::check(data)?;
        let floor = base.quantity().and_then(|it| it.never_below).unwrap_or(f64::NEG_INFINITY);
        let one = |(row, (estimate, interval))| Estimated {
            outcome: data.outcome_ends(row),
            estimate,
            interval,
            floor,
        };
        Ok(Self { rows: (0..data.rows()).collect(), each: answers.enumerate().map(one).collect() })
    }

    pub fn have_intervals(&self) -> bool {
        self.each.iter().all(|it| it.interval.is_some())
    }

    /// The same, of rows that have these positions in larger data.
    pub fn at(self, rows: &[usize]) -> Self {
        Self { rows: rows.into(), ..self }
    }

    pub fn append(&mut self, mut other: Self) {
        self.rows.append(&mut other.rows);
        self.each.append(&mut other.each);
    }
}
