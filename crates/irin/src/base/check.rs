//! What makes a definition a valid rule base.

use std::collections::HashSet;

use super::check_outcome;
use super::{Activation, Attribute, Combination, Condition, Definition, Domain, Rule, SUM_TOLERANCE, Test};
use super::{check_knowledge, check_points};
use crate::table::first_repeat;
use crate::{Error, Place, Result, limits};

/// The field at fault, and what is wrong with it.
pub(super) type Fault = (&'static str, String);

macro_rules! require {
    ($holds:expr, $field:literal, $($problem:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(($field, format!($($problem)+)));
        }
    };
}
pub(super) use require;

pub(super) fn definition(base: &Definition) -> Result<()> {
    limits::check("classes", base.classes.len(), limits::CLASSES)?;
    limits::check("attributes", base.attributes.len(), limits::COLUMNS)?;
    limits::check("rules", base.rules.len(), limits::RULES)?;
    let overall = |(field, problem)| Error::Definition { place: Place::Base, field, problem };
    check_points::whole(base).and_then(|()| check_outcome::whole(base)).map_err(overall)?;

    for (position, class) in base.classes.iter().enumerate() {
        let fail = |fault| Err(at(Place::Class(position), "class", &class.name, fault));
        if base.classes[..position].iter().any(|other| other.name == class.name) {
            return fail(("name", "that name is already in use".into()));
        }
        if class.utility.is_some_and(f64::is_finite) != base.classes.iter().any(|any| any.utility.is_some()) {
            return fail(("utility", "give every class a finite utility, or give none".into()));
        }
        if class.share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return fail(("share", "its share must be from 0 to 1".into()));
        }
    }
    base.check_attributes()?;
    let mut ids = HashSet::from([""]);
    let mut last_rule_to_mention = vec![usize::MAX; base.attributes.len()];
    for (position, own) in base.rules.iter().enumerate() {
        let checked = if ids.insert(&own.id) { rule(base, own) } else { Err(taken("id")) };
        checked.map_err(|fault| at(Place::Rule(position), "rule", &own.id, fault))?;
        for (index, test) in own.conditions.iter().enumerate() {
            let last = last_rule_to_mention.get_mut(test.attribute);
            let repeated = last.is_some_and(|last| std::mem::replace(last, position) == position);
            let place = Place::Condition { rule: position, condition: index };
            condition(base, test, repeated).map_err(|fault| at(place, "rule", &own.id, fault))?;
        }
    }
    for (position, own) in base.attributes.iter().enumerate() {
        if let Some(breach) = base.breach_of_trend(position) {
            return Err(at(Place::Attribute(position), "attribute", &own.name, ("trend", breach.problem)));
        }
    }
    whole(base).and_then(|()| check_outcome::noise(base)).map_err(overall)
}

fn at(place: Place, kind: &str, name: &str, (field, problem): Fault) -> Error {
    Error::Definition { place, field, problem: format!("{kind} {name:?}: {problem}") }
}

fn taken(field: &'static str) -> Fault {
    (field, format!("that {field} is empty or already in use"))
}

impl Definition {
    /// Checks all that the attributes declare, which needs no rules.
    pub(crate) fn check_attributes(&self) -> Result<()> {
        let mut names = HashSet::from([""]);
        for (position, own) in self.attributes.iter().enumerate() {
            let most = if matches!(own.domain, Domain::Numeric { .. }) {
                limits::LEVELS
            } else {
                limits::CATEGORIES
            };
            if own.level_count() > most {
                return limits::check(
                    &format!("categories or levels in {:?}", own.name),
                    own.level_count(),
                    most,
                );
            }
            let checked = if names.insert(&own.name) { attribute(own) } else { Err(taken("name")) };
            let checked = checked.and_then(|()| terms(own)).and_then(|()| check_points::attribute(self, own));
            let checked = checked.and_then(|()| check_knowledge::attribute(self, own));
            checked.map_err(|fault| at(Place::Attribute(position), "attribute", &own.name, fault))?;
        }
        Ok(())
    }
}

fn whole(base: &Definition) -> Result<(), Fault> {
    require!(!base.classes.is_empty(), "classes", "a rule base needs at least one class");
    require!(
        base.rules.iter().any(|rule| rule.weight > 0.0),
        "rules",
        "a rule base needs at least one rule with a weight above 0"
    );
    require!(
        base.attributes.is_empty() || base.attributes.iter().any(|attribute| attribute.weight > 0.0),
        "attributes",
        "at least one attribute needs a weight above 0"
    );
    Ok(())
}

pub(super) fn is_amount(number: f64) -> bool {
    (0.0..f64::INFINITY).contains(&number)
}

fn is_rising(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.is_finite()) && numbers.is_sorted()
}

fn attribute(attribute: &Attribute) -> Result<(), Fault> {
    let weight = attribute.weight;
    require!(is_amount(weight), "weight", "the weight must be at least 0, not {weight}");
    let cost = attribute.cost.unwrap_or(1.0);
    require!(is_amount(cost) && cost > 0.0, "cost", "the cost must be above 0, not {cost}");
    require!(attribute.importance.is_none_or(is_amount), "importance", "the importance must be at least 0");
    match &attribute.domain {
        Domain::Numeric { range, levels, quantiles } => {
            let ordered = range.is_none_or(|(least, most)| is_rising(&[least, most]));
            require!(ordered, "range", "the range must be two finite numbers, the least first");
            let values: Vec<f64> = levels.iter().map(|level| level.value).collect();
            let ordered = is_rising(&values) && values.is_sorted_by(|a, b| a < b);
            require!(ordered, "levels", "each level must lie above the one before, but they are {values:?}");
            let repeat = first_repeat(levels.iter().map(|level| &level.name));
            require!(repeat.is_none(), "levels", "the level {:?} appears twice", repeat.unwrap_or_default());
            require!(is_rising(quantiles), "quantiles", "the quantiles must be finite and in rising order");
        }
        Domain::Categorical { categories, shares } => {
            let repeat = first_repeat(categories);
            require!(
                repeat.is_none(),
                "categories",
                "the category {:?} appears twice",
                repeat.unwrap_or_default()
            );
            let total: f64 = shares.iter().sum();
            let usable = shares.iter().all(|&share| is_amount(share)) && is_amount(total) && total > 0.0;
            require!(
                shares.is_empty() || (shares.len() == categories.len() && usable),
                "shares",
                "give each of the {} categories a share of at least 0, and not 0 to all",
                categories.len()
            );
        }
    }
    Ok(())
}

fn terms(attribute: &Attribute) -> Result<(), Fault> {
    let (count, most) = (attribute.terms.len(), limits::TERMS);
    require!(count <= most, "terms", "it has {count} terms, and the limit is {most}");
    let mut taken = HashSet::from([""]);
    for term in &attribute.terms {
        let (name, first) = (&term.name, attribute.term_for(&term.test).unwrap_or(&term.name));
        let free = taken.insert(name) && !attribute.level_names().contains(&name.as_str());
        require!(free, "terms", "the name of the term {name:?} is empty or already in use");
        require!(first == name, "terms", "the terms {first:?} and {name:?} mean the same; keep one");
        require!(
            !matches!(term.test, Test::Likeness { .. }),
            "terms",
            "the term {name:?} cannot be a likeness"
        );
        test(attribute, &term.test).map_err(|(_, problem)| ("terms", format!("term {name:?}: {problem}")))?;
    }
    Ok(())
}

fn rule(base: &Definition, rule: &Rule) -> Result<(), Fault> {
    let (weight, reliability) = (rule.weight, rule.reliability.unwrap_or(0.0));
    require!(is_amount(weight), "weight", "the weight must be at least 0, not {weight}");
    require!(
        (0.0..=1.0).contains(&reliability),
        "reliability",
        "the reliability must be from 0 to 1, not {reliability}"
    );
    if base.activation == Activation::Absolute {
        let why =
            "with absolute activation, or the rule would overrule all others at the faintest match; try 0.99";
        require!(weight < 1.0, "weight", "the weight must be below 1 {why}");
        require!(reliability < 1.0, "reliability", "the reliability must be below 1 {why}");
    }
    let supported = rule.support.is_none_or(|it| is_amount(it.rows) && (0.0..=1.0).contains(&it.precision));
    require!(supported, "support", "support must be at least 0 rows, with a precision from 0 to 1");
    check_points::found(rule.found)?;
    super::stated::check(base, rule)?;
    require!(
        !base.has_grades() || rule.conditions.is_empty() || rule.constraints.iter().all(|it| it.class == 1),
        "constraints",
        "with grades, limit the step"
    );
    if base.gives_points() { check_points::rule(base, rule) } else { beliefs(base, rule) }
}

fn beliefs(base: &Definition, rule: &Rule) -> Result<(), Fault> {
    require!(rule.points.is_empty(), "points", "points need activation = {:?}", Activation::Points.name());
    let count = base.classes.len();
    let lengths = [&rule.belief, &rule.lower, &rule.upper].map(Vec::len);
    require!(
        lengths == [count; 3],
        "belief",
        "give a belief and an interval for each of the {count} classes"
    );
    for (position, class) in base.classes.iter().enumerate() {
        let (name, belief) = (&class.name, rule.belief[position]);
        let (lower, upper) = (rule.lower[position], rule.upper[position]);
        require!(
            is_rising(&[0.0, lower, upper, 1.0]) || (lower == belief && upper == belief),
            "interval",
            "the interval for {name:?} must lie within 0 to 1, lower end first, not [{lower}, {upper}]"
        );
        require!(
            (0.0..=1.0).contains(&belief),
            "belief",
            "the belief in {name:?} must be from 0 to 1, not {belief}"
        );
        require!(
            (lower..=upper).contains(&belief),
            "belief",
            "the belief in {name:?} is {belief}, outside its interval [{lower}, {upper}]; change or remove the interval"
        );
    }
    let sum: f64 = rule.belief.iter().sum();
    require!(sum <= 1.0 + SUM_TOLERANCE, "belief", "the beliefs must sum to at most 1, not {sum:.10}");
    if base.combination == Combination::Ends {
        let most: f64 = rule.upper.iter().sum();
        require!(
            most >= 1.0 - SUM_TOLERANCE,
            "interval",
            "the upper ends must sum to at least 1, not {most:.10}"
        );
    }
    for limit in &rule.constraints {
        let (class, at_least, at_most) = (limit.class, limit.at_least, limit.at_most);
        require!(
            class < count && is_rising(&[0.0, at_least, at_most, 1.0]),
            "constraints",
            "a constraint must name a class and lie within 0 to 1, the least first"
        );
        let (name, lower, upper) = (&base.classes[class].name, rule.lower[class], rule.upper[class]);
        require!(
            at_least <= lower && upper <= at_most,
            "constraints",
            "the belief in {name:?} is constrained to [{at_least}, {at_most}], but spans [{lower}, {upper}]"
        );
    }
    Ok(())
}

pub(super) fn condition(base: &Definition, condition: &Condition, repeated: bool) -> Result<(), Fault> {
    require!(condition.attribute < base.attributes.len(), "attribute", "a condition names no attribute");
    let attribute = &base.attributes[condition.attribute];
    let name = &attribute.name;
    require!(!repeated, "attribute", "{name:?} may have only one condition in a rule");
    require!(condition.weight.is_none_or(is_amount), "weight", "the weight of {name:?} must be at least 0");
    if base.gives_points() {
        check_points::condition(name, condition)?;
    }
    test(attribute, &condition.test)?;
    check_knowledge::condition(attribute, condition)
}

fn test(attribute: &Attribute, test: &Test) -> Result<(), Fault> {
    let (name, levels) = (&attribute.name, attribute.level_count());
    let numeric = matches!(attribute.domain, Domain::Numeric { .. });
    match test {
        Test::Trapezoid(shape) => {
            require!(numeric, "test", "{name:?} is categorical, so its condition must list categories");
            let corners: Vec<f64> =
                [shape.rise, shape.fall].iter().flatten().flat_map(|&(a, b)| [a, b]).collect();
            require!(
                !corners.is_empty() && is_rising(&corners),
                "test",
                "the thresholds on {name:?} must be finite and in rising order, not {corners:?}"
            );
        }
        Test::Level(level) => {
            require!(numeric && *level < levels, "test", "{name:?} has no such level");
        }
        Test::Categories(members) => {
            require!(!numeric, "test", "{name:?} is numeric, so its condition must be a range or a level");
            let known = !members.is_empty() && members.iter().all(|&member| member < levels);
            require!(known, "test", "the condition on {name:?} must list at least one of its categories");
        }
        Test::Likeness { lower, upper } => {
            let ordered =
                lower.iter().zip(upper).all(|(&lower, &upper)| is_rising(&[0.0, lower, upper, 1.0]));
            require!(
                levels > 0 && lower.len() == levels && upper.len() == levels && ordered,
                "test",
                "the condition on {name:?} must give each of its {levels} levels an interval within 0 to 1"
            );
        }
    }
    Ok(())
}
