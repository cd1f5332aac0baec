//! `irin train`.

use std::path::PathBuf;

use irin::evaluate::{CrossValidation, score, score_numbers};
use irin::wording::significant;
use irin::{Dataset, RuleBase, Target};

use super::rules::print_rules;
use crate::data::{ColumnOptions, DataOptions, locate};
use crate::failure::Result;
use crate::learning::{LearningOptions, Lesson};
use crate::models::ModelOutput;
use crate::output::{Format, Output, note, protect_inputs};
use crate::progress::Progress;

/// Learn rules from a table, and print them
#[derive(Debug, clap::Args)]
pub(crate) struct Train {
    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Save the model to this TOML file
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    /// Replace the file even if it holds locked rules, constraints or notes, or is not a model
    #[arg(long, requires = "output")]
    force: bool,

    /// Also print the accuracy in five-fold cross-validation
    #[arg(long)]
    evaluate: bool,

    #[command(flatten)]
    learning: LearningOptions,

    #[command(flatten)]
    columns: ColumnOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Train {
    pub(crate) fn run(self, output: Output) -> Result {
        let from = self.learning.from.as_deref();
        let saved = self.output.as_deref().map(|path| {
            protect_inputs(path, &[&self.data])?;
            ModelOutput::new(path, from, self.force, "keep them with --from, ")
        });
        let saved = saved.transpose()?;
        let lesson = self.learning.lesson(&self.data, &self.reading, &self.columns)?;
        let Lesson { learner, read, start } = &lesson;
        let located = |error| locate(&read.origin, error);
        let base = learner.fit_with(&read.data, &Progress::new("Training")).map_err(located)?;
        let base = read.remember_in(base)?;
        if let Some(start) = start {
            note(improvement(start, &base, &read.data).map_err(located)?);
        }
        if let Some(saved) = saved {
            saved.save(&base)?;
        }
        note("");
        print_rules(&base, output)?;
        if self.evaluate {
            let line =
                format!("\nCross-validated {} (5 folds)", self.cross_validate(&lesson).map_err(located)?);
            if output.format() == Format::Table { output.text(line)? } else { note(line) }
        }
        Ok(())
    }

    fn cross_validate(&self, lesson: &Lesson) -> irin::Result<String> {
        lesson.warn_of_leak();
        let validation = CrossValidation::default().seed(self.learning.seed);
        let (learner, data, progress) =
            (&*lesson.learner, &lesson.read.data, Progress::new("Cross-validating"));
        Ok(match data.target() {
            Target::Classes(_) => {
                format!(
                    "accuracy: {:.1}%",
                    100.0 * validation.run_with(learner, data, &progress)?.scores.accuracy
                )
            }
            Target::Numbers(_) => {
                let scores = validation.run_numbers(learner, data, &progress)?.scores;
                format!("mean squared error: {}", significant(scores.mean_squared_error, 4))
            }
        })
    }
}

/// What retraining has done for the rows that it learned from.
fn improvement(old: &RuleBase, new: &RuleBase, data: &Dataset<'_>) -> irin::Result<String> {
    let scored = |base| match data.target() {
        Target::Classes(_) => score(base, data).map(|it| format!("{:.1}%", 100.0 * it.scores.accuracy)),
        Target::Numbers(_) => {
            score_numbers(base, data).map(|it| significant(it.scores.mean_squared_error, 4))
        }
    };
    let name = if data.labels().is_ok() { "Accuracy" } else { "Mean squared error" };
    Ok(format!("{name} on the training rows: {} before, {} after", scored(old)?, scored(new)?))
}
