//! The ER rule in closed form, from the rules' voices to probabilities: classes by rows.
//!
//! A class's mass is the product over the rules of `assigned * belief + uncommitted`, less the product of
//! `uncommitted`. Both are divided by the second and held as logarithms, so that neither many strong rules nor
//! one faint one loses digits.

use irin::RuleBase;
use irin::base::{Combination, Rule};

use super::graph::{Graph, Tensor};
use super::rules::Voices;

/// Stands for 0 in a divisor, which a wholly reliable rule would otherwise give.
const LEAST_DIVISOR: f64 = 1e-200;

pub fn probabilities<'g>(graph: &'g Graph, base: &RuleBase, voices: &Voices<'g>) -> Tensor<'g> {
    let classes = base.classes.len();
    let combine = |side: fn(&Rule) -> &[f64]| {
        let beliefs = (0..classes).flat_map(|class| base.rules.iter().map(move |rule| side(rule)[class]));
        normalised(masses(voices, graph.numbers(&[classes, base.rules.len(), 1], beliefs), classes), 0.0)
    };
    let sum = match base.combination {
        Combination::Beliefs => combine(|rule| &rule.belief),
        Combination::Ends => combine(|rule| &rule.lower) + combine(|rule| &rule.upper),
    };
    normalised(sum, 1.0 / classes as f64)
}

/// Each class's mass with its share of the ignorance, in any unit.
fn masses<'g>(voices: &Voices<'g>, beliefs: Tensor<'g>, classes: usize) -> Tensor<'g> {
    let log_product = |mass: Tensor<'g>, rest: Tensor<'g>| {
        let ratio = mass / rest.with("Max", LEAST_DIVISOR);
        near_zero(ratio, (ratio + 1.0).apply("Log")).reduce("ReduceSum", -2)
    };
    let complement = |logarithm: Tensor<'g>| near_zero(logarithm, 1.0 - logarithm.apply("Neg").apply("Exp"));
    let (assigned, uncommitted) = (voices.assigned * beliefs, voices.unassigned + voices.residual);
    let support = log_product(assigned, uncommitted);
    let greatest = support.reduce("ReduceMax", 0);
    let ruled_out = (assigned + uncommitted).reduce("ReduceMin", 1).with("Equal", 0.0);
    let committed = ruled_out.choose(0.0, (support - greatest).apply("Exp") * complement(support));
    let ignorance = complement(log_product(voices.unassigned, voices.residual));
    committed + ignorance * greatest.apply("Neg").apply("Exp") / classes as f64
}

/// ONNX has no `log1p` or `expm1`. For small x, both ln(1 + x) and 1 - exp(-x) are x - x²/2.
fn near_zero<'g>(x: Tensor<'g>, elsewhere: Tensor<'g>) -> Tensor<'g> {
    x.with("Less", 1e-5).choose(x * (1.0 - x * 0.5), elsewhere)
}

fn normalised(masses: Tensor<'_>, if_none: f64) -> Tensor<'_> {
    let total = masses.reduce("ReduceSum", 0);
    total.with("Greater", 0.0).choose(masses / total, if_none)
}
