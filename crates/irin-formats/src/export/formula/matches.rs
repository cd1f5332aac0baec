//! How well an input meets a condition.

use irin::base::{Attribute, Test, Trapezoid};

use super::{Check, Expression};

/// The match of the input at this position, which is `if_missing` where that is not known. A likeness has its own.
pub fn matched(input: usize, attribute: &Attribute, test: &Test, if_missing: f64) -> Expression {
    let known = match (attribute.shape(test), test) {
        (Some(shape), _) => trapezoid(input, shape),
        (_, Test::Likeness { lower, upper }) => return likeness(input, attribute, lower, upper),
        (_, Test::Categories(members)) if !members.is_empty() => {
            Check::Among(input, members.clone()).choose(1.0, 0.0)
        }
        (_, &Test::Level(member)) => Check::Among(input, vec![member]).choose(1.0, 0.0),
        _ => 0.0.into(),
    };
    Check::Missing(input).choose(if_missing, known)
}

/// No difference is taken outside a slope, so no value can overflow.
fn trapezoid(input: usize, shape: Trapezoid) -> Expression {
    let x = || Expression::Input(input);
    let mut matched = Expression::from(1.0);
    if let Some((full, to)) = shape.fall {
        let slope = (Expression::from(to) - x()) / width(full, to);
        matched = match full < to {
            true => x().is(">=", to).choose(0.0, x().is(">", full).choose(slope, matched)),
            false => x().is(">", to).choose(0.0, matched),
        };
    }
    if let Some((from, full)) = shape.rise {
        let slope = (x() - from) / width(from, full);
        matched = match from < full {
            true => x().is("<=", from).choose(0.0, x().is("<", full).choose(slope, matched)),
            false => x().is("<", from).choose(0.0, matched),
        };
    }
    matched
}

/// A side's width, without the noise that makes 0.3 - 0.1 into 0.19999999999999998.
fn width(first: f64, second: f64) -> f64 {
    irin::wording::significant(second - first, 14).parse().unwrap_or(second - first)
}

/// The IRIN paper's equation 5. A missing value is the interval from 0 to 1 on every level.
fn likeness(input: usize, attribute: &Attribute, lower: &[f64], upper: &[f64]) -> Expression {
    let levels = lower.len() as f64;
    let ends =
        || lower.iter().zip(upper).map(|(&lower, &upper)| (lower.midpoint(upper), (upper - lower) / 2.0));
    let membership = |level: usize| matched_level(input, attribute, level);
    let centres = ends().enumerate().map(|(level, (centre, _))| (membership(level) - centre).power(2.0));
    let squares = Expression::sum(centres) + ends().map(|(_, radius)| radius * radius).sum::<f64>();
    let if_missing: f64 =
        ends().map(|(centre, radius)| (0.5 - centre).powi(2) + (0.5 - radius).powi(2)).sum();
    // The root is at most 1 but for rounding, and a match below 0 could not be raised to a power.
    let known = Expression::from(1.0) - (squares / levels).call("SQRT");
    Check::Missing(input).choose((1.0 - (if_missing / levels).sqrt()).max(0.0), known.call("ABS"))
}

fn matched_level(input: usize, attribute: &Attribute, level: usize) -> Expression {
    match attribute.level_shape(level) {
        Some(shape) => trapezoid(input, shape),
        None => Check::Among(input, vec![level]).choose(1.0, 0.0),
    }
}
