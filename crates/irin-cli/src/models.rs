//! Models that are changed and saved again, and tables that are read for several models at once.

use std::collections::HashMap;
use std::path::Path;

use irin::base::{Attribute, Condition, Domain, Rule, Test};
use irin::wording::count;
use irin::{Definition, ModelFile, RuleBase};
use irin_formats::rule_sheet;

use crate::failure::{Failure, Result};
use crate::output::note;

/// Saves a base as a model file, with the comments of the model file that it came `from`.
pub(crate) fn save_model(base: &RuleBase, from: Option<&Path>, to: &Path) -> Result {
    if rule_sheet::is_sheet(to) {
        return Err(Failure::usage("a model is saved as TOML; make a spreadsheet of it with irin export"));
    }
    let text = match from.filter(|from| from.is_file() && !rule_sheet::is_sheet(from)) {
        Some(from) => {
            base.to_toml_over(&irin_formats::read_text(from)?).map_err(|it| Failure::in_file(from, it))?
        }
        None => base.to_toml(),
    };
    irin_formats::write_file(to, text)?;
    note(format!("Saved {} to {}", count(base.rules.len(), "rule"), to.display()));
    Ok(())
}

/// Refuses to replace a file whose content could not be made again, or carried over `from` a model.
/// `way_to_keep` is the command's own remedy, to go before the general ones.
pub(crate) fn protect_expert_work(path: &Path, from: Option<&Path>, way_to_keep: &str) -> Result {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let read = |path: &Path| irin_formats::read_text(path).unwrap_or_default();
    let (text, carried) = (read(path), from.filter(|from| from.is_file()).map(read).unwrap_or_default());
    let problem = match ModelFile::parse(&text) {
        Ok(old) => match lost_work(&old.base, &text, &carried) {
            Some(work) => format!("it holds {work}, which would be lost; {way_to_keep}"),
            None => return Ok(()),
        },
        Err(_) => "it exists and is not a readable model; ".into(),
    };
    Err(Failure::in_file(path, format!("{problem}choose another name, or replace it with --force")))
}

/// A kind of work that is in `base` or its `text`, and not in the model file whose work is `carried` over.
fn lost_work(base: &RuleBase, text: &str, carried: &str) -> Option<&'static str> {
    let start = RuleBase::from_toml(carried).ok();
    let kept: HashMap<&str, &Rule> =
        start.iter().flat_map(|start| &start.rules).map(|rule| (&*rule.id, rule)).collect();
    let any_lost = |has: fn(&Rule) -> bool, same: fn(&Rule, &Rule) -> bool| {
        base.rules.iter().any(|rule| has(rule) && !kept.get(&*rule.id).is_some_and(|kept| same(rule, kept)))
    };
    let ours = base.to_toml();
    let mut comments = text.lines().filter_map(|line| Some(&line[line.find('#')?..]));
    let kinds = [
        ("locked rules", any_lost(|rule| rule.locked, |a, b| a == b)),
        ("notes", any_lost(|rule| !rule.note.is_empty(), |a, b| a.note == b.note)),
        ("constraints", any_lost(|rule| !rule.constraints.is_empty(), |a, b| a.constraints == b.constraints)),
        (
            "comments",
            ModelFile::has_comments(text) && comments.any(|it| !carried.contains(it) && !ours.contains(it)),
        ),
    ];
    kinds.into_iter().find_map(|(kind, is_there)| is_there.then_some(kind))
}

/// A definition that makes the reader of tables require all these attributes, and read the target as `main`
/// does. It is no use for inference.
pub(crate) fn needing<'a>(main: &Definition, needed: impl IntoIterator<Item = &'a Attribute>) -> Definition {
    let mut attributes: Vec<Attribute> = Vec::new();
    for attribute in needed {
        match (attributes.iter_mut().find(|own| own.name == attribute.name), &attribute.domain) {
            (None, _) => attributes.push(attribute.clone()),
            (
                Some(Attribute { domain: Domain::Categorical { categories, .. }, .. }),
                Domain::Categorical { categories: more, .. },
            ) => {
                let new: Vec<String> =
                    more.iter().filter(|name| !categories.contains(name)).cloned().collect();
                categories.extend(new);
            }
            _ => {}
        }
    }
    let conditions = (0..attributes.len()).map(|position| Condition::new(position, Test::Level(0))).collect();
    // The rest stay, unused, so that their columns are not taken for something else.
    let unused: Vec<_> = main
        .attributes
        .iter()
        .filter(|it| attributes.iter().all(|own| own.name != it.name))
        .cloned()
        .collect();
    attributes.extend(unused);
    Definition { attributes, rules: vec![Rule { conditions, ..Rule::default() }], ..main.clone() }
}
