//! Seeded tables, and scores on them.

use irin::learn::Compact;
use irin::{Column, Dataset, Learner, RuleBase, Table, Target};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

pub type Rng = ChaCha8Rng;

/// How each cell is drawn, and how it is written.
#[derive(Clone, Copy)]
pub enum Cells {
    /// From -1 to 1, to three decimals.
    Uniform,
    /// The same, shown as 10^(6 x).
    HeavyTailed,
    /// A whole number below this one.
    Counts(u32),
    /// The same, shown as a category.
    Categories(u32),
}

/// Columns `x0`, `x1`, ... and the class that `label` gives each row.
pub fn generate(
    seed: u64,
    rows: usize,
    width: usize,
    cells: Cells,
    label: impl Fn(&[f64], &mut Rng) -> usize,
) -> Dataset<'static> {
    let rng = &mut Rng::seed_from_u64(seed);
    let draw = |rng: &mut Rng| match cells {
        Cells::Uniform | Cells::HeavyTailed => f64::from(rng.random_range(-1000..=1000)) / 1000.0,
        Cells::Counts(limit) | Cells::Categories(limit) => f64::from(rng.random_range(0..limit)),
    };
    let matrix: Vec<Vec<f64>> = (0..rows).map(|_| (0..width).map(|_| draw(rng)).collect()).collect();
    let labels: Vec<String> = matrix.iter().map(|row| format!("c{}", label(row, rng))).collect();
    let column = |position: usize| {
        let numbers = matrix.iter().map(move |row| row[position]);
        match cells {
            Cells::Uniform | Cells::Counts(_) => Column::numbers(numbers.collect::<Vec<_>>()),
            Cells::HeavyTailed => Column::numbers(numbers.map(|x| 10_f64.powf(6.0 * x)).collect::<Vec<_>>()),
            Cells::Categories(_) => {
                let names: Vec<String> = numbers.map(|code| format!("v{code}")).collect();
                Column::categories(names.iter().map(|name| Some(name.as_str())))
            }
        }
    };
    let table = Table::new((0..width).map(|position| (format!("x{position}"), column(position)))).unwrap();
    Dataset::new(table, "class", Target::classes(labels.iter().map(String::as_str))).unwrap()
}

/// Three classes with curved, noisy borders, and two columns that do not matter.
pub fn three_classes(seed: u64, rows: usize) -> Dataset<'static> {
    generate(seed, rows, 6, Cells::Uniform, |x, rng| {
        let score = x[0] + x[1] * x[2] + 0.5 * x[3].abs() + rng.random_range(-0.3..0.3);
        usize::from(score > -0.1) + usize::from(score > 0.6)
    })
}

pub fn dataset(
    columns: Vec<Column<'static>>,
    labels: impl IntoIterator<Item = &'static str>,
) -> Dataset<'static> {
    let table =
        Table::new(columns.into_iter().enumerate().map(|(at, column)| (format!("x{at}"), column))).unwrap();
    Dataset::new(table, "class", Target::classes(labels)).unwrap()
}

pub fn iris() -> Dataset<'static> {
    let mut lines =
        include_str!("../../../../examples/iris.csv").lines().map(|line| line.split(',').collect::<Vec<_>>());
    let (header, rows): (_, Vec<_>) = (lines.next().unwrap(), lines.collect());
    let column =
        |at: usize| Column::numbers(rows.iter().map(|row| row[at].parse().unwrap()).collect::<Vec<f64>>());
    let table = Table::new((0..4).map(|at| (header[at], column(at)))).unwrap();
    Dataset::new(table, header[4], Target::classes(rows.iter().map(|row| row[4]))).unwrap()
}

/// 1 with the probability that has these log odds, and otherwise 0.
pub fn chance(log_odds: f64, rng: &mut Rng) -> usize {
    rng.random_bool(1.0 / (1.0 + (-log_odds).exp())).into()
}

pub fn fit(data: &Dataset<'_>) -> RuleBase {
    fit_with(Compact::default(), data)
}

pub fn fit_with(settings: Compact, data: &Dataset<'_>) -> RuleBase {
    settings.check().unwrap().fit(data).unwrap()
}

pub fn accuracy(base: &RuleBase, data: &Dataset<'_>) -> f64 {
    irin::evaluate::score(base, data).unwrap().scores.accuracy
}

pub fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

/// Rows of numbers from -1 to 1, as a matrix and as a table with columns `x0`, `x1`, ...
pub fn uniform_rows(rng: &mut Rng, rows: usize, width: usize) -> (Vec<Vec<f64>>, Table<'static>) {
    let mut cell = || f64::from(rng.random_range(-1000..=1000)) / 1000.0;
    let matrix: Vec<Vec<f64>> = (0..rows).map(|_| (0..width).map(|_| cell()).collect()).collect();
    let column =
        |at: usize| (format!("x{at}"), Column::numbers(matrix.iter().map(|row| row[at]).collect::<Vec<_>>()));
    let table = Table::new((0..width).map(column)).unwrap();
    (matrix, table)
}

pub fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        numbers.into_iter().fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    sum / count
}

/// A position, drawn with these probabilities.
pub fn draw(probabilities: &[f64], rng: &mut Rng) -> usize {
    let drawn = rng.random::<f64>();
    (1..probabilities.len()).filter(|&count| probabilities[..count].iter().sum::<f64>() <= drawn).count()
}
