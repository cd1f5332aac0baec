//! A generated clinic, and checks that go through inference alone.

use irin::base::{Domain, Possible, Test};
use irin::learn::{Compact, Fact, Knowledge, Trend};
use irin::model_file::sheet::{self, Cell, Row};
use irin::{Column, Dataset, Learner, ModelFile, RuleBase, Table, Target, Value};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

pub type Rng = ChaCha8Rng;

/// In rising order, which is not that of the alphabet.
pub const STAGES: [&str; 5] = ["none", "mild", "moderate", "severe", "critical"];

/// The columns of `rows` patients, and each one's true log odds of dying. Risk goes up with age but for a dip in
/// the fifties, is higher at every other stage, and goes up with bilirubin and with the swing of the temperature.
pub fn patients(seed: u64, rows: usize) -> (Table<'static>, Vec<f64>) {
    let rng = &mut Rng::seed_from_u64(seed);
    let mut draw = |least: i32, most: i32| -> Vec<f64> {
        (0..rows).map(|_| f64::from(rng.random_range(least..=most))).collect()
    };
    let (age, bilirubin, stage, low, swing) =
        (draw(20, 90), draw(0, 12), draw(0, 4), draw(30, 40), draw(0, 6));
    let log_odds = |row: usize| {
        let dip = if (50.0..65.0).contains(&age[row]) { -2.0 } else { 0.0 };
        let stage = 0.4 * stage[row] + 1.5 * (stage[row] % 2.0);
        -7.0 + 0.04 * age[row] + dip + stage + 0.1 * bilirubin[row] + 0.4 * swing[row]
    };
    let log_odds = (0..rows).map(log_odds).collect();
    let high: Vec<f64> = low.iter().zip(&swing).map(|(low, swing)| low + swing).collect();
    let columns = [
        ("age", Column::numbers(age)),
        ("bilirubin", Column::numbers(bilirubin)),
        ("stage", Column::categories(stage.iter().map(|&it| Some(STAGES[it as usize])))),
        ("temperature", Column::intervals(low, high)),
    ];
    (Table::new(columns).unwrap(), log_odds)
}

/// Patients who died or lived, with their log odds times `sign`.
pub fn outcomes(seed: u64, rows: usize, sign: f64) -> Dataset<'static> {
    let ((table, log_odds), rng) = (patients(seed, rows), &mut Rng::seed_from_u64(!seed));
    let label = |it: &f64| if rng.random_bool(1.0 / (1.0 + (-sign * it).exp())) { "died" } else { "alive" };
    Dataset::new(table, "outcome", Target::classes(log_odds.iter().map(label).collect::<Vec<_>>())).unwrap()
}

pub fn clinic(seed: u64, rows: usize) -> Dataset<'static> {
    outcomes(seed, rows, 1.0)
}

pub fn ordered() -> Fact {
    Fact::Ordered(STAGES.map(String::from).into())
}

pub fn rising() -> Fact {
    Fact::Trend(Some("died".into()), Trend::Rising)
}

pub fn term(name: &str, words: &str) -> Fact {
    Fact::Term(name.into(), words.into())
}

pub fn know<const N: usize>(facts: [(&str, Fact); N]) -> Knowledge {
    facts.into_iter().fold(Knowledge::default(), |all, (column, fact)| all.with(column, fact))
}

/// One fact of each kind.
pub fn everything() -> Knowledge {
    know([
        ("age", rising()),
        ("age", Fact::Possible(Possible { at_least: 0.0, at_most: 120.0 })),
        ("stage", ordered()),
        ("stage", rising()),
        ("bilirubin", term("raised", "rising from 2 to 10")),
        ("bilirubin", Fact::Possible(Possible { at_least: 0.0, at_most: f64::INFINITY })),
        ("temperature", Fact::Spread),
    ])
}

pub fn learn(knowledge: Knowledge, data: &Dataset<'_>) -> irin::Result<RuleBase> {
    Compact::default().positive("died").knowledge(knowledge).check()?.fit(data)
}

/// Each row's probability of `died`.
pub fn risks(base: &RuleBase, table: &Table<'_>) -> Vec<f64> {
    let class = base.classes.iter().position(|class| class.name == "died").unwrap();
    base.probabilities(table).unwrap().chunks(base.classes.len()).map(|row| row[class]).collect()
}

/// The most that `answers` ever falls as `age` or `stage` goes up through its values, over a few patients.
pub fn greatest_fall(column: &str, answers: impl Fn(&Table<'_>) -> Vec<f64>) -> f64 {
    const PATIENTS: usize = 12;
    let values: Vec<Value> = match column {
        "stage" => STAGES.map(|name| Value::Category(name.into())).into(),
        _ => (0..=240).map(|half| Value::Number(f64::from(half) / 2.0)).collect(),
    };
    let rows: Vec<usize> = (0..PATIENTS * values.len()).map(|row| row / values.len()).collect();
    let others = patients(99, PATIENTS).0.take(&rows);
    let swept = Column::Values(values.iter().cycle().take(rows.len()).cloned().collect());
    let columns = others.names().iter().zip(others.columns());
    let table =
        Table::new(columns.map(|(name, own)| (name, if name == column { &swept } else { own }.clone())));
    let answers = answers(&table.unwrap());
    let falls = answers.chunks(values.len()).flat_map(|run| {
        run.iter().scan(f64::MIN, |highest, &answer| {
            *highest = answer.max(*highest);
            Some(*highest - answer)
        })
    });
    falls.fold(0.0, f64::max)
}

/// Whether any rule has a set of stages that skips one.
pub fn skips_a_stage(base: &RuleBase) -> bool {
    base.rules.iter().flat_map(|rule| &rule.conditions).any(|condition| {
        let (Test::Categories(members), Domain::Categorical { categories, .. }) =
            (&condition.test, &base.attributes[condition.attribute].domain)
        else {
            return false;
        };
        let ranks =
            || members.iter().map(|&it| STAGES.iter().position(|name| *name == categories[it]).unwrap());
        ranks().max().unwrap() - ranks().min().unwrap() >= members.len()
    })
}

/// Reads rows of text as a sheet.
pub fn from_cells(cells: &[Vec<String>], frame: Option<&RuleBase>) -> irin::Result<ModelFile> {
    let rows = cells.iter().zip(1..).filter(|(cells, _)| !cells.is_empty());
    let rows: Vec<_> =
        rows.map(|(cells, line)| Row { line, cells: cells.iter().map(|it| &**it).collect() }).collect();
    let value = |cell: &str| cell.parse().map(Value::Number).map_err(|_| format!("{cell:?} is not a number"));
    sheet::from_rows(&rows, frame.map(RuleBase::definition), &value)
}

pub fn through_a_sheet(base: &RuleBase) -> RuleBase {
    let text = |cell: Cell| match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) | Cell::Heading(text) => text,
        Cell::Number(number) => number.to_string(),
    };
    let rows = sheet::rule_rows(base).into_iter().chain(sheet::declaration_rows(base));
    from_cells(&rows.map(|row| row.into_iter().map(text).collect()).collect::<Vec<_>>(), None).unwrap().base
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: irin::Result<T>, part: &str) {
    let message = result.expect_err(part).to_string();
    assert!(message.contains(part), "{part:?} is not in {message:?}");
}
