//! The editing operations on what is known of the attributes.

use super::{Editor, Names};
use crate::learn::Knowledge;

impl Editor {
    /// Declares facts about attributes, in place of any of the same kind. The rules must keep to them by the end of
    /// the edit.
    pub fn declare(self, knowledge: &Knowledge) -> Self {
        self.change(|draft| {
            knowledge.declare(&mut draft.base).map_err(|error| error.to_string())?;
            // A new spread brings its parts.
            draft.usual.resize(draft.base.attributes.len(), None);
            Ok(())
        })
    }

    /// Lifts one kind of fact about an attribute: `trend`, `ordered`, `terms` or `possible`. No rule changes. A spread
    /// stays one, since its parts are attributes.
    pub fn forget(self, attribute: &str, kind: &str) -> Self {
        self.change(|draft| {
            let base = &mut draft.base;
            let named = Names::attributes(base).find(attribute)?;
            let is_part = |at: &usize| base.part_of(*at).is_some_and(|(spread, _)| spread == named);
            let positions: Vec<usize> = (0..base.attributes.len()).filter(is_part).chain([named]).collect();
            for own in positions {
                let own = &mut base.attributes[own];
                match kind {
                    "trend" | "monotone" => own.trend = None,
                    "ordered" => own.ordered = false,
                    "terms" => own.terms.clear(),
                    "possible" => own.possible = None,
                    _ => return Err(format!("{kind:?} is none of trend, ordered, terms and possible")),
                }
            }
            Ok(())
        })
    }
}
