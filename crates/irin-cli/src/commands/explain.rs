//! `irin explain`.

use std::path::PathBuf;

use irin::RuleBase;
use irin::base::Class;
use irin::explain::{Addition, Explanation, Firing, Met, NumericExplanation};
use irin_formats::write::sections_text;

use crate::costs::DecisionOptions;
use crate::data::{DataOptions, choose_row, load_model, locate};
use crate::failure::Result;
use crate::output::{Format, Output};
use crate::query::QueryOptions;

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
    query: QueryOptions,

    #[command(flatten)]
    decision: DecisionOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Explain {
    pub(crate) fn run(self, output: Output) -> Result {
        let base = load_model(&self.model)?;
        let (costs, query) = (self.decision.costs(&base)?, self.query.query(&base)?);
        let cases = self.reading.cases(&self.data, &base)?;
        let row = choose_row(self.row, cases.table.rows())?;
        let located = |error| locate(&cases.origin, error);
        if let Some(query) = query {
            let explanation = base.explain_number(&cases.table, row, &query).map_err(located)?;
            return match output.format() {
                Format::Json => output.json(&explanation),
                Format::Csv => number_in_full(output, &explanation),
                Format::Table => output.text(sections_text(&explanation.sections())),
            };
        }
        let explanation = base.explain(&cases.table, row, &costs).map_err(located)?;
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
        let mut row = opening(&rule.id, &rule.conditions);
        row.extend(numbers.concat().into_iter().chain(source).map(irin::wording::exact));
        row.resize(header.len(), String::new());
        row
    };
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}

/// What every rule and every value that is not known adds, and the probabilities once it has been added.
fn points_in_full(output: Output, base: &RuleBase, explanation: &Explanation) -> Result {
    let mut header = ["rule", "conditions", "match"].map(String::from).to_vec();
    let shown = if base.has_grades() { 1..2 } else { base.classes_with_points() };
    let heading =
        |class: &Class| if base.has_grades() { "points".into() } else { format!("points_{}", class.name) };
    header.extend(base.classes[shown.clone()].iter().map(heading));
    header.extend(base.classes.iter().map(|class| format!("probability_{}", class.name)));
    let row = |rule: &Firing| {
        let points = match &rule.points {
            // The grades' starts are no part of the total.
            Some(_) if base.has_grades() && rule.conditions.is_empty() => &[0.0],
            Some(points) => &points[shown.clone()],
            None => &[][..],
        };
        let numbers = [&[rule.matched], points, &rule.probability].concat();
        opening(&rule.id, &rule.conditions)
            .into_iter()
            .chain(numbers.into_iter().map(irin::wording::exact))
            .collect()
    };
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}

/// What every rule and every value that is not known adds to a number, and the total once it has been added.
fn number_in_full(output: Output, explanation: &NumericExplanation) -> Result {
    let row = |rule: &Addition| {
        let numbers = [rule.matched, rule.points, rule.adds, rule.total].map(irin::wording::exact);
        opening(&rule.id, &rule.conditions).into_iter().chain(numbers).collect()
    };
    let header = ["rule", "conditions", "match", "points", "adds", "total"];
    output.rows(&header, &explanation.rules.iter().map(row).collect::<Vec<_>>())
}

/// A rule's id, and its conditions with their matches.
fn opening(id: &str, conditions: &[Met]) -> Vec<String> {
    let conditions: Vec<_> = conditions.iter().map(|met| format!("{}: {}", met.text, met.matched)).collect();
    vec![id.into(), conditions.join("; ")]
}
