use irin_evidence::{Bounds, Error, IntervalEvidence};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::support::{Case, assert_close, flat, known_answers, numbers, rng};

/// The lower and the upper bounds on the beliefs, then the ignorance.
fn ends(bounds: &Bounds) -> [Vec<f64>; 2] {
    [
        [&bounds.lower[..], &[bounds.ignorance.lower]].concat(),
        [&bounds.upper[..], &[bounds.ignorance.upper]].concat(),
    ]
}

#[test]
fn bounds_equal_those_from_exhaustive_enumeration() {
    for known in known_answers("interval_er") {
        let [lower, upper, weights] = ["lower", "upper", "weights"].map(|key| numbers(&known[key]));
        for (key, complete) in [("incomplete", false), ("complete", true)] {
            let evidence = IntervalEvidence::new(&lower, &upper, &weights, None, complete);
            assert_eq!(evidence.is_err(), known[key].is_null(), "{} {key}", known["name"]);
            if let Ok(bounds) = evidence.map(|evidence| evidence.bounds()) {
                assert!(bounds.exact && bounds.ignorance.exact, "{} {key}: {bounds:?}", known["name"]);
                assert_close(&bounds.lower, &numbers(&known[key]["lower"]), 1e-10);
                assert_close(&bounds.upper, &numbers(&known[key]["upper"]), 1e-10);
                assert_close(
                    &[bounds.ignorance.lower, bounds.ignorance.upper],
                    &numbers(&known[key]["ignorance"]),
                    1e-10,
                );
            }
        }
    }
}

struct Intervals {
    case: Case,
    lower: Vec<f64>,
    upper: Vec<f64>,
    complete: bool,
}

impl Intervals {
    fn random(rng: &mut ChaCha8Rng, pieces: usize, grades: usize, reach: f64, complete: bool) -> Self {
        let mut case = Case::random(rng, pieces, grades);
        if complete {
            case = case.completing(&(0..pieces).collect::<Vec<_>>());
        }
        let mut moved = |sign: f64| {
            case.beliefs
                .iter()
                .map(|belief| (belief + sign * rng.random_range(0.0..reach)).clamp(0.0, 1.0))
                .collect()
        };
        Self { lower: moved(-1.0), upper: moved(1.0), case, complete }
    }

    fn normalised(mut self) -> Self {
        let total: f64 = self.case.weights.iter().sum();
        self.case.weights.iter_mut().for_each(|weight| *weight /= total);
        self.case.reliabilities = None;
        self
    }

    fn evidence(&self) -> IntervalEvidence {
        let Case { weights, reliabilities, .. } = &self.case;
        IntervalEvidence::new(&self.lower, &self.upper, weights, reliabilities.as_deref(), self.complete)
            .unwrap()
    }

    /// The best value of `score` found by moving pieces to random vertices, and keeping each move that helps.
    fn climb(&self, rng: &mut ChaCha8Rng, score: impl Fn(&[f64]) -> f64) -> f64 {
        let (mut case, grades) = (self.case.clone(), self.case.grades());
        let mut best = score(&flat(&case.combine()));
        let mut order: Vec<usize> = (0..grades + usize::from(!self.complete)).collect();
        for step in 0..60 * case.weights.len() {
            let (start, mut moved) = (step % case.weights.len() * grades, case.clone());
            let row = &mut moved.beliefs[start..][..grades];
            row.copy_from_slice(&self.lower[start..][..grades]);
            order.shuffle(rng);
            for &grade in order.iter().take_while(|&&grade| grade < grades) {
                row[grade] =
                    self.upper[start + grade].min(row[grade] + (1.0 - row.iter().sum::<f64>()).max(0.0));
            }
            let value = moved.evidence().unwrap().combine().map_or(f64::MIN, |result| score(&flat(&result)));
            if value >= best {
                (case, best) = (moved, value);
            }
        }
        best
    }
}

#[test]
fn no_search_escapes_the_bounds() {
    let shapes = [(3, 3), (4, 4), (9, 2), (8, 3), (7, 5), (14, 3), (3, 16)];
    for (seed, (pieces, grades)) in shapes.repeat(4).into_iter().enumerate() {
        let mut rng = rng(seed as u64);
        let mut intervals = Intervals::random(&mut rng, pieces, grades, [0.05, 0.3][seed % 2], seed % 3 == 0);
        match seed / shapes.len() {
            0 => intervals = intervals.normalised(),
            1 => (intervals.case.weights[0], intervals.case.reliabilities) = (1.0, None),
            2 => intervals.case.weights.iter_mut().for_each(|weight| *weight *= 1e-12),
            _ => {}
        }
        let evidence = intervals.evidence();
        let [lower, upper] = ends(&evidence.bounds());
        for share in [0, grades - 1, grades] {
            assert!(intervals.climb(&mut rng, |result| result[share]) <= upper[share] + 1e-12, "seed {seed}");
            assert!(
                -intervals.climb(&mut rng, |result| -result[share]) >= lower[share] - 1e-12,
                "seed {seed}"
            );
        }

        let values: Vec<f64> = (0..=grades).map(|_| rng.random_range(-5.0..5.0)).collect();
        let range = evidence.expected(&values[..grades], values[grades]).unwrap();
        let mean =
            |result: &[f64]| result.iter().zip(&values).map(|(share, value)| share * value).sum::<f64>();
        let reached = [-intervals.climb(&mut rng, |result| -mean(result)), intervals.climb(&mut rng, mean)];
        assert!(range.lower - 1e-11 <= reached[0] && reached[1] <= range.upper + 1e-11, "seed {seed}");
        if pieces == 3 && grades == 3 {
            assert!(range.exact);
            assert_close(&[range.lower, range.upper], &reached, 1e-9);
        }
    }
}

#[test]
fn two_grades_are_exact_for_any_number_of_pieces() {
    let intervals = Intervals::random(&mut rng(5), 60, 2, 0.2, false).normalised();
    let bounds = intervals.evidence().bounds();
    assert!(bounds.exact && bounds.slack == 0.0);
    assert_close(&[intervals.climb(&mut rng(6), |result| result[0])], &bounds.upper[..1], 1e-12);
}

#[test]
fn outer_bounds_are_tight_and_say_that_they_are_outer() {
    for (pieces, grades, reach, complete) in
        [(30, 8, 0.4, true), (30, 8, 0.4, false), (30, 16, 0.05, false), (1_000, 4, 0.1, false)]
    {
        let bounds =
            Intervals::random(&mut rng(7), pieces, grades, reach, complete).normalised().evidence().bounds();
        assert!(!bounds.exact && 0.0 < bounds.slack && bounds.slack < 0.005, "{bounds:?}");
    }
}

#[test]
fn intervals_that_reach_total_conflict_bound_the_rest() {
    let evidence = IntervalEvidence::new(&[1.0, 0.0, 0.0, 0.0], &[1.0, 0.0, 1.0, 1.0], &[1.0; 2], None, true);
    assert_eq!(ends(&evidence.unwrap().bounds()), [[1.0, 0.0, 0.0]; 2]);
}

#[test]
fn ignorance_can_reach_zero_though_completing_every_piece_is_total_conflict() {
    let evidence =
        IntervalEvidence::new(&[0.2, 0.0, 0.0, 0.2], &[1.0, 0.0, 0.0, 1.0], &[1.0; 2], None, false);
    assert_eq!(evidence.unwrap().bounds().ignorance.lower, 0.0);
}

#[test]
fn each_fault_names_its_piece() {
    let fault = |lower: [f64; 2], upper: [f64; 2], complete| {
        let [lower, upper] = [lower, upper].map(|row| [[1.0, 0.0], row].concat());
        IntervalEvidence::new(&lower, &upper, &[1.0; 2], None, complete).unwrap_err()
    };
    assert!(matches!(fault([0.1, 0.5], [0.2, 0.4], false), Error::Interval { piece: 1, grade: 1, .. }));
    assert!(matches!(fault([0.1, 0.1], [0.2, f64::NAN], false), Error::Belief { piece: 1, grade: 1, .. }));
    assert!(matches!(fault([0.6, 0.6], [0.7, 0.7], false), Error::BeliefSum { piece: 1, .. }));
    assert!(matches!(fault([0.1, 0.1], [0.2, 0.2], true), Error::Incomplete { piece: 1, .. }));
    assert_eq!(fault([0.0, 0.5], [0.0, 1.0], true), Error::TotalConflict { piece: 1 });
}

/// Every vertex of one piece's feasible beliefs, in tenths, found by trying every whole point.
fn vertices_in_tenths(lower: &[i32], upper: &[i32], complete: bool) -> Vec<Vec<f64>> {
    let mut points = vec![Vec::new()];
    for (&lower, &upper) in lower.iter().zip(upper) {
        points = points
            .iter()
            .flat_map(|point| (lower..=upper).map(move |next| [&point[..], &[next]].concat()))
            .collect();
    }
    points.retain(|point| {
        let inside = (0..point.len())
            .filter(|&grade| lower[grade] < point[grade] && point[grade] < upper[grade])
            .count();
        let sum: i32 = point.iter().sum();
        (sum == 10 && inside <= 1) || (sum < 10 && inside == 0 && !complete)
    });
    points.iter().map(|point| tenths(point)).collect()
}

fn tenths(values: &[i32]) -> Vec<f64> {
    values.iter().map(|&value| f64::from(value) / 10.0).collect()
}

#[test]
fn round_numbers_zeros_and_full_weights_give_the_enumerated_bounds() {
    for seed in 0..400 {
        let mut rng = rng(seed);
        let (pieces, grades, complete) =
            (rng.random_range(1..=5), rng.random_range(2..=4), rng.random_bool(0.4));
        let lower: Vec<i32> = (0..pieces * grades).map(|_| rng.random_range(-2..=3).max(0)).collect();
        let upper: Vec<i32> =
            lower.iter().map(|lower| (lower + rng.random_range(-2..=9).max(0)).min(10)).collect();
        let mut fractions =
            || (0..pieces).map(|_| [0.0, 0.1, 0.5, 0.9, 0.9, 1.0][rng.random_range(0..6)]).collect();
        let mut case = Case {
            beliefs: Vec::new(),
            weights: fractions(),
            reliabilities: (seed % 2 == 0).then(fractions),
        };
        let rows: Vec<_> = lower
            .chunks(grades)
            .zip(upper.chunks(grades))
            .map(|(lower, upper)| vertices_in_tenths(lower, upper, complete))
            .collect();
        let combinations: usize = rows.iter().map(Vec::len).product();
        if combinations > 20_000 {
            continue;
        }

        let (mut least, mut most) = (vec![f64::MAX; grades + 1], vec![f64::MIN; grades + 1]);
        for mut choice in 0..combinations {
            case.beliefs.clear();
            for row in &rows {
                case.beliefs.extend(&row[choice % row.len()]);
                choice /= row.len();
            }
            let Ok(result) = case.evidence().and_then(|evidence| evidence.combine()) else { continue };
            for (share, value) in flat(&result).into_iter().enumerate() {
                (least[share], most[share]) = (least[share].min(value), most[share].max(value));
            }
        }
        let evidence = IntervalEvidence::new(
            &tenths(&lower),
            &tenths(&upper),
            &case.weights,
            case.reliabilities.as_deref(),
            complete,
        );
        assert_eq!(evidence.is_ok(), least[0] <= most[0], "seed {seed}: {evidence:?}");
        if let Ok(bounds) = evidence.map(|evidence| evidence.bounds()) {
            assert!(bounds.exact && bounds.ignorance.exact, "seed {seed}");
            assert_close(&ends(&bounds).concat(), &[least, most].concat(), 1e-10);
        }
    }
}
