//! A rule base as an ONNX model, which gives its probabilities without this library.
//!
//! There is one input for each attribute that the base uses, with that attribute's name: a vector of
//! `double`, where NaN is missing, or of `string`, where anything but a known category is missing. The outputs
//! are `probabilities`, rows by classes, and `prediction`, the name of each row's class of least expected cost. A
//! base that predicts a number has only `prediction`, which is its estimate.

mod combine;
mod graph;
mod matches;
mod points;
mod proto;
mod rules;

use std::path::Path;

use irin::RuleBase;
use irin::base::{Attribute, Domain};
use prost::Message;

use self::graph::Graph;
use self::matches::Feed;
use self::proto::{Element, Entry};
use self::rules::Voices;
use crate::export::costs_by_decision;
use crate::{Error, Result, write_file};

/// Protocol Buffers end at 2 GiB, and each number takes 8 bytes.
const MOST_NUMBERS: usize = 200_000_000;

/// Why a rule base has no ONNX model.
#[derive(Debug, thiserror::Error)]
#[error("cannot export {0} to ONNX")]
pub struct Refusal(String);

/// Whether a path's extension is `.onnx`.
pub fn is_onnx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("onnx"))
}

/// Writes a base's ONNX model.
///
/// # Errors
/// As [`encode`], and if the file cannot be written.
pub fn write(base: &RuleBase, path: &Path) -> Result<()> {
    write_file(path, encode(base).map_err(|refusal| Error::content(path.display(), refusal))?)
}

/// The bytes of a base's ONNX model.
///
/// # Errors
/// A base with nothing to take as input, or too large for the format.
pub fn encode(base: &RuleBase) -> Result<Vec<u8>, Refusal> {
    let inputs = inputs(base)?;
    let graph = Graph::reserving(inputs.iter().map(|(_, attribute)| attribute.name.clone()));
    let feeds: Vec<_> =
        inputs.iter().map(|&(position, it)| (position, Feed::new(&graph, base, it))).collect();
    let classes: Vec<String> = base.classes.iter().map(|class| class.name.clone()).collect();
    let mut metadata = vec![Entry { key: "target".into(), value: base.target.clone() }];
    if let Some(quantity) = base.quantity() {
        let estimates = points::estimates(points::scores(&graph, base, &feeds), quantity);
        graph.output("prediction", estimates, Element::Double, None);
        return Ok(graph.into_model(metadata).encode_to_vec());
    }
    let probabilities = match base.gives_points() {
        true => points::probabilities(points::scores(&graph, base, &feeds)),
        false => combine::probabilities(&graph, base, &Voices::new(&graph, base, &feeds)),
    };
    metadata.push(Entry { key: "classes".into(), value: serde_json::json!(classes).to_string() });
    graph.output("probabilities", probabilities.apply("Transpose"), Element::Double, Some(classes.len()));
    let merits = costs_by_decision(base).map_or(probabilities, |costs| {
        graph.numbers(&[classes.len(); 2], costs.concat()).with("MatMul", probabilities).apply("Neg")
    });
    let prediction = graph.strings(classes).gather(0, merits.argmax());
    graph.output("prediction", prediction, Element::String, None);
    Ok(graph.into_model(metadata).encode_to_vec())
}

/// The attributes that become inputs, with their positions.
fn inputs(base: &RuleBase) -> Result<Vec<(usize, &Attribute)>, Refusal> {
    let mut inputs: Vec<_> = base.mentioned().collect();
    if inputs.is_empty() {
        // Even a constant answer needs one input, to count the rows by.
        inputs.extend(base.attributes.iter().enumerate().find(|(_, it)| width(it) > 0));
    }
    if inputs.is_empty() {
        return Err(Refusal("a rule base with no attribute to take as input".into()));
    }
    let conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
    let in_tests: usize = conditions.map(|it| 2 * width(&base.attributes[it.attribute])).sum();
    let numbers = in_tests + base.rules.len() * (3 * inputs.len() + 2 * base.classes.len());
    if numbers > MOST_NUMBERS {
        return Err(Refusal(format!("a rule base of {numbers} numbers (the limit is {MOST_NUMBERS})")));
    }
    Ok(inputs)
}

/// At least half of the numbers that one test on an attribute takes.
fn width(attribute: &Attribute) -> usize {
    attribute.level_count() + if matches!(attribute.domain, Domain::Numeric { .. }) { 3 } else { 0 }
}
