//! An assessment as plain data, not yet checked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::error::position;
use super::{Error, Judgement, Result, Sweep};

/// Everything that an assessment's file says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// What is being assessed.
    pub title: Option<String>,
    /// The scale that every criterion is judged on.
    pub grades: Vec<Grade>,
    /// Whether the weights in each group are divided by their sum. Otherwise they are used as given.
    pub normalise_weights: bool,
    /// The groups and the leaves, in any order.
    pub criteria: Vec<Criterion>,
    /// Those who judge, where a leaf has the opinions of several.
    #[serde(default)]
    pub experts: Vec<Expert>,
    /// The things that are judged.
    pub alternatives: Vec<Alternative>,
    /// Sweeps kept with the assessment, to be drawn together.
    pub sweeps: Vec<Sweep>,
}

/// One step of the scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// Its name.
    pub name: String,
    /// What it is worth. More is better.
    pub utility: f64,
}

/// Something that alternatives are judged on. It is a group if it is another's parent, and otherwise a leaf.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    /// Its name, which no other criterion has.
    pub name: String,
    /// The group that it belongs to, unless it is at the top.
    pub parent: Option<String>,
    /// Its importance within its group.
    pub weight: f64,
    /// How far it can be trusted, from 0 to 1. Without one it follows the weight, as in the ER algorithm.
    pub reliability: Option<f64>,
    /// The cost of investigating this leaf for one alternative. Without one it is 1.
    pub cost: Option<f64>,
    /// For a measured leaf, the value that is certainly each grade. They rise or fall throughout.
    pub references: Option<Vec<f64>>,
}

/// Someone who gives opinions. Those on one leaf have equal weights, and combine by the ER rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expert {
    /// Their name, which no grade has.
    pub name: String,
    /// How far they can be trusted, from 0 to 1. Without one it follows the weight, as in the ER algorithm.
    pub reliability: Option<f64>,
    /// Their reliability on particular criteria, by name, where it differs.
    pub reliability_on: BTreeMap<String, f64>,
}

/// One thing that is judged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    /// Its name.
    pub name: String,
    /// What is known of it on each criterion, in their order. A group's is [`Judgement::Unknown`].
    pub judgements: Vec<Judgement>,
}

impl Grade {
    /// Grades from worst to best, with utilities evenly spaced from 0 to 1.
    pub fn evenly(names: Vec<String>) -> Vec<Self> {
        let steps = names.len().saturating_sub(1).max(1) as f64;
        names
            .into_iter()
            .enumerate()
            .map(|(step, name)| Self { name, utility: step as f64 / steps })
            .collect()
    }

    /// The position of the grade called `name`, in any letter case.
    ///
    /// # Errors
    /// No grade has that name, or several differ from it only in letter case.
    pub fn find(grades: &[Self], name: &str) -> Result<usize> {
        let names = grades.iter().map(|grade| grade.name.as_str());
        names.clone().position(|known| known == name).map(Ok).unwrap_or_else(|| {
            let folded = name.to_lowercase();
            let mut alike = (0..grades.len()).filter(|&grade| grades[grade].name.to_lowercase() == folded);
            alike
                .next()
                .filter(|_| alike.next().is_none())
                .ok_or_else(|| Error::unknown("grade", name, names))
        })
    }
}

impl Expert {
    /// An expert whose reliability follows their weight.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), reliability: None, reliability_on: BTreeMap::new() }
    }

    /// The reliability that applies to their opinions on this criterion.
    pub fn reliability_for(&self, criterion: &str) -> Option<f64> {
        self.reliability_on.get(criterion).copied().or(self.reliability)
    }
}

impl Criterion {
    /// A criterion at the top of the tree, with weight 1.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), parent: None, weight: 1.0, reliability: None, cost: None, references: None }
    }
}

impl Definition {
    pub(super) fn criterion(&self, name: &str) -> Result<usize> {
        position("criterion", name, self.criteria.iter().map(|criterion| criterion.name.as_str()))
    }

    pub(super) fn alternative(&self, name: &str) -> Result<usize> {
        position("alternative", name, self.alternatives.iter().map(|alternative| alternative.name.as_str()))
    }

    pub(super) fn expert(&self, name: &str) -> Result<usize> {
        position("expert", name, self.experts.iter().map(|expert| expert.name.as_str()))
    }

    /// How messages name one alternative on one criterion.
    pub(super) fn judgement_name(&self, alternative: usize, criterion: usize) -> String {
        format!("{:?} on {:?}", self.alternatives[alternative].name, self.criteria[criterion].name)
    }

    pub(super) fn utilities(&self) -> Vec<f64> {
        self.grades.iter().map(|grade| grade.utility).collect()
    }
}
