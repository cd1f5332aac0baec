//! The kernels against naive versions, the search's arithmetic against refits, and its scores against inference.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::kernels::{Entry, Kernels};
use super::loss::{Loss, Targets, log_add_exp};
use super::matrix::{Cholesky, Matrix, dot};
use super::search::{Problem, Search};
use super::vector::{Panel, Vector};
use super::*;
use crate::base::{Activation, Definition};
use crate::learn::describe;
use crate::{Column, Silent, Table, Target, Value};

/// Every level of vector instructions that this processor can run, and whether it has fused multiply-add.
fn levels() -> Vec<(Level, bool)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_avx512().map(|it| (Level::Avx512(it), true)),
        best.as_avx2().map(|it| (Level::Avx2(it), true)),
        best.as_sse2().map(|it| (Level::Sse2(it), false)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some((best, true))];
    levels.into_iter().flatten().collect()
}

const ROWS: usize = 4500;

fn random(rng: &mut ChaCha8Rng, range: std::ops::Range<f32>) -> Vector {
    Vector::from_fn(ROWS, |_| rng.random_range(range.clone()))
}

fn sum(term: impl Fn(usize) -> f32) -> f64 {
    (0..ROWS).map(|row| f64::from(term(row))).sum()
}

#[track_caller]
fn assert_near(got: impl Into<f64>, wanted: impl Into<f64>) {
    let (got, wanted) = (got.into(), wanted.into());
    assert!((got - wanted).abs() <= 2e-5 * wanted.abs().max(1.0), "{got} for {wanted}");
}

#[test]
fn arithmetic_kernels_match_plain_loops() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let columns: Vec<Vector> = (0..21).map(|_| random(rng, 0.0..1.0)).collect();
    let mut values = random(rng, -3.0..3.0);
    values[7] = f32::NAN;
    for kernels in levels().into_iter().map(|(level, _)| Kernels(level)) {
        let (rise, fall) =
            (kernels.ramp(&values, (-1.0, 2.0), false, 0.3), kernels.ramp(&values, (-1.0, 2.0), true, 0.7));
        let (mixed, product) =
            (kernels.combine(&columns, &[2.0, -3.0]), kernels.multiply(columns[0].clone(), &columns[1]));
        for row in 0..ROWS {
            let wanted = if row == 7 { 0.3 } else { ((values[row] + 1.0) / 3.0).clamp(0.0, 1.0) };
            assert_near(rise[row], wanted);
            assert_near(fall[row], 1.0 - wanted);
            assert_near(mixed[row], 2.0 * columns[0][row] - 3.0 * columns[1][row]);
            assert_near(product[row], columns[0][row] * columns[1][row]);
        }
        let (old, new) = columns.split_at(3);
        let gram = Matrix::zeros(0).bordered(kernels, &[], &Panel::of(old), old);
        let gram = gram.bordered(kernels, &Panel::of(old), &Panel::of(new), new);
        for (i, j) in (0..21).flat_map(|i| (0..21).map(move |j| (i, j))) {
            let wanted = sum(|row| columns[i][row] * columns[j][row]);
            assert_near(gram[i][j], wanted);
            assert_near(kernels.dot(&columns[i], &columns[j]), wanted);
        }
    }
}

#[test]
fn histograms_match_plain_loops() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let [u, g, w, f] = std::array::from_fn(|_| random(rng, 0.0..1.0));
    let entry = |row: usize| Entry { row: row as u32, bin: row as u32 % 5, fraction: f[row], weight: w[row] };
    let (entries, panel): (Vec<Entry>, _) = ((0..ROWS).map(entry).collect(), Panel::of(&[&g, &u]).remove(0));
    for kernels in levels().into_iter().map(|(level, _)| Kernels(level)) {
        let linear = kernels.linear_histogram(&panel, &entries, 5);
        let quadratic = kernels.quadratic_histogram(&panel, &g, &entries, 5);
        for (bin, power) in (0..5).flat_map(|bin| (0..3).map(move |power| (bin, power))) {
            let within = |term: &dyn Fn(usize) -> f32| {
                sum(|row| f32::from(row % 5 == bin) * term(row) * f[row].powi(power as i32))
            };
            assert_near(quadratic[bin][2 + power].0[1], within(&|row| w[row] * u[row] * u[row]));
            if power < 2 {
                assert_near(quadratic[bin][power].0[1], within(&|row| g[row] * u[row]));
                assert_near(linear[bin][power].0[1], within(&|row| w[row] * u[row]));
            }
        }
    }
}

#[test]
fn the_losses_of_grades_and_numbers_match_their_definitions() {
    let rng = &mut ChaCha8Rng::seed_from_u64(6);
    let (scores, weights, offsets) = (random(rng, -4.0..4.0), random(rng, 0.0..2.0), random(rng, -1.0..1.0));
    let (grades, intercepts) = (Vector::from_fn(ROWS, |row| (row % 4) as f32), vec![0.3, 1.0, -0.5, -2.0]);
    let of_grade = |row: usize, score: f64| {
        let weight = |grade: usize| (intercepts[grade] + grade as f64 * score).exp();
        ((0..4).map(weight).sum::<f64>() / weight(row % 4)).ln()
    };
    // Exact, an interval, open below and open above.
    let middles = random(rng, -3.0..3.0);
    let lower = Vector::from_fn(ROWS, |row| middles[row] - [0.0, 0.5, target::OPEN, 0.0][row % 4]);
    let upper = Vector::from_fn(ROWS, |row| middles[row] + [0.0, 0.5, 0.0, target::OPEN][row % 4]);
    let of_number = |row: usize, score: f64| {
        // The chance of an outcome beyond an end, on the side where that is small and keeps its digits.
        let side = (score - f64::from(middles[row])).signum();
        let beyond = |end: f32| 1.0 / (1.0 + (side * 1.5 * (score - f64::from(end))).exp());
        let (from, to) = (beyond(lower[row]), beyond(upper[row]));
        // The loss leaves out what does not depend on the score.
        let constant = [1.0, 1.0 - (-1.5 * f64::from(upper[row] - lower[row])).exp(), 1.0, 1.0][row % 4];
        -2.0 * if row.is_multiple_of(4) { from * (1.0 - from) } else { (to - from).abs() / constant }.ln()
    };
    type RowLoss<'a> = &'a dyn Fn(usize, f64) -> f64;
    let cases: [(Targets, RowLoss<'_>); 2] = [
        (Targets::Grades { grades, intercepts: intercepts.clone() }, &of_grade),
        (
            Targets::Numbers { lower: lower.clone(), upper: upper.clone(), precision: 1.5, dispersion: 2.0 },
            &of_number,
        ),
    ];
    for ((targets, loss), (level, _)) in
        cases.iter().flat_map(|case| levels().into_iter().map(move |it| (case, it)))
    {
        let own = |row: usize, shift: f64| {
            f64::from(weights[row]) * loss(row, f64::from(scores[row] - offsets[row]) + shift)
        };
        let (kernels, targets, offsets) = (Kernels(level), targets.clone(), offsets.clone());
        let got = Loss { kernels, targets, weights: &weights, offsets }.at(&scores);
        assert_near(got.value, (0..ROWS).map(|row| own(row, 0.0)).sum::<f64>());
        for row in 0..ROWS {
            assert_near(got.gradient[row], (own(row, -1e-3) - own(row, 1e-3)) / 2e-3);
            assert_near(got.curvature[row], (own(row, -1e-3) + own(row, 1e-3) - 2.0 * own(row, 0.0)) / 1e-6);
        }
    }
}

#[test]
fn the_loss_and_its_derivatives_match_the_definition() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let (scores, offsets) = (random(rng, -20.0..20.0), random(rng, -5.0..5.0));
    let (targets, weights) = (random(rng, 0.0..1.0), random(rng, 0.0..2.0));
    let own = |row: usize, shift: f64| {
        let (z, y) = (f64::from(scores[row] - offsets[row]) + shift, f64::from(targets[row]));
        f64::from(weights[row]) * (y * (-z).exp().ln_1p() + (1.0 - y) * z.exp().ln_1p())
    };
    for kernels in levels().into_iter().map(|(level, _)| Kernels(level)) {
        let got = Loss {
            kernels,
            targets: Targets::Shares(targets.clone()),
            weights: &weights,
            offsets: offsets.clone(),
        }
        .at(&scores);
        assert_near(got.value, (0..ROWS).map(|row| own(row, 0.0)).sum::<f64>());
        let added = log_add_exp(kernels, scores.clone(), &offsets);
        for row in 0..ROWS {
            assert_near(got.gradient[row], (own(row, -1e-3) - own(row, 1e-3)) / 2e-3);
            assert_near(got.curvature[row], (own(row, -1e-3) + own(row, 1e-3) - 2.0 * own(row, 0.0)) / 1e-6);
            assert_near(added[row], (f64::from(scores[row]).exp() + f64::from(offsets[row]).exp()).ln());
        }
    }
}

#[test]
fn a_factor_and_a_sweep_both_solve_the_system() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let (kernels, columns): (_, Vec<Vector>) =
        (Kernels(Level::new()), (0..19).map(|_| random(rng, -1.0..1.0)).collect());
    let matrix = Matrix::zeros(0).bordered(kernels, &[], &Panel::of(&columns), &columns);
    let wanted: Vec<f64> = (0..19).map(|_| rng.random_range(-9.0..9.0)).collect();
    let right: Vec<f64> = (0..19).map(|row| dot(&matrix[row], &wanted)).collect();
    let (factor, mut swept, mut solved) = (Cholesky::new(kernels, &matrix), matrix.clone(), right.clone());
    (0..19).for_each(|at| swept.sweep(kernels, &mut solved, at, false));
    [true, false].into_iter().for_each(|entered| swept.sweep(kernels, &mut solved, 5, entered));
    for at in 0..19 {
        assert_near(factor.solve(&right)[at], wanted[at]);
        assert_near(solved[at], wanted[at]);
        assert_near(factor.variances()[at] * 1e4, -swept[at][at] * 1e4);
    }
}

/// Numbers, intervals and categories, with gaps if asked, and classes that depend on them singly and together.
pub(super) fn mixed(rows: usize, classes: usize, gaps: f64) -> Dataset<'static> {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let (mut columns, mut labels) = (vec![Vec::new(); 4], Vec::new());
    for _ in 0..rows {
        let ([x, y, z], kind) = (rng.random::<[f64; 3]>(), rng.random_range(0..5));
        let score = x + y * f64::from(kind < 2) + 4.0 * (z - 0.5).abs() * x + 0.4 * rng.random::<f64>();
        labels.push([1.3, 2.0][..classes - 1].iter().filter(|&&cut| score > cut).count().to_string());
        let cells = [
            Value::Number(1e6 + x),
            Value::Interval(y - 0.05, y + 0.05),
            Value::Number(z.exp()),
            Value::Category(kind.to_string()),
        ];
        for (column, cell) in columns.iter_mut().zip(cells) {
            column.push(if rng.random_bool(gaps) { Value::Missing } else { cell });
        }
    }
    let table = Table::new(["x", "y", "z", "kind"].into_iter().zip(columns.into_iter().map(Column::Values)));
    Dataset::new(table.unwrap(), "class", Target::classes(labels.iter().map(String::as_str))).unwrap()
}

#[test]
fn every_vector_width_with_fused_multiply_add_gives_one_model() {
    let grades = mixed(400, 3, 0.05).ordered().unwrap();
    let numbers = (0..400).map(|row| grades.outcome_ends(row).0 + (row % 7) as f64 / 5.0).collect();
    let numbers = Dataset::new(grades.table().clone(), "y", Target::Numbers(numbers)).unwrap();
    let standard = [mixed(3000, 2, 0.05), grades, numbers].map(|data| (data, Detail::Standard));
    for (data, detail) in [(mixed(150, 3, 0.0), Detail::Full)].into_iter().chain(standard) {
        let learner = Compact::default().detail(detail).check().unwrap();
        let accuracy = |base: &RuleBase| match &base.validation.as_ref().unwrap().scores {
            crate::base::ValidationScores::Classes(scores) => scores.accuracy,
            crate::base::ValidationScores::Number(scores) => scores.r2().unwrap(),
        };
        let best = learner.fit(&data).unwrap();
        for (level, fused) in levels() {
            let base = fit::fit(&learner, level, &data, &Silent).unwrap();
            assert!(
                if fused { base == best } else { (accuracy(&base) - accuracy(&best)).abs() < 0.03 },
                "{level:?}"
            );
        }
    }
}

/// The definition and the cases of a fit at the default settings.
pub(super) fn prepare(data: &Dataset<'_>) -> (Definition, Cases) {
    let mut base = Definition { activation: Activation::Points, ..describe(data).unwrap() };
    base.positive = (base.classes.len() == 2).then_some(1);
    let cases = Cases::new(Kernels(Level::new()), &base, data).unwrap();
    (base, cases)
}

pub(super) fn problem<'a>(cases: &'a Cases, constants: &'a Constants) -> Problem<'a> {
    Problem {
        cases,
        target: &target::Target::Classes,
        given: &[],
        constants,
        declared: &[None; 4],
        most_rules: None,
        most_conditions: 4,
    }
}

#[test]
fn the_searchs_scores_are_those_of_real_inference() {
    for classes in [2, 3] {
        let (data, constants) =
            (mixed(2000, classes, 0.05), Constants::of(Detail::Standard, false).remove(0));
        let (mut base, cases) = prepare(&data);
        let mut search = Search::run(problem(&cases, &constants), &cases.weights, &Silent).unwrap();
        search.fit_coefficients();
        finish::finish(&mut base, &mut search, whole::Units::WHOLE, &[], &mut []);
        assert!(base.rules.iter().any(|rule| rule.conditions.len() > 1));
        // The search counts a gap by its mean match, as inference does without these.
        base.attributes.iter_mut().for_each(|attribute| attribute.not_known = None);
        let probabilities = RuleBase::new(base).unwrap().probabilities(data.table()).unwrap();
        for (at, row) in cases.rows.iter().enumerate() {
            let mut odds = vec![1.0; classes];
            for (score, &class) in search.scores.iter().zip(&cases.scored) {
                let gaps = (0..4).filter_map(|attribute| score.gap(attribute));
                let gaps: f64 = gaps
                    .map(|term| score.coefficients[term] * f64::from(score.terms[term].as_ref()[at]))
                    .sum();
                odds[class] = (f64::from(score.values[at]) - gaps).exp();
            }
            // Inference rounds a gap's match in a rule of one condition too.
            let whole =
                data.table().columns().iter().all(|column| column.value(row.source) != Value::Missing);
            for (own, got) in odds.iter().zip(&probabilities[row.source * classes..]) {
                let error = (own / odds.iter().sum::<f64>() - got).abs();
                assert!(error < if whole { 1e-4 } else { 0.03 }, "{error}");
            }
        }
    }
}
