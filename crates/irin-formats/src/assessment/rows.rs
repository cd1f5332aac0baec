//! From the rows of a table of evidence to an assessment.

use std::collections::{HashMap, HashSet};

use irin_evidence::assessment::{
    self, Alternative, Assessment, Criterion, Definition, Grade, Judgement, Place, limits,
};

use super::header::{Field, Sheet};
use crate::{Error, Result};

/// The name of the one alternative in a table that has no column for them.
const ONLY_ALTERNATIVE: &str = "combined";
/// How far a stated ignorance may differ from what the beliefs leave, as both may be rounded.
const IGNORANCE_TOLERANCE: f64 = 0.0101;

/// A setting and the row that first gave it. Later rows may repeat it or leave it out.
type Given<T> = Option<(T, usize)>;

#[derive(Default)]
struct Draft<'a> {
    name: &'a str,
    row: usize,
    parent: Given<&'a str>,
    weight: Given<f64>,
    reliability: Given<f64>,
    cost: Given<f64>,
    references: Given<Vec<f64>>,
}

#[derive(Default)]
struct Reader<'a> {
    utilities: Given<Vec<f64>>,
    criteria: Vec<Draft<'a>>,
    criterion_positions: HashMap<&'a str, usize>,
    alternatives: Vec<&'a str>,
    alternative_positions: HashMap<&'a str, usize>,
    /// Each judgement and its row, by alternative and criterion.
    judgements: HashMap<(usize, usize), (Judgement, usize)>,
}

pub(super) fn read(sheet: &Sheet) -> Result<Assessment> {
    let mut reader = Reader::default();
    for row in sheet.header + 1..sheet.grid.rows() {
        reader.add(sheet, row)?;
        limits::check_size(reader.alternatives.len(), reader.criteria.len(), sheet.grades.len())
            .map_err(|error| sheet.fault(row, None, error))?;
    }
    reader.check_weights(sheet)?;
    Assessment::new(reader.definition(sheet)).map_err(|error| reader.locate(sheet, error))
}

impl<'a> Reader<'a> {
    fn add(&mut self, sheet: &Sheet<'a>, row: usize) -> Result<()> {
        sheet.check_width(row)?;
        let fault = |field, problem: &str| sheet.fault(row, sheet.column(field), problem);
        let name = sheet
            .text(row, Field::Criterion)
            .ok_or_else(|| fault(Field::Criterion, "the name is missing"))?;
        if name.eq_ignore_ascii_case("utility") || name.eq_ignore_ascii_case("utilities") {
            return agree(sheet, row, None, &mut self.utilities, each_grade(sheet, row, "utility")?);
        }

        let criterion = *self.criterion_positions.entry(name).or_insert_with(|| {
            self.criteria.push(Draft { name, row, ..Draft::default() });
            self.criteria.len() - 1
        });
        let draft = &mut self.criteria[criterion];
        agree(sheet, row, sheet.column(Field::Parent), &mut draft.parent, sheet.text(row, Field::Parent))?;
        for (field, given) in [
            (Field::Weight, &mut draft.weight),
            (Field::Reliability, &mut draft.reliability),
            (Field::Cost, &mut draft.cost),
        ] {
            agree(sheet, row, sheet.column(field), given, sheet.number(row, sheet.column(field))?)?;
        }
        let judgement = match sheet.ends(row, sheet.column(Field::Measurement))? {
            Some([lower, upper]) => {
                agree(sheet, row, None, &mut draft.references, each_grade(sheet, row, "reference value")?)?;
                Judgement::Measurement { lower, upper }
            }
            None => beliefs(sheet, row)?,
        };

        let alternative = match sheet.text(row, Field::Alternative) {
            Some(alternative) => alternative,
            None if sheet.column(Field::Alternative).is_none() => ONLY_ALTERNATIVE,
            None if judgement == Judgement::Unknown => return Ok(()),
            None => {
                return Err(fault(
                    Field::Alternative,
                    "this evidence is for no alternative; fill the name in",
                ));
            }
        };
        let alternative = *self.alternative_positions.entry(alternative).or_insert_with(|| {
            self.alternatives.push(alternative);
            self.alternatives.len() - 1
        });
        match self.judgements.insert((alternative, criterion), (judgement, row)) {
            Some((_, first)) => Err(fault(
                Field::Criterion,
                &format!("{name:?} is already given on line {}", sheet.grid.line(first)),
            )),
            None => Ok(()),
        }
    }

    /// An empty weight beside filled ones is an oversight, and a default of 1 could outweigh them all.
    fn check_weights(&self, sheet: &Sheet) -> Result<()> {
        let weighted = self.criteria.iter().filter(|draft| draft.weight.is_some());
        let groups: HashSet<_> = weighted.map(|draft| value(&draft.parent)).collect();
        match self
            .criteria
            .iter()
            .find(|draft| draft.weight.is_none() && groups.contains(&value(&draft.parent)))
        {
            Some(draft) => {
                let problem = format!("{:?} has no weight, though others in its group have", draft.name);
                Err(sheet.fault(draft.row, sheet.column(Field::Weight), problem))
            }
            None => Ok(()),
        }
    }

    fn definition(&self, sheet: &Sheet) -> Definition {
        let mut grades = Grade::evenly(
            sheet.grades.iter().map(|&column| sheet.grid.cell(sheet.header, column).into()).collect(),
        );
        grades
            .iter_mut()
            .zip(value(&self.utilities).unwrap_or_default())
            .for_each(|(grade, utility)| grade.utility = utility);
        let criterion = |draft: &Draft| Criterion {
            name: draft.name.into(),
            parent: value(&draft.parent).map(String::from),
            weight: value(&draft.weight).unwrap_or(1.0),
            reliability: value(&draft.reliability),
            cost: value(&draft.cost),
            references: value(&draft.references),
        };
        let alternative = |(position, &name): (usize, &&str)| {
            let judgement = |criterion| {
                self.judgements
                    .get(&(position, criterion))
                    .map_or(Judgement::Unknown, |given| given.0.clone())
            };
            Alternative { name: name.into(), judgements: (0..self.criteria.len()).map(judgement).collect() }
        };
        Definition {
            title: None,
            grades,
            normalise_weights: true,
            criteria: self.criteria.iter().map(criterion).collect(),
            alternatives: self.alternatives.iter().enumerate().map(alternative).collect(),
            sweeps: Vec::new(),
        }
    }

    fn locate(&self, sheet: &Sheet, error: assessment::Error) -> Error {
        let row = match error.place {
            Place::Grades => Some(sheet.header),
            Place::Utilities => row_of(&self.utilities),
            Place::Criterion(index, field) => {
                let draft = &self.criteria[index];
                let row = match field {
                    "parent" => row_of(&draft.parent),
                    "weight" => row_of(&draft.weight),
                    "reliability" => row_of(&draft.reliability),
                    "cost" => row_of(&draft.cost),
                    _ => row_of(&draft.references),
                };
                row.or(Some(draft.row))
            }
            Place::Judgement { alternative, criterion } => {
                self.judgements.get(&(alternative, criterion)).map(|given| given.1)
            }
            _ => None,
        };
        row.map_or_else(|| Error::content(sheet.name, &error), |row| sheet.fault(row, None, &error))
    }
}

fn value<T: Clone>(given: &Given<T>) -> Option<T> {
    given.as_ref().map(|(value, _)| value.clone())
}

fn row_of<T>(given: &Given<T>) -> Option<usize> {
    given.as_ref().map(|&(_, row)| row)
}

/// Records a setting, or checks it against the one already given.
fn agree<T: PartialEq>(
    sheet: &Sheet,
    row: usize,
    column: Option<usize>,
    given: &mut Given<T>,
    new: Option<T>,
) -> Result<()> {
    match (&given, new) {
        (Some((old, first)), Some(new)) if *old != new => {
            let problem =
                format!("this differs from line {}, and all alternatives share it", sheet.grid.line(*first));
            return Err(sheet.fault(row, column, problem));
        }
        (None, Some(new)) => *given = Some((new, row)),
        _ => {}
    }
    Ok(())
}

/// A number for every grade, or for none.
fn each_grade(sheet: &Sheet, row: usize, what: &str) -> Result<Option<Vec<f64>>> {
    let numbers =
        sheet.grades.iter().map(|&column| sheet.number(row, Some(column))).collect::<Result<Vec<_>>>()?;
    match numbers.iter().position(Option::is_none) {
        Some(gap) if numbers.iter().any(Option::is_some) => {
            Err(sheet.fault(row, Some(sheet.grades[gap]), format!("this row needs a {what} for every grade")))
        }
        _ => Ok(numbers.into_iter().collect()),
    }
}

fn beliefs(sheet: &Sheet, row: usize) -> Result<Judgement> {
    let cells =
        sheet.grades.iter().map(|&column| sheet.ends(row, Some(column))).collect::<Result<Vec<_>>>()?;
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
