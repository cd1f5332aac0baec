//! The workbench for an assessment: a form for each criterion, beside the results that they move.

use std::collections::HashMap;

use askama::Template;
use irin::Value;
use irin::wording::exact;
use irin_evidence::assessment::{
    self, AlternativeOutcome, Criterion, CriterionOutcome, Definition, Document, Edit, Judgement,
};
use irin_formats::cell;

use super::exchange::{DECIMAL, Outcome, Refusal, Reply, Request};
use super::history::History;
use super::session::Bench;
use crate::assessment::{beliefs, headline, indented, ranking, sources, title};
use crate::html::Html;
use crate::words::{fixed, typed};

pub(super) struct AssessmentBench;

#[derive(Template)]
#[template(path = "workbench/assessment.html")]
struct Page<'d> {
    definition: &'d Definition,
    chosen: usize,
    rows: Vec<Row<'d>>,
    results: Html,
    glance: String,
}

struct Row<'d> {
    position: usize,
    name: &'d str,
    label: Html,
    weight: String,
    /// The end of the weight's slider.
    heaviest: f64,
    reliability: String,
    /// Blank and empty for a group.
    measurement: Option<String>,
    beliefs: Vec<(&'d str, String)>,
    derived: Html,
}

impl Bench for AssessmentBench {
    type Document = Document;

    const TABS: &[(&str, &str)] = &[];

    fn title(document: &Document) -> String {
        title(document.assessment().definition())
    }

    fn is_edited(history: &History<Document>) -> bool {
        history.current().assessment().definition() != history.saved().assessment().definition()
    }

    fn text(document: &Document, _original: Option<&str>) -> Outcome<String> {
        Ok(document.text().into())
    }

    fn page(&self, history: &History<Document>, path: &str) -> Option<Html> {
        let view = View::new(history, path)?;
        let (definition, outcome) = (view.definition, view.alternative());
        let positions: HashMap<_, _> = definition.criteria.iter().map(|it| &it.name).zip(0..).collect();
        let mut heaviest = HashMap::new();
        for criterion in &definition.criteria {
            let most = heaviest.entry(&criterion.parent).or_insert(0.0);
            *most = if definition.normalise_weights { f64::max(*most, 4.0 * criterion.weight) } else { 1.0 };
        }
        let rows = outcome.criteria.iter().map(|outcome| {
            let position: usize = positions[&outcome.name];
            let criterion = &definition.criteria[position];
            let judgement = outcome.leaf.then(|| &definition.alternatives[view.chosen].judgements[position]);
            let measurement = judgement.and_then(|it| measurement_text(criterion, it));
            let beliefs = judgement.filter(|_| measurement.is_none()).map(|it| belief_texts(definition, it));
            Row {
                position,
                name: &criterion.name,
                label: indented(outcome),
                weight: exact(criterion.weight),
                heaviest: heaviest[&criterion.parent],
                reliability: criterion.reliability.map(exact).unwrap_or_default(),
                measurement,
                beliefs: beliefs.unwrap_or_default(),
                derived: derived(outcome),
            }
        });
        let (results, glance) = (view.results(history), headline(&view.outcome));
        Some(Html::of(&Page { definition, chosen: view.chosen, rows: rows.collect(), results, glance }))
    }

    fn act(
        &self,
        history: &mut History<Document>,
        action: &str,
        request: &Request,
    ) -> Outcome<Option<Reply>> {
        let unknown = || Refusal::new("there is no such action");
        let chosen = chosen(history.current().assessment().definition(), &request.page);
        let chosen = chosen.filter(|_| action == "criterion").ok_or_else(unknown)?;
        let edits = edits(history.current().assessment().definition(), chosen, request)?;
        if let Some(first) = edits.first() {
            let mut document = history.current().clone();
            edits.iter().try_for_each(|edit| document.edit(edit))?;
            let subject =
                format!("{chosen} {} {:?}", request.text("criterion"), std::mem::discriminant(first));
            history.push(document, Some(subject));
        }
        // The forms stay as they are, since one of them is being typed in.
        let view = View::new(history, &request.page).ok_or_else(unknown)?;
        let reply =
            Reply::default().with("results", view.results(history)).with("glance", headline(&view.outcome));
        let rows = view.alternative().criteria.iter().enumerate();
        Ok(Some(rows.fold(reply, |reply, (row, it)| reply.with(format!("derived-{row}"), derived(it)))))
    }
}

/// The results as they stand, and the alternative whose judgements are shown.
struct View<'d> {
    definition: &'d Definition,
    outcome: assessment::Outcome,
    chosen: usize,
}

impl<'d> View<'d> {
    fn new(history: &'d History<Document>, path: &str) -> Option<Self> {
        let assessment = history.current().assessment();
        let definition = assessment.definition();
        Some(Self { definition, chosen: chosen(definition, path)?, outcome: assessment.evaluate() })
    }

    fn alternative(&self) -> &AlternativeOutcome {
        let name = &self.definition.alternatives[self.chosen].name;
        self.outcome
            .alternatives
            .iter()
            .find(|it| it.name == *name)
            .expect("every alternative has an outcome")
    }

    fn results(&self, history: &History<Document>) -> Html {
        let saved = AssessmentBench::is_edited(history).then(|| history.saved().assessment().evaluate());
        let alternative = self.alternative();
        Html::tag("p", "headline", headline(&self.outcome))
            + Html::part("Ranking", ranking(&self.outcome, saved.as_ref()))
            + Html::part(
                format!("Where the ignorance of {} comes from", alternative.name),
                sources(alternative),
            )
            + Html::part("Beliefs", beliefs(&self.outcome))
    }
}

fn chosen(definition: &Definition, path: &str) -> Option<usize> {
    let position = if path == "/" { 0 } else { path.strip_prefix("/alternatives/")?.parse().ok()? };
    (position < definition.alternatives.len()).then_some(position)
}

/// What a row shows and nobody types: a group's beliefs, and any criterion's ignorance.
fn derived(criterion: &CriterionOutcome) -> Html {
    let shares = criterion.beliefs.iter().filter(|_| !criterion.leaf).chain([&criterion.ignorance]);
    shares.map(|&share| Html::tag("span", if share < 0.005 { "nil" } else { "" }, fixed(share, 2))).collect()
}

/// The text of a leaf that is judged by measuring it.
fn measurement_text(criterion: &Criterion, judgement: &Judgement) -> Option<String> {
    match *judgement {
        Judgement::Measurement { lower, upper } => Some(typed(&Value::between(lower, upper))),
        Judgement::Unknown => criterion.references.as_ref().map(|_| String::new()),
        Judgement::Beliefs { .. } => None,
    }
}

fn belief_texts<'d>(definition: &'d Definition, judgement: &Judgement) -> Vec<(&'d str, String)> {
    let text = |grade: usize| match judgement {
        Judgement::Beliefs { lower, upper } if lower[grade] < upper[grade] => {
            format!("{}–{}", exact(lower[grade]), exact(upper[grade]))
        }
        Judgement::Beliefs { upper, .. } if upper[grade] > 0.0 => exact(upper[grade]),
        _ => String::new(),
    };
    definition.grades.iter().enumerate().map(|(grade, own)| (own.name.as_str(), text(grade))).collect()
}

/// The edits by which a criterion's form differs from the definition.
fn edits(definition: &Definition, chosen: usize, request: &Request) -> Outcome<Vec<Edit>> {
    let (position, old) = request.item("criterion", &definition.criteria)?;
    let (criterion, alternative) = (|| old.name.clone(), &definition.alternatives[chosen]);
    let (weight, reliability) = (request.number("weight")?, request.optional("reliability")?);
    let mut edits = Vec::new();
    if weight != old.weight {
        edits.push(Edit::Weight { criterion: criterion(), value: weight });
    }
    if reliability != old.reliability {
        edits.push(Edit::Reliability { criterion: criterion(), value: reliability });
    }
    let value = judgement(definition, request)?;
    if value != alternative.judgements[position] {
        edits.push(Edit::Judgement { alternative: alternative.name.clone(), criterion: criterion(), value });
    }
    Ok(edits)
}

fn judgement(definition: &Definition, request: &Request) -> Outcome<Judgement> {
    if let Some((lower, upper)) = ends(request, "measurement")? {
        return Ok(Judgement::Measurement { lower, upper });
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
