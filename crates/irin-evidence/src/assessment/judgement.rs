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
    /// One grade from a run of them, by their positions. No other grade is possible.
    Grades {
        /// The first that it could be.
        lower: usize,
        /// The last that it could be.
        upper: usize,
    },
    /// The opinions of one or more experts.
    Experts {
        /// One for each expert who gave any.
        opinions: Vec<Opinion>,
    },
}

/// What one expert says of one alternative on one leaf.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// The expert's name.
    pub expert: String,
    /// What they say.
    pub judgement: Judgement,
}

impl Judgement {
    /// Exact beliefs, one for each grade.
    pub fn beliefs(beliefs: Vec<f64>) -> Self {
        Self::Beliefs { lower: beliefs.clone(), upper: beliefs }
    }

    /// Certainty of the grade at this position, among so many `grades`.
    pub fn grade(position: usize, grades: usize) -> Self {
        Self::beliefs((0..grades).map(|grade| f64::from(grade == position)).collect())
    }

    /// The experts' opinions. Any other kind of judgement has none.
    pub fn opinions(&self) -> &[Opinion] {
        if let Self::Experts { opinions } = self { opinions } else { &[] }
    }

    /// What this expert says, if anything.
    pub fn opinion_of(&self, expert: &str) -> Option<&Self> {
        self.opinions().iter().find(|opinion| opinion.expert == expert).map(|opinion| &opinion.judgement)
    }

    pub(super) fn is_interval(&self) -> bool {
        match self {
            Self::Unknown | Self::Experts { .. } => false,
            Self::Grades { lower, upper } => lower != upper,
            Self::Beliefs { lower, upper } => lower != upper,
            Self::Measurement { lower, upper } => lower != upper,
        }
    }

    pub(super) fn check(&self, grades: &[Grade], criterion: &Criterion) -> Result<()> {
        let refuse = |problem: String| Err(Error::new(Fault::Belief, problem));
        match self {
            Self::Unknown => Ok(()),
            Self::Grades { lower, upper } if lower <= upper && *upper < grades.len() => Ok(()),
            Self::Grades { .. } => refuse("a range of grades must follow the order of the scale".into()),
            Self::Experts { opinions } if opinions.is_empty() => refuse("no expert gives an opinion".into()),
            Self::Experts { opinions } => opinions.iter().try_for_each(|Opinion { expert, judgement }| {
                let checked = match judgement {
                    Self::Experts { .. } => refuse("an opinion cannot hold other experts' opinions".into()),
                    _ => judgement.check(grades, criterion),
                };
                checked.map_err(|error| error.of(format_args!("by {expert:?}")))
            }),
            Self::Measurement { .. } if criterion.references.is_none() => refuse(
                "a number needs a scale; give the criterion reference values, one for each grade, as in \
                 `references = [140, 110, 90]`"
                    .into(),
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
            (&Self::Grades { lower, upper }, _) => {
                beliefs[lower..=upper].fill(1.0 / (upper - lower + 1) as f64)
            }
            _ => {}
        }
        *ignorance = ignorance_of(beliefs);
    }

    /// The least and the most that each share could be, for a judgement that is an interval.
    pub(super) fn share_intervals(&self, criterion: &Criterion, grades: usize) -> Option<[Vec<f64>; 2]> {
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
            (&Self::Grades { lower, upper }, _) => {
                let most = (0..=grades).map(|grade| f64::from((lower..=upper).contains(&grade)));
                Some([vec![0.0; grades + 1], most.collect()])
            }
            _ => None,
        }
    }
}

/// Writes the beliefs that a measured `value` gives. `beliefs` starts at 0.
fn grade_measurement(references: &[f64], value: f64, beliefs: &mut [f64]) {
    nearest_grades(references, value).into_iter().for_each(|(grade, belief)| beliefs[grade] = belief);
}

/// The two grades whose references enclose `value`, with the belief that each gets for its nearness.
pub(super) fn nearest_grades(references: &[f64], value: f64) -> [(usize, f64); 2] {
    let rising = references[0] < references[1];
    let inner = &references[1..references.len() - 1];
    let grade =
        inner.partition_point(|&reference| if rising { reference < value } else { reference > value });
    let fraction = (value - references[grade]) / (references[grade + 1] - references[grade]);
    let fraction = fraction.clamp(0.0, 1.0).abs();
    [(grade, 1.0 - fraction), (grade + 1, fraction)]
}
