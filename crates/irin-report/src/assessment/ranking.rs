//! The alternatives in order, with their utilities and beliefs.

use irin::wording::significant;
use irin_evidence::assessment::{AlternativeOutcome, Outcome};

use super::wording::{self, Figures};
use crate::draw::{self, Colour, Scale};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{fixed, signed, span};

/// The alternatives, best first, each with how it has moved since an `earlier` outcome.
pub(crate) fn ranking(outcome: &Outcome, earlier: Option<&Outcome>) -> Html {
    let ends = outcome.alternatives.iter().flat_map(|it| [it.utility.floor, it.utility.ceiling]);
    let scale = Scale::around(ends).unwrap_or(Scale { least: 0.0, most: 1.0 }).padded(0.08);
    let figures = Figures::of(&outcome.grades);
    let row = |alternative: &AlternativeOutcome| {
        let utility = alternative.utility;
        let was =
            earlier.and_then(|earlier| earlier.alternatives.iter().find(|it| it.name == alternative.name));
        let place = was.filter(|was| was.rank != alternative.rank).map(|was| {
            let arrow = if alternative.rank < was.rank { "↑" } else { "↓" };
            Html::tag("span", "moved", format!("{arrow} from {}", was.rank))
        });
        let change = was.map(|was| Html::tag("small", "", signed(utility.mean - was.utility.mean, 3)));
        let ([floor, ceiling], at) = (figures.range(utility), |value| scale.at(value));
        cells![
            Html::tag("span", "rank", alternative.rank.to_string()) + &alternative.name + place,
            Html::tag("b", "", figures.one(utility.mean)) + change,
            draw::span_bar(at(utility.floor), at(utility.mean), at(utility.ceiling)),
            span(floor, ceiling),
            wording::chance(outcome, alternative),
        ]
    };
    let ends = [scale.least, scale.most].map(|end| Html::tag("span", "", significant(end, 3)));
    let table = Table::new("Alternative").class("ranking").column(Holds::Number, "Utility");
    let table = table.column(Holds::Drawing, Html::tag("span", "ends", ends.into_iter().collect::<Html>()));
    let chance = (outcome.alternatives.len() > 1).then_some("Chance best");
    let table = table.column(Holds::Number, "Floor to ceiling").columns(Holds::Number, chance);
    let key = "The dot is the utility, and the band runs from its floor to its ceiling.".to_owned();
    let notes: Vec<String> = [key].into_iter().chain(wording::notes(outcome)).collect();
    table.rows(outcome.alternatives.iter().map(row)) + Html::aside(notes.join(" "))
}

/// Each alternative's belief in each grade, with its bounds if any of its evidence is an interval.
pub(crate) fn beliefs(outcome: &Outcome) -> Html {
    let bounded = |value: f64, bounds: Option<(f64, f64)>| {
        let bounds = bounds.map(|(lower, upper)| span(fixed(lower, 2), fixed(upper, 2)));
        Html::from(fixed(value, 3)) + bounds.map(|bounds| Html::tag("small", "", bounds))
    };
    let row = |alternative: &AlternativeOutcome| {
        let bounds = alternative.bounds.as_ref();
        let grade = |(grade, &belief): (usize, &f64)| {
            let ends = bounds.map(|bounds| (bounds.lower[grade], bounds.upper[grade]));
            let (lower, upper) = ends.unwrap_or((belief, belief));
            Html::from(draw::interval_bar(belief, lower, upper, Colour::Accent)) + bounded(belief, ends)
        };
        let ignorance =
            bounded(alternative.ignorance, bounds.map(|it| (it.ignorance.lower, it.ignorance.upper)));
        let mut row = cells![&alternative.name];
        row.extend(alternative.beliefs.iter().enumerate().map(grade));
        row.push(Html::from(draw::unknown_bar(alternative.ignorance)) + ignorance);
        row
    };
    let table = Table::new("Alternative")
        .class("beliefs")
        .columns(Holds::Glyph, outcome.grades.iter().map(|it| &it.name));
    table.column(Holds::Glyph, Html::tag("em", "", "unknown")).rows(outcome.alternatives.iter().map(row))
}
