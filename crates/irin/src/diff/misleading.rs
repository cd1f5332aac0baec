//! The rules that move their cases against their own words.
//!
//! A belief of 0.4 in one of two classes reads like a risk of 40%. But as evidence it favours the other class, so it
//! lowers a risk of 8%.

use std::fmt;

use serde::Serialize;

use super::cases::{example_case, matching_rows};
use super::impact::{differing, mean_probabilities};
use crate::base::{Activation, Outcome, Rule};
use crate::wording::{chance, printable};
use crate::{Result, RuleBase, Table};

/// A probability that moves by less than this share of itself has not moved.
const LEAST_MOVE: f64 = 0.02;
/// Each rule costs two passes over the table, so only this many are tried.
const MOST_RULES: usize = 50;

/// A rule that takes its cases further from the figure that it states.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Misleading {
    /// The rule's id.
    pub rule: String,
    /// The class that the figure is for.
    pub class: String,
    /// The belief or the rate that it states.
    pub stated: f64,
    /// The mean probability of its cases without it.
    pub without: f64,
    /// The same with it.
    pub with: f64,
}

impl fmt::Display for Misleading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [stated, without, with] = [self.stated, self.without, self.with].map(chance);
        let verb = if self.with < self.without { "lowers" } else { "raises" };
        let (rule, class) = (printable(&self.rule), printable(&self.class));
        write!(out, "{rule} says {stated} {class}, but it {verb} that probability from {without} to {with}")
    }
}

/// The rules of `new` that move the cases that they match away from the rate or the belief that they state. With no
/// table, each is tried on one case that matches it and has nothing else known.
///
/// Every rule that gives points to classes and has a [stated](crate::base::Stated) figure is tried. In an absolute base, so is
/// each that was written or changed by hand, which is to say that it has no support, or differs from that of `old`
/// and is locked or is the only one that does.
///
/// # Errors
/// As for [`RuleBase::predict`], with a table.
pub fn misleading(old: &RuleBase, new: &RuleBase, table: Option<&Table<'_>>) -> Result<Vec<Misleading>> {
    let changed = differing(new, old);
    let by_hand = |at: usize, rule: &Rule| {
        rule.support.is_none() || (changed.contains(&at) && (rule.locked || changed.len() == 1))
    };
    let has_words = |&(at, rule): &(usize, &Rule)| {
        (rule.stated.is_some() && new.outcome == Outcome::Classes)
            || (new.activation == Activation::Absolute && by_hand(at, rule))
    };
    let mut found = Vec::new();
    let rules = new.rules.iter().enumerate().filter(|(_, rule)| !rule.conditions.is_empty());
    for (at, rule) in rules.filter(has_words).take(MOST_RULES) {
        let mut rest = new.definition().clone();
        rest.rules.remove(at);
        rest.attributes.iter_mut().for_each(|attribute| attribute.trend = None);
        let Ok(rest) = RuleBase::new(rest) else { continue };
        let (case, rows);
        let table = match table {
            Some(table) => {
                rows = matching_rows(new, at, table)?;
                table
            }
            None => {
                (case, rows) = (example_case(new, rule, new)?, vec![(0, 1.0)]);
                &case
            }
        };
        if !rows.is_empty() {
            let (without, with) =
                (mean_probabilities(&rest, table, &rows)?, mean_probabilities(new, table, &rows)?);
            found.extend(against_its_words(new, rule, &without, &with));
        }
    }
    Ok(found)
}

fn against_its_words(base: &RuleBase, rule: &Rule, without: &[f64], with: &[f64]) -> Option<Misleading> {
    let lowered = |class: usize, figure: f64| {
        figure > without[class] && with[class] < without[class] * (1.0 - LEAST_MOVE)
    };
    let raised = |class: usize, figure: f64| {
        figure < without[class] && with[class] > without[class] * (1.0 + LEAST_MOVE)
    };
    let (class, stated) = match rule.stated {
        Some(own) => {
            Some((own.class, own.value)).filter(|&(class, it)| lowered(class, it) || raised(class, it))?
        }
        None => rule.belief.iter().copied().enumerate().find(|&(class, belief)| lowered(class, belief))?,
    };
    let (rule, name) = (rule.id.clone(), base.classes[class].name.clone());
    Some(Misleading { rule, class: name, stated, without: without[class], with: with[class] })
}
