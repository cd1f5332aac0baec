//! An assessment as far as a table's rows have given it, with the row of each part.

use std::collections::{BTreeMap, HashMap, HashSet};

use irin::wording::{nearest, number};
use irin_evidence::assessment::{
    self, Alternative, Assessment, Criterion, Definition, Expert, Judgement, Opinion, Place, limits,
};

use super::header::{Field, Sheet};
use crate::read::squeeze;
use crate::{Error, Result};

/// A setting and the row that first gave it. Later rows may repeat it or leave it out.
pub(super) type Given<T> = Option<(T, usize)>;

/// Where a judgement is written, and the positions of its criterion and its expert.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub row: usize,
    pub column: Option<usize>,
    pub criterion: usize,
    pub expert: Option<usize>,
}

#[derive(Default)]
struct CriterionDraft<'a> {
    name: &'a str,
    row: usize,
    parent: Given<&'a str>,
    weight: Given<f64>,
    reliability: Given<f64>,
    cost: Given<f64>,
    /// A value for each grade, or for the worst and the best.
    scale: Given<Vec<f64>>,
    /// The scale in the options, which overrides that.
    option: Option<&'a [f64]>,
}

struct ExpertDraft<'a> {
    name: &'a str,
    row: usize,
    /// By criterion, or for all of them.
    reliabilities: BTreeMap<Option<usize>, Given<f64>>,
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    pub utilities: Given<Vec<f64>>,
    criteria: Vec<CriterionDraft<'a>>,
    criterion_positions: HashMap<&'a str, usize>,
    experts: Vec<ExpertDraft<'a>>,
    alternatives: Vec<&'a str>,
    alternative_positions: HashMap<&'a str, usize>,
    /// By alternative and criterion: one judgement, or one for each expert.
    judgements: HashMap<(usize, usize), Vec<(Judgement, Cell)>>,
}

impl<'a> Draft<'a> {
    /// The numbers of alternatives and of criteria.
    pub fn size(&self) -> (usize, usize) {
        (self.alternatives.len(), self.criteria.len())
    }

    /// The position of a criterion, once the settings on its `row` are recorded.
    pub fn criterion(
        &mut self,
        sheet: &Sheet<'a>,
        name: &'a str,
        row: usize,
        expert: Option<usize>,
    ) -> Result<usize> {
        let position = *self.criterion_positions.entry(name).or_insert_with(|| {
            let option = sheet.options.scales.iter().rfind(|scale| is_same(&scale.criterion, name));
            let option = option.map(|scale| &scale.values[..]);
            self.criteria.push(CriterionDraft { name, row, option, ..CriterionDraft::default() });
            self.criteria.len() - 1
        });
        let draft = &mut self.criteria[position];
        agree(sheet, row, sheet.column(Field::Parent), &mut draft.parent, sheet.text(row, Field::Parent))?;
        let own_reliability = expert.is_none().then_some((Field::Reliability, &mut draft.reliability));
        for (field, given) in [(Field::Weight, &mut draft.weight), (Field::Cost, &mut draft.cost)]
            .into_iter()
            .chain(own_reliability)
        {
            agree(sheet, row, sheet.column(field), given, sheet.number(row, sheet.column(field))?)?;
        }
        expert.map_or(Ok(()), |expert| self.set_reliability(sheet, row, expert, Some(position)))?;
        Ok(position)
    }

    /// The position of an expert, whose name may be in any letter case.
    pub fn expert(&mut self, sheet: &Sheet, name: &'a str, row: usize) -> Result<usize> {
        if let Some(position) = self.experts.iter().position(|expert| is_same(expert.name, name)) {
            return Ok(position);
        }
        self.experts.push(ExpertDraft { name, row, reliabilities: BTreeMap::new() });
        limits::check_experts(self.experts.len()).map_err(|error| sheet.fault(row, None, error))?;
        Ok(self.experts.len() - 1)
    }

    pub fn alternative(&mut self, name: &'a str) -> usize {
        *self.alternative_positions.entry(name).or_insert_with(|| {
            self.alternatives.push(name);
            self.alternatives.len() - 1
        })
    }

    /// Records the reliability on a row as an expert's.
    pub fn set_reliability(
        &mut self,
        sheet: &Sheet,
        row: usize,
        expert: usize,
        criterion: Option<usize>,
    ) -> Result<()> {
        let column = sheet.column(Field::Reliability);
        agree(
            sheet,
            row,
            column,
            self.experts[expert].reliabilities.entry(criterion).or_default(),
            sheet.number(row, column)?,
        )
    }

    pub fn set_scale(
        &mut self,
        sheet: &Sheet,
        row: usize,
        criterion: usize,
        scale: Option<Vec<f64>>,
    ) -> Result<()> {
        agree(sheet, row, None, &mut self.criteria[criterion].scale, scale)
    }

    pub fn is_measured(&self, criterion: usize) -> bool {
        self.criteria[criterion].option.is_some() || self.criteria[criterion].scale.is_some()
    }

    pub fn judge(
        &mut self,
        sheet: &Sheet,
        alternative: &'a str,
        cell: Cell,
        judgement: Judgement,
    ) -> Result<()> {
        let alternative = self.alternative(alternative);
        let given = self.judgements.entry((alternative, cell.criterion)).or_default();
        // A row that only gives a criterion's settings may stand above or below its experts' rows.
        let is_blank =
            |judgement: &Judgement, cell: &Cell| cell.expert.is_none() && *judgement == Judgement::Unknown;
        if cell.expert.is_some() {
            given.retain(|(judgement, cell)| !is_blank(judgement, cell));
        } else if is_blank(&judgement, &cell) && given.iter().any(|(_, earlier)| earlier.expert.is_some()) {
            return Ok(());
        }
        let clashes =
            |earlier: &Cell| earlier.expert == cell.expert || earlier.expert.and(cell.expert).is_none();
        if let Some((_, earlier)) = given.iter().find(|(_, earlier)| clashes(earlier)) {
            let (name, line) = (self.criteria[cell.criterion].name, sheet.grid.line(earlier.row));
            return Err(match earlier.expert.and(cell.expert) {
                _ if earlier.row == cell.row => {
                    sheet.fault(sheet.header, cell.column, "an earlier column has this name")
                }
                Some(_) => sheet.fault(
                    cell.row,
                    sheet.column(Field::Expert),
                    format!("this expert has judged {name:?} on line {line}"),
                ),
                None => {
                    let problem = format!(
                        "{name:?} is already given on line {line}; if several people judged it, name each in an \"expert\" column"
                    );
                    sheet.fault(cell.row, sheet.column(Field::Criterion), problem)
                }
            });
        }
        given.push((judgement, cell));
        Ok(())
    }

    pub fn finish(self, sheet: &Sheet) -> Result<Assessment> {
        if self.utilities.is_none() {
            sheet.check_grade_order()?;
        }
        self.check_spellings(sheet)?;
        self.check_weights(sheet)?;
        self.check_scales(sheet)?;
        Assessment::new(self.definition(sheet)).map_err(|error| self.locate(sheet, error))
    }

    /// Two spellings of one name would split its evidence, and leave gaps in both. Names that are alike but
    /// are judged on the same thing were meant to differ.
    fn check_spellings(&self, sheet: &Sheet) -> Result<()> {
        let criteria: Vec<&str> = self.criteria.iter().map(|draft| draft.name).collect();
        let cell = |is_criterion: bool, own: usize, other: usize| {
            let given = self.judgements.get(&if is_criterion { (other, own) } else { (own, other) })?;
            Some(given.first()?.1)
        };
        for (is_criterion, names, others) in
            [(false, &self.alternatives, criteria.len()), (true, &criteria, self.alternatives.len())]
        {
            let mut seen = HashMap::new();
            for (position, name) in names.iter().enumerate() {
                let first = *seen.entry(squeeze(name)).or_insert(position);
                let judged = |own| (0..others).map(move |other| cell(is_criterion, own, other));
                if first != position
                    && judged(first).any(|it| it.is_some())
                    && judged(first).zip(judged(position)).all(|(one, other)| one.and(other).is_none())
                    && let Some(cell) = judged(position).flatten().next()
                {
                    let problem =
                        format!("{name:?} and {:?} look like one name; spell them alike", names[first]);
                    return Err(sheet.fault(cell.row, None, problem));
                }
            }
        }
        Ok(())
    }

    fn check_scales(&self, sheet: &Sheet) -> Result<()> {
        let names = || self.criteria.iter().map(|draft| draft.name);
        if let Some(scale) =
            sheet.options.scales.iter().find(|it| !names().any(|name| is_same(name, &it.criterion)))
        {
            let hint = nearest(&scale.criterion, names())
                .map_or_else(String::new, |it| format!("; the nearest is {it:?}"));
            return Err(Error::content(
                sheet.name,
                format!("there is no criterion {:?} to scale{hint}", scale.criterion),
            ));
        }
        let faults = self.judgements.values().flatten().filter_map(|(judgement, cell)| {
            let &Judgement::Measurement { lower, upper } = judgement else { return None };
            let (draft, value) =
                (&self.criteria[cell.criterion], if lower.is_finite() { lower } else { upper });
            let is_within =
                |scale: &[f64], value: f64| (value - scale[0]) * (value - scale[scale.len() - 1]) <= 0.0;
            let is_fraction = |scale| {
                value > 0.0 && value <= 1.0 && !is_within(scale, value) && is_within(scale, 100.0 * value)
            };
            match draft.option {
                Some(scale) if cell.column.is_some() && scale.len() >= 2 && is_fraction(scale) => {
                    Some((cell, Some(value)))
                }
                _ => (!self.is_measured(cell.criterion)).then_some((cell, None)),
            }
        });
        let Some((cell, fraction)) = faults.min_by_key(|(cell, _)| (cell.row, cell.column)) else {
            return Ok(());
        };
        let name = self.criteria[cell.criterion].name;
        let problem = match (fraction, cell.column) {
            (Some(value), _) => format!(
                "this reads as {}, which is off the scale of {name:?}; if it is a percentage, give the scale as \
                 fractions of 1",
                number(value)
            ),
            (None, column) => format!(
                "{name:?} is a number, so it needs a scale. Give the values that count as {:?} and as {:?}: with {}, \
                 or {}",
                sheet.grades.first().map_or("", |grade| &grade.name),
                sheet.grades.last().map_or("", |grade| &grade.name),
                sheet.options.spell_scale(name),
                if column.is_some() {
                    "in two more columns, \"worst\" and \"best\""
                } else {
                    "in each grade's column on this row"
                }
            ),
        };
        Err(sheet.fault(cell.row, cell.column, problem))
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
        let mut grades = sheet.grades.clone();
        grades
            .iter_mut()
            .zip(value(&self.utilities).unwrap_or_default())
            .for_each(|(grade, utility)| grade.utility = utility);
        let spread = |scale: Vec<f64>| match scale[..] {
            [worst, best] if grades.len() > 2 => (0..grades.len())
                .map(|step| worst + (best - worst) * step as f64 / (grades.len() - 1) as f64)
                .collect(),
            _ => scale,
        };
        let criterion = |draft: &CriterionDraft| Criterion {
            name: draft.name.into(),
            parent: value(&draft.parent).map(String::from),
            weight: value(&draft.weight).unwrap_or(1.0),
            reliability: value(&draft.reliability),
            cost: value(&draft.cost),
            references: draft.option.map(Vec::from).or_else(|| value(&draft.scale)).map(spread),
        };
        let alternative = |(position, &name): (usize, &&str)| {
            let judgements = (0..self.criteria.len()).map(|criterion| self.judgement(position, criterion));
            Alternative { name: name.into(), judgements: judgements.collect() }
        };
        Definition {
            title: None,
            normalise_weights: true,
            criteria: self.criteria.iter().map(criterion).collect(),
            experts: self.experts.iter().map(|draft| self.finished_expert(draft)).collect(),
            alternatives: self.alternatives.iter().enumerate().map(alternative).collect(),
            sweeps: Vec::new(),
            grades,
        }
    }

    fn judgement(&self, alternative: usize, criterion: usize) -> Judgement {
        let opinion = |(judgement, cell): &(Judgement, Cell)| {
            Some(Opinion { expert: self.experts[cell.expert?].name.into(), judgement: judgement.clone() })
        };
        match self.judgements.get(&(alternative, criterion)).map(Vec::as_slice) {
            None => Judgement::Unknown,
            Some([(judgement, Cell { expert: None, .. })]) => judgement.clone(),
            Some(given) => Judgement::Experts { opinions: given.iter().filter_map(opinion).collect() },
        }
    }

    /// A reliability that is the same wherever it is given holds for every criterion.
    fn finished_expert(&self, draft: &ExpertDraft) -> Expert {
        let given: Vec<_> =
            draft.reliabilities.iter().filter_map(|(&on, given)| Some((on, value(given)?))).collect();
        let general =
            given.first().filter(|first| first.0.is_none() || given.iter().all(|it| it.1 == first.1));
        let reliability = general.map(|&(_, reliability)| reliability);
        let particular = given.iter().filter(|it| Some(it.1) != reliability);
        let reliability_on =
            particular.filter_map(|&(on, value)| Some((self.criteria[on?].name.into(), value)));
        Expert { name: draft.name.into(), reliability, reliability_on: reliability_on.collect() }
    }

    fn locate(&self, sheet: &Sheet, error: assessment::Error) -> Error {
        let row = match error.place {
            Place::Grades => Some(sheet.header).filter(|_| sheet.options.grades.is_empty()),
            Place::Utilities => row_of(&self.utilities),
            Place::Criterion(index, field) => {
                let draft = &self.criteria[index];
                let row = match field {
                    "parent" => row_of(&draft.parent),
                    "weight" => row_of(&draft.weight),
                    "reliability" => row_of(&draft.reliability),
                    "cost" => row_of(&draft.cost),
                    _ => row_of(&draft.scale),
                };
                row.or(Some(draft.row))
            }
            Place::Expert(index) => {
                let mut given = self.experts[index].reliabilities.values().flatten();
                Some(given.find(|it| !(0.0..=1.0).contains(&it.0)).map_or(self.experts[index].row, |it| it.1))
            }
            Place::Judgement { alternative, criterion } => {
                let given = self.judgements.get(&(alternative, criterion)).map_or(&[][..], Vec::as_slice);
                let is_named =
                    |expert: usize| error.problem.contains(&format!("by {:?}:", self.experts[expert].name));
                given.iter().find(|it| it.1.expert.is_some_and(is_named)).or(given.first()).map(|it| it.1.row)
            }
            _ => None,
        };
        row.map_or_else(|| Error::content(sheet.name, &error), |row| sheet.fault(row, None, &error))
    }
}

fn is_same(name: &str, other: &str) -> bool {
    name == other || squeeze(name) == squeeze(other)
}

fn value<T: Clone>(given: &Given<T>) -> Option<T> {
    given.as_ref().map(|(value, _)| value.clone())
}

fn row_of<T>(given: &Given<T>) -> Option<usize> {
    given.as_ref().map(|&(_, row)| row)
}

/// Records a setting, or checks it against the one already given.
pub(super) fn agree<T: PartialEq>(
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
