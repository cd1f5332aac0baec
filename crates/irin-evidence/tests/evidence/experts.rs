//! Several experts' opinions on one leaf.

use irin_evidence::assessment::{Document, Edit, Fault, Judgement};

use crate::support::{Case, assert_close, assessment};

const PANEL: &str = include_str!("../../../../examples/panel.toml");

#[test]
fn opinions_combine_by_the_er_rule_among_those_who_gave_one() {
    let outcome = assessment(PANEL).evaluate();
    let axial = outcome.alternatives.iter().find(|it| it.name == "Axial").unwrap();
    let durability = Case {
        beliefs: [[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.5, 0.3, 0.0]].concat(),
        weights: vec![1.0 / 3.0; 3],
        reliabilities: Some(vec![0.9, 0.6, 0.7]),
    };
    let upkeep = Case {
        beliefs: [[0.0, 0.0, 1.0, 0.0], [0.0, 0.5, 0.5, 0.0]].concat(),
        weights: vec![0.5; 2],
        reliabilities: Some(vec![0.9, 0.8]),
    };
    let beliefs =
        [&[0.0, 4.0 / 15.0, 11.0 / 15.0, 0.0], &durability.naive()[..4], &upkeep.naive()[..4]].concat();
    let overall = Case { beliefs, weights: vec![0.3, 0.45, 0.25], reliabilities: None };
    assert_close(&axial.beliefs, &overall.naive()[..4], 1e-14);
    assert_eq!(axial.criteria.iter().map(|it| it.opinions.len()).collect::<Vec<_>>(), [0, 3, 2]);

    let screw = outcome.alternatives.iter().find(|it| it.name == "Screw").unwrap();
    assert_close(&screw.criteria[2].beliefs, &[0.0, 0.0, 1.0, 0.0], 0.0);
    assert_eq!(
        (screw.sources[0].criterion.as_str(), screw.sources[0].expert.as_deref()),
        ("durability", Some("Cy"))
    );
}

#[test]
fn opinions_have_the_range_of_a_group_written_out_by_hand() {
    let head = "format = 1\ngrades = ['a', 'b', 'c']\n";
    let by_experts = format!(
        "{head}criteria = {{ x = {{}}, y.weight = 2 }}\nexperts = {{ Ann.reliability = 0.9, Bob = {{}} }}\n\
         alternatives.it = {{ x = 'b', y = {{ Ann = {{ a = [0.1, 0.3], b = 0.4 }}, Bob = {{ c = 0.5 }} }} }}"
    );
    let by_hand = format!(
        "{head}criteria = {{ x = {{}}, y.weight = 2, Ann = {{ parent = 'y', reliability = 0.9 }}, Bob.parent = 'y' }}\n\
         alternatives.it = {{ x = 'b', Ann = {{ a = [0.1, 0.3], b = 0.4 }}, Bob = {{ c = 0.5 }} }}"
    );
    let [got, expected] = [by_experts, by_hand].map(|text| {
        let it = assessment(&text).evaluate().alternatives[0].utility;
        [it.floor, it.least, it.mean, it.greatest, it.ceiling]
    });
    assert_close(&got, &expected, 1e-12);
}

#[test]
fn conflicts_are_found_and_ignorance_is_none() {
    let conflicts = assessment(PANEL).evaluate().conflicts;
    let [conflict] = &conflicts[..] else { panic!("{conflicts:?}") };
    assert_eq!((conflict.alternative.as_str(), conflict.criterion.as_deref()), ("Axial", Some("durability")));
    assert_eq!(conflict.sides.each_ref().map(|side| side.name.as_str()), ["Bob", "Ann"]);
    assert_close(&[conflict.distance], &[2.0 / 3.0], 1e-15);
    let unsure = PANEL.replace("Ann = \"Excellent\"", "Ann = { Excellent = 0.4 }");
    assert_eq!(assessment(&unsure).evaluate().conflicts, []);
}

#[test]
fn leaving_an_expert_out_equals_deleting_their_opinions() {
    let whole = assessment(PANEL);
    let outcome = whole.evaluate();
    for without in &outcome.experts {
        let mut definition = whole.definition().clone();
        for judgement in definition.alternatives.iter_mut().flat_map(|it| &mut it.judgements) {
            if let Judgement::Experts { opinions } = judgement {
                opinions.retain(|opinion| opinion.expert != without.expert);
            }
        }
        let expected = irin_evidence::assessment::Assessment::new(definition).unwrap().evaluate();
        assert_eq!(without.best, expected.decision.best);
        assert_close(&[without.utility], &[expected.alternatives[0].utility.mean], 1e-14);
        assert_eq!(without.changes_winner, without.best != outcome.decision.best);
    }
    assert!(
        outcome.experts.iter().any(|it| it.changes_winner)
            && outcome.experts.iter().any(|it| !it.changes_winner)
    );
}

#[test]
fn opinions_and_reliabilities_are_edited_in_place() {
    let reliability = |criterion: &str, value| Edit::ExpertReliability {
        expert: "Bob".into(),
        criterion: Some(criterion.into()),
        value: Some(value),
    };
    let opinion = Edit::Opinion {
        alternative: "Axial".into(),
        criterion: "upkeep".into(),
        expert: "Ann".into(),
        value: Judgement::Grades { lower: 0, upper: 2 },
    };
    for (edit, old, new) in [
        (reliability("upkeep", 0.5), "upkeep = 0.8", "upkeep = 0.5"),
        (reliability("durability", 0.5), "reliability = 0.6", "reliability = 0.5"),
        (opinion, "Ann = \"Good\", Bob = [", "Ann = [\"Poor\", \"Good\"], Bob = ["),
    ] {
        let mut document = Document::parse(PANEL).unwrap();
        document.edit(&edit).unwrap();
        assert_eq!(document.text(), PANEL.replacen(old, new, 1));
    }
}

#[test]
fn faults_in_experts_name_their_cause() {
    for (old, new, fault, line, words) in [
        ("Bob = \"Fair\"", "Rob = \"Fair\"", Fault::Name, 18, "nearest is \"Bob\""),
        (
            "Cy = { reliability = 0.7 }",
            "Cy = { reliability = 7 }",
            Fault::Weight,
            14,
            "expert \"Cy\": the reliability",
        ),
        ("{ upkeep = 0.8 }", "{ upkep = 0.8 }", Fault::Name, 13, "nearest is \"upkeep\""),
        ("[experts]", "[experts]\ngood = {}", Fault::Name, 12, "a grade has the same name"),
        ("Good = 0.3", "Good = 0.7", Fault::Belief, 18, "by \"Cy\": the beliefs sum to 1.2"),
        (
            "0.9 }\nBob = { reliability = 0.6",
            "1 }\nBob = { reliability = 1",
            Fault::TotalConflict,
            18,
            "experts with",
        ),
    ] {
        let error = Document::parse(PANEL.replacen(old, new, 1)).unwrap_err();
        assert!(
            error.fault == fault && error.line == Some(line) && error.problem.contains(words),
            "{new}: {error:?}"
        );
    }
}
