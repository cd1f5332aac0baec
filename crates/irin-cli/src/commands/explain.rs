//! `irin explain`.

use std::path::PathBuf;

use irin::explain::{Explanation, Firing};
use irin_formats::write::sections_text;

use crate::costs::DecisionOptions;
use crate::data::{DataOptions, choose_row, load_model, locate};
use crate::failure::Result;
use crate::output::{Format, Output};

/// Say why one row gets its answer, and how sure that is
#[derive(Debug, clap::Args)]
pub(crate) struct Explain {
    /// A model file
    model: PathBuf,

    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// The row, counted from 1 below the header. A table of one row needs none
    #[arg(long, value_name = "N")]
    row: Option<usize>,

    #[command(flatten)]
    decision: DecisionOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Explain {
    pub(crate) fn run(self, output: Output) -> Result {
        let base = load_model(&self.model)?;
        let costs = self.decision.costs(&base)?;
        let cases = self.reading.cases(&self.data, &base)?;
        let row = choose_row(self.row, cases.table.rows())?;
        let explanation =
            base.explain(&cases.table, row, &costs).map_err(|error| locate(&cases.origin, error))?;
        match output.format() {
            Format::Json => output.json(&explanation),
            Format::Csv => rules_in_full(output, &explanation),
            Format::Table => output.text(sections_text(&explanation.sections())),
        }
    }
}

/// Every rule that fired, with all the digits of its numbers.
fn rules_in_full(output: Output, explanation: &Explanation) -> Result {
    let mut header = ["rule", "conditions", "match", "weight", "reliability"].map(String::from).to_vec();
    for group in ["belief", "shift", "probability"] {
        header.extend(explanation.answer.probability.names().iter().map(|class| format!("{group}_{class}")));
    }
    header.extend(["contribution", "slope", "drop"].map(String::from));
    let row = |rule: &Firing| {
        let conditions: Vec<_> =
            rule.conditions.iter().map(|met| format!("{}: {}", met.text, met.matched)).collect();
        let numbers = [
            &[rule.matched, rule.weight, rule.reliability][..],
            &rule.belief,
            &rule.shift,
            &rule.probability,
        ];
        let source =
            rule.ignorance.iter().flat_map(|source| [source.contribution, source.slope, source.drop]);
        let mut row = vec![rule.id.clone(), conditions.join("; ")];
        row.extend(numbers.concat().into_iter().chain(source).map(irin::wording::exact));
        row.resize(header.len(), String::new());
        row
    };
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}
