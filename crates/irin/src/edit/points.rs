//! The editing operations for a base that gives points.

use super::editor::Outcome;
use super::{Editor, Names};
use crate::base::{Constraint, NotKnown, Points, Rule};
use crate::{Definition, Error, Result, wording};

/// With grades, the name of a rule's one figure: what each grade gets more than the one below.
pub const STEP: &str = "step";

impl Editor {
    /// Sets a rule's points for one class, which then have no interval. With two classes, points for the one that
    /// is not positive are points against the one that is.
    pub fn points(self, rule: &str, class: &str, points: f64) -> Self {
        self.some_points(rule, [(class, points)])
    }

    /// As [`points`](Self::points) for several classes at once. The other classes keep theirs.
    pub fn some_points<'n>(self, rule: &str, points: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
        self.points_rule(rule, |base, rule| {
            let values = with_given(base, &rule.points, points, !rule.conditions.is_empty())?;
            set_values(&mut rule.points, &values);
            for class in rule.constrained_classes() {
                let ((least, most), value) = (rule.limits(class), values[class]);
                if !(least..=most).contains(&value) {
                    let limits = wording::constraint(base, rule, class);
                    return Err(format!("{limits}, not {value}; change that constraint first"));
                }
            }
            Ok(())
        })
    }

    /// Sets the least and the most that a rule's points for one class could be. They must hold its points.
    pub fn points_interval(self, rule: &str, class: &str, lower: f64, upper: f64) -> Self {
        self.points_rule(rule, |base, rule| {
            set_interval(base, rule, Names::figures(base).find(class)?, lower, upper);
            Ok(())
        })
    }

    /// Limits a rule's points for one class, for now and in later training. If a limit does not hold yet the
    /// points move to it. An infinite limit lifts the old one, and `None` keeps it.
    pub fn constrain_points(
        self,
        rule: &str,
        class: &str,
        at_least: impl Into<Option<f64>>,
        at_most: impl Into<Option<f64>>,
    ) -> Self {
        self.points_rule(rule, |base, rule| {
            constrain(base, rule, Names::figures(base).find(class)?, at_least.into(), at_most.into())
        })
    }

    /// Adds a rule that gives points, after the others. Conditions are as for [`add`](Self::add).
    pub fn add_points<'n>(
        self,
        id: &str,
        conditions: impl IntoIterator<Item = (&'n str, &'n str)>,
        points: impl IntoIterator<Item = (&'n str, f64)>,
    ) -> Self {
        self.add_blank(id, conditions).some_points(id, points)
    }

    /// Sets what an attribute adds to some classes' scores when its value is not known. The other classes keep
    /// what they get now. Changes to its rules in the same edit leave these points alone.
    pub fn not_known<'n>(self, attribute: &str, points: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
        self.change(|draft| {
            require_points(&draft.base)?;
            let position = Names::attributes(&draft.base).find(attribute)?;
            let gaps = draft.base.attributes[position].not_known.as_ref().and_then(|old| old.gaps);
            let mut new = NotKnown { points: draft.base.not_known_points(position), gaps };
            let values = with_given(&draft.base, &new.points, points, true)?;
            set_values(&mut new.points, &values);
            draft.base.attributes[position].not_known = Some(new);
            draft.usual[position] = None;
            Ok(())
        })
    }

    /// Changes a rule's points, which takes the place of any beliefs that were typed for it.
    pub(super) fn points_rule(
        self,
        id: &str,
        change: impl FnOnce(&Definition, &mut Rule) -> Outcome,
    ) -> Self {
        let checked = self.change(|draft| {
            draft.typed.remove(id);
            require_points(&draft.base)
        });
        checked.rule(id, change)
    }
}

impl Definition {
    /// The positions of the classes that points speak of: the positive one of two, or else all.
    pub fn classes_with_points(&self) -> std::ops::Range<usize> {
        self.positive.map_or(0..self.classes.len(), |class| class..class + 1)
    }

    /// The positions of the classes whose points are free in a rule with conditions. With grades the others follow.
    pub(crate) fn fitted_classes(&self) -> std::ops::Range<usize> {
        self.scored_class().map_or(0..self.classes.len(), |class| class..class + 1)
    }

    /// The figures that say all of some points, each by its name and its class's position. With grades that is the
    /// [`STEP`], except in a start.
    pub fn figures(&self, points: &[Points]) -> Vec<(&str, usize)> {
        let classes = match self.has_grades() {
            true if self.points_for(points[1]) == points => return vec![(STEP, 1)],
            true => 0..self.classes.len(),
            false => self.classes_with_points(),
        };
        classes
            .filter(|&class| class < points.len())
            .map(|class| (&*self.classes[class].name, class))
            .collect()
    }

    /// With grades, makes points follow those of the second grade, which are the step.
    pub(crate) fn align_steps(&self, points: &mut Vec<Points>) {
        if self.has_grades() {
            *points = self.points_for(points[1]);
        }
    }

    /// [`align_steps`](Self::align_steps) for every rule with conditions, and every value that is not known.
    pub(crate) fn align_all_steps(&mut self) {
        let frame = Self { classes: self.classes.clone(), outcome: self.outcome.clone(), ..Self::default() };
        let rules =
            self.rules.iter_mut().filter(|rule| !rule.conditions.is_empty()).map(|rule| &mut rule.points);
        let not_known = self.attributes.iter_mut().filter_map(|it| Some(&mut it.not_known.as_mut()?.points));
        rules.chain(not_known).for_each(|points| frame.align_steps(points));
    }

    /// Points as a page would give them: whole or, for a number, to three digits.
    pub(crate) fn round_points(&self, points: f64) -> f64 {
        let three_digits = || wording::significant(points, 3).parse().unwrap_or(points);
        (if self.quantity().is_some() { three_digits() } else { points.round() }) + 0.0
    }

    /// What the attribute at this position adds to each class's score when its value is not known.
    pub fn not_known_points(&self, attribute: usize) -> Vec<Points> {
        match &self.attributes[attribute].not_known {
            Some(not_known) => not_known.points.clone(),
            None => self.usual_points(attribute).into_iter().map(Points::exactly).collect(),
        }
    }

    /// The class that points are for when none is named: the positive one of two, a number's only one, or the [`STEP`].
    ///
    /// # Errors
    /// [`Error::Edit`], if there is no such class or the rules give no points.
    pub fn class_for_points(&self) -> Result<&str> {
        let unclear =
            || format!("with {}, say which the points are for", wording::count(self.classes.len(), "class"));
        let class = require_points(self).and_then(|()| self.scored_class().ok_or_else(unclear));
        class
            .map(|class| if self.has_grades() { STEP } else { &*self.classes[class].name })
            .map_err(|problem| Error::Edit { problem })
    }
}

fn require_points(base: &Definition) -> Outcome {
    match base.gives_points() {
        true => Ok(()),
        false => Err("this model's rules give beliefs and not points, so set a belief".into()),
    }
}

/// Each class's points once those given take the place of the old. With grades, all but a start `has_step`.
fn with_given<'n>(
    base: &Definition,
    old: &[Points],
    given: impl IntoIterator<Item = (&'n str, f64)>,
    has_step: bool,
) -> Outcome<Vec<f64>> {
    let (classes, mut new) = (Names::figures(base), vec![None; old.len()]);
    for (class, points) in given {
        if !points.is_finite() {
            return Err(format!("points must be a finite number, not {points}"));
        }
        if base.has_grades() && (if has_step { classes.find(class)? != 1 } else { class == STEP }) {
            let wanted = if has_step { "one figure, the step" } else { "a start's points grade by grade" };
            return Err(format!("with grades, give {wanted}"));
        }
        new[classes.find(class)?] = Some(points);
    }
    if let Some(step) = new.get(1).copied().flatten().filter(|_| base.has_grades() && has_step) {
        return Ok(base.points_for(Points::exactly(step)).iter().map(|points| points.value).collect());
    }
    // With two classes one figure states the whole effect, whichever class it is given for.
    let whole = base.positive.is_some() && new.iter().any(Option::is_some);
    let values = new.iter().zip(old).map(|(new, old)| new.unwrap_or(if whole { 0.0 } else { old.value }));
    Ok(restated(base, values.collect()))
}

/// With two classes, the same effect as points for the positive one alone.
pub(super) fn restated(base: &Definition, values: Vec<f64>) -> Vec<f64> {
    let mut rule = Rule::with_points("", Vec::new(), values.into_iter().map(Points::exactly).collect());
    base.positive.into_iter().for_each(|class| rule.restate_for(class));
    rule.points.iter().map(|points| points.value).collect()
}

/// Points that change become exact, since their interval was measured around the old value.
pub(super) fn set_values(points: &mut [Points], values: &[f64]) {
    for (points, &value) in points.iter_mut().zip(values).filter(|(points, value)| points.value != **value) {
        *points = Points::exactly(value + 0.0);
    }
}

/// The positive class, if `class` is the other of two.
fn opposite(base: &Definition, class: usize) -> Option<usize> {
    base.positive.filter(|&positive| positive != class)
}

pub(super) fn set_interval(base: &Definition, rule: &mut Rule, class: usize, lower: f64, upper: f64) {
    let (class, lower, upper) =
        opposite(base, class).map_or((class, lower, upper), |positive| (positive, 0.0 - upper, 0.0 - lower));
    rule.points[class] = Points { lower, upper, ..rule.points[class] };
}

pub(super) fn constrain(
    base: &Definition,
    rule: &mut Rule,
    class: usize,
    at_least: Option<f64>,
    at_most: Option<f64>,
) -> Outcome {
    if [at_least, at_most].into_iter().flatten().any(f64::is_nan) {
        return Err("a limit on points must be a number, not NaN".into());
    }
    let negated = |limit: Option<f64>| limit.map(|limit| 0.0 - limit);
    let (class, at_least, at_most) = match opposite(base, class) {
        Some(positive) => (positive, negated(at_most), negated(at_least)),
        None => (class, at_least, at_most),
    };
    let (least, most) = rule.limits(class);
    let (at_least, at_most) = (at_least.unwrap_or(least), at_most.unwrap_or(most));
    rule.constraints.retain(|limit| limit.class != class);
    if (at_least, at_most) != (f64::NEG_INFINITY, f64::INFINITY) {
        rule.constraints.push(Constraint { class, at_least, at_most });
    }
    let mut values: Vec<f64> = rule.points.iter().map(|points| points.value).collect();
    values[class] = values[class].max(at_least).min(at_most);
    set_values(&mut rule.points, &values);
    rule.meet_point_limits()?;
    base.positive.into_iter().for_each(|positive| rule.restate_for(positive));
    Ok(())
}
