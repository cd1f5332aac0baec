//! An assessment together with its file's text, so that edits keep the comments and the layout.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Value};

use super::read::{FOLLOWS_WEIGHT, read};
use super::{Assessment, Definition, Error, Fault, Grade, Judgement, Result, write};

/// An assessment and the TOML that it was read from. The two always agree.
#[derive(Debug, Clone)]
pub struct Document {
    text: String,
    assessment: Assessment,
}

/// One change to an assessment. Criteria and alternatives go by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "set", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of `Criterion`, `Expert` and `Alternative`")]
pub enum Edit {
    /// Sets a criterion's weight.
    Weight { criterion: String, value: f64 },
    /// Sets a criterion's reliability or, with no value, lets it follow the weight.
    Reliability { criterion: String, value: Option<f64> },
    /// Sets the cost of investigating a leaf.
    Cost { criterion: String, value: f64 },
    /// Sets what is known of an alternative on a leaf.
    Judgement { alternative: String, criterion: String, value: Judgement },
    /// Sets one expert's opinion, on a leaf that experts already judge.
    Opinion { alternative: String, criterion: String, expert: String, value: Judgement },
    /// Sets an expert's reliability or, with no value, lets it follow their weight. With a `criterion` on
    /// which they have a reliability of its own, it sets that one.
    ExpertReliability { expert: String, criterion: Option<String>, value: Option<f64> },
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
        let mut document: DocumentMut = self
            .text
            .parse()
            .map_err(|error: toml_edit::TomlError| Error::new(Fault::Format, error.message()))?;
        apply(edit, self.assessment.definition(), &mut document)?;
        let mut text = document.to_string();
        if self.text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        // The line would be one of a text that the caller never sees.
        *self = Self::parse(text).map_err(|error| Error { line: None, ..error })?;
        Ok(())
    }
}

fn apply(edit: &Edit, definition: &Definition, document: &mut DocumentMut) -> Result<()> {
    // Gives the judgement that `value` is to replace, once the names and the value have been checked.
    let checked = |alternative: &str, criterion: &str, value: &Judgement| {
        let (criterion, alternative) =
            (definition.criterion(criterion)?, definition.alternative(alternative)?);
        let checked = value.check(&definition.grades, &definition.criteria[criterion]);
        checked.map_err(|error| error.of(definition.judgement_name(alternative, criterion)))?;
        Result::<_>::Ok(&definition.alternatives[alternative].judgements[criterion])
    };
    match edit {
        Edit::Weight { criterion, value } | Edit::Cost { criterion, value } => {
            definition.criterion(criterion)?;
            let key = if matches!(edit, Edit::Weight { .. }) { "weight" } else { "cost" };
            set(&mut document["criteria"][criterion], key, write::number(*value));
        }
        Edit::Reliability { criterion, value } => {
            definition.criterion(criterion)?;
            set_reliability(&mut document["criteria"][criterion], *value);
        }
        Edit::Judgement { alternative, criterion, value } => {
            let write = if checked(alternative, criterion, value)?.opinions().is_empty() {
                set_judgement
            } else {
                replace_judgement
            };
            write(&mut document["alternatives"][alternative], criterion, value, &definition.grades);
        }
        Edit::Opinion { alternative, criterion, expert, value } => {
            definition.expert(expert)?;
            if checked(alternative, criterion, value)?.opinions().is_empty() {
                let problem = format!("experts do not judge {alternative:?} on {criterion:?}");
                return Err(Error::new(Fault::Tree, problem));
            }
            set_judgement(
                &mut document["alternatives"][alternative][criterion],
                expert,
                value,
                &definition.grades,
            );
        }
        Edit::ExpertReliability { expert, criterion, value } => {
            let particular = &definition.experts[definition.expert(expert)?].reliability_on;
            let fields = &mut document["experts"][expert];
            match (criterion.as_ref().filter(|name| particular.contains_key(*name)), value) {
                (Some(name), Some(value)) => set(&mut fields["reliability_on"], name, write::number(*value)),
                (Some(name), None) => {
                    fields["reliability_on"].as_table_like_mut().and_then(|table| table.remove(name));
                }
                (None, _) => set_reliability(fields, *value),
            }
        }
    }
    Ok(())
}

fn set_reliability(fields: &mut Item, value: Option<f64>) {
    // Removing the key would take its comments with it.
    if value.is_some() || fields.get("reliability").is_some() {
        set(fields, "reliability", value.map_or(FOLLOWS_WEIGHT.into(), write::number));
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

fn replace_judgement(table: &mut Item, key: &str, judgement: &Judgement, grades: &[Grade]) {
    set(table, key, write::judgement(judgement, grades));
}

fn set_judgement(alternative: &mut Item, criterion: &str, judgement: &Judgement, grades: &[Grade]) {
    let nothing = vec![0.0; grades.len()];
    let old = alternative.get(criterion);
    let spans_lines =
        old.is_some_and(|old| old.is_table() || (old.is_inline_table() && old.to_string().contains('\n')));
    let (lower, upper) = match judgement {
        Judgement::Beliefs { lower, upper } if spans_lines => (lower, upper),
        Judgement::Unknown if spans_lines => (&nothing, &nothing),
        _ => return replace_judgement(alternative, criterion, judgement, grades),
    };
    // Beliefs on lines of their own may each have a comment, so they are changed one by one.
    let beliefs = &mut alternative[criterion];
    for (grade, (&lower, &upper)) in lower.iter().zip(upper).enumerate() {
        let mut keys = beliefs.as_table_like().into_iter().flat_map(|table| table.iter().map(|(key, _)| key));
        let written = keys.find(|key| Grade::find(grades, key) == Ok(grade)).map(String::from);
        drop(keys);
        if upper != 0.0 || written.is_some() {
            set(beliefs, written.as_ref().unwrap_or(&grades[grade].name), write::ends(lower, upper));
        }
    }
}
