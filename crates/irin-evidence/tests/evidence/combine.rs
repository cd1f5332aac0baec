use irin_evidence::{Accumulator, Error, Evidence};

use crate::support::{Case, assert_close, flat, known_answers, numbers};

#[test]
fn results_and_gradients_match_90_digit_arithmetic() {
    for known in ["er_algorithm", "er_rule"].into_iter().flat_map(known_answers) {
        let case = Case::from_json(&known);
        match (known["status"].as_str().unwrap(), case.evidence().and_then(|evidence| evidence.combine())) {
            ("ok", Ok(result)) => {
                assert_close(&result.beliefs, &numbers(&known["combined"]), 1e-13);
                assert_close(&[result.ignorance], &numbers(&known["ignorance"]), 1e-13);
                let gradient = case.evidence().unwrap().gradient(&vec![0.0; case.grades()], 1.0).unwrap();
                assert_close(&gradient.d_weight, &numbers(&known["d_weight"]), 1e-12);
                assert_close(&gradient.d_ignorance, &numbers(&known["d_ignorance_paper"]), 1e-12);
                let expected = known.get("d_reliability").map(numbers).unwrap_or_default();
                assert_close(&gradient.d_reliability.unwrap_or_default(), &expected, 1e-12);
            }
            ("no_evidence", Err(Error::NoEvidence { .. }))
            | ("total_conflict", Err(Error::TotalConflict { .. }))
            | ("undefined_weight", Err(Error::UndefinedWeight { .. })) => {}
            (status, got) => panic!("{}: expected {status}, got {got:?}", known["name"]),
        }
    }
}

#[test]
fn results_match_the_published_formula_and_sum_to_one() {
    for case in Case::many(300, 12) {
        let result = flat(&case.combine());
        assert_close(&result, &case.naive(), 1e-12);
        assert_close(&[result.iter().sum()], &[1.0], 1e-14);
    }
}

#[test]
fn the_order_of_evidence_does_not_matter() {
    for case in Case::many(60, 400) {
        let mut turned = case.clone();
        let shift = case.weights.len() / 2;
        turned.beliefs.rotate_left(shift * case.grades());
        turned.weights.rotate_left(shift);
        turned.reliabilities.iter_mut().for_each(|all| all.rotate_left(shift));
        assert_close(&flat(&turned.combine()), &flat(&case.combine()), 1e-13);
    }
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f64 = 1e-6;
    for case in Case::many(100, 6) {
        let grades = case.grades();
        let by_result: Vec<f64> = (0..=grades).map(|index| (index as f64 * 2.3).sin()).collect();
        let slopes = |count: usize, input: fn(&mut Case) -> &mut Vec<f64>| -> Vec<f64> {
            let value = |index: usize, step: f64| {
                let mut moved = case.clone();
                input(&mut moved)[index] += step;
                moved.naive().iter().zip(&by_result).map(|(result, by)| result * by).sum::<f64>()
            };
            (0..count).map(|index| (value(index, STEP) - value(index, -STEP)) / (2.0 * STEP)).collect()
        };
        let gradient = case.evidence().unwrap().gradient(&by_result[..grades], by_result[grades]).unwrap();

        assert_close(&gradient.d_weight, &slopes(case.weights.len(), |case| &mut case.weights), 1e-7);
        if let Some(got) = &gradient.d_reliability {
            assert_close(got, &slopes(got.len(), |case| case.reliabilities.as_mut().unwrap()), 1e-7);
        }
        let traded = |index: usize| gradient.d_beliefs[index] - gradient.d_ignorance[index / grades];
        let got: Vec<f64> = (0..case.beliefs.len()).map(traded).collect();
        assert_close(&got, &slopes(got.len(), |case| &mut case.beliefs), 1e-7);
    }
}

#[test]
fn a_grade_recovers_from_a_thousand_heavy_pieces_against_it() {
    let beliefs = [[1.0, 0.0].repeat(1024), [0.0, 1.0].repeat(1024)].concat();
    let case = Case { beliefs, weights: vec![0.9; 2048], reliabilities: None };
    assert_close(&flat(&case.combine()), &[0.5, 0.5, 0.0], 1e-12);
}

#[test]
fn the_smallest_weights_still_count() {
    let case = Case { beliefs: vec![1.0, 0.0, 0.0, 0.5], weights: vec![5e-324; 2], reliabilities: None };
    assert_close(&flat(&case.combine()), &[0.5, 0.25, 0.25], 1e-15);
}

#[test]
fn an_accumulator_agrees_with_the_published_formula() {
    for case in Case::many(20, 8) {
        let mut accumulator = Accumulator::new(case.grades());
        let mut result = vec![0.0; case.grades()];
        accumulator.push(&result, 1.0, 0.5, 0.5);
        accumulator.clear();
        assert_eq!(accumulator.finish(&mut result), None);
        let reliabilities = case.reliabilities.as_ref().unwrap_or(&case.weights);
        for (piece, row) in case.beliefs.chunks(case.grades()).enumerate() {
            accumulator.push(row, 1.0 - row.iter().sum::<f64>(), case.weights[piece], reliabilities[piece]);
        }
        let ignorance = accumulator.finish(&mut result).unwrap();
        result.push(ignorance);
        assert_close(&result, &case.naive(), 1e-12);
    }
}

#[test]
fn each_fault_names_its_piece() {
    let fault = |beliefs: &[f64], weights: &[f64], reliabilities: Option<&[f64]>| {
        Evidence::new(beliefs, weights, reliabilities).and_then(|evidence| evidence.combine()).unwrap_err()
    };
    let (fine, halves) = ([0.5; 4], [0.5; 2]);
    assert_eq!(fault(&[], &[], None), Error::Empty);
    assert_eq!(fault(&fine[..3], &halves, None), Error::Ragged { beliefs: 3, pieces: 2 });
    assert!(matches!(fault(&fine, &halves, Some(&[0.5])), Error::Shape { expected: 2, got: 1, .. }));
    for bad in [-0.1, 1.1, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            fault(&[0.5, 0.5, bad, 0.0], &halves, None),
            Error::Belief { piece: 1, grade: 0, .. }
        ));
        assert!(matches!(fault(&fine, &[0.5, bad], None), Error::Weight { piece: 1, .. }));
        assert!(matches!(fault(&fine, &halves, Some(&[0.5, bad])), Error::Reliability { piece: 1, .. }));
    }
    assert!(matches!(fault(&[0.5, 0.5, 0.5, 0.5 + 2e-9], &halves, None), Error::BeliefSum { piece: 1, .. }));
    assert!(Evidence::new(&[0.5, 0.5 + 5e-10], &[1.0], None).is_ok());
    assert_eq!(fault(&fine, &[0.5, 0.0], Some(&[0.5, 1.0])), Error::UndefinedWeight { piece: 1 });
    assert_eq!(fault(&fine, &[0.0, 0.0], None), Error::NoEvidence { pieces: 2 });

    // The first row sums to just under 1 in floating point, which must not hide the conflict.
    let conflict = fault(&[0.7, 0.2, 0.1, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0], &[1.0; 3], None);
    assert_eq!(conflict, Error::TotalConflict { piece: 1 });
    assert!(conflict.to_string().starts_with("piece 2 is in total conflict"));
}
