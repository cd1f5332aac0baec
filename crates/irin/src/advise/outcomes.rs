//! What measuring an imprecise input might show.

use crate::base::{Attribute, Domain, unassigned};
use crate::infer::{Feed, Input};
use crate::simd::LANES;

/// An exact value, with its chance.
pub(crate) type Outcome = (Input<'static>, f64);

/// Lists the values that the unknown part of an input stands for in inference, with chances that sum to 1.
pub(crate) fn likely(attribute: &Attribute, feed: &Feed, input: Input<'_>, outcomes: &mut Vec<Outcome>) {
    let evenly = |(lower, upper): (f64, f64)| {
        let parts = (0..LANES).map(|index| (index as f64 + 0.5) / LANES as f64);
        parts.map(move |part| (Input::Number(lower * (1.0 - part) + upper * part), 1.0))
    };
    outcomes.clear();
    match (input, &attribute.domain) {
        (Input::Interval(lower, upper), _) => outcomes.extend(evenly(attribute.close_interval(lower, upper))),
        (_, Domain::Categorical { categories, shares }) => {
            let share = |level: usize| shares.get(level).copied().unwrap_or(1.0);
            outcomes.extend((0..categories.len()).map(|level| (Input::Level(level), share(level))));
        }
        (Input::Belief(_), Domain::Numeric { levels, .. }) => {
            outcomes.extend((0..levels.len()).map(|level| (Input::Level(level), 1.0)));
        }
        (_, Domain::Numeric { quantiles, .. }) if !quantiles.is_empty() => {
            outcomes.extend(quantiles.iter().map(|&value| (Input::Number(value), 1.0)));
        }
        _ => outcomes.extend(evenly(attribute.span().unwrap_or_else(|| {
            // Only the conditions tell of the scale, so look a little beyond their thresholds.
            let mut corners = Vec::new();
            feed.corners_within(input.ends(), &mut corners);
            let (least, most) = corners.first().zip(corners.last()).map_or((0.0, 0.0), |(&a, &b)| (a, b));
            let margin = if least < most { most / 4.0 - least / 4.0 } else { least.abs().max(1.0) / 2.0 };
            (least - margin, most + margin)
        }))),
    }
    let total: f64 = outcomes.iter().map(|(_, chance)| chance).sum();
    outcomes.iter_mut().for_each(|(_, chance)| *chance /= total);
}

/// The degrees of a belief once its unassigned part has taken a value.
pub(super) fn resolved(known: &[f64], value: Input<'static>) -> impl Iterator<Item = f64> {
    let share = move |level| if value == Input::Level(level) { unassigned(known) } else { 0.0 };
    known.iter().enumerate().map(move |(level, degree)| degree + share(level))
}

/// Adds, with no chance, the numbers at which an answer is most likely to be extreme: the ends of the input's
/// range, the corners of the conditions and the levels.
pub(super) fn add_extremes(
    attribute: &Attribute,
    feed: &Feed,
    input: Input<'_>,
    outcomes: &mut Vec<Outcome>,
) {
    let Domain::Numeric { levels, .. } = &attribute.domain else { return };
    if matches!(input, Input::Belief(_)) {
        return;
    }
    let (mut corners, (lower, upper)) = (Vec::new(), input.ends());
    feed.breakpoints_within((lower, upper), &mut corners);
    let numbers = corners.into_iter().chain(levels.iter().map(|level| level.value));
    let inside = numbers.filter(|number| number.is_finite() && (lower..=upper).contains(number));
    outcomes.extend(inside.map(|number| (Input::Number(number), 0.0)));
}
