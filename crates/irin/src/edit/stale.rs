//! The figures that a change to a rule makes untrue, and what becomes of them.

use crate::base::{Attribute, Points, Rule};
use crate::{Definition, Result, RuleBase};

/// Drops what was measured of `old`, is still in `new`, and does not describe it.
pub(super) fn drop_measurements(base: &Definition, old: &Rule, new: &mut Rule) {
    let same_rows = new.conditions.len() == old.conditions.len()
        && new.conditions.iter().all(|condition| old.conditions.contains(condition));
    if new.support == old.support && !(same_rows && base.precision_class(new) == base.precision_class(old)) {
        new.support = None;
    }
    let sign = |points: &Points| points.value.partial_cmp(&0.0);
    let same_direction = new.points.iter().map(sign).eq(old.points.iter().map(sign));
    if new.found == old.found && !(same_rows && same_direction) {
        new.found = None;
    }
    if new.stated == old.stated && new.points.iter().zip(&old.points).any(|(new, old)| new.value != old.value)
    {
        new.stated = None;
    }
    for (new, old) in new.points.iter_mut().zip(&old.points) {
        if (!same_rows || new.value != old.value) && (new.lower, new.upper) == (old.lower, old.upper) {
            *new = Points::exactly(new.value);
        }
    }
}

/// For each attribute whose points for "not known" stand for a usual value, what its own rules give that value.
pub(crate) fn usual_points(base: &Definition) -> Vec<Option<Vec<f64>>> {
    let follows = |attribute: &Attribute| attribute.not_known.as_ref().is_some_and(|it| it.gaps.is_none());
    let usual = |(position, attribute)| follows(attribute).then(|| base.usual_points(position));
    base.attributes.iter().enumerate().map(usual).collect()
}

/// Moves each attribute's points for "not known" as far as its [`usual_points`] have moved since `before`. One
/// whose last rule has gone loses them, so that tables no longer need its column.
pub(crate) fn follow_usual_points(
    base: &mut Definition,
    before: &[Option<Vec<f64>>],
    was_in_a_rule: &[bool],
) {
    let is_in_a_rule = in_a_rule(base);
    for (position, before) in before.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
        let after = base.usual_points(position);
        // Rounding each end keeps whole points whole, and many small edits add up to one large one.
        let shift = |(before, after): (&f64, f64)| base.round_points(after) - base.round_points(*before);
        let shifts: Vec<f64> = before.iter().zip(after).map(shift).collect();
        let not_known = &mut base.attributes[position].not_known;
        not_known.take_if(|_| was_in_a_rule[position] && !is_in_a_rule[position]);
        let points = not_known.iter_mut().flat_map(|it| &mut it.points);
        for (points, shift) in points.zip(shifts).filter(|it| it.1 != 0.0) {
            *points = Points::exactly(super::tidy(points.value + shift));
        }
    }
    base.align_all_steps();
}

/// [`follow_usual_points`] from one valid definition to another with the same attributes.
pub(crate) fn follow_rules(old: &Definition, new: &mut Definition) {
    follow_usual_points(new, &usual_points(old), &in_a_rule(old));
}

/// For each attribute, whether a rule has a condition on it.
pub(super) fn in_a_rule(base: &Definition) -> Vec<bool> {
    let mut found = vec![false; base.attributes.len()];
    base.rules.iter().flat_map(|rule| &rule.conditions).for_each(|it| found[it.attribute] = true);
    found
}

/// Whether two bases give points and come from the same training, so that one may be an edit of the other.
pub(crate) fn is_same_training(old: &Definition, new: &Definition) -> bool {
    let training = |it: &'_ Attribute| (it.name.clone(), it.domain.clone(), it.importance);
    old.gives_points()
        && new.gives_points()
        && (&old.classes, old.positive, old.trained_on) == (&new.classes, new.positive, new.trained_on)
        && old.attributes.iter().map(training).eq(new.attributes.iter().map(training))
}

/// Treats a base whose rules were changed by hand from those of `old`, of the [same training](is_same_training), as
/// the editor would have. Any figure that was changed by hand too stands.
pub(crate) fn after_hand_edits(old: &Definition, new: RuleBase) -> Result<RuleBase> {
    let mut before = usual_points(old);
    for (before, (old, new)) in before.iter_mut().zip(old.attributes.iter().zip(&new.attributes)) {
        before.take_if(|_| old.not_known != new.not_known);
    }
    let (mut new, ids) = (new.into_definition(), super::Names::rules(old));
    for rule in &mut new.rules {
        ids.get(&rule.id).into_iter().for_each(|position| drop_measurements(old, &old.rules[position], rule));
    }
    follow_usual_points(&mut new, &before, &in_a_rule(old));
    RuleBase::new(new)
}
