//! Rule generation: a sample of the training rows become rules, as in the IRIN paper's Table 1.

use rand::{Rng, RngExt};

use super::rows;
use crate::base::{Attribute, Condition, Definition, Rule, Test};
use crate::infer::Input;
use crate::learn::tune::round;
use crate::{Dataset, Result, limits};

/// By default one row in this many becomes a rule, as in the paper's 30 rules for iris.
const ROWS_PER_RULE: usize = 4;
const FEWEST_RULES: usize = 30;
/// The default stops here, so that training time grows only in proportion to the rows.
const MOST_RULES: usize = 128;
/// Midway, so that a weight can rise as well as fall.
const FIRST_WEIGHT: f64 = 0.5;
const DOUBT_OF_TWO: f64 = 0.25;

/// Fills `base` with untrained rules. An attribute that cannot tell rows apart is left out of them.
pub(super) fn generate(
    base: &mut Definition,
    data: &Dataset<'_>,
    count: Option<usize>,
    random: &mut impl Rng,
) -> Result<()> {
    let (inputs, labels) = (rows::bind(&base.attributes, data)?, &data.labels()?.codes);
    let classes = base.classes.len();
    let usual = (data.rows() / ROWS_PER_RULE).clamp(FEWEST_RULES, MOST_RULES).max(classes);
    let chosen = choose(data, labels, classes, count.unwrap_or(usual), random);
    let levels: usize = base.attributes.iter().map(|attribute| attribute.level_count()).sum();
    let what = "intervals in the rules (rules times levels, categories and classes)";
    limits::check(what, chosen.len().saturating_mul(levels + classes), limits::INTERVALS)?;

    for (index, row) in chosen.into_iter().enumerate() {
        let varying = base.attributes.iter().enumerate().filter(|(_, attribute)| attribute.level_count() > 1);
        let conditions = varying.map(|(position, attribute)| {
            Condition::new(position, likeness(attribute, inputs.get(row, position)))
        });
        let mut rule =
            Rule::new(format!("R{}", index + 1), conditions.collect(), vec![0.0; classes], FIRST_WEIGHT);
        // Equal ends would get equal gradients and never part, so the row's class starts with some doubt.
        let doubt = round(random.random::<f64>() / 2.0);
        rule.upper.fill(round(doubt / (classes - 1).max(1) as f64));
        let own = labels[row] as usize;
        (rule.lower[own], rule.upper[own]) = (round(1.0 - doubt), 1.0);
        base.rules.push(rule);
    }
    if base.condition_count() > 0 {
        for attribute in base.attributes.iter_mut().filter(|attribute| attribute.level_count() < 2) {
            attribute.weight = 0.0;
        }
    }
    Ok(())
}

/// An input's interval belief distribution over the levels: equations 3, 4 and 20.
fn likeness(attribute: &Attribute, input: Input<'_>) -> Test {
    let levels = attribute.level_count();
    // With two categories, certainty in one has no likeness at all to the other. A few such attributes would
    // leave most new rows with no rule that fires.
    let doubt = if levels == 2 && matches!(input, Input::Level(_)) { DOUBT_OF_TWO } else { 0.0 };
    let ends = (0..levels).map(|level| attribute.membership(level, input));
    let (lower, upper) =
        ends.map(|(lower, upper)| (round(lower.min(1.0 - doubt)), round(upper.max(doubt)))).unzip();
    Test::Likeness { lower, upper }
}

/// Draws rows by their weight. Each class gets one, and then a number in proportion to its weight.
fn choose(
    data: &Dataset<'_>,
    labels: &[u32],
    classes: usize,
    count: usize,
    random: &mut impl Rng,
) -> Vec<usize> {
    // Sorting by exponential waiting times is weighted sampling without replacement.
    let mut queue: Vec<(f64, usize)> =
        (0..data.rows()).map(|row| (-(1.0 - random.random::<f64>()).ln() / data.weight(row), row)).collect();
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut totals, mut drawn) = (vec![0.0; classes], vec![0.0; classes]);
    for (row, &class) in labels.iter().enumerate() {
        totals[class as usize] += data.weight(row);
    }
    for (turn, row) in &mut queue {
        let class = labels[*row] as usize;
        *turn = if drawn[class] == 0.0 { -totals[class] } else { (drawn[class] + 0.5) / totals[class] };
        drawn[class] += 1.0;
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut chosen: Vec<usize> = queue.into_iter().take(count).map(|(_, row)| row).collect();
    chosen.sort_unstable();
    chosen
}
