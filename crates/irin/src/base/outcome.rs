//! What a base predicts: a class, an ordered grade or a number.

use super::{Class, Condition, DOUBLING, Definition, Points, Trapezoid};
use crate::edit::tidy;

/// The shares of cases at which a [`Quantity`] records its errors.
pub const ERROR_LEVELS: [f64; 17] =
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99, 0.995];

/// The kind of thing that a base predicts. All but classes need rules that give points.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Outcome {
    /// One of its classes.
    #[default]
    Classes,
    /// One of at least three classes that are in rising order. This is the adjacent-category model: a rule with
    /// conditions has one figure, its *step*, and gives each grade that many points more than the grade below. The
    /// lowest gets none.
    Grades,
    /// A number, which follows from the total of the points. The base has one class, which only names that total.
    Number(Quantity),
}

/// How a total of points becomes a number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scale {
    /// The points are in the outcome's own units, and the total is the estimate.
    #[default]
    Linear,
    /// 10 points double the estimate, which is 2^(total / 10).
    Doubling,
}

/// A numeric outcome.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Quantity {
    /// How the total becomes the estimate.
    pub scale: Scale,
    /// No estimate or interval goes below this.
    pub never_below: Option<f64>,
    /// The least and the greatest total among the training rows. Inference ignores it.
    pub totals: Option<(f64, f64)>,
    /// For each of [`ERROR_LEVELS`], the points by which that share of unseen cases lay at most above their total,
    /// where every noise factor is 1. Without these there is no prediction interval.
    pub errors: Vec<f64>,
    /// What makes a case's errors larger or smaller than those.
    pub noise: Vec<NoiseFactor>,
}

/// Multiplies a case's errors by `times` to the power of its match.
#[derive(Debug, Clone, PartialEq)]
pub struct NoiseFactor {
    /// What is matched.
    pub source: NoiseSource,
    /// The factor at a full match, above 0.
    pub times: f64,
}

/// What a [`NoiseFactor`] matches.
#[derive(Debug, Clone, PartialEq)]
pub enum NoiseSource {
    /// The case's total, rising from the first number to the second.
    Total(f64, f64),
    /// One of its inputs.
    Input(Condition),
}

impl Scale {
    /// Its name in a model file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Doubling => "doubling",
        }
    }

    /// The total that stands for a number. On the doubling scale, 0 and less give minus infinity.
    pub fn total(self, number: f64) -> f64 {
        match self {
            Self::Linear => number,
            Self::Doubling => DOUBLING * number.max(0.0).log2(),
        }
    }

    /// The number that a total stands for.
    pub fn number(self, total: f64) -> f64 {
        match self {
            Self::Linear => total,
            Self::Doubling => (total / DOUBLING).exp2().min(f64::MAX),
        }
    }
}

fn logit(share: f64) -> f64 {
    (share / (1.0 - share)).ln()
}

/// The line through the points (`from[i]`, `to[i]`), and beyond the ends the line through the outermost and the third
/// one inward. Where `from` has a run of equal numbers, the last of them counts.
fn interpolate(from: &[f64], to: &[f64], at: f64) -> f64 {
    let (after, last) = (from.partition_point(|&it| it <= at), from.len() - 1);
    let (low, high) = match after {
        0 => (0, 3),
        _ if after > last => (last - 3, last),
        _ => (after - 1, after),
    };
    to[low] + (to[high] - to[low]) * (at - from[low]) / (from[high] - from[low]).max(f64::MIN_POSITIVE)
}

impl Quantity {
    /// The estimate for a total.
    pub fn estimate(&self, total: f64) -> f64 {
        self.scale.number(total).max(self.never_below.unwrap_or(f64::MIN))
    }

    /// The error that this share of cases do not exceed, if the errors are known. The tails are exponential.
    pub fn error_at(&self, share: f64) -> Option<f64> {
        (!self.errors.is_empty()).then(|| interpolate(&ERROR_LEVELS.map(logit), &self.errors, logit(share)))
    }

    /// The share of cases whose error is above this one, if the errors are known.
    pub fn share_above(&self, error: f64) -> Option<f64> {
        let log_odds = || interpolate(&self.errors, &ERROR_LEVELS.map(logit), error.clamp(-1e300, 1e300));
        (!self.errors.is_empty()).then(|| 1.0 / (1.0 + log_odds().exp()))
    }

    /// The product of the noise factors, for a case with this total whose inputs match conditions as `matched` says.
    pub fn noise_at(&self, total: f64, matched: impl Fn(&Condition) -> f64) -> f64 {
        let factor = |factor: &NoiseFactor| {
            factor.times.powf(match &factor.source {
                &NoiseSource::Total(from, to) => Trapezoid { rise: Some((from, to)), fall: None }.at(total),
                NoiseSource::Input(condition) => matched(condition),
            })
        };
        self.noise.iter().map(factor).product()
    }

    /// The conditions of its noise factors.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.noise.iter().filter_map(|factor| match &factor.source {
            NoiseSource::Input(condition) => Some(condition),
            NoiseSource::Total(..) => None,
        })
    }
}

impl Class {
    /// The one class of a base that predicts a number with this name.
    pub fn for_number(target: &str) -> Self {
        Self::named(if target.is_empty() { "outcome" } else { target })
    }
}

impl Definition {
    /// What is known of its outcome, if that is a number.
    pub fn quantity(&self) -> Option<&Quantity> {
        if let Outcome::Number(quantity) = &self.outcome { Some(quantity) } else { None }
    }

    /// Whether its classes are ordered grades.
    pub fn has_grades(&self) -> bool {
        self.outcome == Outcome::Grades
    }

    /// If each rule with conditions has just one figure, the class whose points are that figure: the positive one of
    /// two, the second grade, or a number's only class.
    pub fn scored_class(&self) -> Option<usize> {
        match self.outcome {
            Outcome::Classes => self.positive.filter(|_| self.gives_points()),
            Outcome::Grades => Some(1),
            Outcome::Number(_) => Some(0),
        }
    }

    /// Each class's points, for a rule whose one figure is given. See [`scored_class`](Self::scored_class).
    pub fn points_for(&self, figure: Points) -> Vec<Points> {
        let for_class = |class: usize| match self.outcome {
            Outcome::Grades => {
                let [value, lower, upper] =
                    [figure.value, figure.lower, figure.upper].map(|it| tidy(it * class as f64) + 0.0);
                if class == 1 { figure } else { Points { value, lower, upper } }
            }
            _ if self.scored_class() == Some(class) => figure,
            _ => Points::default(),
        };
        (0..self.classes.len()).map(for_class).collect()
    }
}
