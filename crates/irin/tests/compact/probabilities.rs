//! Probabilities are right on rare classes, with cells hidden, and where rows repeat or gaps tell something.

use irin::evaluate::score;
use irin::{Column, Dataset, RuleBase, Table, Target, Value};
use rand::prelude::*;

use crate::tables::{Cells, Rng, chance, dataset, fit, generate};

fn risks(base: &RuleBase, table: &Table<'_>) -> Vec<f64> {
    base.probabilities(table).unwrap().chunks(2).map(|row| row[1]).collect()
}

fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let numbers: Vec<f64> = numbers.into_iter().collect();
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn rate(data: &Dataset<'_>) -> f64 {
    mean(data.labels().unwrap().codes.iter().map(|&code| f64::from(code)))
}

/// About 6% are of the second class.
fn rare(seed: u64, rows: usize) -> Dataset<'static> {
    generate(seed, rows, 8, Cells::Uniform, |x, rng| {
        chance(-3.9 + 2.0 * x[0] + 1.6 * x[1] - 1.2 * x[2] + 0.8 * x[3], rng)
    })
}

fn without(table: &Table<'_>, hidden: usize) -> Table<'static> {
    let (rows, copy) = (table.rows(), table.take(&(0..table.rows()).collect::<Vec<_>>()));
    let column = |at: usize| {
        if at < hidden { Column::numbers(vec![f64::NAN; rows]) } else { copy.columns()[at].clone() }
    };
    Table::new(table.names().iter().enumerate().map(|(at, name)| (name, column(at)))).unwrap()
}

#[test]
fn a_rare_class_gets_its_rate_with_any_cells_hidden() {
    for seed in 1..4 {
        let (data, fresh) = (rare(seed, 2000), rare(10, 5000));
        let base = fit(&data);
        let near = |table: &Table<'_>, wanted: f64, share: f64| {
            let got = mean(risks(&base, table));
            assert!((got / wanted - 1.0).abs() < share, "{got} for {wanted}\n{base}");
        };
        near(data.table(), rate(&data), 0.02);
        near(&without(data.table(), 8), rate(&data), 0.05);
        for hidden in 1..=3 {
            near(&without(fresh.table(), hidden), mean(risks(&base, fresh.table())), 0.15);
            near(&without(data.table(), hidden), rate(&data), 0.1);
        }
    }
}

#[test]
fn a_blank_case_gets_the_shares_of_many_classes() {
    let data = generate(1, 900, 4, Cells::Uniform, |x, rng| {
        [-0.9, 0.3, 1.2].iter().filter(|&&cut| x[0] + x[1] + 0.3 * rng.random::<f64>() > cut).count()
    });
    let base = fit(&data);
    let blank = base.probabilities(&without(&data.table().take(&[0]), 4)).unwrap();
    for (class, probability) in base.classes.iter().zip(blank) {
        assert!((probability / class.share.unwrap() - 1.0).abs() < 0.1, "{probability}\n{base}");
    }
}

#[test]
fn a_partial_belief_in_a_deciding_category_still_decides() {
    let colours: Vec<&str> = (0..300).map(|row| ["red", "blue", "green"][row % 3]).collect();
    let data = dataset(
        vec![Column::categories(colours.iter().map(|&it| Some(it)))],
        colours.iter().map(|&it| if it == "red" { "yes" } else { "no" }),
    );
    let case = Table::new([("x0", Column::Values(vec![Value::Belief(vec![("red".into(), 0.8)])]))]).unwrap();
    assert!(risks(&fit(&data), &case)[0] > 0.9);
}

#[test]
fn copies_of_rows_add_no_confidence() {
    let label = |x: &[f64], rng: &mut Rng| chance(2.0 * x[0] - 1.5 * x[1], rng);
    let (data, fresh) =
        (generate(1, 200, 8, Cells::Uniform, label), generate(2, 4000, 8, Cells::Uniform, label));
    let log_loss = |copies: usize| {
        let listed = data.take(&(0..200 * copies).map(|row| row % 200).collect::<Vec<_>>());
        score(&fit(&listed), &fresh).unwrap().scores.log_loss
    };
    assert!([2, 5].iter().all(|&copies| (log_loss(copies) - log_loss(1)).abs() < 0.002));
}

#[test]
fn counts_of_identical_cases_give_their_rates() {
    let rates = [0.1, 0.3, 0.6, 0.95];
    let counts: Vec<f64> =
        rates.iter().flat_map(|rate: &f64| [(1000.0 * (1.0 - rate)).round(), 1000.0 * rate]).collect();
    let doses = Column::numbers(vec![1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0]);
    let groups = Column::categories(["a", "a", "b", "b", "c", "c", "d", "d"].map(Some));
    for column in [doses, groups] {
        let data = dataset(vec![column], ["no", "yes"].repeat(4));
        let counted = fit(&data.clone().with_weights(counts.clone()).unwrap());
        let listed = (0..8).flat_map(|row| std::iter::repeat_n(row, counts[row] as usize));
        for base in [counted, fit(&data.take(&listed.collect::<Vec<_>>()))] {
            let got = risks(&base, &data.table().take(&[0, 2, 4, 6]));
            assert!(got.iter().zip(rates).all(|(got, rate)| (got - rate).abs() < 0.025), "{got:?}\n{base}");
        }
    }
}

#[test]
fn a_column_measured_in_a_tenth_of_the_rows_is_learned_from_those() {
    let rng = &mut Rng::seed_from_u64(1);
    let truth: Vec<f64> = (0..1000).map(|_| f64::from(rng.random_range(1..=40))).collect();
    let measured = truth.iter().enumerate().map(|(row, &urea)| if row % 10 == 0 { urea } else { f64::NAN });
    let ages = (0..1000).map(|_| f64::from(rng.random_range(20..=80)));
    let columns =
        vec![Column::numbers(measured.collect::<Vec<_>>()), Column::numbers(ages.collect::<Vec<_>>())];
    let base = fit(&dataset(columns, truth.iter().map(|&urea| if urea > 20.0 { "yes" } else { "no" })));
    let cases = [35.0, 50.0, 5.0, 50.0, f64::NAN, 50.0];
    let got = risks(&base, &Table::from_rows(&["x0", "x1"], &cases).unwrap());
    assert!(got[0] > 0.95 && got[1] < 0.05 && (got[2] - 0.5).abs() < 0.05, "{got:?}\n{base}");
    assert!(base.rules[1..].iter().all(|rule| rule.support.unwrap().rows <= 100.0), "{base}");
    assert!(base.attributes[0].not_known.as_ref().unwrap().gaps.is_none(), "{base}");
}

#[test]
fn a_test_ordered_mostly_for_the_sick_makes_its_gap_evidence() {
    let rng = &mut Rng::seed_from_u64(1);
    let sick: Vec<bool> = (0..3000).map(|_| rng.random_bool(0.2)).collect();
    let mut result = |&sick: &bool| match rng.random_bool(if sick { 0.87 } else { 0.2 }) {
        true => (rng.random_range(0.0..100.0) + if sick { 40.0_f64 } else { 0.0 }).round(),
        false => f64::NAN,
    };
    let results: Vec<f64> = sick.iter().map(&mut result).collect();
    let untested: Vec<usize> = (0..3000).filter(|&row| results[row].is_nan()).collect();
    let table = Table::new([("test", Column::numbers(results))]).unwrap();
    let labels = Target::classes(sick.iter().map(|&sick| if sick { "yes" } else { "no" }));
    let data = Dataset::new(table, "sick", labels).unwrap();
    let (base, untested) = (fit(&data), data.take(&untested));
    assert!((mean(risks(&base, untested.table())) / rate(&untested) - 1.0).abs() < 0.1, "{base}");
    assert_eq!(base.attributes[0].not_known.as_ref().unwrap().gaps.unwrap().rows, untested.rows() as f64);
    assert!(base.to_string().contains("evidence"), "{base}");
}
