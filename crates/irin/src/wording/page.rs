//! A whole base as a page: its rules, its attributes, and how to work it by hand.

use std::fmt::{self, Display, Formatter};

use super::rules::{rule_with_margin, target};
use super::text::wrap;
use super::{WIDTH, count, number, percent, printable, series, significant};
use crate::base::{Activation, Attribute, Combination, Domain, Test};
use crate::{Definition, RuleBase};

/// Longer ids do not push the other rules to the right.
const WIDEST_MARGIN: usize = 12;

impl Display for RuleBase {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let size = [count(self.rules.len(), "rule"), count(self.condition_count(), "condition")];
        write!(out, "{} for {}, with {}", size[0], target(self), size[1])?;
        let widths = self.rules.iter().map(|rule| printable(&rule.id).chars().count());
        let margin = widths.filter(|&width| width <= WIDEST_MARGIN).max().unwrap_or(0);
        for rule in &self.rules {
            write!(out, "\n\n{}", rule_with_margin(self, rule, margin))?;
        }
        for section in [utilities(self), levels(self), weights(self), importances(self)].into_iter().flatten()
        {
            write!(out, "\n\n{section}")?;
        }
        write!(out, "\n\n{}", wrap(method(self).split(' '), WIDTH).join("\n"))
    }
}

/// A heading over names with what is said of each, or nothing if there are none.
fn section<'n>(heading: &str, entries: impl IntoIterator<Item = (&'n String, String)>) -> Option<String> {
    let entries: Vec<_> = entries.into_iter().map(|(name, said)| (printable(name), said)).collect();
    let width = entries.iter().map(|(name, _)| name.chars().count()).max()?.min(WIDTH);
    let lines = entries.iter().map(|(name, said)| format!("\n  {name:width$}  {said}"));
    Some(lines.fold(heading.into(), |section: String, line| section + &line))
}

fn used(base: &Definition) -> impl Iterator<Item = &Attribute> {
    base.attributes
        .iter()
        .zip(base.used_attributes())
        .filter_map(|(attribute, used)| used.then_some(attribute))
}

fn utilities(base: &Definition) -> Option<String> {
    section("Utilities", base.classes.iter().filter_map(|class| Some((&class.name, number(class.utility?)))))
}

fn levels(base: &Definition) -> Option<String> {
    let digits = if base.combination == Combination::Ends { 6 } else { 15 };
    let entries = used(base).filter_map(|attribute| {
        let Domain::Numeric { levels, .. } = &attribute.domain else { return None };
        let term = |name, value| format!("{} {}", printable(name), significant(value, digits));
        let terms: Vec<_> = levels.iter().map(|level| term(&level.name, level.value)).collect();
        (!terms.is_empty()).then(|| (&attribute.name, terms.join(", ")))
    });
    section("Levels", entries)
}

fn weights(base: &Definition) -> Option<String> {
    // Where ends are combined, each rule lists the attribute weights itself.
    let shown = base.combination == Combination::Beliefs && is_weighted(base);
    let entries = base.attributes.iter().map(|attribute| (&attribute.name, number(attribute.weight)));
    section("Attribute weights", entries.filter(|_| shown))
}

fn is_weighted(base: &Definition) -> bool {
    let mut conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
    base.attributes.windows(2).any(|pair| pair[0].weight != pair[1].weight)
        || conditions.any(|condition| condition.weight.is_some())
}

fn importances(base: &Definition) -> Option<String> {
    let mut shares: Vec<_> = used(base).filter_map(|it| Some((&it.name, it.importance?))).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    section("Importance", shares.into_iter().map(|(name, share)| (name, format!("{:>4}", percent(share)))))
}

/// What a reader needs, beyond the numbers above it, to reach the base's output for exact inputs.
fn method(base: &Definition) -> String {
    let any =
        |is: fn(&Test) -> bool| base.rules.iter().flat_map(|rule| &rule.conditions).any(|it| is(&it.test));
    let kinds = [
        (
            any(|test| matches!(test, Test::Trapezoid(_))),
            "a range's match runs straight from 0 to 1 between the values shown",
        ),
        (
            any(|test| matches!(test, Test::Level(_))),
            "a level's match falls straight from 1 at its value to 0 at its neighbours'",
        ),
        (
            any(|test| matches!(test, Test::Likeness { .. })),
            "a value is shared between its two nearest levels, and its match to a distribution is 1 minus the \
             root mean square of its differences from all the interval ends",
        ),
    ];
    let mut matching: Vec<String> = kinds.iter().filter(|kind| kind.0).map(|kind| kind.1.into()).collect();
    let powers =
        if is_weighted(base) { ", each to the power of its attribute weight over the largest" } else { "" };
    matching.push(format!("a rule's match is the product of its conditions'{powers}"));

    let (activation, default) = match base.activation {
        Activation::Absolute => ("weight × match", "weight"),
        Activation::Normalised => ("weight × match, over the sum of that for all rules", "w"),
    };
    let stated = base.rules.iter().any(|rule| rule.reliability.is_some());
    let reliability = if stated { format!("reliability, or else {default}") } else { default.into() };
    let scores = match base.combination {
        Combination::Beliefs => {
            "With products taken over the rules, let Q = ∏(1 − r + w × unknown). A class scores \
             ∏(1 − r + w × (unknown + belief)) − Q, and ignorance scores Q − ∏(1 − r). Scale the scores to sum \
             to 1, and share the ignorance equally, to get the probabilities."
        }
        Combination::Ends => {
            "With products taken over the rules, a class scores ∏(1 − r + w × belief) − ∏(1 − r). Scale the \
             scores to sum to 1. Do this with the lower ends and with the upper ends, and average the two."
        }
    };
    format!(
        "By hand: {}. Each rule has w = {activation}, and r = {reliability}. {scores}",
        series(&matching, "and")
    )
}
