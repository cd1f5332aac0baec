//! What an expert has said of a rule's cases, kept beside the points that stand for it.

use super::check::{Fault, require};
use super::{Definition, Rule};

/// A figure for one class among the cases that a rule matches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stated {
    /// The class's position.
    pub class: usize,
    /// Between 0 and 1, unless the outcome is a number.
    pub value: f64,
    /// What the figure is.
    pub kind: StatedKind,
}

/// The meaning of a [`Stated`] figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatedKind {
    /// The share of the matching cases that are of the class or, with grades, of it or a higher one. For the lowest
    /// grade it is that alone, and for a number it is the cases' average. The rule's points are solved for it against any table
    /// that the base learns from.
    Rate,
    /// A belief that was typed, whose points move the class the other way from its share of all rows. It has no
    /// effect, and is kept so that the rule can be reported.
    Belief,
}

impl StatedKind {
    /// Its key in a rule of a model file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Rate => "rate",
            Self::Belief => "typed_belief",
        }
    }
}

impl Stated {
    /// The positions of the classes whose share it is.
    pub fn classes_in(self, base: &Definition) -> std::ops::Range<usize> {
        self.class..if base.has_grades() && self.class > 0 { base.classes.len() } else { self.class + 1 }
    }
}

impl Rule {
    /// The rate that was stated for it, if one was.
    pub fn rate(&self) -> Option<Stated> {
        self.stated.filter(|stated| stated.kind == StatedKind::Rate)
    }
}

impl Definition {
    /// Among the beliefs that a rule's points were made from, the first that lies above its class's share of the
    /// training rows while the points lower that class.
    pub(crate) fn contrary_belief(
        &self,
        rule: &Rule,
        beliefs: impl IntoIterator<Item = (usize, f64)>,
    ) -> Option<Stated> {
        let shares: Vec<f64> = self.classes.iter().map(|class| class.share).collect::<Option<_>>()?;
        let weight = |class: usize| shares[class] * (rule.points[class].value / super::DOUBLING).exp2();
        let total: f64 = (0..shares.len()).map(weight).sum();
        let contrary = |&(class, belief): &(usize, f64)| {
            belief > shares[class] && belief < 1.0 && weight(class) / total < shares[class] - 1e-6
        };
        let (class, value) = beliefs.into_iter().find(contrary).filter(|_| !rule.conditions.is_empty())?;
        Some(Stated { class, value, kind: StatedKind::Belief })
    }
}

pub(super) fn check(base: &Definition, rule: &Rule) -> Result<(), Fault> {
    let Some(Stated { class, value, .. }) = rule.stated else { return Ok(()) };
    require!(base.gives_points(), "rate", "a rate needs rules that give points");
    require!(class < base.classes.len(), "rate", "a rate must name one of the classes");
    require!(value.is_finite(), "rate", "a rate must be a finite number, not {value}");
    require!(
        !base.has_grades() || !rule.conditions.is_empty(),
        "rate",
        "with grades, a rate needs a condition"
    );
    require!(
        base.quantity().is_some() || (value > 0.0 && value < 1.0),
        "rate",
        "a rate must be above 0% and below 100%, not {value}"
    );
    Ok(())
}
