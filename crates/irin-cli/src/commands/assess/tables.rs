//! The tables of `irin assess` that have a column for each grade or each derivative.

use irin::wording::{number, printable};
use irin_evidence::assessment::{AlternativeOutcome, Investigation, Outcome, Source, Step};
use irin_formats::write::aligned_text;
use irin_report::assessment_wording as wording;

/// A header, and rows.
pub(super) type Rows = (Vec<String>, Vec<Vec<String>>);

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

/// The ranking for a terminal, with the range rounded outwards.
pub(super) fn ranking(outcome: &Outcome) -> String {
    // A chance such as <1% is not read as a figure, so it is set to the right here.
    const CHANCE: &str = "chance best";
    let several = outcome.alternatives.len() > 1;
    let row = |alternative: &AlternativeOutcome| {
        let [floor, ceiling] = wording::outward(alternative.utility, 4);
        let utilities = [alternative.utility.mean, floor, ceiling].map(fixed);
        let chance = several.then(|| format!("{:>1$}", wording::chance(outcome, alternative), CHANCE.len()));
        let beliefs = alternative.beliefs.iter().copied().chain([alternative.ignorance]).map(fixed);
        let names = [alternative.rank.to_string(), alternative.name.clone()];
        names.into_iter().chain(utilities).chain(chance).chain(beliefs).collect()
    };
    let before = ["rank", "alternative", "utility", "floor", "ceiling", CHANCE];
    let header = around_grades(&before[..5 + usize::from(several)], outcome, &["ignorance"]);
    aligned((header, outcome.alternatives.iter().map(row).collect()))
}

/// The ranking for a spreadsheet, in full.
pub(super) fn ranking_rows(outcome: &Outcome) -> Rows {
    let row = |alternative: &AlternativeOutcome| {
        let utility = alternative.utility;
        let rest = [alternative.ignorance, utility.mean, utility.floor, utility.ceiling, alternative.chance];
        let numbers = alternative.beliefs.iter().copied().chain(rest).map(number);
        [alternative.rank.to_string(), alternative.name.clone()].into_iter().chain(numbers).collect()
    };
    let after = ["ignorance", "utility", "floor", "ceiling", "chance"];
    (around_grades(&["rank", "alternative"], outcome, &after), outcome.alternatives.iter().map(row).collect())
}

pub(super) fn bounds(outcome: &Outcome, alternative: &AlternativeOutcome) -> Option<String> {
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
    Some(format!("{}: {kind} on its beliefs, over its intervals\n{table}", printable(&alternative.name)))
}

pub(super) fn criteria(outcome: &Outcome, alternative: &AlternativeOutcome) -> String {
    let row = |depth: usize, name: &str, weight: Option<f64>, beliefs: &[f64], ignorance: f64| {
        let names = [format!("{}{name}", "  ".repeat(depth - 1)), weight.map(fixed).unwrap_or_default()];
        names.into_iter().chain(beliefs.iter().copied().chain([ignorance]).map(fixed)).collect()
    };
    let rows = alternative.criteria.iter().flat_map(|own| {
        let opinions =
            own.opinions.iter().map(|it| row(own.depth + 1, &it.expert, None, &it.beliefs, it.ignorance));
        [row(own.depth, &own.name, Some(own.weight), &own.beliefs, own.ignorance)].into_iter().chain(opinions)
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

pub(super) fn sources(alternative: &AlternativeOutcome) -> String {
    // The last column is left off where no leaf has a reliability.
    let columns =
        SOURCE_HEADER.len() - usize::from(alternative.sources.iter().all(|it| it.d_reliability.is_none()));
    let row = |source: &Source| {
        let mut row = source_row(source, fixed)[..columns].to_vec();
        source.expert.iter().for_each(|expert| row[0] += &format!(" ({expert})"));
        row
    };
    format!(
        "{}: where the ignorance of {} comes from\n{}The drop is its fall if that leaf were completed in \
         proportion to its beliefs. Another way of completing it gives another.",
        printable(&alternative.name),
        fixed(alternative.ignorance),
        aligned_text(&SOURCE_HEADER[..columns], &alternative.sources.iter().map(row).collect::<Vec<_>>()),
    )
}

/// Rows with a last column for their experts, if any has one.
fn with_experts<'e>(header: &[&str], rows: impl Iterator<Item = (Vec<String>, &'e Option<String>)>) -> Rows {
    let (mut rows, experts): (Vec<_>, Vec<_>) = rows.unzip();
    let mut header: Vec<String> = header.iter().copied().map(String::from).collect();
    if experts.iter().any(|expert| expert.is_some()) {
        header.push("expert".into());
        rows.iter_mut().zip(experts).for_each(|(row, expert)| row.push(expert.clone().unwrap_or_default()));
    }
    (header, rows)
}

pub(super) fn source_rows(outcome: &Outcome) -> Rows {
    let rows = outcome.alternatives.iter().flat_map(|own| {
        own.sources.iter().map(|it| ([vec![own.name.clone()], source_row(it, number)].concat(), &it.expert))
    });
    with_experts(&[&["alternative"], &SOURCE_HEADER[..]].concat(), rows)
}

pub(super) fn step_rows(plan: &Investigation) -> Rows {
    let rows = plan.steps.iter().map(|Step { topic, cost }| {
        (vec![topic.alternative.clone(), topic.criterion.clone(), number(*cost)], &topic.expert)
    });
    with_experts(&["alternative", "criterion", "cost"], rows)
}
