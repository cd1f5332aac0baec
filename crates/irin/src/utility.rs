//! One number from beliefs in classes that carry utilities.

use serde::Serialize;

use crate::{Definition, Error, Result, RuleBase, Table};

/// The expected utility of an answer, and how far its ignorance could move it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Utility {
    /// Midway between `lower` and `upper`, as is usual for belief rule bases.
    pub expected: f64,
    /// With all the ignorance given to the class of least utility.
    pub lower: f64,
    /// With all the ignorance given to the class of greatest utility.
    pub upper: f64,
}

impl Definition {
    /// The utility of a belief in each class and the ignorance beside it, if the classes carry utilities.
    pub fn utility(&self, beliefs: &[f64], ignorance: f64) -> Option<Utility> {
        let (mut known, mut least, mut most) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
        for (class, belief) in self.classes.iter().zip(beliefs) {
            let utility = class.utility?;
            known += belief * utility;
            (least, most) = (least.min(utility), most.max(utility));
        }
        let (lower, upper) = (known + ignorance * least, known + ignorance * most);
        Some(Utility { expected: lower.midpoint(upper), lower, upper })
    }
}

impl RuleBase {
    /// Each row's expected utility, with its range. For a base that predicts a number, it is the estimate.
    ///
    /// # Errors
    /// If the classes carry no utilities, and as for [`predict`](Self::predict).
    pub fn expected_utilities(&self, table: &Table<'_>) -> Result<Vec<Utility>> {
        if self.quantity().is_some() {
            let exactly = |expected| Utility { expected, lower: expected, upper: expected };
            return Ok(self.estimates(table)?.into_iter().map(exactly).collect());
        }
        if self.utilities().is_none() {
            return Err(Error::data(
                "the model cannot predict a number, as its classes have no utilities; \
                 give them as in classes = { low = 0, high = 10 }",
            ));
        }
        Ok(self.utilities_of(&self.beliefs(table)?).collect())
    }

    /// The utility of each row of [`beliefs`](Self::beliefs). Empty if the classes carry no utilities.
    pub fn utilities_of(&self, beliefs: &[f64]) -> impl Iterator<Item = Utility> {
        let classes = self.classes.len();
        beliefs.chunks_exact(classes + 1).filter_map(move |row| self.utility(&row[..classes], row[classes]))
    }
}
