//! The workbench for a model: one page to try a case, and one to edit the rules.

use askama::Template;
use irin::base::Rule;
use irin::learn::Retrain;
use irin::{Learner, RuleBase};
use irin_formats::Sample;

use super::case::Case;
use super::exchange::{Outcome, Refusal, Reply, Request};
use super::history::History;
use super::session::Bench;
use super::{effect, points_form, rule_form};
use crate::html::Html;
use crate::model::{self, Cards, PointsPage, Subject};

pub(super) struct ModelBench {
    sample: Option<Sample>,
    /// What was last typed, so that it is still there after a visit to the rules.
    case: Case,
}

#[derive(Template)]
#[template(path = "workbench/rules.html")]
struct RulesPage {
    how_to_read: String,
    /// The page of a base that gives points. Any other has a card for each rule.
    points: Option<Html>,
    rules: Vec<Html>,
    effect: Html,
    glance: String,
    can_retrain: bool,
}

#[derive(Template)]
#[template(path = "workbench/rule_actions.html")]
struct RuleActions<'r> {
    position: usize,
    rule: &'r Rule,
}

#[derive(Template)]
#[template(path = "workbench/not_known_actions.html")]
struct NotKnownActions<'r> {
    position: usize,
    name: &'r str,
}

fn actions(base: &RuleBase, subject: Subject) -> Html {
    match subject {
        Subject::Rule(position) => Html::of(&RuleActions { position, rule: &base.rules[position] }),
        Subject::NotKnown(position) => {
            Html::of(&NotKnownActions { position, name: &base.attributes[position].name })
        }
    }
}

/// The position of the attribute whose points for "not known" a request is about, if it is about any.
fn not_known(base: &RuleBase, request: &Request) -> Outcome<Option<usize>> {
    match request.text("attribute") {
        "" => Ok(None),
        _ => Ok(Some(request.item("attribute", &base.attributes)?.0)),
    }
}

/// The base with the edits of whichever form is open, and what that form is about.
fn apply(base: &RuleBase, request: &Request) -> Outcome<(RuleBase, Subject)> {
    match not_known(base, request)? {
        Some(position) => {
            Ok((points_form::apply_not_known(base, position, request)?, Subject::NotKnown(position)))
        }
        None => rule_form::apply(base, request).map(|(edited, position)| (edited, Subject::Rule(position))),
    }
}

impl ModelBench {
    pub fn new(sample: Option<Sample>) -> Self {
        Self { sample, case: Case::default() }
    }

    fn rules_page(&self, history: &History<RuleBase>) -> Html {
        let (base, sample) = (history.current(), self.sample.as_ref());
        let (glance, effect) = effect::since_saving(history.saved(), base, sample);
        let points =
            PointsPage::new(base, sample).map(|page| page.whole(Some(&|subject| actions(base, subject))));
        let cards = || Cards::new(base, sample).all(|position, _| actions(base, Subject::Rule(position)));
        Html::of(&RulesPage {
            how_to_read: model::how_to_read(base, sample),
            rules: if points.is_some() { Vec::new() } else { cards() },
            points,
            effect,
            glance,
            can_retrain: sample.and_then(Sample::data).is_some(),
        })
    }

    /// One rule, or one attribute's "not known", without its controls.
    fn drawn(&self, base: &RuleBase, subject: Subject) -> Html {
        let sample = self.sample.as_ref();
        match (PointsPage::new(base, sample), subject) {
            (Some(page), _) => page.part(subject),
            (None, Subject::Rule(position)) => {
                Cards::new(base, sample).one(&base.rules[position], Html::default())
            }
            (None, Subject::NotKnown(_)) => Html::default(),
        }
    }

    fn form(&self, base: &RuleBase, request: &Request) -> Outcome<Html> {
        if let Some(position) = not_known(base, request)? {
            return Ok(points_form::not_known_form(
                base,
                position,
                self.drawn(base, Subject::NotKnown(position)),
            ));
        }
        rule_form::form(base, request, |position, rule| match base.gives_points() {
            true if position == base.rules.len() => Html::default(),
            true => self.drawn(base, Subject::Rule(position)),
            false => Cards::new(base, self.sample.as_ref()).one(rule, Html::default()),
        })
    }

    /// The edited rule as it would be drawn, and what it would do.
    fn preview(&self, base: &RuleBase, request: &Request) -> Outcome {
        let (sample, (draft, subject)) = (self.sample.as_ref(), apply(base, request)?);
        Ok(Reply::default()
            .with("preview", self.drawn(&draft, subject))
            .with("brief", sample.map(|it| effect::in_brief(base, &draft, it))))
    }

    /// The parts of the page that a change to one rule touches. A large base is slow to lay out again.
    fn redraw_rule(&self, history: &History<RuleBase>, position: usize) -> Reply {
        let (base, sample) = (history.current(), self.sample.as_ref());
        let rule = &base.rules[position];
        let card = Cards::new(base, sample).one(rule, Html::of(&RuleActions { position, rule }));
        let (glance, effect) = effect::since_saving(history.saved(), base, sample);
        let reply = Reply::default().with(format!("rule-{position}"), card).with("editor", "");
        reply.with("effect", effect).with("glance", glance)
    }

    fn retrain(&self, base: &RuleBase) -> Outcome<RuleBase> {
        let data = self.sample.as_ref().and_then(Sample::data);
        let data = data.ok_or_else(|| Refusal::new("retraining needs a table with outcomes"))?;
        Ok(Retrain::from(base).check()?.fit(data)?)
    }
}

impl Bench for ModelBench {
    type Document = RuleBase;

    const TABS: &[(&str, &str)] = &[("/", "Try a case"), ("/rules", "Edit rules")];

    fn title(base: &RuleBase) -> String {
        model::title(base)
    }

    fn is_edited(history: &History<RuleBase>) -> bool {
        history.current() != history.saved()
    }

    fn text(base: &RuleBase, original: Option<&str>) -> Outcome<String> {
        Ok(original.map_or_else(|| Ok(base.to_toml()), |original| base.to_toml_over(original))?)
    }

    fn page(&self, history: &History<RuleBase>, path: &str) -> Option<Html> {
        let (base, sample) = (history.current(), self.sample.as_ref());
        Some(match path {
            "/" => self.case.page(base, sample),
            "/rules" => self.rules_page(history),
            _ => Case::of_row(base, sample, path.strip_prefix("/rows/")?).ok()?.page(base, sample),
        })
    }

    fn query(&mut self, base: &RuleBase, action: &str, request: &Request) -> Option<Outcome> {
        let sample = self.sample.as_ref();
        let case = match action {
            "case" => {
                self.case = Case::typed(base, request);
                return Some(self.case.reply(base));
            }
            "row" => Case::of_row(base, sample, request.text("row")),
            "clear" => Ok(Case::default()),
            _ => return None,
        };
        Some(case.map(|case| {
            self.case = case;
            Reply::default().with("main", self.case.page(base, sample))
        }))
    }

    fn act(
        &self,
        history: &mut History<RuleBase>,
        action: &str,
        request: &Request,
    ) -> Outcome<Option<Reply>> {
        let base = history.current();
        let rule = || request.item("rule", &base.rules).map(|(_, rule)| rule);
        let edited = match action {
            "open" => return Ok(Some(Reply::default().with("editor", self.form(base, request)?))),
            "preview" => return self.preview(base, request).map(Some),
            "apply" => apply(base, request)?.0,
            "lock" if rule()?.locked => base.edit().unlock(&rule()?.id).apply()?,
            "lock" => base.edit().lock(&rule()?.id).apply()?,
            "delete" => base.edit().remove(&rule()?.id).apply()?,
            "retrain" => self.retrain(base)?,
            _ => return Err(Refusal::new("there is no such action")),
        };
        let in_place = request.item("rule", &base.rules).ok().filter(|_| ["apply", "lock"].contains(&action));
        // A change to points can move a rule to another group, and changes the scale.
        let in_place = in_place.map(|(position, _)| position).filter(|_| !base.gives_points());
        if edited != *base {
            history.push(edited, None);
        }
        Ok(in_place.map(|position| self.redraw_rule(history, position)))
    }
}
