//! Which criteria an alternative's ignorance comes from.

use irin_evidence::assessment::{AlternativeOutcome, Source};

use crate::draw::{self, Colour};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::fixed;

const MOST_SHOWN: usize = 10;

pub(super) const HOW_TO_READ: &str = "A judgement has a gap when its beliefs sum to less than 1. The fall is how \
    much of the alternative's overall ignorance would go if that one gap were filled in proportion to its beliefs. \
    Filling it in another way gives another fall.";

pub(crate) fn sources(alternative: &AlternativeOutcome) -> Html {
    let incomplete: Vec<&Source> = alternative.sources.iter().filter(|it| it.ignorance > 0.0).collect();
    if incomplete.is_empty() {
        let intervals = alternative.bounds.as_ref().map(|_| " Some are known only to an interval.");
        return Html::aside(Html::from("No judgement has a gap.") + intervals);
    }
    let row = |source: &&Source| {
        let share = source.drop / alternative.ignorance.max(f64::MIN_POSITIVE);
        cells![
            Html::from(&source.criterion) + source.expert.as_ref().map(|expert| format!(" ({expert})")),
            fixed(source.ignorance, 2),
            draw::share_bar(share, Colour::Accent),
            fixed(source.drop, 4)
        ]
    };
    let whole = format!("Share of {}", fixed(alternative.ignorance, 4));
    let table = Table::new("Criterion").class("sources").column(Holds::Number, "Unknown");
    let rest = incomplete.len().saturating_sub(MOST_SHOWN);
    table
        .column(Holds::Drawing, whole)
        .column(Holds::Number, "Fall")
        .rows(incomplete.iter().take(MOST_SHOWN).map(row))
        + (rest > 0).then(|| Html::aside(format!("The other {rest} matter less.")))
}
