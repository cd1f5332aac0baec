//! From the names that people use to the positions that a definition uses.

use std::collections::HashMap;

use crate::Definition;
use crate::base::{Attribute, Domain};
use crate::wording::nearest;

/// With more names than this, a message gives the nearest and not all.
const MOST_LISTED: usize = 12;

/// Names of one kind.
pub(crate) struct Names<'n> {
    /// Completes "... is not", as in "a class".
    kind: String,
    names: Vec<&'n str>,
    positions: HashMap<&'n str, usize>,
}

impl<'n> Names<'n> {
    fn new(kind: impl Into<String>, names: Vec<&'n str>) -> Self {
        let positions = names.iter().copied().zip(0..).collect();
        Self { kind: kind.into(), names, positions }
    }

    pub fn classes(base: &'n Definition) -> Self {
        Self::new("a class", base.classes.iter().map(|class| &*class.name).collect())
    }

    /// The classes, and with grades also the step, whose position is that of the second grade.
    pub fn figures(base: &'n Definition) -> Self {
        let mut names = Self::classes(base);
        if base.has_grades() && names.get(super::STEP).is_none() {
            names.positions.insert(super::STEP, 1);
            names.names.push(super::STEP);
        }
        names
    }

    pub fn attributes(base: &'n Definition) -> Self {
        Self::new("a declared attribute", base.attributes.iter().map(|attribute| &*attribute.name).collect())
    }

    pub fn rules(base: &'n Definition) -> Self {
        Self::new("the id of a rule", base.rules.iter().map(|rule| &*rule.id).collect())
    }

    pub fn levels(attribute: &'n Attribute) -> Self {
        let kind = if matches!(attribute.domain, Domain::Numeric { .. }) { "level" } else { "category" };
        Self::new(format!("a {kind} of {:?}", attribute.name), attribute.level_names())
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The position of a name, or else a message that says which names there are.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.get(name).ok_or_else(|| {
            let choices = match nearest(name, self.names.iter().copied()) {
                None => "there are none".into(),
                Some(nearest) if self.names.len() > MOST_LISTED => format!("the nearest is {nearest:?}"),
                Some(_) => {
                    let quoted: Vec<_> = self.names.iter().map(|name| format!("{name:?}")).collect();
                    format!("choose from {}", quoted.join(", "))
                }
            };
            format!("{name:?} is not {}; {choices}", self.kind)
        })
    }

    /// The declared spelling of a name, which may be in another letter case if that leaves no doubt.
    pub fn in_any_case(&self, name: &str) -> Result<&'n str, String> {
        self.find(name).and_then(|_| Ok(*self.positions.get_key_value(name).ok_or("")?.0)).or_else(
            |problem| {
                let mut alike = self.names.iter().filter(|own| own.to_lowercase() == name.to_lowercase());
                alike.next().filter(|_| alike.next().is_none()).copied().ok_or(problem)
            },
        )
    }

    pub fn all(&self) -> &[&'n str] {
        &self.names
    }
}
