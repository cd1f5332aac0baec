//! One row's answer, with the classes' names.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Answers, Flag};
use crate::{Definition, Error, Result, Table, Utility};

/// One number for each class. It dereferences to the numbers, and serialises as a map from class to number.
#[derive(Debug, Clone, PartialEq)]
pub struct PerClass {
    names: Arc<[String]>,
    numbers: Vec<f64>,
}

impl PerClass {
    /// Other numbers for the same classes.
    pub(crate) fn with(&self, numbers: impl Into<Vec<f64>>) -> Self {
        Self { names: Arc::clone(&self.names), numbers: numbers.into() }
    }

    /// The classes' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl Deref for PerClass {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.numbers
    }
}

impl Serialize for PerClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(&self.numbers))
    }
}

/// One row of [`Answers`], which describes the fields.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position of the class to decide on.
    #[serde(skip)]
    pub class: usize,
    /// With two classes, the position of the [one whose risk is shown](Definition::class_of_interest).
    #[serde(skip)]
    pub class_of_interest: Option<usize>,
    /// The name of the class to decide on.
    pub prediction: String,
    /// Each class's belief, plus an equal share of the ignorance.
    pub probability: PerClass,
    /// The combined belief in each class.
    pub belief: PerClass,
    /// The belief that is assigned to no class.
    pub ignorance: f64,
    /// The least that each probability could be.
    pub lower: PerClass,
    /// The most that each probability could be.
    pub upper: PerClass,
    /// Whether the decision is safe from every doubt that the base knows of.
    pub settled: bool,
    /// The prediction and the classes that might overtake it, in the base's order.
    pub possible: Vec<String>,
    /// Why to be careful.
    pub flags: Vec<Flag>,
    /// The attributes whose values are out of range, or of an unseen category.
    pub unfamiliar: Vec<String>,
    /// The expected utility, where the classes carry utilities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utility: Option<Utility>,
}

impl Answers {
    /// Each row's expected utility, if the classes of the base that gave these answers carry utilities.
    pub fn utilities(&self, base: &Definition) -> Option<Vec<Utility>> {
        base.utilities()?;
        let rows = self.belief.chunks_exact(base.classes.len()).zip(&self.ignorance);
        rows.map(|(beliefs, &ignorance)| base.utility(beliefs, ignorance)).collect()
    }

    /// One row, with the names of the base that gave these answers.
    ///
    /// # Panics
    /// If the row is out of range.
    pub fn row(&self, base: &Definition, row: usize) -> Answer {
        let names: Arc<[String]> = base.classes.iter().map(|class| class.name.clone()).collect();
        let (class, cells) = (self.prediction[row], row * names.len()..(row + 1) * names.len());
        let [probability, belief, lower, upper] = [&self.probability, &self.belief, &self.lower, &self.upper]
            .map(|column| PerClass { names: Arc::clone(&names), numbers: column[cells.clone()].to_vec() });
        let possible = names.iter().zip(&self.possible[cells]).filter(|(_, possible)| **possible);
        Answer {
            class,
            class_of_interest: base.class_of_interest(),
            prediction: names[class].clone(),
            utility: base.utility(&belief, self.ignorance[row]),
            probability,
            belief,
            ignorance: self.ignorance[row],
            lower,
            upper,
            settled: self.settled[row],
            possible: possible.map(|(name, _)| name.clone()).collect(),
            flags: self.flags[row].iter().collect(),
            unfamiliar: self.unfamiliar_in(row).map(|at| base.attributes[at].name.clone()).collect(),
        }
    }
}

/// Does `work` on a table of just this row. Its errors name the row's place in the whole table.
pub(crate) fn alone<T>(
    table: &Table<'_>,
    row: usize,
    work: impl FnOnce(&Table<'_>) -> Result<T>,
) -> Result<T> {
    if row >= table.rows() {
        return Err(Error::setting("row", format!("below the number of rows, {}", table.rows()), row));
    }
    work(&table.take(&[row])).map_err(|error| error.among(&[row]))
}
