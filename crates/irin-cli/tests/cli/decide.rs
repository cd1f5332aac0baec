//! What `assess` says of a decision.

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_mentions};

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
fn a_rival_that_wins_within_its_own_evidence_is_named_with_the_values() {
    let scratch = Scratch::with_assessments();
    let page = scratch.ok("assess given/overturned.toml").stdout;
    let lines: Vec<&str> = page.lines().collect();
    assert!(
        lines[2].starts_with("North is best") && lines[3].starts_with("South could win instead"),
        "{page}"
    );
    assert!(
        lines[4].starts_with("Investigate") && !page.contains("cannot") && !page.contains("d_weight"),
        "{page}"
    );

    // South's most favourable values, entered by hand, reach its ceiling.
    let ceiling = &scratch.json("assess given/overturned.toml")["alternatives"][1]["utility"]["ceiling"];
    let text = scratch.read("given/overturned.toml");
    let south = "price = 95\naudit = [0, 0.4, 0.6]\nsamples = [0.1, 0.4, 0.5]\ndelivery = [0, 0.5, 0.5]";
    scratch.write("best.toml", format!("{}{south}", &text[..text.find("price = [95").unwrap()]));
    let best = &scratch.json("assess best.toml")["alternatives"][0];
    assert_eq!(best["name"], "South");
    assert_near(ceiling, best["utility"]["mean"].as_f64().unwrap(), 1e-12);
    assert_near(ceiling, 0.862, 5e-4);
}

#[test]
fn a_budget_goes_to_the_unknowns_that_decide_and_not_to_a_hopeless_alternative() {
    let scratch = Scratch::with_assessments();
    let results = scratch.json("assess given/hopeless.xlsx --budget 6");
    let step = |criterion, cost| json!({ "alternative": "Borg", "criterion": criterion, "cost": cost });
    assert_eq!(results["plan"]["steps"], json!([step("ESG", 2.0), step("Quality Ann", 4.0)]));
    let cato = &results["alternatives"][2];
    assert_eq!(json!([cato["name"], cato["prospect"], cato["chance"]]), json!(["Cato", "cannot", 0.0]));
    let page = scratch.ok("assess given/hopeless.xlsx --budget 6").stdout;
    assert_eq!(page.lines().nth(2), Some("With a budget of 6, investigate ESG and Quality Ann for Borg."));
    assert_mentions(&page, &["Cato cannot win.", "over all 4096 possible cases"]);

    let ignorance = scratch.ok("assess given/hopeless.xlsx --budget 6 --goal ignorance --format csv");
    assert_mentions(&ignorance.stdout, &["Cato,Quality Ann,4"]);
    assert_mentions(&ignorance.stderr, &["Borg is best", "No affordable plan leaves less ignorance"]);
    assert_mentions(&scratch.ok("assess examples/motorcycle.toml --budget 6").stdout, &["Spend nothing"]);
}

#[test]
fn an_interval_is_something_to_investigate() {
    let scratch = Scratch::with_assessments();
    let results = scratch.json("assess given/open_interval.toml --budget 1");
    assert!(results["summary"][2].as_str().unwrap().starts_with("Investigate price for Bolt first"));
    assert_eq!(
        results["plan"]["steps"],
        json!([{ "alternative": "Bolt", "criterion": "price", "cost": 1.0 }])
    );
    assert_eq!(results["plan"]["after"], 0.0);
    // Bolt wins exactly when its price, from 90 to 130, is under Acme's 104.
    assert_near(&results["alternatives"][1]["chance"], 14.0 / 40.0, 0.015);
    let alone = scratch.ok("assess given/open_interval.toml --alternative Bolt").stdout;
    assert_mentions(&alone, &["between 0.264 and 0.900", "Investigate price first"]);
}

#[test]
fn opposed_evidence_is_flagged_though_its_utility_is_middling() {
    let scratch = Scratch::with_assessments();
    let page = scratch.ok("assess given/experts_differ.csv").stdout;
    assert_mentions(page.lines().nth(2).unwrap(), &["Ann and Bob conflict on Split"]);
    assert_mentions(&page, &["Ann: Poor  Bob: Good"]);
    assert_eq!(scratch.json("assess given/experts_differ.csv")["conflicts"].as_array().unwrap().len(), 1);
}

#[test]
fn ties_are_called_ties() {
    let scratch = Scratch::new();
    scratch.write("tied.csv", "alternative,criterion,no,yes\nA,x,0.4,0.6\nB,x,0.4,0.6\n");
    let page = scratch.ok("assess tied.csv").stdout;
    assert_mentions(&page, &["A and B tie for best", "No investigation can break the tie", "50%"]);
    assert!(!page.contains("overlap"));
    scratch.write("open.csv", "alternative,criterion,no,yes\nA,x,0.4,0.6\nB,x,0.3,0.5\n");
    assert_mentions(
        &scratch.ok("assess open.csv").stdout,
        &["tie for best", "could win outright (50% chance)"],
    );
}

#[test]
fn the_derivatives_come_with_all_and_the_drop_states_its_assumption() {
    let page = Scratch::new().ok("assess examples/suppliers.toml --all").stdout;
    assert_mentions(&page, &["contribution", "d_weight", "in proportion to its beliefs"]);
    assert!(!page.contains("greatest") && !page.to_lowercase().contains("exactly"));
}

#[test]
fn an_expert_column_combines_the_opinions() {
    let scratch = Scratch::with_assessments();
    let results = scratch.json("assess given/experts.xlsx");
    // With weights of a half, Borg's masses are 1.5 - 1 on Poor and 2 x 1.5 - 1 on Fair.
    let borg = &results["alternatives"][1];
    [0.2, 0.8, 0.0, 0.0]
        .into_iter()
        .enumerate()
        .for_each(|(grade, it)| assert_near(&borg["beliefs"][grade], it, 1e-14));
    assert_eq!(borg["criteria"][0]["opinions"][1]["expert"], "Bob");
    assert_near(&results["experts"][1]["utility"], 0.6, 1e-14);
    assert_mentions(&scratch.ok("assess given/experts.xlsx").stdout, &["The winner is the same whichever"]);
    assert_mentions(
        &scratch.ok("assess given/experts.xlsx --all --format csv").stdout,
        &["d_reliability,expert\n", ",Bob\n"],
    );

    let page = scratch.ok("assess examples/panel.toml").stdout;
    assert_mentions(
        &page,
        &["without the opinions of Ann, Radial would be best", "Bob: Fair  Ann: Excellent"],
    );
}

#[test]
fn weights_are_swept_one_at_a_time_as_a_table_or_a_figure() {
    let scratch = Scratch::with_assessments();
    let price = &scratch.json("sweep examples/panel.toml --weights")["weights"][1];
    assert_eq!(
        json!([price["criterion"], price["lower"], price["upper"]["winner"]]),
        json!(["price", null, "Radial"])
    );
    let limit = price["upper"]["weight"].as_f64().unwrap();
    for (factor, best) in [(0.999, "Axial"), (1.001, "Radial")] {
        let text = scratch
            .read("examples/panel.toml")
            .replace("weight = 30", &format!("weight = {}", limit * factor));
        scratch.write("moved.toml", text);
        assert_eq!(scratch.json("assess moved.toml")["decision"]["best"], json!([best]));
    }
    assert_mentions(&scratch.ok("sweep examples/panel.toml --weights").stdout, &["42.33  Radial"]);
    // The two bids differ only in price, so no weight puts the dearer one ahead.
    assert_mentions(&scratch.ok("sweep given/open_interval.toml --weights").stdout, &["No change of winner"]);

    scratch.ok("sweep examples/panel.toml --weights -o weights.svg");
    assert_mentions(&scratch.read("weights.svg"), &[">durability<", ">Radial<", "Axial stays best"]);
    scratch.ok("sweep examples/panel.toml --x weight:price -o price.svg");
    assert_mentions(
        &scratch.read("price.svg"),
        &[">weight of price<", ">mean utility<", ">Axial<", ">Screw<"],
    );
    let csv = scratch.ok("sweep given/open_interval.toml --x weight:price --steps 2 --format csv").stdout;
    assert!(
        csv.starts_with("sweep,weight of price,mean utility\nAcme,0,0.5\n") && csv.lines().count() == 5,
        "{csv}"
    );
}
