//! The gradient against known answers and finite differences, and the projection against random rivals.

use fearless_simd::Level;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use serde_json::Value as Json;

use super::beliefs::BeliefLimits;
use super::parameters::Parameters;
use super::{Goal, Gradient};
use crate::base::{Activation, Attribute, Class, Combination, Condition, Constraint, Rule, Test, Trapezoid};
use crate::infer::{Block, Engine, Input, Inputs, argmax};
use crate::learn::Retrain;
use crate::simd::dispatch;
use crate::table::Categories;
use crate::{Column, Dataset, Definition, Learner, RuleBase, Table, Target};

fn gradient(base: &Definition, data: &Dataset<'_>) -> (f64, Parameters) {
    let (inputs, goal) = (Inputs::bind(base, data.table()).unwrap(), Goal::new(base, data).unwrap());
    let engine = Engine { logarithmic: true, ..Engine::new(base) };
    dispatch!(Level::new(), simd => Gradient::new(simd, &inputs, &goal).at(base, &engine))
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|position| position.to_string()).collect()
}

/// The cases in a file of known answers.
fn cases(name: &str) -> Vec<Json> {
    let text =
        std::fs::read_to_string(format!("{}/../../vectors/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    list(&serde_json::from_str::<Json>(&text).unwrap()["cases"]).to_vec()
}

fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap()
}

/// Every number in nested lists.
fn numbers(json: &Json) -> Vec<f64> {
    json.as_f64().map_or_else(|| list(json).iter().flat_map(numbers).collect(), |number| vec![number])
}

#[track_caller]
fn assert_known(got: &[f64], known: &Json) {
    let known = numbers(known);
    let close = got.len() == known.len() && got.iter().zip(&known).all(|(a, b)| (a - b).abs() < 1e-10);
    assert!(close, "{got:?} is not {known:?}");
}

fn attribute(position: usize, references: &[f64]) -> Attribute {
    let names = names(references.len());
    Attribute::with_levels(
        position.to_string(),
        names.iter().map(String::as_str).zip(references.iter().copied()),
    )
}

fn known_base(case: &Json) -> Definition {
    let rule = |(k, weight): (usize, f64)| {
        let ends = list(&case["antecedent_lower"][k]).iter().zip(list(&case["antecedent_upper"][k]));
        let tests =
            ends.map(|(lower, upper)| Test::Likeness { lower: numbers(lower), upper: numbers(upper) });
        let conditions = tests.enumerate().map(|(i, test)| Condition::new(i, test)).collect();
        // Training never moves a weight of 0, so its slope is checked as the limit from above.
        let rule = Rule::new(k.to_string(), conditions, numbers(&case["beta_lower"][k]), weight.max(1e-30));
        Rule { upper: numbers(&case["beta_upper"][k]), ..rule }
    };
    let weighted =
        |(i, weight): (usize, f64)| Attribute { weight, ..attribute(i, &numbers(&case["references"][i])) };
    Definition {
        classes: names(list(&case["beta_lower"][0]).len()).into_iter().map(Class::named).collect(),
        attributes: numbers(&case["delta"]).into_iter().enumerate().map(weighted).collect(),
        rules: numbers(&case["theta"]).into_iter().enumerate().map(rule).collect(),
        combination: Combination::Ends,
        ..Definition::default()
    }
}

fn known_row(base: &Definition, sample: &Json) -> Dataset<'static> {
    let cell = |ends: &Json| Column::intervals(numbers(&ends[0]), numbers(&ends[1]));
    let table = Table::new(names(base.attributes.len()).into_iter().zip(list(&sample["x"]).iter().map(cell)));
    let codes = vec![numbers(&sample["label"])[0] as u32];
    Dataset::new(
        table.unwrap(),
        "class",
        Target::Classes(Categories { names: names(base.classes.len()), codes }),
    )
    .unwrap()
}

/// One row's likenesses, activations and combined beliefs.
fn forward(base: &Definition, table: &Table<'_>) -> [Vec<f64>; 3] {
    let (engine, inputs) = (Engine::new(base), Inputs::bind(base, table).unwrap());
    dispatch!(Level::new(), simd => {
        let mut block = Block::new(simd, base, &engine);
        assert!(block.infer(&inputs, 0..1));
        let likenesses = engine.factors.iter().map(|it| block.matches.of(simd, &engine, it).lane(0).exp());
        let mut activations = vec![0.0; base.rules.len()];
        block.fired().for_each(|(rule, weight)| activations[rule] = weight.lane(0));
        let beliefs = block.result[..base.classes.len()].iter().map(|belief| belief.lane(0));
        [likenesses.collect(), activations, beliefs.collect()]
    })
}

#[test]
fn intervals_become_the_known_belief_distributions() {
    for case in cases("transform") {
        let (attribute, x) = (attribute(0, &numbers(&case["references"])), numbers(&case["x"]));
        let ends = (0..attribute.level_count())
            .map(|level| attribute.membership(level, Input::Interval(x[0], x[1])));
        let (lower, upper): (Vec<f64>, Vec<f64>) = ends.unzip();
        assert_known(&lower, &case["lower"]);
        assert_known(&upper, &case["upper"]);
    }
}

#[test]
fn the_forward_pass_gives_the_known_answers() {
    for case in cases("irin_forward") {
        let base = known_base(&case);
        for sample in list(&case["samples"]) {
            let row = known_row(&base, sample);
            let [likenesses, activations, beliefs] = forward(&base, row.table());
            assert_known(&likenesses, &sample["similarity"]);
            assert_known(&activations, &sample["activation"]);
            assert_known(&[argmax(&beliefs) as f64], &sample["predicted"]);

            let (mut lower, mut upper) = (base.clone(), base.clone());
            lower.rules.iter_mut().for_each(|rule| rule.upper.clone_from(&rule.lower));
            upper.rules.iter_mut().for_each(|rule| rule.lower.clone_from(&rule.upper));
            assert_known(&forward(&lower, row.table())[2], &sample["y_minus"]);
            assert_known(&forward(&upper, row.table())[2], &sample["y_plus"]);
        }
    }
}

#[test]
fn the_gradient_is_the_known_one() {
    for case in cases("irin_forward") {
        let base = known_base(&case);
        for sample in list(&case["samples"]) {
            let (loss, slopes) = gradient(&base, &known_row(&base, sample));
            assert_known(&[loss], &sample["loss"]);
            let side = |first| {
                slopes.beliefs.chunks(base.classes.len()).skip(first).step_by(2).collect::<Vec<_>>().concat()
            };
            assert_known(&side(0), &sample["d_beta_lower"]);
            assert_known(&side(1), &sample["d_beta_upper"]);
            let by_weight = slopes.weights.iter().zip(&base.rules).map(|(slope, rule)| slope / rule.weight);
            assert_known(&by_weight.collect::<Vec<_>>(), &sample["d_theta"]);
            assert_known(&slopes.exponents, &sample["d_delta_bar"]);
            assert_known(&by_attribute_weight(&base, &slopes), &sample["d_delta"]);
        }
    }
}

/// Takes the slopes for the exponents through the division by the largest weight.
fn by_attribute_weight(base: &Definition, slopes: &Parameters) -> Vec<f64> {
    let weights: Vec<f64> = base.attributes.iter().map(|attribute| attribute.weight).collect();
    let (largest, mut slopes) = (argmax(&weights), slopes.exponents.clone());
    slopes[largest] -=
        slopes.iter().zip(&weights).map(|(slope, weight)| slope * weight).sum::<f64>() / weights[largest];
    slopes.iter().map(|slope| slope / weights[largest]).collect()
}

fn random_base(rng: &mut ChaCha8Rng) -> Definition {
    let (classes, reliable) = (rng.random_range(2..5), rng.random_bool(0.4));
    let attributes = (0..3)
        .map(|i| Attribute { weight: rng.random_range(0.2..2.0), ..attribute(i, &[0.0, 0.4, 1.0]) })
        .collect();
    let rules = (0..rng.random_range(1..12)).map(|id| {
        let mut condition = |position| {
            let (start, level) = (rng.random_range(0.0..0.5), rng.random_range(0..3));
            let test = match rng.random_range(0..4) {
                0 => Test::Level(level),
                1 => Test::Trapezoid(Trapezoid { rise: Some((start, start + 0.4)), fall: None }),
                2 => Test::Likeness { lower: vec![start, 0.1, 0.0], upper: vec![0.6, 0.9, start] },
                _ => return None,
            };
            Some(Condition::new(position, test))
        };
        let conditions = (0..3).filter_map(&mut condition).collect();
        let belief = (0..classes).map(|_| rng.random_range(0.05..0.95) / classes as f64).collect();
        let mut rule = Rule::new(id.to_string(), conditions, belief, rng.random_range(0.1..0.9));
        rule.upper.iter_mut().for_each(|end| *end += 0.5);
        Rule { reliability: (reliable && rng.random_bool(0.7)).then(|| rng.random_range(0.1..0.9)), ..rule }
    });
    Definition {
        rules: rules.collect(),
        classes: (0..classes)
            .map(|it| Class { name: it.to_string(), utility: Some((it * it) as f64), share: None })
            .collect(),
        attributes,
        activation: *[Activation::Normalised, Activation::Absolute].choose(rng).unwrap(),
        combination: *[Combination::Beliefs, Combination::Ends].choose(rng).unwrap(),
        ..Definition::default()
    }
}

fn random_data(rng: &mut ChaCha8Rng, classes: usize) -> Dataset<'static> {
    let rows = rng.random_range(1..80);
    let mut column = |gaps| -> Vec<f64> {
        (0..rows).map(|_| if rng.random_bool(gaps) { f64::NAN } else { rng.random() }).collect()
    };
    let (a, b, c, weights, outcomes) = (column(0.0), column(0.2), column(0.2), column(0.0), column(0.0));
    let ends = c.iter().map(|lower| lower + 0.1).collect::<Vec<_>>();
    let table =
        Table::new([("0", Column::numbers(a)), ("1", Column::numbers(b)), ("2", Column::intervals(c, ends))]);
    let codes = outcomes.iter().map(|outcome| (outcome * classes as f64) as u32).collect();
    let targets = [Target::Numbers(outcomes), Target::Classes(Categories { names: names(classes), codes })];
    Dataset::new(table.unwrap(), "y", targets.choose(rng).unwrap().clone())
        .unwrap()
        .with_weights(weights)
        .unwrap()
}

#[test]
fn the_gradient_matches_finite_differences_for_every_kind_of_base() {
    const STEP: f64 = 1e-6;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..120 {
        let base = random_base(&mut rng);
        let data = random_data(&mut rng, base.classes.len());
        let mut slopes = gradient(&base, &data).1;
        let check = |slope: f64, change: &dyn Fn(&mut Definition) -> &mut f64| {
            let [up, down] = [STEP, -STEP].map(|step| {
                let mut changed = base.clone();
                *change(&mut changed) += step;
                gradient(&changed, &data).0
            });
            let measured = (up - down) / (2.0 * STEP);
            assert!((slope - measured).abs() < 1e-7 * (1.0 + slope.abs()), "{slope} {measured} in {case}");
        };
        for (k, rule) in base.rules.iter().enumerate() {
            for (place, &slope) in slopes.beliefs_of(k).iter().enumerate() {
                match (base.combination, place.checked_sub(base.classes.len())) {
                    (Combination::Beliefs, _) => check(slope, &|it| &mut it.rules[k].belief[place]),
                    (_, None) => check(slope, &|it| &mut it.rules[k].lower[place]),
                    (_, Some(class)) => check(slope, &|it| &mut it.rules[k].upper[class]),
                }
            }
            let odds = base.activation == Activation::Absolute && rule.reliability.is_none();
            let by_weight = slopes.weights[k] / rule.weight / if odds { 1.0 - rule.weight } else { 1.0 };
            check(by_weight, &|it| &mut it.rules[k].weight);
        }
        for (i, slope) in by_attribute_weight(&base, &slopes).into_iter().enumerate() {
            check(slope, &|it| &mut it.attributes[i].weight);
        }
    }
}

#[test]
fn every_kind_of_base_stays_valid_and_keeps_its_locks_and_constraints() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..300 {
        let mut base = random_base(&mut rng);
        for rule in &mut base.rules {
            rule.locked = rng.random_bool(0.2);
            for class in 0..rule.belief.len() {
                let at_least = rule.lower[class] * [0.0, 0.7, 1.0].choose(&mut rng).unwrap();
                let at_most = *[rule.upper[class], 1.0].choose(&mut rng).unwrap();
                rule.constraints.push(Constraint { class, at_least, at_most });
            }
        }
        let (data, before) = (random_data(&mut rng, base.classes.len()), RuleBase::new(base).unwrap());
        let caution = *[0.0, 0.5].choose(&mut rng).unwrap();
        // Fitting ends by checking the base, and that includes its constraints.
        let after =
            Retrain::from(&before).caution(caution).rate(0.2).epochs(10).check().unwrap().fit(&data).unwrap();
        for (new, old) in after.rules.iter().zip(&before.rules) {
            assert!(new.constraints == old.constraints && (!old.locked || new == old));
        }
    }
}

#[test]
fn a_projection_is_valid_and_no_other_valid_point_is_nearer() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let base =
        Definition { classes: names(4).into_iter().map(Class::named).collect(), ..Definition::default() };
    let mut rule = Rule::new("R1", vec![], vec![0.4, 0.2, 0.1, 0.1], 1.0);
    rule.constraints = vec![Constraint { class: 0, at_least: 1.0 / 3.0, at_most: 0.6 }];
    let limits = BeliefLimits::new(&base, &rule);
    let is_valid = |point: &[f64; 4]| {
        (0.8 - 1e-13..1.0 + 1e-13).contains(&point.iter().sum())
            && (1.0 / 3.0..=0.6).contains(&point[0])
            && point.iter().all(|&belief| belief >= 0.0)
    };
    for _ in 0..500 {
        let from = [(); 4].map(|()| rng.random_range(-0.5..1.0));
        let distance =
            |to: &[f64; 4]| from.iter().zip(to).map(|(a, b): (&f64, &f64)| (a - b).powi(2)).sum::<f64>();
        let mut point = from;
        limits.project(&mut point);
        assert!(is_valid(&point), "{point:?}");
        let rivals = (0..200).map(|_| point.map(|belief| (belief + rng.random_range(-0.02..0.02)).max(0.0)));
        assert!(rivals.filter(is_valid).all(|rival| distance(&rival) >= distance(&point) - 1e-12));
        limits.round(&mut point);
        assert!(is_valid(&point), "{point:?}");
    }
}
