//! A rule's points, in words.

use super::{number, printable, signed};
use crate::Definition;
use crate::base::{Found, Points, Rule};

/// The classes that have points or an interval, with those. If there are none, or they are the steps of grades, it is the
/// [scored class](Definition::scored_class).
pub(super) fn given(base: &Definition, points: &[Points]) -> Vec<(usize, Points)> {
    if is_step(base, points) {
        return vec![(1, points[1])];
    }
    let mut given: Vec<_> = points.iter().copied().enumerate().filter(|(_, it)| !it.is_zero()).collect();
    given.extend(base.scored_class().filter(|_| given.is_empty()).map(|class| (class, Points::default())));
    given
}

fn is_step(base: &Definition, points: &[Points]) -> bool {
    base.has_grades() && points.get(1).is_some_and(|&step| base.points_for(step) == points)
}

/// The interval of some points, as in "46 to 64", unless they are exact.
pub fn interval(points: Points) -> Option<String> {
    (points.lower < points.upper).then(|| format!("{} to {}", number(points.lower), number(points.upper)))
}

/// How far an interval reaches from its points, as in "±3" or "-2 to +3", unless they are exact.
pub(super) fn reach(points: Points) -> Option<String> {
    let Points { lower, upper, .. } = points.moved_to(0.0);
    let even = || format!("±{}", number(upper));
    (lower < upper)
        .then(|| if lower == -upper { even() } else { format!("{} to {}", signed(lower), signed(upper)) })
}

/// How often the refits found something, as in "7 of 10".
pub fn refits(found: Found) -> String {
    format!("{} of {}", found.times, found.of)
}

/// Points for each class on one line, as in "diabetic +55 points (46 to 64)".
pub fn class_points(base: &Definition, points: &[Points]) -> String {
    listed(base, points, interval)
}

pub(super) fn conclusion(base: &Definition, rule: &Rule) -> String {
    if rule.conditions.is_empty() && base.has_typical_case() {
        return listed(base, &rule.points, |points| Some(reach(points)? + " for a typical case"));
    }
    class_points(base, &rule.points)
}

fn listed(base: &Definition, points: &[Points], doubt: fn(Points) -> Option<String>) -> String {
    let is_step = is_step(base, points);
    let term = |(index, (class, points)): (usize, (usize, Points))| {
        let unit = match index {
            0 if points.value.abs() == 1.0 => " point",
            0 => " points",
            _ => "",
        };
        let doubt = doubt(points).map(|doubt| format!(" ({doubt})")).unwrap_or_default();
        let name = if is_step {
            "each grade over the one below".into()
        } else {
            printable(&base.classes[class].name)
        };
        format!("{name} {}{unit}{doubt}", signed(points.value))
    };
    let mut given = given(base, points);
    given.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let terms: Vec<_> = given.into_iter().enumerate().map(term).collect();
    if terms.is_empty() { "no points".into() } else { terms.join(", ") }
}

/// Limits on points, as in "at least +5 points".
pub(super) fn limits(limits: (f64, f64)) -> String {
    match limits {
        (f64::NEG_INFINITY, f64::INFINITY) => "any points".into(),
        (least, f64::INFINITY) => format!("at least {} points", signed(least)),
        (f64::NEG_INFINITY, most) => format!("at most {} points", signed(most)),
        (least, most) => format!("from {} to {} points", signed(least), signed(most)),
    }
}
