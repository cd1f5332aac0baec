//! Seeded random bases that use every field, with awkward names and numbers.

use irin::base::*;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

const NAMES: [&str; 12] = [
    "plain",
    "two words",
    "a.b",
    "=1+2",
    "quote\"s",
    "back\\slash",
    "größe",
    "tab\tline\n",
    "\u{1b}[31m\u{9b}",
    "7",
    "a, b or c",
    " padded ",
];

fn names(rng: &mut ChaCha8Rng, least: usize) -> Vec<&'static str> {
    let count = rng.random_range(least..7);
    NAMES.sample(rng, count).copied().collect()
}

fn maybe<T>(rng: &mut ChaCha8Rng, make: impl FnOnce(&mut ChaCha8Rng) -> T) -> Option<T> {
    rng.random_bool(0.5).then(|| make(rng))
}

fn rising(rng: &mut ChaCha8Rng, count: usize) -> Vec<f64> {
    let scale = *[1e-9, 1.0, 1.0, 1e3, 1e20].choose(rng).unwrap();
    let mut numbers: Vec<f64> = (0..count).map(|_| rng.random_range(-scale..scale)).collect();
    numbers.sort_by(f64::total_cmp);
    numbers
}

fn attribute(rng: &mut ChaCha8Rng, name: &str) -> Attribute {
    let levels = names(rng, 2);
    let mut attribute = if rng.random_bool(0.6) {
        Attribute::with_levels(name, levels.iter().copied().zip(rising(rng, levels.len())))
    } else {
        Attribute::with_categories(name, levels.clone())
    };
    match &mut attribute.domain {
        _ if rng.random_bool(0.3) => {}
        Domain::Numeric { range, quantiles, .. } => {
            *quantiles = rising(rng, 20);
            *range = Some((quantiles[0], quantiles[19]));
        }
        Domain::Categorical { shares, .. } => *shares = levels.iter().map(|_| rng.random()).collect(),
    }
    attribute.weight = maybe(rng, |rng| rng.random()).unwrap_or(1.0);
    attribute.cost = maybe(rng, |rng| rng.random_range(0.1..50.0));
    attribute.importance = maybe(rng, |rng| rng.random());
    attribute
}

fn test(rng: &mut ChaCha8Rng, attribute: &Attribute) -> Test {
    let levels = attribute.level_count();
    let side = |rng: &mut ChaCha8Rng, a: f64, b: f64| if rng.random_bool(0.3) { (a, a) } else { (a, b) };
    let corners = rising(rng, 4);
    let (rise, fall) = (Some(side(rng, corners[0], corners[1])), Some(side(rng, corners[2], corners[3])));
    match rng.random_range(0..5) {
        0 => {
            let lower: Vec<f64> =
                (0..levels).map(|_| maybe(rng, |rng| rng.random()).unwrap_or(0.0)).collect();
            let upper = lower.iter().map(|&end| maybe(rng, |_| end.midpoint(1.0)).unwrap_or(end)).collect();
            Test::Likeness { lower, upper }
        }
        _ if matches!(attribute.domain, Domain::Categorical { .. }) => {
            let count = rng.random_range(1..=levels);
            Test::Categories((0..levels).sample(rng, count))
        }
        1 => Test::Level(rng.random_range(0..levels)),
        2 => Test::Trapezoid(Trapezoid { rise, fall: None }),
        3 => Test::Trapezoid(Trapezoid { rise: None, fall }),
        _ => Test::Trapezoid(Trapezoid { rise, fall }),
    }
}

fn rule(rng: &mut ChaCha8Rng, base: &Definition, id: &str) -> Rule {
    let count = rng.random_range(0..=base.attributes.len());
    let conditions = (0..base.attributes.len()).sample(rng, count).into_iter().map(|attribute| Condition {
        attribute,
        test: test(rng, &base.attributes[attribute]),
        weight: maybe(rng, |rng| rng.random_range(0.1..2.0)),
    });
    let (conditions, classes) = (conditions.collect(), base.classes.len());
    let belief = (0..classes).map(|_| maybe(rng, |rng| rng.random::<f64>() / classes as f64).unwrap_or(0.0));
    let mut rule = Rule::new(id, conditions, belief.collect(), rng.random_range(0.01..0.99));
    let shared = maybe(rng, |rng| rng.random_range(0.0..0.4));
    for class in 0..classes {
        rule.lower[class] *= maybe(rng, |rng| rng.random()).unwrap_or(1.0);
        rule.upper[class] += shared.or(maybe(rng, |rng| rng.random_range(0.0..0.4))).unwrap_or(0.0);
    }
    if base.combination == Combination::Ends {
        rule.upper[0] = 1.0;
    }
    let limit = |class| Constraint { class, at_least: rule.lower[class], at_most: rule.upper[class] };
    rule.constraints = (0..classes).filter(|_| rng.random_bool(0.2)).map(limit).collect();
    rule.constraints.retain(|limit| (limit.at_least, limit.at_most) != (0.0, 1.0));
    rule.reliability = maybe(rng, |rng| rng.random());
    rule.support = maybe(rng, |rng| Support { rows: rng.random_range(0.0..500.0), precision: rng.random() });
    rule.locked = rng.random();
    rule.note = names(rng, 0).concat();
    rule
}

pub fn base(seed: u64) -> RuleBase {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let valued = rng.random_bool(0.5);
    let class = |name: &str, utility: f64| Class {
        name: name.into(),
        utility: valued.then_some(utility),
        share: None,
    };
    let mut base = Definition {
        positive: None,
        target: names(rng, 0).concat(),
        classes: names(rng, 2).into_iter().map(|name| class(name, rng.random())).collect(),
        attributes: names(rng, 0).into_iter().map(|name| attribute(rng, name)).collect(),
        rules: Vec::new(),
        activation: *[Activation::Normalised, Activation::Absolute].choose(rng).unwrap(),
        combination: *[Combination::Beliefs, Combination::Beliefs, Combination::Ends].choose(rng).unwrap(),
        reading: names(rng, 0)
            .iter()
            .map(|&key| (key.into(), vec![key.into(); rng.random_range(0..3)]))
            .collect(),
        trained_on: maybe(rng, |rng| TrainedOn {
            rows: rng.random_range(1..9999),
            fingerprint: rng.random(),
        }),
        ..Definition::default()
    };
    base.rules = names(rng, 1).into_iter().map(|id| rule(rng, &base, id)).collect();
    RuleBase::new(base).unwrap()
}
