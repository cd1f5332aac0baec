//! What could change the winner, and what to investigate.

use irin::wording::percent;
use irin_evidence::assessment::{Outcome, Sensitivity, WeightRange};

use super::wording::{self, Listing};
use crate::draw;
use crate::html::Html;
use crate::table::{Holds, Table};
use crate::words::capitalised;

const MOST_CHALLENGERS: usize = 3;
const MOST_QUESTIONS: usize = 5;
const MOST_ROWS: usize = 12;

/// The values with which each of the likeliest challengers wins.
pub(super) fn witnesses(outcome: &Outcome) -> Option<Html> {
    let challengers = &outcome.decision.challengers;
    let witness = |it| part("witness", wording::witness(outcome, it, MOST_ROWS));
    (!challengers.is_empty()).then(|| {
        Html::tag("div", "columns", challengers.iter().take(MOST_CHALLENGERS).map(witness).collect::<Html>())
    })
}

/// The same for the likeliest alone.
pub(crate) fn first_witness(outcome: &Outcome) -> Option<Html> {
    Some(part("witness", wording::witness(outcome, outcome.decision.challengers.first()?, MOST_ROWS)))
}

pub(crate) fn questions(outcome: &Outcome) -> Option<Html> {
    wording::questions(outcome, MOST_QUESTIONS).map(|listing| part("questions", listing))
}

/// The conflicts, and the winner without each expert.
pub(crate) fn disagreement(outcome: &Outcome) -> Option<Html> {
    let conflicts = wording::conflicts(outcome, MOST_ROWS).map(|listing| part("conflicts", listing));
    let experts = wording::experts(outcome).map(|listing| part("experts", listing));
    conflicts.into_iter().chain(experts).reduce(|first, second| first + second)
}

/// Each weight that can change the winner, with a bar over the shares at which it does not.
pub(crate) fn weights(sensitivity: &Sensitivity) -> Option<Html> {
    let listing = wording::weights(sensitivity, MOST_ROWS)?;
    let bar = |range: &WeightRange| {
        let [lower, upper] = range.shares();
        Html::from(draw::span_bar(lower, range.share, upper))
    };
    let ends: Html = [0.0, 1.0].into_iter().map(|end| Html::tag("span", "", percent(end))).collect();
    let table = columns("weights", &listing).column(Holds::Drawing, Html::tag("span", "ends", ends));
    // The listed weights come first, in the same order.
    let rows = texts(&listing).zip(&sensitivity.weights).map(|(row, range)| [row, vec![bar(range)]].concat());
    let key = "The dot is the criterion's share of its group's weight, and the winner holds along the band.";
    let drawn = (!listing.rows.is_empty()).then(|| table.rows(rows));
    let notes = drawn.iter().map(|_| key).chain(listing.notes.iter().map(String::as_str));
    let notes = Html::aside(notes.collect::<Vec<_>>().join(" "));
    Some(Html::part(&listing.title, Html::from(drawn) + notes))
}

fn part(class: &'static str, listing: Listing) -> Html {
    let note = (!listing.notes.is_empty()).then(|| Html::aside(listing.notes.join(" ")));
    Html::part(&listing.title, columns(class, &listing).rows(texts(&listing)) + note)
}

fn columns(class: &'static str, listing: &Listing) -> Table {
    let table = Table::new(capitalised(listing.header[0])).class(class);
    listing.header.iter().enumerate().skip(1).fold(table, |table, (column, name)| {
        let is_numeric =
            listing.rows.iter().all(|row| row[column] == "-" || row[column].parse::<f64>().is_ok());
        table.column(if is_numeric { Holds::Number } else { Holds::Text }, capitalised(name))
    })
}

fn texts(listing: &Listing) -> impl Iterator<Item = Vec<Html>> {
    listing.rows.iter().map(|row| row.iter().map(Html::from).collect())
}
