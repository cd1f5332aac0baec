//! A scorecard as text, in columns.

use std::fmt::{self, Display, Formatter};

use super::{ClassPoints, Entry, Scorecard};
use crate::wording::conditions::NOT_KNOWN;
use crate::wording::page::{BY_HAND, write_steps};
use crate::wording::rules::split_outside_brackets;
use crate::wording::text::wrap;
use crate::wording::{WIDTH, interval, number, refits, signed, significant};

const ID: usize = 0;
const ATTRIBUTE: usize = 1;
const CONDITION: usize = 2;
/// The points for each unit of a ramp or, in a joint rule, the match of a value that is not known.
const DETAIL: usize = 3;
const CLASS: usize = 4;
const POINTS: usize = 5;
const INTERVAL: usize = 6;
const REFITS: usize = 7;
const ROWS: usize = 8;
const COLUMNS: usize = 9;
const GAP: usize = 2;

/// A longer id takes a line of its own, so that it does not push every rule to the right.
const WIDEST_ID: usize = 10;
/// Conditions are not broken over lines to make them narrower than this.
const NARROWEST_CONDITION: usize = 26;
/// Words under an entry start at most this far in.
const DEEPEST_INDENT: usize = 30;
/// With points for more classes than this in any entry, classes are listed across the page and not down it.
const MOST_STACKED: usize = 5;
/// The characters for the heading of a scale, and for each of its steps.
const SCALE_HEADING: usize = 13;
const SCALE_STEP: usize = 6;

type Cells = [String; COLUMNS];

#[derive(Clone, Copy)]
struct Layout {
    /// Whether an entry's classes run down the page, and not across it.
    stacked: bool,
    /// Whether each attribute's name is a heading, and not a column.
    headed: bool,
}

enum Line {
    Attribute(String),
    Cells(Box<Cells>),
    /// A heading that starts at the margin, with the names of the columns after it.
    Heading(&'static str, Box<Cells>),
    /// Words that run on under an entry, which may be broken between these parts.
    Prose(Vec<String>),
    Blank,
}

impl Display for Scorecard {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let opening: Vec<_> = self.introduction.iter().flat_map(|it| wrap(it.split(' '), WIDTH)).collect();
        write!(out, "{}", opening.join("\n"))?;
        let lines = self.table();
        let widths = widths(&lines);
        for text in lines.iter().flat_map(|line| line.text(&widths)) {
            write!(out, "\n{}", text.trim_end())?;
        }
        self.write_scale(out)?;
        self.write_lookup(out)?;
        write_steps(out, "The given rules, when it was grown", &self.verdicts)?;
        write_steps(out, BY_HAND, &self.method)?;
        write_steps(out, "What the figures mean", &self.notes)
    }
}

impl Scorecard {
    fn own_entries(&self) -> impl Iterator<Item = &Entry> {
        let groups = self.attributes.iter().flat_map(|group| group.rules.iter().chain([&group.not_known]));
        self.start.iter().chain(groups)
    }

    /// The table in the first layout that fits the page, or else in the narrowest.
    fn table(&self) -> Vec<Line> {
        let few = self.own_entries().chain(&self.together).all(|entry| entry.points.len() <= MOST_STACKED);
        let layouts = [(true, false), (true, true), (false, false), (false, true)];
        let layouts = layouts.map(|(stacked, headed)| Layout { stacked, headed }).into_iter();
        let mut lines = Vec::new();
        for layout in layouts.filter(|it| if it.stacked { few } else { self.positive.is_none() }) {
            lines = self.lines(layout);
            if start(&widths(&lines), COLUMNS) <= WIDTH + GAP {
                break;
            }
        }
        lines
    }

    fn lines(&self, layout: Layout) -> Vec<Line> {
        let mut own = Vec::new();
        self.start.iter().for_each(|entry| self.add(entry, false, layout, &mut own));
        for group in &self.attributes {
            own.extend((self.positive.is_none() || layout.headed).then_some(Line::Blank));
            own.extend(layout.headed.then(|| Line::Attribute(group.attribute.clone())));
            for (index, entry) in group.rules.iter().chain([&group.not_known]).enumerate() {
                self.add(entry, index == 0 && !layout.headed, layout, &mut own);
            }
        }
        let mut joint = Vec::new();
        self.together.iter().for_each(|entry| self.add(entry, true, layout, &mut joint));
        let parts = [("", "per unit", own), ("Together", NOT_KNOWN, joint)];
        let headed =
            parts.into_iter().filter(|(.., lines)| !lines.is_empty()).map(|(title, detail, lines)| {
                let names = ["", "", "", detail, "class", "points", "interval", "refits", "rows"];
                let is_used = |column: usize| cells(&lines).any(|cells| !cells[column].is_empty());
                let names =
                    std::array::from_fn(
                        |column| if is_used(column) { names[column].into() } else { String::new() },
                    );
                [Line::Blank, Line::Heading(title, Box::new(names))].into_iter().chain(lines)
            });
        headed.flatten().collect()
    }

    /// Adds an entry's lines. Its conditions and its classes each run down from the first.
    fn add(&self, entry: &Entry, names_attribute: bool, layout: Layout, lines: &mut Vec<Line>) {
        let Layout { stacked, headed } = layout;
        let classes = if stacked { entry.points.len() } else { 0 };
        let mut rows = vec![Cells::default(); entry.conditions.len().max(classes).max(1)];
        for (index, (cells, clause)) in rows.iter_mut().zip(&entry.conditions).enumerate() {
            cells[ID] = if index > 0 { "  &".into() } else { String::new() };
            cells[CONDITION].clone_from(&clause.words);
            if names_attribute && headed {
                cells[CONDITION].insert_str(0, &format!("{}: ", clause.attribute));
            } else if names_attribute {
                cells[ATTRIBUTE].clone_from(&clause.attribute);
            }
            cells[DETAIL] = clause.if_not_known.map(number).unwrap_or_default();
        }
        let most = if entry.partial { "up to " } else { "" };
        for (cells, ClassPoints { class, points, .. }) in rows.iter_mut().zip(&entry.points[..classes]) {
            cells[CLASS] = if self.positive.is_none() { class.clone() } else { String::new() };
            cells[POINTS] = format!("{most}{}", signed(points.value));
            cells[INTERVAL] = interval(*points).unwrap_or_default();
        }
        let first = &mut rows[0];
        first[ID].clone_from(&entry.id);
        if let Some(slope) = entry.per_unit {
            first[DETAIL] = format!("{}{}", if slope > 0.0 { "+" } else { "" }, significant(slope, 3));
        }
        if entry.points.is_empty() && stacked {
            first[POINTS] = "0".into();
        }
        first[REFITS] = entry.found.map(refits).unwrap_or_default();
        first[ROWS] = entry.rows.map(row_count).unwrap_or_default();
        lines.extend(rows.into_iter().map(|cells| Line::Cells(Box::new(cells))));
        if !stacked {
            lines.push(Line::Prose(across(entry, most)));
        }
        lines.extend(entry.remarks.iter().map(|it| Line::Prose(it.split(' ').map(Into::into).collect())));
    }

    fn write_lookup(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Some((_, totals)) = self.lookup.first() else { return Ok(()) };
        let heading = self.lookup.iter().map(|(heading, _)| length(heading)).max().unwrap_or(0);
        let step =
            self.lookup.iter().flat_map(|(_, cells)| cells).map(|cell| length(cell) + GAP).max().unwrap_or(1);
        let parts = totals.len().div_ceil((WIDTH.saturating_sub(heading) / step).max(1));
        let each = totals.len().div_ceil(parts.max(1)).max(1);
        for first in (0..totals.len()).step_by(each) {
            writeln!(out)?;
            for (name, cells) in &self.lookup {
                write!(out, "\n{name:heading$}")?;
                cells.iter().skip(first).take(each).try_for_each(|cell| write!(out, "{cell:>step$}"))?;
            }
        }
        Ok(())
    }

    fn write_scale(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let parts = self.scale.len().div_ceil((WIDTH - SCALE_HEADING) / SCALE_STEP).max(1);
        for steps in self.scale.chunks(self.scale.len().div_ceil(parts).max(1)) {
            let (headings, cells): (_, Vec<[String; 2]>) = if self.positive.is_some() {
                (["Total", "Probability"], steps.iter().map(|it| [signed(it.points), it.percent()]).collect())
            } else {
                (
                    ["Points behind", "Weight"],
                    steps.iter().map(|it| [number(it.points), format!("{:.3}", it.value)]).collect(),
                )
            };
            writeln!(out)?;
            for (row, heading) in headings.iter().enumerate() {
                write!(out, "\n{heading:SCALE_HEADING$}")?;
                cells.iter().try_for_each(|cells| write!(out, "{:>SCALE_STEP$}", cells[row]))?;
            }
        }
        Ok(())
    }
}

/// The rows that something matches, as a whole number unless they are fewer than one.
pub fn row_count(rows: f64) -> String {
    if 0.0 < rows && rows < 1.0 { "<1".into() } else { format!("{rows:.0}") }
}

/// An entry's classes as a list.
fn across(entry: &Entry, most: &str) -> Vec<String> {
    let item = |(index, ClassPoints { class, points, .. }): (usize, &ClassPoints)| {
        let interval = interval(*points).map(|it| format!(" ({it})")).unwrap_or_default();
        let comma = if index + 1 < entry.points.len() { "," } else { "" };
        format!("{class} {}{interval}{comma}", signed(points.value))
    };
    if entry.points.is_empty() {
        return vec!["no points".into()];
    }
    let opening = (!most.is_empty()).then(|| format!("{}:", most.trim_end()));
    opening.into_iter().chain(entry.points.iter().enumerate().map(item)).collect()
}

fn cells(lines: &[Line]) -> impl Iterator<Item = &Cells> {
    lines.iter().filter_map(|line| match line {
        Line::Cells(cells) | Line::Heading(_, cells) => Some(&**cells),
        Line::Attribute(_) | Line::Prose(_) | Line::Blank => None,
    })
}

fn length(text: &str) -> usize {
    text.chars().count()
}

/// Each column's width. Where the page would be too wide the conditions give way.
fn widths(lines: &[Line]) -> [usize; COLUMNS] {
    let widest = |column: usize, most: usize| {
        cells(lines).map(|cells| length(&cells[column])).filter(|&width| width <= most).max().unwrap_or(0)
    };
    let mut widths: [usize; COLUMNS] = std::array::from_fn(|column| widest(column, usize::MAX));
    widths[ID] = widest(ID, WIDEST_ID).max(1);
    let excess = start(&widths, COLUMNS).saturating_sub(WIDTH + GAP);
    let narrowest = widths[CONDITION].min(NARROWEST_CONDITION);
    widths[CONDITION] = widths[CONDITION].saturating_sub(excess).max(narrowest);
    widths
}

/// Where a column starts. An empty one takes no room.
fn start(widths: &[usize; COLUMNS], column: usize) -> usize {
    widths[..column].iter().filter(|&&width| width > 0).map(|width| width + GAP).sum()
}

impl Line {
    fn text(&self, widths: &[usize; COLUMNS]) -> Vec<String> {
        match self {
            Self::Attribute(name) => vec![name.clone()],
            Self::Blank => vec![String::new()],
            Self::Heading(title, names) => set(title, names, widths),
            Self::Cells(cells) => set("", cells, widths),
            Self::Prose(parts) => {
                let indent = (start(widths, CONDITION) + GAP).min(DEEPEST_INDENT);
                let lines = wrap(parts.iter().map(String::as_str), WIDTH - indent);
                lines.into_iter().map(|line| " ".repeat(indent) + &line).collect()
            }
        }
    }
}

/// Sets cells in their columns, after `opening`. What follows a cell that overruns its column goes on the next line.
fn set(opening: &str, cells: &Cells, widths: &[usize; COLUMNS]) -> Vec<String> {
    let mut condition = break_condition(&cells[CONDITION], widths[CONDITION]).into_iter();
    let (mut lines, mut line) = (Vec::new(), String::from(opening));
    for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let text = if column == CONDITION { condition.next().unwrap_or_default() } else { cell.clone() };
        let is_figure = column > CONDITION && column != CLASS;
        let at = start(widths, column) + if is_figure { widths[column] - length(&text) } else { 0 };
        if !line.is_empty() && length(&line) >= at {
            lines.push(std::mem::take(&mut line));
        }
        line += &" ".repeat(at - length(&line));
        line += &text;
    }
    lines.push(line);
    lines.extend(condition.map(|rest| " ".repeat(start(widths, CONDITION) + GAP) + &rest));
    lines
}

/// A condition in lines of a width, with room to indent the later ones. It breaks after its attribute's name or a comma
/// where it can.
fn break_condition(words: &str, width: usize) -> Vec<String> {
    if length(words) <= width {
        return Vec::from_iter((!words.is_empty()).then(|| words.into()));
    }
    let parts = words.split_inclusive(": ").map(str::trim_end).flat_map(split_outside_brackets);
    let width = width - GAP;
    wrap(
        parts.flat_map(|part| if length(part) > width { part.split(' ').collect() } else { vec![part] }),
        width,
    )
}
