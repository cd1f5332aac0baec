//! From drafts to a rule base that a person can read: rounded, measured and sorted.

use super::axis::{AxisKind, Scale};
use super::descent::{Run, descend};
use super::draft::{Draft, Ramp, Shape};
use super::objective::Objective;
use super::sample::Sample;
use super::search::worths;
use crate::base::{Activation, Condition, Definition, Rule, Test, Trapezoid};
use crate::learn::rounding::{roundest, to_power};
use crate::learn::support::{believe, matched_rows, support};
use crate::{Dataset, Result, RuleBase};

/// A rule that matches less than this, summed over the training rows, is dead.
const LEAST_ROWS: f64 = 0.25;
/// A threshold may move by this share of its ramp's width to become rounder.
const ROUNDING: f64 = 0.06;
/// Rules are ranked on this many batches.
const WINDOW: usize = 8;

pub fn finish(
    mut base: Definition,
    data: &Dataset<'_>,
    objective: &Objective<'_>,
    sample: &Sample,
    mut drafts: Vec<Draft>,
) -> Result<RuleBase> {
    let classes = base.classes.len();
    base.activation = Activation::Absolute;
    base.rules = (drafts.iter_mut().enumerate())
        .map(|(index, draft)| {
            Rule::new(index.to_string(), conditions(&base, objective, draft), vec![0.0; classes], 0.5)
        })
        .collect();
    let unweighed = RuleBase::new(base)?;
    let matched = matched_rows(&unweighed, data)?;
    let mut base = unweighed.into_definition();

    // Rounding moved the thresholds, and ignorance follows the true support, so the evidence is fitted again.
    let rows: Vec<f64> = matched.iter().map(|by_class| by_class.iter().sum()).collect();
    for (draft, &rows) in drafts.iter_mut().zip(&rows) {
        draft.coverage = (rows / data.rows() as f64) as f32;
        if rows < LEAST_ROWS {
            draft.evidence.fill(0.0);
        }
    }
    let run = Run { steps: 100, rate: 0.03, move_ramps: false, open_steps: 0 };
    descend(objective, sample, &mut drafts, &mut 0, run);

    let worth = worths(objective, sample, WINDOW, &drafts);
    let mut order: Vec<usize> = (1..drafts.len()).filter(|&index| drafts[index].is_heard()).collect();
    order.sort_by(|&a, &b| worth[b].total_cmp(&worth[a]));
    order.push(0);
    base.rules = (order.iter().zip(1..))
        .map(|(&index, number)| {
            let mut rule = Rule { id: format!("R{number}"), ..std::mem::take(&mut base.rules[index]) };
            let evidence: Vec<f64> = drafts[index].evidence.iter().map(|&evidence| evidence.into()).collect();
            let unseen = f64::from(objective.unseen(&drafts[index]));
            believe(&mut rule, &evidence, unseen / (rows[index] + unseen), rows[index]);
            Rule { support: Some(support(&rule, &matched[index])), ..rule }
        })
        .collect();
    let base = RuleBase::new(base)?;
    let importances = base.importances(data.table())?;
    let mut base = base.into_definition();
    for (attribute, importance) in base.attributes.iter_mut().zip(importances) {
        attribute.importance = Some(to_power(importance, -3));
    }
    RuleBase::new(base)
}

/// A draft's conditions, with round thresholds. The draft is moved to match.
fn conditions(base: &Definition, objective: &Objective<'_>, draft: &mut Draft) -> Vec<Condition> {
    let mut conditions: Vec<Condition> = Vec::new();
    for clause in &mut draft.clauses {
        let attribute = clause.attribute;
        let test = match (&mut clause.shape, &objective.axes[attribute].kind) {
            (Shape::Set(matches), AxisKind::Categorical(bins)) => Test::Categories(
                (0..bins.len()).filter(|&category| matches[usize::from(bins[category])] > 0.0).collect(),
            ),
            (Shape::Ramp(ramp), AxisKind::Numeric(scale)) => {
                let side =
                    Some(round_ramp(ramp, scale, base.attributes[attribute].span().unwrap_or_default()));
                let earlier = conditions.iter().position(|condition| condition.attribute == attribute);
                let mut shape = match earlier.map(|index| conditions.remove(index).test) {
                    Some(Test::Trapezoid(shape)) => shape,
                    _ => Trapezoid::default(),
                };
                *(if ramp.rises() { &mut shape.rise } else { &mut shape.fall }) = side;
                if let (Some((_, peak)), Some((full, to))) = (shape.rise, shape.fall) {
                    shape.fall = Some((full.max(peak), to.max(peak)));
                }
                Test::Trapezoid(shape)
            }
            _ => continue,
        };
        conditions.push(Condition::new(attribute, test));
    }
    conditions.sort_by_key(|condition| condition.attribute);
    conditions
}

/// Rounds a ramp's ends as far as its width and the density of the data allow. Returns them in rising order.
fn round_ramp(ramp: &mut Ramp, scale: &Scale, range: (f64, f64)) -> (f64, f64) {
    let number = |position: f32| scale.number(scale.at(position.clamp(0.0, scale.end())).0);
    let (start, end) = (ramp.foot.min(ramp.full), ramp.foot.max(ramp.full));
    let width = number(end) - number(start);
    let round = |position: f32| {
        let nearby = (number(position + 0.25) - number(position - 0.25)) / 2.0;
        roundest(number(position), nearby.min(width * ROUNDING), scale.resolution, range)
    };
    let (mut low, mut high) = (round(start), round(end));
    if low >= high {
        // The ramp lies between two neighbouring readings, so it runs from one to the other.
        let (step, middle) = (10_f64.powi(scale.resolution), number(start) + width / 2.0);
        low = to_power(middle - step / 2.0, scale.resolution).clamp(range.0, range.1);
        high = to_power(low + step, scale.resolution).clamp(low, range.1);
    }
    let (start, end) = (scale.position(scale.value(low)), scale.position(scale.value(high)));
    if start < end {
        *ramp = if ramp.rises() { Ramp { foot: start, full: end } } else { Ramp { foot: end, full: start } };
    }
    (low, high)
}
