//! Model format 2: rules that give points, terms, and their page.

use irin::base::Points;
use irin::{Column, Error, ModelFile, RuleBase, Table};

use crate::assert_close;

/// A model file of format 2 that uses every key. Every later version must open it, so never change it.
pub const FORMAT_2: &str = include_str!("format_2.toml");

pub fn diabetes() -> RuleBase {
    RuleBase::from_toml(FORMAT_2).unwrap()
}

fn probability(total: f64) -> f64 {
    1.0 / (1.0 + (-total / 10.0).exp2())
}

#[test]
fn a_file_of_format_2_keeps_its_text_and_its_answers() {
    let file = ModelFile::parse(FORMAT_2).unwrap();
    let written: String =
        file.base.to_toml().split_inclusive('\n').filter(|it| !it.starts_with("as_saved")).collect();
    assert_eq!((written.as_str(), &file.notices[..]), (FORMAT_2, &[][..]));
    let gap = f64::NAN;
    let cases = Table::new([
        ("glucose", Column::numbers(vec![130.0, gap, 60.0])),
        ("body mass", Column::numbers(vec![33.5, gap, 50.0])),
        ("smoker", Column::categories([Some("current"), None, Some("pipe")])),
        ("relative", Column::numbers(vec![1.0, gap, 0.0])),
        ("age", Column::numbers(vec![45.0, gap, 20.0])),
        ("insulin", Column::numbers(vec![100.0, gap, gap])),
    ]);
    // Worked from the page.
    let totals = [
        -62.0 + 27.5 + 4.5 + 15.5 + 6.0 + 0.25 * 9.0,
        -62.0 + 24.0 + 13.95 - 6.0 + 1.0 - 7.0 + 0.72 * 0.22 * 9.0,
        -62.0 + 31.0 - 6.0 - 7.0 + 0.22 * 9.0,
    ];
    let expected = totals.map(|total| [probability(-total), probability(total), 0.0]).concat();
    assert_close(&file.base.beliefs(&cases.unwrap()).unwrap(), &expected, 1e-12);
}

#[test]
fn a_base_that_gives_points_prints_as_a_scorecard() {
    let page = format!("{}\n", diabetes());
    assert!(page == include_str!("format_2.txt"), "\n{page}");
}

#[test]
fn a_mistake_in_points_is_shown_with_its_line_and_what_is_allowed() {
    let mistakes = [
        ("format = 2", "format = 1", "need format = 2"),
        ("positive = \"positive\"", "positive = \"yes\"", "\"yes\" is not a class"),
        ("shares = { negative = 0.65", "shares = { negative = 65", "a number from 0 to 1"),
        (
            "activation = \"points\"",
            "combination = \"ends\"\nactivation = \"points\"",
            "ends cannot be combined",
        ),
        ("then = { positive = 4.5 }", "then = { positive = 1e10 }", "must be within ±1000000000"),
        ("then = { positive = 4.5 }", "then = { positive = 4.5 }\nweight = 0.5", "points take no weight"),
        ("found = [7, 10]", "found = [11, 10]", "in 11 of 10 refits"),
        ("found = [7, 10]", "found = 7", "two whole numbers"),
        ("if.glucose = \"raised\"", "if.glucose = \"rased\"", "choose from \"raised\""),
        ("if.glucose = \"raised\"", "if.glucose = { is = \"raised\", weight = 2 }", "can have no weight"),
        ("if.smoker = \"current\"", "if.smoker.like = { never = 1 }", "cannot be a likeness"),
        ("cost = 12.5", "weight = 0.5", "an attribute has no weight"),
        ("at_least = 0 }", "at_least = 9, at_most = 3 }", "at least 9 and at most 3"),
        ("importance = 0.25", "gaps = { rows = 3 }", "gaps needs not_known"),
    ];
    for (right, wrong, said) in mistakes {
        let Err(Error::ModelFile { line, problem }) = RuleBase::from_toml(&FORMAT_2.replace(right, wrong))
        else {
            panic!("{wrong} was accepted");
        };
        let expected = 1 + FORMAT_2.lines().position(|line| line.contains(right)).unwrap();
        assert!(problem.contains(said) && line == expected, "{wrong}: line {line}: {problem}");
    }
}

/// A base of three classes whose second rule is given.
fn with_rule(activation: &str, start: &str, rule: &str) -> ModelFile {
    let text = format!(
        "format = 2\nclasses = ['a', 'b', 'c']\nactivation = '{activation}'\nattributes.x.range = [0, 1]\n\
         [rules.start]\n{start}\n[rules.R1]\nif.x = 'at least 0.5'\n{rule}"
    );
    ModelFile::parse(&text).unwrap()
}

#[test]
fn beliefs_with_a_weight_become_points_with_the_same_odds() {
    let case = Table::new([("x", Column::numbers(vec![1.0]))]).unwrap();
    for rule in
        ["then = { b = 0.9 }\nweight = 0.8", "then = { a = 0.2, c = 0.7 }\nweight = 0.4\nreliability = 0.9"]
    {
        let prior = "then = { a = 0.25, b = 0.25, c = 0.5 }\nweight = 0.999999999";
        let expected = with_rule("absolute", prior, rule).base.probabilities(&case).unwrap();
        let file = with_rule("points", "then = { c = 10 }", rule);
        assert_close(&file.base.probabilities(&case).unwrap(), &expected, 2e-4);
        assert!(file.notices[0].change.contains("become points"), "{:?}", file.notices);
        assert_eq!(RuleBase::from_toml(&file.base.to_toml()).unwrap(), file.base);
    }
    let unweighted = with_rule("points", "then = {}", "then = { b = 0.9 }");
    assert!(unweighted.notices[0].change.contains("read as points"));
}

#[test]
fn constraints_limit_the_points_and_one_on_a_belief_is_converted() {
    let read = |rule: &str| with_rule("points", "then = {}", rule).base.rules[1].clone();
    let moved = read("then = { b = -4 }\ninterval = { b = [-7, -1] }\nconstraints.b.at_least = 0");
    assert_eq!(moved.points[1], Points { value: 0.0, lower: 0.0, upper: 3.0 });
    // Against two classes with no points, a belief of 0.8 is odds of 8 to each.
    let believed = read("then = { b = 12 }\nconstraints.b.at_least = 0.8");
    assert_eq!((believed.points[1].value, believed.limits(1)), (30.0, (30.0, f64::INFINITY)));
    // With weight 0.5, a belief of 0.8 multiplies by 1 against 0.6, and one of 0.9 by 1 against 0.55.
    let weighted = read("then = { b = 0.9 }\nweight = 0.5\nconstraints.b.at_least = 0.8");
    assert_eq!((weighted.points[1].value, weighted.limits(1).0), (8.62, 7.37));
}

#[test]
fn with_two_classes_all_points_speak_of_the_positive_one() {
    let other = "then = { negative = -4.5 }\nconstraints.negative.at_most = -2";
    let base = RuleBase::from_toml(&FORMAT_2.replace("then = { positive = 4.5 }", other)).unwrap();
    assert_eq!(base.rules[2].points, diabetes().rules[2].points);
    assert_eq!(base.rules[2].limits(1), (2.0, f64::INFINITY));
    let unnamed = RuleBase::from_toml(&FORMAT_2.replace("positive = \"positive\"\n", "")).unwrap();
    assert_eq!(unnamed, diabetes());
}
