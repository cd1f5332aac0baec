//! From TOML to a checked assessment. Every fault gets its line.

use std::collections::HashMap;
use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml_edit::{Item, TableLike, Value};

use super::error::position;
use super::{
    Alternative, Assessment, Criterion, Definition, Error, Expert, FORMAT, Fault, Grade, Judgement, Opinion,
    Place, Result, Sweep, limits,
};

const KEYS: [&str; 9] = [
    "format",
    "title",
    "grades",
    "utilities",
    "normalise_weights",
    "criteria",
    "experts",
    "alternatives",
    "sweeps",
];
const CRITERION_KEYS: [&str; 5] = ["parent", "weight", "reliability", "cost", "references"];

/// The reliability of a criterion that has none of its own.
pub(super) const FOLLOWS_WEIGHT: &str = "weight";

/// Refuses a text whose lines already show too much, since parsing takes kilobytes for each.
fn check_outline(text: &str) -> Result<()> {
    let names =
        |prefix| text.lines().filter_map(move |line| line.strip_prefix(prefix)?.split(['.', ']']).next());
    let section = text.lines().skip_while(|line| !line.starts_with("[criteria]")).skip(1);
    let keys = section.take_while(|line| !line.starts_with('[')).filter(|line| !line.starts_with(['#', ' ']));
    let keys = keys.filter_map(|line| line.split_once(['.', '='])).map(|(name, _)| name);
    let criteria: HashSet<&str> = keys.chain(names("[criteria.")).collect();
    super::limits::check_size(names("[alternatives.").collect::<HashSet<_>>().len(), criteria.len(), 1)
}

pub(super) fn read(text: &str) -> Result<Assessment> {
    check_outline(text)?;
    let document = toml_edit::Document::parse(text).map_err(|error| Error {
        line: line_of(text, error.span()),
        ..Error::new(Fault::Format, error.message())
    })?;
    let root = Entry { text, name: "the file", item: document.as_item(), span: None };
    Assessment::new(definition(&root)?).map_err(|error| match locate(&root, error.place) {
        Some(entry) => entry.blame(error),
        None => error,
    })
}

fn line_of(text: &str, span: Option<Range<usize>>) -> Option<usize> {
    span.map(|span| 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count())
}

/// A key and its value.
#[derive(Clone)]
struct Entry<'a> {
    text: &'a str,
    name: &'a str,
    item: &'a Item,
    span: Option<Range<usize>>,
}

impl<'a> Entry<'a> {
    fn blame(&self, error: Error) -> Error {
        Error { line: line_of(self.text, self.span.clone()), ..error }
    }

    fn expected(&self, what: &str) -> Error {
        self.blame(Error::new(Fault::Format, format!("{:?} must be {what}", self.name)))
    }

    fn table(&self) -> Result<&'a dyn TableLike> {
        self.item.as_table_like().ok_or_else(|| self.expected("a table of names and values"))
    }

    fn get(&self, name: &str) -> Option<Self> {
        let (key, item) = self.item.as_table_like()?.get_key_value(name)?;
        Some(Self { text: self.text, name: key.get(), item, span: key.span().or_else(|| item.span()) })
    }

    fn require(&self, name: &str, example: &str) -> Result<Self> {
        self.get(name).ok_or_else(|| {
            Error::new(Fault::Format, format!("this is not a whole assessment: it needs {example}"))
        })
    }

    fn entries(&self) -> Result<Vec<Self>> {
        Ok(self.table()?.iter().filter_map(|(name, _)| self.get(name)).collect())
    }

    fn allow_only(&self, keys: &[&str]) -> Result<()> {
        self.entries()?.iter().try_for_each(|entry| {
            position("key", entry.name, keys.iter().copied()).map(drop).map_err(|error| entry.blame(error))
        })
    }

    /// The value of the key `name`, if it is there. `read` gives `None` for one that is not `what` is needed.
    fn optional<T>(
        &self,
        name: &str,
        what: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        self.get(name)
            .map(|entry| entry.item.as_value().and_then(read).ok_or_else(|| entry.expected(what)))
            .transpose()
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| value.as_integer().map(|integer| integer as f64))
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

fn list<T>(value: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(read).collect()
}

/// A number, or `[lower, upper]`.
fn ends(value: &Value) -> Option<[f64; 2]> {
    number(value).map(|exact| [exact; 2]).or_else(|| list(value, number)?.try_into().ok())
}

fn definition(root: &Entry) -> Result<Definition> {
    let format = root.require("format", "the line `format = 1`")?;
    match format.item.as_integer() {
        Some(FORMAT) => {}
        Some(later) if later > FORMAT => {
            let problem =
                format!("the file has format {later}, and this version of irin reads only format {FORMAT}");
            return Err(format.blame(Error::new(Fault::Format, problem)));
        }
        _ => return Err(format.expected("1")),
    }
    if root.get("classes").is_some() && root.get("criteria").is_none() {
        return Err(Error::new(Fault::Format, "this is a model, not an assessment"));
    }
    root.allow_only(&KEYS)?;
    let grades = grades(root)?;
    let criteria = root.require("criteria", "a [criteria] table")?.entries()?;
    let alternatives = root.require("alternatives", "an [alternatives.NAME] table")?.entries()?;
    limits::check_size(alternatives.len(), criteria.len(), grades.len())?;

    let criteria = criteria.iter().map(criterion).collect::<Result<Vec<_>>>()?;
    let experts = root.get("experts").map_or(Ok(Vec::new()), |entry| entry.entries())?;
    limits::check_experts(experts.len())?;
    let experts = experts.iter().map(expert).collect::<Result<Vec<_>>>()?;
    let positions = criteria.iter().map(|criterion| criterion.name.as_str()).zip(0..).collect();
    let alternatives =
        alternatives.iter().map(|entry| alternative(entry, &grades, &criteria, &experts, &positions));
    Ok(Definition {
        title: root.optional("title", "text in quotes", string)?,
        normalise_weights: root
            .optional("normalise_weights", "true or false", Value::as_bool)?
            .unwrap_or(true),
        alternatives: alternatives.collect::<Result<_>>()?,
        sweeps: root.get("sweeps").map_or(Ok(Vec::new()), |entry| sweeps(&entry))?,
        grades,
        criteria,
        experts,
    })
}

fn grades(root: &Entry) -> Result<Vec<Grade>> {
    root.require("grades", "a line such as `grades = [\"Poor\", \"Good\"]`")?;
    let names = root.optional("grades", "a list of names in quotes", |value| list(value, string))?;
    let mut grades = Grade::evenly(names.unwrap_or_default());
    let one_each = |value| list(value, number).filter(|utilities| utilities.len() == grades.len());
    let utilities = root.optional("utilities", "a list with one number for each grade", one_each)?;
    grades.iter_mut().zip(utilities.unwrap_or_default()).for_each(|(grade, utility)| grade.utility = utility);
    Ok(grades)
}

fn reliability(value: &Value) -> Option<Option<f64>> {
    if value.as_str() == Some(FOLLOWS_WEIGHT) { Some(None) } else { number(value).map(Some) }
}

fn expert(entry: &Entry) -> Result<Expert> {
    entry.table().map_err(|_| entry.expected("a table, such as { reliability = 0.9 } or {}"))?;
    entry.allow_only(&["reliability", "reliability_on"])?;
    let particular = entry.get("reliability_on").map_or(Ok(Vec::new()), |entry| entry.entries())?;
    let particular = particular.iter().map(|entry| {
        let value = entry.item.as_value().and_then(number).ok_or_else(|| entry.expected("a number"))?;
        Ok((entry.name.into(), value))
    });
    Ok(Expert {
        name: entry.name.into(),
        reliability: entry.optional("reliability", "a number", reliability)?.flatten(),
        reliability_on: particular.collect::<Result<_>>()?,
    })
}

fn criterion(entry: &Entry) -> Result<Criterion> {
    entry.table().map_err(|_| entry.expected("a table, such as { weight = 2 } or {}"))?;
    entry.allow_only(&CRITERION_KEYS)?;
    Ok(Criterion {
        name: entry.name.into(),
        parent: entry.optional("parent", "a criterion's name in quotes", string)?,
        weight: entry.optional("weight", "a number", number)?.unwrap_or(1.0),
        reliability: entry.optional("reliability", "a number", reliability)?.flatten(),
        cost: entry.optional("cost", "a number", number)?,
        references: entry.optional("references", "a list of numbers", |value| list(value, number))?,
    })
}

fn alternative(
    entry: &Entry,
    grades: &[Grade],
    criteria: &[Criterion],
    experts: &[Expert],
    positions: &HashMap<&str, usize>,
) -> Result<Alternative> {
    let mut judgements = vec![Judgement::Unknown; criteria.len()];
    for judged in entry.entries()? {
        let names = criteria.iter().map(|criterion| criterion.name.as_str());
        let &index = positions
            .get(judged.name)
            .ok_or_else(|| judged.blame(Error::unknown("criterion", judged.name, names)))?;
        let measured = criteria[index].references.is_some();
        judgements[index] = match opinions(&judged, grades, experts, measured)? {
            Some(opinions) => Judgement::Experts { opinions },
            None => judgement(&judged, grades, measured)?,
        };
    }
    Ok(Alternative { name: entry.name.into(), judgements })
}

/// The opinions in a table whose keys are not grades, if the assessment has experts.
fn opinions(
    entry: &Entry,
    grades: &[Grade],
    experts: &[Expert],
    measured: bool,
) -> Result<Option<Vec<Opinion>>> {
    if experts.is_empty() || !entry.item.is_table_like() {
        return Ok(None);
    }
    let entries = entry.entries()?;
    let names = experts.iter().map(|expert| expert.name.as_str());
    let is_opinion = |entry: &Entry| {
        names.clone().any(|name| name == entry.name) || entry.item.is_str() || entry.item.is_table_like()
    };
    if !entries.iter().any(is_opinion) {
        return Ok(None);
    }
    let opinion = |entry: &Entry| {
        position("expert", entry.name, names.clone()).map_err(|error| entry.blame(error))?;
        Ok(Opinion { expert: entry.name.into(), judgement: judgement(entry, grades, measured)? })
    };
    entries.iter().map(opinion).collect::<Result<_>>().map(Some)
}

fn judgement(entry: &Entry, grades: &[Grade], measured: bool) -> Result<Judgement> {
    let grade = |name: &str, entry: &Entry| Grade::find(grades, name).map_err(|error| entry.blame(error));
    let value = entry.item.as_value();
    let mut beliefs = vec![[0.0; 2]; grades.len()];
    // Asking anything else for its entries would build an error, and count the lines up to it.
    if entry.item.is_table_like() {
        let entries = entry.entries()?;
        if entries.is_empty() {
            return Ok(Judgement::Unknown);
        }
        let mut given = [false; limits::GRADES];
        for belief in entries {
            if belief.item.is_str() || belief.item.is_table_like() {
                return Err(belief
                    .expected("a belief, or [lower, upper]; if it is an expert, list it under [experts]"));
            }
            let (grade, ends) = (grade(belief.name, &belief)?, belief.item.as_value().and_then(ends));
            if std::mem::replace(&mut given[grade], true) {
                return Err(belief.expected("given only once, in any letter case"));
            }
            beliefs[grade] = ends.ok_or_else(|| belief.expected("a belief, or [lower, upper]"))?;
        }
    } else if let Some(name) = entry.item.as_str() {
        beliefs[grade(name, entry)?] = [1.0; 2];
    } else if let Some([first, last]) = value.and_then(|value| list(value, string)).as_deref() {
        let (first, last) = (grade(first, entry)?, grade(last, entry)?);
        return Ok(Judgement::Grades { lower: first.min(last), upper: first.max(last) });
    } else if measured || value.and_then(number).is_some() {
        let [lower, upper] =
            value.and_then(ends).ok_or_else(|| entry.expected("a measurement, or [lower, upper]"))?;
        return Ok(Judgement::Measurement { lower, upper });
    } else {
        beliefs = value
            .and_then(|value| list(value, ends))
            .ok_or_else(|| entry.expected("a grade's name, or beliefs such as { Good = 0.8 }"))?;
    }
    let (lower, upper) = beliefs.into_iter().map(|[lower, upper]| (lower, upper)).unzip();
    Ok(Judgement::Beliefs { lower, upper })
}

fn sweeps(entry: &Entry) -> Result<Vec<Sweep>> {
    let value = entry.item.clone().into_value().map_err(|_| entry.expected("a list of [[sweeps]] tables"))?;
    Vec::deserialize(value.into_deserializer()).map_err(|error| {
        let span = error.span().or(entry.span.clone());
        Entry { span, ..entry.clone() }.blame(Error::new(Fault::Format, error.message()).of("sweeps"))
    })
}

/// The entry that defines a part or, if the part was left out, the one that would hold it.
fn locate<'a>(root: &Entry<'a>, place: Place) -> Option<Entry<'a>> {
    let nth = |table: &str, index: usize| root.get(table)?.entries().ok()?.into_iter().nth(index);
    let within = |entry: Entry<'a>, name: &str| entry.get(name).unwrap_or(entry);
    match place {
        Place::Whole => None,
        Place::Grades => root.get("grades"),
        Place::Utilities => root.get("utilities"),
        Place::Criterion(index, field) => Some(within(nth("criteria", index)?, field)),
        Place::Expert(index) => nth("experts", index),
        Place::Alternative(index) => nth("alternatives", index),
        Place::Judgement { alternative, criterion } => {
            Some(within(nth("alternatives", alternative)?, nth("criteria", criterion)?.name))
        }
        Place::Sweep(index) => root
            .get("sweeps")
            .map(|entry| Entry { span: entry.item.get(index).and_then(Item::span), ..entry }),
    }
}
