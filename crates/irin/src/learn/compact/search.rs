//! The search for rules: rounds of editing, each followed by gradient descent.

use fearless_simd::{Level, dispatch};
use rand::rngs::ChaCha8Rng;

use super::descent::{Run, descend};
use super::draft::Draft;
use super::editor::Editor;
use super::objective::Objective;
use super::sample::Sample;
use super::twins::merge_twins;
use super::vacancy::Vacancy;
use crate::{Monitor, Result};

/// The default rule's evidence for each class, on average. A weak default would leave the classes' odds
/// near 0, where the faintest match swings them.
const DEFAULT_EVIDENCE: f32 = 6.0;
/// The share of the price of length charged in the first round. Cheap rules give more to choose from later.
const FIRST_TOLL: f32 = 0.4;

/// How much work to do.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// Rounds that add and cut.
    pub rounds: usize,
    /// Rounds after those that only cut.
    pub closing: usize,
    /// Steps of descent in each round, and the size of the first.
    pub steps: usize,
    pub rate: f32,
    /// Batches that an edit is judged on.
    pub window: usize,
    /// New rules to attempt in each round.
    pub attempts: usize,
}

/// Finds rules, of which the first is the default rule.
pub fn search(
    objective: &Objective<'_>,
    sample: &Sample,
    effort: Effort,
    rng: &mut ChaCha8Rng,
    monitor: &dyn Monitor,
) -> Result<Vec<Draft>> {
    let total = DEFAULT_EVIDENCE * sample.classes() as f32;
    let evidence = sample.class_shares().iter().map(|share| total * share.max(1e-4)).collect();
    let mut rules = vec![Draft { clauses: Vec::new(), evidence, coverage: 1.0 }];
    let (mut cursor, all_rounds) = (0, effort.rounds + effort.closing);
    for round in 0..all_rounds {
        monitor.check(round as f64 / all_rounds as f64)?;
        let growing = round < effort.rounds;
        let batches = sample.window(round, effort.window * if growing { 1 } else { 2 });
        let toll = FIRST_TOLL + (1.0 - FIRST_TOLL) * (round as f32 / effort.rounds as f32).min(1.0);
        dispatch!(Level::new(), simd => {
            merge_twins(simd, objective, &batches, &mut rules);
            let mut editor = Editor::new(Vacancy::new(simd, objective, batches, &rules), rng, toll);
            editor.trim(&mut rules);
            editor.revise_all(&mut rules, growing);
            if growing {
                editor.add_rules(&mut rules, effort.attempts);
            }
        });
        let steps = effort.steps * if round + 1 == all_rounds { 3 } else { 1 };
        let run = Run {
            steps,
            rate: effort.rate,
            move_ramps: true,
            open_steps: if growing { steps / 4 } else { 0 },
        };
        descend(objective, sample, &mut rules, &mut cursor, run);
    }
    Ok(rules)
}

/// How far the loss on the first `window` batches would rise without each rule.
pub fn worths(objective: &Objective<'_>, sample: &Sample, window: usize, rules: &[Draft]) -> Vec<f32> {
    dispatch!(Level::new(), simd => {
        let mut vacancy = Vacancy::new(simd, objective, sample.window(0, window), rules);
        rules.iter().map(|rule| vacancy.worth(rule)).collect()
    })
}
