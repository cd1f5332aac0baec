//! What makes learned rules fit to print.

use irin::RuleBase;
use irin::base::Test;
use irin::learn::{Compact, Detail};

use crate::tables::{accuracy, fit, fit_with, iris, three_classes};

fn bases() -> [RuleBase; 3] {
    [fit(&iris()), fit(&three_classes(1, 60)), fit(&three_classes(2, 1500))]
}

#[test]
fn iris_needs_only_a_few_rules() {
    for (detail, most) in [(Detail::Short, 5), (Detail::Standard, 10)] {
        let base = fit_with(Compact::default().detail(detail), &iris());
        assert!(base.rules.len() <= most && accuracy(&base, &iris()) > 0.95, "{base}");
    }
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
fn rules_are_short_distinct_alive_and_in_whole_points() {
    for base in bases() {
        let (start, rules) = base.rules.split_first().unwrap();
        assert!(start.conditions.is_empty());
        for (position, rule) in rules.iter().enumerate() {
            assert!((1..=4).contains(&rule.conditions.len()) && rule.support.unwrap().rows > 0.0, "{base}");
            assert!(rules[..position].iter().all(|earlier| earlier.conditions != rule.conditions), "{base}");
            assert!(rule.points.iter().all(|points| points.value.fract() == 0.0), "{base}");
        }
        assert!(base.mentioned().all(|(_, attribute)| attribute.not_known.is_some()), "{base}");
    }
}

#[test]
fn an_attributes_own_rules_come_together_and_rise_without_overlapping() {
    for base in bases() {
        let own: Vec<_> = base.rules[1..].iter().take_while(|rule| rule.conditions.len() == 1).collect();
        assert!(base.rules[1 + own.len()..].iter().all(|rule| rule.conditions.len() > 1), "{base}");
        let groups: Vec<_> =
            own.chunk_by(|a, b| a.conditions[0].attribute == b.conditions[0].attribute).collect();
        let mut attributes: Vec<usize> =
            groups.iter().map(|rules| rules[0].conditions[0].attribute).collect();
        attributes.sort_unstable();
        assert!(attributes.is_sorted_by(|a, b| a < b), "{base}");
        for (rules, class) in groups.iter().flat_map(|rules| (0..3).map(move |class| (rules, class))) {
            let ends = rules.iter().filter(|rule| !rule.points[class].is_zero()).flat_map(|rule| {
                let Test::Trapezoid(shape) = rule.conditions[0].test else { panic!("{rule:?}") };
                <[f64; 2]>::from(shape.rise.unwrap())
            });
            assert!(ends.is_sorted(), "{base}");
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
fn intervals_shrink_as_rows_are_added() {
    let [_, few, many] = bases().map(|base| base.rules[0].points[0].upper - base.rules[0].points[0].lower);
    assert!(0.0 < many && many < few, "{few} {many}");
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
