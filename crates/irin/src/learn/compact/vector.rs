//! Single-precision storage, aligned and padded for vector instructions.

use std::ops::{Index, IndexMut};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// Numbers in a [`Chunk`]. Kernels use this width on every processor, so their sums round alike.
pub const WIDTH: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Chunk(pub [f32; WIDTH]);

impl Chunk {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, numbers: f32x16<S>) {
        numbers.store_array(&mut self.0);
    }
}

/// One number for each row. The padding is finite, and counts for nothing because its weight is 0.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vector(pub Vec<Chunk>);

impl Vector {
    pub fn filled(rows: usize, number: f32) -> Self {
        Self(vec![Chunk([number; WIDTH]); rows.div_ceil(WIDTH)])
    }

    /// Its padding is 0.
    #[inline]
    pub fn from_fn(rows: usize, mut number: impl FnMut(usize) -> f32) -> Self {
        let mut vector = Self::filled(rows, 0.0);
        for (start, chunk) in (0..rows).step_by(WIDTH).zip(&mut vector.0) {
            for (row, out) in (start..rows).zip(&mut chunk.0) {
                *out = number(row);
            }
        }
        vector
    }

    /// The number of rows, with the padding.
    pub fn len(&self) -> usize {
        self.0.len() * WIDTH
    }

    /// With the padding between them.
    pub fn followed_by(&self, more: &Self) -> Self {
        Self([&self.0[..], &more.0].concat())
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        Self::from_fn(rows.len(), |at| self[rows[at] as usize])
    }
}

impl Index<usize> for Vector {
    type Output = f32;

    #[inline(always)]
    fn index(&self, row: usize) -> &f32 {
        &self.0[row / WIDTH].0[row % WIDTH]
    }
}

impl IndexMut<usize> for Vector {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut f32 {
        &mut self.0[row / WIDTH].0[row % WIDTH]
    }
}

/// Up to [`WIDTH`] columns stored row by row, so that one instruction serves them all. Spare columns are 0.
#[derive(Debug, Clone)]
pub struct Panel(pub Vec<Chunk>);

impl Panel {
    /// The columns, [`WIDTH`] to a panel.
    pub fn of(columns: &[impl AsRef<Vector>]) -> Vec<Self> {
        let panel = |columns: &[_]| {
            let first: &Vector = AsRef::as_ref(&columns[0]);
            let mut rows = vec![Chunk::default(); first.len()];
            for (index, block) in rows.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
                for (lane, column) in (0..WIDTH).zip(columns) {
                    let column: &Vector = AsRef::as_ref(column);
                    for (row, &number) in block.iter_mut().zip(&column.0[index].0) {
                        row.0[lane] = number;
                    }
                }
            }
            Self(rows)
        };
        columns.chunks(WIDTH).map(panel).collect()
    }
}

impl AsRef<Vector> for Vector {
    fn as_ref(&self) -> &Self {
        self
    }
}
