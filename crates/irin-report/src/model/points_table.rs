//! The points of a base as a plain table, which is printed on a page of its own.

use askama::Template;
use irin::Definition;
use irin::wording::{self, ClassPoints, Clause, Entry, Scorecard};

use super::class_keys::ClassKeys;
use super::scorecard::{finer_point, scale};
use crate::html::Html;
use crate::words::{points, shown_classes, with_minus};

/// With more classes than this, each line names its own in place of a column for each.
const MOST_COLUMNS: usize = 12;
/// With more columns of points than this, their intervals are left off paper.
const MOST_WITH_INTERVALS: usize = 3;
/// The lines of the table that fit a printed page at full size, beside its heading and its scale.
const LINES_ON_A_PAGE: f64 = 48.0;
/// Print is made no smaller than this share of its size. A longer table runs on to another page.
const LEAST_SIZE: f64 = 0.6;

#[derive(Template)]
#[template(path = "points_table.html")]
struct PointsTable {
    headings: Vec<Html>,
    groups: Vec<Vec<Line>>,
    has_refits: bool,
    has_rows: bool,
    is_wide: bool,
    /// Its size in print.
    size: f64,
    legend: Html,
    scale: Html,
}

struct Line {
    /// Empty for a value that is not known.
    id: String,
    words: Html,
    /// The length of those.
    letters: usize,
    cells: Vec<Html>,
    refits: String,
    rows: String,
}

pub(super) fn points_table(base: &Definition, page: &Scorecard) -> Html {
    let classes = shown_classes(base);
    let has_columns = classes.len() <= MOST_COLUMNS;
    let keys = ClassKeys::new(base.classes.iter().map(|class| &class.name));
    let line = |entry: &Entry, is_named: bool| {
        let own = |class: usize| entry.points.iter().find(|it| it.position == class);
        let cells = match has_columns {
            true if classes.len() == 1 => {
                vec![own(classes.start).map_or_else(|| "0".into(), |it| cell(entry, it))]
            }
            true => classes.clone().map(|class| own(class).map(|it| cell(entry, it)).into()).collect(),
            false => vec![
                entry
                    .points
                    .iter()
                    .map(|it| Html::tag("div", "", Html::from(&it.class) + " " + cell(entry, it)))
                    .collect(),
            ],
        };
        let (words, letters) = words(entry, is_named);
        let (refits, rows) = (entry.found.map(wording::refits), entry.rows.map(wording::row_count));
        Line {
            id: entry.id.clone(),
            words,
            letters,
            cells,
            refits: refits.unwrap_or_default(),
            rows: rows.unwrap_or_default(),
        }
    };
    let own = page.attributes.iter().map(|group| {
        let entries = group.rules.iter().chain([&group.not_known]);
        entries.enumerate().map(|(index, entry)| line(entry, index == 0)).collect()
    });
    let alone = |entry| vec![line(entry, true)];
    let groups: Vec<Vec<Line>> =
        page.start.iter().map(alone).chain(own).chain(page.together.iter().map(alone)).collect();
    let lines = || groups.iter().flatten();
    let is_wide = has_columns && classes.len() > MOST_WITH_INTERVALS;
    let width = if classes.len() == 1 { 100 } else { 62 };
    let height: usize = lines().map(|line| line.letters.div_ceil(width).max(1)).sum();
    let looked_up = page.lookup.first().map_or(0, |(_, totals)| totals.len());
    let height = height + if page.lookup.len() <= 5 { looked_up / 2 } else { looked_up };
    Html::of(&PointsTable {
        headings: match has_columns && classes.len() > 1 {
            true => keys.headings(),
            false => vec![Html::from("Points")],
        },
        has_refits: lines().any(|line| !line.refits.is_empty()),
        has_rows: lines().any(|line| !line.rows.is_empty()),
        is_wide,
        size: ((LINES_ON_A_PAGE / height as f64).clamp(LEAST_SIZE, 1.0) * 100.0).floor() / 100.0,
        legend: keys.legend().filter(|_| has_columns).into(),
        scale: scale(base, page),
        groups,
    })
}

fn cell(entry: &Entry, given: &ClassPoints) -> Html {
    let interval = wording::interval(given.points).map(|it| format!("({})", with_minus(&it)));
    Html::from(entry.partial.then(|| Html::tag("span", "detail partial", "up to ")))
        + Html::tag("b", "", points(given.points.value))
        + " "
        + Html::tag("span", "detail interval", interval)
}

/// A line's conditions and remarks, and their length. The attribute is named only on the first of its lines.
fn words(entry: &Entry, is_named: bool) -> (Html, usize) {
    let clause = |(index, clause): (usize, &Clause)| {
        let finer = Some(finer_point(entry, clause)).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
        let name = is_named.then_some(&clause.attribute);
        let letters: usize =
            name.into_iter().chain([&clause.words]).chain(&finer).map(|it| it.chars().count() + 2).sum();
        let opening =
            Html::from((index > 0).then_some(" and ")) + name.map(|name| Html::tag("b", "", name) + " ");
        (opening + &clause.words + finer.map(|it| Html::tag("span", "detail", it)), letters)
    };
    let remark =
        |remark: &String| (Html::tag("span", "detail", format!(" · {remark}")), remark.chars().count() + 3);
    let start = entry.conditions.is_empty().then(|| (Html::from("Every case"), 0));
    let parts = start.into_iter().chain(entry.conditions.iter().enumerate().map(clause));
    let (words, letters): (Vec<Html>, Vec<usize>) = parts.chain(entry.remarks.iter().map(remark)).unzip();
    (words.into_iter().collect(), letters.into_iter().sum())
}
