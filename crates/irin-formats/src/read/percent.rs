//! Percentages that are written with their sign in one place, and without it in another.
//!
//! 71% may be written 71 or 0.71. The numbers seen elsewhere decide which, where they leave no doubt.

use irin::base::{Attribute, Domain};

use super::scale::{Scale, ends};
use crate::cell::{self, Decimal};

/// How a percentage is written where it has no sign.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Percent {
    /// 71% is 71.
    Whole,
    /// 71% is 0.71.
    Fraction,
}

/// A column's numbers with a percent sign and without one, each with its row.
#[derive(Debug, Default)]
pub(super) struct Figures {
    pub(super) signed: Vec<(usize, f64)>,
    pub(super) bare: Vec<(usize, f64)>,
}

/// A row, and why its cell could be read two ways.
pub(super) type Doubt = (usize, String);

impl Figures {
    /// How many of a table's first rows show how its percentages are written.
    pub(super) const SAMPLE_ROWS: usize = 1000;

    pub(super) fn of<'t>(texts: impl Iterator<Item = &'t str>, decimal: Decimal) -> Self {
        let mut figures = Self::default();
        for (row, text) in texts.enumerate() {
            let (figure, list) = match text.strip_suffix('%') {
                Some(figure) => (figure.trim_end(), &mut figures.signed),
                None => (text, &mut figures.bare),
            };
            list.extend(cell::measurement(figure, decimal).iter().flat_map(ends).map(|number| (row, number)));
        }
        figures
    }

    /// Settles the scale of a training column of percentages.
    pub(super) fn settle_among_themselves(
        &self,
        scale: &mut Scale,
        given: Option<Percent>,
    ) -> Result<(), Doubt> {
        let signed: Vec<f64> = self.signed.iter().map(|it| it.1).collect();
        self.settle_bare(scale, given, &signed, "the column's other cells are")
    }

    /// Settles the scale of a column for a model's attribute, and says if its numbers are changed.
    pub(super) fn settle(
        &self,
        scale: &mut Scale,
        given: Option<Percent>,
        attribute: &Attribute,
    ) -> Result<Option<String>, Doubt> {
        let span = attribute.span();
        if scale.unit.as_deref() == Some("%") {
            let typical = match (&attribute.domain, span) {
                (Domain::Numeric { quantiles, .. }, _) if !quantiles.is_empty() => quantiles.clone(),
                (_, Some((least, most))) => {
                    (0..=20).map(|step| least + (most - least) * f64::from(step) / 20.0).collect()
                }
                _ => Vec::new(),
            };
            return self.settle_bare(scale, given, &typical, "the model learned from").map(|()| None);
        }
        let Some(&(row, first)) = self.signed.first().filter(|_| scale.unit.is_none()) else {
            given.into_iter().for_each(|given| accept_sign(scale, given));
            return Ok(None);
        };
        let Some(choice) = given.or_else(|| self.fitting(span?)) else {
            let fraction = cell::shifted(first, -2);
            return Err((
                row,
                format!("{first}% could be {first} or {fraction} to a model that has no percent signs"),
            ));
        };
        accept_sign(scale, choice);
        let read = cell::shifted(first, scale.shift_with_unit);
        let name = &attribute.name;
        Ok(given
            .is_none()
            .then(|| format!("in {name}, {first}% is read as {read}, to fit the model (see --percent)")))
    }

    /// What signed numbers are on a scale that spans these numbers, unless either reading could be meant.
    fn fitting(&self, (least, most): (f64, f64)) -> Option<Percent> {
        let size = least.abs().max(most.abs());
        let any_within = |factor: f64| self.signed.iter().any(|it| (least..=most).contains(&(it.1 * factor)));
        if size >= 10.0 || (any_within(1.0) && !any_within(0.01)) {
            Some(Percent::Whole)
        } else {
            self.signed.iter().any(|it| it.1.abs() > 10.0 * size).then_some(Percent::Fraction)
        }
    }

    /// A bare number is a percentage as it stands, unless so many `typical` ones would hardly all be so small.
    fn settle_bare(
        &self,
        scale: &mut Scale,
        given: Option<Percent>,
        typical: &[f64],
        source: &str,
    ) -> Result<(), Doubt> {
        scale.shift_without_unit = if given == Some(Percent::Fraction) { 2 } else { 0 };
        let most = typical.iter().fold(0.0, |most, it| it.abs().max(most));
        let small = typical.iter().filter(|it| it.abs() <= 1.0).count() as f64 / typical.len() as f64;
        let could_be_fractions = self.bare.iter().all(|it| it.1.abs() <= (most / 50.0).min(1.0));
        match self.bare.iter().find(|it| it.1.fract() != 0.0) {
            Some(&(row, number))
                if given.is_none() && could_be_fractions && small.powf(self.bare.len() as f64) < 0.01 =>
            {
                let percent = cell::shifted(number, 2);
                let doubt = format!(
                    "{number} could be {number}% or {percent}%, as {source} percentages up to {most}%"
                );
                Err((row, doubt))
            }
            _ => Ok(()),
        }
    }
}

fn accept_sign(scale: &mut Scale, choice: Percent) {
    if scale.unit.is_none() {
        scale.unit = Some("%".into());
        scale.shift_with_unit = if choice == Percent::Fraction { -2 } else { 0 };
    }
}

/// How the command settles a doubt.
pub(super) const REMEDY: &str =
    "say how 71% is written without its sign: --percent whole for 71, or --percent fraction for 0.71";
