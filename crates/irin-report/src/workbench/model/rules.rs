//! The page of rules, and the forms that open over it.

use askama::Template;
use irin::base::Rule;
use irin::{RuleBase, wording};
use irin_formats::Sample;

use super::{Model, ModelBench, effect, points_form, push, rule_form};
use crate::html::Html;
use crate::model::{Cards, PointsPage, Subject, how_to_read};
use crate::workbench::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use crate::workbench::history::History;
use crate::workbench::text::key;

#[derive(Template)]
#[template(path = "workbench/rules.html")]
struct Page {
    how_to_read: String,
    /// The page of a base that gives points. Any other has a card for each rule.
    points: Option<Html>,
    rules: Vec<Html>,
    effect: Html,
    glance: String,
    can_retrain: bool,
    /// What the data said of each given rule, when the model was grown.
    verdicts: Vec<String>,
    /// Each fact that is declared of an attribute: its name and the fact.
    knowledge: Vec<(String, String)>,
    /// The key and the name of each attribute with a declared trend.
    trends: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "workbench/rule_actions.html")]
struct RuleActions<'r> {
    key: String,
    rule: &'r Rule,
}

#[derive(Template)]
#[template(path = "workbench/not_known_actions.html")]
struct NotKnownActions<'r> {
    key: String,
    name: &'r str,
}

fn actions(base: &RuleBase, subject: Subject) -> Html {
    match subject {
        Subject::Rule(position) => {
            let rule = &base.rules[position];
            Html::of(&RuleActions { key: key(&rule.id), rule })
        }
        Subject::NotKnown(position) => {
            let name = &base.attributes[position].name;
            Html::of(&NotKnownActions { key: key(name), name })
        }
    }
}

/// The position of the attribute whose points for "not known" a request is about, if it is about any.
fn not_known(base: &RuleBase, request: &Request) -> Outcome<Option<usize>> {
    let named = || request.named("attribute", &base.attributes, |it| &it.name).map(|(position, _)| position);
    request.has("attribute").then(named).transpose()
}

/// The base with the edits of whichever form is open, and what that form is about.
fn draft(model: &Model, sample: Option<&Sample>, request: &Request) -> Outcome<(RuleBase, Subject)> {
    match not_known(&model.base, request)? {
        Some(position) => {
            Ok((points_form::apply_not_known(&model.base, position, request)?, Subject::NotKnown(position)))
        }
        None => rule_form::apply(model, sample.map(Sample::table), request)
            .map(|(edited, position)| (edited, Subject::Rule(position))),
    }
}

impl ModelBench {
    /// What the edits since saving have done, in a sentence and as a panel.
    pub(super) fn effect(&self, history: &History<Model>) -> (String, Html) {
        effect::since_saving(&history.saved().base, &history.current().base, self.sample())
    }

    pub(super) fn rules_page(&self, history: &History<Model>) -> Html {
        let (base, sample) = (&history.current().base, self.sample());
        let (glance, effect) = self.effect(history);
        let points =
            PointsPage::new(base, sample).map(|page| page.whole(Some(&|subject| actions(base, subject))));
        let cards = || Cards::new(base, sample).all(|position, _| actions(base, Subject::Rule(position)));
        let trends = base
            .attributes
            .iter()
            .enumerate()
            .filter(|(at, it)| it.trend.is_some() && base.part_of(*at).is_none());
        Html::of(&Page {
            how_to_read: how_to_read(base, sample),
            rules: if points.is_some() { Vec::new() } else { cards() },
            points,
            effect,
            glance,
            verdicts: wording::reviews(base),
            knowledge: wording::knowledge(base)
                .into_iter()
                .map(|(name, fact)| (name.clone(), fact))
                .collect(),
            trends: trends.map(|(_, it)| (key(&it.name), it.name.clone())).collect(),
            can_retrain: sample.and_then(Sample::data).is_some(),
        })
    }

    /// One rule, or one attribute's "not known", without its controls.
    fn drawn(&self, base: &RuleBase, subject: Subject) -> Html {
        match (PointsPage::new(base, self.sample()), subject) {
            (Some(page), _) => page.part(subject),
            (None, Subject::Rule(position)) => {
                Cards::new(base, self.sample()).one(&base.rules[position], Html::default())
            }
            (None, Subject::NotKnown(_)) => Html::default(),
        }
    }

    pub(super) fn open(&self, base: &RuleBase, request: &Request) -> Outcome {
        let form = match not_known(base, request)? {
            Some(position) => {
                points_form::not_known_form(base, position, self.drawn(base, Subject::NotKnown(position)))
            }
            None => {
                let position = rule_form::position(base, request)?;
                let id = self.free_ids(base).next().unwrap_or_default();
                let preview = position.map(|position| self.drawn(base, Subject::Rule(position)));
                rule_form::form(base, (position, &rule_form::subject(base, position, &id)), preview.into())
            }
        };
        Ok(Reply::default().with("editor", form))
    }

    /// The edited rule as it would be drawn, and what it would do.
    pub(super) fn preview(&self, model: &Model, request: &Request) -> Outcome {
        let (draft, subject) = draft(model, self.sample(), request)?;
        let brief = effect::in_brief(&model.base, &draft, self.sample());
        Ok(Reply::default().with("preview", self.drawn(&draft, subject)).with("brief", brief))
    }

    pub(super) fn apply(&self, history: &mut History<Model>, request: &Request) -> Outcome {
        let (edited, subject) = draft(history.current(), self.sample(), request)?;
        let is_new = edited.rules.len() > history.current().base.rules.len();
        if is_new && !rule_form::concludes(&edited, request) {
            let what = if edited.gives_points() { "some points" } else { "a belief" };
            return Err(Refusal::new(format!("this rule would say nothing; give it {what}")));
        }
        let is_current = request.revision == history.revision();
        push(history, edited);
        let mut reply =
            if is_current { self.redraw_rule(history, request) } else { Reply::redrawing(Redraw::Page) };
        if let Subject::Rule(position) = subject {
            reply.focus = Some(format!("edit-{}", key(&history.current().base.rules[position].id)));
        }
        Ok(reply.with("editor", ""))
    }

    /// The parts of the page that a change to the request's rule touches. A large base is slow to lay out again.
    pub(super) fn redraw_rule(&self, history: &History<Model>, request: &Request) -> Reply {
        let base = &history.current().base;
        // A change to points can move a rule to another group, and changes the scale.
        let (Ok(Some(position)), false) = (rule_form::position(base, request), base.gives_points()) else {
            return Reply::redrawing(Redraw::Page);
        };
        let card = Cards::new(base, self.sample())
            .one(&base.rules[position], actions(base, Subject::Rule(position)));
        let (glance, effect) = self.effect(history);
        let reply = Reply::redrawing(Redraw::Toolbar).with(format!("rule-{position}"), card);
        reply.with("effect", effect).with("glance", glance)
    }
}
