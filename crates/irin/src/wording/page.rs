//! A whole base as a page: its rules, its attributes, and how to work it by hand.

use std::fmt::{self, Display, Formatter};

use super::rules::{rule_with_margin, target};
use super::text::wrap;
use super::{WIDTH, count, number, percent, printable, significant};
use crate::base::{Activation, Combination, Domain, Test};
use crate::{Definition, RuleBase};

/// Longer ids do not push the other rules to the right.
const WIDEST_MARGIN: usize = 12;

impl Display for RuleBase {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut listings = scales(self).into_iter().chain([importances(self)]).filter_map(section);
        let opening = super::validation::opening(self);
        if let Some(mut scorecard) = self.scorecard() {
            scorecard.introduction.splice(1..1, opening);
            write!(out, "{scorecard}")?;
            return listings.try_for_each(|section| write!(out, "\n\n{section}"));
        }
        let size = [count(self.rules.len(), "rule"), count(self.condition_count(), "condition")];
        write!(out, "{} for {}, with {}", size[0], target(self), size[1])?;
        opening
            .iter()
            .flat_map(|it| wrap(it.split(' '), WIDTH))
            .try_for_each(|line| write!(out, "\n{line}"))?;
        let widths = self.rules.iter().map(|rule| printable(&rule.id).chars().count());
        let margin = widths.filter(|&width| width <= WIDEST_MARGIN).max().unwrap_or(0);
        for rule in &self.rules {
            write!(out, "\n\n{}", rule_with_margin(self, rule, margin))?;
        }
        for section in listings {
            write!(out, "\n\n{section}")?;
        }
        write_steps(out, BY_HAND, &method(self))
    }
}

pub(super) const BY_HAND: &str = "To work a case by hand";

/// Writes sentences under a heading, each from a new line. Nothing if there are none.
pub(super) fn write_steps(out: &mut Formatter<'_>, heading: &str, steps: &[String]) -> fmt::Result {
    if !steps.is_empty() {
        write!(out, "\n\n{heading}")?;
    }
    steps.iter().try_for_each(|step| write!(out, "\n  {}", wrap(step.split(' '), WIDTH - 4).join("\n    ")))
}

/// A heading over names, with what is said of each.
pub type Listing<'b> = (&'static str, Vec<(&'b String, String)>);

/// The knowledge, utilities, levels and attribute weights that a base has, which its rules do not repeat.
pub fn scales(base: &Definition) -> Vec<Listing<'_>> {
    [
        ("Declared, and kept by training and edits", super::knowledge(base)),
        utilities(base),
        levels(base),
        weights(base),
    ]
    .into_iter()
    .filter(|(_, entries)| !entries.is_empty())
    .collect()
}

fn listing<'b>(heading: &'static str, entries: impl Iterator<Item = (&'b String, String)>) -> Listing<'b> {
    (heading, entries.collect())
}

/// A listing as text, or nothing if it is empty.
fn section((heading, entries): Listing<'_>) -> Option<String> {
    let entries: Vec<_> = entries.into_iter().map(|(name, said)| (printable(name), said)).collect();
    let width = entries.iter().map(|(name, _)| name.chars().count()).max()?.min(WIDTH);
    let lines = entries.iter().map(|(name, said)| format!("\n  {name:width$}  {said}"));
    Some(lines.fold(heading.into(), |section: String, line| section + &line))
}

fn utilities(base: &Definition) -> Listing<'_> {
    listing("Utilities", base.classes.iter().filter_map(|class| Some((&class.name, number(class.utility?)))))
}

fn levels(base: &Definition) -> Listing<'_> {
    let digits = if base.combination == Combination::Ends { 6 } else { 15 };
    let entries = base.mentioned().filter_map(|(_, attribute)| {
        let Domain::Numeric { levels, .. } = &attribute.domain else { return None };
        let term = |name, value| format!("{} {}", printable(name), significant(value, digits));
        let terms: Vec<_> = levels.iter().map(|level| term(&level.name, level.value)).collect();
        (!terms.is_empty()).then(|| (&attribute.name, terms.join(", ")))
    });
    listing("Levels", entries)
}

fn weights(base: &Definition) -> Listing<'_> {
    // Where ends are combined, each rule lists the attribute weights itself.
    let shown = base.combination == Combination::Beliefs && is_weighted(base);
    let entries = base.attributes.iter().map(|attribute| (&attribute.name, number(attribute.weight)));
    listing("Attribute weights", entries.filter(|_| shown))
}

fn is_weighted(base: &Definition) -> bool {
    let mut conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
    base.attributes.windows(2).any(|pair| pair[0].weight != pair[1].weight)
        || conditions.any(|condition| condition.weight.is_some())
}

fn importances(base: &Definition) -> Listing<'_> {
    let mut shares: Vec<_> =
        base.mentioned().filter_map(|(_, it)| Some((&it.name, it.importance?))).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    listing("Importance", shares.into_iter().map(|(name, share)| (name, format!("{:>4}", percent(share)))))
}

/// What a reader needs, beyond the numbers above it, to reach the base's output for exact inputs.
pub fn method(base: &Definition) -> Vec<String> {
    if base.gives_points() {
        return super::scorecard::method(base);
    }
    let tests = base.rules.iter().flat_map(|rule| &rule.conditions).map(|condition| &condition.test);
    let mut steps = Vec::new();
    for step in tests.filter_map(how_to_match) {
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    steps.push(if is_weighted(base) {
        "Raise each match to its attribute's weight over the largest, and multiply for the rule's match."
    } else {
        "A rule's match is the product of its conditions' matches."
    });
    let (activation, default) = if base.activation == Activation::Normalised {
        ("its weight × its match, over the sum of these for all rules", "w")
    } else {
        ("its weight × its match", "its weight")
    };
    let stated = base.rules.iter().any(|rule| rule.reliability.is_some());
    let reliability = if stated { "its reliability, or else " } else { "" };
    let weights = format!("For each rule, w = {activation}, and r = {reliability}{default}.");
    steps.push(&weights);
    steps.extend(match base.combination {
        Combination::Beliefs => [
            "Multiplying over the rules, Q = ∏(1 − r + w × unknown), and ignorance scores Q − ∏(1 − r).",
            "A class scores ∏(1 − r + w × (belief + unknown)) − Q.",
            "Scale the scores to sum to 1, and share the ignorance equally to get the probabilities.",
        ],
        Combination::Ends => [
            "Multiplying over the rules, a class scores ∏(1 − r + w × belief) − ∏(1 − r).",
            "Score the lower ends of the beliefs, then the upper ends, and scale each set to sum to 1.",
            "The probabilities are the mean of the two sets.",
        ],
    });
    steps.into_iter().map(Into::into).collect()
}

pub(super) fn how_to_match(test: &Test) -> Option<&'static str> {
    match test {
        Test::Trapezoid(_) => {
            Some("A range's match runs in a straight line from 0 to 1 between the values shown.")
        }
        Test::Level(_) => {
            Some("A level's match falls in a straight line from 1 at its value to 0 at the next level's.")
        }
        Test::Likeness { .. } => Some(
            "Share a value between its two nearest levels. Its match to a distribution is 1 minus the root \
             mean square of the differences between those shares and both ends of each interval.",
        ),
        Test::Categories(_) => None,
    }
}
