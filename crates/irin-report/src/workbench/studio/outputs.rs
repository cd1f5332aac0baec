//! What leaves the workbench: answers for a file of new cases, the report, and exports.

use std::path::Path;

use askama::Template;
use irin::RuleBase;
use irin::wording::{count, significant};
use irin_formats::{Grid, Layout, export};

use super::file_field;
use crate::Report;
use crate::html::Html;
use crate::table::{Holds, Table};
use crate::workbench::TableFile;
use crate::workbench::exchange::{Outcome, Refusal, Reply, Request};
use crate::workbench::model::{ModelBench, score as saved_score};
use crate::workbench::session::Session;
use crate::workbench::text::without_options;

/// Writes a model's answers for a table to a file, in the format that the file's extension names. Gives the number
/// of rows and the guesses made in reading them, or else what is wrong.
pub type Predict = fn(&RuleBase, &TableFile, &Path) -> Result<(usize, Vec<String>), String>;

const SHOWN_ROWS: usize = 20;
/// The columns of a number's answers that are shown rounded.
const AMOUNTS: [&str; 5] = ["prediction", "lower", "upper", "interval_lower", "interval_upper"];
/// Each export's extension, with its label and what it is for.
const EXPORTS: [(&str, &str, &str); 5] = [
    ("html", "Report", "One file to read offline, print and sign."),
    ("xlsx", "Workbook", "The rules, and a calculator of live formulas."),
    ("csv", "Rules as CSV", "One line for each rule."),
    ("sql", "SQL", "One query that gives the answers in a database."),
    ("onnx", "ONNX", "For other programs to run."),
];

#[derive(Template)]
#[template(path = "workbench/outputs.html")]
struct Page {
    score: Html,
    file: Html,
    has_table: bool,
}

#[derive(Template)]
#[template(path = "workbench/scored.html")]
struct Scored {
    said: String,
    remarks: Vec<String>,
    first: Html,
}

pub(super) fn page(session: &Session<ModelBench>) -> Html {
    let score = saved_score(&session.history.current().base);
    Html::of(&Page {
        score,
        file: file_field("Choose a table of new cases"),
        has_table: session.bench.rows.is_some(),
    })
}

/// Shows the first answers for an uploaded table or, if the request names a format, hands over all of them.
pub(super) fn score(session: &Session<ModelBench>, predict: Predict, request: &Request) -> Outcome {
    let (base, table) = (&session.history.current().base, TableFile::uploaded(request)?);
    let extension = if request.text("format") == "xlsx" { "xlsx" } else { "csv" };
    // The answers are on disk, in a folder of their own, only until they are read.
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(format!("answers.{extension}"));
    let ((rows, remarks), bytes) = match predict(base, &table, &path) {
        Ok(scored) => (scored, std::fs::read(&path)?),
        Err(problem) => return Ok(Reply::from(Refusal::new(problem)).with("scored", "")),
    };
    if request.has("format") {
        return Ok(Reply::handing(format!("{}-answers.{extension}", table.stem()), bytes));
    }
    let grid =
        Grid::from_bytes("answers.csv", bytes, &Layout { delimiter: Some(b','), ..Layout::default() })?;
    let shown = if rows > SHOWN_ROWS { format!(" These are the first {SHOWN_ROWS}.") } else { String::new() };
    Ok(Reply::default().with(
        "scored",
        Html::of(&Scored {
            said: format!("Answered {} of {}.{shown}", count(rows, "row"), table.name()),
            remarks: remarks.iter().map(|remark| without_options(remark)).collect(),
            first: first_rows(&grid, base),
        }),
    ))
}

/// The first rows, without the columns of beliefs and bounds, and with the answers rounded.
fn first_rows(grid: &Grid, base: &RuleBase) -> Html {
    if grid.rows() == 0 {
        return Html::default();
    }
    let is_group = |name: &str, group: &str| {
        name.strip_prefix(group).is_some_and(|rest| base.classes.iter().any(|class| class.name == rest))
    };
    let is_hidden = |name: &str| {
        name == "ignorance" || ["belief_", "lower_", "upper_"].iter().any(|it| is_group(name, it))
    };
    let columns: Vec<_> = grid.row(0).enumerate().filter(|(_, name)| !is_hidden(name)).collect();
    let cell = |row: usize, &(column, name): &(usize, &str)| match grid.cell(row, column).parse::<f64>() {
        Ok(probability) if is_group(name, "probability_") => Html::from(format!("{probability:.3}")),
        Ok(amount) if base.quantity().is_some() && AMOUNTS.contains(&name) => significant(amount, 4).into(),
        _ => grid.cell(row, column).into(),
    };
    let row = |row: usize| {
        [row.to_string().into()].into_iter().chain(columns.iter().map(|it| cell(row, it))).collect()
    };
    let table = Table::new("Row").class("answers").columns(Holds::Text, columns.iter().map(|it| it.1));
    table.rows((1..grid.rows()).take(SHOWN_ROWS).map(row))
}

pub(super) fn export(session: &Session<ModelBench>, request: &Request) -> Outcome {
    let base = &session.history.current().base;
    let export = EXPORTS.iter().find(|export| export.0 == request.text("format"));
    let extension = export.ok_or_else(|| Refusal::new("there is no such format"))?.0;
    let bytes = match (extension, session.bench.sample()) {
        ("html", Some(sample)) => Report::model_on(base, sample)?.page().into(),
        ("html", None) => Report::model(base).page().into(),
        _ => {
            let format = export::Format::ALL.into_iter().find(|format| format.extension() == extension);
            export::encode(base, format.ok_or_else(Refusal::unknown_action)?)?
        }
    };
    Ok(Reply::handing(format!("{}.{extension}", session.file.stem()), bytes))
}
