//! The workbench for an assessment: a form for each criterion, beside the results that they move.

mod form;

use std::collections::HashMap;

use askama::Template;
use irin::wording::exact;
use irin_evidence::assessment::{
    self, AlternativeOutcome, Criterion, CriterionOutcome, Definition, Document, Judgement,
};

use super::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use super::history::History;
use super::session::Bench;
use super::text::key;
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
    criterion: String,
    expert: Option<String>,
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

    fn title(document: &Document) -> String {
        title(document.assessment().definition())
    }

    fn is_edited(history: &History<Document>) -> bool {
        history.current().assessment().definition() != history.saved().assessment().definition()
    }

    fn text(document: &Document) -> Outcome<String> {
        Ok(document.text().into())
    }

    fn parse(text: &str) -> Outcome<Document> {
        Ok(Document::parse(text)?)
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

    fn act(&self, history: &mut History<Document>, action: &str, request: &Request) -> Outcome {
        let chosen = chosen(history.current().assessment().definition(), &request.page);
        let chosen = chosen.filter(|_| action == "criterion").ok_or_else(Refusal::unknown_action)?;
        let field = request.text("changed");
        let subject = format!("{chosen} {} {} {field}", request.text("criterion"), request.text("expert"));
        let mut reply = Reply::redrawing(Redraw::Toolbar);
        match form::edited(history.current(), chosen, request) {
            Ok(Some(document)) => history.push(document, Some(subject)),
            Ok(None) => {}
            // The keystrokes on the way to a value that is refused, such as 1,04 before 1,040, were never meant.
            Err(refusal) => {
                history.abandon(&subject);
                reply = reply.refusing(refusal);
            }
        }
        // The forms stay as they are, since one of them is being typed in.
        let view = View::new(history, &request.page).ok_or_else(Refusal::unknown_action)?;
        let reply = reply.with("results", view.results(history)).with("glance", view.glance());
        let rows = view.rows().into_iter().enumerate();
        Ok(rows.fold(reply, |reply, (place, row)| reply.with(format!("derived-{place}"), row.derived)))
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
                criterion: key(&criterion.name),
                expert: None,
                name: criterion.name.clone(),
                label: indented(outcome),
                weight: Some((exact(criterion.weight), heaviest[&criterion.parent])),
                reliability: criterion.reliability.map(exact).unwrap_or_default(),
                single,
                beliefs,
                derived: derived(if typed.is_some() { &[] } else { &outcome.beliefs }, outcome.ignorance),
            });
            let opinions =
                definition.experts.iter().filter_map(|it| Some((it, judgement.opinion_of(&it.name)?)));
            for ((own, opinion), combined) in opinions.zip(&outcome.opinions) {
                let (single, beliefs) = fields(definition, criterion, opinion);
                let below =
                    CriterionOutcome { name: own.name.clone(), depth: outcome.depth + 1, ..outcome.clone() };
                rows.push(Row {
                    criterion: key(&criterion.name),
                    expert: Some(key(&own.name)),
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
