//! A table's columns and first cells as they are written, before anything is made of them.

use std::path::Path;

use super::ReadOptions;
use super::rows::{Expected, Rows};
use crate::Result;

/// The start of a table. It can be had even where some column cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preview {
    /// Each column's name, with its cells in the first rows.
    pub columns: Vec<(String, Vec<String>)>,
}

impl Preview {
    /// Reads the header and at most `rows` rows.
    ///
    /// ```
    /// use irin_formats::{Preview, ReadOptions};
    ///
    /// let mut options = ReadOptions::default();
    /// options.layout.contents = Some(b"depth,wet\n12,yes\n30,no\n41,no\n"[..].into());
    /// let preview = Preview::read("wells.csv".as_ref(), &options, 2)?;
    /// assert_eq!(preview.columns[0], ("depth".into(), vec!["12".into(), "30".into()]));
    /// # Ok::<(), irin_formats::Error>(())
    /// ```
    pub fn read(path: &Path, options: &ReadOptions, rows: usize) -> Result<Self> {
        let table = Rows::open(path, options, &Expected::default())?;
        let cells = |column| {
            let parts = table.first_parts().iter();
            let cells =
                parts.flat_map(|part| (0..part.rows()).map(move |row| part.cell(row, column).to_string()));
            cells.take(rows).collect()
        };
        let names = table.heading.names.iter().enumerate();
        Ok(Self { columns: names.map(|(column, name)| (name.clone(), cells(column))).collect() })
    }
}

impl ReadOptions {
    /// Whether the table at `path` can be read more than once, as a pipe cannot.
    pub fn can_read_again(&self, path: &Path) -> bool {
        self.layout.contents.is_some() || path.is_file() || path.is_dir()
    }
}
