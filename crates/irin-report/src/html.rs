//! Markup that is known to be safe. Text becomes markup only by being escaped.

use std::fmt::{self, Display};

use askama::Template;
use askama::filters::{self, HtmlSafe};
use irin::wording::printable;
use serde::Serialize;

/// A piece of a page.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Html(String);

impl Html {
    /// What a template renders.
    pub fn of(template: &impl Template) -> Self {
        Self(template.to_string())
    }

    /// Text that a script must read back unchanged, such as a name in an attribute's value.
    pub fn verbatim(text: &str) -> Self {
        let Ok(escaped) = filters::escape(text, filters::Html);
        Self(escaped.to_string())
    }

    /// An element around some content. Its name and class are the program's own, and so are not escaped.
    pub fn tag(name: &'static str, class: &'static str, content: impl Into<Self>) -> Self {
        let class = if class.is_empty() { String::new() } else { format!(" class=\"{class}\"") };
        Self(format!("<{name}{class}>{}</{name}>", content.into()))
    }

    /// A quiet paragraph that explains what stands beside it.
    pub fn aside(text: impl Into<Self>) -> Self {
        Self::tag("p", "aside", text)
    }

    /// A paragraph that the reader must not miss.
    pub fn notice(heading: &str, text: impl Into<Self>) -> Self {
        Self::tag("p", "notice", Self::tag("strong", "", heading) + " " + text)
    }

    /// A list with one item for each piece.
    pub fn list<T: Into<Self>>(class: &'static str, items: impl IntoIterator<Item = T>) -> Self {
        Self::tag("ul", class, items.into_iter().map(|item| Self::tag("li", "", item)).collect::<Self>())
    }

    /// A row's number, as a link to the workbench's page for that row.
    pub fn row_link(row: usize) -> Self {
        Self(format!(r#"<a href="/rows/{row}" aria-label="Try row {row}">{row}</a>"#))
    }

    /// A titled part of a section.
    pub fn part(title: impl Into<Self>, content: Self) -> Self {
        Self::tag("div", "part", Self::tag("h3", "", title) + content)
    }
}

impl From<&str> for Html {
    fn from(text: &str) -> Self {
        Self::verbatim(&printable(text))
    }
}

impl From<String> for Html {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Html {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<crate::draw::Svg> for Html {
    fn from(drawing: crate::draw::Svg) -> Self {
        Self(drawing.finish())
    }
}

impl<T: Into<Self>> From<Option<T>> for Html {
    fn from(content: Option<T>) -> Self {
        content.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Self>> std::ops::Add<T> for Html {
    type Output = Self;

    fn add(self, next: T) -> Self {
        Self(self.0 + &next.into().0)
    }
}

impl FromIterator<Self> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

impl Display for Html {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl HtmlSafe for Html {}
