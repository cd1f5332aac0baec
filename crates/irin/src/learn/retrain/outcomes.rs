//! A data set's outcomes, in the classes of a base that was made without it.

use crate::base::Definition;
use crate::infer::argmax;
use crate::learn::tune::utilities;
use crate::table::Categories;
use crate::wording::nearest;
use crate::{Dataset, Error, Result, Target};

/// The same rows with the base's classes, matched by name. A number gets the class of nearest utility,
/// unless the base predicts a number.
pub(in crate::learn) fn in_classes_of<'a>(base: &Definition, data: &Dataset<'a>) -> Result<Dataset<'a>> {
    let names: Vec<String> = base.classes.iter().map(|class| class.name.clone()).collect();
    let codes = match data.target() {
        Target::Numbers(_) if base.quantity().is_some() => return Ok(data.clone()),
        Target::Classes(_) if base.quantity().is_some() => {
            let name = data.target_name();
            return Err(Error::data(format!(
                "the model predicts a number, but the column {name:?} holds classes"
            )));
        }
        Target::Classes(labels) => by_name(&names, labels, data.target_name())?,
        Target::Numbers(numbers) => by_utility(&utilities(base, data)?, numbers),
    };
    Ok(data.relabelled(Categories { names, codes }))
}

fn by_name(names: &[String], labels: &Categories, column: &str) -> Result<Vec<u32>> {
    let positions: Vec<_> =
        labels.names.iter().map(|label| names.iter().position(|name| name == label)).collect();
    let code = |(row, &code): (usize, &u32)| {
        positions[code as usize].map(|position| position as u32).ok_or_else(|| {
            let label = &labels.names[code as usize];
            let nearest = nearest(label, names).unwrap_or_default();
            let problem = format!("the model has no class {label:?}; the nearest is {nearest:?}");
            Error::Cell { row, column: column.into(), problem }
        })
    };
    labels.codes.iter().enumerate().map(code).collect()
}

fn by_utility(utilities: &[f64], numbers: &[f64]) -> Vec<u32> {
    let mut closeness = utilities.to_vec();
    let code = |number: &f64| {
        for (closeness, utility) in closeness.iter_mut().zip(utilities) {
            *closeness = -(utility - number).abs();
        }
        argmax(&closeness) as u32
    };
    numbers.iter().map(code).collect()
}
