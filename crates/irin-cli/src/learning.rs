//! The options of training, and the learner that they choose.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irin::learn::{Detail, Fact, Knowledge, Method, Options, Placement, Reason, Unused};
use irin::{Definition, Learner, RuleBase};
use irin_formats::Training;

use crate::data::{ColumnOptions, DataOptions, load_model};
use crate::failure::{Failure, Result};
use crate::knowledge::KnowledgeOptions;
use crate::output::note;
use crate::splitting::seen_rows;

/// How to learn.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Learning", about = None, long_about = None)]
pub struct LearningOptions {
    /// A few short rules in the data's own units, or the published interval rule inference network
    /// [default: compact]
    #[arg(long, value_parser = named::<Method>(Method::NAMES))]
    method: Option<Method>,

    /// The most rules to learn [default: chosen from the data]
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,

    /// Go on learning from this model, keeping its conditions, locks, constraints and notes
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,

    /// With --from, also learn further rules from every column, and judge each given rule
    #[arg(long)]
    grow: bool,

    /// With --from, how many rows each rule's present values count as [default: 3]
    #[arg(long, value_name = "ROWS", allow_negative_numbers = true)]
    caution: Option<f64>,

    /// With --from, let the data give a rule belief in a class that it does not name, or reverse points that were
    /// set by hand
    #[arg(long)]
    overrule: bool,

    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    #[command(flatten)]
    knowledge: KnowledgeOptions,

    #[command(flatten)]
    compact: CompactOptions,

    #[command(flatten)]
    published: PublishedOptions,

    #[command(flatten)]
    descent: DescentOptions,
}

/// A learner, with the table that it is to learn from.
pub struct Lesson {
    /// What the options chose.
    pub learner: Box<dyn Learner>,
    /// The table.
    pub read: Training,
    /// The model that it starts from.
    pub start: Option<RuleBase>,
    /// Whether that model grows, and so may get another kind of outcome.
    pub grows: bool,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "The compact method", about = None, long_about = None)]
struct CompactOptions {
    /// A score of about six rules, the usual page, or the most accurate rules [default: standard]
    #[arg(long, value_parser = named::<Detail>(Detail::NAMES))]
    detail: Option<Detail>,

    /// With two classes, the one that the points speak of [default: the rarer]
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,

    /// The most attributes in one rule [default: 4]
    #[arg(long, value_name = "N")]
    max_conditions: Option<usize>,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "The published method", about = None, long_about = None)]
struct PublishedOptions {
    /// Reference values for each numeric attribute [default: 3]
    #[arg(long, value_name = "N")]
    levels: Option<usize>,

    /// Where the reference values go: evenly across the middle 95% of the values, evenly across them all,
    /// or with equal shares of the rows between them [default: central]
    #[arg(long, value_parser = named::<Placement>(Placement::NAMES))]
    placement: Option<Placement>,

    /// One attribute's own reference values, as in glucose=70,120,200
    #[arg(long, value_name = "COL=X,...", value_parser = reference_values)]
    reference: Vec<(String, Vec<f64>)>,

    /// The factor that widens numbers into intervals [default: 0.1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    width: Option<f64>,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "The published method, and --from", about = None, long_about = None)]
struct DescentOptions {
    /// The learning rate [default: 0.03]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rate: Option<f64>,

    /// The most passes over the rows [default: 200]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,

    /// Stop once the training error is below this [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    error_target: Option<f64>,
}

/// Reads one of these names, which help and completions then list.
fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = irin::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn reference_values(text: &str) -> std::result::Result<(String, Vec<f64>), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(column, values)| {
        Some((
            column.into(),
            values.split(',').map(|value| value.trim().parse().ok()).collect::<Option<_>>()?,
        ))
    });
    parsed.ok_or("write a column and its values, as in glucose=70,120,200")
}

impl Lesson {
    /// Warns if cross-validation would test on rows that the starting model has already learned from.
    pub fn warn_of_leak(&self) {
        if let Some(rows) = self.start.as_ref().and_then(|start| seen_rows(start, &self.read)) {
            note(format!("note: the starting model was trained on {rows}, so cross-validation flatters it"));
        }
    }
}

impl LearningOptions {
    /// Checks the options, and then reads the table: in the terms of the model to start from, if there is one.
    pub fn lesson(&self, data: &Path, reading: &DataOptions, columns: &ColumnOptions) -> Result<Lesson> {
        let mut options = self.options();
        if let Some(&unused) = options.unused(self.from.is_some()).first() {
            return Err(misplaced(unused));
        }
        if self.from.is_some() && !self.grow && *columns != ColumnOptions::default() {
            return Err(Failure::usage(
                "--ignore, --categorical and --numeric cannot be used with --from, unless with --grow",
            ));
        }
        let start = self.from.as_deref().map(load_model).transpose()?;
        if let Some(start) = start.as_deref().filter(|_| !self.grow) {
            drop_known_order(&mut options.knowledge, start)?;
        }
        // A bad option is refused before a long table is read.
        options.learner(start.as_ref())?;
        let read = match &start {
            Some(start) if !self.grow => reading.labelled(data, start)?,
            _ => with_a_choice(data, reading.training(data, columns, &options.knowledge, start.as_deref())?)?,
        };
        let learner = Options { knowledge: read.of_attributes(&options.knowledge), ..options }
            .learner(start.as_ref())?;
        Ok(Lesson { learner, read, start, grows: self.grow })
    }

    fn options(&self) -> Options {
        let Self {
            method,
            max_rules,
            grow,
            caution,
            overrule,
            seed,
            knowledge,
            compact,
            published,
            descent,
            from: _,
        } = self.clone();
        let CompactOptions { detail, positive, max_conditions } = compact;
        let PublishedOptions { levels, placement, reference, width } = published;
        let DescentOptions { rate, epochs, error_target } = descent;
        Options {
            method,
            seed,
            max_rules,
            detail,
            positive,
            max_conditions,
            monotone: Vec::new(),
            knowledge: knowledge.resolve(),
            levels,
            placement,
            reference_values: reference,
            width,
            rate,
            epochs,
            error_target,
            grow,
            caution,
            overrule,
        }
    }
}

/// Takes out the order of the target, which retraining cannot change.
fn drop_known_order(knowledge: &mut Knowledge, start: &Definition) -> Result {
    let names_target =
        |(column, fact): &(String, Fact)| *column == start.target && matches!(fact, Fact::Ordered(_));
    let own = Fact::Ordered(start.classes.iter().map(|class| class.name.clone()).collect());
    if knowledge.facts.iter().any(|it| names_target(it) && !(start.has_grades() && it.1 == own)) {
        return Err(Failure::usage(
            "retraining keeps the model's outcome as it is; to order it anew, add --grow",
        ));
    }
    knowledge.facts.retain(|it| !names_target(it));
    Ok(())
}

fn misplaced(Unused { option, reason }: Unused) -> Failure {
    let flag = match option {
        "monotone" => "--rising or --falling".into(),
        "terms" => "--term".into(),
        "spreads" => "--spread".into(),
        "reference_values" => "--reference".into(),
        _ => format!("--{}", option.replace('_', "-")),
    };
    Failure::usage(match reason {
        Reason::NeedsMethod(method) => format!("{flag} belongs to --method {}; see --help", method.name()),
        Reason::NeedsStart => format!("{flag} needs --from MODEL"),
        Reason::HasStart => format!("{flag} cannot be used with --from"),
        Reason::Grows => format!("{flag} cannot be used with --grow"),
    })
}

/// Refuses a target with one class, which usually means that the wrong column was taken for it.
fn with_a_choice(path: &Path, read: Training) -> Result<Training> {
    match read.data.labels().map(|labels| &labels.names[..]) {
        Ok([only]) => Err(Failure::new(format!(
            "{}: the target column {:?} holds only {only:?}, so there is nothing to learn; \
             name the column of outcomes with --target",
            irin_formats::display_name(path),
            read.data.target_name(),
        ))),
        _ => Ok(read),
    }
}
