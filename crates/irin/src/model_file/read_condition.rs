//! One condition, as a model file gives it or in the words in which it is printed.

use toml_edit::Value;

use super::node::{Node, Read};
use super::syntax;
use crate::Definition;
use crate::base::{Attribute, Condition, Domain, NamedCondition, Test, Trapezoid};
use crate::edit::{Names, Threshold};
use crate::wording::{Series, parse_range, parse_series, printable};

const RANGES: &str = r#"thresholds such as "at least 25" or { from = 90, fully_from = 185 }"#;

/// A condition on the attribute at `position`, from a name, from words, or from a TOML list or table.
pub(crate) fn condition_from_text(
    base: &Definition,
    position: usize,
    text: &str,
) -> Result<Condition, String> {
    let reader = ConditionReader::new(base, position);
    let is_name = reader.levels.get(text).is_some() || reader.term(text).is_some();
    let structured = (!is_name).then(|| syntax::structure(text)).flatten();
    let value = structured.unwrap_or_else(|| Value::from(text));
    reader.read(&Node::detached(&reader.attribute.name, &value)).map_err(|fault| fault.problem)
}

/// Reads conditions on one attribute.
pub(super) struct ConditionReader<'b> {
    position: usize,
    attribute: &'b Attribute,
    levels: Names<'b>,
}

impl<'b> ConditionReader<'b> {
    pub fn new(base: &'b Definition, position: usize) -> Self {
        let attribute = &base.attributes[position];
        Self { position, attribute, levels: Names::levels(attribute) }
    }

    pub fn read(&self, entry: &Node<'_>) -> Read<Condition> {
        if !entry.is_table() {
            return Ok(Condition::new(self.position, self.named(entry)?));
        }
        let thresholds = Threshold::ALL.map(Threshold::key);
        entry.only("a condition", &[&thresholds[..], &["is", "like", "weight"]].concat())?;
        let test = match (trapezoid(entry)?, entry.get("is"), entry.get("like")) {
            (Some(shape), None, None) => Test::Trapezoid(shape),
            (None, Some(names), None) => self.named(&names)?,
            (None, None, Some(like)) => self.likeness(&like)?,
            _ => {
                return Err(entry.fault(format!(
                    "the condition on {:?} needs just one of: thresholds ({}), is, like",
                    entry.name,
                    thresholds.join(", ")
                )));
            }
        };
        Ok(Condition { attribute: self.position, test, weight: entry.optional("weight", Node::number)? })
    }

    /// The conditions that an attribute's table names.
    pub fn terms(&self, attribute: &Node<'_>) -> Read<Vec<NamedCondition>> {
        let term = |entry: &Node<'_>| match entry.get("weight") {
            Some(weight) => Err(weight.fault("a term has no weight; give that in the rule's condition")),
            None => Ok(NamedCondition { name: entry.name.into(), test: self.read(entry)?.test }),
        };
        attribute
            .entries_of("terms", "{ raised = { from = 100, fully_from = 126 } }")?
            .iter()
            .map(term)
            .collect()
    }

    fn term(&self, name: &str) -> Option<&'b Test> {
        self.attribute.terms.iter().find(|term| term.name == name).map(|term| &term.test)
    }

    /// The words inside "raised (at least 100)", which is how a term is printed.
    fn meaning<'t>(&self, words: &'t str) -> Option<&'t str> {
        let inside =
            |name: &str| words.strip_prefix(&*printable(name))?.strip_prefix(" (")?.strip_suffix(')');
        let mut terms = self.attribute.terms.iter().filter(|_| self.levels.get(words).is_none());
        terms.find_map(|term| inside(&term.name))
    }

    /// A test given by names or in words. A name always means itself, whatever else it could be read as.
    fn named(&self, node: &Node<'_>) -> Read<Test> {
        let find = |name: &str| self.levels.find(name).map_err(|problem| node.fault(problem));
        if let Some(test) = node.text().ok().and_then(|name| self.term(name)) {
            return Ok(test.clone());
        }
        let words = node.text().ok().map(|words| self.meaning(words).unwrap_or(words));
        let Domain::Numeric { levels, .. } = &self.attribute.domain else {
            let Series { names, excluded } = match words {
                Some(words) if self.levels.get(words).is_none() => parse_series(words),
                Some(name) => Series { names: vec![name.into()], excluded: false },
                None => Series { names: node.texts()?, excluded: false },
            };
            let named: Vec<usize> = names.iter().map(|name| find(name)).collect::<Read<_>>()?;
            return Ok(Test::Categories(if excluded { self.attribute.other_levels(&named) } else { named }));
        };
        match (words.and_then(|name| self.levels.get(name)), words.and_then(parse_range), words) {
            (Some(level), _, _) => Ok(Test::Level(level)),
            (None, Some(shape), _) => Ok(Test::Trapezoid(shape)),
            (None, None, Some(name)) if !self.attribute.terms.is_empty() => {
                let terms = self.attribute.terms.iter().map(|term| term.name.as_str());
                let names: Vec<_> =
                    terms.chain(self.attribute.level_names()).map(|it| format!("{it:?}")).collect();
                Err(node.fault(format!(
                    "{name:?} is not a term of {:?}; choose from {}, or give {RANGES}",
                    self.attribute.name,
                    names.join(", ")
                )))
            }
            _ if levels.is_empty() => Err(node.expected(&format!("{RANGES}, as it has no levels"))),
            (None, None, Some(name)) => find(name).map(Test::Level),
            (None, None, None) => Err(node.expected(&format!("one level's name in quotes, or {RANGES}"))),
        }
    }

    fn likeness(&self, node: &Node<'_>) -> Read<Test> {
        let mut lower = vec![0.0; self.attribute.level_count()];
        let mut upper = lower.clone();
        for entry in node.entries("{ Low = [0.1, 0.2], High = [0.8, 0.9] }")? {
            let level = self.levels.of_key(&entry)?;
            (lower[level], upper[level]) = entry.interval()?;
        }
        Ok(Test::Likeness { lower, upper })
    }
}

fn trapezoid(entry: &Node<'_>) -> Read<Option<Trapezoid>> {
    let [from, fully_from, fully_to, to] = Threshold::ALL.map(|it| entry.optional(it.key(), Node::number));
    // A side with one threshold is sharp.
    let side = |first: Option<f64>, second: Option<f64>| first.or(second).zip(second.or(first));
    let shape = Trapezoid { rise: side(from?, fully_from?), fall: side(fully_to?, to?) };
    Ok(Some(shape).filter(|shape| *shape != Trapezoid::default()))
}
