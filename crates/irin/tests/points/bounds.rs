//! Bounds against a search of the exact values, and the points' doubt against its formula.

use irin::answer::{Answers, ErrorCosts, Flag};
use irin::{RuleBase, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::random::{self, COLOUR, COLOURS, Kind};
use crate::{answer, assert_close, diabetes, probability, table, written};

/// A cell as it stands, and its exact values: every quarter, and just beside each.
fn values(position: usize, cell: &Value) -> Vec<Value> {
    let numbers = |lower: f64, upper: f64| -> Vec<Value> {
        let grid = (-1..=21).map(|step| f64::from(step) / 4.0).flat_map(|it| [it - 1e-11, it, it + 1e-11]);
        grid.filter(|it| (lower..=upper).contains(it)).map(Value::Number).collect()
    };
    let mut values = match cell {
        Value::Interval(lower, upper) => numbers(*lower, *upper),
        Value::Missing if position != COLOUR => numbers(f64::MIN, f64::MAX),
        Value::Belief(degrees) => {
            let completed = |name: &str| [&degrees[..], &[(name.into(), 0.25)]].concat();
            let merged = |name| {
                let of = |own: &str| completed(name).iter().filter(|it| it.0 == own).map(|it| it.1).sum();
                Value::Belief(COLOURS.iter().map(|&own| (own.into(), of(own))).collect())
            };
            COLOURS.map(merged).to_vec()
        }
        Value::Category(name) if COLOURS.contains(&name.as_str()) => Vec::new(),
        _ if position == COLOUR => COLOURS.map(|name| Value::Category(name.into())).to_vec(),
        _ => Vec::new(),
    };
    values.push(cell.clone());
    values
}

/// The answers for every combination of those values, unless there are too many.
fn search(base: &RuleBase, cells: &[Value], costs: &ErrorCosts) -> Option<Answers> {
    let mut rows = vec![Vec::new()];
    for (position, cell) in cells.iter().enumerate() {
        let values = values(position, cell);
        if rows.len() * values.len() > 3000 {
            return None;
        }
        rows = rows
            .iter()
            .flat_map(|row| values.iter().map(|it| [&row[..], std::slice::from_ref(it)].concat()))
            .collect();
    }
    base.answers(&table(base, &rows), costs).ok()
}

#[test]
fn no_exact_value_escapes_the_bounds_and_without_joint_rules_they_are_reached() {
    let (mut rng, mut searched, mut settled) = (ChaCha8Rng::seed_from_u64(2), 0, 0);
    for round in 0..120 {
        let kind = Kind::any(&mut rng);
        let (base, (cases, table)) = (random::base(&mut rng, kind), random::table(&mut rng, 40));
        let (classes, priced) = (kind.classes, round % 3 == 0);
        let matrix =
            (0..classes * classes).map(|at| f64::from(at % (classes + 1) > 0) * rng.random_range(0.2..5.0));
        let costs = if priced {
            ErrorCosts::from_matrix(&base, matrix.collect()).unwrap()
        } else {
            ErrorCosts::default()
        };
        let all = base.answers(&table, &costs).unwrap();
        assert_eq!(all.probability, base.probabilities(&table).unwrap());
        // Rows from two blocks.
        for row in [0, 5, 17, 31, 32, 39] {
            let Some(found) = search(&base, &cases[row], &costs) else { continue };
            (searched, settled) = (searched + 1, settled + usize::from(all.settled[row]));
            for class in 0..classes {
                let least =
                    |column: &[f64]| column.iter().skip(class).step_by(classes).copied().fold(1.0, f64::min);
                let most =
                    |column: &[f64]| column.iter().skip(class).step_by(classes).copied().fold(0.0, f64::max);
                let at = row * classes + class;
                // With two classes even the exact values' own bounds lie inside.
                let inner = if classes == 2 { [&found.lower, &found.upper] } else { [&found.probability; 2] };
                let (lower, upper) = (least(inner[0]), most(inner[1]));
                assert!(all.lower[at] <= lower + 1e-10 && upper <= all.upper[at] + 1e-10, "{round}, {row}");
                assert!(all.possible[at] || !found.prediction.contains(&class), "{round}, {row}");
                if kind.joint || kind.intervals {
                    continue;
                }
                if classes == 2 {
                    assert_close(&[all.lower[at], all.upper[at]], &[lower, upper], 1e-9);
                }
                let overtakes = |it: &[f64]| it[class] >= it[all.prediction[row]] * (1.0 - 1e-8);
                assert!(priced || all.possible[at] == found.probability.chunks(classes).any(overtakes));
            }
        }
    }
    assert!(searched > 400 && (50..searched - 50).contains(&settled), "{settled} of {searched}");
}

#[test]
fn exact_points_and_exact_inputs_leave_no_doubt() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..50 {
        let kind = Kind { intervals: false, ..Kind::any(&mut rng) };
        let got = answer(&random::base(&mut rng, kind), &random::exact_case(&mut rng));
        assert_close(&got.lower, &got.probability, 1e-11);
        assert_close(&got.upper, &got.probability, 1e-11);
    }
}

fn patient(glucose: Value) -> Vec<Value> {
    let [mass, relative, age, insulin] = [45.0, 0.0, 60.0, 100.0].map(Value::Number);
    vec![glucose, mass, Value::Category("never".into()), relative, age, insulin, Value::Missing]
}

#[test]
fn the_points_doubts_add_in_squares_about_a_typical_case() {
    let got = answer(&diabetes(), &patient(Value::Number(180.0)));
    let total = -62.0 + 55.0 + 4.5 + 31.0 - 8.0;
    // Each rule's half-width, times its match less its mean match.
    let parts: [f64; 6] = [
        3.0,
        9.0 * (1.0 - 0.424),
        9.0 * (1.0 - 52.0 / 115.0),
        5.0 * 168.0 / 768.0,
        5.0 * 0.2,
        7.0 * 0.72 * 168.0 / 768.0,
    ];
    let doubt = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
    let expected = [total - doubt, total, total + doubt].map(probability);
    assert_close(&[got.lower[1], got.probability[1], got.upper[1]], &expected, 1e-12);
    assert!(got.settled && got.flags.is_empty());
    assert_eq!(answer(&diabetes(), &patient(Value::Number(140.0))).possible, ["negative", "positive"]);
}

#[test]
fn an_uneven_interval_with_no_typical_case_gives_its_own_ends() {
    let base = written(
        "classes = ['no', 'yes']
         attributes.x = {}
         rules.R1 = { if.x = 'at least 1', then.yes = 10, interval.yes = [8, 30] }",
    );
    let [matched, unmatched] = [1.0, 0.0].map(|x| answer(&base, &[Value::Number(x)]));
    assert_close(&[matched.lower[1], matched.upper[1]], &[8.0, 30.0].map(probability), 1e-12);
    assert_close(&[unmatched.lower[1], unmatched.upper[1]], &[0.5; 2], 1e-12);
}

#[test]
fn a_clear_case_among_a_hundred_classes_is_settled_though_a_value_is_missing() {
    let names: Vec<String> = (0..100).map(|class| format!("c{class}")).collect();
    let rule = |name: &String| {
        format!(
            "rules.{name} = {{ if.kind = '{name}', then.{name} = 130, interval.{name} = [110, 150] }}
             rules.by_size_{name} = {{ if.size = 'rising from 0 to 1', then.{name} = 200, interval.{name} = [195, 205] }}\n"
        )
    };
    let rules: String = names.iter().map(rule).collect();
    let base = written(&format!(
        "classes = {names:?}\nattributes = {{ kind.categories = {names:?}, size = {{}} }}\n{rules}"
    ));
    // Size raises every score alike, which only the differences between them show.
    let got = answer(&base, &[Value::Category("c7".into()), Value::Missing]);
    assert!(got.settled && got.lower[7] > 0.9 && got.upper[8] < 0.01, "{:?}", got.lower[7]);
}

#[test]
fn flags_mark_gaps_strange_values_and_strong_evidence_on_both_sides() {
    let flags = |base: &RuleBase, cells: &[Value]| answer(base, cells).flags;
    assert_eq!(flags(&diabetes(), &patient(Value::Missing)), [Flag::MissingInput]);
    let strange = answer(&diabetes(), &patient(Value::Number(900.0)));
    assert_eq!((strange.flags, strange.settled), (vec![Flag::OutOfRange], false));

    let base = written(
        "classes = ['no', 'yes']
         attributes = { x = {}, y = {} }
         rules.up = { if.x = 'rising from 0 to 1', then.yes = 40 }
         rules.down = { if.x = 'rising from 1 to 2', then.yes = -40 }
         rules.other = { if.y = 'at least 1', then.yes = -35 }",
    );
    let of = |cells: [f64; 2]| flags(&base, &cells.map(Value::Number));
    assert_eq!(of([1.0, 1.0]), [Flag::Conflict]);
    // The two sides of one curve do not disagree, and to match no rule is ordinary.
    assert_eq!([of([2.0, 0.0]), of([0.0, 0.0]), of([0.5, 1.0])], [[]; 3]);
    let start_only = written("classes = ['no', 'yes']\nattributes.x = {}\nrules.start.then.yes = -9");
    assert_eq!(flags(&start_only, &[Value::Missing]), [Flag::NoRuleFired]);
}
