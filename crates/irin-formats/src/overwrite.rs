//! What writing over a file would destroy.

use std::collections::HashMap;
use std::path::Path;

use irin::base::Rule;
use irin::{ModelFile, RuleBase};

use crate::export::{Format, SQL_OPENING};
use crate::file::replaced_file;
use crate::{Layout, read_text, rule_sheet};

/// A larger table is taken for data, and is not read to see whether it holds rules.
const LARGEST_SHEET: u64 = 1 << 20;

/// Content that could not be made again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Loss {
    /// An expert's work of this kind, in a model file.
    #[error("it holds {0}, which would be lost")]
    Work(&'static str),
    /// A table of data, or a sheet of rules that someone may have edited.
    #[error("it exists, and may hold data or edited rules")]
    Sheet,
    /// What something else has saved there in the meantime.
    #[error("something else has changed it in the meantime, and that change would be lost")]
    Changed,
    /// SQL that irin did not write.
    #[error("it exists and is not a query that irin wrote")]
    Query,
    /// Anything else.
    #[error("it exists and is not a readable model")]
    Unknown,
}

/// What saving a model at `path` would destroy. Work that is in any of the `carried` texts of model files
/// is accounted for.
pub fn loss(path: &Path, carried: &[String]) -> Option<Loss> {
    size(path)?;
    if rule_sheet::is_sheet(path) {
        return Some(Loss::Sheet);
    }
    let text = read_text(path).unwrap_or_default();
    if Format::of(path) == Some(Format::Sql) {
        return (!text.starts_with(SQL_OPENING)).then_some(Loss::Query);
    }
    match ModelFile::parse(&text) {
        Ok(old) => lost_work(&old.base, &text, carried).map(Loss::Work),
        Err(_) => Some(Loss::Unknown),
    }
}

/// The text that saving at `path` would replace, if there is any.
pub fn current_text(path: &Path) -> Option<String> {
    size(path).and_then(|_| read_text(path).ok())
}

/// [`Loss::Changed`], if the file holds neither the text that was `seen` there nor the `new` one. The answer
/// holds for as long as the caller has the file's [`SaveLock`](crate::SaveLock).
pub fn change(path: &Path, seen: Option<&str>, new: &str) -> Option<Loss> {
    current_text(path).filter(|now| Some(now.as_str()) != seen && now != new).map(|_| Loss::Changed)
}

/// Whether there is a model, an assessment or a sheet of rules at `path`, as its name or content shows.
pub fn holds_model(path: &Path) -> bool {
    let Some(size) = size(path) else { return false };
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        true
    } else if rule_sheet::is_sheet(path) {
        size <= LARGEST_SHEET && rule_sheet::read(path, &Layout::default(), None).is_ok()
    } else {
        read_text(path).is_ok_and(|text| ModelFile::parse(&text).is_ok())
    }
}

/// The size of the file that a write would replace, unless it is empty.
fn size(path: &Path) -> Option<u64> {
    replaced_file(path).ok()??.metadata().ok().map(|old| old.len()).filter(|&size| size > 0)
}

/// A kind of work that is in `base` or its `text`, and in none of the `carried` texts.
fn lost_work(base: &RuleBase, text: &str, carried: &[String]) -> Option<&'static str> {
    let others: Vec<RuleBase> = carried.iter().filter_map(|text| RuleBase::from_toml(text).ok()).collect();
    let mut kept: HashMap<&str, Vec<&Rule>> = HashMap::new();
    for rule in others.iter().flat_map(|other| &other.rules) {
        kept.entry(&rule.id).or_default().push(rule);
    }
    let any_lost = |has: fn(&Rule) -> bool, same: fn(&Rule, &Rule) -> bool| {
        let is_kept = |rule: &Rule| kept.get(&*rule.id).into_iter().flatten().any(|kept| same(rule, kept));
        base.rules.iter().any(|rule| has(rule) && !is_kept(rule))
    };
    let ours = base.to_toml();
    let mut comments = text.lines().filter_map(|line| Some(&line[line.find('#')?..]));
    let is_lost = |comment| !carried.iter().chain([&ours]).any(|text| text.contains(comment));
    let kinds = [
        ("locked rules", any_lost(|rule| rule.locked, |a, b| a == b)),
        ("notes", any_lost(|rule| !rule.note.is_empty(), |a, b| a.note == b.note)),
        ("constraints", any_lost(|rule| !rule.constraints.is_empty(), |a, b| a.constraints == b.constraints)),
        ("comments", ModelFile::has_comments(text) && comments.any(is_lost)),
    ];
    kinds.into_iter().find_map(|(kind, is_there)| is_there.then_some(kind))
}
