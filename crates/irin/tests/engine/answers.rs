//! Flags, costs, explanations and advice.

use irin::advise::Advisor;
use irin::answer::{Answer, ErrorCosts, Flag};
use irin::base::{Activation, Attribute, Class, Combination, Condition, Domain, Rule, Test, Trapezoid};
use irin::{Column, Definition, Error, RuleBase, Table, Value, evaluate};
use irin_evidence::Evidence;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::bounds;

/// Heat speaks strongly for a fault and noise weakly; a new part speaks against one. No rule reads the age.
fn machine() -> Definition {
    let numeric = |name| {
        let quantiles = vec![1.0, 3.0, 7.0, 9.0];
        Attribute::new(name, Domain::Numeric { range: Some((0.0, 10.0)), levels: Vec::new(), quantiles })
    };
    let high =
        |at| vec![Condition::new(at, Test::Trapezoid(Trapezoid { rise: Some((4.0, 6.0)), fall: None }))];
    let part = Attribute::with_categories("part", ["new", "used"]);
    Definition {
        classes: vec![Class::named("sound"), Class::named("faulty")],
        attributes: vec![numeric("heat"), numeric("noise"), part, numeric("age")],
        rules: vec![
            Rule::new("hot", high(0), vec![0.0, 0.99], 0.95),
            Rule::new("loud", high(1), vec![0.0, 0.8], 0.2),
            Rule::new("new", vec![Condition::new(2, Test::Categories(vec![0]))], vec![1.0, 0.0], 0.9),
            Rule::new("default", Vec::new(), vec![0.8, 0.2], 0.5),
        ],
        activation: Activation::Absolute,
        ..Definition::default()
    }
}

fn cases(rows: &[(f64, f64, &str, f64)]) -> Table<'static> {
    let numbers =
        |pick: fn(&(f64, f64, &str, f64)) -> f64| Column::numbers(rows.iter().map(pick).collect::<Vec<_>>());
    let part = Column::categories(rows.iter().map(|row| Some(row.2)));
    Table::new([
        ("heat", numbers(|it| it.0)),
        ("noise", numbers(|it| it.1)),
        ("part", part),
        ("age", numbers(|it| it.3)),
    ])
    .unwrap()
}

fn answer(base: Definition, row: (f64, f64, &str, f64)) -> Answer {
    RuleBase::new(base).unwrap().answer(&cases(&[row]), 0, &ErrorCosts::default()).unwrap()
}

const NAN: f64 = f64::NAN;

#[test]
fn each_flag_is_raised_by_its_cause_alone() {
    for (row, flags, settled) in [
        ((9.0, 1.0, "used", 5.0), vec![], true),
        ((12.4, 1.0, "used", NAN), vec![], true),
        ((12.6, 1.0, "used", 5.0), vec![Flag::OutOfRange], false),
        ((9.0, -0.1, "used", 5.0), vec![Flag::OutOfRange], false),
        ((9.0, NAN, "used", 5.0), vec![Flag::MissingInput], true),
        ((NAN, 1.0, "used", 5.0), vec![Flag::MissingInput], false),
        ((1e6, 1.0, "used", 5.0), vec![Flag::OutOfRange], false),
        ((9.0, 1.0, "used", -1e6), vec![Flag::OutOfRange], false),
        ((1.0, 1.0, "borrowed", 5.0), vec![Flag::UnseenCategory], false),
        ((1.0, 1.0, "used", 5.0), vec![Flag::NoRuleFired], true),
        ((9.0, 1.0, "new", 5.0), vec![Flag::Conflict], true),
    ] {
        let answer = answer(machine(), row);
        assert_eq!((answer.flags, answer.settled), (flags, settled), "{row:?}");
    }
}

#[test]
fn where_no_rule_fires_all_is_ignorance() {
    let mut base = machine();
    base.rules.pop();
    let answer = answer(base, (1.0, 1.0, "used", 5.0));
    assert_eq!((answer.ignorance, &*answer.probability), (1.0, &[0.5, 0.5][..]));
    assert_eq!((answer.flags, answer.settled, answer.possible.len()), (vec![Flag::NoRuleFired], false, 2));
}

#[test]
fn products_beyond_the_range_of_a_float_fall_back_to_what_is_sure() {
    let mut base = machine();
    let opposed =
        |id: usize| Rule::new(id.to_string(), Vec::new(), vec![(id % 2) as f64, (1 - id % 2) as f64], 0.99);
    base.rules.extend((0..1000).map(opposed));
    for heat in [9.0, NAN] {
        let answer = answer(base.clone(), (heat, 1.0, "used", 5.0));
        assert!(
            answer.lower[1] <= answer.probability[1] && answer.probability[1] <= answer.upper[1],
            "{answer:?}"
        );
        assert!(!answer.settled);
    }
}

#[test]
fn unequal_costs_change_the_decision_alike_everywhere() {
    let (base, table) = (RuleBase::new(machine()).unwrap(), cases(&[(1.0, 1.0, "used", 5.0)]));
    // The default rule alone gives a fault 0.2, so missing one must cost over 4 to change the decision.
    for (cost, decision) in [(3.9, 0), (4.1, 1)] {
        let costs = ErrorCosts::from_names(&base, [("faulty", None, cost)]).unwrap();
        assert_eq!(costs, ErrorCosts::from_matrix(&base, vec![0.0, 1.0, cost, 0.0]).unwrap());
        assert_eq!(base.decide(&table, &costs).unwrap(), [decision]);
        assert_eq!(base.answers(&table, &costs).unwrap().prediction, [decision]);
        assert_eq!(base.explain(&table, 0, &costs).unwrap().answer.class, decision);
    }
    let refusal = |entry| ErrorCosts::from_names(&base, [entry]).unwrap_err().to_string();
    assert!(refusal(("fault", None, 2.0)).contains("the nearest is \"faulty\""));
    assert!(refusal(("faulty", Some("sound"), NAN)).contains("at least 0"));
}

#[test]
fn an_explanation_rebuilds_its_answer() {
    let mut rng = ChaCha8Rng::seed_from_u64(20);
    for _ in 0..400 {
        let (base, table) = (bounds::base(&mut rng), bounds::table(&[bounds::row(&mut rng)]));
        let explanation = base.explain(&table, 0, &ErrorCosts::default()).unwrap();
        let (answer, rules) = (&explanation.answer, &explanation.rules);
        assert_eq!(*answer.probability, base.probabilities(&table).unwrap());
        for (class, probability) in answer.probability.iter().enumerate() {
            let shifts: f64 = rules.iter().map(|rule| rule.shift[class]).sum();
            assert!((1.0 / base.classes.len() as f64 + shifts - probability).abs() < 1e-9, "{explanation:?}");
        }
        let scaled: Vec<f64> =
            rules.iter().map(|rule| rule.matched * base.rules[rule.position.unwrap()].weight).collect();
        let total = if base.activation == Activation::Absolute { 1.0 } else { scaled.iter().sum() };
        assert!(rules.iter().zip(&scaled).all(|(rule, scaled)| (rule.weight - scaled / total).abs() < 1e-10));
        if base.combination == Combination::Beliefs && answer.ignorance < 1.0 {
            let beliefs: Vec<f64> = rules.iter().flat_map(|rule| rule.belief.to_vec()).collect();
            let (weights, reliabilities): (Vec<_>, Vec<_>) =
                rules.iter().map(|it| (it.weight, it.reliability)).unzip();
            let combined =
                Evidence::new(&beliefs, &weights, Some(&reliabilities)).unwrap().combine().unwrap();
            assert!(combined.beliefs.iter().zip(&*answer.belief).all(|(a, b)| (a - b).abs() < 1e-9));
        }
        assert!(!explanation.sections().is_empty());
    }
}

#[test]
fn a_rule_s_drop_is_the_fall_in_ignorance_when_it_is_completed() {
    let row = (5.5, 9.0, "used", 5.0);
    let explanation =
        RuleBase::new(machine()).unwrap().explain(&cases(&[row]), 0, &ErrorCosts::default()).unwrap();
    let mut completed = machine();
    completed.rules[1] = Rule::new("loud", completed.rules[1].conditions.clone(), vec![0.0, 1.0], 0.2);
    let fall = explanation.answer.ignorance - answer(completed, row).ignorance;
    let ids: Vec<&str> = explanation.rules.iter().map(|rule| rule.id.as_str()).collect();
    assert_eq!(ids, ["default", "hot", "loud"]);
    assert!(fall > 0.0 && (explanation.rules[2].ignorance.unwrap().drop - fall).abs() < 1e-14);
    assert_eq!(explanation.rules[1].conditions[0].matched, 0.75);
}

#[test]
fn a_gain_is_the_mean_divergence_over_the_training_values() {
    let base = RuleBase::new(machine()).unwrap();
    let table = cases(&[(NAN, 5.0, "used", NAN)]);
    let now = base.probabilities(&table).unwrap();
    let later =
        base.probabilities(&cases(&[1.0, 3.0, 7.0, 9.0].map(|heat| (heat, 5.0, "used", NAN)))).unwrap();
    let bits: f64 =
        later.iter().zip(now.iter().cycle()).map(|(later, now)| later * (later / now).log2() / 4.0).sum();
    let gains = Advisor::new(&base).cost("heat", 2.0).gains(&table).unwrap();
    assert!((gains[0] - bits / 2.0).abs() < 1e-12, "{gains:?} {bits}");
    assert_eq!(gains[1..], [0.0; 3]);
}

#[test]
fn advice_ranks_by_gain_for_cost_and_plans_within_the_budget() {
    let (base, table) = (RuleBase::new(machine()).unwrap(), cases(&[(NAN, NAN, "used", NAN)]));
    let advise = |advisor: Advisor<'_>| advisor.advise(&table, 0).unwrap();
    let ranking = |advisor| -> Vec<(String, bool)> {
        advise(advisor).measurements.into_iter().map(|it| (it.attribute, it.could_change)).collect()
    };
    assert_eq!(ranking(Advisor::new(&base)), [("heat".into(), true), ("noise".into(), false)]);
    assert_eq!(ranking(Advisor::new(&base).cost("heat", 1e6))[0].0, "noise");
    for (budget, chosen) in [(0.5, &[][..]), (2.0, &["noise"]), (3.0, &["heat"])] {
        assert_eq!(
            advise(Advisor::new(&base).cost("heat", 3.0).budget(budget)).plan.unwrap().attributes,
            chosen
        );
    }
    for advisor in [Advisor::new(&base).budget(NAN), Advisor::new(&base).cost("heat", 0.0)] {
        assert!(matches!(advisor.advise(&table, 0), Err(Error::Setting { .. })));
    }
    assert!(Advisor::new(&base).advise(&table, 1).is_err());
}

#[test]
fn advice_says_when_no_measurement_would_help() {
    let base = RuleBase::new(machine()).unwrap();
    let table = cases(&[(9.0, 1.0, "used", NAN), (9.0, NAN, "used", 5.0)]);
    for row in 0..2 {
        let advice = Advisor::new(&base).advise(&table, row).unwrap();
        assert!(advice.summary[2].starts_with("No measurement would help"), "{advice:?}");
    }
}

#[test]
fn advice_on_any_base_agrees_with_the_table_s_gains_and_leaves_exact_inputs_alone() {
    let mut rng = ChaCha8Rng::seed_from_u64(21);
    for _ in 0..100 {
        let (base, rows) = (bounds::base(&mut rng), [(); 3].map(|()| bounds::row(&mut rng)));
        let (advisor, table) = (Advisor::new(&base).budget(2.0), bounds::table(&rows));
        let (gains, advice) = (advisor.gains(&table).unwrap(), advisor.advise(&table, 2).unwrap());
        for ((attribute, gain), cell) in base.attributes.iter().zip(&gains[8..]).zip(&rows[2]) {
            let own = advice.measurements.iter().find(|it| it.attribute == attribute.name);
            assert!((own.map_or(0.0, |it| it.gain) - gain).abs() < 1e-9 && *gain >= 0.0);
            assert!(own.is_none() || !matches!(cell, Value::Number(_) | Value::Category(_)));
        }
        assert!(advice.plan.unwrap().cost <= 2.0);
        assert!(!advisor.survey(&table).unwrap().sections().is_empty());
    }
}

#[test]
fn a_survey_finds_the_attribute_and_the_rule_that_leave_most_doubt() {
    let mut base = machine();
    (base.rules[2].lower, base.rules[2].upper) = (vec![0.6, 0.0], vec![1.0, 0.4]);
    let base = RuleBase::new(base).unwrap();
    let table = cases(&[(NAN, NAN, "used", NAN), (9.0, NAN, "new", 5.0), (1.0, 1.0, "new", 5.0)]);
    let survey = Advisor::new(&base).survey(&table).unwrap();
    let attributes: Vec<_> = survey.attributes.iter().map(|it| (it.attribute.as_str(), it.rows)).collect();
    assert_eq!(attributes, [("heat", 1), ("noise", 2)]);
    assert_eq!((survey.rules[0].id.as_str(), survey.rules[0].rows), ("new", 2));
    assert!(survey.rules[0].width_share > 0.999 && survey.rules[0].ignorance_share == 0.0);
}

#[test]
fn a_survey_does_not_blame_a_rule_for_the_ignorance_of_a_missing_input() {
    let mut base = machine();
    base.rules[1] = Rule::new("loud", base.rules[1].conditions.clone(), vec![0.0, 1.0], 0.2);
    base.attributes[1] = Attribute::with_levels("noise", [("low", 0.0), ("high", 10.0)]);
    let base = RuleBase::new(base).unwrap();
    let survey = Advisor::new(&base).survey(&cases(&[(1.0, NAN, "used", 5.0)])).unwrap();
    assert!(survey.ignorance > 0.0 && survey.rules.is_empty(), "{survey:?}");
}

#[test]
fn evaluation_reports_calibration_and_the_settled_rows() {
    // The default rule gives 0.8 to each row, and the last is unsettled by its age.
    let mut rows = [(1.0, 1.0, "used", 5.0); 4];
    rows[3].3 = 1e6;
    let labels = irin::Target::classes(["sound", "sound", "faulty", "faulty"]);
    let data = irin::Dataset::new(cases(&rows), "state", labels).unwrap();
    let evaluation = evaluate::score(&RuleBase::new(machine()).unwrap(), &data).unwrap();
    let (settled, bins) = (evaluation.settled, &evaluation.calibration.bins);
    assert_eq!(
        (settled.share, settled.accuracy, settled.unsettled_accuracy),
        (0.75, Some(2.0 / 3.0), Some(0.0))
    );
    assert_eq!((bins.len(), bins[0].rows, bins[0].accuracy), (1, 4, 0.5));
    assert!((evaluation.calibration.error - 0.3).abs() < 1e-12);
}
