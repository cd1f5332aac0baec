//! What a definition must satisfy before its evidence is combined.

use std::collections::HashSet;

use super::tree::Tree;
use super::{Criterion, Definition, Error, Expert, Fault, Grade, Judgement, Opinion, Place, Result, limits};

/// Utilities, weights, costs and references stay within this, so that their sums and differences are finite.
pub(super) const LARGEST: f64 = 1e100;

pub(super) fn before_tree(definition: &Definition) -> Result<()> {
    let Definition { grades, criteria, alternatives, .. } = definition;
    limits::check_size(alternatives.len(), criteria.len(), grades.len())?;
    limits::check("sweeps", definition.sweeps.len(), limits::SWEEPS)?;
    if grades.len() < 2 {
        return Err(Error::new(Fault::Format, "an assessment needs at least two grades").at(Place::Grades));
    }
    check_names("grade", grades.iter().map(|grade| &grade.name), |_| Place::Grades)?;
    check_names("criterion", criteria.iter().map(|criterion| &criterion.name), |index| {
        Place::Criterion(index, "name")
    })?;
    check_names("alternative", alternatives.iter().map(|alternative| &alternative.name), Place::Alternative)?;
    check_experts(definition)?;
    match grades.iter().find(|grade| !(-LARGEST..=LARGEST).contains(&grade.utility)) {
        Some(grade) => {
            let problem =
                format!("the utility of {:?} must be a finite number, not {:?}", grade.name, grade.utility);
            Err(Error::new(Fault::Value, problem).at(Place::Utilities))
        }
        None => Ok(()),
    }
}

fn check_experts(definition: &Definition) -> Result<()> {
    let experts = &definition.experts;
    if experts.is_empty() {
        return Ok(());
    }
    limits::check_experts(experts.len())?;
    check_names("expert", experts.iter().map(|expert| &expert.name), Place::Expert)?;
    let criteria: HashSet<&str> = definition.criteria.iter().map(|it| it.name.as_str()).collect();
    let check = |expert: &Expert| {
        if Grade::find(&definition.grades, &expert.name).is_ok() {
            return Err(Error::new(Fault::Name, "a grade has the same name; give the expert another"));
        }
        if let Some(name) = expert.reliability_on.keys().find(|name| !criteria.contains(name.as_str())) {
            definition.criterion(name)?;
        }
        let mut reliabilities = expert.reliability.iter().chain(expert.reliability_on.values());
        reliabilities.try_for_each(|&value| check_range(Fault::Weight, "reliability", value, 1.0))
    };
    experts.iter().enumerate().try_for_each(|(index, expert)| {
        check(expert)
            .map_err(|error| error.of(format_args!("expert {:?}", expert.name)).at(Place::Expert(index)))
    })
}

/// Each opinion must be that of a listed expert, who gives no other on the same leaf.
fn check_opinions(definition: &Definition, opinions: &[Opinion]) -> Result<()> {
    for (index, Opinion { expert, .. }) in opinions.iter().enumerate() {
        definition.expert(expert)?;
        if opinions[..index].iter().any(|earlier| earlier.expert == *expert) {
            return Err(Error::new(Fault::Name, format!("{expert:?} gives more than one opinion")));
        }
    }
    Ok(())
}

fn check_names<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a String>,
    place: impl Fn(usize) -> Place,
) -> Result<()> {
    let mut seen = HashSet::new();
    for (index, name) in names.enumerate() {
        if name.trim().is_empty() {
            return Err(Error::new(Fault::Name, format!("{kind} {} has no name", index + 1)).at(place(index)));
        }
        if !seen.insert(name) {
            return Err(Error::new(Fault::Name, format!("the {kind} {name:?} appears more than once"))
                .at(place(index)));
        }
    }
    if seen.is_empty() {
        Err(Error::new(Fault::Format, format!("an assessment needs at least one {kind}")))
    } else {
        Ok(())
    }
}

pub(super) fn with_tree(definition: &Definition, tree: &Tree) -> Result<()> {
    let Definition { grades, criteria, alternatives, .. } = definition;
    for (index, criterion) in criteria.iter().enumerate() {
        if let Some((field, error)) = criterion_fault(definition, criterion, tree.is_leaf(index)) {
            return Err(error
                .of(format_args!("criterion {:?}", criterion.name))
                .at(Place::Criterion(index, field)));
        }
    }
    for (alternative, judged) in alternatives.iter().enumerate() {
        if judged.judgements.len() != criteria.len() {
            let problem =
                format!("{:?} needs a judgement for each of the {} criteria", judged.name, criteria.len());
            return Err(Error::new(Fault::Format, problem).at(Place::Alternative(alternative)));
        }
        for (criterion, judgement) in judged.judgements.iter().enumerate() {
            let checked = if tree.is_leaf(criterion) || *judgement == Judgement::Unknown {
                check_opinions(definition, judgement.opinions())
                    .and_then(|()| judgement.check(grades, &criteria[criterion]))
            } else {
                Err(Error::new(Fault::Tree, "a group's beliefs come from its members; judge those instead"))
            };
            checked.map_err(|error| {
                error
                    .of(definition.judgement_name(alternative, criterion))
                    .at(Place::Judgement { alternative, criterion })
            })?;
        }
    }
    Ok(())
}

/// Refuses a `value` of the quantity `what` that is not from 0 to `most`, which is 1 or [`LARGEST`].
pub(super) fn check_range(fault: Fault, what: &str, value: f64, most: f64) -> Result<()> {
    if (0.0..=most).contains(&value) {
        return Ok(());
    }
    let allowed = if most == LARGEST { "a finite number from 0 up" } else { "from 0 to 1" };
    Err(Error::new(fault, format!("the {what} must be {allowed}, not {value:?}")))
}

pub(super) fn largest_weight(definition: &Definition) -> f64 {
    if definition.normalise_weights { LARGEST } else { 1.0 }
}

fn criterion_fault(
    definition: &Definition,
    criterion: &Criterion,
    is_leaf: bool,
) -> Option<(&'static str, Error)> {
    for (field, fault, value, most) in [
        ("weight", Fault::Weight, Some(criterion.weight), largest_weight(definition)),
        ("reliability", Fault::Weight, criterion.reliability, 1.0),
        ("cost", Fault::Value, criterion.cost, LARGEST),
    ] {
        if let Some(Err(error)) = value.map(|value| check_range(fault, field, value, most)) {
            return Some((field, error));
        }
    }
    for (field, given) in [("cost", criterion.cost.is_some()), ("references", criterion.references.is_some())]
    {
        if given && !is_leaf {
            return Some((
                field,
                Error::new(
                    Fault::Tree,
                    format!("a group has no {field} of its own; give its members theirs"),
                ),
            ));
        }
    }
    let references = criterion.references.as_ref()?;
    let ordered = references.is_sorted_by(|left, right| left < right)
        || references.is_sorted_by(|left, right| left > right);
    let valid = references.len() == definition.grades.len()
        && ordered
        && references.iter().all(|value| value.abs() <= LARGEST);
    let problem =
        "there must be one finite reference value for each grade, and they must rise or fall throughout";
    (!valid).then(|| ("references", Error::new(Fault::Value, problem)))
}
