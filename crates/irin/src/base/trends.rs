//! Whether the rules keep to the declared trends.
//!
//! A class's probability never falls if its score never falls behind any other class's. That lead is linear
//! between the thresholds of an attribute's conditions, so it is enough to look at each step from one threshold to
//! the next. Rules that share their other conditions move together, and each such group is taken at its worst: fully
//! matched if it moves against the trend, and otherwise not at all.

use super::{Attribute, Condition, Definition, Domain, Rule, Test, Trend};
use crate::wording::{number, series};

/// A loss below this share of all that the rules move is an error of rounding.
const TOLERANCE: f64 = 1e-9;

/// A place where the rules go against a declared trend.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Breach {
    /// The positions of the rules that move the wrong way there.
    pub rules: Vec<usize>,
    /// The trend, the place and the rules, in words.
    pub problem: String,
}

/// A move up an attribute's values, over which every match is linear or jumps.
struct Step {
    /// As in "from 80 to 120".
    place: String,
    /// How far each test's match moves.
    changes: Vec<f64>,
}

fn steps(attribute: &Attribute, tests: &[&Test]) -> Vec<Step> {
    if let Domain::Categorical { categories, .. } = &attribute.domain {
        let holds = |test: &Test, at| f64::from(matches!(test, Test::Categories(all) if all.contains(&at)));
        let step = |at: usize| Step {
            place: format!("from {:?} to {:?}", categories[at - 1], categories[at]),
            changes: tests.iter().map(|test| holds(test, at) - holds(test, at - 1)).collect(),
        };
        return (1..categories.len()).map(step).collect();
    }
    let shapes: Vec<_> = tests.iter().map(|test| attribute.shape(test).unwrap_or_default()).collect();
    let sides = shapes.iter().flat_map(|shape| [shape.rise, shape.fall]).flatten();
    let mut corners: Vec<f64> = sides.flat_map(|(first, second)| [first, second]).collect();
    corners.sort_by(f64::total_cmp);
    corners.dedup();
    // The match just below a corner, at it, and just above it. They differ only at a sharp side.
    let matches = |corner: f64, side: i8| -> Vec<f64> {
        let sharp = Some((corner, corner));
        let jumps = |it: &super::Trapezoid| (side < 0 && it.rise == sharp) || (side > 0 && it.fall == sharp);
        shapes.iter().map(|shape| if jumps(shape) { 0.0 } else { shape.at(corner) }).collect()
    };
    let stops: Vec<(f64, i8)> = corners.iter().flat_map(|&it| [(it, -1), (it, 0), (it, 1)]).collect();
    let step = |&[(from, before), (to, after)]: &[(f64, i8); 2]| Step {
        place: match from == to {
            true => format!("at {}", number(from)),
            false => format!("from {} to {}", number(from), number(to)),
        },
        changes: matches(to, after).iter().zip(matches(from, before)).map(|(new, old)| new - old).collect(),
    };
    stops.array_windows().map(step).collect()
}

impl Attribute {
    /// The way in which a test's match moves as the attribute grows, if it moves only one way.
    pub(crate) fn trend_of(&self, test: &Test) -> Option<Trend> {
        let changes: Vec<f64> = steps(self, &[test]).iter().map(|step| step.changes[0]).collect();
        match (changes.iter().any(|&it| it > 0.0), changes.iter().any(|&it| it < 0.0)) {
            (true, false) => Some(Trend::Rising),
            (false, true) => Some(Trend::Falling),
            _ => None,
        }
    }
}

fn other_conditions(rule: &Rule, attribute: usize) -> Vec<&Condition> {
    let mut others: Vec<_> = rule.conditions.iter().filter(|it| it.attribute != attribute).collect();
    others.sort_by_key(|it| it.attribute);
    others
}

impl Definition {
    /// The first place where the rules could go against the trend of the attribute at this position.
    pub(crate) fn breach_of_trend(&self, attribute: usize) -> Option<Breach> {
        let own = self.attributes[attribute].trend?;
        let class = own.class.or(self.scored_class())?;
        // A number has one total, and grades have one step.
        let rivals: Vec<Option<usize>> = match own.class {
            Some(_) => (0..self.classes.len()).filter(|&rival| rival != class).map(Some).collect(),
            None => vec![None],
        };
        let (rules, tests) = self.tests_on(attribute);
        let others: Vec<_> = rules.iter().map(|&at| other_conditions(&self.rules[at], attribute)).collect();
        // Each group is known by its first rule.
        let groups: Vec<usize> =
            others.iter().map(|own| others.iter().position(|it| it == own).unwrap_or(0)).collect();
        for step in steps(&self.attributes[attribute], &tests) {
            for rival in &rivals {
                let gain = |at: usize| {
                    let points = &self.rules[rules[at]].points;
                    own.trend.sign()
                        * step.changes[at]
                        * (points[class].value - rival.map_or(0.0, |it| points[it].value))
                };
                let mut gains = vec![0.0; rules.len()];
                (0..rules.len()).for_each(|at| gains[groups[at]] += gain(at));
                let worst = |at: usize| if others[at].is_empty() { gains[at] } else { gains[at].min(0.0) };
                let size: f64 = (0..rules.len()).map(|at| gain(at).abs()).sum();
                if (0..rules.len()).map(worst).sum::<f64>() < -TOLERANCE * size {
                    let against = (0..rules.len()).filter(|&at| gain(at) < 0.0).map(|at| rules[at]);
                    return Some(self.breach(attribute, against.collect(), &step.place));
                }
            }
        }
        None
    }

    /// The positions of the rules that mention an attribute, and what each asks of it.
    fn tests_on(&self, attribute: usize) -> (Vec<usize>, Vec<&Test>) {
        let rules = self.rules.iter().enumerate();
        let conditions = rules.flat_map(|(at, rule)| rule.conditions.iter().map(move |it| (at, it)));
        conditions.filter(|(_, it)| it.attribute == attribute).map(|(at, it)| (at, &it.test)).unzip()
    }

    fn breach(&self, attribute: usize, rules: Vec<usize>, place: &str) -> Breach {
        let own = self.attributes[attribute].trend;
        let outcome = match own.and_then(|it| it.class) {
            Some(class) => format!("the probability of {:?}", self.classes[class].name),
            None => "the outcome".into(),
        };
        let (kept, broken) = if own.is_some_and(|it| it.trend == Trend::Rising) {
            ("rise", "lower")
        } else {
            ("fall", "raise")
        };
        let ids: Vec<_> = rules.iter().map(|&at| format!("{:?}", self.rules[at].id)).collect();
        let problem = format!(
            "{outcome} may only {kept} with it, but {} {} could {broken} that {place}; change the rule or lift the trend",
            if ids.len() == 1 { "rule" } else { "rules" },
            series(&ids, "and"),
        );
        Breach { rules, problem }
    }
}
