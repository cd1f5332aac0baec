//! Limits that retraining keeps beyond the rules' own constraints: what each rule says, and the declared trends.
//!
//! They are added as constraints for the fit, and taken off again.

use std::collections::HashSet;

use crate::base::{Activation, Combination, Constraint, Definition, Points, Rule, Test};
use crate::{Result, RuleBase};

/// Halvings in the search for how far rules can move before they break a trend.
const HALVINGS: usize = 12;

/// Holds each rule to what it says. A rule of beliefs gains no class that it does not name, and points that the
/// learner did not find may shrink to nothing but not change their sign.
///
/// Beliefs are left free where they are a table to be filled in: in a [full grid](is_full_grid), where ends are
/// combined, and in the learned rules of an absolute base.
pub(super) fn keep_to_words(base: &mut Definition) {
    let gives_beliefs =
        !base.gives_points() && base.combination == Combination::Beliefs && !is_full_grid(base);
    let is_learned = base.activation == Activation::Absolute && base.trained_on.is_some();
    let classes = base.fitted_classes();
    for rule in base.rules.iter_mut().filter(|rule| !rule.locked) {
        if gives_beliefs
            && !(is_learned && rule.support.is_some())
            && rule.belief.iter().any(|&belief| belief > 0.0)
        {
            let unnamed = (0..rule.belief.len()).filter(|&class| rule.belief[class] == 0.0);
            let limits = unnamed.map(|class| Constraint { class, at_least: 0.0, at_most: rule.upper[class] });
            rule.constraints.extend(limits.collect::<Vec<_>>());
        }
        if !rule.points.is_empty()
            && rule.found.is_none()
            && rule.rate().is_none()
            && !rule.conditions.is_empty()
        {
            for class in classes.clone() {
                keep_sign(rule, class, rule.points[class].value);
            }
        }
    }
    base.align_all_steps();
}

/// Whether a normalised base has a rule for every combination of its attributes' levels, as a classic one has. Each rule
/// then answers for its own cell alone. In a sparser base a rule also stands in for those that are missing, and
/// training would bend it to cases that it was never meant for.
fn is_full_grid(base: &Definition) -> bool {
    let levels: Vec<usize> = base.mentioned().map(|(_, attribute)| attribute.level_count()).collect();
    let cell = |rule: &Rule| {
        let level = |condition: &crate::base::Condition| match condition.test {
            Test::Level(level) => Some((condition.attribute, level)),
            Test::Categories(ref members) if members.len() == 1 => Some((condition.attribute, members[0])),
            _ => None,
        };
        let mut cell: Vec<_> = rule.conditions.iter().map(level).collect::<Option<_>>()?;
        cell.sort_unstable();
        (cell.len() == levels.len()).then_some(cell)
    };
    let cells: Option<HashSet<_>> = base.rules.iter().map(cell).collect();
    let all = levels.iter().try_fold(1_usize, |product, &count| product.checked_mul(count));
    base.activation == Activation::Normalised && cells.is_some_and(|cells| Some(cells.len()) == all)
}

/// Limits a rule's points for a class to the side of 0 that `sign` is on, unless they are on the other.
fn keep_sign(rule: &mut Rule, class: usize, sign: f64) {
    let points = &mut rule.points[class];
    if sign != 0.0 && sign * points.value >= 0.0 {
        let (at_least, at_most) = if sign > 0.0 { (0.0, f64::INFINITY) } else { (f64::NEG_INFINITY, 0.0) };
        (points.lower, points.upper) = (points.lower.max(at_least), points.upper.min(at_most));
        rule.constraints.push(Constraint { class, at_least, at_most });
    }
}

/// Gives each rule the constraints and the lock that it has in `original`, which has the same rules.
pub(super) fn restore(fitted: &mut Definition, original: &Definition) {
    for (rule, own) in fitted.rules.iter_mut().zip(&original.rules) {
        (rule.constraints, rule.locked) = (own.constraints.clone(), own.locked);
    }
}

/// What `fit` makes of a base that gives points, within its declared trends. `fit` must keep locks and constraints,
/// and leave the rules in place.
///
/// A rule that keeps to a trend by itself is limited to the sign that does so. The others, such as one on a middle
/// range, keep to it only together. If the fit breaks a trend, its rules go just as far toward their fitted points as
/// the trends allow, and the rest are fitted again around them.
pub(crate) fn fit_within_trends(
    base: &Definition,
    fit: impl Fn(&RuleBase) -> Result<Definition>,
) -> Result<Definition> {
    let mut limited = base.clone();
    for (rule, own) in limited.rules.iter_mut().zip(&base.rules).filter(|(rule, _)| !rule.locked) {
        for condition in &own.conditions {
            let attribute = &base.attributes[condition.attribute];
            let Some((declared, own)) = attribute.trend.zip(attribute.trend_of(&condition.test)) else {
                continue;
            };
            for class in base.fitted_classes() {
                let rival = declared.class.is_some_and(|it| it != class);
                keep_sign(rule, class, declared.trend.sign() * own.sign() * if rival { -1.0 } else { 1.0 });
            }
        }
    }
    limited.align_all_steps();
    let start = RuleBase::new(limited)?;
    let mut fitted = fit(&start)?;
    if !keeps_trends(&fitted) {
        let mut held = furthest_toward(&start, &fitted);
        let moved = held.rules.clone();
        held.rules.iter_mut().filter(|rule| has_trend(base, rule)).for_each(|rule| rule.locked = true);
        fitted = fit(&RuleBase::new(held)?)?;
        for (rule, moved) in fitted.rules.iter_mut().zip(moved).filter(|(rule, _)| has_trend(base, rule)) {
            *rule = moved;
        }
    }
    restore(&mut fitted, base);
    Ok(fitted)
}

fn has_trend(base: &Definition, rule: &Rule) -> bool {
    rule.conditions.iter().any(|it| base.attributes[it.attribute].trend.is_some())
}

fn keeps_trends(base: &Definition) -> bool {
    (0..base.attributes.len()).all(|attribute| base.breach_of_trend(attribute).is_none())
}

/// `start`, with the rules on each attribute that has a trend moved toward those of `fitted`. The points that keep the
/// trends are a convex set, so halving finds its edge.
fn furthest_toward(start: &RuleBase, fitted: &Definition) -> Definition {
    let mut best = start.definition().clone();
    for attribute in (0..start.attributes.len()).filter(|&at| start.attributes[at].trend.is_some()) {
        let from = best.clone();
        let (mut share, mut step) = (1.0, 0.5);
        for _ in 0..HALVINGS {
            let trial = between(&from, fitted, attribute, share);
            let kept = keeps_trends(&trial);
            best = if kept { trial } else { best };
            if kept && share == 1.0 {
                break;
            }
            (share, step) = (if kept { share + step } else { share - step }, step / 2.0);
        }
    }
    crate::edit::follow_rules(start, &mut best);
    best
}

/// `from`, with the rules on one attribute this share of the way to those of `to`, in round points where they can be.
fn between(from: &Definition, to: &Definition, attribute: usize, share: f64) -> Definition {
    let mut base = from.clone();
    let rules = base.rules.iter_mut().zip(&to.rules);
    for (rule, to) in rules.filter(|(rule, _)| rule.conditions.iter().any(|it| it.attribute == attribute)) {
        for (class, to) in to.points.iter().enumerate() {
            let (old, (least, most)) = (rule.points[class].value, rule.limits(class));
            let value = from.round_points(old + share * (to.value - old));
            let moved = to.moved_to(value.clamp(old.min(to.value), old.max(to.value)));
            rule.points[class] =
                Points { lower: moved.lower.max(least), upper: moved.upper.min(most), ..moved };
        }
    }
    base.align_all_steps();
    base
}
