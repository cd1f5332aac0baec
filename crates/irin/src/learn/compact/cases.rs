//! The training rows, in the form that the search reads.

use rayon::prelude::*;

use super::features::{Cells, Feature, Literal};
use super::kernels::Kernels;
use super::rows::{Row, distinct_rows};
use super::vector::Vector;
use crate::base::{Definition, to_hundredths};
use crate::infer::Inputs;
use crate::{Dataset, Result};

pub struct Cases {
    pub kernels: Kernels,
    pub features: Vec<Feature>,
    pub rows: Vec<Row>,
    pub weights: Vector,
    /// The classes that have a score. Of two, of grades and for a number, only one does.
    pub scored: Vec<usize>,
    /// How many labels the rows may have.
    pub labels: usize,
}

impl Cases {
    pub fn new(kernels: Kernels, base: &Definition, data: &Dataset<'_>) -> Result<Self> {
        let inputs = Inputs::bind(base, data.table())?;
        let (rows, classes) = distinct_rows(data, &inputs, base.attributes.len())?;
        let labels: Vec<u32> = rows.iter().map(|row| row.label).collect();
        let feature = |(position, attribute)| {
            Feature::new(attribute, rows.iter().map(|row| inputs.get(row.source, position)), &labels, classes)
        };
        Ok(Self {
            kernels,
            features: base.attributes.par_iter().enumerate().map(feature).collect(),
            weights: Vector::from_fn(rows.len(), |at| rows[at].weight as f32),
            scored: base.scored_class().map_or_else(|| (0..classes).collect(), |class| vec![class]),
            labels: classes,
            rows,
        })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn total_weight(&self) -> f64 {
        self.rows.iter().map(|row| row.weight).sum()
    }

    /// 1 in the rows of this class, and 0 in the others.
    pub fn targets(&self, class: usize) -> Vector {
        Vector::from_fn(self.len(), |at| f32::from(self.rows[at].label as usize == class))
    }

    /// The match of a conjunction in every row.
    pub fn matches(&self, conjunction: &[Literal]) -> Vector {
        self.matches_in(conjunction, self.len(), |attribute| &self.features[attribute].cells)
    }

    /// The match of a conjunction in so many rows, whose cells are given by attribute.
    pub fn matches_in<'c>(
        &self,
        conjunction: &[Literal],
        rows: usize,
        cells: impl Fn(usize) -> &'c Cells,
    ) -> Vector {
        let each = |literal: &Literal| {
            let feature = &self.features[literal.attribute];
            let mean = feature.mean_match(literal);
            // A joint rule prints what a gap counts as, so that has two decimals.
            let missing = if conjunction.len() > 1 { to_hundredths(mean) } else { mean };
            feature.matches(self.kernels, literal, cells(literal.attribute), missing as f32)
        };
        let product =
            conjunction.iter().map(each).reduce(|product, next| self.kernels.multiply(product, &next));
        product.unwrap_or_else(|| Vector::filled(rows, 1.0))
    }
}
