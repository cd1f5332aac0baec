//! A few values, within the evidence, with which another alternative wins.

use super::{Analysis, Challenger, Finding};
use crate::trace::descending;

/// A witness of up to this many values is cleared of those that it does not need.
const MOST_PRUNED: usize = 24;
/// A long witness grows by one part in this many at each step, so that few combinations are needed.
const GROWTH: usize = 8;

/// One alternative on its way to its floor or its ceiling.
struct Path<'a> {
    alternative: usize,
    /// Each unknown's vertex at that end.
    vertices: &'a [usize],
    /// The unknowns not yet resolved and roughly how far each moves the utility, the furthest last.
    remaining: Option<Vec<(usize, f64)>>,
    resolved: Vec<usize>,
    utility: f64,
}

impl Analysis<'_> {
    /// The witness for a `rival` that wins at its ceiling with all the others at their floors.
    pub(super) fn challenger(&self, rival: usize) -> Option<Challenger> {
        let path = |alternative: usize| Path {
            alternative,
            vertices: &self.range(alternative)[usize::from(alternative == rival)].vertices,
            remaining: None,
            resolved: Vec::new(),
            utility: self.profiles[alternative].utility,
        };
        let mut paths: Vec<Path> = (0..self.profiles.len()).map(path).collect();
        while let Some(ahead) = self.highest_not_passed(rival, &paths) {
            let [rise, fall] =
                [(rival, 1.0), (ahead, -1.0)].map(|(it, sign)| self.next_move(&mut paths[it], sign));
            let path = &mut paths[if rise >= fall { rival } else { ahead }];
            let remaining = path.remaining.as_mut().filter(|remaining| !remaining.is_empty())?;
            let kept = remaining.len().saturating_sub(1 + path.resolved.len() / GROWTH);
            path.resolved.extend(remaining.drain(kept..).rev().map(|(unknown, _)| unknown));
            self.update(path);
        }
        if paths.iter().map(|path| path.resolved.len()).sum::<usize>() <= MOST_PRUNED {
            self.prune(rival, &mut paths);
        }

        let leaders = self.leaders.iter().filter(|&&leader| leader != rival).map(|&leader| &paths[leader]);
        let overtaken = leaders.max_by(|left, right| left.utility.total_cmp(&right.utility))?;
        let rival_first =
            [&paths[rival]].into_iter().chain(paths.iter().filter(|it| it.alternative != rival));
        Some(Challenger {
            alternative: self.assessment.name_of(rival),
            witness: rival_first
                .flat_map(|path| path.resolved.iter().map(|&it| self.finding(path, it)))
                .collect(),
            utility: paths[rival].utility,
            overtaken: self.assessment.name_of(overtaken.alternative),
            overtaken_utility: overtaken.utility,
        })
    }

    /// The highest alternative that still keeps the rival from winning. One in total conflict always does.
    fn highest_not_passed(&self, rival: usize, paths: &[Path]) -> Option<usize> {
        let tie = self.assessment.scale.tie;
        let is_passed = |other: &Path| {
            let lead = paths[rival].utility - other.utility;
            lead > tie || (lead >= -tie && !self.leaders.contains(&other.alternative))
        };
        let others = paths.iter().filter(|other| other.alternative != rival && !is_passed(other));
        others.max_by(|left, right| left.utility.total_cmp(&right.utility)).map(|path| path.alternative)
    }

    /// How far the next unknown would move a path in the direction of `sign`, if any is left.
    fn next_move(&self, path: &mut Path, sign: f64) -> Option<f64> {
        let remaining = path.remaining.get_or_insert_with(|| {
            let moves = self.profiles[path.alternative].unknowns.iter().zip(path.vertices).map(
                |(unknown, &vertex)| {
                    sign * self
                        .changes(path.alternative, unknown)
                        .nth(vertex)
                        .filter(|it| it.is_finite())
                        .unwrap_or(0.0)
                },
            );
            let moves: Vec<f64> = moves.collect();
            descending(&moves).into_iter().rev().map(|unknown| (unknown, moves[unknown])).collect()
        });
        remaining.last().map(|&(_, distance)| distance)
    }

    fn update(&self, path: &mut Path) {
        let unknowns = &self.profiles[path.alternative].unknowns;
        let vertices = path.resolved.iter().map(|&it| (&unknowns[it], path.vertices[it]));
        let pass = &self.assessment.passes[path.alternative];
        path.utility = self.assessment.resolved_utility(pass, vertices).unwrap_or(f64::NAN);
    }

    fn prune(&self, rival: usize, paths: &mut [Path]) {
        for alternative in 0..paths.len() {
            for place in (0..paths[alternative].resolved.len()).rev() {
                let (unknown, utility) =
                    (paths[alternative].resolved.remove(place), paths[alternative].utility);
                self.update(&mut paths[alternative]);
                if self.highest_not_passed(rival, paths).is_some() {
                    paths[alternative].resolved.insert(place, unknown);
                    paths[alternative].utility = utility;
                }
            }
        }
    }

    fn finding(&self, path: &Path, position: usize) -> Finding {
        let unknown = &self.profiles[path.alternative].unknowns[position];
        let topic = self.assessment.topic(path.alternative, unknown.leaf);
        Finding { topic, value: unknown.judgement_at(path.vertices[position]) }
    }
}
