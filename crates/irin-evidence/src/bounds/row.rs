//! The beliefs that one interval piece could have.

use crate::evidence::ROUNDING;
use crate::state::Piece;

/// How far from 1 the shares of a vertex may sum.
const VERTEX_TOLERANCE: f64 = 1e-14;
/// The most steps spent listing one row's vertices. It covers any row of ten grades.
const VERTEX_STEPS: usize = 20_000;
/// The most open intervals in a row whose vertices are listed. It bounds the recursion.
const VERTEX_INTERVALS: usize = 128;

/// Intervals for a piece's shares (its beliefs, then its ignorance), which sum to 1. Every end can be reached.
#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub weight: f64,
    pub reliability: f64,
}

impl Row {
    pub fn new(lower: Vec<f64>, upper: Vec<f64>, weight: f64, reliability: f64) -> Self {
        let mut row = Self { lower, upper, weight, reliability };
        row.tighten();
        row
    }

    pub fn grades(&self) -> usize {
        self.lower.len() - 1
    }

    pub fn piece<'a>(&self, shares: &'a [f64]) -> Piece<'a> {
        Piece::from_shares(shares, self.weight, self.reliability)
    }

    /// The total width of the intervals.
    pub fn width(&self) -> f64 {
        self.upper.iter().zip(&self.lower).map(|(upper, lower)| upper - lower).sum()
    }

    /// What is left to share out above the lower ends.
    pub fn spare(&self) -> f64 {
        (1.0 - self.lower.iter().sum::<f64>()).min(self.width()).max(0.0)
    }

    /// Narrows each interval to what the others allow, but not by a mere rounding error.
    fn tighten(&mut self) {
        let spare = self.spare();
        let excess = self.width() - spare;
        for (lower, upper) in self.lower.iter_mut().zip(&mut self.upper) {
            let (least, most) = (*upper - excess, *lower + spare);
            if spare <= ROUNDING {
                *upper = *lower;
            } else if excess <= ROUNDING {
                *lower = *upper;
            } else {
                *lower = if least > *lower + ROUNDING { least } else { *lower };
                *upper = upper.min(most).max(*lower);
            }
        }
    }

    /// Fixes one share at an end of its interval.
    pub fn pin(&mut self, share: usize, at_upper: bool) {
        let value = if at_upper { self.upper[share] } else { self.lower[share] };
        (self.lower[share], self.upper[share]) = (value, value);
        self.tighten();
    }

    /// The point that lies the same fraction of the way along every interval.
    pub fn centre(&self) -> Vec<f64> {
        let fraction = self.spare() / self.width().max(f64::MIN_POSITIVE);
        self.lower.iter().zip(&self.upper).map(|(lower, upper)| lower + fraction * (upper - lower)).collect()
    }

    /// Writes the vertex with the greatest total score. `order` is scratch space that lists every share.
    pub fn best_vertex(&self, scores: &[f64], order: &mut [usize], shares: &mut [f64]) {
        order.sort_unstable_by(|&left, &right| scores[right].total_cmp(&scores[left]));
        let mut spare = self.spare();
        for &share in &*order {
            let added = spare.min(self.upper[share] - self.lower[share]);
            shares[share] = self.lower[share] + added;
            spare = if spare - added > ROUNDING { spare - added } else { 0.0 };
        }
    }

    /// Every vertex, one after another, unless there are too many to list.
    pub fn vertices(&self) -> Option<Vec<f64>> {
        let open: Vec<usize> =
            (0..self.lower.len()).filter(|&share| self.upper[share] > self.lower[share]).collect();
        let mut walk = Walk { row: self, shares: self.lower.clone(), found: Vec::new(), steps: 0 };
        let listed = open.len() <= VERTEX_INTERVALS && walk.visit(&open, self.spare(), self.width(), None);
        (listed && !walk.found.is_empty()).then_some(walk.found)
    }
}

/// At a vertex every share is at an end of its interval, but for at most one, which takes what is left.
struct Walk<'a> {
    row: &'a Row,
    shares: Vec<f64>,
    found: Vec<f64>,
    steps: usize,
}

impl Walk<'_> {
    /// Places `spare` among the `open` shares and the `between` one, which have `room` for that much in all.
    /// Returns false once the steps run out.
    fn visit(&mut self, open: &[usize], spare: f64, room: f64, between: Option<usize>) -> bool {
        self.steps += 1;
        // A share that is between its ends must be clear of both, or the vertex would be listed twice.
        let margin = if between.is_some() { VERTEX_TOLERANCE } else { -2.0 * VERTEX_TOLERANCE };
        if spare < margin || spare > room - margin {
            return true;
        }
        let Some((&share, open)) = open.split_first() else {
            let start = self.found.len();
            self.found.extend_from_slice(&self.shares);
            between.inspect(|share| self.found[start + share] += spare);
            return true;
        };
        let (lower, upper) = (self.row.lower[share], self.row.upper[share]);
        let width = upper - lower;
        self.shares[share] = upper;
        let listed = self.steps < VERTEX_STEPS && self.visit(open, spare - width, room - width, between);
        self.shares[share] = lower;
        listed
            && self.visit(open, spare, room - width, between)
            && (between.is_some() || self.visit(open, spare, room, Some(share)))
    }
}
