use irin_evidence::{Batch, Error};

use crate::support::{Case, rng};

fn combine(batch: Batch, grades: usize) -> Result<(Vec<f64>, Vec<f64>), Error> {
    let (mut beliefs, mut ignorance) = (vec![0.0; batch.cases() * grades], vec![0.0; batch.cases()]);
    batch.combine_into(&mut beliefs, &mut ignorance).map(|()| (beliefs, ignorance))
}

#[test]
fn a_batch_gives_each_case_the_bits_of_a_single_call() {
    let shapes = [[0, 2, 2], [1, 1, 1], [37, 5, 3], [19, 300, 2], [64, 2, 11], [6_001, 5, 5]];
    for (seed, shape @ [cases, pieces, grades]) in shapes.repeat(3).into_iter().enumerate() {
        let mut all = Case::random(&mut rng(seed as u64), cases.max(1) * pieces, grades);
        all.beliefs.truncate(cases * pieces * grades);
        let shared = seed < shapes.len();
        if shared {
            all.weights.truncate(pieces);
        } else if cases > 9 {
            // Too small for plain numbers, so this case leaves the vectors.
            all.weights[9 * pieces..10 * pieces].fill(1e-320);
        }
        let batch = Batch::new(&all.beliefs, shape, &all.weights, all.reliabilities.as_deref()).unwrap();
        let (beliefs, ignorance) = combine(batch, grades).unwrap();
        let mapped = batch.map(|evidence| evidence.combine()).unwrap();
        for index in 0..cases {
            let single = Case {
                beliefs: all.beliefs[index * pieces * grades..][..pieces * grades].to_vec(),
                weights: all.weights[if shared { 0 } else { index * pieces }..][..pieces].to_vec(),
                reliabilities: all.reliabilities.as_ref().map(|all| all[index * pieces..][..pieces].to_vec()),
            }
            .combine();
            assert_eq!(
                (&beliefs[index * grades..][..grades], ignorance[index]),
                (&single.beliefs[..], single.ignorance)
            );
            assert_eq!(mapped[index], single);
        }
    }
}

#[test]
fn the_first_faulty_case_is_named() {
    const CASES: usize = 40_000;
    let message = |beliefs: [f64; 4], weights: [f64; 2], reliabilities: [f64; 2]| {
        let mut all = [vec![0.25; CASES * 4], vec![0.5; CASES * 2], vec![0.5; CASES * 2]];
        for case in [11, CASES - 3] {
            for (all, faulty) in all.iter_mut().zip([&beliefs[..], &weights, &reliabilities]) {
                all[case * faulty.len()..][..faulty.len()].copy_from_slice(faulty);
            }
        }
        combine(Batch::new(&all[0], [CASES, 2, 2], &all[1], Some(&all[2])).unwrap(), 2)
            .unwrap_err()
            .to_string()
    };
    let (fine, halves) = ([0.25; 4], [0.5; 2]);
    for bad in [-0.1, 1.1, f64::NAN, f64::INFINITY] {
        assert!(message([0.2, 0.2, bad, 0.0], halves, halves).starts_with("case 12, piece 2: the belief in"));
        assert!(message(fine, [0.5, bad], halves).starts_with("case 12, piece 2: the weight"));
        assert!(message(fine, halves, [0.5, bad]).starts_with("case 12, piece 2: the reliability"));
    }
    assert!(message([0.6; 4], halves, halves).starts_with("case 12, piece 1: the beliefs sum"));
    assert!(message(fine, [0.5, 0.0], [0.5, 1.0]).starts_with("case 12, piece 2: weight 0"));
    assert!(message(fine, [0.0; 2], halves).starts_with("case 12, every weight is 0"));
    assert!(
        message([1.0, 0.0, 0.0, 1.0], halves, [1.0; 2]).starts_with("case 12, piece 2 is in total conflict")
    );
}

#[test]
fn wrong_shapes_are_errors() {
    assert!(matches!(
        Batch::new(&[0.1; 7], [2, 2, 2], &[0.5; 2], None),
        Err(Error::Shape { what: "beliefs", .. })
    ));
    assert!(matches!(
        Batch::new(&[0.1; 8], [2, 2, 2], &[0.5; 3], None),
        Err(Error::Shape { what: "weights", .. })
    ));
    assert!(matches!(Batch::new(&[], [2, 0, 2], &[], None), Err(Error::Empty)));
    let batch = Batch::new(&[0.1; 8], [2, 2, 2], &[0.5; 2], None).unwrap();
    assert!(matches!(batch.combine_into(&mut [0.0; 3], &mut [0.0; 2]), Err(Error::Shape { .. })));
}
