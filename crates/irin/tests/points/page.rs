//! The scorecard: that a case can be worked from it, and that its words can be typed back.

use irin::base::{Attribute, Condition, Test};
use irin::wording::{self, Entry, ScaleStep, Scorecard};
use irin::{RuleBase, Value};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::inference::naive;
use crate::random::{self, COLOURS, Kind};
use crate::{assert_close, diabetes, written};

/// The test that words stand for, when they are typed as a condition on an attribute.
fn typed(base: &RuleBase, attribute: &str, words: &str) -> Test {
    let edited = base.edit().condition(&base.rules[0].id, attribute, words).apply();
    edited.unwrap_or_else(|error| panic!("{words}: {error}")).rules[0].conditions[0].test.clone()
}

/// Each class's total, from nothing but what the scorecard says.
fn work_by_hand(base: &RuleBase, card: &Scorecard, cells: &[Value]) -> Vec<f64> {
    let position = |name: &str| base.attributes.iter().position(|it| it.name == name).unwrap();
    let matched = |entry: &Entry| -> f64 {
        let matches = entry.conditions.iter().map(|clause| {
            let (at, test) = (position(&clause.attribute), typed(base, &clause.attribute, &clause.words));
            match (&cells[at], &test) {
                (Value::Number(number), _) => base.attributes[at].shape(&test).unwrap().at(*number),
                (Value::Category(name), Test::Categories(set)) => {
                    f64::from(set.iter().any(|&it| COLOURS[it] == name))
                }
                _ => clause.if_not_known.unwrap(),
            }
        });
        matches.product()
    };
    let mut totals = vec![0.0; base.classes.len()];
    let mut add = |entry: &Entry, matched: f64| {
        entry.points.iter().for_each(|it| totals[it.position] += matched * it.points.value);
    };
    card.start.iter().chain(&card.together).for_each(|entry| add(entry, matched(entry)));
    for group in &card.attributes {
        match cells[group.position] {
            Value::Missing => add(&group.not_known, 1.0),
            _ => group.rules.iter().for_each(|entry| add(entry, matched(entry))),
        }
    }
    totals
}

/// Reads between the printed steps of the scale, or takes its end.
fn look_up(scale: &[ScaleStep], total: f64) -> f64 {
    let printed = |step: &ScaleStep| step.percent().trim_end_matches('%').parse::<f64>().unwrap() / 100.0;
    let above = scale.partition_point(|step| step.points < total);
    let (below, above) = (&scale[above.saturating_sub(1)], &scale[above.min(scale.len() - 1)]);
    let part = if below == above { 0.0 } else { (total - below.points) / (above.points - below.points) };
    printed(below) + part * (printed(above) - printed(below))
}

#[test]
fn a_case_with_gaps_can_be_worked_from_the_scorecard_alone() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for round in 0..200 {
        let kind = Kind::any(&mut rng);
        let (base, mut cells) = (random::base(&mut rng, kind), random::exact_case(&mut rng));
        (0..4).filter(|at| round >> at & 3 == 0).for_each(|at| cells[at] = Value::Missing);
        let (card, expected) = (base.scorecard().unwrap(), naive(&base, &cells));
        let totals = work_by_hand(&base, &card, &cells);
        let weights: Vec<f64> = totals.iter().map(|total| (total / 10.0).exp2()).collect();
        let sum: f64 = weights.iter().sum();
        assert_close(&weights.iter().map(|weight| weight / sum).collect::<Vec<_>>(), &expected, 1e-9);
        if let (Some(class), false) = (base.positive, card.scale.is_empty()) {
            assert_close(&[look_up(&card.scale, totals[class])], &[expected[class]], 0.007);
        }
        let page = base.to_string();
        assert!(page.lines().all(|line| line.chars().count() <= 100), "{page}");
    }
}

#[test]
fn every_printed_condition_can_be_typed_back() {
    let base = diabetes();
    let conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
    for condition in conditions {
        let (name, words) = (&base.attributes[condition.attribute].name, wording::phrase(&base, condition));
        assert_eq!(typed(&base, name, &words), condition.test, "{words}");
    }
    assert_eq!(typed(&base, "glucose", "raised"), base.rules[2].conditions[0].test);
    assert_eq!(typed(&base, "glucose", "high (from 80, fully at 180)"), base.rules[1].conditions[0].test);
}

fn with_categories(names: &[&str]) -> RuleBase {
    let mut base = written("classes = ['a', 'b']\nrules.start.then.b = 1").into_definition();
    base.attributes.push(Attribute::with_categories("shade", names.iter().copied()));
    RuleBase::new(base).unwrap()
}

#[test]
fn no_two_sets_of_categories_print_alike() {
    let names =
        ["red", "dark", "red, dark", "red or dark", "\"red\"", " red\n\u{1b}\\", "any but red", "or", ""];
    let base = with_categories(&names);
    let words = |members: Vec<usize>| wording::phrase(&base, &Condition::new(0, Test::Categories(members)));
    for set in 1..1_usize << names.len() {
        let members: Vec<usize> = (0..names.len()).filter(|at| set >> at & 1 == 1).collect();
        let printed = words(members.clone());
        assert!(!printed.contains(char::is_control));
        assert_eq!(typed(&base, "shade", &printed), Test::Categories(members), "{printed}");
    }
    assert_eq!(words(vec![1, 2]), "dark or \"red, dark\"");
    assert_eq!(words((2..9).collect()), "any but red or dark");
}

#[test]
fn a_long_set_is_cut_short_on_the_page_and_whole_elsewhere() {
    let names: Vec<String> = (0..100).map(|at| format!("s{at}")).collect();
    let base = with_categories(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let condition = Condition::new(0, Test::Categories((0..40).collect()));
    assert_eq!(
        wording::condition(&base, &condition),
        "shade is s0, s1, s2, s3, s4, s5, s6, s7, s8, s9 or 30 others"
    );
    assert_eq!(typed(&base, "shade", &wording::phrase(&base, &condition)), condition.test);
}

#[test]
fn only_an_attribute_with_two_values_reads_as_one_or_the_other() {
    let words = |attribute: &str, ramp: &str| {
        let base = written(&format!(
            "classes = ['a', 'b']\nattributes.x = {attribute}\nrules.R1 = {{ if.x = '{ramp}', then.b = 2 }}"
        ));
        wording::premise(&base, &base.rules[0])
    };
    assert_eq!(words("{ range = [0, 1], quantiles = [0, 0] }", "rising from 0 to 1"), "x is 1 (not 0)");
    assert_eq!(words("{ range = [-1, 1], quantiles = [-1, 1] }", "falling from 1 to -1"), "x is -1 (not 1)");
    assert_eq!(words("{ range = [0, 3], quantiles = [0, 0] }", "rising from 0 to 3"), "x rising from 0 to 3");
    assert_eq!(
        words("{ range = [0, 1], quantiles = [0, 0.4, 1] }", "rising from 0 to 1"),
        "x rising from 0 to 1"
    );
}

#[test]
fn a_learned_base_with_only_a_start_says_that_nothing_was_found() {
    let base = written(
        "target = 'fault'\nclasses = ['no', 'yes']\ntrained_on = { rows = 500, fingerprint = '0' }
         rules.start = { then.yes = -20, interval.yes = [-23, -17] }",
    );
    let page = base.to_string();
    assert!(
        page.contains("Nothing was found that predicts fault, so every case gets the same answer: 20% yes."),
        "{page}"
    );
    assert!(page.contains("-23 to -17") && !page.contains("Total"), "{page}");
}

#[test]
fn a_few_classes_run_down_the_page_under_each_attribute() {
    let base = written(
        "classes = ['setosa', 'versicolor', 'virginica']
         attributes.petal_length = { quantiles = [1.4, 5], not_known = { setosa = [-70, -50], virginica = 6 } }
         attributes.petal_width_in_centimetres.quantiles = [0.2, 1.8]
         rules.start.then = { setosa = 60 }
         [rules.R1]
         if.petal_length = 'rising from 1.9 to 3'
         then = { setosa = -120, virginica = 12 }
         interval.setosa = [-160, -80]
         found = [10, 10]
         [rules.R2]
         if = { petal_width_in_centimetres = 'at least 1.4', petal_length = 'at most 5' }
         then.versicolor = 8",
    );
    let page = base.to_string();
    let words = |line: &str| {
        line.split("  ").map(str::trim).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("|")
    };
    let expected = [
        "class|points|interval|refits",
        "start|setosa|+60",
        "",
        "petal_length",
        "R1|rising from 1.9 to 3|setosa|up to -120|-160 to -80|10 of 10",
        "virginica|up to +12",
        "not known|setosa|-60",
        "virginica|+6",
        "",
        "Together|not known|class|points",
        "R2|petal_width_in_centimetres:|0.5|versicolor|+8",
        "at least 1.4",
        "&|petal_length: at most 5|1",
    ];
    assert_eq!(page.lines().skip(3).take(expected.len()).map(words).collect::<Vec<_>>(), expected, "{page}");
}

#[test]
fn many_classes_stay_within_the_width_of_the_page() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let mut base =
        random::base(&mut rng, Kind { classes: 26, joint: true, intervals: true }).into_definition();
    base.classes.iter_mut().for_each(|class| class.name = format!("a rather long name {}\u{1b}", class.name));
    base.attributes[0].name = "the mean of the three largest concave portions of the contour".into();
    let base = RuleBase::new(base).unwrap();
    let page = base.to_string();
    assert!(
        page.lines().all(|line| line.chars().count() <= 100 && !line.contains(char::is_control)),
        "{page}"
    );
    for (class, points) in base.classes.iter().zip(&base.rules[0].points).filter(|(_, it)| it.value != 0.0) {
        assert!(page.contains(&format!(
            "{} {}",
            wording::printable(&class.name),
            wording::signed(points.value)
        )));
    }
    assert!(page.contains("Points behind"));
}
