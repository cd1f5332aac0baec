//! One score's objective, expanded to second order. Every proposal is judged on this, which nothing changes, so
//! proposals can be worked out in parallel.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::learn::compact::cases::Cases;
use crate::learn::compact::features::{Cells, Literal};
use crate::learn::compact::kernels::Entry;
use crate::learn::compact::model::Score;
use crate::learn::compact::newton::Sample;
use crate::learn::compact::ridge::Ridge;
use crate::learn::compact::vector::Vector;

/// Tasks on fewer sampled rows than this do not repay waking a thread.
const PARALLEL_ROWS: usize = 2048;

pub struct Expansion<'a> {
    pub cases: &'a Cases,
    pub score: Score,
    /// Its gradient is 0 along every present term.
    pub sample: Sample,
    /// Each attribute's cells in the sampled rows.
    cells: Vec<OnceLock<Cells>>,
}

impl<'a> Expansion<'a> {
    pub fn new(cases: &'a Cases, score: Score, mut sample: Sample, ridges: &Ridge) -> Self {
        // Sampling leaves a little gradient along the present terms, which a new one would otherwise claim.
        let kernels = cases.kernels;
        let left: Vec<f64> = (sample.columns.iter().zip(ridges.times(&score.coefficients)))
            .map(|(column, penalty)| kernels.dot(column, &sample.gradient) - penalty)
            .collect();
        let shift = kernels.combine(&sample.columns, &sample.factor.solve(&left));
        kernels.add_scaled(&mut sample.gradient, -1.0, &kernels.multiply(shift, &sample.curvature));
        Self { cases, score, sample, cells: vec![OnceLock::new(); cases.features.len()] }
    }

    pub fn rows(&self) -> usize {
        self.sample.rows.len()
    }

    pub fn cells(&self, attribute: usize) -> &Cells {
        self.cells[attribute].get_or_init(|| self.cases.features[attribute].cells.take(&self.sample.rows))
    }

    pub fn matches(&self, conjunction: &[Literal]) -> Vector {
        self.cases.matches_in(conjunction, self.rows(), |attribute| self.cells(attribute))
    }

    /// Maps tasks in order, on several threads if they are large enough.
    pub fn map<T: Sync, U: Send>(&self, tasks: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
        if self.rows() < PARALLEL_ROWS {
            tasks.iter().map(work).collect()
        } else {
            tasks.par_iter().map(work).collect()
        }
    }

    /// The sampled rows in bins, each weighted by its curvature, and by `factors` if given, where those are not 0.
    ///
    /// A number's bin is how many of the given `knots` lie at or below it. A category's is its own. The last of the
    /// bins, whose count is returned, is for gaps.
    pub fn entries(
        &self,
        attribute: usize,
        knots: &[usize],
        factors: Option<&Vector>,
    ) -> (Vec<Entry>, usize) {
        let (feature, cells) = (&self.cases.features[attribute], self.cells(attribute));
        let numeric = feature.is_numeric();
        let gaps = if numeric { knots.len() + 1 } else { feature.categories() };
        // For each of the feature's own bins: the bin here, where that starts, and one over its width.
        let mut places: Vec<(u32, f32, f32)> = (0..usize::from(feature.missing_bin()))
            .map(|own| match if numeric { knots.partition_point(|&knot| knot < own) } else { own } {
                bin if (1..knots.len()).contains(&bin) => {
                    let (start, end) = (feature.positions[knots[bin - 1]], feature.positions[knots[bin]]);
                    (bin as u32, start, 1.0 / (end - start))
                }
                bin => (bin as u32, 0.0, 0.0),
            })
            .collect();
        places.push((gaps as u32, 0.0, 0.0));
        let mut entries = vec![Entry { row: 0, bin: 0, fraction: 0.0, weight: 0.0 }; self.rows() + 1];
        let mut count = 0;
        for (row, &own) in cells.bins.iter().enumerate() {
            let (bin, start, inverse) = places[usize::from(own)];
            let factor = factors.map_or(1.0, |factors| factors[row]);
            // The maximum turns the NaN of a gap into 0.
            let fraction = if numeric { ((cells.values[row] - start) * inverse).max(0.0) } else { 0.0 };
            entries[count] =
                Entry { row: row as u32, bin, fraction, weight: self.sample.curvature[row] * factor };
            count += usize::from(factor != 0.0);
        }
        entries.truncate(count);
        (entries, gaps + 1)
    }
}
