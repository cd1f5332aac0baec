//! A rule base as one SQL query.
//!
//! The rows of `cases` are numbered, each stage of the formulas adds its columns to the one before, and the last is
//! joined back to the rows. The stages are materialised, since a planner that merged them would repeat each formula
//! wherever it is used.

use std::collections::HashSet;

use irin::RuleBase;
use irin::base::{Attribute, Domain};
use irin::wording::{exact, printable};

use super::Refusal;
use super::formula::{Dialect, Formulas, Output, limits};

/// How every query starts.
pub(crate) const SQL_OPENING: &str = "-- Made with irin";
/// PostgreSQL allows 1,600 columns, and SQLite 2,000.
const MOST_COLUMNS: usize = 1_590;
/// In lower case, the text that stands for a number that is not known.
const MISSING: &str = "'', '?', 'na', 'nan', 'n/a', '#n/a', 'null', '<na>'";

/// One query that gives every column of a table called `cases`, then `prediction` and a `probability_CLASS` for
/// each class. Where the outcome is a number, the prediction is its estimate and there are no probabilities.
///
/// # Errors
/// A base with more steps than a table can have columns, or with names that SQL cannot hold or tell apart.
pub fn sql(base: &RuleBase) -> Result<String, Refusal> {
    let formulas = Formulas::new(base)?;
    check(base, &formulas).map_err(|problem| Refusal(format!("cannot export to SQL: {problem}")))?;
    let mut prefix = String::from("irin_");
    while formulas.inputs.iter().any(|(_, it)| it.name.to_lowercase().starts_with(&prefix)) {
        prefix.push('_');
    }
    let query = Query { formulas: &formulas, prefix };
    let mut parts = vec![query.numbered(), query.inputs()];
    parts.extend((0..formulas.stages.len()).map(|stage| query.stage(stage)));
    let heading = format!(
        "{SQL_OPENING} {}. Predicts {} for each row of a table called cases.\n\
         -- NULL, and a category that the model has not seen, count as not known.\n\
         -- A row gets no answer if it has other text, or an impossible value, where a number belongs.",
        env!("CARGO_PKG_VERSION"),
        if base.target.is_empty() { "the class".into() } else { printable(&base.target) },
    );
    Ok(format!("{heading}\nWITH\n{}\n{}\n", parts.join(",\n"), query.answers(base)))
}

fn check(base: &RuleBase, formulas: &Formulas<'_>) -> Result<(), String> {
    let columns = formulas.inputs.len() + formulas.steps.len();
    if columns > MOST_COLUMNS {
        return Err(format!(
            "the model takes {columns} columns to work out, and the limit is {MOST_COLUMNS}; use ONNX"
        ));
    }
    let mut seen = HashSet::new();
    if let Some((_, twin)) = formulas.inputs.iter().find(|(_, it)| !seen.insert(it.name.to_ascii_lowercase()))
    {
        return Err(format!(
            "{:?} differs from another attribute only in letter case, which SQL ignores",
            twin.name
        ));
    }
    let inputs =
        formulas.inputs.iter().flat_map(|(_, it)| [vec![it.name.as_str()], it.level_names()].concat());
    match inputs.chain(base.classes.iter().map(|class| class.name.as_str())).find(|name| name.contains('\0'))
    {
        Some(name) => Err(format!("the name {name:?} holds a null character")),
        None => Ok(()),
    }
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn text(words: &str) -> String {
    format!("'{}'", words.replace('\'', "''"))
}

struct Query<'f> {
    formulas: &'f Formulas<'f>,
    /// Starts the name of every working column, and of no attribute.
    prefix: String,
}

impl Query<'_> {
    fn numbered(&self) -> String {
        let prefix = &self.prefix;
        format!(
            "{prefix}cases AS MATERIALIZED (SELECT ROW_NUMBER() OVER () AS {prefix}row, cases.* FROM cases)"
        )
    }

    fn inputs(&self) -> String {
        let prefix = &self.prefix;
        let (mut columns, mut checks) = (vec![format!("{prefix}row")], Vec::new());
        for (_, attribute) in &self.formulas.inputs {
            // SQLite takes a quoted name that no column has for text, unless its table is named too.
            let cell = format!("cases.{}", identifier(&attribute.name));
            let value = match &attribute.domain {
                Domain::Categorical { categories, .. } => category(&cell, categories),
                Domain::Numeric { .. } => {
                    let (value, check) = self.measurement(&cell, attribute);
                    checks.push(check);
                    value
                }
            };
            columns.push(format!("{value} AS {}", identifier(&attribute.name)));
        }
        let filter = if checks.is_empty() {
            String::new()
        } else {
            format!("\n  WHERE {}", checks.join("\n    AND "))
        };
        let columns = columns.join(",\n    ");
        format!(
            "-- Inputs\n{prefix}stage_0 AS MATERIALIZED (\n  SELECT {columns}\n  FROM {prefix}cases AS cases{filter}\n)"
        )
    }

    /// A cell's number, and the check that it is one or is not known. SQLite would read `abc` as 0, and `3-5` as 3.
    fn measurement(&self, cell: &str, attribute: &Attribute) -> (String, String) {
        let words = format!("LOWER(TRIM(CAST({cell} AS TEXT)))");
        let is_number = format!(
            "LTRIM({words}, '0123456789.+-e') = '' AND LTRIM({words}, '.+-e') <> ''\n      \
             AND REPLACE({words}, 'e-', '') NOT LIKE '_%-%' AND {words} NOT LIKE '%.%.%'"
        );
        let marks = self.formulas.missing_numbers.iter();
        let number = format!("CAST({cell} AS DOUBLE PRECISION)");
        let number = marks.fold(number, |value, &mark| format!("NULLIF({value}, {})", self.number(mark)));
        let limit = |(sign, end)| format!("COALESCE({number} {sign} {}, TRUE)", self.number(end));
        let is_possible =
            limits(attribute).map(limit).reduce(|first, second| format!("{first} AND {second}"));
        let check = format!(
            "CASE WHEN {is_number}\n      THEN {} ELSE COALESCE({words}, '') IN ({MISSING}) END",
            is_possible.as_deref().unwrap_or("TRUE")
        );
        (format!("CASE WHEN {words} NOT IN ({MISSING}) THEN {number} END"), check)
    }

    fn stage(&self, position: usize) -> String {
        let (prefix, stage) = (&self.prefix, &self.formulas.stages[position]);
        let column = |step: usize| {
            let own = &self.formulas.steps[step];
            let label = (own.label != stage.title).then(|| format!("-- {}\n    ", printable(&own.label)));
            format!(",\n    {}{} AS {}", label.unwrap_or_default(), own.value.spelled(self), self.step(step))
        };
        let columns: String = stage.steps.clone().map(column).collect();
        format!(
            "-- {}\n{prefix}stage_{} AS MATERIALIZED (\n  SELECT *{columns}\n  FROM {prefix}stage_{position}\n)",
            stage.title,
            position + 1
        )
    }

    /// The column that names each row's class, if the outcome is one.
    fn decision(&self, base: &RuleBase) -> Option<String> {
        let own = |step: usize| format!("answers.{}", self.step(step));
        let (steps, sign) = self.formulas.decision.as_ref()?;
        // Each class need only be set against those after it, as one before it has already lost to a later one.
        let wins = |(step, class): (usize, &irin::base::Class)| {
            let rivals: Vec<_> =
                (step + 1..steps.end).map(|rival| format!("{} {sign} {}", own(step), own(rival))).collect();
            let check =
                if rivals.is_empty() { format!("{} IS NOT NULL", own(step)) } else { rivals.join(" AND ") };
            format!("\n    WHEN {check} THEN {}", text(&class.name))
        };
        let cases: String = steps.clone().zip(&base.classes).map(wins).collect();
        Some(format!(",\n  CASE{cases}\n  END AS prediction"))
    }

    fn answers(&self, base: &RuleBase) -> String {
        let (prefix, last) = (&self.prefix, self.formulas.stages.len());
        let output =
            |it: &Output| format!(",\n  answers.{} AS {}", self.step(it.step), identifier(&it.column));
        let outputs = self.decision(base).into_iter().chain(self.formulas.outputs.iter().map(output));
        format!(
            "SELECT cases.*{}\nFROM {prefix}cases AS cases\n\
             LEFT JOIN {prefix}stage_{last} AS answers ON answers.{prefix}row = cases.{prefix}row\n\
             ORDER BY cases.{prefix}row",
            outputs.collect::<String>()
        )
    }
}

/// A cell's category, or NULL. A database may hold the code 3 as 3.0, and true as 1.
fn category(cell: &str, categories: &[String]) -> String {
    let words = format!("TRIM(CAST({cell} AS TEXT))");
    let listed = |names: &[String]| names.iter().map(|name| text(name)).collect::<Vec<_>>().join(", ");
    let stored = |name: &String| {
        let spellings = match name.to_lowercase().as_str() {
            "true" => vec!["true".into(), "1".into()],
            "false" => vec!["false".into(), "0".into()],
            whole if whole.parse::<i64>().is_ok_and(|it| it.to_string() == whole) => {
                vec![format!("{whole}.0")]
            }
            _ => Vec::new(),
        };
        (!spellings.is_empty())
            .then(|| format!(" WHEN {words} IN ({}) THEN {}", listed(&spellings), text(name)))
    };
    let (names, others) = (listed(categories), categories.iter().filter_map(stored).collect::<String>());
    let is_padded = categories.iter().any(|name| name.trim() != name);
    let words = if is_padded { format!("CAST({cell} AS TEXT)") } else { words.clone() };
    format!("CASE WHEN {words} IN ({names}) THEN {words}{others} END")
}

impl Dialect for Query<'_> {
    /// Without an exponent, some databases take a fraction for a decimal of few digits.
    fn number(&self, number: f64) -> String {
        let digits = exact(number);
        if digits.contains('e') || (number.fract() == 0.0 && number.abs() < 1e6) {
            digits
        } else {
            digits + "e0"
        }
    }

    fn step(&self, step: usize) -> String {
        let stage = self.formulas.stages.partition_point(|stage| stage.steps.end <= step);
        format!("{}{}_{}", self.prefix, self.formulas.stages[stage].noun, step + 1)
    }

    fn input(&self, input: usize) -> String {
        identifier(&self.formulas.inputs[input].1.name)
    }

    fn missing(&self, input: usize) -> String {
        format!("{} IS NULL", self.input(input))
    }

    fn among(&self, input: usize, categories: &[usize]) -> String {
        let names = self.formulas.inputs[input].1.level_names();
        let names: Vec<String> = categories.iter().map(|&category| text(names[category])).collect();
        format!("{} IN ({})", self.input(input), names.join(", "))
    }

    /// One whole number over another would be rounded down.
    fn quotient(&self, dividend: String, divisor: String) -> String {
        match (divisor.parse::<i64>(), divisor.parse::<f64>()) {
            (Ok(_), _) => format!("{dividend} / {divisor}e0"),
            (_, Ok(_)) => format!("{dividend} / {divisor}"),
            _ => format!("1e0 * {dividend} / {divisor}"),
        }
    }

    /// SQLite calls it MAX, and the others GREATEST.
    fn greatest(&self, mut values: Vec<String>) -> String {
        let wins = |index: usize| {
            let rivals: Vec<_> =
                values[index + 1..].iter().map(|rival| format!("{} >= {rival}", values[index])).collect();
            (rivals.join(" AND "), values[index].clone())
        };
        let cases: Vec<_> = (0..values.len().saturating_sub(1)).map(wins).collect();
        let last = values.pop().unwrap_or_default();
        if cases.is_empty() { last } else { self.cases(cases, last) }
    }

    fn cases(&self, cases: Vec<(String, String)>, otherwise: String) -> String {
        let cases: String =
            cases.iter().map(|(check, value)| format!(" WHEN {check} THEN {value}")).collect();
        format!("CASE{cases} ELSE {otherwise} END")
    }
}
