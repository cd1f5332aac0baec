//! What edits did: the scores before and after, the rows that flipped, and the list of changes.

use irin::RuleBase;
use irin::diff::{self, Change, Compared, Effect, Flip, Impact, Misleading};
use irin::wording::{SavedScore, count, percent, saved_score, significant};
use irin_formats::Sample;

use crate::html::Html;
use crate::model::provenance;
use crate::table::{Holds, Table, cells};
use crate::words::{capitalised, fixed, names_or_count, signed};
use crate::workbench::text::first_and_rest;

/// How many items of a list are shown before the rest, which are folded.
const FIRST: usize = 12;
/// A longer list of flipped rows would make each edit slow to draw.
const MOST_FLIPS: usize = 5_000;

/// A model's saved score on unseen rows, or why it has none that holds.
pub(in crate::workbench) fn score(base: &RuleBase) -> Html {
    let SavedScore { figures, sentences, .. } = saved_score(base);
    let Some((first, rest)) = sentences.split_first() else {
        return Html::aside("It has no score on unseen rows, because it was not learned from a table.");
    };
    match figures.first() {
        _ if base.validation_is_stale() => Html::notice(first, rest.join(" ")),
        Some((label, figure)) => {
            Html::tag("p", "score", Html::tag("b", "", figure) + " " + *label)
                + Html::aside(sentences.join(" "))
        }
        None => Html::aside(sentences.join(" ")),
    }
}

/// One sentence, and the whole panel.
pub(super) fn since_saving(saved: &RuleBase, now: &RuleBase, sample: Option<&Sample>) -> (String, Html) {
    let (glance, findings) = match sample.map(|sample| (sample, sample.effect(saved, now))) {
        Some((sample, Ok(effect))) => {
            let scores = effect
                .scores
                .map(|it| Html::part("Scores on the table", scores(&it) + provenance(now, sample)));
            (
                summary(&effect),
                Html::from(matching_cases(to_cases(&effect.impacts, &effect.misleading)))
                    + scores
                    + (saved != now).then(|| flips(&effect))
                    + doubts(&effect),
            )
        }
        Some((_, Err(error))) => {
            (String::new(), Html::notice("The rules cannot be tried on the table.", error.to_string()))
        }
        None => (
            String::new(),
            Html::from(matching_cases(without_table(saved, now)))
                + Html::aside("Add a table on the page for data, to score your edits and to retrain."),
        ),
    };
    (
        if saved == now { String::new() } else { glance },
        Html::tag("div", "part", Html::tag("h2", "", "On unseen rows") + score(now))
            + Html::tag("h2", "", "Before and after")
            + findings
            + Html::part("Changes since saving", listed(saved, now)),
    )
}

/// What a draft would do, in a few sentences.
pub(super) fn in_brief(old: &RuleBase, new: &RuleBase, sample: Option<&Sample>) -> String {
    match sample.map(|sample| sample.effect(old, new)) {
        Some(Ok(effect)) => {
            [to_cases(&effect.impacts, &effect.misleading), vec![summary(&effect)]].concat().join(" ")
        }
        Some(Err(error)) => error.to_string(),
        None => without_table(old, new).join(" "),
    }
}

/// What becomes of the cases that the changed rules match, and any rule that moves them against its own words.
fn to_cases(impacts: &[Impact], misleading: &[Misleading]) -> Vec<String> {
    impacts.iter().map(|it| format!("{it}.")).chain(misleading.iter().map(|it| format!("{it}."))).collect()
}

fn without_table(old: &RuleBase, new: &RuleBase) -> Vec<String> {
    let impacts = diff::impacts(old, new, None, None).unwrap_or_default();
    to_cases(&impacts, &diff::misleading(old, new, None).unwrap_or_default())
}

fn matching_cases(sentences: Vec<String>) -> Option<Html> {
    (!sentences.is_empty())
        .then(|| Html::part("The cases that the changes touch", Html::list("plain", sentences)))
}

fn summary(effect: &Effect) -> String {
    let first =
        effect.scores.and_then(|scores| scores.named().into_iter().find(|it| it.0 != "mean squared error"));
    let score = first.map(|(name, old, new)| {
        format!("{} on the table {} → {}. ", capitalised(name), fixed(old, 3), fixed(new, 3))
    });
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
    if let Some(moved) = &effect.estimates {
        let [mean, largest] = [moved.mean, moved.largest].map(|size| significant(size, 3));
        let rows = format!("{} of {}", moved.rows, count(effect.rows, "row"));
        return match moved.rows {
            0 => "No estimate changes.".into(),
            _ => format!("The estimate changes on {rows}: by {mean} on average, and {largest} at most."),
        };
    }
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
    let (listed, unlisted) = effect.flips.split_at(effect.flips.len().min(MOST_FLIPS));
    let table = listed.first().map(|first| {
        first_and_rest("more-flips", listed, FIRST, |flips| {
            let table = Table::new("Row").class("flips").columns(Holds::Text, ["Saved", "Now"]);
            table.columns(Holds::Text, first.actual.as_ref().map(|_| "Actual")).rows(flips.iter().map(row))
        })
    });
    let unlisted = (!unlisted.is_empty())
        .then(|| Html::aside(format!("To see the other {}, score the table as new cases.", unlisted.len())));
    Html::part(
        if effect.estimates.is_some() { "Estimates" } else { "Flipped rows" },
        Html::aside(flips_in_words(effect)) + table + unlisted,
    )
}

fn doubts(effect: &Effect) -> Option<Html> {
    let unreached = (!effect.unreached.is_empty())
        .then(|| format!("No row reaches {}.", names_or_count(&effect.unreached, "rule")));
    let doubts: Vec<_> = effect.contradicted.iter().map(|it| format!("{it}.")).chain(unreached).collect();
    let list = || first_and_rest("more-doubts", &doubts, FIRST, |doubts| Html::list("plain", doubts));
    (!doubts.is_empty()).then(|| Html::part("What the data questions", list()))
}

fn listed(saved: &RuleBase, now: &RuleBase) -> Html {
    let item =
        |change: &Change| Html::tag("b", "", capitalised(&change.subject())) + " " + change.description();
    let mut items: Vec<Html> = diff::changes(saved, now).iter().map(item).collect();
    // The comparison leaves out what only describes the training rows, but saving would replace that too.
    if saved.trained_on != now.trained_on || (items.is_empty() && saved != now) {
        let rows = now.trained_on.map_or_else(|| "other rows".into(), |it| count(it.rows, "row"));
        let said =
            format!(" each rule's support, and the other figures that were measured, now come from {rows}");
        items.insert(0, Html::tag("b", "", "Training") + said);
    }
    if items.is_empty() {
        return Html::aside("None.");
    }
    first_and_rest("more-changes", &items, FIRST, |items| Html::list("plain changes", items.to_vec()))
}
