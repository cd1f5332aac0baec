use irin::{Column, Dataset, RuleBase, Table, Target};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

/// Three classes, decided by `size` and `colour` with a little noise. `noise` tells nothing.
pub fn fruit(rows: usize, seed: u64) -> Dataset<'static> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let classes: Vec<usize> = (0..rows).map(|row| row % 3).collect();
    let size: Vec<f64> =
        classes.iter().map(|&it| [20.0, 80.0, 80.0][it] + rng.random_range(-25.0..25.0)).collect();
    let noise: Vec<f64> =
        classes.iter().map(|_| if rng.random_bool(0.1) { f64::NAN } else { rng.random() }).collect();
    let table = Table::new([
        ("size", Column::numbers(size)),
        ("noise", Column::intervals(noise.clone(), noise.iter().map(|it| it + 0.1).collect::<Vec<_>>())),
        ("colour", Column::categories(classes.iter().map(|&it| Some(["red", "red", "yellow"][it])))),
    ]);
    let labels = classes.iter().map(|&it| ["cherry", "apple", "lemon"][it]);
    Dataset::new(table.unwrap(), "fruit", Target::classes(labels)).unwrap()
}

pub fn accuracy(base: &RuleBase, data: &Dataset<'_>) -> f64 {
    irin::evaluate::score(base, data).unwrap().scores.accuracy
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
