//! What `irin predict` says of each row.

use irin::{RuleBase, Table};
use irin_formats::write::{Records, Values};

use crate::failure::Result;

/// The options that change what is predicted.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PredictionOptions {}

impl PredictionOptions {
    pub(crate) fn predictor<'b>(&self, base: &'b RuleBase) -> Result<Predictor<'b>> {
        Ok(Predictor { base, classes: base.classes.iter().map(|class| class.name.as_str()).collect() })
    }
}

/// Answers for one batch of rows after another, on any thread.
pub(crate) struct Predictor<'b> {
    base: &'b RuleBase,
    classes: Vec<&'b str>,
}

/// The answers for one batch.
pub(crate) struct Answers<'p> {
    classes: &'p [&'p str],
    probabilities: Vec<f64>,
}

impl Predictor<'_> {
    pub(crate) fn answer(&self, table: &Table<'_>) -> irin::Result<Answers<'_>> {
        Ok(Answers { classes: &self.classes, probabilities: self.base.probabilities(table)? })
    }
}

impl Answers<'_> {
    /// The columns of the output. A terminal has room for fewer.
    pub(crate) fn records(&self, _for_terminal: bool) -> Records<'_> {
        let rows = self.probabilities.chunks_exact(self.classes.len());
        let mut records = Records::new(rows.len());
        let codes = rows.map(irin::infer::argmax).collect();
        records.push("prediction", Values::Names { names: self.classes.to_vec(), codes });
        records.push_group("probability", self.classes, &self.probabilities);
        records
    }
}
