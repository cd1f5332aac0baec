//! `irin predict`.

use std::fs::File;

use irin_formats::{Grid, Layout};

use crate::scratch::{ABSOLUTE, Run, Scratch, assert_mentions};

/// An expert's base, whose one input decides and whose other no rule uses.
const MODEL: &str = r#"
format = 1
target = "state"
classes = ["sound", "cracked"]

[rules.R1]
if.heat = "Low"
then = { sound = 0.9, cracked = 0.1 }

[rules.R2]
if.heat = "High"
then = { cracked = 1 }

[attributes.heat]
levels = { Low = 100, High = 200 }

[attributes.glaze]
categories = ["matt", "gloss"]
"#;

fn with_model() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("kiln.toml", MODEL);
    scratch
}

fn cells(scratch: &Scratch, name: &str) -> Vec<Vec<String>> {
    let grid = Grid::read(&scratch.path(name), &Layout::default()).unwrap();
    (0..grid.rows()).map(|row| grid.row(row).map(String::from).collect()).collect()
}

#[test]
fn columns_are_matched_by_name_in_any_order_and_letter_case() {
    let scratch = with_model();
    scratch.write("plain.csv", "heat,glaze\n120,matt\n190,gloss\n");
    let expected = scratch.json("predict kiln.toml plain.csv");
    assert_eq!(
        (&expected[0]["prediction"], &expected[1]["prediction"]),
        (&"sound".into(), &"cracked".into())
    );
    for other in [
        "GLAZE;Heat\nMatt;120,0\ngloss;190\n",
        "heat\n120\n190\n",
        "120,matt\n190,gloss\n",
        "pot,heat\na,120\nb,190",
    ] {
        scratch.write("other.csv", other);
        let answers = scratch.json("predict kiln.toml other.csv");
        assert!((0..2).all(|row| answers[row]["probability"] == expected[row]["probability"]), "{other}");
    }
}

#[test]
fn a_needed_column_that_is_absent_is_named_with_the_nearest() {
    let scratch = with_model();
    scratch.write("pots.csv", "haet,glaze\n120,matt\n");
    scratch.fails(
        "predict kiln.toml pots.csv",
        1,
        &["pots.csv", "no column \"heat\"", "nearest is \"haet\""],
    );
}

#[test]
fn standard_input_gives_the_same_answers() {
    let scratch = with_model();
    scratch.write("pots.csv", "heat\n120\n[150, 170]\n");
    let input = File::open(scratch.path("pots.csv")).unwrap();
    let piped: Run = scratch.command("predict kiln.toml -").stdin(input).output().unwrap().into();
    assert_eq!(piped.stdout, scratch.ok("predict kiln.toml pots.csv").stdout);
    assert_eq!(piped.stdout.lines().count(), 3);
}

#[test]
fn every_format_carries_identifiers_and_keeps_them_as_text() {
    let scratch = with_model();
    scratch.write("pots.csv", "pot,prediction,heat\n007,old,120\n\"=1+1, \"\"so\"\"\",old,190\n-5,old,130\n");
    for (name, formula) in [
        ("out.csv", "'=1+1, \"so\""),
        ("out.tsv", "'=1+1, \"so\""),
        ("out.xlsx", "=1+1, \"so\""),
        ("out.parquet", "=1+1, \"so\""),
    ] {
        scratch.ok(&format!("predict kiln.toml pots.csv -o {name}"));
        let rows = cells(&scratch, name);
        let first: Vec<_> = rows.iter().map(|row| &row[..3]).collect();
        let header = ["pot", "input_prediction", "prediction"];
        assert_eq!(
            first,
            [header, ["007", "old", "sound"], [formula, "old", "cracked"], ["-5", "old", "sound"]]
        );
        let column = rows[0].iter().position(|name| name == "probability_sound").unwrap();
        let expected = scratch.json("predict kiln.toml pots.csv")[0]["probability"]["sound"].as_f64();
        assert_eq!(rows[1][column].parse().ok(), expected, "{name}");
    }
    assert_mentions(
        &scratch.ok("predict kiln.toml pots.csv --format table").stdout,
        &["row  pot", "cracked"],
    );
    scratch.fails("predict kiln.toml pots.csv -o out.xls", 2, &[".xlsx"]);
    scratch.fails("predict kiln.toml pots.csv -o out.csv --format json", 2, &["disagrees"]);
}

#[test]
fn a_table_with_no_rows_gives_an_empty_result() {
    let scratch = with_model();
    scratch.write("none.csv", "heat,glaze\n");
    assert_eq!(scratch.json("predict kiln.toml none.csv"), serde_json::json!([]));
    assert_eq!(scratch.ok("predict kiln.toml none.csv").stdout.lines().count(), 1);
}

#[test]
fn a_long_table_keeps_its_order_and_a_late_fault_keeps_the_old_output() {
    let scratch = with_model();
    let padding = "x".repeat(100);
    let rows: String =
        (0..30_000).map(|row| format!("{row},\"{padding}\n\",{}\r\n", 100 + row % 100)).collect();
    scratch.write("long.csv", format!("pot,note,heat\r\n{rows}"));
    scratch.ok("predict kiln.toml long.csv -o out.csv --threads 3");
    let written = scratch.read("out.csv");
    assert!(
        written
            .lines()
            .skip(1)
            .map(|line| line.split(',').next().unwrap().parse::<usize>().unwrap())
            .eq(0..30_000)
    );
    assert!(scratch.ok("predict kiln.toml long.csv --threads 1").stdout == written);

    scratch.write("long.csv", format!("pot,note,heat\r\n{rows}last,,hot\r\n"));
    scratch.fails("predict kiln.toml long.csv -o out.csv", 1, &["line 60002 (row 30001), column \"heat\""]);
    assert!(scratch.read("out.csv") == written);
}

#[test]
fn the_model_remembers_how_its_table_was_read() {
    let scratch = Scratch::new();
    let row = |n: usize| {
        format!("{},{},{}\n", ["cold", "hot"][n / 10], n % 7 + n / 10 * 20, n % 7 + n / 10 * 20 + 3)
    };
    scratch.write("days.csv", format!("day,t_min,t_max\n{}", (0..20).map(row).collect::<String>()));
    scratch.ok("train days.csv --target day --interval t=t_min,t_max --missing -999 -o days.toml");
    scratch.write("ends.csv", "t_max,t_min\n5,2\n-999,-999\n25,21\n");
    scratch.write("cells.csv", "t\n2 to 5\nNA\n21..25\n");
    let answers = scratch.json("predict days.toml ends.csv");
    assert_eq!(answers, scratch.json("predict days.toml cells.csv"));
    assert_eq!((&answers[0]["prediction"], &answers[2]["prediction"]), (&"cold".into(), &"hot".into()));
}

/// The figures are those that release 0.1.0 gives. Row 4 has no measurements.
#[test]
fn a_model_learned_in_format_1_keeps_its_answers() {
    let scratch = Scratch::new();
    scratch.write("old.toml", ABSOLUTE);
    let answers = scratch.json("predict old.toml examples/penguins.csv");
    for (row, field, expected) in [
        (0, "probability", 0.9994667505950595),
        (3, "probability", 0.862881350381811),
        (3, "belief", 0.8628105742515113),
        (294, "lower", 0.0018906759369164512),
        (294, "upper", 0.04766130978931569),
    ] {
        assert!(
            (answers[row][field]["Adelie"].as_f64().unwrap() - expected).abs() < 1e-12,
            "{field} in {row}"
        );
    }
    assert_eq!(scratch.json("rules old.toml")[0]["belief"]["Chinstrap"], 0.993);
    assert_mentions(
        &scratch.ok("rules old.toml").stdout,
        &["IF   island is Dream", "weight 0.9952; 73 rows"],
    );
}

#[test]
fn a_csv_file_has_a_byte_order_mark_if_excel_would_misread_it() {
    let scratch = with_model();
    let many = "a,120\n".repeat(200_000);
    for (rows, mark) in [("a,120\n", ""), ("é,120\n", "\u{feff}"), (&format!("{many}é,120\n"), "\u{feff}")]
    {
        scratch.write("pots.csv", format!("pot,heat\n{rows}"));
        scratch.ok("predict kiln.toml pots.csv --plain -o out.csv");
        let printed = scratch.ok("predict kiln.toml pots.csv --plain").stdout;
        assert!(printed.starts_with("pot,") && scratch.read("out.csv") == mark.to_string() + &printed);
    }
}
