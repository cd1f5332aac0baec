//! Rules that a search starts from. Their conditions stay, and their points move only within limits.

use super::cases::Cases;
use super::rows::Row;
use super::vector::Vector;
use crate::base::{Attribute, Condition, Definition, Rule, Trend};
use crate::infer::{Input, Inputs};

/// The prior standard deviation of a given rule's points, as a share of them. An expert who says that something
/// doubles the odds is taken to mean from about 1.4 to 2.8 times.
const DOUBT: f64 = 0.3;
/// An unlocked rule keeps at least this share of its points, and with it its direction.
const LEAST_SHARE: f64 = 0.02;

/// One given rule's part in one score.
#[derive(Debug, Clone)]
pub struct GivenTerm {
    /// Its position among the given rules.
    pub rule: usize,
    pub matches: Vector,
    /// Its coefficient as it was given, and the least and the most that it may become.
    pub stated: f64,
    pub limits: (f64, f64),
}

impl GivenTerm {
    pub fn is_fixed(&self) -> bool {
        self.limits.0 >= self.limits.1
    }

    /// The ridge on its distance from what was stated, when it has this coefficient. The prior is Student's with 3
    /// degrees of freedom, so that it gives way to rows that clearly disagree.
    pub fn ridge(&self, coefficient: f64) -> f64 {
        (4.0 / (3.0 * (DOUBT * self.stated).powi(2) + (coefficient - self.stated).powi(2))).clamp(0.02, 1e6)
    }
}

impl AsRef<Vector> for GivenTerm {
    fn as_ref(&self) -> &Vector {
        &self.matches
    }
}

/// The given terms of one score, as they now stand.
#[derive(Debug, Clone)]
pub struct GivenScore {
    pub coefficients: Vec<f64>,
    pub values: Vector,
}

impl GivenScore {
    pub fn new(cases: &Cases, terms: &[GivenTerm], coefficients: Vec<f64>) -> Self {
        let none = || Vector::filled(cases.len(), 0.0);
        Self {
            values: if terms.is_empty() { none() } else { cases.kernels.combine(terms, &coefficients) },
            coefficients,
        }
    }
}

/// For each score, the terms of those `rules` that have conditions. One point is a score of `per_point`.
pub fn given_terms(
    base: &Definition,
    rules: &[Rule],
    inputs: &Inputs<'_>,
    cases: &Cases,
    per_point: f64,
) -> Vec<Vec<GivenTerm>> {
    let held = held_for_trends(base, rules);
    let mut scores = vec![Vec::new(); cases.scored.len()];
    for (position, rule) in rules.iter().enumerate().filter(|(_, rule)| !rule.conditions.is_empty()) {
        let column = matches(base, rule, inputs, &cases.rows);
        let is_fixed = rule.locked || rule.conditions.iter().any(|it| held[it.attribute]);
        for (terms, &class) in scores.iter_mut().zip(&cases.scored) {
            let (stated, (least, most)) = (rule.points[class].value, rule.limits(class));
            let limits = match stated {
                0.0 => continue,
                _ if is_fixed => (stated, stated),
                _ if stated > 0.0 => (least.max(LEAST_SHARE * stated), most),
                _ => (least, most.min(LEAST_SHARE * stated)),
            };
            let limits = (limits.0 * per_point, limits.1 * per_point);
            terms.push(GivenTerm {
                rule: position,
                matches: column.clone(),
                stated: stated * per_point,
                limits,
            });
        }
    }
    scores
}

/// The attributes whose declared trend holds only for the rules together, so that no one of them may move alone.
fn held_for_trends(base: &Definition, rules: &[Rule]) -> Vec<bool> {
    let mut held = vec![false; base.attributes.len()];
    for rule in rules {
        for Condition { attribute, test, .. } in &rule.conditions {
            let Some(declared) = base.attributes[*attribute].trend else { continue };
            let subject = declared.class.filter(|_| !base.has_grades()).or(base.scored_class());
            let own = base.attributes[*attribute].trend_of(test);
            let scored = |class: &usize| base.scored_class().is_none_or(|only| only == *class);
            let agrees = |class: usize| {
                let rises = (own == Some(Trend::Rising)) == (rule.points[class].value > 0.0);
                let wanted = (declared.trend == Trend::Rising) == (Some(class) == subject);
                rule.points[class].value == 0.0 || (own.is_some() && rises == wanted)
            };
            held[*attribute] |= !(0..base.classes.len()).filter(scored).all(agrees);
        }
    }
    held
}

pub fn mean_match(base: &Definition, rule: &Rule) -> f64 {
    rule.conditions.iter().map(|it| base.attributes[it.attribute].unknown_match(&it.test)).product()
}

pub fn gaps_are_evidence(attribute: &Attribute) -> bool {
    attribute.not_known.as_ref().is_some_and(|it| it.gaps.is_some())
}

/// How far each row's score moves with a rule's points, given that the points for a usual value move with them.
pub fn matches(base: &Definition, rule: &Rule, inputs: &Inputs<'_>, rows: &[Row]) -> Vector {
    let of = |condition: &Condition, row: usize| {
        let attribute = &base.attributes[condition.attribute];
        match inputs.get(row, condition.attribute) {
            Input::Missing | Input::Unseen if rule.conditions.len() == 1 && gaps_are_evidence(attribute) => {
                0.0
            }
            Input::Missing | Input::Unseen => attribute.unknown_match(&condition.test),
            input => attribute.mean_match(&condition.test, input).unwrap_or_default(),
        }
    };
    Vector::from_fn(rows.len(), |at| {
        rule.conditions.iter().map(|it| of(it, rows[at].source)).product::<f64>() as f32
    })
}
