//! What `irin predict` says of each row.

use irin::{RuleBase, Table, Utility};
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
    /// If the classes carry utilities.
    utilities: Option<Vec<Utility>>,
}

impl Predictor<'_> {
    pub(crate) fn answer(&self, table: &Table<'_>) -> irin::Result<Answers<'_>> {
        let utilities = self.base.utilities().map(|_| self.base.expected_utilities(table)).transpose()?;
        Ok(Answers { classes: &self.classes, probabilities: self.base.probabilities(table)?, utilities })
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
        if let Some(utilities) = &self.utilities {
            for (name, numbers) in utility_columns(utilities) {
                records.push(name, Values::Numbers(numbers.into()));
            }
        }
        records
    }
}

/// Expected utilities and their ranges, as named columns.
pub(crate) fn utility_columns(utilities: &[Utility]) -> [(&'static str, Vec<f64>); 3] {
    let column = |pick: fn(&Utility) -> f64| utilities.iter().map(pick).collect();
    [
        ("utility", column(|it| it.expected)),
        ("utility_lower", column(|it| it.lower)),
        ("utility_upper", column(|it| it.upper)),
    ]
}
