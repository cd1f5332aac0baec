//! Which attributes and rules leave a whole table most in doubt.

use std::ops::Range;

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use serde::Serialize;

use super::{Advisor, measurable};
use crate::answer::Leeway;
use crate::explain::Heard;
use crate::infer::{Addends, Block, Inputs, Origin};
use crate::simd::{LANES, Lanes, dispatch};
use crate::{Error, Result, RuleBase, Table, wording};

/// The rows are shared among this many tasks, whose sums are added in order at any thread count.
const TASKS: usize = 64;

/// Where more data is worth collecting. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The rows in the table.
    pub rows: usize,
    /// Those whose decision is settled.
    pub settled: usize,
    /// The positions of those that have an input to measure.
    #[serde(skip)]
    pub imprecise: Vec<usize>,
    /// The positions of those among them in which another class is still possible.
    #[serde(skip)]
    pub undecided: Vec<usize>,
    /// The rows' mean ignorance.
    pub ignorance: f64,
    /// Whether the base gives points, and so can have no ignorance.
    #[serde(skip)]
    pub gives_points: bool,
    /// The findings in sentences.
    pub summary: Vec<String>,
    /// Each attribute that a rule reads and that is missing or imprecise in some row, from the greatest gain for
    /// its cost down.
    pub attributes: Vec<AttributeDoubt>,
    /// Each rule that leaves any doubt, from the most down.
    pub rules: Vec<RuleDoubt>,
}

/// What measuring one attribute would bring, in all the rows where it is not exact.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AttributeDoubt {
    /// Its name.
    pub attribute: String,
    /// The rows in which it is missing or imprecise.
    pub rows: usize,
    /// What one measurement costs.
    pub cost: f64,
    /// The sum of the measurements' expected gains.
    pub gain: f64,
    /// That gain, over the cost of measuring them all.
    pub gain_per_cost: f64,
    /// The expected number of decisions that would change. For a number, those are the sides of a limit.
    pub changes: f64,
}

/// How much doubt one rule leaves in the answers.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleDoubt {
    /// Its id.
    pub id: String,
    /// Its conditions, in words.
    pub premise: String,
    /// The rows in which it fires.
    pub rows: usize,
    /// The training rows behind it, if it was learned.
    pub support: Option<f64>,
    /// Its share of how far the rules' intervals can move the probabilities, to first order. The intervals of points
    /// add in squares, so there it is a share of the variance.
    pub width_share: f64,
    /// Its share of the falls in ignorance that completing each rule alone would bring, leaving out what
    /// is due to incomplete inputs.
    pub ignorance_share: f64,
}

impl Advisor<'_> {
    /// Finds the attributes and the rules that cause the most uncertainty in a table.
    ///
    /// # Errors
    /// A table of no rows, and as [`advise`](Self::advise).
    pub fn survey(&self, table: &Table<'_>) -> Result<Survey> {
        let (costs, inputs, rows) = (self.check()?, self.bind(table)?, table.rows());
        if rows == 0 {
            return Err(Error::data("there are no rows to advise on"));
        }
        let answers = self.base.answers(table, &self.error_costs)?;
        let tasks = tasks(rows);
        let imprecise: Vec<_> =
            (0..rows).filter(|&row| measurable(self.base, &inputs, row).next().is_some()).collect();
        let classes = self.base.classes.len();
        let contenders =
            |row: usize| answers.possible[row * classes..][..classes].iter().filter(|&&it| it).count();
        let mut survey = Survey {
            undecided: imprecise.iter().copied().filter(|&row| contenders(row) > 1).collect(),
            imprecise,
            rows,
            settled: answers.settled.iter().filter(|&&settled| settled).count(),
            ignorance: answers.ignorance.iter().sum::<f64>() / rows as f64,
            gives_points: self.base.gives_points(),
            summary: Vec::new(),
            attributes: self.attribute_doubts(&inputs, &tasks, &costs),
            rules: rule_doubts(self.base, &inputs, &tasks),
        };
        survey.summary = wording::survey_summary(&survey);
        Ok(survey)
    }

    fn attribute_doubts(
        &self,
        inputs: &Inputs<'_>,
        tasks: &[Range<usize>],
        costs: &[f64],
    ) -> Vec<AttributeDoubt> {
        let sums = sum_over(tasks, costs.len(), |rows, sums| {
            self.estimate(inputs, rows, |_, attribute, effect| {
                add(&mut sums[attribute], [1.0, effect.gain, effect.chance_of_change]);
            });
        });
        AttributeDoubt::ranked(self.base, costs, sums)
    }
}

impl AttributeDoubt {
    /// From each attribute's sums of rows, gains and changes.
    pub(super) fn ranked(base: &RuleBase, costs: &[f64], sums: Vec<[f64; 3]>) -> Vec<Self> {
        let doubts = base.attributes.iter().zip(costs).zip(sums).filter(|(_, [rows, ..])| *rows > 0.0);
        let mut doubts: Vec<_> = doubts
            .map(|((attribute, &cost), [rows, gain, changes])| Self {
                attribute: attribute.name.clone(),
                rows: rows as usize,
                cost,
                gain,
                gain_per_cost: gain / rows / cost,
                changes,
            })
            .collect();
        doubts.sort_by(|a, b| b.gain_per_cost.total_cmp(&a.gain_per_cost));
        doubts
    }
}

/// The runs into which some rows, at least one, are cut.
pub(super) fn tasks(rows: usize) -> Vec<Range<usize>> {
    let step = rows.div_ceil(TASKS).next_multiple_of(LANES);
    (0..rows).step_by(step).map(|first| first..rows.min(first + step)).collect()
}

pub(super) fn rule_doubts(base: &RuleBase, inputs: &Inputs<'_>, tasks: &[Range<usize>]) -> Vec<RuleDoubt> {
    let sums = sum_over(tasks, base.rules.len(), |rows, sums| {
        dispatch!(Level::new(), simd => {
            let mut block = Block::new(simd, base, &base.engine);
            for first in rows.clone().step_by(LANES) {
                let count = LANES.min(rows.end - first);
                let finite = block.infer(inputs, first..first + count);
                debug_assert!(finite);
                match &base.engine.addends {
                    Some(addends) => weigh_points(simd, base, addends, &block, count, sums),
                    None => weigh_rules(base, &block, count, sums),
                }
            }
        });
    });
    let [widths, drops] = [1, 2].map(|at| sums.iter().map(|sum| sum[at]).sum::<f64>().max(f64::MIN_POSITIVE));
    let doubts = base.rules.iter().zip(sums).filter(|(_, [_, width, drop])| width + drop > 0.0);
    let mut doubts: Vec<_> = doubts
        .map(|(rule, [rows, width, drop])| RuleDoubt {
            id: rule.id.clone(),
            premise: wording::premise(base, rule),
            rows: rows as usize,
            support: rule.support.map(|support| support.rows),
            width_share: width / widths,
            ignorance_share: drop / drops,
        })
        .collect();
    // By what each adds to the probabilities' range, of which ignorance is a part too.
    let doubt = |rule: &RuleDoubt| rule.width_share * widths + rule.ignorance_share * drops;
    doubts.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
    doubts
}

/// For the first `count` rows of a block, adds to each rule's rows, the width that its intervals cause, and the
/// ignorance that completing it removes.
fn weigh_rules<S: Simd>(base: &RuleBase, block: &Block<'_, S>, count: usize, sums: &mut [[f64; 3]]) {
    let probabilities: Vec<_> = (0..base.classes.len()).map(|class| block.probability(class)).collect();
    for lane in 0..count {
        let heard = Heard::all(block, lane);
        let trace = Heard::trace(base, &heard);
        for (index, rule) in heard.iter().enumerate() {
            let (leeway, strength) = (Leeway::new(base, rule.position), rule.strength() * rule.completeness);
            // A class's probability p moves by about p (1 - p) times the relative change in its factor.
            let widths = probabilities.iter().enumerate().map(|(class, probability)| {
                let [least, most] =
                    leeway.corners(class).map(|it| 1.0 - strength * (1.0 - it.plausibility()));
                let probability = probability.lane(lane);
                if most > least {
                    probability * (1.0 - probability) * (most - least) / least.midpoint(most)
                } else {
                    0.0
                }
            });
            let drop = trace.as_ref().map_or(0.0, |trace| trace.drop[index].max(0.0));
            // What incomplete inputs add to its ignorance is no fault of the rule's.
            let own = rule.completeness * base.rules[rule.position].ignorance();
            let drop = if own > 0.0 { drop * own / (own + 1.0 - rule.completeness) } else { 0.0 };
            add(&mut sums[rule.position], [1.0, widths.sum(), drop]);
        }
    }
}

/// As [`weigh_rules`] in a base that gives points, with the variance that a rule's intervals cause for their width.
#[simd]
fn weigh_points<S: Simd>(
    simd: S,
    base: &RuleBase,
    addends: &Addends,
    block: &Block<'_, S>,
    count: usize,
    sums: &mut [[f64; 3]],
) {
    let counted = Lanes::load(simd, &std::array::from_fn(|lane| f64::from(lane < count)));
    for addend in &addends.all {
        let Origin::Rule(position) = addend.origin else { continue };
        let mut variance = Lanes::splat(simd, 0.0);
        for &(class, points) in addends.points(addend) {
            let slope = match base.quantity() {
                Some(_) => Lanes::splat(simd, 1.0),
                None => block.result[class] * (1.0 - block.result[class]),
            };
            let width = slope * (points.upper - points.lower);
            variance = width.mul_add(width, variance);
        }
        let matched = addends.matched(simd, addend, &block.matches.terms);
        let mut departure = matched - addend.typical;
        // A gap whose points take this rule's place owes nothing to its interval.
        let replaced = addend.attribute.filter(|&at| base.attributes[at].not_known.is_some());
        if let Some(unknown) = replaced.and_then(|at| base.engine.feeds[at].unknown) {
            departure = block.matches.terms[unknown].mul_add(addend.typical, departure);
        }
        let fired = matched.if_above(0.0, counted, 0.0).sum();
        add(&mut sums[position], [fired, (variance * departure * departure * counted).sum(), 0.0]);
    }
}

/// Runs `work` on each task's rows, and totals the three sums that it keeps for each of `items`.
fn sum_over(
    tasks: &[Range<usize>],
    items: usize,
    work: impl Fn(Range<usize>, &mut [[f64; 3]]) + Sync,
) -> Vec<[f64; 3]> {
    let part = |rows: &Range<usize>| {
        let mut sums = vec![[0.0; 3]; items];
        work(rows.clone(), &mut sums);
        sums
    };
    let mut total = vec![[0.0; 3]; items];
    for sums in tasks.par_iter().map(part).collect::<Vec<_>>() {
        total.iter_mut().zip(sums).for_each(|(total, sum)| add(total, sum));
    }
    total
}

fn add(sums: &mut [f64; 3], more: [f64; 3]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
