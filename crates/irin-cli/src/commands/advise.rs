//! `irin advise`.

use std::path::PathBuf;

use irin::advise::{Advice, Advisor, Measurement, Survey};
use irin::wording::{cases_section, exact};
use irin::{RuleBase, Table};
use irin_formats::write::sections_text;
use serde::Serialize;

use crate::costs::{DecisionOptions, Priced, priced};
use crate::data::{DataOptions, choose_row, load_model, locate};
use crate::failure::{Failure, Result};
use crate::output::{Format, Output};

/// A terminal shows the advice for at most this many rows.
const MOST_SHOWN: usize = 20;

/// Say what to measure next, and where more data is worth collecting
#[derive(Debug, clap::Args)]
pub(crate) struct Advise {
    /// A model file
    model: PathBuf,

    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Advise on this row alone, counted from 1 below the header
    #[arg(long, value_name = "N")]
    row: Option<usize>,

    /// Plan each row's measurements to cost at most this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    budget: Option<f64>,

    /// What an attribute costs to measure [default: its cost in the model, or else 1]
    #[arg(long, value_name = "ATTRIBUTE=COST", value_parser = priced)]
    cost: Vec<Priced>,

    #[command(flatten)]
    decision: DecisionOptions,

    #[command(flatten)]
    reading: DataOptions,
}

/// The JSON for a whole table.
#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    survey: Survey,
    advice: Vec<Numbered>,
}

#[derive(Serialize)]
struct Numbered {
    /// Counted from 1.
    row: usize,
    #[serde(flatten)]
    advice: Advice,
}

impl Advise {
    pub(crate) fn run(self, output: Output) -> Result {
        let base = load_model(&self.model)?;
        let advisor = self.advisor(&base)?;
        let cases = self.reading.cases(&self.data, &base)?;
        let (table, locate) = (&cases.table, |error| locate(&cases.origin, error));
        // A program gets the same shape of JSON from a table of any length.
        if self.row.is_some() || (table.rows() == 1 && output.format() == Format::Table) {
            let row = choose_row(self.row, table.rows())?;
            let advice = advisor.advise(table, row).map_err(locate)?;
            return match output.format() {
                Format::Table => output.text(sections_text(&advice.sections())),
                Format::Csv => measurements(output, &[(row, advice)]),
                Format::Json => output.json(&Numbered { row: row + 1, advice }),
            };
        }
        let survey = advisor.survey(table).map_err(locate)?;
        if output.format() == Format::Table {
            return output.text(overview(&advisor, table, &survey).map_err(locate)?);
        }
        let advice = advisor.advise_each(table, &survey.imprecise).map_err(locate)?;
        if output.format() == Format::Csv {
            return measurements(output, &advice);
        }
        let advice = advice.into_iter().map(|(row, advice)| Numbered { row: row + 1, advice }).collect();
        output.json(&Findings { survey, advice })
    }

    fn advisor<'b>(&self, base: &'b RuleBase) -> Result<Advisor<'b>> {
        let advisor = Advisor::new(base).budget(self.budget).error_costs(self.decision.costs(base)?);
        let advisor = self.cost.iter().fold(advisor, |advisor, (name, cost)| advisor.cost(name, *cost));
        advisor.check().map_err(Failure::usage)?;
        Ok(advisor)
    }
}

/// The survey, and then the first rows whose decisions a measurement might settle.
fn overview(advisor: &Advisor<'_>, table: &Table<'_>, survey: &Survey) -> irin::Result<String> {
    let (mut sections, open) = (survey.sections(), &survey.undecided);
    if !survey.imprecise.is_empty() {
        let mut cases =
            cases_section(survey, &advisor.advise_each(table, &open[..open.len().min(MOST_SHOWN)])?);
        cases.sentences.extend(
            (open.len() > MOST_SHOWN)
                .then(|| format!("These are the first {MOST_SHOWN}; --format csv gives them all.")),
        );
        sections.push(cases);
    }
    Ok(sections_text(&sections))
}

/// One line for each measurement of each row.
fn measurements(output: Output, advice: &[(usize, Advice)]) -> Result {
    let header = "row prediction settled attribute value cost gain gain_per_cost could_change chance_of_change planned";
    let rows = advice.iter().flat_map(|(row, Advice { answer, measurements, plan, .. })| {
        measurements.iter().map(move |it: &Measurement| {
            let planned = plan.as_ref().map(|plan| plan.attributes.contains(&it.attribute).to_string());
            let mut cells =
                vec![(row + 1).to_string(), answer.prediction.clone(), answer.settled.to_string()];
            cells.extend([it.attribute.clone(), it.value.clone()]);
            cells.extend([it.cost, it.gain, it.gain_per_cost].map(exact));
            cells.extend([
                it.could_change.to_string(),
                exact(it.chance_of_change),
                planned.unwrap_or_default(),
            ]);
            cells
        })
    });
    output.rows(&header.split(' ').collect::<Vec<_>>(), &rows.collect::<Vec<_>>())
}
