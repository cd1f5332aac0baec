use irin::diff::{Effect, changes, doubts};
use irin::edit::Threshold;
use irin::{Column, Dataset, RuleBase, Table, Target};

use crate::{clinic, example, random};

fn in_words(old: &RuleBase, new: &RuleBase) -> Vec<String> {
    changes(old, new).iter().map(ToString::to_string).collect()
}

#[test]
fn each_edit_is_put_into_words() {
    let edits = clinic().edit().threshold("R1", "glucose", Threshold::From, 100.0).weight("R1", 0.5);
    let edits =
        edits.unlock("R2").constrain("R3", "raised", 0.9, 1.0).remove("R4").attribute_weight("site", 1.0);
    let new = edits.add("R5", [("site", "south")], [("low", 1.0)], 0.2).apply().unwrap();
    let expected = [
        "rule R1: condition on glucose: high (from 90, fully at 185) → high (from 100, fully at 185)",
        "rule R1: weight: 0.82 → 0.5",
        "rule R2: lock removed",
        "rule R3: beliefs: raised 0.8, unknown 0.2 → raised 0.9, unknown 0.1",
        "rule R3: constraint: low must be at most 0.1 → low must be at most 0.1; raised must be at least 0.9",
        "rule R5: added: IF site is south THEN low 1; weight 0.2",
        "rule R4: removed: IF body mass is {(Lean, [0.7000, 0.9000]), (Heavy, [0.1000, 0.3000]), (Obese, 0)} \
         THEN low 0.7, raised 0.3; weight 0.3",
        "attribute site: weight: 0.5 → 1",
    ];
    assert_eq!(in_words(&clinic(), &new), expected);
}

#[test]
fn order_is_no_change_and_a_change_too_small_to_print_is_one() {
    for seed in 0..100 {
        let base = random::base(seed);
        let mut other = base.definition().clone();
        other.rules.reverse();
        other.rules.iter_mut().for_each(|rule| rule.conditions.reverse());
        assert_eq!(changes(&base, &other), []);
        other.rules[0].upper[1] += 1e-7;
        assert_eq!(changes(&base, &other).len(), 1);
    }
}

const BANDS: &str = r#"
    format = 1
    classes = ["ok", "bad"]
    activation = "absolute"
    attributes.x = {}
    rules.low = { if.x = "at most 29", then.ok = 1, weight = 0.9 }
    rules.high = { if.x = "at least 30", then.bad = 1, weight = 0.9 }
    rules.huge = { if.x = "at least 500", then.bad = 1, weight = 0.9 }
    rules.offset = { if.x = "at least 25", then.ok = 1, weight = 0.05 }
    rules.default = { then = { ok = 0.5, bad = 0.5 }, weight = 0.3 }
"#;

#[test]
fn data_shows_the_flips_the_scores_and_the_rules_to_look_at() {
    let table = Table::new([("x", Column::numbers((0..50).map(f64::from).collect::<Vec<_>>()))]).unwrap();
    let labels = Target::classes((0..50).map(|x| if x < 30 { "ok" } else { "bad" }));
    let data = Dataset::new(table, "y", labels).unwrap();
    let right = RuleBase::from_toml(BANDS).unwrap();
    let wrong = right.edit().beliefs("high", [("ok", 1.0)]).apply().unwrap();

    let effect = Effect::on_data(&right, &wrong, &data).unwrap();
    assert!(effect.flips.iter().map(|flip| flip.row).eq(31..=50));
    assert!(effect.flips.iter().all(|flip| flip.new == "ok" && flip.actual.as_ref() == Some(&flip.old)));
    assert_eq!(effect.scores.unwrap().named()[0], ("accuracy", 1.0, 0.6));
    assert_eq!(effect.unreached, ["huge"]);
    assert_eq!(effect.contradicted.len(), 1, "no other rule is blamed for it");
    assert_eq!(
        effect.contradicted[0].to_string(),
        "high says ok, but the 20 rows that it matches are 100% bad and 0% ok"
    );
    assert_eq!(doubts(&right, &data).unwrap(), [], "a weak rule that leans against its rows does no harm");
}

#[test]
fn a_numeric_target_can_contradict_a_rule() {
    let cells = [[-10.0, -0.01], [0.0, 0.0]].repeat(20).concat();
    let table = Table::from_rows(&["flow_diff", "pressure_diff"], &cells).unwrap();
    let data = Dataset::new(table, "leak_size", Target::Numbers([3.0, 0.1].repeat(20))).unwrap();
    let found: Vec<String> =
        doubts(&example("pipeline"), &data).unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(found, ["R1 says 8, but the 20 rows that it matches average 3"]);
}
