//! Random assessments, and their utilities by the published formula, with none of the library's own code.

use irin_evidence::assessment::{Alternative, Criterion, Definition, Grade, Judgement};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::support::Case;

/// How random assessments are made.
#[derive(Clone, Copy)]
pub struct Shape {
    pub criteria: usize,
    pub alternatives: usize,
    pub grades: usize,
    /// The chance that a judgement has a gap or an interval.
    pub open: f64,
    pub intervals: bool,
}

/// Weights that sum to 1, most of them small.
pub fn random_shares(rng: &mut ChaCha8Rng, count: usize) -> Vec<f64> {
    let raw: Vec<f64> = (0..count).map(|_| rng.random_range(0.01..1.0_f64).powi(4)).collect();
    raw.iter().map(|it| it / raw.iter().sum::<f64>()).collect()
}

pub fn random_definition(rng: &mut ChaCha8Rng, shape: Shape) -> Definition {
    let mut grades = Grade::evenly((0..shape.grades).map(|grade| format!("g{grade}")).collect());
    let mut utilities: Vec<f64> = (2..shape.grades).map(|_| rng.random()).chain([0.0, 1.0]).collect();
    utilities.sort_by(f64::total_cmp);
    grades.iter_mut().zip(utilities).for_each(|(grade, utility)| grade.utility = utility);
    let mut criteria: Vec<Criterion> = (0..shape.criteria)
        .map(|index| Criterion {
            parent: (index > 1 && rng.random_bool(0.6))
                .then(|| format!("c{}", rng.random_range(0..index.min(1 + shape.criteria / 4)))),
            weight: rng.random_range(0.1..0.9),
            reliability: rng.random_bool(0.4).then(|| rng.random_range(0.1..0.95)),
            ..Criterion::new(format!("c{index}"))
        })
        .collect();
    let is_leaf = |own: &Criterion| criteria.iter().all(|other| other.parent.as_ref() != Some(&own.name));
    let leaves: Vec<bool> = criteria.iter().map(is_leaf).collect();
    for (criterion, _) in criteria.iter_mut().zip(&leaves).filter(|(_, leaf)| **leaf) {
        criterion.cost = Some(f64::from(rng.random_range(1..=3)));
        criterion.references = (shape.intervals && rng.random_bool(0.25))
            .then(|| (0..shape.grades).map(|grade| 100.0 - 10.0 * grade as f64).collect());
    }
    let alternative = |index| {
        let judged = criteria.iter().zip(&leaves);
        let judgements = judged
            .map(|(it, &leaf)| if leaf { random_judgement(rng, shape, it) } else { Judgement::Unknown });
        Alternative { name: format!("a{index}"), judgements: judgements.collect() }
    };
    let alternatives = (0..shape.alternatives).map(alternative).collect();
    let (experts, sweeps) = Default::default();
    Definition { title: None, grades, normalise_weights: true, criteria, experts, alternatives, sweeps }
}

fn random_judgement(rng: &mut ChaCha8Rng, shape: Shape, criterion: &Criterion) -> Judgement {
    let open = rng.random_bool(shape.open);
    if open && rng.random_bool(0.2) {
        return Judgement::Unknown;
    }
    if let Some(references) = &criterion.references {
        let lower = rng.random_range(references[shape.grades - 1] - 5.0..100.0);
        return Judgement::Measurement {
            lower,
            upper: lower + f64::from(open) * rng.random_range(1.0..25.0),
        };
    }
    let known = if open { rng.random_range(0.2..0.95) } else { 1.0 };
    let lower: Vec<f64> = random_shares(rng, shape.grades).iter().map(|share| known * share).collect();
    match rng.random_range(0..10) {
        0 if open && shape.intervals => {
            let lower = rng.random_range(0..shape.grades - 1);
            Judgement::Grades { lower, upper: rng.random_range(lower + 1..shape.grades) }
        }
        1..=3 if open && shape.intervals => {
            let upper = lower.iter().map(|end| (end + rng.random_range(0.0..0.3_f64)).min(1.0)).collect();
            Judgement::Beliefs { lower, upper }
        }
        _ => Judgement::beliefs(lower),
    }
}

/// The tree of a definition, for the utility of any beliefs on its leaves.
pub struct Naive<'d> {
    pub definition: &'d Definition,
    /// The members of each criterion, and then those of the root.
    members: Vec<Vec<usize>>,
}

impl<'d> Naive<'d> {
    pub fn new(definition: &'d Definition) -> Self {
        let criteria = &definition.criteria;
        let groups = criteria.iter().map(|it| Some(&it.name)).chain([None]);
        let members = groups
            .map(|name| (0..criteria.len()).filter(|&it| criteria[it].parent.as_ref() == name).collect());
        Self { definition, members: members.collect() }
    }

    pub fn leaves(&self) -> Vec<usize> {
        (0..self.members.len()).filter(|&node| self.members[node].is_empty()).collect()
    }

    fn combined(&self, node: usize, beliefs: &[Vec<f64>]) -> Vec<f64> {
        let (criteria, members) = (&self.definition.criteria, &self.members[node]);
        if members.is_empty() {
            return beliefs[node].clone();
        }
        let sum: f64 = members.iter().map(|&it| criteria[it].weight).sum();
        let weight =
            |it: usize| criteria[it].weight / if self.definition.normalise_weights { sum } else { 1.0 };
        let case = Case {
            beliefs: members.iter().flat_map(|&member| self.combined(member, beliefs)).collect(),
            weights: members.iter().map(|&it| weight(it)).collect(),
            reliabilities: Some(
                members.iter().map(|&it| criteria[it].reliability.unwrap_or(weight(it))).collect(),
            ),
        };
        // The formula subtracts, so near total conflict it would divide one rounding error by another.
        let (grades, rows) = (case.grades(), case.beliefs.chunks(case.grades()));
        let certain =
            rows.zip(case.reliabilities.as_ref().unwrap()).filter(|(_, reliability)| **reliability == 1.0);
        let is_ruled_out =
            |grade: usize| certain.clone().any(|(row, _)| row[grade] + 1.0 - row.iter().sum::<f64>() < 1e-4);
        if (0..grades).all(is_ruled_out) { vec![f64::NAN; grades] } else { case.naive()[..grades].to_vec() }
    }

    /// The utility with these beliefs on each criterion, on a scale from 0 to 1. Total conflict gives NaN.
    pub fn utility(&self, beliefs: &[Vec<f64>]) -> f64 {
        let overall = self.combined(self.members.len() - 1, beliefs);
        let known: f64 =
            overall.iter().zip(&self.definition.grades).map(|(it, grade)| it * grade.utility).sum();
        known + (1.0 - overall.iter().sum::<f64>()) / 2.0
    }

    /// The beliefs that a measured value gives. The references fall.
    fn measured(&self, criterion: usize, value: f64) -> Vec<f64> {
        let references = self.definition.criteria[criterion].references.as_ref().unwrap();
        let value = value.clamp(references[references.len() - 1], references[0]);
        references.iter().map(|reference| (1.0 - (value - reference).abs() / 10.0).max(0.0)).collect()
    }

    /// The ends of a judgement that is measured.
    fn ends(&self, criterion: usize, judgement: &Judgement) -> Option<(f64, f64)> {
        match (judgement, &self.definition.criteria[criterion].references) {
            (&Judgement::Measurement { lower, upper }, _) => Some((lower, upper)),
            (Judgement::Unknown, Some(references)) => Some((references[references.len() - 1], references[0])),
            _ => None,
        }
    }

    /// The beliefs that stand for a judgement until it is resolved.
    pub fn central(&self, criterion: usize, judgement: &Judgement) -> Vec<f64> {
        let grades = 0..self.definition.grades.len();
        match judgement {
            &Judgement::Measurement { lower, upper } => self.measured(criterion, (lower + upper) / 2.0),
            &Judgement::Grades { lower, upper } => grades
                .map(|it| f64::from((lower..=upper).contains(&it)) / (upper - lower + 1) as f64)
                .collect(),
            Judgement::Beliefs { lower, upper } => {
                raised(lower, grades.map(|it| (upper[it] - lower[it]) / 2.0).collect())
            }
            _ => vec![0.0; grades.len()],
        }
    }

    pub fn all_central(&self, alternative: usize) -> Vec<Vec<f64>> {
        let judgements = self.definition.alternatives[alternative].judgements.iter().enumerate();
        judgements.map(|(criterion, judgement)| self.central(criterion, judgement)).collect()
    }

    /// Every resolution of a judgement that gives its whole gap to one grade, or is at an end or a reference.
    pub fn corners(&self, criterion: usize, judgement: &Judgement) -> Vec<Vec<f64>> {
        let grades = self.definition.grades.len();
        if let Some((lower, upper)) = self.ends(criterion, judgement) {
            let references = self.definition.criteria[criterion].references.iter().flatten().copied();
            let mut values: Vec<f64> =
                references.filter(|it| (lower..upper).contains(it)).chain([lower, upper]).collect();
            values.dedup();
            return values.into_iter().map(|value| self.measured(criterion, value)).collect();
        }
        let (base, range) = match judgement {
            Judgement::Beliefs { lower, .. } if lower.iter().sum::<f64>() > 1.0 - 1e-9 => {
                return vec![lower.clone()];
            }
            Judgement::Beliefs { lower, .. } => (lower.clone(), 0..grades),
            &Judgement::Grades { lower, upper } => (vec![0.0; grades], lower..upper + 1),
            _ => (vec![0.0; grades], 0..grades),
        };
        range.map(|grade| completed(base.clone(), grade)).collect()
    }

    /// Any resolution of a judgement, with its gap spread over the grades.
    pub fn anywhere(&self, rng: &mut ChaCha8Rng, criterion: usize, judgement: &Judgement) -> Vec<f64> {
        if self.ends(criterion, judgement).is_some() {
            return self.drawn(rng, criterion, judgement);
        }
        let corners = self.corners(criterion, judgement);
        let shares = random_shares(rng, corners.len());
        let mixed =
            |grade: usize| corners.iter().zip(&shares).map(|(corner, share)| corner[grade] * share).sum();
        (0..self.definition.grades.len()).map(mixed).collect()
    }

    /// A resolution under the model that the manual states.
    pub fn drawn(&self, rng: &mut ChaCha8Rng, criterion: usize, judgement: &Judgement) -> Vec<f64> {
        if let Some((lower, upper)) = self.ends(criterion, judgement) {
            return self.measured(criterion, rng.random_range(lower..=upper));
        }
        if let Judgement::Beliefs { lower, upper } = judgement {
            let rises =
                lower.iter().zip(upper).map(|(lower, upper)| (upper - lower) * rng.random::<f64>()).collect();
            return completed(raised(lower, rises), rng.random_range(0..lower.len()));
        }
        let mut corners = self.corners(criterion, judgement);
        corners.swap_remove(rng.random_range(0..corners.len()))
    }
}

/// Adds `rises` to some beliefs, or as much of them as fits.
fn raised(lower: &[f64], rises: Vec<f64>) -> Vec<f64> {
    let (spare, sum) = (1.0 - lower.iter().sum::<f64>(), rises.iter().sum::<f64>());
    let kept = if sum > spare && sum > 0.0 { spare / sum } else { 1.0 };
    lower.iter().zip(rises).map(|(lower, rise)| lower + kept * rise).collect()
}

fn completed(mut beliefs: Vec<f64>, grade: usize) -> Vec<f64> {
    beliefs[grade] += 1.0 - beliefs.iter().sum::<f64>();
    beliefs
}

/// Calls `visit` with every way of choosing one of so many things in each place.
pub fn each_combination(counts: &[usize], mut visit: impl FnMut(&[usize])) {
    let mut chosen = vec![0; counts.len()];
    loop {
        visit(&chosen);
        let Some(place) = (0..counts.len()).find(|&place| chosen[place] + 1 < counts[place]) else { return };
        chosen[place] += 1;
        chosen[..place].fill(0);
    }
}
