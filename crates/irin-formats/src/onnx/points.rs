//! From the inputs of a base that gives points to scores, classes by rows, and on to the answers.

use irin::RuleBase;
use irin::base::{NATS_PER_POINT, Quantity, Scale};

use super::graph::{Graph, Tensor};
use super::matches::Feed;
use super::rules::matches;

pub fn probabilities(scores: Tensor<'_>) -> Tensor<'_> {
    let odds = ((scores - scores.reduce("ReduceMax", 0)) * NATS_PER_POINT).apply("Exp");
    odds / odds.reduce("ReduceSum", 0)
}

/// One estimate for each row, from the scores of a number's one class.
pub fn estimates<'g>(scores: Tensor<'g>, quantity: &Quantity) -> Tensor<'g> {
    let totals = scores.reduce("ReduceSum", 0);
    let numbers = match quantity.scale {
        Scale::Linear => totals,
        Scale::Doubling => (totals * NATS_PER_POINT).apply("Exp").with("Min", f64::MAX),
    };
    quantity.never_below.map_or(numbers, |least| numbers.with("Max", least))
}

/// `feeds` holds each input with its attribute's position. There is at least one.
pub fn scores<'g>(graph: &'g Graph, base: &RuleBase, feeds: &[(usize, Feed<'g>)]) -> Tensor<'g> {
    let classes = base.classes.len();
    let by_class = |addends: &[Vec<f64>]| {
        let numbers = (0..classes).flat_map(|class| addends.iter().map(move |points| points[class]));
        graph.numbers(&[classes, addends.len()], numbers)
    };
    let of_rules: Vec<Vec<f64>> =
        base.rules.iter().map(|rule| rule.points.iter().map(|points| points.value).collect()).collect();
    let of_gaps: Vec<Vec<f64>> = feeds.iter().map(|(attribute, _)| beyond_usual(base, *attribute)).collect();
    let (zero, one) = (graph.column([0.0]), graph.column([1.0]));
    let gaps: Vec<_> = feeds.iter().map(|(_, feed)| feed.missing.choose(one, zero)).collect();

    by_class(&of_rules).with("MatMul", rule_matches(graph, base, feeds))
        + by_class(&of_gaps).with("MatMul", graph.stack(&gaps))
}

/// What a gap adds beyond the attribute's own rules at their mean matches, whose place its points take.
fn beyond_usual(base: &RuleBase, attribute: usize) -> Vec<f64> {
    let Some(not_known) = &base.attributes[attribute].not_known else { return vec![0.0; base.classes.len()] };
    not_known.points.iter().zip(base.usual_points(attribute)).map(|(it, usual)| it.value - usual).collect()
}

/// The product of each rule's conditions' matches: rules by rows.
fn rule_matches<'g>(graph: &'g Graph, base: &RuleBase, feeds: &[(usize, Feed<'g>)]) -> Tensor<'g> {
    let one = graph.column([1.0]);
    // Either branch is the same. This gives the ones their rows.
    let ones = feeds[0].1.missing.choose(one, one);
    let Some((matches, places)) = matches(graph, base, feeds) else {
        return ones * graph.column(base.rules.iter().map(|_| 1.0));
    };
    // A rule with fewer conditions than the longest takes the ones for the rest.
    let matches = graph.stack(&[ones, matches]);
    let nth = |nth: usize| {
        matches
            .gather(0, graph.integers(places.iter().map(|rule| rule.get(nth).map_or(0, |place| place + 1))))
    };
    (1..places.iter().map(Vec::len).max().unwrap_or(0)).fold(nth(0), |product, next| product * nth(next))
}
