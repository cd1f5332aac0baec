//! Random cases, known answers, and a naive combination to compare with.

use irin_evidence::assessment::{Assessment, Document};
use irin_evidence::{Combined, Evidence};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Case {
    pub beliefs: Vec<f64>,
    pub weights: Vec<f64>,
    pub reliabilities: Option<Vec<f64>>,
}

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Positive beliefs that leave some ignorance.
pub fn random_beliefs(rng: &mut ChaCha8Rng, grades: usize) -> Vec<f64> {
    let shares: Vec<f64> = (0..=grades).map(|_| rng.random_range(0.1..1.0_f64).powi(2)).collect();
    let total: f64 = shares.iter().sum();
    shares[..grades].iter().map(|share| share / total).collect()
}

impl Case {
    pub fn random(rng: &mut ChaCha8Rng, pieces: usize, grades: usize) -> Self {
        let beliefs = (0..pieces).flat_map(|_| random_beliefs(rng, grades)).collect();
        let has_reliabilities = rng.random_bool(0.5);
        let mut fractions = || (0..pieces).map(|_| rng.random_range(0.02..0.98)).collect();
        Self { beliefs, weights: fractions(), reliabilities: has_reliabilities.then(fractions) }
    }

    /// Seeded cases of up to `pieces` pieces and 2 to 5 grades.
    pub fn many(count: u64, pieces: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |seed| {
            let mut rng = rng(seed);
            let (pieces, grades) = (rng.random_range(1..=pieces), rng.random_range(2..=5));
            Self::random(&mut rng, pieces, grades)
        })
    }

    pub fn from_json(case: &Value) -> Self {
        Self {
            beliefs: numbers(&case["beliefs"]),
            weights: numbers(&case["weights"]),
            reliabilities: case.get("reliabilities").map(numbers),
        }
    }

    pub fn grades(&self) -> usize {
        self.beliefs.len() / self.weights.len()
    }

    pub fn evidence(&self) -> irin_evidence::Result<Evidence<'_>> {
        Evidence::new(&self.beliefs, &self.weights, self.reliabilities.as_deref())
    }

    pub fn combine(&self) -> Combined {
        self.evidence().unwrap().combine().unwrap()
    }

    /// The case with these pieces' ignorance shared out in proportion to their beliefs.
    pub fn completing(&self, pieces: &[usize]) -> Self {
        let (mut case, grades) = (self.clone(), self.grades());
        for piece in pieces {
            let row = &mut case.beliefs[piece * grades..][..grades];
            let sum: f64 = row.iter().sum();
            row.iter_mut()
                .for_each(|belief| *belief = if sum > 0.0 { *belief / sum } else { 1.0 / grades as f64 });
        }
        case
    }

    /// The analytical ER formula as published, on effective weights: the beliefs, then the ignorance.
    pub fn naive(&self) -> Vec<f64> {
        let grades = self.grades();
        let (mut products, mut free, mut residue) = (vec![1.0; grades], 1.0, 1.0);
        for (piece, row) in self.beliefs.chunks(grades).enumerate() {
            let given = self.weights[piece];
            let weight = self.reliabilities.as_ref().map_or(given, |all| given / (1.0 + given - all[piece]));
            let unassigned = 1.0 - weight * row.iter().sum::<f64>();
            products
                .iter_mut()
                .zip(row)
                .for_each(|(product, belief)| *product *= weight * belief + unassigned);
            free *= unassigned;
            residue *= 1.0 - weight;
        }
        let total = products.iter().sum::<f64>() - (grades - 1) as f64 * free - residue;
        products
            .iter()
            .map(|product| product - free)
            .chain([free - residue])
            .map(|mass| mass / total)
            .collect()
    }
}

/// The beliefs, then the ignorance.
pub fn flat(result: &Combined) -> Vec<f64> {
    result.beliefs.iter().copied().chain([result.ignorance]).collect()
}

/// Every number in a nest of JSON lists, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

/// The cases in a file of known answers.
pub fn known_answers(name: &str) -> Vec<Value> {
    let text =
        std::fs::read_to_string(format!("{}/../../vectors/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    serde_json::from_str::<Value>(&text).unwrap()["cases"].as_array().unwrap().clone()
}

/// Asserts agreement to `tolerance`, relative to the largest expected value where that is above 1.
#[track_caller]
pub fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    let scale = expected.iter().fold(1.0_f64, |scale, value| scale.max(value.abs()));
    let close = got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() <= tolerance * scale);
    assert!(close && got.len() == expected.len(), "got {got:?}\nexpected {expected:?}");
}

/// Every subset of `0..count`.
pub fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1_u32 << count).map(move |bits| (0..count).filter(|item| bits >> item & 1 == 1).collect())
}

pub const FIXTURE: &str = include_str!("../fixtures/format-1.toml");

pub fn assessment(text: &str) -> Assessment {
    Document::parse(text).unwrap().into_assessment()
}
