//! Gradient descent on the beliefs and weights of any rule base. Conditions and reliabilities do not move.
//!
//! Each epoch takes the [`Gradient`] of a [`Goal`]'s loss over all the rows, makes one step of [`Adam`], and
//! projects the result back into the [`Space`] of valid values. An [`Anchor`] may hold it near its start.

mod adam;
mod anchor;
mod beliefs;
mod goal;
mod gradient;
mod parameters;
mod space;
mod tape;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd};

use adam::Adam;
pub(super) use anchor::Anchor;
pub(super) use goal::{Goal, utilities};
use gradient::Gradient;
use space::Space;
pub(super) use space::is_fixed;

use crate::base::Definition;
use crate::infer::{Engine, Inputs};
use crate::simd::dispatch;
use crate::{Error, Monitor, Result};

const MOST_EPOCHS: usize = 1_000_000;

/// How to descend, and when to stop.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Descent {
    pub rate: f64,
    pub epochs: usize,
    pub error_target: f64,
}

impl Default for Descent {
    fn default() -> Self {
        Self { rate: 0.03, epochs: 200, error_target: 0.0 }
    }
}

impl Descent {
    pub fn check(&self) -> Result<()> {
        if !(self.rate > 0.0 && self.rate <= 1.0) {
            return Err(Error::setting("rate", "above 0 and at most 1", self.rate));
        }
        if self.epochs > MOST_EPOCHS {
            return Err(Error::setting("epochs", format!("at most {MOST_EPOCHS}"), self.epochs));
        }
        if !(0.0..f64::INFINITY).contains(&self.error_target) {
            return Err(Error::setting("error_target", "a finite number of at least 0", self.error_target));
        }
        Ok(())
    }

    /// The rate holds for four fifths of the epochs, and then falls towards 0 so that the values settle.
    fn rate_at(&self, epoch: usize) -> f64 {
        self.rate * (5.0 * (1.0 - epoch as f64 / self.epochs as f64)).min(1.0)
    }
}

/// Trains a valid `base` on finite inputs. It keeps the best epoch's values, so it never ends worse than it began.
pub(super) fn tune(
    base: &mut Definition,
    inputs: &Inputs<'_>,
    goal: &Goal,
    descent: Descent,
    anchor: &Anchor,
    monitor: &dyn Monitor,
) -> Result<()> {
    dispatch!(Level::new(), simd => descend(base, &Gradient::new(simd, inputs, goal), goal, descent, anchor, monitor))
}

fn descend<S: Simd>(
    base: &mut Definition,
    gradient: &Gradient<'_, S>,
    goal: &Goal,
    descent: Descent,
    anchor: &Anchor,
    monitor: &dyn Monitor,
) -> Result<()> {
    let space = Space::new(base);
    let mut engine = Engine::new(base);
    engine.logarithmic |= space.moves_exponents;
    let mut values = space.start.clone();
    let mut adam = Adam::new(&values, base.classes.len());
    let (mut least, mut best) = (f64::INFINITY, values.clone());
    for epoch in 0..=descent.epochs {
        monitor.check(epoch as f64 / descent.epochs.max(1) as f64)?;
        let (loss, mut slopes) = gradient.at(base, &engine);
        space.convert(&values, &mut slopes);
        slopes.iter_mut().for_each(|slope| *slope /= goal.unit);
        let objective = loss / goal.unit + anchor.price(base, &space.start, &values, &mut slopes);
        space.hold(&mut slopes);
        if !(objective.is_finite() && slopes.iter().all(|slope| (slope * slope).is_finite())) {
            return Err(Error::data("training overflowed: a target, utility or weight is far out of scale"));
        }
        let done = loss < descent.error_target;
        if done || objective < least {
            least = objective;
            best.clone_from(&values);
        }
        if done || epoch == descent.epochs {
            break;
        }
        adam.step(&mut values, &slopes, descent.rate_at(epoch));
        space.project(&mut values);
        space.write(&values, base);
        engine.reweigh(base);
    }
    *base = space.finish(best);
    Ok(())
}

/// Rounds a degree of belief to four decimals, as the IRIN paper prints them.
pub(super) fn round(degree: f64) -> f64 {
    // Adding 0 turns a negative zero, which would print with its sign, into a plain one.
    (degree * 1e4).round() / 1e4 + 0.0
}
