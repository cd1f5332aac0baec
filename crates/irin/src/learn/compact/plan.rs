//! How much work a data set of a given size gets.

use super::cases::Cases;
use super::search::Effort;
use super::strip::BATCH;

/// With this many rows, their own labels say as much as a teacher could.
const SELF_TAUGHT: usize = 8000;

#[derive(Debug, Clone)]
pub struct Plan {
    pub taught: bool,
    /// The size of the sample that each of the teacher's rule bases learns from.
    pub member_batches: usize,
    pub member_effort: Effort,
    /// The size of the sample that the final rules learn from.
    pub batches: usize,
    pub effort: Effort,
}

impl Plan {
    pub fn new(cases: &Cases) -> Self {
        let taught = (2..SELF_TAUGHT).contains(&cases.len());
        let one_pass = cases.len().div_ceil(BATCH);
        let grown = |base: f32, power: f32| base * cases.size().clamp(1.0, 100.0).powf(power);
        Self {
            taught,
            member_batches: (2 * one_pass).clamp(8, 32),
            member_effort: Effort {
                rounds: grown(4.0, 0.35) as usize,
                closing: 1,
                steps: 40,
                rate: 0.08,
                window: one_pass.clamp(4, 8),
                attempts: 6 + cases.classes,
            },
            batches: (if taught { 10 } else { 3 } * one_pass).clamp(56, 256).max(one_pass),
            effort: Effort {
                rounds: 24,
                closing: 3,
                steps: grown(60.0, 0.3) as usize,
                rate: grown(0.085, -0.2),
                window: grown(12.0, 0.4) as usize,
                attempts: 5 + cases.classes,
            },
        }
    }
}
