//! The work that results and plans share: each alternative's range, its prospect, and the draws.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::range::Extreme;
use super::simulation::Simulation;
use super::unknown::{Kind, Unknown};
use super::{Assessment, Prospect};
use crate::others::dot;

/// An assessment under study. Its [`outcome`](Self::outcome) and [plans](Self::plan) use the same draws.
pub struct Analysis<'a> {
    pub(super) assessment: &'a Assessment,
    pub(super) seed: u64,
    pub(super) profiles: Vec<Profile<'a>>,
    /// The alternatives that tie for the greatest utility.
    pub(super) leaders: Vec<usize>,
    simulation: OnceLock<Option<Simulation>>,
}

/// One alternative's unknowns, and how far they can move its utility.
pub(super) struct Profile<'a> {
    pub utility: f64,
    pub unknowns: Vec<Unknown<'a>>,
    range: OnceLock<[Extreme; 2]>,
    gradient: OnceLock<Gradient>,
}

/// The derivatives of an alternative's utility, as it stands.
pub(super) struct Gradient {
    by_beliefs: Vec<f64>,
    by_ignorance: Vec<f64>,
}

impl Assessment {
    /// Starts the study of the decision, with this `seed` for the draws of the unknowns.
    pub fn analyse(&self, seed: u64) -> Analysis<'_> {
        let profile = |(alternative, pass)| Profile {
            utility: self.mean_utility(pass),
            unknowns: self.unknowns(alternative),
            range: OnceLock::new(),
            gradient: OnceLock::new(),
        };
        let profiles: Vec<Profile> = self.passes.par_iter().enumerate().map(profile).collect();
        let leaders = self.scale.leaders(&profiles.iter().map(|it| it.utility).collect::<Vec<_>>());
        Analysis { assessment: self, seed, profiles, leaders, simulation: OnceLock::new() }
    }
}

impl Analysis<'_> {
    /// An alternative's floor and ceiling.
    pub(super) fn range(&self, alternative: usize) -> &[Extreme; 2] {
        let profile = &self.profiles[alternative];
        profile.range.get_or_init(|| self.assessment.range(alternative, &profile.unknowns))
    }

    /// Whether each alternative could win outright. One that ties for best now may or may not.
    ///
    /// To win is to pass all those that are best now, and to be passed by no other. The alternatives are
    /// independent, so each can be at its own extreme at once.
    pub(super) fn possibilities(&self) -> Vec<Prospect> {
        let all = 0..self.profiles.len();
        let ranges: Vec<_> = all.clone().into_par_iter().map(|alternative| self.range(alternative)).collect();
        let (tie, mut is_leader) = (self.assessment.scale.tie, vec![false; ranges.len()]);
        self.leaders.iter().for_each(|&leader| is_leader[leader] = true);
        let wins = |rival: usize, value: fn(&Extreme) -> f64| {
            all.clone().filter(|&other| other != rival).all(|other| {
                let lead = value(&ranges[rival][1]) - value(&ranges[other][0]);
                if is_leader[other] { lead > tie } else { lead >= -tie }
            })
        };
        let possibility = |rival| match (wins(rival, |end| end.reached), wins(rival, |end| end.bound)) {
            _ if self.leaders == [rival] => Prospect::Best,
            (true, _) => Prospect::Could,
            (false, true) => Prospect::Undecided,
            (false, false) => Prospect::Cannot,
        };
        all.clone().map(possibility).collect()
    }

    /// The draws, unless the decision is settled.
    pub(super) fn simulation(&self) -> Option<&Simulation> {
        // Threads that wait on a `OnceLock` cannot help to fill it, so it is filled before it is locked.
        if self.simulation.get().is_none() {
            let possibilities = self.possibilities();
            let is_open = |&it: &usize| matches!(possibilities[it], Prospect::Could | Prospect::Undecided);
            let all = 0..possibilities.len();
            let contenders = all.clone().filter(|it| is_open(it) || self.leaders.contains(it)).collect();
            let simulation = all.clone().any(|it| is_open(&it)).then(|| Simulation::new(self, contenders));
            self.simulation.get_or_init(|| simulation);
        }
        self.simulation.get().and_then(Option::as_ref)
    }

    fn gradient(&self, alternative: usize) -> &Gradient {
        let Assessment { passes, tree, scale, .. } = self.assessment;
        self.profiles[alternative].gradient.get_or_init(|| {
            let (effects, by_beliefs) =
                passes[alternative].differentiate(tree, &scale.utilities, scale.middle());
            Gradient { by_beliefs, by_ignorance: effects.iter().map(|effect| effect.d_ignorance).collect() }
        })
    }

    /// To first order, the change in an alternative's utility when one unknown moves to each vertex.
    pub(super) fn changes(&self, alternative: usize, unknown: &Unknown) -> impl Iterator<Item = f64> + Clone {
        let (gradient, grades) = (self.gradient(alternative), self.assessment.scale.grades());
        let slopes = &gradient.by_beliefs[unknown.leaf * grades..][..grades];
        let shares = self.assessment.passes[alternative].shares(unknown.leaf);
        let present = dot(slopes, shares) + gradient.by_ignorance[unknown.leaf] * shares[grades];
        let base: f64 = (0..grades).map(|grade| slopes[grade] * unknown.base(grade)).sum();
        (0..unknown.vertices()).map(move |vertex| base + unknown.score(vertex, slopes) - present)
    }

    /// Roughly the mean square of the change in utility when one unknown is resolved, on a scale from 0 to 1.
    pub(super) fn mean_square(&self, alternative: usize, unknown: &Unknown) -> f64 {
        let span = self.assessment.scale.span();
        let squares: f64 = self.changes(alternative, unknown).map(|change| (change / span).powi(2)).sum();
        // A uniform value has a third of the variance of one that is always at an end.
        let spread = if matches!(unknown.kind, Kind::Measurement { .. }) { 1.0 / 3.0 } else { 1.0 };
        spread * squares / unknown.vertices() as f64
    }
}
