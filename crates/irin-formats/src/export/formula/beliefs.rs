//! The steps of a base of beliefs: matches, activations, and the ER rule in closed form.
//!
//! A class's mass is the product over the rules of `assigned * belief + uncommitted`, less the product of
//! `uncommitted`. Both are divided by the second and held as logarithms, so that neither many strong rules nor one
//! faint one loses digits.

use irin::RuleBase;
use irin::base::{Activation, Combination, Condition, Rule};
use irin::infer::Input;
use irin::wording::condition;

use super::matches::matched;
use super::{Check, Expression, Formulas};

/// Stands for 0 in a divisor, which a wholly reliable rule would otherwise give.
const LEAST_DIVISOR: f64 = 1e-200;
/// Some programs refuse the exponential of less than this.
const LEAST_LOGARITHM: f64 = -600.0;

/// One rule as a piece of evidence.
struct Masses {
    /// Times a belief, this is the mass on a class.
    assigned: Expression,
    /// The mass that is ignorance.
    unassigned: Expression,
    /// One minus the reliability, or 1 where the rule says nothing.
    residual: Expression,
}

/// Adds the steps that lead to the probabilities, and returns the formulas of those and of the ignorance.
pub fn probabilities(formulas: &mut Formulas<'_>, base: &RuleBase) -> (Vec<Expression>, Expression) {
    let activations = activations(formulas, base);
    let masses: Vec<Masses> =
        base.rules.iter().zip(activations).map(|(rule, it)| masses(formulas, base, rule, it)).collect();
    let ratios = base.rules.iter().zip(&masses).map(|(rule, it)| {
        let uncommitted = (it.unassigned.clone() + it.residual.clone()).at_least(LEAST_DIVISOR);
        (rule.id.clone(), it.assigned.clone() / uncommitted)
    });
    let ratios = formulas.stage("Each rule's assigned mass over its uncommitted mass", "ratio", ratios);
    let even = 1.0 / base.classes.len() as f64;
    if base.combination == Combination::Ends {
        let lower = combined(formulas, base, &masses, &ratios, |rule| &rule.lower);
        let upper = combined(formulas, base, &masses, &ratios, |rule| &rule.upper);
        let sums: Vec<Expression> =
            lower.into_iter().zip(upper).map(|(lower, upper)| lower + upper).collect();
        let sum = formulas.single("The sum of both ends' beliefs", "sum", Expression::sum(sums.clone()));
        let share = |own: Expression| sum.clone().is(">", 0.0).choose(own / sum.clone(), even);
        return (sums.into_iter().map(share).collect(), 0.0.into());
    }
    let beliefs = combined(formulas, base, &masses, &ratios, |rule| &rule.belief);
    let rest = (Expression::from(1.0) - Expression::sum(beliefs.clone())).at_least(0.0);
    let ignorance = formulas.single("Ignorance", "ignorance", rest);
    (beliefs.into_iter().map(|belief| belief + ignorance.clone() * even).collect(), ignorance)
}

/// Each rule's weight as evidence.
fn activations(formulas: &mut Formulas<'_>, base: &RuleBase) -> Vec<Expression> {
    // The rules of a grid share a few conditions.
    let mut distinct: Vec<&Condition> = Vec::new();
    let place = |distinct: &[&Condition], own: &Condition| {
        distinct.iter().position(|it| it.attribute == own.attribute && it.test == own.test)
    };
    for own in base.rules.iter().flat_map(|rule| &rule.conditions) {
        distinct.extend(place(&distinct, own).is_none().then_some(own));
    }
    let one = |own: &&Condition| {
        let attribute = &base.attributes[own.attribute];
        let if_missing = attribute.mean_match(&own.test, Input::Missing).unwrap_or_default();
        (condition(base, own), matched(formulas.input(own.attribute), attribute, &own.test, if_missing))
    };
    let matches: Vec<_> = distinct.iter().map(one).collect();
    let matches = formulas.stage("Matches, from 0 to 1", "match", matches);
    let weighed = base.rules.iter().enumerate().map(|(position, rule)| {
        let own =
            rule.conditions.iter().filter_map(|own| place(&distinct, own)).map(|at| matches[at].clone());
        let factors = own.zip(base.exponents(position)).map(|(matched, exponent)| matched.power(exponent));
        (rule.id.clone(), Expression::product([base.scale(position).into()].into_iter().chain(factors)))
    });
    let weighed = formulas.stage("Each rule's weight times its match", "weighted", weighed);
    if base.activation == Activation::Absolute {
        return weighed;
    }
    let sum = formulas.single("The sum of the weighted matches", "sum", Expression::sum(weighed.clone()));
    let shares = weighed.into_iter().map(|own| sum.clone().is(">", 0.0).choose(own / sum.clone(), 0.0));
    formulas.stage("Activations", "activation", base.rules.iter().map(|rule| rule.id.clone()).zip(shares))
}

fn masses(formulas: &Formulas<'_>, base: &RuleBase, rule: &Rule, activation: Expression) -> Masses {
    let one = || Expression::from(1.0);
    let residual = match (base.activation, rule.reliability) {
        (Activation::Absolute, _) => one(),
        (_, Some(reliability)) => activation.clone().is(">", 0.0).choose(1.0 - reliability, 1.0),
        (_, None) => one() - activation.clone(),
    };
    if base.combination == Combination::Ends {
        return Masses { assigned: activation, unassigned: 0.0.into(), residual };
    }
    // A missing value that no training distribution fills in becomes ignorance.
    let unfilled = rule.conditions.iter().filter(|own| !base.attributes[own.attribute].has_distribution());
    let share = 1.0 / rule.conditions.len().max(1) as f64;
    let lost =
        Expression::sum(unfilled.map(|own| Check::Missing(formulas.input(own.attribute)).choose(share, 0.0)));
    let unassigned = activation.clone() * (lost.clone() * (1.0 - rule.ignorance()) + rule.ignorance());
    Masses { assigned: activation * (one() - lost), unassigned, residual }
}

/// The belief in each class, from one side of the rules' beliefs.
fn combined(
    formulas: &mut Formulas<'_>,
    base: &RuleBase,
    masses: &[Masses],
    ratios: &[Expression],
    side: fn(&Rule) -> &[f64],
) -> Vec<Expression> {
    let names = || base.classes.iter().map(|class| class.name.clone());
    let support = |class: usize| {
        let believers = base.rules.iter().zip(ratios).filter(|(rule, _)| side(rule)[class] > 0.0);
        Expression::sum(
            believers
                .map(|(rule, ratio)| log_of_one_plus(Expression::from(side(rule)[class]) * ratio.clone())),
        )
    };
    let doubters = base.rules.iter().zip(masses).filter(|(_, it)| it.unassigned != 0.0.into());
    let doubts = doubters.map(|(rule, it)| {
        (rule.id.clone(), it.unassigned.clone() / it.residual.clone().at_least(LEAST_DIVISOR))
    });
    let doubts = formulas.stage("Each rule's ignorance over its residual mass", "doubt", doubts);
    let doubt = ("Ignorance".to_string(), Expression::sum(doubts.into_iter().map(log_of_one_plus)));
    let supports = names().zip((0..base.classes.len()).map(support)).chain([doubt]);
    let mut supports = formulas.stage("Logarithms of support", "support", supports);
    let doubt = supports.remove(base.classes.len());
    let greatest =
        formulas.single("The greatest support", "greatest", Expression::Greatest(supports.clone()));

    let scaled = |logarithm: Expression| (logarithm - greatest.clone()).at_least(LEAST_LOGARITHM).call("EXP");
    let mass = |(class, support): (usize, Expression)| {
        // A wholly reliable rule that leaves nothing unknown rules out each class that it does not believe.
        let firm = base
            .rules
            .iter()
            .zip(masses)
            .filter(|(rule, _)| rule.reliability == Some(1.0) && side(rule)[class] == 0.0);
        let vetoes: Vec<_> = firm
            .map(|(_, it)| (it.unassigned.clone() + it.residual.clone()).is("<=", 0.0).choose(1.0, 0.0))
            .collect();
        let mass = scaled(support.clone()) * complement(support);
        if vetoes.is_empty() { mass } else { Expression::sum(vetoes).is(">", 0.0).choose(0.0, mass) }
    };
    let unknown = ("Ignorance".to_string(), complement(doubt) * scaled(0.0.into()));
    let own = names().zip(supports.into_iter().enumerate().map(mass)).chain([unknown]);
    let own = formulas.stage("Masses", "mass", own);
    let sum = formulas.single("The sum of the masses", "sum", Expression::sum(own.clone()));
    let beliefs = own.into_iter().map(|mass| sum.clone().is(">", 0.0).choose(mass / sum.clone(), 0.0));
    formulas.stage("Beliefs", "belief", names().zip(beliefs))
}

/// Neither language has `log1p` or `expm1`. For small x, both ln(1 + x) and 1 - exp(-x) are x - x²/2.
fn near_zero(x: Expression, elsewhere: Expression) -> Expression {
    x.clone().is("<", 1e-5).choose(x.clone() * (Expression::from(1.0) - x / 2.0), elsewhere)
}

fn log_of_one_plus(x: Expression) -> Expression {
    near_zero(x.clone(), (x + 1.0).call("LN"))
}

/// 1 - exp(-x).
fn complement(x: Expression) -> Expression {
    let rest = (Expression::from(-1.0) * x.clone()).at_least(LEAST_LOGARITHM).call("EXP");
    near_zero(x, Expression::from(1.0) - rest)
}
