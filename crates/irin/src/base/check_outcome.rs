//! What a base of grades or of a number must hold.

use super::check::{Fault, condition, require};
use super::{Activation, Definition, ERROR_LEVELS, NoiseSource, Outcome, Points, Quantity};
use crate::limits;

pub(super) fn whole(base: &Definition) -> Result<(), Fault> {
    require!(
        base.outcome == Outcome::Classes || base.gives_points(),
        "outcome",
        "grades and numbers need activation = {:?}",
        Activation::Points.name()
    );
    match &base.outcome {
        Outcome::Classes => Ok(()),
        Outcome::Grades => {
            require!(base.classes.len() >= 3, "outcome", "grades need at least 3 classes");
            Ok(())
        }
        Outcome::Number(own) => quantity(base, own),
    }
}

fn quantity(base: &Definition, quantity: &Quantity) -> Result<(), Fault> {
    require!(
        base.classes.len() == 1 && base.classes[0].utility.is_none(),
        "classes",
        "a base that predicts a number has one class, with no utility, which names its total"
    );
    require!(quantity.never_below.is_none_or(f64::is_finite), "never_below", "never_below must be finite");
    let is_range = |(least, most): (f64, f64)| [-limits::UNITS, least, most, limits::UNITS].is_sorted();
    require!(
        quantity.totals.is_none_or(is_range),
        "totals",
        "the totals must run from the least to the greatest"
    );
    let errors = &quantity.errors;
    require!(
        errors.is_empty()
            || (errors.len() == ERROR_LEVELS.len()
                && errors.is_sorted()
                && errors.iter().all(|error| error.abs() <= limits::UNITS)),
        "errors",
        "errors must be {} numbers that never fall, one for each of the shares {ERROR_LEVELS:?}",
        ERROR_LEVELS.len()
    );
    Ok(())
}

/// Needs attributes that have been checked.
pub(super) fn noise(base: &Definition) -> Result<(), Fault> {
    let Some(quantity) = base.quantity() else { return Ok(()) };
    require!(
        quantity.noise.len() <= limits::NOISE_FACTORS,
        "noise",
        "there may be at most {} noise factors",
        limits::NOISE_FACTORS
    );
    for factor in &quantity.noise {
        require!(
            (1e-6..=1e6).contains(&factor.times),
            "noise",
            "a noise factor must be from 0.000001 to 1000000, not {}",
            factor.times
        );
        match &factor.source {
            NoiseSource::Total(from, to) => {
                let rises = from < to && (to - from).is_finite();
                require!(rises, "noise", "a noise factor's total must rise, not go from {from} to {to}");
            }
            NoiseSource::Input(own) => condition(base, own, false).map_err(|(_, it)| ("noise", it))?,
        }
    }
    Ok(())
}

/// Checks points that are not those of a start.
pub(super) fn steps(base: &Definition, points: &[Points]) -> Result<(), Fault> {
    require!(
        !base.has_grades() || base.points_for(points[1]) == points,
        "points",
        "with grades, give one figure, the step, which each grade gets more than the one below"
    );
    Ok(())
}
