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
/// The room on a printed page below the heading, in the report's pixels, on the smaller of A4 and US Letter.
const PAGE_WIDTH: f64 = 918.0;
const PAGE_HEIGHT: f64 = 1140.0;
/// Print is made no smaller than this percentage of its size. A longer table runs on to another page.
const LEAST_SIZE: u8 = 66;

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
            true => classes
                .clone()
                .map(|class| {
                    own(class).map(|it| Html::tag("span", "for", &it.class) + cell(entry, it)).into()
                })
                .collect(),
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
    let columns = if has_columns { classes.len() } else { 1 };
    let size = printed_size(&groups, columns, page);
    Html::of(&PointsTable {
        headings: match has_columns && classes.len() > 1 {
            true => keys.headings(),
            false => vec![Html::from("Points (interval)")],
        },
        has_refits: lines().any(|line| !line.refits.is_empty()),
        has_rows: lines().any(|line| !line.rows.is_empty()),
        is_wide,
        size,
        legend: keys.legend().filter(|_| has_columns).into(),
        scale: scale(base, page),
        groups,
    })
}

/// The greatest size at which the table and its scale fit one page, by an estimate of how its lines wrap.
fn printed_size(groups: &[Vec<Line>], columns: usize, page: &Scorecard) -> f64 {
    const LETTER: f64 = 7.0;
    const LINE: f64 = 16.5;
    let column = if columns > MOST_WITH_INTERVALS { 42.0 } else { 165.0 };
    let totals = page.lookup.first().map_or(0, |(_, totals)| totals.len());
    let below = 170.0 + 24.0 * if page.lookup.len() <= 5 { totals.div_ceil(2) } else { totals } as f64;
    let fits = |size: &f64| {
        let letters = ((PAGE_WIDTH / size - 190.0 - column * columns as f64) / LETTER).max(16.0);
        let lines: f64 =
            groups.iter().flatten().map(|line| (line.letters as f64 / letters).ceil().max(1.0)).sum();
        (lines * LINE + 5.0 * groups.len() as f64 + below) * size <= PAGE_HEIGHT
    };
    let mut sizes = (LEAST_SIZE..=100).rev().map(|percent| f64::from(percent) / 100.0);
    sizes.find(fits).unwrap_or(f64::from(LEAST_SIZE) / 100.0)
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
