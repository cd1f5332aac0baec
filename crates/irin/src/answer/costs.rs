//! Decisions where some errors are worse than others.

use std::cmp::Ordering;

use crate::infer::argmax;
use crate::wording::nearest;
use crate::{Definition, Error, Result};

/// What each kind of error costs. By default all cost alike, so the decision is the most probable class.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ErrorCosts {
    classes: usize,
    /// For each actual class, the cost of each decision. Empty if all errors cost alike.
    matrix: Vec<f64>,
}

impl ErrorCosts {
    /// Costs from a matrix, stored row after row: for each actual class, the cost of each decision.
    ///
    /// # Errors
    /// A matrix of another size, or a cost that is negative or not finite.
    pub fn from_matrix(base: &Definition, matrix: Vec<f64>) -> Result<Self> {
        let classes = base.classes.len();
        Error::check_length("the matrix of error costs", classes * classes, matrix.len())?;
        match matrix.iter().find(|cost| !(0.0..f64::INFINITY).contains(*cost)) {
            Some(cost) => Err(Error::setting("an error's cost", "a finite number of at least 0", cost)),
            None => Ok(Self { classes, matrix }),
        }
    }

    /// Costs by name: an actual class, what it is taken for (`None` is any other class), and the cost of that.
    /// An entry with both classes overrules one with only the first. Other errors cost 1, and being right 0.
    ///
    /// # Errors
    /// A name that is not a class, or a cost that is negative or not finite.
    pub fn from_names<'n>(
        base: &Definition,
        entries: impl IntoIterator<Item = (&'n str, Option<&'n str>, f64)>,
    ) -> Result<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        if entries.is_empty() {
            return Ok(Self::default());
        }
        entries.sort_by_key(|(_, decided, _)| decided.is_some());
        let names: Vec<&str> = base.classes.iter().map(|class| class.name.as_str()).collect();
        let find = |name: &str| {
            names.iter().position(|own| *own == name).ok_or_else(|| {
                let nearest = nearest(name, names.iter().copied()).unwrap_or_default();
                Error::data(format!("the model has no class {name:?}; the nearest is {nearest:?}"))
            })
        };
        let classes = names.len();
        let mut matrix: Vec<f64> =
            (0..classes * classes).map(|at| f64::from(at % (classes + 1) > 0)).collect();
        for (actual, decided, cost) in entries {
            let actual = find(actual)?;
            let row = &mut matrix[actual * classes..][..classes];
            match decided {
                Some(decided) => row[find(decided)?] = cost,
                None => (0..classes).filter(|&other| other != actual).for_each(|other| row[other] = cost),
            }
        }
        Self::from_matrix(base, matrix)
    }

    /// The class of least expected cost under these probabilities, or the first among equals.
    #[inline]
    pub fn decide(&self, probability: &[f64]) -> usize {
        if self.matrix.is_empty() {
            return argmax(probability);
        }
        let expected = (0..self.classes).map(|decided| (decided, self.expected(probability, decided)));
        expected.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(decided, _)| decided)
    }

    /// The expected cost of a decision under these probabilities.
    pub fn expected(&self, probability: &[f64], decided: usize) -> f64 {
        probability.iter().enumerate().map(|(actual, share)| share * self.of(actual, decided)).sum()
    }

    /// The fewest entries for [`from_names`](Self::from_names) that give these costs, with classes by position.
    pub fn entries(&self) -> Vec<(usize, Option<usize>, f64)> {
        let mut entries = Vec::new();
        for actual in 0..self.classes {
            let costs = (0..self.classes).map(|decided| (decided, self.of(actual, decided)));
            let unusual: Vec<_> =
                costs.filter(|&(decided, cost)| cost != f64::from(actual != decided)).collect();
            let alike = unusual.iter().all(|&(decided, cost)| decided != actual && cost == unusual[0].1);
            match unusual.first() {
                Some(&(_, cost)) if alike && unusual.len() + 1 == self.classes => {
                    entries.push((actual, None, cost))
                }
                _ => entries.extend(unusual.iter().map(|&(decided, cost)| (actual, Some(decided), cost))),
            }
        }
        entries
    }

    /// The default, if every error costs 1.
    #[must_use]
    pub(crate) fn simplified(self) -> Self {
        if self.entries().is_empty() { Self::default() } else { self }
    }

    /// Whether these are the default: no costs have been given.
    pub fn are_alike(&self) -> bool {
        self.matrix.is_empty()
    }

    fn of(&self, actual: usize, decided: usize) -> f64 {
        self.matrix.get(actual * self.classes + decided).copied().unwrap_or(f64::from(actual != decided))
    }

    /// Whether `rival` might be as good a decision as `decided`, when the probabilities are in proportion to
    /// numbers that lie in each class's `range`.
    #[inline(always)]
    pub(super) fn might_tie(
        &self,
        rival: usize,
        decided: usize,
        range: impl Fn(usize) -> (f64, f64),
    ) -> bool {
        if self.matrix.is_empty() {
            return range(rival).1 >= range(decided).0;
        }
        let least_regret =
            (0..self.classes).map(|actual| match self.of(actual, rival) - self.of(actual, decided) {
                0.0 => 0.0,
                regret => regret * if regret > 0.0 { range(actual).0 } else { range(actual).1 },
            });
        least_regret.sum::<f64>().partial_cmp(&0.0).is_none_or(Ordering::is_le)
    }

    pub(crate) fn check(&self, base: &Definition) -> Result<()> {
        if self.matrix.is_empty() {
            return Ok(());
        }
        Error::check_length("the classes of the error costs", base.classes.len(), self.classes)
    }
}
