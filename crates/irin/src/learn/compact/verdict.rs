//! What the rows say of each given rule.
//!
//! A rule is judged beside the other given rules and the learned rules on other attributes. Learned rules that mention its
//! own attributes are left out, since they could repeat or cancel it.

use std::collections::BTreeMap;

use super::model::Term;
use super::search::Search;
use super::whole::Units;
use crate::base::{Points, Rule, Verdict};

/// Rows whose standard error is more than this many times the stated effect say nothing of it.
const VAGUEST: f64 = 10.0;

/// For each given rule that has an effect, its points for the class that it moves most, by the rows alone.
pub fn estimates(search: &mut Search<'_>, rules: &[Rule], units: Units) -> Vec<Option<Points>> {
    let mut estimates = vec![None; rules.len()];
    search.for_each_score(|search, at, loss| {
        let (given, scored) = (&search.problem.given[at], &search.problem.cases.scored);
        let mut by_attributes = BTreeMap::<Vec<usize>, Vec<usize>>::new();
        for (position, term) in given.iter().enumerate() {
            let mut attributes: Vec<usize> =
                rules[term.rule].conditions.iter().map(|it| it.attribute).collect();
            attributes.sort_unstable();
            if scored.len() == 1 || rules[term.rule].leading_class() == scored[at] {
                by_attributes.entry(attributes).or_default().push(position);
            }
        }
        let stated: Vec<f64> = given.iter().map(|term| term.stated).collect();
        let (all, score): (Vec<usize>, _) = ((0..given.len()).collect(), &search.scores[at]);
        for (attributes, positions) in by_attributes {
            let is_other =
                |term: &Term| term.conjunction.iter().all(|it| !attributes.contains(&it.attribute));
            let others = score.terms.iter().zip(&score.coefficients).filter(|(term, _)| is_other(term));
            let (terms, start): (Vec<Term>, Vec<f64>) = others.map(|(term, &it)| (term.clone(), it)).unzip();
            let (fit, sample) = search.fit_with_given((at, loss), (&terms, &start), (&stated, &all));
            let variances = sample.factor.variances();
            for position in positions {
                // Taking the prior out of the posterior leaves what the rows say.
                let (term, place) = (&given[position], terms.len() + position);
                let variance =
                    1.0 / (1.0 / variances[place] - term.ridge(search.given[at].coefficients[position]));
                let value = term.stated + fit.coefficients[place] * variance / variances[place];
                estimates[term.rule] = (variance > 0.0 && variance < (VAGUEST * term.stated).powi(2))
                    .then(|| units.with_interval(units.round(value / units.per_point), variance));
            }
        }
    });
    estimates
}

/// The verdict on stated points, from the rows' own estimate of them.
pub fn verdict(stated: f64, estimate: Option<Points>) -> Verdict {
    let Some(estimate) = estimate else { return Verdict::TooFewRows };
    let (Points { lower, upper, .. }, stated) =
        (if stated < 0.0 { estimate.negated() } else { estimate }, stated.abs());
    match lower > 0.0 {
        true if lower > stated => Verdict::Stronger,
        true if upper < stated => Verdict::Weaker,
        true => Verdict::Supported,
        // The rows do not show the effect, and rule out even half of it.
        false if upper < stated / 2.0 => Verdict::Contradicted,
        false if upper < stated => Verdict::Weaker,
        false => Verdict::TooFewRows,
    }
}
