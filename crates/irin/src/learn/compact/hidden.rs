//! Training rows with some of their cells hidden at random, as later cases will have gaps.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::features::{Cells, Shape};
use super::model::Score;
use super::vector::Vector;

/// Each row's chance of losing a cell is drawn evenly from 0 up to this.
const MOST_HIDDEN: f64 = 0.6;

pub struct Hidden<'a> {
    cases: &'a Cases,
    /// The training row that each began as. The last has every cell hidden.
    pub rows: Vec<u32>,
    /// They sum to the training rows' weight. The last is 0.
    pub weights: Vector,
    /// By attribute, and empty for those that no score mentions.
    cells: Vec<Cells>,
}

impl<'a> Hidden<'a> {
    /// A systematic sample of at least `fewest` rows, which favours rare classes. Its pattern does not depend on
    /// the seed, so that it adds nothing to what varies between fits.
    pub fn new(cases: &'a Cases, weights: &Vector, scores: &[Score], fewest: usize) -> Self {
        let (count, label) = (fewest.max(cases.len() / 2), |row: usize| cases.rows[row].label as usize);
        let mut totals = vec![0.0; cases.labels];
        (0..cases.len()).for_each(|row| totals[label(row)] += f64::from(weights[row]));
        // A class is drawn in proportion to the square root of its weight.
        let roots: Vec<f64> = totals.iter().map(|total| total.sqrt()).collect();
        let step = roots.iter().sum::<f64>() / count as f64;
        let (mut rows, mut due) = (Vec::with_capacity(count + 1), 0.0);
        for row in (0..cases.len()).filter(|&row| weights[row] > 0.0) {
            due += f64::from(weights[row]) / roots[label(row)];
            rows.resize(((due / step).round() as usize).min(count), row as u32);
        }
        rows.resize(count + 1, 0);
        let weights = Vector::from_fn(count + 1, |at| {
            (step * roots[label(rows[at] as usize)]) as f32 * f32::from(at < count)
        });

        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let chances: Vec<u16> =
            (0..count).map(|_| (rng.random_range(0.0..MOST_HIDDEN) * 256.0) as u16).chain([256]).collect();
        let (mut cells, mut draws) = (vec![Cells::default(); cases.features.len()], vec![0_u8; rows.len()]);
        for attribute in scores.iter().flat_map(Score::attributes) {
            let (own, feature) = (&mut cells[attribute], &cases.features[attribute]);
            if own.bins.is_empty() {
                *own = feature.cells.take(&rows);
                rng.fill(&mut draws[..]);
                (0..rows.len())
                    .filter(|&row| u16::from(draws[row]) < chances[row])
                    .for_each(|row| own.hide(row, feature));
            }
        }
        Self { cases, rows, weights, cells }
    }

    /// The position of the blank row, which is also the number of the others.
    pub fn blank(&self) -> usize {
        self.rows.len() - 1
    }

    /// 1 where the training row itself had a gap.
    pub fn real_gaps(&self, attribute: usize) -> Vector {
        let feature = &self.cases.features[attribute];
        let is_gap = |row: usize| {
            row < self.blank() && feature.cells.bins[self.rows[row] as usize] == feature.missing_bin()
        };
        Vector::from_fn(self.rows.len(), |row| is_gap(row).into())
    }

    /// 1 where a cell is hidden or was a gap.
    pub fn unknown(&self, attribute: usize) -> Vector {
        let missing = self.cases.features[attribute].missing_bin();
        Vector::from_fn(self.rows.len(), |row| f32::from(self.cells[attribute].bins[row] == missing))
    }

    /// The matches of a score's terms. A term for gaps matches only the real ones.
    pub fn columns(&self, score: &Score) -> Vec<Vector> {
        let columns = score.terms.iter().map(|term| match term.conjunction.as_slice() {
            [lone] if lone.shape == Shape::Gap => self.real_gaps(lone.attribute),
            literals => self.cases.matches_in(literals, self.rows.len(), |attribute| &self.cells[attribute]),
        });
        columns.collect()
    }
}
