//! Small symmetric matrices. A linear algebra library would order its sums by the processor's vector width, and
//! so give each machine its own model.

use std::ops::{Index, IndexMut};

use super::kernels::Kernels;
use super::vector::{Panel, Vector, WIDTH};
use crate::simd::dispatch;

#[derive(Debug, Clone)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Index<usize> for Matrix {
    type Output = [f64];

    #[inline(always)]
    fn index(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.size..][..self.size]
    }
}

impl Matrix {
    pub fn zeros(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Borders the weighted Gram matrix of some columns with that of more. `panels` hold the old columns and
    /// `new_panels` the new, and `weighted` are the new ones times the weights.
    pub fn bordered(
        &self,
        kernels: Kernels,
        panels: &[Panel],
        new_panels: &[Panel],
        weighted: &[Vector],
    ) -> Self {
        let (old, mut all) = (self.size, Self::zeros(self.size + weighted.len()));
        for row in 0..old {
            all[row][..old].copy_from_slice(&self[row]);
        }
        let old_panels = panels.iter().enumerate().map(|(at, panel)| (panel, at * WIDTH..old, 0));
        let new_panels = (new_panels.iter().enumerate())
            .map(|(at, panel)| (panel, old + at * WIDTH..old + weighted.len(), at * WIDTH));
        for (panel, columns, first) in old_panels.chain(new_panels) {
            for (row, products) in (old + first..).zip(kernels.cross(panel, &weighted[first..])) {
                for (column, product) in columns.clone().zip(products) {
                    (all[row][column], all[column][row]) = (product, product);
                }
            }
        }
        all
    }

    /// Goodnight's sweep operator, which enters a variable into a regression or, if it was `entered`, removes it.
    ///
    /// Among the entered variables the matrix is then minus their inverse, and `right` holds their
    /// coefficients. Among the others it is the Schur complement, and `right` holds their gradients.
    pub fn sweep(&mut self, kernels: Kernels, right: &mut [f64], pivot: usize, entered: bool) {
        let (column, own) = (self[pivot].to_vec(), right[pivot]);
        let inverse = 1.0 / if entered { column[pivot] } else { column[pivot].max(f64::MIN_POSITIVE) };
        let sign = if entered { -1.0 } else { 1.0 };
        dispatch!(kernels.0, _ => for (row, &head) in column.iter().enumerate() {
            let factor = head * inverse;
            for (cell, number) in self[row].iter_mut().zip(&column) {
                *cell -= factor * number;
            }
            self[row][pivot] = sign * factor;
            right[row] -= factor * own;
        });
        for (cell, number) in self[pivot].iter_mut().zip(&column) {
            *cell = sign * number * inverse;
        }
        (self[pivot][pivot], right[pivot]) = (-inverse, sign * own * inverse);
    }
}

/// The Cholesky factor of a positive definite matrix A = UᵀU.
#[derive(Debug, Clone)]
pub struct Cholesky {
    kernels: Kernels,
    /// U, with the reciprocals of its diagonal.
    upper: Matrix,
}

impl Cholesky {
    pub fn new(kernels: Kernels, matrix: &Matrix) -> Self {
        let (mut upper, size) = (matrix.clone(), matrix.size);
        dispatch!(kernels.0, _ => for pivot in 0..size {
            let (done, rest) = upper.cells.split_at_mut((pivot + 1) * size);
            let own = &mut done[pivot * size..];
            let inverse = 1.0 / own[pivot].max(1e-9 * matrix[pivot][pivot]).sqrt();
            own[pivot + 1..].iter_mut().for_each(|cell| *cell *= inverse);
            own[pivot] = inverse;
            for (row, cells) in (pivot + 1..).zip(rest.chunks_exact_mut(size)) {
                for (cell, number) in cells[row..].iter_mut().zip(&own[row..]) {
                    *cell -= own[row] * number;
                }
            }
        });
        Self { kernels, upper }
    }

    /// Replaces x with U⁻ᵀx, whose squared length is xᵀA⁻¹x.
    pub fn whiten(&self, x: &mut [f64]) {
        dispatch!(self.kernels.0, _ => for pivot in 0..self.upper.size {
            let row = &self.upper[pivot];
            x[pivot] *= row[pivot];
            let own = x[pivot];
            for (x, number) in x[pivot + 1..].iter_mut().zip(&row[pivot + 1..]) {
                *x -= own * number;
            }
        });
    }

    /// A⁻¹x.
    pub fn solve(&self, x: &[f64]) -> Vec<f64> {
        let mut x = x.to_vec();
        self.whiten(&mut x);
        for pivot in (0..self.upper.size).rev() {
            let row = &self.upper[pivot];
            x[pivot] = (x[pivot] - dot(&row[pivot + 1..], &x[pivot + 1..])) * row[pivot];
        }
        x
    }

    /// xᵀA⁻¹x.
    pub fn variance(&self, mut x: Vec<f64>) -> f64 {
        self.whiten(&mut x);
        dot(&x, &x)
    }

    /// [`Cholesky::whiten`] for many vectors, one to a vector lane.
    pub fn whiten_all(&self, mut all: Vec<&mut [f64]>) {
        const LANES: usize = 16;
        let mut block = vec![[0.0; LANES]; self.upper.size];
        dispatch!(self.kernels.0, _ => for vectors in all.chunks_mut(LANES) {
            for (lane, vector) in vectors.iter().enumerate() {
                block.iter_mut().zip(&**vector).for_each(|(lanes, &number)| lanes[lane % LANES] = number);
            }
            for pivot in 0..block.len() {
                let row = &self.upper[pivot];
                let own = block[pivot].map(|number| number * row[pivot]);
                block[pivot] = own;
                for (lanes, number) in block[pivot + 1..].iter_mut().zip(&row[pivot + 1..]) {
                    *lanes = std::array::from_fn(|lane| lanes[lane] - own[lane] * number);
                }
            }
            for (lane, vector) in vectors.iter_mut().enumerate() {
                vector.iter_mut().zip(&block).for_each(|(number, lanes)| *number = lanes[lane % LANES]);
            }
        });
    }

    /// The diagonal of A⁻¹.
    pub fn variances(&self) -> Vec<f64> {
        let mut units = Matrix::zeros(self.upper.size);
        (0..units.size).for_each(|at| units[at][at] = 1.0);
        self.whiten_all(units.cells.chunks_mut(self.upper.size.max(1)).collect());
        (0..units.size).map(|at| dot(&units[at], &units[at])).collect()
    }
}

/// In four interleaved sums, so that none waits for the last.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((lefts, left_rest), (rights, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (left, right) in lefts.iter().zip(rights) {
        sums = std::array::from_fn(|at| sums[at] + left[at] * right[at]);
    }
    let rest: f64 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}
