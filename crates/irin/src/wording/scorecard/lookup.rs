//! From a total to a number or to the grades' probabilities, as a table and in words.

use super::guide::chance;
use crate::base::{DOUBLING, NoiseFactor, NoiseSource, Quantity, Scale};
use crate::wording::{condition, number, printable, series, signed, significant};
use crate::{Definition, RuleBase};

/// A table has at most this many totals.
const MOST_STEPS: f64 = 24.0;
/// Where every grade's probability is within this of where it tends to, the table ends.
const SETTLED: f64 = 0.002;
/// The shares at the ends of the printed prediction interval.
const ENDS: [f64; 2] = [0.05, 0.95];

/// A heading, with a cell for each total. The first row has the totals themselves.
pub type LookupRow = (String, Vec<String>);

/// Round totals that cover a range.
fn steps((least, most): (f64, f64)) -> Vec<f64> {
    let least_step = ((most - least) / (MOST_STEPS - 2.0)).max(f64::MIN_POSITIVE);
    let unit = 10_f64.powf(least_step.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * unit >= least_step).unwrap_or(10.0) * unit;
    let first = (least / step).floor();
    (0..=((most / step).ceil() - first).min(MOST_STEPS) as usize)
        .map(|at| (first + at as f64) * step)
        .collect()
}

pub(super) fn rows(base: &RuleBase) -> Vec<LookupRow> {
    let Some(class) = base.scored_class().filter(|_| base.positive.is_none()) else { return Vec::new() };
    let (least, most) = base.score_range(class);
    match base.quantity() {
        _ if least >= most => Vec::new(),
        Some(quantity) => {
            of_number(quantity, quantity.totals.filter(|it| it.0 < it.1).unwrap_or((least, most)))
        }
        None => of_grades(base, (least, most)),
    }
}

fn of_number(quantity: &Quantity, (least, most): (f64, f64)) -> Vec<LookupRow> {
    let by_total = quantity.noise.iter().any(|factor| matches!(factor.source, NoiseSource::Total(..)));
    if quantity.scale == Scale::Linear && !by_total {
        return Vec::new();
    }
    let floor = quantity.never_below.map_or(least, |floor| quantity.scale.total(floor));
    let totals = steps((least.max(floor).min(most), most));
    // Three digits, or as many as it takes to tell the steps apart.
    let spacing =
        totals.get(1).map_or(1.0, |second| ((second - totals[0]) / totals[0].abs().max(most.abs())).abs());
    let digits =
        if quantity.scale == Scale::Linear { (2.0 - spacing.log10()).clamp(3.0, 15.0) as usize } else { 3 };
    let row = |heading: &str, at: &dyn Fn(f64) -> f64| {
        (
            heading.into(),
            totals.iter().map(|&total| significant(quantity.estimate(at(total)), digits)).collect(),
        )
    };
    let mut rows = vec![("Total".into(), totals.iter().map(|&total| number(total)).collect())];
    rows.extend((quantity.scale != Scale::Linear).then(|| row("Estimate", &|total| total)));
    for (heading, error) in ["90% lie from", "to"].into_iter().zip(ENDS.map(|share| quantity.error_at(share)))
    {
        rows.extend(
            error.map(|error| row(heading, &|total| total + error * quantity.noise_at(total, |_| 0.0))),
        );
    }
    rows
}

/// What the rules with no conditions give each grade.
fn starts(base: &Definition) -> Vec<f64> {
    let rules = || base.rules.iter().filter(|rule| rule.conditions.is_empty());
    (0..base.classes.len())
        .map(|grade| rules().map(|rule| rule.points[grade].value).sum::<f64>() + 0.0)
        .collect()
}

fn of_grades(base: &Definition, (least, most): (f64, f64)) -> Vec<LookupRow> {
    let starts = starts(base);
    let probabilities = |total: f64| {
        let scores: Vec<f64> =
            starts.iter().enumerate().map(|(grade, start)| start + grade as f64 * total).collect();
        crate::explain::beliefs(&scores)
    };
    let (last, lead) = (starts.len() - 1, -DOUBLING * SETTLED.log2());
    // Beyond these totals the lowest or the highest grade is all but certain.
    let lowest = (1..=last).map(|it| (starts[0] - starts[it] - lead) / it as f64).fold(f64::MAX, f64::min);
    let highest =
        (0..last).map(|it| (starts[it] - starts[last] + lead) / (last - it) as f64).fold(f64::MIN, f64::max);
    let [least, most] = [least, most].map(|end| (end - starts[1]).clamp(lowest, highest.max(lowest)));
    let totals = steps((least, most));
    let columns: Vec<Vec<f64>> = totals.iter().map(|&total| probabilities(total)).collect();
    let grades = base.classes.iter().enumerate().map(|(grade, class)| {
        (printable(&class.name).into(), columns.iter().map(|column| chance(column[grade])).collect())
    });
    [("Total".into(), totals.iter().map(|&total| signed(total)).collect())]
        .into_iter()
        .chain(grades)
        .collect()
}

/// What the points mean, unless the outcome is a plain class.
pub(super) fn meaning(base: &Definition) -> Option<String> {
    let name = crate::wording::rules::target(base);
    Some(match base.quantity().map(|quantity| quantity.scale) {
        Some(Scale::Linear) => format!("Add up the points. They are in the units of {name}, and the total is the estimate."),
        Some(Scale::Doubling) => format!("Add up the points, and look up the total. 10 points double the estimate of {name}."),
        None if base.has_grades() => {
            "Add up the points, and look up the total. 10 points double the odds of each grade against the one below."
                .into()
        }
        None => return None,
    })
}

/// The last steps of working a case by hand, unless the outcome is a plain class.
pub(super) fn last_steps(base: &Definition) -> Option<Vec<String>> {
    let Some(quantity) = base.quantity() else {
        let starts: Vec<String> = starts(base).into_iter().map(signed).collect();
        return base.has_grades().then(|| {
            vec![format!(
                "Counting the grades from 0, grade k weighs 2^((its start + k × total) / 10), and its probability is its \
                 weight over the sum of the weights. The starts are {}.",
                series(&starts, "and")
            )]
        });
    };
    let floor = quantity.never_below.filter(|_| quantity.scale == Scale::Linear);
    let mut steps = vec![match (quantity.scale, floor) {
        (Scale::Doubling, _) => "The estimate is 2^(total / 10).".into(),
        (_, Some(floor)) => format!("The estimate is the total, but never below {}.", number(floor)),
        (_, None) => "The estimate is the total.".into(),
    }];
    if let [Some(low), Some(high)] = ENDS.map(|share| quantity.error_at(share)) {
        let [low, high] = [low, high].map(|error| signed(significant(error, 3).parse().unwrap_or(error)));
        let scaled = if quantity.noise.is_empty() { "" } else { ", after these multiplications" };
        steps.push(format!(
            "For the range that holds 90% of outcomes, add {low} and {high} points to the total{scaled}."
        ));
        let factor = |factor: &NoiseFactor| {
            let (source, remark) = match &factor.source {
                NoiseSource::Total(from, to) => (
                    format!("total rising from {} to {}", number(*from), number(*to)),
                    " The table has done this.",
                ),
                NoiseSource::Input(own) => (condition(base, own), ""),
            };
            format!(
                "Multiply both by {} to the power of the match of \"{source}\".{remark}",
                number(factor.times)
            )
        };
        steps.extend(quantity.noise.iter().map(factor));
    }
    Some(steps)
}
