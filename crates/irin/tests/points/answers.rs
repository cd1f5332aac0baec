//! Explanations, advice and surveys.

use irin::advise::Advisor;
use irin::answer::ErrorCosts;
use irin::wording::Section;
use irin::{RuleBase, Value};
use irin_evidence::Evidence;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::random::{self, Kind};
use crate::{assert_close, diabetes, probability, table, written};

#[test]
fn an_explanation_adds_up_and_its_pieces_of_evidence_rebuild_the_answer() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..200 {
        let kind = Kind::any(&mut rng);
        let (base, cells) = (random::base(&mut rng, kind), random::case(&mut rng));
        let got = base.explain(&table(&base, &[cells]), 0, &ErrorCosts::default()).unwrap();
        let (totals, answer) = (got.points.as_ref().unwrap(), &got.answer);

        let beliefs: Vec<f64> = got.rules.iter().flat_map(|rule| rule.belief.to_vec()).collect();
        let (weights, reliabilities): (Vec<f64>, Vec<f64>) =
            got.rules.iter().map(|it| (it.weight, it.reliability)).unzip();
        let rebuilt = Evidence::new(&beliefs, &weights, Some(&reliabilities)).unwrap().combine().unwrap();
        assert_close(&rebuilt.beliefs, &answer.probability, 1e-9);

        let sum = |of: &dyn Fn(&irin::explain::Firing, usize) -> f64| -> Vec<f64> {
            (0..kind.classes).map(|class| got.rules.iter().map(|rule| of(rule, class)).sum()).collect()
        };
        assert_close(&sum(&|rule, class| rule.points.as_ref().unwrap()[class]), &totals.total, 1e-9);
        let moved: Vec<f64> = answer.probability.iter().map(|it| it - 1.0 / kind.classes as f64).collect();
        assert_close(&sum(&|rule, class| rule.shift[class]), &moved, 1e-9);
        for rule in got.rules.iter().filter(|rule| rule.position.is_some()) {
            let expected: Vec<f64> =
                base.rules[rule.position.unwrap()].points.iter().map(|it| it.value * rule.matched).collect();
            assert_close(rule.points.as_ref().unwrap(), &expected, 1e-9);
        }
        assert!(got.sections().iter().all(|it| it.rows.iter().all(|row| row.len() <= it.header.len())));
    }
}

fn rows(section: &Section) -> Vec<String> {
    [&section.header].into_iter().chain(&section.rows).map(|row| row.join("|")).collect()
}

#[test]
fn an_explanation_shows_each_line_of_the_sum() {
    let (base, [glucose, relative, age]) = (diabetes(), [170.0, 0.0, 40.0].map(Value::Number));
    let cells = vec![
        glucose,
        Value::Missing,
        Value::Category("current".into()),
        relative,
        age,
        Value::Missing,
        Value::Missing,
    ];
    let got = base.explain(&table(&base, &[cells]), 0, &ErrorCosts::default()).unwrap();
    let expected = [
        "rule|condition|value|match|points|adds",
        "start||||-62|-62.0",
        "R1|glucose rising from 80 to 180|170|0.900|+55|+49.5",
        "R3|body mass rising from 22 to 45|missing|0.450|+31|+14.0",
        "|insulin not known|missing|1.000|-7|-7.0",
        "R2|glucose is raised (at least 126)|170|1.000|+4.5|+4.5",
        "R6|age falling from 50 to 30|40|0.500|+9|+4.5",
        "  &|smoker is current|current|1.000",
        "total|||||+3.5",
    ];
    assert_eq!(rows(&got.rule_table()), expected);
    // Glucose gives 54 points, where a typical case gets 55 × 0.424 + 4.5 × 0.4.
    let reasons = [
        "Compared with a typical case, the strongest evidence for it is glucose (170), by 29 points.",
        "Compared with a typical case, the strongest evidence against it is insulin (missing), by 7 points.",
        "Missing: body mass and insulin.",
    ];
    assert_eq!(got.summary[2..], reasons);
    let typical =
        -62.0 + 25.12 + 31.0 * 52.0 / 115.0 - 8.0 * 600.0 / 768.0 + 1.2 + 9.0 * 0.72 * 168.0 / 768.0;
    assert_close(&[got.points.unwrap().typical_lead], &[typical], 1e-9);
}

/// A test that decides, one that barely matters, and one of which only the gap is evidence.
fn tests() -> RuleBase {
    written(
        "classes = ['well', 'ill']
         attributes.scan = { categories = { clear = 1, shadow = 1 }, not_known = { ill = 30 } }
         attributes.pulse = { quantiles = [60, 100], not_known = { ill = 1 } }
         attributes.biopsy = { not_known = { ill = -20 }, gaps = { rows = 80 } }
         rules.start.then = { ill = -15 }
         rules.R1 = { if.scan = 'shadow', then.ill = 60, interval.ill = [40, 80] }
         rules.R2 = { if.pulse = 'rising from 60 to 100', then.ill = 2, interval.ill = [1, 3] }",
    )
}

#[test]
fn advice_counts_what_a_value_tells_and_not_that_a_gap_is_filled() {
    let base = tests();
    let blank = table(&base, &[vec![Value::Missing; 3]]);
    let advice = Advisor::new(&base).budget(3.0).advise(&blank, 0).unwrap();
    let order: Vec<&str> = advice.measurements.iter().map(|it| it.attribute.as_str()).collect();
    assert_eq!(order, ["scan", "pulse", "biopsy"]);

    let entropy = |p: f64| -p * p.log2() - (1.0 - p) * (1.0 - p).log2();
    let (clear, shadow) = (probability(-34.0), probability(26.0));
    let mutual_information = entropy(clear.midpoint(shadow)) - entropy(clear).midpoint(entropy(shadow));
    let [scan, _, biopsy] = &advice.measurements[..] else { unreachable!() };
    assert_close(&[scan.gain, scan.chance_of_change], &[mutual_information, 0.5], 1e-9);
    assert_eq!((biopsy.gain, biopsy.could_change), (0.0, true));

    let plan = Advisor::new(&base).budget(1.0).advise(&blank, 0).unwrap().plan.unwrap();
    assert_eq!(plan.attributes, ["scan"]);
    assert_close(&[plan.gain], &[mutual_information], 1e-9);
}

#[test]
fn a_survey_finds_the_rule_whose_interval_leaves_most_doubt() {
    let base = tests();
    let case = |scan: &str| vec![Value::Category(scan.into()), Value::Missing, Value::Number(1.0)];
    let mut cases = vec![case("clear"), case("shadow"), case("clear")];
    cases[0][1] = Value::Number(100.0);
    let survey = Advisor::new(&base).survey(&table(&base, &cases)).unwrap();
    assert_eq!((survey.attributes[0].attribute.as_str(), survey.attributes[0].rows), ("pulse", 2));

    let slope = |total: f64| (probability(total) * probability(-total)).powi(2);
    let variances = [400.0 * (slope(-13.0) + slope(46.0) + slope(-14.0)), slope(-13.0)];
    let shares: Vec<f64> = survey.rules.iter().map(|rule| rule.width_share).collect();
    assert_close(&shares, &variances.map(|it| it / (variances[0] + variances[1])), 1e-9);
    assert_eq!(
        survey.rules.iter().map(|rule| (&*rule.id, rule.rows)).collect::<Vec<_>>(),
        [("R1", 1), ("R2", 1)]
    );
    assert!(!format!("{:?}", survey.sections()).contains("ignorance"));
}
