//! From the inputs to how each rule speaks: rules by rows.

use irin::RuleBase;
use irin::base::{Activation, Combination, Test};

use super::graph::{Graph, Tensor};
use super::matches::Feed;

/// Stands for the logarithm of 0. It is finite, so that an exponent of 0 gives a match of 1.
const LOG_ZERO: f64 = -1e200;
/// Below this, a sum of logarithms holds that of 0.
const LEAST_LOG: f64 = -1e100;

/// The rules as pieces of evidence.
pub struct Voices<'g> {
    /// Times a belief, this is the mass on a class.
    pub assigned: Tensor<'g>,
    /// The mass that is ignorance.
    pub unassigned: Tensor<'g>,
    /// One minus the reliability, or 1 where a rule says nothing.
    pub residual: Tensor<'g>,
}

impl<'g> Voices<'g> {
    /// `feeds` holds each input with its attribute's position. There is at least one.
    pub fn new(graph: &'g Graph, base: &RuleBase, feeds: &[(usize, Feed<'g>)]) -> Self {
        let weights = weights(graph, base, feeds);
        let ignorance = match base.combination {
            Combination::Beliefs => graph.column(base.rules.iter().map(|rule| rule.ignorance())),
            Combination::Ends => graph.numbers(&[], [0.0]),
        };
        let (assigned, unassigned) = match completeness(graph, base, feeds) {
            None => (weights, weights * ignorance),
            Some(known) => (weights * known, weights * (known * ignorance + (1.0 - known))),
        };
        Self { assigned, unassigned, residual: residuals(graph, base, weights) }
    }
}

/// Each rule's weight as evidence.
fn weights<'g>(graph: &'g Graph, base: &RuleBase, feeds: &[(usize, Feed<'g>)]) -> Tensor<'g> {
    let rules = 0..base.rules.len();
    let scales = graph.column(rules.clone().map(|rule| base.scale(rule).ln().max(LOG_ZERO)));
    // Either branch is the same. This gives the sum its rows even where no rule has a condition.
    let mut sum = feeds[0].1.missing.choose(scales, scales);
    if let Some((matches, places)) = matches(graph, base, feeds) {
        let logarithms = matches.apply("Log").with("Max", LOG_ZERO);
        let exponents: Vec<Vec<f64>> = rules.map(|rule| base.exponents(rule).collect()).collect();
        for nth in 0..places.iter().map(Vec::len).max().unwrap_or(0) {
            let places = graph.integers(places.iter().map(|rule| rule.get(nth).copied().unwrap_or(0)));
            let exponents = graph.column(exponents.iter().map(|rule| rule.get(nth).copied().unwrap_or(0.0)));
            sum = sum + logarithms.gather(0, places) * exponents;
        }
    }
    let fires = sum.with("Greater", LEAST_LOG);
    if base.activation == Activation::Absolute {
        return fires.choose(sum.apply("Exp"), 0.0);
    }
    let scaled = (sum - sum.reduce("ReduceMax", 0)).apply("Exp");
    fires.choose(scaled / scaled.reduce("ReduceSum", 0), 0.0)
}

/// The matches of all the tests, and for each rule its conditions' places among them.
pub fn matches<'g>(
    graph: &'g Graph,
    base: &RuleBase,
    feeds: &[(usize, Feed<'g>)],
) -> Option<(Tensor<'g>, Vec<Vec<i64>>)> {
    let mut mentions = vec![Vec::new(); base.attributes.len()];
    for (position, rule) in base.rules.iter().enumerate() {
        for (nth, condition) in rule.conditions.iter().enumerate() {
            mentions[condition.attribute].push((position, nth, &condition.test));
        }
    }
    let mut places: Vec<_> = base.rules.iter().map(|rule| vec![0; rule.conditions.len()]).collect();
    let (mut parts, mut first) = (Vec::new(), 0);
    for (attribute, feed) in feeds {
        let (mut plain, mut ends) = (Vec::new(), Vec::new());
        for &(rule, nth, test) in &mentions[*attribute] {
            if let Test::Likeness { lower, upper } = test {
                places[rule][nth] = (first + ends.len()) as i64;
                ends.push((lower.as_slice(), upper.as_slice()));
            }
        }
        first += ends.len();
        for &(rule, nth, test) in &mentions[*attribute] {
            if !matches!(test, Test::Likeness { .. }) {
                // The rules of a grid share a few tests.
                let place = plain.iter().position(|&known| known == test).unwrap_or(plain.len());
                plain.extend((place == plain.len()).then_some(test));
                places[rule][nth] = (first + place) as i64;
            }
        }
        first += plain.len();
        parts.extend((!ends.is_empty()).then(|| feed.likenesses(&ends)));
        parts.extend((!plain.is_empty()).then(|| feed.plain(&plain)));
    }
    (!parts.is_empty()).then(|| (graph.stack(&parts), places))
}

/// The share of each rule's inputs that are known, or that a training distribution fills in. `None` is all.
fn completeness<'g>(graph: &'g Graph, base: &RuleBase, feeds: &[(usize, Feed<'g>)]) -> Option<Tensor<'g>> {
    let unfilled: Vec<_> = feeds.iter().filter(|feed| !base.attributes[feed.0].has_distribution()).collect();
    if unfilled.is_empty() || base.combination == Combination::Ends {
        return None;
    }
    let (zero, one) = (graph.column([0.0]), graph.column([1.0]));
    let missing: Vec<_> = unfilled.iter().map(|(_, feed)| feed.missing.choose(one, zero)).collect();
    let mentions = base.rules.iter().flat_map(|rule| {
        unfilled.iter().map(|feed| f64::from(rule.conditions.iter().any(|it| it.attribute == feed.0)))
    });
    let lost =
        graph.numbers(&[base.rules.len(), unfilled.len()], mentions).with("MatMul", graph.stack(&missing));
    Some(1.0 - lost / graph.column(base.rules.iter().map(|rule| rule.conditions.len().max(1) as f64)))
}

fn residuals<'g>(graph: &'g Graph, base: &RuleBase, weights: Tensor<'g>) -> Tensor<'g> {
    if base.activation == Activation::Absolute {
        return graph.column(base.rules.iter().map(|_| 1.0));
    }
    let stated = graph.column(base.rules.iter().map(|rule| rule.reliability.unwrap_or(f64::NAN)));
    let reliabilities =
        stated.apply("IsNaN").choose(weights, weights.with("Greater", 0.0).choose(stated, 0.0));
    (1.0 - reliabilities).with("Max", 0.0)
}
