//! The rows of a table: one piece of evidence each, or one criterion each with the alternatives across.

use std::collections::{BTreeSet, HashSet};

use irin::wording::count;
use irin_evidence::assessment::{Assessment, Judgement, limits};

use super::cells::{Unit, figure, parse_judgement};
use super::draft::{Cell, Draft, Given, agree};
use super::header::{Field, Sheet};
use crate::Result;

/// The name of the one alternative in a table that has no column for them.
const ONLY_ALTERNATIVE: &str = "combined";
/// How far a stated ignorance may differ from what the beliefs leave, as both may be rounded.
const IGNORANCE_TOLERANCE: f64 = 0.0101;
/// The names of rows that people work out at the foot of a sheet, which are no criteria.
const TOTALS: [&str; 6] = ["total", "totals", "sum", "total score", "weighted score", "weighted total"];
/// These are such rows only if they have no weight where others do.
const RESULTS: [&str; 3] = ["score", "overall", "rank"];

/// The assessment, and a remark if any rows were passed over.
pub(super) fn read(sheet: &Sheet) -> Result<(Assessment, Option<String>)> {
    let mut draft = Draft::default();
    let totals = totals(sheet);
    let rows = sheet.rows().filter(|row| !totals.contains(row));
    for field in [Field::Weight, Field::Cost] {
        check_units(sheet, rows.clone().flat_map(|row| Some((row, sheet.column(field)?))))?;
    }
    for row in rows {
        add_row(&mut draft, sheet, row)?;
        let (alternatives, criteria) = draft.size();
        limits::check_size(alternatives, criteria, sheet.grades.len())
            .map_err(|error| sheet.fault(row, None, error))?;
    }
    let remark = totals.first().map(|&first| {
        let (rows, line) = (count(totals.len(), "row"), sheet.grid.line(first));
        format!("totals are passed over: {rows}, from line {line}; a criterion there needs another name")
    });
    Ok((draft.finish(sheet)?, remark))
}

/// The rows that sum up the others: those so named at the foot of the table, or of one alternative's rows.
fn totals(sheet: &Sheet) -> BTreeSet<usize> {
    let parents: HashSet<&str> = sheet.rows().filter_map(|row| sheet.text(row, Field::Parent)).collect();
    let is_named_so = |row: usize| {
        let label =
            sheet.text(row, Field::Criterion).or(sheet.text(row, Field::Alternative)).unwrap_or_default();
        let name = label.trim_end_matches(':').to_lowercase();
        let lacks_weight = sheet.column(Field::Weight).is_some() && sheet.text(row, Field::Weight).is_none();
        // Where each alternative has rows of its own, only the first need give a criterion's weight.
        let is_result = lacks_weight && !sheet.alternatives.is_empty() && RESULTS.contains(&&*name);
        (TOTALS.contains(&&*name) || is_result) && !parents.contains(label)
    };
    let mut totals = BTreeSet::new();
    for row in sheet.rows().rev() {
        let owner = |row| sheet.text(row, Field::Alternative);
        let is_last =
            row + 1 == sheet.rows().end || totals.contains(&(row + 1)) || owner(row) != owner(row + 1);
        totals.extend((is_last && is_named_so(row)).then_some(row));
    }
    totals
}

fn add_row<'a>(draft: &mut Draft<'a>, sheet: &Sheet<'a>, row: usize) -> Result<()> {
    sheet.check_width(row)?;
    if sheet.is_utilities(row) {
        return agree(sheet, row, None, &mut draft.utilities, each_grade(sheet, row, "utility")?);
    }
    let expert = sheet.text(row, Field::Expert).map(|name| draft.expert(sheet, name, row)).transpose()?;
    let Some(name) = sheet.text(row, Field::Criterion) else {
        // A row with only an expert and a reliability gives that expert's for every criterion.
        let filled = sheet.grid.row(row).filter(|cell| !cell.is_empty()).count();
        return match (expert, sheet.text(row, Field::Reliability)) {
            (Some(expert), Some(_)) if filled <= 2 + usize::from(sheet.text(row, Field::Note).is_some()) => {
                draft.set_reliability(sheet, row, expert, None)
            }
            _ => Err(sheet.fault(row, sheet.column(Field::Criterion), "the name is missing")),
        };
    };
    let criterion = draft.criterion(sheet, name, row, expert)?;
    let ends =
        [sheet.number(row, sheet.column(Field::Worst))?, sheet.number(row, sheet.column(Field::Best))?];
    match ends {
        [Some(worst), Some(best)] => draft.set_scale(sheet, row, criterion, Some(vec![worst, best]))?,
        [None, None] => {}
        _ => return Err(sheet.fault(row, None, "a scale needs both a \"worst\" and a \"best\" value")),
    }
    let cell = Cell { row, column: None, criterion, expert };
    if sheet.alternatives.is_empty() {
        add_evidence(draft, sheet, cell)
    } else {
        add_across(draft, sheet, cell)
    }
}

fn add_evidence<'a>(draft: &mut Draft<'a>, sheet: &Sheet<'a>, cell: Cell) -> Result<()> {
    let row = cell.row;
    let judgement = match sheet.ends(row, sheet.column(Field::Measurement))? {
        Some([lower, upper]) => {
            draft.set_scale(sheet, row, cell.criterion, each_grade(sheet, row, "reference value")?)?;
            Judgement::Measurement { lower, upper }
        }
        None => beliefs(sheet, row)?,
    };
    let alternative = match sheet.text(row, Field::Alternative) {
        Some(alternative) => alternative,
        None if sheet.column(Field::Alternative).is_none() => ONLY_ALTERNATIVE,
        None if judgement == Judgement::Unknown => return Ok(()),
        None => {
            let problem = "this evidence is for no alternative; fill the name in";
            return Err(sheet.fault(row, sheet.column(Field::Alternative), problem));
        }
    };
    draft.judge(sheet, alternative, cell, judgement)
}

fn add_across<'a>(draft: &mut Draft<'a>, sheet: &Sheet<'a>, cell: Cell) -> Result<()> {
    let row = cell.row;
    draft.set_scale(sheet, row, cell.criterion, each_grade(sheet, row, "reference value")?)?;
    let scale = [Field::Worst, Field::Best].map(|field| sheet.column(field));
    let figures = sheet.alternatives.iter().chain(scale.iter().chain(&sheet.grade_columns).flatten());
    check_units(sheet, figures.map(|&column| (row, column)))?;
    for &column in &sheet.alternatives {
        let text = sheet.grid.cell(row, column);
        let judgement =
            parse_judgement(text, &sheet.grades, draft.is_measured(cell.criterion), sheet.decimal);
        let judgement = judgement.map_err(|problem| sheet.fault(row, Some(column), problem))?;
        draft.alternative(sheet.heading(column));
        // An expert who leaves a cell empty gives no opinion there.
        if !text.is_empty() || cell.expert.is_none() {
            draft.judge(sheet, sheet.heading(column), Cell { column: Some(column), ..cell }, judgement)?;
        }
    }
    Ok(())
}

/// Refuses figures that are compared but are in different currencies, or of which only some are percentages.
fn check_units(sheet: &Sheet, cells: impl Iterator<Item = (usize, usize)>) -> Result<()> {
    let (mut currency, mut percent): (Given<Unit>, Given<bool>) = (None, None);
    for (row, column) in cells {
        let text = sheet.grid.cell(row, column);
        let (_, unit) = figure(text);
        let is_figure =
            text.ends_with(|last: char| last.is_ascii_digit()) && text != "0" || unit != Unit::None;
        let mixes_percent =
            is_figure && percent.get_or_insert((unit == Unit::Percent, row)).0 != (unit == Unit::Percent);
        if mixes_percent {
            return Err(sheet.fault(
                row,
                Some(column),
                "only some of these figures are percentages; write all alike",
            ));
        }
        if matches!(unit, Unit::Currency(_)) && currency.get_or_insert((unit, row)).0 != unit {
            return Err(sheet.fault(
                row,
                Some(column),
                "these figures are in different currencies; convert them to one",
            ));
        }
    }
    Ok(())
}

/// A number for every grade, or for none.
fn each_grade(sheet: &Sheet, row: usize, what: &str) -> Result<Option<Vec<f64>>> {
    let numbers =
        sheet.grade_columns.iter().map(|&column| sheet.number(row, column)).collect::<Result<Vec<_>>>()?;
    match numbers.iter().position(Option::is_none) {
        Some(gap) if numbers.iter().any(Option::is_some) => Err(sheet.fault(
            row,
            sheet.grade_columns[gap],
            format!("this row needs a {what} for every grade"),
        )),
        _ => Ok(numbers.into_iter().collect()),
    }
}

fn beliefs(sheet: &Sheet, row: usize) -> Result<Judgement> {
    let cells =
        sheet.grade_columns.iter().map(|&column| sheet.ends(row, column)).collect::<Result<Vec<_>>>()?;
    // An open end, as in "<0.2", stops where beliefs do.
    let closed = |end: f64| if end.is_finite() { end } else { end.clamp(0.0, 1.0) };
    let (lower, upper): (Vec<f64>, Vec<f64>) =
        cells.iter().map(|ends| ends.unwrap_or_default().map(closed).into()).unzip();

    let column = sheet.column(Field::Ignorance);
    let [least, most] = [&upper, &lower].map(|ends| 1.0 - ends.iter().sum::<f64>());
    if let Some(stated) = sheet.number(row, column)?
        && !(least - IGNORANCE_TOLERANCE..=most + IGNORANCE_TOLERANCE).contains(&stated)
    {
        return Err(sheet.fault(
            row,
            column,
            format!("the beliefs and the ignorance, {stated}, do not sum to 1"),
        ));
    }
    Ok(if cells.iter().all(Option::is_none) {
        Judgement::Unknown
    } else {
        Judgement::Beliefs { lower, upper }
    })
}
