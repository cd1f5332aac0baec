//! Bounds on an alternative whose leaves are intervals, carried up the tree.

use super::{Assessment, Judgement};
use crate::bounds::Row;
use crate::{Bounds, IntervalEvidence};

impl Assessment {
    /// Bounds on the overall result and on its utility, if any of the alternative's leaves is an interval.
    pub(super) fn bound(&self, alternative: usize) -> Option<(Bounds, [f64; 2])> {
        let (criteria, pass) = (&self.definition.criteria, &self.passes[alternative]);
        let mut intervals = vec![None; self.tree.nodes()];
        // Intervals on a group's beliefs, or on a measurement's, allow some that the leaves cannot produce.
        let mut widened = false;
        for (leaf, judgement) in self.leaves(alternative) {
            intervals[leaf] =
                judgement.share_intervals(&criteria[self.tree.criterion(leaf)], self.scale.grades());
            let direct = self.tree.parents[leaf] == self.tree.root()
                && !matches!(judgement, Judgement::Measurement { .. });
            widened |= intervals[leaf].is_some() && !direct;
        }

        for &group in self.tree.groups.iter().rev() {
            let members = &self.tree.children[group];
            if members.iter().all(|&member| intervals[member].is_none()) {
                continue;
            }
            let row = |&member: &usize| {
                let point = || [pass.shares(member).to_vec(), pass.shares(member).to_vec()];
                let [lower, upper] = intervals[member].take().unwrap_or_else(point);
                Row::new(lower, upper, pass.piece(member).weight, pass.piece(member).reliability)
            };
            let evidence = IntervalEvidence::from_rows(members.iter().map(row).collect());
            let mut bounds = evidence.bounds();
            if group == self.tree.root() {
                if widened {
                    loosen(&mut bounds, pass.shares(group));
                }
                let [least, greatest] = [self.scale.worst, self.scale.best].map(|unknown| {
                    evidence.expected(&self.scale.utilities, unknown).expect("utilities are checked")
                });
                return Some((bounds, [least.lower, greatest.upper]));
            }
            bounds.lower.push(bounds.ignorance.lower);
            bounds.upper.push(bounds.ignorance.upper);
            intervals[group] = Some([bounds.lower, bounds.upper]);
        }
        None
    }
}

/// Marks bounds as outer ones, of whose true range only the point `reached` is known.
fn loosen(bounds: &mut Bounds, reached: &[f64]) {
    let slack = |lower: f64, upper: f64, reached: f64| (reached - lower).max(upper - reached);
    let ends = bounds.lower.iter().zip(&bounds.upper).zip(reached);
    bounds.slack = ends.map(|((&lower, &upper), &reached)| slack(lower, upper, reached)).fold(0.0, f64::max);
    bounds.exact = false;
    let ignorance = &mut bounds.ignorance;
    ignorance.slack = slack(ignorance.lower, ignorance.upper, reached[reached.len() - 1]);
    ignorance.exact = false;
}
