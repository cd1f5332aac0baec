//! The table that says what kind of thing a base predicts.

use super::node::{Node, Read};
use super::read_condition::ConditionReader;
use super::syntax::{key, list, string};
use super::write::condition;
use crate::Definition;
use crate::base::{NoiseFactor, NoiseSource, Outcome, Quantity, Scale};
use crate::edit::Names;
pub(super) use crate::edit::STEP;
use crate::wording::exact;

/// The outcome, without the noise factors, which need the attributes.
pub(super) fn read(outcome: &Node<'_>) -> Read<Outcome> {
    outcome.only("the outcome", &["kind", "scale", "never_below", "totals", "errors", "noise"])?;
    if outcome.required("kind", r#""number" or "grades""#)?.choice(&[("grades", true), ("number", false)])? {
        return outcome.only("an outcome of grades", &["kind"]).map(|()| Outcome::Grades);
    }
    let scales = [Scale::Linear, Scale::Doubling].map(|it| (it.name(), it));
    let errors = outcome.optional("errors", |list| list.items("a list of numbers"))?;
    Ok(Outcome::Number(Quantity {
        scale: outcome.optional("scale", |node| node.choice(&scales))?.unwrap_or_default(),
        never_below: outcome.optional("never_below", Node::number)?,
        totals: outcome.optional("totals", |node| node.pair(Node::number))?,
        errors: errors.iter().flatten().map(Node::number).collect::<Read<_>>()?,
        noise: Vec::new(),
    }))
}

pub(super) fn read_noise(outcome: &Node<'_>, base: &Definition) -> Read<Vec<NoiseFactor>> {
    const EXAMPLE: &str = "[{ total = [20, 60], times = 2 }, { if.depth = \"at least 300\", times = 1.5 }]";
    let attributes = Names::attributes(base);
    let factor = |node: &Node<'_>| {
        node.only("a noise factor", &["total", "if", "times"])?;
        let source = match (node.get("total"), &node.entries_of("if", EXAMPLE)?[..]) {
            (Some(total), []) => total.pair(Node::number).map(|(from, to)| NoiseSource::Total(from, to))?,
            (None, [entry]) => {
                NoiseSource::Input(ConditionReader::new(base, attributes.of_key(entry)?).read(entry)?)
            }
            _ => {
                return Err(
                    node.fault(format!("a noise factor has a total or one condition, as in {EXAMPLE}"))
                );
            }
        };
        Ok(NoiseFactor { source, times: node.required("times", "2")?.number()? })
    };
    outcome.optional("noise", |node| node.items(EXAMPLE))?.iter().flatten().map(factor).collect()
}

/// Each key with its value, as TOML. There are none for plain classes.
pub(super) fn keys(base: &Definition) -> Vec<(&'static str, String)> {
    let quantity = match &base.outcome {
        Outcome::Classes => return Vec::new(),
        Outcome::Grades => return vec![("kind", string("grades"))],
        Outcome::Number(quantity) => quantity,
    };
    let factor = |factor: &NoiseFactor| {
        let source = match &factor.source {
            &NoiseSource::Total(from, to) => format!("total = {}", list([from, to].map(exact))),
            NoiseSource::Input(own) => {
                let attribute = &base.attributes[own.attribute];
                format!("if.{} = {}", key(&attribute.name), condition(attribute, own))
            }
        };
        format!("{{ {source}, times = {} }}", exact(factor.times))
    };
    let mut keys = vec![("kind", string("number")), ("scale", string(quantity.scale.name()))];
    keys.extend(quantity.never_below.map(|least| ("never_below", exact(least))));
    keys.extend(quantity.totals.map(|(least, most)| ("totals", list([least, most].map(exact)))));
    keys.extend(
        (!quantity.errors.is_empty()).then(|| ("errors", list(quantity.errors.iter().map(|&it| exact(it))))),
    );
    keys.extend((!quantity.noise.is_empty()).then(|| ("noise", list(quantity.noise.iter().map(factor)))));
    keys
}
