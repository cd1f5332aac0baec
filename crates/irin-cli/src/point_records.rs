//! The page of a base that gives points, as one record for each rule and each "not known".

use irin::RuleBase;
use irin::base::{Found, Outcome, Points, Rule};
use irin::edit::STEP;
use irin::wording::{self, Entry, exact};
use serde_json::{Map, Value, json};

/// A figure's name, and how to take it from a class's points.
type Field = (&'static str, fn(Points) -> f64);

const FIELDS: [Field; 3] = [("points", |it| it.value), ("lower", |it| it.lower), ("upper", |it| it.upper)];

struct Record<'b> {
    /// `None` for a value that is not known.
    rule: Option<&'b Rule>,
    conditions: Vec<String>,
    /// Its points, each by the name of its class or as the step of grades.
    figures: Vec<(&'b str, Points)>,
    found: Option<Found>,
    support: Option<f64>,
    precision: Option<f64>,
}

impl<'b> Record<'b> {
    fn of_rule(base: &'b RuleBase, rule: &'b Rule) -> Self {
        let named = base.figures(&rule.points).into_iter();
        Self {
            rule: Some(rule),
            conditions: rule.conditions.iter().map(|own| wording::whole_condition(base, own)).collect(),
            figures: named.map(|(name, class)| (name, rule.points[class])).collect(),
            found: None,
            support: rule.support.map(|it| it.rows),
            precision: rule.support.filter(|_| base.outcome == Outcome::Classes).map(|it| it.precision),
        }
    }

    fn of_entry(base: &'b RuleBase, entry: Entry) -> Self {
        let points = |class| entry.points.iter().find(|it| it.position == class).map(|it| it.points);
        let step = [(STEP, 1)].into_iter().filter(|_| base.has_grades());
        let named = step.chain(classes(base).filter(|_| !base.has_grades()));
        let figures = named.map(|(name, class)| (name, points(class).unwrap_or_default())).collect();
        let words = entry.conditions.iter().map(|own| format!("{} {}", own.attribute, own.words));
        match entry.position {
            Some(position) => {
                Self { figures, found: entry.found, ..Self::of_rule(base, &base.rules[position]) }
            }
            None => Self {
                rule: None,
                conditions: words.collect(),
                figures,
                found: entry.found,
                support: entry.rows,
                precision: None,
            },
        }
    }
}

/// In the order of the page. That has the starts of grades in its table of totals, and here they come first.
fn records(base: &RuleBase) -> Vec<Record<'_>> {
    let Some(page) = base.scorecard() else { return Vec::new() };
    let starts = base.rules.iter().filter(|rule| base.has_grades() && rule.conditions.is_empty());
    let own = page.attributes.into_iter().flat_map(|group| group.rules.into_iter().chain([group.not_known]));
    let entries = page.start.into_iter().chain(own).chain(page.together);
    starts
        .map(|rule| Record::of_rule(base, rule))
        .chain(entries.map(|it| Record::of_entry(base, it)))
        .collect()
}

/// The classes that points speak of, with their positions.
fn classes(base: &RuleBase) -> impl Iterator<Item = (&str, usize)> {
    base.classes_with_points().map(|class| (base.classes[class].name.as_str(), class))
}

/// The names of all the records' figures.
fn figure_names(base: &RuleBase) -> Vec<&str> {
    let step = base.has_grades().then_some(STEP);
    step.into_iter().chain(classes(base).map(|(name, _)| name).filter(|&name| Some(name) != step)).collect()
}

pub(crate) fn as_json(base: &RuleBase) -> Vec<Value> {
    let as_json = |record: &Record<'_>| {
        let [points, lower, upper] = FIELDS.map(|(_, field)| -> Map<String, Value> {
            record.figures.iter().map(|&(name, points)| (name.into(), field(points).into())).collect()
        });
        json!({
            "id": record.rule.map(|rule| &rule.id),
            "conditions": record.conditions,
            "points": points,
            "lower": lower,
            "upper": upper,
            "found": record.found.map(|it| it.times),
            "refits": record.found.map(|it| it.of),
            "support": record.support,
            "precision": record.precision,
            "locked": record.rule.is_some_and(|rule| rule.locked),
            "note": record.rule.map_or("", |rule| &rule.note),
        })
    };
    records(base).iter().map(as_json).collect()
}

pub(crate) fn header(base: &RuleBase) -> Vec<String> {
    let by_class = FIELDS
        .iter()
        .flat_map(|(group, _)| figure_names(base).into_iter().map(move |name| format!("{group}_{name}")));
    let last = ["found", "refits", "support", "precision", "locked", "note"].map(String::from);
    ["id".into(), "if".into()].into_iter().chain(by_class).chain(last).collect()
}

pub(crate) fn as_cells(base: &RuleBase) -> Vec<Vec<String>> {
    let names = figure_names(base);
    let as_cells = |record: &Record<'_>| {
        let premise =
            if record.conditions.is_empty() { "always".into() } else { record.conditions.join(" and ") };
        let first = [record.rule.map(|rule| rule.id.clone()).unwrap_or_default(), premise];
        let figure = |name: &&str| record.figures.iter().find(|it| it.0 == *name).map(|it| it.1);
        let points =
            FIELDS.iter().flat_map(|&(_, field)| names.iter().map(move |name| figure(name).map(field)));
        let found = record.found;
        let standing =
            [found.map(|it| it.times.into()), found.map(|it| it.of.into()), record.support, record.precision];
        let numbers = points.chain(standing).map(|number| number.map(exact).unwrap_or_default());
        let (locked, note) = record.rule.map(|rule| (rule.locked, rule.note.clone())).unwrap_or_default();
        first.into_iter().chain(numbers).chain([locked.to_string(), note]).collect()
    };
    records(base).iter().map(as_cells).collect()
}
