//! What a data set says of its attributes, before any rule is learned.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::base::{Attribute, Class, Definition, Domain, Outcome, Quantity};
use crate::{Column, Dataset, Error, Result, Target, Value, limits};

/// Values kept to stand for a numeric attribute's distribution.
const QUANTILES: usize = 20;
/// Quantiles come from at most about this many rows, evenly spaced.
const QUANTILE_ROWS: usize = 50_000;

/// A definition with the data's classes and attributes, and no rules yet.
pub(crate) fn describe(data: &Dataset<'_>) -> Result<Definition> {
    let table = data.table();
    if table.columns().is_empty() {
        return Err(Error::data("there are no attributes to learn from"));
    }
    let attributes: Vec<Result<Attribute>> = (table.names().par_iter().zip(table.columns()))
        .map(|(name, column)| Ok(Attribute::new(name, domain(data, name, column)?)))
        .collect();
    Ok(Definition {
        target: data.target_name().into(),
        classes: match data.target() {
            Target::Classes(labels) => labels.names.iter().map(Class::named).collect(),
            Target::Numbers(_) => vec![Class::for_number(data.target_name())],
        },
        attributes: attributes.into_iter().collect::<Result<_>>()?,
        trained_on: Some(data.identity()),
        ..Definition::default()
    })
}

/// The kind of thing that a data set has for its target. Two grades are just two classes.
pub(crate) fn outcome(data: &Dataset<'_>) -> Result<Outcome> {
    let numbers = match data.target() {
        Target::Classes(labels) if data.is_ordered() && labels.names.len() > 2 => return Ok(Outcome::Grades),
        Target::Classes(_) => return Ok(Outcome::Classes),
        Target::Numbers(numbers) => numbers,
    };
    if let Some(row) = numbers.iter().position(|number| number.abs() > limits::UNITS / 1e6) {
        let problem = format!("the target must be within ±{:e}", limits::UNITS / 1e6);
        return Err(Error::Cell { row, column: data.target_name().into(), problem });
    }
    // An outcome that is open below, as in "<0.05", is not thereby negative.
    let is_negative = |row: usize| {
        let (lower, upper) = data.outcome_ends(row);
        if lower.is_finite() { lower < 0.0 } else { upper <= 0.0 }
    };
    let never_below = (!(0..data.rows()).any(is_negative)).then_some(0.0);
    Ok(Outcome::Number(Quantity { never_below, ..Quantity::default() }))
}

pub(crate) fn domain(data: &Dataset<'_>, name: &str, column: &Column<'_>) -> Result<Domain> {
    let mut shares = BTreeMap::<&str, f64>::new();
    let mut count = |category, weight| *shares.entry(category).or_default() += weight;
    match column {
        Column::Categories(cells) => {
            let mut totals = vec![0.0; cells.names.len()];
            for (row, &code) in cells.codes.iter().enumerate() {
                if let Some(total) = totals.get_mut(code as usize) {
                    *total += data.weight(row);
                }
            }
            let seen = cells.names.iter().zip(totals).filter(|(_, total)| *total > 0.0);
            seen.for_each(|(category, total)| count(category, total));
        }
        Column::Values(values)
            if !values.iter().any(|it| matches!(it, Value::Number(_) | Value::Interval(..))) =>
        {
            for (row, value) in values.iter().enumerate() {
                match value {
                    Value::Category(category) => count(category, data.weight(row)),
                    Value::Belief(degrees) => {
                        degrees
                            .iter()
                            .for_each(|(category, degree)| count(category, degree * data.weight(row)));
                    }
                    _ => {}
                }
            }
        }
        _ => return numeric_domain(data, name, column),
    }
    limits::check(&format!("categories in column {name:?}"), shares.len(), limits::CATEGORIES)?;
    shares.retain(|_, share| *share > 0.0);
    Ok(Domain::Categorical {
        categories: shares.keys().map(|&category| category.into()).collect(),
        shares: shares.into_values().collect(),
    })
}

fn numeric_domain(data: &Dataset<'_>, name: &str, column: &Column<'_>) -> Result<Domain> {
    let step = column.len().div_ceil(QUANTILE_ROWS).max(1);
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    let (mut sample, mut present) = (Vec::new(), 0_usize);
    for row in 0..column.len() {
        let at = |problem| Error::Cell { row, column: name.into(), problem };
        let value = column.value(row);
        let (lower, upper) = match value {
            Value::Missing => continue,
            Value::Number(number) if number.is_infinite() => {
                return Err(at(value.problem().unwrap_or_default()));
            }
            Value::Number(number) => (number, number),
            Value::Interval(lower, upper) if lower.is_infinite() => (upper, upper),
            Value::Interval(lower, upper) if upper.is_infinite() => (lower, lower),
            Value::Interval(lower, upper) => (lower, upper),
            _ => {
                return Err(at(
                    "this column holds numbers, so it cannot also hold categories or beliefs".into()
                ));
            }
        };
        (least, most) = (least.min(lower), most.max(upper));
        if present.is_multiple_of(step) {
            sample.push((lower.midpoint(upper), data.weight(row)));
        }
        present += 1;
    }
    Ok(Domain::Numeric {
        range: (present > 0).then_some((least, most)),
        levels: Vec::new(),
        quantiles: quantiles(sample),
    })
}

/// The value in the middle of each equal share of the weight, so that each is one that was observed.
fn quantiles(mut sample: Vec<(f64, f64)>) -> Vec<f64> {
    sample.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let share = sample.iter().map(|(_, weight)| weight).sum::<f64>() / QUANTILES as f64;
    let (mut quantiles, mut below) = (Vec::with_capacity(QUANTILES), 0.0);
    for (value, weight) in sample {
        below += weight;
        while quantiles.len() < QUANTILES && below >= (quantiles.len() as f64 + 0.5) * share {
            quantiles.push(value);
        }
    }
    quantiles
}
