//! What a table of evidence cannot say for itself.

use std::path::Path;
use std::str::FromStr;

use super::cells::figure;
use crate::Error;
use crate::cell::{self, Decimal};

/// The grades and the scales for a table. The default suits a table that has a column for each grade.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AssessmentOptions {
    /// The grades, worst first. A sheet with a column for each alternative needs them.
    pub grades: Vec<String>,
    /// Scales for the criteria that are given as numbers. They replace any in the table.
    pub scales: Vec<CriterionScale>,
    /// Whether messages spell these options as Python's keywords, and not as the command's flags.
    pub as_keywords: bool,
}

/// The numbers that stand for the grades on one criterion.
#[derive(Debug, Clone, PartialEq)]
pub struct CriterionScale {
    /// The criterion's name, in any letter case.
    pub criterion: String,
    /// The value of each grade, worst first, or only those of the worst and the best.
    pub values: Vec<f64>,
}

/// Reads `NAME=WORST..BEST`, or `NAME=A,B,C` with a value for each grade.
impl FromStr for CriterionScale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            let (text, unit) = figure(text);
            cell::number(&text, Decimal::Point).ok().map(|number| unit.applied(number))
        };
        let scale = text.rsplit_once('=').and_then(|(criterion, values)| {
            let values: Vec<f64> = values.replace("..", ",").split(',').map(number).collect::<Option<_>>()?;
            (values.len() >= 2).then(|| Self { criterion: criterion.trim().into(), values })
        });
        scale.ok_or("write a criterion with its worst and best values, as in Price=130..90")
    }
}

impl AssessmentOptions {
    /// Refuses grades and scales for the TOML file at `path`, which has its own.
    ///
    /// # Errors
    /// Either was given.
    pub fn check_unused(&self, path: &Path) -> crate::Result<()> {
        if self.grades.is_empty() && self.scales.is_empty() {
            return Ok(());
        }
        Err(Error::content(
            path.display(),
            "grades and scales are given only for a table; a TOML file holds its own",
        ))
    }

    /// How the user would give these grades.
    pub(super) fn spell_grades(&self, grades: &[&str]) -> String {
        if self.as_keywords {
            format!("grades={grades:?}")
        } else {
            format!("--grades {}", word(&grades.join(",")))
        }
    }

    /// How the user would give a scale for this criterion.
    pub(super) fn spell_scale(&self, criterion: &str) -> String {
        if self.as_keywords {
            format!("scales={{{criterion:?}: (WORST, BEST)}}")
        } else {
            format!("--scale {}", word(&format!("{criterion}=WORST..BEST")))
        }
    }
}

/// Text as one word of a command line.
fn word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "=.,_-".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
