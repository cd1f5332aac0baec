//! `irin train`.

use std::path::PathBuf;

use irin::evaluate::{CrossValidation, NumericScores, fit_validated, usual_numeric_scores, usual_scores};
use irin::wording::{reviews, saved_score, significant};
use irin::{Dataset, Learner, RuleBase, Target};
use irin_formats::overwrite;

use super::rules::print_rules;
use crate::costs::DecisionOptions;
use crate::data::{ColumnOptions, DataOptions, locate};
use crate::failure::Result;
use crate::learning::{LearningOptions, Lesson};
use crate::models::ModelOutput;
use crate::output::{Format, Output, note, protect_inputs};
use crate::progress::Progress;
use crate::splitting::GroupOptions;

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

    /// Also print the accuracy or the error in a separate five-fold cross-validation, as irin evaluate does
    #[arg(long)]
    evaluate: bool,

    #[command(flatten)]
    groups: GroupOptions,

    #[command(flatten)]
    decision: DecisionOptions,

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
        let reading = self.reading.split_by(self.groups.grouping(), None);
        let lesson = self.learning.lesson(&self.data, &reading, &self.columns)?;
        let (learner, Lesson { read, start, .. }) = (self.decision.learner(&lesson)?, &lesson);
        let located = |error| locate(&read.origin, error);
        let base = fit_validated(
            &learner,
            start.as_deref(),
            &read.data,
            self.learning.seed,
            &Progress::new("Training"),
        );
        let base = read.remember_in(base.map_err(located)?)?;
        if let Some(start) = start {
            note(improvement(start, &base, &read.data).map_err(located)?);
            irin::diff::overruled(start, &base).iter().for_each(|change| note(format!("note: {change}")));
        }
        if start.as_ref().is_some_and(|start| start.trained_on.is_some()) {
            note(
                "note: the starting model may have seen these rows, so they give no score on unseen rows; \
                 save one from other rows with irin evaluate DATA --model MODEL --save",
            );
        }
        if let Some(saved) = saved {
            let replaced = self.output.as_deref().and_then(overwrite::current_text);
            saved.save(&base)?;
            let replaced = replaced.and_then(|text| RuleBase::from_toml(&text).ok());
            if base.error_costs.are_alike() && replaced.is_some_and(|old| !old.error_costs.are_alike()) {
                note(
                    "note: the model that this replaces had error costs, and this one has none; see --error-cost",
                );
            }
        }
        note("");
        if output.format() != Format::Table {
            saved_score(&base).sentences.iter().chain(&reviews(&base)).for_each(note);
        }
        print_rules(&base, output)?;
        if self.evaluate {
            let line = format!(
                "\nCross-validated {}",
                self.cross_validate(&learner, &lesson, &base).map_err(located)?
            );
            if output.format() == Format::Table { output.text(line)? } else { note(line) }
        }
        Ok(())
    }

    fn cross_validate(
        &self,
        learner: &dyn Learner,
        lesson: &Lesson,
        base: &RuleBase,
    ) -> irin::Result<String> {
        lesson.warn_of_leak();
        let validation = CrossValidation::default().seed(self.learning.seed);
        let (data, progress) = (&lesson.read.data, Progress::new("Cross-validating"));
        let score = match data.target() {
            Target::Classes(_) => {
                format!(
                    "accuracy: {:.1}%",
                    100.0 * validation.run_with(learner, data, &progress)?.scores.accuracy
                )
            }
            Target::Numbers(_) => {
                let scores = validation.run_numbers(learner, data, &progress)?.scores;
                let (name, error) = chief_error(base, &scores);
                format!("{name}: {error}")
            }
        };
        Ok(format!("{score} ({} folds)", validation.splitting(data)?.folds))
    }
}

/// The error that leads a report of a base, with its name: that of its own page, or the one usual for expected utilities.
fn chief_error(base: &RuleBase, scores: &NumericScores) -> (&'static str, String) {
    let (name, error) = scores.named()[usize::from(base.quantity().is_some())];
    (name, significant(error, 4))
}

/// What going on learning has done for the rows that it learned from.
fn improvement(old: &RuleBase, new: &RuleBase, data: &Dataset<'_>) -> irin::Result<String> {
    let scored = |base| match data.target() {
        Target::Classes(_) => {
            usual_scores(base, data).map(|it| ("accuracy", format!("{:.1}%", 100.0 * it.accuracy)))
        }
        Target::Numbers(_) => usual_numeric_scores(base, data).map(|it| chief_error(new, &it)),
    };
    let ((name, before), (_, after)) = (scored(old)?, scored(new)?);
    Ok(format!(
        "{}{} on the training rows: {before} before, {after} after",
        name[..1].to_uppercase(),
        &name[1..]
    ))
}
