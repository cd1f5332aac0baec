//! The rules that data contradicts, or never reaches.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::suspect_points;
use crate::base::Rule;
use crate::edit::Names;
use crate::evaluate::{usual_numeric_scores, usual_scores};
use crate::infer::{Inputs, argmax};
use crate::wording::{percent, printable, significant};
use crate::{Dataset, Result, RuleBase, Table, Target};

/// The least gain in log likelihood that counts: the data must be about twenty times as likely.
const LEAST_GAIN: f64 = 3.0;
/// Each suspect costs a pass over the data, so only those with the most rows against them are tried.
const MOST_SUSPECTS: usize = 200;

/// A rule that the data speaks against.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The rule's id.
    pub rule: String,
    /// The rows that it speaks for, each counted by its match, or in a normalised base by its activation.
    pub rows: f64,
    /// What the rule says: its leading class, its utility, or its points.
    pub says: String,
    /// What those rows say, in words.
    pub found: String,
    /// How much the log likelihood of the data would rise if the rule said what its rows do.
    pub gain: f64,
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = if self.rows < 1.5 { "the rows".into() } else { format!("the {:.0} rows", self.rows) };
        let sentence = format!("{} says {}, but {rows} that it matches {}", self.rule, self.says, self.found);
        out.write_str(&printable(&sentence))
    }
}

/// The ids of the rules that match no row at all. A rule of weight 0 is switched off, and is not listed.
///
/// # Errors
/// As for [`RuleBase::predict`].
pub fn unreached(base: &RuleBase, table: &Table<'_>) -> Result<Vec<String>> {
    let mut reached = vec![false; base.rules.len()];
    visit_matches(base, table, |rule, _, share| reached[rule] |= share > 0.0)?;
    let idle = base.rules.iter().zip(reached).filter(|(rule, reached)| !reached && rule.weight > 0.0);
    Ok(idle.map(|(rule, _)| rule.id.clone()).collect())
}

/// The rules that the data contradicts, worst first.
///
/// A rule is suspect when the rows that it matches favour another class than it does or, for a numeric
/// target, average nearer another class's utility. That alone proves little, since a rule may be there to
/// offset others. So a suspect is reported only if giving it those rows' beliefs makes the data at least
/// about twenty times as likely, both alone and after the worse ones are mended. The 200 suspects with most
/// rows against them are tried.
///
/// A rule that gives points is suspect when its rows would be likelier without it, and is mended by the best of a
/// few opposite points. A start is suspect when the whole table's odds are out by a factor of two.
///
/// # Errors
/// As for [`score`] or, with a numeric target, [`score_numbers`](crate::evaluate::score_numbers).
pub fn doubts(base: &RuleBase, data: &Dataset<'_>) -> Result<Vec<Doubt>> {
    let before = misfit(base, data)?;
    let mut suspects = match data.target() {
        Target::Classes(_) if base.gives_points() => suspect_points::by_class(base, data)?,
        Target::Numbers(targets) if base.gives_points() => {
            suspect_points::by_number(base, data.table(), targets)?
        }
        Target::Classes(_) => by_class(base, data)?,
        Target::Numbers(targets) => by_number(base, data.table(), targets)?,
    };
    suspects.sort_by(|a, b| b.against.total_cmp(&a.against));
    suspects.truncate(MOST_SUSPECTS);
    let gain = |suspect: Suspect| Ok((before - misfit(&suspect.mend(base)?, data)?, suspect));
    let mut tried: Vec<(f64, Suspect)> = suspects.into_par_iter().map(gain).collect::<Result<_>>()?;
    tried.retain(|(gain, _)| *gain > LEAST_GAIN);
    tried.sort_by(|a, b| b.0.total_cmp(&a.0));

    // Changing a sound rule can make up for a wrong one, so each must still gain once the worse are mended.
    let (mut mended, mut so_far, mut doubts) = (base.clone(), before, Vec::new());
    for (gain, suspect) in tried {
        let next = suspect.mend(&mended)?;
        let after = misfit(&next, data)?;
        if so_far - after > LEAST_GAIN {
            (mended, so_far) = (next, after);
            let Suspect { position, rows, says, found, .. } = suspect;
            doubts.push(Doubt { rule: base.rules[position].id.clone(), rows, says, found, gain });
        }
    }
    Ok(doubts)
}

pub(super) fn visit_matches(
    base: &RuleBase,
    table: &Table<'_>,
    visit: impl FnMut(usize, usize, f64),
) -> Result<()> {
    let inputs = Inputs::bind(base, table)?;
    inputs.check_finite(&base.attributes).map(|()| base.visit_matches(&inputs, 0..table.rows(), visit))
}

/// Minus the log likelihood of the data, but for a constant. Errors in a number are taken to be normal.
fn misfit(base: &RuleBase, data: &Dataset<'_>) -> Result<f64> {
    let per_row = match data.target() {
        Target::Classes(_) => usual_scores(base, data)?.log_loss,
        Target::Numbers(_) => {
            usual_numeric_scores(base, data)?.root_mean_squared_error.max(f64::MIN_POSITIVE).ln()
        }
    };
    Ok(per_row * data.rows() as f64)
}

pub(super) struct Suspect {
    pub position: usize,
    pub rows: f64,
    /// How much of the data disagrees, for ranking.
    pub against: f64,
    /// The rule as its rows would have it.
    pub mended: Rule,
    pub says: String,
    pub found: String,
}

impl Suspect {
    /// The base with this rule saying what its rows do.
    fn mend(&self, base: &RuleBase) -> Result<RuleBase> {
        let mut changed = base.definition().clone();
        changed.rules[self.position] = self.mended.clone();
        changed.align_all_steps();
        // What the rows say is tried whether or not a declared trend allows it.
        changed.attributes.iter_mut().for_each(|attribute| attribute.trend = None);
        RuleBase::new(changed)
    }
}

fn with_beliefs(rule: &Rule, beliefs: Vec<f64>) -> Rule {
    let exact = Rule::new(rule.id.clone(), rule.conditions.clone(), beliefs, rule.weight);
    Rule { reliability: rule.reliability, ..exact }
}

fn by_class(base: &RuleBase, data: &Dataset<'_>) -> Result<Vec<Suspect>> {
    let (labels, names, classes) = (data.labels()?, Names::classes(base), base.classes.len());
    let own: Vec<Option<usize>> = labels.names.iter().map(|name| names.get(name)).collect();
    let mut counts = vec![0.0; base.rules.len() * classes];
    visit_matches(base, data.table(), |rule, row, share| {
        if let Some(class) = own[labels.codes[row] as usize] {
            counts[rule * classes + class] += share;
        }
    })?;
    let suspect = |(position, (rule, counts)): (usize, (&Rule, &[f64]))| {
        let (said, commonest, rows) = (rule.leading_class(), argmax(counts), counts.iter().sum::<f64>());
        let share = |class: usize| format!("{} {}", percent(counts[class] / rows), base.classes[class].name);
        (counts[commonest] > counts[said] && rule.belief[said] > rule.belief[commonest]).then(|| Suspect {
            position,
            rows,
            against: counts[commonest] - counts[said],
            mended: with_beliefs(rule, counts.iter().map(|count| count / rows).collect()),
            says: base.classes[said].name.clone(),
            found: format!("are {} and {}", share(commonest), share(said)),
        })
    };
    Ok(base.rules.iter().zip(counts.chunks(classes)).enumerate().filter_map(suspect).collect())
}

fn by_number(base: &RuleBase, table: &Table<'_>, targets: &[f64]) -> Result<Vec<Suspect>> {
    let utilities = base.utilities().unwrap_or_default();
    let mut sums = vec![(0.0, 0.0); base.rules.len()];
    visit_matches(base, table, |rule, row, share| {
        sums[rule] = (sums[rule].0 + share, sums[rule].1 + share * targets[row])
    })?;
    let suspect = |(position, (rule, (rows, total))): (usize, (&Rule, (f64, f64)))| {
        let said = base.utility(&rule.belief, rule.ignorance()).filter(|_| rows > 0.0)?.expected;
        let (mean, beliefs) = (total / rows, beliefs_worth(&utilities, total / rows));
        (argmax(&beliefs) != argmax(&beliefs_worth(&utilities, said))).then(|| Suspect {
            position,
            rows,
            against: rows * (mean - said).powi(2),
            mended: with_beliefs(rule, beliefs),
            says: significant(said, 3),
            found: format!("average {}", significant(mean, 3)),
        })
    };
    Ok(base.rules.iter().zip(sums).enumerate().filter_map(suspect).collect())
}

/// Beliefs with the given utility, shared between the nearest class below it and the nearest above.
fn beliefs_worth(utilities: &[f64], value: f64) -> Vec<f64> {
    let nearest = |side: f64| {
        let distance = |class: &usize| (utilities[*class] - value) * side;
        (0..utilities.len())
            .filter(|class| distance(class) >= 0.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let mut beliefs = vec![0.0; utilities.len()];
    match (nearest(-1.0), nearest(1.0)) {
        (Some(below), Some(above)) if utilities[below] < utilities[above] => {
            beliefs[above] = (value - utilities[below]) / (utilities[above] - utilities[below]);
            beliefs[below] = 1.0 - beliefs[above];
        }
        (below, above) => beliefs[below.or(above).unwrap_or(0)] = 1.0,
    }
    beliefs
}
