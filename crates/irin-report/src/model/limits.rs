//! When a model should not be trusted.

use irin::Definition;
use irin::answer::Answers;
use irin::base::{Attribute, Domain, Rule};
use irin::wording::{count, percent, significant};

use crate::html::Html;
use crate::words::{some_names, span, with_minus};

/// A class or a rule with fewer training rows than this rests on too few.
const FEW_ROWS: f64 = 10.0;

pub(super) fn section(base: &Definition, answers: Option<&Answers>) -> Html {
    let point = |heading: &str, text: String| Html::tag("b", "", heading) + " " + text;
    let rules = |holds: &dyn Fn(&Rule) -> bool| {
        let own = base.rules.iter().filter(|rule| !rule.conditions.is_empty() && holds(rule));
        let ids: Vec<&String> = own.map(|rule| &rule.id).collect();
        (!ids.is_empty()).then(|| some_names(&ids))
    };
    let gaps = base.attributes.iter().filter(|it| it.not_known.as_ref().is_some_and(|it| it.gaps.is_some()));
    let gaps: Vec<&String> = gaps.map(|attribute| &attribute.name).collect();
    let seen: Vec<Html> = base.mentioned().filter_map(|(_, attribute)| values(attribute)).collect();
    let points = [
        (!seen.is_empty()).then(|| {
            let flagged = "A value far outside them, or a new category, is flagged, and its answer is never settled.";
            point("On cases unlike those it knows.", format!("The values that it knows are listed below. {flagged}{}", unfamiliar(answers)))
        }),
        Some(point("When an answer is not settled.", format!("Another decision is then possible within its bounds.{}", unsettled(answers)))),
        (base.trained_on.is_some() && base.utilities().is_none()).then(|| {
            let text = "Its probabilities assume the mix of outcomes in its training rows, measured in the same way.";
            point("In another population.", text.into())
        }),
        rare_classes(base).map(|text| point("On rare classes.", text)),
        rules(&|rule| rule.found.is_some_and(|found| 2 * found.times <= found.of)).map(|ids| {
            point("On unsteady rules.", format!("No more than half of the refits found {ids}, so other data may not."))
        }),
        rules(&|rule| rule.support.is_some_and(|support| support.rows < FEW_ROWS))
            .map(|ids| point("On rules with few rows.", format!("Fewer than {FEW_ROWS} training rows match {ids}."))),
        (!gaps.is_empty()).then(|| {
            let text = format!("It takes a gap in {} as evidence, as it was in training.", some_names(&gaps));
            point("If values go missing for other reasons.", text)
        }),
        base.trained_on.map(|_| {
            point("To choose an action.", "Learned rules show association. Changing an attribute need not change the outcome.".into())
        }),
    ];
    Html::list("steps", points.into_iter().flatten())
        + (!seen.is_empty()).then(|| Html::list("plain known", seen))
}

fn share_of(rows: usize, answers: &Answers) -> String {
    format!("{} ({})", count(rows, "row"), percent(rows as f64 / answers.flags.len().max(1) as f64))
}

fn unfamiliar(answers: Option<&Answers>) -> String {
    let rows = |answers: &Answers| {
        answers.flags.iter().filter(|flags| flags.iter().any(|it| it.is_unfamiliar())).count()
    };
    let found = answers.filter(|&answers| rows(answers) > 0);
    found.map(|it| format!(" In this table, that is so of {}.", share_of(rows(it), it))).unwrap_or_default()
}

fn unsettled(answers: Option<&Answers>) -> String {
    let rows = |answers: &Answers| answers.settled.iter().filter(|&&settled| !settled).count();
    let found = answers.filter(|answers| !answers.settled.is_empty());
    found.map(|it| format!(" In this table, that is so of {}.", share_of(rows(it), it))).unwrap_or_default()
}

fn rare_classes(base: &Definition) -> Option<String> {
    let rows = base.trained_on?.rows as f64;
    let rare = base
        .classes
        .iter()
        .filter(|class| class.share.is_some_and(|share| (share * rows).round() < FEW_ROWS));
    let names: Vec<&String> = rare.map(|class| &class.name).collect();
    (!names.is_empty() && base.utilities().is_none())
        .then(|| format!("It learned from fewer than {FEW_ROWS} rows of {}.", some_names(&names)))
}

/// The range or the categories that an attribute is known to take.
fn values(attribute: &Attribute) -> Option<Html> {
    let values = match &attribute.domain {
        Domain::Categorical { categories, .. } => some_names(&categories.iter().collect::<Vec<_>>()),
        Domain::Numeric { .. } => {
            let (least, most) = attribute.span()?;
            with_minus(&span(significant(least, 5), significant(most, 5)))
        }
    };
    Some(Html::tag("b", "", &attribute.name) + " " + values)
}
