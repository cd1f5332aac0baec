//! Each piece against all the others: the basis of every derivative.

use crate::state::{Piece, State, Uncommitted};

/// All the pieces but one, joined, and divided by the total mass of all of them.
pub(crate) struct Others<'a> {
    pub grades: &'a [f64],
    pub uncommitted: Uncommitted<f64>,
}

/// Shows `visit` each item, the join of `start` with the other items, and the join of everything.
///
/// A visit may change its item, and later visits see the change. Where everything joins to no result, there
/// is no visit. Those before an item are joined to those after it: dividing it out would fail at weight 1.
pub(crate) fn leave_each_out<T>(
    start: &State,
    items: &mut [T],
    piece: impl Fn(&T) -> Piece,
    mut visit: impl FnMut(&mut T, &Others, &State),
) {
    let grades = start.grades.len();
    let mut state = State::new(grades);
    let mut later_grades = Vec::with_capacity(items.len() * grades);
    let mut later_uncommitted = Vec::with_capacity(items.len());
    for item in items.iter().rev() {
        later_grades.extend_from_slice(&state.grades);
        later_uncommitted.push(state.uncommitted);
        state.push(piece(item));
    }

    let (mut earlier, mut whole) = (start.clone(), State::new(grades));
    let mut scaled = vec![0.0; grades];
    let later = later_grades.chunks_exact(grades).zip(later_uncommitted).rev();
    for (item, (later_grades, later_uncommitted)) in items.iter_mut().zip(later) {
        state.set(&earlier);
        state.join(later_grades.iter().copied(), later_uncommitted);
        // A total from this same state cancels its rounding errors.
        whole.set(&state);
        whole.push(piece(item));
        if let Some(total) = whole.total() {
            for (scaled, mass) in scaled.iter_mut().zip(&state.grades) {
                *scaled = mass.over(total);
            }
            let Uncommitted { ignorance, residue } = state.uncommitted;
            let uncommitted = Uncommitted { ignorance: ignorance.over(total), residue: residue.over(total) };
            visit(item, &Others { grades: &scaled, uncommitted }, &whole);
        }
        earlier.push(piece(item));
    }
}

/// How fast a function of the result changes with each of one piece's masses.
pub(crate) struct Rates {
    /// By the mass on each grade, then by that of ignorance.
    pub by_masses: Vec<f64>,
    pub by_residue: f64,
}

impl Rates {
    pub fn new(grades: usize) -> Self {
        Self { by_masses: vec![0.0; grades + 1], by_residue: 0.0 }
    }

    /// Takes the function's derivatives by the result. That is divided by its total, so only their differences
    /// from their `mean` under the result count.
    pub fn measure(&mut self, others: &Others, by_beliefs: &[f64], by_ignorance: f64, mean: f64) {
        let free = others.uncommitted.total();
        let mut through_grades = 0.0;
        for ((by_mass, by_belief), other) in self.by_masses.iter_mut().zip(by_beliefs).zip(others.grades) {
            *by_mass = (by_belief - mean) * (other + free);
            through_grades += (by_belief - mean) * other;
        }
        self.by_masses[by_beliefs.len()] = through_grades + (by_ignorance - mean) * free;
        self.by_residue = through_grades + (by_ignorance - mean) * others.uncommitted.ignorance;
    }

    pub fn by_grades(&self) -> &[f64] {
        &self.by_masses[..self.by_masses.len() - 1]
    }

    pub fn by_ignorance(&self) -> f64 {
        self.by_masses[self.by_masses.len() - 1]
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}
