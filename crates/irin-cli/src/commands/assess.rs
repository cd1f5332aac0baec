//! `irin assess`.

use irin::wording::{number, printable, significant};
use irin_evidence::assessment::{AlternativeOutcome, Investigation, Outcome, Source};
use irin_formats::write::aligned_text;
use serde::Serialize;

use crate::assessment_file::AssessmentFile;
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note};

/// The leaves listed for each alternative without `--all`.
const MOST_SOURCES: usize = 25;

/// Combine the evidence in an assessment, rank its alternatives and show where ignorance comes from
#[derive(Debug, clap::Args)]
pub(crate) struct Assess {
    /// Choose what to investigate, at a total cost of at most X, to cut the most ignorance
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// Assess this alternative alone
    #[arg(long, value_name = "NAME")]
    alternative: Option<String>,
    /// Also show the beliefs at every criterion, and list every leaf
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: AssessmentFile,
}

#[derive(Serialize)]
struct Results {
    #[serde(flatten)]
    outcome: Outcome,
    plan: Option<Investigation>,
}

impl Assess {
    pub(crate) fn run(self, output: Output) -> Result {
        let mut assessment = self.input.read()?;
        if let Some(name) = &self.alternative {
            assessment = assessment.only(name).map_err(Failure::usage)?;
        }
        let plan = self.budget.map(|budget| assessment.plan(budget)).transpose().map_err(Failure::usage)?;
        let outcome = assessment.evaluate();
        match output.format() {
            Format::Json => output.json(&Results { outcome, plan }),
            Format::Table => output.text(self.page(&outcome, plan.as_ref())),
            Format::Csv => {
                plan.iter().for_each(|plan| note(summary(plan)));
                let (header, rows) = match &plan {
                    Some(plan) => steps(plan),
                    None if self.all => all_sources(&outcome),
                    None => ranking(&outcome, number),
                };
                output.rows(&header, &rows)
            }
        }
    }

    fn page(&self, outcome: &Outcome, plan: Option<&Investigation>) -> String {
        let mut parts: Vec<String> = outcome.title.iter().map(|title| printable(title).into()).collect();
        parts.push(aligned(ranking(outcome, fixed)));
        let worth = outcome
            .grades
            .iter()
            .map(|grade| format!("{} {}", printable(&grade.name), significant(grade.utility, 4)));
        parts.push(format!("The grades' utilities are {}.", worth.collect::<Vec<_>>().join(", ")));
        parts.extend((outcome.alternatives.len() > 1).then(|| verdict(outcome)));
        for alternative in &outcome.alternatives {
            parts.extend(bounds(outcome, alternative));
            parts.extend(self.all.then(|| criteria(outcome, alternative)));
            parts.push(self.sources(alternative));
        }
        parts.extend(plan.map(advice));
        parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
    }

    fn sources(&self, alternative: &AlternativeOutcome) -> String {
        let name = printable(&alternative.name);
        let incomplete: Vec<&Source> =
            alternative.sources.iter().filter(|source| source.ignorance > 0.0).collect();
        let shown = if self.all {
            alternative.sources.iter().collect()
        } else {
            incomplete[..incomplete.len().min(MOST_SOURCES)].to_vec()
        };
        if shown.is_empty() {
            return format!("{name} has no ignorance: every leaf is complete.");
        }
        // The last column is left off where no leaf has a reliability.
        let columns =
            SOURCE_HEADER.len() - usize::from(shown.iter().all(|source| source.d_reliability.is_none()));
        let rows: Vec<_> = shown.iter().map(|source| source_row(source, fixed)[..columns].to_vec()).collect();
        let unlisted = match (alternative.sources.len() - shown.len(), incomplete.len() > shown.len()) {
            (0, _) => String::new(),
            (_, true) => format!(
                "The first {MOST_SOURCES} of {} incomplete leaves; --all lists every leaf.",
                incomplete.len()
            ),
            (_, false) => "Every other leaf is complete.".into(),
        };
        format!(
            "{name}: where the ignorance of {} comes from (drop is its fall if that leaf were completed)\n{}{unlisted}",
            fixed(alternative.ignorance),
            aligned_text(&SOURCE_HEADER[..columns], &rows),
        )
    }
}

/// A header, and rows.
type Rows = (Vec<String>, Vec<Vec<String>>);

fn aligned((header, rows): Rows) -> String {
    aligned_text(&header, &rows)
}

/// Four decimals, or two digits of a number that those would hide.
fn fixed(value: f64) -> String {
    match value.abs() {
        ..1e-14 => "0.0000".into(),
        ..5e-4 | 1e9.. => format!("{value:.1e}"),
        _ => format!("{value:.4}"),
    }
}

/// A header with a column for each grade in the middle.
fn around_grades(before: &[&str], outcome: &Outcome, after: &[&str]) -> Vec<String> {
    let grades = outcome.grades.iter().map(|grade| grade.name.as_str());
    before.iter().copied().chain(grades).chain(after.iter().copied()).map(String::from).collect()
}

fn ranking(outcome: &Outcome, show: fn(f64) -> String) -> Rows {
    let row = |alternative: &AlternativeOutcome| {
        let utility = alternative.utility;
        let rest = [alternative.ignorance, utility.mean, utility.least, utility.greatest];
        let numbers = alternative.beliefs.iter().copied().chain(rest).map(show);
        [alternative.rank.to_string(), alternative.name.clone()].into_iter().chain(numbers).collect()
    };
    let header =
        around_grades(&["rank", "alternative"], outcome, &["ignorance", "utility", "least", "greatest"]);
    (header, outcome.alternatives.iter().map(row).collect())
}

fn verdict(outcome: &Outcome) -> String {
    if outcome.settled {
        return "Ignorance cannot overturn this ranking: no two utility ranges overlap.".into();
    }
    let mut text = String::from("What is unknown could overturn this ranking:");
    for overlap in &outcome.overlaps {
        let [ahead, behind] = [overlap.ahead, overlap.behind].map(|index| &outcome.alternatives[index]);
        let (ceiling, floor) = (fixed(behind.utility.ceiling), fixed(ahead.utility.floor));
        let (rival, leader) = (printable(&behind.name), printable(&ahead.name));
        text += &format!("\n  {rival} could rise to {ceiling}, and {leader} could fall to {floor}");
    }
    text
}

fn bounds(outcome: &Outcome, alternative: &AlternativeOutcome) -> Option<String> {
    let bounds = alternative.bounds.as_ref()?;
    let row = |name: &str, beliefs: &[f64], ignorance: f64| {
        [name.into()].into_iter().chain(beliefs.iter().copied().chain([ignorance]).map(fixed)).collect()
    };
    let rows = vec![
        row("lower", &bounds.lower, bounds.ignorance.lower),
        row("upper", &bounds.upper, bounds.ignorance.upper),
    ];
    let kind = if bounds.exact && bounds.ignorance.exact {
        "exact bounds"
    } else {
        "outer bounds (safe, but perhaps too wide)"
    };
    let table = aligned((around_grades(&["bound"], outcome, &["ignorance"]), rows));
    Some(format!("{}: {kind} over its intervals\n{table}", printable(&alternative.name)))
}

fn criteria(outcome: &Outcome, alternative: &AlternativeOutcome) -> String {
    let rows = alternative.criteria.iter().map(|criterion| {
        let numbers = [criterion.weight]
            .into_iter()
            .chain(criterion.beliefs.iter().copied())
            .chain([criterion.ignorance]);
        [format!("{}{}", "  ".repeat(criterion.depth - 1), criterion.name)]
            .into_iter()
            .chain(numbers.map(fixed))
            .collect()
    });
    let table = aligned((around_grades(&["criterion", "weight"], outcome, &["ignorance"]), rows.collect()));
    format!("{}: beliefs at each criterion\n{table}", printable(&alternative.name))
}

const SOURCE_HEADER: [&str; 8] =
    ["criterion", "ignorance", "drop", "slope", "contribution", "d_ignorance", "d_weight", "d_reliability"];

fn source_row(source: &Source, show: fn(f64) -> String) -> Vec<String> {
    let numbers = [
        source.ignorance,
        source.drop,
        source.slope,
        source.contribution,
        source.d_ignorance,
        source.d_weight,
    ];
    let d_reliability = source.d_reliability.map(show).unwrap_or_default();
    [source.criterion.clone()].into_iter().chain(numbers.map(show)).chain([d_reliability]).collect()
}

fn all_sources(outcome: &Outcome) -> Rows {
    let rows = outcome.alternatives.iter().flat_map(|alternative| {
        alternative
            .sources
            .iter()
            .map(|source| [vec![alternative.name.clone()], source_row(source, number)].concat())
    });
    (["alternative"].into_iter().chain(SOURCE_HEADER).map(String::from).collect(), rows.collect())
}

fn steps(plan: &Investigation) -> Rows {
    let rows = plan
        .steps
        .iter()
        .map(|step| vec![step.alternative.clone(), step.criterion.clone(), number(step.cost)]);
    (["alternative", "criterion", "cost"].map(String::from).into(), rows.collect())
}

fn advice(plan: &Investigation) -> String {
    if plan.steps.is_empty() {
        return summary(plan);
    }
    format!(
        "With a budget of {}, investigate\n{}{}",
        number(plan.budget),
        aligned(steps(plan)),
        summary(plan)
    )
}

fn summary(plan: &Investigation) -> String {
    let effect = if plan.steps.is_empty() {
        format!("Nothing was found to cut the ignorance within a budget of {}.", number(plan.budget))
    } else {
        let (cost, before, after) = (number(plan.cost), fixed(plan.before), fixed(plan.after));
        format!("This costs {cost} and cuts the mean ignorance from {before} to {after}.")
    };
    if plan.exact {
        format!("{effect} No affordable plan does better.")
    } else {
        format!("{effect} There are too many affordable plans to try them all, so a better one may exist.")
    }
}
