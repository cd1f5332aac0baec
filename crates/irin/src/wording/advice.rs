//! Advice, in sentences and tables.

use super::answer::{Section, names, places, small, verdict};
use super::{count, percent, printable, significant};
use crate::advise::{Advice, AttributeDoubt, Measurement, Plan, RuleDoubt, Survey};

/// A survey's table shows at most this many rules.
const MOST_RULES: usize = 10;
/// Longer premises are cut short.
const LONGEST_PREMISE: usize = 55;
/// The place of "of ignorance" in a survey's table of rules.
const IGNORANCE_COLUMN: usize = 4;

pub(super) const ALL_EXACT: &str = "No measurement would help: every input that the rules read is exact.";
pub(super) const CHECK_UNFAMILIAR: &str = "Check the unfamiliar value before all else.";

pub(super) fn amount(number: f64) -> String {
    significant(number, 6)
}

/// A gain for its cost, whose size depends on the unit of cost.
pub(super) fn rate(number: f64) -> String {
    significant(number, 3)
}

pub(crate) fn advice_summary(advice: &Advice) -> Vec<String> {
    let Advice { answer, measurements, plan, .. } = advice;
    let mut sentences = verdict(answer).to_vec();
    if answer.flags.iter().any(|flag| flag.is_unfamiliar()) {
        sentences.push(CHECK_UNFAMILIAR.into());
    }
    let Some(best) = measurements.first() else {
        sentences.push(ALL_EXACT.into());
        if answer.possible.len() > 1 {
            sentences.push("The doubt lies in the rules, so it needs more cases like this one.".into());
        }
        return sentences;
    };
    let decisive = measurements.iter().filter(|it| it.could_change).map(|it| &it.attribute);
    let (decisive, name) = (names(decisive, "or"), printable(&best.attribute));
    if answer.possible.len() == 1 {
        sentences
            .push("No measurement would help the decision, though one may sharpen the probabilities.".into());
    } else if best.gain == 0.0 && decisive.is_empty() {
        sentences.push("No measurement would help on its own: none moves the answer.".into());
    } else if best.gain == 0.0 {
        sentences.push(format!(
            "No measurement is expected to tell anything on its own, though measuring {decisive} could change the decision."
        ));
    } else {
        sentences.push(format!(
            "Measure {name} first: it should give {} bits, at a cost of {}.",
            rate(best.gain),
            amount(best.cost)
        ));
        sentences.push(if decisive.is_empty() {
            "No one measurement would change the decision.".into()
        } else {
            format!("Measuring {decisive} could change the decision.")
        });
    }
    sentences.extend(
        plan.iter().map(|plan| plan_sentence(plan, &format!("about {} bits", significant(plan.gain, 2)))),
    );
    sentences
}

pub(super) fn plan_sentence(plan: &Plan, gain: &str) -> String {
    let (budget, cost) = (amount(plan.budget), amount(plan.cost));
    if plan.attributes.is_empty() {
        return format!("Within a budget of {budget}, no measurement would help.");
    }
    let chosen = chosen(plan);
    let caveat = if plan.exact { "" } else { " There were too many sets to try them all." };
    format!("Within a budget of {budget}, measure {chosen}: {gain} for {cost}.{caveat}")
}

impl Advice {
    /// The summary, then the table of measurements if there are any.
    pub fn sections(&self) -> Vec<Section> {
        let row = |it: &Measurement| {
            let attribute = printable(&it.attribute).into();
            vec![
                attribute,
                it.value.clone(),
                amount(it.cost),
                places(it.gain),
                rate(it.gain_per_cost),
                change(it.could_change, it.chance_of_change),
            ]
        };
        let header = ["measure", "now", "cost", "gain (bits)", "per cost", "changes the decision"];
        let table = Section::table(&header, self.measurements.iter().map(row).collect());
        [Section::prose(&self.summary)].into_iter().chain((!table.rows.is_empty()).then_some(table)).collect()
    }
}

pub(crate) fn survey_summary(survey: &Survey) -> Vec<String> {
    let ignorance =
        (!survey.gives_points).then(|| format!(", and the mean ignorance is {}", small(survey.ignorance)));
    let mut sentences = vec![format!(
        "The decision is settled in {} of {} ({}){}.",
        survey.settled,
        count(survey.rows, "row"),
        percent(survey.settled as f64 / survey.rows as f64),
        ignorance.unwrap_or_default()
    )];
    sentences.push(match survey.attributes.first() {
        None => ALL_EXACT.into(),
        Some(best) if best.gain == 0.0 => "No measurement would help on its own: none moves an answer.".into(),
        Some(best) => format!(
            "Measuring {} pays best. It is missing or imprecise in {}, and should change about {:.1} decisions.",
            printable(&best.attribute),
            count(best.rows, "row"),
            best.changes
        ),
    });
    sentences.push(chief_rule(&survey.rules, survey.gives_points));
    sentences
}

/// Which rule leaves the most doubt, and which cases would lessen it.
pub(super) fn chief_rule(rules: &[RuleDoubt], gives_points: bool) -> String {
    match rules.first() {
        None => "The rules that fire leave no doubt of their own.".into(),
        Some(chief) => {
            let cases = match chief.premise.as_str() {
                "always" => "of any kind".into(),
                // Points are fixed by the contrast between rows that match and rows that do not.
                _ if gives_points => "on both sides of its conditions".into(),
                premise if premise.chars().count() > 5 * LONGEST_PREMISE => "that match it".into(),
                premise => format!("where {premise}"),
            };
            format!(
                "Of the rules, {} leaves the most doubt, so collect more cases {cases}.",
                printable(&chief.id)
            )
        }
    }
}

pub(super) fn rule_table(rules: &[RuleDoubt], gives_points: bool) -> Section {
    let rule = |it: &RuleDoubt| {
        let support = it.support.map_or_else(|| "-".into(), |rows| format!("{rows:.0}"));
        let [width, ignorance] =
            [it.width_share, it.ignorance_share].map(|share| format!("{:.0}%", 100.0 * share));
        let mut premise: String = it.premise.chars().take(LONGEST_PREMISE).collect();
        premise.extend((premise.len() < it.premise.len()).then_some("..."));
        vec![printable(&it.id).into(), it.rows.to_string(), support, width, ignorance, premise]
    };
    let mut table = Section::table(
        &["rule", "fires in", "support", "of bounds", "of ignorance", "conditions"],
        rules.iter().take(MOST_RULES).map(rule).collect(),
    );
    if gives_points {
        let Section { header, rows, .. } = &mut table;
        rows.iter_mut().chain([header]).for_each(|row| drop(row.remove(IGNORANCE_COLUMN)));
    }
    table
}

impl Survey {
    /// The summary, then tables of the attributes and of the rules that leave the most doubt.
    pub fn sections(&self) -> Vec<Section> {
        let attribute = |it: &AttributeDoubt| {
            let (name, changes) = (printable(&it.attribute).into(), format!("{:.1}", it.changes));
            vec![name, it.rows.to_string(), amount(it.cost), places(it.gain), rate(it.gain_per_cost), changes]
        };
        let tables = [
            Section::table(
                &["measure", "rows", "cost", "gain (bits)", "per cost", "decisions changed"],
                self.attributes.iter().map(attribute).collect(),
            ),
            rule_table(&self.rules, self.gives_points),
        ];
        let tables = tables.into_iter().filter(|table| !table.rows.is_empty());
        [Section::prose(&self.summary)].into_iter().chain(tables).collect()
    }
}

/// One line of advice for each of some undecided rows of a surveyed table. Rows are shown counting from 1.
pub fn cases_section(survey: &Survey, cases: &[(usize, Advice)]) -> Section {
    let row = |(row, advice): &(usize, Advice)| {
        let (answer, best) = (&advice.answer, advice.measurements.first().filter(|best| best.gain > 0.0));
        let mut cells = vec![
            (row + 1).to_string(),
            printable(&answer.prediction).into(),
            places(answer.probability[answer.class]),
        ];
        cells.extend(best.map_or(["nothing".into(), String::new(), String::new()], |best| {
            [
                printable(&best.attribute).into(),
                places(best.gain),
                change(best.could_change, best.chance_of_change),
            ]
        }));
        cells.extend(advice.plan.iter().map(chosen));
        cells
    };
    let header = [
        "row",
        "prediction",
        "probability",
        "measure first",
        "gain (bits)",
        "changes the decision",
        "within budget",
    ];
    let planned = cases.iter().any(|(_, advice)| advice.plan.is_some());
    let sentence = format!(
        "Of {} with an input to measure, another class is still possible in {}.",
        count(survey.imprecise.len(), "row"),
        survey.undecided.len()
    );
    Section {
        sentences: vec![sentence],
        ..Section::table(&header[..6 + usize::from(planned)], cases.iter().map(row).collect())
    }
}

pub(super) fn chosen(plan: &Plan) -> String {
    if plan.attributes.is_empty() {
        return "nothing".into();
    }
    super::series(&plan.attributes.iter().map(|name| printable(name)).collect::<Vec<_>>(), "and")
}

pub(super) fn change(could_change: bool, chance: f64) -> String {
    match (could_change, chance) {
        (false, _) => "no".into(),
        (true, 0.0) => "only if extreme".into(),
        (true, chance) => format!("{} likely", percent(chance)),
    }
}
