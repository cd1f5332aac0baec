//! The rows of a sheet that hold rules.

use super::draft::Draft;
use super::{Row, decode};
use crate::base::Rule;
use crate::edit::{Names, is_effect};
use crate::model_file::syntax::{key, string, structure};
use crate::model_file::{Notice, write};
use crate::wording::exact;
use crate::{Definition, Result};

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Id,
    Condition,
    Figure,
    Found,
    Flag,
    Text,
    Order,
}

/// Headings that are one word, with the path within a rule that each fills.
const WORDS: [(&str, &str, Kind); 10] = [
    ("rule", "id", Kind::Id),
    ("id", "id", Kind::Id),
    ("weight", "weight", Kind::Figure),
    ("reliability", "reliability", Kind::Figure),
    ("locked", "locked", Kind::Flag),
    ("note", "note", Kind::Text),
    ("rows", "support.rows", Kind::Figure),
    ("precision", "support.precision", Kind::Figure),
    ("found", "found", Kind::Found),
    ("order", "order", Kind::Order),
];

/// Headings that go on with a name, with the parts of the path before and after it.
const PREFIXES: [(&str, &str, &str); 8] = [
    ("if ", "if", ""),
    ("then ", "then", ""),
    ("points ", "then", ""),
    ("rate ", "rate", ""),
    ("typed belief ", "typed_belief", ""),
    ("interval ", "interval", ""),
    ("at least ", "constraints", ".at_least"),
    ("at most ", "constraints", ".at_most"),
];

/// An unknown heading that is this like a known one is taken for a slip, and not for the user's own column.
const LIKELY_SLIP: f64 = 0.88;

struct Column {
    position: usize,
    path: String,
    kind: Kind,
}

pub(super) fn is_header(row: &Row<'_>) -> bool {
    let names_ids = |cell: &&str| {
        WORDS.iter().any(|(word, _, kind)| *kind == Kind::Id && cell.eq_ignore_ascii_case(word))
    };
    row.cells.len() > 1 && row.cells.iter().any(names_ids)
}

/// Adds the rules under a header to the draft, and returns a notice for each column that is not read.
/// `original` is the base that gives points of which they are an edit, if there is one.
pub(super) fn read(
    draft: &mut Draft<'_>,
    frame: &Definition,
    original: Option<&Definition>,
    header: &Row<'_>,
    rows: &[Row<'_>],
) -> Result<Vec<Notice>> {
    let (attributes, classes) = (Names::attributes(frame), Names::figures(frame));
    let (mut columns, mut notices) = (Vec::new(), Vec::new());
    for (position, heading) in header.cells.iter().enumerate().filter(|(_, heading)| !heading.is_empty()) {
        let meaning = match meaning(heading, &attributes, &classes, frame.gives_points()) {
            Ok(None) | Err(_) if heading.eq_ignore_ascii_case("points") && frame.gives_points() => {
                let unclear = || header.fault("say whose points these are, as in \"points good\"");
                Some((
                    format!("then.{}", key(frame.class_for_points().map_err(|_| unclear())?)),
                    Kind::Figure,
                ))
            }
            meaning => meaning.map_err(|problem| header.fault(problem))?,
        };
        match meaning {
            Some((path, kind)) => {
                draft.claim(header, &format!("the column {path}"))?;
                columns.push(Column { position, path, kind });
            }
            None => notices
                .push(Notice { line: header.line, change: format!("the column {heading:?} is not read") }),
        }
    }
    let original = original.map(|base| (base, Names::rules(base)));
    let earlier =
        |id: &str| original.as_ref().and_then(|(base, ids)| Some((*base, &base.rules[ids.get(id)?])));
    for row in rows {
        row.check_headed(header)?;
        if columns.iter().any(|column| !row.cell(column.position).is_empty()) {
            rule(draft, header, &columns, row, earlier)?;
        }
    }
    Ok(notices)
}

/// The path that a column fills and what it holds, unless it is the user's own.
fn meaning(
    heading: &str,
    attributes: &Names<'_>,
    classes: &Names<'_>,
    gives_points: bool,
) -> Result<Option<(String, Kind)>, String> {
    let lower = heading.to_lowercase();
    // In a sheet of beliefs, a column with one of these names is an attribute's or the user's own.
    let words = || WORDS.iter().filter(|(word, ..)| gives_points || *word != "found");
    if let Some((_, path, kind)) = words().find(|(word, ..)| *word == lower) {
        return Ok(Some(((*path).into(), *kind)));
    }
    let named = |(table, ending): (&str, &str), name: &str| {
        let (names, kind) =
            if table == "if" { (attributes, Kind::Condition) } else { (classes, Kind::Figure) };
        names.in_any_case(&decode(name)).map(|name| (format!("{table}.{}{ending}", key(name)), kind))
    };
    // An attribute such as "rate of flow" keeps its name as a heading.
    if let (true, Ok(found)) = (lower.starts_with("rate "), named(("if", ""), heading)) {
        return Ok(Some(found));
    }
    for (prefix, table, ending) in PREFIXES
        .into_iter()
        .filter(|it| gives_points || !["points ", "rate ", "typed belief "].contains(&it.0))
    {
        if let Some((_, name)) =
            heading.split_at_checked(prefix.len()).filter(|it| it.0.eq_ignore_ascii_case(prefix))
        {
            return named((table, ending), name.trim_start()).map(Some);
        }
    }
    match (named(("if", ""), heading), named(("then", ""), heading)) {
        (Ok(_), Ok(_)) => {
            Err(format!("{heading:?} is both an attribute and a class; put \"if\" or \"then\" before it"))
        }
        (Ok(found), _) | (_, Ok(found)) => Ok(Some(found)),
        _ => {
            let prefixed = |prefix: &'static str, names: &Names<'_>| -> Vec<String> {
                names.all().iter().flat_map(|name| [format!("{prefix} {name}"), (*name).into()]).collect()
            };
            let known = [
                words().map(|(word, ..)| (*word).into()).collect(),
                prefixed("if", attributes),
                prefixed("then", classes),
            ];
            match known
                .concat()
                .iter()
                .find(|it| strsim::jaro_winkler(&lower, &it.to_lowercase()) > LIKELY_SLIP)
            {
                Some(meant) => Err(format!("the heading {heading:?} is not known; the nearest is {meant:?}")),
                None => Ok(None),
            }
        }
    }
}

fn rule<'b>(
    draft: &mut Draft<'_>,
    header: &Row<'_>,
    columns: &[Column],
    row: &Row<'_>,
    earlier: impl Fn(&str) -> Option<(&'b Definition, &'b Rule)>,
) -> Result<()> {
    let mut filled: Vec<&Column> =
        columns.iter().filter(|column| !row.cell(column.position).is_empty()).collect();
    let cell_of =
        |kind| filled.iter().find(|column| column.kind == kind).map(|column| row.cell(column.position));
    let id = cell_of(Kind::Id).ok_or_else(|| row.fault("a rule needs an id"))?;
    let rule = format!("rules.{}", key(&decode(id)));
    draft.claim(row, &rule)?;
    if let Some(order) = cell_of(Kind::Order) {
        reorder(&mut filled, order);
    }
    let mut fields = Vec::new();
    for column in &filled {
        let cell = row.cell(column.position);
        let value = match column.kind {
            Kind::Id | Kind::Order => continue,
            Kind::Condition if structure(cell).is_some() => cell.into(),
            Kind::Condition | Kind::Text => string(&decode(cell)),
            Kind::Figure if is_in_words(&column.path, cell) => string(cell),
            Kind::Figure => draft.figure(row, header.cell(column.position), cell)?,
            Kind::Found => draft.found(row, cell)?,
            Kind::Flag => {
                flag(cell).ok_or_else(|| row.fault(format!("locked must be yes or no, not {cell:?}")))?.into()
            }
        };
        fields.push((column.path.as_str(), value));
    }
    if let Some((base, old)) = earlier(&decode(id)) {
        drop_stale_intervals(&mut fields, base, old);
    }
    fields.iter().for_each(|(path, value)| draft.push(row.line, &format!("{rule}.{path}"), value));
    if !filled.iter().any(|column| column.path.starts_with("then.") || column.path.starts_with("rate.")) {
        if !columns.iter().any(|column| column.path.starts_with("then.")) {
            return Err(header.fault("no column holds beliefs or points; head each with a class, as in \"then good\" or \"points good\""));
        }
        draft.push(row.line, &format!("{rule}.then"), "{}");
    }
    Ok(())
}

/// Whether a cell gives an effect or a rate in words, which the model file's reader understands.
fn is_in_words(path: &str, cell: &str) -> bool {
    let has_letters = cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err();
    (path.starts_with("then.") && has_letters && is_effect(cell))
        || (path.starts_with("rate.") && (has_letters || cell.ends_with('%')))
}

/// Leaves out each interval that was left as it was beside new points, before the reader slides it after them.
fn drop_stale_intervals(fields: &mut Vec<(&str, String)>, base: &Definition, old: &Rule) {
    let figures = base.figures(&old.points).into_iter().map(|(name, class)| (name, old.points[class]));
    for (name, points) in figures.filter(|(_, it)| it.lower < it.upper) {
        let [then, interval] = ["then", "interval"].map(|table| format!("{table}.{}", key(name)));
        let value = fields.iter().find(|field| field.0 == then).map_or("0", |field| &field.1);
        if value != exact(points.value) {
            let stale = (interval.as_str(), write::ends(points.lower, points.upper));
            fields.retain(|field| *field != stale);
        }
    }
}

pub(super) fn flag(cell: &str) -> Option<&'static str> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "1" => Some("true"),
        "no" | "n" | "false" | "0" => Some("false"),
        _ => None,
    }
}

/// Puts a rule's conditions in the order that its `order` cell gives. An order that no longer fits, because
/// a condition was added or removed, is of no use and is passed over.
fn reorder(filled: &mut Vec<&Column>, order: &str) {
    let ranks: Vec<usize> =
        order.trim_matches(['[', ']']).split(',').filter_map(|rank| rank.trim().parse().ok()).collect();
    let (conditions, others): (Vec<_>, Vec<_>) =
        filled.iter().copied().partition(|it| it.kind == Kind::Condition);
    let mut sorted = ranks.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(1..=conditions.len()) {
        *filled = ranks.into_iter().map(|rank| conditions[rank - 1]).chain(others).collect();
    }
}
