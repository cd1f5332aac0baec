//! The answer for a case, from a model of a number.

use askama::Template;
use irin::RuleBase;
use irin::advise::{Advisor, NumericMeasurement};
use irin::answer::NumericQuery;
use irin::wording::{numeric_verdict, significant};

use super::answer::{FIRST_MEASUREMENTS, cautions};
use crate::draw::{self, Colour};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{span, with_minus};
use crate::workbench::text::first_and_rest;

#[derive(Template)]
#[template(path = "workbench/number.html")]
struct Panel<'a> {
    target: &'a str,
    estimate: String,
    verdict: String,
    cautions: Option<Html>,
    readings: &'a [String],
    waterfall: Html,
    advice: Html,
}

/// The answer for a table's one row, in a line and in full, with its chance of passing any limit.
pub(super) fn answer(
    base: &RuleBase,
    table: &irin::Table<'_>,
    limit: Option<f64>,
    readings: &[String],
) -> irin::Result<(String, Html)> {
    let query = NumericQuery { limit, ..NumericQuery::default() };
    let explanation = base.explain_number(table, 0, &query)?;
    let (answer, advice) = (&explanation.answer, Advisor::new(base).query(query).advise_number(table, 0)?);
    let range = |(lower, upper)| with_minus(&span(answer.show(lower), answer.show(upper)));
    let (estimate, said) = (with_minus(&answer.show(answer.estimate)), numeric_verdict(answer));
    let flags: Vec<_> = answer.flags.iter().collect();
    let glance = format!(
        "{} {estimate}{}{}",
        answer.target,
        answer.interval.map(|it| format!(", probably {}", range(it))).unwrap_or_default(),
        if flags.iter().any(|flag| flag.is_unfamiliar()) { "; do not rely on it" } else { "" }
    );

    let best = advice.measurements.first().map_or(0.0, |it| it.gain_per_cost).max(f64::MIN_POSITIVE);
    let row = |it: &NumericMeasurement| {
        let gain =
            if limit.is_some() { format!("{} bits", significant(it.gain, 2)) } else { answer.show(it.gain) };
        cells![&it.attribute, draw::share_bar(it.gain_per_cost / best, Colour::Accent), gain, range(it.swing)]
    };
    let listed = |measurements: &[NumericMeasurement]| {
        let gain = if limit.is_some() { "Expected gain" } else { "Narrows by" };
        let table = Table::new("Attribute").class("advice").column(Holds::Drawing, "");
        table.columns(Holds::Number, [gain, "Estimate could be"]).rows(measurements.iter().map(row))
    };
    let measurements = (!advice.measurements.is_empty())
        .then(|| first_and_rest("more-advice", &advice.measurements, FIRST_MEASUREMENTS, listed));
    let summary: Vec<&str> =
        advice.summary.iter().filter(|it| !said.contains(it)).map(String::as_str).collect();
    let panel = Panel {
        target: &answer.target,
        estimate,
        cautions: cautions(base, table, &flags, "")?,
        verdict: said.join(" "),
        readings,
        waterfall: draw::number_waterfall(base, &explanation),
        advice: Html::tag("p", "", summary.join(" ")) + measurements,
    };
    Ok((glance, Html::of(&panel)))
}
