//! Prediction sets: the classes that cannot be ruled out, with a stated chance of holding the right one.

use crate::base::Validation;
use crate::wording::number;
use crate::{Definition, Error, Result};

/// Turns probabilities into sets of classes, by conformal prediction from a base's [`Validation`].
///
/// A class is in the set if its probability is at least a threshold: the one that the actual class reached in the
/// stated share of the unseen rows. The coverage is an average over cases like those, and no promise for any one. It
/// is approximate, as the rows were predicted by refits and not by the final rules.
///
/// A set is empty where no class is probable enough. That happens if the accuracy is above the coverage: the least
/// certain cases are then the ones given up.
#[derive(Debug, Clone, PartialEq)]
pub struct PredictionSets {
    /// One for each class.
    thresholds: Vec<f64>,
}

impl PredictionSets {
    /// Sets that hold the actual class in this share of all cases or, if `by_class`, of each class's cases. A
    /// coverage between two that were saved gets the higher.
    ///
    /// If the base's score [is stale](Definition::validation_is_stale), so is the coverage.
    ///
    /// # Errors
    /// A coverage that is not above 0 and below 1, or a base with no saved score of its classes.
    pub fn new(base: &Definition, coverage: f64, by_class: bool) -> Result<Self> {
        if !(coverage > 0.0 && coverage < 1.0) {
            return Err(Error::setting("coverage", "above 0 and below 1, such as 0.9", number(coverage)));
        }
        let Some(scores) = base.validation.as_ref().and_then(Validation::of_classes) else {
            return Err(Error::data(
                "prediction sets need a saved score on unseen rows, and this model has none",
            ));
        };
        let level = scores.sets.coverages.partition_point(|&saved| saved < coverage - 1e-9);
        let threshold = |name: &String| {
            let own = scores.sets.by_class.iter().find(|(class, _)| class == name).map(|(_, own)| own);
            // With nothing saved to go by, a class cannot be ruled out.
            let saved = if by_class { own } else { Some(&scores.sets.overall) };
            saved.and_then(|saved| saved.get(level)).copied().unwrap_or(0.0)
        };
        Ok(Self { thresholds: base.classes.iter().map(|class| threshold(&class.name)).collect() })
    }

    /// Row after row, whether each class is in the set, from the base's [probabilities](crate::RuleBase::probabilities).
    pub fn members(&self, probabilities: &[f64]) -> Vec<bool> {
        probabilities
            .iter()
            .zip(self.thresholds.iter().cycle())
            .map(|(given, least)| given >= least)
            .collect()
    }
}
