//! How much work a data set of a given size gets, and what its rules must pay.

use super::cases::Cases;
use super::objective::Prices;
use super::search::Effort;
use super::strip::BATCH;

#[derive(Debug, Clone)]
pub struct Plan {
    /// Whether a teacher is worth its time. With very many rows their own labels say enough.
    pub taught: bool,
    pub trees: usize,
    /// The most rows that a kernel machine is trained on.
    pub centres: usize,
    pub member_batches: usize,
    pub member_effort: Effort,
    pub member_prices: Prices,
    /// The size of the sample that the final rules learn from.
    pub batches: usize,
    /// The share of that sample that is training rows with their own labels.
    pub real: f32,
    /// In the other rows, the share of cells that come from another row.
    pub swap: f32,
    /// The share of all cells that are hidden.
    pub hide: f32,
    pub effort: Effort,
    pub prices: Prices,
}

impl Plan {
    /// Raises the price of length where the teacher finds the classes easy to tell apart. There, more rules
    /// would buy confidence and hardly any right answers.
    pub fn heed(&mut self, cases: &Cases, held_out_loss: f32) {
        let mut shares = vec![0.0; cases.classes];
        for (&label, weight) in cases.labels.iter().zip(&cases.weights) {
            shares[label] += weight / cases.len() as f32;
        }
        let entropy: f32 = shares.iter().filter(|&&share| share > 0.0).map(|share| -share * share.ln()).sum();
        let ease = (entropy / held_out_loss.max(1e-6)).clamp(1.0, 12.0);
        self.prices = self.prices.times(ease.powf(0.5), ease.powf(-0.3));
        self.swap *= ease.powf(-0.2);
    }

    pub fn new(cases: &Cases) -> Self {
        let (rows, classes) = (cases.len(), cases.classes);
        let one_pass = rows.div_ceil(BATCH);
        // Quantities grow with the rows as powers of this.
        let size = rows as f32 / 300.0;
        let grown = |base: f32, power: f32| (base * size.clamp(1.0, 100.0).powf(power)) as usize;
        let taught = (2..40000).contains(&rows);
        let real = if taught { rows as f32 / (rows as f32 + 5000.0) } else { 1.0 };
        Self {
            taught,
            trees: 100,
            centres: 512,
            member_batches: (2 * one_pass).clamp(8, 32),
            member_effort: Effort {
                rounds: 4,
                closing: 1,
                steps: 40,
                window: one_pass.clamp(4, 8),
                attempts: 6 + classes,
                rate: 0.08,
            },
            member_prices: Prices { condition: 0.15, rule: 0.15, strength: (0.1, 0.1), sharpness: 2.0 }
                .times(size.powf(0.5), size.powf(0.5)),
            batches: if taught { (6 * one_pass).clamp(16, 256).max(2 * one_pass) } else { one_pass },
            real,
            swap: 0.2 * size.powf(-0.15).min(1.5),
            hide: 0.02 * size.max(1.0).powf(-0.3),
            effort: Effort {
                rounds: grown(10.0, 0.2),
                closing: 3,
                steps: grown(60.0, 0.4),
                window: grown(8.0, 0.4),
                attempts: 3 + classes,
                rate: 0.08 * size.clamp(1.0, 100.0).powf(-0.2),
            },
            prices: Prices { condition: 0.15, rule: 0.25, strength: (0.05, 0.02), sharpness: 0.5 }
                .times(size.powf(0.5), size.powf(0.25)),
        }
    }
}
