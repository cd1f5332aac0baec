use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use irin::base::{Domain, Test};
use irin::learn::{Placement, Published};
use irin::{Column, Dataset, Error, Learner, RuleBase, Table, Target};

use crate::support::{accuracy, fruit, on_threads};

fn fit(settings: Published, data: &Dataset<'_>) -> RuleBase {
    settings.check().unwrap().fit(data).unwrap()
}

fn quick() -> Published {
    Published::default().epochs(20)
}

/// One column, `x`, with classes that alternate.
fn single(numbers: Vec<f64>) -> Dataset<'static> {
    let labels = ["a", "b"].into_iter().cycle().take(numbers.len());
    Dataset::new(Table::new([("x", Column::numbers(numbers))]).unwrap(), "y", Target::classes(labels))
        .unwrap()
}

fn levels(base: &RuleBase) -> Vec<(&str, f64)> {
    let Domain::Numeric { levels, .. } = &base.attributes[0].domain else { panic!("not numeric") };
    levels.iter().map(|level| (level.name.as_str(), level.value)).collect()
}

#[test]
fn it_learns_from_numbers_intervals_categories_and_gaps() {
    let (train, test) = (fruit(120, 1), fruit(600, 2));
    let (untrained, trained) = (fit(quick().epochs(0), &train), fit(Published::default(), &train));
    assert_eq!(trained.rules.len(), 30);
    assert!(accuracy(&trained, &test) > 0.97);
    let log_loss = |base| irin::evaluate::score(base, &test).unwrap().scores.log_loss;
    assert!(log_loss(&trained) < 0.9 * log_loss(&untrained));
    assert_eq!(RuleBase::from_toml(&trained.to_toml()).unwrap(), trained);
}

#[test]
fn only_the_seed_changes_the_model_and_not_the_thread_count() {
    let data = fruit(1000, 1);
    let on = |threads, seed| on_threads(threads, || fit(quick().seed(seed), &data));
    assert_eq!(on(1, 0), on(2, 0));
    assert_eq!(on(1, 0), on(5, 0));
    assert_ne!(on(1, 0), on(1, 1));
}

#[test]
fn a_weight_counts_as_repeated_rows_in_any_order() {
    let data = fruit(60, 1);
    let repeated: Vec<usize> = (0..60).rev().flat_map(|row| vec![row; row % 4]).collect();
    let weighted = data.clone().with_weights((0..60).map(|row| f64::from(row % 4)).collect()).unwrap();
    let answers = |train| fit(quick(), train).probabilities(data.table()).unwrap();
    assert_eq!(answers(&weighted), answers(&data.take(&repeated)));
}

#[test]
fn levels_are_named_and_placed_in_the_users_units() {
    let data = single((0..199).map(f64::from).chain([1000.0]).collect());
    let placed = |placement| fit(quick().placement(placement), &data);
    assert_eq!(levels(&placed(Placement::Even)), [("Low", 0.0), ("Medium", 500.0), ("High", 1000.0)]);
    assert_eq!(levels(&placed(Placement::Central)), [("Low", 4.0), ("Medium", 99.0), ("High", 194.0)]);
    assert!((levels(&placed(Placement::Quantiles))[1].1 - 100.0).abs() <= 5.0);
    assert_eq!(levels(&fit(quick().levels(5), &data))[4].0, "Very high");
    assert_eq!(levels(&fit(quick().levels(9), &data))[8].0, "Level 9");
    let own = fit(quick().reference_values("x", vec![10.0, 50.0]), &data);
    assert_eq!(levels(&own), [("Low", 10.0), ("High", 50.0)]);
}

#[test]
fn a_number_is_widened_by_the_spread_of_its_own_class() {
    // Class a never varies. Class b is 40 to 59, with a standard deviation of 5.916.
    let data = single((40..60).flat_map(|number| [30.0, f64::from(number)]).collect());
    let base = fit(quick().epochs(0).width(0.5).reference_values("x", vec![0.0, 100.0]), &data);
    let widths = base.rules.iter().map(|rule| match &rule.conditions[0].test {
        Test::Likeness { lower, upper } => 100.0 * (upper[1] - lower[1]),
        other => panic!("{other:?}"),
    });
    let widths: Vec<f64> = widths.collect();
    assert_eq!((widths.len(), widths[0]), (21, 0.0));
    assert!(widths[1..].iter().all(|&width| 0.0 < width && width < 5.92), "{widths:?}");
    assert!((widths.iter().sum::<f64>() / 20.0 - 5.916 / 2.0).abs() < 0.6, "{widths:?}");
}

#[test]
fn the_rule_count_is_capped_and_a_rare_class_still_gets_a_rule() {
    let rows: Vec<usize> = (0..3000).filter(|row| row % 3 != 2 || *row == 2).collect();
    let data = fruit(3000, 1).take(&rows);
    assert_eq!(fit(quick().epochs(0), &data).rules.len(), 128);
    let few = fit(quick().epochs(0).max_rules(3), &data);
    assert_eq!(few.rules.iter().map(|rule| rule.leading_class()).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn training_stops_at_the_error_target_or_when_asked() {
    let data = fruit(60, 1);
    let epochs = |error_target| {
        let calls = AtomicUsize::new(0);
        let count = |_| {
            calls.fetch_add(1, Ordering::Relaxed);
            ControlFlow::Continue(())
        };
        Published::default().error_target(error_target).check().unwrap().fit_with(&data, &count).unwrap();
        calls.into_inner() - 1
    };
    assert_eq!((epochs(0.0), epochs(1.0)), (200, 0));
    assert!((1..200).contains(&epochs(0.04)), "{}", epochs(0.04));
    let stopped = quick().check().unwrap().fit_with(&data, &|_| ControlFlow::Break(()));
    assert_eq!(stopped, Err(Error::Interrupted));
}

#[test]
fn many_yes_or_no_columns_leave_no_new_row_unanswered() {
    let column = |bit: u32, rows: [u32; 2]| {
        Column::categories(rows.map(|row| Some(["no", "yes"][(row >> bit & 1) as usize])))
    };
    let table = |rows| Table::new((0..8).map(|bit| (bit.to_string(), column(bit, rows)))).unwrap();
    let base = fit(quick(), &Dataset::new(table([0, 255]), "y", Target::classes(["few", "many"])).unwrap());
    assert_eq!(base.predict(&table([0b0010_0100, 0b1101_1011])).unwrap(), [0, 1]);
}

#[test]
fn degenerate_columns_still_give_a_model() {
    let nan = f64::NAN;
    for numbers in [
        vec![1.0],
        vec![5.0; 4],
        vec![nan; 4],
        vec![1.0, nan, 2.0, nan],
        vec![-1e308, 1e308, 0.0, 1.0],
        vec![0.0, 5e-324],
    ] {
        let data = single(numbers);
        let probabilities = fit(quick(), &data).probabilities(data.table()).unwrap();
        assert!((probabilities.iter().sum::<f64>() - data.rows() as f64).abs() < 1e-9, "{data:?}");
    }
}

#[test]
fn each_bad_setting_is_refused_by_name() {
    let refused = [
        ("levels", quick().levels(1)),
        ("levels", quick().levels(101)),
        ("reference values", quick().reference_values("x", vec![2.0, 1.0])),
        ("reference values", quick().reference_values("x", vec![1.0])),
        ("reference values", quick().reference_values("x", vec![1.0, f64::INFINITY])),
        ("max_rules", quick().max_rules(0)),
        ("max_rules", quick().max_rules(100_001)),
        ("width", quick().width(-0.1)),
        ("width", quick().width(10.1)),
        ("width", quick().width(f64::NAN)),
        ("rate", quick().rate(0.0)),
        ("rate", quick().rate(1.1)),
        ("rate", quick().rate(f64::NAN)),
        ("epochs", quick().epochs(1_000_001)),
        ("error_target", quick().error_target(-1.0)),
        ("error_target", quick().error_target(f64::NAN)),
    ];
    for (expected, settings) in refused {
        assert!(
            matches!(settings.check(), Err(Error::Setting { name, .. }) if name == expected),
            "{expected}"
        );
    }
}

#[test]
fn reference_values_need_a_numeric_column() {
    let error = |column| {
        quick()
            .reference_values(column, vec![0.0, 1.0])
            .check()
            .unwrap()
            .fit(&fruit(9, 1))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(error("sise"), "there is no column \"sise\"; the nearest is \"size\"");
    assert_eq!(error("colour"), "\"colour\" holds categories, so it takes no reference values");
}
