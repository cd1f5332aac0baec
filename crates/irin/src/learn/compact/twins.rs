//! Rules that say the same thing twice.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::draft::Draft;
use super::objective::Objective;
use super::sample::Batch;
use super::strip::Strip;

/// Two rules are twins if the cosine between their matches is above this.
const TWINS: f32 = 0.97;

/// Merges rules that match nearly the same rows into the shorter of them.
#[simd]
pub fn merge_twins<S: Simd>(simd: S, objective: &Objective<'_>, batches: &[&Batch], rules: &mut Vec<Draft>) {
    let batches = &batches[..batches.len().min(4)];
    let mut matches = vec![vec![Strip::ONE; batches.len()]; rules.len()];
    for (rule, matches) in rules.iter().zip(&mut matches) {
        for (batch, matched) in batches.iter().zip(matches) {
            for clause in &rule.clauses {
                clause.apply(simd, objective.axes, batch, matched);
            }
        }
    }
    let mut norms = Vec::new();
    for own in &matches {
        norms.push(overlap(simd, own, own).sqrt());
    }
    let mut merged = vec![false; rules.len()];
    for later in 2..rules.len() {
        for earlier in 1..later {
            let overlap = overlap(simd, &matches[earlier], &matches[later]);
            if merged[earlier] || overlap <= TWINS * norms[earlier] * norms[later] {
                continue;
            }
            let (kept, lost) = if rules[later].clauses.len() < rules[earlier].clauses.len() {
                (later, earlier)
            } else {
                (earlier, later)
            };
            for (class, evidence) in rules[lost].clone().believed() {
                if objective.permits(&rules[kept], class) {
                    let own = &mut rules[kept].evidence[class];
                    *own += (1.0 + *own) * evidence * norms[lost] / norms[kept];
                }
            }
            rules[kept].scale_evidence(1.0);
            merged[lost] = true;
            break;
        }
    }
    let mut merged = merged.into_iter();
    rules.retain(|_| merged.next() == Some(false));
}

#[inline(always)]
fn overlap<S: Simd>(simd: S, first: &[Strip], second: &[Strip]) -> f32 {
    let mut sum = 0.0;
    for (first, second) in first.iter().zip(second) {
        sum += first.dot(simd, second);
    }
    sum
}
