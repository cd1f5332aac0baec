//! An attribute's own ramps, as the pieces of one curve. They never overlap, so each one's slope is the curve's.

use super::Change;
use super::conditions::offered_knots;
use super::expansion::Expansion;
use super::profile::{Profile, Replacement};
use crate::learn::compact::features::{Feature, Literal, Shape};
use crate::learn::compact::model::Conjunction;
use crate::learn::compact::prices::Prices;
use crate::learn::compact::vector::Vector;

/// A rule of one ramp.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    attribute: usize,
    from: usize,
    to: usize,
}

impl Piece {
    fn of(conjunction: &[Literal]) -> Option<Self> {
        let &[Literal { attribute, shape: Shape::Ramp(from, to), .. }] = conjunction else { return None };
        Some(Self { attribute, from, to })
    }

    fn shape(self) -> Shape {
        Shape::Ramp(self.from, self.to)
    }

    fn conjunction(self) -> Conjunction {
        vec![Literal::new(self.attribute, self.shape())]
    }

    fn width(self, features: &[Feature]) -> f64 {
        let positions = &features[self.attribute].positions;
        f64::from(positions[self.to]) - f64::from(positions[self.from])
    }
}

/// The same score, with each term once, and overlapping ramps cut at each other's ends.
pub fn without_overlaps(features: &[Feature], terms: Vec<(Conjunction, f64)>) -> Vec<(Conjunction, f64)> {
    let pieces: Vec<Piece> = terms.iter().filter_map(|term| Piece::of(&term.0)).collect();
    let mut all: Vec<(Conjunction, f64)> = Vec::with_capacity(terms.len());
    let mut add =
        |conjunction: Conjunction, coefficient: f64| match all.iter_mut().find(|it| it.0 == conjunction) {
            Some(present) => present.1 += coefficient,
            None => all.push((conjunction, coefficient)),
        };
    for (conjunction, coefficient) in terms {
        let Some(whole) = Piece::of(&conjunction) else {
            add(conjunction, coefficient);
            continue;
        };
        let ends = pieces.iter().filter(|it| it.attribute == whole.attribute).flat_map(|it| [it.from, it.to]);
        let mut cuts: Vec<usize> = ends.filter(|end| (whole.from..=whole.to).contains(end)).collect();
        cuts.sort_unstable();
        cuts.dedup();
        for part in cuts.windows(2).map(|ends| Piece { from: ends[0], to: ends[1], ..whole }) {
            add(part.conjunction(), coefficient * part.width(features) / whole.width(features));
        }
    }
    all
}

/// Each pair of a score's pieces that follow each other on an attribute, with their positions among its terms.
pub fn neighbours(expansion: &Expansion<'_>) -> Vec<[(Piece, usize); 2]> {
    let terms = expansion.score.terms.iter().zip(0..);
    let mut pieces: Vec<_> =
        terms.filter_map(|(term, at)| Some((Piece::of(&term.conjunction)?, at))).collect();
    pieces.sort_unstable();
    pieces
        .array_windows()
        .filter(|[first, second]| first.0.attribute == second.0.attribute)
        .copied()
        .collect()
}

/// Two ways to change neighbouring pieces: to straighten them into one, and to bend them at another knot. Their
/// gains do not yet allow for prices.
pub fn rebend(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    [(first, one), (second, other)]: [(Piece, usize); 2],
) -> Vec<Change> {
    let (features, coefficients) = (&expansion.cases.features, &expansion.score.coefficients);
    let (whole, attribute) = (Piece { to: second.to, ..first }, first.attribute);
    let rise = coefficients[one] + coefficients[other];
    let change = |added: &[(Piece, f64)], gain: f64| {
        let added = added.iter().map(|&(piece, coefficient)| (piece.conjunction(), coefficient)).collect();
        Change { removed: vec![one, other], added, gain }
    };
    // The pieces are straight when their slopes are equal.
    let mut constraint = vec![0.0; coefficients.len()];
    let bend = coefficients[one] / first.width(features) - coefficients[other] / second.width(features);
    (constraint[one], constraint[other]) =
        (1.0 / (first.width(features) * bend), -1.0 / (second.width(features) * bend));
    if !constraint[one].is_finite() {
        return vec![change(&[(whole, rise)], 0.0)];
    }
    let mut changes =
        vec![change(&[(whole, rise)], -0.5 / expansion.sample.factor.variance(constraint.clone()))];
    if first.to < second.from {
        return changes;
    }

    let mut knots = offered_knots(expansion, prices, attribute, &[first.to]);
    knots.retain(|knot| (whole.from..=whole.to).contains(knot));
    let old = Replacement { factor: Vector::filled(expansion.rows(), 1.0), rest: None, constraint };
    let profile = Profile::new(expansion, attribute, &knots, Some(&old));
    let bent = (1..knots.len() - 1).filter(|&at| knots[at] != first.to).map(|at| {
        let lower = Piece { to: knots[at], ..whole };
        let ridge = prices.ridge * prices.stiffness(attribute, &lower.shape());
        let gain = profile.ramp(0, at, ridge, |present| prices.overlap(attribute, &lower.shape(), present));
        (gain.nats - prices.unpaid_knot(attribute, knots[at]), lower, gain)
    });
    if let Some((_, lower, gain)) = bent.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let (upper, share) =
            (Piece { from: lower.to, ..whole }, lower.width(features) / whole.width(features));
        let straight = rise - gain.coefficient;
        changes.push(change(
            &[(lower, gain.coefficient + share * straight), (upper, (1.0 - share) * straight)],
            gain.nats,
        ));
    }
    changes
}
