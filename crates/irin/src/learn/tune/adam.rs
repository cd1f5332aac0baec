//! The Adam optimiser (Kingma and Ba, 2015).

use super::parameters::Parameters;

const SLOPE_MEMORY: f64 = 0.9;
const SQUARE_MEMORY: f64 = 0.99;
/// A slope this small, in rows, is rounding error and must not be scaled up into a full step.
const NEGLIGIBLE: f64 = 1e-8;

pub(super) struct Adam {
    beliefs: Moments,
    weights: Moments,
    exponents: Moments,
    steps: i32,
}

impl Adam {
    /// The beliefs of one distribution share a step size. Their step then points down the gradient, without
    /// which projecting it back to a fixed sum could lead uphill.
    pub fn new(values: &Parameters, classes: usize) -> Self {
        Self {
            beliefs: Moments::new(values.beliefs.len(), classes),
            weights: Moments::new(values.weights.len(), 1),
            exponents: Moments::new(values.exponents.len(), 1),
            steps: 0,
        }
    }

    pub fn step(&mut self, values: &mut Parameters, slopes: &Parameters, rate: f64) {
        self.steps += 1;
        let rate =
            rate * (1.0 - SQUARE_MEMORY.powi(self.steps)).sqrt() / (1.0 - SLOPE_MEMORY.powi(self.steps));
        self.beliefs.step(&mut values.beliefs, &slopes.beliefs, rate);
        self.weights.step(&mut values.weights, &slopes.weights, rate);
        self.exponents.step(&mut values.exponents, &slopes.exponents, rate);
    }
}

/// Running means of each slope, and of the largest square in each group of slopes.
struct Moments {
    group: usize,
    slopes: Vec<f64>,
    squares: Vec<f64>,
}

impl Moments {
    fn new(count: usize, group: usize) -> Self {
        Self { group, slopes: vec![0.0; count], squares: vec![0.0; count / group] }
    }

    fn step(&mut self, values: &mut [f64], slopes: &[f64], rate: f64) {
        for (index, square) in self.squares.iter_mut().enumerate() {
            let group = index * self.group..(index + 1) * self.group;
            let steepest = slopes[group.clone()].iter().map(|slope| slope * slope).fold(0.0, f64::max);
            *square += (1.0 - SQUARE_MEMORY) * (steepest - *square);
            let size = rate / (square.sqrt() + NEGLIGIBLE);
            for place in group {
                self.slopes[place] += (1.0 - SLOPE_MEMORY) * (slopes[place] - self.slopes[place]);
                values[place] -= size * self.slopes[place];
            }
        }
    }
}
