//! The options of training, and the learner that they choose.

use std::path::{Path, PathBuf};

use irin::learn::{Compact, Placement, Published, Retrain, Trend};
use irin::{Learner, RuleBase};
use irin_formats::Training;

use crate::data::{ColumnOptions, DataOptions, load_model};
use crate::failure::{Failure, Result};
use crate::output::note;

/// How to learn.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Learning", about = None, long_about = None)]
pub struct LearningOptions {
    /// The method of learning [default: compact]
    #[arg(long, value_enum)]
    method: Option<Method>,

    /// The most rules to learn [default: chosen from the data]
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,

    /// Go on learning from this model, keeping its conditions, locks, constraints and notes
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["method", "max_rules"])]
    #[arg(conflicts_with_all = ["CompactOptions", "PublishedOptions", "ColumnOptions"])]
    pub from: Option<PathBuf>,

    /// With --from, how many rows each rule's present values count as [default: 3]
    #[arg(long, value_name = "ROWS", allow_negative_numbers = true)]
    caution: Option<f64>,

    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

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
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Method {
    /// A few short rules in the data's own units.
    Compact,
    /// The interval rule inference network, as in its paper.
    Published,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "The compact method", about = None, long_about = None)]
struct CompactOptions {
    /// The most attributes in one rule [default: 4]
    #[arg(long, value_name = "N")]
    max_conditions: Option<usize>,

    /// The class's probability may only rise with the column, as in glucose=diabetic
    #[arg(long, value_name = "COL=CLASS", value_parser = column_and_class)]
    rising: Vec<(String, String)>,

    /// The class's probability may only fall as the column rises
    #[arg(long, value_name = "COL=CLASS", value_parser = column_and_class)]
    falling: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "The published method", about = None, long_about = None)]
struct PublishedOptions {
    /// Reference values for each numeric attribute [default: 3]
    #[arg(long, value_name = "N")]
    levels: Option<usize>,

    /// Where the reference values go [default: central]
    #[arg(long, value_enum)]
    placement: Option<Spacing>,

    /// One attribute's own reference values, as in glucose=70,120,200
    #[arg(long, value_name = "COL=X,...", value_parser = reference_values)]
    reference: Vec<(String, Vec<f64>)>,

    /// The factor that widens numbers into intervals [default: 0.1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    width: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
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

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Spacing {
    /// Evenly across the middle 95% of the values.
    Central,
    /// Evenly from the least value to the greatest.
    Even,
    /// With equal shares of the rows between them.
    Quantiles,
}

fn column_and_class(text: &str) -> std::result::Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(column, class)| (column.into(), class.into()));
    pair.ok_or("write a column and a class, as in glucose=diabetic")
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

/// Applies a setter if its option was given.
fn set<S, T>(settings: S, option: Option<T>, setter: impl Fn(S, T) -> S) -> S {
    option.into_iter().fold(settings, setter)
}

impl Lesson {
    /// Warns if cross-validation would test on rows that the starting model has already learned from.
    pub fn warn_of_leak(&self) {
        if self.start.as_ref().is_some_and(|start| start.trained_on == Some(self.read.data.identity())) {
            note("note: the starting model was trained on these rows, so cross-validation flatters it");
        }
    }
}

impl LearningOptions {
    /// Checks the options, and then reads the table: in the terms of the model to start from, if there is one.
    pub fn lesson(&self, data: &Path, reading: &DataOptions, columns: &ColumnOptions) -> Result<Lesson> {
        let Some(model) = &self.from else {
            return Ok(Lesson {
                learner: self.learner()?,
                read: reading.training(data, columns)?,
                start: None,
            });
        };
        let start = load_model(model)?;
        let learner = Box::new(self.retrain(&start).check()?);
        Ok(Lesson { learner, read: reading.labelled(data, &start)?, start: Some(start) })
    }

    fn learner(&self) -> Result<Box<dyn Learner>> {
        let misplaced = |method| {
            Err(Failure::usage(format!("some of these options belong to --method {method}; see --help")))
        };
        match self.method.unwrap_or(Method::Compact) {
            _ if self.caution.is_some() => Err(Failure::usage("--caution needs --from MODEL")),
            Method::Compact if self.published != PublishedOptions::default() => misplaced("published"),
            Method::Compact if self.descent != DescentOptions::default() => misplaced("published"),
            Method::Published if self.compact != CompactOptions::default() => misplaced("compact"),
            Method::Compact => Ok(Box::new(self.compact().check()?)),
            Method::Published => Ok(Box::new(self.published().check()?)),
        }
    }

    fn compact(&self) -> Compact {
        let own = &self.compact;
        let mut settings = Compact::default().seed(self.seed);
        settings = set(settings, self.max_rules, Compact::max_rules);
        settings = set(settings, own.max_conditions, Compact::max_conditions);
        for (pairs, trend) in [(&own.rising, Trend::Rising), (&own.falling, Trend::Falling)] {
            settings = pairs
                .iter()
                .fold(settings, |settings, (column, class)| settings.monotone(column, class, trend));
        }
        settings
    }

    fn retrain(&self, start: &RuleBase) -> Retrain {
        let mut settings = set(Retrain::from(start), self.caution, Retrain::caution);
        settings = set(settings, self.descent.rate, Retrain::rate);
        settings = set(settings, self.descent.epochs, Retrain::epochs);
        set(settings, self.descent.error_target, Retrain::error_target)
    }

    fn published(&self) -> Published {
        let own = &self.published;
        let placement = own.placement.map(|spacing| match spacing {
            Spacing::Central => Placement::Central,
            Spacing::Even => Placement::Even,
            Spacing::Quantiles => Placement::Quantiles,
        });
        let mut settings = Published::default().seed(self.seed);
        settings = set(settings, self.max_rules, Published::max_rules);
        settings = set(settings, own.levels, Published::levels);
        settings = set(settings, placement, Published::placement);
        settings = set(settings, own.width, Published::width);
        settings = set(settings, self.descent.rate, Published::rate);
        settings = set(settings, self.descent.epochs, Published::epochs);
        settings = set(settings, self.descent.error_target, Published::error_target);
        own.reference
            .iter()
            .cloned()
            .fold(settings, |settings, (column, values)| settings.reference_values(column, values))
    }
}
