//! The rows that a model is least certain of.

use irin::answer::{Answers, NumericAnswer, NumericQuery};
use irin::wording::{percent, significant};
use irin::{Definition, RuleBase, Target};
use irin_formats::Sample;

use super::class_name;
use crate::draw::{self, Colour};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{capitalised, span, typed};

const MOST_CASES: usize = 10;
/// A case is described by no more of its values than this.
const MOST_VALUES: usize = 4;

fn probability(base: &Definition, answers: &Answers, row: usize) -> f64 {
    answers.probability[row * base.classes.len() + answers.prediction[row]]
}

/// The rows, from the least probable decision to the most.
fn by_certainty(base: &Definition, answers: &Answers) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..answers.prediction.len()).collect();
    rows.sort_by(|&a, &b| probability(base, answers, a).total_cmp(&probability(base, answers, b)));
    rows
}

/// The waterfall of a row of middling certainty, if the rules give points.
pub(super) fn worked(base: &RuleBase, sample: &Sample, answers: &Answers) -> irin::Result<Option<Html>> {
    let rows = by_certainty(base, answers);
    let Some(&row) = rows.get(rows.len() / 2).filter(|_| base.gives_points()) else { return Ok(None) };
    let waterfall = draw::waterfall(base, &base.explain(sample.table(), row, &base.error_costs)?);
    Ok(waterfall.map(|waterfall| titled(sample, row, waterfall)))
}

/// The waterfall of a row with a middling estimate.
pub(super) fn worked_number(
    base: &RuleBase,
    sample: &Sample,
    answers: &[NumericAnswer],
) -> irin::Result<Option<Html>> {
    let mut rows: Vec<usize> = (0..answers.len()).collect();
    rows.sort_by(|&a, &b| answers[a].estimate.total_cmp(&answers[b].estimate));
    let Some(&row) = rows.get(rows.len() / 2) else { return Ok(None) };
    let explanation = base.explain_number(sample.table(), row, &NumericQuery::default())?;
    Ok(Some(titled(sample, row, draw::number_waterfall(base, &explanation))))
}

fn titled(sample: &Sample, row: usize, waterfall: Html) -> Html {
    Html::part(format!("Row {}, from the start to its answer", sample.origin.row(row)), waterfall)
}

pub(super) fn least_certain(base: &RuleBase, sample: &Sample, answers: &Answers) -> Html {
    let (rows, probability) = (by_certainty(base, answers), |row| probability(base, answers, row));
    let row = |&row: &usize| {
        let answer = answers.row(base, row);
        let (class, lower, upper) = (answer.class, answer.lower[answer.class], answer.upper[answer.class]);
        let flags: Vec<_> = answer.flags.iter().map(|flag| flag.meaning()).collect();
        let flags = (!flags.is_empty()).then(|| Html::tag("small", "", capitalised(&flags.join("; "))));
        let outcome = sample.data().map(|data| match data.target() {
            Target::Numbers(numbers) => significant(numbers[row], 4).into(),
            Target::Classes(labels) if labels.get(row) == Some(&answer.prediction) => {
                Html::from(labels.get(row))
            }
            Target::Classes(labels) => Html::tag("b", "wrong", Html::from("✕\u{a0}") + labels.get(row)),
        });
        cells![
            sample.origin.row(row).to_string(),
            Html::tag("span", "values", values(base, sample, row)) + flags,
            class_name(base, class)
                + Html::tag("small", "", if answer.settled { "settled" } else { "not settled" }),
            draw::interval_bar(probability(row), lower, upper, Colour::Class(class)),
            Html::from(percent(probability(row)))
                + (percent(lower) != percent(upper)).then(|| Html::tag(
                    "small",
                    "",
                    span(percent(lower), percent(upper))
                )),
            outcome,
        ]
    };
    let table = Table::new("Row").class("cases").columns(Holds::Text, ["Case", "Decision"]);
    let table = table.column(Holds::Drawing, "").column(Holds::Number, "Probability");
    let whose =
        if base.rows_learned_from(sample.table()) == rows.len() { "The training rows" } else { "The rows" };
    let cross =
        sample.data().is_some_and(|data| data.labels().is_ok()).then_some(" A cross marks a wrong decision.");
    Html::aside(
        Html::from(format!(
            "{whose} whose decisions have the lowest probability. The whisker spans its bounds, and a \
         decision is settled when no other class can overtake it within them."
        )) + cross,
    ) + table
        .columns(Holds::Text, sample.data().map(|_| "Actual"))
        .rows(rows.iter().take(MOST_CASES).map(row))
}

/// A row's values of the attributes that matter most.
fn values(base: &Definition, sample: &Sample, row: usize) -> String {
    let mut attributes: Vec<_> = base.mentioned().map(|(_, attribute)| attribute).collect();
    attributes.sort_by(|a, b| b.importance.unwrap_or(b.weight).total_cmp(&a.importance.unwrap_or(a.weight)));
    let terms = attributes.iter().take(MOST_VALUES).filter_map(|attribute| {
        let value = typed(&sample.table().column(&attribute.name).ok()?.value(row));
        Some(format!("{}\u{a0}{}", attribute.name, if value.is_empty() { "missing" } else { &value }))
    });
    terms.chain((attributes.len() > MOST_VALUES).then(|| "…".into())).collect::<Vec<_>>().join(", ")
}
