//! The tree of criteria, with each alternative's beliefs at every branch and leaf.

use std::collections::HashMap;

use irin_evidence::assessment::{
    AlternativeOutcome, CriterionOutcome, Definition, Grade, Judgement, Outcome,
};

use super::wording;
use crate::draw::{self, Colour};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::rounded;

/// No more alternatives than this fit across a printed page, so the rest go in further tables.
const ACROSS: usize = 4;
/// Deeper criteria are not set further in.
const DEEPEST: usize = 12;

pub(super) fn tree(definition: &Definition, outcome: &Outcome) -> Html {
    let reliabilities: HashMap<&String, f64> =
        definition.criteria.iter().filter_map(|it| Some((&it.name, it.reliability?))).collect();
    let criteria: HashMap<&String, usize> = definition.criteria.iter().map(|it| &it.name).zip(0..).collect();
    let judged: HashMap<_, _> = definition.alternatives.iter().map(|it| (&it.name, &it.judgements)).collect();
    let table = |alternatives: &[AlternativeOutcome]| {
        let row = |(position, criterion): (usize, &CriterionOutcome)| {
            let reliability =
                reliabilities.get(&criterion.name).map(|&it| format!("reliability {}", rounded(it, 3)));
            let weight =
                Html::from(rounded(criterion.weight, 3)) + reliability.map(|it| Html::tag("small", "", it));
            let mut row = cells![indented(criterion), weight];
            row.extend(alternatives.iter().map(|it| {
                cell(&it.criteria[position], &judged[&it.name][criteria[&criterion.name]], &outcome.grades)
            }));
            row
        };
        let table = Table::new("Criterion").class("tree").column(Holds::Number, "Weight");
        let table = table.columns(Holds::Glyph, alternatives.iter().map(|it| &it.name));
        table.rows(alternatives[0].criteria.iter().enumerate().map(row))
    };
    let (first, last) = (&outcome.grades[0].name, &outcome.grades[outcome.grades.len() - 1].name);
    Html::aside(format!(
        "Each small chart has a column for each grade, from {first} to {last}, and a dashed one for what is \
         unknown. A group, in bold, combines its members by their weights, and its largest belief is named."
    )) + outcome.alternatives.chunks(ACROSS).map(table).collect::<Html>()
}

/// A criterion's name, set in by its depth.
pub(crate) fn indented(criterion: &CriterionOutcome) -> Html {
    let steps: Html = (1..criterion.depth.min(DEEPEST)).map(|_| Html::tag("i", "", "")).collect();
    Html::tag(
        "span",
        "branch",
        steps + Html::tag(if criterion.leaf { "span" } else { "b" }, "", &criterion.name),
    )
}

fn cell(criterion: &CriterionOutcome, judgement: &Judgement, grades: &[Grade]) -> Html {
    let named = grades.iter().map(|grade| grade.name.as_str()).zip(criterion.beliefs.iter().copied());
    let mut shares: Vec<_> =
        named.chain([("unknown", criterion.ignorance)]).filter(|it| it.1 >= 0.005).collect();
    if !criterion.leaf {
        shares = shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).into_iter().collect();
    }
    let term = |&(name, share): &(&str, f64)| match share {
        0.995.. => name.to_string(),
        _ => format!("{name}\u{a0}{}", rounded(share, 2)),
    };
    // Where the beliefs are worked out from what was entered, the reader needs to see what that was.
    let words = match judgement {
        Judgement::Beliefs { lower, upper } if lower != upper => wording::judgement(judgement, grades),
        Judgement::Unknown | Judgement::Beliefs { .. } => {
            shares.iter().map(term).collect::<Vec<_>>().join(", ")
        }
        _ => wording::judgement(judgement, grades),
    };
    let colour = if criterion.leaf { Colour::Neutral } else { Colour::Accent };
    let chart = Html::from(draw::grades(&criterion.beliefs, criterion.ignorance, colour));
    Html::tag("span", "judgement", chart + Html::tag("small", "", words))
}
