//! The Gaussian prior on a regression's coefficients, as a penalty.

use super::matrix::Matrix;

/// A sparse symmetric matrix P, for the penalty ½ bᵀPb.
#[derive(Debug, Clone, Default)]
pub struct Ridge {
    pub diagonal: Vec<f64>,
    /// The cells above the diagonal.
    pub pairs: Vec<(usize, usize, f64)>,
}

impl From<Vec<f64>> for Ridge {
    fn from(diagonal: Vec<f64>) -> Self {
        Self { diagonal, pairs: Vec::new() }
    }
}

impl Ridge {
    /// Pb, which is the penalty's gradient. Coefficients that are not given are 0.
    pub fn times(&self, coefficients: &[f64]) -> Vec<f64> {
        let own = |at: usize| coefficients.get(at).unwrap_or(&0.0);
        let mut product: Vec<f64> =
            self.diagonal.iter().enumerate().map(|(at, ridge)| ridge * own(at)).collect();
        for &(first, second, ridge) in &self.pairs {
            product[first] += ridge * own(second);
            product[second] += ridge * own(first);
        }
        product
    }

    /// Adds P to the rows and columns from `from` on, with a little more to outweigh single-precision error.
    pub fn add_to(&self, matrix: &mut Matrix, from: usize) {
        for (at, ridge) in self.diagonal.iter().enumerate().skip(from) {
            matrix[at][at] += ridge + 2e-6 * matrix[at][at];
        }
        for &(first, second, ridge) in self.pairs.iter().filter(|pair| pair.1 >= from) {
            matrix[first][second] += ridge;
            matrix[second][first] += ridge;
        }
    }
}
