//! The answer for a case, with its bounds, its advice and the rules that fire.

use askama::Template;
use irin::RuleBase;
use irin::advise::{Advice, Advisor, Measurement};
use irin::answer::{Answer, ErrorCosts, Flag};
use irin::explain::{Explanation, Firing};
use irin::wording::{percent, significant, verdict};

use super::sum::sum;
use crate::draw::{self, Colour};
use crate::html::Html;
use crate::model::{class_name, premise_in_words};
use crate::table::{Holds, Table, cells};
use crate::words::{fixed, names_or_count, signed};
use crate::workbench::text::{first_and_rest, folded, percent_bounds};

/// How many of each are shown before the rest, which are folded.
const FIRST_CLASSES: usize = 10;
pub(super) const FIRST_MEASUREMENTS: usize = 5;
const FIRST_RULES: usize = 10;
/// A gain of fewer bits than this never fills its bar, even if it is the best.
const SLIGHT_GAIN: f64 = 0.25;

#[derive(Template)]
#[template(path = "workbench/answer.html")]
struct AnswerPanel<'a> {
    answer: &'a Answer,
    decision: Html,
    probability: String,
    standing: String,
    /// The expected value, and how costs set the decision.
    remarks: Vec<String>,
    classes: Html,
    cautions: Option<Html>,
    readings: &'a [String],
    advice: Html,
    gives_points: bool,
    rules: Html,
}

/// The answer for a table's one row, in a line and in full. `readings` say how its fields were understood.
pub(super) fn answer(
    base: &RuleBase,
    table: &irin::Table<'_>,
    readings: &[String],
) -> irin::Result<(String, Html)> {
    let explanation = base.explain(table, 0, &ErrorCosts::default())?;
    let answer = &explanation.answer;
    let probability = percent(answer.probability[answer.class]);
    let settled = if answer.settled { "settled" } else { "not settled" };
    let glance = format!("{} {probability}, {settled}", answer.prediction);
    let [_, standing] = verdict(answer);
    let utility = answer.utility.map(|it| {
        let range = (it.lower < it.upper)
            .then(|| format!(", from {} to {}", significant(it.lower, 4), significant(it.upper, 4)));
        format!("The expected value is {}{}.", significant(it.expected, 4), range.unwrap_or_default())
    });
    let panel = AnswerPanel {
        answer,
        decision: class_name(base, answer.class),
        probability,
        cautions: cautions(base, table, &answer.flags, &standing)?,
        standing,
        remarks: utility.into_iter().chain(irin::wording::error_costs(base)).collect(),
        classes: classes(base, answer),
        readings,
        advice: advice(&Advisor::new(base).advise(table, 0)?),
        gives_points: base.gives_points(),
        rules: match &explanation.points {
            Some(totals) => {
                let rules = folded("each-rule", "Rule by rule", sum(base, &explanation, totals));
                Html::from(draw::waterfall(base, &explanation)) + rules
            }
            None => firings(base, &explanation),
        },
    };
    Ok((glance, Html::of(&panel)))
}

/// Each flag with the attributes that raised it. One that has none is left out if `said` has it already.
pub(super) fn cautions(
    base: &RuleBase,
    table: &irin::Table<'_>,
    flags: &[Flag],
    said: &str,
) -> irin::Result<Option<Html>> {
    let (inputs, used) = (irin::infer::Inputs::bind(base, table)?, base.used_attributes());
    let caution = |&flag: &Flag| {
        let raised = base.attributes.iter().enumerate().filter(|&(at, attribute)| {
            attribute.flag(inputs.get(0, at)) == Some(flag) && (used[at] || flag != Flag::MissingInput)
        });
        match raised.map(|(_, attribute)| &attribute.name).collect::<Vec<_>>() {
            none if none.is_empty() => (!said.contains(flag.meaning())).then(|| flag.meaning().to_string()),
            names => Some(format!("{} ({})", flag.meaning(), names_or_count(names, "attribute"))),
        }
    };
    let cautions: Vec<_> = flags.iter().filter_map(caution).collect();
    Ok((!cautions.is_empty()).then(|| Html::notice("Take care:", cautions.join("; ") + ".")))
}

fn classes(base: &RuleBase, answer: &Answer) -> Html {
    // Few classes keep their places, so that the bars move and the rows do not.
    let mut shown: Vec<usize> = (0..base.classes.len()).collect();
    if shown.len() > FIRST_CLASSES {
        shown.sort_by(|&a, &b| answer.probability[b].total_cmp(&answer.probability[a]));
    }
    let row = |&class: &usize| {
        let (probability, lower, upper) =
            (answer.probability[class], answer.lower[class], answer.upper[class]);
        let bar = draw::interval_bar(probability, lower, upper, Colour::Class(class));
        cells![
            class_name(base, class),
            bar,
            Html::tag("b", "", percent(probability)),
            percent_bounds(lower, upper)
        ]
    };
    first_and_rest("more-classes", &shown, FIRST_CLASSES, |shown| {
        let table = Table::new("Class").class("classes").column(Holds::Drawing, "");
        table.columns(Holds::Number, ["Probability", "Bounds"]).rows(shown.iter().map(row))
    })
}

fn advice(advice: &Advice) -> Html {
    let said_above = verdict(&advice.answer);
    let sentences: Vec<&str> =
        advice.summary.iter().filter(|it| !said_above.contains(it)).map(String::as_str).collect();
    let summary = Html::tag("p", "", sentences.join(" "));
    let Some(best) = advice.measurements.first() else { return summary };
    let widest = best.gain_per_cost.max(SLIGHT_GAIN / best.cost);
    let priced = advice.measurements.iter().any(|it| it.cost != 1.0);
    let row = |measurement: &Measurement| {
        let chance = match (measurement.could_change, measurement.chance_of_change) {
            (false, _) => "no".into(),
            (true, 0.0) => "barely".into(),
            (true, chance) => format!("{} chance", percent(chance)),
        };
        let share = measurement.gain_per_cost / widest;
        let gain = format!("{} bits", fixed(measurement.gain, 3));
        cells![
            &measurement.attribute,
            draw::share_bar(share, Colour::Accent),
            gain,
            chance,
            significant(measurement.cost, 4)
        ]
    };
    summary
        + first_and_rest("more-advice", &advice.measurements, FIRST_MEASUREMENTS, |measurements| {
            Table::new("Attribute")
                .class("advice")
                .column(Holds::Drawing, if priced { "Gain for its cost" } else { "" })
                .columns(Holds::Number, ["Expected gain", "Changes the decision"])
                .columns(Holds::Number, priced.then_some("Cost"))
                .rows(measurements.iter().map(row))
        })
}

fn firings(base: &RuleBase, explanation: &Explanation) -> Html {
    let (class, fired) = (explanation.answer.class, &explanation.rules);
    if fired.is_empty() {
        return Html::aside("No rule fires.");
    }
    let greatest = fired.iter().map(|it| it.shift[class].abs()).fold(0.25, f64::max);
    let row = |firing: &Firing| {
        let rule = &base.rules[firing.position?];
        Some(cells![
            Html::tag("b", "", &rule.id),
            Html::tag("span", "premise", premise_in_words(base, rule)),
            if rule.ignorance() < 1.0 { class_name(base, rule.leading_class()) } else { "nothing".into() },
            percent(firing.matched),
            draw::shift_bar(firing.shift[class] / greatest, Colour::Class(class)),
            signed(100.0 * firing.shift[class], 1),
        ])
    };
    let table = |fired: &[Firing]| {
        let table = Table::new("Rule").class("firings").columns(Holds::Text, ["Conditions", "Favours"]);
        let table = table.column(Holds::Number, "Match").column(Holds::Drawing, "");
        table.column(Holds::Number, "Effect").rows(fired.iter().filter_map(row))
    };
    let meaning = format!(
        "Each effect is in percentage points of {}, from an even start of {}.",
        explanation.answer.prediction,
        percent(1.0 / base.classes.len() as f64)
    );
    first_and_rest("more-rules", fired, FIRST_RULES, table) + Html::aside(meaning)
}
