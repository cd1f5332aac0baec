//! The parts of an explanation that show how points add up.

use super::answer::{Section, bounds, places};
use super::{count, printable, signed};
use crate::Definition;
use crate::answer::Flag;
use crate::explain::{Departure, Explanation, Firing, Totals};

/// The table of points shows at most this many rules, and sums the rest.
const MOST_RULES: usize = 25;
/// The table of classes shows at most this many, the most probable.
const MOST_CLASSES: usize = 10;
/// The table of points has a column for every class only if there are at most this many.
const MOST_COLUMNS: usize = 4;
/// A longer condition is not spelled out.
const LONGEST_CONDITION: usize = 50;
/// Fewer points than this are not given as a reason.
const LEAST_REASON: f64 = 0.5;

/// Points to one decimal, with their sign.
fn tenths(points: f64) -> String {
    let rounded = (points * 10.0).round() / 10.0 + 0.0;
    format!("{}{rounded:.1}", if rounded > 0.0 { "+" } else { "" })
}

/// What spoke for the prediction, and what against it.
pub(super) fn reasons(base: &Definition, explanation: &Explanation, totals: &Totals) -> Vec<String> {
    let Explanation { answer, inputs, .. } = explanation;
    if answer.flags.contains(&Flag::NoRuleFired) {
        return vec!["The model has no rule with conditions, so every case gets this answer.".into()];
    }
    let opening = if base.has_typical_case() { "Compared with a typical case, the" } else { "The" };
    let rival = totals.rival.filter(|_| totals.positive.is_none());
    let rival = rival.map(|class| printable(&base.classes[class].name));
    let sentence = |side: String, it: &Departure| {
        let input = inputs.iter().find(|input| Some(&input.attribute) == it.attribute.as_ref());
        let source = match input {
            Some(input) => format!("{} ({})", printable(&input.attribute), input.value),
            None => format!("rule {}", printable(it.rule.as_deref().unwrap_or_default())),
        };
        format!(
            "{opening} strongest evidence {side} is {source}, by {}.",
            count(it.points.abs().round() as usize, "point")
        )
    };
    let sides = rival.map_or(["for it".into(), "against it".into()], |rival| {
        [format!("for it over {rival}"), format!("for {rival} over it")]
    });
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
    Section::table(&["class", "total", "probability", "bounds", "possible"], rows)
}

/// Each rule's points for the positive class or for every class or, with many, for the prediction and its nearest rival.
pub(super) fn rule_table(Explanation { answer, rules, .. }: &Explanation, totals: &Totals) -> Section {
    let shown: Vec<usize> = match totals.positive {
        Some(class) => vec![class],
        None if totals.total.len() <= MOST_COLUMNS => (0..totals.total.len()).collect(),
        None => [answer.class].into_iter().chain(totals.rival).collect(),
    };
    let added = |rule: &Firing, class: usize| rule.points.as_ref().map_or(0.0, |points| points[class]);
    let sums = |title: String, sum: &dyn Fn(usize) -> f64| -> Vec<String> {
        let blanks = std::iter::repeat_n(String::new(), 3 + usize::from(totals.positive.is_some()));
        [title].into_iter().chain(blanks).chain(shown.iter().map(|&class| tenths(sum(class)))).collect()
    };
    let counts =
        |rule: &&Firing| totals.positive.is_some() || shown.iter().any(|&class| added(rule, class) != 0.0);
    let counted: Vec<&Firing> = rules.iter().filter(counts).collect();
    let (listed, rest) = counted.split_at(counted.len().min(MOST_RULES));
    let mut rows = Vec::new();
    for rule in listed {
        let id = if rule.position.is_some() { printable(&rule.id).into() } else { String::new() };
        let first = rows.len();
        rows.push(sums(id, &|class| added(rule, class)));
        if let Some(class) = totals.positive {
            rows[first][4] = signed((added(rule, class) / rule.matched * 1e6).round() / 1e6);
        }
        for (index, met) in rule.conditions.iter().enumerate() {
            let brief = met.text.chars().count() <= LONGEST_CONDITION;
            let text = if brief {
                met.text.clone()
            } else {
                format!("{} is as in the rule", printable(&met.attribute))
            };
            rows.extend((index > 0).then(|| vec!["  &".into(), String::new(), String::new(), String::new()]));
            rows[first + index].splice(1..4, [text, met.value.clone(), places(met.matched)]);
        }
    }
    if !rest.is_empty() {
        rows.push(sums(format!("{} more", rest.len()), &|class| {
            rest.iter().map(|rule| added(rule, class)).sum()
        }));
    }
    rows.push(sums("total".into(), &|class| totals.total[class]));

    let names: Vec<_> = shown.iter().map(|&class| printable(&answer.probability.names()[class])).collect();
    let mut header = vec!["rule", "condition", "value", "match"];
    match totals.positive {
        Some(_) => header.extend(["points", "adds"]),
        None => header.extend(names.iter().map(|name| &**name)),
    }
    let whose =
        if let [only] = &names[..] { format!("the total for {only}") } else { "each class's total".into() };
    let sentence =
        format!("Each rule adds its points times its match to {whose}. 10 points double the odds.");
    Section { sentences: vec![sentence], ..Section::table(&header, rows) }
}
