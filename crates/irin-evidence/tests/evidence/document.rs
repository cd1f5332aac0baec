use irin_evidence::assessment::{Document, Edit, Fault, Judgement};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{FIXTURE, assessment, rng};

#[test]
fn each_fault_has_its_kind_its_line_and_its_names() {
    for (old, new, fault, line, words) in [
        ("format = 1", "format = 2", Fault::Format, 2, "format 2"),
        ("title = \"Two pumps\"", "title = Pumps", Fault::Format, 3, "quote"),
        ("title = \"Two", "titel = \"Two", Fault::Name, 3, "nearest is \"title\""),
        (
            "\"Fair\", \"Good\"]",
            "\"Fair\", \"Good\", \"Fair\"]",
            Fault::Format,
            5,
            "one number for each grade",
        ),
        ("60, 100", "nan, 100", Fault::Value, 5, "utility of \"Fair\""),
        ("[10, 20, 40]", "[10, 50, 40]", Fault::Value, 10, "criterion \"flow\""),
        ("upkeep = { weight = 1 }", "upkeep = { cost = 1 }", Fault::Tree, 11, "a group has no cost"),
        ("upkeep = { weight = 1 }", "upkeep = { parent = 'seals' }", Fault::Tree, 11, "leads back"),
        ("cost = 2", "cost = -2", Fault::Value, 12, "\"seals\": the cost"),
        ("parent = \"upkeep\"\n", "parent = \"Upkeep\"\n", Fault::Name, 15, "nearest is \"upkeep\""),
        ("weight = 3 #", "weight = -3 #", Fault::Weight, 16, "\"bearings\": the weight"),
        ("3 # they fail first\nreliability = 0.9", "0\nreliability = 1", Fault::Weight, 16, "no meaning"),
        ("= 0.9", "= 1.9", Fault::Weight, 17, "\"bearings\": the reliability"),
        ("true", "false", Fault::Weight, 10, "from 0 to 1"),
        (
            "3, references = [10, 20, 40] } # from the data sheet\nupkeep = { weight = 1",
            "0, references = [10, 20, 40] }\nupkeep = { weight = 0",
            Fault::NoEvidence,
            10,
            "\"flow\"",
        ),
        ("flow = 25", "flow = inf", Fault::Belief, 20, "\"Old\" on \"flow\""),
        ("flow = 25", "upkeep = 'Good'", Fault::Tree, 20, "\"Old\" on \"upkeep\""),
        ("[0.5, 0.25, 0]", "[0.5, 0.25]", Fault::Belief, 21, "2 beliefs for 3 grades"),
        ("[0.5, 0.25, 0]", "7", Fault::Belief, 21, "reference values"),
        ("Good = 0.25", "Good = 0.7", Fault::Belief, 24, "\"Old\" on \"bearings\": the beliefs sum to 1.2,"),
        ("Good = 0.25", "Goad = 0.25", Fault::Name, 26, "nearest is \"Good\""),
        ("Good = 0.25", "fair = 0.25", Fault::Format, 26, "only once"),
        ("Good = 0.25", "Ann = 'Good'", Fault::Format, 26, "[experts]"),
        ("seals = \"Good\"", "seal = \"Good\"", Fault::Name, 30, "nearest is \"seals\""),
        ("[0.1, 0.3]", "[0.3, 0.1]", Fault::Belief, 31, "\"Fair\" runs backwards"),
        ("y = \"w1\"", "y = \"w9\"", Fault::Value, 36, "sweep 1"),
        ("steps = 3", "step = 3", Fault::Format, 45, "step"),
    ] {
        let error = Document::parse(FIXTURE.replacen(old, new, 1)).unwrap_err();
        assert!(
            error.fault == fault && error.line == Some(line) && error.problem.contains(words),
            "{new}: {error:?}"
        );
    }
}

#[test]
fn total_conflict_names_the_alternative_and_the_criterion() {
    let text = "format = 1\ngrades = ['no', 'yes']\ncriteria = { a.reliability = 1, b.reliability = 1 }\n\
                [alternatives.case]\na = 'no'\nb = 'yes'";
    let error = Document::parse(text).unwrap_err();
    assert_eq!(error.fault, Fault::TotalConflict);
    assert!(error.to_string().starts_with("line 6: \"case\" on \"b\": total conflict"), "{error}");
}

fn judge(alternative: &str, criterion: &str, value: Judgement) -> Edit {
    Edit::Judgement { alternative: alternative.into(), criterion: criterion.into(), value }
}

#[test]
fn an_edit_changes_only_its_own_text() {
    let weight = |criterion: &str, value| Edit::Weight { criterion: criterion.into(), value };
    let reliability = |criterion: &str, value| Edit::Reliability { criterion: criterion.into(), value };
    for (edit, old, new) in [
        (weight("flow", 2.5), "flow = { weight = 3,", "flow = { weight = 2.5,"),
        (weight("bearings", 4.0), "weight = 3 #", "weight = 4 #"),
        (reliability("upkeep", Some(0.5)), "{ weight = 1 }", "{ weight = 1, reliability = 0.5 }"),
        (reliability("bearings", None), "0.9 #", "\"weight\" #"),
        (Edit::Cost { criterion: "seals".into(), value: 7.0 }, "cost = 2", "cost = 7"),
        (judge("Old", "flow", Judgement::Measurement { lower: 20.0, upper: 22.5 }), "25 #", "[20, 22.5] #"),
        (
            judge("Old", "bearings", Judgement::beliefs(vec![0.1, 0.0, 0.25])),
            "0.5 # some noise\nGood = 0.25",
            "0 # some noise\nGood = 0.25\nPoor = 0.1",
        ),
        (
            judge("New", "seals", Judgement::beliefs(vec![0.0, 0.2, 0.7])),
            "seals = \"Good\"",
            "seals = { Fair = 0.2, Good = 0.7 }",
        ),
        (
            judge("Unseen", "seals", Judgement::beliefs(vec![1.0, 0.0, 0.0])),
            "flow = {}",
            "flow = {}\nseals = { Poor = 1 }",
        ),
    ] {
        for ending in ["\n", "\r\n"] {
            let mut document = Document::parse(FIXTURE.replace('\n', ending)).unwrap();
            document.edit(&edit).unwrap();
            assert_eq!(document.text(), FIXTURE.replacen(old, new, 1).replace('\n', ending));
            assert_eq!(document.assessment().evaluate(), assessment(document.text()).evaluate());
        }
    }
}

#[test]
fn a_measurement_takes_over_the_comments_of_the_table_it_replaces() {
    let text = FIXTURE.replace("reliability = 0.9", "references = [1, 2, 3]\nreliability = 0.9");
    let mut document = Document::parse(text).unwrap();
    document.edit(&judge("Old", "bearings", Judgement::Measurement { lower: 2.0, upper: 2.0 })).unwrap();
    assert!(document.text().contains("# Inspected in March.\nbearings = 2\n"), "{}", document.text());
}

#[test]
fn grades_match_in_any_letter_case_and_keep_their_spelling_when_edited() {
    let text = FIXTURE.replace("Good = 0.25", "GOOD = 0.25").replace("seals = \"Good\"", "seals = \"good\"");
    let mut document = Document::parse(&text).unwrap();
    assert_eq!(document.assessment().definition(), assessment(FIXTURE).definition());
    document.edit(&judge("Old", "bearings", Judgement::beliefs(vec![0.0, 0.5, 0.4]))).unwrap();
    assert_eq!(document.text(), text.replace("GOOD = 0.25", "GOOD = 0.4"));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut document = Document::parse(FIXTURE).unwrap();
    for (edit, fault) in [
        (Edit::Weight { criterion: "flow".into(), value: f64::NAN }, Fault::Weight),
        (Edit::Weight { criterion: "flaw".into(), value: 1.0 }, Fault::Name),
        (judge("Older", "seals", Judgement::Unknown), Fault::Name),
        (judge("Old", "seals", Judgement::beliefs(vec![0.1; 4])), Fault::Belief),
        (judge("Old", "upkeep", Judgement::beliefs(vec![0.1; 3])), Fault::Tree),
    ] {
        assert_eq!((document.edit(&edit).unwrap_err().fault, document.text()), (fault, FIXTURE));
    }
}

#[test]
fn written_toml_reads_back_the_same() {
    for text in [
        FIXTURE,
        include_str!("../../../../examples/incompleteness.toml"),
        include_str!("../../../../examples/suppliers.toml"),
        include_str!("../../../../examples/panel.toml"),
    ] {
        let original = assessment(text);
        assert_eq!(assessment(&original.to_toml()).definition(), original.definition());
    }
}

#[test]
fn damaged_files_are_refused_or_give_valid_results() {
    const WORDS: [&str; 16] = [
        "0",
        "1",
        "-1",
        "1e-320",
        "1e99",
        "1e308",
        "nan",
        "inf",
        "0.999",
        "[]",
        "{}",
        "[0, 1]",
        "[-inf, 3]",
        "'Good'",
        "\"",
        "\n",
    ];
    let mut rng = rng(0);
    let mut accepted = 0;
    for _ in 0..1_500 {
        let mut words: Vec<&str> = FIXTURE.split_inclusive([' ', '\n', ',', '[', ']']).collect();
        let numbers: Vec<usize> =
            (0..words.len()).filter(|&index| words[index].starts_with(char::is_numeric)).collect();
        let mut replacements = Vec::new();
        for _ in 0..rng.random_range(1..4) {
            let index = if rng.random_bool(0.8) {
                *numbers.choose(&mut rng).unwrap()
            } else {
                rng.random_range(0..words.len())
            };
            replacements.push((
                index,
                format!("{}{}", WORDS.choose(&mut rng).unwrap(), &words[index][words[index].len() - 1..]),
            ));
        }
        replacements.iter().for_each(|(index, word)| words[*index] = word);
        let Ok(document) = Document::parse(words.concat()) else { continue };
        accepted += 1;
        let assessment = document.assessment();
        let analysis = assessment.analyse(0);
        for result in analysis.outcome().alternatives {
            assert!((result.beliefs.iter().sum::<f64>() + result.ignorance - 1.0).abs() < 1e-9);
            assert!(result.utility.floor.is_finite() && result.utility.floor <= result.utility.ceiling);
            assert!((0.0..=1.0 + 1e-9).contains(&result.chance));
            assert!(result.sources.iter().all(|source| source.drop.is_finite()));
        }
        assert!(analysis.plan(2.0, None).is_ok_and(|plan| plan.after <= plan.before * (1.0 + 1e-9)));
        assert!(assessment.sweep(&assessment.definition().sweeps).is_ok());
    }
    assert!(accepted > 100);
}
