//! Beliefs and a weight that are typed for a rule that gives points.
//!
//! As evidence, such a rule has weight 1 and complete beliefs in proportion to 2^(points / 10). What is typed
//! changes that evidence, and the result is turned back into points.

use super::editor::Outcome;
use crate::base::{DOUBLING, Rule, to_hundredths};

/// Stands for a weight of 1 where that would rule a class out, which no points can do.
const NEARLY_ONE: f64 = 0.99;

/// All that one edit has typed for one rule, so that the order of its parts does not matter.
#[derive(Debug, Clone)]
pub(super) struct TypedBeliefs {
    /// The points before the edit, unless the typed beliefs replace them whole.
    pub earlier: Option<Vec<f64>>,
    /// For each class, the belief that was typed.
    pub beliefs: Vec<Option<f64>>,
    pub weight: f64,
    pub reliability: Option<f64>,
}

impl TypedBeliefs {
    /// The rule as it stands, with nothing typed yet.
    pub fn of(rule: &Rule) -> Self {
        let earlier = Some(rule.points.iter().map(|points| points.value).collect());
        Self { earlier, beliefs: vec![None; rule.points.len()], weight: 1.0, reliability: None }
    }

    /// Each class's points.
    pub fn points(&self) -> Outcome<Vec<f64>> {
        let beliefs = self.all_beliefs();
        let converted = |weight: f64, reliability: Option<f64>| {
            let mut rule = Rule { reliability, ..Rule::new("", Vec::new(), beliefs.clone(), weight) };
            rule.convert_to_points().map(|()| rule.points)
        };
        let points = converted(self.weight, self.reliability).or_else(|problem| match self.weight {
            1.0 if self.reliability.is_none() => converted(NEARLY_ONE, None),
            _ => Err(problem),
        })?;
        let values: Vec<f64> = points.iter().map(|points| points.value).collect();
        let Some(earlier) = &self.earlier else { return Ok(values) };
        // Adding the same to every class changes no odds, so a class that was not typed can keep its points.
        let anchor = self.untyped().min_by(|&a, &b| earlier[a].abs().total_cmp(&earlier[b].abs()));
        let offset = anchor.map_or(0.0, |class| earlier[class] - values[class]);
        let shifted =
            values.iter().zip(earlier).map(|(value, &earlier)| match to_hundredths(value + offset) {
                // Two roundings to hundredths are no change.
                value if (value - earlier).abs() < 0.015 => earlier,
                value => value,
            });
        Ok(shifted.collect())
    }

    fn untyped(&self) -> impl Iterator<Item = usize> {
        (0..self.beliefs.len()).filter(|&class| self.beliefs[class].is_none())
    }

    /// The typed beliefs, with what they leave shared among the other classes in their earlier proportions.
    fn all_beliefs(&self) -> Vec<f64> {
        let mut beliefs: Vec<f64> = self.beliefs.iter().map(|belief| belief.unwrap_or(0.0)).collect();
        if let Some(earlier) = &self.earlier {
            let rest = (1.0 - beliefs.iter().sum::<f64>()).max(0.0);
            let most = self.untyped().map(|class| earlier[class]).fold(f64::NEG_INFINITY, f64::max);
            let share = |class: usize| ((earlier[class] - most) / DOUBLING).exp2();
            let total: f64 = self.untyped().map(share).sum();
            self.untyped().for_each(|class| beliefs[class] = rest * share(class) / total);
        }
        beliefs
    }
}
