//! Which rows the search reads, how much each counts, and which refit leaves it out.
//!
//! Identical rows become one row with a weight. They may be separate cases that happen to agree, as in a table
//! of a few yes-or-no columns, or copies of one case. Copies add no evidence, so the weights are scaled down by
//! how often rows repeat where chance could not explain it. Where the rows come in [groups](super::groups), those
//! say which are related instead.

use foldhash::HashMap;
use rayon::prelude::*;

use super::groups::{discount_groups, group_keys};
use super::target::labels;
use crate::evaluate::times_listed;
use crate::infer::{Input, Inputs};
use crate::table::mix;
use crate::{Dataset, Result};

/// A page of rules learns nothing more from more cells or rows than these.
const MOST_CELLS: usize = 1 << 23;
const MOST_ROWS: usize = 1 << 17;
/// A row is not expected to recur if independent columns would give fewer of it than this.
const UNEXPECTED: f64 = 0.01;

/// A distinct row.
#[derive(Debug, Clone)]
pub struct Row {
    /// Its first place in the data.
    pub source: usize,
    /// Its class or grade, or its number's stratum.
    pub label: u32,
    /// How many independent cases it counts as.
    pub weight: f64,
    /// The cases that may fall in different folds. Copies are one.
    pub cases: usize,
    /// A hash of its attributes.
    pub key: u64,
    /// A hash of its outcome, if that is a number.
    number: u64,
    /// A hash of all the rows of its group.
    pub group: Option<u64>,
}

impl Row {
    fn identity(&self) -> (u64, u32, u64, Option<u64>) {
        (self.key, self.label, self.number, self.group)
    }
}

/// The distinct rows, in an order that depends on their contents alone, and the number of labels.
pub fn distinct_rows(
    data: &Dataset<'_>,
    inputs: &Inputs<'_>,
    attributes: usize,
) -> Result<(Vec<Row>, usize)> {
    let (labels, classes) = labels(data)?;
    let number = |row| match data.target() {
        crate::Target::Numbers(_) => {
            let (lower, upper) = data.outcome_ends(row);
            hash(Input::Interval(lower, upper))
        }
        crate::Target::Classes(_) => 0,
    };
    let key = |row| (0..attributes).fold(0, |key, attribute| mix(key ^ hash(inputs.get(row, attribute))));
    let mut rows: Vec<Row> = (0..data.rows())
        .into_par_iter()
        .with_min_len(1 << 12)
        .map(|source| Row {
            source,
            label: labels[source],
            weight: data.weight(source),
            cases: 1,
            key: key(source),
            number: number(source),
            group: None,
        })
        .collect();
    if let Some(groups) = data.groups() {
        let keys = group_keys(&rows, groups);
        rows.iter_mut().zip(keys).for_each(|(row, key)| row.group = Some(key));
    }
    rows.par_sort_unstable_by_key(|row| (row.identity(), row.source));
    // Whole weights on a table that lists each case once are counts. Any others only say which rows matter.
    let listed_once = rows.windows(2).all(|pair| pair[0].identity() != pair[1].identity());
    if listed_once && rows.iter().all(|row| row.weight.fract() == 0.0 && row.weight < 1e9) {
        rows.iter_mut().for_each(|row| row.cases = row.weight as usize);
    } else {
        let heaviest = rows.iter().map(|row| row.weight).fold(0.0, f64::max);
        rows.iter_mut().for_each(|row| row.weight /= heaviest);
        // This gives them Kish's effective number of rows.
        let sum = |power| rows.iter().map(|row| row.weight.powi(power)).sum::<f64>();
        let scale = sum(1) / sum(2);
        rows.iter_mut().for_each(|row| row.weight *= scale);
    }
    rows.dedup_by(|next, last| {
        let same = next.identity() == last.identity();
        if same {
            (last.weight, last.cases) = (last.weight + next.weight, last.cases + next.cases);
        }
        same
    });
    if data.groups().is_some() {
        discount_groups(&mut rows, classes);
    } else if rows.iter().any(|row| row.cases > 1) {
        let times = if listed_once { 1 } else { times_listed(rows.iter().map(|row| row.cases)) };
        discount_copies(&mut rows, inputs, attributes);
        // If the whole table is listed several times over, even the repeats that chance could explain stay in one fold.
        rows.iter_mut().for_each(|row| row.cases = row.cases.div_ceil(times));
    }
    Ok((thin(rows, classes, (MOST_CELLS / (attributes + classes)).clamp(1024, MOST_ROWS)), classes))
}

fn hash(input: Input<'_>) -> u64 {
    match input {
        Input::Missing | Input::Unseen => 0,
        Input::Number(number) => mix((number + 0.0).to_bits()),
        Input::Interval(lower, upper) => mix(mix(lower.to_bits()) ^ upper.to_bits()),
        Input::Level(level) => mix(level as u64),
        Input::Belief(degrees) => degrees.iter().fold(1, |state, degree| mix(state ^ degree.to_bits())),
    }
}

fn discount_copies(rows: &mut [Row], inputs: &Inputs<'_>, attributes: usize) {
    let total = rows.iter().map(|row| row.cases as f64).sum::<f64>();
    let step = rows.len().div_ceil(MOST_ROWS);
    let mut expected = vec![total; rows.len()];
    for attribute in 0..attributes {
        let cells: Vec<u64> = rows.iter().map(|row| hash(inputs.get(row.source, attribute))).collect();
        let mut shares = HashMap::<u64, f64>::default();
        for (&cell, row) in cells.iter().zip(&*rows).step_by(step) {
            *shares.entry(cell).or_default() += (step * row.cases) as f64 / total;
        }
        for (expected, cell) in expected.iter_mut().zip(&cells) {
            *expected *= shares.get(cell).map_or(0.0, |share| share.min(1.0));
        }
        if expected.iter().all(|&expected| expected < UNEXPECTED) {
            break;
        }
    }
    let (mut listed, mut distinct, mut first) = (0, 0, 0);
    for group in rows.chunk_by_mut(|a, b| a.key == b.key) {
        if expected[first] < UNEXPECTED {
            let cases: usize = group.iter().map(|row| row.cases).sum();
            // Copies of one case would share its label.
            if let [row] = group {
                row.cases = 1;
            }
            listed += cases;
            distinct += group.iter().map(|row| row.cases).sum::<usize>();
        }
        first += group.len();
    }
    // A few odd rows must not speak for a table whose other repeats are all expected.
    let prior = total / 20.0 * (1.0 - listed as f64 / total);
    let copies = (listed as f64 + prior) / (distinct as f64 + prior);
    rows.iter_mut().for_each(|row| row.weight /= copies);
}

/// Keeps about `most` rows, sparing rare classes, and weighted so that the classes keep their shares.
fn thin(mut rows: Vec<Row>, classes: usize, most: usize) -> Vec<Row> {
    if rows.len() <= most {
        return rows;
    }
    let (mut counts, common) = (vec![0_usize; classes], most as f64 / rows.len() as f64);
    rows.iter().for_each(|row| counts[row.label as usize] += 1);
    let least = (most / (8 * classes) + 16) as f64;
    let mut due = vec![0.5; classes];
    rows.retain_mut(|row| {
        let (class, chance) = (row.label as usize, common.max(least / counts[row.label as usize] as f64));
        // A heavy row is kept in proportion to its weight, so that a common pattern is never lost.
        let chance = (chance * row.weight.max(1.0)).min(1.0);
        row.weight *= common / chance;
        due[class] += chance;
        let kept = due[class] >= 1.0;
        due[class] -= f64::from(kept);
        kept
    });
    rows
}

/// For each fold, the share of each row that it holds out. Each class is dealt evenly among the folds. There
/// are none if the rows cannot be split.
pub fn folds(rows: &[Row], folds: usize, seed: u64) -> Vec<Vec<f64>> {
    if rows[0].group.is_some() {
        return super::groups::folds(rows, folds, seed);
    }
    let folds = folds.min(rows.iter().map(|row| row.cases).sum());
    if folds < 2 {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_cached_key(|&at| (rows[at].label, mix(rows[at].key ^ mix(seed))));
    let (mut held, mut next) = (vec![vec![0.0; rows.len()]; folds], 0);
    for at in order {
        let cases = rows[at].cases;
        for turn in 0..folds.min(cases) {
            held[(next + turn) % folds][at] = (cases - turn).div_ceil(folds) as f64 / cases as f64;
        }
        next = (next + cases) % folds;
    }
    held
}
