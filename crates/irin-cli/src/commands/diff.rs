//! `irin diff`.

use std::path::{Path, PathBuf};

use irin::RuleBase;
use irin::diff::{Change, Compared, Effect, Report};
use irin_formats::write::diff_text;

use crate::data::{DataOptions, load_model};
use crate::failure::Result;
use crate::models::needing;
use crate::output::{Format, Output, note};

/// Show what changed between two models, and what that does to a table's rows
#[derive(Debug, clap::Args)]
pub(crate) struct Diff {
    /// The model as it was
    old: PathBuf,

    /// The model as it is
    new: PathBuf,

    /// A table to try both on. With the outcomes, it also scores them and checks each rule
    data: Option<PathBuf>,

    #[command(flatten)]
    reading: DataOptions,
}

impl Diff {
    pub(crate) fn run(self, output: Output) -> Result {
        let (old, new) = (load_model(&self.old)?, load_model(&self.new)?);
        let effect = self.data.as_ref().map(|path| self.effect(&old, &new, path)).transpose()?;
        print_report(&Report::with_effect(&old, &new, effect), output)
    }

    fn effect(&self, old: &RuleBase, new: &RuleBase, path: &Path) -> Result<Effect> {
        let both = needing(new, new.mentioned().chain(old.mentioned()).map(|(_, attribute)| attribute));
        let sample = self.reading.sample(path, &both)?;
        if sample.data().is_some() && [old, new].iter().any(|base| sample.trained(base)) {
            note("note: these are training rows, so the scores flatter a model that was fitted to them");
        }
        note("");
        Ok(sample.effect(old, new)?)
    }
}

pub(super) fn print_report(report: &Report, output: Output) -> Result {
    match output.format() {
        Format::Json => output.json(report),
        Format::Csv => output.rows(&["part", "name", "field", "old", "new"], &records(report)),
        Format::Table => output.text(diff_text(report)),
    }
}

/// The whole report as rows of part, name, field, old and new.
fn records(report: &Report) -> Vec<Vec<String>> {
    let record = |cells: [&str; 5]| cells.map(String::from).to_vec();
    let change = |change: &Change| {
        let [old, new] = [&change.old, &change.new].map(|it| match it.as_deref() {
            Some("") => "present",
            words => words.unwrap_or_default(),
        });
        record([change.part, &change.name, &change.field, old, new])
    };
    let mut rows: Vec<_> = report.changes.iter().map(change).collect();
    rows.extend(report.impacts.iter().map(|it| {
        record([it.part, &it.name, &format!("mean {}", it.outcome), &it.old.to_string(), &it.new.to_string()])
    }));
    rows.extend(
        report.misleading.iter().map(|it| record(["rule", &it.rule, "misleading", "", &it.to_string()])),
    );
    if let Some(effect) = &report.effect {
        let scores = effect.scores.iter().flat_map(Compared::named);
        rows.extend(
            scores.map(|(name, old, new)| record(["score", name, "", &old.to_string(), &new.to_string()])),
        );
        rows.extend(
            effect.flips.iter().map(|it| record(["row", &it.row.to_string(), "decision", &it.old, &it.new])),
        );
        rows.extend(
            effect
                .contradicted
                .iter()
                .map(|it| record(["rule", &it.rule, "contradicted", "", &it.to_string()])),
        );
        rows.extend(effect.unreached.iter().map(|id| record(["rule", id, "unreached", "", ""])));
    }
    rows
}
