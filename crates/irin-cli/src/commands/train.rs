//! `irin train`.

use std::path::{Path, PathBuf};

use irin::evaluate::CrossValidation;
use irin::wording::count;
use irin::{ModelFile, RuleBase};

use super::rules::print_rules;
use crate::data::{ColumnOptions, DataOptions, locate};
use crate::failure::{Failure, Result};
use crate::learning::LearningOptions;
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
        let learner = self.learning.learner()?;
        if let Some(path) = &self.output {
            protect_inputs(path, &[&self.data])?;
            if !self.force {
                protect_expert_work(path)?;
            }
        }
        let read = self.reading.training(&self.data, &self.columns)?;
        let located = |error| locate(&read.origin, error);
        let base = learner.fit_with(&read.data, &Progress::new("Training")).map_err(located)?;
        let base = read.remember_in(base)?;
        if let Some(path) = &self.output {
            irin_formats::write_file(path, base.to_toml())?;
            note(format!("Saved {} to {}", count(base.rules.len(), "rule"), path.display()));
        }
        note("");
        print_rules(&base, output)?;
        if self.evaluate {
            let validation = CrossValidation::default().seed(self.learning.seed);
            let scored = validation.run_with(&*learner, &read.data, &Progress::new("Cross-validating"));
            let scores = scored.map_err(located)?.scores;
            let line = format!("\nCross-validated accuracy: {:.1}% (5 folds)", 100.0 * scores.accuracy);
            if output.format() == Format::Table { output.text(line)? } else { note(line) }
        }
        Ok(())
    }
}

/// Refuses to replace a file whose content training could not make again.
fn protect_expert_work(path: &Path) -> Result {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let text = irin_formats::read_text(path).unwrap_or_default();
    let problem = match ModelFile::parse(&text) {
        Ok(old) => match expert_work(&old.base, &text) {
            Some(work) => format!("it holds {work}, which would be lost; keep them with --from"),
            None => return Ok(()),
        },
        Err(_) => "it exists and is not a readable model".into(),
    };
    Err(Failure::in_file(path, format!("{problem}, choose another name, or replace it with --force")))
}

fn expert_work(base: &RuleBase, text: &str) -> Option<&'static str> {
    let kinds = [
        ("locked rules", base.rules.iter().any(|rule| rule.locked)),
        ("notes", base.rules.iter().any(|rule| !rule.note.is_empty())),
        ("constraints", base.rules.iter().any(|rule| !rule.constraints.is_empty())),
        ("comments", ModelFile::has_comments(text)),
    ];
    kinds.into_iter().find_map(|(kind, is_there)| is_there.then_some(kind))
}
