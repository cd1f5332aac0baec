//! Reading a table to learn from, when there is no model to say what its columns are.

use std::path::Path;

use irin::learn::{Fact, Knowledge};
use irin::{Dataset, Definition, RuleBase, Table};
use rayon::prelude::*;

use super::column::Cells;
use super::heading::{Heading, NameIndex};
use super::kind::{self, Found};
use super::matching::Matching;
use super::options::Memory;
use super::rows::{Expected, Rows};
use super::scale::Scale;
use super::spelling::{Vocabulary, fold};
use super::splitting::{self, Labelled};
use super::target::Called;
use super::{Grouping, Origin, ReadOptions, Summary, outcomes, target};
use crate::arrow::Kind;
use crate::{Error, Result};

/// A table to learn from, with what was understood of it.
#[derive(Debug, Clone)]
pub struct Training {
    /// The attributes and the outcomes.
    pub data: Dataset<'static>,
    /// What was understood, for a person to check.
    pub summary: Summary,
    /// Where the rows came from.
    pub origin: Origin,
    pub(super) reading: Vec<(String, Vec<String>)>,
}

impl Training {
    /// Makes a base that was learned from this table remember how the table was read.
    pub fn remember_in(&self, base: RuleBase) -> irin::Result<RuleBase> {
        RuleBase::new(Definition { reading: self.reading.clone(), ..base.into_definition() })
    }

    /// What is known of the columns, without the order of the target's grades, which the data now hold.
    pub fn of_attributes(&self, knowledge: &Knowledge) -> Knowledge {
        let is_target = |column: &String| {
            fold(column) == fold(self.data.target_name()) && !self.data.table().names().contains(column)
        };
        let mut rest = knowledge.clone();
        rest.facts.retain(|(column, fact)| {
            !(matches!(fact, Fact::Ordered(_)) && self.data.is_ordered() && is_target(column))
        });
        rest
    }
}

/// What the options say of a column.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Unknown,
    Target,
    Ignored,
    /// It gives the groups or the times, and nothing else.
    Splitting,
    Numeric,
    Categorical,
    /// The lower end of the pair with this position, whose upper end is the column given second.
    Lower(usize, usize),
    Upper,
    /// The attribute with this place among those of the model that is to grow.
    Given(usize),
}

/// Reads a table with its target. `-` is standard input.
///
/// Identifiers, dates and rows with no label are left out, and the summary says so.
pub fn read_training(path: &Path, options: &ReadOptions) -> Result<Training> {
    let named = [&options.ignore, &options.categorical, &options.numeric].into_iter().flatten();
    let expected = Expected {
        names: named.chain(&options.target).chain(splitting::named(options)).cloned().collect(),
        ..Expected::default()
    };
    read_rows(Rows::open(path, options, &expected)?, options, None)
}

/// Reads every column of a table, to [grow](irin::learn::Compact::grow) a model from it. The model's own attributes and
/// its target are read as [`read_labelled`](super::read_labelled) reads them, unless the options say otherwise, and the
/// other columns as [`read_training`] does.
pub fn read_for_growing(path: &Path, options: &ReadOptions, start: &Definition) -> Result<Training> {
    let (matching, rows) = Matching::open(path, options, start)?;
    let target = matching.target.ok_or_else(|| {
        rows.heading.no_column(&start.target).advising("Name the outcomes' column with --target")
    })?;
    let target = Some(rows.heading.names[target].clone());
    let options = ReadOptions { target, keep_case: matching.expected.memory.keep_case, ..options.clone() };
    read_rows(rows, &options, Some((start, &matching)))
}

fn read_rows(
    mut rows: Rows,
    options: &ReadOptions,
    start: Option<(&Definition, &Matching)>,
) -> Result<Training> {
    let (mut roles, target_column, called) = roles(&rows.heading, options)?;
    let (start, matching) = start.unzip();
    let given: Vec<_> = matching.into_iter().flat_map(Matching::places).collect();
    for (place, &(_, column, upper)) in given.iter().enumerate() {
        if [Some(column), upper].into_iter().flatten().all(|it| roles[it] == Role::Unknown) {
            roles[column] = Role::Given(place);
            upper.into_iter().for_each(|it| roles[it] = Role::Upper);
        }
    }
    let mut blocks = rows.all_blocks()?;
    let heading = &rows.heading;
    let is_last = options.target.is_none() && !heading.declared[target_column].is_target;
    // A grade such as "none" is no missing cell.
    let order = outcomes::given_order(Cells { heading, blocks: &blocks, column: target_column }, options);
    let known = match (order, start) {
        (Some(order), _) => Vocabulary::new(order.iter().map(String::as_str), options.keep_case),
        (None, start) => start.map(|start| target::classes_of(start, options.keep_case)).unwrap_or_default(),
    };
    let (labelled, origin) =
        target::labelled_rows(heading, &mut blocks, target_column, &known, options, is_last)?;

    let cells = |column| Cells { heading, blocks: &blocks, column };
    let (outcomes, guesses) = target::outcomes(cells(target_column), &labelled, options, called, start)?;
    let is_alone =
        roles.iter().filter(|role| !matches!(role, Role::Target | Role::Ignored | Role::Splitting)).count()
            == 1;
    let rows_used = Labelled { heading, blocks: &blocks, rows: &labelled };
    let has_subjects =
        |column| !is_alone && options.groups == Grouping::Guess && rows_used.has_subjects(column);
    let read = |(column, role): (usize, &Role)| match *role {
        Role::Target | Role::Upper => None,
        Role::Ignored => Some(Ok(Found::LeftOut("ignored"))),
        Role::Splitting => Some(Ok(Found::LeftOut("used for the splits"))),
        Role::Unknown if has_subjects(column) => Some(Ok(Found::LeftOut("identifiers"))),
        Role::Unknown => Some(kind::guess(cells(column), options, is_alone)),
        Role::Numeric => Some(kind::numeric(cells(column), options)),
        Role::Categorical => {
            Some(kind::categories(cells(column), cells(column).words(&Vocabulary::default()), options))
        }
        Role::Given(place) => matching.map(|it| it.column(place, heading, &blocks).map(Found::plain)),
        Role::Lower(_, upper) => {
            Some(cells(column).paired_with(cells(upper), &Scale::default()).map(Found::plain))
        }
    };
    let found: Vec<Option<Result<Found>>> = roles.par_iter().enumerate().map(read).collect();

    let mut memory =
        matching.map_or_else(|| Memory::of(options), |it| it.expected.memory.clone().with(options));
    memory.layout.encoding = memory.layout.encoding.or(rows.guessed_encoding().map(String::from));
    let mut remarks: Vec<String> = rows.remarks().into_iter().chain(guesses).collect();
    let (mut columns, mut unused) = (Vec::new(), Vec::new());
    for (position, found) in found.into_iter().enumerate() {
        let name = match roles[position] {
            Role::Lower(pair, _) => options.intervals[pair].name.clone(),
            Role::Given(place) => given[place].0.into(),
            _ => heading.names[position].clone(),
        };
        match found.transpose()? {
            Some(Found::Attribute { column, scale, remarks: own }) => {
                memory.units.extend(scale.unit.map(|unit| (name.clone(), unit)));
                memory.detection_limits.extend(scale.detection_limit.map(|limit| (name.clone(), limit)));
                remarks.extend(own);
                columns.push((name, column));
            }
            Some(Found::LeftOut("empty")) if heading.declared[position].is_unnamed => {}
            Some(Found::LeftOut(reason)) => unused.push((position, reason)),
            None => {}
        }
    }
    let splitting = rows_used.splitting(options, target_column, &unused)?;
    let left_out: Vec<_> = unused.iter().map(|&(at, reason)| (heading.names[at].clone(), reason)).collect();
    if columns.is_empty() {
        return Err(nothing_to_learn_from(heading, &left_out));
    }
    let target_name = &heading.names[target_column];
    let is_column =
        |&column: &usize| heading.declared[column].kind != Kind::Index || roles[column] != Role::Unknown;
    let file_columns = (0..roles.len()).filter(is_column).map(|column| &heading.names[column]);
    let are_usual = columns.iter().map(|(name, _)| name).chain([target_name]).eq(file_columns.clone());
    memory.columns = file_columns.filter(|_| !are_usual).cloned().collect();
    let table = Table::new(columns).map_err(|error| Error::content(&heading.file, error))?;
    let unlabelled = table.rows() - labelled.len();
    let table = if unlabelled > 0 { table.take(&labelled) } else { table };
    let data = outcomes.dataset(table, target_name).map_err(|error| origin.locate(error))?;
    let mut summary = Summary::new(&heading.file, &data, is_last, unlabelled, &left_out, remarks);
    let data = splitting.apply(data, &mut summary).map_err(|error| origin.locate(error))?;
    Ok(Training { data, summary, origin, reading: memory.entries() })
}

/// Each column's role, the target's position, and what the user has called the target.
fn roles(heading: &Heading, options: &ReadOptions) -> Result<(Vec<Role>, usize, Called)> {
    let index = NameIndex::new(&heading.names);
    let position = |name: &str| index.find(name).ok_or_else(|| heading.no_column(name));
    let mut roles = vec![Role::Unknown; heading.names.len()];
    let twice = |column: usize| {
        let name = &heading.names[column];
        Error::content(&heading.file, format!("the options give the column {name:?} two different roles"))
    };
    let mut assign = |name: &str, role| {
        let column = position(name)?;
        let before = std::mem::replace(&mut roles[column], role);
        if before == Role::Unknown || before == role { Ok(()) } else { Err(twice(column)) }
    };
    let lists = [
        (&options.ignore, Role::Ignored),
        (&options.numeric, Role::Numeric),
        (&options.categorical, Role::Categorical),
    ];
    for (names, role) in lists {
        // A name with a comma in it is a list, unless a column has that very name.
        let mut listed = names
            .iter()
            .flat_map(|list| list.splitn(if index.find(list).is_some() { 1 } else { usize::MAX }, ','));
        listed.try_for_each(|name| assign(name, role))?;
    }
    for (number, pair) in options.intervals.iter().enumerate() {
        assign(&pair.lower, Role::Lower(number, position(&pair.upper)?))?;
        assign(&pair.upper, Role::Upper)?;
    }
    for name in splitting::named(options).filter(|&name| options.target.as_ref() != Some(name)) {
        let role = &mut roles[position(name)?];
        *role = if *role == Role::Unknown { Role::Splitting } else { *role };
    }
    let candidates =
        || (0..roles.len()).rev().filter(|&column| !matches!(roles[column], Role::Ignored | Role::Splitting));
    let is_candidate =
        |&column: &usize| !matches!(heading.declared[column].kind, Kind::Index | Kind::Excluded);
    let last = candidates()
        .find(|&column| heading.declared[column].is_target)
        .or(candidates().find(is_candidate))
        .unwrap_or(0);
    let target = options.target.as_deref().map_or(Ok(last), position)?;
    match std::mem::replace(&mut roles[target], Role::Target) {
        Role::Unknown | Role::Categorical | Role::Numeric if roles.len() == 1 => {
            Err(nothing_to_learn_from(heading, &[]))
        }
        Role::Unknown => Ok((roles, target, Called::Nothing)),
        Role::Categorical => Ok((roles, target, Called::Categorical)),
        Role::Numeric => Ok((roles, target, Called::Numeric)),
        _ if options.target.is_none() => Err(Error::content(
            &heading.file,
            "the last column has another role, so name the target with --target",
        )),
        _ => Err(twice(target)),
    }
}

fn nothing_to_learn_from(heading: &Heading, left_out: &[(String, &str)]) -> Error {
    let problem = match left_out.first() {
        None => format!(
            "it has only the column {}, and learning needs a target and at least one other",
            crate::cell::quote(&heading.names[heading.names.len() - 1])
        ),
        Some((name, reason)) => {
            let remedy = match *reason {
                "row numbers" | "identifiers" => format!("; if it is a measurement, give --numeric {name:?}"),
                "names or identifiers" => {
                    format!("; if new rows will have the same words, give --categorical {name:?}")
                }
                "dates" | "dates or times" => {
                    "; to learn from it, turn it into a number such as an age".into()
                }
                _ => String::new(),
            };
            format!("no column is left to learn from: {name:?} was left out ({reason}){remedy}")
        }
    };
    Error::content(&heading.file, problem + &heading.hint)
}
