//! Several bases, where one's answer is another's input.

use std::collections::HashMap;

use crate::answer::{NumericAnswer, NumericQuery};
use crate::base::{Attribute, Domain};
use crate::edit::Names;
use crate::infer::{Input, Inputs, Source};
use crate::table::first_repeat;
use crate::{Error, Result, RuleBase, Table, Utility};

/// Rule bases joined by name: a base whose target is `X` feeds every attribute called `X` in the others.
///
/// The answer passes on as a belief distribution, from each class to the level or category of the same
/// name, and its ignorance passes on as ignorance. A numeric attribute that has none of those names takes
/// the range of the expected utility. A number passes on as its 90% prediction interval, or as its estimate if it
/// has none.
///
/// ```
/// use irin::{Chain, Column, RuleBase, Table};
///
/// let wear = RuleBase::from_toml(
///     r#"
///     format = 1
///     target = "wear"
///     classes = ["light", "heavy"]
///     attributes.hours.levels = { New = 0, Old = 8000 }
///     rules.R1 = { if.hours = "New", then = { light = 1 } }
///     rules.R2 = { if.hours = "Old", then = { heavy = 0.8 } }
///     "#,
/// )?;
/// let action = RuleBase::from_toml(
///     r#"
///     format = 1
///     target = "action"
///     classes = ["run", "replace"]
///     attributes.wear.categories = ["light", "heavy"]
///     rules.R1 = { if.wear = "light", then = { run = 1 } }
///     rules.R2 = { if.wear = "heavy", then = { replace = 1 } }
///     "#,
/// )?;
/// let chain = Chain::new([action, wear])?;
/// let beliefs = chain.beliefs(&Table::new([("hours", Column::numbers(vec![8000.0]))])?)?;
/// assert_eq!(chain.bases()[1].target, "action");
/// assert!((beliefs[1][1] - 0.8).abs() < 1e-12);
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    bases: Vec<RuleBase>,
    /// For each base, the attributes that its rules mention, each with where it comes from.
    feeds: Vec<Vec<(usize, Feed)>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Feed {
    Table,
    /// The beliefs of the base at this position.
    Beliefs(usize),
    /// The range of its expected utility or of its number.
    Utility(usize),
}

impl Chain {
    /// Joins bases, given in any order.
    ///
    /// # Errors
    /// No bases; a base with no target's name, or two with the same; bases that feed each other in a
    /// circle; and an answer that the attribute named for it cannot take.
    pub fn new(bases: impl IntoIterator<Item = RuleBase>) -> Result<Self> {
        let bases: Vec<RuleBase> = bases.into_iter().collect();
        if bases.is_empty() || bases.iter().any(|base| base.target.is_empty()) {
            return Err(Error::data("a chain needs at least one base, and each must name its target"));
        }
        if let Some(name) = first_repeat(bases.iter().map(|base| &base.target)) {
            return Err(Error::data(format!("two bases of the chain have the target {name:?}")));
        }
        let bases = in_order(bases)?;
        let positions: HashMap<&str, usize> =
            bases.iter().map(|base| base.target.as_str()).zip(0..).collect();
        let feeds = bases.iter().map(|base| {
            let feed =
                |(position, attribute): (usize, &Attribute)| match positions.get(attribute.name.as_str()) {
                    Some(&source) => Ok((position, link(&bases[source], source, attribute, base)?)),
                    None => Ok((position, Feed::Table)),
                };
            base.mentioned().map(feed).collect()
        });
        Ok(Self { feeds: feeds.collect::<Result<_>>()?, bases })
    }

    /// The bases, each after all that feed it.
    pub fn bases(&self) -> &[RuleBase] {
        &self.bases
    }

    /// The attributes that a table must supply, as the first base to use each declares it.
    pub fn inputs(&self) -> Vec<&Attribute> {
        let mut inputs: Vec<&Attribute> = Vec::new();
        for (base, feeds) in self.bases.iter().zip(&self.feeds) {
            for &(position, feed) in feeds {
                let attribute = &base.attributes[base.part_of(position).map_or(position, |it| it.0)];
                if feed == Feed::Table && inputs.iter().all(|earlier| earlier.name != attribute.name) {
                    inputs.push(attribute);
                }
            }
        }
        inputs
    }

    /// For each of the [`bases`](Self::bases), its [`RuleBase::beliefs`]: row after row, each class's belief
    /// and then the ignorance. For a number, a row is its estimate and the two ends of what it passes on. A column of
    /// the table that is named as a base's target is not read.
    ///
    /// # Errors
    /// As for [`RuleBase::predict`].
    pub fn beliefs(&self, table: &Table<'_>) -> Result<Vec<Vec<f64>>> {
        let mut answers: Vec<Vec<f64>> = Vec::new();
        for (base, feeds) in self.bases.iter().zip(&self.feeds) {
            let mut from_table = vec![false; base.attributes.len()];
            feeds.iter().for_each(|&(position, feed)| from_table[position] = feed == Feed::Table);
            let mut inputs = Inputs::bind_used(&base.attributes, &from_table, table)?;
            for &(position, feed) in feeds {
                inputs.sources[position] = match feed {
                    Feed::Table => continue,
                    Feed::Beliefs(from) => {
                        as_beliefs(&self.bases[from], &answers[from], &base.attributes[position])
                    }
                    Feed::Utility(from) => as_utilities(&self.bases[from], &answers[from]),
                };
            }
            if base.quantity().is_some() {
                let row = |it: &NumericAnswer| {
                    let (lower, upper) = it.interval.unwrap_or((it.estimate, it.estimate));
                    [it.estimate, lower, upper]
                };
                answers.push(
                    base.numeric_answers_from(&inputs, &NumericQuery::default())?
                        .iter()
                        .flat_map(row)
                        .collect(),
                );
                continue;
            }
            let width = base.classes.len() + 1;
            let mut beliefs = vec![0.0; table.rows() * width];
            base.fill_from(&inputs, width, &mut beliefs)?;
            answers.push(beliefs);
        }
        Ok(answers)
    }

    /// What one base's [`beliefs`](Self::beliefs) say of its number or its expected utility, if it has either.
    pub fn amounts(base: &RuleBase, beliefs: &[f64]) -> Option<Vec<Utility>> {
        let of_number = |&[expected, lower, upper]: &[f64; 3]| Utility { expected, lower, upper };
        match base.quantity() {
            Some(_) => Some(beliefs.as_chunks().0.iter().map(of_number).collect()),
            None => base.utilities().map(|_| base.utilities_of(beliefs).collect()),
        }
    }
}

fn in_order(mut waiting: Vec<RuleBase>) -> Result<Vec<RuleBase>> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_awaited = |name: &str| waiting.iter().any(|other| other.target == name);
        let ready = waiting.iter().position(|base| !base.mentioned().any(|(_, it)| is_awaited(&it.name)));
        let Some(ready) = ready else {
            let targets: Vec<&str> = waiting.iter().map(|base| base.target.as_str()).collect();
            return Err(Error::data(format!("the bases for {targets:?} wait on each other in a circle")));
        };
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}

/// How the answer of `source`, which stands at `position`, reaches an attribute of `base`.
fn link(source: &RuleBase, position: usize, attribute: &Attribute, base: &RuleBase) -> Result<Feed> {
    if source.quantity().is_some() {
        let problem = || {
            format!(
                "{:?} is a number, but the base for {:?} takes it as categories",
                source.target, base.target
            )
        };
        let is_numeric = matches!(attribute.domain, Domain::Numeric { .. });
        return if is_numeric { Ok(Feed::Utility(position)) } else { Err(Error::data(problem())) };
    }
    let levels = attribute.level_names();
    let strays: Vec<_> =
        source.classes.iter().filter(|class| !levels.contains(&class.name.as_str())).collect();
    let numeric = matches!(attribute.domain, Domain::Numeric { .. }) && source.utilities().is_some();
    match strays.first() {
        None => Ok(Feed::Beliefs(position)),
        Some(_) if numeric && strays.len() == source.classes.len() => Ok(Feed::Utility(position)),
        Some(class) => Err(Error::data(format!(
            "{:?} can be {:?}, but the base for {:?} gives it only the levels {levels:?}",
            source.target, class.name, base.target
        ))),
    }
}

fn as_beliefs(source: &RuleBase, answers: &[f64], attribute: &Attribute) -> Source<'static> {
    let (names, levels) = (Names::levels(attribute), attribute.level_count());
    let places: Vec<usize> = source.classes.iter().filter_map(|class| names.get(&class.name)).collect();
    let rows = answers.chunks(places.len() + 1);
    let mut beliefs = vec![0.0; rows.len() * levels];
    let cell = |(row, out): (&[f64], &mut [f64])| {
        places.iter().zip(row).for_each(|(&level, &belief)| out[level] = belief);
        if out.iter().any(|&belief| belief > 0.0) { Input::Belief(&[]) } else { Input::Missing }
    };
    let cells = rows.zip(beliefs.chunks_mut(levels)).map(cell).collect();
    Source::Mixed { cells, beliefs, levels }
}

fn as_utilities(source: &RuleBase, answers: &[f64]) -> Source<'static> {
    let cell = |it: Utility| {
        if it.lower < it.upper { Input::Interval(it.lower, it.upper) } else { Input::Number(it.lower) }
    };
    let cells = Chain::amounts(source, answers).into_iter().flatten().map(cell).collect();
    Source::Mixed { cells, beliefs: Vec::new(), levels: 0 }
}
