//! The speed of combining, tracing, bounding and planning: `cargo bench --workspace --bench evidence`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use irin_evidence::{Batch, Evidence, IntervalEvidence, Result};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const GRADES: usize = 5;

/// The least time of as many runs as fit in half a second, in seconds.
fn seconds<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(500) {
        let run = Instant::now();
        black_box(work()?);
        least = least.min(run.elapsed());
    }
    Ok(least.as_secs_f64())
}

fn beliefs(pieces: usize) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let row = |_| {
        let shares: [f64; GRADES + 1] = std::array::from_fn(|_| rng.random());
        let total: f64 = shares.iter().sum();
        shares.into_iter().take(GRADES).map(move |share| share / total)
    };
    (0..pieces).flat_map(row).collect()
}

fn equal_weights(pieces: usize) -> Vec<f64> {
    vec![1.0 / pieces as f64; pieces]
}

fn combining() -> Result<()> {
    const CASES: usize = 1_000_000;
    let (beliefs, weights) = (beliefs(5 * CASES), equal_weights(5));
    let (mut combined, mut ignorance) = (vec![0.0; CASES * GRADES], vec![0.0; CASES]);
    let singly = seconds(|| {
        let mut cases = beliefs.chunks(5 * GRADES).zip(combined.chunks_mut(GRADES));
        cases.try_for_each(|(case, combined)| {
            Evidence::new(case, &weights, None)?.combine_into(combined).map(drop)
        })
    })?;
    println!("5 pieces, checked and combined singly: {:.1} ns", singly * 1e9 / CASES as f64);
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
        let batch = Batch::new(&beliefs, [CASES, 5, GRADES], &weights, None)?;
        let time = pool.install(|| seconds(|| batch.combine_into(&mut combined, &mut ignorance)))?;
        println!("5 pieces, in a batch on {threads} thread(s): {:.1} ns a case", time * 1e9 / CASES as f64);
    }
    Ok(())
}

fn main() -> Result<()> {
    combining()?;
    for pieces in [10_000, 100_000, 1_000_000] {
        let (beliefs, weights) = (beliefs(pieces), equal_weights(pieces));
        let evidence = Evidence::new(&beliefs, &weights, None)?;
        let [combine, trace] =
            [seconds(|| evidence.combine())?, seconds(|| evidence.trace())?].map(|time| time * 1e3);
        println!("{pieces} pieces: combined in {combine:.2} ms, traced in {trace:.2} ms");
    }
    for pieces in [5, 30, 1_000] {
        let [lower, upper] = [-0.1, 0.1].map(|reach| {
            beliefs(pieces).iter().map(|belief| (belief + reach).clamp(0.0, 1.0)).collect::<Vec<_>>()
        });
        let evidence = IntervalEvidence::new(&lower, &upper, &equal_weights(pieces), None, false)?;
        let (time, slack) = (seconds(|| Ok(evidence.bounds()))? * 1e3, evidence.bounds().slack);
        println!("{pieces} pieces to within 0.1: bounded in {time:.1} ms, with slack at most {slack:.1e}");
    }
    for pieces in [12, 20, 100_000] {
        let (beliefs, weights, costs) = (beliefs(pieces), equal_weights(pieces), vec![1.0; pieces]);
        let evidence = Evidence::new(&beliefs, &weights, None)?;
        let plan = || evidence.plan(&costs, pieces as f64 / 2.0);
        println!(
            "{pieces} pieces, budget for half: planned in {:.1} ms, exact {}",
            seconds(plan)? * 1e3,
            plan()?.exact
        );
    }
    Ok(())
}
