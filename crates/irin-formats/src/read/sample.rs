//! A table to try a model on, whose outcomes may or may not be known.

use std::path::Path;

use irin::diff::Effect;
use irin::{Dataset, Definition, RuleBase, Table};

use super::{Origin, ReadOptions, read_cases, read_labelled};
use crate::{Result, cell};

/// Rows to try a model on.
#[derive(Debug, Clone)]
pub struct Sample {
    rows: Rows,
    /// Where the rows came from.
    pub origin: Origin,
    /// What was understood of the table, for a person to check.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
enum Rows {
    Labelled(Dataset<'static>),
    Unlabelled(Table<'static>),
}

impl Sample {
    /// Reads a table as [`read_labelled`] does or, if it holds no outcome at all, as [`read_cases`] does.
    pub fn read(path: &Path, options: &ReadOptions, model: &Definition) -> Result<Self> {
        let failure =
            match read_labelled(path, &ReadOptions { drop_unlabelled: true, ..options.clone() }, model) {
                Ok(read) => {
                    let notes = vec![read.summary.to_string()];
                    return Ok(Self { rows: Rows::Labelled(read.data), origin: read.origin, notes });
                }
                // A pipe cannot be read a second time.
                Err(failure) if !options.can_read_again(path) => return Err(failure),
                Err(failure) => failure,
            };
        let cases = read_cases(path, options, model)?;
        if !cases.labels.iter().flatten().all(|label| cell::is_missing(label)) {
            return Err(failure);
        }
        let unscored = format!("there are no outcomes under {:?}, so nothing is scored", model.target);
        let note = |remark| format!("note: {}: {remark}", cases.origin.file());
        let notes = cases.remarks.iter().chain([&unscored]).map(note).collect();
        Ok(Self { rows: Rows::Unlabelled(cases.table), origin: cases.origin, notes })
    }

    /// The attributes.
    pub fn table(&self) -> &Table<'static> {
        match &self.rows {
            Rows::Labelled(data) => data.table(),
            Rows::Unlabelled(table) => table,
        }
    }

    /// The attributes with the outcomes, if those are known.
    pub fn data(&self) -> Option<&Dataset<'static>> {
        match &self.rows {
            Rows::Labelled(data) => Some(data),
            Rows::Unlabelled(_) => None,
        }
    }

    /// Whether a model [is known](Definition::rows_learned_from) to have learned from any of these rows.
    pub fn trained(&self, model: &Definition) -> bool {
        model.rows_learned_from(self.table()) > 0
    }

    /// What a change of model does to these rows, which keep their numbers in the file.
    pub fn effect(&self, old: &RuleBase, new: &RuleBase) -> Result<Effect> {
        let effect = match &self.rows {
            Rows::Labelled(data) => Effect::on_data(old, new, data),
            Rows::Unlabelled(table) => Effect::on_table(old, new, table),
        };
        let mut effect = effect.map_err(|error| self.origin.locate(error))?;
        effect.flips.iter_mut().for_each(|flip| flip.row = self.origin.row(flip.row - 1));
        Ok(effect)
    }
}
