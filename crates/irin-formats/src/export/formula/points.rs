//! The steps of a base that gives points: matches, totals, and the odds that those stand for.

use irin::RuleBase;
use irin::base::{Condition, DOUBLING, Points, Quantity, Rule, Scale};
use irin::wording::{condition, printable};

use super::matches::matched;
use super::{Check, Expression, Formulas, weighted};

/// Some programs refuse a power that is too small or too large to hold, so none goes beyond this.
const WIDEST_GAP: f64 = 9_000.0;

/// Adds the steps that lead to the probabilities, and returns the formulas of those.
pub fn probabilities(formulas: &mut Formulas<'_>, base: &RuleBase) -> Vec<Expression> {
    let totals = totals(formulas, base);
    let weight = |lead: Expression| Expression::from(2.0).power(lead / DOUBLING);
    if let Some(positive) = base.positive {
        // Only the odds of the less probable class are taken, so that nothing overflows.
        let total = totals[0].clone();
        let behind = (Expression::from(-1.0) * total.clone().call("ABS")).at_least(-WIDEST_GAP);
        let odds = formulas.single("Odds of the less probable class", "odds", weight(behind));
        let share = |class| {
            total.clone().is(if class == positive { ">=" } else { "<" }, 0.0).choose(1.0, odds.clone())
        };
        return (0..2).map(|class| share(class) / (odds.clone() + 1.0)).collect();
    }
    let greatest = formulas.single("The greatest total", "greatest", Expression::Greatest(totals.clone()));
    let weights = base.classes.iter().zip(totals).map(|(class, total)| {
        (format!("Weight of {}", class.name), weight((total - greatest.clone()).at_least(-WIDEST_GAP)))
    });
    let weights = formulas.stage("Weights, which halve with every 10 points behind", "weight", weights);
    let sum = formulas.single("The sum of the weights", "sum", Expression::sum(weights.clone()));
    weights.into_iter().map(|weight| weight / sum.clone()).collect()
}

/// Adds the steps that lead to a number's estimate, and returns the formula of that.
pub fn estimate(formulas: &mut Formulas<'_>, base: &RuleBase, quantity: &Quantity) -> Expression {
    let total = totals(formulas, base).remove(0);
    let number = match quantity.scale {
        Scale::Linear => total,
        Scale::Doubling => Expression::from(2.0).power(total / DOUBLING),
    };
    quantity.never_below.into_iter().fold(number, Expression::at_least)
}

/// The total of each class that points speak of.
fn totals(formulas: &mut Formulas<'_>, base: &RuleBase) -> Vec<Expression> {
    let (start, rules): (Vec<&Rule>, Vec<&Rule>) =
        base.rules.iter().partition(|rule| rule.conditions.is_empty());
    let mut addends: Vec<((String, Expression), Vec<Points>)> = Vec::new();
    for rule in rules {
        let one = |own: &Condition| {
            let attribute = &base.attributes[own.attribute];
            // The points for "not known" take the place of an attribute's own rules.
            let if_missing = if rule.conditions.len() > 1 { attribute.unknown_match(&own.test) } else { 0.0 };
            matched(formulas.input(own.attribute), attribute, &own.test, if_missing)
        };
        let words: Vec<String> = rule.conditions.iter().map(|own| condition(base, own)).collect();
        let label = format!("{}: {}", printable(&rule.id), words.join(" and "));
        addends.push(((label, Expression::product(rule.conditions.iter().map(one))), rule.points.clone()));
    }
    for (input, &(position, attribute)) in formulas.inputs.iter().enumerate() {
        let points = base.not_known_points(position);
        if points.iter().any(|points| points.value != 0.0) {
            let label = format!("{} is not known", attribute.name);
            addends.push(((label, Check::Missing(input).choose(1.0, 0.0)), points));
        }
    }
    let (matches, points): (Vec<_>, Vec<_>) = addends.into_iter().unzip();
    let matches = formulas.stage("Matches, from 0 to 1", "match", matches);
    let classes = base.positive.map_or(0..base.classes.len(), |class| class..class + 1);
    let total = |class: usize| {
        let start = start.iter().map(|rule| rule.points[class].value).sum::<f64>();
        let terms = [vec![Expression::from(1.0)], matches.clone()].concat();
        let weights = [start].into_iter().chain(points.iter().map(|points| points[class].value));
        (format!("Total for {}", base.classes[class].name), weighted(weights, &terms))
    };
    formulas.stage("Totals: the start, and each match times its points", "total", classes.map(total))
}
