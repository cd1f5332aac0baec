//! The edits that one criterion's form asks for.

use irin::Value;
use irin_evidence::assessment::{Criterion, Definition, Document, Edit, Expert, Judgement};
use irin_formats::{cell, parse_judgement};

use crate::workbench::exchange::{DECIMAL, Outcome, Refusal, Request};

/// The document with the changes in a row's form, if it has any.
pub(super) fn edited(document: &Document, chosen: usize, request: &Request) -> Outcome<Option<Document>> {
    let (edits, mut document) =
        (edits(document.assessment().definition(), chosen, request)?, document.clone());
    let refuse = |error| Refusal::of(request.text("changed"), error);
    edits.iter().try_for_each(|edit| document.edit(edit)).map_err(refuse)?;
    Ok((!edits.is_empty()).then_some(document))
}

/// The edits by which a row's form differs from the definition.
fn edits(definition: &Definition, chosen: usize, request: &Request) -> Outcome<Vec<Edit>> {
    let (position, old) = request.named("criterion", &definition.criteria, |it| &it.name)?;
    let (criterion, alternative) = (|| old.name.clone(), || definition.alternatives[chosen].name.clone());
    let (known, mut edits) = (&definition.alternatives[chosen].judgements[position], Vec::new());
    let (reliability, value) = (request.optional("reliability")?, judgement(definition, old, request)?);
    if request.has("expert") {
        let (_, own @ Expert { name, .. }) = request.named("expert", &definition.experts, |it| &it.name)?;
        if reliability != own.reliability_for(&old.name) {
            edits.push(Edit::ExpertReliability {
                expert: name.clone(),
                criterion: Some(criterion()),
                value: reliability,
            });
        }
        if Some(&value) != known.opinion_of(name) {
            edits.push(Edit::Opinion {
                alternative: alternative(),
                criterion: criterion(),
                expert: name.clone(),
                value,
            });
        }
        return Ok(edits);
    }
    let weight = request.number("weight")?;
    if weight != old.weight {
        edits.push(Edit::Weight { criterion: criterion(), value: weight });
    }
    if reliability != old.reliability {
        edits.push(Edit::Reliability { criterion: criterion(), value: reliability });
    }
    if value != *known && known.opinions().is_empty() {
        edits.push(Edit::Judgement { alternative: alternative(), criterion: criterion(), value });
    }
    Ok(edits)
}

fn judgement(definition: &Definition, criterion: &Criterion, request: &Request) -> Outcome<Judgement> {
    let single = request.text("measurement");
    if !single.is_empty() {
        let judgement = parse_judgement(single, &definition.grades, criterion.references.is_some(), DECIMAL);
        return judgement.map_err(|problem| Refusal::of("measurement", problem));
    }
    let beliefs = (0..definition.grades.len())
        .map(|grade| Ok(ends(request, &format!("belief-{grade}"))?.unwrap_or_default()));
    let (lower, upper): (Vec<f64>, Vec<f64>) = beliefs.collect::<Outcome<_>>()?;
    let blank = lower.iter().chain(&upper).all(|&end| end == 0.0);
    Ok(if blank { Judgement::Unknown } else { Judgement::Beliefs { lower, upper } })
}

/// The ends of the number or the interval in a field, unless it is blank.
fn ends(request: &Request, field: &str) -> Outcome<Option<(f64, f64)>> {
    match cell::parse(request.text(field), DECIMAL).map_err(|error| Refusal::of(field, error))? {
        Value::Missing => Ok(None),
        Value::Number(number) => Ok(Some((number, number))),
        Value::Interval(lower, upper) => Ok(Some((lower, upper))),
        _ => Err(Refusal::of(
            field,
            format!("{:?} is not a number or a range such as 0.2 to 0.4", request.text(field)),
        )),
    }
}
