//! Seeded random bases that give points, and cases for them.

use irin::base::{Activation, Attribute, Class, Condition, Domain, NotKnown, Points, Rule, Test, Trapezoid};
use irin::{Column, Definition, RuleBase, Table, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

pub const COLOURS: [&str; 4] = ["blue", "green", "red", "red, dark"];
/// The position of the one categorical attribute, which follows the numeric ones.
pub const COLOUR: usize = 3;

/// What a base may have.
#[derive(Clone, Copy)]
pub struct Kind {
    pub classes: usize,
    pub joint: bool,
    pub intervals: bool,
}

impl Kind {
    pub fn any(rng: &mut ChaCha8Rng) -> Self {
        Self { classes: *[2, 2, 3, 7].choose(rng).unwrap(), joint: rng.random(), intervals: rng.random() }
    }
}

/// Rising halves from 0 to 5, which are often equal, so that sides are often sharp.
fn halves<const N: usize>(rng: &mut ChaCha8Rng) -> [f64; N] {
    let mut numbers = [(); N].map(|()| f64::from(rng.random_range(0..=10)) / 2.0);
    numbers.sort_by(f64::total_cmp);
    numbers
}

fn test(rng: &mut ChaCha8Rng, attribute: usize) -> Test {
    let [a, b, c, d] = halves(rng);
    match rng.random_range(0..4) {
        _ if attribute == COLOUR => {
            Test::Categories((rng.random_range(0..3)..rng.random_range(3..5)).collect())
        }
        0 => Test::Level(rng.random_range(0..3)),
        1 => Test::Trapezoid(Trapezoid { rise: Some((a, b)), fall: None }),
        2 => Test::Trapezoid(Trapezoid { rise: None, fall: Some((c, d)) }),
        _ => Test::Trapezoid(Trapezoid { rise: Some((a, b)), fall: Some((c, d)) }),
    }
}

fn points(rng: &mut ChaCha8Rng, kind: Kind) -> Vec<Points> {
    let one = |_| {
        let value = f64::from(rng.random_range(-25..=25));
        let [below, above] = [(); 2].map(|()| f64::from(rng.random_range(0..4)) * f64::from(kind.intervals));
        if rng.random_bool(0.4) {
            Points::default()
        } else {
            Points { value, lower: value - below, upper: value + above }
        }
    };
    (0..kind.classes).map(one).collect()
}

pub fn base(rng: &mut ChaCha8Rng, kind: Kind) -> RuleBase {
    let levels = [("low", 0.0), ("middle", 1.5), ("high", 4.0)];
    let mut attributes = ["a", "b", "c"].map(|name| Attribute::with_levels(name, levels)).to_vec();
    attributes.push(Attribute::with_categories("colour", COLOURS));
    for attribute in &mut attributes {
        attribute.not_known =
            rng.random_bool(0.6).then(|| NotKnown { points: points(rng, kind), gaps: None });
        match &mut attribute.domain {
            _ if rng.random_bool(0.2) => {}
            Domain::Numeric { quantiles, .. } => *quantiles = halves::<7>(rng).to_vec(),
            Domain::Categorical { shares, .. } => *shares = vec![5.0, 2.0, 1.0, 3.0],
        }
    }
    let rules = (0..rng.random_range(1..14)).map(|id| {
        let mut mentioned = [0, 1, 2, COLOUR];
        mentioned.shuffle(rng);
        let count = if id == 0 { 0 } else { rng.random_range(1..=if kind.joint { 3 } else { 1 }) };
        let conditions = mentioned[..count].iter().map(|&at| Condition::new(at, test(rng, at))).collect();
        Rule::with_points(format!("R{id}"), conditions, points(rng, kind))
    });
    RuleBase::new(Definition {
        classes: (0..kind.classes).map(|class| Class::named(class.to_string())).collect(),
        rules: rules.collect(),
        attributes,
        activation: Activation::Points,
        ..Definition::default()
    })
    .unwrap()
}

pub fn exact_case(rng: &mut ChaCha8Rng) -> Vec<Value> {
    let mut cells: Vec<Value> =
        (0..COLOUR).map(|_| Value::Number(f64::from(rng.random_range(-4..44)) / 8.0)).collect();
    cells.push(Value::Category(COLOURS.choose(rng).unwrap().to_string()));
    cells
}

/// Cells of every sort, of which about half are exact.
pub fn case(rng: &mut ChaCha8Rng) -> Vec<Value> {
    let mut cells = exact_case(rng);
    for (position, cell) in cells.iter_mut().enumerate() {
        let [lower, upper] = halves(rng);
        match (rng.random_range(0..8), position) {
            (0, _) => *cell = Value::Missing,
            (1, COLOUR) => *cell = Value::Category("mauve".into()),
            (2 | 3, COLOUR) => *cell = Value::Belief(vec![("red".into(), 0.5), ("blue".into(), 0.25)]),
            (1 | 2, _) => *cell = Value::between(lower, upper),
            (3, _) => *cell = Value::between(lower, f64::INFINITY),
            _ => {}
        }
    }
    cells
}

/// Cases with a column of each form, and the same as a table.
pub fn table(rng: &mut ChaCha8Rng, rows: usize) -> (Vec<Vec<Value>>, Table<'static>) {
    let mut cases: Vec<Vec<Value>> = (0..rows).map(|_| case(rng)).collect();
    let ends = |cell: &Value| match *cell {
        Value::Number(number) => [number; 2],
        Value::Interval(lower, upper) => [lower, upper],
        _ => [f64::NAN; 2],
    };
    let coded: bool = rng.random();
    for cells in &mut cases {
        cells[0] = Value::between(ends(&cells[0])[0], ends(&cells[0])[0]);
        if coded && matches!(cells[COLOUR], Value::Belief(_)) {
            cells[COLOUR] = Value::Missing;
        }
    }
    let numbers = |at: usize, end: usize| cases.iter().map(|cells| ends(&cells[at])[end]).collect::<Vec<_>>();
    let values = |at: usize| Column::Values(cases.iter().map(|cells| cells[at].clone()).collect());
    let names = cases
        .iter()
        .map(|cells| if let Value::Category(name) = &cells[COLOUR] { Some(&**name) } else { None });
    let table = Table::new([
        ("a", Column::numbers(numbers(0, 0))),
        ("b", Column::intervals(numbers(1, 0), numbers(1, 1))),
        ("c", values(2)),
        ("colour", if coded { Column::categories(names) } else { values(COLOUR) }),
    ]);
    (cases, table.unwrap())
}
