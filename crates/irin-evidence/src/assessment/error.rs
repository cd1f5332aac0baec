//! What can be wrong with an assessment, and where.

use serde::Serialize;

/// The result of a call on an assessment that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an assessment, or a request on one, was refused.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[error("{}{problem}", line.map_or_else(String::new, |line| format!("line {line}: ")))]
pub struct Error {
    /// The kind of fault.
    pub fault: Fault,
    /// The part at fault.
    pub place: Place,
    /// Its line, from 1, where the assessment came from TOML.
    pub line: Option<usize>,
    /// What is wrong. It names the part.
    pub problem: String,
}

/// A kind of fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The file is not TOML, or not laid out as an assessment of a known format.
    Format,
    /// A name is empty, repeated or unknown.
    Name,
    /// The criteria do not form a tree, or something is given to a group that only a leaf can have.
    Tree,
    /// A belief or a measurement is invalid.
    Belief,
    /// A weight or a reliability is invalid.
    Weight,
    /// A utility, cost, reference value, budget or sweep setting is invalid.
    Value,
    /// Every weight in a group is 0.
    NoEvidence,
    /// Fully reliable criteria rule out every grade.
    TotalConflict,
    /// The input is past one of the [`limits`](super::limits).
    Limit,
}

/// A part of a [`Definition`](super::Definition), by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// No one part.
    Whole,
    /// The grades' names.
    Grades,
    /// The grades' utilities.
    Utilities,
    /// A criterion, and its field that is at fault, such as `weight`.
    Criterion(usize, &'static str),
    /// An expert.
    Expert(usize),
    /// An alternative.
    Alternative(usize),
    /// What is known of one alternative on one criterion.
    Judgement {
        /// The alternative's position.
        alternative: usize,
        /// The criterion's position.
        criterion: usize,
    },
    /// A saved sweep.
    Sweep(usize),
}

impl Error {
    pub(super) fn new(fault: Fault, problem: impl Into<String>) -> Self {
        Self { fault, place: Place::Whole, line: None, problem: problem.into() }
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Puts the name of the part at fault before the problem.
    pub(super) fn of(self, part: impl std::fmt::Display) -> Self {
        Self { problem: format!("{part}: {}", self.problem), ..self }
    }

    /// There is no `kind` of this `name` among the `known` ones.
    pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        // Comparing long texts is quadratic, and their starts are enough for a hint.
        let start = |text: &str| text.chars().take(40).flat_map(char::to_lowercase).collect::<String>();
        let wanted = start(name);
        let nearest = known.into_iter().min_by_key(|known| strsim::levenshtein(&wanted, &start(known)));
        let hint = nearest.map_or_else(String::new, |nearest| format!("; the nearest is {nearest:?}"));
        Self::new(Fault::Name, format!("there is no {kind} {name:?}{hint}"))
    }
}

/// The position of the `kind` called `name` among `names`.
pub(super) fn position<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| Error::unknown(kind, name, names))
}
