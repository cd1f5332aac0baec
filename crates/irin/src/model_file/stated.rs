//! The keys of a rule that say what was stated of its cases.

use super::node::{Node, Read};
use super::syntax::table;
use crate::Definition;
use crate::base::{Stated, StatedKind};
use crate::edit::Names;
use crate::wording::exact;

pub(super) fn read(base: &Definition, rule: &Node<'_>) -> Read<Option<Stated>> {
    let mut given =
        [StatedKind::Rate, StatedKind::Belief].into_iter().filter_map(|it| Some((it, rule.get(it.key())?)));
    let Some((kind, node)) = given.next() else { return Ok(None) };
    if !base.gives_points() {
        return Err(node.fault("a rate needs activation = \"points\""));
    }
    let (class, figure) = match (
        node.is_table().then(|| node.entries("")).transpose()?.as_deref(),
        base.scored_class().filter(|_| !base.has_grades()),
    ) {
        (Some([only]), _) => (Names::classes(base).of_key(only)?, *only),
        (None, Some(positive)) => (positive, node),
        _ => return Err(node.fault(r#"a rate is of one class, as in rate = { died = "40%" }"#)),
    };
    let value = match figure.text() {
        Ok(words) => base.rate_in_words(words).map_err(|problem| figure.fault(problem))?,
        Err(_) => figure.number()?,
    };
    Ok(Some(Stated { class, value, kind }))
}

pub(super) fn written(base: &Definition, stated: Stated) -> String {
    table([(&*base.classes[stated.class].name, exact(stated.value))])
}
