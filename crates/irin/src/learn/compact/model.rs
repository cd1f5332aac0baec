//! The rules under search: for each class, a score that is a sum of terms.

use std::sync::Arc;

use super::cases::Cases;
use super::features::{Literal, Shape};
use super::matrix::dot;
use super::vector::Vector;

/// Literals on distinct attributes, in order of attribute. A lone literal is never negated, since the sign of
/// its coefficient says as much.
pub type Conjunction = Vec<Literal>;

/// The conjunction of these literals.
pub fn conjunction(literals: impl IntoIterator<Item = Literal>) -> Conjunction {
    let mut literals: Conjunction = literals.into_iter().collect();
    literals.sort();
    if let [lone] = literals.as_mut_slice() {
        lone.negated = false;
    }
    literals
}

/// One rule's conditions, as they bear on one class.
#[derive(Debug, Clone)]
pub struct Term {
    pub conjunction: Conjunction,
    /// Its match in every row.
    matches: Arc<Vector>,
}

impl Term {
    pub fn new(cases: &Cases, conjunction: Conjunction) -> Self {
        Self { matches: cases.matches(&conjunction).into(), conjunction }
    }
}

impl AsRef<Vector> for Term {
    fn as_ref(&self) -> &Vector {
        &self.matches
    }
}

/// One class's score, in nats.
#[derive(Debug, Clone)]
pub struct Score {
    /// The first has no conditions.
    pub terms: Vec<Term>,
    pub coefficients: Vec<f64>,
    /// The score of every row.
    pub values: Vector,
}

impl Score {
    /// A score that is the same for every row.
    pub fn constant(cases: &Cases, value: f64) -> Self {
        Self {
            terms: vec![Term::new(cases, Vec::new())],
            coefficients: vec![value],
            values: Vector::filled(cases.len(), value as f32),
        }
    }

    /// Removes a term, and moves the constant so that the mean score stays.
    pub fn remove(&mut self, cases: &Cases, at: usize, weights: &Vector) {
        let total = |term: &Term| cases.kernels.dot(term.as_ref(), weights);
        let (term, coefficient) = (self.terms.remove(at), self.coefficients.remove(at));
        self.coefficients[0] += coefficient * total(&term) / total(&self.terms[0]);
        self.values = cases.kernels.combine(&self.terms, &self.coefficients);
    }

    pub fn position(&self, conjunction: &[Literal]) -> Option<usize> {
        self.terms.iter().position(|term| term.conjunction == conjunction)
    }

    pub fn has(&self, conjunction: &[Literal]) -> bool {
        self.position(conjunction).is_some()
    }

    /// The attributes that its terms mention, in order.
    pub fn attributes(&self) -> Vec<usize> {
        let literals = self.terms.iter().flat_map(|term| &term.conjunction);
        let mut attributes: Vec<usize> = literals.map(|literal| literal.attribute).collect();
        attributes.sort_unstable();
        attributes.dedup();
        attributes
    }

    /// For each term, its mean match if it mentions this attribute alone, and otherwise 0.
    pub fn own_means(&self, cases: &Cases, attribute: usize) -> Vec<f64> {
        let mean = |term: &Term| match term.conjunction.as_slice() {
            [lone] if lone.attribute == attribute => cases.features[attribute].mean_match(lone),
            _ => 0.0,
        };
        self.terms.iter().map(mean).collect()
    }

    /// What the terms on this attribute alone add at their mean matches.
    pub fn mean_effect(&self, cases: &Cases, attribute: usize) -> f64 {
        dot(&self.own_means(cases, attribute), &self.coefficients)
    }

    /// The position of the term for an attribute's gaps.
    pub fn gap(&self, attribute: usize) -> Option<usize> {
        self.position(&[Literal::new(attribute, Shape::Gap)])
    }
}
