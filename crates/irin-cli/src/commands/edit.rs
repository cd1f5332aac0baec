//! `irin edit`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use irin::diff::Report;
use irin::edit::Editor;
use irin::{Definition, RuleBase};
use irin_formats::Sample;

use super::diff::print_report;
use crate::data::{DataOptions, load_model};
use crate::failure::{Failure, Result};
use crate::knowledge::KnowledgeOptions;
use crate::models::{ModelOutput, needing};
use crate::output::{Output, note, protect_inputs};

/// Change, add or remove one rule, or declare what you know of a column, and keep the file's comments
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("conclusion").args(["points", "belief", "effect", "rate"])))]
pub(crate) struct Edit {
    /// A model file
    model: PathBuf,

    /// The rule's id or, with --not-known, an attribute's name
    #[arg(required_unless_present_any = ["KnowledgeOptions", "forget"])]
    rule: Option<String>,

    /// A table to solve a rate against, and on which to show what the edit does
    #[arg(long, value_name = "DATA")]
    table: Option<PathBuf>,

    /// Save to this file, and leave MODEL as it is
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file given to -o even if it holds other locked rules, constraints or notes, or is not a model
    #[arg(long)]
    force: bool,

    /// Add the rule, with the conditions and the points or beliefs given
    #[arg(long, requires_all = ["conclusion", "rule"])]
    add: bool,

    /// Remove the rule
    #[arg(long, requires = "rule", conflicts_with_all = ["add", "Changes"])]
    remove: bool,

    /// Set the points that the attribute adds when its value is not known
    #[arg(long, value_name = "[CLASS=]N", allow_hyphen_values = true, requires = "rule", conflicts_with_all = ["add", "remove", "Changes"])]
    not_known: Vec<Figure>,

    /// Lift what is declared of an attribute: its trend, ordered, terms or possible
    #[arg(long, value_name = "ATTRIBUTE=KIND")]
    forget: Vec<String>,

    #[command(flatten)]
    changes: Changes,

    #[command(flatten)]
    knowledge: KnowledgeOptions,

    #[command(flatten)]
    reading: DataOptions,
}

#[derive(Debug, clap::Args)]
#[group(requires = "rule")]
#[command(next_help_heading = "Changes", about = None, long_about = None)]
struct Changes {
    /// Set a condition in its printed words, such as "age=at least 60". With no words, take it away
    #[arg(long = "if", value_name = "ATTRIBUTE=WORDS")]
    condition: Vec<String>,

    /// Set the points for a class. 10 points double its odds. With two classes, a number alone will do
    #[arg(long, value_name = "[CLASS=]N", allow_hyphen_values = true, conflicts_with_all = ["weight", "reliability"])]
    points: Vec<Figure>,

    /// Set the points in words, such as "doubles the odds" or "died=3 times the odds"
    #[arg(long, value_name = "[CLASS=]WORDS", allow_hyphen_values = true, conflicts_with_all = ["weight", "reliability"])]
    effect: Vec<String>,

    /// State the share of the matching cases that are of a class, as in died=40%, or their average. Give --table
    /// to solve it against
    #[arg(long, visible_alias = "average", value_name = "[CLASS=]RATE", allow_hyphen_values = true, conflicts_with_all = ["weight", "reliability"])]
    rate: Option<String>,

    /// Hold the points at or above a value, now and in training. -inf lifts the limit
    #[arg(long, value_name = "[CLASS=]N", allow_hyphen_values = true)]
    at_least_points: Vec<Figure>,

    /// Hold the points at or below a value, now and in training. inf lifts the limit
    #[arg(long, value_name = "[CLASS=]N", allow_hyphen_values = true)]
    at_most_points: Vec<Figure>,

    /// Set a belief. The rule's other beliefs give way in proportion. Where rules give points, it becomes points
    #[arg(long, value_name = "CLASS=BELIEF")]
    belief: Vec<Degree>,

    /// Hold a belief at or above a value, now and in training. 0 lifts the limit
    #[arg(long, value_name = "CLASS=BELIEF")]
    at_least: Vec<Degree>,

    /// Hold a belief at or below a value, now and in training. 1 lifts the limit
    #[arg(long, value_name = "CLASS=BELIEF")]
    at_most: Vec<Degree>,

    /// How much the rule counts [default for a new rule: the median of the others, or 1 where rules give points]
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

/// Points, and the class that they are for unless that goes without saying.
#[derive(Debug, Clone)]
struct Figure(Option<String>, f64);

impl FromStr for Figure {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let named = || text.parse().map(|Degree(class, points)| Self(Some(class), points));
        let figure = text.trim().parse().map(|points| Self(None, points)).or_else(|_| named());
        figure.map_err(|_| "write it as in good=12 or, with two classes, as 12")
    }
}

impl Edit {
    pub(crate) fn run(self, output: Output) -> Result {
        // A model that is edited in place is read under the lock, so saving it can lose nothing.
        let force = self.force || self.output.is_none();
        let saved =
            ModelOutput::locked(self.output.as_ref().unwrap_or(&self.model), Some(&self.model), force)?;
        let old = load_model(&self.model)?;
        let editor = self.editor(&old)?;
        let sample = self.table.as_ref().map(|path| self.sample(path, &old, &editor)).transpose()?;
        let (new, notices) =
            editor.apply_against(sample.as_ref().map(Sample::table)).map_err(|it| self.failure(it))?;
        let effect = sample.map(|sample| sample.effect(&old, &new)).transpose()?;
        notices.iter().for_each(|notice| note(format!("note: {notice}")));
        saved.save(&new)?;
        print_report(&Report::with_effect(&old, &new, effect), output)
    }

    fn failure(&self, error: irin::Error) -> Failure {
        match (&error, &self.table) {
            (irin::Error::Cell { .. }, Some(table)) => Failure::in_file(table, error),
            _ => Failure::in_file(&self.model, error),
        }
    }

    /// Reads the table, with every column that the model needs before or after the edit.
    fn sample(&self, path: &Path, old: &RuleBase, editor: &Editor) -> Result<Sample> {
        protect_inputs(self.output.as_ref().unwrap_or(&self.model), &[path])?;
        let new = editor.definition().map_err(|error| self.failure(error))?;
        self.reading.sample(path, &needing(new, new.mentioned().chain(old.mentioned()).map(|(_, it)| it)))
    }

    fn editor(&self, base: &RuleBase) -> Result<Editor> {
        let mut editor = base.edit();
        for text in &self.forget {
            let pair = text
                .rsplit_once('=')
                .ok_or_else(|| Failure::usage("write --forget as in --forget age=trend"));
            editor = pair.map(|(attribute, kind)| editor.forget(attribute, kind))?;
        }
        let editor = editor.declare(&self.knowledge.resolve());
        let (Some(id), changes) = (self.rule.as_deref(), &self.changes) else { return Ok(editor) };
        let mut editor = match (self.add, !changes.belief.is_empty()) {
            _ if self.remove => return Ok(editor.remove(id)),
            _ if !self.not_known.is_empty() => {
                return Ok(editor.not_known(id, points(base, &self.not_known)?));
            }
            (true, true) => editor.add(id, [], [], base.median_weight()),
            (true, false) => editor.add_points(id, [], []),
            (false, _) => editor,
        };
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
        // Limits come first, so that one edit can lift a limit and pass it. But the points that a limit on a
        // belief stands for depend on the rule's other points, so there it comes last.
        let (least, most) = (degrees(&changes.at_least), degrees(&changes.at_most));
        let limit_beliefs = |editor| {
            limits(&least, &most)
                .fold(editor, |editor: Editor, (class, least, most)| editor.constrain(id, class, least, most))
        };
        editor = if base.gives_points() { editor } else { limit_beliefs(editor) };
        let (fewest, greatest) =
            (points(base, &changes.at_least_points)?, points(base, &changes.at_most_points)?);
        for (class, least, most) in limits(&fewest, &greatest) {
            editor = editor.constrain_points(id, class, least, most);
        }
        if !changes.points.is_empty() {
            editor = editor.some_points(id, points(base, &changes.points)?);
        }
        if !changes.effect.is_empty() {
            let effects = changes.effect.iter().map(|text| in_words(base, text, Definition::points_in_words));
            editor = editor.some_points(id, effects.collect::<Result<Vec<_>>>()?);
        }
        if let Some(text) = &changes.rate {
            let (class, rate) = in_words(base, text, Definition::rate_in_words)?;
            editor = editor.rate(id, class, rate);
        }
        if !changes.belief.is_empty() {
            editor = editor.some_beliefs(id, degrees(&changes.belief));
        }
        editor = changes.weight.into_iter().fold(editor, |editor, weight| editor.weight(id, weight));
        editor = changes.reliability.into_iter().fold(editor, |editor, trust| editor.reliability(id, trust));
        editor = if base.gives_points() { limit_beliefs(editor) } else { editor };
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

/// A class and the figure that some words give it. With no class they are for the positive one.
fn in_words<'t>(
    base: &'t RuleBase,
    text: &'t str,
    read: fn(&Definition, &str) -> std::result::Result<f64, String>,
) -> Result<(&'t str, f64)> {
    let (class, words) = match text.rsplit_once('=') {
        Some((class, words)) => (class.trim(), words),
        None => (base.class_for_points()?, text),
    };
    Ok((class, read(base, words).map_err(Failure::usage)?))
}

fn degrees(given: &[Degree]) -> Vec<(&str, f64)> {
    given.iter().map(|Degree(class, belief)| (class.as_str(), *belief)).collect()
}

/// Each figure with its class. One that names none is for the positive class.
fn points<'c>(base: &'c RuleBase, given: &'c [Figure]) -> Result<Vec<(&'c str, f64)>> {
    let named = |Figure(class, points): &'c Figure| match class {
        Some(class) => Ok((class.as_str(), *points)),
        None => Ok((base.class_for_points()?, *points)),
    };
    given.iter().map(named).collect()
}

/// Each class that has a limit, with the last least and the last most that were given for it.
fn limits<'c>(
    least: &'c [(&'c str, f64)],
    most: &'c [(&'c str, f64)],
) -> impl Iterator<Item = (&'c str, Option<f64>, Option<f64>)> {
    let last =
        |given: &[(&str, f64)], class: &str| given.iter().rev().find(|it| it.0 == class).map(|it| it.1);
    least.iter().chain(most).map(move |&(class, _)| (class, last(least, class), last(most, class)))
}
