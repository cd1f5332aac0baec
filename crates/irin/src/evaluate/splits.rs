//! Which rows each fold learns from, and which it tests.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::units::{Units, sizes};
use crate::{Dataset, Error, Result};

/// The training rows and the test rows of one fold, each in their original order.
pub(super) type Split = (Vec<usize>, Vec<usize>);

/// Each row's fold. The folds have like shares of each class, as far as whole units allow.
pub(super) fn stratified(
    data: &Dataset<'_>,
    units: &Units,
    folds: usize,
    random: &mut ChaCha8Rng,
) -> Vec<u32> {
    let labels = data.labels().ok();
    let class = |row: usize| labels.map_or(0, |labels| labels.codes[row] as usize);
    let mut order: Vec<usize> = (0..units.count).collect();
    order.shuffle(random);
    let mut fold_of = vec![0; data.rows()];
    if !units.are_clustered() {
        // Dealt in turn, so that folds differ by at most one row, in all and in each class.
        order.sort_by_key(|&row| class(row));
        order.iter().zip((0..folds as u32).cycle()).for_each(|(&row, fold)| fold_of[row] = fold);
        return fold_of;
    }
    let mut members = vec![Vec::new(); units.count];
    units.of_row.iter().enumerate().for_each(|(row, &unit)| members[unit as usize].push(row));
    // The large units go first, so that the small ones can even out the folds. Those of like size stay shuffled.
    order.sort_by_key(|&unit| std::cmp::Reverse(members[unit].len().ilog2()));
    let totals = labels.map_or_else(|| vec![data.rows()], |labels| sizes(&labels.codes, labels.names.len()));
    let (mut held, mut lengths) = (vec![vec![0_u32; totals.len()]; folds], vec![0; folds]);
    for rows in order.into_iter().map(|unit| &members[unit]) {
        let crowding = |fold: usize| -> f64 {
            rows.iter()
                .map(|&row| f64::from(held[fold][class(row)]) / (totals[class(row)] as f64).powi(2))
                .sum()
        };
        let choices = (0..folds).map(|fold| (crowding(fold), lengths[fold], fold));
        let (.., fold) = choices.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).unwrap_or_default();
        lengths[fold] += rows.len();
        for &row in rows {
            fold_of[row] = fold as u32;
            held[fold][class(row)] += 1;
        }
    }
    fold_of
}

/// Consecutive periods of about equal numbers of rows. Each but the first is tested by a fit to all before it.
pub(super) struct Periods<'d> {
    times: &'d [f64],
    /// When each tested period starts and ends.
    spans: Vec<(f64, f64)>,
    /// For each row, the earliest time in its unit.
    first_seen: Vec<f64>,
}

impl<'d> Periods<'d> {
    /// There are fewer than `folds` if many rows share a time, or a period has no new unit to test.
    pub fn new(times: &'d [f64], units: &Units, folds: usize) -> Result<Self> {
        let mut sorted = times.to_vec();
        sorted.sort_by(f64::total_cmp);
        let Some(&second) = sorted.iter().find(|&&time| time > sorted[0]) else {
            return Err(Error::data("every row has the same time, so none comes later to be tested"));
        };
        let size = (sorted.len() / (folds + 1)).max(1);
        let start = |left: usize| sorted[sorted.len() - left * size].max(second);
        let mut starts: Vec<f64> = (1..=folds).rev().map(start).chain([f64::INFINITY]).collect();
        starts.dedup();
        let mut earliest = vec![f64::INFINITY; units.count];
        for (&unit, &time) in units.of_row.iter().zip(times) {
            earliest[unit as usize] = earliest[unit as usize].min(time);
        }
        let first_seen = units.of_row.iter().map(|&unit| earliest[unit as usize]).collect();
        let mut periods = Self { times, spans: Vec::new(), first_seen };
        let spans = starts.windows(2).map(|ends| (ends[0], ends[1]));
        periods.spans = spans.filter(|&span| periods.tested(span).next().is_some()).collect();
        if periods.spans.is_empty() {
            return Err(Error::data(
                "every later row has the group or the values of an earlier one, so none is left to test; \
                 to test on later rows of known groups, give no groups",
            ));
        }
        Ok(periods)
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    pub fn split(&self, period: usize) -> Split {
        let span = self.spans[period];
        ((0..self.times.len()).filter(|&row| self.times[row] < span.0).collect(), self.tested(span).collect())
    }

    /// A period's rows, but for those whose unit has been learned from.
    fn tested(&self, (start, end): (f64, f64)) -> impl Iterator<Item = usize> {
        (0..self.times.len()).filter(move |&row| self.first_seen[row] >= start && self.times[row] < end)
    }
}
