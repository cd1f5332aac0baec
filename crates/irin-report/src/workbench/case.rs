//! Trying a case: its form, and the answer with its bounds, its advice and the rules that fire.

use std::collections::HashMap;

use askama::Template;
use irin::advise::{Advice, Advisor, Measurement};
use irin::answer::{Answer, ErrorCosts};
use irin::base::{Attribute, Domain};
use irin::explain::{Explanation, Firing};
use irin::wording::{count, percent, significant, verdict};
use irin::{Column, RuleBase, Value};
use irin_formats::{Sample, cell};

use super::exchange::{DECIMAL, Outcome, Refusal, Reply, Request};
use super::rule_form::hint;
use super::sum::sum;
use crate::draw::{self, Colour};
use crate::html::Html;
use crate::model::{class_name, premise_in_words};
use crate::table::{Holds, Table, cells};
use crate::words::{file_name, fixed, signed, span, typed};

const MOST_CLASSES: usize = 8;
const MOST_MEASUREMENTS: usize = 5;
const MOST_RULES: usize = 10;
/// A gain of fewer bits than this never fills its bar, even if it is the best.
const SLIGHT_GAIN: f64 = 0.25;

/// What is typed for each attribute, by position. One that is absent is blank.
#[derive(Debug, Default)]
pub(super) struct Case(HashMap<usize, String>);

#[derive(Template)]
#[template(path = "workbench/case.html")]
struct CasePage<'c> {
    fields: Vec<Field<'c>>,
    table: Option<String>,
    problem: String,
    answer: Html,
    glance: String,
}

struct Field<'c> {
    position: usize,
    name: &'c str,
    text: &'c str,
    hint: String,
    /// Empty for a number.
    choices: Vec<&'c str>,
}

#[derive(Template)]
#[template(path = "workbench/answer.html")]
struct AnswerPanel<'a> {
    answer: &'a Answer,
    decision: Html,
    probability: String,
    standing: String,
    utility: Option<String>,
    classes: Html,
    cautions: Option<Html>,
    advice: Html,
    gives_points: bool,
    rules: Html,
}

impl Case {
    pub fn typed(base: &RuleBase, request: &Request) -> Self {
        Self(
            base.mentioned().map(|(position, _)| (position, request.text(&field(position)).into())).collect(),
        )
    }

    /// The values of the row with this number in the sample's file.
    pub fn of_row(base: &RuleBase, sample: Option<&Sample>, number: &str) -> Outcome<Self> {
        let missing = || Refusal::of("row", format!("the table has no row {number:?}"));
        let (sample, number) = sample.zip(number.parse::<usize>().ok()).ok_or_else(missing)?;
        let row =
            (0..sample.table().rows()).find(|&row| sample.origin.row(row) == number).ok_or_else(missing)?;
        let cell = |(position, attribute): (usize, &Attribute)| {
            Some((position, typed(&sample.table().column(&attribute.name).ok()?.value(row))))
        };
        Ok(Self(base.attributes.iter().enumerate().filter_map(cell).collect()))
    }

    fn text(&self, position: usize) -> &str {
        self.0.get(&position).map_or("", String::as_str)
    }

    pub fn page(&self, base: &RuleBase, sample: Option<&Sample>) -> Html {
        let fields = base.mentioned().map(|(position, attribute)| {
            let text = self.text(position);
            let mut choices = Vec::new();
            if matches!(attribute.domain, Domain::Categorical { .. }) {
                choices = attribute.level_names();
                choices.extend(Some(text).filter(|text| !text.is_empty() && !choices.contains(text)));
            }
            Field { position, name: &attribute.name, text, hint: hint(attribute), choices }
        });
        let ((glance, answer), problem) = match self.answer(base) {
            Ok(answer) => (answer, String::new()),
            Err(refusal) => (Default::default(), refusal.problem),
        };
        let table = sample.map(|sample| file_name(sample.origin.file()));
        Html::of(&CasePage { fields: fields.collect(), table, problem, answer, glance })
    }

    pub fn reply(&self, base: &RuleBase) -> Outcome {
        let (glance, answer) = self.answer(base)?;
        Ok(Reply::default().with("answer", answer).with("glance", glance))
    }

    fn table(&self, base: &RuleBase) -> Outcome<irin::Table<'static>> {
        let mut columns = Vec::new();
        for (position, attribute) in base.mentioned() {
            let text = self.text(position);
            // A name means itself, even one such as "NA" or "1-5".
            let value = match attribute
                .level_names()
                .into_iter()
                .find(|name| name.trim() == text && !text.is_empty())
            {
                Some(name) => Value::Category(name.into()),
                None => cell::parse(text, DECIMAL).map_err(|error| refusal(position, attribute, error))?,
            };
            columns.push((&attribute.name, Column::Values(vec![value])));
        }
        Ok(if columns.is_empty() { irin::Table::without_columns(1) } else { irin::Table::new(columns)? })
    }

    /// The answer in a line, and in full.
    fn answer(&self, base: &RuleBase) -> Outcome<(String, Html)> {
        let table = self.table(base)?;
        let explanation =
            base.explain(&table, 0, &ErrorCosts::default()).map_err(|error| located(base, error))?;
        let answer = &explanation.answer;
        let probability = percent(answer.probability[answer.class]);
        let settled = if answer.settled { "settled" } else { "not settled" };
        let glance = format!("{} {probability}, {settled}", answer.prediction);
        let [_, standing] = verdict(answer);
        let flags: Vec<_> =
            answer.flags.iter().map(|flag| flag.meaning()).filter(|it| !standing.contains(it)).collect();
        let utility = answer.utility.map(|it| {
            let range = (it.lower < it.upper)
                .then(|| format!(", from {} to {}", significant(it.lower, 4), significant(it.upper, 4)));
            format!("The expected value is {}{}.", significant(it.expected, 4), range.unwrap_or_default())
        });
        let panel = AnswerPanel {
            answer,
            decision: class_name(base, answer.class),
            probability,
            standing,
            utility,
            classes: classes(base, answer),
            cautions: (!flags.is_empty()).then(|| Html::notice("Take care:", flags.join("; ") + ".")),
            advice: advice(&Advisor::new(base).advise(&table, 0)?),
            gives_points: base.gives_points(),
            rules: match &explanation.points {
                Some(totals) => sum(base, &explanation, totals),
                None => firings(base, &explanation),
            },
        };
        Ok((glance, Html::of(&panel)))
    }
}

fn field(position: usize) -> String {
    format!("value-{position}")
}

fn refusal(position: usize, attribute: &Attribute, problem: impl std::fmt::Display) -> Refusal {
    Refusal::of(&field(position), format!("for {}, {problem}", attribute.name))
}

fn located(base: &RuleBase, error: irin::Error) -> Refusal {
    if let irin::Error::Cell { column, problem, .. } = &error
        && let Some((position, attribute)) = base.mentioned().find(|(_, it)| it.name == *column)
    {
        return refusal(position, attribute, problem);
    }
    error.into()
}

fn classes(base: &RuleBase, answer: &Answer) -> Html {
    // Few classes keep their places, so that the bars move and the rows do not.
    let mut shown: Vec<usize> = (0..base.classes.len()).collect();
    if shown.len() > MOST_CLASSES {
        shown.sort_by(|&a, &b| answer.probability[b].total_cmp(&answer.probability[a]));
        shown.truncate(MOST_CLASSES);
    }
    let row = |&class: &usize| {
        let (probability, lower, upper) =
            (answer.probability[class], answer.lower[class], answer.upper[class]);
        let bar = draw::interval_bar(probability, lower, upper, Colour::Class(class));
        cells![
            class_name(base, class),
            bar,
            Html::tag("b", "", percent(probability)),
            span(percent(lower), percent(upper))
        ]
    };
    let table = Table::new("Class").class("classes").column(Holds::Drawing, "");
    table.columns(Holds::Number, ["Probability", "Bounds"]).rows(shown.iter().map(row))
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
    let table = Table::new("Attribute")
        .class("advice")
        .column(Holds::Drawing, if priced { "Gain for its cost" } else { "" });
    let table = table
        .columns(Holds::Number, ["Expected gain", "Changes the decision"])
        .columns(Holds::Number, priced.then_some("Cost"));
    summary + table.rows(advice.measurements.iter().take(MOST_MEASUREMENTS).map(row))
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
    let table = Table::new("Rule").class("firings").columns(Holds::Text, ["Conditions", "Favours"]);
    let table =
        table.column(Holds::Number, "Match").column(Holds::Drawing, "").column(Holds::Number, "Effect");
    let rest = fired.get(MOST_RULES..).filter(|rest| !rest.is_empty()).map(|rest| {
        let shift = signed(100.0 * rest.iter().map(|it| it.shift[class]).sum::<f64>(), 1);
        format!(" The effect of the other {} is {shift}.", count(rest.len(), "rule"))
    });
    let meaning = format!(
        "Each effect is in percentage points of {}, from an even start of {}.",
        explanation.answer.prediction,
        percent(1.0 / base.classes.len() as f64)
    );
    table.rows(fired.iter().take(MOST_RULES).filter_map(row)) + Html::aside(Html::from(meaning) + rest)
}
