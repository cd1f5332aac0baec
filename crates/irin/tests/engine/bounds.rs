//! The bounds against a search over exact inputs and beliefs, which knows nothing of how they are found.

use irin::answer::{Answers, ErrorCosts, Flag};
use irin::base::{Activation, Combination, Domain, Rule, Test};
use irin::{Column, RuleBase, Table, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::random::{self, COLOURS};

/// A random base with sharper beliefs and narrower intervals, so that its bounds are seldom trivial.
pub fn base(rng: &mut ChaCha8Rng) -> RuleBase {
    let mut base = random::base(rng).into_definition();
    let (reach, expert) = (*[0.0, 0.03, 0.2].choose(rng).unwrap(), rng.random_bool(0.3));
    for rule in &mut base.rules {
        rule.belief.iter_mut().for_each(|belief| *belief *= f64::from(rng.random_bool(0.4)));
        let complete = base.combination == Combination::Ends || rng.random_bool(0.3);
        let rest = (1.0 - rule.belief.iter().sum::<f64>()) * if complete { 1.0 } else { rng.random() };
        *rule.belief.choose_mut(rng).unwrap() += rest;
        let mut ends = |sign: f64| -> Vec<f64> {
            rule.belief
                .iter()
                .map(|belief| (belief + sign * reach * rng.random::<f64>()).clamp(0.0, 1.0))
                .collect()
        };
        (rule.lower, rule.upper) = (ends(-1.0), ends(1.0));
        if base.activation == Activation::Normalised && rng.random_bool(0.1) {
            rule.reliability = rule.reliability.map(|_| 1.0);
        }
    }
    for attribute in base.attributes.iter_mut().filter(|_| expert) {
        let (Domain::Numeric { quantiles: summary, .. } | Domain::Categorical { shares: summary, .. }) =
            &mut attribute.domain;
        summary.clear();
    }
    RuleBase::new(base).unwrap()
}

/// A row with every kind of cell, of which most are exact.
pub fn row(rng: &mut ChaCha8Rng) -> Vec<Value> {
    let mut number = || {
        let (from, width) = (f64::from(rng.random_range(-8..40)) / 8.0, rng.random_range(0.0..1.5));
        match rng.random_range(0..14) {
            0 => Value::Missing,
            1 => Value::Interval(from, f64::INFINITY),
            2 => Value::Belief(vec![("low".into(), 0.5), ("middle".into(), 0.25)]),
            3..=5 => Value::between(from, from + width),
            _ => Value::Number(from),
        }
    };
    let mut cells = vec![number(), number(), number()];
    cells.push(
        COLOURS.get(rng.random_range(0..4)).map_or(Value::Missing, |&name| Value::Category(name.into())),
    );
    cells
}

pub fn table(rows: &[Vec<Value>]) -> Table<'static> {
    let column = |at: usize| Column::Values(rows.iter().map(|row| row[at].clone()).collect());
    Table::new(["a", "b", "c", "colour"].into_iter().enumerate().map(|(at, name)| (name, column(at))))
        .unwrap()
}

/// One of the values that a cell could take, which is often an end or a corner.
pub fn exact(rng: &mut ChaCha8Rng, attribute: usize, cell: &Value) -> Value {
    let anywhere: f64 = rng.random_range(-2.0..6.0);
    let anywhere = if rng.random_bool(0.5) { (anywhere * 8.0).round() / 8.0 } else { anywhere };
    match cell {
        Value::Missing if attribute == 3 => Value::Category((*COLOURS.choose(rng).unwrap()).into()),
        Value::Missing => Value::Number(anywhere),
        &Value::Interval(from, to) if rng.random_bool(0.5) => Value::Number(anywhere.clamp(from, to)),
        &Value::Interval(from, to) => Value::Number(rng.random_range(from..=to.min(9.0))),
        Value::Belief(known) => {
            let rest = ((*["low", "middle", "high"].choose(rng).unwrap()).into(), 0.25);
            Value::Belief(known.iter().cloned().chain([rest]).collect())
        }
        exact => exact.clone(),
    }
}

/// Moves a rule's beliefs to a point inside its intervals, which is usually a vertex.
fn choose_beliefs(rng: &mut ChaCha8Rng, rule: &mut Rule, complete: bool) {
    let mut order: Vec<usize> = (0..rule.belief.len()).collect();
    order.shuffle(rng);
    rule.belief.clone_from(&rule.lower);
    for class in order {
        let room =
            (rule.upper[class] - rule.lower[class]).min(1.0 - rule.belief.iter().sum::<f64>()).max(0.0);
        let taken = if complete { 1.0 } else { *[0.0, 0.4, 1.0, 1.0].choose(rng).unwrap() };
        rule.belief[class] = (rule.belief[class] + taken * room).min(1.0);
    }
    (rule.lower, rule.upper) = (rule.belief.clone(), rule.belief.clone());
}

/// The probabilities of `cases` under the base's own beliefs, and under many others inside its intervals.
fn search(rng: &mut ChaCha8Rng, base: &RuleBase, cases: &Table<'_>, choices: usize) -> Vec<f64> {
    let mut found = base.probabilities(cases).unwrap();
    for _ in 0..choices {
        let mut chosen = base.definition().clone();
        let complete = base.combination == Combination::Ends;
        chosen.rules.iter_mut().for_each(|rule| choose_beliefs(rng, rule, complete));
        found.extend(RuleBase::new(chosen).unwrap().probabilities(cases).unwrap());
    }
    found
}

/// The row itself, and then many exact versions of it if the bounds claim to cover those.
fn cases(rng: &mut ChaCha8Rng, cells: &[Value], answers: &Answers, count: usize) -> Table<'static> {
    let count = if answers.flags[0].contains(Flag::NotBounded) { 0 } else { count };
    let exact = (0..count).map(|_| cells.iter().enumerate().map(|(at, cell)| exact(rng, at, cell)).collect());
    table(&[cells.to_vec()].into_iter().chain(exact).collect::<Vec<_>>())
}

#[test]
fn no_exact_input_and_no_choice_of_beliefs_escapes_the_bounds_or_the_possible_classes() {
    let mut rng = ChaCha8Rng::seed_from_u64(10);
    let (mut settled, mut narrow) = (0, 0);
    for case in 0..1000 {
        let (base, cells) = (base(&mut rng), row(&mut rng));
        let classes = base.classes.len();
        let matrix =
            (0..classes * classes).map(|at| f64::from(at % (classes + 1) > 0) * rng.random_range(0.2..3.0));
        let unequal = ErrorCosts::from_matrix(&base, matrix.collect()).unwrap();
        let costs = if case % 3 == 0 { unequal } else { ErrorCosts::default() };
        let answers = base.answers(&table(std::slice::from_ref(&cells)), &costs).unwrap();
        let cases = cases(&mut rng, &cells, &answers, 63);
        for found in search(&mut rng, &base, &cases, 8).chunks(classes) {
            for (class, &probability) in found.iter().enumerate() {
                let inside =
                    (answers.lower[class] - 1e-12..=answers.upper[class] + 1e-12).contains(&probability);
                assert!(inside, "{found:?} escapes {answers:?} for {cells:?} in case {case}");
            }
            assert!(answers.possible[costs.decide(found)], "{found:?} against {answers:?} in case {case}");
        }
        settled += usize::from(answers.settled[0]);
        narrow += usize::from(answers.upper[0] - answers.lower[0] < 0.3);
    }
    assert!(
        settled > 250 && narrow > 500,
        "{settled} settled and {narrow} narrow: the bounds say too little"
    );
}

#[test]
fn with_two_classes_and_exact_inputs_the_bounds_are_reached() {
    let (mut rng, mut checked) = (ChaCha8Rng::seed_from_u64(11), 0);
    while checked < 30 {
        let base = base(&mut rng);
        if base.classes.len() > 2
            || base.combination == Combination::Ends
            || base.rules[0].reliability.is_some()
        {
            continue;
        }
        let cells = row(&mut rng).iter().enumerate().map(|(at, cell)| exact(&mut rng, at, cell)).collect();
        let (table, mut best) = (table(&[cells]), base.definition().clone());
        for rule in &mut best.rules {
            rule.belief = vec![rule.upper[0].min(1.0 - rule.lower[1]), rule.lower[1]];
            (rule.lower, rule.upper) = (rule.belief.clone(), rule.belief.clone());
        }
        let answer = base.answer(&table, 0, &ErrorCosts::default()).unwrap();
        let reached = RuleBase::new(best).unwrap().probabilities(&table).unwrap();
        if answer.ignorance < 1.0 {
            assert!((answer.upper[0] - reached[0]).abs() < 1e-9, "{answer:?} {reached:?}");
            assert!((answer.lower[1] - reached[1]).abs() < 1e-9, "{answer:?} {reached:?}");
            checked += 1;
        }
    }
}

#[test]
fn a_wider_input_s_bounds_hold_all_that_a_narrower_one_reaches() {
    let mut rng = ChaCha8Rng::seed_from_u64(12);
    for _ in 0..200 {
        let base = base(&mut rng);
        let mut tests = base.rules.iter().flat_map(|rule| &rule.conditions).map(|condition| &condition.test);
        if tests.any(|test| matches!(test, Test::Likeness { .. })) {
            continue;
        }
        let (mut cells, classes) = (row(&mut rng), base.classes.len());
        let mut reached = Vec::new();
        for wider in
            [Value::Number(1.0), Value::Interval(0.9, 1.2), Value::Interval(0.0, 3.0), Value::Missing]
        {
            cells[0] = wider;
            let answers = base.answers(&table(std::slice::from_ref(&cells)), &ErrorCosts::default()).unwrap();
            let cases = cases(&mut rng, &cells, &answers, 32);
            reached.extend_from_slice(&base.probabilities(&cases).unwrap()[classes..]);
            for (at, probability) in reached.iter().enumerate() {
                let (lower, upper) = (answers.lower[at % classes], answers.upper[at % classes]);
                assert!((lower - 1e-12..=upper + 1e-12).contains(probability), "{cells:?} {answers:?}");
            }
        }
    }
}

#[test]
fn a_row_gets_the_plain_probabilities_and_the_same_bounds_in_any_company() {
    let mut rng = ChaCha8Rng::seed_from_u64(13);
    for rows in [0, 1, 33, 70, 9000] {
        let (base, costs) = (base(&mut rng), ErrorCosts::default());
        let table = random::table(&mut rng, rows);
        let answers = base.answers(&table, &costs).unwrap();
        assert_eq!(answers.probability, base.probabilities(&table).unwrap());
        assert_eq!(answers.prediction, base.predict(&table).unwrap());
        for row in (0..rows).step_by(1 + rows / 40) {
            let (alone, together) = (base.answer(&table, row, &costs).unwrap(), answers.row(&base, row));
            assert_eq!((&alone.flags, &alone.possible), (&together.flags, &together.possible));
            assert!(alone.upper.iter().zip(&*together.upper).all(|(a, b)| (a - b).abs() < 1e-9));
            assert!((together.belief.iter().sum::<f64>() + together.ignorance - 1.0).abs() < 1e-12);
        }
    }
}
