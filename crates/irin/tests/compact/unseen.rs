//! What a base says of itself: its saved score and its bounds, against fresh rows and known truths.

use irin::base::ValidationScores;
use irin::{Column, Dataset, RuleBase, Table, Target};
use rand::prelude::*;

use crate::tables::{Cells, Rng, accuracy, chance, draw, fit, generate, mean, normal, uniform_rows};

fn saved_accuracy(base: &RuleBase) -> f64 {
    base.validation.as_ref().unwrap().of_classes().unwrap().accuracy
}

#[test]
fn the_saved_score_is_that_of_fresh_rows() {
    let table = |seed, rows| {
        generate(seed, rows, 6, Cells::Uniform, |x, rng| chance(3.0 * x[0] - 2.0 * x[1] + x[2], rng))
    };
    let fresh = table(99, 50_000);
    let gaps = (0..50)
        .map(|seed| fit(&table(seed, 300)))
        .map(|base| saved_accuracy(&base) - accuracy(&base, &fresh));
    let gap = mean(gaps);
    assert!((-0.025..0.01).contains(&gap), "{gap}");

    let rng = &mut Rng::seed_from_u64(1);
    let (rows, table) = uniform_rows(rng, 2000, 4);
    let outcomes = rows.iter().map(|x| 10.0 * x[0] + 3.0 * normal(rng)).collect();
    let base = fit(&Dataset::new(table, "y", Target::Numbers(outcomes)).unwrap());
    let Some(ValidationScores::Number(scores)) = base.validation.as_ref().map(|it| &it.scores) else {
        panic!()
    };
    assert!(
        scores.rmse_interval.0 < 3.02
            && 3.0 < scores.rmse_interval.1
            && (scores.baseline_rmse - 6.5).abs() < 0.3,
        "{scores:?}"
    );
}

#[test]
fn noise_scores_at_chance_with_copies_and_with_repeated_subjects() {
    let noise = generate(1, 120, 10, Cells::Uniform, |_, rng| rng.random_range(0..2));
    let rows: Vec<usize> = (0..600).map(|row| row % 120).collect();
    let copies = noise.take(&rows);
    let rng = &mut Rng::seed_from_u64(2);
    let mut jitter = |column: &Column<'_>| {
        let near = |row| {
            if let irin::Value::Number(x) = column.value(row) { x + 0.01 * normal(rng) } else { f64::NAN }
        };
        Column::numbers((0..600).map(near).collect::<Vec<_>>())
    };
    let visits =
        Table::new(copies.table().names().iter().zip(copies.table().columns().iter().map(&mut jitter)))
            .unwrap();
    let visits = Dataset::new(visits, "class", copies.target().clone()).unwrap();
    assert!(saved_accuracy(&fit(&visits)) > 0.7, "without groups, the visits should flatter");
    for data in [copies, visits.with_groups(rows.iter().map(|&row| row as u32).collect()).unwrap()] {
        let base = fit(&data);
        let cases = base.validation.as_ref().unwrap().cases;
        assert!(base.rules.len() == 1 && saved_accuracy(&base) < 0.6 && cases == 120, "{base}");
    }
}

#[test]
fn bounds_hold_the_true_probability_on_six_truths() {
    type Scores = fn(&[f64]) -> Vec<f64>;
    let truths: [Scores; 6] = [
        |x| vec![0.0, 1.7 * x[0] - 1.4 * x[1] + 0.6 * x[2]],
        |x| vec![0.0, 1.5 * (3.0 * x[0]).sin() + 2.0 * x[1] * x[1] - 0.7],
        |x| vec![0.0, 2.0 * f64::from(x[0] > 0.2) - 1.5 * f64::from(x[1] < -0.3)],
        |x| vec![0.0, 3.0 * x[0] * x[1] + x[2]],
        |x| vec![0.0, -3.0 + 1.5 * x[0] + x[1]],
        |x| vec![0.0, 2.0 * x[0], 1.5 * x[1] - x[0], 1.4 * x[2] - 0.5],
    ];
    let coverage = |truth: Scores| {
        let probabilities = |x: &[f64]| -> Vec<f64> {
            truth(x)
                .iter()
                .map(|own| 1.0 / truth(x).iter().map(|other| (other - own).exp()).sum::<f64>())
                .collect()
        };
        let (rows, fresh) = uniform_rows(&mut Rng::seed_from_u64(99), 400, 6);
        let wanted: Vec<f64> = rows.iter().flat_map(|x| probabilities(x)).collect();
        let runs = [150, 700, 5000].into_iter().flat_map(|rows| (0..4).map(move |seed| (seed, rows)));
        mean(runs.map(|(seed, rows)| {
            let base = fit(&generate(seed, rows, 6, Cells::Uniform, |x, rng| draw(&probabilities(x), rng)));
            let answers = base.answers(&fresh, &Default::default()).unwrap();
            mean(
                wanted
                    .iter()
                    .enumerate()
                    .map(|(at, &it)| f64::from((answers.lower[at]..=answers.upper[at]).contains(&it))),
            )
        }))
    };
    let held = truths.map(coverage);
    assert!(held.iter().all(|&it| it > 0.75) && (0.85..0.96).contains(&mean(held)), "{held:?}");
}

#[test]
fn rows_settle_among_a_hundred_classes() {
    let table = |seed| generate(seed, 4000, 3, Cells::Categories(10), |x, _| (10.0 * x[0] + x[1]) as usize);
    let answers = fit(&table(1)).answers(table(2).table(), &Default::default()).unwrap();
    let settled = mean(answers.settled.iter().map(|&it| f64::from(it)));
    assert!(settled > 0.9, "{settled}");
}
