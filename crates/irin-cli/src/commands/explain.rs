//! `irin explain`.

use std::path::PathBuf;

use irin::RuleBase;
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
            Format::Csv if base.gives_points() => points_in_full(output, &base, &explanation),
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
        let numbers = [
            &[rule.matched, rule.weight, rule.reliability][..],
            &rule.belief,
            &rule.shift,
            &rule.probability,
        ];
        let source =
            rule.ignorance.iter().flat_map(|source| [source.contribution, source.slope, source.drop]);
        let mut row = opening(rule);
        row.extend(numbers.concat().into_iter().chain(source).map(irin::wording::exact));
        row.resize(header.len(), String::new());
        row
    };
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}

/// What every rule and every value that is not known adds, and the probabilities once it has been added.
fn points_in_full(output: Output, base: &RuleBase, explanation: &Explanation) -> Result {
    let mut header = ["rule", "conditions", "match"].map(String::from).to_vec();
    header.extend(
        base.classes[base.classes_with_points()].iter().map(|class| format!("points_{}", class.name)),
    );
    header.extend(base.classes.iter().map(|class| format!("probability_{}", class.name)));
    let row = |rule: &Firing| {
        let points = rule.points.as_ref().map_or(&[][..], |points| &points[base.classes_with_points()]);
        let numbers = [&[rule.matched], points, &rule.probability].concat();
        opening(rule).into_iter().chain(numbers.into_iter().map(irin::wording::exact)).collect()
    };
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}

/// A rule's id, and its conditions with their matches.
fn opening(rule: &Firing) -> Vec<String> {
    let conditions: Vec<_> =
        rule.conditions.iter().map(|met| format!("{}: {}", met.text, met.matched)).collect();
    vec![rule.id.clone(), conditions.join("; ")]
}
