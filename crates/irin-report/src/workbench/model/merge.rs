//! Putting unsaved edits on top of a file that something else has changed.

use irin::base::Rule;
use irin::{Definition, RuleBase};

/// Whichever of two versions differs from the one they both came from. `None` if both do, in different ways.
fn pick<T: PartialEq>(saved: T, mine: T, theirs: T) -> Option<T> {
    match () {
        () if mine == saved => Some(theirs),
        () if theirs == saved || theirs == mine => Some(mine),
        () => None,
    }
}

/// Takes each rule, each attribute, and the rest as a whole, from the version that changed it. `None` if both
/// changed one of these, or if the positions that rules refer to no longer mean the same.
pub(super) fn merge(saved: &Definition, mine: &Definition, theirs: &Definition) -> Option<RuleBase> {
    let positions = |base: &Definition| {
        let attributes: Vec<_> = base.attributes.iter().map(|it| (&it.name, it.level_names())).collect();
        format!("{attributes:?} {:?}", base.classes.iter().map(|it| &it.name).collect::<Vec<_>>())
    };
    if positions(mine) != positions(saved) || positions(theirs) != positions(saved) {
        return None;
    }
    let rest = |base: &Definition| Definition { rules: Vec::new(), attributes: Vec::new(), ..base.clone() };
    let mut merged = pick(rest(saved), rest(mine), rest(theirs))?;
    for at in 0..saved.attributes.len() {
        merged
            .attributes
            .push(pick(&saved.attributes[at], &mine.attributes[at], &theirs.attributes[at])?.clone());
    }
    let only_mine = mine.rules.iter().filter(|own| rule(theirs, &own.id).is_none());
    for Rule { id, .. } in theirs.rules.iter().chain(only_mine) {
        merged.rules.extend(pick(rule(saved, id), rule(mine, id), rule(theirs, id))?.cloned());
    }
    RuleBase::new(merged).ok()
}

fn rule<'b>(base: &'b Definition, id: &str) -> Option<&'b Rule> {
    base.rules.iter().find(|rule| rule.id == id)
}
