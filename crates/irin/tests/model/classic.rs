//! Expert bases with utilities and chains of them, against published and independent answers.

use irin::base::{Attribute, Class, Condition, Rule, Test};
use irin::evaluate::score_numbers;
use irin::{Chain, Column, Dataset, Definition, RuleBase, Table, Target, Value};
use serde_json::{Value as Json, from_value};

use crate::{assert_close, example};

/// A file, by its path from the repository's root.
fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn matrix(case: &Json, key: &str) -> Vec<Vec<f64>> {
    from_value(case[key].clone()).unwrap()
}

fn vector(case: &Json, key: &str) -> Vec<f64> {
    from_value(case[key].clone()).unwrap()
}

fn grid_base(case: &Json) -> RuleBase {
    let attribute = |(position, values): (usize, Vec<f64>)| {
        let names: Vec<String> = (0..values.len()).map(|level| format!("L{level}")).collect();
        Attribute::with_levels(format!("x{position}"), names.iter().map(String::as_str).zip(values))
    };
    let (levels, weights) = (matrix(case, "rule_antecedent_indices"), matrix(case, "attribute_weights"));
    let rule = |(position, (belief, weight)): (usize, (Vec<f64>, f64))| {
        let condition = |(attribute, &level): (usize, &f64)| Condition {
            attribute,
            test: Test::Level(level as usize),
            weight: Some(weights[position][attribute]),
        };
        Rule::new(
            format!("R{position}"),
            levels[position].iter().enumerate().map(condition).collect(),
            belief,
            weight,
        )
    };
    let class = |utility: f64| Class { name: utility.to_string(), utility: Some(utility), share: None };
    let definition = Definition {
        classes: vector(case, "consequent_values").into_iter().map(class).collect(),
        attributes: matrix(case, "referential_values").into_iter().enumerate().map(attribute).collect(),
        rules: matrix(case, "beliefs")
            .into_iter()
            .zip(vector(case, "rule_weights"))
            .enumerate()
            .map(rule)
            .collect(),
        ..Definition::default()
    };
    RuleBase::from_toml(&RuleBase::new(definition).unwrap().to_toml()).unwrap()
}

#[test]
fn forty_grid_bases_agree_with_desdeo_brb() {
    let text = read("vectors/desdeo_brb_random_50.json");
    let all: Json = serde_json::from_str(&text).unwrap();
    let cases: Vec<&Json> =
        all["cases"].as_array().unwrap().iter().filter(|case| case["kind"] == "grid").collect();
    assert_eq!(cases.len(), 40);
    for case in cases {
        let (base, cells) = (grid_base(case), matrix(case, "X").concat());
        let names: Vec<&String> = base.attributes.iter().map(|attribute| &attribute.name).collect();
        let table = Table::from_rows(&names, &cells).unwrap();
        let rows = matrix(case, "expected").into_iter().zip(vector(case, "unknown"));
        let expected: Vec<f64> =
            rows.flat_map(|(beliefs, unknown)| [beliefs, vec![unknown]].concat()).collect();
        assert_close(&base.beliefs(&table).unwrap(), &expected, 1e-8);
        let (utilities, bounds) = (base.expected_utilities(&table).unwrap(), matrix(case, "utility_bounds"));
        for (row, (got, output)) in utilities.iter().zip(vector(case, "output")).enumerate() {
            assert_close(
                &[got.expected, got.lower, got.upper],
                &[output, bounds[0][row], bounds[1][row]],
                1e-8,
            );
        }
    }
}

fn graphite() -> Chain {
    Chain::new(["x9", "x4", "x8", "x2", "x6"].map(|name| example(&format!("graphite/{name}")))).unwrap()
}

/// The two worked cases of Yang, Liu, Wang, Sii and Wang (2006), pages 278 to 282.
#[test]
fn the_graphite_chain_gives_the_published_answers() {
    let table = Table::new([
        ("X1", Column::numbers(vec![0.8; 2])),
        ("X3", Column::numbers(vec![0.98; 2])),
        ("X5", Column::Values(vec![Value::Number(0.2), Value::Belief(vec![("L".into(), 0.8)])])),
        ("X7", Column::numbers(vec![0.8; 2])),
    ]);
    let chain = graphite();
    let answers = chain.beliefs(&table.unwrap()).unwrap();
    let of = |target: &str| &answers[chain.bases().iter().position(|base| base.target == target).unwrap()];
    assert_close(&of("X2")[..4], &[0.6923, 0.3077, 0.0, 0.0], 1e-4);
    assert_close(&of("X4")[..4], &[0.9304, 0.0696, 0.0, 0.0], 1e-4);
    assert_close(&of("X8")[..4], &[0.7459, 0.2541, 0.0, 0.0], 1e-4);
    assert_close(of("X6"), &[0.1707, 0.7473, 0.082, 0.0, 0.0679, 0.2402, 0.6062, 0.0856], 1e-4);
    assert_close(of("X9"), &[0.2685, 0.6772, 0.0543, 0.0, 0.1151, 0.248, 0.5998, 0.0371], 1e-4);
    let scores: Vec<f64> = chain.bases()[4].utilities_of(of("X9")).map(|utility| utility.expected).collect();
    assert_close(&scores, &[0.6071, 0.2576], 1e-4);
    let mut inputs: Vec<&str> = chain.inputs().iter().map(|attribute| attribute.name.as_str()).collect();
    inputs.sort();
    assert_eq!(inputs, ["X1", "X3", "X5", "X7"]);
}

fn relay(target: &str, input: &str, domain: &str, condition: &str) -> RuleBase {
    let text = format!(
        "format = 1\ntarget = {target:?}\nclasses = {{ off = 0, on = 10 }}\nattributes.{input} = {domain}\n\
         rules.R1 = {{ if.{input} = {condition:?}, then = {{ on = 0.6 }} }}\nrules.R2.then.off = 1"
    );
    RuleBase::from_toml(&text).unwrap()
}

#[test]
fn a_numeric_attribute_with_no_such_levels_takes_the_utility() {
    let bases = [relay("b", "a", "{}", "at least 0"), relay("c", "b", "{}", "from 0, fully at 10")];
    let table = Table::new([("a", Column::numbers(vec![1.0]))]).unwrap();
    let range = bases[0].expected_utilities(&table).unwrap()[0];
    let direct = Table::new([("b", Column::intervals(vec![range.lower], vec![range.upper]))]).unwrap();
    assert!(range.lower < range.upper);
    assert_eq!(
        Chain::new(bases.clone()).unwrap().beliefs(&table).unwrap()[1],
        bases[1].beliefs(&direct).unwrap()
    );
}

#[test]
fn a_chain_that_cannot_run_is_refused() {
    let switch = |target, input| relay(target, input, r#"{ categories = ["off", "on"] }"#, "on");
    let refusal = |bases: [RuleBase; 2]| Chain::new(bases).unwrap_err().to_string();
    assert!(refusal([switch("a", "b"), switch("b", "a")]).contains("in a circle"));
    assert!(refusal([switch("a", "b"), switch("a", "c")]).contains("two bases"));
    let misspelt = relay("c", "b", r#"{ categories = ["of", "on"] }"#, "on");
    assert!(refusal([switch("b", "a"), misspelt]).contains("\"b\" can be \"off\""));
}

/// The figure is that of desdeo-brb 1.1.0 on the rules of Xu et al. (2007), Table A1.
#[test]
#[ignore = "it needs the public data sets in ../shared/data"]
fn the_expert_pipeline_rules_have_the_known_error() {
    let text = read("../shared/data/pipeline_leak.csv");
    let cells: Vec<f64> =
        text.lines().skip(1).flat_map(|line| line.split(',')).map(|it| it.parse().unwrap()).collect();
    let table = Table::from_rows(&["flow_diff", "pressure_diff", "leak_size"], &cells).unwrap();
    let sizes = Target::Numbers(cells.chunks(3).map(|row| row[2]).collect());
    let scored =
        score_numbers(&example("pipeline"), &Dataset::new(table, "leak_size", sizes).unwrap()).unwrap();
    assert_close(&[scored.scores.mean_squared_error], &[3.524_365_625], 1e-8);
}
