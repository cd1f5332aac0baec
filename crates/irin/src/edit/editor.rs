//! The editing operations.

use super::{Names, Threshold};
use crate::base::{Combination, Constraint, Rule, SUM_TOLERANCE, Test};
use crate::model_file::condition_from_text;
use crate::{Definition, Error, Result, RuleBase, wording};

/// What is wrong with an edit.
type Outcome<T = ()> = Result<T, String>;

/// A copy of a base that is being changed. Rules, classes and attributes are given by name.
///
/// The changes chain, and [`apply`](Self::apply) reports the first that failed. A lock holds a rule against
/// training, not against these. A rule loses its support figures when a change makes them untrue.
#[derive(Debug, Clone)]
#[must_use = "edits take effect in the base that `apply` returns"]
pub struct Editor {
    draft: Result<Definition>,
}

impl RuleBase {
    /// Starts editing a copy of this base.
    pub fn edit(&self) -> Editor {
        Editor { draft: Ok(self.definition().clone()) }
    }
}

impl Editor {
    /// Checks the changed base and returns it.
    ///
    /// # Errors
    /// [`Error::Edit`] for an unknown name or a change that cannot be made, and the errors of
    /// [`RuleBase::new`].
    pub fn apply(self) -> Result<RuleBase> {
        RuleBase::new(self.draft?)
    }

    /// Sets a rule's belief in one class. Its other beliefs and its ignorance share what is left in their
    /// old proportions, within its constraints, and each interval moves with its belief.
    pub fn belief(self, rule: &str, class: &str, belief: f64) -> Self {
        self.some_beliefs(rule, [(class, belief)])
    }

    /// As [`belief`](Self::belief) for several classes at once, so that none of them gives way to another.
    pub fn some_beliefs<'n>(self, rule: &str, beliefs: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
        self.rule(rule, |base, rule| {
            let allowed = |(class, belief)| Ok((allowed_belief(base, rule, class, belief)?, belief));
            let beliefs = beliefs.into_iter().map(allowed).collect::<Outcome<Vec<_>>>()?;
            rule.set_beliefs(&beliefs, base.combination)
        })
    }

    /// Replaces all of a rule's beliefs, and their intervals, with exact ones. Classes left out get 0.
    pub fn beliefs<'n>(self, rule: &str, beliefs: impl IntoIterator<Item = (&'n str, f64)>) -> Self {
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
        self.rule(rule, |base, rule| {
            let class = Names::classes(base).find(class)?;
            (rule.lower[class], rule.upper[class]) = (degree(lower)?, degree(upper)?);
            if base.combination == Combination::Ends {
                rule.centre_belief();
            }
            Ok(())
        })
    }

    /// Limits a rule's belief in one class, for now and in later training, in place of any earlier limits
    /// on it. If the limits do not hold yet the belief moves to the nearer, as by [`belief`](Self::belief).
    /// Limits of 0 and 1 remove the constraint.
    pub fn constrain(self, rule: &str, class: &str, at_least: f64, at_most: f64) -> Self {
        self.rule(rule, |base, rule| {
            let class = Names::classes(base).find(class)?;
            rule.constraints.retain(|limit| limit.class != class);
            if (degree(at_least)?, degree(at_most)?) != (0.0, 1.0) {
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
        self.set(rule, |rule| rule.weight = weight)
    }

    /// Sets how far a rule is trusted, or with `None` returns it to its base's default.
    pub fn reliability(self, rule: &str, reliability: impl Into<Option<f64>>) -> Self {
        self.set(rule, |rule| rule.reliability = reliability.into())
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
        let added = self.change(|base| {
            if base.rules.iter().any(|rule| rule.id == id) {
                return Err(format!("there is already a rule {id:?}; {} is free", base.free_id()));
            }
            base.rules.push(Rule::new(id, Vec::new(), vec![0.0; base.classes.len()], weight));
            Ok(())
        });
        let conditioned =
            conditions.into_iter().fold(added, |editor, (name, text)| editor.condition(id, name, text));
        conditioned.beliefs(id, beliefs)
    }

    /// Removes a rule. The others keep their ids.
    pub fn remove(self, rule: &str) -> Self {
        self.change(|base| Names::rules(base).find(rule).map(|position| drop(base.rules.remove(position))))
    }

    /// Sets an attribute's weight, for every rule that does not override it.
    pub fn attribute_weight(self, attribute: &str, weight: f64) -> Self {
        self.change(|base| {
            Names::attributes(base).find(attribute).map(|at| base.attributes[at].weight = weight)
        })
    }

    fn change(self, change: impl FnOnce(&mut Definition) -> Outcome) -> Self {
        let changed = |mut base| change(&mut base).map(|()| base).map_err(|problem| Error::Edit { problem });
        Self { draft: self.draft.and_then(changed) }
    }

    fn rule(self, id: &str, change: impl FnOnce(&Definition, &mut Rule) -> Outcome) -> Self {
        self.change(|base| {
            let position = Names::rules(base).find(id)?;
            let (old, mut new) = (&base.rules[position], base.rules[position].clone());
            change(base, &mut new).map_err(|problem| format!("rule {id:?}: {problem}"))?;
            if new.conditions != old.conditions || new.leading_class() != old.leading_class() {
                new.support = None;
            }
            base.rules[position] = new;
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
    /// An id for a new rule: `R` and a number above that of any such id in use.
    pub fn free_id(&self) -> String {
        let numbers = self.rules.iter().filter_map(|rule| rule.id.strip_prefix('R')?.parse::<u64>().ok());
        format!("R{}", u128::from(numbers.max().unwrap_or(0)) + 1)
    }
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
