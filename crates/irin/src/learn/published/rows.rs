//! The training rows, made ready: put in a standard order, and widened into intervals.

use std::cmp::Ordering;

use rand::{Rng, RngExt};
use rayon::prelude::*;

use crate::base::{Attribute, Domain};
use crate::infer::{Input, Inputs};
use crate::{Column, Dataset, Result, Table};

pub(super) fn bind<'t>(attributes: &[Attribute], data: &'t Dataset<'t>) -> Result<Inputs<'t>> {
    Inputs::bind_used(attributes, &vec![true; attributes.len()], data.table())
}

/// Sorts the rows and merges equal ones, so that their order does not matter, and a row of weight 2 is the
/// same as that row twice.
pub(super) fn distinct(attributes: &[Attribute], data: &Dataset<'_>) -> Result<Dataset<'static>> {
    let (inputs, labels) = (bind(attributes, data)?, &data.labels()?.codes);
    let order = |&a: &usize, &b: &usize| {
        let mut cells =
            (0..attributes.len()).map(|column| compare(inputs.get(a, column), inputs.get(b, column)));
        labels[a].cmp(&labels[b]).then_with(|| cells.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
    };
    let mut rows: Vec<usize> = (0..data.rows()).collect();
    rows.par_sort_by(order);
    let (firsts, weights): (Vec<usize>, Vec<f64>) = rows
        .chunk_by(|a, b| order(a, b).is_eq())
        .map(|equal| (equal[0], equal.iter().map(|&row| data.weight(row)).sum::<f64>()))
        .unzip();
    data.take(&firsts).with_weights(weights)
}

fn compare(a: Input<'_>, b: Input<'_>) -> Ordering {
    let key = |input| match input {
        Input::Missing | Input::Unseen => (0, 0.0, 0.0, &[][..]),
        Input::Number(number) => (1, number, number, &[][..]),
        Input::Interval(lower, upper) => (1, lower, upper, &[][..]),
        Input::Level(level) => (2, level as f64, 0.0, &[][..]),
        Input::Belief(degrees) => (3, 0.0, 0.0, degrees),
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

/// Turns each exact number into an interval, by the IRIN paper's equation 16. Other cells stay as they are.
///
/// The width depends on the row's class, so this must never be applied to rows that are to be predicted.
pub(super) fn widen(
    attributes: &[Attribute],
    data: &Dataset<'static>,
    width: f64,
    random: &mut impl Rng,
) -> Result<Dataset<'static>> {
    let (inputs, labels) = (bind(attributes, data)?, data.labels()?);
    let mut columns = Vec::with_capacity(attributes.len());
    for (position, (attribute, column)) in attributes.iter().zip(data.table().columns()).enumerate() {
        if matches!(attribute.domain, Domain::Categorical { .. }) {
            columns.push(column.clone());
            continue;
        }
        let mut spreads = vec![Spread::default(); labels.names.len()];
        for (row, &class) in labels.codes.iter().enumerate() {
            if let Input::Number(number) = inputs.get(row, position) {
                spreads[class as usize].add(number, data.weight(row));
            }
        }
        let ends = labels.codes.iter().enumerate().map(|(row, &class)| match inputs.get(row, position) {
            Input::Number(number) => {
                let mut margin = || random.random::<f64>() * spreads[class as usize].deviation() * width;
                (number - margin(), number + margin())
            }
            Input::Interval(lower, upper) => (lower, upper),
            _ => (f64::NAN, f64::NAN),
        });
        let (lower, upper): (Vec<f64>, Vec<f64>) = ends.unzip();
        columns.push(Column::intervals(lower, upper));
    }
    let table = Table::new(data.table().names().iter().zip(columns))?;
    let weights = (0..data.rows()).map(|row| data.weight(row)).collect();
    Dataset::new(table, data.target_name(), data.target().clone())?.with_weights(weights)
}

/// The running mean and spread of one attribute within one class: equations 17 and 18.
#[derive(Debug, Clone, Copy, Default)]
struct Spread {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Spread {
    fn add(&mut self, number: f64, weight: f64) {
        let gap = number - self.mean;
        self.weight += weight;
        self.mean += gap * (weight / self.weight);
        self.squares += weight * gap * (number - self.mean);
    }

    fn deviation(self) -> f64 {
        // Weights too small to be counts of rows would make the usual divisor, n - 1, vanish.
        let deviation = (self.squares / (self.weight - 1.0).max(self.weight / 2.0)).sqrt();
        if deviation.is_finite() { deviation } else { 0.0 }
    }
}
