//! What an expert knows of the columns, by name, on its way into a definition.

use std::collections::BTreeSet;

use super::describe::domain;
use crate::base::{
    Attribute, Definition, Domain, Monotone, NamedCondition, NoiseSource, Outcome, Part, Possible, Test,
    Trend,
};
use crate::edit::Names;
use crate::infer::Inputs;
use crate::model_file::{condition_from_text, test_text};
use crate::{Column, Dataset, Error, Result};

/// One thing that is known of a column.
#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    /// As it grows, the probability of a class only rises or only falls. With no class, the trend is of the positive
    /// one of a model that exists, or of an outcome that is a number or a grade.
    Trend(Option<String>, Trend),
    /// Its categories, from the lowest to the highest.
    Ordered(Vec<String>),
    /// A name and its condition, written as in a rule. A column with terms gets no thresholds of the learner's own.
    Term(String, String),
    /// The values that it can take. Any other is an error.
    Possible(Possible),
    /// Its intervals are real spreads, so rules may use their [parts](crate::base::Part).
    Spread,
}

/// Facts about columns, for a learner to keep to and to save in its model.
///
/// ```
/// use irin::learn::{Compact, Fact, Knowledge, Trend};
///
/// let knowledge = Knowledge::default()
///     .with("stage", Fact::Ordered(vec!["I".into(), "II".into(), "III".into()]))
///     .with("stage", Fact::Trend(Some("died".into()), Trend::Rising))
///     .with("glucose", Fact::Term("raised".into(), "rising from 100 to 126".into()));
/// let learner = Compact::default().knowledge(knowledge).check()?;
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Knowledge {
    /// Each column's name with a fact about it.
    pub facts: Vec<(String, Fact)>,
    /// Every column that holds an interval in training is a [spread](Fact::Spread).
    pub all_spreads: bool,
}

impl Knowledge {
    /// Adds a fact about a column.
    #[must_use]
    pub fn with(mut self, column: impl Into<String>, fact: Fact) -> Self {
        self.facts.push((column.into(), fact));
        self
    }

    /// Adds the facts of another.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.facts.extend(other.facts);
        self.all_spreads |= other.all_spreads;
        self
    }

    /// All that a base declares of its attributes.
    pub fn of(base: &Definition) -> Self {
        let mut facts = Vec::new();
        for attribute in &base.attributes {
            let class = |own: Monotone| own.class.map(|class| base.classes[class].name.clone());
            let order = || attribute.level_names().into_iter().map(Into::into).collect();
            let term = |term: &NamedCondition| {
                let test = attribute.shape(&term.test).map_or_else(|| term.test.clone(), Test::Trapezoid);
                Fact::Term(term.name.clone(), test_text(attribute, &test))
            };
            let own = [
                attribute.ordered.then(|| Fact::Ordered(order())),
                attribute.trend.map(|own| Fact::Trend(class(own), own.trend)),
                attribute.possible.map(Fact::Possible),
                attribute.spread.then_some(Fact::Spread),
            ];
            let own = own.into_iter().flatten().chain(attribute.terms.iter().map(term));
            facts.extend(own.map(|fact| (attribute.name.clone(), fact)));
        }
        Self { facts, all_spreads: false }
    }

    /// Whether there are no facts.
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty() && !self.all_spreads
    }

    /// The name of the option for each kind of fact that it has.
    pub(super) fn options(&self) -> Vec<&'static str> {
        let facts = self.facts.iter().map(|(_, fact)| fact).chain(self.all_spreads.then_some(&Fact::Spread));
        facts.map(Fact::option).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Writes the facts into a definition, in place of any of the same kind that it has. Its rules keep their meaning.
    pub(crate) fn declare(&self, base: &mut Definition) -> Result<()> {
        if self.all_spreads {
            return Err(Error::setting("spreads", "named one by one for a model that exists", "all"));
        }
        for (at, (column, fact)) in self.facts.iter().enumerate() {
            let clashes = |(earlier, other): &(String, Fact)| earlier == column && fact.clashes_with(other);
            if self.facts[..at].iter().any(clashes) {
                return Err(Error::setting(
                    fact.option(),
                    "declared once for a column",
                    format!("{column:?}"),
                ));
            }
        }
        // A spread's parts must exist before anything is said of them.
        let (spreads, others): (Vec<_>, Vec<_>) = self.facts.iter().partition(|it| it.1 == Fact::Spread);
        for facts in [spreads, others] {
            for (column, fact) in facts {
                let position = base.attributes.iter().position(|it| it.name == *column).ok_or_else(|| {
                    let names = base.attributes.iter().map(|it| &it.name);
                    let nearest = crate::wording::nearest(column, names).map(Into::into);
                    Error::MissingColumn { name: column.clone(), nearest }
                })?;
                fact.declare(base, position)?;
            }
            base.complete_spreads();
        }
        Ok(())
    }

    /// As [`declare`](Self::declare), for a definition that is to learn from `data`. Every cell must be possible, and
    /// new parts of spreads get their training distribution. A learner then needs nothing but the definition.
    pub(crate) fn declare_for(&self, base: &mut Definition, data: &Dataset<'_>) -> Result<()> {
        let mut facts = self.facts.clone();
        for (name, column) in
            data.table().names().iter().zip(data.table().columns()).filter(|_| self.all_spreads)
        {
            let has_intervals =
                (0..column.len()).any(|row| matches!(column.value(row), crate::Value::Interval(..)));
            facts.extend(has_intervals.then(|| (name.clone(), Fact::Spread)));
        }
        for (column, fact) in &facts {
            // The positive class is by default the rarer one, which may differ from one fold of the rows to the next.
            if matches!(fact, Fact::Trend(None, _)) && base.outcome == Outcome::Classes && !data.is_ordered()
            {
                let allowed = format!("given with a class, one of {:?}", Names::classes(base).all());
                return Err(Error::setting("a monotone trend", allowed, format!("only {column:?}")));
            }
            let mut parts =
                Part::ALL.into_iter().filter(|_| *fact == Fact::Spread).map(|part| part.name_in(column));
            if let Some(taken) = parts.find(|name| data.table().names().contains(name)) {
                return Err(Error::data(format!(
                    "a part of the spread {column:?} needs the name {taken:?}; rename that column"
                )));
            }
            let numeric =
                |it: &&mut Attribute| it.name == *column && matches!(it.domain, Domain::Numeric { .. });
            // Categories such as the stages 1 to 4 are read as numbers unless they are declared.
            if let (Fact::Ordered(_), Some(own)) = (fact, base.attributes.iter_mut().find(numeric)) {
                own.domain = numbered_categories(data, column)?;
            }
        }
        Self { facts, all_spreads: false }.declare(base)?;
        let inputs = check_cells(base, data)?;
        for position in 0..base.attributes.len() {
            if base.part_of(position).is_some() && !base.attributes[position].has_distribution() {
                let column = inputs.exact_numbers(position);
                base.attributes[position].domain = domain(data, &base.attributes[position].name, &column)?;
            }
        }
        base.check_attributes()
    }
}

/// Reads the cells of every column of which something is declared, whether or not a rule uses it.
pub(super) fn check_cells<'t>(base: &Definition, data: &'t Dataset<'t>) -> Result<Inputs<'t>> {
    let present = |it: &Attribute| it.has_knowledge() && data.table().names().contains(&it.name);
    let checked: Vec<bool> = base.attributes.iter().map(present).collect();
    Inputs::bind_used(&base.attributes, &checked, data.table())
}

/// The domain of a column of numbers that stand for categories.
fn numbered_categories(data: &Dataset<'_>, name: &str) -> Result<Domain> {
    let column = data.table().column(name)?;
    let text = |row| match column.value(row) {
        crate::Value::Number(number) => Ok(Some(number.to_string())),
        crate::Value::Missing => Ok(None),
        _ => {
            Err(Error::Cell { row, column: name.into(), problem: "this cannot stand for a category".into() })
        }
    };
    let cells = (0..column.len()).map(text).collect::<Result<Vec<_>>>()?;
    domain(data, name, &Column::categories(cells.iter().map(Option::as_deref)))
}

impl Fact {
    /// The name of the option that gives facts of its kind.
    pub fn option(&self) -> &'static str {
        match self {
            Self::Trend(..) => "monotone",
            Self::Ordered(_) => "ordered",
            Self::Term(..) => "terms",
            Self::Possible(_) => "possible",
            Self::Spread => "spreads",
        }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Term(name, _), Self::Term(other_name, _)) => name == other_name && self != other,
            _ => self.option() == other.option() && self != other,
        }
    }

    fn declare(&self, base: &mut Definition, position: usize) -> Result<()> {
        let name = base.attributes[position].name.clone();
        match self {
            Self::Trend(class, trend) => {
                let classes = Names::classes(base);
                let find = |class: &String| {
                    let allowed = || format!("one of {:?}", classes.all());
                    let setting = "the class of a monotone attribute";
                    classes.get(class).ok_or_else(|| Error::setting(setting, allowed(), format!("{class:?}")))
                };
                // A number's one class only names it.
                let class =
                    class.as_ref().filter(|&name| base.outcome == Outcome::Classes || *name != base.target);
                let class = class.map(find).transpose()?.or(base.positive);
                base.attributes[position].trend = Some(Monotone { class, trend: *trend });
            }
            Self::Ordered(order) => put_in_order(base, position, order)?,
            Self::Term(term, text) => {
                let problem = |problem| Error::data(format!("the term {term:?} of {name:?}: {problem}"));
                let test = condition_from_text(base, position, text).map_err(problem)?.test;
                // Parts that had only their spread's terms take them afresh.
                for part in 0..base.attributes.len() {
                    let is_own_part = base.part_of(part).is_some_and(|(spread, _)| spread == position);
                    if is_own_part && base.attributes[part].terms == base.attributes[position].terms {
                        base.attributes[part].terms.clear();
                    }
                }
                let terms = &mut base.attributes[position].terms;
                match terms.iter_mut().find(|it| it.name == *term) {
                    Some(old) => old.test = test,
                    None => terms.push(NamedCondition { name: term.clone(), test }),
                }
            }
            Self::Possible(possible) => base.attributes[position].possible = Some(*possible),
            Self::Spread => base.attributes[position].spread = true,
        }
        Ok(())
    }
}

/// Lists an attribute's categories in this order, which may add some, and renumbers every test on them.
fn put_in_order(base: &mut Definition, position: usize, order: &[String]) -> Result<()> {
    let attribute = &mut base.attributes[position];
    let fault = |problem: String| Error::data(format!("the order of {:?} {problem}", attribute.name));
    let Domain::Categorical { categories, shares } = &attribute.domain else {
        return Err(fault("cannot be declared, as it holds numbers".into()));
    };
    if let Some(twice) = crate::table::first_repeat(order) {
        return Err(fault(format!("has {twice:?} twice")));
    }
    let place = |category: &String| {
        order.iter().position(|it| it == category).ok_or_else(|| fault(format!("leaves out {category:?}")))
    };
    let places = categories.iter().map(place).collect::<Result<Vec<_>>>()?;
    let mut moved = vec![0.0; if shares.is_empty() { 0 } else { order.len() }];
    places.iter().zip(shares).for_each(|(&place, &share)| moved[place] = share);
    attribute.domain = Domain::Categorical { categories: order.to_vec(), shares: moved };
    attribute.ordered = true;
    let conditions = base.rules.iter_mut().flat_map(|rule| &mut rule.conditions);
    let tests = conditions.filter(|it| it.attribute == position).map(|it| &mut it.test);
    let noise =
        if let Outcome::Number(quantity) = &mut base.outcome { &mut quantity.noise[..] } else { &mut [] };
    let noise = noise.iter_mut().filter_map(|factor| match &mut factor.source {
        NoiseSource::Input(condition) if condition.attribute == position => Some(&mut condition.test),
        _ => None,
    });
    for test in tests.chain(noise).chain(attribute.terms.iter_mut().map(|term| &mut term.test)) {
        match test {
            Test::Categories(members) => members.iter_mut().for_each(|member| *member = places[*member]),
            Test::Likeness { lower, upper } => {
                for ends in [lower, upper] {
                    let old = std::mem::replace(ends, vec![0.0; order.len()]);
                    places.iter().zip(old).for_each(|(&place, end)| ends[place] = end);
                }
            }
            Test::Trapezoid(_) | Test::Level(_) => {}
        }
    }
    Ok(())
}
