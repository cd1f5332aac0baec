//! One unknown's beliefs in every draw, under the model that [`Draws`](crate::assessment::Draws) states.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::assessment::judgement::nearest_grades;
use crate::assessment::unknown::{Kind, Unknown};

/// Which draws are taken for one alternative.
pub(super) struct Design {
    pub count: usize,
    pub seed: u64,
    /// Where every case is taken once, the number of draws for which each unknown stays at one vertex.
    pub strides: Option<Vec<usize>>,
}

/// Random numbers that depend on `names`, so that reordering a file changes no draw.
fn generator(seed: u64, names: &[&str]) -> ChaCha8Rng {
    // FNV-1a, since the standard library's hash may change between versions.
    let bytes = names.iter().flat_map(|name| name.bytes().chain([0xff]));
    let hash = bytes
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..16].copy_from_slice(&hash.to_le_bytes());
    ChaCha8Rng::from_seed(key)
}

fn below(generator: &mut ChaCha8Rng, count: usize) -> usize {
    ((u64::from(generator.next_u32()) * count as u64) >> 32) as usize
}

fn fraction(generator: &mut ChaCha8Rng) -> f64 {
    (f64::from(generator.next_u32()) + 0.5) / 2_f64.powi(32)
}

/// Pairs each of the `void` draws with one of the `valid` ones, if there are any.
pub(super) fn replacements(
    void: &[usize],
    valid: &[usize],
    seed: u64,
    alternative: &str,
) -> Vec<(usize, usize)> {
    let mut generator = generator(seed, &[alternative]);
    void.iter().filter_map(|&draw| Some((draw, *valid.get(below(&mut generator, valid.len()))?))).collect()
}

impl Design {
    /// Writes a row of draws for each grade. The unknown is at `position` among its alternative's.
    pub fn draw(&self, unknown: &Unknown, position: usize, names: &[&str], beliefs: &mut [f64]) {
        let (count, mut generator) = (self.count, generator(self.seed, names));
        beliefs.chunks_exact_mut(count).enumerate().for_each(|(grade, row)| row.fill(unknown.base(grade)));
        match &unknown.kind {
            Kind::Measurement { ends: [lower, upper], references, .. } => {
                for draw in 0..count {
                    let fraction = fraction(&mut generator);
                    for (grade, belief) in
                        nearest_grades(references, lower * (1.0 - fraction) + upper * fraction)
                    {
                        beliefs[grade * count + draw] = belief;
                    }
                }
            }
            Kind::Beliefs { lower, upper, spare, grades } => {
                let stride = self.strides.as_ref().map(|strides| strides[position]);
                let mut rises = if unknown.is_discrete() { Vec::new() } else { vec![0.0; lower.len()] };
                for draw in 0..count {
                    let mut gap = *spare;
                    if !rises.is_empty() {
                        for (grade, rise) in rises.iter_mut().enumerate() {
                            *rise = (upper[grade] - lower[grade]) * fraction(&mut generator);
                        }
                        let sum: f64 = rises.iter().sum();
                        let kept = (gap / sum).min(1.0);
                        rises
                            .iter()
                            .enumerate()
                            .for_each(|(grade, rise)| beliefs[grade * count + draw] += kept * rise);
                        gap = (gap - sum).max(0.0);
                    }
                    let vertex = match stride {
                        Some(stride) => draw / stride % grades.len(),
                        None => below(&mut generator, grades.len()),
                    };
                    beliefs[(grades.start + vertex) * count + draw] += gap;
                }
            }
        }
    }
}
