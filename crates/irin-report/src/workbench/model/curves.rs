//! The page of curves, on which moving a handle edits a rule.

use askama::Template;
use irin::RuleBase;
use irin::wording::number;

use super::{Model, ModelBench};
use crate::draw::{Curves, Scale};
use crate::html::Html;
use crate::workbench::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use crate::workbench::history::History;

#[derive(Template)]
#[template(path = "workbench/curves.html")]
struct Page {
    curves: Option<Html>,
    has_joint_rules: bool,
    effect: Html,
    glance: String,
}

impl ModelBench {
    /// On their own scale of points, unless one is given.
    fn curves(&self, base: &RuleBase, up: Option<Scale>) -> Option<Html> {
        let mut curves = Curves::new(base, self.sample())?;
        curves.up = up.unwrap_or(curves.up);
        Some(curves.all(true))
    }

    pub(super) fn curves_page(&self, history: &History<Model>) -> Html {
        let (base, (glance, effect)) = (&history.current().base, self.effect(history));
        let has_joint_rules = base.rules.iter().any(|rule| rule.conditions.len() > 1);
        Html::of(&Page { curves: self.curves(base, None), has_joint_rules, effect, glance })
    }

    /// Each move of a gesture starts from the version before it, so that moving back restores all that was measured.
    pub(super) fn drag(&self, history: &mut History<Model>, request: &Request) -> Outcome {
        let gesture = request.text("gesture");
        let (before, mut reply) = (history.before(gesture), Reply::redrawing(Redraw::Toolbar));
        match moved(&before.base, request) {
            Ok((base, said)) => {
                reply = reply.with("moved", said);
                match base == before.base {
                    true => history.abandon(gesture),
                    false => history.push(before.with(base), Some(gesture.into())),
                }
            }
            // The handle stays at the last place that was allowed.
            Err(refusal) => reply = reply.refusing(refusal),
        }
        let base = &history.current().base;
        if request.has("dragging") {
            let up = Scale { least: request.number("bottom")?, most: request.number("top")? };
            return Ok(reply.with("curves", self.curves(base, Some(up))));
        }
        let (glance, effect) = self.effect(history);
        Ok(reply.with("curves", self.curves(base, None)).with("effect", effect).with("glance", glance))
    }
}

/// The base with a handle at the request's value, to the nearest step, and what it now says.
fn moved(base: &RuleBase, request: &Request) -> Outcome<(RuleBase, String)> {
    if request.text("value") == request.text("start") {
        return Ok((base.clone(), String::new()));
    }
    let step = request.number("step")?;
    let said = number((request.number("value")? / step).round() * step);
    let value: f64 = said.parse().map_err(Refusal::new)?;
    let [rule, attribute, class] = ["rule", "attribute", "class"].map(|field| request.untrimmed(field));
    let editor = match (rule, request.text("threshold")) {
        ("", _) => base.edit().not_known(attribute, [(class, value)]),
        (_, "") => base.edit().points(rule, class, value),
        (_, threshold) => base.edit().threshold(rule, attribute, threshold.parse()?, value),
    };
    let in_form = |error: irin::Error| {
        error.to_string().replace("change that constraint first", "its form can lift that limit")
    };
    Ok((
        editor.apply().map_err(|error| Refusal::new(in_form(error)))?,
        format!("{} {said}", request.text("label")),
    ))
}
