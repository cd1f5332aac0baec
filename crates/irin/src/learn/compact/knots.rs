//! The thresholds on offer for a numeric attribute.
//!
//! They are round numbers near ever finer quantiles, and the places where the labels change abruptly. A knot's
//! depth is about the number of bits that it takes to name it.

use crate::learn::rounding::{resolution, roundest};

/// The share of the rows beyond each end of an attribute's plain trend.
const TAIL: f64 = 0.02;
/// Quantiles are halved until about this many rows lie between neighbours, or this many times.
const ROWS_BETWEEN: usize = 5;
const DEEPEST: u32 = 9;
/// Knots up to this depth are offered to every new rule. Deeper ones are reached by moving a threshold.
const COARSE: u32 = 3;
/// A change in the labels is abrupt if it gains this many nats among this many rows on each side, or among a
/// sixth of all the rows if that is fewer.
const ABRUPT: (f64, usize) = (10.0, 32);
const MOST_CUTS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Knot {
    pub number: f64,
    pub depth: u32,
    pub coarse: bool,
    /// The labels change abruptly between this knot and the one before.
    pub abrupt: bool,
    /// The share of the known values below it, counting half of those that equal it.
    pub rank: f64,
}

/// Rising knots for these values, which are sorted and paired with their rows' classes.
pub fn knots(sorted: &[(f64, u32)], classes: usize) -> Vec<Knot> {
    let numbers: Vec<f64> = sorted.iter().map(|&(number, _)| number).collect();
    let runs = || numbers.chunk_by(|a, b| a == b);
    if runs().nth(1).is_none() {
        return Vec::new();
    }
    let (distinct, range) = (runs().count(), (numbers[0], numbers[numbers.len() - 1]));
    // A value that fills many rows, such as zero, counts as a few, which leaves knots for the others.
    let most_copies = numbers.len().div_ceil(8);
    let spread: Vec<f64> = runs().flat_map(|run| run.iter().take(most_copies)).copied().collect();
    let finest = resolution(&runs().step_by(distinct.div_ceil(24)).map(|run| run[0]).collect::<Vec<_>>());
    let quantile = |share: f64| spread[(share.clamp(0.0, 1.0) * (spread.len() - 1) as f64).round() as usize];
    let round = |low: f64, high: f64, near: f64| {
        let rounded = roundest(near, (near - low).max(high - near).min(f64::MAX), finest, (low, high));
        if (low..=high).contains(&rounded) { rounded } else { near }
    };

    let mut knots: Vec<Knot> = Vec::new();
    let mut offer = |(low, high): (f64, f64), near: f64, depth: u32, coarse: bool| {
        let at = knots.partition_point(|knot| knot.number < low);
        match knots.get_mut(at).filter(|knot| knot.number <= high) {
            Some(knot) => knot.coarse |= coarse,
            None => knots
                .insert(at, Knot { number: round(low, high, near), depth, coarse, abrupt: false, rank: 0.0 }),
        }
    };
    let mut offer_quantile = |share: f64, reach: f64, depth: u32| {
        offer((quantile(share - reach), quantile(share + reach)), quantile(share), depth, depth <= COARSE);
    };
    let tail = if quantile(2.0 * TAIL) < quantile(1.0 - 2.0 * TAIL) { TAIL } else { 0.0 };
    offer_quantile(tail, 0.75 * tail, 0);
    offer_quantile(1.0 - tail, 0.75 * tail, 0);
    let deepest = (numbers.len() / ROWS_BETWEEN).max(4).ilog2().min(DEEPEST);
    for depth in 1..=deepest {
        let step = 1.0 / f64::from(1 << depth);
        for index in (1..1 << depth).step_by(2) {
            offer_quantile(f64::from(index) * step, (0.4 * step).min(0.05), depth);
        }
    }
    // Where values are few and repeated, each is a natural threshold.
    if distinct <= 1 << deepest.max(COARSE) && 3 * distinct <= numbers.len() {
        runs().for_each(|run| offer((run[0], run[0]), run[0], deepest, false));
    }
    offer((range.0, quantile(TAIL / 8.0)), range.0, deepest, false);
    offer((quantile(1.0 - TAIL / 8.0), range.1), range.1, deepest, false);
    let cuts = abrupt_changes(sorted, classes);
    for &cut in &cuts {
        let (below, above) = (numbers[cut - 1], numbers[cut]);
        let upper = round(below.next_up(), above, above);
        offer((upper, upper), upper, deepest, true);
        offer((below, upper.next_down()), below, deepest, true);
    }

    for knot in &mut knots {
        let below = numbers.partition_point(|&number| number < knot.number);
        let not_above = numbers.partition_point(|&number| number <= knot.number);
        knot.abrupt = cuts.contains(&below);
        knot.rank = (below + not_above) as f64 / (2 * numbers.len()) as f64;
    }
    knots
}

/// The positions before which the labels change abruptly, found by recursive splitting on entropy.
fn abrupt_changes(sorted: &[(f64, u32)], classes: usize) -> Vec<usize> {
    let x_ln_x: Vec<f64> =
        (0..=sorted.len()).map(|count| count as f64 * (count.max(1) as f64).ln()).collect();
    // For each position, the entropy of the labels before it, in nats.
    let entropies = |labels: &mut dyn Iterator<Item = &(f64, u32)>| {
        let (mut counts, mut sum, mut entropies) = (vec![0; classes], 0.0, vec![0.0]);
        for &(_, label) in labels {
            let count = &mut counts[label as usize];
            sum += x_ln_x[*count + 1] - x_ln_x[*count];
            *count += 1;
            entropies.push(x_ln_x[entropies.len()] - sum);
        }
        entropies
    };
    let gains = |rows: &[(f64, u32)]| -> Vec<f64> {
        let (before, after) = (entropies(&mut rows.iter()), entropies(&mut rows.iter().rev()));
        (0..rows.len()).map(|at| before[rows.len()] - before[at] - after[rows.len() - at]).collect()
    };
    let (mut cuts, mut parts) = (Vec::new(), std::collections::VecDeque::from([(0, sorted.len())]));
    for _ in 0..MOST_CUTS {
        let Some((start, end)) = parts.pop_front() else { break };
        let (rows, gains_at) = (&sorted[start..end], gains(&sorted[start..end]));
        let places = (1..rows.len()).filter(|&at| rows[at - 1].0 < rows[at].0);
        let best = places.max_by(|&a, &b| gains_at[a].total_cmp(&gains_at[b]));
        let Some(at) = best.filter(|&at| gains_at[at] > ABRUPT.0) else { continue };
        let reach = ABRUPT.1.min(sorted.len() / 12);
        let first = at.saturating_sub(reach);
        let nearby = &rows[first..rows.len().min(at + reach.max(1))];
        // Among many classes, any two runs of rows differ by about half a nat a class.
        if gains(nearby)[at - first] > ABRUPT.0 + classes.min(nearby.len()).saturating_sub(2) as f64 {
            cuts.push(start + at);
        }
        parts.extend([(start, start + at), (start + at, end)]);
    }
    cuts
}
