//! A place in a parsed TOML text, read with messages that say what is allowed there.

use toml_edit::{Item, Value};

use super::syntax::key;
use crate::edit::Names;
use crate::wording::series;

/// What is wrong, and the byte of the text at which.
pub(super) struct Fault {
    pub offset: usize,
    pub problem: String,
}

impl Fault {
    pub fn on(self, lines: &Lines) -> crate::Error {
        crate::Error::ModelFile { line: lines.at(self.offset), problem: self.problem }
    }
}

pub(super) type Read<T> = Result<T, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Node<'d> {
    /// The key under which it stands.
    pub name: &'d str,
    pub offset: usize,
    value: Option<&'d Value>,
    table: Option<&'d dyn toml_edit::TableLike>,
}

impl<'d> Node<'d> {
    pub fn root(item: &'d Item) -> Self {
        Self { name: "", offset: 0, value: None, table: item.as_table_like() }
    }

    /// A value that stands in no file.
    pub fn detached(name: &'d str, value: &'d Value) -> Self {
        Self { name, offset: 0, value: Some(value), table: value.as_inline_table().map(|table| table as _) }
    }

    pub fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault { offset: self.offset, problem: problem.into() }
    }

    /// The fault of holding something other than what is `allowed`.
    pub fn expected(&self, allowed: &str) -> Fault {
        let got = match self.value {
            Some(Value::String(text)) => format!("the text {:?}", text.value()),
            Some(Value::Integer(number)) => number.value().to_string(),
            Some(Value::Float(number)) => number.value().to_string(),
            Some(Value::Boolean(flag)) => flag.value().to_string(),
            Some(Value::Array(list)) => format!("a list of {}", list.len()),
            Some(Value::Datetime(_)) => "a date".into(),
            _ if self.is_table() => "a table".into(),
            _ => "a list of tables in double brackets".into(),
        };
        self.fault(format!("{} must be {allowed}, not {got}", key(self.name)))
    }

    pub fn is_table(&self) -> bool {
        self.table.is_some()
    }

    pub fn is_list(&self) -> bool {
        self.value.is_some_and(Value::is_array)
    }

    pub fn get(&self, name: &str) -> Option<Self> {
        let (key, item) = self.table?.get_key_value(name)?;
        let offset = key.span().or_else(|| item.span()).map_or(self.offset, |span| span.start);
        Some(Self { name: key.get(), offset, value: item.as_value(), table: item.as_table_like() })
    }

    /// Reads the entry `name`, if there is one.
    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&Self) -> Read<T>) -> Read<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    pub fn required(&self, name: &str, example: &str) -> Read<Self> {
        self.get(name)
            .ok_or_else(|| self.fault(format!("{name} is missing; give it as in {name} = {example}")))
    }

    /// The entries of a table such as `example`, in the order written.
    pub fn entries(&self, example: &str) -> Read<Vec<Self>> {
        let table = self.table.ok_or_else(|| self.expected(&format!("a table such as {example}")))?;
        Ok(table.iter().filter_map(|(name, _)| self.get(name)).collect())
    }

    /// As [`entries`](Self::entries), for the table `name`, which may be absent.
    pub fn entries_of(&self, name: &str, example: &str) -> Read<Vec<Self>> {
        Ok(self.optional(name, |table| table.entries(example))?.unwrap_or_default())
    }

    /// Checks that this is a table, of the kind `what`, with no keys but those `allowed`.
    pub fn only(&self, what: &str, allowed: &[&str]) -> Read<()> {
        let keys = allowed.join(", ");
        let table = self.table.ok_or_else(|| self.expected(&format!("a table with the keys {keys}")))?;
        match table.iter().find(|(name, _)| !allowed.contains(name)).and_then(|(name, _)| self.get(name)) {
            Some(stray) => {
                Err(stray.fault(format!("{what} has no key {:?}; its keys are {keys}", stray.name)))
            }
            None => Ok(()),
        }
    }

    pub fn items(&self, allowed: &str) -> Read<Vec<Self>> {
        let list = self.value.and_then(Value::as_array).ok_or_else(|| self.expected(allowed))?;
        let item = |value: &'d Value| Self {
            offset: value.span().map_or(self.offset, |span| span.start),
            ..Self::detached(self.name, value)
        };
        Ok(list.iter().map(item).collect())
    }

    pub fn number(&self) -> Read<f64> {
        match self.value {
            Some(Value::Integer(number)) => Ok(*number.value() as f64),
            Some(Value::Float(number)) if number.value().is_finite() => Ok(*number.value()),
            _ => Err(self.expected("a finite number")),
        }
    }

    /// A number from 0 to 1.
    pub fn degree(&self) -> Read<f64> {
        let degree = self.number().ok().filter(|number| (0.0..=1.0).contains(number));
        degree.ok_or_else(|| self.expected("a number from 0 to 1"))
    }

    pub fn whole_number(&self) -> Read<usize> {
        let number = self.value.and_then(Value::as_integer).and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(&self) -> Read<bool> {
        self.value.and_then(Value::as_bool).ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(&self) -> Read<&'d str> {
        self.value.and_then(Value::as_str).ok_or_else(|| self.expected("text in quotes"))
    }

    /// A list of names, or one name.
    pub fn texts(&self) -> Read<Vec<String>> {
        let items = if self.is_list() { self.items("a list")? } else { vec![*self] };
        items.iter().map(|item| item.text().map(Into::into)).collect()
    }

    /// A list of two numbers, each read by `read`, of which the first is not the greater.
    pub fn pair(&self, read: impl Fn(&Self) -> Read<f64>) -> Read<(f64, f64)> {
        const ALLOWED: &str = "two numbers in brackets, the lower first";
        let [first, second] = self.items(ALLOWED)?[..] else { return Err(self.expected(ALLOWED)) };
        match (read(&first)?, read(&second)?) {
            (lower, upper) if lower <= upper => Ok((lower, upper)),
            (a, b) => Err(self.fault(format!("{} must be {ALLOWED}, not [{a}, {b}]", key(self.name)))),
        }
    }

    /// An interval within 0 to 1, for which one number stands when its ends are equal.
    pub fn interval(&self) -> Read<(f64, f64)> {
        if self.is_list() { self.pair(Self::degree) } else { self.degree().map(|degree| (degree, degree)) }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Read<T> {
        let chosen = choices.iter().find(|(name, _)| self.text().is_ok_and(|text| text == *name));
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        chosen.map(|choice| choice.1).ok_or_else(|| self.expected(&series(&names, "or")))
    }
}

impl Names<'_> {
    /// The position of the name that is the key of `entry`.
    pub(super) fn of_key(&self, entry: &Node<'_>) -> Read<usize> {
        self.find(entry.name).map_err(|problem| {
            let split = entry.is_table()
                && self.all().iter().any(|name| name.starts_with(&format!("{}.", entry.name)));
            entry.fault(if split { problem + ". A name with a dot in it needs quotes" } else { problem })
        })
    }
}

/// Turns offsets in a text into line numbers.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// The line, counted from 1, that holds a byte.
    pub fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }
}
