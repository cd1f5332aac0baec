//! A hash of all that decides a base's probabilities.

use super::{Attribute, Condition, Definition, Domain, Points, Rule, Test};
use crate::table::{hash_text, mix};

impl Definition {
    /// Changes with anything that could change a probability, whether by the editor or by hand. Ids, notes, locks,
    /// the points' intervals and the order of rules and attributes play no part.
    ///
    /// Saved models hold the result, so it must stay the same from one version to the next.
    pub fn fingerprint(&self) -> u64 {
        let quantity = self.quantity().map(|it| mix(hash_text(it.scale.name()) ^ numbers(it.never_below)));
        quantity.unwrap_or(0)
            ^ in_order([
                in_order(self.classes.iter().map(|class| hash_text(&class.name))),
                self.positive.map_or(0, |class| class as u64 + 1),
                hash_text(self.activation.name()),
                hash_text(self.combination.name()),
                in_any_order(self.mentioned().map(|(_, own)| attribute(own))),
                in_any_order(self.rules.iter().map(|own| rule(self, own))),
            ])
    }
}

fn in_order(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(1, |state, hash| mix(state ^ hash))
}

fn in_any_order(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.map(mix).fold(0, u64::wrapping_add)
}

/// In single precision, since a spreadsheet may drop a number's last digits.
fn numbers(numbers: impl IntoIterator<Item = f64>) -> u64 {
    in_order(numbers.into_iter().map(|number| u64::from((number as f32 + 0.0).to_bits())))
}

fn points(points: &[Points]) -> u64 {
    numbers(points.iter().map(|points| points.value))
}

fn attribute(attribute: &Attribute) -> u64 {
    let domain = match &attribute.domain {
        Domain::Numeric { levels, quantiles, .. } => {
            [numbers(levels.iter().map(|level| level.value)), numbers(quantiles.iter().copied())]
        }
        Domain::Categorical { categories, shares } => {
            [in_order(categories.iter().map(|name| hash_text(name))), numbers(shares.iter().copied())]
        }
    };
    let not_known = attribute.not_known.as_ref().map_or(0, |own| points(&own.points));
    in_order([hash_text(&attribute.name), numbers([attribute.weight]), in_order(domain), not_known])
}

fn rule(base: &Definition, rule: &Rule) -> u64 {
    let beliefs = match base.combination {
        super::Combination::Beliefs => numbers(rule.belief.iter().copied()),
        super::Combination::Ends => numbers(rule.lower.iter().chain(&rule.upper).copied()),
    };
    in_order([
        in_any_order(rule.conditions.iter().map(|own| condition(base, own))),
        beliefs,
        points(&rule.points),
        numbers([rule.weight].into_iter().chain(rule.reliability)),
    ])
}

fn condition(base: &Definition, condition: &Condition) -> u64 {
    let side = |ends: Option<(f64, f64)>| numbers(ends.into_iter().flat_map(|(from, to)| [from, to]));
    let test = match &condition.test {
        Test::Trapezoid(shape) => [1, side(shape.rise), side(shape.fall)],
        Test::Level(level) => [2, *level as u64, 0],
        Test::Categories(members) => [3, in_any_order(members.iter().map(|&member| member as u64)), 0],
        Test::Likeness { lower, upper } => {
            [4, numbers(lower.iter().copied()), numbers(upper.iter().copied())]
        }
    };
    let name = base.attributes.get(condition.attribute).map_or(0, |own| hash_text(&own.name));
    in_order([name, in_order(test), numbers(condition.weight)])
}
