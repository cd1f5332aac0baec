//! What training rows say of each rule, and how much doubt follows from that.

use rayon::prelude::*;

use super::rounding::to_power;
use crate::base::{Outcome, Rule, Support};
use crate::infer::Inputs;
use crate::{Dataset, Definition, Result, RuleBase};

/// A rule's ignorance is that of having seen this many rows of unknown class beside its own.
pub(crate) const UNSEEN_ROWS: f64 = 0.5;
/// A belief's interval spans this many standard errors on each side, which is 80% of a normal distribution.
/// The bounds on an answer let every rule err in the same direction at once, so they are far surer than that.
const STANDARD_ERRORS: f64 = 1.28;

/// For each rule and class, the rows of that class, each counted by its match or, in a normalised base, by
/// its activation. The data's classes must be the base's. Row weights play no part: they say what
/// matters, and add no observations.
pub(crate) fn matched_rows(base: &RuleBase, data: &Dataset<'_>) -> Result<Vec<Vec<f64>>> {
    let inputs = Inputs::bind(base, data.table())?;
    let codes = if base.quantity().is_some() { &vec![0; data.rows()] } else { &data.labels()?.codes };
    let per_task = base.rows_per_task().max(data.rows().div_ceil(64));
    let count = |first: usize| {
        let mut counts = vec![vec![0.0; base.classes.len()]; base.rules.len()];
        base.visit_matches(&inputs, first..data.rows().min(first + per_task), |rule, row, share| {
            counts[rule][codes[row] as usize] += share;
        });
        counts
    };
    let parts: Vec<_> = (0..data.rows()).into_par_iter().step_by(per_task).map(count).collect();
    let total = |rule: usize, class: usize| parts.iter().map(|part| part[rule][class]).sum::<f64>();
    Ok((0..base.rules.len())
        .map(|rule| (0..base.classes.len()).map(|class| total(rule, class)).collect())
        .collect())
}

/// A rule's support, from its row of [`matched_rows`].
pub(crate) fn support(rule: &Rule, by_class: &[f64]) -> Support {
    let rows: f64 = by_class.iter().sum();
    let precision = if rows > 0.0 { by_class[rule.leading_class()] / rows } else { 0.0 };
    Support { rows: to_power(rows, if rows < 10.0 { -1 } else { 0 }), precision: to_power(precision, -3) }
}

/// Checks a definition, and gives each rule that is not locked its support in the data.
pub(crate) fn with_support(definition: Definition, data: &Dataset<'_>) -> Result<RuleBase> {
    let base = RuleBase::new(definition)?;
    let matched = matched_rows(&base, data)?;
    let mut definition = base.into_definition();
    let has_precision = definition.outcome == Outcome::Classes;
    for (rule, by_class) in definition.rules.iter_mut().zip(&matched).filter(|(rule, _)| !rule.locked) {
        let own = support(rule, by_class);
        rule.support = Some(Support { precision: if has_precision { own.precision } else { 0.0 }, ..own });
    }
    RuleBase::new(definition)
}

/// Gives a rule of an absolute base the beliefs and weight that multiply each class's odds by about
/// 1 + `evidence`, beside this much `ignorance`, all rounded to the digits that matter. The intervals are
/// those of a rule that rests on `rows` rows.
pub(crate) fn believe(rule: &mut Rule, evidence: &[f64], ignorance: f64, rows: f64) {
    let total: f64 = evidence.iter().sum();
    let shared = evidence.iter().filter(|&&evidence| evidence > 0.0).count() > 1;
    // The ignorance must survive rounding, and so must a lesser belief that the weight makes much of.
    let finest =
        if ignorance > 0.0 { ignorance / 2.0 } else { 1.0 }.min(if shared { 0.5 / total } else { 1.0 });
    let power = (finest.log10().floor() as i32).clamp(-4, -2);
    let assigned =
        1.0 - if ignorance > 0.0 { to_power(ignorance, power).max(10_f64.powi(power)) } else { 0.0 };
    rule.belief = evidence.iter().map(|evidence| to_power(assigned * evidence / total, power)).collect();
    let leader = rule.leading_class();
    rule.belief[leader] =
        to_power(rule.belief[leader] + assigned - rule.belief.iter().sum::<f64>(), power).max(0.0);

    let odds = total / assigned;
    let nearer_end = (odds.min(1.0) / (1.0 + odds)).log10().floor() as i32;
    rule.weight = to_power(odds / (1.0 + odds), nearer_end - 1);

    (rule.lower, rule.upper) = rule.belief.iter().map(|&belief| interval(belief, rows.max(1.0))).unzip();
}

/// Wilson's score interval for a share of so many rows, rounded to the digits that its width leaves.
fn interval(share: f64, rows: f64) -> (f64, f64) {
    let added = STANDARD_ERRORS * STANDARD_ERRORS;
    let centre = (share * rows + added / 2.0) / (rows + added);
    let reach = STANDARD_ERRORS * (rows * share * (1.0 - share) + added / 4.0).sqrt() / (rows + added);
    let end = |end: f64| to_power(end, ((reach / 2.0).log10().floor() as i32).min(-2)).clamp(0.0, 1.0);
    (end(centre - reach).min(share), end(centre + reach).max(share))
}
