use irin::{Column, Error, ModelFile, RuleBase, Table};

use crate::{FORMAT_1, assert_close, clinic, random};

#[test]
fn a_round_trip_changes_nothing() {
    for seed in 0..500 {
        let base = random::base(seed);
        let text = base.to_toml();
        let file = ModelFile::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((file.base, file.notices), (base, vec![]), "{text}");
        assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
    }
}

#[test]
fn format_1_opens_and_means_what_it_did() {
    let case = Table::new([
        ("glucose", Column::numbers(vec![185.0])),
        ("body mass", Column::numbers(vec![35.0])),
        ("smoker", Column::categories([Some("never")])),
    ]);
    // R1 and the default rule match fully, and R4 by its likeness to "wholly obese".
    let w = 0.3 * (1.0 - ((0.49_f64 + 0.81 + 0.01 + 0.09 + 2.0) / 6.0).sqrt());
    let product = |[r1, r4, prior]: [f64; 3]| (0.18 + 0.82 * r1) * (0.7 + w * r4) * (0.75 + 0.25 * prior);
    let classes = [[0.04, 0.7, 0.5], [0.1, 0.3, 0.3], [0.94, 0.0, 0.2]].map(product);
    let (unknown, none) = (product([0.04, 0.0, 0.0]), product([0.0; 3]));
    let scores = [classes[0] - unknown, classes[1] - unknown, classes[2] - unknown, unknown - none];
    let expected = scores.map(|score| score / scores.iter().sum::<f64>());
    assert_close(&clinic().beliefs(&case.unwrap()).unwrap(), &expected, 1e-12);
    assert_eq!(clinic().to_toml(), FORMAT_1);
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_are_read() {
    let text = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    assert_eq!(RuleBase::from_toml(&text).unwrap(), clinic());
}

#[test]
fn a_mistake_is_shown_with_its_line_and_what_is_allowed() {
    let mistakes = [
        ("format = 1", "format = 3", "format 3, and this version of irin reads up to format 2"),
        (
            "activation = \"absolute\"",
            "activation = \"relative\"",
            "\"normalised\", \"absolute\" or \"points\"",
        ),
        ("activation =", "activaton =", "its keys are format, target, classes, activation"),
        ("weight = 0.82", "wieght = 0.82", "the rule \"R1\" has no key \"wieght\""),
        ("weight = 0.82", "weight = 1", "the weight must be below 1"),
        ("weight = 0.82", "weight = \"0.8\"", "must be a finite number, not the text \"0.8\""),
        ("weight = 0.82", "weight = nan", "must be a finite number"),
        ("weight = 0.82", "weight = 0,82", "numbers are written like 0.5"),
        ("reliability = 0.9", "reliability = 9", "from 0 to 1, not 9"),
        ("{ low = 1 }", "{ lo = 1 }", "\"lo\" is not a class; choose from \"low\", \"raised\", \"high\""),
        ("{ low = 1 }", "{ low = 80 }", "low must be a number from 0 to 1, not 80"),
        ("{ low = 1 }", "{ low = 1, high = 0.1 }", "must sum to at most 1"),
        ("high = [0.85, 0.97]", "high = [0.97, 0.85]", "the lower first, not [0.97, 0.85]"),
        ("if.smoker = \"current\"", "if.smoker = \"pipe\"", "is not a category of \"smoker\"; choose from"),
        ("if.smoker = \"current\"", "if.smokes = \"current\"", "is not a declared attribute"),
        ("if.smoker = \"current\"", "if.smoker = { from = 1 }", "is categorical"),
        ("{ fully_to = 80, to = 120 }", "{ fully_to = 180, to = 120 }", "in rising order"),
        ("{ fully_to = 80, to = 120 }", "{ below = 80 }", "its keys are from, fully_from, fully_to, to"),
        ("{ fully_to = 80, to = 120 }", "\"Low\"", "as it has no levels"),
        ("{ at_most = 0.1 }", "{ at_least = 0.5, at_most = 0.1 }", "at least 0.5 and at most 0.1"),
        ("[rules.R4]", "[rules.R3]", "an id of its own"),
        ("Heavy = 27", "Heavy = 17", "each level must lie above the one before"),
        ("cost = 12.5", "cost = 0", "the cost must be above 0"),
        ("never = 150", "never = -1", "a share of at least 0"),
    ];
    for (right, wrong, message) in mistakes {
        let expected = 1 + FORMAT_1.lines().position(|line| line.contains(right)).unwrap();
        match RuleBase::from_toml(&FORMAT_1.replacen(right, wrong, 1)) {
            Err(Error::ModelFile { line, problem }) => {
                assert!(line == expected && problem.contains(message), "{wrong}: line {line}: {problem}");
            }
            other => panic!("{wrong} gave {other:?}"),
        }
    }
}

#[test]
fn a_file_cut_short_or_missing_a_line_never_panics() {
    let cut = (0..FORMAT_1.len()).map(|end| FORMAT_1[..end].to_owned());
    for text in cut.chain(FORMAT_1.lines().map(|line| FORMAT_1.replacen(line, "", 1))) {
        assert!(matches!(RuleBase::from_toml(&text), Ok(_) | Err(Error::ModelFile { .. })));
    }
}

#[test]
fn a_typed_constraint_moves_the_beliefs_and_says_so() {
    let text = FORMAT_1.replace("weight = 0.25", "weight = 0.25\nconstraints.high.at_least = 0.6");
    let file = ModelFile::parse(&text).unwrap();
    assert_eq!(file.base.rules[4].belief, [0.25, 0.15, 0.6]);
    let notice =
        "line 42: rule \"default\": to meet its constraints it now reads high 0.6, low 0.25, raised 0.15";
    assert_eq!(file.notices.iter().map(ToString::to_string).collect::<Vec<_>>(), [notice]);
}

#[test]
fn a_typed_belief_stands_and_its_old_interval_follows_it() {
    let file = ModelFile::parse(&FORMAT_1.replace("raised = 0.06, high = 0.9", "high = 1")).unwrap();
    let rule = &file.base.rules[0];
    assert_eq!(
        [&rule.lower, &rule.belief, &rule.upper],
        [&[0.0, 0.0, 0.88], &[0.0, 0.0, 1.0], &[0.04, 0.08, 1.0]]
    );
    assert!(file.notices.len() == 2 && rule.support.is_some());

    let free = FORMAT_1.replace("constraints = { high = { at_least = 0.8 } }", "");
    let reversed = RuleBase::from_toml(&free.replace("raised = 0.06, high = 0.9", "low = 0.8")).unwrap();
    assert_eq!((&reversed.rules[0].upper, reversed.rules[0].support), (&vec![0.8, 0.08, 0.12], None));
}

#[test]
fn a_condition_may_be_typed_as_it_is_printed() {
    let base = clinic();
    let mut lines = FORMAT_1.lines().filter(|line| line.starts_with("if."));
    let mut text = FORMAT_1.to_owned();
    for condition in base.rules.iter().flat_map(|rule| &rule.conditions) {
        let (line, attribute) = (lines.next().unwrap(), &base.attributes[condition.attribute]);
        if !line.contains("weight") && !line.contains("like") {
            let words = irin::wording::test(attribute, &condition.test);
            text = text.replace(line, &format!("if.{:?} = {words:?}", attribute.name));
        }
    }
    assert!(text.contains("\"low (below 120, fully at 80)\""));
    assert_eq!(RuleBase::from_toml(&text).unwrap(), base);
}

#[test]
fn a_short_file_that_asks_for_a_huge_base_is_refused() {
    let classes: Vec<String> = (0..1000).map(|class| class.to_string()).collect();
    let rules: String = (0..20_001).map(|id| format!("rules.{id}.then.0 = 1\n")).collect();
    let refused = RuleBase::from_toml(&format!("format = 1\nclasses = {classes:?}\n{rules}"));
    assert!(matches!(refused, Err(Error::Limit { got: 20_001_000, .. })));
}

#[test]
fn the_manuals_examples_are_written_as_irin_would_write_them() {
    let page = include_str!("../../../../docs/model-file.md");
    for rest in page.split("```toml\n").skip(1).filter(|rest| rest.starts_with("format")) {
        let example = rest.split("```").next().unwrap();
        let uncommented: String =
            example.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
        assert_eq!(RuleBase::from_toml(example).unwrap().to_toml(), uncommented);
    }
}
