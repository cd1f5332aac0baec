//! `irin report`.

use std::path::PathBuf;

use crate::failure::{Failure, Result};
use crate::output::{note, protect_inputs_and_models};
use crate::subject::{Subject, SubjectFiles};

/// Write a model or an assessment up as one HTML file, to read offline or to print
#[derive(Debug, clap::Args)]
pub(crate) struct Report {
    /// Where to write the report
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,

    #[command(flatten)]
    input: SubjectFiles,
}

impl Report {
    pub(crate) fn run(self) -> Result {
        protect_inputs_and_models(&self.output, &self.input.paths())?;
        let is_html =
            |extension: &std::ffi::OsStr| ["html", "htm"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        if !self.output.extension().is_none_or(is_html) {
            return Err(Failure::usage(
                "a report is an HTML file, so end its name in .html; a browser can print it as PDF",
            ));
        }
        let report = match self.input.read()?.0 {
            Subject::Model(base, None) => irin_report::Report::model(&base),
            Subject::Model(base, Some(sample)) => irin_report::Report::model_on(&base, &sample)?,
            Subject::Assessment(document) => irin_report::Report::assessment(document.assessment()),
        };
        irin_formats::write_file(&self.output, report.of_file(&self.input.file).page())?;
        note(format!("Saved the report to {}", self.output.display()));
        Ok(())
    }
}
