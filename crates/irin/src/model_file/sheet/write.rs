//! From a definition to cells.

use super::{Cell, SECTIONS, WEIGHT, decode, encode};
use crate::Definition;
use crate::base::{Attribute, Combination, Condition, Domain, Found, Points, Rule, StatedKind};
use crate::edit::STEP;
use crate::model_file::syntax::{list, string};
use crate::model_file::{condition_from_text, records, write};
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
    let attributes = base.attributes.iter().map(|own| attribute(base, own)).collect();
    let shares = base.classes.iter().filter_map(|it| Some(vec![text(&it.name), Cell::Number(it.share?)]));
    let bodies = [
        classes.collect(),
        attributes,
        levels,
        categories,
        terms(base),
        knowledge(base),
        not_known(base),
        gaps(base),
        shares.collect(),
        settings(base),
    ];
    for ((title, headings), body) in SECTIONS.into_iter().zip(bodies).filter(|(_, body)| !body.is_empty()) {
        let headings = headings.iter().filter(|&&heading| heading != WEIGHT || !base.gives_points());
        let headings = headings.map(|&heading| Cell::Heading(heading.into())).collect();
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

fn points_interval(points: Points) -> Cell {
    if points.lower < points.upper {
        Cell::Text(write::ends(points.lower, points.upper))
    } else {
        Cell::Empty
    }
}

fn found(found: Option<Found>) -> Cell {
    found.map_or(Cell::Empty, |found| Cell::Text(wording::refits(found)))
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
    let (ends, gives_points) = (base.combination == Combination::Ends, base.gives_points());
    let (least, most) = if gives_points { (f64::NEG_INFINITY, f64::INFINITY) } else { (0.0, 1.0) };

    column("rule".into(), true, &|rule| text(&rule.id));
    for (position, attribute) in base.mentioned() {
        column(format!("if {}", encode(&attribute.name)), true, &|rule| {
            rule.conditions
                .iter()
                .find(|it| it.attribute == position)
                .map_or(Cell::Empty, |it| condition(base, it))
        });
    }
    // With grades, a rule fills in the step or else each grade.
    let figures = || base.has_grades().then(|| (1, STEP.into())).into_iter().chain(classes());
    let has = |rule: &Rule, name: &str| {
        !gives_points || base.figures(&rule.points).iter().any(|(own, _)| encode(own) == name)
    };
    for (class, name) in figures().filter(|_| gives_points) {
        let always = base.scored_class().is_some();
        column(format!("points {name}"), !always, &|rule| {
            number(Some(rule.points[class].value).filter(|&it| has(rule, &name) && (it != 0.0 || always)))
        });
    }
    for (kind, heading) in [(StatedKind::Rate, "rate"), (StatedKind::Belief, "typed belief")] {
        for (class, name) in classes() {
            column(format!("{heading} {name}"), false, &|rule| {
                number(rule.stated.filter(|it| (it.kind, it.class) == (kind, class)).map(|it| it.value))
            });
        }
    }
    for (class, name) in classes().filter(|_| !gives_points) {
        column(format!("then {name}"), true, &|rule| {
            if ends {
                interval(rule.lower[class], rule.upper[class])
            } else {
                interval(rule.belief[class], rule.belief[class])
            }
        });
    }
    if !gives_points {
        column(WEIGHT.into(), true, &|rule| Cell::Number(rule.weight));
        column("reliability".into(), true, &|rule| number(rule.reliability));
    }
    column("locked".into(), true, &|rule| if rule.locked { text("yes") } else { Cell::Empty });
    column("note".into(), true, &|rule| if rule.note.is_empty() { Cell::Empty } else { text(&rule.note) });
    for (class, name) in figures() {
        let limited = |rule: &Rule| !base.has_grades() || (name == STEP) != rule.conditions.is_empty();
        column(format!("at least {name}"), false, &|rule| {
            number(Some(rule.limits(class).0).filter(|&it| it > least && limited(rule)))
        });
        column(format!("at most {name}"), false, &|rule| {
            number(Some(rule.limits(class).1).filter(|&it| it < most && limited(rule)))
        });
    }
    for (class, name) in figures().filter(|_| !ends) {
        column(format!("interval {name}"), false, &|rule| match rule.points.get(class) {
            Some(_) if !has(rule, &name) => Cell::Empty,
            Some(&points) => points_interval(points),
            None if rule.lower[class] == rule.upper[class] => Cell::Empty,
            None => interval(rule.lower[class], rule.upper[class]),
        });
    }
    column("found".into(), false, &|rule| found(rule.found));
    column("rows".into(), false, &|rule| number(rule.support.map(|support| support.rows)));
    column("precision".into(), false, &|rule| number(rule.support.map(|support| support.precision)));
    column("order".into(), false, &order);
    rows
}

/// A condition in its printed words if they read back exactly, and otherwise as the model file has it.
fn condition(base: &Definition, condition: &Condition) -> Cell {
    let attribute = &base.attributes[condition.attribute];
    let words = wording::phrase(base, condition);
    let exact = encode(&words) == words
        && condition_from_text(base, condition.attribute, &words).as_ref() == Ok(condition);
    if exact { Cell::Text(words) } else { as_in_the_file(write::condition(attribute, condition)) }
}

/// A list or a table stands as it is, and a name as any other text.
fn as_in_the_file(written: String) -> Cell {
    Cell::Text(if written.starts_with('"') { encode(&decode(&written)) } else { written })
}

/// The order of a rule's conditions among its filled cells, unless it is from left to right. Matches are
/// multiplied in that order, so it decides the last bit of an answer.
fn order(rule: &Rule) -> Cell {
    let attributes: Vec<usize> = rule.conditions.iter().map(|condition| condition.attribute).collect();
    let rank = |own: &usize| attributes.iter().filter(|other| *other <= own).count().to_string();
    if attributes.is_sorted() { Cell::Empty } else { Cell::Text(list(attributes.iter().map(rank))) }
}

fn attribute(base: &Definition, attribute: &Attribute) -> Vec<Cell> {
    let mut row = vec![text(&attribute.name)];
    row.extend((!base.gives_points()).then_some(Cell::Number(attribute.weight)));
    row.extend([number(attribute.cost), number(attribute.importance)]);
    if let Domain::Numeric { range, quantiles, .. } = &attribute.domain {
        row.push(range.map_or(Cell::Empty, |(least, most)| Cell::Text(list([least, most].map(exact)))));
        row.extend((!quantiles.is_empty()).then(|| Cell::Text(list(quantiles.iter().copied().map(exact)))));
    }
    row
}

fn terms(base: &Definition) -> Vec<Vec<Cell>> {
    let terms = base
        .attributes
        .iter()
        .flat_map(|attribute| attribute.terms.iter().map(move |term| (attribute, term)));
    terms
        .map(|(own, term)| {
            vec![text(&own.name), text(&term.name), as_in_the_file(write::test(own, &term.test))]
        })
        .collect()
}

fn knowledge(base: &Definition) -> Vec<Vec<Cell>> {
    let flag = |set: bool| if set { text("yes") } else { Cell::Empty };
    let row = |own: &Attribute| {
        let class = own.trend.and_then(|it| it.class).map(|class| text(&base.classes[class].name));
        let end = |end: f64| if end.is_finite() { exact(end) } else { String::new() };
        let possible =
            own.possible.map(|it| Cell::Text(format!("{}..{}", end(it.at_least), end(it.at_most))));
        let [trend, class, possible] =
            [own.trend.map(|it| text(it.trend.name())), class, possible].map(|it| it.unwrap_or(Cell::Empty));
        vec![text(&own.name), trend, class, flag(own.ordered), possible, flag(own.spread)]
    };
    base.attributes.iter().map(row).filter(|row| row[1..].iter().any(|cell| *cell != Cell::Empty)).collect()
}

fn not_known(base: &Definition) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for attribute in &base.attributes {
        let Some(not_known) = &attribute.not_known else { continue };
        // Points that are all 0 still take the place of the attribute's rules, so they need a row.
        let (figures, all_zero) =
            (base.figures(&not_known.points), not_known.points.iter().all(|it| it.is_zero()));
        let given = figures
            .iter()
            .filter(|it| !not_known.points[it.1].is_zero() || (all_zero && it.1 == figures[0].1));
        rows.extend(given.map(|&(name, class)| {
            let points = not_known.points[class];
            vec![text(&attribute.name), text(name), Cell::Number(points.value), points_interval(points)]
        }));
    }
    rows
}

fn gaps(base: &Definition) -> Vec<Vec<Cell>> {
    let row = |attribute: &Attribute| {
        let gaps = attribute.not_known.as_ref()?.gaps?;
        Some(vec![text(&attribute.name), Cell::Number(gaps.rows), found(gaps.found)])
    };
    base.attributes.iter().filter_map(row).collect()
}

fn settings(base: &Definition) -> Vec<Vec<Cell>> {
    let mut rows = vec![
        vec![text("format"), Cell::Number(base.format() as f64)],
        vec![text("target"), text(&base.target)],
        vec![text("activation"), text(base.activation.name())],
        vec![text("combination"), text(base.combination.name())],
    ];
    rows.extend(base.positive.map(|class| vec![text("positive"), text(&base.classes[class].name)]));
    rows.extend(
        base.trained_on.map(|trained| vec![text("trained_on"), Cell::Text(write::trained_on(trained))]),
    );
    rows.extend(write::earlier_tables(base).map(|tables| vec![text("earlier_tables"), Cell::Text(tables)]));
    for ((_, label), entries) in records::TABLES.into_iter().zip(records::entries(base)) {
        for (name, value) in entries {
            let value = value.parse().map_or(Cell::Text(value), Cell::Number);
            rows.push(vec![Cell::Text(format!("{label} {}", encode(name))), value]);
        }
    }
    for (name, values) in &base.reading {
        let values = list(values.iter().map(|value| string(value)));
        rows.push(vec![Cell::Text(format!("reading {}", encode(name))), Cell::Text(values)]);
    }
    rows
}
