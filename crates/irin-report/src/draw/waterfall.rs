//! One case's points as a waterfall, from the start to the answer.

use irin::Definition;
use irin::explain::{Explanation, Firing, Met, NumericExplanation};
use irin::wording::{outcome, percent};

use super::{Colour, Scale, Svg};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{meaning_of_points, signed, with_minus};

const HEIGHT: f64 = 16.0;

/// The start, all that one attribute adds alone, or one joint rule.
#[derive(Default)]
struct Step<'e> {
    ids: Vec<&'e str>,
    conditions: &'e [Met],
    points: f64,
}

impl<'e> Step<'e> {
    /// A value that is not known has no position among the rules, and so no id to show.
    fn new(position: Option<usize>, id: &'e str, conditions: &'e [Met], points: f64) -> Self {
        Self { ids: position.map(|_| id).into_iter().collect(), conditions, points }
    }

    fn label(&self) -> Html {
        if self.conditions.is_empty() {
            return "Start".into();
        }
        let value = |(index, met): (usize, &Met)| {
            Html::from((index > 0).then_some(", with "))
                + Html::tag("b", "", &met.attribute)
                + " "
                + &met.value
        };
        self.conditions.iter().enumerate().map(value).collect::<Html>()
            + " "
            + Html::tag("span", "detail", self.ids.join(", "))
    }
}

/// The total for the positive class or of a grade's steps or, with more classes, the prediction's lead over its
/// nearest rival. `None` unless the base gives points.
pub(crate) fn waterfall(base: &Definition, explanation: &Explanation) -> Option<Html> {
    let (totals, answer) = (explanation.points.as_ref()?, &explanation.answer);
    let (class, rival) = base.scored_class().map_or((answer.class, totals.rival), |class| (class, None));
    let lead = |firing: &Firing| match &firing.points {
        // The start gives each grade points of its own, and the total of the steps begins at 0.
        Some(_) if base.has_grades() && firing.conditions.is_empty() => 0.0,
        Some(points) => points[class] - rival.map_or(0.0, |rival| points[rival]),
        None => 0.0,
    };
    let steps = explanation.rules.iter().map(|it| Step::new(it.position, &it.id, &it.conditions, lead(it)));
    // What takes points from a class speaks for the other.
    let colours = match rival.or(totals.positive.map(|class| 1 - class)) {
        Some(other) => [Colour::Class(other), Colour::Class(class)],
        None => [Colour::Neutral, Colour::Accent],
    };
    let named = totals.positive.unwrap_or(answer.class);
    let ending = format!("{}: {}", outcome(base, named), percent(answer.probability[named]));
    let meaning = match rival {
        Some(rival) => format!(
            "The points are the lead of {} over its nearest rival, {}. 10 points double the odds between them.",
            base.classes[class].name, base.classes[rival].name
        ),
        None => meaning_of_points(base),
    };
    Some(table(steps, ending, meaning, colours, |points| signed(points, 1)))
}

/// The same for a base that predicts a number.
pub(crate) fn number_waterfall(base: &Definition, explanation: &NumericExplanation) -> Html {
    let steps = explanation.rules.iter().map(|it| Step::new(it.position, &it.id, &it.conditions, it.adds));
    let ending =
        format!("{}: {}", base.classes[0].name, explanation.answer.show(explanation.answer.estimate));
    let show = |points| with_minus(&explanation.show_points(points));
    table(steps, ending, meaning_of_points(base), [Colour::Neutral, Colour::Accent], show)
}

/// `colours` are those of a fall and of a rise.
fn table<'e>(
    addends: impl Iterator<Item = Step<'e>>,
    ending: String,
    meaning: String,
    colours: [Colour; 2],
    show: impl Fn(f64) -> String,
) -> Html {
    let (steps, mut sums) = (merged(addends), vec![0.0]);
    steps.iter().for_each(|step| sums.push(sums[sums.len() - 1] + step.points));
    let around =
        |sums: &[f64]| Scale::around(sums.iter().copied()).unwrap_or(Scale { least: -1.0, most: 1.0 });
    // A start far from 0, as a number's often is, would leave the steps no room.
    let (whole, steps_alone) = (around(&sums), around(&sums[1..]));
    let shows_zero = whole.most - whole.least <= 3.0 * (steps_alone.most - steps_alone.least);
    let scale = if shows_zero { whole } else { steps_alone }.padded(0.02);
    let bar = |style, from: f64, to: f64| {
        let mut svg = Svg::new("bar", HEIGHT, colours[usize::from(to >= from)]);
        if shows_zero {
            svg.line("axis", [scale.at(0.0); 2], [-4.0, HEIGHT + 4.0]);
        }
        if shows_zero || from != 0.0 {
            svg.rect(style, [scale.at(from.min(to)), scale.at(from.max(to))], [2.0, HEIGHT - 2.0]);
        }
        svg.line("whisker", [scale.at(to); 2], [0.0, HEIGHT]);
        svg
    };
    let row = |(step, ends): (&Step<'_>, &[f64])| {
        cells![step.label(), bar("fill", ends[0], ends[1]), show(step.points), show(ends[1])]
    };
    let total = sums[steps.len()];
    let rows = steps.iter().zip(sums.windows(2)).map(row).chain([cells![
        ending,
        bar("solid", 0.0, total),
        "",
        show(total)
    ]]);
    let table = Table::new("Step").class("waterfall").column(Holds::Drawing, "");
    table.columns(Holds::Number, ["Points", "Total"]).rows(rows)
        + Html::aside(Html::from(meaning) + shows_zero.then_some(" The long upright line is at 0."))
}

/// The start, and then the steps that add anything, from the greatest either way down.
fn merged<'e>(addends: impl Iterator<Item = Step<'e>>) -> Vec<Step<'e>> {
    let mut steps = vec![Step::default()];
    for addend in addends {
        let is_alike = |step: &&mut Step<'_>| match (addend.conditions, step.conditions) {
            ([], []) => true,
            ([own], [other]) => own.attribute == other.attribute,
            _ => false,
        };
        match steps.iter_mut().find(is_alike) {
            Some(step) => {
                step.ids.extend(addend.ids);
                step.points += addend.points;
            }
            None => steps.push(addend),
        }
    }
    steps.retain(|step| step.conditions.is_empty() || step.points != 0.0);
    steps[1..].sort_by(|a, b| b.points.abs().total_cmp(&a.points.abs()));
    steps
}
