use irin::{RuleBase, wording};

use crate::{clinic, random};

#[test]
fn a_base_prints_as_a_page() {
    assert_eq!(format!("{}\n", clinic()), include_str!("format_1.txt"));
}

/// Rule 15 of the IRIN paper's Table 3, with two of its attributes.
#[test]
fn a_published_rule_prints_as_in_the_paper() {
    let base = RuleBase::from_toml(
        r#"
        format = 1
        target = "iris"
        classes = ["Setosa", "Versicolour", "Virginica"]
        combination = "ends"
        attributes."sepal length" = { weight = 0.2496, levels = { L = 0, M = 0.5, H = 1 } }
        attributes."sepal width" = { weight = 0.6754, levels = { L = 0, M = 0.5, H = 1 } }
        [rules.R15]
        if."sepal length".like = { L = [0.0002, 0.008], M = [0.992, 0.9998] }
        if."sepal width".like = { L = [0.1667, 0.1766], M = [0.8234, 0.8333] }
        then = { Setosa = [0.2181, 0.3661], Versicolour = [0.0595, 0.0935], Virginica = [0.5404, 0.7224] }
        weight = 0.8998
        "#,
    )
    .unwrap();
    let expected = "\
R15  IF   sepal length is {(L, [0.0002, 0.0080]), (M, [0.9920, 0.9998]), (H, 0)}
     AND  sepal width is {(L, [0.1667, 0.1766]), (M, [0.8234, 0.8333]), (H, 0)}
     THEN iris is {(Setosa, [0.2181, 0.3661]), (Versicolour, [0.0595, 0.0935]),
          (Virginica, [0.5404, 0.7224])}
     with rule weight 0.8998
     and attribute weights {0.2496, 0.6754}";
    assert_eq!(wording::rule(&base, &base.rules[0]), expected);
}

#[test]
fn control_characters_never_reach_the_page() {
    for seed in 0..200 {
        let page = random::base(seed).to_string();
        assert!(!page.contains(|character: char| character.is_control() && character != '\n'), "{page:?}");
    }
    assert_eq!(wording::printable("a\u{1b}[2J\u{202e}é"), "a\\u{1b}[2J\\u{202e}é");
}

#[test]
fn numbers_keep_their_digits_and_lose_their_noise() {
    let numbers = [0.1 + 0.2, 1_700_000_000_123.5, -0.0, 2.5e-9, 1e300].map(wording::number);
    assert_eq!(numbers, ["0.3", "1700000000123.5", "0", "2.5e-9", "1e300"]);
    assert_eq!([0.0, 0.004, 0.776, 0.998, 1.0].map(wording::percent), ["0%", "<1%", "78%", ">99%", "100%"]);
}
