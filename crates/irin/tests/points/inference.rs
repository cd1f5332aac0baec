//! The vector kernel against the definition written out naively, and what is built on plain prediction.

use irin::base::{Attribute, Domain, Points, Rule, Test};
use irin::evaluate::score;
use irin::{Chain, Column, Dataset, RuleBase, Table, Target, Value};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::random::{self, COLOURS, Kind};
use crate::{answer, assert_close, diabetes, probability, written};

/// The match of the known part of a cell, and the share that is not known.
fn known(attribute: &Attribute, test: &Test, cell: &Value) -> (f64, f64) {
    let holds =
        |name: &str| matches!(test, Test::Categories(set) if set.iter().any(|&at| COLOURS[at] == name));
    let at = |number: f64| attribute.shape(test).unwrap().at(number);
    match *cell {
        Value::Number(number) => (at(number), 0.0),
        Value::Interval(lower, upper) => {
            // The greatest level is at 4. Every corner is a multiple of a half, so the midpoint rule is exact.
            let upper = if upper.is_finite() { upper } else { lower.max(4.0) };
            let steps = (2.0 * (upper - lower)).max(1.0);
            let values =
                (0..steps as usize).map(|step| at(lower + (upper - lower) * (step as f64 + 0.5) / steps));
            (values.sum::<f64>() / steps, 0.0)
        }
        Value::Category(ref name) if COLOURS.contains(&name.as_str()) => (f64::from(holds(name)), 0.0),
        Value::Belief(ref degrees) => (
            degrees.iter().map(|(name, degree)| degree * f64::from(holds(name))).sum(),
            1.0 - degrees.iter().map(|(_, degree)| degree).sum::<f64>(),
        ),
        _ => (0.0, 1.0),
    }
}

fn usual_match(attribute: &Attribute, test: &Test) -> f64 {
    let of = |cell: Value| known(attribute, test, &cell).0;
    let mean = match &attribute.domain {
        Domain::Categorical { shares, .. } => {
            let share = |at: usize| shares.get(at).copied().unwrap_or(1.0);
            let matched = (0..4).map(|at| share(at) * of(Value::Category(COLOURS[at].into())));
            matched.sum::<f64>() / (0..4).map(share).sum::<f64>()
        }
        Domain::Numeric { quantiles, .. } if !quantiles.is_empty() => {
            quantiles.iter().map(|&value| of(Value::Number(value))).sum::<f64>() / quantiles.len() as f64
        }
        _ if matches!(test, Test::Level(_)) => 1.0 / 3.0,
        _ => of(Value::Interval(0.0, 4.0)),
    };
    // A mean that lies on a half of a hundredth may round either way, so the engine's own figure is checked and used.
    let printed = attribute.unknown_match(test);
    assert!((printed - mean).abs() < 0.005_000_1 && (printed * 100.0).round() / 100.0 == printed);
    printed
}

pub fn naive(base: &RuleBase, cells: &[Value]) -> Vec<f64> {
    let mut scores = vec![0.0; base.classes.len()];
    let mut add = |points: &[Points], matched: f64| {
        scores.iter_mut().zip(points).for_each(|(score, points)| *score += matched * points.value);
    };
    for rule in &base.rules {
        let matches = rule.conditions.iter().map(|condition| {
            let attribute = &base.attributes[condition.attribute];
            let (matched, unknown) = known(attribute, &condition.test, &cells[condition.attribute]);
            let replaced = rule.conditions.len() == 1 && attribute.not_known.is_some();
            matched + if replaced { 0.0 } else { unknown * usual_match(attribute, &condition.test) }
        });
        add(&rule.points, matches.product());
    }
    for (attribute, cell) in base.attributes.iter().zip(cells) {
        if let Some(not_known) = &attribute.not_known {
            add(&not_known.points, known(attribute, &Test::Level(0), cell).1);
        }
    }
    let total: f64 = scores.iter().map(|score| (score / 10.0).exp2()).sum();
    scores.iter().map(|score| (score / 10.0).exp2() / total).collect()
}

#[test]
fn the_kernel_agrees_with_the_naive_sum() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..300 {
        let kind = Kind::any(&mut rng);
        let (base, (cases, table)) = (random::base(&mut rng, kind), random::table(&mut rng, 1 + round % 70));
        let expected: Vec<Vec<f64>> = cases.iter().map(|cells| naive(&base, cells)).collect();
        assert_close(&base.probabilities(&table).unwrap(), &expected.concat(), 1e-11);
        let with_no_ignorance: Vec<f64> =
            expected.iter().flat_map(|row| row.iter().copied().chain([0.0])).collect();
        assert_close(&base.beliefs(&table).unwrap(), &with_no_ignorance, 1e-11);
        assert_eq!(RuleBase::from_toml(&base.to_toml()).unwrap(), base);
    }
}

#[test]
fn a_belief_gives_its_share_of_each_categorys_points_and_the_rest_is_not_known() {
    let base = written(
        "classes = ['no', 'yes']
         attributes.colour = { categories = { red = 1, blue = 9 }, not_known = { yes = 5 } }
         rules.start.then = { yes = -60 }
         rules.R1 = { if.colour = 'red', then = { yes = 120 } }",
    );
    let got = answer(&base, &[Value::Belief(vec![("red".into(), 0.8)])]);
    assert_close(&[got.probability[1]], &[probability(-60.0 + 0.8 * 120.0 + 0.2 * 5.0)], 1e-12);
}

#[test]
fn no_points_overflow_and_small_probabilities_keep_their_digits() {
    for (classes, others) in [("['a', 'b']", 1.0), ("['a', 'b', 'c']", 2.0)] {
        let base = written(&format!(
            "classes = {classes}
             attributes.x = {{}}
             rules.R1 = {{ if.x = 'rising from 0 to 1e9', then.b = 1e9, interval.b = [-1e9, 1e9] }}
             rules.R2 = {{ if.x = 'falling from 0 to -1e9', then.b = -1e9 }}"
        ));
        let of = |cell: Value| answer(&base, &[cell]);
        let far = [1e300, -1e300].map(|x| of(Value::Number(x)));
        assert_eq!([far[0].probability[1], far[1].probability[1]], [1.0, 0.0]);
        assert_close(&[of(Value::Number(-1000.0)).probability[1] * 100_f64.exp2()], &[1.0 / others], 1e-6);
        for open in [&far[0], &of(Value::Missing)] {
            assert_close(&[open.lower[1], open.upper[1]], &[0.0, 1.0], 1e-12);
        }
    }
}

#[test]
fn a_thousand_classes_and_a_single_one_are_answered() {
    let names: Vec<String> = (0..1000).map(|class| format!("c{class}")).collect();
    let mut many = written(&format!(
        "classes = {names:?}\nattributes.x.categories = {names:?}\nrules.start.then = {{}}"
    ))
    .into_definition();
    for class in 0..1000 {
        let mut points = vec![Points::default(); 1000];
        points[class] = Points { value: 150.0, lower: 120.0, upper: 180.0 };
        let condition = irin::base::Condition::new(0, Test::Categories(vec![class]));
        many.rules.push(Rule::with_points(format!("R{class}"), vec![condition], points));
    }
    let got = answer(&RuleBase::new(many).unwrap(), &[Value::Category("c731".into())]);
    assert_close(&[got.probability[731], got.lower[731]], &[32768.0 / 33767.0, 4096.0 / 5095.0], 1e-9);
    assert!(got.settled);

    let lone = written(
        "classes = ['only']\nattributes.x = {}\nrules.R1 = { if.x = 'at least 1', then.only = [2, 4] }",
    );
    let got = answer(&lone, &[Value::Missing]);
    assert_eq!((got.probability[0], got.lower[0], got.upper[0], got.settled), (1.0, 1.0, 1.0, true));
}

const WEAR: &str = "
    target = 'wear'
    classes = { light = 0, heavy = 10 }
    attributes = { hours = { range = [0, 100] }, idle = {} }
    rules.start.then = { heavy = -20 }
    rules.R1 = { if.hours = 'rising from 0 to 100', then = { heavy = 40 } }";

#[test]
fn points_feed_utilities_and_chains() {
    let (wear, hours) = (written(WEAR), Table::new([("hours", Column::numbers(vec![100.0]))]).unwrap());
    let utility = wear.expected_utilities(&hours).unwrap()[0];
    assert_close(&[utility.lower, utility.expected, utility.upper], &[8.0; 3], 1e-12);
    let action = written(
        "target = 'action'
         classes = ['run', 'replace']
         attributes.wear = { categories = ['light', 'heavy'], not_known = { replace = 99 } }
         rules.R1 = { if.wear = 'heavy', then = { replace = 25 } }",
    );
    let beliefs = Chain::new([action, wear]).unwrap().beliefs(&hours).unwrap();
    assert_close(&beliefs[1], &[0.2, 0.8, 0.0], 1e-12);
}

#[test]
fn points_are_scored_and_their_attributes_ranked() {
    let hours = Table::new([("hours", Column::numbers(vec![0.0, 100.0, 100.0, 0.0]))]).unwrap();
    assert_eq!(written(WEAR).importances(&hours).unwrap(), [1.0, 0.0]);
    let start_only = written("classes = ['a', 'b']\nattributes.hours = {}\nrules.start.then.b = 3");
    assert_eq!(start_only.importances(&hours).unwrap(), [0.0]);

    let data = Dataset::new(hours, "wear", Target::classes(["light", "heavy", "heavy", "heavy"])).unwrap();
    let scores = score(&written(WEAR), &data).unwrap().scores;
    assert_close(&[scores.accuracy, scores.log_loss], &[0.75, -(0.8_f64.powi(3) * 0.2).ln() / 4.0], 1e-12);
}

#[test]
fn an_attribute_whose_gap_is_its_only_evidence_is_needed() {
    let base = diabetes();
    assert_eq!(base.mentioned().map(|(_, it)| it.name.as_str()).last(), Some("insulin"));
    let columns =
        ["glucose", "body mass", "smoker", "relative", "age"].map(|it| (it, Column::numbers(vec![1.0])));
    let refused = base.probabilities(&Table::new(columns).unwrap()).unwrap_err();
    assert!(refused.to_string().contains("\"insulin\""), "{refused}");
}
