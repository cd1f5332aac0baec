//! Seeded random bases of every kind, on random tables.

use irin::base::{Activation, Attribute, Class, Combination, Condition, Domain, Rule, Test, Trapezoid};
use irin::{Column, Definition, RuleBase, Table, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::naive;

pub const COLOURS: [&str; 3] = ["blue", "green", "red"];

fn eighths<const N: usize>(rng: &mut ChaCha8Rng) -> [f64; N] {
    let mut numbers = [(); N].map(|()| f64::from(rng.random_range(-8..40)) / 8.0);
    numbers.sort_by(f64::total_cmp);
    numbers
}

fn test(rng: &mut ChaCha8Rng, attribute: usize, likeness: bool) -> Test {
    let [a, b, c, d] = eighths(rng);
    match rng.random_range(0..if likeness { 6 } else { 4 }) {
        _ if attribute == 3 => Test::Categories((0..rng.random_range(1..3)).collect()),
        0 => Test::Level(rng.random_range(0..3)),
        1 => Test::Trapezoid(Trapezoid { rise: Some((a, b)), fall: None }),
        2 => Test::Trapezoid(Trapezoid { rise: None, fall: Some((c, d)) }),
        3 => Test::Trapezoid(Trapezoid { rise: Some((a, b)), fall: Some((c, d)) }),
        _ => {
            let lower: Vec<f64> = (0..3).map(|_| rng.random_range(0.0..0.6)).collect();
            Test::Likeness {
                upper: lower.iter().map(|end| end + rng.random_range(0.0..0.4)).collect(),
                lower,
            }
        }
    }
}

pub fn base(rng: &mut ChaCha8Rng) -> RuleBase {
    let (weighted, likeness, reliable) = (rng.random_bool(0.5), rng.random_bool(0.3), rng.random_bool(0.3));
    let levels = [("low", 0.0), ("middle", 1.5), ("high", 4.0)];
    let mut attributes = ["a", "b", "c"].map(|name| Attribute::with_levels(name, levels)).to_vec();
    attributes.push(Attribute::with_categories("colour", COLOURS));
    for attribute in &mut attributes {
        attribute.weight = if weighted { rng.random_range(0.1..2.0) } else { 1.0 };
        match &mut attribute.domain {
            Domain::Numeric { quantiles, .. } => *quantiles = eighths::<5>(rng).to_vec(),
            Domain::Categorical { shares, .. } => *shares = vec![5.0, 2.0, 1.0],
        }
    }
    let classes = rng.random_range(2..6);
    let rules = (0..rng.random_range(1..20)).map(|id| {
        let mentioned: Vec<usize> = (0..4).filter(|_| rng.random_bool(0.5)).collect();
        let conditions = mentioned.iter().map(|&at| Condition::new(at, test(rng, at, likeness))).collect();
        let belief = (0..classes).map(|_| rng.random_range(0.01..1.0) / classes as f64).collect();
        let mut rule = Rule::new(format!("R{id}"), conditions, belief, rng.random_range(0.1..0.95));
        rule.upper.iter_mut().for_each(|end| *end += 0.5);
        rule.reliability = reliable.then(|| rng.random_range(0.1..0.9));
        rule
    });
    RuleBase::new(Definition {
        classes: (0..classes).map(|class| Class::named(class.to_string())).collect(),
        rules: rules.collect(),
        attributes,
        activation: *[Activation::Normalised, Activation::Absolute].choose(rng).unwrap(),
        combination: *[Combination::Beliefs, Combination::Ends].choose(rng).unwrap(),
        ..Definition::default()
    })
    .unwrap()
}

/// One column of each form.
pub fn table(rng: &mut ChaCha8Rng, rows: usize) -> Table<'static> {
    let mut ends = || -> Vec<[f64; 2]> {
        (0..rows).map(|_| if rng.random_bool(0.1) { [f64::NAN; 2] } else { eighths(rng) }).collect()
    };
    let end = |cells: &[[f64; 2]], side: usize| cells.iter().map(|cell| cell[side]).collect::<Vec<f64>>();
    let (a, b, c) = (ends(), ends(), ends());
    Table::new([
        ("a", Column::numbers(end(&a, 0))),
        ("b", Column::intervals(end(&b, 0), end(&b, 1))),
        ("c", Column::Values(c.iter().map(|&[from, to]| Value::between(from, to)).collect())),
        ("colour", Column::categories((0..rows).map(|_| COLOURS.get(rng.random_range(0..4)).copied()))),
    ])
    .unwrap()
}

#[test]
fn the_engine_agrees_with_the_naive_equations() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..300 {
        let (base, table) = (base(&mut rng), table(&mut rng, 1 + case % 70));
        let classes = base.classes.len();
        let (beliefs, probabilities) = (base.beliefs(&table).unwrap(), base.probabilities(&table).unwrap());
        for (row, got) in beliefs.chunks(classes + 1).enumerate() {
            let cells: Vec<Value> = table.columns().iter().map(|column| column.value(row)).collect();
            let expected = naive::beliefs(&base, &cells);
            assert!(
                got.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-10),
                "{got:?} {expected:?} in {case}"
            );
            for class in 0..classes {
                let shared = expected[class] + expected[classes] / classes as f64;
                assert!((probabilities[row * classes + class] - shared).abs() < 1e-10);
            }
        }
    }
}

#[test]
fn the_order_of_the_rules_does_not_matter() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..100 {
        let (base, table) = (base(&mut rng), table(&mut rng, 20));
        let mut shuffled = base.definition().clone();
        shuffled.rules.shuffle(&mut rng);
        let after = RuleBase::new(shuffled).unwrap().beliefs(&table).unwrap();
        assert!(base.beliefs(&table).unwrap().iter().zip(after).all(|(a, b)| (a - b).abs() < 1e-12));
    }
}

#[test]
fn a_row_gets_the_same_answer_alone_and_in_a_table_shared_among_threads() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let (base, table) = (base(&mut rng), table(&mut rng, 60_000));
    let (all, classes) = (base.probabilities(&table).unwrap(), base.classes.len());
    for row in (0..table.rows()).step_by(997) {
        let alone = base.probabilities(&table.take(&[row])).unwrap();
        assert!(alone.iter().zip(&all[row * classes..]).all(|(a, b)| (a - b).abs() < 1e-14));
    }
}
