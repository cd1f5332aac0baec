//! The columns that say how rows may be split for testing: their groups and their times.

use irin::table::Categories;
use irin::wording::count;
use irin::{Column, Dataset};

use super::column::Cells;
use super::heading::{Block, Heading, NameIndex};
use super::scale::Scale;
use super::spelling::Vocabulary;
use super::{ReadOptions, Summary, identifier};
use crate::cell::{self, DayOrder, quote};
use crate::{Error, Result};

/// Where the rows' groups come from. The rows of one group stay on one side of every split.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Grouping {
    /// An identifier that repeats, if there is one.
    #[default]
    Guess,
    /// The column with this name. It is not learned from, unless it is also called numeric or categorical.
    Column(String),
    /// Nowhere.
    None,
}

/// The labelled rows of a table's blocks.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'t> {
    pub heading: &'t Heading,
    pub blocks: &'t [Block],
    pub rows: &'t [usize],
}

/// The groups and times of the labelled rows, with what the summary says of them.
#[derive(Default)]
pub(super) struct Splitting {
    groups: Option<(Vec<u32>, String)>,
    times: Option<(Vec<f64>, String)>,
}

/// The columns that the options name for groups and times.
pub(super) fn named(options: &ReadOptions) -> impl Iterator<Item = &String> {
    let groups = if let Grouping::Column(name) = &options.groups { Some(name) } else { None };
    groups.into_iter().chain(&options.time)
}

impl<'t> Labelled<'t> {
    fn cells(self, column: usize) -> Cells<'t> {
        Cells { heading: self.heading, blocks: self.blocks, column }
    }

    /// Each row's group by one column, and the groups' sizes. A row with an empty cell is a group of its own.
    fn groups(self, column: usize) -> (Vec<u32>, Vec<usize>) {
        let words = self.cells(column).words(&Vocabulary::default());
        let (mut numbers, mut sizes) = (vec![None; words.names.len()], Vec::new());
        let mut group = |row: &usize| {
            let next = sizes.len() as u32;
            let group =
                numbers.get_mut(words.codes[*row] as usize).map_or(next, |it| *it.get_or_insert(next));
            sizes.resize(sizes.len().max(group as usize + 1), 0);
            sizes[group as usize] += 1;
            group
        };
        (self.rows.iter().map(&mut group).collect(), sizes)
    }

    /// Whether a column names the people or things that were measured, several times each. Such a column is not
    /// learned from even if it has few enough values to pass for categories.
    pub fn has_subjects(self, column: usize) -> bool {
        let name = &self.heading.names[column];
        let is_numbered =
            |words: Categories| words.names.iter().all(|it| it.contains(|c: char| c.is_ascii_digit()));
        match identifier::names_a_subject(name) {
            Some(surely) if surely || is_numbered(self.cells(column).words(&Vocabulary::default())) => {
                could_be_groups(&self.groups(column).1, if surely { 3 } else { 5 })
            }
            _ => false,
        }
    }

    /// Reads the columns that the options name. Failing one for groups, it takes the likeliest identifier that
    /// repeats among the columns that are `left_out`, each of which is given with the reason.
    pub fn splitting(
        self,
        options: &ReadOptions,
        target: usize,
        left_out: &[(usize, &str)],
    ) -> Result<Splitting> {
        let (names, index) = (&self.heading.names, NameIndex::new(&self.heading.names));
        let position = |name: &String| match index.find(name) {
            Some(column) if column == target => Err(Error::content(
                &self.heading.file,
                format!("{name:?} is the target, so it cannot also give the groups or the times"),
            )),
            found => found.ok_or_else(|| self.heading.no_column(name)),
        };
        let time = options.time.as_ref().map(position).transpose()?;
        let groups = match &options.groups {
            Grouping::None => None,
            Grouping::Column(name) => {
                let (column, groups) = position(name).map(|column| (column, self.groups(column)))?;
                Some((groups.0, format!("{}: {}", names[column], count(groups.1.len(), "group"))))
            }
            Grouping::Guess => {
                let is_candidate = |&&(column, reason): &&(usize, &str)| {
                    Some(column) != time
                        && identifier::may_repeat(&names[column], reason.contains("identifiers"))
                };
                let mut candidates: Vec<usize> =
                    left_out.iter().filter(is_candidate).map(|it| it.0).collect();
                candidates.sort_by_key(|&column| identifier::names_a_subject(&names[column]).is_none());
                let mut read = candidates.into_iter().map(|column| (&names[column], self.groups(column)));
                read.find(|(_, (_, sizes))| could_be_groups(sizes, 3)).map(|(name, (groups, sizes))| {
                    let said = format!(
                        "{name} repeats, so splits keep each of its {} groups whole (see --no-groups)",
                        sizes.len()
                    );
                    (groups, said)
                })
            }
        };
        let times = time.map(|column| Ok::<_, Error>((self.times(column)?, names[column].clone())));
        Ok(Splitting { groups, times: times.transpose()? })
    }

    fn times(self, column: usize) -> Result<Vec<f64>> {
        let cells = self.cells(column);
        let gap = |row| cells.fault(row, "every row needs a time for --time, and this one has none");
        if let Ok(Column::Numbers(numbers)) = cells.numbers(&Scale::default()) {
            let numbers: Vec<f64> = numbers.iter().collect();
            return self
                .rows
                .iter()
                .map(|&row| Some(numbers[row]).filter(|it| it.is_finite()).ok_or_else(|| gap(row)))
                .collect();
        }
        let texts: Vec<&str> = cells.texts().collect();
        let read = |order| -> std::result::Result<Vec<f64>, usize> {
            self.rows.iter().map(|&row| cell::seconds(texts[row], order).ok_or(row)).collect()
        };
        match (read(DayOrder::DayFirst), read(DayOrder::MonthFirst)) {
            (Ok(by_day), Ok(by_month)) => {
                // Dates with dots have the day first wherever they are written.
                let is_doubtful =
                    |&at: &usize| by_day[at] != by_month[at] && texts[self.rows[at]].matches('.').count() < 2;
                match (0..by_day.len()).find(is_doubtful).filter(|_| ranked(&by_day) != ranked(&by_month)) {
                    Some(at) => Err(cells
                        .fault(
                            self.rows[at],
                            format!("{} could have the day or the month first", quote(texts[self.rows[at]])),
                        )
                        .advising("Write the dates with the year first, as in 2024-01-31")),
                    None => Ok(by_day),
                }
            }
            (Ok(times), _) | (_, Ok(times)) => Ok(times),
            (Err(first), Err(second)) => {
                let row = first.max(second);
                Err(match texts[row] {
                    text if cell::is_missing(text) => gap(row),
                    text => cells
                        .fault(row, format!("{} is not a number, or a date like the others", quote(text))),
                })
            }
        }
    }
}

/// The positions of some times, from the earliest.
fn ranked(times: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..times.len()).collect();
    order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
    order
}

/// Whether some value repeats, and none so often that it must be a placeholder.
fn could_be_groups(sizes: &[usize], fewest: usize) -> bool {
    let (rows, largest) = (sizes.iter().sum::<usize>(), sizes.iter().copied().max().unwrap_or(0));
    sizes.len() >= fewest && largest > 1 && 2 * largest <= rows
}

impl Splitting {
    /// Gives the rows their groups and times, and says so.
    pub fn apply<'a>(self, mut data: Dataset<'a>, summary: &mut Summary) -> irin::Result<Dataset<'a>> {
        if let Some((groups, said)) = self.groups {
            data = data.with_groups(groups)?;
            summary.add("Groups", said);
        }
        if let Some((times, said)) = self.times {
            data = data.with_times(times)?;
            summary.add("Time", said);
        }
        Ok(data)
    }
}
