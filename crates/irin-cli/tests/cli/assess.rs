use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_mentions};

#[test]
fn the_motorcycles_are_ranked_traced_and_planned() {
    let scratch = Scratch::new();
    let page = scratch.ok("assess examples/motorcycle.toml --budget 1 --goal ignorance").stdout;
    assert_mentions(
        &page,
        &["0.8547  0.8305   0.8807", "cannot change that", "seat_comfort", "No affordable plan"],
    );

    let results = scratch.json("assess examples/motorcycle.toml --alternative Honda --budget 1");
    let (honda, plan) = (&results["alternatives"][0], &results["plan"]);
    assert_eq!(plan["steps"], json!([{ "alternative": "Honda", "criterion": "seat_comfort", "cost": 1.0 }]));
    let drop = plan["before"].as_f64().unwrap() - plan["after"].as_f64().unwrap();
    assert!((drop - honda["sources"][0]["drop"].as_f64().unwrap()).abs() < 1e-14);

    for (options, lines) in [("", 5), ("--all", 1 + 4 * 19), ("--budget 2 --goal ignorance", 3)] {
        let csv = scratch.ok(&format!("assess examples/motorcycle.toml --format csv {options}")).stdout;
        assert_eq!(csv.lines().count(), lines, "{csv}");
    }
}

#[test]
fn an_open_ranking_and_an_inexact_plan_say_so() {
    let scratch = Scratch::new();
    assert_mentions(
        &scratch.ok("assess examples/suppliers.toml --all").stdout,
        &["South could win instead", "outer bounds"],
    );
    let rows: String = (0..60).map(|piece| format!("p{piece},0.{},0.1\n", piece % 9)).collect();
    scratch.write("many.csv", format!("piece,no,yes\n{rows}"));
    assert_mentions(&scratch.ok("assess many.csv --budget 30").stdout, &["a better one may exist"]);
}

const SUPPLIERS: &str = "\
Alternative;Criterion;Group;Weight;Reliability;Cost;Measurement;Poor;Fair;Good;Unknown;Notes
;utility;;;;;;0;0,6;1
North;price;;3;;;104;140;110;90
;quality;;4
North;audit;quality;2;0,9;5;;;0,3;0,5;0,2;from last year
North;samples;quality;1;0,6;2;;;;1
North;delivery;;2;;1
South;price;;;;;95..108
South;audit;quality;2;;;;;0,4 to 0,6;0,1-0,3
South;samples;;;;;;0,1;0,4
South;delivery;;;;;;;0,5;0,4
";

#[test]
fn a_table_of_evidence_gives_the_results_of_its_toml_twin() {
    let scratch = Scratch::new();
    let mut expected = scratch.json("assess examples/suppliers.toml --budget 4");
    expected["title"] = Value::Null;
    scratch.write("suppliers.csv", format!("Our suppliers\r\n\r\n{SUPPLIERS}"));
    assert_eq!(scratch.json("assess suppliers.csv --budget 4"), expected);

    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, line) in (0..).zip(SUPPLIERS.replace(',', ".").lines()) {
        for (column, text) in (0..).zip(line.split(';')) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, text).unwrap(),
            };
        }
    }
    workbook.save(scratch.path("suppliers.xlsx")).unwrap();
    assert_eq!(scratch.json("assess suppliers.xlsx --budget 4"), expected);
}

#[test]
fn a_fault_in_a_table_names_its_line() {
    let scratch = Scratch::new();
    for (old, new, parts) in [
        ("0,1;0,4", "0,7;0,4", ["line 10", "\"South\" on \"samples\": the beliefs sum to 1.1"]),
        ("0,1;0,4", "0,1;some", ["line 10, column \"Fair\"", "\"some\" is not a number"]),
        ("0,5;0,2;", "0,5;0,4;", ["line 5, column \"Unknown\"", "do not sum to 1"]),
        (
            "South;audit;quality;2",
            "South;audit;quality;3",
            ["line 9, column \"Weight\"", "differs from line 5"],
        ),
        ("South;delivery", "South;samples", ["line 11", "already given on line 10"]),
        ("South;delivery", ";delivery", ["line 11", "no alternative"]),
        ("delivery;;2", "delivery;;", ["line 7", "\"delivery\" has no weight"]),
        ("delivery;;2", "delivery;;-2", ["line 7", "\"delivery\": the weight"]),
        ("140;110;90", "140;;90", ["line 3, column \"Fair\"", "reference value"]),
        ("last year", "last year;more", ["line 5", "no name"]),
    ] {
        scratch.write("bad.csv", SUPPLIERS.replacen(old, new, 1));
        scratch.fails("assess bad.csv", 1, &parts);
    }
}

#[test]
fn weights_are_normalised_unless_asked_not_to_be() {
    let scratch = Scratch::new();
    scratch.write("pair.csv", "piece,weight,no,yes\na,0.9,0.5,0\nb,0.9,0.5,0\n");
    assert_mentions(&scratch.ok("assess pair.csv").stderr, &["sum to 1.8", "--weights-as-given"]);
    let ignorance = |options| {
        scratch.json(&format!("assess pair.csv {options}"))["alternatives"][0]["ignorance"].as_f64().unwrap()
    };
    assert!((ignorance("") - 5.0 / 12.0).abs() < 1e-14);
    assert!((ignorance("--weights-as-given") - (0.55 * 0.55 - 0.01) / 0.99).abs() < 1e-14);

    scratch.write("conflict.csv", "piece,no,yes\na,1,0\nb,0,1\n");
    scratch.fails("assess conflict.csv --weights-as-given", 1, &["\"b\": total conflict"]);
}

#[test]
fn misuse_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    scratch.write("later.toml", "format = 2");
    scratch.fails("assess later.toml", 1, &["later.toml, line 1", "format 2"]);
    scratch.fails("assess examples/pipeline.toml", 1, &["a model, not an assessment"]);
    scratch.fails("assess examples/iris.csv", 1, &["\"criterion\" column"]);
    scratch.fails("assess examples/sensors.csv --budget -1", 2, &["budget"]);
    scratch.fails("assess examples/sensors.csv --target Worn", 2, &["--target"]);
    scratch.fails("assess examples/motorcycle.toml --alternative honda", 2, &["nearest is \"Honda\""]);
    scratch.fails("assess examples/sensors.csv --budget 1 --goal decision", 2, &["nothing to decide"]);
    scratch.fails("assess examples/suppliers.toml --goal ignorance", 2, &["--budget"]);
    scratch.fails("assess examples/suppliers.toml --budget -1", 2, &["budget"]);
    scratch.fails("sweep examples/sensors.csv --weights", 1, &["ahead of others"]);
    for (options, part) in [
        ("", "--x"),
        ("--x w1 --y-range 0..1", "--y"),
        ("--x w1 --y size", "weight:NAME"),
        ("--x w1 --y weight:vibration", "given twice"),
        ("--x w1 --y r1 --y-range 0..2", "from 0 to 1"),
        ("--x w1 --y r1 --x-range 1..0", "must rise"),
        ("--x w1 --y r1 --steps 100000", "limit is 501"),
        ("--x w1 --y r1 -o figure.jpg", ".svg, .png or .csv"),
    ] {
        scratch.fails(&format!("sweep examples/sensors.csv {options}"), 2, &[part]);
    }
    scratch.fails("sweep examples/sensors.csv --x w1 --y r1 -o examples/sensors.csv", 1, &["own input"]);
}

#[test]
fn a_sweep_is_written_as_numbers_or_as_a_labelled_figure() {
    let scratch = Scratch::new();
    scratch.write("pair.csv", "piece,no,yes\n<b>$1 & $2,0.25,0.25\nb,0.25,0.25\n");
    let sweep = |name: &str| scratch.ok(&format!("sweep pair.csv --x d1 --y d2 --steps 3 -o {name}"));

    sweep("sweep.csv");
    let csv = scratch.read("sweep.csv");
    assert!(
        csv.starts_with("sweep,ignorance of <b>$1 & $2,ignorance of b,overall ignorance\ncombined,0,0,0\n"),
        "{csv}"
    );
    // Two even pieces, each half ignorant, leave 10/23.
    assert_mentions(&csv, &["combined,0.5,0.5,0.434782608695652\n", "combined,1,1,1\n"]);

    sweep("sweep.svg");
    let labels = [">ignorance of &lt;b&gt;$1 &amp; $2<", ">ignorance of b<", ">overall ignorance<", ">0.8<"];
    assert_mentions(&scratch.read("sweep.svg"), &labels);

    sweep("sweep.PNG");
    assert!(std::fs::read(scratch.path("sweep.PNG")).unwrap().starts_with(b"\x89PNG"));
}
