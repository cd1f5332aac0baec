//! From a definition to the text of a model file.

use super::outcome::STEP;
use super::records;
use super::syntax::{key, list, string, table};
use crate::Definition;
use crate::base::{
    Activation, Attribute, Class, Combination, Condition, Domain, Found, Outcome, Points, Rule, Test,
    TrainedOn, Trapezoid,
};
use crate::wording::exact;

/// Lists and tables longer than this are broken over lines.
const WIDTH: usize = 110;

/// Which part of the file follows its opening lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    RulesFirst,
    AttributesFirst,
}

pub(super) fn model_file(base: &Definition, order: Order) -> String {
    let mut page = Page::default();
    page.set("format", base.format().to_string());
    if !base.target.is_empty() {
        page.set("target", string(&base.target));
    }
    let classes: Vec<&str> = base.classes.iter().map(|class| class.name.as_str()).collect();
    if base.quantity().is_none() || base.classes[0] != Class::for_number(&base.target) {
        page.names("classes", &classes, &base.utilities().unwrap_or_default());
    }
    if let Some(class) = base.positive {
        page.set("positive", string(classes[class]));
    }
    page.entries(
        "shares",
        base.classes.iter().filter_map(|it| Some((&*it.name, exact(it.share?)))).collect(),
    );
    if base.activation != Activation::Normalised {
        page.set("activation", string(base.activation.name()));
    }
    if base.combination == Combination::Ends {
        page.set("combination", string(base.combination.name()));
    }
    if let Some(trained) = base.trained_on {
        page.set("trained_on", trained_on(trained));
    }
    if let Some(tables) = earlier_tables(base) {
        page.set("earlier_tables", tables);
    }
    let before = if order == Order::RulesFirst { 0 } else { base.attributes.len() };
    (0..before).for_each(|position| attribute(&mut page, base, position));
    base.rules.iter().for_each(|own| rule(&mut page, base, own));
    (before..base.attributes.len()).for_each(|position| attribute(&mut page, base, position));
    reading(&mut page, &base.reading);
    for ((path, _), entries) in records::TABLES.into_iter().zip(records::entries(base)) {
        if !entries.is_empty() {
            page.header(path);
        }
        for (name, value) in entries {
            match value.strip_prefix("[[").and_then(|lists| lists.strip_suffix("]]")) {
                Some(lists) => {
                    page.list(&key(name), lists.split("], [").map(|it| format!("[{it}]")).collect())
                }
                None => page.set(&key(name), value),
            }
        }
    }
    page.text
}

pub(super) fn earlier_tables(base: &Definition) -> Option<String> {
    (!base.earlier_tables.is_empty()).then(|| list(base.earlier_tables.iter().copied().map(trained_on)))
}

pub(super) fn trained_on(trained: TrainedOn) -> String {
    table([("rows", trained.rows.to_string()), ("fingerprint", records::fingerprint(trained.fingerprint))])
}

fn rule(page: &mut Page, base: &Definition, rule: &Rule) {
    page.header(&format!("rules.{}", key(&rule.id)));
    for own in &rule.conditions {
        let attribute = &base.attributes[own.attribute];
        page.set(&format!("if.{}", key(&attribute.name)), condition(attribute, own));
    }
    let free = if base.gives_points() {
        points(page, base, ["then", "interval"], &rule.points);
        (f64::NEG_INFINITY, f64::INFINITY)
    } else {
        beliefs(page, base, rule);
        (0.0, 1.0)
    };
    let limits = rule.constrained_classes().map(|class| {
        let (least, most) = rule.limits(class);
        let ends = [("at_least", least, least > free.0), ("at_most", most, most < free.1)];
        let stated = ends.into_iter().filter(|end| end.2).map(|(name, end, _)| (name, exact(end)));
        let is_step = base.has_grades() && !rule.conditions.is_empty();
        (if is_step { STEP } else { base.classes[class].name.as_str() }, table(stated))
    });
    if let Some(stated) = rule.stated {
        page.set(stated.kind.key(), super::stated::written(base, stated));
    }
    page.entries("constraints", limits.collect());
    page.number("weight", Some(rule.weight).filter(|&weight| weight != 1.0));
    page.number("reliability", rule.reliability);
    if let Some(support) = rule.support {
        let has_precision = base.outcome == Outcome::Classes || support.precision != 0.0;
        let precision = has_precision.then(|| ("precision", exact(support.precision)));
        page.set("support", table([("rows", exact(support.rows))].into_iter().chain(precision)));
    }
    if let Some(own) = rule.found {
        page.set("found", found(own));
    }
    if rule.locked {
        page.set("locked", "true".into());
    }
    if !rule.note.is_empty() {
        page.set("note", string(&rule.note));
    }
}

pub(super) fn found(found: Found) -> String {
    list([found.times, found.of].map(|count| count.to_string()))
}

/// Writes the points under the first key, and their intervals under the second.
fn points(page: &mut Page, base: &Definition, [values, intervals]: [&str; 2], points: &[Points]) {
    let is_step = base.has_grades() && base.points_for(points[1]) == points;
    let name = |class: usize| if is_step { STEP } else { base.classes[class].name.as_str() };
    let classes = || {
        let written = points.iter().enumerate().filter(|&(class, _)| !is_step || class == 1);
        written.map(|(class, it)| (class, (name(class), it)))
    };
    let is_always_given = |class: usize| base.has_grades() || base.scored_class() == Some(class);
    let given = classes().filter(|&(class, (_, it))| it.value != 0.0 || is_always_given(class));
    let given: Vec<_> = given.map(|(_, (name, it))| (name, exact(it.value))).collect();
    if given.is_empty() {
        page.set(values, table([]));
    }
    page.entries(values, given);
    let doubted = classes().filter(|(_, (_, it))| it.lower < it.upper);
    page.entries(intervals, doubted.map(|(_, (name, it))| (name, ends(it.lower, it.upper))).collect());
}

fn beliefs(page: &mut Page, base: &Definition, rule: &Rule) {
    let classes = || base.classes.iter().map(|class| class.name.as_str()).enumerate();
    let interval = |(class, name): (usize, _)| (name, ends(rule.lower[class], rule.upper[class]));
    let believed: Vec<_> = if base.combination == Combination::Ends {
        classes().filter(|&(class, _)| rule.upper[class] > 0.0).map(interval).collect()
    } else {
        let believed = classes().filter(|&(class, _)| rule.belief[class] > 0.0);
        believed.map(|(class, name)| (name, exact(rule.belief[class]))).collect()
    };
    if believed.is_empty() {
        page.set("then", table([]));
    }
    page.entries("then", believed);
    if base.combination == Combination::Beliefs {
        let others = rule.others_at_most();
        let implied = |class: usize| {
            if rule.belief[class] > 0.0 { rule.lower[class] == rule.upper[class] } else { others.is_some() }
        };
        let stated = classes().filter(|&(class, _)| !implied(class) && rule.upper[class] > 0.0);
        page.entries("interval", stated.map(interval).collect());
        page.number("others_at_most", others.filter(|&most| most > 0.0));
    }
}

pub(super) fn ends(lower: f64, upper: f64) -> String {
    if lower == upper { exact(lower) } else { list([lower, upper].map(exact)) }
}

pub(super) fn condition(attribute: &Attribute, condition: &Condition) -> String {
    let mut fields = match attribute.term_for(&condition.test) {
        Some(name) => vec![("is", string(name))],
        None => test_fields(attribute, &condition.test),
    };
    fields.extend(condition.weight.map(|weight| ("weight", exact(weight))));
    shortest(fields)
}

/// What a term means.
pub(super) fn test(attribute: &Attribute, test: &Test) -> String {
    shortest(test_fields(attribute, test))
}

/// A test as [`condition_from_text`](super::condition_from_text) reads it, whatever names are in use.
pub(crate) fn test_text(attribute: &Attribute, test: &Test) -> String {
    table(test_fields(attribute, test))
}

fn shortest(fields: Vec<(&str, String)>) -> String {
    if let [("is", names)] = &fields[..] { names.clone() } else { table(fields) }
}

fn test_fields(attribute: &Attribute, test: &Test) -> Vec<(&'static str, String)> {
    let names = attribute.level_names();
    match test {
        Test::Trapezoid(shape) => thresholds(shape),
        Test::Level(level) => vec![("is", string(names[*level]))],
        Test::Categories(members) => match members[..] {
            [only] => vec![("is", string(names[only]))],
            _ => vec![("is", list(members.iter().map(|&member| string(names[member]))))],
        },
        Test::Likeness { lower, upper } => {
            let held = (0..names.len()).filter(|&level| upper[level] > 0.0);
            vec![("like", table(held.map(|level| (names[level], ends(lower[level], upper[level])))))]
        }
    }
}

fn thresholds(shape: &Trapezoid) -> Vec<(&'static str, String)> {
    let mut fields = Vec::new();
    if let Some((from, full)) = shape.rise {
        fields.push(("from", exact(from)));
        fields.extend((full != from).then(|| ("fully_from", exact(full))));
    }
    if let Some((full, to)) = shape.fall {
        fields.extend((full != to).then(|| ("fully_to", exact(full))));
        fields.push(("to", exact(to)));
    }
    fields
}

fn attribute(page: &mut Page, base: &Definition, position: usize) {
    let attribute = &base.attributes[position];
    page.header(&format!("attributes.{}", key(&attribute.name)));
    page.number("importance", attribute.importance);
    page.number("weight", Some(attribute.weight).filter(|&weight| weight != 1.0));
    page.number("cost", attribute.cost);
    super::knowledge::written(base, attribute).into_iter().for_each(|(name, value)| page.set(name, value));
    if let Some(not_known) = &attribute.not_known {
        points(page, base, ["not_known", "not_known_interval"], &not_known.points);
        page.entries(super::as_saved::KEY, super::as_saved::entries(base, position));
        if let Some(gaps) = not_known.gaps {
            let refits = gaps.found.map(|own| ("found", found(own)));
            page.set("gaps", table([("rows", exact(gaps.rows))].into_iter().chain(refits)));
        }
    }
    match &attribute.domain {
        Domain::Numeric { range, levels, quantiles } => {
            page.entries("levels", levels.iter().map(|level| (&*level.name, exact(level.value))).collect());
            if let Some((least, most)) = *range {
                page.set("range", list([least, most].map(exact)));
            }
            if !quantiles.is_empty() {
                page.list("quantiles", quantiles.iter().copied().map(exact).collect());
            }
        }
        Domain::Categorical { shares, .. } => page.names("categories", &attribute.level_names(), shares),
    }
    if !attribute.terms.is_empty() {
        page.header(&format!("attributes.{}.terms", key(&attribute.name)));
    }
    for term in &attribute.terms {
        page.set(&key(&term.name), test(attribute, &term.test));
    }
}

fn reading(page: &mut Page, options: &[(String, Vec<String>)]) {
    if !options.is_empty() {
        page.header("reading");
    }
    for (position, (name, _)) in options.iter().enumerate() {
        // A key may appear only once, so an option given twice has its values joined.
        if options[..position].iter().all(|(earlier, _)| earlier != name) {
            let values = options.iter().filter(|(other, _)| other == name).flat_map(|(_, values)| values);
            page.list(&key(name), values.map(|value| string(value)).collect());
        }
    }
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn header(&mut self, path: &str) {
        self.text.extend(["\n[", path, "]\n"]);
    }

    fn set(&mut self, path: &str, value: String) {
        self.text.extend([path, " = ", &value, "\n"]);
    }

    fn number(&mut self, path: &str, number: Option<f64>) {
        if let Some(number) = number {
            self.set(path, exact(number));
        }
    }

    /// A list of names or, if there are numbers, a table that gives each name its number.
    fn names(&mut self, path: &str, names: &[&str], numbers: &[f64]) {
        if numbers.is_empty() {
            self.list(path, names.iter().map(|name| string(name)).collect());
        } else {
            self.entries(
                path,
                names.iter().zip(numbers).map(|(&name, &number)| (name, exact(number))).collect(),
            );
        }
    }

    /// A table on one line if it fits, and otherwise with an entry to a line. Nothing if it is empty.
    fn entries(&mut self, path: &str, entries: Vec<(&str, String)>) {
        let line = table(entries.iter().cloned());
        if path.len() + line.len() > WIDTH {
            entries.into_iter().for_each(|(name, value)| self.set(&format!("{path}.{}", key(name)), value));
        } else if !entries.is_empty() {
            self.set(path, line);
        }
    }

    fn list(&mut self, path: &str, values: Vec<String>) {
        let line = list(values.iter().cloned());
        if path.len() + line.len() <= WIDTH {
            return self.set(path, line);
        }
        let mut lines = vec![String::new()];
        for value in values {
            match lines.last_mut() {
                Some(line) if line.is_empty() || line.len() + value.len() < WIDTH - 4 => {
                    line.extend([" ", &value, ","]);
                }
                _ => lines.push(format!(" {value},")),
            }
        }
        self.set(path, format!("[\n {}\n]", lines.join("\n ")));
    }
}
