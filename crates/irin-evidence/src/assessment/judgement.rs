//! What is known of one alternative on one leaf, and the beliefs that follow.

use serde::{Deserialize, Serialize};

use super::{Criterion, Error, Fault, Grade, Result};
use crate::BELIEF_TOLERANCE;
use crate::bounds::extent;
use crate::evidence::ignorance_of;

/// What is known of one alternative on one leaf. Where `lower` equals `upper`, it is known exactly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Judgement {
    /// Nothing: ignorance is 1.
    Unknown,
    /// A belief in each grade. What they leave of 1 is ignorance.
    Beliefs {
        /// The least that each belief could be.
        lower: Vec<f64>,
        /// The most that each could be.
        upper: Vec<f64>,
    },
    /// A value in the units of the criterion's reference values.
    Measurement {
        /// The least that it could be.
        lower: f64,
        /// The most that it could be.
        upper: f64,
    },
}

impl Judgement {
    /// Exact beliefs, one for each grade.
    pub fn beliefs(beliefs: Vec<f64>) -> Self {
        Self::Beliefs { lower: beliefs.clone(), upper: beliefs }
    }

    pub(super) fn is_interval(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Beliefs { lower, upper } => lower != upper,
            Self::Measurement { lower, upper } => lower != upper,
        }
    }

    pub(super) fn check(&self, grades: &[Grade], criterion: &Criterion) -> Result<()> {
        let refuse = |problem: String| Err(Error::new(Fault::Belief, problem));
        match self {
            Self::Unknown => Ok(()),
            Self::Measurement { .. } if criterion.references.is_none() => refuse(
                "a measurement needs the criterion to have reference values, one for each grade".into(),
            ),
            Self::Measurement { lower, upper } if lower > upper => {
                refuse(format!("the interval runs backwards, from {lower} to {upper}"))
            }
            Self::Measurement { lower, upper }
                if (upper - lower).is_nan() || !(lower.is_finite() || upper.is_finite()) =>
            {
                refuse(
                    "a measurement must be a finite number, or an interval with at most one open end".into(),
                )
            }
            Self::Measurement { .. } => Ok(()),
            Self::Beliefs { lower, upper } => {
                if let Some(ends) = [lower, upper].into_iter().find(|ends| ends.len() != grades.len()) {
                    return refuse(format!("there are {} beliefs for {} grades", ends.len(), grades.len()));
                }
                for ((&lower, &upper), Grade { name, .. }) in lower.iter().zip(upper).zip(grades) {
                    if let Some(end) =
                        [lower, upper].into_iter().find(|end| !(0.0..=1.0 + BELIEF_TOLERANCE).contains(end))
                    {
                        return refuse(format!("the belief in {name:?} must be from 0 to 1, not {end}"));
                    }
                    if lower > upper {
                        return refuse(format!(
                            "the interval for {name:?} runs backwards, from {lower} to {upper}"
                        ));
                    }
                }
                let (sum, least) =
                    (lower.iter().sum::<f64>(), if self.is_interval() { "at least " } else { "" });
                if sum > 1.0 + BELIEF_TOLERANCE {
                    let sum = (sum * 1e10).round() / 1e10;
                    return refuse(format!("the beliefs sum to {least}{sum}, which is more than 1"));
                }
                Ok(())
            }
        }
    }

    /// Writes the beliefs, then the ignorance. An interval counts by its middle, and middles that sum above 1
    /// move towards the lower ends until they sum to 1.
    pub(super) fn write_shares(&self, criterion: &Criterion, shares: &mut [f64]) {
        let (ignorance, beliefs) = shares.split_last_mut().expect("there is a share for ignorance");
        beliefs.fill(0.0);
        match (self, &criterion.references) {
            (Self::Beliefs { lower, upper }, _) => {
                let spare = ignorance_of(lower);
                let width: f64 = upper.iter().zip(lower).map(|(upper, lower)| upper - lower).sum();
                let fraction = if width > 2.0 * spare { spare / width } else { 0.5 };
                for ((belief, lower), upper) in beliefs.iter_mut().zip(lower).zip(upper) {
                    *belief = lower + fraction * (upper - lower);
                }
            }
            (&Self::Measurement { lower, upper }, Some(references)) => {
                let (least, most) = extent(references);
                let middle = if (upper - lower).is_finite() {
                    lower.midpoint(upper)
                } else {
                    lower.clamp(least, most).midpoint(upper.clamp(least, most))
                };
                grade_measurement(references, middle, beliefs);
            }
            _ => {}
        }
        *ignorance = ignorance_of(beliefs);
    }

    /// The least and the most that each share could be, for a judgement that is an interval.
    pub(super) fn share_intervals(&self, criterion: &Criterion) -> Option<[Vec<f64>; 2]> {
        match (self, &criterion.references) {
            _ if !self.is_interval() => None,
            (Self::Beliefs { lower, upper }, _) => {
                Some([[lower, &[0.0][..]].concat(), [upper, &[1.0][..]].concat()])
            }
            (&Self::Measurement { lower, upper }, Some(references)) => {
                let [mut least, mut most] = [lower, upper].map(|end| {
                    let mut shares = vec![0.0; references.len() + 1];
                    grade_measurement(references, end, &mut shares);
                    shares
                });
                for (grade, reference) in references.iter().enumerate() {
                    (least[grade], most[grade]) = extent(&[least[grade], most[grade]]);
                    if (lower..=upper).contains(reference) {
                        most[grade] = 1.0;
                    }
                }
                Some([least, most])
            }
            _ => None,
        }
    }
}

/// Shares belief between the two grades whose references enclose `value`, by nearness. `beliefs` starts at 0.
fn grade_measurement(references: &[f64], value: f64, beliefs: &mut [f64]) {
    let (least, most) = extent(references);
    let value = value.clamp(least, most);
    let fractions = references.windows(2).map(|pair| (value - pair[0]) / (pair[1] - pair[0]));
    if let Some((grade, fraction)) =
        fractions.enumerate().find(|(_, fraction)| (0.0..=1.0).contains(fraction))
    {
        (beliefs[grade], beliefs[grade + 1]) = (1.0 - fraction, fraction.abs());
    }
}
