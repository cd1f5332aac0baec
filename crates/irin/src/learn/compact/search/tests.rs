//! The scans' gains against a direct solution of the same second-order problem.

use super::conditions::{holders, replacement, visit_new_rules};
use super::*;
use crate::Silent;
use crate::learn::compact::Detail;
use crate::learn::compact::matrix::{Cholesky, Matrix, dot};
use crate::learn::compact::search::expansion::Expansion;
use crate::learn::compact::tests::{mixed, prepare, problem};
use crate::learn::compact::vector::Panel;

/// How far the expansion falls from the present score to the best one on these terms.
fn direct_gain(expansion: &Expansion<'_>, prices: &Prices<'_>, terms: &[Conjunction]) -> f64 {
    let (kernels, sample, score) = (expansion.cases.kernels, &expansion.sample, &expansion.score);
    let present = kernels.combine(&sample.columns, &score.coefficients);
    let mut working = kernels.multiply(present.clone(), &sample.curvature);
    let penalty = dot(&prices.ridges_on(&score.terms).times(&score.coefficients), &score.coefficients);
    let now = kernels.dot(&present, &sample.gradient) + (kernels.dot(&present, &working) - penalty) / 2.0;
    kernels.add_scaled(&mut working, 1.0, &sample.gradient);

    let columns: Vec<Vector> = terms.iter().map(|it| expansion.matches(it)).collect();
    let weighted: Vec<Vector> =
        columns.iter().map(|it| kernels.multiply(it.clone(), &sample.curvature)).collect();
    let mut hessian = Matrix::zeros(0).bordered(kernels, &[], &Panel::of(&columns), &weighted);
    prices.ridges(terms.iter()).add_to(&mut hessian, 0);
    Cholesky::new(kernels, &hessian).variance(columns.iter().map(|it| kernels.dot(it, &working)).collect())
        / 2.0
        - now
}

#[test]
fn a_scan_gives_the_gain_of_adding_or_replacing_a_term() {
    let (data, constants) = (mixed(600, 2, 0.1), Constants::of(Detail::Standard, false).remove(0));
    let (_, cases) = prepare(&data);
    // A short page leaves much to gain.
    let mut search =
        Search::run(Problem { most_rules: Some(3), ..problem(&cases, &constants) }, &cases.weights, &Silent)
            .unwrap();
    let (mut added, mut replaced) = (0, 0);
    search.for_each_score(|search, at, loss| {
        // Other labels move the best thresholds.
        let targets = Vector::from_fn(cases.len(), |row| {
            if cases.features[0].cells.bins[row] < 20 { 0.5 } else { cases.targets(1)[row] }
        });
        let expansion =
            Visit::begin(search, at, &Loss { targets: super::Targets::Shares(targets), ..loss.clone() })
                .expand();
        let terms: Vec<Conjunction> = expansion.score.terms.iter().map(|it| it.conjunction.clone()).collect();
        let check = |gain: f64, terms: &[Conjunction]| {
            let wanted = direct_gain(&expansion, &search.prices, terms);
            assert!((gain - wanted).abs() < 0.02 + 0.02 * wanted.abs(), "{gain} for {wanted}: {terms:?}");
        };
        // The scans take an interval at its middle, so the second attribute is only approximate.
        for attribute in [0, 2, 3] {
            visit_new_rules(&expansion, &search.prices, attribute, |literal, gain, _| {
                let rule = crate::learn::compact::model::conjunction([literal()]);
                if !terms.contains(&rule) {
                    check(gain.nats, &[&terms[..], &[rule]].concat());
                    added += 1;
                }
            });
        }
        for holders in
            holders(&expansion).iter().filter(|it| it.terms.len() == 1 && it.literal.attribute != 1)
        {
            let Some(change) = replacement(&expansion, &search.prices, holders) else { continue };
            let mut terms = terms.clone();
            terms[change.removed[0]] = change.added[0].0.clone();
            check(change.gain, &terms);
            replaced += 1;
        }
    });
    assert!(added > 50 && replaced > 0, "{added} {replaced}");
}
