//! The fields that state a rule's points in words: by its effect, or by the rate among its cases.

use askama::Template;
use irin::RuleBase;
use irin::base::Scale;
use irin::edit::Editor;

use crate::html::Html;
use crate::workbench::exchange::{Outcome, Refusal, Request};

#[derive(Template)]
#[template(path = "workbench/stated_fields.html")]
struct Fields<'b> {
    /// The classes that the words may be about, each with its position. A number has none.
    classes: Vec<(usize, &'b str)>,
    /// An example.
    effect: &'static str,
    /// The label, and an example.
    rate: (&'static str, &'static str),
}

pub(super) fn fields(base: &RuleBase) -> Html {
    let mut classes: Vec<_> = base.classes.iter().map(|class| class.name.as_str()).enumerate().collect();
    classes.sort_by_key(|&(class, _)| Some(class) != base.positive);
    let average = ("Or its cases' average", "about 35");
    Html::of(&match base.quantity().map(|quantity| quantity.scale) {
        Some(Scale::Linear) => Fields { classes: Vec::new(), effect: "adds 5", rate: average },
        Some(Scale::Doubling) => Fields { classes: Vec::new(), effect: "adds 20%", rate: average },
        None if base.has_grades() => {
            Fields { classes, effect: "doubles the odds", rate: ("Or the share that reach it", "about 40%") }
        }
        None => {
            Fields { classes, effect: "doubles the odds", rate: ("Or its share of the cases", "about 40%") }
        }
    })
}

/// Adds whichever of the two was filled in. It takes the place of the rule's points.
pub(super) fn with_stated(editor: Editor, base: &RuleBase, id: &str, request: &Request) -> Outcome<Editor> {
    let about = request.text("about").parse().ok().and_then(|class: usize| base.classes.get(class));
    let class = &about.unwrap_or(&base.classes[0]).name;
    match (request.text("effect"), request.text("rate")) {
        ("", "") => Ok(editor),
        (effect, "") => {
            let points = base.points_in_words(effect).map_err(|problem| Refusal::of("effect", problem))?;
            Ok(editor.points(id, if base.has_grades() { irin::edit::STEP } else { class }, points))
        }
        ("", rate) => {
            Ok(editor.rate(id, class, base.rate_in_words(rate).map_err(|it| Refusal::of("rate", it))?))
        }
        _ => Err(Refusal::of("rate", "give this or the effect, and not both")),
    }
}
