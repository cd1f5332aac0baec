//! Headings for a table that has a column for each class.

use crate::html::Html;

/// Names with more letters than this in all do not fit across a table.
const MOST_LETTERS: usize = 48;

/// The classes' names or, where those would not fit, numbers that stand for them.
pub(super) struct ClassKeys<'n> {
    names: Vec<&'n str>,
    is_numbered: bool,
}

impl<'n> ClassKeys<'n> {
    pub fn new(names: impl IntoIterator<Item = &'n String>) -> Self {
        let names: Vec<&str> = names.into_iter().map(String::as_str).collect();
        let letters: usize = names.iter().map(|name| name.chars().count()).sum();
        Self { is_numbered: names.len() > 2 && letters > MOST_LETTERS, names }
    }

    pub fn headings(&self) -> Vec<Html> {
        let heading = |class: usize| if self.is_numbered { key(class) } else { self.names[class].into() };
        (0..self.names.len()).map(heading).collect()
    }

    /// A class's name, after its number if it has one.
    pub fn name(&self, class: usize) -> Html {
        Html::from(self.is_numbered.then(|| key(class) + " ")) + self.names[class]
    }

    /// What the numbers stand for, if there are any.
    pub fn legend(&self) -> Option<Html> {
        self.is_numbered.then(|| Html::list("keys", (0..self.names.len()).map(|class| self.name(class))))
    }
}

fn key(class: usize) -> Html {
    Html::tag("b", "key", format!("#{}", class + 1))
}
