//! The differences between two definitions, in words.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use crate::Definition;
use crate::base::{Attribute, Condition, Domain, Outcome, Points, Rule, Test};
use crate::edit::Names;
use crate::wording::{self, number, printable};

/// One difference between two bases. All its text is safe to send to a terminal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What changed: `model`, `class`, `attribute` or `rule`.
    pub part: &'static str,
    /// Its name or id. Empty for the model.
    pub name: String,
    /// What about it, such as `weight` or `condition on age`. Empty if it was added or removed whole.
    pub field: String,
    /// What it was, unless it is new.
    pub old: Option<String>,
    /// What it is, unless it is gone.
    pub new: Option<String>,
}

impl Change {
    /// What changed, as in "rule R3".
    pub fn subject(&self) -> String {
        format!("{} {}", self.part, self.name).trim_end().into()
    }

    /// How it changed, as in "weight: 0.5 → 0.8".
    pub fn description(&self) -> String {
        let said = |verb: &str, text: &str| {
            let phrase = format!("{} {verb}", self.field);
            if text.is_empty() { phrase.trim().into() } else { format!("{}: {text}", phrase.trim()) }
        };
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => format!("{}: {old} → {new}", self.field),
            (Some(old), None) => said("removed", old),
            (None, new) => said("added", new.as_deref().unwrap_or_default()),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.subject(), self.description())
    }
}

/// What differs between two bases. Rules are paired by id, and all else by name, so order is no change.
/// Figures that only describe the training rows (support, refits, shares, importance, observed range) are left out.
pub fn changes(old: &Definition, new: &Definition) -> Vec<Change> {
    let (before, after) = (parts(old), parts(new));
    let mut changes = Vec::new();
    for (old, new) in paired(&before, &after, |part| (part.kind, part.name)) {
        let Some(part) = new.or(old) else { continue };
        let mut push = |field: &str, old: Option<&String>, new: Option<&String>| {
            let (name, field) = (printable(part.name).into(), printable(field).into());
            changes.push(Change { part: part.kind, name, field, old: old.cloned(), new: new.cloned() });
        };
        let (Some(old), Some(new)) = (old, new) else {
            push("", old.map(|part| &part.summary), new.map(|part| &part.summary));
            continue;
        };
        for (old, new) in paired(&old.facts, &new.facts, |fact| fact.field.as_str()) {
            match (old, new, new.or(old)) {
                (Some(old), Some(new), _) if old.identity == new.identity => {}
                (Some(old), Some(new), _) if old.words == new.words => {
                    push(&new.field, Some(&old.words), Some(&"slightly different".into()));
                }
                (_, _, Some(fact)) => push(&fact.field, old.map(|it| &it.words), new.map(|it| &it.words)),
                _ => {}
            }
        }
    }
    changes.sort_by_key(|change| {
        ["model", "class", "rule", "attribute"].iter().position(|it| *it == change.part)
    });
    changes
}

/// Each new item with the old one of the same key, and then the old ones that are gone.
fn paired<'t, T, K: Eq + std::hash::Hash>(
    old: &'t [T],
    new: &'t [T],
    key: impl Fn(&'t T) -> K,
) -> Vec<(Option<&'t T>, Option<&'t T>)> {
    let mut unmatched: HashMap<K, &T> = old.iter().map(|item| (key(item), item)).collect();
    let mut pairs: Vec<_> = new.iter().map(|item| (unmatched.remove(&key(item)), Some(item))).collect();
    pairs.extend(old.iter().filter(|item| unmatched.contains_key(&key(item))).map(|item| (Some(item), None)));
    pairs
}

/// The model, or one of its classes, attributes or rules, as a list of facts that do not depend on positions.
struct Part<'b> {
    kind: &'static str,
    name: &'b str,
    summary: String,
    facts: Vec<Fact>,
}

struct Fact {
    field: String,
    words: String,
    /// Equal exactly when the fact is, even where the words round or summarise it.
    identity: String,
}

fn fact(field: impl Into<String>, words: impl AsRef<str>) -> Option<Fact> {
    let words = String::from(printable(words.as_ref()));
    Some(Fact { field: field.into(), identity: words.clone(), words })
}

fn parts(base: &Definition) -> Vec<Part<'_>> {
    let part = |kind, name, summary, facts: Vec<Option<Fact>>| Part {
        kind,
        name,
        summary,
        facts: facts.into_iter().flatten().collect(),
    };
    let settings = vec![
        fact("target", &base.target),
        match &base.outcome {
            Outcome::Classes => fact("outcome", "classes"),
            Outcome::Grades => fact("outcome", format!("grades {}", Names::classes(base).all().join(" < "))),
            Outcome::Number(own) => fact("outcome", format!("a number, on the {} scale", own.scale.name())),
        },
        base.quantity().and_then(|own| fact("least estimate", number(own.never_below?))),
        fact("activation", base.activation.name()),
        fact("combination", base.combination.name()),
        base.positive.and_then(|class| fact("positive class", &base.classes[class].name)),
        fact("error costs", wording::error_costs(base).join(" ")).filter(|_| !base.error_costs.are_alike()),
    ];
    let mut parts = vec![part("model", "", String::new(), settings)];
    for class in &base.classes {
        let utility = class.utility.and_then(|utility| fact("utility", number(utility)));
        parts.push(part("class", &class.name, String::new(), vec![utility]));
    }
    for rule in &base.rules {
        let [premise, conclusion, standing] =
            [wording::premise, wording::conclusion, wording::standing].map(|say| say(base, rule));
        let opening =
            if rule.conditions.is_empty() { "IN every case".into() } else { format!("IF {premise}") };
        let standing = if standing.is_empty() { standing } else { format!("; {standing}") };
        parts.push(part(
            "rule",
            &rule.id,
            format!("{opening} THEN {conclusion}{standing}"),
            rule_facts(base, rule),
        ));
    }
    parts.extend(
        base.attributes
            .iter()
            .map(|own| part("attribute", &own.name, String::new(), attribute_facts(base, own))),
    );
    parts
}

fn rule_facts(base: &Definition, rule: &Rule) -> Vec<Option<Fact>> {
    let mut facts: Vec<_> = rule.conditions.iter().map(|own| condition_fact(base, own)).collect();
    facts.push(Some(conclusion_fact(base, rule)));
    let limits = sorted(rule.constrained_classes().map(|class| wording::constraint(base, rule, class)));
    facts.extend([
        fact("weight", number(rule.weight)).filter(|_| !base.gives_points()),
        rule.reliability.and_then(|reliability| fact("reliability", number(reliability))),
        fact("constraint", &limits).filter(|_| !limits.is_empty()),
        wording::stated(base, rule).and_then(|words| fact("statement", words)),
        fact("lock", "").filter(|_| rule.locked),
        fact("note", &rule.note).filter(|_| !rule.note.is_empty()),
    ]);
    facts
}

fn conclusion_fact(base: &Definition, rule: &Rule) -> Fact {
    let words = wording::conclusion(base, rule);
    if base.gives_points() {
        return Fact { field: "points".into(), words, identity: points_identity(base, &rule.points) };
    }
    let held = (0..base.classes.len()).filter(|&class| rule.upper[class] > 0.0);
    let numbers = |class: usize| [rule.lower[class], rule.belief[class], rule.upper[class]].map(number);
    let identity = sorted(held.map(|class| format!("{:?}{:?}", base.classes[class].name, numbers(class))));
    Fact { field: "beliefs".into(), words, identity }
}

fn points_identity(base: &Definition, points: &[Points]) -> String {
    let given = base.classes.iter().zip(points).filter(|(_, points)| !points.is_zero());
    sorted(
        given.map(|(class, it)| format!("{:?}{:?}", class.name, [it.lower, it.value, it.upper].map(number))),
    )
}

fn condition_fact(base: &Definition, condition: &Condition) -> Option<Fact> {
    let attribute = &base.attributes[condition.attribute];
    let weight =
        condition.weight.map(|weight| format!(", attribute weight {}", number(weight))).unwrap_or_default();
    let words = wording::phrase(base, condition) + &weight;
    let identity = match &condition.test {
        Test::Categories(members) => {
            let names = attribute.level_names();
            sorted(members.iter().map(|&member| format!("{:?}", names[member]))) + &weight
        }
        Test::Likeness { lower, upper } => format!("{words}{lower:?}{upper:?}"),
        _ => words.clone(),
    };
    Some(Fact { field: format!("condition on {}", attribute.name), words, identity })
}

fn attribute_facts(base: &Definition, attribute: &Attribute) -> Vec<Option<Fact>> {
    let mut facts = vec![
        fact("weight", number(attribute.weight)),
        attribute.cost.and_then(|cost| fact("cost", number(cost))),
    ];
    if let Some(not_known) = &attribute.not_known {
        let words = wording::class_points(base, &not_known.points);
        let identity = points_identity(base, &not_known.points);
        facts.push(Some(Fact { field: "when not known".into(), words, identity }));
        facts.push(not_known.gaps.and_then(|_| fact("gaps as evidence", "")));
    }
    let declared = wording::facts(base, attribute).into_iter().filter(|(kind, _)| *kind != "term");
    facts.extend(declared.map(|(kind, words)| fact(kind, words)));
    let meaning = |test| wording::test(&Attribute::new("", attribute.domain.clone()), test);
    facts.extend(attribute.terms.iter().map(|term| fact(format!("term {}", term.name), meaning(&term.test))));
    let summary = match &attribute.domain {
        Domain::Numeric { levels, quantiles, .. } => {
            facts.extend(
                levels.iter().map(|level| fact(format!("level {}", level.name), number(level.value))),
            );
            quantiles
                .get(quantiles.len() / 2)
                .map(|&middle| (format!("median {}", number(middle)), format!("{quantiles:?}")))
        }
        Domain::Categorical { categories, shares } => {
            facts.extend(categories.iter().map(|name| fact(format!("category {name}"), "")));
            let most = crate::infer::argmax(shares);
            let identity = sorted(categories.iter().zip(shares).map(|pair| format!("{pair:?}")));
            shares.get(most).map(|_| (format!("mostly {}", printable(&categories[most])), identity))
        }
    };
    // The distribution stands in for missing values, so a change in it can change answers.
    facts.push(summary.map(|(words, identity)| Fact {
        field: "training distribution".into(),
        words,
        identity,
    }));
    facts
}

fn sorted(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    items.sort();
    items.join("; ")
}
