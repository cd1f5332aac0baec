//! Which parts of a model a person set, and which were learned.

use irin::Definition;
use irin::base::Rule;
use irin::wording::{self, count};

use crate::html::Html;
use crate::words::some_names;

pub(super) fn section(base: &Definition) -> Html {
    // An edit takes away what was measured of a rule: its support if its conditions change, and else its interval.
    let is_fitted = |rule: &Rule| {
        let has_interval = rule.points.iter().any(|points| points.lower < points.upper);
        rule.support.is_some() && (has_interval || rule.conditions.is_empty() || !base.gives_points())
    };
    let listed = |heading: &str, holds: &dyn Fn(&Rule) -> bool| {
        let ids: Vec<&String> = base.rules.iter().filter(|rule| holds(rule)).map(|rule| &rule.id).collect();
        let names = if ids.len() == base.rules.len() { "every rule".into() } else { some_names(&ids) };
        (!ids.is_empty()).then(|| Html::tag("b", "", heading) + " " + names + ".")
    };
    let knowledge =
        wording::knowledge(base).into_iter().map(|(name, said)| Html::tag("b", "", name) + ": " + said + ".");
    let costs = Some(wording::error_costs(base).join(" ")).filter(|it| !it.is_empty()).map(Html::from);
    let is_given = |rule: &Rule| base.reviews.iter().any(|review| review.rule == rule.id);
    let set = [
        listed("Given, for the other rules to be grown around:", &is_given),
        listed("Written or changed by hand:", &|rule| !rule.locked && !is_given(rule) && !is_fitted(rule)),
        listed("Locked, so that training leaves them alone:", &|rule| rule.locked),
        listed("Held within limits in training:", &|rule| !rule.constraints.is_empty()),
        listed("With a note:", &|rule| !rule.note.is_empty()),
    ];
    let tables = base.earlier_tables.iter().chain(&base.trained_on);
    let tables: Vec<String> = tables.map(|table| count(table.rows, "row")).collect();
    let learned = [
        listed("Fitted to the data:", &|rule| !rule.locked && !is_given(rule) && is_fitted(rule)),
        (!tables.is_empty())
            .then(|| Html::tag("b", "", "Trained on") + " " + tables.join(", and then on ") + "."),
    ];
    let part = |title: &str, items: Vec<Html>, if_none: &str| {
        Html::part(
            title,
            if items.is_empty() { Html::tag("p", "plain", if_none) } else { Html::list("plain", items) },
        )
    };
    let set = part(
        "Set by a person",
        set.into_iter().flatten().chain(knowledge).chain(costs).collect(),
        "Nothing that the model's file records.",
    );
    let learned = part(
        "Learned",
        learned.into_iter().flatten().collect(),
        "Nothing: it has no record of being trained.",
    );
    let caveat = (base.trained_on.is_some() && !base.gives_points())
        .then(|| Html::aside("A belief or a weight that was changed by hand leaves no mark on its rule."));
    let verdicts = Some(wording::reviews(base)).filter(|lines| !lines.is_empty());
    let verdicts =
        verdicts.map(|lines| Html::part("What the data said of the given rules", Html::list("plain", lines)));
    Html::tag("div", "columns", set + learned) + verdicts + caveat
}
