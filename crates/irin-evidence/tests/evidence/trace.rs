use crate::support::{Case, assert_close, known_answers, numbers, random_beliefs, rng};

#[test]
fn traces_match_90_digit_arithmetic() {
    for known in ["er_algorithm", "er_rule"].into_iter().flat_map(known_answers) {
        if known["status"] == "ok" {
            let trace = Case::from_json(&known).evidence().unwrap().trace().unwrap();
            assert_close(&trace.d_weight, &numbers(&known["d_weight"]), 1e-12);
            assert_close(&trace.d_ignorance, &numbers(&known["d_ignorance_paper"]), 1e-12);
            assert_close(&trace.contribution, &numbers(&known["ctr"]), 1e-12);
            assert_close(&trace.slope, &numbers(&known["d_ignorance_feasible"]), 1e-12);
        }
    }
}

#[test]
fn the_drop_is_what_completing_the_piece_does() {
    for mut case in Case::many(200, 8) {
        let grades = case.grades();
        if case.weights.len() == 3 {
            case.beliefs[..grades].fill(0.0);
        }
        let trace = case.evidence().unwrap().trace().unwrap();
        let drop = |piece| case.naive()[grades] - case.completing(&[piece]).naive()[grades];
        assert_close(&trace.drop, &(0..case.weights.len()).map(drop).collect::<Vec<_>>(), 1e-12);
        assert!(trace.ranking().is_sorted_by_key(|&piece| -trace.drop[piece]));
        assert!(
            trace.d_ignorance.iter().zip(&trace.slope).all(|(paper, slope)| 0.0 <= *paper && paper <= slope)
        );
    }
}

#[test]
fn a_lone_piece_has_slope_one_where_the_paper_has_less() {
    let case = Case { beliefs: vec![0.5, 0.2], weights: vec![0.4], reliabilities: None };
    let trace = case.evidence().unwrap().trace().unwrap();
    assert_close(&[trace.slope[0], trace.d_ignorance[0], trace.drop[0]], &[1.0, 0.7, 0.3], 1e-14);
}

#[test]
fn a_completion_into_total_conflict_drops_nothing() {
    let case = Case { beliefs: vec![1.0, 0.0, 0.0, 0.5], weights: vec![1.0; 2], reliabilities: None };
    assert_eq!(case.evidence().unwrap().trace().unwrap().drop, [0.0, 0.0]);
}

#[test]
fn a_hundred_thousand_equal_pieces_match_the_closed_form() {
    const PIECES: usize = 100_000;
    let (weight, beliefs) = (1.0 / PIECES as f64, [0.5, 0.25, 0.125]);
    // The ignorance with `complete` pieces completed, from logarithms of the published products.
    let ignorance = |complete: f64| {
        let log = |given: f64, completed: f64| {
            let log = |share: f64| (weight * share / (1.0 - weight)).ln_1p();
            (PIECES as f64 - complete) * log(given + 0.125) + complete * log(completed)
        };
        let free = log(0.0, 0.0).exp();
        let committed: f64 = beliefs.iter().map(|&belief| log(belief, belief / 0.875).exp() - free).sum();
        (free - 1.0) / (committed + free - 1.0)
    };
    let case = Case { beliefs: beliefs.repeat(PIECES), weights: vec![weight; PIECES], reliabilities: None };
    let trace = case.evidence().unwrap().trace().unwrap();
    assert_close(&[trace.combined.ignorance], &[ignorance(0.0)], 1e-11);
    let drop = ignorance(0.0) - ignorance(1.0);
    assert!(trace.drop.iter().all(|got| (got / drop - 1.0).abs() < 1e-8), "{} and {drop}", trace.drop[0]);
}

#[test]
fn thousands_of_heavy_pieces_have_finite_traces() {
    let mut rng = rng(1);
    let beliefs = (0..5_000).flat_map(|_| random_beliefs(&mut rng, 3)).collect();
    let case = Case { beliefs, weights: vec![0.99; 5_000], reliabilities: None };
    let trace = case.evidence().unwrap().trace().unwrap();
    assert!([trace.contribution, trace.slope, trace.drop].concat().iter().all(|value| value.is_finite()));
}
