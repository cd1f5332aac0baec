//! Tables whose first cell names the row.

use askama::Template;

use crate::html::Html;

/// What a column holds, which decides its alignment and width.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Holds {
    Text,
    Number,
    /// A drawing, which takes the width that is left.
    Drawing,
    /// One of many small drawings side by side.
    Glyph,
}

impl Holds {
    fn class(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Drawing => "drawing",
            Self::Glyph => "glyph",
        }
    }
}

#[derive(Debug, Template)]
#[template(path = "table.html")]
pub(crate) struct Table {
    class: &'static str,
    columns: Vec<(Html, Holds)>,
    rows: Vec<Vec<Html>>,
}

impl Table {
    /// A table whose rows are named under this heading.
    pub fn new(heading: impl Into<Html>) -> Self {
        Self { class: "", columns: vec![(heading.into(), Holds::Text)], rows: Vec::new() }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn column(self, holds: Holds, heading: impl Into<Html>) -> Self {
        self.columns(holds, [heading])
    }

    pub fn columns<T: Into<Html>>(mut self, holds: Holds, headings: impl IntoIterator<Item = T>) -> Self {
        self.columns.extend(headings.into_iter().map(|heading| (heading.into(), holds)));
        self
    }

    /// The finished table. Cells past the last column are left out.
    pub fn rows(self, rows: impl IntoIterator<Item = Vec<Html>>) -> Html {
        Html::of(&Self { rows: rows.into_iter().collect(), ..self })
    }
}

/// A row of cells, each of which is text, markup or a drawing.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($crate::html::Html::from($cell)),*] };
}
pub(crate) use cells;
