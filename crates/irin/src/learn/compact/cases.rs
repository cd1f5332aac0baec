//! The training rows, scaled onto their axes.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use super::axis::{Axis, AxisKind};
use crate::base::Definition;
use crate::infer::{Input, Inputs, argmax};
use crate::{Dataset, Result};

/// A page of rules learns nothing more from more cells or rows than these.
const MOST_CELLS: usize = 1 << 23;
const MOST_ROWS: usize = 1 << 17;

pub struct Cases {
    pub axes: Vec<Axis>,
    /// Row after row, each cell's value, or its lower end. NaN is missing.
    lower: Vec<f32>,
    /// The upper ends, or empty if no cell is an interval.
    upper: Vec<f32>,
    pub labels: Vec<usize>,
    /// Their mean is 1.
    pub weights: Vec<f32>,
    pub classes: usize,
    /// The rows of each class.
    by_class: Vec<Vec<usize>>,
}

impl Cases {
    pub fn new(base: &Definition, data: &Dataset<'_>, rng: &mut ChaCha8Rng) -> Result<Self> {
        let inputs = Inputs::bind(base, data.table())?;
        let (codes, classes) = (&data.labels()?.codes, base.classes.len());
        let most = (MOST_CELLS / (base.attributes.len() + classes)).clamp(1024, MOST_ROWS);
        let (rows, stands_for) = thin(codes, classes, most, rng);
        let axes: Vec<Axis> = (base.attributes.par_iter().enumerate())
            .map(|(position, attribute)| Axis::new(attribute, position, &inputs, &rows))
            .collect();

        let (mut lower, mut upper) = (Vec::with_capacity(rows.len() * axes.len()), Vec::new());
        for &row in &rows {
            for (position, axis) in axes.iter().enumerate() {
                let (least, most) = match (inputs.get(row, position), &axis.kind) {
                    (Input::Number(number), AxisKind::Numeric(scale)) => (scale.value(number), None),
                    (Input::Interval(lower, upper), AxisKind::Numeric(scale)) => {
                        let (lower, upper) = base.attributes[position].close_interval(lower, upper);
                        (scale.value(lower), Some(scale.value(upper)))
                    }
                    (Input::Level(category), AxisKind::Categorical(bins)) => (bins[category].into(), None),
                    (Input::Belief(degrees), AxisKind::Categorical(bins)) => {
                        (bins[argmax(degrees)].into(), None)
                    }
                    _ => (f32::NAN, None),
                };
                if most.is_some() || !upper.is_empty() {
                    upper.extend_from_slice(&lower[upper.len()..]);
                    upper.push(most.unwrap_or(least));
                }
                lower.push(least);
            }
        }
        let labels: Vec<usize> = rows.iter().map(|&row| codes[row] as usize).collect();
        let weight = |(&row, &label): (&usize, &usize)| data.weight(row) * stands_for[label];
        let mean = rows.iter().zip(&labels).map(|case| weight(case) / rows.len() as f64).sum::<f64>();
        let weights = rows.iter().zip(&labels).map(|case| (weight(case) / mean) as f32).collect();
        let mut by_class = vec![Vec::new(); classes];
        for (row, &label) in labels.iter().enumerate() {
            by_class[label].push(row);
        }
        Ok(Self { axes, lower, upper, labels, weights, classes, by_class })
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The number of rows, in units of a typical small table. Prices and effort grow as powers of this.
    pub fn size(&self) -> f32 {
        self.len() as f32 / 300.0
    }

    /// The log loss of knowing only the classes' shares.
    pub fn entropy(&self) -> f32 {
        let share =
            |rows: &Vec<usize>| rows.iter().map(|&row| self.weights[row]).sum::<f32>() / self.len() as f32;
        self.by_class.iter().map(share).filter(|&share| share > 0.0).map(|share| -share * share.ln()).sum()
    }

    /// A value that each cell could have, column by column.
    pub fn draw_columns(&self, rng: &mut ChaCha8Rng) -> Vec<Vec<f32>> {
        let mut column = |attribute| (0..self.len()).map(|row| self.draw(row, attribute, rng)).collect();
        (0..self.axes.len()).map(&mut column).collect()
    }

    /// A value that a cell could have.
    ///
    /// A gap is never left as one. A rule cannot ask whether a value is missing, so where gaps go with a class
    /// the search would fake that question with a narrow range, which is false of the values inside it.
    /// Instead the gap takes the cell of a random row of its class or, if that is a gap too, a usual value.
    #[inline]
    pub fn draw(&self, row: usize, attribute: usize, rng: &mut ChaCha8Rng) -> f32 {
        let mut cell = row * self.axes.len() + attribute;
        if self.lower[cell].is_nan() {
            let donor = self.by_class[self.labels[row]].choose(rng).unwrap_or(&row);
            cell = donor * self.axes.len() + attribute;
        }
        match self.lower[cell] {
            lower if lower.is_nan() => self.axes[attribute].draw(rng),
            lower => {
                self.upper.get(cell).map_or(lower, |upper| lower + rng.random::<f32>() * (upper - lower))
            }
        }
    }
}

/// Chooses about `most` rows in order, sparing rare classes. Also gives the rows that each stands for, by class.
fn thin(codes: &[u32], classes: usize, most: usize, rng: &mut ChaCha8Rng) -> (Vec<usize>, Vec<f64>) {
    let mut counts = vec![0_usize; classes];
    for &code in codes {
        counts[code as usize] += 1;
    }
    let common = most as f64 / codes.len() as f64;
    let chances: Vec<f64> = counts
        .iter()
        .map(|&count| common.max((most / (8 * classes) + 16) as f64 / count as f64).min(1.0))
        .collect();
    let rows = (0..codes.len()).filter(|&row| rng.random_bool(chances[codes[row] as usize])).collect();
    (rows, chances.iter().map(|chance| chance.recip()).collect())
}
