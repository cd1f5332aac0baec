//! `--from MODEL --grow`.

use crate::scratch::{Scratch, assert_mentions};

/// Beliefs in classes with utilities. In the table, dry curing weakens concrete.
const EXPERT: &str = r#"format = 1
target = "strength"
classes = { weak = 10, normal = 35, strong = 60 }
attributes.Age.levels = { Early = 3, Standard = 28 }
attributes.curing.categories = ["Dry", "Moist"]
# From the site manual.
rules.young = { if.Age = "Early", then = { weak = 0.7, normal = 0.3 } }
rules.sunned = { if.curing = "Dry", then = { strong = 1 } }
"#;

#[test]
fn an_experts_beliefs_grow_into_a_number_from_every_column() {
    let scratch = Scratch::new();
    scratch.write("expert.toml", EXPERT);
    let run = scratch.ok("train examples/mixes.csv --from expert.toml --grow -o grown.toml");
    assert_mentions(
        &run.stderr,
        &["6 attributes", "numbers from", "Root mean squared error on the training rows"],
    );
    assert_mentions(&run.stdout, &["young", "sunned: The data contradicts it", "cement", "water"]);
    assert_mentions(&scratch.read("grown.toml"), &["kind = \"number\"", "# From the site manual."]);
    assert!(scratch.json("predict grown.toml examples/new_mixes.csv")[0]["prediction"].is_f64());

    let records =
        scratch.ok("train examples/mixes.csv --from expert.toml --grow --ignore water --format csv");
    assert_mentions(&records.stderr, &["water (ignored)", "sunned: The data contradicts it"]);
    assert!(!records.stdout.contains("water"));

    let error = |options: &str| {
        scratch.json(&format!("evaluate examples/mixes.csv --folds 3 {options}"))["root_mean_squared_error"]
            .as_f64()
            .unwrap()
    };
    assert!(error("--from expert.toml --grow") < 0.5 * error("--from expert.toml"));
}

#[test]
fn classes_grow_from_columns_that_the_start_never_saw() {
    let scratch = Scratch::new();
    scratch
        .ok("train examples/penguins.csv --ignore bill_length_mm,bill_depth_mm --max-rules 3 -o start.toml");
    let grown = scratch.ok("train examples/penguins.csv --from start.toml --grow");
    assert_mentions(&grown.stdout, &["bill_length_mm", "R1: The data"]);
}

#[test]
fn growing_says_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.write("expert.toml", EXPERT);
    scratch.fails("train examples/mixes.csv --grow", 2, &["--grow needs --from"]);
    scratch.fails("train examples/mixes.csv --from expert.toml --ignore air", 2, &["--ignore", "--grow"]);
    scratch.fails("train examples/iris.csv --from expert.toml --grow", 1, &["\"Age\""]);
    scratch.write(
        "plain.toml",
        EXPERT.replace("{ weak = 10, normal = 35, strong = 60 }", r#"["weak", "normal", "strong"]"#),
    );
    scratch.fails("train examples/mixes.csv --from plain.toml --grow", 1, &["no utilities"]);
}
