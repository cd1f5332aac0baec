//! How the points of one case add up.

use irin::RuleBase;
use irin::explain::{Explanation, Firing, Totals};
use irin::wording::percent;

use crate::draw::{self, Colour};
use crate::html::Html;
use crate::model::premise_in_words;
use crate::table::{Holds, Table, cells};
use crate::words::{meaning_of_points, signed};

/// What each rule adds for the positive class or, with more classes, for the prediction and its nearest rival.
pub(super) fn sum(base: &RuleBase, explanation: &Explanation, totals: &Totals) -> Html {
    let shown: Vec<usize> = match base.scored_class() {
        Some(class) => vec![class],
        None => [explanation.answer.class].into_iter().chain(totals.rival).collect(),
    };
    let added = |firing: &Firing, class: usize| firing.points.as_ref().map_or(0.0, |points| points[class]);
    let counts = |firing: &&Firing| match shown.len() {
        // The total of a grade's steps has no start.
        1 => !(base.has_grades() && firing.conditions.is_empty()),
        _ => shown.iter().any(|&class| added(firing, class) != 0.0),
    };
    let listed: Vec<&Firing> = explanation.rules.iter().filter(counts).collect();

    // The start is no effect of anything, so it has no bar.
    let lead = |firing: &Firing| {
        let rival = shown.get(1).map_or(0.0, |&rival| added(firing, rival));
        (!firing.conditions.is_empty()).then(|| added(firing, shown[0]) - rival)
    };
    let reach =
        listed.iter().filter_map(|it| lead(it)).fold(irin::base::DOUBLING, |most, it| it.abs().max(most));
    let figures = |style, sum: &dyn Fn(usize) -> f64| -> Vec<Html> {
        shown.iter().map(|&class| Html::tag(style, "", signed(sum(class), 1))).collect()
    };
    let row = |firing: &&Firing| {
        let (id, premise) = match firing.position.map(|position| &base.rules[position]) {
            Some(rule) => (rule.id.as_str(), premise_in_words(base, rule)),
            None => ("", Html::tag("b", "", &firing.conditions[0].attribute) + " not known"),
        };
        let bar = lead(firing).map(|lead| draw::shift_bar(lead / reach, Colour::Class(shown[0])));
        let opening = cells![
            Html::tag("b", "", id),
            Html::tag("span", "premise", premise),
            percent(firing.matched),
            bar
        ];
        [opening, figures("span", &|class| added(firing, class))].concat()
    };
    let summed = |title: Html, figures| [cells!["", title, "", ""], figures].concat();
    let mut rows: Vec<_> = listed.iter().map(row).collect();
    rows.push(summed(
        Html::tag("b", "", "Total"),
        figures("b", &|class| totals.steps.unwrap_or(totals.total[class])),
    ));

    let names: Vec<&str> = shown.iter().map(|&class| base.classes[class].name.as_str()).collect();
    let table =
        Table::new("Rule").class("firings").column(Holds::Text, "Conditions").column(Holds::Number, "Match");
    let table = table.column(Holds::Drawing, "");
    let table = if names.len() == 1 {
        table.column(Holds::Number, "Points")
    } else {
        table.columns(Holds::Number, names)
    };
    let whose = match shown.len() {
        1 => meaning_of_points(base),
        _ => "10 points double the odds. These are the prediction's and its nearest rival's.".into(),
    };
    table.rows(rows) + Html::aside(format!("Each rule adds its points times its match. {whose}"))
}
