//! The form for a case, whose fields are read as the cells of a table for the model would be.

use askama::Template;
use irin::base::{Attribute, Domain};
use irin::{Column, RuleBase, Value};
use irin_formats::Conventions;
use irin_formats::cell::{self, Decimal};

use super::Rows;
use super::answer::answer;
use super::condition_field::hint;
use crate::html::Html;
use crate::words::{names_or_count, typed};
use crate::workbench::exchange::{Outcome, Refusal, Reply, Request};
use crate::workbench::text::key;

pub(super) struct Case<'c> {
    base: &'c RuleBase,
    rows: Option<&'c Rows>,
    /// The number of the table's row that filled the form.
    row: Option<usize>,
    fields: Vec<Field<'c>>,
    /// For a number, the value whose chance of being passed is asked for.
    limit: Outcome<Option<f64>>,
}

struct Field<'c> {
    attribute: &'c Attribute,
    is_used: bool,
    text: String,
    /// The row's own value, with its text. It stands for as long as the text is left alone.
    filled: Option<(Value, String)>,
}

#[derive(Template)]
#[template(path = "workbench/case.html")]
struct Page<'c> {
    used: Vec<&'c Field<'c>>,
    unused: Vec<&'c Field<'c>>,
    row: String,
    /// The name of the outcome, if that is a number.
    number: Option<&'c str>,
    table: Option<String>,
    origin: String,
    /// The saved score, in a sentence.
    score: Option<String>,
    problem: String,
    answer: Html,
    glance: String,
}

impl Field<'_> {
    fn name(&self) -> String {
        format!("value-{}", key(&self.attribute.name))
    }

    fn hint(&self) -> String {
        hint(self.attribute)
    }

    /// Empty for a number.
    fn choices(&self) -> Vec<&str> {
        if matches!(self.attribute.domain, Domain::Numeric { .. }) {
            return Vec::new();
        }
        let mut choices = self.attribute.level_names();
        choices.extend(Some(&*self.text).filter(|text| !text.is_empty() && !choices.contains(text)));
        choices
    }

    fn unchanged(&self) -> Option<&Value> {
        self.filled.as_ref().filter(|(_, text)| text.trim() == self.text.trim()).map(|(value, _)| value)
    }

    fn value(&self, conventions: &Conventions) -> Outcome<Value> {
        if let Some(value) = self.unchanged() {
            return Ok(value.clone());
        }
        let mut column = Column::Values(vec![Value::Category(self.text.clone())]);
        conventions
            .apply(self.attribute, &mut column)
            .map_err(|(_, problem)| Refusal::of(&self.name(), problem))?;
        match (column.value(0), &self.attribute.domain) {
            (Value::Category(text), Domain::Numeric { levels, .. })
                if levels.iter().all(|it| it.name != text) =>
            {
                let problem = match cell::parse(&text, Decimal::Unknown) {
                    Err(error) => error.to_string(),
                    Ok(_) if levels.is_empty() => format!("{text:?} is not a number or a range"),
                    Ok(_) => format!("{text:?} is not a number, a range or a level ({})", self.hint()),
                };
                Err(Refusal::of(&self.name(), problem))
            }
            (value, _) => Ok(value),
        }
    }
}

/// A value as text that the model reads back as it.
fn text_for(base: &RuleBase, value: &Value) -> String {
    let has_comma = base.reading.iter().any(|(option, values)| option == "decimal" && values == &["comma"]);
    match value {
        Value::Number(_) | Value::Interval(..) if has_comma => typed(value).replace('.', ","),
        _ => typed(value),
    }
}

impl<'c> Case<'c> {
    pub fn blank(base: &'c RuleBase, rows: Option<&'c Rows>) -> Self {
        let columns = base.attributes.iter().zip(base.needed_columns()).enumerate();
        let fields = columns.filter(|&(position, _)| base.part_of(position).is_none());
        let field =
            |(_, (attribute, is_used))| Field { attribute, is_used, text: String::new(), filled: None };
        Self { base, rows, row: None, fields: fields.map(field).collect(), limit: Ok(None) }
    }

    /// The values of the row with this number in the table's file.
    pub fn of_row(base: &'c RuleBase, rows: Option<&'c Rows>, number: &str) -> Outcome<Self> {
        let missing = || Refusal::of("row", format!("the table has no row {number:?}"));
        let number: usize = number.parse().map_err(|_| missing())?;
        let (table, row) = rows.and_then(|rows| rows.find(base, number)).ok_or_else(missing)?;
        let mut case = Self { row: Some(number), ..Self::blank(base, rows) };
        for field in &mut case.fields {
            let value =
                table.column(&field.attribute.name).map_or(Value::Missing, |column| column.value(row));
            field.text = text_for(base, &value);
            field.filled = Some((value, field.text.clone()));
        }
        Ok(case)
    }

    pub fn typed(base: &'c RuleBase, rows: Option<&'c Rows>, request: &Request) -> Self {
        let mut case =
            Self::of_row(base, rows, request.text("row")).unwrap_or_else(|_| Self::blank(base, rows));
        case.fields.iter_mut().for_each(|field| field.text = request.text(&field.name()).into());
        Self { limit: request.optional("limit"), ..case }
    }

    pub fn page(&self) -> Html {
        let ((glance, answer), problem) = match self.answer() {
            Ok(answer) => (answer, String::new()),
            Err(refusal) => (Default::default(), refusal.problem),
        };
        let (used, unused) = self.fields.iter().partition(|field| field.is_used);
        let (row, table) = (self.row.map(|it| it.to_string()), self.rows.map(|rows| rows.file.name()));
        Html::of(&Page {
            used,
            unused,
            row: row.unwrap_or_default(),
            number: self.base.quantity().map(|_| self.base.classes[0].name.as_str()),
            table,
            origin: self.origin(),
            score: irin::wording::saved_score(self.base).sentences.into_iter().next(),
            problem,
            answer,
            glance,
        })
    }

    pub fn reply(&self) -> Outcome {
        let reply = Reply::default().with("origin", self.origin());
        Ok(match self.answer() {
            Ok((glance, answer)) => reply.with("answer", answer).with("glance", glance),
            Err(refusal) => reply.refusing(refusal),
        })
    }

    /// Which row this is, if any, and what has been changed in it.
    fn origin(&self) -> String {
        let Some((row, rows)) = self.row.zip(self.rows) else { return String::new() };
        let changed = self.fields.iter().filter(|it| it.unchanged().is_none()).map(|it| &it.attribute.name);
        match changed.collect::<Vec<_>>() {
            none if none.is_empty() => format!("Row {row} of {}", rows.file.name()),
            some => {
                format!("Row {row} of {}, with {} changed", rows.file.name(), names_or_count(some, "value"))
            }
        }
    }

    /// The answer in a line, and in full.
    fn answer(&self) -> Outcome<(String, Html)> {
        let conventions = Conventions::of(self.base).map_err(Refusal::new)?;
        let (mut columns, mut readings) = (Vec::new(), Vec::new());
        for field in &self.fields {
            let (name, text) = (&field.attribute.name, &field.text);
            let value = match field.value(&conventions) {
                Ok(value) => value,
                Err(refusal) if field.is_used => return Err(refusal),
                // A table's column that no rule uses is passed over in the same way.
                Err(_) => Value::Missing,
            };
            if field.choices().is_empty() && cell::parse(text, Decimal::Either).ok().as_ref() != Some(&value)
            {
                let read = if value == Value::Missing { "not known".into() } else { typed(&value) };
                readings.push(format!("For {name}, “{text}” is read as {read}."));
            }
            columns.push((name, Column::Values(vec![value])));
        }
        let table =
            if columns.is_empty() { irin::Table::without_columns(1) } else { irin::Table::new(columns)? };
        let answer = match self.base.quantity() {
            Some(_) => super::number::answer(self.base, &table, self.limit.clone()?, &readings),
            None => answer(self.base, &table, &readings),
        };
        answer.map_err(|error| self.located(error))
    }

    fn located(&self, error: irin::Error) -> Refusal {
        if let irin::Error::Cell { column, problem, .. } = &error
            && let Some(field) = self.fields.iter().find(|it| it.attribute.name == *column)
        {
            return Refusal::of(&field.name(), problem);
        }
        error.into()
    }
}
