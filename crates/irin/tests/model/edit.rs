use irin::base::{Combination, Test, Trapezoid};
use irin::edit::{Editor, Threshold};
use irin::{RuleBase, wording};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::{FORMAT_1, assert_close, clinic, random};

#[test]
fn the_other_beliefs_and_the_ignorance_give_way_in_proportion() {
    let base = clinic().edit().belief("R1", "high", 0.8).belief("R2", "low", 0.7).apply().unwrap();
    let (first, second) = (&base.rules[0], &base.rules[1]);
    assert_eq!(
        wording::conclusion(&base, first),
        "high 0.8 [0.8, 0.87], raised 0.12 [0.08, 0.16], unknown 0.08"
    );
    assert_eq!(wording::conclusion(&base, second), "low 0.7, unknown 0.3");
}

#[test]
fn any_belief_or_constraint_leaves_any_rule_valid() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for seed in 0..1000 {
        let mut free = random::base(seed).into_definition();
        free.rules[0].constraints.clear();
        let base = RuleBase::new(free).unwrap();
        let class = rng.random_range(0..base.classes.len());
        let (id, name) = (&base.rules[0].id, &base.classes[class].name);
        let value = *[0.0, 1.0, 0.8, rng.random()].choose(&mut rng).unwrap();

        let set = base.edit().belief(id, name, value).apply().unwrap();
        assert_close(&[set.rules[0].belief[class]], &[value], 0.0);
        assert_eq!(set.rules[1..], base.rules[1..]);
        let raised = base.edit().constrain(id, name, value, 1.0).apply().unwrap();
        let lowered = base.edit().constrain(id, name, 0.0, value).apply().unwrap();
        assert!(raised.rules[0].lower[class] >= value && lowered.rules[0].upper[class] <= value);
        if base.combination == Combination::Beliefs {
            assert_eq!(raised.rules[0].belief[class], base.rules[0].belief[class].max(value));
        }
    }
}

#[test]
fn other_constraints_hold_while_a_belief_moves() {
    let edits = clinic().edit().constrain("default", "low", 0.4, 1.0).belief("default", "high", 0.5);
    assert_eq!(edits.apply().unwrap().rules[4].belief, [0.4, 0.1, 0.5]);
}

#[test]
fn each_operation_is_the_same_as_typing_it_into_the_file() {
    let added = "[rules.R5]\nif.site = \"north\"\nif.glucose = { to = 60 }\nthen.high = 0.5\nweight = 0.4\n\n[attributes.glucose]";
    let edit = || clinic().edit();
    let pairs: [(Editor, &str, &str); 12] = [
        (edit().weight("R2", 0.5), "weight = 0.7", "weight = 0.5"),
        (edit().reliability("R2", None), "reliability = 0.9", ""),
        (edit().unlock("R2"), "locked = true", ""),
        (edit().lock("R3").note("R3", "Hm."), "weight = 0.6", "weight = 0.6\nlocked = true\nnote = 'Hm.'"),
        (edit().threshold("R2", "glucose", Threshold::To, 110.0), "to = 120", "to = 110"),
        (edit().condition("R3", "smoker", "former or current"), "\"current\"", "['former', 'current']"),
        (edit().remove_condition("R3", "smoker"), "if.smoker = \"current\"", ""),
        (edit().beliefs("R2", [("raised", 0.25)]), "{ low = 1 }", "{ raised = 0.25 }"),
        (edit().interval("R1", "high", 0.8, 1.0), "[0.85, 0.97]", "[0.8, 1]"),
        (edit().constrain("R3", "low", 0.0, 1.0), "constraints = { low = { at_most = 0.1 } }", ""),
        (edit().attribute_weight("site", 2.0), "weight = 0.5\n", "weight = 2\n"),
        (
            edit().add("R5", [("site", "north"), ("glucose", "<= 60")], [("high", 0.5)], 0.4),
            "[attributes.glucose]",
            added,
        ),
    ];
    for (editor, old, new) in pairs {
        assert_eq!(
            editor.apply().unwrap(),
            RuleBase::from_toml(&FORMAT_1.replace(old, new)).unwrap(),
            "{new}"
        );
    }
}

#[test]
fn ids_outlast_a_removal() {
    let base = clinic().edit().remove("R2").apply().unwrap();
    assert_eq!(
        base.rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>(),
        ["R1", "R3", "R4", "default"]
    );
    assert_eq!(base.free_id(), "R5");
}

#[test]
fn a_sharp_threshold_moves_whole_and_drops_the_support_figures() {
    let base = clinic().edit().threshold("R1", "body mass", Threshold::From, 30.0).apply().unwrap();
    assert_eq!(
        base.rules[0].conditions[1].test,
        Test::Trapezoid(Trapezoid { rise: Some((30.0, 30.0)), fall: None })
    );
    assert_eq!(base.rules[0].support, None);
    assert!(clinic().edit().weight("R1", 0.5).apply().unwrap().rules[0].support.is_some());
}

#[test]
fn an_edit_that_cannot_be_made_says_why() {
    let edit = || clinic().edit();
    let refusals = [
        (edit().lock("R9").lock("R1"), "\"R9\" is not the id of a rule; choose from \"R1\""),
        (edit().belief("R1", "hihg", 0.9), "\"hihg\" is not a class"),
        (edit().belief("R1", "high", 0.5), "high must be at least 0.8, not 0.5"),
        (edit().belief("R1", "low", 0.5), "would have to sum to 1.3"),
        (edit().belief("R2", "low", f64::NAN), "from 0 to 1, not NaN"),
        (edit().beliefs("R2", [("low", 0.9), ("high", 0.9)]), "must sum to at most 1"),
        (edit().constrain("R2", "low", 0.9, 0.1), "at least 0.9 and at most 0.1"),
        (
            edit().interval("R1", "high", 0.99, 0.9).belief("R1", "raised", 0.1).weight("R1", 1.0),
            "must be below 1",
        ),
        (edit().threshold("R2", "glucose", Threshold::To, 10.0), "in rising order"),
        (edit().threshold("R2", "smoker", Threshold::To, 1.0), "is not a range"),
        (edit().remove_condition("R2", "site"), "has no condition on \"site\""),
        (edit().condition("R2", "glucose", "quite high"), "thresholds such as"),
        (edit().add("R1", [], [], 0.5), "R5 is free"),
    ];
    for (editor, message) in refusals {
        let refusal = editor.apply().unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
