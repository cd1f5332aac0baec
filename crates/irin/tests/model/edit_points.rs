use irin::base::Points;
use irin::diff::{changes, doubts};
use irin::edit::{Editor, Threshold};
use irin::{Column, Dataset, RuleBase, Table, Target};

use crate::points::diabetes;
use crate::{assert_close, clinic};

const POSITIVE: usize = 1;

const THREE: &str = r#"
    format = 2
    classes = ["a", "b", "c"]
    activation = "points"
    attributes.x = { quantiles = [1, 2, 3, 4], not_known = { a = 10, b = -5 } }
    rules.start.then = { c = 5 }
    rules.R1 = { if.x = "at least 3", then = { a = 20, b = -10 }, interval.b = [-14, -6], found = [9, 10] }
"#;

fn three() -> RuleBase {
    RuleBase::from_toml(THREE).unwrap()
}

fn values(points: &[Points]) -> Vec<f64> {
    points.iter().map(|points| points.value).collect()
}

fn glucose_not_known(editor: Editor) -> f64 {
    editor.apply().unwrap().not_known_points(0)[POSITIVE].value
}

fn at(base: &RuleBase, x: f64) -> Vec<f64> {
    base.probabilities(&Table::new([("x", Column::numbers(vec![x]))]).unwrap()).unwrap()
}

#[test]
fn new_points_lose_only_the_measurements_that_they_make_untrue() {
    let (base, rule) = (diabetes(), |editor: Editor| editor.apply().unwrap().rules[3].clone());
    let old = &base.rules[3];
    let weaker = rule(base.edit().points("R3", "positive", 20.0));
    assert_eq!(
        (weaker.points[POSITIVE], weaker.found, weaker.support),
        (Points::exactly(20.0), old.found, old.support)
    );
    let reversed = rule(base.edit().points("R3", "negative", 20.0));
    assert_eq!(
        (values(&reversed.points), reversed.found, reversed.support),
        (vec![0.0, -20.0], None, old.support)
    );
    let moved = rule(base.edit().threshold("R3", "body mass", Threshold::From, 25.0));
    assert_eq!((moved.points[POSITIVE], moved.found, moved.support), (Points::exactly(31.0), None, None));
    assert_eq!(base.edit().points("R3", "positive", 31.0).unlock("R3").apply().unwrap(), base);

    let stated =
        rule(base.edit().points("R3", "positive", 20.0).points_interval("R3", "negative", -30.0, -5.0));
    assert_eq!(stated.points[POSITIVE], Points { value: 20.0, lower: 5.0, upper: 30.0 });
    let other = three().edit().points("R1", "a", 30.0).apply().unwrap();
    assert_eq!(other.rules[1].points[1], three().rules[1].points[1]);
}

/// R1's mean match over glucose's quantiles is 0.42, and that of "at least 140" is 0.4.
#[test]
fn the_points_for_not_known_follow_an_attributes_own_rules() {
    let edit = || diabetes().edit();
    assert_eq!(glucose_not_known(edit().points("R1", "positive", 5.0)), 24.0 - 21.0);
    let added = || edit().add_points("high", [("glucose", "at least 140")], [("positive", 10.0)]);
    assert_eq!(glucose_not_known(added()), 28.0);
    assert_eq!(glucose_not_known(added().condition("high", "age", "at least 50")), 24.0);
    assert_eq!(added().apply().unwrap().edit().remove("high").apply().unwrap(), diabetes());
    assert_eq!(glucose_not_known(added().not_known("glucose", [("negative", 3.0)])), -3.0);

    let nudge =
        |base: RuleBase, points: i32| base.edit().points("R1", "positive", points.into()).apply().unwrap();
    assert_eq!((5..55).rev().fold(diabetes(), nudge), nudge(diabetes(), 5));
    assert_eq!(
        values(&three().edit().points("R1", "c", 8.0).apply().unwrap().not_known_points(0)),
        [10.0, -5.0, 4.0]
    );
}

#[test]
fn gaps_that_are_evidence_keep_their_points_and_an_attribute_with_no_rule_left_is_not_needed() {
    let base = diabetes();
    let edited =
        base.edit().add_points("new", [("insulin", "at least 100")], [("positive", 30.0)]).remove("R5");
    let edited = edited.apply().unwrap();
    assert_eq!(edited.attributes[5], base.attributes[5]);
    assert_eq!((base.used_attributes()[3], edited.used_attributes()[3]), (true, false));
}

#[test]
fn beliefs_and_a_weight_become_the_points_with_the_same_odds_in_any_order() {
    let text = THREE.split("attributes.x").next().unwrap().replace("points", "absolute");
    let prior = "attributes.x = {}\nrules.prior = { then = { a = 0.25, b = 0.25, c = 0.5 }, weight = 0.5 }";
    let absolute = RuleBase::from_toml(&(text + prior)).unwrap();
    let (condition, beliefs) = ([("x", "at most 1")], [("a", 0.7), ("b", 0.1)]);
    let add = |base: &RuleBase| base.edit().add("new", condition, beliefs, 0.8).apply_with_notices().unwrap();
    let (points, notices) = add(&three());
    // The factors are 1 - weight + weight × (belief + ignorance).
    let factors = [0.92, 0.44, 0.36];
    let ratios: Vec<f64> =
        at(&points, 0.0).iter().zip(at(&three(), 0.0)).map(|(new, old)| new / old).collect();
    assert_close(&ratios.iter().map(|it| it / ratios[0] * factors[0]).collect::<Vec<_>>(), &factors, 1e-3);
    assert_eq!(
        notices,
        ["this model's rules give points, so rule \"new\" now reads: a +13.54 points, b +2.9"]
    );
    assert_eq!(add(&absolute).1, [""; 0]);

    let piecemeal = three().edit().add("new", condition, [], 1.0).belief("new", "b", 0.1).weight("new", 0.8);
    assert_eq!(piecemeal.belief("new", "a", 0.7).apply().unwrap(), points);
}

#[test]
fn a_belief_for_an_existing_rule_moves_only_that_classs_points() {
    let base = three().edit().belief("R1", "a", 0.8).apply().unwrap();
    // 2^(a / 10) must be four times 2^-1 + 2^0.
    assert_close(&values(&base.rules[1].points), &[10.0 * 6_f64.log2(), -10.0, 0.0], 0.011);
    assert_eq!(base.rules[1].points[1], three().rules[1].points[1]);
    let sure = diabetes().edit().belief("R3", "negative", 1.0).apply().unwrap();
    assert_close(&values(&sure.rules[3].points), &[0.0, -10.0 * 100_f64.log2()], 0.006);
    assert_eq!(three().edit().weight("R1", 1.0).apply().unwrap(), three());
}

#[test]
fn limits_on_points_or_on_a_belief_move_the_points_and_can_be_lifted() {
    let rule = |editor: Editor| editor.apply().unwrap().rules[3].clone();
    let raised = || diabetes().edit().constrain("R3", "positive", 16.0 / 17.0, 1.0);
    assert_eq!(
        (rule(raised()).points[POSITIVE], rule(raised()).limits(POSITIVE)),
        (Points::exactly(40.0), (40.0, f64::INFINITY))
    );
    assert_eq!(rule(raised().constrain_points("R3", "negative", -50.0, None)).limits(POSITIVE), (40.0, 50.0));
    assert_eq!(rule(raised().constrain("R3", "positive", 0.0, 1.0)).constraints, []);
    let cut = rule(diabetes().edit().constrain_points("R3", "positive", None, 35.0));
    assert_eq!(cut.points[POSITIVE], Points { value: 31.0, lower: 22.0, upper: 35.0 });
}

#[test]
fn an_edit_of_points_that_cannot_be_made_says_why() {
    let edit = || diabetes().edit();
    let refusals = [
        (edit().points("R1", "positive", -5.0), "must be at least 0 points, not -5; change that constraint"),
        (edit().points("R3", "positive", f64::NAN), "a finite number"),
        (edit().points("R3", "positive", 1e300), "must be within"),
        (edit().points("R3", "postive", 1.0), "is not a class"),
        (edit().points_interval("R3", "positive", 0.0, 5.0), "must hold its 31 points"),
        (edit().constrain_points("R3", "positive", 9.0, 3.0), "at least 9 and at most 3"),
        (edit().constrain_points("R3", "positive", f64::NAN, None), "not NaN"),
        (edit().constrain("R3", "positive", 1.0, 1.0), "rule a class out"),
        (edit().belief("R3", "positive", 20.0), "from 0 to 1, not 20"),
        (edit().not_known("sugar", [("positive", 1.0)]), "not a declared attribute"),
        (edit().attribute_weight("age", 2.0), "change its rules' points"),
        (clinic().edit().points("R1", "high", 5.0), "give beliefs and not points"),
        (clinic().edit().not_known("glucose", [("high", 5.0)]), "give beliefs and not points"),
    ];
    for (editor, message) in refusals {
        let refusal = editor.apply().unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn changes_of_points_are_put_into_words() {
    let edits = diabetes().edit().points("start", "positive", -60.0).points("R1", "positive", 5.0);
    let new =
        edits.add_points("old", [("age", "rising from 60 to 80"), ("site", "north")], [("positive", -3.0)]);
    let found: Vec<_> = changes(&diabetes(), &new.apply().unwrap()).iter().map(ToString::to_string).collect();
    let expected = [
        "rule start: points: positive -62 points (±3 for a typical case) → positive -60 points",
        "rule R1: points: positive +55 points (46 to 64) → positive +5 points",
        "rule old: added: IF age rising from 60 to 80 and site is north THEN positive -3 points",
        "attribute glucose: when not known: positive +24 points → positive +3 points",
    ];
    assert_eq!(found, expected);
}

/// 8% of 900 rows die where x is below 10, and 40% of 100 where it is not.
fn ward() -> (RuleBase, Dataset<'static>) {
    let text = r#"
        format = 2
        classes = ["alive", "died"]
        positive = "died"
        activation = "points"
        attributes.x = {}
        rules.start.then.died = -35
        rules.high = { if.x = "at least 10", then.died = 29 }
    "#;
    let x: Vec<f64> = (0..1000).map(|row| if row < 900 { 1.0 } else { 20.0 }).collect();
    let died = |row: usize| if row < 900 { row % 25 < 2 } else { row % 5 < 2 };
    let labels = Target::classes((0..1000).map(|row| if died(row) { "died" } else { "alive" }));
    let data = Dataset::new(Table::new([("x", Column::numbers(x))]).unwrap(), "y", labels).unwrap();
    (RuleBase::from_toml(text).unwrap(), data)
}

#[test]
fn points_are_doubted_against_what_the_whole_model_expects() {
    let (right, data) = ward();
    let found = |editor: Editor| -> Vec<String> {
        doubts(&editor.apply().unwrap(), &data).unwrap().iter().map(ToString::to_string).collect()
    };
    assert_eq!(found(right.edit()), [""; 0], "most of its rows live, yet it is right to raise their risk");
    assert_eq!(found(right.edit().points("high", "died", 15.0)), [""; 0], "too weak is not contradicted");
    assert_eq!(
        found(right.edit().beliefs("high", [("died", 0.4), ("alive", 0.6)])),
        [
            "high says 5.85 points against died, but the 100 rows that it matches are 40% died, where the model expects 6%"
        ]
    );
    assert_eq!(
        found(right.edit().points("start", "died", -10.0)),
        [
            "start says 10 points against died, but the 1000 rows that it matches are 11% died, where the model expects 38%"
        ]
    );
}

#[test]
fn a_numeric_target_can_contradict_points() {
    let text = THREE.replace(r#"["a", "b", "c"]"#, "{ a = 10, b = 0, c = 5 }");
    let base = RuleBase::from_toml(&text).unwrap();
    let table = Table::new([("x", Column::numbers([1.0, 4.0].repeat(30)))]).unwrap();
    let found = |targets: [f64; 2]| {
        let data = Dataset::new(table.clone(), "y", Target::Numbers(targets.repeat(30))).unwrap();
        doubts(&base, &data).unwrap().iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(found([5.1, 8.0]), [""; 0]);
    assert_eq!(
        found([5.1, 2.0]),
        ["R1 says higher, but the 30 rows that it matches average 2, where the model expects 7.96"]
    );
}
