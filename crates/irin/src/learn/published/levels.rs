//! Reference values, in the user's own units.

use super::{Placement, Published};
use crate::base::{Attribute, Domain, Level};
use crate::wording::nearest;
use crate::{Error, Result};

/// Gives each numeric attribute its named levels. One that never varies gets none.
pub(super) fn place(attributes: &mut [Attribute], settings: &Published) -> Result<()> {
    for attribute in attributes.iter_mut() {
        if let Domain::Numeric { range: Some(range), levels, quantiles } = &mut attribute.domain {
            *levels = named(&spread(*range, quantiles, settings));
        }
    }
    for (column, values) in &settings.reference_values {
        let Some(position) = attributes.iter().position(|attribute| attribute.name == *column) else {
            let nearest = nearest(column, attributes.iter().map(|attribute| &attribute.name));
            return Err(Error::MissingColumn { name: column.clone(), nearest: nearest.map(Into::into) });
        };
        let Domain::Numeric { levels, .. } = &mut attributes[position].domain else {
            return Err(Error::data(format!("{column:?} holds categories, so it takes no reference values")));
        };
        *levels = named(values);
    }
    Ok(())
}

fn spread(range: (f64, f64), quantiles: &[f64], settings: &Published) -> Vec<f64> {
    let (least, most) = match (settings.placement, quantiles) {
        (Placement::Central, &[first, .., last]) if first < last => (first, last),
        _ => range,
    };
    if least == most {
        return Vec::new();
    }
    let span = most - least;
    let (least, most) = (shorten(least, span), shorten(most, span));
    let mut values = vec![least];
    for level in 1..settings.levels - 1 {
        let share = level as f64 / (settings.levels - 1) as f64;
        let value = match settings.placement {
            Placement::Central | Placement::Even => least * (1.0 - share) + most * share,
            Placement::Quantiles => quantiles[(share * quantiles.len() as f64) as usize],
        };
        let value = shorten(value, span);
        if values[values.len() - 1] < value && value < most {
            values.push(value);
        }
    }
    values.push(most);
    values
}

/// The number with the fewest digits that lies within a ten-thousandth of `span` of `value`.
fn shorten(value: f64, span: f64) -> f64 {
    let tolerance = if span.is_finite() { span * 1e-4 } else { 0.0 };
    let shorter = (0..16).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    [0.0].into_iter().chain(shorter).find(|short| (short - value).abs() <= tolerance).unwrap_or(value)
}

fn named(values: &[f64]) -> Vec<Level> {
    let names: &[&str] = match values.len() {
        2 => &["Low", "High"],
        3 => &["Low", "Medium", "High"],
        4 => &["Very low", "Low", "High", "Very high"],
        5 => &["Very low", "Low", "Medium", "High", "Very high"],
        6 => &["Very low", "Low", "Fairly low", "Fairly high", "High", "Very high"],
        7 => &["Very low", "Low", "Fairly low", "Medium", "Fairly high", "High", "Very high"],
        _ => &[],
    };
    let name =
        |level: usize| names.get(level).map_or_else(|| format!("Level {}", level + 1), |&it| it.into());
    values.iter().enumerate().map(|(level, &value)| Level { name: name(level), value }).collect()
}
