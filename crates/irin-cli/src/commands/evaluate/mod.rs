//! `irin evaluate`.

mod classes;
mod lines;
mod numbers;

use std::path::{Path, PathBuf};

use irin::Target;
use irin::evaluate::{
    CrossValidation, Evaluation, NumericEvaluation, Splitting, score, score_numbers, validate,
};
use irin::wording::{count, saved_score};

use crate::costs::DecisionOptions;
use crate::data::{ColumnOptions, DataOptions, load_model, locate};
use crate::failure::Result;
use crate::learning::LearningOptions;
use crate::models::ModelOutput;
use crate::output::{Format, Output, note};
use crate::progress::Progress;
use crate::splitting::{GroupOptions, described, seen_rows};

/// Cross-validate learning on a table, or score a saved model on it
#[derive(Debug, clap::Args)]
pub(crate) struct Evaluate {
    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Score this model, and learn nothing
    #[arg(long, conflicts_with_all = ["folds", "inverse", "repeats", "method", "max_rules"])]
    #[arg(conflicts_with_all = ["CompactOptions", "PublishedOptions", "DescentOptions", "ColumnOptions"])]
    #[arg(conflicts_with_all = ["from", "grow", "caution", "time"])]
    model: Option<PathBuf>,

    /// Save the score on these rows in the model, with any error costs. Its prediction sets or intervals then rest on them
    #[arg(long, requires = "model")]
    save: bool,

    /// The number of stratified folds
    #[arg(long, value_name = "K", default_value_t = 5)]
    folds: usize,

    /// Train on one fold and test on the others
    #[arg(long)]
    inverse: bool,

    /// Repeat with this many different splits
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: usize,

    #[command(flatten)]
    groups: GroupOptions,

    /// Test only on rows later than all that were learned from, by this column of dates or numbers
    #[arg(long, value_name = "COL", conflicts_with_all = ["inverse", "repeats"])]
    time: Option<String>,

    #[command(flatten)]
    decision: DecisionOptions,

    #[command(flatten)]
    learning: LearningOptions,

    #[command(flatten)]
    columns: ColumnOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Evaluate {
    pub(crate) fn run(self, output: Output) -> Result {
        let reading = self.reading.split_by(self.groups.grouping(), self.time.clone());
        let (title, report) = match &self.model {
            Some(model) => self.score(model, &reading)?,
            None => self.cross_validate(&reading)?,
        };
        note("");
        match (output.format(), &report.scored) {
            (Format::Json, _) => output.json(&report),
            (Format::Csv, scored) => {
                let (header, rows) = match scored {
                    Scored::Classes(all) => classes::cells(all),
                    Scored::Numbers(all) => numbers::cells(all),
                };
                output.rows(&header, &rows)
            }
            (Format::Table, Scored::Classes(all)) => {
                output.text(format!("{title}\n\n{}", classes::text(all)))
            }
            (Format::Table, Scored::Numbers(all)) => {
                output.text(format!("{title}\n\n{}", numbers::text(all)))
            }
        }
    }

    fn score(&self, model: &Path, reading: &DataOptions) -> Result<(String, Report)> {
        let saved = self.save.then(|| ModelOutput::locked(model, Some(model), true)).transpose()?;
        let base = load_model(model)?;
        let base = base.clone().with_error_costs(self.decision.costs(&base)?)?;
        let read = reading.labelled(&self.data, &base)?;
        let located = |error| locate(&read.origin, error);
        let mut title = format!("{} on {}", model.display(), count(read.data.rows(), "row"));
        if let Some(saved) = saved {
            saved.save(&validate(&base, &read.data).map_err(located)?)?;
        }
        let seen = seen_rows(&base, &read);
        if let Some(rows) = &seen {
            note(format!("note: the model was trained on {rows}, so it will score worse on new ones"));
            let saved = saved_score(&base).sentences.join("\n");
            title = format!("{saved}\n\nThe scores below flatter it, as it was trained on {rows}.\n{title}");
        }
        let scored = match read.data.target() {
            Target::Classes(_) => score(&base, &read.data).map(Scored::classes),
            Target::Numbers(_) => score_numbers(&base, &read.data).map(Scored::numbers),
        };
        Ok((
            title,
            Report { scored: scored.map_err(located)?, splitting: None, has_training_rows: seen.is_some() },
        ))
    }

    fn cross_validate(&self, reading: &DataOptions) -> Result<(String, Report)> {
        let lesson = self.learning.lesson(&self.data, reading, &self.columns)?;
        lesson.warn_of_leak();
        let (learner, data) = (self.decision.learner(&lesson)?, &lesson.read.data);
        let located = |error| locate(&lesson.read.origin, error);
        let validation = CrossValidation::default()
            .folds(self.folds)
            .repeats(self.repeats)
            .inverse(self.inverse)
            .seed(self.learning.seed);
        let (splitting, progress) =
            (validation.splitting(data).map_err(located)?, Progress::new("Cross-validating"));
        let (kind, scored) = match data.target() {
            Target::Classes(_) => {
                ("Stratified", validation.run_with(&learner, data, &progress).map(Scored::classes))
            }
            Target::Numbers(_) => {
                ("Shuffled", validation.run_numbers(&learner, data, &progress).map(Scored::numbers))
            }
        };
        let title =
            described(&splitting, if self.inverse { "Inverse" } else { kind }, data.rows(), self.repeats);
        let has_training_rows =
            lesson.start.as_ref().is_some_and(|start| seen_rows(start, &lesson.read).is_some());
        Ok((
            title,
            Report { scored: scored.map_err(located)?, splitting: Some(splitting), has_training_rows },
        ))
    }
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    scored: Scored,
    #[serde(skip_serializing_if = "Option::is_none")]
    splitting: Option<Splitting>,
    /// Whether the model, or the one that learning starts from, is known to have learned from any of the rows.
    has_training_rows: bool,
}

/// An evaluation against either kind of target.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Scored {
    Classes(Box<Evaluation>),
    Numbers(Box<NumericEvaluation>),
}

impl Scored {
    fn classes(evaluation: Evaluation) -> Self {
        Self::Classes(Box::new(evaluation))
    }

    fn numbers(evaluation: NumericEvaluation) -> Self {
        Self::Numbers(Box::new(evaluation))
    }
}
