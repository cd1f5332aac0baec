//! The rules that retraining has made say something new.

use crate::base::{Combination, Rule};
use crate::edit::Names;
use crate::wording::{self, count, percent, printable};
use crate::{Definition, RuleBase};

/// A belief below this in a class that a rule did not name is not worth a word.
const LEAST_BELIEF: f64 = 0.01;
/// At most this many rules are named.
const MOST_NAMED: usize = 5;

/// A sentence for each rule that has gained belief in a class that it did not name, or whose points, set by hand, have
/// changed sign. The largest gains come first, and after five a last sentence counts the rest.
pub fn overruled(old: &RuleBase, new: &RuleBase) -> Vec<String> {
    let same_kind =
        (old.activation, Names::classes(old).all()) == (new.activation, Names::classes(new).all());
    let ids = Names::rules(old);
    let pairs = new.rules.iter().filter_map(|rule| Some((&old.rules[ids.get(&rule.id)?], rule)));
    let mut found: Vec<(f64, String)> =
        pairs.filter(|_| same_kind).filter_map(|(before, after)| departure(new, before, after)).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rest = found.len().saturating_sub(MOST_NAMED);
    let rest =
        (rest > 0).then(|| format!("the data changed the meaning of {} too", count(rest, "other rule")));
    found.into_iter().take(MOST_NAMED).map(|(_, words)| words).chain(rest).collect()
}

fn departure(base: &Definition, old: &Rule, new: &Rule) -> Option<(f64, String)> {
    let id = printable(&new.id);
    let reversed = old.points.iter().zip(&new.points).any(|(old, new)| old.value * new.value < 0.0);
    if reversed && old.found.is_none() && old.rate().is_none() && !old.conditions.is_empty() {
        return Some((
            1.0,
            format!("the data reversed rule \"{id}\", which now gives {}", wording::conclusion(base, new)),
        ));
    }
    let says_something = base.combination == Combination::Beliefs && old.belief.iter().any(|&it| it > 0.0);
    let unnamed = (0..old.belief.len()).filter(|&class| says_something && old.upper[class] == 0.0);
    let class = unnamed.max_by(|&a, &b| new.belief[a].total_cmp(&new.belief[b]))?;
    let (belief, name) = (new.belief[class], printable(&base.classes[class].name));
    (belief >= LEAST_BELIEF).then(|| {
        (
            belief,
            format!(
                "the data gave rule \"{id}\" {} belief in {name}, which it did not name",
                percent(belief)
            ),
        )
    })
}
