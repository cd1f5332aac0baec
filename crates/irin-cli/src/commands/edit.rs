//! `irin edit`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::str::FromStr;

use irin::RuleBase;
use irin::diff::Report;
use irin::edit::Editor;

use super::diff::print_report;
use crate::data::load_model;
use crate::failure::{Failure, Result};
use crate::models::ModelOutput;
use crate::output::Output;

/// Change, add or remove one rule, and keep the file's comments
#[derive(Debug, clap::Args)]
pub(crate) struct Edit {
    /// A model file
    model: PathBuf,

    /// The rule's id
    rule: String,

    /// Save to this file, and leave MODEL as it is
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file given to -o even if it holds other locked rules, constraints or notes, or is not a model
    #[arg(long)]
    force: bool,

    /// Add the rule, with the conditions, beliefs and weight given
    #[arg(long, requires = "belief")]
    add: bool,

    /// Remove the rule
    #[arg(long, conflicts_with_all = ["add", "Changes"])]
    remove: bool,

    #[command(flatten)]
    changes: Changes,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Changes", about = None, long_about = None)]
struct Changes {
    /// Set a condition in its printed words, such as "age=at least 60". With no words, take it away
    #[arg(long = "if", value_name = "ATTRIBUTE=WORDS")]
    condition: Vec<String>,

    /// Set a belief. The rule's other beliefs give way in proportion
    #[arg(long, value_name = "CLASS=BELIEF")]
    belief: Vec<Degree>,

    /// Hold a belief at or above a value, now and in training. 0 lifts the limit
    #[arg(long, value_name = "CLASS=BELIEF")]
    at_least: Vec<Degree>,

    /// Hold a belief at or below a value, now and in training. 1 lifts the limit
    #[arg(long, value_name = "CLASS=BELIEF")]
    at_most: Vec<Degree>,

    /// How much the rule counts [default for a new rule: the median of the others]
    #[arg(long, allow_negative_numbers = true)]
    weight: Option<f64>,

    /// How far the rule is trusted, from 0 to 1
    #[arg(long, allow_negative_numbers = true)]
    reliability: Option<f64>,

    /// Make training leave the rule as it is
    #[arg(long, conflicts_with = "unlock")]
    lock: bool,

    /// Let training change the rule again
    #[arg(long)]
    unlock: bool,

    /// Replace the rule's note
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

/// A class, and a degree of belief in it.
#[derive(Debug, Clone)]
struct Degree(String, f64);

impl FromStr for Degree {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parts =
            text.rsplit_once('=').and_then(|(class, number)| Some((class, number.trim().parse().ok()?)));
        parts.map(|(class, number)| Self(class.trim().into(), number)).ok_or("write it as in good=0.8")
    }
}

impl Edit {
    pub(crate) fn run(self, output: Output) -> Result {
        // A model that is edited in place is read under the lock, so saving it can lose nothing.
        let force = self.force || self.output.is_none();
        let saved =
            ModelOutput::locked(self.output.as_ref().unwrap_or(&self.model), Some(&self.model), force)?;
        let old = load_model(&self.model)?;
        let editor = if self.remove { old.edit().remove(&self.rule) } else { self.editor(&old)? };
        let new = editor.apply().map_err(|error| Failure::in_file(&self.model, error))?;
        saved.save(&new)?;
        print_report(&Report::new(&old, &new), output)
    }

    fn editor(&self, base: &RuleBase) -> Result<Editor> {
        let (id, changes) = (self.rule.as_str(), &self.changes);
        let beliefs = changes.belief.iter().map(|Degree(class, belief)| (class.as_str(), *belief));
        let mut editor =
            if self.add { base.edit().add(id, [], [], base.median_weight()) } else { base.edit() };
        let mut named = HashSet::new();
        for text in &changes.condition {
            let (attribute, words) = split_condition(base, text)?;
            if !named.insert(attribute) {
                return Err(Failure::usage(format!(
                    "--if names {attribute:?} twice, and a rule has one condition on each attribute; \
                     write a range as \"{attribute}=from 18 to 65\", or categories as \"{attribute}=a or b\""
                )));
            }
            editor = match words {
                "" => editor.remove_condition(id, attribute),
                words => editor.condition(id, attribute, words),
            };
        }
        for Degree(class, _) in changes.at_least.iter().chain(&changes.at_most) {
            let given = |limits: &[Degree]| limits.iter().rev().find(|it| it.0 == *class).map(|it| it.1);
            let (least, most) = limits(base, id, class).unwrap_or((0.0, 1.0));
            editor = editor.constrain(
                id,
                class,
                given(&changes.at_least).unwrap_or(least),
                given(&changes.at_most).unwrap_or(most),
            );
        }
        editor = if changes.belief.is_empty() { editor } else { editor.some_beliefs(id, beliefs) };
        editor = changes.weight.into_iter().fold(editor, |editor, weight| editor.weight(id, weight));
        editor = changes.reliability.into_iter().fold(editor, |editor, trust| editor.reliability(id, trust));
        editor = changes.note.iter().fold(editor, |editor, note| editor.note(id, note));
        let was_locked = base.rules.iter().any(|rule| rule.id == id && rule.locked);
        // One of the two always runs, so that an unknown id is refused even when nothing else is asked.
        Ok(if changes.lock || (was_locked && !changes.unlock) { editor.lock(id) } else { editor.unlock(id) })
    }
}

/// Splits at the `=` that ends an attribute's name, since the name and the words may both hold others.
fn split_condition<'t>(base: &RuleBase, text: &'t str) -> Result<(&'t str, &'t str)> {
    let mut splits = text.match_indices('=').map(|(at, _)| (text[..at].trim(), text[at + 1..].trim()));
    let named = splits.clone().find(|(name, _)| base.attributes.iter().any(|it| it.name == *name));
    named.or_else(|| splits.next()).ok_or_else(|| Failure::usage("write --if as in --if \"age=at least 60\""))
}

fn limits(base: &RuleBase, id: &str, class: &str) -> Option<(f64, f64)> {
    let class = base.classes.iter().position(|own| own.name == class)?;
    Some(base.rules.iter().find(|rule| rule.id == id)?.limits(class))
}
