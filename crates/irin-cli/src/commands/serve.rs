//! `irin serve`.

use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches};
use irin::RuleBase;
use irin_formats::read_text;
use irin_report::{TableFile, Workbench};

use super::predict::{format, write_answers};
use crate::assessment_file::Grading;
use crate::data::DataOptions;
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note};
use crate::predictions::PredictionOptions;
use crate::subject::{Subject, SubjectFiles};

/// Train a model, try cases, edit rules or explore an assessment in a browser on this machine
#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// A model, an assessment, or a table to learn from [default: choose a file in the browser]
    #[arg(value_name = "MODEL|FILE")]
    file: Option<PathBuf>,

    /// A table to try the model on. With the outcomes, the model is also scored
    data: Option<PathBuf>,

    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    grading: Grading,

    #[command(flatten)]
    reading: DataOptions,
}

impl Serve {
    pub(crate) fn run(self, output: Output) -> Result {
        let Self { file, data, port, grading, reading } = self;
        let workbench = match file {
            Some(file) => open(&SubjectFiles { file, data, grading, reading })?,
            None if reading.resolve() == Default::default() && !is_graded(&grading) => {
                Workbench::table(None, predict)
            }
            None => {
                return Err(Failure::usage(
                    "the options for reading a file need a file; name one, or leave them out",
                ));
            }
        };
        let port = port.unwrap_or(0);
        let refused =
            |error| Failure::new(format!("cannot listen on port {port}: {error}; try another with --port"));
        let server = workbench.listen(port).map_err(refused)?;
        note("Open this address in a browser. Ctrl-C stops the workbench, and discards what is not saved.");
        match output.format() {
            Format::Json => output.json(&serde_json::json!({ "url": server.url() }))?,
            Format::Table | Format::Csv => output.text(server.url())?,
        }
        server.run().map_err(|error| Failure::new(format!("the workbench stopped: {error}")))
    }
}

fn is_graded(grading: &Grading) -> bool {
    let options = grading.resolve();
    !(options.grades.is_empty() && options.scales.is_empty())
}

fn open(files: &SubjectFiles) -> Result<Workbench> {
    let table = |path: &Path| TableFile { path: path.into(), options: files.reading.resolve() };
    let alone = table(&files.file);
    let may_be_table = || files.data.is_none() && !is_graded(&files.grading) && is_table(&alone);
    if alone.options.target.is_some() && may_be_table() {
        return Ok(Workbench::table(Some(alone), predict));
    }
    Ok(match files.read() {
        Ok((Subject::Model(base, sample), file)) => {
            Workbench::model(*base, file, files.data.as_deref().map(table).zip(sample.map(|it| *it)), predict)
        }
        Ok((Subject::Assessment(document), file)) => Workbench::assessment(*document, file),
        Err(Failure::Input(_)) if may_be_table() => {
            note(
                "This is a table to learn from. If it should be rules or evidence, irin rules or irin assess says why not.",
            );
            Workbench::table(Some(alone), predict)
        }
        Err(failure) => return Err(failure),
    })
}

/// Whether a file may be a table, and can be read as often as the user corrects its reading.
fn is_table(TableFile { path, options }: &TableFile) -> bool {
    let is_toml = || {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            || read_text(path).is_ok_and(|text| toml_edit::Document::parse(text).is_ok())
    };
    options.can_read_again(path) && !is_toml()
}

/// What `irin predict` writes with no options.
fn predict(
    base: &RuleBase,
    table: &TableFile,
    path: &Path,
) -> std::result::Result<(usize, Vec<String>), String> {
    let write = || {
        let none = PredictionOptions::augment_args(clap::Command::new("irin")).get_matches_from(["irin"]);
        let options = PredictionOptions::from_arg_matches(&none).map_err(Failure::Arguments)?;
        write_answers(base, &options, (&table.path, &table.options), Some(path), format(Some(path), None)?)
    };
    write().map_err(|failure| match failure {
        Failure::Input(problem) | Failure::Usage(problem) => problem,
        other => format!("{other:?}"),
    })
}
