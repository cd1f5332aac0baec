use irin_evidence::assessment::{
    Alternative, AlternativeOutcome, Assessment, Criterion, Definition, Fault, Grade, Judgement, Outcome,
    Sweep, limits,
};
use rand::RngExt;

use crate::support::{Case, FIXTURE, assert_close, assessment, random_beliefs, rng, subsets};

fn named<'a>(outcome: &'a Outcome, name: &str) -> &'a AlternativeOutcome {
    outcome.alternatives.iter().find(|alternative| alternative.name == name).unwrap()
}

/// Yang and Xu (2002), IEEE Transactions on Systems, Man, and Cybernetics, Part A, 32(3), Figures 4 and 5.
#[test]
fn the_motorcycles_have_their_published_beliefs_and_utilities() {
    let outcome = assessment(include_str!("../../../../examples/motorcycle.toml")).evaluate();
    let published = [
        ("Honda", [0.0, 0.0474, 0.0621, 0.4437, 0.4068, 0.0399, 0.8347, 0.8547, 0.8747]),
        ("Yamaha", [0.0, 0.1447, 0.1832, 0.5435, 0.1148, 0.0138, 0.7282, 0.7351, 0.7419]),
        ("BMW", [0.1576, 0.0792, 0.1124, 0.1404, 0.5026, 0.0078, 0.7115, 0.7154, 0.7193]),
        ("Kawasaki", [0.0547, 0.0541, 0.3216, 0.4452, 0.1058, 0.0186, 0.68, 0.6894, 0.6987]),
    ];
    for (index, (name, numbers)) in published.into_iter().enumerate() {
        let got = &outcome.alternatives[index];
        assert_eq!((got.name.as_str(), got.rank), (name, index + 1));
        let rest = [got.ignorance, got.utility.least, got.utility.mean, got.utility.greatest];
        assert_close(&[&got.beliefs[..], &rest].concat(), &numbers, 1e-4);
    }
    let operation = outcome.alternatives[1].criteria.iter().find(|criterion| criterion.name == "operation");
    assert_close(&operation.unwrap().beliefs, &[0.0, 0.0664, 0.0892, 0.7491, 0.0836], 1e-4);
}

/// Up to `size` criteria over three grades, with weights used as given.
fn random_tree(seed: u64, size: usize) -> Definition {
    let mut rng = rng(seed);
    let mut criteria: Vec<Criterion> = (0..rng.random_range(1..=size))
        .map(|index| Criterion {
            parent: (index > 0 && rng.random_bool(0.6))
                .then(|| format!("c{}", rng.random_range(0..index.min(4)))),
            weight: rng.random_range(0.1..0.9),
            reliability: rng.random_bool(0.5).then(|| rng.random_range(0.1..0.9)),
            ..Criterion::new(format!("c{index}"))
        })
        .collect();
    let mut judgements = vec![Judgement::Unknown; criteria.len()];
    for index in 0..criteria.len() {
        if members(&criteria, Some(&criteria[index].name)).is_empty() {
            criteria[index].cost = Some(rng.random_range(0.5..3.0));
            judgements[index] = Judgement::beliefs(random_beliefs(&mut rng, 3));
        }
    }
    let grades = Grade::evenly(["a", "b", "c"].map(String::from).into());
    let alternatives = vec![Alternative { name: "it".into(), judgements }];
    Definition {
        title: None,
        grades,
        normalise_weights: false,
        criteria,
        experts: Vec::new(),
        alternatives,
        sweeps: Vec::new(),
    }
}

fn members(criteria: &[Criterion], parent: Option<&str>) -> Vec<usize> {
    (0..criteria.len()).filter(|&index| criteria[index].parent.as_deref() == parent).collect()
}

/// The beliefs and ignorance of a group, by the published formula at each level.
fn naive(tree: &Definition, group: Option<&str>) -> Vec<f64> {
    let mut case = Case { beliefs: Vec::new(), weights: Vec::new(), reliabilities: Some(Vec::new()) };
    for member in members(&tree.criteria, group) {
        let criterion = &tree.criteria[member];
        match &tree.alternatives[0].judgements[member] {
            Judgement::Beliefs { lower, .. } => case.beliefs.extend(lower),
            _ => case.beliefs.extend(&naive(tree, Some(&criterion.name))[..3]),
        }
        case.weights.push(criterion.weight);
        case.reliabilities.as_mut().unwrap().push(criterion.reliability.unwrap_or(criterion.weight));
    }
    case.naive()
}

/// Scales a leaf's beliefs so that its ignorance becomes `change` of what it was.
fn with_ignorance(tree: &mut Definition, leaf: usize, change: impl Fn(f64) -> f64) {
    let judgement = &mut tree.alternatives[0].judgements[leaf];
    let Judgement::Beliefs { lower, .. } = judgement else { panic!("not a leaf") };
    let sum: f64 = lower.iter().sum();
    *judgement =
        Judgement::beliefs(lower.iter().map(|belief| belief / sum * (1.0 - change(1.0 - sum))).collect());
}

fn leaf(name: &str) -> usize {
    name[1..].parse().unwrap()
}

#[test]
fn effects_at_the_root_match_changing_each_leaf() {
    for tree in (0..60).map(|seed| random_tree(seed, 12)) {
        let outcome = Assessment::new(tree.clone()).unwrap().evaluate();
        let got = &outcome.alternatives[0];
        assert_close(&[&got.beliefs[..], &[got.ignorance]].concat(), &naive(&tree, None), 1e-12);
        assert!(got.sources.is_sorted_by_key(|source| -source.drop));
        for source in &got.sources {
            let leaf = leaf(&source.criterion);
            let after = |change: &dyn Fn(&mut Definition)| {
                let mut changed = tree.clone();
                change(&mut changed);
                naive(&changed, None)[3]
            };
            let slope = |change: &dyn Fn(&mut Definition, f64)| {
                (after(&|tree| change(tree, 1e-6)) - after(&|tree| change(tree, -1e-6))) / 2e-6
            };
            let expected = [
                got.ignorance - after(&|tree| with_ignorance(tree, leaf, |_| 0.0)),
                slope(&|tree, step| with_ignorance(tree, leaf, |ignorance| ignorance + step)),
                slope(&|tree, step| tree.criteria[leaf].weight += step),
                slope(&|tree, step| {
                    tree.criteria[leaf].reliability.iter_mut().for_each(|value| *value += step)
                }),
            ];
            assert_close(
                &[source.drop, source.slope, source.d_weight, source.d_reliability.unwrap_or(0.0)],
                &expected,
                1e-7,
            );
        }
    }
}

#[test]
fn plans_on_trees_equal_exhaustive_search() {
    for tree in (0..30).map(|seed| random_tree(seed, 14)) {
        let leaves: Vec<usize> =
            (0..tree.criteria.len()).filter(|&index| tree.criteria[index].cost.is_some()).collect();
        let budget = 0.8 * leaves.len() as f64;
        let after = |chosen: Vec<usize>| {
            let mut completed = tree.clone();
            chosen.iter().for_each(|&leaf| with_ignorance(&mut completed, leaf, |_| 0.0));
            let cost: f64 = chosen.iter().filter_map(|&leaf| tree.criteria[leaf].cost).sum();
            if cost <= budget { naive(&completed, None)[3] } else { f64::INFINITY }
        };
        let least = subsets(leaves.len())
            .map(|set| after(set.iter().map(|&item| leaves[item]).collect()))
            .fold(1.0, f64::min);
        let plan = Assessment::new(tree.clone()).unwrap().plan(budget).unwrap();
        assert!(plan.exact);
        let chosen = plan.steps.iter().map(|step| leaf(&step.topic.criterion)).collect();
        assert_close(&[plan.after, after(chosen)], &[least; 2], 1e-12);
    }
}

#[test]
fn bounds_on_trees_hold_for_beliefs_within_the_intervals() {
    for seed in 0..30 {
        let (point, mut rng) = (random_tree(seed, 9), rng(seed));
        let mut wide = point.clone();
        for judgement in &mut wide.alternatives[0].judgements {
            if let Judgement::Beliefs { lower, .. } = judgement {
                lower.iter_mut().for_each(|end| *end /= 2.0);
            }
        }
        let outcome = Assessment::new(wide).unwrap().evaluate();
        let (got, bounds) = (&outcome.alternatives[0], outcome.alternatives[0].bounds.as_ref().unwrap());
        assert_eq!(bounds.exact, point.criteria.iter().all(|criterion| criterion.parent.is_none()));
        for _ in 0..100 {
            let mut sample = point.clone();
            for judgement in &mut sample.alternatives[0].judgements {
                if let Judgement::Beliefs { lower, .. } = judgement {
                    lower.iter_mut().filter(|_| rng.random_bool(0.5)).for_each(|belief| *belief /= 2.0);
                }
            }
            let result = naive(&sample, None);
            let within =
                |lower: f64, value: f64, upper: f64| lower - 1e-12 <= value && value <= upper + 1e-12;
            assert!((0..3).all(|grade| within(bounds.lower[grade], result[grade], bounds.upper[grade])));
            assert!(within(bounds.ignorance.lower, result[3], bounds.ignorance.upper));
            let known = 0.5 * result[1] + result[2];
            assert!(within(got.utility.least, known, got.utility.greatest - result[3]));
        }
    }
}

#[test]
fn the_format_1_fixture_keeps_its_meaning() {
    let assessment = assessment(FIXTURE);
    let outcome = assessment.evaluate();
    let upkeep = Case {
        beliefs: vec![0.5, 0.25, 0.0, 0.0, 0.5, 0.25],
        weights: vec![0.25, 0.75],
        reliabilities: Some(vec![0.25, 0.9]),
    };
    let beliefs = [&[0.0, 0.75, 0.25], &upkeep.naive()[..3]].concat();
    let expected = Case { beliefs, weights: vec![0.75, 0.25], reliabilities: None }.naive();
    let old = named(&outcome, "Old");
    assert_close(&old.beliefs, &expected[..3], 1e-14);
    assert_close(
        &[old.utility.mean],
        &[60.0 * expected[1] + 100.0 * expected[2] + 50.0 * expected[3]],
        1e-14,
    );
    assert!(
        old.bounds.is_none() && named(&outcome, "New").bounds.as_ref().is_some_and(|bounds| !bounds.exact)
    );
    assert_eq!(named(&outcome, "Unseen").ignorance, 1.0);
    let surface = &assessment.sweep(&assessment.definition().sweeps).unwrap()[0];
    assert_eq!(
        (&surface.x.values[..], &surface.y.as_ref().unwrap().values[..]),
        (&[0.0, 0.25, 0.5][..], &[1.0, 3.0, 5.0][..])
    );
}

#[test]
fn measurements_follow_falling_references_and_stop_at_the_ends() {
    let outcome = assessment(
        "format = 1\ngrades = ['a', 'b', 'c']\ncriteria.x.references = [30, 20, 0]\n\
         alternatives = { between.x = 5, beyond.x = 99, spanning.x = [15, 22], open.x = [25, inf] }",
    )
    .evaluate();
    assert_close(&named(&outcome, "between").beliefs, &[0.0, 0.25, 0.75], 1e-15);
    assert_close(&named(&outcome, "beyond").beliefs, &[1.0, 0.0, 0.0], 0.0);
    assert_close(&named(&outcome, "open").bounds.as_ref().unwrap().lower, &[0.5, 0.0, 0.0], 1e-15);
    assert_close(&named(&outcome, "spanning").bounds.as_ref().unwrap().upper, &[0.2, 1.0, 0.25], 1e-15);
}

#[test]
fn a_ranking_is_open_when_the_leaves_own_ignorance_could_overturn_it() {
    let against = |rival: f64| {
        let text = format!(
            "format = 1\ngrades = ['bad', 'good']\ncriteria = {{ x = {{}}, y = {{}} }}\n\
             alternatives.half = {{ x.good = 0.5, y.good = 0.5 }}\n\
             alternatives.known = {{ x = [{0}, {rival}], y = [{0}, {rival}] }}",
            1.0 - rival
        );
        assessment(&text).evaluate()
    };
    // Two leaves at 0.5 give at least 7/12 overall, yet only 1/2 if what is unknown turns out bad.
    let open = against(0.52);
    let [half, known] = [0, 1].map(|index| open.alternatives[index].utility);
    assert_close(&[half.least, half.floor], &[7.0 / 12.0, 0.5], 1e-15);
    assert!(known.greatest < half.least && !open.settled);
    assert_eq!((open.overlaps[0].ahead, open.overlaps[0].behind), (0, 1));
    assert!(against(0.48).settled);
}

#[test]
fn input_past_a_limit_is_refused() {
    let chain = |depth: usize| {
        let mut tree = random_tree(0, 1);
        let link = |index: usize| Criterion {
            parent: index.checked_sub(1).map(|above| above.to_string()),
            ..Criterion::new(index.to_string())
        };
        tree.criteria = (0..depth).map(link).collect();
        tree.alternatives[0].judgements = vec![Judgement::Unknown; depth];
        Assessment::new(tree)
    };
    assert_eq!(chain(limits::DEPTH + 1).unwrap_err().fault, Fault::Limit);
    assert_eq!(chain(limits::CRITERIA + 1).unwrap_err().fault, Fault::Limit);
    let deepest = chain(limits::DEPTH).unwrap();
    let sweep =
        |steps| Sweep { x: "w1".into(), y: Some("r1".into()), steps: Some(steps), ..Sweep::default() };
    assert_eq!(deepest.sweep(&[sweep(usize::MAX)]).unwrap_err().fault, Fault::Limit);
    assert_eq!(deepest.sweep(&vec![sweep(limits::SWEEP_STEPS); 5]).unwrap_err().fault, Fault::Limit);
    assert_eq!(deepest.sweep(&[sweep(1)]).unwrap_err().fault, Fault::Value);
}
