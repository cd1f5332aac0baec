//! What the refits say of the rows that they left out.

use super::cases::Cases;
use super::errors::Scored;
use super::refits::Refit;
use super::search::{Problem, Search, grade_probabilities};
use super::target::Target;
use super::vector::Vector;
use crate::evaluate::OutOfFold;

/// One refit's scores in the rows that it left out.
pub struct Unseen {
    pub rows: Vec<u32>,
    /// The part of each one's weight that was left out.
    pub weights: Vec<f64>,
    pub scores: Vec<Vector>,
    intercepts: Vec<f64>,
}

impl Unseen {
    /// `held` is the share of each row that the search did not see.
    pub fn new(search: &Search<'_>, held: &[f64]) -> Self {
        let cases = search.problem.cases;
        let rows: Vec<u32> = (0..cases.len() as u32).filter(|&row| held[row as usize] > 0.0).collect();
        Self {
            weights: rows.iter().map(|&row| cases.rows[row as usize].weight * held[row as usize]).collect(),
            scores: (0..search.scores.len()).map(|at| search.whole_score(at).take(&rows)).collect(),
            intercepts: search.intercepts().into(),
            rows,
        }
    }

    /// Each class's or grade's probability, in the row at this place.
    fn probabilities(&self, cases: &Cases, at: usize, out: &mut [f64]) {
        if !self.intercepts.is_empty() {
            return grade_probabilities(&self.intercepts, self.scores[0][at].into(), out);
        }
        let mut scores = vec![0.0; out.len()];
        cases.scored.iter().zip(&self.scores).for_each(|(&class, own)| scores[class] = own[at].into());
        grade_probabilities(&scores, 0.0, out);
    }

    /// The summed log loss or, for a number, the squared distances of the scores from the outcomes, each at most `cap`.
    pub fn loss(&self, problem: &Problem<'_>, cap: f64) -> f64 {
        let mut probabilities = vec![0.0; problem.cases.labels];
        let own = |(at, &row): (usize, &u32)| {
            let row = row as usize;
            if let Target::Numbers(numbers) = problem.target {
                let score = self.scores[0][at];
                let distance = (score - numbers.upper[row]).max(numbers.lower[row] - score);
                return self.weights[at] * f64::from(distance).clamp(0.0, cap).powi(2);
            }
            self.probabilities(problem.cases, at, &mut probabilities);
            -self.weights[at] * probabilities[problem.cases.rows[row].label as usize].max(1e-30).ln()
        };
        self.rows.iter().enumerate().map(own).sum()
    }
}

/// Each row left out, by its place in the cases, with its weight and its first score.
pub fn all_rows(refits: &[Refit]) -> impl Iterator<Item = Scored> {
    refits.iter().flat_map(|Refit { unseen, .. }| {
        let each = unseen.rows.iter().zip(&unseen.weights).enumerate();
        each.map(|(at, (&row, &weight))| (row as usize, weight, unseen.scores[0][at]))
    })
}

/// The group of each of [`all_rows`], if there are groups.
pub fn groups(cases: &Cases, refits: &[Refit]) -> Option<Vec<u32>> {
    let mut keys: Vec<u64> = cases.rows.iter().map(|row| row.group).collect::<Option<_>>()?;
    keys.sort_unstable();
    keys.dedup();
    let code = |row: usize| keys.partition_point(|&key| Some(key) < cases.rows[row].group) as u32;
    Some(all_rows(refits).map(|(row, ..)| code(row)).collect())
}

/// The refits' probabilities of classes or grades.
pub fn out_of_fold(cases: &Cases, refits: &[Refit]) -> OutOfFold {
    let mut probabilities = Vec::new();
    for Refit { unseen, .. } in refits {
        for at in 0..unseen.rows.len() {
            let first = probabilities.len();
            probabilities.resize(first + cases.labels, 0.0);
            unseen.probabilities(cases, at, &mut probabilities[first..]);
        }
    }
    OutOfFold {
        folds: refits.len(),
        labels: all_rows(refits).map(|(row, ..)| cases.rows[row].label).collect(),
        weights: all_rows(refits).map(|(_, weight, _)| weight).collect(),
        groups: groups(cases, refits),
        probabilities,
    }
}

/// The jackknife estimate of a score's variance in a typical row, which takes in the choice of its rules. Rows count
/// by their curvature, since a score that is far out may vary widely and change no probability.
pub fn jackknife_variance(
    refits: &[Refit],
    score: usize,
    scores: &Vector,
    curvature: &Vector,
    weights: &Vector,
) -> f64 {
    let (mut squares, mut total) = (0.0, 0.0);
    for Refit { unseen, .. } in refits {
        for (at, (&row, weight)) in unseen.rows.iter().zip(&unseen.weights).enumerate() {
            let row = row as usize;
            let weight = weight * f64::from(curvature[row] / weights[row].max(f32::MIN_POSITIVE));
            squares += weight * f64::from(unseen.scores[score][at] - scores[row]).powi(2);
            total += weight;
        }
    }
    if total > 0.0 { (refits.len() - 1) as f64 * squares / total } else { 0.0 }
}
