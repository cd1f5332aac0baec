//! The expert's terms as conditions. An attribute has few, so each is judged on its own column of matches.

use super::expansion::Expansion;
use super::profile::Gain;
use crate::learn::compact::features::{Literal, Shape};
use crate::learn::compact::matrix::dot;
use crate::learn::compact::model::Conjunction;
use crate::learn::compact::prices::Prices;
use crate::learn::compact::vector::Vector;

/// Each of an attribute's terms, with its matches in the sampled rows and its ridge.
fn columns(expansion: &Expansion<'_>, prices: &Prices<'_>, attribute: usize) -> Vec<(Literal, Vector, f64)> {
    let column = |literal: Literal| {
        let matches = expansion.matches(std::slice::from_ref(&literal));
        let ridge = prices.ridge * prices.stiffness(attribute, &literal.shape);
        (literal, matches, ridge)
    };
    expansion.cases.features[attribute].term_literals(attribute).map(column).collect()
}

/// The gain of each term as a rule of its own, with all present rules refitted.
pub fn gains(expansion: &Expansion<'_>, prices: &Prices<'_>, attribute: usize) -> Vec<(Literal, Gain)> {
    let (sample, kernels) = (&expansion.sample, expansion.cases.kernels);
    let gain = |(literal, matches, ridge): (Literal, Vector, f64)| {
        let weighted = kernels.multiply(matches.clone(), &sample.curvature);
        let mut products: Vec<f64> = sample.columns.iter().map(|it| kernels.dot(it, &weighted)).collect();
        sample.factor.whiten_all(vec![&mut products[..]]);
        let (gradient, square) = (kernels.dot(&matches, &sample.gradient), kernels.dot(&matches, &weighted));
        let curvature = (square - dot(&products, &products)).max(0.0) + ridge;
        let coefficient = gradient / curvature;
        (literal, Gain { nats: gradient * coefficient / 2.0, coefficient, curvature })
    };
    columns(expansion, prices, attribute).into_iter().map(gain).collect()
}

/// For each parent, the term that best extends it, with its gain. As in any scan, that allows only for the parent.
pub fn scan(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    parents: &[Conjunction],
    attribute: usize,
) -> Vec<(f64, Shape)> {
    let (sample, kernels) = (&expansion.sample, expansion.cases.kernels);
    let terms = columns(expansion, prices, attribute);
    let best = |parent: &Conjunction| {
        let parent = expansion.matches(parent);
        let weighted = kernels.multiply(parent.clone(), &sample.curvature);
        let curvature = kernels.dot(&parent, &weighted) + 1e-3;
        let step = kernels.dot(&parent, &sample.gradient) / curvature;
        let gain = |(literal, matches, ridge): &(Literal, Vector, f64)| {
            let joint = kernels.multiply(parent.clone(), matches);
            let linear = kernels.dot(&joint, &weighted);
            let gradient = kernels.dot(&joint, &sample.gradient) - step * linear;
            let square = kernels.dot(&kernels.multiply(joint.clone(), &sample.curvature), &joint);
            let unexplained = (square - linear * linear / curvature).max(0.0);
            (gradient * gradient / (unexplained + ridge) / 2.0, literal.shape.clone())
        };
        terms.iter().map(gain).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    parents.iter().filter_map(best).collect()
}
