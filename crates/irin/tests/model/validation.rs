//! The saved score, from predictions that can be scored by hand.

use irin::RuleBase;
use irin::answer::{ErrorCosts, PredictionSets};
use irin::evaluate::OutOfFold;
use irin::wording::saved_score;

const MODEL: &str = r#"
    format = 2
    classes = ["no", "yes"]
    positive = "yes"
    activation = "points"
    rules.R1 = { if.x = { from = 0, fully_from = 10 }, then = { yes = 20 } }
    rules.R2 = { then = { yes = -10 } }
    attributes.x.range = [0, 10]
"#;

/// 99 rows, whose actual classes were given 0.01, 0.02 and so on. Every third is a yes.
fn unseen() -> OutOfFold {
    let labels: Vec<u32> = (1..100).map(|row| u32::from(row % 3 == 0)).collect();
    let given = |(&label, row): (&u32, i32)| {
        let own = f64::from(row) / 100.0 + 1e-6;
        if label == 0 { [own, 1.0 - own] } else { [1.0 - own, own] }
    };
    let probabilities = labels.iter().zip(1..).flat_map(given).collect();
    OutOfFold { folds: 5, weights: vec![1.0; 99], groups: None, probabilities, labels }
}

fn validated() -> RuleBase {
    RuleBase::from_toml(MODEL).unwrap().validated_by(&unseen())
}

#[test]
fn the_headline_is_the_accuracy_with_wilsons_interval_and_the_baseline() {
    assert_eq!(
        saved_score(&validated()).sentences[0],
        "On unseen rows: 51% right (95% interval 41% to 60%), against 67% for always guessing the commonest class."
    );
}

#[test]
fn sets_use_the_conformal_quantile() {
    let members = |coverage, by_class, yes: f64| {
        PredictionSets::new(&validated(), coverage, by_class).unwrap().members(&[1.0 - yes, yes])
    };
    // Of 99 rows, it is the 10th least. Of the 33 that are a yes it is the 3rd, which is 0.09.
    assert_eq!([0.099, 0.101].map(|yes| members(0.9, false, yes)), [[true, false], [true, true]]);
    assert_eq!([0.089, 0.091].map(|yes| members(0.9, true, yes)), [[true, false], [true, true]]);
    assert_eq!(members(0.92, false, 0.051), members(0.95, false, 0.051));
    for (coverage, by_class) in [(0.98, true), (0.999, false), (0.9999, false)] {
        assert_eq!(members(coverage, by_class, 1e-9), [true, true], "too few rows to rule a class out");
    }
}

#[test]
fn groups_widen_the_interval() {
    let width = |groups| {
        let base = RuleBase::from_toml(MODEL).unwrap().validated_by(&OutOfFold { groups, ..unseen() });
        let (lower, upper) = base.validation.as_ref().unwrap().of_classes().unwrap().accuracy_interval;
        upper - lower
    };
    assert!(width(Some((0..99).map(|row| row / 9).collect())) > 2.5 * width(None));
}

#[test]
fn the_score_and_the_costs_are_read_back_as_they_were() {
    let costs = [vec![("yes", None, 4.0)], vec![("yes", Some("yes"), 0.5), ("no", Some("yes"), 2.0)]];
    for entries in costs {
        let base =
            validated().with_error_costs(ErrorCosts::from_names(&validated(), entries).unwrap()).unwrap();
        let again = RuleBase::from_toml(&base.to_toml()).unwrap();
        assert!(again == base && !again.validation_is_stale());
        assert!(base.to_toml().lines().all(|line| line.len() <= 115));
    }
}

#[test]
fn only_a_change_of_meaning_makes_it_stale() {
    let edited = |from, to| {
        let text = validated().to_toml();
        assert!(text.contains(from), "{from}");
        RuleBase::from_toml(&text.replace(from, to)).unwrap().validation_is_stale()
    };
    assert!(edited("yes = 20", "yes = 21") && edited("fully_from = 10", "fully_from = 9"));
    assert!(!edited("rules.R1", "rules.rising") && !edited("[rules.R2]", "[rules.R2]\nnote = 'agreed'"));
}

#[test]
fn a_damaged_record_is_refused_with_its_line() {
    let text = validated().to_toml();
    let damaged = [
        (text.replace("\naccuracy = ", "\naccuracy = 7"), "accuracy must be a number from 0 to 1"),
        (text.replace("folds = 5", ""), "the validation has no folds"),
        (text.replace("\nthresholds = [", "\nthresholds = [1, "), "one for each coverage"),
        (text.clone() + "[error_costs]\nyess = 2", "yes"),
        (text.clone() + "[error_costs]\nyes = -2", "a cost of at least 0"),
    ];
    for (text, problem) in damaged {
        let message = RuleBase::from_toml(&text).unwrap_err().to_string();
        assert!(message.contains(problem) && message.contains("line"), "{message}");
    }
}
