//! Rows that come in groups, such as the visits of one patient.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::rows::Row;
use crate::table::mix;

/// For each row, a hash of its whole group. Groups with the same rows are thereby one, and their codes play no part.
pub fn group_keys(rows: &[Row], groups: &[u32]) -> Vec<u64> {
    let mut keys = HashMap::<u32, u64>::default();
    for (row, &group) in rows.iter().zip(groups) {
        let key = keys.entry(group).or_default();
        *key = key.wrapping_add(mix(row.key ^ mix(row.label.into())));
    }
    groups.iter().map(|group| keys[group]).collect()
}

/// For each group, its cases with each label that it has.
fn label_counts(rows: &[Row]) -> BTreeMap<Option<u64>, BTreeMap<u32, f64>> {
    let mut counts = BTreeMap::<_, BTreeMap<u32, f64>>::new();
    for row in rows {
        *counts.entry(row.group).or_default().entry(row.label).or_default() += row.cases as f64;
    }
    counts
}

/// Divides each row's weight by its group's design effect, 1 + (size - 1) × the intraclass correlation of the labels.
/// Where a group's rows always share their label, it then counts as one case.
pub fn discount_groups(rows: &mut [Row], labels: usize) {
    let (counts, mut totals) = (label_counts(rows), vec![0.0; labels]);
    let (mut pairs, mut agreeing) = (0.0, 0.0);
    for own in counts.values() {
        let size: f64 = own.values().sum();
        own.iter().for_each(|(&label, count)| totals[label as usize] += count);
        // Dividing by the size lets each row count once, so that one large group does not decide.
        pairs += size - 1.0;
        agreeing += own.values().map(|count| count * (count - 1.0)).sum::<f64>() / size;
    }
    let total: f64 = totals.iter().sum();
    let by_chance: f64 = totals.iter().map(|count| (count / total).powi(2)).sum();
    if pairs == 0.0 || by_chance >= 1.0 {
        return;
    }
    let correlation = ((agreeing / pairs - by_chance) / (1.0 - by_chance)).clamp(0.0, 1.0);
    for row in rows {
        row.weight /= 1.0 + (counts[&row.group].values().sum::<f64>() - 1.0) * correlation;
    }
}

/// For each fold, 1 for the rows that it holds out and 0 for the others. Each group goes whole to the fold that has
/// least of its commonest label. There are no folds unless there are two groups.
pub fn folds(rows: &[Row], folds: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut groups: Vec<_> = label_counts(rows).into_iter().collect();
    let folds = if groups.len() < 2 { 0 } else { folds.min(groups.len()) };
    groups.sort_by_cached_key(|(key, _)| mix(key.unwrap_or(0) ^ mix(seed)));
    let (mut dealt, mut places) = (vec![BTreeMap::<u32, f64>::new(); folds], HashMap::default());
    for (key, own) in groups {
        let commonest = own.iter().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(&label, _)| label);
        // An empty fold comes first, so that none stays so.
        let load = |fold: &usize| {
            let has = &dealt[*fold];
            (
                !has.is_empty(),
                has.get(&commonest).map_or(0, |&it| it as u64),
                has.values().sum::<f64>() as u64,
            )
        };
        let Some(fold) = (0..folds).min_by_key(load) else { break };
        own.into_iter().for_each(|(label, count)| *dealt[fold].entry(label).or_default() += count);
        places.insert(key, fold);
    }
    (0..folds).map(|fold| rows.iter().map(|row| f64::from(places[&row.group] == fold)).collect()).collect()
}
