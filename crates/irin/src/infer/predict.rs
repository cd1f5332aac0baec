//! Plain prediction for whole tables, on as many threads as pay.

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Block, Inputs};
use crate::simd::{LANES, dispatch};
use crate::{Error, Result, RuleBase, Table};

/// Roughly the conditions and beliefs to evaluate in one task: enough to repay waking a thread.
const WORK_PER_TASK: usize = 1 << 19;
/// The work of an exponential, in those units.
const EXPONENTIAL: usize = 8;
const TASKS_PER_THREAD: usize = 4;

impl RuleBase {
    /// For each row, the position of the most probable class or, if the base has
    /// [error costs](crate::Definition::error_costs), of the one of least expected cost.
    ///
    /// # Errors
    /// As [`Inputs::bind`], and for an infinite number.
    pub fn predict(&self, table: &Table<'_>) -> Result<Vec<usize>> {
        self.decide(table, &self.error_costs)
    }

    /// Row after row, each class's probability: its belief, plus an equal share of the ignorance.
    ///
    /// # Errors
    /// As [`RuleBase::predict`].
    pub fn probabilities(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let mut out = vec![0.0; table.rows() * self.classes.len()];
        self.probabilities_into(table, &mut out)?;
        Ok(out)
    }

    /// [`RuleBase::probabilities`], into a buffer of rows times classes.
    ///
    /// # Errors
    /// As [`RuleBase::predict`], and for a buffer of another length.
    pub fn probabilities_into(&self, table: &Table<'_>, out: &mut [f64]) -> Result<()> {
        self.fill(table, self.classes.len(), out)
    }

    /// [`RuleBase::probabilities_into`] on the calling thread alone, however many rows there are.
    ///
    /// # Errors
    /// As [`RuleBase::probabilities_into`].
    pub fn probabilities_serially(&self, table: &Table<'_>, out: &mut [f64]) -> Result<()> {
        let inputs = self.bind(table, self.classes.len(), out)?;
        self.fill_by(&inputs, table.rows(), self.classes.len(), out)
    }

    /// [`RuleBase::estimates_into`] on the calling thread alone, for a base that predicts a number.
    ///
    /// # Errors
    /// As [`RuleBase::estimates_into`], and for a base of classes.
    pub fn estimates_serially(&self, table: &Table<'_>, out: &mut [f64]) -> Result<()> {
        self.number_parts()?;
        Error::check_length("the output buffer", table.rows(), out.len())?;
        self.fill_by(&Inputs::bind_used(&self.attributes, &self.engine.used, table)?, table.rows(), 1, out)
    }

    /// Row after row, each class's belief and then the ignorance, which together sum to 1.
    ///
    /// # Errors
    /// As [`RuleBase::predict`].
    pub fn beliefs(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let width = self.classes.len() + 1;
        let mut out = vec![0.0; table.rows() * width];
        self.fill(table, width, &mut out)?;
        Ok(out)
    }

    /// Rows to give each thread at a time: a whole number of blocks. A table with no more rows than this is
    /// predicted on the calling thread, without any thread pool.
    pub fn rows_per_task(&self) -> usize {
        (WORK_PER_TASK / self.work_per_row()).max(1).next_multiple_of(LANES)
    }

    /// The conditions and beliefs to evaluate for one row.
    pub(crate) fn work_per_row(&self) -> usize {
        let (engine, classes) = (&self.engine, self.classes.len());
        let scores = engine.addends.as_ref().map(|addends| addends.work() + EXPONENTIAL * classes);
        engine.factors.len() + scores.unwrap_or(self.rules.len() * classes)
    }

    /// Writes `width` numbers a row: the ignorance has its own place if there is room, and is shared if not.
    fn fill(&self, table: &Table<'_>, width: usize, out: &mut [f64]) -> Result<()> {
        self.fill_from(&self.bind(table, width, out)?, width, out)
    }

    fn bind<'t>(&self, table: &'t Table<'t>, width: usize, out: &[f64]) -> Result<Inputs<'t>> {
        self.check_has_classes()?;
        Error::check_length("the output buffer", table.rows() * width, out.len())?;
        Inputs::bind_used(&self.attributes, &self.engine.used, table)
    }

    /// As `fill`, for inputs that are already bound.
    pub(crate) fn fill_from(&self, inputs: &Inputs<'_>, width: usize, out: &mut [f64]) -> Result<()> {
        self.fill_by(inputs, task_rows(inputs.rows(), self.rows_per_task()), width, out)
    }

    /// As `fill_from`, in tasks of so many rows.
    fn fill_by(&self, inputs: &Inputs<'_>, rows: usize, width: usize, out: &mut [f64]) -> Result<()> {
        let task = |(index, out): (usize, &mut [f64])| dispatch!(Level::new(), simd => fill_rows(simd, self, inputs, index * rows, width, out));
        let finite = if inputs.rows() <= rows {
            task((0, out))
        } else {
            out.par_chunks_mut(rows * width).enumerate().all(task)
        };
        if finite { Ok(()) } else { inputs.check_finite(&self.attributes) }
    }
}

/// How many of `rows` to give each task: whole blocks, and at least `least`. Each task sets up its own buffers,
/// so there are only enough to keep the threads evenly busy.
pub(crate) fn task_rows(rows: usize, least: usize) -> usize {
    // Even counting the threads starts them, which a small table need not wait for.
    let even = if rows > least { rows.div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()) } else { 0 };
    least.max(even).next_multiple_of(LANES)
}

#[simd]
fn fill_rows<S: Simd>(
    simd: S,
    base: &RuleBase,
    inputs: &Inputs<'_>,
    first: usize,
    width: usize,
    out: &mut [f64],
) -> bool {
    let classes = base.classes.len();
    let mut block = Block::new(simd, base, &base.engine);
    for (index, out) in out.chunks_mut(LANES * width).enumerate() {
        let start = first + index * LANES;
        if !block.predict(inputs, start..start + out.len() / width) {
            return false;
        }
        for column in 0..width {
            let numbers = match base.quantity() {
                Some(_) => block.result[column],
                None if width == classes => block.probability(column),
                None => block.result[column].min(1.0),
            };
            numbers.scatter(out, width, column);
        }
    }
    true
}
