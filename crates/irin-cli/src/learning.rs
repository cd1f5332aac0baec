//! The options of training, and the learner that they choose.

use irin::Learner;
use irin::learn::{Compact, Placement, Published, Trend};

use crate::failure::{Failure, Result};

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

    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    #[command(flatten)]
    compact: CompactOptions,

    #[command(flatten)]
    published: PublishedOptions,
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

    /// Where the reference values go [default: even]
    #[arg(long, value_enum)]
    placement: Option<Spacing>,

    /// One attribute's own reference values, as in glucose=70,120,200
    #[arg(long, value_name = "COL=X,...", value_parser = reference_values)]
    reference: Vec<(String, Vec<f64>)>,

    /// The factor that widens numbers into intervals [default: 0.1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    width: Option<f64>,

    /// The learning rate [default: 0.03]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rate: Option<f64>,

    /// The most passes over the rows [default: 200]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,

    /// Stop once the training error is this low [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    error_target: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Spacing {
    Even,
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

impl LearningOptions {
    /// The learner that the options describe.
    pub fn learner(&self) -> Result<Box<dyn Learner>> {
        let misplaced = |method| {
            Err(Failure::usage(format!("some of these options belong to --method {method}; see --help")))
        };
        match self.method.unwrap_or(Method::Compact) {
            Method::Compact if self.published != PublishedOptions::default() => misplaced("published"),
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

    fn published(&self) -> Published {
        let own = &self.published;
        let placement = own.placement.map(|spacing| match spacing {
            Spacing::Even => Placement::Even,
            Spacing::Quantiles => Placement::Quantiles,
        });
        let mut settings = Published::default().seed(self.seed);
        settings = set(settings, self.max_rules, Published::max_rules);
        settings = set(settings, own.levels, Published::levels);
        settings = set(settings, placement, Published::placement);
        settings = set(settings, own.width, Published::width);
        settings = set(settings, own.rate, Published::rate);
        settings = set(settings, own.epochs, Published::epochs);
        settings = set(settings, own.error_target, Published::error_target);
        own.reference
            .iter()
            .cloned()
            .fold(settings, |settings, (column, values)| settings.reference_values(column, values))
    }
}
