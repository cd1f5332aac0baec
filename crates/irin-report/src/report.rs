//! A report's frame: its title, its key figures and its sections.

use std::path::Path;

use askama::Template;

use crate::html::Html;
use crate::words::file_name;

/// The styles of everything that reports and the workbench share. All of them apply inside `.irin` alone.
pub(crate) const STYLE: &str = include_str!("../assets/report.css");

/// A model or an assessment, written up for the person who must approve it.
#[derive(Debug, Template)]
#[template(path = "report.html")]
pub struct Report {
    pub(crate) kind: &'static str,
    pub(crate) title: String,
    pub(crate) summary: Html,
    pub(crate) figures: Vec<KeyFigure>,
    pub(crate) sections: Vec<Section>,
    pub(crate) source: Option<String>,
}

/// A number that the reader should see first.
#[derive(Debug)]
pub(crate) struct KeyFigure {
    pub label: String,
    pub value: String,
    pub detail: String,
}

impl KeyFigure {
    pub fn new(label: impl Into<String>, value: impl ToString, detail: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.to_string(), detail: detail.into() }
    }
}

#[derive(Debug)]
pub(crate) struct Section {
    pub title: &'static str,
    pub content: Html,
}

#[derive(Template)]
#[template(path = "report_page.html")]
struct Page<'r> {
    title: &'r str,
    fragment: Html,
}

impl Report {
    /// Names the file that the report is of, at its head.
    #[must_use]
    pub fn of_file(self, path: &Path) -> Self {
        Self { source: Some(file_name(path)), ..self }
    }

    /// A whole HTML file, which runs no script and asks for nothing outside itself.
    pub fn page(&self) -> String {
        Page { title: &self.title, fragment: Html::of(self) }.to_string()
    }

    /// The same as one element for another page, such as a notebook. Its styles touch nothing around it.
    pub fn fragment(&self) -> String {
        self.to_string()
    }
}
