//! An alternative's utility in every draw at once, with some of its unknowns resolved.

use super::sample::Design;
use crate::assessment::{Analysis, Assessment};
use crate::state::{State, Uncommitted};
use crate::wide::Wide;

/// The masses are rescaled after this many members, between which they cannot all underflow.
const RESCALE_EVERY: usize = 8;

/// What a node's beliefs depend on.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Nothing: they are the same in every draw.
    Constant,
    /// The draw of the unknown at this position.
    Drawn(usize),
    /// Members that vary.
    Group,
}

struct Combination<'a> {
    analysis: &'a Analysis<'a>,
    alternative: usize,
    design: &'a Design,
    roles: Vec<Role>,
}

/// The utility in each draw, with the unknowns at the `resolved` positions drawn. Total conflict gives NaN.
pub(super) fn utilities(
    analysis: &Analysis,
    alternative: usize,
    resolved: &[usize],
    design: &Design,
) -> Vec<f64> {
    let Assessment { tree, scale, .. } = analysis.assessment;
    let mut roles = vec![Role::Constant; tree.nodes()];
    for &position in resolved {
        let leaf = analysis.profiles[alternative].unknowns[position].leaf;
        roles[leaf] = Role::Drawn(position);
        tree.ancestors(leaf).for_each(|group| roles[group] = Role::Group);
    }
    let shares = Combination { analysis, alternative, design, roles }.shares(tree.root());
    let mut utilities = vec![0.0; design.count];
    for (row, value) in shares.chunks_exact(design.count).zip(scale.utilities.iter().chain([&scale.middle()]))
    {
        utilities.iter_mut().zip(row).for_each(|(utility, share)| *utility += value * share);
    }
    utilities
}

impl Combination<'_> {
    /// A row of draws for each grade, and then one for the ignorance.
    fn shares(&self, group: usize) -> Vec<f64> {
        let (assessment, count) = (self.analysis.assessment, self.design.count);
        let (pass, grades) = (&assessment.passes[self.alternative], assessment.scale.grades());
        let members = &assessment.tree.children[group];
        let mut constant = State::new(grades);
        members
            .iter()
            .filter(|&&it| self.roles[it] == Role::Constant)
            .for_each(|&it| constant.push(pass.piece(it)));
        let mut masses = Masses::repeat(&constant, count);

        let mut drawn = Vec::new();
        for (joined, &member) in members.iter().filter(|&&it| self.roles[it] != Role::Constant).enumerate() {
            let piece = pass.piece(member);
            if let Role::Drawn(position) = self.roles[member] {
                drawn.resize((grades + 1) * count, 0.0);
                self.draw(position, &mut drawn[..grades * count]);
                masses.join(&drawn, piece.weight, piece.reliability);
            } else {
                masses.join(&self.shares(member), piece.weight, piece.reliability);
            }
            if joined % RESCALE_EVERY == RESCALE_EVERY - 1 {
                masses.normalise(grades + 2);
            }
        }
        masses.normalise(grades + 1);
        masses.rows.truncate((grades + 1) * count);
        masses.rows
    }

    fn draw(&self, position: usize, beliefs: &mut [f64]) {
        let Assessment { definition, tree, .. } = self.analysis.assessment;
        let unknown = &self.analysis.profiles[self.alternative].unknowns[position];
        let names = [
            definition.alternatives[self.alternative].name.as_str(),
            &definition.criteria[tree.criterion(unknown.leaf)].name,
            tree.expert(unknown.leaf).map_or("", |expert| &definition.experts[expert].name),
        ];
        self.design.draw(unknown, position, &names, beliefs);
    }
}

/// A row of draws for each grade's mass, then for that of ignorance, and then for the residue.
struct Masses {
    rows: Vec<f64>,
    count: usize,
}

impl Masses {
    fn repeat(state: &State, count: usize) -> Self {
        let all = || state.masses().chain([state.uncommitted.residue]);
        let total: Wide = all().sum();
        Self { rows: all().flat_map(|mass| std::iter::repeat_n(mass.over(total), count)).collect(), count }
    }

    /// Joins a member whose `shares` have a row for each grade, and then one for the ignorance.
    fn join(&mut self, shares: &[f64], weight: f64, reliability: f64) {
        let count = self.count;
        let (weight, residue) =
            [weight, 1.0 - reliability].map(|it| it / (1.0 - reliability + weight)).into();
        let (beliefs, unknown) = shares.split_at(shares.len() - count);
        let (masses, uncommitted) = self.rows.split_at_mut(beliefs.len());
        let (ignorances, residues) = uncommitted.split_at_mut(count);
        let (residues, unknown) = (&mut residues[..count], &unknown[..count]);
        for (masses, beliefs) in masses.chunks_exact_mut(count).zip(beliefs.chunks_exact(count)) {
            for draw in 0..count {
                let own = Uncommitted { ignorance: ignorances[draw], residue: residues[draw] };
                let next = Uncommitted { ignorance: weight * unknown[draw], residue };
                masses[draw] = own.join_grade(masses[draw], next, weight * beliefs[draw]);
            }
        }
        for draw in 0..count {
            let own = Uncommitted { ignorance: ignorances[draw], residue: residues[draw] };
            let joined = own.join(Uncommitted { ignorance: weight * unknown[draw], residue });
            (ignorances[draw], residues[draw]) = (joined.ignorance, joined.residue);
        }
    }

    /// Scales the first `rows` so that they sum to 1 in each draw.
    fn normalise(&mut self, rows: usize) {
        let (rows, mut totals) = (&mut self.rows[..rows * self.count], vec![0.0; self.count]);
        for row in rows.chunks_exact(self.count) {
            totals.iter_mut().zip(row).for_each(|(total, mass)| *total += mass);
        }
        totals.iter_mut().for_each(|total| *total = total.recip());
        for row in rows.chunks_exact_mut(self.count) {
            row.iter_mut().zip(&totals).for_each(|(mass, factor)| *mass *= factor);
        }
    }
}
