//! Grids of named levels, in which each row fires only a few of the rules.

use irin::base::{Attribute, Class, Condition, Domain, Rule, Test};
use irin::{Definition, RuleBase, Table, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::naive;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const LEVELS: [(&str, f64); 5] = [("none", 0.0), ("few", 1.0), ("some", 2.0), ("many", 3.0), ("all", 4.0)];

/// Most cells of the grid have a rule, in no order, and some rules leave out an attribute.
fn grid(rng: &mut ChaCha8Rng, weights: [f64; 4]) -> RuleBase {
    let attribute = |(name, weight)| {
        let mut attribute = Attribute { weight, ..Attribute::with_levels(name, LEVELS) };
        if let Domain::Numeric { quantiles, .. } = &mut attribute.domain {
            *quantiles = vec![0.5, 1.5, 3.5];
        }
        attribute
    };
    let mut cells: Vec<usize> = (0..625).collect();
    cells.shuffle(rng);
    let rules = cells[..600].iter().map(|cell| {
        let mentioned = (0..4).filter(|_| rng.random_bool(0.98));
        let mut conditions: Vec<_> =
            mentioned.map(|at| Condition::new(at, Test::Level(cell / 5_usize.pow(at as u32) % 5))).collect();
        conditions.shuffle(rng);
        let belief = (0..3).map(|_| rng.random_range(0.0..0.33)).collect();
        Rule::new(cell.to_string(), conditions, belief, rng.random_range(0.1..1.0))
    });
    let definition = Definition {
        classes: ["x", "y", "z"].map(Class::named).into(),
        attributes: NAMES.into_iter().zip(weights).map(attribute).collect(),
        rules: rules.collect(),
        ..Definition::default()
    };
    RuleBase::new(definition).unwrap()
}

#[test]
fn skipping_the_rules_that_cannot_fire_changes_no_answer() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for weights in [[1.0; 4], [0.3, 1.0, 0.7, 2.0], [1.0, 0.0, 1.0, 1.0]] {
        let base = grid(&mut rng, weights);
        let cell = |_| match rng.random_range(0..40) {
            0 => f64::NAN,
            level @ 1..6 => f64::from(level),
            _ => rng.random_range(-0.5..4.5),
        };
        let cells: Vec<f64> = (0..4 * 100).map(cell).collect();
        let table = Table::from_rows(&NAMES, &cells).unwrap();
        for (row, got) in base.beliefs(&table).unwrap().chunks(4).enumerate() {
            let values: Vec<Value> = table.columns().iter().map(|column| column.value(row)).collect();
            let expected = naive::beliefs(&base, &values);
            assert!(got.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-10), "{got:?} {expected:?}");
            // A row alone fills every lane, so its rules are not packed.
            assert_eq!(got, base.beliefs(&table.take(&[row])).unwrap());
        }
    }
}
