//! The arguments shared by every command that reads an assessment.

use std::path::{Path, PathBuf};

use irin::wording::significant;
use irin_evidence::assessment::{Assessment, Definition};
use irin_formats::{AssessmentOptions, CriterionScale};

use crate::data::{DataOptions, note_remarks};
use crate::failure::{Failure, Result};

/// The options for tables that mean nothing for a table of evidence.
const UNUSED: [&str; 10] = [
    "target",
    "interval",
    "missing",
    "not_missing",
    "percent",
    "all_rows",
    "drop_unlabelled",
    "keep_case",
    "header",
    "no_header",
];

/// An assessment's file, and how to read it.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None, mut_args = withdraw_unused)]
pub(crate) struct AssessmentFile {
    /// The assessment: a TOML file, or a CSV file or spreadsheet of evidence
    pub file: PathBuf,
    /// Use the weights as they are, instead of dividing each group's by their sum
    #[arg(long)]
    weights_as_given: bool,
    #[command(flatten)]
    grading: Grading,
    #[command(flatten)]
    reading: DataOptions,
}

/// The grades and scales of a table of evidence.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Grading {
    /// The grades, worst first, for a sheet with criteria down and alternatives across
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    grades: Vec<String>,
    /// The numbers that count as the worst grade and the best on a criterion, or one for each grade with commas
    /// between; may be repeated
    #[arg(long, value_name = "NAME=WORST..BEST")]
    scale: Vec<CriterionScale>,
}

impl Grading {
    pub(crate) fn resolve(&self) -> AssessmentOptions {
        AssessmentOptions { grades: self.grades.clone(), scales: self.scale.clone(), as_keywords: false }
    }
}

fn withdraw_unused(option: clap::Arg) -> clap::Arg {
    if UNUSED.contains(&option.get_id().as_str()) { option.hide(true).conflicts_with("file") } else { option }
}

impl AssessmentFile {
    pub(crate) fn read(&self) -> Result<Assessment> {
        let (assessment, remark) = irin_formats::read_assessment_with_remark(
            &self.file,
            &self.reading.resolve(),
            &self.grading.resolve(),
        )?;
        note_remarks(&self.file, remark.as_slice());
        if self.weights_as_given {
            let definition = Definition { normalise_weights: false, ..assessment.definition().clone() };
            return Assessment::new(definition).map_err(|error| Failure::in_file(&self.file, error));
        }
        note_rescaling(&self.file, assessment.definition(), "--weights-as-given");
        Ok(assessment)
    }
}

/// Weights below 1 may have been meant as they stand, so rescaling them is worth a remark.
pub(crate) fn note_rescaling(path: &Path, definition: &Definition, remedy: &str) {
    let top = definition.criteria.iter().filter(|criterion| criterion.parent.is_none());
    let mut weights = top.map(|criterion| criterion.weight);
    let sum: f64 = weights.clone().sum();
    let fractions = weights.clone().all(|weight| weight <= 1.0) && weights.any(|weight| weight.fract() > 0.0);
    if definition.normalise_weights && fractions && (sum - 1.0).abs() > 0.02 {
        let sum = significant(sum, 4);
        note_remarks(
            path,
            &[format!("the weights sum to {sum} and were scaled to sum to 1; {remedy} keeps them")],
        );
    }
}
