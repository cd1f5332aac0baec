//! A leaf with a gap or an interval, and the ways in which it can be resolved.
//!
//! To resolve a leaf is to replace it by complete beliefs that its judgement allows. Those form a polytope or,
//! for a measurement, a path. The overall utility is a ratio of affine functions of any one leaf's beliefs, so
//! its extremes lie where every leaf is at a vertex.

use super::judgement::nearest_grades;
use super::{Assessment, Judgement};
use crate::bounds::extent;
use crate::evidence::ignorance_of;

/// A leaf that is not fully known.
#[derive(Debug, Clone)]
pub(super) struct Unknown<'a> {
    pub leaf: usize,
    pub judgement: &'a Judgement,
    pub kind: Kind<'a>,
    grades: usize,
}

#[derive(Debug, Clone)]
pub(super) enum Kind<'a> {
    /// The beliefs are at least `lower`, and the `spare` belief may go to any of the `grades`. The upper ends
    /// of interval beliefs do not restrict this, since what they leave is ignorance. Empty ends are all 0.
    Beliefs { lower: &'a [f64], upper: &'a [f64], spare: f64, grades: std::ops::Range<usize> },
    /// A value between two finite `ends`. The `stops` are the ends and the references between them.
    Measurement { ends: [f64; 2], stops: Vec<f64>, references: &'a [f64] },
}

impl Assessment {
    /// An alternative's gaps and intervals.
    pub(super) fn unknowns(&self, alternative: usize) -> Vec<Unknown<'_>> {
        let grades = self.scale.grades();
        let unknown = |(leaf, judgement)| {
            let kind = Kind::of(judgement, self.criterion_of(leaf).references.as_deref(), grades)?;
            Some(Unknown { leaf, judgement, kind, grades })
        };
        self.leaves(alternative).filter_map(unknown).collect()
    }
}

impl<'a> Kind<'a> {
    fn of(judgement: &'a Judgement, references: Option<&'a [f64]>, grades: usize) -> Option<Self> {
        let any_of = |grades| Self::Beliefs { lower: &[], upper: &[], spare: 1.0, grades };
        match (judgement, references) {
            (Judgement::Unknown, None) => Some(any_of(0..grades)),
            (Judgement::Unknown, Some(references)) => {
                Self::measured(f64::NEG_INFINITY, f64::INFINITY, references)
            }
            (&Judgement::Measurement { lower, upper }, Some(references)) => {
                Self::measured(lower, upper, references)
            }
            (&Judgement::Grades { lower, upper }, _) => (lower < upper).then(|| any_of(lower..upper + 1)),
            (Judgement::Beliefs { lower, upper }, _) => {
                let spare = ignorance_of(lower);
                (spare > 0.0).then_some(Self::Beliefs { lower, upper, spare, grades: 0..grades })
            }
            _ => None,
        }
    }

    fn measured(lower: f64, upper: f64, references: &'a [f64]) -> Option<Self> {
        let (least, most) = extent(references);
        let [first, last] = [lower, upper].map(|end| end.clamp(least, most));
        (first < last).then(|| {
            let between = references.iter().copied().filter(|&it| first < it && it < last);
            let ends =
                [(lower, first), (upper, last)].map(|(end, stop)| if end.is_finite() { end } else { stop });
            Self::Measurement { ends, stops: [first, last].into_iter().chain(between).collect(), references }
        })
    }
}

impl Unknown<'_> {
    pub fn vertices(&self) -> usize {
        match &self.kind {
            Kind::Beliefs { grades, .. } => grades.len(),
            Kind::Measurement { stops, .. } => stops.len(),
        }
    }

    /// The belief in a grade at every vertex that does not name it among its [`changes`](Self::changes).
    pub fn base(&self, grade: usize) -> f64 {
        match self.kind {
            Kind::Beliefs { lower, .. } => lower.get(grade).copied().unwrap_or(0.0),
            Kind::Measurement { .. } => 0.0,
        }
    }

    /// Two grades, and the belief in each at this vertex.
    pub fn changes(&self, vertex: usize) -> [(usize, f64); 2] {
        match &self.kind {
            Kind::Beliefs { spare, grades, .. } => {
                let grade = grades.start + vertex;
                let other = usize::from(grade == 0);
                [(grade, self.base(grade) + spare), (other, self.base(other))]
            }
            Kind::Measurement { stops, references, .. } => nearest_grades(references, stops[vertex]),
        }
    }

    /// The sum of `values` times the beliefs at a vertex, less a part that is the same at all of them.
    pub fn score(&self, vertex: usize, values: &[f64]) -> f64 {
        self.changes(vertex).iter().map(|&(grade, belief)| values[grade] * (belief - self.base(grade))).sum()
    }

    /// The vertex with the greatest [`score`](Self::score).
    pub fn best_vertex(&self, values: &[f64]) -> usize {
        let scores = (0..self.vertices()).map(|vertex| (vertex, self.score(vertex, values)));
        scores.max_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(vertex, _)| vertex)
    }

    /// Writes the beliefs at a vertex, and then an ignorance of 0.
    pub fn write_vertex(&self, vertex: usize, shares: &mut [f64]) {
        shares.iter_mut().enumerate().for_each(|(grade, share)| *share = self.base(grade));
        self.changes(vertex).into_iter().for_each(|(grade, belief)| shares[grade] = belief);
    }

    /// A vertex as it would be entered.
    pub fn judgement_at(&self, vertex: usize) -> Judgement {
        if let Kind::Measurement { stops, .. } = &self.kind {
            return Judgement::Measurement { lower: stops[vertex], upper: stops[vertex] };
        }
        let mut beliefs = vec![0.0; self.grades];
        self.write_vertex(vertex, &mut beliefs);
        Judgement::beliefs(beliefs)
    }

    /// Whether a draw is always one of the vertices.
    pub fn is_discrete(&self) -> bool {
        matches!(self.kind, Kind::Beliefs { lower, upper, .. } if lower == upper)
    }
}
