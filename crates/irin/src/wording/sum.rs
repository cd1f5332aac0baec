//! The parts of an explanation that show how points add up.

use super::answer::{Section, bounds, places};
use super::{count, printable, signed};
use crate::Definition;
use crate::answer::Flag;
use crate::explain::{Departure, Explanation, Firing, Met, Reading, Totals};

/// The table of points shows at most this many rules, and sums the rest.
pub(super) const MOST_RULES: usize = 25;
/// The table of classes shows at most this many, the most probable.
const MOST_CLASSES: usize = 10;
/// The table of points has a column for every class only if there are at most this many.
const MOST_COLUMNS: usize = 4;
/// A longer condition is not spelled out.
const LONGEST_CONDITION: usize = 50;
/// Fewer points than this are not given as a reason.
const LEAST_REASON: f64 = 0.5;

pub(super) const NO_RULES: &str = "The model has no rule with conditions, so every case gets this answer.";

/// Points to one decimal, with their sign.
fn tenths(points: f64) -> String {
    let rounded = (points * 10.0).round() / 10.0 + 0.0;
    format!("{}{rounded:.1}", if rounded > 0.0 { "+" } else { "" })
}

/// The input or the joint rule behind a departure.
pub(super) fn source(inputs: &[Reading], departure: &Departure) -> String {
    match inputs.iter().find(|input| Some(&input.attribute) == departure.attribute.as_ref()) {
        Some(input) => format!("{} ({})", printable(&input.attribute), input.value),
        None => format!("rule {}", printable(departure.rule.as_deref().unwrap_or_default())),
    }
}

/// A rule's lines in a table of points: one for each condition, of which the first has its id and its figures.
pub(super) fn rule_lines(id: Option<&str>, conditions: &[Met], figures: Vec<String>) -> Vec<Vec<String>> {
    let cells = |met: &Met| {
        let text = match met.text.chars().count() {
            ..=LONGEST_CONDITION => met.text.clone(),
            _ => format!("{} is as in the rule", printable(&met.attribute)),
        };
        [text, met.value.clone(), places(met.matched)]
    };
    let mut first = vec![printable(id.unwrap_or_default()).into()];
    first.extend(conditions.first().map(cells).unwrap_or_default().into_iter().chain(figures));
    let further = conditions.iter().skip(1).map(|met| ["  &".into()].into_iter().chain(cells(met)).collect());
    [first].into_iter().chain(further).collect()
}

/// What spoke for the prediction, and what against it.
pub(super) fn reasons(base: &Definition, explanation: &Explanation, totals: &Totals) -> Vec<String> {
    let Explanation { answer, inputs, .. } = explanation;
    if answer.flags.contains(&Flag::NoRuleFired) {
        return vec![NO_RULES.into()];
    }
    let opening = if base.has_typical_case() { "Compared with a typical case, the" } else { "The" };
    let rival = totals.rival.filter(|_| totals.positive.is_none());
    let rival = rival.map(|class| printable(&base.classes[class].name));
    let sentence = |side: String, it: &Departure| {
        let source = source(inputs, it);
        format!(
            "{opening} strongest evidence {side} is {source}, by {}.",
            count(it.points.abs().round() as usize, "point")
        )
    };
    let sides = match rival {
        _ if totals.steps.is_some() => ["for a higher grade".into(), "for a lower grade".into()],
        Some(rival) => [format!("for it over {rival}"), format!("for {rival} over it")],
        None => ["for it".into(), "against it".into()],
    };
    let chief = [
        totals.departures.first().filter(|it| it.points >= LEAST_REASON),
        totals.departures.last().filter(|it| it.points <= -LEAST_REASON),
    ];
    let mut sentences: Vec<String> =
        sides.into_iter().zip(chief).filter_map(|(side, it)| Some(sentence(side, it?))).collect();
    sentences.extend(
        answer.flags.contains(&Flag::Conflict).then(|| "There is strong evidence on both sides.".into()),
    );
    sentences
}

pub(super) fn classes(Explanation { answer, .. }: &Explanation, totals: &Totals) -> Section {
    let names = answer.probability.names();
    let mut order: Vec<usize> = (0..names.len()).collect();
    if order.len() > MOST_CLASSES {
        order.sort_by(|&a, &b| {
            (b == answer.class).cmp(&(a == answer.class)).then(totals.total[b].total_cmp(&totals.total[a]))
        });
    }
    let (shown, rest) = order.split_at(order.len().min(MOST_CLASSES));
    let is_possible = |class: &usize| answer.possible.contains(&names[*class]);
    let row = |&class: &usize| {
        let has_total = totals.positive.is_none_or(|positive| positive == class);
        vec![
            printable(&names[class]).into(),
            if has_total { tenths(totals.total[class]) } else { String::new() },
            places(answer.probability[class]),
            bounds(answer.lower[class], answer.upper[class]),
            (if is_possible(&class) { "yes" } else { "no" }).into(),
        ]
    };
    let mut rows: Vec<_> = shown.iter().map(row).collect();
    if !rest.is_empty() {
        let probability = places(rest.iter().map(|&class| answer.probability[class]).sum());
        let possible = rest.iter().filter(|class| is_possible(class)).count().to_string();
        rows.push(vec![format!("{} more", rest.len()), String::new(), probability, String::new(), possible]);
    }
    if totals.steps.is_some() {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
        return Section::table(&["grade", "probability", "bounds", "possible"], rows);
    }
    Section::table(&["class", "total", "probability", "bounds", "possible"], rows)
}

/// Each rule's one figure, or its points for every class or, with many, for the prediction and its nearest rival.
pub(super) fn rule_table(Explanation { answer, rules, .. }: &Explanation, totals: &Totals) -> Section {
    let scored = totals.positive.or(totals.steps.map(|_| 1));
    let shown: Vec<usize> = match scored {
        Some(class) => vec![class],
        None if totals.total.len() <= MOST_COLUMNS => (0..totals.total.len()).collect(),
        None => [answer.class].into_iter().chain(totals.rival).collect(),
    };
    let added = |rule: &Firing, class: usize| rule.points.as_ref().map_or(0.0, |points| points[class]);
    let figures = |full: Option<String>, sum: &dyn Fn(usize) -> f64| -> Vec<String> {
        full.into_iter().chain(shown.iter().map(|&class| tenths(sum(class)))).collect()
    };
    let sums = |title: &str, sum: &dyn Fn(usize) -> f64| {
        rule_lines(Some(title), &[], figures(scored.map(|_| String::new()), sum))
    };
    // The grades' starts are in the page's table of totals.
    let counts = |rule: &&Firing| match totals.steps {
        Some(_) => !rule.conditions.is_empty(),
        None => scored.is_some() || shown.iter().any(|&class| added(rule, class) != 0.0),
    };
    let counted: Vec<&Firing> = rules.iter().filter(counts).collect();
    let (listed, rest) = counted.split_at(counted.len().min(MOST_RULES));
    let lines = |rule: &&Firing| {
        let full = scored.map(|class| signed((added(rule, class) / rule.matched * 1e6).round() / 1e6));
        let id = rule.position.map(|_| rule.id.as_str());
        rule_lines(id, &rule.conditions, figures(full, &|class| added(rule, class)))
    };
    let mut rows: Vec<_> = listed.iter().flat_map(lines).collect();
    if !rest.is_empty() {
        let title = format!("{} more", rest.len());
        rows.extend(sums(&title, &|class| rest.iter().map(|rule| added(rule, class)).sum()));
    }
    rows.extend(sums("total", &|class| totals.steps.unwrap_or(totals.total[class])));

    let names: Vec<_> = shown.iter().map(|&class| printable(&answer.probability.names()[class])).collect();
    let mut header = vec!["rule", "condition", "value", "match"];
    match scored {
        Some(_) => header.extend(["points", "adds"]),
        None => header.extend(names.iter().map(|name| &**name)),
    }
    let (whose, which) = match &names[..] {
        _ if totals.steps.is_some() => ("the total".into(), " of each grade against the one below"),
        [only] => (format!("the total for {only}"), ""),
        _ => ("each class's total".into(), ""),
    };
    let sentence =
        format!("Each rule adds its points times its match to {whose}. 10 points double the odds{which}.");
    Section { sentences: vec![sentence], ..Section::table(&header, rows) }
}
