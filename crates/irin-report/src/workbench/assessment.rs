//! The workbench for an assessment: a form for each criterion, beside the results that they move.

use std::collections::HashMap;

use askama::Template;
use irin::Value;
use irin::wording::exact;
use irin_evidence::assessment::{
    self, AlternativeOutcome, Criterion, CriterionOutcome, Definition, Document, Edit, Expert, Judgement,
};
use irin_formats::{cell, parse_judgement};

use super::exchange::{DECIMAL, Outcome, Refusal, Reply, Request};
use super::history::History;
use super::session::Bench;
use crate::assessment::{
    beliefs, disagreement, first_witness, indented, questions, ranking, sources, title, weights, wording,
};
use crate::html::Html;
use crate::words::fixed;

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

/// The form for a criterion, or for one expert's opinion on it.
struct Row<'d> {
    position: usize,
    expert: Option<usize>,
    name: String,
    label: Html,
    /// The weight and the end of its slider. An opinion has none.
    weight: Option<(String, f64)>,
    reliability: String,
    /// The word before a judgement that is typed in one field, and its text.
    single: Option<(&'static str, String)>,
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
        let (results, glance) = (view.results(history), view.glance());
        Some(Html::of(&Page {
            definition: view.definition,
            chosen: view.chosen,
            rows: view.rows(),
            results,
            glance,
        }))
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
            let (criterion, expert) = (request.text("criterion"), request.text("expert"));
            history.push(
                document,
                Some(format!("{chosen} {criterion} {expert} {:?}", std::mem::discriminant(first))),
            );
        }
        // The forms stay as they are, since one of them is being typed in.
        let view = View::new(history, &request.page).ok_or_else(unknown)?;
        let reply = Reply::default().with("results", view.results(history)).with("glance", view.glance());
        let rows = view.rows().into_iter().enumerate();
        Ok(Some(rows.fold(reply, |reply, (place, row)| reply.with(format!("derived-{place}"), row.derived))))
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

    fn glance(&self) -> String {
        let [best, ..] = wording::summary(&self.outcome);
        best
    }

    fn results(&self, history: &History<Document>) -> Html {
        let saved = AssessmentBench::is_edited(history).then(|| history.saved().assessment().evaluate());
        let (outcome, alternative) = (&self.outcome, self.alternative());
        let [best, change, investigate] = wording::summary(outcome);
        Html::tag("p", "headline", best)
            + Html::tag("p", "outlook", format!("{change} {investigate}"))
            + Html::part("Ranking", ranking(outcome, saved.as_ref()))
            + first_witness(outcome)
            + questions(outcome)
            + disagreement(outcome)
            + weights(&outcome.sensitivity)
            + Html::part(
                format!("Where the ignorance of {} comes from", alternative.name),
                sources(alternative),
            )
            + Html::part("Beliefs", beliefs(outcome))
    }

    fn rows(&self) -> Vec<Row<'d>> {
        let definition = self.definition;
        let positions: HashMap<_, _> = definition.criteria.iter().map(|it| &it.name).zip(0..).collect();
        let mut heaviest = HashMap::new();
        for criterion in &definition.criteria {
            let most = heaviest.entry(&criterion.parent).or_insert(0.0);
            *most = if definition.normalise_weights { f64::max(*most, 4.0 * criterion.weight) } else { 1.0 };
        }
        let mut rows = Vec::new();
        for outcome in &self.alternative().criteria {
            let position: usize = positions[&outcome.name];
            let (criterion, judgement) =
                (&definition.criteria[position], &definition.alternatives[self.chosen].judgements[position]);
            let typed = Some(judgement).filter(|_| outcome.leaf && outcome.opinions.is_empty());
            let (single, beliefs) = typed.map(|it| fields(definition, criterion, it)).unwrap_or_default();
            rows.push(Row {
                position,
                expert: None,
                name: criterion.name.clone(),
                label: indented(outcome),
                weight: Some((exact(criterion.weight), heaviest[&criterion.parent])),
                reliability: criterion.reliability.map(exact).unwrap_or_default(),
                single,
                beliefs,
                derived: derived(if typed.is_some() { &[] } else { &outcome.beliefs }, outcome.ignorance),
            });
            let opinions = definition
                .experts
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, it, judgement.opinion_of(&it.name)?)));
            for ((expert, own, opinion), combined) in opinions.zip(&outcome.opinions) {
                let (single, beliefs) = fields(definition, criterion, opinion);
                let below =
                    CriterionOutcome { name: own.name.clone(), depth: outcome.depth + 1, ..outcome.clone() };
                rows.push(Row {
                    position,
                    expert: Some(expert),
                    name: format!("{} by {}", criterion.name, own.name),
                    label: indented(&below),
                    weight: None,
                    reliability: own.reliability_for(&criterion.name).map(exact).unwrap_or_default(),
                    single,
                    beliefs,
                    derived: derived(&[], combined.ignorance),
                });
            }
        }
        rows
    }
}

fn chosen(definition: &Definition, path: &str) -> Option<usize> {
    let position = if path == "/" { 0 } else { path.strip_prefix("/alternatives/")?.parse().ok()? };
    (position < definition.alternatives.len()).then_some(position)
}

/// What a row shows and nobody types: beliefs that are combined from others, and the ignorance.
fn derived(beliefs: &[f64], ignorance: f64) -> Html {
    let shares = beliefs.iter().chain([&ignorance]);
    shares.map(|&share| Html::tag("span", if share < 0.005 { "nil" } else { "" }, fixed(share, 2))).collect()
}

/// A judgement's one field, or else its field for each grade.
type Fields<'d> = (Option<(&'static str, String)>, Vec<(&'d str, String)>);

fn fields<'d>(definition: &'d Definition, criterion: &Criterion, judgement: &Judgement) -> Fields<'d> {
    let text = || wording::judgement(judgement, &definition.grades);
    match judgement {
        Judgement::Measurement { .. } => (Some(("measured", text())), Vec::new()),
        Judgement::Grades { .. } => (Some(("graded", text())), Vec::new()),
        Judgement::Unknown if criterion.references.is_some() => {
            (Some(("measured", String::new())), Vec::new())
        }
        _ => (None, belief_texts(definition, judgement)),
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

/// The edits by which a row's form differs from the definition.
fn edits(definition: &Definition, chosen: usize, request: &Request) -> Outcome<Vec<Edit>> {
    let (position, old) = request.item("criterion", &definition.criteria)?;
    let (criterion, alternative) = (|| old.name.clone(), || definition.alternatives[chosen].name.clone());
    let (known, mut edits) = (&definition.alternatives[chosen].judgements[position], Vec::new());
    let (reliability, value) = (request.optional("reliability")?, judgement(definition, old, request)?);
    if !request.text("expert").is_empty() {
        let (_, own @ Expert { name, .. }) = request.item("expert", &definition.experts)?;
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
