//! Rules that are stated by their effect or their rate, and what an edit reports.

use irin::diff::{Effect, Report};
use irin::learn::Options;
use irin::{Dataset, ModelFile, RuleBase, Value};

use crate::clinic::*;

fn learned() -> (RuleBase, Dataset<'static>) {
    let data = clinic(1, 1000);
    (learn(know([]), &data).unwrap(), data)
}

const JAUNDICED: [(&str, &str); 1] = [("bilirubin", "at least 10")];

/// The mean risk of the rows with a bilirubin of at least 10, and their number.
fn jaundiced(base: &RuleBase, data: &Dataset<'_>) -> (f64, f64) {
    let matches = |row| matches!(data.table().columns()[1].value(row), Value::Number(10.0..));
    let own: Vec<f64> =
        risks(base, data.table()).into_iter().zip(0..).filter(|it| matches(it.1)).map(|it| it.0).collect();
    (own.iter().sum::<f64>() / own.len() as f64, own.len() as f64)
}

#[test]
fn words_become_points_and_rates() {
    let base = crate::columns::bands();
    for (words, points) in [
        ("doubles the odds", 10.0),
        ("Halves the odds", -10.0),
        ("quadruples", 20.0),
        ("multiplies the odds by 8", 30.0),
        ("divides the odds by 4", -20.0),
        ("0.5 times the odds", -10.0),
        ("x2", 10.0),
        ("+12 points", 12.0),
        ("no effect", 0.0),
    ] {
        assert_eq!(base.points_in_words(words), Ok(points), "{words}");
    }
    for words in
        ["doubles the risk", "0 times the odds", "40%", "adds 20%", "adds 5", "", "nan", "-2 times the odds"]
    {
        assert!(base.points_in_words(words).is_err(), "{words}");
    }
    assert!(["about 40%", "0.4", "2 in 5"].iter().all(|words| base.rate_in_words(words) == Ok(0.4)));
    assert!(base.rate_in_words("most").is_err());
}

#[test]
fn a_rule_that_doubles_the_odds_does_so() {
    let (base, data) = learned();
    let edit =
        base.edit().add_points("old", [("age", "at least 0")], []).effect("old", "died", "doubles the odds");
    let (before, after) = (risks(&base, data.table()), risks(&edit.apply().unwrap(), data.table()));
    let odds = |risk: f64| risk / (1.0 - risk);
    assert!(
        before.into_iter().zip(after).all(|(before, after)| (odds(after) / odds(before) - 2.0).abs() < 1e-9)
    );
}

#[test]
fn a_rate_is_solved_against_the_table() {
    let (base, data) = learned();
    for (class, rate, risk) in [("died", 0.6, 0.6), ("died", 0.05, 0.05), ("alive", 0.3, 0.7)] {
        let edit = base.edit().add_points("high", JAUNDICED, []).rate("high", class, rate);
        let new = edit.apply_against(Some(data.table())).unwrap().0;
        assert!((jaundiced(&new, &data).0 - risk).abs() < 0.01, "{class} {rate}");
        assert_eq!(RuleBase::from_toml(&new.to_toml()).unwrap(), new);
        assert_eq!(through_a_sheet(&new).rules, new.rules);
        assert_eq!(
            new.edit().points("high", "died", 1.0).apply().unwrap().rules.last().unwrap().stated,
            None
        );
    }
    let rated = |words, rate| base.edit().add_points("r", [("bilirubin", words)], []).rate("r", "died", rate);
    assert_refused(rated("at least 99", 0.4).apply_against(Some(data.table())), "matches no row");
    assert_refused(rated("at least 9", 40.0).apply(), "below 100%");
}

#[test]
fn a_rate_in_a_file_is_estimated_and_then_solved_by_training() {
    let (base, data) = learned();
    let rule = "[rules.high]\nif.bilirubin = \"at least 10\"\nrate.died = \"about 60%\"\nlocked = true\n";
    let file = ModelFile::parse(&(base.to_toml() + rule)).unwrap();
    assert!(file.notices.iter().any(|it| it.change.contains("for now")), "{:?}", file.notices);
    assert!((jaundiced(&file.base, &data).0 - 0.6).abs() < 0.15);
    for grow in [false, true] {
        let trained =
            Options { grow, ..Options::default() }.learner(Some(&file.base)).unwrap().fit(&data).unwrap();
        assert!((jaundiced(&trained, &data).0 - 0.6).abs() < 0.01);
        assert!(trained.to_string().contains("stated as about 60% died; locked"));
    }
}

#[test]
fn a_rate_above_the_overall_one_raises_the_risk_in_a_base_with_no_start() {
    let rule = "rules.high = { if.bilirubin = 'at least 10', rate.died = 0.4 }\nattributes.bilirubin = {}";
    let head = "format = 2\nclasses = ['alive', 'died']\npositive = 'died'\nactivation = 'points'\n";
    let base = RuleBase::from_toml(&format!("{head}{rule}")).unwrap();
    let grown = Options { grow: true, ..Options::default() }
        .learner(Some(&base))
        .unwrap()
        .fit(&clinic(1, 1000))
        .unwrap();
    assert!(grown.rules.iter().any(|rule| rule.id == "high" && rule.points[1].value > 5.0), "{grown}");
}

#[test]
fn a_sheet_takes_effects_and_rates() {
    let cells = [
        ["rule", "if age", "if bilirubin", "points died", "rate died"],
        ["start", "", "", "-30", ""],
        ["old", "at least 70", "", "doubles the odds", ""],
        ["high", "", "at least 10", "", "50%"],
    ];
    let cells: Vec<Vec<String>> = cells.iter().map(|row| row.map(String::from).into()).collect();
    let frame = RuleBase::from_toml(crate::columns::BANDS).unwrap();
    let base = from_cells(&cells, Some(&frame)).unwrap().base;
    // An age that is not known counts as half of the rule on it.
    assert_eq!(base.rules.iter().map(|rule| rule.points[1].value).collect::<Vec<_>>(), [-30.0, 10.0, 25.0]);
}

#[test]
fn an_edit_reports_what_becomes_of_its_cases() {
    let (base, data) = learned();
    let new = base.edit().add_points("high", JAUNDICED, [("died", 15.0)]).apply().unwrap();
    let report = Report::with_effect(&base, &new, Effect::on_data(&base, &new, &data).ok());
    let [impact] = &report.impacts[..] else { panic!("{report:?}") };
    let ((old, rows), (now, _)) = (jaundiced(&base, &data), jaundiced(&new, &data));
    assert!((impact.old - old).abs() < 1e-9 && (impact.new - now).abs() < 1e-9 && impact.rows == Some(rows));
    assert!(impact.observed.is_some_and(|it| (it - old).abs() < 0.05) && report.misleading.is_empty());

    let alone = &Report::new(&base, &new).impacts[0];
    let ratio = alone.new / (1.0 - alone.new) / (alone.old / (1.0 - alone.old));
    assert!((ratio - 1.5_f64.exp2()).abs() < 1e-9 && alone.rows.is_none());
    assert!(Report::new(&new, &new.edit().lock("high").apply().unwrap()).impacts.is_empty());
}

#[test]
fn a_belief_that_lowers_the_risk_that_it_seems_to_raise_is_reported() {
    let (base, data) = learned();
    let typed = |died: f64| {
        base.edit()
            .add("high", JAUNDICED, [("died", died), ("alive", 1.0 - died)], 1.0)
            .apply_with_notices()
            .unwrap()
    };
    let (new, notices) = typed(0.45);
    assert!(notices[0].contains("LOWERS the probability of died"), "{notices:?}");
    let new = RuleBase::from_toml(&new.to_toml()).unwrap();
    for effect in [None, Effect::on_data(&base, &new, &data).ok()] {
        let found = Report::with_effect(&base, &new, effect).misleading;
        assert!(found.len() == 1 && found[0].stated == 0.45 && found[0].with < found[0].without, "{found:?}");
    }
    assert!(Report::new(&base, &typed(0.7).0).misleading.is_empty());
}

#[test]
fn the_same_is_reported_of_an_absolute_base() {
    let base = RuleBase::from_toml(
        r#"
        format = 1
        classes = ["alive", "died"]
        activation = "absolute"
        attributes.bilirubin = {}
        rules.start = { then = { alive = 0.92, died = 0.08 }, weight = 0.99 }
        "#,
    )
    .unwrap();
    let with = |died: f64| {
        base.edit().add("high", JAUNDICED, [("died", died), ("alive", 1.0 - died)], 0.9).apply().unwrap()
    };
    assert!(
        Report::new(&base, &with(0.4)).misleading[0]
            .to_string()
            .starts_with("high says 40% died, but it lowers")
    );
    assert!(Report::new(&base, &with(0.8)).misleading.is_empty());
}

#[test]
fn points_for_not_known_follow_a_rule_that_is_changed_in_the_file() {
    let base = learned().0;
    let rule = base.rules.iter().find(|rule| rule.sole_attribute() == Some(0)).unwrap();
    let (old, text) = (rule.points[1].value, base.to_toml());
    let (head, tail) = text.split_at(text.find(&format!("[rules.{}]", rule.id)).unwrap());
    let by_hand = String::from(head)
        + &tail.replacen(&format!("died = {old} }}"), &format!("died = {} }}", old + 40.0), 1);
    let (file, edited) = (
        ModelFile::parse(&by_hand).unwrap(),
        base.edit().points(&rule.id, "died", old + 40.0).apply().unwrap(),
    );
    assert_ne!(edited.attributes[0].not_known, base.attributes[0].not_known);
    assert_eq!(file.base.attributes[0].not_known, edited.attributes[0].not_known);
    assert!(file.notices.iter().any(|it| it.change.contains("follow its changed rules")));

    // Points that were changed by hand too stand.
    let saved = format!("not_known = {{ died = {} }}", base.not_known_points(0)[1].value);
    let both = RuleBase::from_toml(&by_hand.replacen(&saved, "not_known = { died = 77 }", 1)).unwrap();
    assert_eq!(both.not_known_points(0)[1].value, 77.0);
}
