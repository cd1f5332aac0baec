//! The sentences around a scorecard's table.

use std::collections::HashSet;

use super::{is_gradual, lookup, per_unit};
use crate::base::{Condition, Rule, Test};
use crate::wording::conditions::{is_either, ramp};
use crate::wording::page::how_to_match;
use crate::wording::points::{given, reach};
use crate::wording::rules::target;
use crate::wording::{count, number, percent, printable, series, significant};
use crate::{Column, Definition, RuleBase, Table};

/// With more classes than this, their shares and the doubt in their totals are not listed.
const MOST_LISTED: usize = 8;

/// A probability as a percentage, with a decimal where a whole one would hide much.
pub fn chance(probability: f64) -> String {
    match probability.min(1.0 - probability) {
        ..0.0005 => (if probability < 0.5 { "<0.1%" } else { ">99.9%" }).into(),
        ..0.0995 => format!("{:.1}%", 100.0 * probability),
        _ => percent(probability),
    }
}

/// The classes that the page speaks of, each after its share, unless there are too many.
fn shares(base: &Definition, share: impl Fn(usize) -> Option<f64>) -> Option<String> {
    let classes =
        base.classes.iter().enumerate().filter(|(class, _)| base.positive.is_none_or(|it| it == *class));
    let said =
        classes.map(|(class, own)| Some(format!("{} {}", chance(share(class)?), printable(&own.name))));
    said.collect::<Option<Vec<_>>>().filter(|said| said.len() <= MOST_LISTED).map(|said| said.join(", "))
}

pub(super) fn introduction(base: &RuleBase) -> Vec<String> {
    let rows = base.trained_on.map(|trained| format!(", from {}", count(trained.rows, "row")));
    let learned = shares(base, |class| base.classes[class].share).map(|shares| format!(" ({shares})"));
    let mut sentences = vec![format!(
        "{} for {}, with {}{}{}.",
        count(base.rules.len(), "rule"),
        target(base),
        count(base.condition_count(), "condition"),
        rows.unwrap_or_default(),
        learned.unwrap_or_default()
    )];
    if base.mentioned().next().is_none() {
        let finding = match base.trained_on {
            Some(_) => format!("Nothing was found that predicts {}", target(base)),
            None => "No rule has a condition".into(),
        };
        let blank = Table::new([("", Column::numbers(vec![f64::NAN]))]).ok();
        let answer = match base.quantity() {
            Some(_) => blank.and_then(|it| base.estimates(&it).ok()).map(|it| significant(it[0], 4)),
            None => blank
                .and_then(|it| base.probabilities(&it).ok())
                .and_then(|it| shares(base, |class| Some(it[class]))),
        };
        let answer = answer.map(|it| format!(": {it}"));
        sentences
            .push(format!("{finding}, so every case gets the same answer{}.", answer.unwrap_or_default()));
        return sentences;
    }
    sentences.push(lookup::meaning(base).unwrap_or_else(|| match base.positive {
        Some(class) => format!("Add up the points. 10 points double the odds of {}.", outcome(base, class)),
        None => "Add up the points for each class. 10 points double its odds against any other.".into(),
    }));
    sentences
}

/// A class with its target, since a name such as "1" or "yes" says nothing alone.
pub fn outcome(base: &Definition, class: usize) -> String {
    let name = printable(&base.classes[class].name);
    if base.target.is_empty() { name.into() } else { format!("{} = {name}", target(base)) }
}

pub(in crate::wording) fn method(base: &Definition) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    if base.mentioned().next().is_some() {
        let opening = if base.has_grades() { "Add up" } else { "Add to the start" };
        steps.push(format!("{opening} each rule's points times its match, which is from 0 to 1."));
        let mut seen = HashSet::new();
        if !base.rules.iter().filter_map(Rule::sole_attribute).all(|attribute| seen.insert(attribute)) {
            steps.push("An attribute's rules add up: count every one that matches.".into());
        }
        steps.extend(
            base.scored_class().is_none().then(|| "A class that a line does not name gets 0 from it.".into()),
        );
        let mut kinds: Vec<(u8, String)> = Vec::new();
        for condition in base.rules.iter().flat_map(|rule| &rule.conditions) {
            let kind = matching(base, condition).filter(|new| kinds.iter().all(|old| old.0 != new.0));
            kinds.extend(kind);
        }
        kinds.sort();
        steps.extend(kinds.into_iter().map(|(_, step)| step));
        if base.rules.iter().any(|rule| per_unit(base, rule).is_some()) {
            steps.push(
                "Per unit is a shortcut: add it for each unit past the first value, up to the rule's points."
                    .into(),
            );
        }
        steps.push(
            "For a missing value or a new category, add the points for \"not known\" in place of that attribute's \
             own rules."
                .into(),
        );
    }
    if base.rules.iter().any(|rule| rule.conditions.len() > 1) {
        steps.push(
            "Under Together, multiply the matches of a rule's conditions. A value that is not known matches by \
             the figure beside its condition."
                .into(),
        );
    }
    if let Some(last) = lookup::last_steps(base) {
        return [steps, last].concat();
    }
    steps.push(match base.positive {
        Some(_) => "The probability is 1 / (1 + 2^(-total / 10)).".into(),
        None => {
            "A class weighs 2^(-behind / 10), where behind is how far its total is below the greatest. Its \
                 probability is its weight over the sum of the weights."
                .into()
        }
    });
    steps
}

/// How a condition is matched, unless that is plain, with a number for its kind.
fn matching(base: &Definition, condition: &Condition) -> Option<(u8, String)> {
    let general = |kind| Some((kind, how_to_match(&condition.test)?.into()));
    let Test::Trapezoid(shape) = &condition.test else { return general(4) };
    let Some((none, all)) = ramp(shape) else { return general(3).filter(|_| is_gradual(base, condition)) };
    let (is_rising, none, all) = (none < all, number(none), number(all));
    if is_either(&base.attributes[condition.attribute], shape) {
        return Some((
            2,
            format!(
                "\"{all} (not {none})\" matches fully at {all}, not at all at {none}, and in part between."
            ),
        ));
    }
    let (way, before, after) =
        if is_rising { ("Rising", "below", "above") } else { ("Falling", "above", "below") };
    let step = format!(
        "\"{way} from {none} to {all}\" matches 0 at {none} or {before}, 1 at {all} or {after}, and in proportion between."
    );
    Some((u8::from(!is_rising), step))
}

pub(super) fn notes(base: &Definition) -> Vec<String> {
    let conditional = || base.rules.iter().filter(|rule| !rule.conditions.is_empty());
    let gaps = || base.attributes.iter().filter_map(|attribute| attribute.not_known.as_ref()?.gaps);
    let learned = |rule: &Rule| rule.support.is_some() || rule.found.is_some();
    let mut notes: Vec<String> = Vec::new();
    if conditional().any(learned) {
        notes.push("Learned points show association, given the other rules. They do not show cause.".into());
    }
    if conditional().any(|rule| learned(rule) && rule.points.iter().any(|it| it.lower < it.upper)) {
        notes.push("A learned interval is a 90% one for the points, taking the conditions as given.".into());
    }
    if conditional().any(learned) {
        notes.push(
            "\"Not known\" stands for a usual value, unless it says that the gap is itself evidence.".into(),
        );
    }
    if conditional().any(|rule| rule.found.is_some()) || gaps().any(|gaps| gaps.found.is_some()) {
        notes.push("Refits: how often it was found again when a part of the rows was left out.".into());
    }
    if conditional().any(|rule| rule.support.is_some()) || gaps().next().is_some() {
        notes.push("Rows: the training rows that it matches, each counted by its match.".into());
    }
    for rule in base
        .rules
        .iter()
        .filter(|rule| rule.conditions.is_empty() && base.has_typical_case() && !base.has_grades())
    {
        let doubt = |(class, points): (usize, _)| {
            let name = if base.scored_class().is_some() {
                String::new()
            } else {
                format!(" for {}", printable(&base.classes[class].name))
            };
            Some(reach(points)? + &name)
        };
        let doubts: Vec<String> = given(base, &rule.points).into_iter().filter_map(doubt).collect();
        if (1..=MOST_LISTED).contains(&doubts.len()) {
            notes.push(format!("The total of a typical case is uncertain by {}.", series(&doubts, "and")));
        }
    }
    notes
}
