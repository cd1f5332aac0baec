use irin::base::{Constraint, Points};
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

/// A base with absolute activation, as if learned from 150 of the fruit.
const ABSOLUTE: &str = r#"
format = 1
target = "fruit"
classes = ["apple", "cherry", "lemon"]
activation = "absolute"
attributes.size.range = [-5, 105]
attributes.colour.categories = ["red", "yellow"]

[rules]
R1 = { if.size = { fully_to = 45, to = 55 }, then.cherry = 0.99, weight = 0.99 }
R2 = { if = { size = { from = 45, fully_from = 55 }, colour = ["red"] }, then.apple = 0.99, weight = 0.99 }
R3 = { if.colour = ["yellow"], then.lemon = 0.99, weight = 0.99 }
R4 = { then = { apple = 0.33, cherry = 0.33, lemon = 0.33 }, weight = 0.9 }
"#;

/// Bases of beliefs: a published one, and an absolute one.
fn learned() -> [RuleBase; 2] {
    let data = fruit(150, 1);
    [
        Published::default().check().unwrap().fit(&data).unwrap(),
        retrain(&RuleBase::from_toml(ABSOLUTE).unwrap(), &data),
    ]
}

fn with_points() -> RuleBase {
    Compact::default().check().unwrap().fit(&fruit(150, 1)).unwrap()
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
    for base in learned().into_iter().chain([with_points()]) {
        assert!(accuracy(&retrain(&base, &swapped(3)), &fruit(600, 2)) > 0.95);
    }
}

#[test]
fn an_absolute_base_stays_readable_and_its_doubt_shrinks_with_more_rows() {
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
    assert_eq!(after.attributes.iter().map(|it| it.weight).collect::<Vec<_>>(), [1.0; 2]);
}

#[test]
fn points_follow_new_data_around_their_locks_and_constraints() {
    let base = edit(with_points(), |base| {
        base.rules.last_mut().unwrap().locked = true;
        let rule = base.rules.iter_mut().find(|rule| rule.conditions.is_empty()).unwrap();
        let at_least = rule.points[1].lower.min(-1.0);
        rule.constraints.push(Constraint { class: 1, at_least, at_most: f64::INFINITY });
    });
    let data = swapped(600);
    let after = on_threads(1, || retrain(&base, &data));
    assert_eq!(after, on_threads(3, || retrain(&base, &data)));
    assert!(accuracy(&base, &data) < 0.4 && accuracy(&after, &data) > 0.9, "{after}");
    assert_eq!(after.rules.last(), base.rules.last());
    assert_eq!(after.rules[0].constraints, base.rules[0].constraints);
    for (new, old) in after.rules.iter().zip(&base.rules).skip(1) {
        assert_eq!(new.conditions, old.conditions);
        let kept =
            |(new, old): (&Points, &Points)| new.value.fract() == 0.0 && (new.is_zero() || !old.is_zero());
        assert!(new.points.iter().zip(&old.points).all(kept), "{after}");
    }
}

#[test]
fn points_move_to_the_rate_as_far_as_their_rows_outweigh_caution() {
    let given = |constraint: &str| {
        let text = format!(
            "format = 2\nactivation = 'points'\ntarget = 'quality'\nclasses = ['bad', 'good']\npositive = 'good'
             attributes.density = {{ quantiles = [1, 3], not_known.good = 5 }}
             rules.dense = {{ if.density.from = 2, then.good = 10{constraint} }}
             rules.unseen = {{ if.density.from = 9, then.good = 3.25 }}"
        );
        RuleBase::from_toml(&text).unwrap()
    };
    // Odds of 8 to 1 are 30 points.
    let data = |rows: usize| {
        let densities = (0..rows).map(|row| 3.0 + row as f64 / 1e4).collect();
        samples(densities, Target::classes((0..rows).map(|row| if row % 9 == 0 { "bad" } else { "good" })))
    };
    let [few, many] = [9, 9000].map(|rows| retrain(&given(""), &data(rows)));
    let points = |base: &RuleBase| base.rules[0].points[1];
    assert!((15.0..28.0).contains(&points(&few).value), "{few}");
    // The standard error is 1 / sqrt(9000 x 8 / 81) nats, so the interval reaches 0.8 points.
    assert_eq!(points(&many), Points { value: 30.0, lower: 29.0, upper: 31.0 });
    assert_eq!(many.attributes[0].not_known.as_ref().unwrap().points[1].value, 15.0);
    assert_eq!(many.rules[1].points[1].value, 3.25);
    let limited = retrain(&given(", constraints.good.at_most = 20"), &data(9000));
    assert_eq!((points(&limited).value, points(&limited).upper), (20.0, 20.0));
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
