//! Decisions where some errors are worse than others.

use std::cmp::Ordering;

use crate::infer::argmax;
use crate::wording::nearest;
use crate::{Definition, Error, Result, RuleBase};

/// What each kind of error costs.
///
/// The default gives no costs. A base then decides by [its own](Definition::error_costs) or, if it has none, on the
/// most probable class.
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
        let mut matrix = equal_costs(classes);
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

    /// These costs, or a base's own if none have been given.
    pub fn or_saved<'c>(&'c self, base: &'c Definition) -> &'c Self {
        if self.are_alike() { &base.error_costs } else { self }
    }

    /// With two classes, the probability of this one above which it is decided on. There is none unless each error
    /// costs more than being right.
    pub fn threshold(&self, class: usize) -> Option<f64> {
        let other = 1_usize.checked_sub(class).filter(|_| self.classes <= 2)?;
        let [alarm, miss] = [(other, class), (class, other)]
            .map(|(actual, taken)| self.of(actual, taken) - self.of(actual, actual));
        (alarm > 0.0 && miss > 0.0).then(|| alarm / (alarm + miss))
    }

    /// The same costs among so many classes, of which these ones have the given positions.
    pub(crate) fn among(&self, classes: usize, positions: &[usize]) -> Self {
        if self.are_alike() {
            return Self::default();
        }
        let mut matrix = equal_costs(classes);
        for (at, &cost) in self.matrix.iter().enumerate() {
            matrix[positions[at / self.classes] * classes + positions[at % self.classes]] = cost;
        }
        Self { classes, matrix }
    }

    /// The cost of a decision when a class is the actual one, with both by position.
    pub fn of(&self, actual: usize, decided: usize) -> f64 {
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

fn equal_costs(classes: usize) -> Vec<f64> {
    (0..classes * classes).map(|at| f64::from(at % (classes + 1) > 0)).collect()
}

impl RuleBase {
    /// The same base with these costs saved in it, in place of any that it had.
    ///
    /// # Errors
    /// Costs of another number of classes.
    pub fn with_error_costs(self, error_costs: ErrorCosts) -> Result<Self> {
        Self::new(Definition { error_costs, ..self.into_definition() })
    }
}
