//! What makes learned rules fit to print.

use irin::base::Test;
use irin::{Column, Dataset, RuleBase, Table, Target};

use crate::tables::{accuracy, fit, three_classes};

fn iris() -> Dataset<'static> {
    let mut lines =
        include_str!("../../../../examples/iris.csv").lines().map(|line| line.split(',').collect::<Vec<_>>());
    let (header, rows): (_, Vec<_>) = (lines.next().unwrap(), lines.collect());
    let column =
        |at: usize| Column::numbers(rows.iter().map(|row| row[at].parse().unwrap()).collect::<Vec<f64>>());
    let table = Table::new((0..4).map(|at| (header[at], column(at)))).unwrap();
    Dataset::new(table, header[4], Target::classes(rows.iter().map(|row| row[4]))).unwrap()
}

fn bases() -> [RuleBase; 3] {
    [fit(&iris()), fit(&three_classes(1, 60)), fit(&three_classes(2, 1500))]
}

#[test]
fn iris_needs_at_most_five_rules() {
    let base = fit(&iris());
    assert!(base.rules.len() <= 5 && accuracy(&base, &iris()) > 0.95, "{base}");
}

#[test]
fn thresholds_are_round_and_inside_the_observed_range() {
    for base in bases() {
        for condition in base.rules.iter().flat_map(|rule| &rule.conditions) {
            let Test::Trapezoid(shape) = condition.test else { panic!("{condition:?}") };
            let (least, most) = base.attributes[condition.attribute].span().unwrap();
            for threshold in [shape.rise, shape.fall].into_iter().flatten().flat_map(<[f64; 2]>::from) {
                assert!(
                    (least..=most).contains(&threshold) && threshold.abs().to_string().len() <= 5,
                    "{threshold}"
                );
            }
        }
    }
}

#[test]
fn rules_are_short_distinct_and_alive_and_every_class_has_one() {
    for base in bases() {
        let (default, rules) = base.rules.split_last().unwrap();
        assert!(default.conditions.is_empty());
        for (position, rule) in rules.iter().enumerate() {
            assert!((1..=4).contains(&rule.conditions.len()) && rule.support.unwrap().rows > 0.0, "{base}");
            assert!(rules[..position].iter().all(|earlier| earlier.conditions != rule.conditions), "{base}");
        }
        assert!((0..3).all(|class| rules.iter().any(|rule| rule.leading_class() == class)), "{base}");
    }
}

#[test]
fn a_rule_finds_its_class_more_often_than_chance_would() {
    for data in [iris(), three_classes(2, 1500)] {
        let (base, codes) = (fit(&data), &data.labels().unwrap().codes);
        for rule in base.rules.iter().filter(|rule| !rule.conditions.is_empty()) {
            let own = codes.iter().filter(|&&code| code as usize == rule.leading_class()).count();
            assert!(rule.support.unwrap().precision > own as f64 / codes.len() as f64, "{}\n{base}", rule.id);
        }
    }
}

#[test]
fn support_and_precision_are_what_a_count_by_hand_gives() {
    let (data, base) = (iris(), fit(&iris()));
    let inputs = irin::infer::Inputs::bind(&base, data.table()).unwrap();
    for rule in &base.rules {
        let matched = |row: usize| -> f64 {
            let each = rule.conditions.iter();
            each.map(|it| {
                base.attributes[it.attribute].mean_match(&it.test, inputs.get(row, it.attribute)).unwrap()
            })
            .product()
        };
        let is_own = |row: &usize| data.labels().unwrap().codes[*row] as usize == rule.leading_class();
        let (rows, own): (f64, f64) =
            ((0..150).map(matched).sum(), (0..150).filter(is_own).map(matched).sum());
        let support = rule.support.unwrap();
        assert!(
            (support.rows - rows).abs() <= 0.5 && (support.precision - own / rows).abs() < 1e-3,
            "{support:?}"
        );
    }
}

#[test]
fn ignorance_and_intervals_shrink_as_rows_are_added() {
    let [_, few, many] = bases().map(|base| {
        let rule = &base.rules[0];
        (rule.ignorance(), rule.upper[rule.leading_class()] - rule.lower[rule.leading_class()])
    });
    assert!(0.0 < many.0 && many.0 < few.0 && 0.0 < many.1 && many.1 < few.1, "{few:?} {many:?}");
}

#[test]
fn importances_sum_to_one_and_favour_the_attribute_that_matters_most() {
    let importances: Vec<f64> =
        fit(&three_classes(3, 800)).attributes.iter().map(|it| it.importance.unwrap()).collect();
    assert!((importances.iter().sum::<f64>() - 1.0).abs() < 0.01);
    assert!(
        irin::infer::argmax(&importances) == 0 && importances[4].max(importances[5]) < importances[3] / 2.0,
        "{importances:?}"
    );
}
