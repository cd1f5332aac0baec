//! The table that a model is tried on.

use std::cell::OnceCell;
use std::sync::Arc;

use irin::{Definition, Table};
use irin_formats::{Cases, Origin, Sample};

use crate::workbench::TableFile;
use crate::workbench::text::fingerprint;

pub(in crate::workbench) struct Rows {
    pub file: TableFile,
    /// The rows that edits are scored on: those with an outcome, if any has one.
    pub sample: Arc<Sample>,
    /// Every row, as `irin predict` reads it.
    every: OnceCell<Option<Cases>>,
    /// The [`vocabulary`] in which they were read.
    read_for: String,
}

/// What a table's cells are read in terms of.
fn vocabulary(base: &Definition) -> String {
    let attributes: Vec<_> = base.attributes.iter().map(|it| (&it.name, it.level_names())).collect();
    let classes: Vec<_> = base.classes.iter().map(|it| &it.name).collect();
    fingerprint((attributes, classes, &base.target, &base.reading))
}

impl Rows {
    pub fn new(file: TableFile, sample: Sample, base: &Definition) -> Self {
        Self { file, sample: sample.into(), every: OnceCell::new(), read_for: vocabulary(base) }
    }

    pub fn read(file: TableFile, base: &Definition) -> irin_formats::Result<Self> {
        Sample::read(&file.path, &file.options, base).map(|sample| Self::new(file, sample, base))
    }

    fn can_read_again(&self) -> bool {
        self.file.options.can_read_again(&self.file.path)
    }

    /// Reads the table again for a version with other attributes or classes. If that fails the old rows stay, and
    /// whatever uses them says what they lack.
    pub(super) fn follow(&mut self, base: &Definition) {
        let wanted = vocabulary(base);
        if std::mem::replace(&mut self.read_for, wanted) != self.read_for
            && self.can_read_again()
            && let Ok(rows) = Self::read(self.file.clone(), base)
        {
            *self = rows;
        }
    }

    /// The table that has the file's row with this number, and the row's position in it.
    pub(super) fn find(&self, base: &Definition, number: usize) -> Option<(&Table<'static>, usize)> {
        let read = || irin_formats::read_cases(&self.file.path, &self.file.options, base).ok();
        let (table, origin): (_, &Origin) =
            match self.every.get_or_init(|| self.can_read_again().then(read)?) {
                Some(cases) => (&cases.table, &cases.origin),
                None => (self.sample.table(), &self.sample.origin),
            };
        Some((table, (0..table.rows()).find(|&row| origin.row(row) == number)?))
    }
}
