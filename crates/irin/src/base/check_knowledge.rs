//! What is declared of an attribute must suit it, and the rules must keep to it.

use super::check::{Fault, require};
use super::{Attribute, Condition, Definition, Domain, Outcome, Test};
use crate::wording::number;

pub(super) fn attribute(base: &Definition, attribute: &Attribute) -> Result<(), Fault> {
    let numeric = matches!(attribute.domain, Domain::Numeric { .. });
    require!(!(attribute.ordered && numeric), "ordered", "only categories are declared to be ordered");
    require!(!attribute.spread || numeric, "spread", "only numbers can be a spread");
    require!(
        !attribute.spread || attribute.not_known.is_none(),
        "not_known",
        "a spread has no points of its own; give them to its parts"
    );
    if let Some(own) = attribute.trend {
        require!(
            base.gives_points(),
            "trend",
            "only rules that give points can keep to a trend; declare it as you grow a model from these rules"
        );
        require!(
            numeric || attribute.ordered,
            "trend",
            "a trend needs numbers, or categories that are ordered"
        );
        require!(
            base.outcome != Outcome::Classes || own.class.is_some_and(|class| class < base.classes.len()),
            "trend",
            "a trend must name one of the classes"
        );
        require!(
            base.outcome == Outcome::Classes || own.class.is_none(),
            "trend",
            "the trend of a number or of grades is of the outcome itself, so name no class"
        );
    }
    let Some(possible) = attribute.possible else { return Ok(()) };
    require!(numeric, "possible", "only numbers have a possible range");
    let (least, most) = (possible.at_least, possible.at_most);
    require!(
        least < most && (least.is_finite() || most.is_finite()),
        "possible",
        "the possible range needs a limit, and its least must be below its greatest"
    );
    let Domain::Numeric { range, levels, quantiles } = &attribute.domain else { return Ok(()) };
    let known = range.iter().flat_map(|&(least, most)| [least, most]).chain(quantiles.iter().copied());
    let stray = known.chain(levels.iter().map(|level| level.value)).find(|&value| !possible.allows(value));
    require!(
        stray.is_none(),
        "possible",
        "its values can only be {}, but those that the model knows include {}",
        possible.words(),
        number(stray.unwrap_or_default())
    );
    Ok(())
}

pub(super) fn condition(attribute: &Attribute, condition: &Condition) -> Result<(), Fault> {
    let name = &attribute.name;
    require!(
        !attribute.spread,
        "attribute",
        "{name:?} is a spread, so name one of its parts: {}",
        crate::wording::series(&super::Part::ALL.map(|part| format!("{:?}", part.name_in(name))), "or")
    );
    if let (true, Test::Categories(members)) = (attribute.ordered, &condition.test) {
        let (first, last) = (members.iter().min().copied(), members.iter().max().copied());
        let skipped = (first.unwrap_or(0)..last.unwrap_or(0)).find(|category| !members.contains(category));
        require!(
            skipped.is_none(),
            "test",
            "the categories of {name:?} are ordered, so a condition cannot skip {:?}",
            attribute.level_names()[skipped.unwrap_or(0)]
        );
    }
    Ok(())
}
