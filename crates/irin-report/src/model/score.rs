//! What a model's scores are worth: the one that it saved, and whether it has seen a table's rows.

use irin::Definition;
use irin::wording::{self, count};
use irin_formats::Sample;

use super::calibration;
use crate::html::Html;
use crate::report::KeyFigure;
use crate::words::file_name;

/// The saved score as a key figure, unless the model was never learned or scored.
pub(super) fn figure(base: &Definition) -> Option<KeyFigure> {
    let score = wording::saved_score(base);
    match &score.figures[..] {
        [(label, value), (_, interval), (_, baseline), ..] => {
            Some(KeyFigure::new(*label, value, beside_baseline(interval, baseline)))
        }
        _ if score.sentences.is_empty() => None,
        _ if base.validation.is_some() => {
            Some(KeyFigure::new(UNSEEN, "Stale", "the rules have changed since"))
        }
        _ => Some(KeyFigure::new(UNSEEN, "None", "it was not measured")),
    }
}

const UNSEEN: &str = "Score on unseen rows";

pub(super) fn beside_baseline(interval: &str, baseline: &str) -> String {
    format!("{interval}, where guessing gives {baseline}")
}

/// The saved score with its calibration, unless the model was never learned or scored.
pub(super) fn section(base: &Definition) -> Option<Html> {
    let score = wording::saved_score(base);
    let (first, rest) = score.sentences.split_first()?;
    if score.figures.is_empty() {
        let remedy = "Report on rows that it has not learned from to measure it.";
        return Some(Html::notice(first, [rest, &[remedy.into()]].concat().join(" ")));
    }
    let scores = base.validation.as_ref().and_then(|validation| validation.of_classes());
    Some(
        Html::tag("p", "verdict", score.sentences.join(" "))
            + scores.map(|it| calibration::saved(base, &it.calibration)),
    )
}

/// Whether the model has seen these rows, which decides what its scores on them are worth.
pub(crate) fn provenance(base: &Definition, sample: &Sample) -> Html {
    let (all, seen) = (sample.table().rows(), base.rows_learned_from(sample.table()));
    let rows = format!("the {} of {}", count(all, "row"), file_name(sample.origin.file()));
    let warning = "so expect it to do less well on new cases";
    match base.trained_on {
        _ if seen == all => {
            Html::notice("These are its training rows.", format!("The model learned from {rows}, {warning}."))
        }
        _ if seen > 0 => Html::notice(
            "Some of these are its training rows.",
            format!("The model learned from {seen} of {rows}, {warning}."),
        ),
        Some(_) => Html::aside(format!(
            "This is not the table that the model was trained on. It is a fair test if none of {rows} was among its \
             training rows: the model's file can tell a whole table that it learned from, but not a part of one."
        )),
        None => Html::aside(format!("The model has no record of being trained on {rows}, or on any others.")),
    }
}
