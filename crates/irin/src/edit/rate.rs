//! The points at which a rule's cases have the rate that was stated for them.

use super::{Editor, Names, stale};
use crate::base::{DOUBLING, Points, Scale, Stated, StatedKind};
use crate::diff::{example_case, matching_rows};
use crate::wording::{self, printable};
use crate::{Error, Result, RuleBase, Table};

/// Points that multiply odds are sought no further than this from those that the rule has.
const FARTHEST: f64 = 200.0;
/// Halvings in the search for points, and in backing off from points that would break a trend.
const HALVINGS: (usize, usize) = (60, 8);
/// Rules whose cases overlap are solved in turn, at most this many times each.
const ROUNDS: usize = 30;

impl Editor {
    /// Sets a rule's points for one class from [words](crate::Definition::points_in_words) such as "doubles the odds".
    pub fn effect(self, rule: &str, class: &str, words: &str) -> Self {
        match self.definition().map(|base| base.points_in_words(words)) {
            Ok(Ok(points)) => self.points(rule, class, points),
            Ok(Err(problem)) => self.change(|_| Err(problem)),
            Err(_) => self,
        }
    }

    /// States that this share of the cases that a rule matches are of a class, and gives it the points that make it so.
    /// See [`StatedKind::Rate`] for grades and numbers.
    ///
    /// [`apply_against`](Self::apply_against) solves for them against a table. With no table they are estimated for
    /// one case that matches the rule, with nothing else known. The rate is saved with the rule.
    pub fn rate(self, rule: &str, class: &str, rate: f64) -> Self {
        let stated = self.points_rule(rule, |base, rule| {
            let class = Names::classes(base).find(class)?;
            rule.stated = Some(Stated { class, value: rate, kind: StatedKind::Rate });
            Ok(())
        });
        stated.change(|draft| {
            draft.rates.push(rule.into());
            Ok(())
        })
    }
}

/// Solves the rates of the rules at these positions, and gives a sentence on each. If it is `strict`, it is an error
/// for a rule to match no row or to break a trend. Otherwise the rule stays as it is, or goes as far as it may.
pub(crate) fn solve(
    mut base: RuleBase,
    rules: &[usize],
    table: Option<&Table<'_>>,
    strict: bool,
) -> Result<(RuleBase, Vec<String>)> {
    if rules.is_empty() {
        return Ok((base, Vec::new()));
    }
    let original = base.definition().clone();
    for _ in 0..ROUNDS {
        let mut moved = false;
        for &rule in rules {
            let shift = match table {
                Some(table) => shift(&base, rule, table)?,
                None => shift(&base, rule, &example_case(&base, &base.rules[rule], &base)?)?,
            };
            if shift.is_none() && strict {
                let id = &base.rules[rule].id;
                let problem =
                    format!("rule {id:?} matches no row of the table, so its rate cannot be solved");
                return Err(Error::Edit { problem });
            }
            let before = base.rules[rule].points.clone();
            let mut trials =
                (0..HALVINGS.1).filter_map(|at| Some(shifted(&base, rule, shift? / f64::from(1 << at))));
            let new = if strict { trials.next().transpose()? } else { trials.find_map(Result::ok) };
            base = new.unwrap_or(base);
            moved |= base.rules[rule].points != before;
        }
        if !moved || rules.len() == 1 {
            break;
        }
    }
    let mut definition = base.into_definition();
    stale::follow_rules(&original, &mut definition);
    let base = RuleBase::new(definition)?;
    let notices = rules.iter().map(|&rule| notice(&base, rule, table.is_some())).collect();
    Ok((base, notices))
}

fn notice(base: &RuleBase, rule: usize, solved: bool) -> String {
    let rule = &base.rules[rule];
    let (id, points) = (printable(&rule.id), wording::conclusion(base, rule));
    let rate = wording::stated(base, rule).unwrap_or_default();
    match solved {
        true => format!("rule \"{id}\", {rate}, comes to {points} on this table"),
        false => format!(
            "rule \"{id}\", {rate}, gets {points} for now, as estimated for a case with nothing else known; a table, \
             or any training, solves it properly"
        ),
    }
}

/// The base once a rule's points for the class of its rate, or its one figure, have moved about this far.
fn shifted(base: &RuleBase, position: usize, shift: f64) -> Result<RuleBase> {
    let mut rule = base.rules[position].clone();
    let mut values: Vec<f64> = rule.points.iter().map(|points| points.value).collect();
    let own = rule.stated.map_or(0, |stated| stated.class);
    let class = base.scored_class().unwrap_or(own);
    let (least, most) = rule.limits(class);
    values[class] = base.round_points(values[class] + shift).clamp(least, most);
    if values[class] != rule.points[class].value {
        (rule.points[class], rule.found) = (Points::exactly(values[class]), None);
        base.align_steps(&mut rule.points);
    }
    let mut definition = base.definition().clone();
    definition.rules[position] = rule;
    RuleBase::new(definition)
}

/// The points to add to a rule for the mean answer of its cases, each counted by its match, to be its rate. There are
/// none if it matches no row.
fn shift(base: &RuleBase, rule: usize, table: &Table<'_>) -> Result<Option<f64>> {
    let Some(stated) = base.rules[rule].rate() else { return Ok(None) };
    let (matched, totals, width) =
        (matching_rows(base, rule, table)?, base.totals(table)?, base.classes.len());
    let mut unit = vec![Points::default(); width];
    unit[base.scored_class().unwrap_or(stated.class)] = Points::exactly(1.0);
    base.align_steps(&mut unit);
    let rows: f64 = matched.iter().map(|&(_, matched)| matched).sum();
    let rate = |shift: f64| {
        let of_row = |&(row, matched): &(usize, f64)| {
            let totals = totals[row * width..].iter().zip(&unit);
            let totals: Vec<f64> = totals.map(|(total, unit)| total + matched * shift * unit.value).collect();
            matched * answer(base, stated, &totals)
        };
        matched.iter().map(of_row).sum::<f64>() / rows
    };
    let reach = match base.quantity() {
        Some(quantity) if quantity.scale == Scale::Linear => {
            let largest = totals.iter().fold(stated.value.abs(), |most, total| total.abs().max(most));
            2.0 * largest * rows / matched.iter().map(|it| it.1 * it.1).sum::<f64>()
        }
        _ => FARTHEST,
    };
    let (mut low, mut high) = (-reach, reach);
    let rises = rate(low) <= rate(high);
    for _ in 0..HALVINGS.0 {
        let middle = low.midpoint(high);
        *(if (rate(middle) < stated.value) == rises { &mut low } else { &mut high }) = middle;
    }
    Ok((rows > 0.0).then_some(low.midpoint(high)))
}

/// What a rate speaks of, in a case with these totals.
fn answer(base: &RuleBase, stated: Stated, totals: &[f64]) -> f64 {
    if let Some(quantity) = base.quantity() {
        return quantity.estimate(totals[0]);
    }
    let greatest = totals.iter().copied().fold(f64::MIN, f64::max);
    let weight =
        |totals: &[f64]| totals.iter().map(|total| ((total - greatest) / DOUBLING).exp2()).sum::<f64>();
    weight(&totals[stated.classes_in(base)]) / weight(totals)
}
