//! The alternatives in order, with their utilities and beliefs.

use irin::wording::significant;
use irin_evidence::assessment::{AlternativeOutcome, Outcome, Overlap};

use crate::draw::{self, Colour, Scale};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{fixed, names_or_count, signed, span};

/// One sentence on who is first, and how surely.
pub(crate) fn headline(outcome: &Outcome) -> String {
    let leaders: Vec<_> = outcome.alternatives.iter().filter(|it| it.rank == 1).map(|it| &it.name).collect();
    let threat = outcome.overlaps.iter().find(|overlap| overlap.ahead == 0);
    match (&leaders[..], threat) {
        ([only], _) if outcome.alternatives.len() == 1 => {
            format!("{only} has a utility of {}.", fixed(outcome.alternatives[0].utility.mean, 3))
        }
        ([leader], None) => format!("{leader} ranks first, and no rival's range reaches it."),
        ([leader], Some(threat)) => {
            format!(
                "{leader} ranks first, but {} could overtake it.",
                outcome.alternatives[threat.behind].name
            )
        }
        _ => format!("{} share first place.", names_or_count(leaders, "alternative")),
    }
}

/// The alternatives, best first, each with how it has moved since an `earlier` outcome.
pub(crate) fn ranking(outcome: &Outcome, earlier: Option<&Outcome>) -> Html {
    let ends = outcome.alternatives.iter().flat_map(|it| [it.utility.floor, it.utility.ceiling]);
    let scale = Scale::around(ends).unwrap_or(Scale { least: 0.0, most: 1.0 }).padded(0.08);
    let row = |alternative: &AlternativeOutcome| {
        let utility = alternative.utility;
        let was =
            earlier.and_then(|earlier| earlier.alternatives.iter().find(|it| it.name == alternative.name));
        let place = was.filter(|was| was.rank != alternative.rank).map(|was| {
            let arrow = if alternative.rank < was.rank { "↑" } else { "↓" };
            Html::tag("span", "moved", format!("{arrow} from {}", was.rank))
        });
        let change = was.map(|was| Html::tag("small", "", signed(utility.mean - was.utility.mean, 3)));
        cells![
            Html::tag("span", "rank", alternative.rank.to_string()) + &alternative.name + place,
            Html::tag("b", "", fixed(utility.mean, 3)) + change,
            draw::range_bar(utility, scale),
            span(fixed(utility.least, 3), fixed(utility.greatest, 3)),
        ]
    };
    let ends = [scale.least, scale.most].map(|end| Html::tag("span", "", significant(end, 3)));
    let table = Table::new("Alternative").class("ranking").column(Holds::Number, "Utility");
    let table = table.column(Holds::Drawing, Html::tag("span", "ends", ends.into_iter().collect::<Html>()));
    table.column(Holds::Number, "Range").rows(outcome.alternatives.iter().map(row))
        + Html::aside(
            "The dot is the utility, and the band is its range. The whisker reaches to where it would lie if \
             every unknown turned out to be the worst grade, or the best.",
        )
}

/// The places that could still change hands.
pub(super) fn verdict(outcome: &Outcome) -> Html {
    const MOST_SHOWN: usize = 6;
    let sentence = |overlap: &Overlap| {
        let [ahead, behind] = [overlap.ahead, overlap.behind].map(|index| &outcome.alternatives[index]);
        let (ceiling, floor) = (fixed(behind.utility.ceiling, 3), fixed(ahead.utility.floor, 3));
        format!("{} could rise to {ceiling} and {} could fall to {floor}. ", behind.name, ahead.name)
    };
    let sentences: String = outcome.overlaps.iter().take(MOST_SHOWN).map(sentence).collect();
    let more = (outcome.overlaps.len() > MOST_SHOWN).then_some("Lower places are open too.");
    Html::from(
        (!outcome.settled).then(|| Html::notice("The order could change.", Html::from(sentences) + more)),
    )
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
