//! The arguments of the commands that take either a model or an assessment.

use std::path::{Path, PathBuf};

use irin::RuleBase;
use irin_evidence::assessment::Document;
use irin_formats::{Sample, read_text, rule_sheet};
use irin_report::SourceFile;

use crate::assessment_file::{Grading, note_rescaling};
use crate::data::{DataOptions, load_model, parse_model};
use crate::failure::{Failure, Result};

/// A model with any table to try it on, or an assessment.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct SubjectFiles {
    /// A model or an assessment
    #[arg(value_name = "MODEL|FILE")]
    pub file: PathBuf,

    /// A table to try the model on. With the outcomes, the model is also scored
    pub data: Option<PathBuf>,

    #[command(flatten)]
    pub grading: Grading,

    #[command(flatten)]
    pub reading: DataOptions,
}

pub(crate) enum Subject {
    Model(Box<RuleBase>, Option<Box<Sample>>),
    Assessment(Box<Document>),
}

impl SubjectFiles {
    pub(crate) fn read(&self) -> Result<(Subject, SourceFile)> {
        let path = &self.file;
        if rule_sheet::is_sheet(path) {
            return Ok((self.read_sheet()?, SourceFile::read_only(path)));
        }
        self.grading.resolve().check_unused(path)?;
        // The text is read once, so that what may be overwritten is exactly what was understood.
        let text = read_text(path)?;
        let subject = if is_assessment(&text) {
            self.assessment(Document::parse(&text).map_err(|error| Failure::in_file(path, error))?)?
        } else {
            self.model(parse_model(path, &text)?)?
        };
        Ok((subject, SourceFile::toml(path, text)))
    }

    /// A spreadsheet holds rules or evidence, and only reading it tells which.
    fn read_sheet(&self) -> Result<Subject> {
        let as_rules = match load_model(&self.file) {
            Ok(base) => return self.model(base),
            Err(Failure::Input(problem)) if self.data.is_none() && self.file.is_file() => problem,
            Err(failure) => return Err(failure),
        };
        match irin_formats::read_assessment_with(&self.file, &self.reading.resolve(), &self.grading.resolve())
        {
            Ok(assessment) => self.assessment(Document::parse(assessment.to_toml()).map_err(Failure::new)?),
            Err(as_evidence) => Err(Failure::new(format!(
                "this is neither a model nor an assessment; a table of cases goes second, after the model\n  \
                 as a sheet of rules: {as_rules}\n  as a table of evidence: {as_evidence}"
            ))),
        }
    }

    fn model(&self, base: RuleBase) -> Result<Subject> {
        let sample = self.data.as_deref().map(|path| self.reading.sample(path, &base)).transpose()?;
        Ok(Subject::Model(base.into(), sample.map(Box::new)))
    }

    fn assessment(&self, document: Document) -> Result<Subject> {
        if self.data.is_some() {
            return Err(Failure::usage(format!(
                "{} is an assessment, which takes no table",
                self.file.display()
            )));
        }
        note_rescaling(&self.file, document.assessment().definition(), "normalise_weights = false");
        Ok(Subject::Assessment(document.into()))
    }

    pub(crate) fn paths(&self) -> Vec<&Path> {
        [Some(self.file.as_path()), self.data.as_deref()].into_iter().flatten().collect()
    }
}

/// Text that is not TOML at all goes to the model's reader, which says what is wrong with it.
fn is_assessment(text: &str) -> bool {
    let has_its_keys =
        |file: toml_edit::Document<&str>| ["grades", "criteria"].iter().any(|key| file.contains_key(key));
    toml_edit::Document::parse(text).is_ok_and(has_its_keys)
}
