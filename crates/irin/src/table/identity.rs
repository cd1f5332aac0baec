//! A fingerprint of a data set's rows.

use super::{Dataset, Table, Value};
use crate::base::TrainedOn;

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
        let mut fingerprint = 0_u64;
        for row in 0..self.rows() {
            let cells = self.columns().iter().map(|column| hash_value(&column.value(row)));
            fingerprint = fingerprint.wrapping_add(mix(cells.fold(0, u64::wrapping_add)));
        }
        TrainedOn { rows: self.rows(), fingerprint }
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
