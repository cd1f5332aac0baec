//! A number's answer and its explanation, in sentences and tables.

use super::answer::{Section, names};
use super::explanation::flagged_inputs;
use super::sum::{self, MOST_RULES};
use super::{number, percent, printable, signed, significant};
use crate::Definition;
use crate::answer::{Flag, NumericCase};
use crate::base::Scale;
use crate::explain::{Addition, Departure, NumericExplanation, Reading};

/// A departure below this share of the answer's width is not given as a reason.
const LEAST_REASON: f64 = 0.01;

/// An amount, rounded to the place of the third significant digit of `scale`. With a scale of 0 it keeps four digits
/// of its own.
pub fn measured(amount: f64, scale: f64) -> String {
    let places = 2.0 - scale.log10().floor();
    if !(-15.0..=9.0).contains(&places) || amount.abs() >= 1e15 {
        return significant(amount, 4);
    }
    let unit = 10_f64.powf(-places);
    format!("{:.*}", places.max(0.0) as usize, (amount / unit).round() * unit + 0.0)
}

/// A coverage in full, as in "90%" and "99.5%".
pub fn coverage(share: f64) -> String {
    format!("{}%", number(100.0 * share))
}

impl NumericCase {
    /// An amount of the outcome, as precisely as this answer warrants.
    pub fn show(&self, amount: f64) -> String {
        measured(amount, self.interval.map_or(0.0, |(lower, upper)| upper - lower))
    }

    pub(super) fn range(&self, (lower, upper): (f64, f64)) -> String {
        format!("{} to {}", self.show(lower), self.show(upper))
    }
}

/// The estimate with its bounds, its prediction interval, its chance of passing a limit, and what is unfamiliar.
pub fn numeric_verdict(answer: &NumericCase) -> Vec<String> {
    let bounds = match answer.bounds {
        (lower, upper) if answer.show(lower) == answer.show(upper) => String::new(),
        bounds => format!(" (bounds {})", answer.range(bounds)),
    };
    let (target, estimate) = (printable(&answer.target), answer.show(answer.estimate));
    let mut sentences = vec![format!("The estimate of {target} is {estimate}{bounds}.")];
    sentences.push(match answer.interval {
        Some(interval) => format!(
            "In {} of such cases, {target} should lie from {}.",
            coverage(answer.query.coverage),
            answer.range(interval)
        ),
        None => "The model does not know its errors, so it gives no prediction interval.".into(),
    });
    if let (Some(limit), Some(chance)) = (answer.query.limit, answer.chance_above) {
        let [above, rest] = [chance, 1.0 - chance].map(percent);
        sentences.push(format!(
            "The chance that it is above {} is {above}, and {rest} that it is not.",
            number(limit)
        ));
    }
    let doubts: Vec<_> = answer.flags.iter().filter(|flag| flag.is_unfamiliar()).map(Flag::meaning).collect();
    sentences.extend((!doubts.is_empty()).then(|| {
        format!("Do not rely on this: {} ({}).", doubts.join(", and "), names(&answer.unfamiliar, "and"))
    }));
    sentences
}

pub(crate) fn numeric_explanation_summary(
    base: &Definition,
    explanation: &NumericExplanation,
) -> Vec<String> {
    let NumericExplanation { answer, inputs, departures, scale, typical, .. } = explanation;
    let mut sentences = numeric_verdict(answer);
    if answer.flags.contains(Flag::NoRuleFired) {
        sentences.push(sum::NO_RULES.into());
    } else if base.has_typical_case() {
        sentences.push(format!("A typical case has {}.", answer.show(*typical)));
    }
    let moved = |it: &Departure| scale.number(answer.total) - scale.number(answer.total - it.points);
    let reason = |it: &Departure| {
        let (verb, source) = (if it.points > 0.0 { "raises" } else { "lowers" }, sum::source(inputs, it));
        let size = match scale {
            Scale::Linear => answer.show(it.points.abs()),
            Scale::Doubling => format!("a factor of {}", significant(scale.number(it.points.abs()), 3)),
        };
        let opening = if base.has_typical_case() { "Compared with that, what" } else { "What" };
        format!("{opening} {verb} the estimate most is {source}, by {size}.")
    };
    let chief =
        [departures.first().filter(|it| it.points > 0.0), departures.last().filter(|it| it.points < 0.0)];
    let chief = chief.into_iter().flatten().filter(|it| moved(it).abs() > LEAST_REASON * answer.width());
    sentences.extend(chief.map(reason));
    sentences.extend(flagged_inputs(inputs, &answer.flags.iter().collect::<Vec<_>>()));
    sentences
}

impl NumericExplanation {
    /// The summary, then tables of the points and of the imprecise inputs.
    pub fn sections(&self) -> Vec<Section> {
        let tables = [self.rule_table(), self.input_table()];
        [Section::prose(&self.summary)]
            .into_iter()
            .chain(tables.into_iter().filter(|it| !it.rows.is_empty()))
            .collect()
    }

    /// Some points with their sign, as precisely as the answer warrants.
    pub fn show_points(&self, points: f64) -> String {
        let shown = match self.scale {
            Scale::Linear => self.answer.show(points),
            Scale::Doubling => format!("{:.2}", (points * 100.0).round() / 100.0 + 0.0),
        };
        if shown.parse().is_ok_and(|it: f64| it > 0.0) { format!("+{shown}") } else { shown }
    }

    /// The points that each rule adds, and their total.
    pub fn rule_table(&self) -> Section {
        let (listed, rest) = self.rules.split_at(self.rules.len().min(MOST_RULES));
        let lines = |rule: &Addition| {
            let figures = vec![signed(rule.points), self.show_points(rule.adds)];
            sum::rule_lines(rule.position.map(|_| rule.id.as_str()), &rule.conditions, figures)
        };
        let sum = |title: &str, points: f64| {
            sum::rule_lines(Some(title), &[], vec![String::new(), self.show_points(points)])
        };
        let mut rows: Vec<_> = listed.iter().flat_map(lines).collect();
        if !rest.is_empty() {
            rows.extend(sum(&format!("{} more", rest.len()), rest.iter().map(|rule| rule.adds).sum()));
        }
        rows.extend(sum("total", self.answer.total));
        let last = match self.scale {
            _ if self.answer.estimate > self.scale.number(self.answer.total) => {
                format!("The estimate is never below {}.", number(self.answer.estimate))
            }
            Scale::Linear => "The total is the estimate.".into(),
            Scale::Doubling => "The estimate is 2^(total / 10).".into(),
        };
        Section {
            sentences: vec![format!("Each rule adds its points times its match. {last}")],
            ..Section::table(&["rule", "condition", "value", "match", "points", "adds"], rows)
        }
    }

    fn input_table(&self) -> Section {
        let row = |input: &Reading| {
            let [least, most] = <[f64; 2]>::from(input.swing?).map(|end| self.answer.show(end));
            Some(vec![printable(&input.attribute).into(), input.value.clone(), least, most])
        };
        Section {
            sentences: vec!["An exact value of one of these inputs could move the estimate:".into()],
            ..Section::table(&["input", "value", "from", "to"], self.inputs.iter().filter_map(row).collect())
        }
    }
}
