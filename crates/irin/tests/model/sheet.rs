use irin::base::*;
use irin::model_file::sheet::{Cell, Row, declaration_rows, from_rows, rule_rows};
use irin::{Definition, ModelFile, RuleBase, Value, wording};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::points::diabetes;
use crate::{clinic, random};

fn read(cells: &[Vec<String>], frame: Option<&Definition>) -> irin::Result<ModelFile> {
    let rows = cells.iter().zip(1..).filter(|(row, _)| !row.is_empty());
    let rows: Vec<_> =
        rows.map(|(row, line)| Row { line, cells: row.iter().map(|cell| cell.trim()).collect() }).collect();
    from_rows(&rows, frame, &|text| Ok(text.parse().map_or(Value::Missing, Value::Number)))
}

fn written(base: &Definition) -> Vec<Vec<String>> {
    let text = |cell| match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) | Cell::Heading(text) => text,
        Cell::Number(number) => wording::exact(number),
    };
    rule_rows(base)
        .into_iter()
        .chain(declaration_rows(base))
        .map(|row| row.into_iter().map(text).collect())
        .collect()
}

fn typed(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| line.split('|').map(Into::into).collect()).collect()
}

#[test]
fn a_trip_through_cells_changes_nothing() {
    for seed in 0..500 {
        let base = random::base(seed);
        let cells = written(&base);
        let file = read(&cells, None).unwrap_or_else(|error| panic!("{error}\n{cells:?}"));
        assert_eq!((file.base, file.notices), (base, vec![]));
    }
}

/// A random base's names and conditions, with random values for all that format 2 adds.
fn giving_points(seed: u64) -> RuleBase {
    let (mut base, rng) = (random::base(seed).into_definition(), &mut ChaCha8Rng::seed_from_u64(seed));
    let classes = base.classes.len();
    let points = |rng: &mut ChaCha8Rng| -> Vec<Points> {
        let mut one = |_| {
            let value = *[0.0, 0.0, -7.0, 0.5, rng.random_range(-90.0..90.0)].choose(rng).unwrap();
            let reach = *[0.0, 0.0, 3.0].choose(rng).unwrap();
            Points { value, lower: value - reach, upper: value + 2.0 * reach }
        };
        (0..classes).map(&mut one).collect()
    };
    let found =
        |rng: &mut ChaCha8Rng| rng.random_bool(0.5).then(|| Found { times: rng.random_range(0..=9), of: 9 });
    (base.activation, base.combination) = (Activation::Points, Combination::Beliefs);
    base.positive = (classes == 2).then(|| rng.random_range(0..2));
    base.classes.iter_mut().for_each(|class| class.share = rng.random_bool(0.7).then(|| rng.random()));
    for attribute in &mut base.attributes {
        let gaps =
            rng.random_bool(0.3).then(|| Gaps { rows: rng.random_range(0.0..99.0), found: found(rng) });
        attribute.not_known = rng.random_bool(0.7).then(|| NotKnown { points: points(rng), gaps });
        attribute.weight = 1.0;
    }
    for rule in &mut base.rules {
        rule.conditions.retain(|it| it.weight.is_none() && !matches!(it.test, Test::Likeness { .. }));
        for Condition { attribute, test, .. } in rule.conditions.iter().filter(|_| rng.random_bool(0.4)) {
            let attribute = &mut base.attributes[*attribute];
            let term = NamedCondition { name: format!("{} term", rule.id), test: test.clone() };
            attribute.terms.extend(attribute.term_for(test).is_none().then_some(term));
        }
        let (at_least, at_most) = *[(-300.0, f64::INFINITY), (f64::NEG_INFINITY, 300.0)].choose(rng).unwrap();
        let limit = rng.random_bool(0.3).then(|| Constraint {
            class: rng.random_range(0..classes),
            at_least,
            at_most,
        });
        *rule = Rule {
            constraints: limit.into_iter().collect(),
            found: found(rng),
            support: rule.support,
            locked: rule.locked,
            note: rule.note.clone(),
            ..Rule::with_points(&rule.id, rule.conditions.clone(), points(rng))
        };
    }
    RuleBase::new(base).unwrap()
}

#[test]
fn a_trip_through_cells_keeps_every_field_of_format_2() {
    for base in (0..500).map(giving_points).chain([diabetes()]) {
        let cells = written(&base);
        for frame in [None, Some(base.definition())] {
            let file = read(&cells, frame).unwrap_or_else(|error| panic!("{error}\n{cells:?}"));
            assert_eq!(file.base, base);
        }
    }
}

#[test]
fn points_typed_into_a_sheet_are_followed_as_in_the_editor() {
    let base = diabetes();
    let with = |changes: &[(&str, &str)], frame: &Definition| {
        let mut cells = written(&base);
        for (old, new) in changes {
            *cells.iter_mut().flatten().find(|cell| cell == old).unwrap() = (*new).into();
        }
        read(&cells, Some(frame)).unwrap().base
    };
    let edit = || base.edit().points("R1", "positive", 50.0);
    assert_eq!(with(&[("55", "50")], &base), edit().apply().unwrap());
    assert_eq!(
        with(&[("55", "50"), ("24", "9")], &base),
        edit().not_known("glucose", [("positive", 9.0)]).apply().unwrap()
    );
    let moved = base.edit().condition("R1", "glucose", "at least 140").apply().unwrap();
    assert_eq!(with(&[("rising from 80 to 180", "at least 140")], &base), moved);

    let other = Definition { trained_on: None, ..moved.into_definition() };
    assert_eq!(with(&[], &other), base, "a sheet from other training is no edit");
    let own = read(&typed("rule|glucose|points\nstart||-20\nA|>= 140|10"), Some(&base)).unwrap().base;
    assert_eq!(own.not_known_points(0)[1].value, 24.0 - 25.0 + 4.0);
}

#[test]
fn a_sheet_of_rules_alone_takes_the_rest_from_a_model() {
    let cells = typed(
        "Draft rules\nIF GLUCOSE|Id|smoker|High|Weight|Locked|Who\n>= 140|A|former, current|0.9|0.5|x|me\n||||||a remark alone",
    );
    let ModelFile { base, notices, .. } = read(&cells, Some(&clinic())).unwrap();
    assert_eq!(notices[0].to_string(), "line 2: the column \"Who\" is not read");
    let words = "A  IF   glucose is at least 140\n   AND  smoker is former or current\n   THEN high 0.9, unknown 0.1\n   weight 0.5; locked";
    assert_eq!(wording::rule(&base, &base.rules[0]), words);
    assert_eq!((base.rules.len(), &base.attributes), (1, &clinic().attributes));
    assert!(read(&cells, None).unwrap_err().to_string().contains("no [classes]"));
}

#[test]
fn a_mistake_is_shown_with_its_row() {
    let mistakes = [
        ("0.82", "heavy", "under \"weight\", \"heavy\" is not a number"),
        ("0.82", "1", "the weight must be below 1"),
        ("0.8", "80", "a number from 0 to 1"),
        ("R2", "R1", "rules.R1 is given twice"),
        ("R2", "", "needs an id"),
        ("never or former", "never or formr", "\"formr\" is not a category"),
        ("yes", "perhaps", "yes or no"),
        ("weight", "wieght", "the nearest is \"weight\""),
        ("if glucose", "if sugar", "\"sugar\" is not a declared attribute"),
        ("utility", "", "[classes] needs the headings class, utility"),
        ("90", "", "give every category a share"),
        ("12.5", "-1", "the cost must be above 0"),
        ("absolute", "relative", "\"normalised\", \"absolute\" or \"points\""),
    ];
    for (right, wrong, message) in mistakes {
        let mut cells = written(&clinic());
        let row = cells.iter().position(|row| row.contains(&right.into())).unwrap();
        *cells[row].iter_mut().find(|cell| *cell == right).unwrap() = wrong.into();
        let refusal = read(&cells, None).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("line {}: ", row + 1)) && refusal.contains(message),
            "{refusal}"
        );
    }
}
