//! The rules, in a base that gives points, that the data may contradict.
//!
//! Points add to those of other rules, so the outcomes of a rule's rows say little alone. They are compared with
//! what the whole model expects of those rows.

use super::doubts::{Suspect, visit_matches};
use crate::base::{DOUBLING, NATS_PER_POINT, Points, Rule};
use crate::edit::Names;
use crate::infer::argmax;
use crate::wording::{number, percent, significant};
use crate::{Dataset, Result, RuleBase, Table};

/// The opposite points that are tried in a rule's place, for the class that it moves most.
const OPPOSITES: [f64; 6] = [0.0, 5.0, 10.0, 20.0, 40.0, 80.0];

/// The rows of one class that a rule matches, each counted by its match.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    observed: f64,
    expected: f64,
}

/// Other points for a rule, and how much they would raise the log likelihood.
struct Trial {
    points: Vec<f64>,
    gain: f64,
}

/// The rules whose rows are likelier without them, and a start that is out by twice the odds or more.
pub(super) fn by_class(base: &RuleBase, data: &Dataset<'_>) -> Result<Vec<Suspect>> {
    let (labels, names, classes) = (data.labels()?, Names::classes(base), base.classes.len());
    let own: Vec<Option<usize>> = labels.names.iter().map(|name| names.get(name)).collect();
    let probabilities = base.probabilities(data.table())?;
    let case =
        |row: usize| Some((own[labels.codes[row] as usize]?, &probabilities[row * classes..][..classes]));

    let mut tallies = vec![vec![Tally::default(); classes]; base.rules.len()];
    visit_matches(base, data.table(), |rule, row, matched| {
        let Some((actual, probabilities)) = case(row) else { return };
        tallies[rule][actual].observed += matched;
        tallies[rule].iter_mut().zip(probabilities).for_each(|(tally, it)| tally.expected += matched * it);
    })?;

    let mut trials: Vec<_> = base.rules.iter().zip(&tallies).map(|(rule, own)| trials(rule, own)).collect();
    visit_matches(base, data.table(), |rule, row, matched| {
        let Some((actual, probabilities)) = case(row).filter(|_| matched > 0.0) else { return };
        for Trial { points, gain } in &mut trials[rule] {
            let change = |class: usize| {
                NATS_PER_POINT * matched * (points[class] - base.rules[rule].points[class].value)
            };
            let total: f64 =
                probabilities.iter().enumerate().map(|(class, it)| it * change(class).exp()).sum();
            *gain += change(actual) - total.ln();
        }
    })?;

    let suspect = |(position, (rule, trials)): (usize, (&Rule, Vec<Trial>))| {
        trials.first().filter(|first| first.gain > 0.0)?;
        let best = trials.into_iter().max_by(|a, b| a.gain.total_cmp(&b.gain))?;
        let tallies = &tallies[position];
        let class = base.positive.unwrap_or_else(|| {
            let excess = tallies.iter().map(|it| it.observed - it.expected);
            let changes = best.points.iter().zip(&rule.points).map(|(new, old)| new - old.value);
            argmax(&excess.zip(changes).map(|(excess, change)| excess * change).collect::<Vec<_>>())
        });
        let is_step = base.has_grades() && !rule.conditions.is_empty();
        let class = if is_step { classes - 1 } else { class };
        let (name, points) = (&base.classes[class].name, rule.points[if is_step { 1 } else { class }].value);
        let subject = if is_step { "each higher grade" } else { name };
        let rows: f64 = tallies.iter().map(|it| it.observed).sum();
        let [observed, expected] =
            [tallies[class].observed, tallies[class].expected].map(|it| percent(it / rows));
        let noun = if points.abs() == 1.0 { "point" } else { "points" };
        Some(Suspect {
            position,
            rows,
            against: best.gain,
            mended: with_points(rule, best.points),
            says: format!(
                "{} {noun} {} {subject}",
                number(points.abs()),
                if points < 0.0 { "against" } else { "for" }
            ),
            found: format!("are {observed} {name}, where the model expects {expected}"),
        })
    };
    Ok(base.rules.iter().zip(trials).enumerate().filter_map(suspect).collect())
}

/// The points to try in a rule's place. It is suspect only if the first of them gains.
fn trials(rule: &Rule, tallies: &[Tally]) -> Vec<Trial> {
    let values = || rule.points.iter().map(|points| points.value);
    let trial = |points| Trial { points, gain: 0.0 };
    if rule.conditions.is_empty() {
        // Half a row keeps the ratio finite for a class that the table lacks.
        let shift = |it: &Tally| DOUBLING * ((it.observed + 0.5) / (it.expected + 0.5)).log2();
        let shifts = || tallies.iter().map(shift);
        let spread = shifts().fold(f64::MIN, f64::max) - shifts().fold(f64::MAX, f64::min);
        let shifted =
            |times: f64| trial(values().zip(shifts()).map(|(it, shift)| it + times * shift).collect());
        return if spread < DOUBLING { Vec::new() } else { [1.0, 2.0, 4.0].map(shifted).into() };
    }
    // The likelihood is concave in the rule's strength, so if more of it would gain, then less cannot.
    let gradient: f64 = values().zip(tallies).map(|(value, it)| value * (it.observed - it.expected)).sum();
    let strongest = rule.points[rule.leading_class()].value.abs();
    let reversed = |opposite: f64| trial(values().map(|value| -value * opposite / strongest).collect());
    if gradient < 0.0 { OPPOSITES.map(reversed).into() } else { Vec::new() }
}

/// The rules that raise the expected utility of rows whose values are lower than expected, or the reverse.
pub(super) fn by_number(base: &RuleBase, table: &Table<'_>, targets: &[f64]) -> Result<Vec<Suspect>> {
    let (utilities, predicted) = (base.utilities().unwrap_or_default(), base.expected_utilities(table)?);
    let middle = utilities.iter().sum::<f64>() / utilities.len() as f64;
    let mut sums = vec![(0.0, Tally::default()); base.rules.len()];
    visit_matches(base, table, |rule, row, matched| {
        let (rows, tally) = &mut sums[rule];
        *rows += matched;
        tally.observed += matched * targets[row];
        tally.expected += matched * predicted[row].expected;
    })?;
    let suspect = |(position, (rule, (rows, tally))): (usize, (&Rule, (f64, Tally)))| {
        let tilt: f64 = match base.quantity() {
            Some(_) => rule.points[0].value * f64::from(!rule.conditions.is_empty()),
            None => rule.points.iter().zip(&utilities).map(|(points, it)| points.value * (it - middle)).sum(),
        };
        let excess = tally.observed - tally.expected;
        let [observed, expected] = [tally.observed, tally.expected].map(|sum| significant(sum / rows, 3));
        (tilt * excess < 0.0).then(|| Suspect {
            position,
            rows,
            against: excess * excess / rows,
            mended: with_points(rule, vec![0.0; base.classes.len()]),
            says: if tilt > 0.0 { "higher" } else { "lower" }.into(),
            found: format!("average {observed}, where the model expects {expected}"),
        })
    };
    Ok(base.rules.iter().zip(sums).enumerate().filter_map(suspect).collect())
}

fn with_points(rule: &Rule, values: Vec<f64>) -> Rule {
    let points = values.into_iter().map(Points::exactly).collect();
    Rule::with_points(rule.id.clone(), rule.conditions.clone(), points)
}
