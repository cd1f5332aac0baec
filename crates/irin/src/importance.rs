//! Which attributes any base's answers depend on.

use std::borrow::Cow;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::base::Attribute;
use crate::infer::Inputs;
use crate::{Column, Result, RuleBase, Table};

/// More rows than this would not change a whole percentage by much.
const MOST_ROWS: usize = 2_000;

impl RuleBase {
    /// Each attribute's share of how far the probabilities or estimates move when one attribute's values are shuffled among
    /// the rows. The shares sum to 1, unless nothing moves. The shuffle is always the same.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn importances(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut rows: Vec<usize> = (0..table.rows()).collect();
        rows.shuffle(&mut random);
        rows.truncate(MOST_ROWS);
        let mut others = rows.clone();
        others.rotate_left(rows.len().min(1));

        let mentioned: Vec<_> = self.mentioned().collect();
        let inputs = Inputs::bind(self, table)?;
        let column = |&(position, attribute): &(usize, &Attribute)| match self.part_of(position) {
            Some(_) => Ok(Cow::Owned(inputs.exact_numbers(position))),
            None => table.column(&attribute.name).map(Cow::Borrowed),
        };
        let columns = mentioned.iter().map(column).collect::<Result<Vec<_>>>()?;
        let kept: Vec<_> = columns.iter().map(|column| column.take(&rows)).collect();
        let probabilities = |columns: Vec<Column<'_>>| {
            let names = mentioned.iter().map(|(_, attribute)| &attribute.name);
            let table = Table::new(names.zip(columns))?;
            if self.quantity().is_some() { self.estimates(&table) } else { self.probabilities(&table) }
        };
        let before = probabilities(kept.clone())?;
        let mut moves = vec![0.0; self.attributes.len()];
        for (index, &(position, _)) in mentioned.iter().enumerate() {
            let mut shuffled = kept.clone();
            shuffled[index] = columns[index].take(&others);
            let after = probabilities(shuffled)?;
            moves[position] = before.iter().zip(after).map(|(before, after)| (after - before).abs()).sum();
        }
        let total = moves.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(moves.into_iter().map(|moved| moved / total).collect())
    }
}
