//! What the user has said of a table and its columns, from the form's fields and back.

use irin::Value;
use irin::base::{Possible, Trend};
use irin::learn::{Fact, Knowledge};
use irin_formats::cell::{self, Decimal};
use irin_formats::{Grouping, Pair, Percent, ReadOptions};

use crate::workbench::exchange::{DECIMAL, Outcome, Refusal, Request};
use crate::workbench::text::key;

/// One choice of a list: its value in a request, its label, and what it stands for.
pub(super) type Choice<T> = (&'static str, &'static str, T);

/// The choice of no column of groups. No column's key holds a colon.
pub(super) const NO_GROUPS: &str = ":none";

pub(super) const DECIMALS: [Choice<Option<Decimal>>; 3] = [
    ("", "Work it out", None),
    ("point", "Point: 1,234.5", Some(Decimal::Point)),
    ("comma", "Comma: 1.234,5", Some(Decimal::Comma)),
];
pub(super) const HEADERS: [Choice<Option<bool>>; 3] =
    [("", "Work it out", None), ("names", "Names the columns", Some(true)), ("data", "Is data", Some(false))];
pub(super) const PERCENTS: [Choice<Option<Percent>>; 3] = [
    ("", "Work it out", None),
    ("whole", "71 is 71%", Some(Percent::Whole)),
    ("fraction", "0.71 is 71%", Some(Percent::Fraction)),
];
pub(super) const DELIMITERS: [Choice<Option<u8>>; 6] = [
    ("", "Work it out", None),
    ("comma", "Comma", Some(b',')),
    ("semicolon", "Semicolon", Some(b';')),
    ("tab", "Tab", Some(b'\t')),
    ("bar", "Bar", Some(b'|')),
    ("space", "Spaces", Some(b' ')),
];
pub(super) const KINDS: [Choice<Kind>; 7] = [
    ("", "As understood", Kind::Guessed),
    ("numbers", "Numbers", Kind::Numbers),
    ("categories", "Categories", Kind::Categories),
    ("ordered", "Ordered categories", Kind::Ordered),
    ("lower", "Lower end, with the next column as upper", Kind::LowerEnd),
    ("spreads", "Spreads, such as least to greatest", Kind::Spreads),
    ("out", "Leave out", Kind::LeftOut),
];

/// How a column is to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Guessed,
    Numbers,
    Categories,
    Ordered,
    LowerEnd,
    Spreads,
    LeftOut,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Choices {
    pub reading: ReadOptions,
    /// The columns whose ranges are real spreads, and not doubt.
    pub spreads: Vec<String>,
    /// Each attribute with the values that it can take, as they were typed.
    pub possible: Vec<(String, String)>,
    /// With two classes, the one that the points are for.
    pub positive: Option<String>,
    /// Each column with its trend, and the class whose chance has it.
    pub trends: Vec<(String, Trend, Option<String>)>,
}

fn chosen<T: Copy>(choices: &[Choice<T>], value: &str) -> Option<T> {
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.2)
}

/// Items with semicolons between, since a comma may be a decimal mark.
fn list(text: &str) -> Vec<String> {
    text.split(';').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}

/// The value of a trend's choice.
pub(super) fn trend_value(trend: Trend, class: Option<&str>) -> String {
    format!("{}:{}", trend.name(), class.map(key).unwrap_or_default())
}

impl Choices {
    pub fn kind(&self, column: &str) -> Kind {
        let has = |names: &[String]| names.iter().any(|name| name == column);
        match () {
            () if self.order(column).is_some() => Kind::Ordered,
            () if has(&self.spreads) => Kind::Spreads,
            () if has(&self.reading.ignore) => Kind::LeftOut,
            () if has(&self.reading.numeric) => Kind::Numbers,
            () if has(&self.reading.categorical) => Kind::Categories,
            () if self.reading.intervals.iter().any(|pair| pair.lower == column) => Kind::LowerEnd,
            () => Kind::Guessed,
        }
    }

    pub fn order(&self, column: &str) -> Option<&[String]> {
        self.reading.ordered.iter().find(|order| order.0 == column).map(|order| &order.1[..])
    }

    /// These choices with the form's settings for the file as a whole, and none for any column.
    pub fn of_file(&self, request: &Request) -> Outcome<Self> {
        let text = |field| request.has(field).then(|| request.text(field).to_string());
        let skip =
            text("skip").map(|text| text.parse().map_err(|_| Refusal::of("skip", "give a whole number")));
        let mut layout = self.reading.layout.clone();
        (layout.sheet, layout.encoding) = (text("sheet"), text("encoding"));
        layout.delimiter = chosen(&DELIMITERS, request.text("delimiter")).unwrap_or(layout.delimiter);
        let reading = ReadOptions {
            layout,
            skip: skip.transpose()?,
            header: chosen(&HEADERS, request.text("header")).flatten(),
            decimal: chosen(&DECIMALS, request.text("decimal")).flatten(),
            percent: chosen(&PERCENTS, request.text("percent")).flatten(),
            missing: list(request.text("missing")),
            not_missing: list(request.text("not_missing")),
            all_rows: request.has("all_rows"),
            drop_unlabelled: request.has("drop_unlabelled"),
            keep_case: request.has("keep_case"),
            ..ReadOptions::default()
        };
        Ok(Self { reading, ..Self::default() })
    }

    /// Adds the form's choices for these columns. A pair of ends keeps the name that it had in `earlier`.
    pub fn add_columns(&mut self, columns: &[&str], earlier: &Self, request: &Request) {
        let reading = &mut self.reading;
        reading.target = columns.iter().find(|name| key(name) == request.text("target")).map(|&it| it.into());
        let groups = columns.iter().find(|name| key(name) == request.text("groups"));
        reading.groups = match groups {
            Some(&name) => Grouping::Column(name.into()),
            None if request.text("groups") == NO_GROUPS => Grouping::None,
            None => Grouping::Guess,
        };
        for (at, &name) in columns.iter().enumerate() {
            let field = |part: &str| request.text(&format!("{part}-{}", key(name)));
            let is_target = reading.target.as_deref() == Some(name);
            match chosen(&KINDS, field("kind")).unwrap_or(Kind::Guessed) {
                _ if reading.intervals.iter().any(|pair| pair.upper == name) => {}
                Kind::Categories => reading.categorical.push(name.into()),
                Kind::Numbers => reading.numeric.push(name.into()),
                // The order is empty until the column has been read.
                Kind::Ordered => {
                    reading.categorical.push(name.into());
                    reading.ordered.push((name.into(), list(field("order"))));
                }
                _ if is_target => {}
                Kind::Guessed => {}
                Kind::LeftOut => reading.ignore.push(name.into()),
                Kind::Spreads => self.spreads.push(name.into()),
                Kind::LowerEnd => {
                    let known = earlier.reading.intervals.iter().find(|pair| pair.lower == name).cloned();
                    let new = |&upper: &&str| Pair {
                        name: format!("{name} to {upper}"),
                        lower: name.into(),
                        upper: upper.into(),
                    };
                    reading.intervals.extend(known.or_else(|| columns.get(at + 1).map(new)));
                }
            }
        }
    }

    /// Adds what the form knows of an attribute, or else what was known `earlier`: a form has no such fields while
    /// its table cannot be read. A trend whose class is not among these is dropped.
    pub fn add_facts(
        &mut self,
        attribute: &str,
        classes: &[Option<&str>],
        earlier: &Self,
        request: &Request,
    ) {
        let text = |part: &str, before: Option<String>| {
            let field = format!("{part}-{}", key(attribute));
            if request.sent(&field) { request.text(&field).into() } else { before.unwrap_or_default() }
        };
        let trend = text("trend", earlier.trend(attribute));
        let mut all = classes.iter().flat_map(|&class| [(Trend::Rising, class), (Trend::Falling, class)]);
        let found = all.find(|&(way, class)| trend_value(way, class) == trend);
        self.trends.extend(found.map(|(way, class)| (attribute.into(), way, class.map(Into::into))));
        let possible = text("possible", earlier.possible(attribute));
        self.possible.extend((!possible.is_empty()).then(|| (attribute.into(), possible)));
    }

    /// The value of the choice for an attribute's trend.
    pub fn trend(&self, attribute: &str) -> Option<String> {
        self.trends
            .iter()
            .find(|it| it.0 == attribute)
            .map(|(_, way, class)| trend_value(*way, class.as_deref()))
    }

    pub fn possible(&self, attribute: &str) -> Option<String> {
        self.possible.iter().find(|it| it.0 == attribute).map(|it| it.1.clone())
    }

    pub fn knowledge(&self) -> Outcome<Knowledge> {
        let orders =
            self.reading.ordered.iter().map(|(column, order)| (column, Fact::Ordered(order.clone())));
        let trends =
            self.trends.iter().map(|(column, way, class)| (column, Fact::Trend(class.clone(), *way)));
        let facts = orders.chain(trends).chain(self.spreads.iter().map(|column| (column, Fact::Spread)));
        let mut knowledge = facts.fold(Knowledge::default(), |all, (column, fact)| all.with(column, fact));
        for (column, text) in &self.possible {
            let text = text.replace("at least", ">=").replace("at most", "<=");
            let Ok(Value::Interval(at_least, at_most)) = cell::parse(&text, DECIMAL) else {
                let field = format!("possible-{}", key(column));
                return Err(Refusal::of(&field, "write a range, such as “0 to 120” or “at least 0”"));
            };
            knowledge = knowledge.with(column, Fact::Possible(Possible { at_least, at_most }));
        }
        Ok(knowledge)
    }
}
