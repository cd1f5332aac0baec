//! `irin rules`.

use std::path::PathBuf;

use irin::base::Rule;
use irin::{RuleBase, wording};
use serde_json::{Map, Value, json};

use crate::data::load_model;
use crate::failure::Result;
use crate::output::{Format, Output};
use crate::point_records;

/// Print a model's rules
#[derive(Debug, clap::Args)]
pub(crate) struct Rules {
    /// A model file
    model: PathBuf,
}

impl Rules {
    pub(crate) fn run(self, output: Output) -> Result {
        print_rules(&load_model(&self.model)?, output)
    }
}

pub(super) fn print_rules(base: &RuleBase, output: Output) -> Result {
    match output.format() {
        Format::Table => output.text(base),
        Format::Json if base.gives_points() => output.json(&point_records::as_json(base)),
        Format::Csv if base.gives_points() => {
            output.rows(&point_records::header(base), &point_records::as_cells(base))
        }
        Format::Json => output.json(&base.rules.iter().map(|rule| as_json(base, rule)).collect::<Vec<_>>()),
        Format::Csv => {
            let by_class = ["belief", "lower", "upper"]
                .into_iter()
                .flat_map(|group| base.classes.iter().map(move |class| format!("{group}_{}", class.name)));
            let last = ["weight", "reliability", "support", "precision", "locked", "note"].map(String::from);
            let header: Vec<String> =
                ["id".into(), "if".into()].into_iter().chain(by_class).chain(last).collect();
            output.rows(&header, &base.rules.iter().map(|rule| as_cells(base, rule)).collect::<Vec<_>>())
        }
    }
}

fn as_json(base: &RuleBase, rule: &Rule) -> Value {
    let by_class = |numbers: &[f64]| -> Map<String, Value> {
        base.classes.iter().zip(numbers).map(|(class, &number)| (class.name.clone(), number.into())).collect()
    };
    json!({
        "id": rule.id,
        "conditions": rule.conditions.iter().map(|own| wording::condition(base, own)).collect::<Vec<_>>(),
        "belief": by_class(&rule.belief),
        "lower": by_class(&rule.lower),
        "upper": by_class(&rule.upper),
        "weight": rule.weight,
        "reliability": rule.reliability,
        "support": rule.support.map(|support| support.rows),
        "precision": rule.support.map(|support| support.precision),
        "locked": rule.locked,
        "note": rule.note,
    })
}

fn as_cells(base: &RuleBase, rule: &Rule) -> Vec<String> {
    let beliefs = [&rule.belief, &rule.lower, &rule.upper].into_iter().flatten().copied().map(Some);
    let standing = [
        Some(rule.weight),
        rule.reliability,
        rule.support.map(|it| it.rows),
        rule.support.map(|it| it.precision),
    ];
    let numbers = beliefs.chain(standing).map(|number| number.map(wording::exact).unwrap_or_default());
    let first = [rule.id.clone(), wording::premise(base, rule)];
    first.into_iter().chain(numbers).chain([rule.locked.to_string(), rule.note.clone()]).collect()
}
