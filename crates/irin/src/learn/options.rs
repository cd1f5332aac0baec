//! Every learning option, and the learner that a set of them chooses.

use std::str::FromStr;

use super::{Compact, Detail, Fact, Knowledge, Learner, Placement, Published, Retrain, Trend};
use crate::{Error, Result, RuleBase};

/// A way to learn new rules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Method {
    /// [`Compact`].
    #[default]
    Compact,
    /// [`Published`].
    Published,
}

/// Gives an enum the names by which users choose its values.
macro_rules! named {
    ($kind:ident, $option:literal, $($name:literal => $value:ident),+) => {
        impl $kind {
            /// The name of each value, as users write it.
            pub const NAMES: &[&str] = &[$($name),+];

            /// Its name, as users write it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name),+
                }
            }
        }

        impl FromStr for $kind {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                match name {
                    $($name => Ok(Self::$value),)+
                    _ => Err(Error::setting($option, crate::wording::series(Self::NAMES, "or"), format!("{name:?}"))),
                }
            }
        }
    };
}

named!(Method, "method", "compact" => Compact, "published" => Published);
named!(Detail, "detail", "short" => Short, "standard" => Standard, "full" => Full);
named!(Placement, "placement", "central" => Central, "even" => Even, "quantiles" => Quantiles);
named!(Trend, "each trend in monotone", "rising" => Rising, "falling" => Falling);

/// The options that a user gave, for any way of learning. One that is `None` or empty takes its default.
///
/// ```
/// use irin::learn::{Method, Options, Reason};
///
/// let options = Options { max_rules: Some(8), levels: Some(5), ..Options::default() };
/// let unused = options.unused(false);
/// assert_eq!((unused[0].option, unused[0].reason), ("levels", Reason::NeedsMethod(Method::Published)));
/// let learner = options.learner(None)?;
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    /// How to learn new rules.
    pub method: Option<Method>,
    /// [`Compact::seed`] and [`Published::seed`].
    pub seed: u64,
    /// [`Compact::max_rules`] and [`Published::max_rules`].
    pub max_rules: Option<usize>,
    /// [`Compact::detail`].
    pub detail: Option<Detail>,
    /// [`Compact::positive`].
    pub positive: Option<String>,
    /// [`Compact::max_conditions`].
    pub max_conditions: Option<usize>,
    /// [`Compact::monotone`]: each attribute with its class and trend.
    pub monotone: Vec<(String, String, Trend)>,
    /// [`Compact::knowledge`] and [`Retrain::knowledge`].
    pub knowledge: Knowledge,
    /// [`Published::levels`].
    pub levels: Option<usize>,
    /// [`Published::placement`].
    pub placement: Option<Placement>,
    /// [`Published::reference_values`]: each attribute with its values.
    pub reference_values: Vec<(String, Vec<f64>)>,
    /// [`Published::width`].
    pub width: Option<f64>,
    /// [`Published::rate`] and [`Retrain::rate`].
    pub rate: Option<f64>,
    /// [`Published::epochs`] and [`Retrain::epochs`].
    pub epochs: Option<usize>,
    /// [`Published::error_target`] and [`Retrain::error_target`].
    pub error_target: Option<f64>,
    /// With a base to start from, [`Compact::grow`] it. Otherwise it is [retrained](Retrain).
    pub grow: bool,
    /// [`Retrain::caution`].
    pub caution: Option<f64>,
    /// [`Retrain::overrule`].
    pub overrule: bool,
}

/// An option that was given, and that the chosen way of learning does not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unused {
    /// Its field in [`Options`].
    pub option: &'static str,
    /// Why it is not read.
    pub reason: Reason,
}

/// Why an option is not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It belongs to this other method.
    NeedsMethod(Method),
    /// It applies only to learning on from a base.
    NeedsStart,
    /// It does not apply to learning on from a base.
    HasStart,
    /// It does not apply to growing a base.
    Grows,
}

impl Options {
    /// The options that [`learner`](Self::learner) passes over, with or without a base to start from.
    pub fn unused(&self, has_start: bool) -> Vec<Unused> {
        const COMPACT: &[Method] = &[Method::Compact];
        const PUBLISHED: &[Method] = &[Method::Published];
        const BOTH: &[Method] = &[Method::Compact, Method::Published];
        // Each option, whether it was given, the methods that read it, and whether retraining does.
        let options: [(_, _, &[Method], _); 14] = [
            ("method", self.method.is_some(), BOTH, false),
            ("max_rules", self.max_rules.is_some(), BOTH, false),
            ("detail", self.detail.is_some(), COMPACT, false),
            ("positive", self.positive.is_some(), COMPACT, false),
            ("max_conditions", self.max_conditions.is_some(), COMPACT, false),
            ("levels", self.levels.is_some(), PUBLISHED, false),
            ("placement", self.placement.is_some(), PUBLISHED, false),
            ("reference_values", !self.reference_values.is_empty(), PUBLISHED, false),
            ("width", self.width.is_some(), PUBLISHED, false),
            ("rate", self.rate.is_some(), PUBLISHED, true),
            ("epochs", self.epochs.is_some(), PUBLISHED, true),
            ("error_target", self.error_target.is_some(), PUBLISHED, true),
            ("caution", self.caution.is_some(), &[], true),
            ("overrule", self.overrule, &[], true),
        ];
        // Growing reads the options of the compact method.
        let grows = self.grow && has_start;
        let (method, has_start) =
            if grows { (Method::Compact, false) } else { (self.method.unwrap_or_default(), has_start) };
        let reason = |methods: &[Method], retraining: bool| match methods.first() {
            _ if has_start => (!retraining).then_some(Reason::HasStart),
            None => Some(if grows { Reason::Grows } else { Reason::NeedsStart }),
            Some(&owner) => (!methods.contains(&method)).then_some(Reason::NeedsMethod(owner)),
        };
        let knowledge =
            self.all_knowledge().options().into_iter().map(|option| (option, true, COMPACT, true));
        let given = options.into_iter().chain(knowledge).filter(|&(_, given, ..)| given);
        given
            .filter_map(|(option, _, methods, retraining)| {
                reason(methods, retraining).map(|reason| Unused { option, reason })
            })
            .chain((self.grow && !grows).then_some(Unused { option: "grow", reason: Reason::NeedsStart }))
            .chain(
                (grows && self.method == Some(Method::Published))
                    .then_some(Unused { option: "method", reason: Reason::Grows }),
            )
            .collect()
    }

    /// The learner that goes on from `start` or, with none, the method's.
    ///
    /// # Errors
    /// [`Error::Setting`], for the first option that it reads and that is outside what is allowed.
    pub fn learner(&self, start: Option<&RuleBase>) -> Result<Box<dyn Learner>> {
        Ok(match (start, self.method.unwrap_or_default()) {
            (Some(start), _) if self.grow => Box::new(self.compact().grow(start).check()?),
            (Some(start), _) => Box::new(self.retrain(start).check()?),
            (None, Method::Compact) => Box::new(self.compact().check()?),
            (None, Method::Published) => Box::new(self.published().check()?),
        })
    }

    fn compact(&self) -> Compact {
        let mut settings = Compact::default().seed(self.seed);
        settings = set(settings, self.max_rules, Compact::max_rules);
        settings = set(settings, self.detail, Compact::detail);
        settings = set(settings, self.positive.clone(), Compact::positive);
        settings = set(settings, self.max_conditions, Compact::max_conditions);
        settings.knowledge(self.all_knowledge())
    }

    /// [`knowledge`](Self::knowledge) together with the trends in [`monotone`](Self::monotone).
    pub fn all_knowledge(&self) -> Knowledge {
        set(self.knowledge.clone(), &self.monotone, |knowledge, (column, class, trend)| {
            knowledge.with(column, Fact::Trend(Some(class.clone()), *trend))
        })
    }

    fn published(&self) -> Published {
        let mut settings = Published::default().seed(self.seed);
        settings = set(settings, self.max_rules, Published::max_rules);
        settings = set(settings, self.levels, Published::levels);
        settings = set(settings, self.placement, Published::placement);
        settings = set(settings, self.width, Published::width);
        settings = set(settings, self.rate, Published::rate);
        settings = set(settings, self.epochs, Published::epochs);
        settings = set(settings, self.error_target, Published::error_target);
        set(settings, &self.reference_values, |settings, (column, values)| {
            settings.reference_values(column, values.clone())
        })
    }

    fn retrain(&self, start: &RuleBase) -> Retrain {
        let mut settings = set(Retrain::from(start).overrule(self.overrule), self.caution, Retrain::caution);
        settings = set(settings, self.rate, Retrain::rate);
        settings = set(settings, self.epochs, Retrain::epochs);
        set(settings, self.error_target, Retrain::error_target).knowledge(self.all_knowledge())
    }
}

/// Applies a setter for each value that was given.
fn set<S, T>(settings: S, given: impl IntoIterator<Item = T>, setter: impl Fn(S, T) -> S) -> S {
    given.into_iter().fold(settings, setter)
}
