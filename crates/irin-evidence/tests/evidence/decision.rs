//! Prospects, witnesses, chances and the sensitivity to weights.

use irin_evidence::assessment::{Assessment, Definition, Judgement, Outcome, Prospect};
use rand::RngExt;

use crate::support::{assert_close, assessment, rng};
use crate::trees::{Naive, Shape, random_definition};

fn random_decision(seed: u64) -> Definition {
    let mut rng = rng(seed);
    let (criteria, alternatives) = (rng.random_range(2..=10), rng.random_range(2..=5));
    random_definition(&mut rng, Shape { criteria, alternatives, grades: 4, open: 0.4, intervals: true })
}

fn number(name: &str) -> usize {
    name[1..].parse().unwrap()
}

fn utilities(definition: &Definition) -> Vec<f64> {
    let naive = Naive::new(definition);
    (0..definition.alternatives.len()).map(|it| naive.utility(&naive.all_central(it))).collect()
}

fn winner(utilities: &[f64]) -> usize {
    (0..utilities.len()).max_by(|&left, &right| utilities[left].total_cmp(&utilities[right])).unwrap()
}

#[test]
fn every_witness_lies_within_the_evidence_and_wins_when_it_is_entered() {
    let mut witnesses = 0;
    for definition in (0..150).map(random_decision) {
        let (outcome, naive) =
            (Assessment::new(definition.clone()).unwrap().evaluate(), Naive::new(&definition));
        for could in outcome.alternatives.iter().filter(|it| it.prospect == Prospect::Could) {
            let challenger =
                outcome.decision.challengers.iter().find(|it| it.alternative == could.name).unwrap();
            let mut entered = definition.clone();
            for finding in &challenger.witness {
                let leaf = number(&finding.topic.criterion);
                let known = &mut entered.alternatives[number(&finding.topic.alternative)].judgements[leaf];
                let found = naive.central(leaf, &finding.value);
                let is_found =
                    |corner: &Vec<f64>| corner.iter().zip(&found).all(|(a, b)| (a - b).abs() < 1e-12);
                assert!(
                    naive.corners(leaf, known).iter().any(is_found),
                    "{finding:?} is not within {known:?}"
                );
                *known = finding.value.clone();
            }
            let utilities = utilities(&entered);
            assert!(utilities.iter().all(|&other| other <= challenger.utility + 1e-12));
            let [own, overtaken] = [&could.name, &challenger.overtaken].map(|name| utilities[number(name)]);
            assert_close(&[challenger.utility, challenger.overtaken_utility], &[own, overtaken], 1e-12);
            assert!(own > overtaken);
            witnesses += 1;
        }
    }
    assert!(witnesses > 100);
}

#[test]
fn chances_match_independent_draws_and_what_cannot_win_never_does() {
    let mut hopeless = 0;
    for seed in 0..30 {
        let (definition, mut rng) = (random_decision(seed), rng(seed));
        let (naive, mut wins) = (Naive::new(&definition), vec![0.0; definition.alternatives.len()]);
        for _ in 0..2_500 {
            let truth = |judgements: &[Judgement]| {
                let beliefs =
                    judgements.iter().enumerate().map(|(leaf, known)| naive.drawn(&mut rng, leaf, known));
                naive.utility(&beliefs.collect::<Vec<_>>())
            };
            let truths: Vec<f64> =
                definition.alternatives.iter().map(|it| &it.judgements[..]).map(truth).collect();
            let best: Vec<usize> =
                (0..truths.len()).filter(|&it| truths[it] > truths[winner(&truths)] - 1e-12).collect();
            best.iter().for_each(|&it| wins[it] += 1.0 / 2_500.0 / best.len() as f64);
        }
        for result in Assessment::new(definition.clone()).unwrap().evaluate().alternatives {
            assert_close(&[result.chance], &[wins[number(&result.name)]], 0.04);
            if result.prospect == Prospect::Cannot {
                assert_eq!([result.chance, wins[number(&result.name)]], [0.0; 2]);
                hopeless += 1;
            }
        }
    }
    assert!(hopeless > 10);
}

fn chances(outcome: &Outcome) -> Vec<f64> {
    outcome.alternatives.iter().map(|it| it.chance).collect()
}

#[test]
fn draws_follow_the_seed_and_neither_the_threads_nor_the_order_of_the_file() {
    let mut definition = assessment(include_str!("../../../../examples/panel.toml")).definition().clone();
    let original = Assessment::new(definition.clone()).unwrap();
    let results = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (original.evaluate(), original.plan(7.0)))
    };
    assert_eq!(results(1), results(3));
    assert_ne!(chances(&original.analyse(1).outcome()), chances(&original.evaluate()));

    definition.alternatives.reverse();
    definition.criteria.reverse();
    definition.alternatives.iter_mut().for_each(|it| it.judgements.reverse());
    assert_close(
        &chances(&Assessment::new(definition).unwrap().evaluate()),
        &chances(&original.evaluate()),
        1e-12,
    );
}

#[test]
fn a_winner_that_could_fall_behind_a_tied_pair_is_not_settled() {
    let outcome = assessment(
        "format = 1\ngrades = ['bad', 'good']\ncriteria.x = {}\n\
         alternatives = { open.x = {}, left.x = [0.6, 0.4], right.x = [0.6, 0.4] }",
    )
    .evaluate();
    assert_eq!(chances(&outcome), [0.5, 0.25, 0.25]);
    assert!(!outcome.decision.settled && outcome.decision.challengers.len() == 2);
    assert_close(&[outcome.decision.expected_loss], &[0.2], 1e-15);
}

#[test]
fn draws_in_total_conflict_are_left_out() {
    let outcome = assessment(
        "format = 1\ngrades = ['a', 'b', 'c']\ncriteria = { x.reliability = 1, y.reliability = 1 }\n\
         alternatives = { open = { x = [0.5, 0, 0.5] }, known = { x = 'b', y = 'b' } }",
    )
    .evaluate();
    // With y at b there is no result. The other two grades are as likely, and one of them wins.
    assert_close(&chances(&outcome), &[0.5, 0.5], 0.2);
    assert_close(
        &[outcome.alternatives[0].utility.floor, outcome.alternatives[0].utility.ceiling],
        &[0.0, 1.0],
        0.0,
    );
}

#[test]
fn the_winner_holds_between_a_weights_limits_and_changes_just_past_them() {
    let mut switches = 0;
    for seed in 0..60 {
        let definition = Definition { normalise_weights: seed % 3 > 0, ..random_decision(seed) };
        let (sensitivity, best) =
            (Assessment::new(definition.clone()).unwrap().sensitivity(), winner(&utilities(&definition)));
        for range in &sensitivity.weights {
            let winner_at = |weight: f64| {
                let mut changed = definition.clone();
                changed.criteria[number(&range.criterion)].weight = weight;
                winner(&utilities(&changed))
            };
            let top = if definition.normalise_weights { 20.0 } else { 0.99 };
            let [lower, upper] = [(&range.lower, 0.0), (&range.upper, top)]
                .map(|(it, end)| it.as_ref().map_or(end, |it| it.weight));
            (1..20).for_each(|step| {
                assert_eq!(winner_at(lower + (upper - lower) * f64::from(step) / 20.0), best)
            });
            for (switch, past) in [(&range.lower, 1.0 - 1e-6), (&range.upper, 1.0 + 1e-6)] {
                let Some(switch) = switch.as_ref().filter(|it| it.share > 0.0 && it.share < 0.999) else {
                    continue;
                };
                assert_eq!(
                    [winner_at(switch.weight / past), winner_at(switch.weight * past)],
                    [best, number(&switch.winner)]
                );
                switches += 1;
            }
        }
    }
    assert!(switches > 100);
}

#[test]
fn a_large_assessment_still_has_chances_a_witness_and_a_plan() {
    let shape = Shape { criteria: 600, alternatives: 60, grades: 5, open: 0.9, intervals: false };
    let assessment = Assessment::new(random_definition(&mut rng(0), shape)).unwrap();
    let analysis = assessment.analyse(0);
    let (outcome, plan) = (analysis.outcome(), analysis.plan(30.0, None).unwrap());
    assert_close(&[chances(&outcome).iter().sum()], &[1.0], 1e-9);
    assert!(outcome.decision.challengers.iter().all(|it| it.utility > it.overtaken_utility));
    assert!(outcome.decision.challengers.len() == 8 && outcome.sensitivity.omitted > 0);
    assert!(!plan.exact && plan.cost <= 30.0 && plan.after < plan.before);
}
