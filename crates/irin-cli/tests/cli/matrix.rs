//! Sheets with the criteria down and the alternatives across, and experts in either kind of table.

use crate::scratch::Scratch;

const GRADES: &str = "--grades Poor,Fair,Good,Excellent";

const BIDS: &str = "
format = 1
grades = ['Poor', 'Fair', 'Good', 'Excellent']
[criteria]
Price = { weight = 30, references = [135, 120, 105, 90] }
Quality.weight = 40
Delivery.weight = 20
ESG.weight = 10
[alternatives]
Acme = { Price = 104, Quality = 'Good', Delivery = 'Fair', ESG = 'Good' }
Borg = { Price = 96, Quality = 'Fair', ESG = 'Poor' }
Cato = { Price = [110, 125], Quality = 'Excellent', Delivery = 'Good' }
";

const SHEET: &str = "\
Criterion,Weight,Worst,Best,Acme,Borg,Cato
Price,30,135,90,104,96,110-125
Quality,40,,,Good,Fair,Excellent
Delivery,20,,,Fair,?,Good
ESG,10,,,Good,Poor,
";

#[test]
fn the_sheet_that_people_start_with_is_told_what_it_lacks_and_then_equals_its_toml_twin() {
    let scratch = Scratch::with_assessments();
    scratch.fails("assess given/matrix.xlsx", 1, &["\"Acme\"", GRADES]);
    let parts =
        ["line 2, column \"Acme\"", "needs a scale", "--scale Price=WORST..BEST", "\"worst\" and \"best\""];
    scratch.fails(&format!("assess given/matrix.xlsx {GRADES}"), 1, &parts);
    scratch.write("bids.toml", BIDS);
    for scale in ["Price=135..90", "price=135,120,105,90", "Price=$135..$90"] {
        let results = scratch.json(&format!("assess given/matrix.xlsx {GRADES} --scale {scale}"));
        assert_eq!(results, scratch.json("assess bids.toml"));
    }
    scratch.ok(&format!("report given/matrix.xlsx {GRADES} --scale Price=135..90 -o bids.html"));
    assert!(scratch.read("bids.html").contains("Cato is best"));
}

#[test]
fn the_ways_in_which_people_type_the_sheet_give_the_same_result() {
    let scratch = Scratch::new();
    scratch.write("bids.toml", BIDS);
    let table = |file: &str| scratch.ok(&format!("assess {file} --format csv")).stdout;
    let by_grade = SHEET.replace("Worst,Best", "poor,fair,good,excellent").replace(",,,", ",,,,,");
    for sheet in [
        SHEET.into(),
        SHEET.replace("Good", "GOOD").replace("Fair", "fair"),
        SHEET.replace("104,96,110-125", "£104,£96,£110 - £125"),
        SHEET.replace("Criterion", ""),
        SHEET.replace("Criterion", "Factor").replace('?', "-"),
        SHEET.replace("Quality,40,,,Good", "Quality,40,,,{good: 100%}").replace('?', "Unknown"),
        format!("Supplier comparison\n\n{SHEET}Total,100,,,3.1,2.2,2.9\nRank,,,,1,3,2\n"),
        by_grade.replace("135,90", "135,120,105,90"),
    ] {
        scratch.write("bids.csv", &sheet);
        assert_eq!(table(&format!("bids.csv {GRADES}")), table("bids.toml"), "{sheet}");
    }
}

#[test]
fn grades_may_be_numbers_letters_or_ranges() {
    let scratch = Scratch::new();
    let ends = |sheet: &str, grades: &str| {
        scratch.write("scores.csv", sheet);
        let results = scratch.json(&format!("assess scores.csv --grades {grades}"));
        ["floor", "mean", "ceiling"].map(|end| results["alternatives"][0]["utility"][end].as_f64().unwrap())
    };
    assert_eq!(ends("criterion,X,Y\nfit,3-5,1\n", "1,2,3,4,5"), [0.5, 0.75, 1.0]);
    assert_eq!(ends("criterion,A,B\nfit,B to A,C\n", "C,B,A"), [0.5, 0.75, 1.0]);
    assert_eq!(ends("criterion,Good,Poor\nfit,0.75,0.25\n", "poor,good"), [0.75; 3]);
}

#[test]
fn a_fault_in_the_sheet_names_its_cell_and_never_advises_dropping_a_column() {
    let scratch = Scratch::new();
    for (old, new, options, parts) in [
        (
            "Fair,?",
            "Fare,?",
            "",
            ["line 4, column \"Acme\"", "\"Fare\" is not a number, a range or one of the grades"],
        ),
        ("Good,Poor", "Good,Poor or Good", "", ["line 5, column \"Borg\"", "one of the grades"]),
        ("135,90", "135,", "", ["line 2", "needs both"]),
        ("135,90", "90,90", "", ["line 2", "rise or fall"]),
        ("104,96", "$104,€96", "", ["line 2, column \"Borg\"", "different currencies"]),
        ("Quality,40", "Quality,40%", "", ["line 3, column \"Weight\"", "percentages"]),
        ("Borg,Cato", "Borg,Acme", "", ["line 1", "an earlier column has this name"]),
        ("Criterion", "Alternative", "", ["line 1", "transpose"]),
        ("", "", "--scale Prize=1..2", ["no criterion \"Prize\"", "nearest is \"Price\""]),
        (
            "135,90,104,96,110-125",
            ",,95%,96%,99%",
            "--scale Price=90..100",
            ["reads as 0.95", "fractions of 1"],
        ),
    ] {
        scratch.write("bad.csv", SHEET.replacen(old, new, 1));
        scratch.fails(&format!("assess bad.csv {GRADES} {options}"), 1, &parts);
    }
    scratch.fails(&format!("assess examples/suppliers.toml {GRADES}"), 1, &["only for a table"]);
    scratch.fails("assess bad.csv --scale Price", 2, &["Price=130..90"]);

    scratch.write("who.csv", "alternative,criterion,who,no,yes\nA,x,Ann,0.5,0.5\nA,x,Bob,1,0\n");
    let message = scratch.run("assess who.csv").stderr;
    assert!(
        message.contains("\"expert\"") && !message.contains("note") && !message.contains("skip"),
        "{message}"
    );
}

#[test]
fn costs_may_have_a_currency_sign_and_weights_a_percent_sign() {
    let scratch = Scratch::new();
    let sheet = |weights: [&str; 2], costs: [&str; 2]| {
        scratch.write(
            "costs.csv",
            format!(
                "piece,weight,cost,no,yes\na,{},{},0.2,0.3\nb,{},{},0.1,0.1\n",
                weights[0], costs[0], weights[1], costs[1]
            ),
        );
    };
    sheet(["0.25", "0.75"], ["1200.5", "300"]);
    let expected = scratch.json("assess costs.csv --budget 1300");
    for costs in [["\"$1,200.50\"", "$300"], ["1200.5 €", "300"], ["£ 1200.5", "£300"]] {
        sheet(["25%", "75 %"], costs);
        assert_eq!(scratch.json("assess costs.csv --budget 1300"), expected);
    }
    sheet(["1", "1"], ["$5", "£5"]);
    scratch.fails("assess costs.csv", 1, &["line 3, column \"cost\"", "different currencies"]);
}

const PANEL: &str = "\
Criterion,Expert,Reliability,Weight,Cost,Poor,Fair,Good,Excellent,Axial,Radial,Screw
,Cy,0.7
price,,,30,,130,115,100,90,104,95-108,124
durability,,,45,3
durability,Ann,0.9,,,,,,,Excellent,Good,Fair
durability,Bob,,,,,,,,Fair,Good,Fair
durability,Cy,,,,,,,,{Fair: 0.5; Good: 0.3},{Good: 0.6; Excellent: 0.2},?
upkeep,,,25,2,,,,,,,Good
upkeep,ann,,,,,,,,Good,Good
upkeep,Bob,0.8,,,,,,,Fair to Good,Good
,Bob,0.6
";

#[test]
fn experts_in_a_sheet_equal_their_toml_twin() {
    let scratch = Scratch::new();
    scratch.write("panel.csv", PANEL);
    let [got, expected] = [&format!("panel.csv {GRADES}"), "examples/panel.toml"].map(|file| {
        let results = scratch.json(&format!("assess {file}"));
        let utilities =
            results["alternatives"].as_array().unwrap().iter().map(|it| it["utility"]["ceiling"].as_f64());
        (results["summary"].clone(), utilities.map(|it| format!("{:.12}", it.unwrap())).collect::<Vec<_>>())
    });
    assert_eq!(got, expected);

    scratch.write("twice.csv", PANEL.replace("upkeep,ann", "upkeep,Bob"));
    scratch.fails(&format!("assess twice.csv {GRADES}"), 1, &["line 10", "has judged \"upkeep\" on line 9"]);
    scratch.write("bad.csv", PANEL.replace("Bob,0.8", "Bob,8"));
    scratch.fails(&format!("assess bad.csv {GRADES}"), 1, &["line 10", "expert \"Bob\": the reliability"]);
}

#[test]
fn two_spellings_of_a_name_and_grades_out_of_order_are_refused() {
    let scratch = Scratch::new();
    let table =
        "alternative,criterion,Poor,Good\nAcme,fit,1,0\nAcme,price,0,1\nBorg,fit,0,1\nBorg,price,0,1\n";
    for (old, new, line) in [("Acme,price", "ACME.,price", "line 3"), ("Borg,fit", "Borg,Fit", "line 4")] {
        scratch.write("bad.csv", table.replace(old, new));
        scratch.fails("assess bad.csv", 1, &[line, "look like one name"]);
    }
    scratch.write("distinct.csv", table.replace("Borg", "ACME"));
    assert_eq!(scratch.json("assess distinct.csv")["decision"]["best"][0], "ACME");

    scratch.write("reversed.csv", table.replace("Poor,Good", "Good,Poor"));
    scratch.fails("assess reversed.csv", 1, &["\"Good\" comes before \"Poor\"", "--grades"]);
    assert_eq!(scratch.json("assess reversed.csv --grades Poor,Good")["decision"]["best"][0], "Acme");
}

#[test]
fn expert_may_still_be_a_grade_and_experts_may_be_numbered() {
    let scratch = Scratch::new();
    scratch.write("skill.csv", "criterion,Novice,Competent,Expert\nwelding,0,0.5,0.5\n");
    assert_eq!(scratch.json("assess skill.csv")["alternatives"][0]["utility"]["mean"], 0.75);
    scratch.write("numbered.csv", "criterion,no,yes,expert\nwelding,1,0,1\nwelding,0,1,2\n");
    assert_eq!(scratch.json("assess numbered.csv")["conflicts"][0]["between_experts"], true);
}

#[test]
fn a_total_is_not_counted_as_evidence() {
    let scratch = Scratch::new();
    let pieces = "piece,weight,Poor,Good\nfit,2,0.9,0\nprice,1,0.2,0.7\n";
    let bids =
        "alternative,criterion,Poor,Good\nAcme,fit,1,0\nAcme,price,0,1\nBorg,fit,0,1\nBorg,price,0,1\n";
    let each = bids.replace("Borg,fit", "Acme,Total,0.5,0.5\nBorg,fit") + "Borg,Total,0,1\n";
    for (clean, totalled, remark) in [
        (pieces, format!("{pieces}Total:,3,1.1,0.7\n"), "1 row, from line 4"),
        (bids, format!("{bids}Total,,1,3\n"), "1 row, from line 6"),
        (bids, each, "2 rows, from line 4"),
    ] {
        scratch.write("clean.csv", clean);
        scratch.write("totalled.csv", &totalled);
        assert_eq!(scratch.json("assess totalled.csv"), scratch.json("assess clean.csv"), "{totalled}");
        assert!(scratch.ok("assess totalled.csv").stderr.contains(remark), "{totalled}");
    }
    // A criterion that others name as their parent is no total.
    scratch
        .write("tree.csv", "criterion,parent,weight,Poor,Good\nfit,Total,1,1,0\nprice,,1,0,1\nTotal,,3,,\n");
    assert!(!scratch.ok("assess tree.csv").stderr.contains("passed over"));
}
