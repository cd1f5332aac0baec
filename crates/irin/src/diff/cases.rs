//! The cases that a rule matches: rows of a table, or one made for the purpose.

use super::doubts::visit_matches;
use crate::base::{Attribute, Domain, Rule, Test};
use crate::infer::argmax;
use crate::{Column, Definition, Result, RuleBase, Table, Value};

/// Each row that the rule at this position matches, with its match.
pub(crate) fn matching_rows(base: &RuleBase, rule: usize, table: &Table<'_>) -> Result<Vec<(usize, f64)>> {
    let mut rows = Vec::new();
    visit_matches(base, table, |own, row, matched| {
        rows.extend((own == rule && matched > 1e-9).then_some((row, matched)));
    })?;
    Ok(rows)
}

/// One case that fully matches a rule of `base`, with nothing else known. `other` can read it too.
pub(crate) fn example_case(base: &Definition, rule: &Rule, other: &Definition) -> Result<Table<'static>> {
    let mut cells = vec![Value::Missing; base.attributes.len()];
    for condition in &rule.conditions {
        cells[condition.attribute] = example_value(&base.attributes[condition.attribute], &condition.test);
    }
    let own = base.attributes.iter().zip(cells);
    let is_new = |attribute: &&Attribute| base.attributes.iter().all(|own| own.name != attribute.name);
    let others =
        other.mentioned().map(|(_, attribute)| attribute).filter(is_new).map(|it| (it, Value::Missing));
    Table::new(own.chain(others).map(|(attribute, cell)| (&attribute.name, Column::Values(vec![cell]))))
}

/// The most usual value that fully matches a test, as far as the training distribution says.
fn example_value(attribute: &Attribute, test: &Test) -> Value {
    let level = |level: usize| Value::Category(attribute.level_names()[level].into());
    match (test, &attribute.domain) {
        (&Test::Level(own), _) => level(own),
        (Test::Likeness { upper, .. }, _) => level(argmax(upper)),
        (Test::Categories(members), Domain::Categorical { shares, .. }) if !shares.is_empty() => {
            level(members[argmax(&members.iter().map(|&member| shares[member]).collect::<Vec<_>>())])
        }
        (Test::Categories(members), _) => level(members[0]),
        (Test::Trapezoid(shape), domain) => {
            let quantiles = if let Domain::Numeric { quantiles, .. } = domain { &quantiles[..] } else { &[] };
            let matching: Vec<f64> = quantiles.iter().copied().filter(|&it| shape.at(it) == 1.0).collect();
            let edge = shape.rise.map(|(_, full)| full).or(shape.fall.map(|(full, _)| full));
            let value = matching.get(matching.len() / 2).copied().or(edge).unwrap_or_default();
            Value::Number(attribute.possible.map_or(value, |it| value.clamp(it.at_least, it.at_most)))
        }
    }
}
