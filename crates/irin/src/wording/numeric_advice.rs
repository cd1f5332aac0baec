//! Advice on a number, in sentences and tables.

use super::advice::{
    ALL_EXACT, CHECK_UNFAMILIAR, amount, change, chief_rule, chosen, plan_sentence, rate, rule_table,
};
use super::answer::{Section, names, places};
use super::{count, coverage, measured, number, numeric_verdict, printable, significant};
use crate::advise::{AttributeDoubt, NumericAdvice, NumericMeasurement, NumericSurvey};
use crate::answer::NumericCase;

/// What a width is of.
fn spanned(share: Option<f64>) -> String {
    share.map_or("the range of the bounds".into(), |share| format!("the {} interval", coverage(share)))
}

/// The heading of a column of gains.
fn gain_heading(limit: Option<f64>) -> &'static str {
    if limit.is_some() { "gain (bits)" } else { "narrows by" }
}

fn gain(answer: &NumericCase, gain: f64) -> String {
    if answer.query.limit.is_some() { places(gain) } else { answer.show(gain) }
}

pub(crate) fn numeric_advice_summary(advice: &NumericAdvice) -> Vec<String> {
    let NumericAdvice { answer, measurements, plan, .. } = advice;
    let mut sentences = numeric_verdict(answer);
    sentences.extend(answer.flags.has_unfamiliar().then(|| CHECK_UNFAMILIAR.into()));
    let Some(best) = measurements.first() else {
        sentences.push(ALL_EXACT.into());
        return sentences;
    };
    let (name, cost) = (printable(&best.attribute), amount(best.cost));
    let span = spanned(answer.interval.map(|_| answer.query.coverage));
    sentences.push(match answer.query.limit {
        Some(_) if best.gain == 0.0 => "No measurement is expected to tell which side of the limit it is on.".into(),
        None if best.gain == 0.0 => format!("No measurement is expected to narrow {span} on its own."),
        Some(limit) => format!(
            "Measure {name} first: it should give {} bits on whether the outcome is above {}, at a cost of {cost}.",
            rate(best.gain),
            number(limit)
        ),
        None => format!(
            "Measure {name} first: it should narrow {span} from {} wide to {}, at a cost of {cost}.",
            answer.show(answer.width()),
            answer.show(best.width)
        ),
    });
    if answer.query.limit.is_some() {
        let decisive = names(measurements.iter().filter(|it| it.could_change).map(|it| &it.attribute), "or");
        sentences.push(match decisive.as_str() {
            "" => "No one measurement would change which side is the likelier.".into(),
            _ => format!("Measuring {decisive} could change which side is the likelier."),
        });
    }
    sentences.extend(plan.iter().map(|plan| {
        let gain = match answer.query.limit {
            Some(_) => format!("about {} bits", significant(plan.gain, 2)),
            None => format!("about {} narrower", significant(plan.gain, 2)),
        };
        plan_sentence(plan, &gain)
    }));
    sentences
}

impl NumericAdvice {
    /// The summary, then the table of measurements if there are any.
    pub fn sections(&self) -> Vec<Section> {
        let (answer, limit) = (&self.answer, self.answer.query.limit);
        let row = |it: &NumericMeasurement| {
            let mut row = vec![printable(&it.attribute).into(), it.value.clone(), amount(it.cost)];
            row.extend([gain(answer, it.gain), rate(it.gain_per_cost), answer.range(it.swing)]);
            row.extend(limit.map(|_| change(it.could_change, it.chance_of_change)));
            row
        };
        let header = [
            "measure",
            "now",
            "cost",
            gain_heading(limit),
            "per cost",
            "estimate could be",
            "changes the side",
        ];
        let table = Section::table(
            &header[..6 + usize::from(limit.is_some())],
            self.measurements.iter().map(row).collect(),
        );
        [Section::prose(&self.summary)].into_iter().chain((!table.rows.is_empty()).then_some(table)).collect()
    }
}

pub(crate) fn numeric_survey_summary(survey: &NumericSurvey) -> Vec<String> {
    let (span, show) = (spanned(survey.coverage), |width| measured(width, survey.width));
    let opening =
        format!("Over {}, {span} is {} wide on average.", count(survey.rows, "row"), show(survey.width));
    let best = match survey.attributes.first() {
        None => ALL_EXACT.into(),
        Some(best) if best.gain == 0.0 => "No measurement is expected to help on its own.".into(),
        Some(best) => format!(
            "Measuring {} pays best. It is missing or imprecise in {}, and should {}.",
            printable(&best.attribute),
            count(best.rows, "row"),
            match survey.limit {
                Some(limit) =>
                    format!("change the likelier side of {} in about {:.1}", number(limit), best.changes),
                None => format!("narrow each by about {}", show(best.gain / best.rows as f64)),
            }
        ),
    };
    vec![opening, best, chief_rule(&survey.rules, true)]
}

impl NumericSurvey {
    /// The summary, then tables of the attributes and of the rules that leave the most doubt.
    pub fn sections(&self) -> Vec<Section> {
        let attribute = |it: &AttributeDoubt| {
            let gain = match self.limit {
                Some(_) => places(it.gain),
                None => measured(it.gain / it.rows as f64, self.width),
            };
            let mut row = vec![printable(&it.attribute).into(), it.rows.to_string(), amount(it.cost), gain];
            row.extend(
                [rate(it.gain_per_cost)].into_iter().chain(self.limit.map(|_| format!("{:.1}", it.changes))),
            );
            row
        };
        let header = ["measure", "rows", "cost", gain_heading(self.limit), "per cost", "sides changed"];
        let attributes = self.attributes.iter().map(attribute).collect();
        let tables = [
            Section::table(&header[..5 + usize::from(self.limit.is_some())], attributes),
            rule_table(&self.rules, true),
        ];
        [Section::prose(&self.summary)]
            .into_iter()
            .chain(tables.into_iter().filter(|it| !it.rows.is_empty()))
            .collect()
    }

    /// One line of advice for each of some of its rows. Rows are shown counting from 1.
    pub fn cases_section(&self, cases: &[(usize, NumericAdvice)]) -> Section {
        let narrowest = cases.iter().map(|(_, advice)| advice.answer.width()).fold(self.width, f64::min);
        let show = |amount: f64| measured(amount, narrowest);
        let row = |(row, NumericAdvice { answer, measurements, plan, .. }): &(usize, NumericAdvice)| {
            let [lower, upper] = <[f64; 2]>::from(answer.interval.unwrap_or(answer.bounds)).map(show);
            let mut cells = vec![(row + 1).to_string(), show(answer.estimate), format!("{lower} to {upper}")];
            cells.extend(match measurements.first().filter(|best| best.gain > 0.0) {
                Some(best) => [
                    printable(&best.attribute).into(),
                    self.limit.map_or(show(best.gain), |_| places(best.gain)),
                ],
                None => ["nothing".into(), String::new()],
            });
            cells.extend(plan.iter().map(chosen));
            cells
        };
        let range = self.coverage.map_or("bounds".into(), |share| format!("{} interval", coverage(share)));
        let header =
            ["row", "prediction", &range, "measure first", gain_heading(self.limit), "within budget"];
        let planned = cases.iter().any(|(_, advice)| advice.plan.is_some());
        Section {
            sentences: vec![format!(
                "There is an input to measure in {}.",
                count(self.imprecise.len(), "row")
            )],
            ..Section::table(&header[..5 + usize::from(planned)], cases.iter().map(row).collect())
        }
    }
}
