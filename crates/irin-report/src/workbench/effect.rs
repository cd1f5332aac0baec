//! What edits did: the scores before and after, the rows that flipped, and the list of changes.

use irin::RuleBase;
use irin::diff::{self, Change, Compared, Effect, Flip};
use irin::wording::{count, percent};
use irin_formats::Sample;

use crate::html::Html;
use crate::model::provenance;
use crate::table::{Holds, Table, cells};
use crate::words::{capitalised, fixed, names_or_count, signed};

const MOST_FLIPS: usize = 12;
const MOST_CHANGES: usize = 12;

/// One sentence, and the whole panel.
pub(super) fn since_saving(saved: &RuleBase, now: &RuleBase, sample: Option<&Sample>) -> (String, Html) {
    let changes = diff::changes(saved, now);
    let (glance, findings) = match sample.map(|sample| (sample, sample.effect(saved, now))) {
        Some((sample, Ok(effect))) => {
            let scores = effect.scores.map(|it| Html::part("Scores", scores(&it) + provenance(now, sample)));
            (summary(&effect), Html::from(scores) + (saved != now).then(|| flips(&effect)) + doubts(&effect))
        }
        Some((_, Err(error))) => {
            (String::new(), Html::notice("The rules cannot be tried on the table.", error.to_string()))
        }
        None => (
            String::new(),
            Html::aside("Start the workbench with a table to score your edits and to retrain."),
        ),
    };
    (
        if saved == now { String::new() } else { glance },
        Html::tag("h2", "", "Before and after")
            + findings
            + Html::part("Changes since saving", listed(&changes)),
    )
}

/// What a draft would do, in a line.
pub(super) fn in_brief(old: &RuleBase, new: &RuleBase, sample: &Sample) -> String {
    sample.effect(old, new).map_or_else(|error| error.to_string(), |effect| summary(&effect))
}

fn summary(effect: &Effect) -> String {
    let first = effect.scores.and_then(|scores| scores.named().first().copied());
    let score = first
        .map(|(name, old, new)| format!("{} {} → {}. ", capitalised(name), fixed(old, 3), fixed(new, 3)));
    score.unwrap_or_default() + &flips_in_words(effect)
}

fn scores(scores: &Compared) -> Html {
    let row = |(name, old, new): (&str, f64, f64)| {
        let lower_is_better = name == "log loss" || matches!(scores, Compared::Numbers { .. });
        let change = match signed(new - old, 3) {
            none if none == fixed(0.0, 3) => Html::tag("span", "detail", "same"),
            change if (new < old) == lower_is_better => Html::tag("b", "better", change + " better"),
            change => Html::tag("b", "wrong", change + " worse"),
        };
        cells![capitalised(name), fixed(old, 3), fixed(new, 3), change]
    };
    Table::new("Score")
        .class("scores")
        .columns(Holds::Number, ["Saved", "Now", "Change"])
        .rows(scores.named().into_iter().map(row))
}

fn flips_in_words(effect: &Effect) -> String {
    let changed = format!("The decision changes on {} of {}", effect.flips.len(), count(effect.rows, "row"));
    match effect.flips.first() {
        None => "No decision changes.".into(),
        Some(flip) if flip.actual.is_none() => changed + ".",
        Some(_) => {
            let (right, wrong) = effect.right_and_wrong();
            format!("{changed}: {right} now right, and {wrong} now wrong.")
        }
    }
}

fn flips(effect: &Effect) -> Html {
    let row = |flip: &Flip| {
        let decision =
            |class: &String, probability| Html::from(class) + Html::tag("small", "", percent(probability));
        let actual = flip.actual.as_ref().map(|actual| match *actual == flip.new {
            true => Html::tag("b", "better", format!("✓ {actual}")),
            false => Html::tag("b", "wrong", format!("✕ {actual}")),
        });
        cells![
            Html::row_link(flip.row),
            decision(&flip.old, flip.old_probability),
            decision(&flip.new, flip.new_probability),
            actual
        ]
    };
    let table = effect.flips.first().map(|first| {
        let table = Table::new("Row").class("flips").columns(Holds::Text, ["Saved", "Now"]);
        table
            .columns(Holds::Text, first.actual.as_ref().map(|_| "Actual"))
            .rows(effect.flips.iter().take(MOST_FLIPS).map(row))
    });
    Html::part(
        "Flipped rows",
        Html::aside(flips_in_words(effect)) + table + others(effect.flips.len(), MOST_FLIPS),
    )
}

fn doubts(effect: &Effect) -> Option<Html> {
    let unreached = (!effect.unreached.is_empty())
        .then(|| format!("No row reaches {}.", names_or_count(&effect.unreached, "rule")));
    let doubts: Vec<_> =
        effect.contradicted.iter().take(MOST_CHANGES).map(|it| format!("{it}.")).chain(unreached).collect();
    (!doubts.is_empty()).then(|| Html::part("What the data questions", Html::list("plain", doubts)))
}

fn listed(changes: &[Change]) -> Html {
    if changes.is_empty() {
        return Html::aside("None.");
    }
    let item =
        |change: &Change| Html::tag("b", "", capitalised(&change.subject())) + " " + change.description();
    Html::list("plain changes", changes.iter().take(MOST_CHANGES).map(item))
        + others(changes.len(), MOST_CHANGES)
}

fn others(all: usize, shown: usize) -> Option<Html> {
    (all > shown).then(|| Html::aside(format!("And {} more.", all - shown)))
}
