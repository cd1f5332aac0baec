//! Totals of points, and plain prediction of a number.

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

use super::{Addends, Inputs, Matches};
use crate::base::{NATS_PER_POINT, Quantity, Scale};
use crate::simd::{LANES, Lanes, dispatch};
use crate::{Error, Result, RuleBase, Table};

/// The exponential of this is still finite.
const LARGEST_EXPONENT: f64 = 709.0;

impl RuleBase {
    /// For each row, the estimate of a number or, if the classes carry utilities, the expected utility.
    ///
    /// # Errors
    /// For a base with neither, and as [`predict`](Self::predict).
    pub fn estimates(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        if self.quantity().is_none() {
            return Ok(self.expected_utilities(table)?.into_iter().map(|utility| utility.expected).collect());
        }
        let mut out = vec![0.0; table.rows()];
        self.estimates_into(table, &mut out)?;
        Ok(out)
    }

    /// [`estimates`](Self::estimates), into a buffer with a place for each row.
    ///
    /// # Errors
    /// As [`estimates`](Self::estimates), and for a buffer of another length.
    pub fn estimates_into(&self, table: &Table<'_>, out: &mut [f64]) -> Result<()> {
        Error::check_length("the output buffer", table.rows(), out.len())?;
        if self.quantity().is_none() {
            return self.estimates(table).map(|estimates| out.copy_from_slice(&estimates));
        }
        self.fill_from(&Inputs::bind_used(&self.attributes, &self.engine.used, table)?, 1, out)
    }

    /// Row after row, each class's total of points.
    ///
    /// # Errors
    /// For a base whose rules do not give points, and as [`predict`](Self::predict).
    pub fn totals(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let addends = self
            .engine
            .addends
            .as_ref()
            .ok_or_else(|| Error::data("the model's rules do not give points"))?;
        let inputs = Inputs::bind_used(&self.attributes, &self.engine.used, table)?;
        inputs.check_finite(&self.attributes)?;
        let mut out = vec![0.0; table.rows() * self.classes.len()];
        dispatch!(Level::new(), simd => fill_totals(simd, self, addends, &inputs, &mut out));
        Ok(out)
    }

    /// Refuses a base that predicts a number, which has no classes to give probabilities to.
    pub(crate) fn check_has_classes(&self) -> Result<()> {
        match self.quantity() {
            Some(_) => Err(Error::data("the model predicts a number, so it has no classes or probabilities")),
            None => Ok(()),
        }
    }
}

#[simd]
fn fill_totals<S: Simd>(simd: S, base: &RuleBase, addends: &Addends, inputs: &Inputs<'_>, out: &mut [f64]) {
    let classes = base.classes.len();
    let (mut matches, mut scores) =
        (Matches::new(simd, &base.engine), vec![Lanes::splat(simd, 0.0); classes]);
    for (index, out) in out.chunks_mut(LANES * classes).enumerate() {
        matches.load(simd, base, &base.engine, inputs, index * LANES..index * LANES + out.len() / classes);
        addends.score(simd, &matches.terms, &mut scores);
        for (class, score) in scores.iter().enumerate() {
            score.scatter(out, classes, class);
        }
    }
}

/// [`Quantity::estimate`], in place.
#[simd]
pub(super) fn to_estimate<S: Simd>(simd: S, quantity: &Quantity, total: &mut Lanes<S>) {
    let _ = simd;
    if quantity.scale == Scale::Doubling {
        *total = (*total * NATS_PER_POINT).min(LARGEST_EXPONENT).exp();
    }
    *total = total.max(quantity.never_below.unwrap_or(f64::MIN));
}
