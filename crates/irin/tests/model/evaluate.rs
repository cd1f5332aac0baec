use std::ops::ControlFlow;
use std::sync::Mutex;

use irin::evaluate::{CrossValidation, Evaluation, score};
use irin::{Column, Dataset, Error, Learner, Monitor, RuleBase, Table, Target, Value};

use crate::assert_close;

/// Gives the class at x = 0, 1 or 2 a probability of 0.8, and the others 0.1.
fn stairs() -> RuleBase {
    let text = r#"
        format = 1
        classes = ["c", "b", "a"]
        attributes.x.levels = { zero = 0, one = 1, two = 2 }
        rules.R1 = { if.x = "zero", then = { c = 0.7 } }
        rules.R2 = { if.x = "one", then = { b = 0.7 } }
        rules.R3 = { if.x = "two", then = { a = 0.7 } }
    "#;
    RuleBase::from_toml(text).unwrap()
}

fn data(x: Vec<f64>, labels: &str) -> Dataset<'static> {
    let rows: Vec<f64> = (0..x.len()).map(|row| row as f64).collect();
    let table = Table::new([("row", Column::numbers(rows)), ("x", Column::numbers(x))]).unwrap();
    Dataset::new(table, "y", Target::classes(labels.split_whitespace())).unwrap()
}

/// 30 rows of a, 15 of b and 2 of c.
fn uneven() -> Dataset<'static> {
    let x = (0..47).map(|row| f64::from(row % 3)).collect();
    data(x, &["a ".repeat(30), "b ".repeat(15), "c ".repeat(2)].concat())
}

/// Always learns the same base, and records the rows that it was shown.
#[derive(Default)]
struct Recorder(Mutex<Vec<Vec<usize>>>);

impl Learner for Recorder {
    fn fit_with(&self, data: &Dataset<'_>, _: &dyn Monitor) -> irin::Result<RuleBase> {
        let row = |row| match data.table().columns()[0].value(row) {
            Value::Number(number) => number as usize,
            other => panic!("{other:?}"),
        };
        self.0.lock().unwrap().push((0..data.rows()).map(row).collect());
        Ok(stairs())
    }
}

fn run(settings: CrossValidation) -> (Evaluation, Vec<Vec<usize>>) {
    let recorder = Recorder::default();
    let evaluation = settings.run(&recorder, &uneven()).unwrap();
    let mut shown = recorder.0.into_inner().unwrap();
    shown.sort();
    (evaluation, shown)
}

#[test]
fn scores_follow_their_definitions() {
    let scored = score(&stairs(), &data(vec![0.0, 0.0, 1.0, 1.0, 2.0, 0.0], "c c c b a a")).unwrap();
    assert_eq!(scored.confusion, [[2, 1, 0], [0, 1, 0], [1, 0, 1]]);
    let log_loss = -(4.0 * 0.8_f64.ln() + 2.0 * 0.1_f64.ln()) / 6.0;
    let expected = [4.0 / 6.0, 13.0 / 18.0, 13.0 / 18.0, 2.0 / 3.0, log_loss];
    assert_close(&scored.scores.named().map(|(_, value)| value), &expected, 1e-12);
    assert_eq!(serde_json::to_value(&scored).unwrap()["accuracy"], 4.0 / 6.0);
}

#[test]
fn all_trained_classes_appear_in_order_and_then_any_others() {
    let scored = score(&stairs(), &data(vec![2.0, 2.0], "a new")).unwrap();
    let classes: Vec<_> = scored.classes.iter().map(|class| (class.name.as_str(), class.rows)).collect();
    assert_eq!(classes, [("c", 0), ("b", 0), ("a", 1), ("new", 1)]);
    assert!(scored.scores.accuracy == 0.5 && scored.scores.log_loss.is_finite());
    let error = score(&stairs(), &data(vec![2.0], "other")).unwrap_err();
    assert!(error.to_string().contains("none of the model's classes"));
}

#[test]
fn inverse_folds_are_stratified_and_cover_every_row_once() {
    let (evaluation, shown) = run(CrossValidation::default().inverse(true));
    for rows in &shown {
        let within = |range: std::ops::Range<usize>| rows.iter().filter(|row| range.contains(row)).count();
        assert!(within(0..30) == 6 && within(30..45) == 3 && within(45..47) <= 1);
    }
    let mut all = shown.concat();
    all.sort();
    assert!(all.into_iter().eq(0..47));
    assert_eq!(evaluation.confusion.concat().iter().sum::<usize>(), 4 * 47);
    assert_eq!(evaluation.classes.iter().map(|class| class.rows).collect::<Vec<_>>(), [30, 15, 2]);
}

#[test]
fn each_row_is_left_out_and_tested_once_a_repeat() {
    let (evaluation, mut shown) = run(CrossValidation::default().repeats(3));
    assert!((0..47).all(|row| shown.iter().filter(|rows| !rows.contains(&row)).count() == 3));
    shown.dedup();
    assert_eq!(shown.len(), 15, "each repeat splits afresh");
    assert_eq!(evaluation.scores.accuracy, score(&stairs(), &uneven()).unwrap().scores.accuracy);
    let spread = evaluation.spread.unwrap().accuracy;
    assert!(spread.least < spread.mean && spread.mean < spread.most && spread.deviation > 0.0);
}

#[test]
fn the_seed_decides_the_result_and_the_thread_count_does_not() {
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| run(CrossValidation::default().repeats(2).seed(seed)))
    };
    assert_eq!(on(1, 7), on(4, 7));
    assert_ne!(on(1, 7).1, on(1, 8).1);
}

#[test]
fn settings_out_of_range_are_refused() {
    let five = CrossValidation::default();
    for settings in [five.folds(1), five.folds(48), five.repeats(0), five.repeats(usize::MAX)] {
        let refused = settings.run(&Recorder::default(), &uneven());
        assert!(matches!(refused, Err(Error::Setting { .. } | Error::Limit { .. })));
    }
}

#[test]
fn progress_reaches_one_and_a_monitor_can_stop_the_work() {
    let furthest = Mutex::new(0.0);
    let watch = |fraction: f64| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = fraction.max(*furthest);
        ControlFlow::Continue(())
    };
    CrossValidation::default().run_with(&Recorder::default(), &uneven(), &watch).unwrap();
    assert_eq!(*furthest.lock().unwrap(), 1.0);
    let stopped =
        CrossValidation::default().run_with(&Recorder::default(), &uneven(), &|_| ControlFlow::Break(()));
    assert_eq!(stopped, Err(Error::Interrupted));
}

#[test]
fn a_bad_cell_is_reported_by_its_row_in_the_whole_data() {
    let data = data(vec![0.0, 1.0, 2.0, 0.0, 1.0, f64::INFINITY], "a b c a b c");
    let refused = CrossValidation::default().folds(3).run(&Recorder::default(), &data);
    assert!(matches!(refused, Err(Error::Cell { row: 5, .. })), "{refused:?}");
}

/// The rows that each fold learns from, in order of their number, and the evaluation.
fn training_rows(data: &Dataset<'_>) -> (Vec<Vec<usize>>, Evaluation) {
    let recorder = Recorder::default();
    let evaluation = CrossValidation::default().run(&recorder, data).unwrap();
    let mut shown = recorder.0.into_inner().unwrap();
    shown.sort_by_key(Vec::len);
    (shown, evaluation)
}

#[test]
fn a_group_is_left_out_whole_and_the_folds_stay_even() {
    let (shown, _) =
        training_rows(&uneven().with_groups((0..47).map(|row| 7 * (row / 3)).collect()).unwrap());
    for rows in &shown {
        assert!((0..47).all(|row| rows.contains(&row) == rows.contains(&(row / 3 * 3))));
        assert_eq!(rows.iter().filter(|&&row| row < 45).count(), 36);
    }
    assert!((0..47).all(|row| shown.iter().filter(|rows| !rows.contains(&row)).count() == 1));
}

#[test]
fn in_order_of_time_each_fit_sees_only_the_past_and_is_tested_only_on_new_groups() {
    let timed = uneven().with_times((0..47).map(|row| f64::from(row / 2)).collect()).unwrap();
    let (shown, evaluation) = training_rows(&timed);
    assert_eq!(shown, [12, 18, 26, 32, 40].map(|end| Vec::from_iter(0..end)));
    assert_eq!(evaluation.confusion.concat().iter().sum::<usize>(), 35);

    let (_, evaluation) =
        training_rows(&timed.clone().with_groups((0..47).map(|row| row % 20).collect()).unwrap());
    assert_eq!(evaluation.folds.iter().map(|fold| fold.rows).collect::<Vec<_>>(), [6, 2]);
    let panel = timed.with_groups((0..47).map(|row| row % 4).collect()).unwrap();
    assert!(
        CrossValidation::default()
            .splitting(&panel)
            .unwrap_err()
            .to_string()
            .contains("none is left to test")
    );
}

#[test]
fn a_group_that_copies_another_stays_with_it_and_a_stray_match_joins_nothing() {
    let folds = |x: [f64; 12]| {
        let columns = ["a", "b", "c"].map(|name| (name, Column::numbers(x.to_vec())));
        let data =
            Dataset::new(Table::new(columns).unwrap(), "y", Target::classes(["a", "b"].repeat(6))).unwrap();
        let data = data.with_groups((0..12).map(|row| row / 3).collect()).unwrap();
        CrossValidation::default().splitting(&data).unwrap().folds
    };
    assert_eq!(folds([0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 0.]), 4);
    assert_eq!(folds([0., 1., 2., 3., 4., 5., 6., 7., 8., 2., 1., 0.]), 3);
}
