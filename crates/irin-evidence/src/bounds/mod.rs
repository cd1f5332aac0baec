//! Guaranteed bounds on a combination of interval beliefs.
//!
//! The result is a ratio of affine functions of any one piece's beliefs, so its extremes lie where every piece is
//! at a vertex of its feasible set. For two grades that vertex is known. For more, finding it is NP-hard: small
//! cases are enumerated, and larger ones searched by branch and bound for a fixed amount of work.

mod ascent;
mod outer;
mod row;
mod search;

use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::row::Row;
use self::search::{End, maximise};
use crate::evidence::{check_belief, check_beliefs, check_length, check_weight, count_grades};
use crate::{BELIEF_TOLERANCE, Error, Evidence, Result};

/// Fewer intervals than this are not worth waking other threads for.
const PARALLEL_INTERVALS: usize = 16;

/// Pieces of evidence whose beliefs are known only to intervals.
#[derive(Debug, Clone)]
pub struct IntervalEvidence {
    rows: Vec<Row>,
    grades: usize,
}

/// Bounds on one quantity. No beliefs within the intervals take it outside them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Range {
    /// The lower bound.
    pub lower: f64,
    /// The upper bound.
    pub upper: f64,
    /// Whether both bounds are reached. Otherwise they may be wider than the true range.
    pub exact: bool,
    /// The most that either bound can lie beyond the true range.
    pub slack: f64,
}

/// Bounds on a combination. No beliefs within the intervals take it outside them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bounds {
    /// The lower bound on each combined belief.
    pub lower: Vec<f64>,
    /// The upper bound on each combined belief.
    pub upper: Vec<f64>,
    /// Whether all those bounds are reached. Otherwise some may be wider than the true range.
    pub exact: bool,
    /// The most that any of them can lie beyond the true range.
    pub slack: f64,
    /// Bounds on the combined ignorance.
    pub ignorance: Range,
}

impl IntervalEvidence {
    /// Checks a set of pieces. `lower` and `upper` are laid out as the beliefs of [`Evidence::new`]. A piece's
    /// beliefs may be any within its intervals that sum to at most 1 or, if `complete`, to exactly 1.
    ///
    /// # Errors
    /// Those of [`Evidence::new`] and [`Evidence::combine`], an interval that runs backwards, and a piece whose
    /// intervals hold no valid beliefs.
    pub fn new(
        lower: &[f64],
        upper: &[f64],
        weights: &[f64],
        reliabilities: Option<&[f64]>,
        complete: bool,
    ) -> Result<Self> {
        let grades = count_grades(lower, weights, reliabilities)?;
        check_length("upper ends", lower.len(), upper.len())?;
        let mut rows = Vec::with_capacity(weights.len());
        for (piece, (lower, upper)) in lower.chunks_exact(grades).zip(upper.chunks_exact(grades)).enumerate()
        {
            check_intervals(piece, lower, upper, complete)?;
            let (weight, reliability) = (weights[piece], reliabilities.unwrap_or(weights)[piece]);
            check_weight(piece, weight, reliability)?;
            let most_ignorance = if complete { 0.0 } else { 1.0 };
            rows.push(Row::new(
                [lower, &[0.0]].concat(),
                [upper, &[most_ignorance]].concat(),
                weight,
                reliability,
            ));
        }
        // A central point gives belief to every grade that any point does, so if it has no result, none has.
        let centres: Vec<f64> = rows.iter().flat_map(|row| row.centre().into_iter().take(grades)).collect();
        Evidence::new(&centres, weights, reliabilities)?.combine()?;
        Ok(Self::from_rows(rows))
    }

    /// Takes one or more rows that are known to have a result somewhere.
    pub(crate) fn from_rows(rows: Vec<Row>) -> Self {
        Self { grades: rows[0].grades(), rows }
    }

    /// Bounds each combined belief, and the combined ignorance.
    pub fn bounds(&self) -> Bounds {
        let range = |share| Range::between(self.extreme(share, false), self.extreme(share, true), 0.0, 1.0);
        let mut ranges: Vec<Range> = if self.rows.len() * self.grades < PARALLEL_INTERVALS {
            (0..=self.grades).map(range).collect()
        } else {
            (0..=self.grades).into_par_iter().map(range).collect()
        };
        let ignorance = ranges.remove(self.grades);
        Bounds {
            lower: ranges.iter().map(|range| range.lower).collect(),
            upper: ranges.iter().map(|range| range.upper).collect(),
            exact: ranges.iter().all(|range| range.exact),
            slack: ranges.iter().map(|range| range.slack).fold(0.0, f64::max),
            ignorance,
        }
    }

    /// Bounds the result's expected value, such as its utility, given a value for each grade and one for
    /// ignorance. This is tighter than anything that follows from [`bounds`](Self::bounds).
    ///
    /// # Errors
    /// `values` without one number for each grade, or a value that is not finite.
    pub fn expected(&self, values: &[f64], ignorance_value: f64) -> Result<Range> {
        check_length("values", self.grades, values.len())?;
        let values = [values, &[ignorance_value]].concat();
        if let Some(&value) = values.iter().find(|value| !value.is_finite()) {
            return Err(Error::Value { value });
        }
        let (least, greatest) = extent(&values);
        Ok(Range::between(
            self.expected_end(&values, false),
            self.expected_end(&values, true),
            least,
            greatest,
        ))
    }

    /// The greatest expected value, or that of its negative, with the values scaled to run from 0 to 1.
    fn expected_end(&self, values: &[f64], greatest: bool) -> End {
        let (least, most) = extent(values);
        let distance = |value: &f64| if greatest { value - least } else { most - value };
        let span = (most - least).max(f64::MIN_POSITIVE);
        maximise(self.rows.clone(), &values.iter().map(|value| distance(value) / span).collect::<Vec<_>>())
    }

    /// The greatest value of one share of the result, or of 1 less it.
    fn extreme(&self, share: usize, greatest: bool) -> End {
        // One complete and fully reliable piece leaves no ignorance. Completing them all, as below, might
        // instead leave only total conflict.
        let decisive = |row: &Row| row.reliability == 1.0 && row.lower[self.grades] == 0.0;
        if share == self.grades && !greatest && self.rows.iter().any(decisive) {
            return End { bound: 1.0, slack: 0.0 };
        }
        let mut rows = self.rows.clone();
        for row in &mut rows {
            // Moving a piece's belief to a grade, or to ignorance, never lowers that share of the result.
            row.pin(share, greatest);
            // With one rival, moving its belief to ignorance never does either, and that settles the piece.
            if self.grades == 2 && share < 2 {
                row.pin(1 - share, !greatest);
            }
        }
        let values: Vec<f64> =
            (0..=self.grades).map(|other| f64::from((other == share) == greatest)).collect();
        maximise(rows, &values)
    }
}

impl Range {
    /// From how far the quantity can get `below` its `greatest` conceivable value and `above` its `least`, each
    /// as a share of the distance between those.
    fn between(below: End, above: End, least: f64, greatest: f64) -> Self {
        let span = greatest - least;
        let upper = (least + span * above.bound).min(greatest);
        Self {
            lower: (greatest - span * below.bound).max(least).min(upper),
            upper,
            exact: below.slack == 0.0 && above.slack == 0.0,
            slack: span * below.slack.max(above.slack),
        }
    }
}

/// The least and the greatest of some values.
pub(crate) fn extent(values: &[f64]) -> (f64, f64) {
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &value| (least.min(value), most.max(value)))
}

fn check_intervals(piece: usize, lower: &[f64], upper: &[f64], complete: bool) -> Result<()> {
    for (grade, (&lower, &upper)) in lower.iter().zip(upper).enumerate() {
        check_belief(piece, grade, lower)?;
        check_belief(piece, grade, upper)?;
        if lower > upper {
            return Err(Error::Interval { piece, grade, lower, upper });
        }
    }
    check_beliefs(piece, lower)?;
    let sum = upper.iter().sum();
    if complete && sum < 1.0 - BELIEF_TOLERANCE { Err(Error::Incomplete { piece, sum }) } else { Ok(()) }
}
