//! The page of a base that gives points, as one record for each rule and each "not known".

use irin::RuleBase;
use irin::base::{Points, Rule};
use irin::wording::{self, Entry, exact};
use serde_json::{Map, Value, json};

/// A figure's name, and how to take it from a class's points.
type Field = (&'static str, fn(Points) -> f64);

const FIELDS: [Field; 3] = [("points", |it| it.value), ("lower", |it| it.lower), ("upper", |it| it.upper)];

struct Record<'b> {
    /// `None` for a value that is not known.
    rule: Option<&'b Rule>,
    conditions: Vec<String>,
    entry: Entry,
}

impl Record<'_> {
    fn points(&self, class: usize) -> Points {
        self.entry.points.iter().find(|it| it.position == class).map(|it| it.points).unwrap_or_default()
    }

    fn support(&self) -> Option<f64> {
        self.rule.map_or(self.entry.rows, |rule| rule.support.map(|it| it.rows))
    }

    fn precision(&self) -> Option<f64> {
        Some(self.rule?.support?.precision)
    }
}

/// In the order of the page.
fn records(base: &RuleBase) -> Vec<Record<'_>> {
    let Some(page) = base.scorecard() else { return Vec::new() };
    let own = page.attributes.into_iter().flat_map(|group| group.rules.into_iter().chain([group.not_known]));
    let record = |entry: Entry| {
        let rule = entry.position.map(|position| &base.rules[position]);
        let conditions = match rule {
            Some(rule) => rule.conditions.iter().map(|own| wording::whole_condition(base, own)).collect(),
            None => entry.conditions.iter().map(|own| format!("{} {}", own.attribute, own.words)).collect(),
        };
        Record { rule, conditions, entry }
    };
    page.start.into_iter().chain(own).chain(page.together).map(record).collect()
}

/// The classes that points speak of, with their positions.
fn classes(base: &RuleBase) -> impl Iterator<Item = (usize, &str)> {
    base.classes_with_points().map(|class| (class, base.classes[class].name.as_str()))
}

pub(crate) fn as_json(base: &RuleBase) -> Vec<Value> {
    let as_json = |record: &Record<'_>| {
        let [points, lower, upper] = FIELDS.map(|(_, field)| -> Map<String, Value> {
            classes(base).map(|(class, name)| (name.into(), field(record.points(class)).into())).collect()
        });
        json!({
            "id": record.rule.map(|rule| &rule.id),
            "conditions": record.conditions,
            "points": points,
            "lower": lower,
            "upper": upper,
            "found": record.entry.found.map(|it| it.times),
            "refits": record.entry.found.map(|it| it.of),
            "support": record.support(),
            "precision": record.precision(),
            "locked": record.rule.is_some_and(|rule| rule.locked),
            "note": record.rule.map_or("", |rule| &rule.note),
        })
    };
    records(base).iter().map(as_json).collect()
}

pub(crate) fn header(base: &RuleBase) -> Vec<String> {
    let by_class =
        FIELDS.iter().flat_map(|(group, _)| classes(base).map(move |(_, class)| format!("{group}_{class}")));
    let last = ["found", "refits", "support", "precision", "locked", "note"].map(String::from);
    ["id".into(), "if".into()].into_iter().chain(by_class).chain(last).collect()
}

pub(crate) fn as_cells(base: &RuleBase) -> Vec<Vec<String>> {
    let as_cells = |record: &Record<'_>| {
        let premise =
            if record.conditions.is_empty() { "always".into() } else { record.conditions.join(" and ") };
        let first = [record.rule.map(|rule| rule.id.clone()).unwrap_or_default(), premise];
        let points = FIELDS
            .iter()
            .flat_map(|(_, field)| classes(base).map(|(class, _)| Some(field(record.points(class)))));
        let found = record.entry.found;
        let standing = [
            found.map(|it| it.times.into()),
            found.map(|it| it.of.into()),
            record.support(),
            record.precision(),
        ];
        let numbers = points.chain(standing).map(|number| number.map(exact).unwrap_or_default());
        let (locked, note) = record.rule.map(|rule| (rule.locked, rule.note.clone())).unwrap_or_default();
        first.into_iter().chain(numbers).chain([locked.to_string(), note]).collect()
    };
    records(base).iter().map(as_cells).collect()
}
