//! Models that are changed and saved again, and tables that are read for several models at once.

use std::path::Path;

use irin::base::{Attribute, Condition, Domain, Rule, Test};
use irin::wording::count;
use irin::{Definition, RuleBase};
use irin_formats::{SaveLock, export, overwrite, rule_sheet};

use crate::failure::{Failure, Result};
use crate::output::note;

/// Where a command will save a model. Unless forced, the save replaces only what was there at the start.
pub(crate) struct ModelOutput<'p> {
    path: &'p Path,
    /// The model that the new one is made from, whose comments are kept.
    from: Option<&'p Path>,
    force: bool,
    seen: Option<String>,
    lock: Option<SaveLock>,
}

impl<'p> ModelOutput<'p> {
    /// Checks the name, and what is there now as [`protect_expert_work`] does. Call it before reading `from`.
    pub(crate) fn new(
        path: &'p Path,
        from: Option<&'p Path>,
        force: bool,
        way_to_keep: &str,
    ) -> Result<Self> {
        if rule_sheet::is_sheet(path) || export::Format::of(path).is_some() {
            return Err(Failure::usage(
                "a model is saved as TOML; make a spreadsheet, SQL or an ONNX model of it with irin export",
            ));
        }
        let seen = overwrite::current_text(path);
        if !force {
            protect_expert_work(path, from, way_to_keep)?;
        }
        Ok(Self { path, from, force, seen, lock: None })
    }

    /// As [`new`](Self::new) for quick work, during which other saves wait their turn.
    pub(crate) fn locked(path: &'p Path, from: Option<&'p Path>, force: bool) -> Result<Self> {
        let lock = Some(SaveLock::acquire(path)?);
        Ok(Self { lock, ..Self::new(path, from, force, "")? })
    }

    pub(crate) fn save(self, base: &RuleBase) -> Result {
        let Self { path, from, force, seen, lock } = self;
        let lock = lock.map_or_else(|| SaveLock::acquire(path), Ok)?;
        let text = match from.filter(|from| from.is_file() && !rule_sheet::is_sheet(from)) {
            Some(from) => {
                base.to_toml_over(&irin_formats::read_text(from)?).map_err(|it| Failure::in_file(from, it))?
            }
            None => base.to_toml(),
        };
        if !force && let Some(loss) = overwrite::change(path, seen.as_deref(), &text) {
            let remedy = "nothing was saved, so run the command again, or choose another name";
            return Err(Failure::in_file(path, format!("{loss}; {remedy}")));
        }
        irin_formats::write_file(path, text)?;
        drop(lock);
        note(format!("Saved {} to {}", count(base.rules.len(), "rule"), path.display()));
        Ok(())
    }
}

/// Refuses to replace a file whose content could not be made again, or carried over `from` a model.
/// `way_to_keep` is the command's own remedy, to go before the general ones.
pub(crate) fn protect_expert_work(path: &Path, from: Option<&Path>, way_to_keep: &str) -> Result {
    let carried = from.filter(|from| from.is_file()).and_then(|from| irin_formats::read_text(from).ok());
    let Some(loss) = overwrite::loss(path, carried.as_slice()) else { return Ok(()) };
    let way_to_keep = if matches!(loss, overwrite::Loss::Work(_)) { way_to_keep } else { "" };
    Err(Failure::in_file(
        path,
        format!("{loss}; {way_to_keep}choose another name, or replace it with --force"),
    ))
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
