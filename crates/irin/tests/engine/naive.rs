//! Inference as the papers print it: one row at a time, with plain products and numerical integration.

use irin::base::{Activation, Attribute, Combination, Domain, Test};
use irin::{Definition, Value};

fn hat(references: &[f64], level: usize, x: f64) -> f64 {
    let x = x.clamp(references[0], references[references.len() - 1]);
    let peak = references[level];
    let neighbour = if x < peak { level.wrapping_sub(1) } else { level + 1 };
    references.get(neighbour).map_or(1.0, |foot| ((x - foot) / (peak - foot)).max(0.0))
}

fn condition_match(attribute: &Attribute, test: &Test, value: &Value) -> f64 {
    let (levels, quantiles) = match (&attribute.domain, test) {
        (Domain::Numeric { levels, quantiles, .. }, _) => (levels, quantiles),
        (Domain::Categorical { categories, shares }, Test::Categories(members)) => {
            return match value {
                Value::Category(name) => f64::from(members.iter().any(|&member| categories[member] == *name)),
                _ => members.iter().map(|&member| shares[member]).sum::<f64>() / shares.iter().sum::<f64>(),
            };
        }
        _ => unreachable!("the random bases test categories by sets"),
    };
    let references: Vec<f64> = levels.iter().map(|level| level.value).collect();
    let points: Vec<f64> = match *value {
        Value::Number(x) => vec![x],
        // The random ends and corners are multiples of 1/8, so the midpoint rule is exact.
        Value::Interval(from, to) => {
            (0..((to - from) * 8.0) as usize).map(|i| from + (i as f64 + 0.5) / 8.0).collect()
        }
        _ => quantiles.clone(),
    };
    let mean = |at: &dyn Fn(f64) -> f64| points.iter().map(|&x| at(x)).sum::<f64>() / points.len() as f64;
    match test {
        Test::Level(level) => mean(&|x| hat(&references, *level, x)),
        Test::Trapezoid(shape) => mean(&|x| {
            let rise = shape.rise.map_or(1.0, |(a, b)| if x >= b { 1.0 } else { (x - a) / (b - a) });
            let fall = shape.fall.map_or(1.0, |(c, d)| if x <= c { 1.0 } else { (d - x) / (d - c) });
            rise.min(fall).max(0.0)
        }),
        Test::Likeness { lower, upper } => {
            let squares = (0..references.len()).map(|level| {
                let (least, most) = match *value {
                    Value::Number(x) => (hat(&references, level, x), hat(&references, level, x)),
                    Value::Interval(from, to) => (0..=((to - from) * 8.0) as usize)
                        .map(|i| hat(&references, level, from + i as f64 / 8.0))
                        .fold((1.0, 0.0), |(least, most), at| (at.min(least), at.max(most))),
                    _ => (0.0, 1.0),
                };
                (lower[level] - least).powi(2) + (upper[level] - most).powi(2)
            });
            1.0 - (squares.sum::<f64>() / (2.0 * references.len() as f64)).sqrt()
        }
        Test::Categories(_) => unreachable!("numbers have no categories"),
    }
}

/// Each class's belief, then the ignorance.
pub fn beliefs(base: &Definition, row: &[Value]) -> Vec<f64> {
    let heaviest = base.attributes.iter().map(|attribute| attribute.weight).fold(0.0, f64::max);
    let mut weights: Vec<f64> = (base.rules.iter())
        .map(|rule| {
            let matches = rule.conditions.iter().map(|condition| {
                let attribute = &base.attributes[condition.attribute];
                condition_match(attribute, &condition.test, &row[condition.attribute])
                    .powf(attribute.weight / heaviest)
            });
            rule.weight * matches.product::<f64>()
        })
        .collect();
    let (classes, total) = (base.classes.len(), weights.iter().sum::<f64>());
    if total == 0.0 {
        return (0..=classes).map(|position| f64::from(position == classes)).collect();
    }
    if base.activation == Activation::Normalised {
        weights.iter_mut().for_each(|weight| *weight /= total);
    }
    let combine = |side: fn(&irin::base::Rule) -> &Vec<f64>| {
        let (mut p, mut q, mut r) = (vec![1.0; classes], 1.0, 1.0);
        for (rule, &w) in base.rules.iter().zip(&weights) {
            let a = 1.0
                - rule.reliability.unwrap_or(if base.activation == Activation::Absolute {
                    rule.weight
                } else {
                    w
                });
            let t = if base.combination == Combination::Ends {
                0.0
            } else {
                w * (1.0 - side(rule).iter().sum::<f64>())
            };
            p.iter_mut().zip(side(rule)).for_each(|(p, belief)| *p *= a + t + w * belief);
            (q, r) = (q * (a + t), r * a);
        }
        let masses: Vec<f64> = p.iter().map(|p| p - q).chain([q - r]).collect();
        masses.iter().map(|mass| mass / masses.iter().sum::<f64>()).collect::<Vec<f64>>()
    };
    match base.combination {
        Combination::Beliefs => combine(|rule| &rule.belief),
        Combination::Ends => combine(|rule| &rule.lower)
            .iter()
            .zip(combine(|rule| &rule.upper))
            .map(|(a, b)| a.midpoint(b))
            .collect(),
    }
}
