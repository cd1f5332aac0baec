use irin_evidence::Error;
use irin_evidence::budget::{Objective, plan};
use rand::RngExt;

use crate::support::{Case, assert_close, rng, subsets};

fn ignorance_after(case: &Case, chosen: &[usize]) -> f64 {
    case.completing(chosen).naive()[case.grades()]
}

fn cost_of(chosen: &[usize], costs: &[f64]) -> f64 {
    chosen.iter().map(|&piece| costs[piece]).sum()
}

/// Costs for a case, a budget, and the least ignorance that any affordable set leaves.
fn exhaustive(case: &Case, seed: usize) -> (Vec<f64>, f64, f64) {
    let mut rng = rng(1_000 + seed as u64);
    let costs: Vec<f64> = case.weights.iter().map(|_| rng.random_range(0.0..5.0)).collect();
    let budget = rng.random_range(0.0..0.8) * costs.iter().sum::<f64>();
    let affordable = subsets(costs.len()).filter(|chosen| cost_of(chosen, &costs) <= budget);
    let least = affordable.map(|chosen| ignorance_after(case, &chosen)).fold(1.0, f64::min);
    (costs, budget, least)
}

#[test]
fn plans_equal_exhaustive_search() {
    for (seed, case) in Case::many(100, 12).enumerate() {
        let (costs, budget, least) = exhaustive(&case, seed);
        let plan = case.evidence().unwrap().plan(&costs, budget).unwrap();
        assert!(plan.exact && plan.cost <= budget);
        assert_close(
            &[plan.before, plan.after, ignorance_after(&case, &plan.chosen), plan.cost],
            &[ignorance_after(&case, &[]), least, least, cost_of(&plan.chosen, &costs)],
            1e-12,
        );
    }
}

/// An objective that allows too few sets for an exact plan.
struct Hurried<'a>(&'a Case, Vec<usize>);

impl Objective for Hurried<'_> {
    fn toggle(&mut self, item: usize) {
        match self.1.iter().position(|&chosen| chosen == item) {
            Some(position) => drop(self.1.remove(position)),
            None => self.1.push(item),
        }
    }

    fn loss(&mut self) -> f64 {
        ignorance_after(self.0, &self.1)
    }

    fn most_sets(&self) -> usize {
        512
    }
}

#[test]
fn an_inexact_plan_says_so_and_comes_close() {
    let mut inexact = 0;
    for seed in 0..20 {
        let case = Case::random(&mut rng(seed as u64), 12, 3);
        let (costs, budget, least) = exhaustive(&case, seed);
        let mut objective = Hurried(&case, Vec::new());
        let plan = plan(&mut objective, &costs, budget).unwrap();
        inexact += usize::from(!plan.exact);
        assert!(objective.1.is_empty() && cost_of(&plan.chosen, &costs) <= budget);
        assert_close(&[plan.after], &[ignorance_after(&case, &plan.chosen)], 1e-12);
        assert!(plan.before - plan.after >= 0.97 * (plan.before - least), "{plan:?} against {least}");
    }
    assert!(inexact >= 5);
}

#[test]
fn thousands_of_pieces_are_planned_within_the_budget() {
    let mut case = Case::random(&mut rng(3), 3_000, 3);
    (case.weights, case.reliabilities) = (vec![1.0 / 3_000.0; 3_000], None);
    let evidence = case.evidence().unwrap();
    let plan = evidence.plan(&[1.0; 3_000], 500.0).unwrap();
    assert_eq!((plan.exact, plan.chosen.len()), (false, 500));
    assert!(plan.after <= ignorance_after(&case, &evidence.trace().unwrap().ranking()[..500]) + 1e-9);
}

#[test]
fn decimal_costs_fit_and_complete_pieces_are_not_bought() {
    let case =
        Case { beliefs: vec![0.2, 0.2, 0.5, 0.5, 0.1, 0.3], weights: vec![0.3; 3], reliabilities: None };
    let evidence = case.evidence().unwrap();
    assert_eq!(evidence.plan(&[0.1, 0.0, 0.2], 0.3).unwrap().chosen, [0, 2]);
    assert_eq!(evidence.plan(&[1.0, -1.0, 1.0], 1.0), Err(Error::Cost { piece: 1, value: -1.0 }));
    assert!(matches!(evidence.plan(&[1.0; 3], f64::NAN), Err(Error::Budget { .. })));
}
