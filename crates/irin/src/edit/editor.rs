//! The editing operations.

use std::collections::BTreeMap;

use super::typed_beliefs::TypedBeliefs;
use super::{Names, Threshold, points, rate, stale};
use crate::base::{Combination, Constraint, Points, Rule, SUM_TOLERANCE, Test, to_hundredths};
use crate::model_file::condition_from_text;
use crate::{Definition, Error, Result, RuleBase, Table, wording};

/// What is wrong with an edit.
pub(super) type Outcome<T = ()> = Result<T, String>;

/// A copy of a base that is being changed. Rules, classes and attributes are given by name.
///
/// The changes chain, and [`apply`](Self::apply) reports the first that failed. A lock holds a rule against
/// training, not against these. A rule loses what was measured of it when a change makes that untrue.
///
/// In a base that gives points, beliefs and a weight become the points with the same odds at a full match. An
/// attribute's points for a value that is not known move with its own rules, unless its gaps are evidence.
#[derive(Debug, Clone)]
#[must_use = "edits take effect in the base that `apply` returns"]
pub struct Editor {
    draft: Result<Draft>,
}

#[derive(Debug, Clone)]
pub(super) struct Draft {
    pub base: Definition,
    /// The beliefs and weights that were typed for rules that give points, by id.
    pub typed: BTreeMap<String, TypedBeliefs>,
    /// The [`stale::usual_points`] before the edit.
    pub usual: Vec<Option<Vec<f64>>>,
    /// The ids of the rules for which this edit has stated a rate.
    pub rates: Vec<String>,
    /// For each attribute, whether a rule mentioned it before the edit.
    in_a_rule: Vec<bool>,
}

impl RuleBase {
    /// Starts editing a copy of this base.
    pub fn edit(&self) -> Editor {
        let (usual, in_a_rule) = (stale::usual_points(self), stale::in_a_rule(self));
        Editor {
            draft: Ok(Draft {
                base: self.definition().clone(),
                typed: BTreeMap::new(),
                usual,
                rates: Vec::new(),
                in_a_rule,
            }),
        }
    }
}

impl Editor {
    /// Checks the changed base and returns it.
    ///
    /// # Errors
    /// [`Error::Edit`] for an unknown name or a change that cannot be made, and the errors of
    /// [`RuleBase::new`].
    pub fn apply(self) -> Result<RuleBase> {
        self.apply_with_notices().map(|(base, _)| base)
    }

    /// As [`apply`](Self::apply), with a sentence for each rule whose beliefs, weight, limits or rate became points.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn apply_with_notices(self) -> Result<(RuleBase, Vec<String>)> {
        self.apply_against(None)
    }

    /// As [`apply_with_notices`](Self::apply_with_notices), and solves each [rate](Self::rate) that this edit states
    /// against the table, if there is one.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply) and [`RuleBase::predict`], and for such a rule that matches no row.
    pub fn apply_against(self, table: Option<&Table<'_>>) -> Result<(RuleBase, Vec<String>)> {
        let Draft { base, typed, usual, rates, in_a_rule } = self.draft?;
        let mut base = RuleBase::new(base)?.into_definition();
        stale::follow_usual_points(&mut base, &usual, &in_a_rule);
        for position in 0..base.rules.len() {
            let rule = &base.rules[position];
            let beliefs = typed.get(&rule.id).into_iter().flat_map(|typed| typed.beliefs.iter().enumerate());
            let contrary =
                base.contrary_belief(rule, beliefs.filter_map(|(class, it)| Some((class, (*it)?))));
            base.rules[position].stated = contrary.or(rule.stated);
        }
        let stated = |&at: &usize| rates.contains(&base.rules[at].id) && base.rules[at].rate().is_some();
        let stated: Vec<usize> = (0..base.rules.len()).filter(stated).collect();
        let (base, solved) = rate::solve(RuleBase::new(base)?, &stated, table, true)?;
        let notice = |rule: &Rule| {
            let limits = rule.constrained_classes().map(|class| wording::constraint(&base, rule, class));
            let said: Vec<_> = [wording::conclusion(&base, rule)].into_iter().chain(limits).collect();
            let warning = wording::contrary(&base, rule).map(|it| format!(". {it}")).unwrap_or_default();
            format!(
                "this model's rules give points, so rule {:?} now reads: {}{warning}",
                rule.id,
                said.join("; ")
            )
        };
        let notices =
            base.rules.iter().filter(|rule| typed.contains_key(&rule.id)).map(notice).chain(solved).collect();
        Ok((base, notices))
    }

    /// The definition as it now stands, which has not been checked.
    ///
    /// # Errors
    /// [`Error::Edit`], if a change has failed.
    pub fn definition(&self) -> Result<&Definition> {
        self.draft.as_ref().map(|draft| &draft.base).map_err(Clone::clone)
    }

    /// Sets a rule's belief in one class. Its other beliefs and its ignorance share what is left in their
    /// old proportions, within its constraints, and each interval moves with its belief.
    pub fn belief(self, rule: &str, class: &str, belief: f64) -> Self {
        self.some_beliefs(rule, [(class, belief)])
    }

    /// As [`belief`](Self::belief) for several classes at once, so that none of them gives way to another.
    pub fn some_beliefs<'n>(self, rule: &str, beliefs: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
        if self.gives_points() {
            return self.typed(rule, |base, typed| type_beliefs(base, typed, beliefs));
        }
        self.rule(rule, |base, rule| {
            let allowed = |(class, belief)| Ok((allowed_belief(base, rule, class, belief)?, belief));
            let beliefs = beliefs.into_iter().map(allowed).collect::<Outcome<Vec<_>>>()?;
            rule.set_beliefs(&beliefs, base.combination)
        })
    }

    /// Replaces all of a rule's beliefs, and their intervals, with exact ones. Classes left out get 0.
    pub fn beliefs<'n>(self, rule: &str, beliefs: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
        if self.gives_points() {
            return self.typed(rule, |base, typed| {
                (typed.earlier, typed.beliefs) = (None, vec![None; base.classes.len()]);
                type_beliefs(base, typed, beliefs)
            });
        }
        self.rule(rule, |base, rule| {
            rule.belief = vec![0.0; base.classes.len()];
            for (class, belief) in beliefs {
                let class = allowed_belief(base, rule, class, belief)?;
                rule.belief[class] = belief;
            }
            (rule.lower, rule.upper) = (rule.belief.clone(), rule.belief.clone());
            Ok(())
        })
    }

    /// Sets the interval around one belief, which it must contain unless the base combines ends.
    pub fn interval(self, rule: &str, class: &str, lower: f64, upper: f64) -> Self {
        self.rule_with_notice(rule, |base, rule| {
            let class = Names::classes(base).find(class)?;
            let (lower, upper) = (degree(lower)?, degree(upper)?);
            if base.gives_points() {
                // No points stand for a belief of 0 or 1.
                let end = |belief: f64| {
                    to_hundredths(rule.points_for_belief(class, belief.clamp(1e-4, 1.0 - 1e-4)))
                };
                let (lower, upper) = (end(lower), end(upper));
                points::set_interval(base, rule, class, lower, upper);
                return Ok(());
            }
            (rule.lower[class], rule.upper[class]) = (lower, upper);
            if base.combination == Combination::Ends {
                rule.centre_belief();
            }
            Ok(())
        })
    }

    /// Limits a rule's belief in one class, for now and in later training, in place of any earlier limits
    /// on it. If the limits do not hold yet the belief moves to the nearer, as by [`belief`](Self::belief).
    /// A least of 0 or a most of 1 lifts that limit, and `None` keeps it.
    pub fn constrain(
        self,
        rule: &str,
        class: &str,
        at_least: impl Into<Option<f64>>,
        at_most: impl Into<Option<f64>>,
    ) -> Self {
        self.rule_with_notice(rule, |base, rule| {
            let class = Names::classes(base).find(class)?;
            let (at_least, at_most) =
                (at_least.into().map(degree).transpose()?, at_most.into().map(degree).transpose()?);
            if base.gives_points() {
                return constrain_as_points(base, rule, class, at_least, at_most);
            }
            let (least, most) = rule.limits(class);
            let (at_least, at_most) = (at_least.unwrap_or(least), at_most.unwrap_or(most));
            rule.constraints.retain(|limit| limit.class != class);
            if (at_least, at_most) != (0.0, 1.0) {
                rule.constraints.push(Constraint { class, at_least, at_most });
            }
            if rule.belief.iter().sum::<f64>() > 1.0 + SUM_TOLERANCE {
                return Err("the beliefs must sum to at most 1".into());
            }
            rule.meet_constraints(base.combination).map(drop)
        })
    }

    /// Sets how much a rule counts.
    pub fn weight(self, rule: &str, weight: f64) -> Self {
        match self.gives_points() {
            true => self.typed(rule, |_, typed| {
                typed.weight = weight;
                Ok(())
            }),
            false => self.set(rule, |rule| rule.weight = weight),
        }
    }

    /// Sets how far a rule is trusted, or with `None` returns it to its base's default.
    pub fn reliability(self, rule: &str, reliability: impl Into<Option<f64>>) -> Self {
        match self.gives_points() {
            true => self.typed(rule, |_, typed| {
                typed.reliability = reliability.into();
                Ok(())
            }),
            false => self.set(rule, |rule| rule.reliability = reliability.into()),
        }
    }

    /// Makes training leave a rule exactly as it is.
    pub fn lock(self, rule: &str) -> Self {
        self.set(rule, |rule| rule.locked = true)
    }

    /// Lets training change a rule again.
    pub fn unlock(self, rule: &str) -> Self {
        self.set(rule, |rule| rule.locked = false)
    }

    /// Replaces a rule's note. Empty text removes it.
    pub fn note(self, rule: &str, note: &str) -> Self {
        self.set(rule, |rule| rule.note = note.into())
    }

    /// Moves one threshold of a rule's range on an attribute.
    pub fn threshold(self, rule: &str, attribute: &str, threshold: Threshold, value: f64) -> Self {
        self.rule(rule, |base, rule| {
            let position = mention(base, rule, attribute)?;
            let Test::Trapezoid(shape) = &mut rule.conditions[position].test else {
                return Err(format!(
                    "the condition on {attribute:?} is not a range, so it has no thresholds"
                ));
            };
            threshold.set(shape, value);
            Ok(())
        })
    }

    /// Gives a rule a condition on an attribute, in place of any that it has.
    ///
    /// The condition is written as it is printed, such as `High`, `red or blue`, `at least 25` and
    /// `from 90, fully at 185`, or as a list or table of the model file.
    pub fn condition(self, rule: &str, attribute: &str, condition: &str) -> Self {
        self.rule(rule, |base, rule| {
            let new = condition_from_text(base, Names::attributes(base).find(attribute)?, condition)?;
            match rule.conditions.iter_mut().find(|old| old.attribute == new.attribute) {
                Some(old) => (old.test, old.weight) = (new.test, new.weight.or(old.weight)),
                None => rule.conditions.push(new),
            }
            Ok(())
        })
    }

    /// Takes away a rule's condition on an attribute.
    pub fn remove_condition(self, rule: &str, attribute: &str) -> Self {
        self.rule(rule, |base, rule| {
            mention(base, rule, attribute).map(|at| drop(rule.conditions.remove(at)))
        })
    }

    /// Adds a rule after the others. Each condition is an attribute with its text, as for
    /// [`condition`](Self::condition).
    pub fn add<'n>(
        self,
        id: &str,
        conditions: impl IntoIterator<Item = (&'n str, &'n str)>,
        beliefs: impl IntoIterator<Item = (&'n str, f64)>,
        weight: f64,
    ) -> Self {
        self.add_blank(id, conditions).beliefs(id, beliefs).weight(id, weight)
    }

    /// Adds a rule that says nothing yet.
    pub(super) fn add_blank<'n>(
        self,
        id: &str,
        conditions: impl IntoIterator<Item = (&'n str, &'n str)>,
    ) -> Self {
        let added = self.change(|Draft { base, .. }| {
            if base.rules.iter().any(|rule| rule.id == id) {
                return Err(format!("there is already a rule {id:?}; {} is free", base.free_id()));
            }
            base.rules.push(base.blank_rule(id));
            Ok(())
        });
        conditions.into_iter().fold(added, |editor, (name, text)| editor.condition(id, name, text))
    }

    /// Removes a rule. The others keep their ids.
    pub fn remove(self, rule: &str) -> Self {
        self.change(|Draft { base, typed, .. }| {
            typed.remove(rule);
            Names::rules(base).find(rule).map(|position| drop(base.rules.remove(position)))
        })
    }

    /// Sets an attribute's weight, for every rule that does not override it.
    pub fn attribute_weight(self, attribute: &str, weight: f64) -> Self {
        self.change(|Draft { base, .. }| {
            Names::attributes(base).find(attribute).map(|at| base.attributes[at].weight = weight)
        })
    }

    fn gives_points(&self) -> bool {
        self.draft.as_ref().is_ok_and(|draft| draft.base.gives_points())
    }

    pub(super) fn change(self, change: impl FnOnce(&mut Draft) -> Outcome) -> Self {
        let changed =
            |mut draft| change(&mut draft).map(|()| draft).map_err(|problem| Error::Edit { problem });
        Self { draft: self.draft.and_then(changed) }
    }

    pub(super) fn rule(self, id: &str, change: impl FnOnce(&Definition, &mut Rule) -> Outcome) -> Self {
        self.change(|draft| change_rule(&mut draft.base, id, change))
    }

    /// Adds to the beliefs and weight that are typed for a rule that gives points, and sets its points from them.
    fn typed(self, id: &str, change: impl FnOnce(&Definition, &mut TypedBeliefs) -> Outcome) -> Self {
        self.change(|Draft { base, typed, .. }| {
            change_rule(base, id, |base, rule| {
                require_classes(base)?;
                let typed = typed.entry(id.into()).or_insert_with(|| TypedBeliefs::of(rule));
                change(base, typed)?;
                points::set_values(&mut rule.points, &points::restated(base, typed.points()?));
                Ok(())
            })
        })
    }

    /// Changes a rule in terms of beliefs, which earns it a notice if it gives points.
    fn rule_with_notice(self, id: &str, change: impl FnOnce(&Definition, &mut Rule) -> Outcome) -> Self {
        let change =
            |base: &Definition, rule: &mut Rule| require_classes(base).and_then(|()| change(base, rule));
        self.rule(id, change).change(|Draft { base, typed, .. }| {
            let rule = base.rules.iter().find(|rule| rule.id == id && base.gives_points());
            typed.extend(rule.map(|rule| (id.into(), TypedBeliefs::of(rule))));
            Ok(())
        })
    }

    fn set(self, id: &str, set: impl FnOnce(&mut Rule)) -> Self {
        self.rule(id, |_, rule| {
            set(rule);
            Ok(())
        })
    }
}

impl RuleBase {
    /// A weight for a new rule: the median of those above 0.
    pub fn median_weight(&self) -> f64 {
        let mut weights: Vec<f64> =
            self.rules.iter().map(|rule| rule.weight).filter(|&it| it > 0.0).collect();
        weights.sort_by(f64::total_cmp);
        weights[weights.len() / 2]
    }
}

impl Definition {
    /// A rule of this base's kind that has no conditions and says nothing.
    pub fn blank_rule(&self, id: &str) -> Rule {
        match self.gives_points() {
            true => Rule::with_points(id, Vec::new(), vec![Points::default(); self.classes.len()]),
            false => Rule::new(id, Vec::new(), vec![0.0; self.classes.len()], 1.0),
        }
    }

    /// An id for a new rule: `R` and a number above that of any such id in use.
    pub fn free_id(&self) -> String {
        let numbers = self.rules.iter().filter_map(|rule| rule.id.strip_prefix('R')?.parse::<u64>().ok());
        format!("R{}", u128::from(numbers.max().unwrap_or(0)) + 1)
    }
}

fn change_rule(
    base: &mut Definition,
    id: &str,
    change: impl FnOnce(&Definition, &mut Rule) -> Outcome,
) -> Outcome {
    let position = Names::rules(base).find(id)?;
    let (old, mut new) = (&base.rules[position], base.rules[position].clone());
    change(base, &mut new).map_err(|problem| format!("rule {id:?}: {problem}"))?;
    stale::drop_measurements(base, old, &mut new);
    if !new.conditions.is_empty() && !old.conditions.is_empty() {
        base.align_steps(&mut new.points);
    }
    base.rules[position] = new;
    Ok(())
}

fn require_classes(base: &Definition) -> Outcome {
    match base.outcome {
        crate::base::Outcome::Classes => Ok(()),
        _ => Err("a number or a grade takes no beliefs or weight; give points, an effect or a rate".into()),
    }
}

fn type_beliefs<'n>(
    base: &Definition,
    typed: &mut TypedBeliefs,
    beliefs: impl IntoIterator<Item = (&'n str, f64)>,
) -> Outcome {
    let classes = Names::classes(base);
    for (class, belief) in beliefs {
        typed.beliefs[classes.find(class)?] = Some(degree(belief)?);
    }
    Ok(())
}

/// Limits a rule's points to those at which, at a full match, its belief in a class is within these limits.
fn constrain_as_points(
    base: &Definition,
    rule: &mut Rule,
    class: usize,
    at_least: Option<f64>,
    at_most: Option<f64>,
) -> Outcome {
    if at_least == Some(1.0) || at_most == Some(0.0) {
        return Err("no points can rule a class out, so a limit cannot ask that; try 0.99 or 0.01".into());
    }
    let least = at_least.filter(|&it| it > 0.0).unwrap_or(f64::NEG_INFINITY);
    let limits = rule.typed_limits(class, least, at_most.filter(|&it| it < 1.0).unwrap_or(f64::INFINITY));
    points::constrain(
        base,
        rule,
        class,
        at_least.and(Some(limits.at_least)),
        at_most.and(Some(limits.at_most)),
    )
}

fn degree(number: f64) -> Outcome<f64> {
    if (0.0..=1.0).contains(&number) {
        Ok(number)
    } else {
        Err(format!("a belief must be from 0 to 1, not {number}"))
    }
}

/// The position of a class in which the rule may hold this belief.
fn allowed_belief(base: &Definition, rule: &Rule, class: &str, belief: f64) -> Outcome<usize> {
    let class = Names::classes(base).find(class)?;
    let (least, most) = rule.limits(class);
    if (least..=most).contains(&degree(belief)?) {
        Ok(class)
    } else {
        Err(format!("{}, not {belief}; change that constraint first", wording::constraint(base, rule, class)))
    }
}

/// The position among a rule's conditions of the one on an attribute.
fn mention(base: &Definition, rule: &Rule, attribute: &str) -> Outcome<usize> {
    let position = Names::attributes(base).find(attribute)?;
    let found = rule.conditions.iter().position(|condition| condition.attribute == position);
    found.ok_or_else(|| format!("it has no condition on {attribute:?}"))
}
