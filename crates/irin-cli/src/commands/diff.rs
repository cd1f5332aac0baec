//! `irin diff`.

use std::path::{Path, PathBuf};

use irin::RuleBase;
use irin::diff::{Change, Compared, Effect, Flip, changes};
use irin::wording::count;
use irin_formats::write::aligned_text;
use serde::Serialize;

use crate::data::{DataOptions, load_model, locate, note_remarks};
use crate::failure::Result;
use crate::models::needing;
use crate::output::{Format, Output, note};

/// The flipped rows shown to a person. The other formats give them all.
const MOST_FLIPS_SHOWN: usize = 20;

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

#[derive(Serialize)]
struct Report {
    changes: Vec<Change>,
    #[serde(flatten)]
    effect: Option<Effect>,
}

impl Diff {
    pub(crate) fn run(self, output: Output) -> Result {
        let (old, new) = (load_model(&self.old)?, load_model(&self.new)?);
        let effect = self.data.as_ref().map(|path| self.effect(&old, &new, path)).transpose()?;
        let report = Report { changes: changes(&old, &new), effect };
        match output.format() {
            Format::Json => output.json(&report),
            Format::Csv => output.rows(&["part", "name", "field", "old", "new"], &records(&report)),
            Format::Table => {
                let sections = report.effect.iter().flat_map(effect_in_words);
                output.text(
                    [changes_in_words(&report.changes)]
                        .into_iter()
                        .chain(sections)
                        .collect::<Vec<_>>()
                        .join("\n"),
                )
            }
        }
    }

    fn effect(&self, old: &RuleBase, new: &RuleBase, path: &Path) -> Result<Effect> {
        let both = needing(new, new.mentioned().chain(old.mentioned()).map(|(_, attribute)| attribute));
        let unlabelled = match self.reading.labelled(path, &both) {
            Ok(read) => {
                if [old, new].iter().any(|base| base.trained_on == Some(read.data.identity())) {
                    note(
                        "note: these are training rows, so the scores flatter a model that was fitted to them",
                    );
                }
                note("");
                let mut effect =
                    Effect::on_data(old, new, &read.data).map_err(|it| locate(&read.origin, it))?;
                // Rows with no outcome were left out, and must still count in the numbering.
                effect.flips.iter_mut().for_each(|flip| flip.row = read.origin.row(flip.row - 1));
                return Ok(effect);
            }
            Err(failure) if !path.is_file() => return Err(failure),
            Err(failure) => failure,
        };
        match irin_formats::read_cases(path, &self.reading.resolve(), &both)? {
            cases if cases.labels.iter().flatten().all(|label| irin_formats::cell::is_missing(label)) => {
                note_remarks(path, &cases.remarks);
                note_remarks(
                    path,
                    &[format!("there are no outcomes under {:?}, so nothing is scored", new.target)],
                );
                Effect::on_table(old, new, &cases.table).map_err(|it| locate(&cases.origin, it))
            }
            _ => Err(unlabelled),
        }
    }
}

pub(super) fn changes_in_words(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "Nothing changed.\n".into();
    }
    let groups = changes.chunk_by(|a, b| (a.part, &a.name) == (b.part, &b.name)).map(|group| {
        let lines = group.iter().map(|change| match (&change.old, &change.new) {
            // Long values are easier to compare one above the other.
            (Some(old), Some(new)) if old.len() + new.len() > 70 => {
                format!("  {}\n    was {old}\n    now {new}\n", change.field)
            }
            _ => format!("  {}\n", change.description()),
        });
        format!("{}\n{}", group[0].subject(), lines.collect::<String>())
    });
    groups.collect()
}

fn effect_in_words(effect: &Effect) -> Vec<String> {
    let mut sections = Vec::new();
    if let Some(scores) = &effect.scores {
        let row = |(name, old, new): (&str, f64, f64)| {
            vec![name.into(), format!("{old:.3}"), format!("{new:.3}"), format!("{:+.3}", new - old)]
        };
        let rows: Vec<_> = scores.named().into_iter().map(row).collect();
        sections.push(aligned_text(&["score", "old", "new", "change"], &rows));
    }
    sections.push(flips_in_words(effect));
    if !effect.contradicted.is_empty() {
        let lines = effect.contradicted.iter().map(|doubt| format!("  {doubt}\n"));
        sections.push(format!(
            "The data contradicts {}:\n{}",
            count(effect.contradicted.len(), "rule"),
            lines.collect::<String>()
        ));
    } else if effect.scores.is_some() {
        sections.push("The data contradicts no rule.\n".into());
    }
    if !effect.unreached.is_empty() {
        let ids = irin::wording::printable(&effect.unreached.join(", ")).into_owned();
        sections.push(format!("No row reaches {}: {ids}\n", count(effect.unreached.len(), "rule")));
    }
    sections
}

fn flips_in_words(effect: &Effect) -> String {
    let (flips, labelled) = (&effect.flips, matches!(effect.scores, Some(Compared::Classes { .. })));
    let mut text = format!("The decision changed on {} of {}", flips.len(), count(effect.rows, "row"));
    if flips.is_empty() {
        return text + ".\n";
    }
    if labelled {
        let right = |decision: fn(&Flip) -> &String| {
            flips.iter().filter(|it| it.actual.as_ref() == Some(decision(it))).count()
        };
        text += &format!(": {} became right, and {} became wrong", right(|it| &it.new), right(|it| &it.old));
    }
    let row = |flip: &Flip| {
        let decisions = [(&flip.old, flip.old_probability), (&flip.new, flip.new_probability)];
        let decisions = decisions.map(|(class, probability)| format!("{class} ({probability:.2})"));
        [flip.row.to_string()].into_iter().chain(decisions).chain(flip.actual.clone()).collect()
    };
    let header = &["row", "old", "new", "actual"][..if labelled { 4 } else { 3 }];
    text += &format!(
        ".\n\n{}",
        aligned_text(header, &flips.iter().take(MOST_FLIPS_SHOWN).map(row).collect::<Vec<_>>())
    );
    if flips.len() > MOST_FLIPS_SHOWN {
        text += &format!("and {} more, which --format csv lists\n", flips.len() - MOST_FLIPS_SHOWN);
    }
    text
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
