//! The vector kernels. Each takes its sums in one fixed order, so every processor with fused multiply-add gets
//! the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, u32x16};

use super::vector::{Chunk, Panel, Vector, WIDTH};
use crate::simd::dispatch;

/// Terms summed in single precision before the sum moves to double.
pub const RUN: usize = 256;

/// The instructions to use.
#[derive(Debug, Clone, Copy)]
pub struct Kernels(pub Level);

/// One row's part in a histogram.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub row: u32,
    pub bin: u32,
    /// How far across its bin the row lies, from 0 to 1.
    pub fraction: f32,
    pub weight: f32,
}

impl Kernels {
    /// 0 up to `from`, rising straight to 1 at `to`, or 1 less that if `falls`. NaN gives `missing`.
    pub fn ramp(self, values: &Vector, (from, to): (f32, f32), falls: bool, missing: f32) -> Vector {
        let (foot, slope) = if falls { (to, 1.0 / (from - to)) } else { (from, 1.0 / (to - from)) };
        let mut out = values.clone();
        dispatch!(self.0, simd => for chunk in &mut out.0 {
            let value = chunk.load(simd);
            let matched = ((value - foot) * slope).max(0.0).min(1.0);
            chunk.store(value.is_nan().select(f32x16::splat(simd, missing), matched));
        });
        out
    }

    pub fn multiply(self, mut product: Vector, factor: &Vector) -> Vector {
        dispatch!(self.0, simd => for (chunk, factor) in product.0.iter_mut().zip(&factor.0) {
            chunk.store(chunk.load(simd) * factor.load(simd));
        });
        product
    }

    pub fn add_scaled(self, sum: &mut Vector, scale: f64, column: &Vector) {
        dispatch!(self.0, simd => for (chunk, column) in sum.0.iter_mut().zip(&column.0) {
            chunk.store(column.load(simd).mul_add(scale as f32, chunk.load(simd)));
        });
    }

    /// The sum of the columns, each times its coefficient.
    pub fn combine(self, columns: &[impl AsRef<Vector>], coefficients: &[f64]) -> Vector {
        let mut sum = Vector::filled(columns[0].as_ref().len(), 0.0);
        for (column, &coefficient) in columns.iter().zip(coefficients) {
            self.add_scaled(&mut sum, coefficient, column.as_ref());
        }
        sum
    }

    pub fn dot(self, left: &Vector, right: &Vector) -> f64 {
        let mut total = 0.0;
        dispatch!(self.0, simd => for (left, right) in left.0.chunks(RUN).zip(right.0.chunks(RUN)) {
            let mut sum = f32x16::splat(simd, 0.0);
            for (left, right) in left.iter().zip(right) {
                sum = left.load(simd).mul_add(right.load(simd), sum);
            }
            total += f64::from(sum.reduce_sum());
        });
        total
    }

    /// The dot product of each of `columns` with each column of the panel.
    pub fn cross(self, panel: &Panel, columns: &[Vector]) -> Vec<[f64; WIDTH]> {
        const AT_ONCE: usize = 4;
        let mut totals = vec![[0.0; WIDTH]; columns.len()];
        let blocks = panel.0.as_chunks::<WIDTH>().0;
        dispatch!(self.0, simd => for (columns, totals) in columns.chunks(AT_ONCE).zip(totals.chunks_mut(AT_ONCE)) {
            let columns: [&Vector; AT_ONCE] = std::array::from_fn(|at| &columns[at % columns.len()]);
            for (run, blocks) in blocks.chunks(RUN / WIDTH).enumerate() {
                let mut sums = [f32x16::splat(simd, 0.0); AT_ONCE];
                for (index, block) in (run * RUN / WIDTH..).zip(blocks) {
                    let numbers = [&columns[0].0[index], &columns[1].0[index], &columns[2].0[index], &columns[3].0[index]];
                    for (lane, row) in block.iter().enumerate() {
                        let row = row.load(simd);
                        for (sum, numbers) in sums.iter_mut().zip(numbers) {
                            *sum = row.mul_add(numbers.0[lane], *sum);
                        }
                    }
                }
                for (totals, sum) in totals.iter_mut().zip(sums) {
                    for (total, part) in totals.iter_mut().zip(sum.to_array()) {
                        *total += f64::from(part);
                    }
                }
            }
        });
        totals
    }

    /// For each bin, the sums of w u and w u f: u is a column of the panel, and w and f are the entries' weights
    /// and fractions.
    pub fn linear_histogram(self, panel: &Panel, entries: &[Entry], bins: usize) -> Vec<[Chunk; 2]> {
        let mut sums = vec![[Chunk::default(); 2]; bins];
        dispatch!(self.0, simd => for entry in entries {
            let weighted = panel.0[entry.row as usize].load(simd) * entry.weight;
            let [plain, sloped] = &mut sums[entry.bin as usize];
            plain.store(plain.load(simd) + weighted);
            sloped.store(weighted.mul_add(entry.fraction, sloped.load(simd)));
        });
        sums
    }

    /// For each bin, the sums of g u, g u f, w u², w u² f and w u² f², where g is the row's gradient.
    pub fn quadratic_histogram(
        self,
        panel: &Panel,
        gradient: &Vector,
        entries: &[Entry],
        bins: usize,
    ) -> Vec<[Chunk; 5]> {
        let mut sums = vec![[Chunk::default(); 5]; bins];
        dispatch!(self.0, simd => for entry in entries {
            let (row, fraction) = (panel.0[entry.row as usize].load(simd), entry.fraction);
            let (linear, square) = (row * gradient[entry.row as usize], row * row * entry.weight);
            let sums = &mut sums[entry.bin as usize];
            sums[0].store(sums[0].load(simd) + linear);
            sums[1].store(linear.mul_add(fraction, sums[1].load(simd)));
            sums[2].store(sums[2].load(simd) + square);
            sums[3].store(square.mul_add(fraction, sums[3].load(simd)));
            sums[4].store(square.mul_add(fraction * fraction, sums[4].load(simd)));
        });
        sums
    }
}

/// exp(-|x|), to about seven digits. It stops at exp(-60), so that its products stay normal numbers.
#[inline(always)]
pub fn exp_of_minus_abs<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding this rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = -x.abs().min(60.0);
    let rounded = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let r = (rounded - ROUNDER).mul_add(-std::f32::consts::LN_2, x);
    let mut series = r.mul_add(1.0 / 720.0, 1.0 / 120.0);
    for term in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(r, term);
    }
    (series.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23)).bitcast()
}

/// ln(1 + x) for x from 0 to 1, as 2 artanh(x / (2 + x)).
#[inline(always)]
pub fn ln_1p<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let t = x / (x + 2.0);
    // The floor keeps the square a normal number, and is far below the series' precision.
    let square = t.max(1e-9) * t.max(1e-9);
    let mut series = square.mul_add(2.0 / 13.0, 2.0 / 11.0);
    for term in [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0] {
        series = series.mul_add(square, term);
    }
    t * series
}
