//! An assessment together with its file's text, so that edits keep the comments and the layout.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Value};

use super::read::{FOLLOWS_WEIGHT, read};
use super::{Assessment, Error, Fault, Grade, Judgement, Result, write};

/// An assessment and the TOML that it was read from. The two always agree.
#[derive(Debug, Clone)]
pub struct Document {
    text: String,
    assessment: Assessment,
}

/// One change to an assessment. Criteria and alternatives go by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "set", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of `Criterion` and `Alternative`")]
pub enum Edit {
    /// Sets a criterion's weight.
    Weight { criterion: String, value: f64 },
    /// Sets a criterion's reliability or, with no value, lets it follow the weight.
    Reliability { criterion: String, value: Option<f64> },
    /// Sets the cost of investigating a leaf.
    Cost { criterion: String, value: f64 },
    /// Sets what is known of an alternative on a leaf.
    Judgement { alternative: String, criterion: String, value: Judgement },
}

impl Document {
    /// Reads and checks an assessment's TOML.
    ///
    /// # Errors
    /// Any fault in the text or in the assessment, with its line.
    pub fn parse(text: impl Into<String>) -> Result<Self> {
        let text = text.into();
        Ok(Self { assessment: read(&text)?, text })
    }

    /// The assessment, with every edit so far.
    pub fn assessment(&self) -> &Assessment {
        &self.assessment
    }

    /// The assessment, without its text.
    pub fn into_assessment(self) -> Assessment {
        self.assessment
    }

    /// The text to save.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes a change.
    ///
    /// # Errors
    /// An unknown name, or a change that would make the assessment invalid. The document is then as it was.
    pub fn edit(&mut self, edit: &Edit) -> Result<()> {
        let definition = self.assessment.definition();
        let (Edit::Weight { criterion, .. }
        | Edit::Reliability { criterion, .. }
        | Edit::Cost { criterion, .. }
        | Edit::Judgement { criterion, .. }) = edit;
        let index = definition.criterion(criterion)?;

        let mut document: DocumentMut = self
            .text
            .parse()
            .map_err(|error: toml_edit::TomlError| Error::new(Fault::Format, error.message()))?;
        let fields = &mut document["criteria"][criterion];
        match edit {
            Edit::Weight { value, .. } => set(fields, "weight", write::number(*value)),
            Edit::Cost { value, .. } => set(fields, "cost", write::number(*value)),
            Edit::Reliability { value: None, .. } if fields.get("reliability").is_none() => {}
            // Removing the key would take its comments with it.
            Edit::Reliability { value, .. } => {
                set(fields, "reliability", value.map_or(FOLLOWS_WEIGHT.into(), write::number))
            }
            Edit::Judgement { alternative, value, .. } => {
                let name = definition.judgement_name(definition.alternative(alternative)?, index);
                value
                    .check(&definition.grades, &definition.criteria[index])
                    .map_err(|error| error.of(name))?;
                set_judgement(
                    &mut document["alternatives"][alternative],
                    criterion,
                    value,
                    &definition.grades,
                );
            }
        }
        let mut text = document.to_string();
        if self.text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        // The line would be one of a text that the caller never sees.
        *self = Self::parse(text).map_err(|error| Error { line: None, ..error })?;
        Ok(())
    }
}

/// Sets a key of `table`, keeping the spaces and comments around any old value.
fn set(table: &mut Item, key: &str, mut value: Value) {
    let mut comments = None;
    match table.get(key) {
        Some(Item::Value(old)) => *value.decor_mut() = old.decor().clone(),
        Some(Item::Table(old)) => comments = Some(old.decor().clone()),
        _ => {
            // The space before an inline table's closing brace belongs to its last value.
            if let Some((_, last)) = table.as_inline_table_mut().and_then(|table| table.iter_mut().last())
                && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
            {
                last.decor_mut().set_suffix("");
            }
        }
    }
    if let Some(suffix) = comments.as_ref().and_then(|comments| comments.suffix()) {
        value.decor_mut().set_suffix(suffix.clone());
    }
    table[key] = value.into();
    if let Some(comments) = comments
        && let Some(mut key) = table.as_table_like_mut().and_then(|table| table.key_mut(key))
    {
        *key.leaf_decor_mut() = toml_edit::Decor::new(comments.prefix().cloned().unwrap_or_default(), " ");
    }
}

fn set_judgement(alternative: &mut Item, criterion: &str, judgement: &Judgement, grades: &[Grade]) {
    let nothing = vec![0.0; grades.len()];
    let old = alternative.get(criterion);
    let spans_lines =
        old.is_some_and(|old| old.is_table() || (old.is_inline_table() && old.to_string().contains('\n')));
    let (lower, upper) = match judgement {
        Judgement::Beliefs { lower, upper } if spans_lines => (lower, upper),
        Judgement::Unknown if spans_lines => (&nothing, &nothing),
        _ => return set(alternative, criterion, write::judgement(judgement, grades)),
    };
    // Beliefs on lines of their own may each have a comment, so they are changed one by one.
    let beliefs = &mut alternative[criterion];
    for ((grade, &lower), &upper) in grades.iter().zip(lower).zip(upper) {
        if upper != 0.0 || beliefs.get(&grade.name).is_some() {
            set(beliefs, &grade.name, write::ends(lower, upper));
        }
    }
}
