//! Each option does what it says, and the seed alone decides the result.

use std::ops::ControlFlow;

use irin::learn::{Compact, Detail, Trend};
use irin::{Error, Learner, Table};
use rand::prelude::*;

use crate::tables::{Cells, Rng, accuracy, fit, fit_with, generate, three_classes};

#[test]
fn limits_on_rules_and_conditions_hold() {
    let data = three_classes(1, 600);
    assert!(fit(&data).rules.len() > 4);
    for rules in [2, 4] {
        assert_eq!(fit_with(Compact::default().max_rules(rules), &data).rules.len(), rules);
    }
    let single = fit_with(Compact::default().max_conditions(1), &data);
    assert!(single.rules.iter().all(|rule| rule.conditions.len() <= 1) && accuracy(&single, &data) > 0.55);
}

#[test]
fn settings_out_of_range_are_refused() {
    let settings = Compact::default;
    for bad in [
        settings().max_rules(1),
        settings().max_rules(100_001),
        settings().max_conditions(0),
        settings().max_conditions(17),
    ] {
        assert!(matches!(bad.check(), Err(Error::Setting { .. })));
    }
    let fit = |attribute, class| {
        settings().monotone(attribute, class, Trend::Rising).check()?.fit(&three_classes(1, 20))
    };
    assert!(matches!(fit("x9", "c0"), Err(Error::MissingColumn { .. })));
    assert!(matches!(fit("x0", "c9"), Err(Error::Setting { .. })));
}

#[test]
fn a_monotone_attribute_keeps_its_trend_against_the_data() {
    // Class c2 rises with x0, and then falls again.
    let data = generate(1, 600, 3, Cells::Uniform, |x, _| {
        if (0.0..0.7).contains(&x[0]) { 2 } else { usize::from(x[1] > 0.0) }
    });
    let greatest_fall = |settings: Compact, sign: f64| {
        let (base, rng) = (fit_with(settings, &data), &mut Rng::seed_from_u64(2));
        let falls = (0..50).map(|_| {
            let others = [rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)];
            let cells: Vec<f64> =
                (-25..=25).flat_map(|step| [sign * f64::from(step) / 20.0, others[0], others[1]]).collect();
            let probabilities =
                base.probabilities(&Table::from_rows(&["x0", "x1", "x2"], &cells).unwrap()).unwrap();
            probabilities.windows(4).skip(2).step_by(3).map(|pair| pair[0] - pair[3]).fold(0.0, f64::max)
        });
        falls.fold(0.0, f64::max)
    };
    assert!(greatest_fall(Compact::default(), 1.0) > 0.1);
    assert!(greatest_fall(Compact::default().monotone("x0", "c2", Trend::Rising), 1.0) < 1e-12);
    assert!(greatest_fall(Compact::default().monotone("x0", "c2", Trend::Falling), -1.0) < 1e-12);
}

#[test]
fn neither_threads_nor_seed_nor_the_order_of_the_rows_changes_the_rules() {
    let data = three_classes(1, 6000);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| fit(&data))
    };
    let base = on(1);
    assert_eq!(base, on(3));
    assert_eq!(base.rules, fit(&data.take(&(0..6000).rev().collect::<Vec<_>>())).rules);
    let reseeded = fit_with(Compact::default().seed(1), &data);
    assert_eq!(base.probabilities(data.table()), reseeded.probabilities(data.table()));
}

#[test]
fn more_detail_is_longer_and_more_accurate() {
    let label = |x: &[f64], _: &mut Rng| {
        usize::from((4.0 * x[0] * x[1]).sin() + (5.0 * x[2] + 2.0 * x[0]).cos() > x[3])
    };
    let (data, fresh) =
        (generate(1, 800, 4, Cells::Uniform, label), generate(2, 8000, 4, Cells::Uniform, label));
    let [short, standard, full] = [Detail::Short, Detail::Standard, Detail::Full].map(|detail| {
        let base = fit_with(Compact::default().detail(detail), &data);
        (base.rules.len(), irin::evaluate::score(&base, &fresh).unwrap().scores.log_loss)
    });
    assert!(short.0 <= 7 && short.0 < standard.0 && standard.0 < full.0, "{short:?} {standard:?} {full:?}");
    assert!(short.1 > standard.1 && standard.1 > full.1, "{short:?} {standard:?} {full:?}");
}

#[test]
fn points_speak_of_the_rarer_of_two_classes_unless_told_otherwise() {
    let data = generate(1, 300, 2, Cells::Uniform, |x, _| usize::from(x[0] > -0.5));
    let (rarer, told) = (fit(&data), fit_with(Compact::default().positive("c1"), &data));
    assert_eq!((rarer.positive, told.positive), (Some(0), Some(1)));
    assert!(rarer.rules[1].points[0].value < 0.0 && told.rules[1].points[1].value > 0.0);
    let refused = |class, data| Compact::default().positive(class).check().unwrap().fit(data).unwrap_err();
    assert!(matches!(refused("c2", &data), Error::Setting { .. }));
    assert!(matches!(refused("c1", &three_classes(1, 30)), Error::Setting { .. }));
}

#[test]
fn a_row_of_weight_zero_changes_nothing() {
    let data = three_classes(1, 200);
    let weighted = data.clone().with_weights((0..200).map(|row| f64::from(row < 150)).collect()).unwrap();
    assert_eq!(fit(&weighted), fit(&data.take(&(0..150).collect::<Vec<_>>())));
}

#[test]
fn a_heavier_class_is_predicted_more_often() {
    let data = three_classes(1, 300);
    let weights =
        data.labels().unwrap().codes.iter().map(|&code| if code == 1 { 10.0 } else { 1.0 }).collect();
    let count = |base: irin::RuleBase| {
        base.predict(data.table()).unwrap().iter().filter(|&&class| class == 1).count()
    };
    assert!(count(fit(&data.clone().with_weights(weights).unwrap())) > count(fit(&data)) + 20);
}

#[test]
fn weights_add_no_rows_to_a_rules_support() {
    let data = generate(1, 200, 1, Cells::Uniform, |x, _| usize::from(x[0] > 0.85));
    let codes = data.labels().unwrap().codes.clone();
    let base = fit(&data
        .with_weights(codes.iter().map(|&code| if code == 1 { 15.0 } else { 1.0 }).collect())
        .unwrap());
    let (support, zeros) = (base.rules[0].support.unwrap(), f64::from(200 - codes.iter().sum::<u32>()));
    assert!(support.rows == 200.0 && (support.precision - zeros / 200.0).abs() < 1e-3, "{base}");
}

#[test]
fn a_monitor_can_stop_the_fit_at_any_stage() {
    for limit in [0.0, 0.3, 0.7] {
        let monitor =
            |done: f64| if done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert_eq!(
            Compact::default().check().unwrap().fit_with(&three_classes(1, 100), &monitor),
            Err(Error::Interrupted)
        );
    }
}
