//! What was understood of a table and of each column, in a form that corrects it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use askama::Template;
use irin::base::Trend;
use irin::wording::{count, significant};
use irin::{Column, Definition, Target, Value};
use irin_formats::cell::Decimal;
use irin_formats::{Preview, ReadOptions, Training};

use super::about_table;
use super::choices::{Choice, Choices, DECIMALS, DELIMITERS, HEADERS, KINDS, Kind, PERCENTS, trend_value};
use crate::html::Html;
use crate::workbench::TableFile;
use crate::workbench::exchange::{Outcome, Reply, Request};
use crate::workbench::text::{key, with_controls};

/// How many of a column's first cells are shown, and how many of its categories are named.
const SHOWN_CELLS: usize = 4;
const MOST_NAMED: usize = 10;

/// A table, on its way to being learned from.
pub(super) struct Setup {
    /// Tells it from any other of this run.
    pub id: String,
    file: TableFile,
    pub choices: Choices,
    /// Read when it is first wanted, so that starting with a model does not wait for it.
    read: OnceCell<Read>,
}

struct Read {
    columns: Vec<(String, Vec<String>)>,
    training: Outcome<Arc<Training>>,
}

/// A list's choices: each one's value and label, and whether it is chosen.
type Options = Vec<(String, String, bool)>;

#[derive(Template)]
#[template(path = "workbench/columns.html", blocks = ["columns"])]
struct Form<'s> {
    id: &'s str,
    name: String,
    reading: &'s ReadOptions,
    lists: [(&'static str, &'static str, Options); 4],
    size: String,
    problem: Option<&'s str>,
    remarks: Vec<String>,
    targets: Options,
    rows: Vec<Row<'s>>,
}

struct Row<'s> {
    key: String,
    name: &'s str,
    cells: String,
    understood: String,
    is_target: bool,
    kinds: Options,
    order: Option<String>,
    trends: Options,
}

/// A value that is in no list, such as a delimiter from the command line, gets a choice of its own.
fn options<T: PartialEq>(choices: &[Choice<T>], now: T) -> Options {
    let mut options: Options = choices.iter().map(|it| (it.0.into(), it.1.into(), it.2 == now)).collect();
    options.extend(options.iter().all(|it| !it.2).then(|| ("given".into(), "As given".into(), true)));
    options
}

impl Read {
    fn new(file: &TableFile, reading: &ReadOptions) -> Self {
        let columns =
            Preview::read(&file.path, reading, SHOWN_CELLS).map(|it| it.columns).unwrap_or_default();
        let training = irin_formats::read_training(&file.path, reading).map_err(about_table);
        Self { columns, training: training.map(Arc::new) }
    }

    /// The classes that a trend can speak of. `None` stands for an outcome that is itself higher or lower.
    fn classes(&self) -> Vec<Option<&str>> {
        match self.training.as_ref().map(|read| read.data.target()) {
            Ok(Target::Classes(labels)) => labels.names.iter().map(|name| Some(name.as_str())).collect(),
            Ok(_) => vec![None],
            Err(_) => Vec::new(),
        }
    }

    /// The name of the attribute that is read from a column, with its cells.
    fn attribute<'r>(
        &'r self,
        column: &'r str,
        reading: &'r ReadOptions,
    ) -> Option<(&'r str, &'r Column<'static>)> {
        let name =
            reading.intervals.iter().find(|pair| pair.lower == column).map_or(column, |pair| &pair.name);
        Some((name, self.training.as_ref().ok()?.data.table().column(name).ok()?))
    }
}

impl Setup {
    pub fn new(file: TableFile) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let choices = Choices { reading: file.options.clone(), ..Choices::default() };
        Self { id: MADE.fetch_add(1, Ordering::Relaxed).to_string(), file, choices, read: OnceCell::new() }
    }

    /// Starts from the model's own outcome, if the table has it, and from its way of reading numbers.
    pub fn for_model(file: TableFile, base: &Definition) -> Self {
        let has_target = |it: Preview| it.columns.iter().any(|(name, _)| *name == base.target);
        let has_target = Preview::read(&file.path, &file.options, 0).is_ok_and(has_target);
        let mut setup = Self::new(file);
        let reading = &mut setup.choices.reading;
        reading.target = reading.target.take().or(has_target.then(|| base.target.clone()));
        for (option, values) in base.reading.iter().filter(|_| has_target) {
            match option.as_str() {
                "missing" => reading.missing.extend(values.iter().cloned()),
                "decimal" if values == &["comma"] => {
                    reading.decimal = reading.decimal.or(Some(Decimal::Comma))
                }
                _ => {}
            }
        }
        setup
    }

    pub fn table(&self) -> TableFile {
        TableFile { path: self.file.path.clone(), options: self.choices.reading.clone() }
    }

    /// The table for a model that may have another outcome than the one chosen here.
    pub fn table_for(&self, base: &Definition) -> TableFile {
        let mut table = self.table();
        if self.read().columns.iter().any(|(name, _)| *name == base.target) {
            table.options.target = None;
        }
        table
    }

    pub fn is_of(&self, file: &TableFile) -> bool {
        (&self.file.path, &self.file.options.layout.contents) == (&file.path, &file.options.layout.contents)
    }

    fn read(&self) -> &Read {
        self.read.get_or_init(|| Read::new(&self.file, &self.choices.reading))
    }

    pub fn training(&self) -> Outcome<Arc<Training>> {
        self.read().training.clone()
    }

    /// Takes the form's choices, and draws what is then understood.
    pub fn change(&mut self, request: &Request) -> Outcome {
        let mut choices = self.choices.of_file(request)?;
        let preview =
            Preview::read(&self.file.path, &choices.reading, 0).map(|it| it.columns).unwrap_or_default();
        let columns: Vec<&str> = preview.iter().map(|(name, _)| name.as_str()).collect();
        choices.add_columns(&columns, &self.choices, request);
        let kept = self.read.take().filter(|_| choices.reading == self.choices.reading);
        let read = kept.unwrap_or_else(|| Read::new(&self.file, &choices.reading));

        for (column, order) in choices.orders.iter_mut().filter(|it| it.1.is_empty()) {
            if let Some((_, Column::Categories(words))) = read.attribute(column, &choices.reading) {
                order.clone_from(&words.names);
                order.sort_by(|a, b| {
                    a.parse().unwrap_or(f64::MAX).total_cmp(&b.parse().unwrap_or(f64::MAX)).then(a.cmp(b))
                });
            }
        }
        let directed =
            columns.iter().filter_map(|&it| Some((it.into(), can_trend(&read, &choices, it)?.into())));
        let directed: Vec<(String, String)> = directed.collect();
        choices.add_trends(&directed, &read.classes(), request);
        (self.choices, self.read) = (choices, read.into());
        Ok(Reply::default().with("columns", Html::of(&self.form().as_columns())))
    }

    pub fn page(&self) -> Html {
        Html::of(&self.form())
    }

    fn form(&self) -> Form<'_> {
        let (read, reading) = (self.read(), &self.choices.reading);
        let training = read.training.as_deref();
        let target = training.map(|it| it.data.target_name()).ok().or(reading.target.as_deref());
        let names =
            read.columns.iter().map(|(name, _)| (key(name), name.clone(), Some(name.as_str()) == target));
        let size = |it: &Training| {
            format!(
                "{} with an outcome, and {}",
                count(it.data.rows(), "row"),
                count(it.data.table().names().len(), "attribute")
            )
        };
        Form {
            id: &self.id,
            name: self.file.name(),
            reading,
            lists: [
                ("decimal", "Decimal mark", options(&DECIMALS, reading.decimal)),
                ("percent", "Percentages", options(&PERCENTS, reading.percent)),
                ("header", "First row", options(&HEADERS, reading.header)),
                ("delimiter", "Between cells", options(&DELIMITERS, reading.layout.delimiter)),
            ],
            size: training.map(size).unwrap_or_default(),
            problem: training.err().map(|refusal| refusal.problem.as_str()),
            remarks: training.iter().flat_map(|it| &it.summary.remarks).map(|it| with_controls(it)).collect(),
            targets: target
                .is_none()
                .then(|| (String::new(), "Choose".into(), true))
                .into_iter()
                .chain(names)
                .collect(),
            rows: read
                .columns
                .iter()
                .map(|(name, cells)| self.row(name, cells, Some(name.as_str()) == target))
                .collect(),
        }
    }

    fn row<'s>(&self, name: &'s str, cells: &[String], is_target: bool) -> Row<'s> {
        let (read, choices) = (self.read(), &self.choices);
        let understood = read.training.as_ref().map(|training| {
            let left_out = training.summary.left_out.iter().find(|it| it.0 == name).map(|it| it.1.as_str());
            match (read.attribute(name, &choices.reading), left_out, training.data.target()) {
                (.., Target::Classes(labels)) if is_target => described(&Column::Categories(labels.clone())),
                (.., Target::Numbers(numbers)) if is_target => described(&Column::numbers(numbers.to_vec())),
                (Some((_, column)), ..) => described(column),
                (_, Some("ignored"), _) => "Left out".into(),
                (_, Some(reason), _) => format!("Left out: {reason}"),
                _ if choices.reading.intervals.iter().any(|pair| pair.upper == name) => {
                    "The upper end of a range".into()
                }
                _ => "Left out: empty".into(),
            }
        });
        let kinds: Vec<_> = KINDS
            .into_iter()
            .filter(|it| !is_target || matches!(it.2, Kind::Guessed | Kind::Categories))
            .collect();
        Row {
            key: key(name),
            name,
            cells: cells
                .iter()
                .map(|it| if it.is_empty() { "(blank)" } else { it })
                .collect::<Vec<_>>()
                .join(" · "),
            understood: understood.unwrap_or_default(),
            is_target,
            kinds: options(&kinds, choices.kind(name)),
            order: choices.order(name).map(|order| order.join("; ")),
            trends: can_trend(read, choices, name)
                .map(|attribute| self.trends(attribute))
                .unwrap_or_default(),
        }
    }

    fn trends(&self, attribute: &str) -> Options {
        let (classes, now) = (self.read().classes(), self.choices.trends.iter().find(|it| it.0 == attribute));
        // With two classes, lowering one is raising the other.
        let trends = &[(Trend::Rising, "raises"), (Trend::Falling, "lowers")]
            [..if classes.len() == 2 { 1 } else { 2 }];
        let option = |class: Option<&str>, &(trend, verb): &(Trend, &str)| {
            let is_chosen = now.is_some_and(|it| (it.1, it.2.as_deref()) == (trend, class));
            let what = class.map_or("the outcome".into(), |class| format!("the chance of {class}"));
            (trend_value(trend, class), format!("More only {verb} {what}"), is_chosen)
        };
        let all = classes.iter().flat_map(|&class| trends.iter().map(move |trend| (class, trend)));
        [(String::new(), "None stated".into(), now.is_none())]
            .into_iter()
            .chain(all.map(|it| option(it.0, it.1)))
            .collect()
    }
}

/// The attribute that is read from a column, if its values have an order.
fn can_trend<'r>(read: &'r Read, choices: &'r Choices, column: &'r str) -> Option<&'r str> {
    let (name, cells) = read.attribute(column, &choices.reading)?;
    (matches!(cells, Column::Numbers(_) | Column::Intervals { .. }) || choices.order(column).is_some())
        .then_some(name)
}

/// What a column holds, as in "Numbers from 2 to 9; 3 not known".
fn described(column: &Column<'_>) -> String {
    let (mut ends, mut names, mut tallies) =
        (None, std::collections::BTreeMap::<String, usize>::new(), [0; 3]);
    let mut include = |number: f64| {
        let (least, most) = ends.unwrap_or((number, number));
        ends = Some((least.min(number), most.max(number))).filter(|_| number.is_finite()).or(ends);
    };
    for row in 0..column.len() {
        match column.value(row) {
            Value::Missing => tallies[0] += 1,
            Value::Number(number) => include(number),
            Value::Interval(lower, upper) => {
                [lower, upper].into_iter().for_each(&mut include);
                tallies[1] += 1;
            }
            Value::Belief(_) => tallies[2] += 1,
            Value::Category(name) => *names.entry(name).or_default() += 1,
        }
    }
    let numbers = ends
        .map(|(least, most)| format!("Numbers from {} to {}", significant(least, 6), significant(most, 6)));
    let named = names.iter().take(MOST_NAMED).map(|(name, rows)| format!("{name} ({rows})"));
    let named: Vec<_> = named
        .chain((names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED)))
        .collect();
    let categories = (!named.is_empty()).then(|| format!("Categories: {}", named.join(", ")));
    let others =
        ["not known", "given as ranges", "given as beliefs"].into_iter().zip(tallies).filter(|it| it.1 > 0);
    numbers
        .into_iter()
        .chain(categories)
        .chain(others.map(|(kind, rows)| format!("{rows} {kind}")))
        .collect::<Vec<_>>()
        .join("; ")
}
