//! The workbench for one model: pages to try a case, to edit the rules, and to drag their curves.

mod answer;
mod belief_form;
mod case;
mod condition_field;
mod curves;
mod effect;
mod merge;
mod number;
mod points_form;
mod rows;
mod rule_form;
mod rules;
mod stated_form;
mod sum;

use std::collections::HashSet;
use std::sync::Arc;

use irin::RuleBase;
use irin_formats::Sample;

use super::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use super::history::History;
use super::session::Bench;
use crate::html::Html;
use case::Case;
pub(super) use effect::score;
pub(super) use rows::Rows;

/// One version of a model.
#[derive(Debug, Clone)]
pub(super) struct Model {
    pub base: RuleBase,
    /// The text from which it descends, and whose comments it is saved with. Saving does not change this, so a
    /// rule that Undo brings back finds its comments where they were.
    pub origin: Option<Arc<str>>,
}

impl Model {
    /// Its next version.
    pub fn with(&self, base: RuleBase) -> Self {
        Self { base, origin: self.origin.clone() }
    }
}

#[derive(Default)]
pub(super) struct ModelBench {
    pub rows: Option<Rows>,
    /// The id of every rule that any version has had, so that a new rule takes no other's id or comments.
    ids: HashSet<String>,
}

impl ModelBench {
    pub fn new(rows: Option<Rows>) -> Self {
        Self { rows, ..Self::default() }
    }

    pub fn sample(&self) -> Option<&Sample> {
        self.rows.as_ref().map(|rows| &*rows.sample)
    }

    /// Ids for new rules: `R` and a number above that of any such id so far, or in `base`.
    fn free_ids(&self, base: &RuleBase) -> impl Iterator<Item = String> + use<> {
        let ids = self.ids.iter().chain(base.rules.iter().map(|rule| &rule.id));
        let highest = ids.filter_map(|id| id.strip_prefix('R')?.parse::<u64>().ok()).max().unwrap_or(0);
        (u128::from(highest) + 1..).map(|number| format!("R{number}"))
    }

    /// Renames any rule that `learned` has gained over `start` and that has the id of a deleted one.
    pub fn with_free_ids(&self, start: &RuleBase, learned: RuleBase) -> irin::Result<RuleBase> {
        let is_retired = |id: &String| self.ids.contains(id) && start.rules.iter().all(|rule| rule.id != *id);
        let (free, mut renamed) = (self.free_ids(&learned), learned.into_definition());
        // The rule without conditions is known by its id.
        let retired =
            renamed.rules.iter_mut().filter(|rule| !rule.conditions.is_empty() && is_retired(&rule.id));
        retired.zip(free).for_each(|(rule, id)| rule.id = id);
        RuleBase::new(renamed)
    }
}

impl Bench for ModelBench {
    type Document = Model;

    const ANY_REVISION: &[&str] = &["case", "row", "clear", "open", "preview", "apply"];

    fn title(model: &Model) -> String {
        crate::model::title(&model.base)
    }

    fn is_edited(history: &History<Model>) -> bool {
        history.current().base != history.saved().base
    }

    fn text(Model { base, origin }: &Model) -> Outcome<String> {
        Ok(origin.as_ref().map_or_else(|| Ok(base.to_toml()), |origin| base.to_toml_over(origin))?)
    }

    fn parse(text: &str) -> Outcome<Model> {
        Ok(Model { base: RuleBase::from_toml(text)?, origin: Some(text.into()) })
    }

    fn merge(saved: &Model, mine: &Model, theirs: &Model) -> Option<Model> {
        merge::merge(&saved.base, &mine.base, &theirs.base).map(|base| theirs.with(base))
    }

    fn follow(&mut self, model: &Model) {
        self.ids.extend(model.base.rules.iter().map(|rule| rule.id.clone()));
        if let Some(rows) = &mut self.rows {
            rows.follow(&model.base);
        }
    }

    fn page(&self, history: &History<Model>, path: &str) -> Option<Html> {
        let (base, rows) = (&history.current().base, self.rows.as_ref());
        Some(match path {
            "/" => Case::blank(base, rows).page(),
            "/rules" => self.rules_page(history),
            "/curves" => self.curves_page(history),
            _ => Case::of_row(base, rows, path.strip_prefix("/rows/")?).ok()?.page(),
        })
    }

    fn act(&self, history: &mut History<Model>, action: &str, request: &Request) -> Outcome {
        let (base, rows) = (&history.current().base, self.rows.as_ref());
        let id = || request.named("rule", &base.rules, |it| &it.id).map(|(_, rule)| &rule.id);
        let edited = match action {
            "case" => return Case::typed(base, rows, request).reply(),
            "row" => {
                return Ok(
                    Reply::default().with("main", Case::of_row(base, rows, request.text("row"))?.page())
                );
            }
            "clear" => return Ok(Reply::default().with("main", Case::blank(base, rows).page())),
            "open" => return self.open(base, request),
            "preview" => return self.preview(history.current(), request),
            "apply" => return self.apply(history, request),
            "move" => return self.drag(history, request),
            "lock" => base.edit().lock(id()?).apply()?,
            "unlock" => base.edit().unlock(id()?).apply()?,
            "delete" => base.edit().remove(id()?).apply()?,
            "lift" => {
                let (_, attribute) = request.named("attribute", &base.attributes, |it| &it.name)?;
                base.edit().forget(&attribute.name, "trend").apply()?
            }
            _ => return Err(Refusal::unknown_action()),
        };
        push(history, edited);
        Ok(if action == "delete" {
            Reply::redrawing(Redraw::Page)
        } else {
            self.redraw_rule(history, request)
        })
    }
}

/// Makes an edited base the next version, unless it is no change.
fn push(history: &mut History<Model>, edited: RuleBase) {
    if edited != history.current().base {
        history.push(history.current().with(edited), None);
    }
}
