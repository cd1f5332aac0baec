//! What a base that gives points must hold, and what no other base may.

use super::check::{Fault, is_amount, require};
use super::check_outcome::steps;
use super::{
    Activation, Attribute, Combination, Condition, Definition, Found, Points, Rule, Test, is_belief,
};
use crate::limits;

const HERE: &str = "in a base that gives points";

pub(super) fn whole(base: &Definition) -> Result<(), Fault> {
    require!(
        base.positive.is_none_or(|class| class < 2 && base.classes.len() == 2),
        "positive",
        "only a base of two classes has a positive class, which must be one of them"
    );
    require!(
        !base.gives_points() || base.combination == Combination::Beliefs,
        "combination",
        "ends cannot be combined {HERE}; remove the combination"
    );
    let factors = &base.interval_factors;
    require!(
        factors.is_empty()
            || (base.gives_points()
                && factors.len() == base.classes.len()
                && factors.iter().all(|&factor| factor > 0.0 && factor <= 1.0)),
        "interval_factors",
        "interval_factors are above 0 and at most 1, one for each class {HERE}"
    );
    Ok(())
}

pub(super) fn attribute(base: &Definition, attribute: &Attribute) -> Result<(), Fault> {
    require!(
        !base.gives_points() || attribute.weight == 1.0,
        "weight",
        "an attribute has no weight {HERE}; change its rules' points instead"
    );
    let Some(not_known) = &attribute.not_known else { return Ok(()) };
    require!(
        base.gives_points(),
        "not_known",
        "points for a value that is not known need activation = {:?}",
        Activation::Points.name()
    );
    points(base, &not_known.points)
        .and_then(|()| steps(base, &not_known.points))
        .map_err(|(_, problem)| ("not_known", problem))?;
    if let Some(gaps) = not_known.gaps {
        require!(is_amount(gaps.rows), "gaps", "the gaps must be in at least 0 rows");
        found(gaps.found).map_err(|(_, problem)| ("gaps", problem))?;
    }
    Ok(())
}

pub(super) fn found(found: Option<Found>) -> Result<(), Fault> {
    let Some(Found { times, of }) = found else { return Ok(()) };
    require!(times <= of && of > 0, "found", "nothing can be found in {times} of {of} refits");
    Ok(())
}

pub(super) fn rule(base: &Definition, rule: &Rule) -> Result<(), Fault> {
    require!(rule.weight == 1.0, "weight", "a rule has no weight {HERE}; change its points instead");
    require!(
        rule.reliability.is_none(),
        "reliability",
        "a rule has no reliability {HERE}; change its points instead"
    );
    require!(
        [&rule.belief, &rule.lower, &rule.upper].iter().all(|beliefs| beliefs.is_empty()),
        "belief",
        "a rule has no beliefs {HERE}; convert them to points"
    );
    points(base, &rule.points)?;
    if !rule.conditions.is_empty() {
        steps(base, &rule.points)?;
    }
    for limit in &rule.constraints {
        let (class, at_least, at_most) = (limit.class, limit.at_least, limit.at_most);
        require!(class < base.classes.len(), "constraints", "a constraint must name a class");
        require!(
            base.quantity().is_some() || !(is_belief(at_least.abs()) || is_belief(at_most.abs())),
            "constraints",
            "a limit on points must be 0 or at least 1 from it, so that it is not taken for a belief"
        );
        let (name, Points { lower, upper, .. }) = (&base.classes[class].name, rule.points[class]);
        require!(
            at_least <= lower && upper <= at_most,
            "constraints",
            "the points for {name:?} are constrained to [{at_least}, {at_most}], but span [{lower}, {upper}]"
        );
    }
    Ok(())
}

fn points(base: &Definition, points: &[Points]) -> Result<(), Fault> {
    let (count, most) =
        (base.classes.len(), if base.quantity().is_some() { limits::UNITS } else { limits::POINTS });
    require!(points.len() == count, "points", "give points for each of the {count} classes");
    for (class, &Points { value, lower, upper }) in base.classes.iter().zip(points) {
        let name = &class.name;
        require!(
            value.abs() <= most,
            "points",
            "the points for {name:?} must be within ±{most}, not {value}"
        );
        require!(
            [-most, lower, value, upper, most].is_sorted(),
            "interval",
            "the interval for {name:?} must hold its {value} points and lie within ±{most}, not [{lower}, {upper}]"
        );
    }
    Ok(())
}

pub(super) fn condition(name: &str, condition: &Condition) -> Result<(), Fault> {
    require!(condition.weight.is_none(), "weight", "the condition on {name:?} can have no weight {HERE}");
    require!(
        !matches!(condition.test, Test::Likeness { .. }),
        "test",
        "the condition on {name:?} cannot be a likeness {HERE}; use a range, a level or categories"
    );
    Ok(())
}
