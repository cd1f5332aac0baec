//! The terms that one visit chooses from.

use super::conditions::new_rule;
use super::expansion::Expansion;
use super::joint::{extensions, parents, splits};
use super::trends::Trends;
use crate::learn::compact::model::{Conjunction, conjunction};
use crate::learn::compact::prices::Prices;

/// Rules on one attribute, and extensions of parents. A long score gets more of the latter.
const NEW_RULES: usize = 24;
const EXTENSIONS: usize = 8;
/// Attributes that rules are proposed on, besides those in use.
const MOST_ATTRIBUTES: usize = 128;

/// `ranking` has the attributes, most promising first.
pub fn propose(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    trends: Trends<'_>,
    ranking: &[usize],
    most_conditions: usize,
    thorough: bool,
) -> Vec<Conjunction> {
    let offered =
        ranking.iter().enumerate().filter(|&(rank, &it)| rank < MOST_ATTRIBUTES || prices.is_used(it));
    let (attributes, terms): (Vec<usize>, _) = (offered.map(|it| *it.1).collect(), &expansion.score.terms);
    let best = expansion.map(&attributes, |&attribute| new_rule(expansion, prices, trends, attribute));
    let mut best: Vec<_> = best.into_iter().flatten().collect();
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut proposals: Vec<Conjunction> =
        best.into_iter().take(NEW_RULES).map(|it| conjunction([it.1])).collect();
    if most_conditions == 1 {
        return proposals;
    }
    let mut parents = parents(expansion);
    if thorough {
        // A present rule may do as well with a condition fewer.
        proposals.extend(parents.iter().map(|it| conjunction(it.iter().cloned())));
        let has_own_rule = |attribute: usize| {
            parents.iter().any(|it| matches!(&it[..], [lone] if lone.attribute == attribute))
        };
        let others = attributes.iter().filter(|&&it| !has_own_rule(it));
        let splits: Vec<_> = others.flat_map(|&it| splits(it, &expansion.cases.features[it])).collect();
        parents.extend(splits);
    }
    parents.retain(|parent| parent.len() < most_conditions);
    proposals.extend(extensions(expansion, prices, &parents, &attributes, EXTENSIONS + terms.len() / 4));
    proposals
}
