//! The derivatives against finite differences of the loss, written out in double precision.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::super::cases::Cases;
use super::super::draft::Clause;
use super::super::prices::Prices;
use super::*;
use crate::learn::describe;
use crate::{Column, Dataset, Table, Target};

/// A rule's evidence for three classes, then its ramps' feet and full ends as values.
type Parameters = Vec<f64>;

fn matches(objective: &Objective<'_>, batch: &Batch, rule: &Draft, parameters: &Parameters) -> Vec<f64> {
    let of_row = |row: usize| {
        let each = rule.clauses.iter().zip(parameters[3..].chunks(2)).map(|(clause, ends)| {
            let at = |value: &f32| ((f64::from(*value) - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0);
            let quantiles = &objective.axes[clause.attribute].scale().unwrap().quantiles;
            let value = batch.values[clause.attribute].0[row];
            if value.is_nan() {
                quantiles.iter().map(at).sum::<f64>() / quantiles.len() as f64
            } else {
                at(&value)
            }
        });
        each.product()
    };
    (0..batch.weights.0.len()).map(of_row).collect()
}

fn coverage(batch: &Batch, matches: &[f64]) -> f64 {
    matches.iter().zip(batch.weights.0).map(|(matched, weight)| matched * f64::from(weight)).sum()
}

fn loss(objective: &Objective<'_>, batch: &Batch, rules: &[Draft], parameters: &[Parameters]) -> f64 {
    let rows = f64::from(objective.rows);
    let mut products = vec![[1.0; 4]; batch.weights.0.len()];
    for (rule, own) in rules.iter().zip(parameters) {
        let matches = matches(objective, batch, rule, own);
        let doubt = own[..3].iter().sum::<f64>() * f64::from(objective.unseen(rule))
            / (coverage(batch, &matches) * rows);
        for (products, matched) in products.iter_mut().zip(matches) {
            for (product, evidence) in products.iter_mut().zip([own[0], own[1], own[2], 0.0]) {
                *product *= 1.0 + matched * (evidence + doubt);
            }
        }
    }
    let of_row = |(row, [a, b, c, q]): (usize, [f64; 4])| {
        let masses = [a, b, c].map(|p| p - q + (q - 1.0) / 3.0);
        let each = masses.iter().zip(&batch.targets);
        each.map(|(mass, targets)| -f64::from(targets.0[row]) * (mass / masses.iter().sum::<f64>()).ln())
            .sum::<f64>()
    };
    rows * products.into_iter().enumerate().map(of_row).sum::<f64>()
}

#[test]
fn derivatives_agree_with_finite_differences() {
    let column =
        |step: usize| Column::numbers((0..64).map(|row| ((row * step) % 67) as f64).collect::<Vec<_>>());
    let labels = Target::classes((0..64).map(|row| ["a", "b", "c"][(row / 20 + row % 2) % 3]));
    let data =
        Dataset::new(Table::new([("x", column(1)), ("y", column(29))]).unwrap(), "class", labels).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let cases = Cases::new(&describe(&data).unwrap(), &data, rng).unwrap();
    let mut batch = Batch::of(&cases, &(0..256).map(|place| place % 64).collect::<Vec<_>>(), rng);
    batch.hide(&cases.axes, 0.2, rng);
    let objective = Objective {
        axes: &cases.axes,
        rows: 64.0,
        prices: Prices::SCEPTICAL,
        for_reading: false,
        max_rules: 3,
        max_conditions: 2,
        monotone: &[None; 2],
    };

    let ramp = |attribute, foot, full| Clause { attribute, shape: Shape::Ramp(Ramp { foot, full }) };
    let mut rules = [
        Draft { clauses: vec![], evidence: vec![2.0, 1.0, 3.0], coverage: 1.0 },
        Draft {
            clauses: vec![ramp(0, 3.37, 9.21), ramp(1, 13.13, 6.43)],
            evidence: vec![0.0, 9.0, 1.0],
            coverage: 1.0,
        },
        Draft { clauses: vec![ramp(0, 10.59, 4.71)], evidence: vec![5.0, 0.0, 0.0], coverage: 1.0 },
    ];
    let ends = |clause: &Clause| match (&clause.shape, cases.axes[clause.attribute].scale()) {
        (&Shape::Ramp(ramp), Some(scale)) => (ramp, scale),
        _ => unreachable!("these rules hold only ramps"),
    };
    let parameters = rules.each_ref().map(|rule| {
        let values = rule
            .clauses
            .iter()
            .map(ends)
            .flat_map(|(ramp, scale)| [scale.at(ramp.foot).0, scale.at(ramp.full).0]);
        rule.evidence.iter().copied().chain(values).map(f64::from).collect::<Parameters>()
    });
    for (rule, own) in rules.iter_mut().zip(&parameters) {
        rule.coverage = coverage(&batch, &matches(&objective, &batch, rule, own)) as f32;
    }

    for index in 0..rules.len() {
        let derivatives = dispatch!(Level::new(), simd => {
            let (mut odds, mut damped, mut pulls) = (Odds::new(3), vec![Strip::ZERO; 3], vec![Strip::ZERO; 4]);
            odds.combine(simd, &objective, &rules, &batch, &mut damped);
            pull(simd, &odds, &batch, objective.rows, &mut pulls);
            let mut derivatives = vec![0.0; 3];
            let (by_match, _) = differentiate(simd, &objective, &rules[index], true, &damped[index], &pulls, &batch, &mut derivatives);
            for clause in &rules[index].clauses {
                let (ramp, scale) = ends(clause);
                derivatives.extend(<[f32; 2]>::from(by_ends(simd, &ramp.line(simd, scale), &batch.values[clause.attribute], &by_match)));
            }
            derivatives
        });
        for (position, derivative) in derivatives.into_iter().enumerate() {
            let moved = |step: f64| {
                let mut parameters = parameters.clone();
                parameters[index][position] += step;
                loss(&objective, &batch, &rules, &parameters)
            };
            let expected = (moved(1e-6) - moved(-1e-6)) / 2e-6;
            assert!(
                (f64::from(derivative) - expected).abs() < 5e-3 * (1.0 + expected.abs()),
                "{index} {position}: {derivative} {expected}"
            );
        }
    }
}
