//! `irin advise`.

use std::path::PathBuf;

use irin::advise::{
    Advice, Advisor, Measurement, NumericAdvice, NumericMeasurement, NumericSurvey, Plan, Survey,
};
use irin::wording::{Section, cases_section, exact};
use irin::{RuleBase, Table};
use irin_formats::Cases;
use irin_formats::write::sections_text;
use serde::Serialize;

use crate::costs::{DecisionOptions, Priced, priced};
use crate::data::{DataOptions, choose_row, load_model, locate};
use crate::failure::{Failure, Result};
use crate::output::{Format, Output};
use crate::query::QueryOptions;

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
    query: QueryOptions,

    #[command(flatten)]
    decision: DecisionOptions,

    #[command(flatten)]
    reading: DataOptions,
}

/// The JSON for a whole table.
#[derive(Serialize)]
struct Findings<A: RowAdvice> {
    #[serde(flatten)]
    survey: A::Survey,
    advice: Vec<Numbered<A>>,
}

#[derive(Serialize)]
struct Numbered<A> {
    /// Counted from 1.
    row: usize,
    #[serde(flatten)]
    advice: A,
}

/// The advice on one row, for classes or for a number.
trait RowAdvice: Serialize + Sized {
    type Survey: Serialize;
    /// The columns of [`lines`](Self::lines).
    const HEADER: &str;

    fn each(advisor: &Advisor<'_>, table: &Table<'_>, rows: &[usize]) -> irin::Result<Vec<(usize, Self)>>;
    fn survey(advisor: &Advisor<'_>, table: &Table<'_>) -> irin::Result<Self::Survey>;
    /// The rows that have an input to measure, and those of them that a terminal should show.
    fn open_rows(survey: &Self::Survey) -> (&[usize], &[usize]);
    fn sections(&self) -> Vec<Section>;
    /// Those of a survey, and the one for some of its rows.
    fn survey_sections(survey: &Self::Survey, cases: &[(usize, Self)]) -> (Vec<Section>, Section);
    /// The cells for each measurement.
    fn lines(&self) -> Vec<Vec<String>>;
}

impl Advise {
    pub(crate) fn run(self, output: Output) -> Result {
        let base = load_model(&self.model)?;
        let advisor = self.advisor(&base)?;
        let cases = self.reading.cases(&self.data, &base)?;
        match base.quantity() {
            Some(_) => self.print::<NumericAdvice>(&advisor, &cases, output),
            None => self.print::<Advice>(&advisor, &cases, output),
        }
    }

    fn advisor<'b>(&self, base: &'b RuleBase) -> Result<Advisor<'b>> {
        let advisor = Advisor::new(base).budget(self.budget).error_costs(self.decision.costs(base)?);
        let advisor = advisor.query(self.query.query(base)?.unwrap_or_default());
        let advisor = self.cost.iter().fold(advisor, |advisor, (name, cost)| advisor.cost(name, *cost));
        advisor.check().map_err(Failure::usage)?;
        Ok(advisor)
    }

    fn print<A: RowAdvice>(&self, advisor: &Advisor<'_>, cases: &Cases, output: Output) -> Result {
        let (table, locate) = (&cases.table, |error| locate(&cases.origin, error));
        let each = |rows: &[usize]| A::each(advisor, table, rows).map_err(locate);
        let numbered = |(row, advice)| Numbered::<A> { row: row + 1_usize, advice };
        // A program gets the same shape of JSON from a table of any length.
        if self.row.is_some() || (table.rows() == 1 && output.format() == Format::Table) {
            let mut advice = each(&[choose_row(self.row, table.rows())?])?;
            return match output.format() {
                Format::Table => output.text(sections_text(&advice[0].1.sections())),
                Format::Csv => measurements(output, &advice),
                Format::Json => output.json(&numbered(advice.remove(0))),
            };
        }
        let survey = A::survey(advisor, table).map_err(locate)?;
        let (imprecise, shown) = A::open_rows(&survey);
        match output.format() {
            Format::Csv => measurements(output, &each(imprecise)?),
            Format::Json => {
                let advice = each(imprecise)?.into_iter().map(numbered).collect();
                output.json(&Findings::<A> { survey, advice })
            }
            Format::Table => {
                let (mut sections, mut rows) =
                    A::survey_sections(&survey, &each(&shown[..shown.len().min(MOST_SHOWN)])?);
                rows.sentences.extend(
                    (shown.len() > MOST_SHOWN)
                        .then(|| format!("These are the first {MOST_SHOWN}; --format csv gives them all.")),
                );
                sections.extend((!imprecise.is_empty()).then_some(rows));
                output.text(sections_text(&sections))
            }
        }
    }
}

/// One line for each measurement of each row.
fn measurements<A: RowAdvice>(output: Output, advice: &[(usize, A)]) -> Result {
    let rows = advice.iter().flat_map(|(row, advice)| {
        advice.lines().into_iter().map(move |cells| [vec![(row + 1).to_string()], cells].concat())
    });
    output
        .rows(&["row"].into_iter().chain(A::HEADER.split(' ')).collect::<Vec<_>>(), &rows.collect::<Vec<_>>())
}

/// Whether an attribute is in the plan, if there is one.
fn planned(plan: Option<&Plan>, attribute: &String) -> String {
    plan.map(|plan| plan.attributes.contains(attribute).to_string()).unwrap_or_default()
}

impl RowAdvice for Advice {
    type Survey = Survey;
    const HEADER: &str =
        "prediction settled attribute value cost gain gain_per_cost could_change chance_of_change planned";

    fn each(advisor: &Advisor<'_>, table: &Table<'_>, rows: &[usize]) -> irin::Result<Vec<(usize, Self)>> {
        advisor.advise_each(table, rows)
    }

    fn survey(advisor: &Advisor<'_>, table: &Table<'_>) -> irin::Result<Survey> {
        advisor.survey(table)
    }

    fn open_rows(survey: &Survey) -> (&[usize], &[usize]) {
        (&survey.imprecise, &survey.undecided)
    }

    fn sections(&self) -> Vec<Section> {
        Self::sections(self)
    }

    fn survey_sections(survey: &Survey, cases: &[(usize, Self)]) -> (Vec<Section>, Section) {
        (survey.sections(), cases_section(survey, cases))
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let line = |it: &Measurement| {
            let mut cells = vec![self.answer.prediction.clone(), self.answer.settled.to_string()];
            cells.extend([it.attribute.clone(), it.value.clone()]);
            cells.extend([it.cost, it.gain, it.gain_per_cost].map(exact));
            cells.extend([
                it.could_change.to_string(),
                exact(it.chance_of_change),
                planned(self.plan.as_ref(), &it.attribute),
            ]);
            cells
        };
        self.measurements.iter().map(line).collect()
    }
}

impl RowAdvice for NumericAdvice {
    type Survey = NumericSurvey;
    const HEADER: &str = "prediction width attribute value cost gain gain_per_cost width_after could_change chance_of_change planned";

    fn each(advisor: &Advisor<'_>, table: &Table<'_>, rows: &[usize]) -> irin::Result<Vec<(usize, Self)>> {
        advisor.advise_numbers(table, rows)
    }

    fn survey(advisor: &Advisor<'_>, table: &Table<'_>) -> irin::Result<NumericSurvey> {
        advisor.survey_numbers(table)
    }

    fn open_rows(survey: &NumericSurvey) -> (&[usize], &[usize]) {
        (&survey.imprecise, &survey.imprecise)
    }

    fn sections(&self) -> Vec<Section> {
        Self::sections(self)
    }

    fn survey_sections(survey: &NumericSurvey, cases: &[(usize, Self)]) -> (Vec<Section>, Section) {
        (survey.sections(), survey.cases_section(cases))
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let line = |it: &NumericMeasurement| {
            let mut cells = Vec::from([self.answer.estimate, self.answer.width()].map(exact));
            cells.extend([it.attribute.clone(), it.value.clone()]);
            cells.extend([it.cost, it.gain, it.gain_per_cost, it.width].map(exact));
            let change =
                self.answer.query.limit.map(|_| [it.could_change.to_string(), exact(it.chance_of_change)]);
            cells.extend(
                change.unwrap_or_default().into_iter().chain([planned(self.plan.as_ref(), &it.attribute)]),
            );
            cells
        };
        self.measurements.iter().map(line).collect()
    }
}
