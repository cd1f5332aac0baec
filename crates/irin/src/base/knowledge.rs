//! What an expert knows of an attribute before any row is seen.

use std::str::FromStr;

use super::{Attribute, Definition, Domain};
use crate::Error;
use crate::wording::{number, parse_range};

/// The way in which an outcome may move as an attribute grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trend {
    /// It never falls.
    Rising,
    /// It never rises.
    Falling,
}

impl Trend {
    /// 1 if it is rising, and -1 if it is falling.
    pub fn sign(self) -> f64 {
        if self == Self::Rising { 1.0 } else { -1.0 }
    }

    /// The other trend.
    #[must_use]
    pub fn reversed(self) -> Self {
        if self == Self::Rising { Self::Falling } else { Self::Rising }
    }
}

/// A declared trend. It holds for any values of the other attributes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Monotone {
    /// The class whose probability has the trend, or `None` for an outcome that is a number or a grade.
    pub class: Option<usize>,
    /// Which way it goes.
    pub trend: Trend,
}

/// The values that a numeric attribute can take. A side with no limit is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Possible {
    /// The least.
    pub at_least: f64,
    /// The greatest.
    pub at_most: f64,
}

impl Possible {
    /// Whether a value is possible. NaN, which is missing, and an interval's open end are.
    pub fn allows(self, value: f64) -> bool {
        !value.is_finite() || (self.at_least..=self.at_most).contains(&value)
    }

    /// As in "from 0 to 100" or "at least 0".
    pub fn words(self) -> String {
        match (self.at_least.is_finite(), self.at_most.is_finite()) {
            (true, false) => format!("at least {}", number(self.at_least)),
            (false, true) => format!("at most {}", number(self.at_most)),
            _ => format!("from {} to {}", number(self.at_least), number(self.at_most)),
        }
    }
}

impl FromStr for Possible {
    type Err = Error;

    /// Reads its [words](Self::words), or ends such as "0..100" and "0..".
    fn from_str(text: &str) -> Result<Self, Error> {
        let typed =
            |end: &str, open| if end.trim().is_empty() { Some(open) } else { end.trim().parse().ok() };
        let sharp = |side: Option<(f64, f64)>, open| side.map_or(Some(open), |(a, b)| (a == b).then_some(a));
        let ends = match (text.split_once(".."), parse_range(text)) {
            (Some((least, most)), _) => typed(least, f64::NEG_INFINITY).zip(typed(most, f64::INFINITY)),
            (_, Some(shape)) => sharp(shape.rise, f64::NEG_INFINITY).zip(sharp(shape.fall, f64::INFINITY)),
            _ => None,
        };
        let allowed = "such as 0..120, \"from 0 to 120\" or \"at least 0\"";
        let (at_least, at_most) =
            ends.ok_or_else(|| Error::setting("a possible range", allowed, format!("{text:?}")))?;
        Ok(Self { at_least, at_most })
    }
}

/// One exact number that is taken from a [spread](Attribute::spread). Each is an attribute of its own, which is
/// known by its name, as in `least temperature` and `width of temperature`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The lower end.
    Least,
    /// The upper end.
    Greatest,
    /// Half way between the ends.
    Middle,
    /// The distance between the ends.
    Width,
}

impl Part {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Least, Self::Greatest, Self::Middle, Self::Width];

    fn prefix(self) -> &'static str {
        match self {
            Self::Least => "least ",
            Self::Greatest => "greatest ",
            Self::Middle => "middle of ",
            Self::Width => "width of ",
        }
    }

    /// Its name alone, such as "width".
    pub fn word(self) -> &'static str {
        self.prefix().split(' ').next().unwrap_or_default()
    }

    /// The name of the attribute that holds this part of a spread.
    pub fn name_in(self, spread: &str) -> String {
        format!("{}{spread}", self.prefix())
    }

    /// This part of the spread between two ends. It is NaN if it needs an end that is open.
    pub fn of(self, lower: f64, upper: f64) -> f64 {
        let value = match self {
            Self::Least => lower,
            Self::Greatest => upper,
            Self::Middle => lower.midpoint(upper),
            Self::Width => upper - lower,
        };
        if value.is_finite() { value } else { f64::NAN }
    }

    /// The position among `attributes` of the spread that a name is a part of, and which part it is.
    pub fn named(name: &str, attributes: &[Attribute]) -> Option<(usize, Self)> {
        Self::ALL.into_iter().find_map(|part| {
            let spread = name.strip_prefix(part.prefix())?;
            Some((attributes.iter().position(|it| it.spread && it.name == spread)?, part))
        })
    }
}

impl Attribute {
    /// Whether anything is declared of it: a trend, an order, terms, a possible range, or that it is a spread.
    pub fn has_knowledge(&self) -> bool {
        self.trend.is_some()
            || self.ordered
            || !self.terms.is_empty()
            || self.possible.is_some()
            || self.spread
    }
}

impl Definition {
    /// The position of the spread that the attribute at this position is a part of, and which part it is.
    pub fn part_of(&self, attribute: usize) -> Option<(usize, Part)> {
        Part::named(&self.attributes[attribute].name, &self.attributes)
    }

    /// For each attribute, whether a table needs its column. These are the [used](Self::used_attributes) ones, with
    /// each spread in place of its parts.
    pub fn needed_columns(&self) -> Vec<bool> {
        let mut needed = vec![false; self.attributes.len()];
        for (position, _) in self.mentioned() {
            needed[self.part_of(position).map_or(position, |(spread, _)| spread)] = true;
        }
        needed
    }

    /// Adds the parts that any spread lacks, after the other attributes. Its ends and its middle take its trend, and
    /// its terms unless they have their own.
    pub(crate) fn complete_spreads(&mut self) {
        let spreads: Vec<Attribute> = self.attributes.iter().filter(|it| it.spread).cloned().collect();
        for (spread, part) in spreads.iter().flat_map(|spread| Part::ALL.map(|part| (spread, part))) {
            let name = part.name_in(&spread.name);
            let position = self.attributes.iter().position(|it| it.name == name).unwrap_or_else(|| {
                let domain = Domain::Numeric { range: None, levels: Vec::new(), quantiles: Vec::new() };
                self.attributes.push(Attribute::new(name, domain));
                self.attributes.len() - 1
            });
            let own = &mut self.attributes[position];
            if part != Part::Width {
                own.trend = spread.trend.or(own.trend);
                if own.terms.is_empty() {
                    own.terms.clone_from(&spread.terms);
                }
            }
        }
    }
}
