//! Which rows are not independent, and so stay on one side of every split.
//!
//! Those are the rows of one group, and identical rows. The exception is rows that agree by chance, as most do in a
//! table of a few yes-or-no columns: they are separate cases, and new cases will be identical to them too.

use foldhash::HashMap;
use rayon::prelude::*;

use super::sample::{Sample, renumbered};
use crate::Dataset;
use crate::table::{hash_value, mix};

/// More identical rows than both of these are a common kind of case, and not copies of one.
const MOST_COPIES: usize = 10;
const MOST_SHARE: f64 = 0.05;
/// A table was listed several times over if at least this many different rows all say so.
const ENOUGH_PATTERNS: usize = 10;

/// A partition of the rows into sets that are independent of each other.
#[derive(Debug, Clone)]
pub(super) struct Units {
    /// Each row's unit, numbered from 0.
    pub of_row: Vec<u32>,
    pub count: usize,
    /// How many rows are kept with an identical one that comes before them.
    pub copies: usize,
}

impl Units {
    pub fn of(data: &Dataset<'_>) -> Self {
        let (of_row, count) = renumbered(&copies(data));
        let copies = Self { copies: data.rows() - count, of_row, count };
        let Some(groups) = data.groups() else { return copies };
        let (of_row, count) = renumbered(groups);
        let groups = Self { of_row, count, copies: 0 };
        let joined = groups.joined(&copies);
        // Rows that agree across groups can chain most of the groups into one, which could not be split.
        let most = (2 * groups.largest()).max((MOST_SHARE * data.rows() as f64) as usize);
        if joined.largest() <= most && joined.count >= groups.count.min(2) { joined } else { groups }
    }

    /// Whether any unit has more than one row.
    pub fn are_clustered(&self) -> bool {
        self.count < self.of_row.len()
    }

    /// Predictions of these rows, in which each row counts once however often it was predicted.
    pub fn sample(&self, rows: &[usize]) -> Sample {
        let mut times = vec![0_u32; self.of_row.len()];
        rows.iter().for_each(|&row| times[row] += 1);
        let weights = rows.iter().map(|&row| 1.0 / f64::from(times[row])).collect();
        let is_clustered = self.are_clustered() || times.iter().any(|&times| times > 1);
        let clusters = is_clustered.then(|| rows.iter().map(|&row| self.of_row[row]).collect::<Vec<_>>());
        Sample::new(weights, clusters.as_deref())
    }

    fn largest(&self) -> usize {
        sizes(&self.of_row, self.count).into_iter().max().unwrap_or(0)
    }

    /// These groups, but with each that is mostly a copy of earlier ones joined to them. A stray row that two groups
    /// have in common, such as a blank one, is no reason to test on fewer groups.
    fn joined(&self, copies: &Self) -> Self {
        fn root(parents: &mut [u32], mut unit: u32) -> u32 {
            while parents[unit as usize] != unit {
                parents[unit as usize] = parents[parents[unit as usize] as usize];
                unit = parents[unit as usize];
            }
            unit
        }
        let (mut first, mut shared) = (vec![None; copies.count], Vec::new());
        for (&own, &unit) in self.of_row.iter().zip(&copies.of_row) {
            let earlier = *first[unit as usize].get_or_insert(own);
            shared.extend((earlier != own).then_some((own, earlier)));
        }
        let copied = sizes(&shared.iter().map(|&(own, _)| own).collect::<Vec<_>>(), self.count);
        let (rows, mut parents) = (sizes(&self.of_row, self.count), Vec::from_iter(0..self.count as u32));
        shared.retain(|&(own, _)| 2 * copied[own as usize] >= rows[own as usize]);
        for &(own, earlier) in &shared {
            let (own, earlier) = (root(&mut parents, own), root(&mut parents, earlier));
            parents[own as usize] = earlier;
        }
        let roots: Vec<u32> = self.of_row.iter().map(|&unit| root(&mut parents, unit)).collect();
        let (of_row, count) = renumbered(&roots);
        Self { of_row, count, copies: shared.len() }
    }
}

pub(super) fn sizes(codes: &[u32], count: usize) -> Vec<usize> {
    let mut sizes = vec![0; count];
    codes.iter().for_each(|&code| sizes[code as usize] += 1);
    sizes
}

/// For each row, the first row of which it is a copy, or else itself.
fn copies(data: &Dataset<'_>) -> Vec<usize> {
    let (rows, columns) = (data.rows(), data.table().columns());
    let key = |row| columns.iter().fold(0, |key, column| mix(key ^ hash_value(&column.value(row))));
    let (patterns, count) =
        renumbered(&(0..rows).into_par_iter().with_min_len(1 << 12).map(key).collect::<Vec<_>>());
    if count == rows {
        return (0..rows).collect();
    }
    let (sizes, mut firsts) = (sizes(&patterns, count), vec![0; count]);
    (0..rows).rev().for_each(|row| firsts[patterns[row] as usize] = row);
    // How many rows would have each pattern if the columns were independent.
    let mut expected = vec![rows as f64; count];
    for column in columns {
        let (cells, values) =
            renumbered(&firsts.iter().map(|&row| hash_value(&column.value(row))).collect::<Vec<_>>());
        let mut shares = vec![0.0; values];
        cells
            .iter()
            .zip(&sizes)
            .for_each(|(&cell, &size)| shares[cell as usize] += size as f64 / rows as f64);
        expected.iter_mut().zip(cells).for_each(|(expected, cell)| *expected *= shares[cell as usize]);
        if expected.iter().all(|&expected| expected < 1.0) {
            break;
        }
    }
    let most = MOST_COPIES.max((MOST_SHARE * rows as f64) as usize);
    let labels = data.labels().ok();
    let case = |row: usize| (patterns[row], labels.map_or(0, |labels| labels.codes[row]));
    let (cases, distinct) = renumbered(&(0..rows).map(case).collect::<Vec<_>>());
    let (times, mut runs) = (times_listed(self::sizes(&cases, distinct).into_iter()), HashMap::default());
    let original = |row: usize| {
        let pattern = patterns[row] as usize;
        if expected[pattern] < 1.0 && sizes[pattern] <= most {
            return firsts[pattern];
        }
        let (first, seen): &mut (usize, usize) = runs.entry(case(row)).or_default();
        if seen.is_multiple_of(times) {
            *first = row;
        }
        *seen += 1;
        *first
    };
    (0..rows).map(original).collect()
}

/// How many times over the whole table seems to have been listed, from how often each different row occurs.
pub(crate) fn times_listed(counts: impl ExactSizeIterator<Item = usize>) -> usize {
    fn common_divisor(a: usize, b: usize) -> usize {
        if b == 0 { a } else { common_divisor(b, a % b) }
    }
    if counts.len() < ENOUGH_PATTERNS { 1 } else { counts.fold(0, common_divisor) }
}
