//! A sheet put into the words of a model file, so that both are read and checked by the same code.

use std::collections::HashSet;

use super::Row;
use crate::model_file::node::Lines;
use crate::model_file::syntax::{list, structure};
use crate::model_file::{ModelFile, read};
use crate::wording::exact;
use crate::{Definition, Error, Result, Value};

/// A model file in the making, with a whole path in each statement.
pub(super) struct Draft<'v> {
    text: String,
    /// Where each statement starts in `text`, and the row that it came from.
    sources: Vec<(usize, usize)>,
    taken: HashSet<String>,
    value: &'v dyn Fn(&str) -> Result<Value, String>,
}

impl<'v> Draft<'v> {
    pub fn new(value: &'v dyn Fn(&str) -> Result<Value, String>) -> Self {
        Self { text: String::new(), sources: Vec::new(), taken: HashSet::new(), value }
    }

    pub fn push(&mut self, line: usize, path: &str, value: &str) {
        self.sources.push((self.text.len(), line));
        self.text.extend([path, " = ", value, "\n"]);
    }

    pub fn claim(&mut self, row: &Row<'_>, path: &str) -> Result<()> {
        if self.taken.insert(path.into()) { Ok(()) } else { Err(row.fault(format!("{path} is given twice"))) }
    }

    pub fn set(&mut self, row: &Row<'_>, path: &str, value: &str) -> Result<()> {
        self.claim(row, path).map(|()| self.push(row.line, path, value))
    }

    /// A cell that holds a number, an interval or a list of numbers.
    pub fn figure(&self, row: &Row<'_>, heading: &str, cell: &str) -> Result<String> {
        if structure(cell).is_some_and(|value| value.is_array()) {
            return Ok(cell.into());
        }
        match (self.value)(cell) {
            Ok(Value::Number(number)) => Ok(exact(number)),
            Ok(Value::Interval(lower, upper)) if (upper - lower).is_finite() => {
                Ok(list([lower, upper].map(exact)))
            }
            Ok(_) => Err(row.fault(format!("under {heading:?}, {cell:?} is not a number"))),
            Err(problem) => Err(row.fault(format!("under {heading:?}, {problem}"))),
        }
    }

    /// A cell that says how often the refits found something.
    pub fn found(&self, row: &Row<'_>, cell: &str) -> Result<String> {
        match cell.split_once(" of ").map(|(times, of)| [times, of].map(|count| count.trim().parse::<u32>()))
        {
            Some([Ok(times), Ok(of)]) => Ok(list([times, of].map(|count| count.to_string()))),
            _ => Err(row.fault(format!("under \"found\", write \"7 of 10\" or nothing, not {cell:?}"))),
        }
    }

    /// What has been declared so far: everything but the rules.
    pub fn frame(&self) -> Result<Definition> {
        read::frame_of(&self.text).map_err(|error| self.locate(error))
    }

    /// Reads the draft with `ending` after it.
    pub fn finish(mut self, ending: &str) -> Result<ModelFile> {
        self.text += ending;
        let mut file = ModelFile::parse(&self.text).map_err(|error| self.locate(error))?;
        let lines = Lines::of(&self.text);
        file.notices.iter_mut().for_each(|notice| notice.line = self.row_of(&lines, notice.line));
        Ok(file)
    }

    fn locate(&self, mut error: Error) -> Error {
        if let Error::ModelFile { line, .. } = &mut error {
            *line = self.row_of(&Lines::of(&self.text), *line);
        }
        error
    }

    /// The row that a line of the text came from.
    fn row_of(&self, lines: &Lines, line: usize) -> usize {
        let after = self.sources.partition_point(|&(offset, _)| lines.at(offset) <= line);
        after.checked_sub(1).map_or(1, |statement| self.sources[statement].1)
    }
}
