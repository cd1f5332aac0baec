//! The published method's options.

use super::CheckedPublished;
use crate::learn::tune::Descent;
use crate::{Error, Result, limits};

/// Where a numeric attribute's reference values go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Placement {
    /// Evenly across the middle 95% of the training values, so that a few outliers cannot blur the rest.
    #[default]
    Central,
    /// Evenly from the least training value to the greatest: the paper's min-max scaling.
    Even,
    /// At the least and greatest training values, with equal shares of the rows between neighbours. This
    /// suits skewed attributes. Values that coincide are merged.
    Quantiles,
}

/// Settings for the method of "A Classification Model Based on Interval Rule Inference Network with
/// Interpretability".
///
/// Training numbers are widened into intervals, and a sample of the rows become rules. Adam then lowers the
/// paper's equation 38, the mean squared error of both ends of the result, over the rules' belief intervals,
/// the rule weights and the attribute weights.
///
/// | Setting | Default | Allowed |
/// |---|---|---|
/// | [`levels`](Self::levels) | 3 | 2 to 100 |
/// | [`placement`](Self::placement) | central | |
/// | [`max_rules`](Self::max_rules) | a quarter of the rows, from 30 to 128 | 1 to 100,000 |
/// | [`width`](Self::width) | 0.1 | 0 to 10 |
/// | [`rate`](Self::rate) | 0.03 | above 0, up to 1 |
/// | [`epochs`](Self::epochs) | 200 | 0 to 1,000,000 |
/// | [`error_target`](Self::error_target) | 0 | at least 0 |
/// | [`seed`](Self::seed) | 0 | |
///
/// ```
/// use irin::learn::Published;
/// use irin::{Column, Dataset, Learner, Table, Target};
///
/// let table = Table::new([("density", Column::numbers(vec![2.1, 2.2, 2.3, 2.6, 2.7, 2.8]))])?;
/// let target = Target::classes(["bad", "bad", "bad", "good", "good", "good"]);
/// let data = Dataset::new(table, "quality", target)?;
///
/// let base = Published::default().max_rules(4).seed(7).check()?.fit(&data)?;
/// assert_eq!(base.predict(data.table())?, [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Published {
    pub(super) levels: usize,
    pub(super) placement: Placement,
    pub(super) reference_values: Vec<(String, Vec<f64>)>,
    pub(super) max_rules: Option<usize>,
    pub(super) width: f64,
    pub(super) descent: Descent,
    pub(super) seed: u64,
}

impl Default for Published {
    fn default() -> Self {
        Self {
            levels: 3,
            placement: Placement::default(),
            reference_values: Vec::new(),
            max_rules: None,
            width: 0.1,
            descent: Descent::default(),
            seed: 0,
        }
    }
}

impl Published {
    /// The number of reference values for each numeric attribute.
    #[must_use]
    pub fn levels(self, levels: usize) -> Self {
        Self { levels, ..self }
    }

    /// Where the reference values go.
    #[must_use]
    pub fn placement(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    /// One column's own reference values, in its own units and in rising order.
    #[must_use]
    pub fn reference_values(mut self, column: impl Into<String>, values: Vec<f64>) -> Self {
        self.reference_values.push((column.into(), values));
        self
    }

    /// The number of rules. There are fewer only if there are fewer distinct rows.
    #[must_use]
    pub fn max_rules(self, rules: usize) -> Self {
        Self { max_rules: Some(rules), ..self }
    }

    /// The most by which each end of a training number is widened, in standard deviations of its class:
    /// λ in the paper's equation 16.
    #[must_use]
    pub fn width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// The size of the first steps of gradient descent.
    #[must_use]
    pub fn rate(self, rate: f64) -> Self {
        Self { descent: Descent { rate, ..self.descent }, ..self }
    }

    /// The most passes over the rows. With 0 the rules stay as they were generated.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { descent: Descent { epochs, ..self.descent }, ..self }
    }

    /// Training stops once the mean of equation 38 over the training rows is below this.
    #[must_use]
    pub fn error_target(self, error_target: f64) -> Self {
        Self { descent: Descent { error_target, ..self.descent }, ..self }
    }

    /// Decides the widths of the intervals, and which rows become rules.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives a [`Learner`](crate::Learner) with these settings.
    ///
    /// # Errors
    /// [`Error::Setting`], for the first setting outside what is allowed.
    pub fn check(self) -> Result<CheckedPublished> {
        let level_counts = 2..=limits::LEVELS;
        if !level_counts.contains(&self.levels) {
            return Err(Error::setting("levels", format!("from 2 to {}", limits::LEVELS), self.levels));
        }
        for (column, values) in &self.reference_values {
            let rising = values.iter().all(|value| value.is_finite()) && values.is_sorted_by(|a, b| a < b);
            if !(rising && level_counts.contains(&values.len())) {
                let allowed = format!("2 to {} finite numbers in rising order", limits::LEVELS);
                return Err(Error::setting(
                    "reference values",
                    allowed,
                    format!("{values:?} for {column:?}"),
                ));
            }
        }
        if let Some(rules) = self.max_rules.filter(|rules| !(1..=limits::RULES).contains(rules)) {
            return Err(Error::setting("max_rules", format!("from 1 to {}", limits::RULES), rules));
        }
        if !(0.0..=10.0).contains(&self.width) {
            return Err(Error::setting("width", "from 0 to 10", self.width));
        }
        self.descent.check()?;
        Ok(CheckedPublished(self))
    }
}
