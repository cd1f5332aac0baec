//! A base to grow from: how its rules are read as points, and how they join the learned ones.

use std::collections::HashSet;

use super::cases::Cases;
use super::search::grade_probabilities;
use super::target::{Numbers, Target};
use super::whole::Units;
use crate::base::{
    Activation, Condition, DOUBLING, Definition, Domain, NATS_PER_POINT, Outcome, Points, Rule, Test,
};
use crate::edit::tidy;
use crate::infer::argmax;
use crate::learn::rounding::to_two_digits;
use crate::table::middle;
use crate::wording::{self, nearest};
use crate::{Error, Result};

/// No points can make a class certain, so a stated belief is mixed with this much of the classes' shares.
const SMOOTHING: f64 = 0.1;

/// A base's rules, with their conditions on the attributes of the definition that is being learned.
pub struct Start<'a> {
    original: &'a Definition,
    conditions: Vec<Vec<Condition>>,
}

impl<'a> Start<'a> {
    /// Gives `base` what the original says of its attributes and classes.
    pub fn new(original: &'a Definition, base: &mut Definition) -> Result<Self> {
        for (class, own) in base
            .classes
            .iter_mut()
            .filter_map(|it| Some((original.classes.iter().find(|own| own.name == it.name)?, it)))
        {
            own.utility = class.utility;
        }
        if base.utilities().is_none() || base.quantity().is_some() {
            base.classes.iter_mut().for_each(|class| class.utility = None);
        }
        for own in &mut base.attributes {
            let Some(given) = original.attributes.iter().find(|it| it.name == own.name) else { continue };
            own.cost = given.cost;
            if let (Domain::Numeric { levels, .. }, Domain::Numeric { levels: named, .. }) =
                (&mut own.domain, &given.domain)
            {
                levels.clone_from(named);
            }
        }
        let mut moved =
            |rule: &Rule| rule.conditions.iter().map(|it| move_condition(original, it, base)).collect();
        Ok(Self { original, conditions: original.rules.iter().map(&mut moved).collect::<Result<_>>()? })
    }

    /// Whether the rules already give points of the kind that is being learned.
    fn is_native(&self, base: &Definition) -> bool {
        self.original.gives_points()
            && std::mem::discriminant(&self.original.outcome) == std::mem::discriminant(&base.outcome)
    }

    /// What a rule said, if it had to be turned into points.
    pub fn given_as(&self, base: &Definition, rule: usize) -> String {
        if self.is_native(base) {
            String::new()
        } else {
            wording::conclusion(self.original, &self.original.rules[rule])
        }
    }

    /// The rules, with points for this form of the target.
    pub fn rules(&self, base: &Definition, cases: &Cases, target: &Target) -> Result<Vec<Rule>> {
        let place = |name: &str| base.classes.iter().position(|it| it.name == name);
        let places: Vec<Option<usize>> =
            self.original.classes.iter().map(|class| place(&class.name)).collect();
        if let (Some(class), None) = (places.iter().position(Option::is_none), base.quantity()) {
            let name = &self.original.classes[class].name;
            return Err(Error::data(format!("the model's class {name:?} is not among the declared grades")));
        }
        let places: Vec<usize> = places.into_iter().map(|place| place.unwrap_or(0)).collect();
        let convert = |(old, conditions): (&Rule, &Vec<Condition>)| {
            let mut rule = Rule { conditions: conditions.clone(), ..old.clone() };
            if self.original.activation == Activation::Absolute {
                rule.convert_to_points()
                    .map_err(|problem| Error::data(format!("rule {:?}: {problem}", old.id)))?;
            }
            let same_kind =
                self.is_native(base) || (base.outcome == Outcome::Classes && !rule.points.is_empty());
            if same_kind {
                let points = std::mem::replace(&mut rule.points, vec![Points::default(); base.classes.len()]);
                places.iter().zip(points).for_each(|(&place, points)| rule.points[place] = points);
                rule.constraints.iter_mut().for_each(|limit| limit.class = places[limit.class]);
                rule.stated.iter_mut().for_each(|stated| stated.class = places[stated.class]);
            } else {
                let points = match target.numbers() {
                    Some(numbers) => base.points_for(self.shift(&rule, cases, numbers)),
                    None => tilt(base, &places, &rule),
                };
                // A limit on a belief has no exact form in points, and is kept by keeping the rule as it is.
                let locked = rule.locked || !rule.constraints.is_empty();
                rule =
                    Rule { locked, note: rule.note, ..Rule::with_points(rule.id, rule.conditions, points) };
            }
            base.positive.into_iter().for_each(|class| rule.restate_for(class));
            Ok(rule)
        };
        self.original.rules.iter().zip(&self.conditions).map(convert).collect()
    }

    /// The points that move a number from its mean to what a rule expects of it.
    fn shift(&self, rule: &Rule, cases: &Cases, numbers: &Numbers) -> Points {
        let utilities = self.original.utilities().unwrap_or_default();
        let weighted = cases.rows.iter().zip(&numbers.ends).map(|(row, &ends)| row.weight * middle(ends));
        let mean = weighted.sum::<f64>() / cases.total_weight();
        let expected = if rule.points.is_empty() {
            rule.belief.iter().zip(&utilities).map(|(belief, utility)| belief * utility).sum::<f64>()
                + rule.ignorance() * mean
        } else {
            let even = vec![1.0 / utilities.len() as f64; utilities.len()];
            let moved = updated(&even, rule.points.iter().map(|it| it.value));
            mean + moved
                .iter()
                .zip(&even)
                .zip(&utilities)
                .map(|((new, old), utility)| (new - old) * utility)
                .sum::<f64>()
        };
        let scale = numbers.quantity.scale;
        let expected =
            if numbers.quantity.never_below.is_some() { expected.max(SMOOTHING * mean) } else { expected };
        let points = (scale.total(expected) - scale.total(mean)) * f64::from(rule.weight > 0.0);
        Points::exactly(to_two_digits(points))
    }
}

/// Shares after each has gained some points.
fn updated(shares: &[f64], points: impl Iterator<Item = f64>) -> Vec<f64> {
    let logs: Vec<f64> =
        shares.iter().zip(points).map(|(share, points)| share.ln() + points * NATS_PER_POINT).collect();
    let mut moved = vec![0.0; shares.len()];
    grade_probabilities(&logs, 0.0, &mut moved);
    moved
}

/// The points that move the classes or grades from their shares to what a rule expects of them. `places` gives the
/// position of each of the rule's classes.
fn tilt(base: &Definition, places: &[usize], rule: &Rule) -> Vec<Points> {
    let shares: Vec<f64> = base.classes.iter().map(|class| class.share.unwrap_or(0.0).max(1e-3)).collect();
    let mut stated = vec![0.0; shares.len()];
    let expected = if rule.points.is_empty() {
        places.iter().zip(&rule.belief).for_each(|(&place, &belief)| stated[place] = belief);
        let kept = (1.0 - SMOOTHING) * f64::from(rule.weight > 0.0);
        let rest = 1.0 - kept * (1.0 - rule.ignorance());
        stated.iter().zip(&shares).map(|(belief, share)| kept * belief + rest * share).collect()
    } else {
        places.iter().zip(&rule.points).for_each(|(&place, points)| stated[place] = points.value);
        updated(&shares, stated.into_iter())
    };
    if !base.has_grades() {
        let points = |(expected, share): (&f64, &f64)| {
            Points::exactly((DOUBLING * (expected / share).log2()).round() + 0.0)
        };
        return expected.iter().zip(&shares).map(points).collect();
    }
    let mean =
        |shares: &[f64]| shares.iter().enumerate().map(|(grade, share)| grade as f64 * share).sum::<f64>();
    let nearness = |step: i32| {
        -(mean(&updated(&shares, (0..).map(|grade| f64::from(grade * step)))) - mean(&expected)).abs()
    };
    let steps: Vec<i32> = (-60..=60).collect();
    let best = steps[argmax(&steps.iter().map(|&step| nearness(step)).collect::<Vec<_>>())];
    base.points_for(Points::exactly(best.into()))
}

/// A condition of `original`, on the attribute of `base` that has the same name. A likeness becomes its strongest level.
fn move_condition(original: &Definition, condition: &Condition, base: &mut Definition) -> Result<Condition> {
    let given = &original.attributes[condition.attribute];
    let position = base.attributes.iter().position(|it| it.name == given.name).ok_or_else(|| {
        let nearest = nearest(&given.name, base.attributes.iter().map(|it| &it.name)).map(Into::into);
        Error::MissingColumn { name: given.name.clone(), nearest }
    })?;
    let is_numeric = matches!(given.domain, Domain::Numeric { .. });
    let test = match &condition.test {
        Test::Likeness { upper, .. } if is_numeric => Test::Level(argmax(upper)),
        Test::Likeness { upper, .. } => Test::Categories(vec![argmax(upper)]),
        test => test.clone(),
    };
    let test = match (test, &mut base.attributes[position].domain) {
        (Test::Categories(members), Domain::Categorical { categories, shares }) => {
            let mut place = |&member: &usize| {
                let name = given.level_names()[member];
                categories.iter().position(|it| it == name).unwrap_or_else(|| {
                    categories.push(name.into());
                    shares.push(0.0);
                    categories.len() - 1
                })
            };
            let mut members: Vec<usize> = members.iter().map(&mut place).collect();
            members.sort_unstable();
            Test::Categories(members)
        }
        (test, Domain::Numeric { .. }) if is_numeric => test,
        _ => {
            let (wanted, found) =
                if is_numeric { ("numbers", "categories") } else { ("categories", "numbers") };
            return Err(Error::data(format!(
                "the model's {:?} takes {wanted}, but that column holds {found}",
                given.name
            )));
        }
    };
    Ok(Condition::new(position, test))
}

/// Puts given rules after a base's learned start and before its other rules. Given rules with no conditions are
/// replaced by that start, unless they are locked or constrained: then the start makes up the difference.
pub fn merge(base: &mut Definition, given: Vec<Rule>, units: Units) {
    if given.is_empty() {
        return;
    }
    let is_kept = |rule: &Rule| !rule.conditions.is_empty() || rule.locked || !rule.constraints.is_empty();
    let (kept, replaced): (Vec<Rule>, Vec<Rule>) = given.into_iter().partition(is_kept);
    let mut learned = std::mem::replace(&mut base.rules, kept.clone());
    for attribute in 0..base.attributes.len() {
        let usual = base.usual_points(attribute);
        let Some(mut own) = base.attributes[attribute].not_known.take() else { continue };
        own.points
            .iter_mut()
            .zip(usual)
            .for_each(|(it, more)| *it = it.moved_to(units.round(it.value + more)));
        if base.has_grades() {
            own.points = base.points_for(own.points[1]);
        }
        base.attributes[attribute].not_known = Some(own);
    }
    for rule in kept.iter().filter(|rule| rule.conditions.is_empty()) {
        let each = learned[0].points.iter_mut().zip(&rule.points);
        each.for_each(|(own, given)| *own = own.moved_to(tidy(own.value - given.value)));
    }
    let taken: HashSet<&str> = kept.iter().chain(&replaced).map(|rule| rule.id.as_str()).collect();
    let mut ids = (1..).map(|number| format!("R{number}")).filter(|id| !taken.contains(id.as_str()));
    match replaced.first() {
        Some(Rule { id, note, .. }) => (learned[0].id, learned[0].note) = (id.clone(), note.clone()),
        None if taken.contains(learned[0].id.as_str()) => learned[0].id = ids.next().unwrap_or_default(),
        None => {}
    }
    learned[1..].iter_mut().zip(ids).for_each(|(rule, id)| rule.id = id);
    learned.splice(1..1, kept);
    base.rules = learned;
}
