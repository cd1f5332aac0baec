//! Tables from Python, in the form that `irin/_tables.py` gives them. Numbers are borrowed, not copied.

use std::borrow::Cow;

use irin::table::{Categories, Numbers};
use irin::{Column, RuleBase, Table, Value};
use irin_formats::Conventions;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::conform::{conform, conform_by_name, conventions};
use crate::convert::row_major;
use crate::error::{DataError, Error, Result};
use crate::knowledge;

/// A table argument: its names, its columns and its number of rows.
pub struct Cells<'py> {
    py: Python<'py>,
    /// Without names, a matrix's columns or a case's cells are a base's attributes in order.
    names: Option<Vec<String>>,
    columns: Columns<'py>,
    rows: usize,
}

enum Columns<'py> {
    Matrix(PyReadonlyArray2<'py, f64>),
    Separate(Vec<Source<'py>>),
    /// One row's cells.
    Case(Bound<'py, PyTuple>),
}

enum Source<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Intervals(PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, f64>),
    /// Names, and for each row a position among them, or -1.
    Coded(Vec<String>, PyReadonlyArray1<'py, i32>),
    Objects(Bound<'py, PyList>),
}

impl<'py> FromPyObject<'_, 'py> for Cells<'py> {
    type Error = PyErr;

    fn extract(table: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (names, columns, rows): (_, Bound<'py, PyAny>, _) = table.extract()?;
        let columns = match columns.cast::<PyList>() {
            Ok(list) => Columns::Separate(list.iter().map(Source::new).collect::<PyResult<_>>()?),
            Err(_) if columns.is_instance_of::<PyTuple>() => Columns::Case(columns.cast_into()?),
            Err(_) => Columns::Matrix(columns.extract()?),
        };
        Ok(Self { py: table.py(), names, columns, rows })
    }
}

impl Cells<'_> {
    /// The table, for a base to answer.
    pub fn table_for<'a>(&'a self, base: &'a RuleBase) -> Result<Table<'a>> {
        let mut columns: Vec<_> = match (&self.names, &self.columns) {
            (None, Columns::Matrix(matrix)) => matrix_columns(matrix).collect(),
            (None, Columns::Case(cells)) => {
                let cells = cells.iter().zip(knowledge::columns(base));
                cells.map(|(cell, (_, it))| objects_column(&[cell], &it.name)).collect::<Result<_>>()?
            }
            _ => return self.table_for_all([base]),
        };
        let positions = knowledge::columns(base).map(|(position, _)| Some(position));
        conform(self.py, base, &conventions(base)?, positions.zip(&mut columns))?;
        if base.attributes.iter().any(|attribute| attribute.spread) {
            return Ok(Table::new(knowledge::columns(base).map(|(_, it)| &it.name).zip(columns))?);
        }
        Ok(base.table(columns)?)
    }

    /// The table, in the terms of each of these bases.
    pub fn table_for_all<'b>(&self, bases: impl IntoIterator<Item = &'b RuleBase>) -> Result<Table<'_>> {
        let mut columns = self.named_columns()?;
        for base in bases {
            conform_by_name(self.py, base, &mut columns)?;
        }
        self.table_of(columns)
    }

    /// The table to learn from, in the terms of any base that is grown.
    pub fn table_to_learn(&self, start: Option<&RuleBase>) -> Result<Table<'_>> {
        let mut columns = self.named_columns()?;
        if let Some(base) = start {
            conform_by_name(self.py, base, &mut columns)?;
        }
        columns.iter_mut().for_each(|(_, column)| Conventions::clear_blanks(column));
        self.table_of(columns)
    }

    fn table_of<'a>(&self, columns: Vec<(String, Column<'a>)>) -> Result<Table<'a>> {
        Ok(if columns.is_empty() { Table::without_columns(self.rows) } else { Table::new(columns)? })
    }

    fn named_columns(&self) -> Result<Vec<(String, Column<'_>)>> {
        let names = self.names.iter().flatten();
        match &self.columns {
            Columns::Separate(sources) => {
                names.zip(sources).map(|(name, source)| Ok((name.clone(), source.column(name)?))).collect()
            }
            Columns::Case(_) => {
                Err(DataError::new_err("one case needs a rule base to name its cells").into())
            }
            Columns::Matrix(matrix) => Ok(names.cloned().zip(matrix_columns(matrix)).collect()),
        }
    }
}

fn matrix_columns<'a>(matrix: &'a PyReadonlyArray2<'_, f64>) -> impl Iterator<Item = Column<'a>> {
    let (rows, width) = (matrix.shape()[0], matrix.shape()[1]);
    let (cells, by_rows) = (matrix.as_slice(), matrix.is_c_contiguous());
    (0..width).map(move |position| {
        Column::Numbers(match cells {
            Ok(cells) if by_rows => Numbers::strided(cells.get(position..).unwrap_or_default(), width),
            Ok(cells) => cells[position * rows..][..rows].into(),
            Err(_) => matrix.as_array().column(position).to_vec().into(),
        })
    })
}

impl<'py> Source<'py> {
    fn new(column: Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(objects) = column.cast::<PyList>() {
            return Ok(Self::Objects(objects.clone()));
        }
        let Ok(pair) = column.cast::<PyTuple>() else { return Ok(Self::Numbers(column.extract()?)) };
        let (first, second) = (pair.get_item(0)?, pair.get_item(1)?);
        Ok(if first.is_instance_of::<PyList>() {
            Self::Coded(first.extract()?, second.extract()?)
        } else {
            Self::Intervals(first.extract()?, second.extract()?)
        })
    }

    fn column(&self, name: &str) -> Result<Column<'_>> {
        Ok(match self {
            Self::Numbers(array) => Column::Numbers(numbers(array)),
            Self::Intervals(lower, upper) => Column::intervals(numbers(lower), numbers(upper)),
            Self::Coded(names, codes) => {
                let code = |&code| u32::try_from(code).unwrap_or(Categories::MISSING);
                let codes = codes.as_array().iter().map(code).collect();
                Column::Categories(Categories { names: names.clone(), codes })
            }
            Self::Objects(objects) => objects_column(&objects.iter().collect::<Vec<_>>(), name)?,
        })
    }
}

fn numbers<'a>(array: &'a PyReadonlyArray1<'_, f64>) -> Numbers<'a> {
    match row_major(array) {
        Cow::Borrowed(numbers) => numbers.into(),
        Cow::Owned(numbers) => numbers.into(),
    }
}

/// The most compact column that holds these cells.
fn objects_column(objects: &[Bound<'_, PyAny>], name: &str) -> Result<Column<'static>> {
    if objects.iter().all(|cell| cell.is_instance_of::<PyFloat>()) {
        return Ok(Column::numbers(
            objects
                .iter()
                .map(|cell| cell.cast::<PyFloat>().map_or(f64::NAN, |it| it.value()))
                .collect::<Vec<_>>(),
        ));
    }
    let texts = objects.iter().map(|cell| match cell.cast::<PyString>() {
        Ok(text) => text.to_str().ok().map(Some),
        Err(_) => cell.is_none().then_some(None),
    });
    if let Some(texts) = texts.collect::<Option<Vec<_>>>() {
        return Ok(Column::categories(texts));
    }
    let values = objects.iter().enumerate().map(|(row, cell)| {
        value(cell).map_err(|_| {
            let cell = cell.repr().map_or_else(|_| "this".into(), |text| text.to_string());
            let allowed = "a string, a number, an interval, a dict of beliefs or missing";
            Error::cell(row, name, format!("each cell of the argument must be {allowed}, not {cell:.80}"))
        })
    });
    let values = values.collect::<Result<Vec<_>>>()?;
    let numbers = values.iter().map(|value| match *value {
        Value::Number(number) => Some(number),
        Value::Missing => Some(f64::NAN),
        _ => None,
    });
    Ok(numbers.collect::<Option<Vec<_>>>().map_or(Column::Values(values), Column::numbers))
}

/// One cell, which Python has reduced to `None`, a number, text, a pair of ends or a dict.
fn value(cell: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if cell.is_none() {
        Value::Missing
    } else if cell.is_instance_of::<PyString>() {
        Value::Category(cell.extract()?)
    } else if cell.is_instance_of::<PyTuple>() {
        let (lower, upper): (Option<f64>, Option<f64>) = cell.extract()?;
        Value::between(lower.unwrap_or(f64::NAN), upper.unwrap_or(f64::NAN))
    } else if let Ok(degrees) = cell.cast::<PyDict>() {
        // A library that makes structures of dicts gives each the others' keys, with no value.
        let degrees = degrees.iter().filter(|(_, degree)| !degree.is_none());
        let degrees = degrees.map(|(level, degree)| Ok((level.extract()?, degree.extract()?)));
        Value::Belief(degrees.collect::<PyResult<_>>()?)
    } else {
        let number = if cell.is_exact_instance_of::<PyInt>() {
            cell.extract()?
        } else {
            cell.cast::<PyFloat>()?.value()
        };
        Value::between(number, number)
    })
}
