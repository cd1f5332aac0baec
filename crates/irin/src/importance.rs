//! Which attributes any base's answers depend on.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::{Result, RuleBase, Table};

/// More rows than this would not change a whole percentage by much.
const MOST_ROWS: usize = 2_000;

impl RuleBase {
    /// Each attribute's share of how far the probabilities move when one attribute's values are shuffled among
    /// the rows. The shares sum to 1, unless nothing moves. The shuffle is always the same.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn importances(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut rows: Vec<usize> = (0..table.rows()).collect();
        rows.shuffle(&mut random);
        rows.truncate(MOST_ROWS);
        let kept = table.take(&rows);
        rows.rotate_left(table.rows().min(1));
        let (shuffled, before) = (table.take(&rows), self.probabilities(&kept)?);

        let mut moves = vec![0.0; self.attributes.len()];
        for (position, attribute) in self.mentioned() {
            let columns = kept.names().iter().enumerate().map(|(column, name)| {
                (name, if *name == attribute.name { &shuffled } else { &kept }.columns()[column].clone())
            });
            let after = self.probabilities(&Table::new(columns)?)?;
            moves[position] = before.iter().zip(after).map(|(before, after)| (after - before).abs()).sum();
        }
        let total = moves.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(moves.into_iter().map(|moved| moved / total).collect())
    }
}
