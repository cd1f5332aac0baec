//! Upper bounds on the mean of some values, when the first pieces are fixed and the rest are free.
//!
//! Divide each free piece by its uncommitted mass. A grade's mass in their join is then `expm1` of a sum with one
//! term from each piece, and so is minus the mass of ignorance. Those terms are called logs here.

use super::Row;
use crate::others::dot;
use crate::state::{State, Uncommitted};
use crate::wide::Wide;

/// Beyond this sum of logs, plain numbers could overflow, and only the box is used.
const LARGEST_LOG: f64 = 200.0;
const BISECTIONS: usize = 14;

/// What the bounds need to know of the free rows, for each number of rows that might be fixed.
pub(super) struct Outer<'a> {
    values: &'a [f64],
    rows: &'a [Row],
    /// Each row's shares at the best point known. Tangents are taken there.
    best_shares: Vec<Vec<f64>>,
    /// The logs of the vertices of the first rows.
    vertex_logs: Vec<Vec<f64>>,
    /// `tails[depth]` covers `rows[depth..]`.
    tails: Vec<Tail>,
    /// The work done so far, in units of about one join.
    pub work: usize,
}

#[derive(Clone)]
struct Tail {
    least: State,
    most: State,
    /// For each share, the summed logs: their least, their value at the best point, and their greatest.
    logs: Vec<[f64; 3]>,
}

/// A line through `value` at `at`.
#[derive(Clone, Copy)]
struct Line {
    at: f64,
    value: f64,
    slope: f64,
}

impl Line {
    fn intercept(self) -> f64 {
        self.value - self.slope * self.at
    }
}

/// The log of a row's mass, with `share` of its belief counted in, over its residue.
fn log_mass(row: &Row, share: f64) -> f64 {
    (row.weight * share / (1.0 - row.reliability)).ln_1p()
}

/// One log of a row that has this `belief` in the grade and this `ignorance`.
fn log(row: &Row, share: usize, belief: f64, ignorance: f64) -> f64 {
    if share == row.grades() {
        -log_mass(row, ignorance)
    } else {
        (row.weight * belief / (1.0 - row.reliability + row.weight * ignorance)).ln_1p()
    }
}

impl Tail {
    fn extend(&mut self, row: &Row, best_shares: &[f64]) {
        let grades = row.grades();
        let (weight, residue) = (Wide::from(row.weight), 1.0 - row.reliability);
        let (least_ignorance, most_ignorance) = (row.lower[grades], row.upper[grades]);
        // A fully reliable row may have no uncommitted mass to divide by. It is taken as it is.
        let scale = |ignorance: f64| {
            Wide::from(if residue > 0.0 { 1.0 / (residue + row.weight * ignorance) } else { 1.0 })
        };
        for (state, shares, opposite) in
            [(&mut self.least, &row.lower, most_ignorance), (&mut self.most, &row.upper, least_ignorance)]
        {
            let (own, other) = (scale(shares[grades]), scale(opposite));
            let ignorance = weight * shares[grades].into() * own;
            let masses = shares[..grades].iter().map(|&belief| weight * belief.into() * other);
            state.join(masses, Uncommitted { ignorance, residue: own * residue.into() });
        }
        for (share, [least, best, most]) in self.logs.iter_mut().enumerate() {
            *least += log(row, share, row.lower[share], most_ignorance);
            *best += log(row, share, best_shares[share], best_shares[grades]);
            *most += log(row, share, row.upper[share], least_ignorance);
        }
    }
}

impl<'a> Outer<'a> {
    /// `vertices` has an entry for each row that might be fixed. Those rows come first.
    pub fn new(
        values: &'a [f64],
        rows: &'a [Row],
        vertices: &[Vec<f64>],
        best_shares: Vec<Vec<f64>>,
    ) -> Self {
        let grades = values.len() - 1;
        let mut tail =
            Tail { least: State::new(grades), most: State::new(grades), logs: vec![[0.0; 3]; grades + 1] };
        let mut tails = Vec::new();
        for depth in (0..=rows.len()).rev() {
            if depth < rows.len() {
                tail.extend(&rows[depth], &best_shares[depth]);
            }
            if depth <= vertices.len() {
                tails.push(tail.clone());
            }
        }
        tails.reverse();
        let logs_of = |(row, vertices): (&Row, &Vec<f64>)| {
            let logs = |shares: &[f64], share: usize| log(row, share, shares[share], shares[grades]);
            vertices
                .chunks_exact(grades + 1)
                .flat_map(|shares| (0..=grades).map(move |share| logs(shares, share)))
                .collect()
        };
        let vertex_logs = rows.iter().zip(vertices).map(logs_of).collect();
        Self { values, rows, best_shares, vertex_logs, tails, work: 0 }
    }

    /// A bound no greater than `known`, with `rows[..depth]` joined in `fixed`. It stops at `enough`.
    pub fn bound(&mut self, fixed: &State, depth: usize, enough: f64, known: f64) -> f64 {
        let mut bound = self.boxed(fixed, depth).min(known);
        let logs = &self.tails[depth].logs;
        if bound <= enough || !logs.iter().flatten().all(|log| log.abs() < LARGEST_LOG) {
            return bound;
        }
        let everything = fixed.masses().sum::<Wide>() + fixed.uncommitted.residue;
        let masses: Vec<f64> = fixed.masses().map(|mass| mass.over(everything)).collect();
        let residue = fixed.uncommitted.residue.over(everything);
        if self.rules_out(&masses, residue, depth, enough) {
            return enough;
        }
        let mut possible = enough;
        for _ in 0..BISECTIONS {
            let middle = possible.midpoint(bound);
            *(if self.rules_out(&masses, residue, depth, middle) { &mut bound } else { &mut possible }) =
                middle;
        }
        bound
    }

    /// Bounds each mass alone, and gives the most to those of high value and the least to the rest.
    fn boxed(&mut self, fixed: &State, depth: usize) -> f64 {
        let [mut least, mut most] = [fixed.clone(), fixed.clone()];
        least.join_state(&self.tails[depth].least);
        most.join_state(&self.tails[depth].most);
        let mut corner = most.clone();
        let mut bound = 0.0;
        // Each pass raises the bound past at least one more value, or is the last.
        for _ in 0..=self.values.len() {
            self.work += 4;
            let masses = corner.grades.iter_mut().chain([&mut corner.uncommitted.ignorance]);
            for ((mass, value), (least, most)) in
                masses.zip(self.values).zip(least.masses().zip(most.masses()))
            {
                *mass = if *value > bound { most } else { least };
            }
            match corner.mean(self.values) {
                Some(mean) if mean > bound => bound = mean,
                _ => break,
            }
        }
        bound
    }

    /// Whether the mean is certainly below `level`: that is, the masses times (value - level) sum to below 0.
    ///
    /// Each `expm1` is replaced by its chord or tangent, whichever errs upwards. The sum is then linear in the
    /// logs, so each row can be maximised by itself.
    fn rules_out(&mut self, fixed: &[f64], residue: f64, depth: usize, level: f64) -> bool {
        let grades = fixed.len() - 1;
        let mut excess = 0.0;
        let mut rates = Vec::with_capacity(grades + 1);
        for (share, &[least, best, most]) in self.tails[depth].logs.iter().enumerate() {
            let gain = self.values[share] - level;
            let factor =
                gain * if share < grades { fixed[share] + fixed[grades] + residue } else { -residue };
            let line = if factor > 0.0 && most > least {
                Line {
                    at: least,
                    value: least.exp_m1(),
                    slope: least.exp() * (most - least).exp_m1() / (most - least),
                }
            } else {
                Line { at: best, value: best.exp_m1(), slope: best.exp() }
            };
            excess += gain * fixed[share] + factor * line.intercept();
            rates.push(factor * line.slope);
        }
        self.work += 2 * grades;
        for index in depth..self.rows.len() {
            excess += match self.vertex_logs.get(index) {
                Some(logs) => {
                    self.work += logs.len().div_ceil(8 * (grades + 1));
                    logs.chunks_exact(grades + 1)
                        .map(|logs| dot(logs, &rates))
                        .fold(f64::NEG_INFINITY, f64::max)
                }
                None => {
                    self.work += 2 * grades;
                    bound_logs(&self.rows[index], &self.best_shares[index], &rates)
                }
            };
        }
        excess < 0.0
    }
}

/// Bounds a row's logs times `rates` without listing its vertices, by a chord or tangent of each logarithm.
fn bound_logs(row: &Row, best_shares: &[f64], rates: &[f64]) -> f64 {
    let (grades, spare) = (row.grades(), row.spare());
    let mut scores = vec![0.0; grades + 1];
    let mut bound = 0.0;
    // A grade's log is that of its belief with the ignorance, less that of the ignorance alone.
    for share in 0..=grades {
        let (rate, counted) =
            if share < grades { (rates[share], 1.0) } else { (-rates.iter().sum::<f64>(), 0.0) };
        let [least, best, most] =
            [&row.lower[..], best_shares, &row.upper].map(|all| counted * all[share] + all[grades]);
        let most = most.min(least + spare);
        let line = if rate < 0.0 && most > least {
            let value = log_mass(row, least);
            Line { at: least, value, slope: (log_mass(row, most) - value) / (most - least) }
        } else {
            Line {
                at: best,
                value: log_mass(row, best),
                slope: row.weight / (1.0 - row.reliability + row.weight * best),
            }
        };
        bound += rate * line.intercept();
        scores[share] += counted * rate * line.slope;
        scores[grades] += rate * line.slope;
    }
    let mut shares = vec![0.0; grades + 1];
    row.best_vertex(&scores, &mut (0..=grades).collect::<Vec<_>>(), &mut shares);
    bound + dot(&scores, &shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_without_vertices_covers_every_vertex() {
        for seed in 0..200 {
            let wave = |index: usize| ((seed * 17 + index) as f64).powi(2).sin();
            let lower: Vec<f64> = (0..5).map(|share| 0.15 * wave(share).abs()).collect();
            let upper = (0..5).map(|share| lower[share] + 0.2 + 0.3 * wave(5 + share).abs()).collect();
            let row = Row::new(lower, upper, wave(10).abs(), 0.95 * wave(11).abs());
            let rates: Vec<f64> = (12..17).map(wave).collect();
            let bound = bound_logs(&row, &row.centre(), &rates);
            for shares in row.vertices().unwrap().chunks(5) {
                let logs: Vec<f64> = (0..5).map(|share| log(&row, share, shares[share], shares[4])).collect();
                assert!(dot(&logs, &rates) <= bound + 1e-12);
            }
        }
    }
}
