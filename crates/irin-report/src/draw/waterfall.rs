//! One case's points as a waterfall, from the start to the answer.

use irin::Definition;
use irin::explain::{Explanation, Firing};
use irin::wording::{outcome, percent};

use super::{Colour, Scale, Svg};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{meaning_of_points, signed};

const HEIGHT: f64 = 16.0;

/// The start, all that one attribute adds alone, or one joint rule.
struct Step<'e> {
    firings: Vec<&'e Firing>,
    points: f64,
}

/// The total for the positive class or, with more classes, the prediction's lead over its nearest rival.
/// `None` unless the base gives points.
pub(crate) fn waterfall(base: &Definition, explanation: &Explanation) -> Option<Html> {
    let totals = explanation.points.as_ref()?;
    let (class, rival) = match base.scored_class() {
        Some(class) => (class, None),
        None => (explanation.answer.class, totals.rival),
    };
    let mut steps = steps(explanation, |points| points[class] - rival.map_or(0.0, |rival| points[rival]));
    if base.has_grades() {
        // The start gives each grade points of its own, and the total of the steps begins at 0.
        steps[0].points = 0.0;
    }
    let mut sums = vec![0.0];
    steps.iter().for_each(|step| sums.push(sums[sums.len() - 1] + step.points));
    let (scale, total) = (Scale::around(sums.iter().copied())?.padded(0.02), sums[steps.len()]);
    // What takes points from a class speaks for the other.
    let other = rival.or(totals.positive.map(|class| 1 - class)).map_or(Colour::Neutral, Colour::Class);
    let bar = |style, from: f64, to: f64| {
        let mut svg = Svg::new("bar", HEIGHT, if to < from { other } else { Colour::Class(class) });
        svg.line("axis", [scale.at(0.0); 2], [-4.0, HEIGHT + 4.0]);
        svg.rect(style, [scale.at(from.min(to)), scale.at(from.max(to))], [2.0, HEIGHT - 2.0]);
        svg.line("whisker", [scale.at(to); 2], [0.0, HEIGHT]);
        svg
    };
    let row = |(step, ends): (&Step<'_>, &[f64])| {
        cells![label(step), bar("fill", ends[0], ends[1]), signed(step.points, 1), signed(ends[1], 1)]
    };
    let named = totals.positive.unwrap_or(explanation.answer.class);
    let answer = format!("{}: {}", outcome(base, named), percent(explanation.answer.probability[named]));
    let last = cells![answer, bar("solid", 0.0, total), "", signed(total, 1)];
    let table = Table::new("Step").class("waterfall").column(Holds::Drawing, "");
    let table = table.columns(Holds::Number, ["Points", "Total"]);
    let meaning = match rival {
        Some(rival) => format!(
            "The points are the lead of {} over its nearest rival, {}. 10 points double the odds between them.",
            base.classes[class].name, base.classes[rival].name
        ),
        None => meaning_of_points(base) + " The upright line is at 0.",
    };
    Some(table.rows(steps.iter().zip(sums.windows(2)).map(row).chain([last])) + Html::aside(meaning))
}

/// The start, and then the steps that add anything, from the greatest either way down.
fn steps(explanation: &Explanation, lead: impl Fn(&[f64]) -> f64) -> Vec<Step<'_>> {
    let mut steps = vec![Step { firings: Vec::new(), points: 0.0 }];
    for firing in &explanation.rules {
        let is_alike = |step: &Step<'_>| match (&firing.conditions[..], step.firings.first()) {
            ([], _) => true,
            ([own], Some(first)) => {
                matches!(&first.conditions[..], [other] if other.attribute == own.attribute)
            }
            _ => false,
        };
        let place = steps.iter().position(is_alike).unwrap_or(steps.len());
        steps.extend((place == steps.len()).then(|| Step { firings: Vec::new(), points: 0.0 }));
        steps[place].firings.push(firing);
        steps[place].points += firing.points.as_ref().map_or(0.0, |points| lead(points));
    }
    steps[1..].sort_by(|a, b| b.points.abs().total_cmp(&a.points.abs()));
    let idle = steps[1..].iter().filter(|step| step.points == 0.0).count();
    steps.truncate(steps.len() - idle);
    steps
}

fn label(step: &Step<'_>) -> Html {
    let Some(first) = step.firings.first().filter(|first| !first.conditions.is_empty()) else {
        return "Start".into();
    };
    let values = first.conditions.iter().enumerate().map(|(index, met)| {
        Html::from(if index > 0 { " with " } else { "" })
            + Html::tag("b", "", &met.attribute)
            + " "
            + &met.value
    });
    let ids: Vec<&str> =
        step.firings.iter().filter(|it| it.position.is_some()).map(|it| it.id.as_str()).collect();
    values.collect::<Html>() + " " + Html::tag("span", "detail", ids.join(", "))
}
