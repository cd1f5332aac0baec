//! What each part of a rule must earn. The numbers were chosen by cross-validation over many data sets.

use super::cases::Cases;
use super::temper::Temper;

/// In nats, like the summed log loss.
#[derive(Debug, Clone, Copy)]
pub struct Prices {
    pub condition: f32,
    pub rule: f32,
    /// On the logarithm of the number of clauses that each was chosen from.
    pub choice: f32,
    /// The share of those three that an addition must earn at once, before descent has helped it.
    pub deposit: f32,
    /// On a rule's strength ln(1 + g), and on its square.
    pub strength: (f32, f32),
    /// On the inverse of a ramp's width.
    pub sharpness: f32,
}

impl Prices {
    /// About what a part that fits only noise would earn.
    pub const SCEPTICAL: Self =
        Self { condition: 1.5, rule: 1.5, choice: 1.0, deposit: 1.5, strength: (0.05, 0.02), sharpness: 0.5 };

    /// Length is cheap and boldness is dear, which spreads the evidence over many soft rules.
    pub fn broad(cases: &Cases) -> Self {
        let prices = Self {
            condition: 0.15,
            rule: 0.15,
            choice: 0.25,
            deposit: 0.2,
            strength: (0.1, 0.1),
            sharpness: 1.5,
        };
        prices.times(cases.size().sqrt(), cases.size().sqrt())
    }

    /// For the rules that the user gets. These are low, since the teacher has already set the noise aside.
    /// Length costs more in an easy table, where it would buy confidence and hardly any right answers.
    pub fn last(cases: &Cases, Temper { ease, locality, .. }: Temper) -> Self {
        let prices = Self {
            condition: 0.1,
            rule: 0.52,
            choice: 0.015,
            deposit: 0.2,
            strength: (0.015, 0.025),
            sharpness: 0.22,
        };
        let size = cases.size();
        let (length, boldness) =
            if size < 1.0 { (size.powf(0.8), size.powf(0.6)) } else { (size.powf(0.25), size.powf(0.2)) };
        let crowding = (cases.classes as f32 / 2.0).powf(0.6);
        let mut prices = prices.times(length * ease.powf(0.3), boldness * crowding / ease.powf(0.3));
        // Real labels are a larger part of the examples here, and tempt a threshold to hug single rows.
        prices.sharpness *= 1.0 + 2.0 * locality;
        // In an easy table with few attributes, further rules can only repeat the same conditions.
        let easy = ((ease - 2.0) / 6.0).clamp(0.0, 1.0) * (2.0 * size).min(1.0);
        prices.rule += 12.0 * easy * (4.0 / cases.axes.len() as f32).min(1.0).powi(2);
        prices
    }

    fn times(self, length: f32, boldness: f32) -> Self {
        Self {
            condition: self.condition * length,
            rule: self.rule * length,
            strength: (self.strength.0 * boldness, self.strength.1 * boldness),
            sharpness: self.sharpness * boldness,
            ..self
        }
    }
}
