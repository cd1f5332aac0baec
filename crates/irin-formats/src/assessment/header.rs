//! The columns of a table of evidence, and its cells by their meaning.

use std::collections::HashSet;
use std::fmt::Display;

use irin::Value;
use irin::wording::series;
use irin_evidence::assessment::{Grade, limits};

use super::AssessmentOptions;
use super::cells::value;
use crate::cell::{Decimal, quote};
use crate::{Error, Grid, Position, ReadOptions, Result};

/// Common words for grades, worst first. Those in one list have no agreed order.
const USUAL_GRADES: [&[&str]; 6] = [
    &["very poor", "very bad"],
    &["bad", "poor", "weak"],
    &["indifferent", "fair", "ok", "average", "satisfactory"],
    &["good"],
    &["very good", "great"],
    &["excellent", "outstanding"],
];

fn usual_place(word: &str) -> Option<usize> {
    USUAL_GRADES.iter().position(|words| words.iter().any(|usual| usual.eq_ignore_ascii_case(word)))
}

/// A column that is neither a grade nor an alternative.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Criterion,
    Alternative,
    Expert,
    Parent,
    Weight,
    Reliability,
    Cost,
    Measurement,
    Ignorance,
    Worst,
    Best,
    Note,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "criterion" | "criteria" | "piece" | "evidence" | "source" | "name" => Self::Criterion,
            "alternative" | "alternatives" => Self::Alternative,
            "parent" | "group" => Self::Parent,
            "weight" | "weights" | "weight %" | "weight (%)" | "weighting" => Self::Weight,
            "reliability" | "reliabilities" => Self::Reliability,
            "cost" | "costs" => Self::Cost,
            "measurement" => Self::Measurement,
            "ignorance" | "unknown" => Self::Ignorance,
            "note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "description" => Self::Note,
            _ => return None,
        })
    }

    /// These could also be the names of grades, so they are fields only where the grades are given.
    fn beside_grades(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "worst" => Some(Self::Worst),
            "best" => Some(Self::Best),
            "unit" | "units" => Some(Self::Note),
            _ => None,
        }
    }
}

/// A table whose header has been understood.
pub(super) struct Sheet<'a> {
    pub name: &'a str,
    pub grid: &'a Grid,
    pub options: &'a AssessmentOptions,
    /// The header's row.
    pub header: usize,
    pub grades: Vec<Grade>,
    /// The column of each grade, if it has one.
    pub grade_columns: Vec<Option<usize>>,
    /// The alternatives' columns, in a sheet that has them across.
    pub alternatives: Vec<usize>,
    pub decimal: Decimal,
    fields: Vec<(Field, usize)>,
    /// Columns with no name, which must stay empty.
    unnamed: Vec<usize>,
}

impl<'a> Sheet<'a> {
    /// The header is the first row of three or more cells that names a known column or, where the grades are
    /// given, failing that the first such row of any kind. Titles may come before it.
    pub fn new(
        name: &'a str,
        grid: &'a Grid,
        reading: &ReadOptions,
        options: &'a AssessmentOptions,
    ) -> Result<Self> {
        let wide = (0..grid.rows())
            .filter(|&row| grid.line(row) > reading.skip.unwrap_or(0) && grid.width(row) >= 3);
        // Where the alternatives are across, "Cost" and "Reliability" may be criteria, in the first column.
        let names_field = |&row: &usize| {
            let is_field = |(column, name)| match Field::named(name) {
                Some(Field::Criterion | Field::Alternative) => true,
                Some(Field::Ignorance) => options.grades.is_empty(),
                field => field.is_some() && (column > 0 || options.grades.is_empty()),
            };
            grid.row(row).enumerate().any(is_field)
        };
        let header =
            wide.clone().find(names_field).or(wide.clone().next().filter(|_| !options.grades.is_empty()));
        let header = header.ok_or_else(|| {
            let problem = format!(
                "a table of evidence needs a header with a \"criterion\" column and one for each grade, or else \
                 one for each alternative and {}. The name of a TOML assessment must end in .toml",
                options.spell_grades(&["Poor", "Fair", "Good"])
            );
            Error::content(name, problem)
        })?;
        let (grades, grade_columns, alternatives, fields, unnamed) = Default::default();
        let decimal = reading.decimal.unwrap_or_else(|| grid.decimal());
        let mut sheet = Self {
            name,
            grid,
            options,
            header,
            grades,
            grade_columns,
            alternatives,
            decimal,
            fields,
            unnamed,
        };
        let others = sheet.find_fields()?;
        if options.grades.is_empty() {
            sheet.take_as_grades(others)?;
        } else {
            sheet.match_grades(others)?;
        }
        if sheet.column(Field::Criterion).is_none() {
            return Err(sheet.fault(
                header,
                None,
                "there is no \"criterion\" column to name each piece of evidence",
            ));
        }
        Ok(sheet)
    }

    /// Notes the fields' columns, and returns the other columns that have names.
    fn find_fields(&mut self) -> Result<Vec<usize>> {
        let mut others = Vec::new();
        let names_criteria =
            self.grid.row(self.header).any(|name| Field::named(name) == Some(Field::Criterion));
        let is_down = self.grid.row(self.header).any(|name| Field::named(name) == Some(Field::Alternative));
        if is_down && !names_criteria {
            let problem = "there is no \"criterion\" column; if the criteria are across, transpose the sheet so that \
                           they run down and the alternatives across";
            return Err(self.fault(self.header, None, problem));
        }
        for (column, text) in self.grid.row(self.header).enumerate() {
            let is_corner =
                !names_criteria && !self.options.grades.is_empty() && self.column(Field::Criterion).is_none();
            match Field::named(text) {
                Some(field) => self.add_field(field, column)?,
                None if is_corner && self.cells(column).next().is_some() => {
                    self.add_field(Field::Criterion, column)?
                }
                None if text.is_empty() => self.unnamed.push(column),
                None => others.push(column),
            }
        }
        if let Some(at) = (0..others.len()).find(|&at| self.names_experts(others[at], at > 0)) {
            self.add_field(Field::Expert, others.remove(at))?;
        }
        Ok(others)
    }

    fn add_field(&mut self, field: Field, column: usize) -> Result<()> {
        if field != Field::Note && self.column(field).is_some() {
            return Err(self.fault(self.header, Some(column), "an earlier column has the same meaning"));
        }
        self.fields.push((field, column));
        Ok(())
    }

    /// "Expert" can also be the best of some grades. It is that if it follows one, holds no words, and is not
    /// needed to tell two rows apart.
    fn names_experts(&self, column: usize, follows_grade: bool) -> bool {
        const HEADINGS: [&str; 7] =
            ["expert", "experts", "assessor", "evaluator", "judge", "rater", "reviewer"];
        let repeats = || {
            let mut seen = HashSet::new();
            !self
                .rows()
                .all(|row| seen.insert([Field::Alternative, Field::Criterion].map(|it| self.text(row, it))))
        };
        HEADINGS.iter().any(|heading| self.heading(column).eq_ignore_ascii_case(heading))
            && (!follows_grade || self.words(column).next().is_some() || repeats())
    }

    fn take_as_grades(&mut self, columns: Vec<usize>) -> Result<()> {
        self.check_is_not_across(&columns)?;
        self.grades = Grade::evenly(columns.iter().map(|&column| self.heading(column).into()).collect());
        self.grade_columns = columns.into_iter().map(Some).collect();
        Ok(())
    }

    /// Refuses columns that would be read as grades, if most of their cells cannot be beliefs.
    fn check_is_not_across(&self, columns: &[usize]) -> Result<()> {
        if self.column(Field::Alternative).or(self.column(Field::Measurement)).is_some() {
            return Ok(());
        }
        let rows = self.rows().filter(|&row| !self.is_utilities(row)).take(1_000);
        let cells = rows.flat_map(|row| columns.iter().map(move |&column| self.grid.cell(row, column)));
        let values: Vec<Value> = cells
            .filter_map(|text| value(text, self.decimal).ok())
            .filter(|it| *it != Value::Missing)
            .collect();
        let is_belief = |value: &&Value| matches!(value, Value::Number(..=1.0) | Value::Interval(..=1.0, _));
        if 2 * values.iter().filter(is_belief).count() >= values.len() {
            return Ok(());
        }
        let mut usual: Vec<(usize, &str)> = (values.iter())
            .filter_map(|value| {
                let Value::Category(word) = value else { return None };
                Some((usual_place(word)?, word.as_str()))
            })
            .collect();
        usual.sort_by_key(|&(place, word)| (place, word.to_lowercase()));
        usual.dedup_by_key(|(_, word)| word.to_lowercase());
        let example = if usual.len() < 2 {
            vec!["Poor", "Fair", "Good"]
        } else {
            usual.iter().map(|it| it.1).collect()
        };
        let names: Vec<String> = columns.iter().take(3).map(|&column| quote(self.heading(column))).collect();
        let problem = format!(
            "columns such as {} do not hold beliefs from 0 to 1. If they are alternatives, give all the grades, \
             worst first, as in {}",
            series(&names, "and"),
            self.options.spell_grades(&example)
        );
        Err(self.fault(self.header, None, problem))
    }

    /// With the grades given, a column is a grade's if it has that name and no words, and otherwise an
    /// alternative's.
    fn match_grades(&mut self, columns: Vec<usize>) -> Result<()> {
        limits::check_size(1, 1, self.options.grades.len())
            .map_err(|error| Error::content(self.name, error))?;
        self.grades = Grade::evenly(self.options.grades.iter().map(|name| name.trim().into()).collect());
        self.grade_columns = vec![None; self.grades.len()];
        let grade_of = |sheet: &Self, column| Grade::find(&sheet.grades, sheet.heading(column));
        let is_across = self.column(Field::Alternative).is_none();
        let has_words = is_across
            && columns.iter().any(|&it| grade_of(self, it).is_ok() && self.words(it).next().is_some());
        for column in columns {
            match (grade_of(self, column), Field::beside_grades(self.heading(column))) {
                (Ok(grade), _) if !has_words => {
                    if self.grade_columns[grade].replace(column).is_some() {
                        return Err(self.fault(
                            self.header,
                            Some(column),
                            "an earlier column is the same grade",
                        ));
                    }
                }
                (_, Some(field)) => self.add_field(field, column)?,
                (Err(error), _) if !is_across => return Err(self.fault(self.header, Some(column), error)),
                _ => self.alternatives.push(column),
            }
        }
        let Some(&first) = self.alternatives.first() else { return Ok(()) };
        let given = self.grade_columns.iter().flatten().count();
        match self.column(Field::Measurement).or(self.column(Field::Ignorance)) {
            Some(column) => {
                Err(self.fault(self.header, Some(column), "this column needs a table with grades across"))
            }
            None if given > 0 && given < self.grades.len() => Err(self.fault(
                self.header,
                Some(first),
                "this is not one of the grades, though other columns are",
            )),
            None => Ok(()),
        }
    }

    /// Refuses grades whose names show that they do not run from worst to best, as even utilities assume.
    pub fn check_grade_order(&self) -> Result<()> {
        let known = self.grades.iter().filter_map(|grade| Some((usual_place(&grade.name)?, &grade.name)));
        let known: Vec<_> = known.collect();
        let Some(pair) = known.windows(2).find(|pair| pair[0].0 > pair[1].0) else { return Ok(()) };
        let problem = format!(
            "the grades must run from worst to best, but {:?} comes before {:?}; give them in order, as in {}",
            pair[0].1,
            pair[1].1,
            self.options.spell_grades(&["Poor", "Fair", "Good"])
        );
        Err(Error::content(self.name, problem))
    }

    /// The rows under the header.
    pub fn rows(&self) -> std::ops::Range<usize> {
        self.header + 1..self.grid.rows()
    }

    pub fn heading(&self, column: usize) -> &'a str {
        self.grid.cell(self.header, column)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.rows().map(move |row| self.grid.cell(row, column)).filter(|text| !text.is_empty())
    }

    fn words(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.cells(column)
            .filter(|text| matches!(value(text, self.decimal), Ok(Value::Category(_) | Value::Belief(_))))
    }

    pub fn is_utilities(&self, row: usize) -> bool {
        let name = self.text(row, Field::Criterion).unwrap_or_default();
        // Where the alternatives are across and no grade has a column, this is a criterion like any other.
        let has_grades = self.alternatives.is_empty() || self.grade_columns[0].is_some();
        has_grades && (name.eq_ignore_ascii_case("utility") || name.eq_ignore_ascii_case("utilities"))
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|(known, _)| *known == field).map(|&(_, column)| column)
    }

    pub fn fault(&self, row: usize, column: Option<usize>, problem: impl Display) -> Error {
        let column = column.map(|column| self.heading(column).to_owned());
        Error::at(self.name, Position { line: Some(self.grid.line(row)), row: None, column }, problem)
    }

    /// Refuses a row with a cell under no heading.
    pub fn check_width(&self, row: usize) -> Result<()> {
        let stray = self.unnamed.iter().any(|&column| !self.grid.cell(row, column).is_empty());
        if stray || self.grid.width(row) > self.grid.width(self.header) {
            return Err(self.fault(row, None, "this row has a cell in a column with no name"));
        }
        Ok(())
    }

    pub fn text(&self, row: usize, field: Field) -> Option<&'a str> {
        self.column(field).map(|column| self.grid.cell(row, column)).filter(|text| !text.is_empty())
    }

    pub fn number(&self, row: usize, column: Option<usize>) -> Result<Option<f64>> {
        match self.value(row, column)? {
            (Value::Missing, _) => Ok(None),
            (Value::Number(number), _) => Ok(Some(number)),
            (_, text) => Err(self.fault(row, column, format!("{} is not a number", quote(text)))),
        }
    }

    /// The ends of a cell that holds a number or an interval.
    pub fn ends(&self, row: usize, column: Option<usize>) -> Result<Option<[f64; 2]>> {
        match self.value(row, column)? {
            (Value::Missing, _) => Ok(None),
            (Value::Number(number), _) => Ok(Some([number; 2])),
            (Value::Interval(lower, upper), _) => Ok(Some([lower, upper])),
            (_, text) => {
                let hint = match column.filter(|_| self.grade_columns.contains(&column)) {
                    Some(column) if self.words(column).count() == self.cells(column).count() => {
                        ". This column is read as a grade; if it says who judged, its heading must be \"expert\""
                    }
                    Some(_) => ". A grade's column holds beliefs from 0 to 1",
                    None => "",
                };
                Err(self.fault(row, column, format!("{} is not a number or an interval{hint}", quote(text))))
            }
        }
    }

    fn value(&self, row: usize, column: Option<usize>) -> Result<(Value, &'a str)> {
        let text = column.map_or("", |column| self.grid.cell(row, column));
        Ok((value(text, self.decimal).map_err(|error| self.fault(row, column, error))?, text))
    }
}
