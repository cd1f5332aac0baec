//! The form that shows what was understood of a table and of each column, and corrects it.

use askama::Template;
use irin::base::Trend;
use irin::wording::{count, significant};
use irin::{Column, Target, Value};
use irin_formats::{Grouping, ReadOptions, Training};

use super::Setup;
use super::choices::{Choice, DECIMALS, DELIMITERS, HEADERS, KINDS, Kind, NO_GROUPS, PERCENTS, trend_value};
use crate::html::Html;
use crate::workbench::text::{key, with_controls};

/// How many of a column's categories are named.
const MOST_NAMED: usize = 10;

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
    groups: Options,
    /// Empty unless there are two classes.
    positives: Options,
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
    /// For an attribute whose values have an order: its key, and the choices for its trend.
    trends: Option<(String, Options)>,
    possible: Option<String>,
}

/// A value that is in no list, such as a delimiter from the command line, gets a choice of its own.
fn options<T: PartialEq>(choices: &[Choice<T>], now: T) -> Options {
    let mut options: Options = choices.iter().map(|it| (it.0.into(), it.1.into(), it.2 == now)).collect();
    options.extend(options.iter().all(|it| !it.2).then(|| ("given".into(), "As given".into(), true)));
    options
}

impl Setup {
    /// The part of the form that follows its choices.
    pub fn understood(&self) -> Html {
        Html::of(&self.form().as_columns())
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
        let group = |(name, _): &(String, _)| {
            (key(name), format!("Share one {name}"), reading.groups == Grouping::Column(name.clone()))
        };
        let groups =
            [("", "Work it out", Grouping::Guess), (NO_GROUPS, "Every row is its own", Grouping::None)];
        let groups = groups.map(|(value, label, own)| (value.into(), label.into(), own == reading.groups));
        let positive =
            |class: &str| (key(class), class.into(), self.choices.positive.as_deref() == Some(class));
        let positives = match read.classes()[..] {
            [Some(first), Some(second)] => {
                vec![(String::new(), "The rarer class".into(), false), positive(first), positive(second)]
            }
            _ => Vec::new(),
        };
        Form {
            groups: groups.into_iter().chain(read.columns.iter().map(group)).collect(),
            positives,
            id: &self.id,
            name: self.table().name(),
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
            .filter(|it| !is_target || !matches!(it.2, Kind::LowerEnd | Kind::Spreads | Kind::LeftOut))
            .collect();
        let ordered = read.with_order(name, choices);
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
            possible: ordered
                .as_ref()
                .filter(|_| choices.order(name).is_none())
                .map(|it| choices.possible(it).unwrap_or_default()),
            order: choices.order(name).map(|order| order.join("; ")),
            trends: ordered.map(|attribute| (key(&attribute), self.trends(&attribute))),
        }
    }

    fn trends(&self, attribute: &str) -> Options {
        let (classes, now) = (self.read().classes(), self.choices.trend(attribute));
        // With two classes, lowering one is raising the other.
        let trends = &[(Trend::Rising, "raises"), (Trend::Falling, "lowers")]
            [..if classes.len() == 2 { 1 } else { 2 }];
        let option = |class: Option<&str>, &(trend, verb): &(Trend, &str)| {
            let is_chosen = now == Some(trend_value(trend, class));
            let what = class.map_or("the outcome".into(), |class| format!("the chance of {class}"));
            (trend_value(trend, class), format!("More only {verb} {what}"), is_chosen)
        };
        let all = classes.iter().flat_map(|&class| trends.iter().map(move |trend| (class, trend)));
        [(String::new(), "No trend stated".into(), now.is_none())]
            .into_iter()
            .chain(all.map(|it| option(it.0, it.1)))
            .collect()
    }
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
