//! A fingerprint of a data set's rows.

use super::{Dataset, Table, Value};
use crate::base::{Definition, TrainedOn};

impl Dataset<'_> {
    /// Identifies these rows' attributes, whatever the order of the rows and columns. A base can tell by it
    /// whether it [has learned from](crate::Definition::has_learned_from) them.
    pub fn identity(&self) -> TrainedOn {
        self.table().identity()
    }
}

impl Table<'_> {
    /// As [`Dataset::identity`], which takes no account of the outcomes.
    pub fn identity(&self) -> TrainedOn {
        TrainedOn { rows: self.rows(), fingerprint: self.running_fingerprints().last().unwrap_or(0) }
    }

    /// The fingerprint of the first row, of the first two, and so on.
    fn running_fingerprints(&self) -> impl Iterator<Item = u64> {
        (0..self.rows()).scan(0_u64, |fingerprint, row| {
            let cells = self.columns().iter().map(|column| hash_value(&column.value(row)));
            *fingerprint = fingerprint.wrapping_add(mix(cells.fold(0, u64::wrapping_add)));
            Some(*fingerprint)
        })
    }
}

impl Definition {
    /// How many of a table's rows it is known to have learned from. It finds each table that it remembers, whole and
    /// in any order, even with other rows before or after it. It cannot find a part of one.
    pub fn rows_learned_from(&self, table: &Table<'_>) -> usize {
        let remembered =
            || self.trained_on.iter().chain(&self.earlier_tables).filter(|it| it.rows <= table.rows());
        if remembered().next().is_none() {
            return 0;
        }
        let sums: Vec<u64> = [0].into_iter().chain(table.running_fingerprints()).collect();
        let mut seen = vec![false; table.rows()];
        for &TrainedOn { rows, fingerprint } in remembered() {
            let mut starts = 0..=table.rows() - rows;
            if let Some(start) =
                starts.find(|&start| sums[start + rows].wrapping_sub(sums[start]) == fingerprint)
            {
                seen[start..start + rows].fill(true);
            }
        }
        seen.into_iter().filter(|&seen| seen).count()
    }

    /// Records that it has now learned from this table, and remembers those that it had learned from before.
    pub fn remember_table(&mut self, table: TrainedOn) {
        self.earlier_tables.extend(self.trained_on.replace(table));
        self.earlier_tables.retain(|earlier| *earlier != table);
    }
}

/// Saved models hold the result, so this cannot be a library's hash, which may change between versions.
pub(crate) fn hash_value(value: &Value) -> u64 {
    match value {
        Value::Missing => 0,
        Value::Number(number) => mix(number.to_bits()),
        Value::Interval(lower, upper) => mix(mix(lower.to_bits()) ^ upper.to_bits()),
        Value::Category(name) => hash_text(name),
        Value::Belief(degrees) => degrees
            .iter()
            .map(|(name, degree)| mix(hash_text(name) ^ degree.to_bits()))
            .fold(0, u64::wrapping_add),
    }
}

pub(crate) fn hash_text(text: &str) -> u64 {
    text.bytes().fold(1, |state, byte| mix(state ^ u64::from(byte)))
}

pub(crate) fn mix(state: u64) -> u64 {
    let product = u128::from(state ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
