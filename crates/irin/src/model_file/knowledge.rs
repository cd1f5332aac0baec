//! The keys of an attribute that say what is known of it beforehand.

use super::node::{Node, Read};
use super::syntax::{string, table};
use crate::Definition;
use crate::base::{Attribute, Monotone, Possible, Trend};
use crate::edit::Names;
use crate::wording::exact;

pub(super) const KEYS: [&str; 4] = ["trend", "ordered", "possible", "spread"];

/// Gives an attribute what its table declares. `base` has the classes.
pub(super) fn read(base: &Definition, node: &Node<'_>, attribute: &mut Attribute) -> Read<()> {
    attribute.trend = node.optional("trend", |node| trend(base, node))?;
    attribute.ordered = node.optional("ordered", Node::flag)?.unwrap_or_default();
    attribute.possible = node.optional("possible", possible)?;
    attribute.spread = node.optional("spread", Node::flag)?.unwrap_or_default();
    Ok(())
}

fn trend(base: &Definition, node: &Node<'_>) -> Read<Monotone> {
    let direction = |node: &Node<'_>| node.choice(&[Trend::Rising, Trend::Falling].map(|it| (it.name(), it)));
    if !node.is_table() {
        return Ok(Monotone { class: base.positive, trend: direction(node)? });
    }
    match &node.entries("")?[..] {
        [only] => Ok(Monotone { class: Some(Names::classes(base).of_key(only)?), trend: direction(only)? }),
        _ => Err(node.fault(r#"a trend is of one class, as in trend = { died = "rising" }"#)),
    }
}

fn possible(node: &Node<'_>) -> Read<Possible> {
    if node.is_list() {
        return node.pair(Node::number).map(|(at_least, at_most)| Possible { at_least, at_most });
    }
    let words = node.text().ok().and_then(|words| words.parse().ok());
    words.ok_or_else(|| node.expected(r#"two numbers in brackets, or words such as "at least 0""#))
}

/// Each key that an attribute needs, with its value.
pub(super) fn written(base: &Definition, attribute: &Attribute) -> Vec<(&'static str, String)> {
    let trend = attribute.trend.map(|own| match own.class {
        Some(class) => table([(&*base.classes[class].name, string(own.trend.name()))]),
        None => string(own.trend.name()),
    });
    let possible = attribute.possible.map(|Possible { at_least, at_most }| match (at_least, at_most) {
        (f64::NEG_INFINITY, _) => string(&format!("at most {}", exact(at_most))),
        (_, f64::INFINITY) => string(&format!("at least {}", exact(at_least))),
        _ => super::write::ends(at_least, at_most),
    });
    let flag = |set: bool| set.then(|| "true".into());
    let values = [trend, flag(attribute.ordered), possible, flag(attribute.spread)];
    KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
}
