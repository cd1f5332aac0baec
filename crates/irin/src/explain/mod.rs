//! Why one row gets its answer: the rules that fired, how well they matched, and what each one did.

mod heard;
mod numeric;
mod points;
mod replay;

use fearless_simd::{Level, Simd};
use serde::Serialize;

pub(crate) use heard::Heard;
pub use numeric::{Addition, NumericExplanation};
pub(crate) use points::beliefs;
pub use points::{Departure, Totals};
use replay::Replay;

use crate::advise::Probe;
use crate::answer::{Answer, ErrorCosts, Flag, PerClass, alone};
use crate::base::{Attribute, Combination, Condition, Points};
use crate::infer::{Addends, Inputs, Origin};
use crate::simd::dispatch;
use crate::{Result, RuleBase, Table, wording};

/// One row's answer, with its reasons. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The answer, exactly as [`RuleBase::answers`] gives it.
    #[serde(flatten)]
    pub answer: Answer,
    /// The answer and its main reasons, in sentences.
    pub summary: Vec<String>,
    /// The inputs that any rule reads, and any others that are unfamiliar.
    pub inputs: Vec<Reading>,
    /// The rules that fired: those that always do, and then the others from the strongest down.
    pub rules: Vec<Firing>,
    /// What the rules add up to, in a base that gives points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Totals>,
}

/// One input of the row.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The attribute's name.
    pub attribute: String,
    /// Its value, in words.
    pub value: String,
    /// What to beware of in it.
    pub flag: Option<Flag>,
    /// For an imprecise input, the least and the most probability of the predicted class, or estimate of a number,
    /// that was found among its values, with the other inputs as they are.
    pub swing: Option<(f64, f64)>,
}

/// One rule that fired or, in a base that gives points, the points for one value that is not known.
///
/// The ER rule on every firing's `belief`, `weight` and `reliability` gives the answer's beliefs. In a base that
/// combines ends it runs on each of the `ends` instead, and the two results are averaged.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Firing {
    /// The rule's position in the base. A value that is not known has none.
    #[serde(skip)]
    pub position: Option<usize>,
    /// Its id, or words such as "glucose not known".
    pub id: String,
    /// How well each of its conditions is met.
    pub conditions: Vec<Met>,
    /// The product of those matches, each raised to its exponent.
    pub matched: f64,
    /// Its weight as evidence.
    pub weight: f64,
    /// Its reliability as evidence.
    pub reliability: f64,
    /// Its conclusion, in words.
    pub conclusion: String,
    /// In a base that gives points, what it adds to each class's score: its points times its match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<PerClass>,
    /// Its beliefs, scaled down if its inputs are incomplete. Points that it adds stand for beliefs in proportion
    /// to 2^(points / 10).
    pub belief: PerClass,
    /// The lower and the upper ends of its intervals, in a base that combines those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<[PerClass; 2]>,
    /// How far it moves each probability when it joins the rules listed before it. From equal probabilities,
    /// the shifts add up to the answer.
    pub shift: PerClass,
    /// The probabilities once it has joined them.
    pub probability: PerClass,
    /// Its part in the answer's ignorance. A base that combines ends or gives points has none, nor does total
    /// conflict.
    pub ignorance: Option<Source>,
}

/// How well one condition is met.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Met {
    /// The attribute's name.
    pub attribute: String,
    /// The condition, in words.
    pub text: String,
    /// The row's value, in words.
    pub value: String,
    /// The match, from 0 to 1. For an imprecise input it is the mean over its values.
    pub matched: f64,
    /// The exponent on the match, from the attribute's weight.
    pub exponent: f64,
}

/// One rule's part in the ignorance. See [`irin_evidence::Trace`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The incompleteness paper's contribution (its equations 28 and 33).
    pub contribution: f64,
    /// How fast the answer's ignorance rises with the rule's own.
    pub slope: f64,
    /// How far the answer's ignorance would fall if this rule alone had none.
    pub drop: f64,
}

impl RuleBase {
    /// Explains the answer for one row, counted from 0.
    ///
    /// # Errors
    /// As [`answer`](Self::answer).
    pub fn explain(&self, table: &Table<'_>, row: usize, costs: &ErrorCosts) -> Result<Explanation> {
        let costs = costs.or_saved(self);
        alone(table, row, |table| {
            let answer = self.answers(table, costs)?.row(self, 0);
            let inputs = Inputs::bind(self, table)?;
            let ((rules, points), inputs) = dispatch!(Level::new(), simd => {
                let mut probe = Probe::new(simd, self, &inputs, costs);
                probe.load(0);
                let fired = match &self.engine.addends {
                    Some(addends) => sum(&probe, addends, &answer),
                    None => (firings(&probe, &answer), None),
                };
                (fired, readings(self, &inputs, |at| probe.can_measure(at).then(|| probe.examine(at).swing)))
            });
            let mut explanation = Explanation { answer, summary: Vec::new(), inputs, rules, points };
            explanation.summary = wording::explanation_summary(self, &explanation, costs);
            Ok(explanation)
        })
    }
}

/// Of the first row. `swing` gives each attribute's, by its position.
fn readings(
    base: &RuleBase,
    inputs: &Inputs<'_>,
    mut swing: impl FnMut(usize) -> Option<(f64, f64)>,
) -> Vec<Reading> {
    let reading = |(position, attribute): (usize, &Attribute)| {
        let (input, used) = (inputs.get(0, position), base.engine.used[position]);
        let flag = attribute.flag(input);
        (used || flag.is_some_and(Flag::is_unfamiliar)).then(|| Reading {
            attribute: attribute.name.clone(),
            value: wording::input(attribute, input),
            flag,
            swing: swing(position),
        })
    };
    base.attributes.iter().enumerate().filter_map(reading).collect()
}

fn firings<S: Simd>(probe: &Probe<'_, S>, answer: &Answer) -> Vec<Firing> {
    let (base, block) = (probe.base, &probe.block);
    let mut heard = Heard::all(block, 0);
    let speaks_later = |it: &Heard| !base.rules[it.position].conditions.is_empty();
    heard.sort_by(|a, b| speaks_later(a).cmp(&speaks_later(b)).then(b.strength().total_cmp(&a.strength())));
    let trace = Heard::trace(base, &heard);
    let mut replay = Replay::new(base);
    let firing = |(index, heard): (usize, &Heard)| {
        let rule = &base.rules[heard.position];
        let factors = &base.engine.factors[base.engine.pieces[heard.position].factors.clone()];
        let conditions = rule.conditions.iter().zip(factors).map(|(condition, factor)| {
            let matched = block.matches.of(block.simd, block.engine, factor).lane(0);
            let matched = if base.engine.logarithmic { matched.exp() } else { matched };
            Met { exponent: factor.exponent, ..met(probe, condition.attribute, Some(condition), matched) }
        });
        let conditions: Vec<Met> = conditions.collect();
        let (shift, probability) = replay.join(heard);
        let named = |numbers: Vec<f64>| answer.probability.with(numbers);
        Firing {
            position: Some(heard.position),
            id: rule.id.clone(),
            matched: conditions.iter().map(|met| met.matched.powf(met.exponent)).product(),
            conditions,
            weight: heard.weight,
            reliability: heard.reliability,
            conclusion: wording::conclusion(base, rule),
            points: None,
            belief: named(heard.beliefs(base).collect()),
            ends: (base.combination == Combination::Ends)
                .then(|| [named(rule.lower.clone()), named(rule.upper.clone())]),
            shift: named(shift),
            probability: named(probability),
            ignorance: trace.as_ref().map(|trace| Source {
                contribution: trace.contribution[index],
                slope: trace.slope[index],
                drop: trace.drop[index],
            }),
        }
    };
    heard.iter().enumerate().map(firing).collect()
}

/// How an input meets a condition or, with none, how much of it is not known.
fn met<S: Simd>(probe: &Probe<'_, S>, position: usize, condition: Option<&Condition>, matched: f64) -> Met {
    let attribute = &probe.base.attributes[position];
    Met {
        attribute: attribute.name.clone(),
        text: condition
            .map_or_else(|| wording::not_known(attribute), |it| wording::condition(probe.base, it)),
        value: wording::input(attribute, probe.input(position)),
        matched,
        exponent: 1.0,
    }
}

/// The position, the id, the conditions and the points of what is added.
fn described<'b, S: Simd>(
    probe: &Probe<'b, S>,
    added: &points::Added,
) -> (Option<usize>, String, Vec<Met>, &'b [Points]) {
    let base = probe.base;
    match added.origin {
        Origin::Rule(position) => {
            let rule = &base.rules[position];
            let conditions = rule.conditions.iter().zip(&added.matches);
            let conditions = conditions.map(|(it, &matched)| met(probe, it.attribute, Some(it), matched));
            (Some(position), rule.id.clone(), conditions.collect(), &rule.points)
        }
        Origin::NotKnown(position) => {
            let given = base.attributes[position].not_known.as_ref().map_or(&[][..], |it| &it.points);
            let met = met(probe, position, None, added.matches[0]);
            (None, met.text.clone(), vec![met], given)
        }
    }
}

/// The firings of a base that gives points, and their totals.
fn sum<S: Simd>(probe: &Probe<'_, S>, addends: &Addends, answer: &Answer) -> (Vec<Firing>, Option<Totals>) {
    let (base, named) = (probe.base, |numbers: Vec<f64>| answer.probability.with(numbers));
    let row = points::Row { base, addends, terms: &probe.block.matches.terms };
    let mut total = vec![0.0; base.classes.len()];
    let firing = |added: points::Added| {
        let (position, id, conditions, given) = described(probe, &added);
        let conclusion = match position {
            Some(position) => wording::conclusion(base, &base.rules[position]),
            None => wording::class_points(base, given),
        };
        let before = points::beliefs(&total);
        total.iter_mut().zip(&added.points).for_each(|(total, points)| *total += points);
        let probability = points::beliefs(&total);
        Firing {
            position,
            id,
            conditions,
            matched: added.matches.iter().product(),
            weight: 1.0,
            reliability: 1.0,
            conclusion,
            belief: named(points::beliefs(&added.points)),
            points: Some(named(added.points)),
            ends: None,
            shift: named(probability.iter().zip(before).map(|(now, before)| now - before).collect()),
            probability: named(probability),
            ignorance: None,
        }
    };
    let firings = row.added().into_iter().map(firing).collect();
    (firings, Some(row.totals(answer, total)))
}
