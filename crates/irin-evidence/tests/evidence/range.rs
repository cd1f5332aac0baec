//! The floor and the ceiling, against a dense search of the resolutions.

use irin_evidence::assessment::{Assessment, Definition, Judgement, Utility};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use crate::support::{assert_close, assessment, rng};
use crate::trees::{Naive, Shape, each_combination, random_definition};

/// The least and the greatest utility found: at every combination of corners if they are few, at random
/// points, and by moving one leaf at a time from many starts, to corners and to points between them.
fn dense_search(definition: &Definition, rng: &mut ChaCha8Rng) -> [f64; 2] {
    let (naive, judgements) = (Naive::new(definition), &definition.alternatives[0].judgements);
    let (leaves, mut beliefs) = (naive.leaves(), naive.all_central(0));
    let corners: Vec<_> = leaves.iter().map(|&leaf| naive.corners(leaf, &judgements[leaf])).collect();
    let mut found = [f64::INFINITY, f64::NEG_INFINITY];
    let mut visit = |beliefs: &[Vec<f64>]| {
        let utility = naive.utility(beliefs);
        if utility.is_finite() {
            found = [found[0].min(utility), found[1].max(utility)];
        }
        utility
    };
    let counts: Vec<usize> = corners.iter().map(Vec::len).collect();
    if counts.iter().map(|&count| count as f64).product::<f64>() <= 1_000.0 {
        each_combination(&counts, |chosen| {
            (0..leaves.len()).for_each(|at| beliefs[leaves[at]].clone_from(&corners[at][chosen[at]]));
            visit(&beliefs);
        });
    }
    for start in 0..2 * (definition.grades.len() + 2) {
        let (sign, favoured) = (if start % 2 == 0 { 1.0 } else { -1.0 }, start / 2);
        for (&leaf, corners) in leaves.iter().zip(&corners) {
            beliefs[leaf] = match favoured < definition.grades.len() {
                true => corners.iter().max_by(|a, b| a[favoured].total_cmp(&b[favoured])).unwrap().clone(),
                false => naive.anywhere(rng, leaf, &judgements[leaf]),
            };
        }
        let (mut best, mut improved) = ((sign * visit(&beliefs)).max(-9.0), true);
        while std::mem::take(&mut improved) {
            for (&leaf, corners) in leaves.iter().zip(&corners).filter(|(_, corners)| corners.len() > 1) {
                for mut next in corners.iter().cloned().chain([naive.anywhere(rng, leaf, &judgements[leaf])])
                {
                    std::mem::swap(&mut beliefs[leaf], &mut next);
                    match sign * visit(&beliefs) {
                        utility if utility > best + 1e-12 => (best, improved) = (utility, true),
                        _ => beliefs[leaf] = next,
                    }
                }
            }
        }
    }
    found
}

/// Asserts that nothing escapes, and gives each end's distance from what the search found.
fn slacks(seeds: u64, make: impl Fn(&mut ChaCha8Rng) -> Definition + Sync) -> Vec<f64> {
    let slack = |seed| {
        let mut rng = rng(seed);
        let definition = make(&mut rng);
        // Fully reliable leaves can be in total conflict as they stand.
        let Utility { floor, mean, ceiling, .. } =
            Assessment::new(definition.clone()).ok()?.evaluate().alternatives[0].utility;
        let [least, most] = dense_search(&definition, &mut rng);
        assert!(
            floor <= least + 1e-9 && most <= ceiling + 1e-9,
            "seed {seed}: {least} to {most} escapes {floor} to {ceiling}"
        );
        assert!(floor <= mean && mean <= ceiling);
        Some([least - floor, ceiling - most])
    };
    let slacks: Vec<f64> = (0..seeds).into_par_iter().filter_map(slack).flatten().collect();
    let exact = slacks.iter().filter(|&&slack| slack < 1e-9).count();
    let worst = slacks.iter().copied().fold(0.0, f64::max);
    println!("{} ends, {exact} exact, mean slack {:.6}, worst {worst:.4}", slacks.len(), mean(&slacks));
    slacks
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn random_tree(rng: &mut ChaCha8Rng, criteria: std::ops::RangeInclusive<usize>) -> Definition {
    let (criteria, grades) = (rng.random_range(criteria), rng.random_range(2..=5));
    let shape = Shape { criteria, alternatives: 1, grades, open: 0.7, intervals: true };
    Definition { normalise_weights: rng.random_bool(0.8), ..random_definition(rng, shape) }
}

#[test]
fn no_resolution_escapes_the_range_of_a_thousand_trees_and_it_is_tight() {
    let slacks = slacks(1_000, |rng| random_tree(rng, 2..=20));
    assert!(slacks.len() == 2_000 && mean(&slacks) < 0.001);
}

#[test]
fn larger_trees_keep_a_tight_range() {
    assert!(mean(&slacks(30, |rng| random_tree(rng, 40..=80))) < 0.01);
}

#[test]
fn fully_reliable_and_weightless_criteria_stay_within_the_range() {
    let slacks = slacks(400, |rng| {
        let mut definition = random_tree(rng, 2..=10);
        for criterion in &mut definition.criteria {
            match rng.random_range(0..10) {
                0..=2 => criterion.reliability = Some(1.0),
                3 => criterion.weight = 0.0,
                _ => {}
            }
        }
        definition
    });
    assert!(slacks.len() > 400 && mean(&slacks) < 0.01);
}

#[test]
fn the_best_grade_is_not_always_the_best_use_of_a_gap() {
    let text = |gap: &str| {
        format!(
            "format = 1\ngrades = ['bad', 'good', 'best']\nutilities = [0, 0.9, 1]\n\
             criteria = {{ x.reliability = 0.9, y.reliability = 0.9 }}\n\
             alternatives.it = {{ x = {{ bad = 0.5, good = 0.5 }}, y = {gap} }}"
        )
    };
    let utility = |gap| assessment(&text(gap)).evaluate().alternatives[0].utility;
    // Each odds is 5, so the masses are 2.5 on bad and 3.5 x 6 - 1 on good.
    assert_close(&[utility("{}").ceiling, utility("'good'").mean], &[0.9 * 20.0 / 22.5; 2], 1e-14);
    assert!(utility("'best'").mean < utility("{}").ceiling - 0.05);
}

#[test]
fn thousands_of_heavy_gaps_neither_overflow_nor_narrow_the_range() {
    let shape = Shape { criteria: 3_000, alternatives: 1, grades: 3, open: 0.0, intervals: false };
    let mut definition = Definition { normalise_weights: false, ..random_definition(&mut rng(0), shape) };
    for (criterion, judgement) in
        definition.criteria.iter_mut().zip(&mut definition.alternatives[0].judgements)
    {
        (criterion.parent, criterion.weight, criterion.reliability) = (None, 0.9, None);
        *judgement = Judgement::beliefs(vec![0.2, 0.1, 0.1]);
    }
    let utility = Assessment::new(definition).unwrap().evaluate().alternatives[0].utility;
    assert_close(&[utility.floor, utility.ceiling], &[0.0, 1.0], 1e-12);
}
