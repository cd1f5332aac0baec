//! `irin train`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use irin::base::Rule;
use irin::evaluate::{CrossValidation, score, score_numbers};
use irin::wording::number;
use irin::{Dataset, ModelFile, RuleBase, Target};

use super::rules::print_rules;
use crate::data::{ColumnOptions, DataOptions, locate};
use crate::failure::{Failure, Result};
use crate::learning::{LearningOptions, Lesson};
use crate::models::save_model;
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
        if let Some(path) = &self.output {
            protect_inputs(path, &[&self.data])?;
            if !self.force {
                protect_expert_work(path, from)?;
            }
        }
        let lesson = self.learning.lesson(&self.data, &self.reading, &self.columns)?;
        let Lesson { learner, read, start } = &lesson;
        let located = |error| locate(&read.origin, error);
        let base = learner.fit_with(&read.data, &Progress::new("Training")).map_err(located)?;
        let base = read.remember_in(base)?;
        if let Some(start) = start {
            note(improvement(start, &base, &read.data).map_err(located)?);
        }
        if let Some(path) = &self.output {
            save_model(&base, from, path)?;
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
                format!("mean squared error: {}", brief(scores.mean_squared_error))
            }
        })
    }
}

/// A score to four significant digits.
fn brief(score: f64) -> String {
    number(format!("{score:.3e}").parse().unwrap_or(score))
}

/// What retraining has done for the rows that it learned from.
fn improvement(old: &RuleBase, new: &RuleBase, data: &Dataset<'_>) -> irin::Result<String> {
    let scored = |base| match data.target() {
        Target::Classes(_) => score(base, data).map(|it| format!("{:.1}%", 100.0 * it.scores.accuracy)),
        Target::Numbers(_) => score_numbers(base, data).map(|it| brief(it.scores.mean_squared_error)),
    };
    let name = if data.labels().is_ok() { "Accuracy" } else { "Mean squared error" };
    Ok(format!("{name} on the training rows: {} before, {} after", scored(old)?, scored(new)?))
}

/// Refuses to replace a file whose content training could not make again, or carry over `from` a model.
fn protect_expert_work(path: &Path, from: Option<&Path>) -> Result {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let read = |path: &Path| irin_formats::read_text(path).unwrap_or_default();
    let (text, carried) = (read(path), from.filter(|from| from.is_file()).map(read).unwrap_or_default());
    let problem = match ModelFile::parse(&text) {
        Ok(old) => match lost_work(&old.base, &text, &carried) {
            Some(work) => format!("it holds {work}, which would be lost; keep them with --from"),
            None => return Ok(()),
        },
        Err(_) => "it exists and is not a readable model".into(),
    };
    Err(Failure::in_file(path, format!("{problem}, choose another name, or replace it with --force")))
}

/// A kind of work that is in `base` or its `text`, and not in the model file whose work is `carried` over.
fn lost_work(base: &RuleBase, text: &str, carried: &str) -> Option<&'static str> {
    let start = RuleBase::from_toml(carried).ok();
    let kept: HashMap<&str, &Rule> =
        start.iter().flat_map(|start| &start.rules).map(|rule| (&*rule.id, rule)).collect();
    let any_lost = |has: fn(&Rule) -> bool, same: fn(&Rule, &Rule) -> bool| {
        base.rules.iter().any(|rule| has(rule) && !kept.get(&*rule.id).is_some_and(|kept| same(rule, kept)))
    };
    let ours = base.to_toml();
    let mut comments = text.lines().filter_map(|line| Some(&line[line.find('#')?..]));
    let kinds = [
        ("locked rules", any_lost(|rule| rule.locked, |a, b| a == b)),
        ("notes", any_lost(|rule| !rule.note.is_empty(), |a, b| a.note == b.note)),
        ("constraints", any_lost(|rule| !rule.constraints.is_empty(), |a, b| a.constraints == b.constraints)),
        (
            "comments",
            ModelFile::has_comments(text) && comments.any(|it| !carried.contains(it) && !ours.contains(it)),
        ),
    ];
    kinds.into_iter().find_map(|(kind, is_there)| is_there.then_some(kind))
}
