//! What an expert has declared, in words.

use super::{chance, number, printable, series, test};
use crate::Definition;
use crate::base::{Attribute, NamedCondition, Part, Rule, StatedKind, Trend};

/// Each fact that is declared of an attribute, with the attribute's name. What a part has from its spread is not
/// repeated.
pub fn knowledge(base: &Definition) -> Vec<(&String, String)> {
    let mut entries = Vec::new();
    for (position, attribute) in base.attributes.iter().enumerate() {
        let spread = base.part_of(position).map(|(spread, _)| facts(base, &base.attributes[spread]));
        let own = facts(base, attribute)
            .into_iter()
            .filter(|it| spread.as_ref().is_none_or(|all| !all.contains(it)));
        entries.extend(own.map(|(_, words)| (&attribute.name, words)));
    }
    entries
}

/// Each kind of fact that an attribute has, with its words.
pub(crate) fn facts(base: &Definition, attribute: &Attribute) -> Vec<(&'static str, String)> {
    let order = || {
        let names: Vec<_> = attribute.level_names().into_iter().map(printable).collect();
        format!("in the order {}", names.join(" < "))
    };
    let trend = attribute.trend.map(|own| {
        let outcome = match own.class {
            Some(class) => format!("the probability of {}", printable(&base.classes[class].name)),
            None => super::rules::target(base).to_string(),
        };
        format!("as it rises, {outcome} never {}", if own.trend == Trend::Rising { "falls" } else { "rises" })
    });
    let parts = series(&Part::ALL.map(Part::word), "and");
    let term = |term: &NamedCondition| {
        // A term's test is printed as its name, with its meaning in brackets.
        ("term", format!("has the term {}", test(attribute, &term.test)))
    };
    let facts = [
        attribute.ordered.then(|| ("order", order())),
        trend.map(|words| ("trend", words)),
        attribute.possible.map(|possible| ("possible values", format!("can only be {}", possible.words()))),
        attribute.spread.then(|| ("spread", format!("a spread, used by its {parts}"))),
    ];
    facts.into_iter().flatten().chain(attribute.terms.iter().map(term)).collect()
}

/// A warning, if a belief that was typed for a rule has points that lower its class.
pub(crate) fn contrary(base: &Definition, rule: &Rule) -> Option<String> {
    let stated = rule.stated.filter(|it| it.kind == StatedKind::Belief)?;
    let (class, figure) = (&base.classes[stated.class], chance(stated.value));
    Some(format!(
        "That LOWERS the probability of {}, which is {} overall. If you mean that about {figure} of these cases are \
         {0}, state it as a rate",
        printable(&class.name),
        chance(class.share?)
    ))
}

/// What was stated of a rule's cases, as in "stated as about 40% died".
pub fn stated(base: &Definition, rule: &Rule) -> Option<String> {
    let stated = rule.stated?;
    let class = printable(&base.classes[stated.class].name);
    Some(match stated.kind {
        StatedKind::Rate if base.quantity().is_some() => {
            format!("stated to average about {}", number(stated.value))
        }
        StatedKind::Rate if base.has_grades() && (1..base.classes.len() - 1).contains(&stated.class) => {
            format!("stated as about {} {class} or above", chance(stated.value))
        }
        StatedKind::Rate => format!("stated as about {} {class}", chance(stated.value)),
        StatedKind::Belief => {
            format!("typed as a belief of {} in {class}, which it lowers", number(stated.value))
        }
    })
}
