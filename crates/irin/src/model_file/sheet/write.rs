//! From a definition to cells.

use super::{Cell, SECTIONS, decode, encode};
use crate::Definition;
use crate::base::{Attribute, Combination, Condition, Domain, Rule};
use crate::model_file::syntax::{list, string};
use crate::model_file::{condition_from_text, write};
use crate::wording::{self, exact};

/// The sections that declare all but the rules. They follow the [`rule_rows`], below or on another worksheet.
pub fn declaration_rows(base: &Definition) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    let classes = base.classes.iter().map(|class| vec![text(&class.name), number(class.utility)]);
    let (mut levels, mut categories) = (Vec::new(), Vec::new());
    for attribute in &base.attributes {
        let row = |name: &str, value| vec![text(&attribute.name), text(name), number(value)];
        match &attribute.domain {
            Domain::Numeric { levels: own, .. } => {
                levels.extend(own.iter().map(|it| row(&it.name, Some(it.value))))
            }
            Domain::Categorical { categories: own, shares } => {
                categories
                    .extend(own.iter().enumerate().map(|(at, name)| row(name, shares.get(at).copied())));
            }
        }
    }
    let attributes = base.attributes.iter().map(attribute).collect();
    let bodies = [classes.collect(), attributes, levels, categories, settings(base)];
    for ((title, headings), body) in SECTIONS.into_iter().zip(bodies).filter(|(_, body)| !body.is_empty()) {
        let headings = headings.iter().map(|&heading| Cell::Heading(heading.into())).collect();
        rows.extend((!rows.is_empty()).then(Vec::new));
        rows.extend([vec![Cell::Heading(title.into())], headings]);
        rows.extend(body);
    }
    rows
}

fn text(text: &str) -> Cell {
    Cell::Text(encode(text))
}

fn number(number: Option<f64>) -> Cell {
    number.map_or(Cell::Empty, Cell::Number)
}

fn interval(lower: f64, upper: f64) -> Cell {
    if lower == upper {
        number(Some(lower).filter(|&it| it > 0.0))
    } else {
        Cell::Text(write::ends(lower, upper))
    }
}

/// A row of headings, and then a row for each rule.
pub fn rule_rows(base: &Definition) -> Vec<Vec<Cell>> {
    let mut rows = vec![Vec::new(); 1 + base.rules.len()];
    // A column that every rule leaves empty is left out, unless people will want to fill it in.
    let mut column = |heading: String, wanted: bool, cell: &dyn Fn(&Rule) -> Cell| {
        let cells: Vec<Cell> = base.rules.iter().map(cell).collect();
        if wanted || cells.iter().any(|cell| *cell != Cell::Empty) {
            rows.iter_mut()
                .zip([Cell::Heading(heading)].into_iter().chain(cells))
                .for_each(|(row, cell)| row.push(cell));
        }
    };
    let classes = || base.classes.iter().map(|class| encode(&class.name)).enumerate();
    let ends = base.combination == Combination::Ends;

    column("rule".into(), true, &|rule| text(&rule.id));
    for (position, attribute) in base.mentioned() {
        column(format!("if {}", encode(&attribute.name)), true, &|rule| {
            rule.conditions
                .iter()
                .find(|it| it.attribute == position)
                .map_or(Cell::Empty, |it| condition(base, it))
        });
    }
    for (class, name) in classes() {
        column(format!("then {name}"), true, &|rule| {
            if ends {
                interval(rule.lower[class], rule.upper[class])
            } else {
                interval(rule.belief[class], rule.belief[class])
            }
        });
    }
    column("weight".into(), true, &|rule| Cell::Number(rule.weight));
    column("reliability".into(), true, &|rule| number(rule.reliability));
    column("locked".into(), true, &|rule| if rule.locked { text("yes") } else { Cell::Empty });
    column("note".into(), true, &|rule| if rule.note.is_empty() { Cell::Empty } else { text(&rule.note) });
    for (class, name) in classes() {
        column(format!("at least {name}"), false, &|rule| {
            number(Some(rule.limits(class).0).filter(|&it| it > 0.0))
        });
        column(format!("at most {name}"), false, &|rule| {
            number(Some(rule.limits(class).1).filter(|&it| it < 1.0))
        });
    }
    for (class, name) in classes().filter(|_| !ends) {
        column(format!("interval {name}"), false, &|rule| match (rule.lower[class], rule.upper[class]) {
            (lower, upper) if lower == upper => Cell::Empty,
            (lower, upper) => interval(lower, upper),
        });
    }
    column("rows".into(), false, &|rule| number(rule.support.map(|support| support.rows)));
    column("precision".into(), false, &|rule| number(rule.support.map(|support| support.precision)));
    column("order".into(), false, &order);
    rows
}

/// A condition in its printed words if they read back exactly, and otherwise as the model file has it.
fn condition(base: &Definition, condition: &Condition) -> Cell {
    let attribute = &base.attributes[condition.attribute];
    let words = wording::test(attribute, &condition.test);
    let exact = encode(&words) == words
        && condition_from_text(base, condition.attribute, &words).as_ref() == Ok(condition);
    let written = if exact { words } else { write::condition(attribute, condition) };
    Cell::Text(if written.starts_with('"') { encode(&decode(&written)) } else { written })
}

/// The order of a rule's conditions among its filled cells, unless it is from left to right. Matches are
/// multiplied in that order, so it decides the last bit of an answer.
fn order(rule: &Rule) -> Cell {
    let attributes: Vec<usize> = rule.conditions.iter().map(|condition| condition.attribute).collect();
    let rank = |own: &usize| attributes.iter().filter(|other| *other <= own).count().to_string();
    if attributes.is_sorted() { Cell::Empty } else { Cell::Text(list(attributes.iter().map(rank))) }
}

fn attribute(attribute: &Attribute) -> Vec<Cell> {
    let mut row = vec![
        text(&attribute.name),
        Cell::Number(attribute.weight),
        number(attribute.cost),
        number(attribute.importance),
    ];
    if let Domain::Numeric { range, quantiles, .. } = &attribute.domain {
        row.push(range.map_or(Cell::Empty, |(least, most)| Cell::Text(list([least, most].map(exact)))));
        row.extend((!quantiles.is_empty()).then(|| Cell::Text(list(quantiles.iter().copied().map(exact)))));
    }
    row
}

fn settings(base: &Definition) -> Vec<Vec<Cell>> {
    let mut rows = vec![
        vec![text("format"), Cell::Number(base.format() as f64)],
        vec![text("target"), text(&base.target)],
        vec![text("activation"), text(base.activation.name())],
        vec![text("combination"), text(base.combination.name())],
    ];
    rows.extend(
        base.trained_on.map(|trained| vec![text("trained_on"), Cell::Text(write::trained_on(trained))]),
    );
    for (name, values) in &base.reading {
        let values = list(values.iter().map(|value| string(value)));
        rows.push(vec![Cell::Text(format!("reading {}", encode(name))), Cell::Text(values)]);
    }
    rows
}
