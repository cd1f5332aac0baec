//! Stated rates and typed beliefs, before and after a fit.

use crate::base::{DOUBLING, Definition, Points, Rule};
use crate::edit::solve_rates;
use crate::{Dataset, Result, RuleBase, Target};

/// The start and the rates bear on each other, and settle within this many turns.
const TURNS: usize = 6;
/// The id of the rule that stands in for a fitted start. No file can be relied on to lack a plainer one.
const STAND_IN: &str = "\0start";

fn rated(base: &Definition, wanted: impl Fn(&Rule) -> bool) -> Vec<usize> {
    (0..base.rules.len()).filter(|&at| base.rules[at].rate().is_some() && wanted(&base.rules[at])).collect()
}

/// The base with every rate solved against the data, as it would be if its start suited the data. A hand-written base
/// may have no start yet, and its rates would otherwise make up for that.
pub(super) fn solve_before(base: &RuleBase, data: &Dataset<'_>) -> Result<RuleBase> {
    let rules = rated(base, |_| true);
    if rules.is_empty() {
        return Ok(base.clone());
    }
    let mut definition = base.definition().clone();
    definition.rules.push(definition.blank_rule(STAND_IN));
    for _ in 0..TURNS {
        let shortfalls = shortfalls(&RuleBase::new(definition.clone())?, data)?;
        let start = definition.rules.last_mut().into_iter().flat_map(|rule| &mut rule.points);
        start.zip(shortfalls).for_each(|(points, by)| *points = Points::exactly(points.value + by));
        definition =
            solve_rates(RuleBase::new(definition)?, &rules, Some(data.table()), false)?.0.into_definition();
    }
    definition.rules.pop();
    RuleBase::new(definition)
}

/// For each class, about the points that would make the base's mean answer that of the data.
fn shortfalls(base: &RuleBase, data: &Dataset<'_>) -> Result<Vec<f64>> {
    let mean = |numbers: &[f64]| numbers.iter().sum::<f64>() / numbers.len() as f64;
    Ok(match (data.target(), base.quantity()) {
        (Target::Numbers(outcomes), Some(quantity)) => {
            let [wanted, has] =
                [mean(outcomes), mean(&base.estimates(data.table())?)].map(|it| quantity.scale.total(it));
            vec![Some(wanted - has).filter(|it| it.is_finite()).unwrap_or(0.0)]
        }
        (Target::Classes(labels), None) => {
            let (probabilities, classes) = (base.probabilities(data.table())?, base.classes.len());
            let of_class = |class: usize| {
                let observed =
                    (0..data.rows()).filter(|&row| labels.get(row) == Some(&base.classes[class].name));
                let expected: f64 = probabilities.iter().skip(class).step_by(classes).sum();
                DOUBLING * ((observed.count() as f64 + 0.5) / (expected + 0.5)).log2()
            };
            (0..classes).map(of_class).collect()
        }
        _ => Vec::new(),
    })
}

/// Solves again each rate that is locked, as the other rules have moved, and drops each typed belief whose points no
/// longer go against it.
pub(super) fn keep_after(mut base: Definition, data: &Dataset<'_>) -> Result<Definition> {
    for position in 0..base.rules.len() {
        let rule = &base.rules[position];
        if let Some(typed) = rule.stated.filter(|_| !rule.locked && rule.rate().is_none()) {
            base.rules[position].stated = base.contrary_belief(rule, [(typed.class, typed.value)]);
        }
    }
    match &rated(&base, |rule| rule.locked)[..] {
        [] => Ok(base),
        locked => {
            Ok(solve_rates(RuleBase::new(base)?, locked, Some(data.table()), false)?.0.into_definition())
        }
    }
}
