//! Plans for the decision, against exhaustive search and simulated decisions.

use irin_evidence::assessment::{Assessment, Definition, Goal, Investigation};
use rand::RngExt;
use rayon::prelude::*;

use crate::support::{assert_close, assessment, rng, subsets};
use crate::trees::{Naive, Shape, each_combination, random_definition};

/// An alternative and a criterion, by position.
type Item = (usize, usize);

fn items(plan: &Investigation) -> Vec<Item> {
    let number = |name: &str| name[1..].parse().unwrap();
    plan.steps.iter().map(|step| (number(&step.topic.alternative), number(&step.topic.criterion))).collect()
}

/// Each alternative's beliefs on each criterion.
type World = Vec<Vec<Vec<f64>>>;

/// What is lost in one world by investigating some items and choosing the alternative that then ranks first.
fn regret(naive: &Naive, world: &World, truths: &[f64], investigated: &[Item]) -> f64 {
    let estimate = |alternative: usize| {
        let mut beliefs = naive.all_central(alternative);
        for &(_, criterion) in investigated.iter().filter(|item| item.0 == alternative) {
            beliefs[criterion].clone_from(&world[alternative][criterion]);
        }
        naive.utility(&beliefs)
    };
    let estimates: Vec<f64> = (0..world.len()).map(estimate).collect();
    let [top, best] = [&estimates[..], truths].map(|all| all.iter().copied().fold(0.0, f64::max));
    let chosen: Vec<usize> = (0..world.len()).filter(|&it| estimates[it] > top - 1e-12).collect();
    chosen.iter().map(|&it| best - truths[it]).sum::<f64>() / chosen.len() as f64
}

/// Every way in which the gaps can turn out, and the gaps themselves, if there are at most `most` of them.
fn all_worlds(naive: &Naive, most: usize) -> Option<(Vec<World>, Vec<Item>)> {
    let alternatives = &naive.definition.alternatives;
    let corners =
        |(alternative, leaf): Item| naive.corners(leaf, &alternatives[alternative].judgements[leaf]);
    let all = (0..alternatives.len()).flat_map(|it| naive.leaves().into_iter().map(move |leaf| (it, leaf)));
    let open: Vec<Item> = all.filter(|&item| corners(item).len() > 1).collect();
    let mut worlds = Vec::new();
    (open.len() <= most).then_some(())?;
    each_combination(&open.iter().map(|&item| corners(item).len()).collect::<Vec<_>>(), |chosen| {
        let mut world: World = (0..alternatives.len()).map(|it| naive.all_central(it)).collect();
        open.iter()
            .zip(chosen)
            .for_each(|(&item, &corner)| world[item.0][item.1] = corners(item).swap_remove(corner));
        worlds.push(world);
    });
    Some((worlds, open))
}

#[test]
fn plans_and_chances_equal_exhaustive_search_on_small_cases() {
    let check = |seed| {
        let mut rng = rng(seed);
        let shape = Shape {
            criteria: 4,
            alternatives: 2 + seed as usize % 2,
            grades: 3,
            open: 0.6,
            intervals: false,
        };
        let definition = random_definition(&mut rng, shape);
        let (naive, budget) = (Naive::new(&definition), f64::from(rng.random_range(1..=6)));
        let (worlds, open) = all_worlds(&naive, 6)?;
        let truths: Vec<Vec<f64>> =
            worlds.iter().map(|world| world.iter().map(|it| naive.utility(it)).collect()).collect();
        let loss = |items: &[Item]| {
            worlds
                .iter()
                .zip(&truths)
                .map(|(world, truths)| regret(&naive, world, truths, items))
                .sum::<f64>()
                / worlds.len() as f64
        };
        let sets = subsets(open.len()).map(|set| set.iter().map(|&it| open[it]).collect::<Vec<_>>());
        let cost =
            |set: &Vec<Item>| set.iter().filter_map(|item| definition.criteria[item.1].cost).sum::<f64>();
        let least = sets.filter(|set| cost(set) <= budget).map(|set| loss(&set)).fold(1.0, f64::min);

        let assessment = Assessment::new(definition.clone()).unwrap();
        let plan = assessment.plan(budget).unwrap();
        assert!(plan.exact && plan.cost <= budget && plan.draws.is_none_or(|draws| draws.exhaustive));
        assert_close(&[plan.before, plan.after, loss(&items(&plan))], &[loss(&[]), least, least], 1e-12);
        for result in assessment.evaluate().alternatives {
            let own: usize = result.name[1..].parse().unwrap();
            let share = |truths: &Vec<f64>| {
                let level = truths.iter().filter(|&&other| other > truths[own] - 1e-12).count() as f64;
                f64::from(truths.iter().all(|&other| other < truths[own] + 1e-12)) / level
            };
            assert_close(
                &[result.chance],
                &[truths.iter().map(share).sum::<f64>() / worlds.len() as f64],
                1e-12,
            );
        }
        Some(!plan.steps.is_empty())
    };
    let checked: Vec<bool> = (0..200).into_par_iter().filter_map(check).collect();
    let bought = checked.iter().filter(|&&bought| bought).count();
    println!("{} cases, of which {bought} had something to buy", checked.len());
    assert!(bought > 50);
}

/// The mean regret with no plan, with the plan for the ignorance, and with the plan for the decision, and then
/// the loss that the last one expects, and 1 if it is exact. The worlds are drawn afresh, so no plan has seen them.
fn regrets(definition: &Definition, budget: f64, seed: u64, worlds: usize) -> [f64; 5] {
    let (assessment, naive, mut rng) =
        (Assessment::new(definition.clone()).unwrap(), Naive::new(definition), rng(!seed));
    let analysis = assessment.analyse(seed);
    let plans = [Goal::Ignorance, Goal::Decision].map(|goal| analysis.plan(budget, Some(goal)).unwrap());
    assert!(plans.iter().all(|plan| plan.cost <= budget));
    let mut sums = [0.0; 3];
    for _ in 0..worlds {
        let world: World = (definition.alternatives.iter())
            .map(|it| {
                it.judgements
                    .iter()
                    .enumerate()
                    .map(|(leaf, known)| naive.drawn(&mut rng, leaf, known))
                    .collect()
            })
            .collect();
        let truths: Vec<f64> = world.iter().map(|beliefs| naive.utility(beliefs)).collect();
        for (sum, items) in sums.iter_mut().zip([Vec::new(), items(&plans[0]), items(&plans[1])]) {
            *sum += regret(&naive, &world, &truths, &items) / worlds as f64;
        }
    }
    [sums[0], sums[1], sums[2], plans[1].after, f64::from(plans[1].exact)]
}

fn mean_regrets(cases: u64, budget: f64, intervals: bool) -> [f64; 5] {
    let case = |seed| {
        let mut rng = rng(seed);
        let (criteria, alternatives) = (rng.random_range(5..=10), rng.random_range(3..=6));
        let shape = Shape { criteria, alternatives, grades: 4, open: 0.5, intervals };
        regrets(&random_definition(&mut rng, shape), budget, seed, 400)
    };
    let all: Vec<[f64; 5]> = (0..cases).into_par_iter().map(case).collect();
    [0, 1, 2, 3, 4].map(|column| all.iter().map(|it| it[column]).sum::<f64>() / cases as f64)
}

#[test]
fn plans_for_the_decision_halve_the_regret_of_plans_for_the_ignorance() {
    let [unplanned, ignorance, decision, expected, _] = mean_regrets(40, 6.0, true);
    assert!(decision <= ignorance / 2.0 && ignorance < unplanned, "{unplanned}, {ignorance}, {decision}");
    assert!((expected / decision - 1.0).abs() < 0.15, "{expected} was expected, and {decision} lost");
}

#[test]
#[ignore = "it measures the figures in docs/assessments.md, and takes a few minutes"]
fn regret_at_each_budget() {
    for intervals in [true, false] {
        for budget in [2.0, 4.0, 6.0, 9.0, 12.0] {
            let [unplanned, ignorance, decision, expected, exact] = mean_regrets(200, budget, intervals);
            println!(
                "intervals {intervals}, budget {budget}: no plan {unplanned:.5}, ignorance {ignorance:.5}, \
                 decision {decision:.5} (expected {expected:.5}), ratio {:.2}, exact {exact:.2}",
                decision / ignorance
            );
            assert!(decision < ignorance);
        }
    }
}

#[test]
fn findings_that_help_only_together_are_bought_together() {
    // No one of the forty gaps can close the lead, and there are too many sets to try them all.
    let criteria: String = (0..40).map(|it| format!("c{it} = {{}}\n")).collect();
    let known: String = (0..40).map(|it| format!("c{it} = [0.47, 0.53]\n")).collect();
    let assessment = assessment(&format!(
        "format = 1\ngrades = ['bad', 'good']\n[criteria]\n{criteria}[alternatives.known]\n{known}[alternatives.new]"
    ));
    assert!(assessment.evaluate().decision.questions.iter().all(|question| question.gain == Some(0.0)));
    let plan = assessment.plan(20.0).unwrap();
    assert!(!plan.exact && plan.steps.len() >= 15 && plan.after < 0.7 * plan.before, "{plan:?}");
    assert!(assessment.plan(f64::INFINITY).unwrap().after < 1e-12);
}
