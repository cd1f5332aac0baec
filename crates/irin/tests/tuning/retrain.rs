use irin::base::Constraint;
use irin::learn::{Compact, Published, Retrain};
use irin::{Column, Dataset, Definition, Error, Learner, RuleBase, Table, Target};

use crate::support::{accuracy, fruit, on_threads};

const EXPERT: &str = r#"
format = 1
target = "quality"
classes = { bad = 0, good = 10 }
attributes.density.levels = { Low = 1, Medium = 2, High = 3 }

[rules]
light = { if.density = "Low", then = { bad = 1 }, note = "from the handbook" }
usual = { if.density = "Medium", then = { bad = 0.3, good = 0.3 } }
dense = { if.density = "High", then = { bad = 0.123456789, good = 0.876543211 }, weight = 0.7654321 }
"#;

fn expert() -> RuleBase {
    RuleBase::from_toml(EXPERT).unwrap()
}

fn samples(densities: Vec<f64>, target: Target) -> Dataset<'static> {
    Dataset::new(Table::new([("density", Column::numbers(densities))]).unwrap(), "quality", target).unwrap()
}

/// Rows that all have one density, and are all good.
fn good(density: f64, rows: usize) -> Dataset<'static> {
    samples(vec![density; rows], Target::classes(vec!["good"; rows]))
}

fn retrain(base: &RuleBase, data: &Dataset<'_>) -> RuleBase {
    Retrain::from(base).check().unwrap().fit(data).unwrap()
}

fn edit(base: RuleBase, change: impl FnOnce(&mut Definition)) -> RuleBase {
    let mut definition = base.into_definition();
    change(&mut definition);
    RuleBase::new(definition).unwrap()
}

/// The fruit, with apples and lemons swapped.
fn swapped(rows: usize) -> Dataset<'static> {
    let data = fruit(rows, 3);
    let labels = (0..rows).map(|row| ["cherry", "lemon", "apple"][row % 3]);
    Dataset::new(data.table().clone(), "fruit", Target::classes(labels)).unwrap()
}

fn learned() -> [RuleBase; 2] {
    let data = fruit(150, 1);
    [Published::default().check().unwrap().fit(&data), Compact::default().check().unwrap().fit(&data)]
        .map(Result::unwrap)
}

#[test]
fn an_experts_belief_counts_as_a_few_rows() {
    for (rows, caution) in [(1, 3.0), (3, 3.0), (300, 3.0), (3, 27.0), (3, 0.0)] {
        let base = Retrain::from(expert()).caution(caution).check().unwrap().fit(&good(1.0, rows)).unwrap();
        let expected = rows as f64 / (rows as f64 + caution);
        assert!((base.rules[0].belief[1] - expected).abs() < 0.002, "{:?} {expected}", base.rules[0]);
    }
}

#[test]
fn a_rule_that_no_row_reaches_keeps_its_numbers_exactly() {
    let (before, after) = (expert(), retrain(&expert(), &good(1.5, 20)));
    assert_eq!(after.rules[2].belief, before.rules[2].belief);
    assert_eq!(after.rules[2].weight, before.rules[2].weight);
    assert_eq!(after.rules[2].support.unwrap().rows, 0.0);
    assert_eq!((after.rules[0].id.as_str(), after.rules[0].note.as_str()), ("light", "from the handbook"));
    assert!(after.rules.iter().zip(&before.rules).all(|(new, old)| new.conditions == old.conditions));
}

#[test]
fn data_fills_in_ignorance_and_refreshes_support() {
    let data = good(2.0, 200);
    let base = retrain(&expert(), &data);
    assert!(base.rules[1].belief[1] > 0.95 && base.rules[1].ignorance() < 0.05, "{:?}", base.rules[1]);
    assert_eq!(base.rules[1].support.map(|it| (it.rows, it.precision)), Some((200.0, 1.0)));
    assert_eq!(base.trained_on, Some(data.identity()));
}

#[test]
fn a_weight_of_zero_keeps_a_rule_switched_off() {
    let off = edit(expert(), |base| base.rules[1].weight = 0.0);
    let after = retrain(&off, &good(1.5, 20));
    assert_eq!((after.rules[1].weight, &after.rules[1].belief), (0.0, &off.rules[1].belief));
}

#[test]
fn a_numeric_target_is_met_by_the_expected_utility() {
    let densities: Vec<f64> = (0..200).map(|row| 1.0 + f64::from(row) / 100.0).collect();
    let truth: Vec<f64> = densities.iter().map(|density| 8.0 - 2.0 * density).collect();
    let data = samples(densities, Target::Numbers(truth.clone()));
    let error = |base: &RuleBase| {
        let utilities = base.expected_utilities(data.table()).unwrap();
        utilities.iter().zip(&truth).map(|(got, truth)| (got.expected - truth).powi(2)).sum::<f64>() / 200.0
    };
    assert!(error(&expert()) > 10.0);
    assert!(error(&retrain(&expert(), &data)) < 0.15, "{}", error(&retrain(&expert(), &data)));
}

#[test]
fn a_constraint_holds_against_all_the_data() {
    let limit = Constraint { class: 0, at_least: 2.0 / 3.0, at_most: 1.0 };
    let base = edit(expert(), |base| base.rules[0].constraints.push(limit));
    let after = retrain(&base, &good(1.0, 500));
    assert!((2.0 / 3.0..0.667).contains(&after.rules[0].belief[0]), "{:?}", after.rules[0]);
    assert_eq!(after.rules[0].constraints, [limit]);
}

#[test]
fn learned_bases_follow_new_data_around_their_locks_and_constraints() {
    for base in learned() {
        let base = edit(base, |base| {
            let cherry = base.rules.iter().position(|rule| rule.leading_class() == 1).unwrap();
            base.rules[cherry].locked = true;
            let rule = base.rules.iter_mut().find(|rule| rule.leading_class() == 2).unwrap();
            rule.constraints.push(Constraint { class: 2, at_least: rule.lower[2] / 3.0, at_most: 1.0 });
        });
        let data = swapped(600);
        let after = on_threads(1, || retrain(&base, &data));
        assert_eq!(after, on_threads(3, || retrain(&base, &data)));
        assert!(accuracy(&base, &data) < 0.4 && accuracy(&after, &data) > 0.9, "{after}");
        for (new, old) in after.rules.iter().zip(&base.rules) {
            assert!(!old.locked || new == old);
            assert!(old.constraints.iter().all(|limit| new.lower[limit.class] >= limit.at_least));
        }
    }
}

#[test]
fn three_contrary_rows_do_not_overturn_a_learned_base() {
    for base in learned() {
        assert!(accuracy(&retrain(&base, &swapped(3)), &fruit(600, 2)) > 0.95);
    }
}

#[test]
fn a_compact_base_stays_readable_and_its_doubt_shrinks_with_more_rows() {
    let [_, before] = learned();
    let after = retrain(&before, &fruit(3000, 2));
    for (new, old) in after.rules.iter().zip(&before.rules).filter(|(_, old)| !old.conditions.is_empty()) {
        assert!(new.belief.iter().zip(&old.belief).all(|(new, old)| *old > 0.0 || *new == 0.0), "{after}");
        let numbers = new.belief.iter().chain(&new.lower).chain(&new.upper).chain([&new.weight]);
        assert!(numbers.map(f64::to_string).all(|number| number.len() <= 7), "{new:?}");
        let class = old.leading_class();
        assert!(new.ignorance() < old.ignorance() / 5.0);
        assert!(new.upper[class] - new.lower[class] < (old.upper[class] - old.lower[class]) / 2.0);
    }
    assert_eq!(after.attributes.iter().map(|it| it.weight).collect::<Vec<_>>(), [1.0; 3]);
}

#[test]
fn unusable_data_and_settings_are_refused() {
    let error = |base, data| Retrain::from(base).check().unwrap().fit(&data).unwrap_err().to_string();
    assert_eq!(
        error(expert(), samples(vec![1.0, 2.0], Target::classes(["bad", "god"]))),
        "row 2, column \"quality\": the model has no class \"god\"; the nearest is \"good\""
    );
    assert!(error(expert(), good(f64::INFINITY, 1)).contains("not a finite number"));
    assert!(error(expert(), good(1.0, 0)).contains("no rows"));
    assert!(error(expert(), samples(vec![1.0], Target::Numbers(vec![1e300]))).contains("out of scale"));
    let plain = edit(expert(), |base| base.classes.iter_mut().for_each(|class| class.utility = None));
    assert!(error(plain, samples(vec![1.0], Target::Numbers(vec![1.0]))).contains("needs a utility"));
    for caution in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            Retrain::from(expert()).caution(caution).check(),
            Err(Error::Setting { name: "caution", .. })
        ));
    }
}
