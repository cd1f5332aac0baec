//! What the search learns from: batches of rows, real or made up, each with a probability for every class.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use super::axis::Axis;
use super::cases::Cases;
use super::strip::{BATCH, Strip};

pub struct Batch {
    /// The training row that each row began as.
    pub origins: Vec<usize>,
    /// For each attribute, the rows' values. NaN is missing.
    pub values: Vec<Strip>,
    pub bins: Vec<[u8; BATCH]>,
    /// For each class, its probability times the row's weight.
    pub targets: Vec<Strip>,
    /// These sum to about 1.
    pub weights: Strip,
}

impl Batch {
    /// The given training rows, with their own labels.
    pub fn of(cases: &Cases, rows: &[usize], rng: &mut ChaCha8Rng) -> Self {
        let mut batch = Self {
            origins: rows.to_vec(),
            values: vec![Strip::ZERO; cases.axes.len()],
            bins: vec![[0; BATCH]; cases.axes.len()],
            targets: vec![Strip::ZERO; cases.classes],
            weights: Strip::ZERO,
        };
        for (place, &row) in rows.iter().enumerate() {
            for (attribute, values) in batch.values.iter_mut().enumerate() {
                values.0[place] = cases.draw(row, attribute, rng);
            }
            batch.weights.0[place] = cases.weights[row] / BATCH as f32;
            batch.targets[cases.labels[row]].0[place] = batch.weights.0[place];
        }
        batch
    }

    /// Brings the bins up to date with the values.
    pub fn assign_bins(&mut self, axes: &[Axis]) {
        for ((bins, values), axis) in self.bins.iter_mut().zip(&self.values).zip(axes) {
            *bins = values.0.map(|value| axis.bin(value));
        }
    }

    /// Makes a share of the cells missing, which teaches the rules not to lean on any one attribute.
    pub fn hide(&mut self, axes: &[Axis], share: f32, rng: &mut ChaCha8Rng) {
        for ((bins, values), axis) in self.bins.iter_mut().zip(&mut self.values).zip(axes) {
            for (place, chosen) in choose(share, rng).enumerate() {
                if chosen {
                    (values.0[place], bins[place]) = (f32::NAN, axis.missing_bin());
                }
            }
        }
    }

    /// Gives each row from `first` on a share of the cells of another training row.
    pub fn mix(&mut self, cases: &Cases, first: usize, share: f32, rng: &mut ChaCha8Rng) {
        let others: [usize; BATCH] = std::array::from_fn(|_| rng.random_range(0..cases.len()));
        for (attribute, values) in self.values.iter_mut().enumerate() {
            for (place, _) in choose(share, rng).enumerate().skip(first).filter(|&(_, chosen)| chosen) {
                values.0[place] = cases.draw(others[place], attribute, rng);
            }
        }
    }

    /// Moves each number by up to a share `reach` of its scale, so that no threshold can hug one row's value.
    pub fn jitter(&mut self, axes: &[Axis], reach: f32, rng: &mut ChaCha8Rng) {
        for (values, axis) in self.values.iter_mut().zip(axes) {
            let Some(scale) = axis.scale().filter(|scale| scale.knots.len() > 1) else { continue };
            let mut bytes = [0_i8; BATCH];
            rng.fill(&mut bytes);
            for (value, byte) in values.0.iter_mut().zip(bytes) {
                let position = scale.position(*value) + f32::from(byte) * (reach * scale.end() / 128.0);
                *value = scale.at(position.clamp(0.0, scale.end())).0;
            }
        }
    }

    /// Replaces the labels of the rows from `first` on with these probabilities.
    pub fn relabel(&mut self, first: usize, probabilities: &[Strip]) {
        for (targets, probabilities) in self.targets.iter_mut().zip(probabilities) {
            for place in first..BATCH {
                targets.0[place] = probabilities.0[place] * self.weights.0[place];
            }
        }
    }
}

/// For each row of a batch, true with the given chance.
fn choose(chance: f32, rng: &mut ChaCha8Rng) -> impl Iterator<Item = bool> + use<> {
    let mut bytes = [0_u8; BATCH];
    rng.fill(&mut bytes);
    bytes.into_iter().map(move |byte| f32::from(byte) + 0.5 < chance * 256.0)
}

pub struct Sample {
    pub batches: Vec<Batch>,
}

impl Sample {
    /// Deals `rows` into batches, and lets `prepare` change each and assign its bins.
    pub fn new(
        cases: &Cases,
        rows: &[usize],
        batches: usize,
        rng: &mut ChaCha8Rng,
        prepare: impl Fn(&mut Batch, &mut ChaCha8Rng) + Sync,
    ) -> Self {
        let (dealt, seed) = (deal(rows, batches, rng), rng.random::<u64>());
        let batches = dealt.par_chunks(BATCH).enumerate().map(|(index, rows)| {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index as u64);
            let mut batch = Batch::of(cases, rows, rng);
            prepare(&mut batch, rng);
            batch
        });
        Self { batches: batches.collect() }
    }

    /// The `index`th run of up to `length` batches, going round as often as needed.
    pub fn window(&self, index: usize, length: usize) -> Vec<&Batch> {
        let length = length.min(self.batches.len());
        self.batches.iter().cycle().skip(index * length % self.batches.len()).take(length).collect()
    }

    pub fn classes(&self) -> usize {
        self.batches[0].targets.len()
    }

    pub fn class_shares(&self) -> Vec<f32> {
        let total = |class: usize| self.batches.iter().flat_map(|batch| batch.targets[class].0).sum::<f32>();
        (0..self.classes()).map(|class| total(class) / self.batches.len() as f32).collect()
    }
}

/// The rows in one random order after another, for `batches` batches, so that each appears equally often.
fn deal(rows: &[usize], batches: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let (mut pack, mut dealt) = (rows.to_vec(), Vec::new());
    while dealt.len() < batches * BATCH {
        pack.shuffle(rng);
        dealt.extend_from_slice(&pack);
    }
    dealt.truncate(batches * BATCH);
    dealt
}
