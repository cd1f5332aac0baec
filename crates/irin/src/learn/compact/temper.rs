//! What kind of problem a table poses, and the examples that suit it.

use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::sample::Sample;
use super::strip::BATCH;
use super::teacher::Teacher;

#[derive(Debug, Clone, Copy)]
pub struct Temper {
    /// How many times lower the teacher's log loss is than that of a guess from the classes' shares.
    pub ease: f32,
    /// From 0 to 1, how noisy the labels are, judged by how little confidence the teacher deserves.
    pub noise: f32,
    /// From 0 to 1, how far a row's label speaks for its neighbourhood. It is high where the forests, which
    /// remember every label, predict best.
    pub locality: f32,
}

impl Temper {
    /// For a table that has no teacher.
    pub const UNKNOWN: Self = Self { ease: 1.0, noise: 0.0, locality: 0.0 };

    /// The rows that the final rules learn from. The more the training labels can be trusted, and the more
    /// of them there are, the more of these rows are real and the less the others are disturbed.
    pub fn examples(
        self,
        cases: &Cases,
        batches: usize,
        teacher: Option<&Teacher<'_>>,
        rng: &mut ChaCha8Rng,
    ) -> Sample {
        let by_locality = |least: f32, most: f32| least + self.locality * (most - least);
        let count = cases.len() as f32;
        let real =
            (BATCH as f32 * (1.0 - self.noise) * count / (count + by_locality(6000.0, 1500.0))) as usize;
        let swapped = (by_locality(0.25, 0.12) + 0.04 * self.noise) * cases.size().powf(-0.15).min(1.5)
            / self.ease.powf(0.2);
        let hidden = 0.025 * cases.size().max(1.0).powf(-0.3);
        let rows: Vec<usize> = (0..cases.len()).collect();
        Sample::new(cases, &rows, batches, rng, |batch, rng| {
            if let Some(teacher) = teacher {
                batch.mix(cases, real, swapped, rng);
                batch.assign_bins(&cases.axes);
                batch.relabel(real, &teacher.predict(batch, 0.5 * self.noise));
            } else {
                batch.jitter(&cases.axes, 0.025, rng);
                batch.assign_bins(&cases.axes);
            }
            batch.hide(&cases.axes, hidden, rng);
        })
    }
}
