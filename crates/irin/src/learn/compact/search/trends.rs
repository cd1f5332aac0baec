//! Declared monotone trends, as limits on the signs of one score's terms.

use crate::learn::compact::features::{Literal, Shape};

/// For each attribute, the class whose probability has a declared trend in it, and whether that rises.
pub type Declared = [Option<(usize, bool)>];

/// A class's probability never falls if its own score never falls and no other's ever rises.
#[derive(Debug, Clone, Copy)]
pub struct Trends<'a> {
    pub declared: &'a Declared,
    /// The class whose score this is.
    pub class: usize,
}

impl Trends<'_> {
    pub fn allow(&self, conjunction: &[Literal], coefficient: f64) -> bool {
        conjunction.iter().all(|literal| match self.declared[literal.attribute] {
            Some((class, rises)) if literal.shape != Shape::Gap && coefficient != 0.0 => literal
                .rises()
                .is_some_and(|up| ((coefficient > 0.0) == up) == (rises == (class == self.class))),
            _ => true,
        })
    }
}
