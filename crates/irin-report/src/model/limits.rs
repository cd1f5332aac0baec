//! When a model should not be trusted.

use irin::Definition;
use irin::answer::Flags;
use irin::base::{Attribute, Domain, Rule};
use irin::wording::{count, percent, significant};

use crate::html::Html;
use crate::words::{some_names, span, with_minus};

/// A class or a rule with fewer training rows than this rests on too few.
const FEW_ROWS: f64 = 10.0;

/// How many of a table's rows call for care.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    rows: usize,
    unfamiliar: usize,
    unsettled: usize,
}

impl Tally {
    pub fn new(flags: impl ExactSizeIterator<Item = Flags>, settled: &[bool]) -> Self {
        Self {
            rows: flags.len(),
            unfamiliar: flags.filter(|flags| flags.iter().any(|flag| flag.is_unfamiliar())).count(),
            unsettled: settled.iter().filter(|&&settled| !settled).count(),
        }
    }
}

pub(super) fn section(base: &Definition, tally: Option<Tally>) -> Html {
    let point = |heading: &str, text: String| Html::tag("b", "", heading) + " " + text;
    let rules = |holds: &dyn Fn(&Rule) -> bool| {
        let own = base.rules.iter().filter(|rule| !rule.conditions.is_empty() && holds(rule));
        let ids: Vec<&String> = own.map(|rule| &rule.id).collect();
        (!ids.is_empty()).then(|| some_names(&ids))
    };
    let gaps = base.attributes.iter().filter(|it| it.not_known.as_ref().is_some_and(|it| it.gaps.is_some()));
    let gaps: Vec<&String> = gaps.map(|attribute| &attribute.name).collect();
    let seen: Vec<Html> = base.mentioned().filter_map(|(_, attribute)| values(attribute)).collect();
    let found = |pick: fn(Tally) -> usize| match tally.map(|tally| (pick(tally), tally.rows)) {
        Some((rows @ 1.., all)) => format!(
            " This table has {} like that ({}).",
            count(rows, "row"),
            percent(rows as f64 / all as f64)
        ),
        _ => String::new(),
    };
    let points = [
        (!seen.is_empty()).then(|| {
            let text =
                "The values that it knows are below. One far outside them, or a new category, is flagged.";
            point("On cases unlike those it knows.", text.to_string() + &found(|it| it.unfamiliar))
        }),
        Some(match base.quantity() {
            Some(_) => point(
                "For an exact figure.",
                "An estimate is the mean of cases like this one. Read its prediction interval too.".into(),
            ),
            None => point(
                "When an answer is not settled.",
                format!("Another decision is then possible within its bounds.{}", found(|it| it.unsettled)),
            ),
        }),
        base.trained_on.map(|_| {
            let text = "Its answers assume cases that are chosen and measured as its training rows were.";
            point("In another population.", text.into())
        }),
        rare_classes(base).map(|text| point("On rare classes.", text)),
        rules(&|rule| rule.found.is_some_and(|found| 2 * found.times <= found.of)).map(|ids| {
            point(
                "On unsteady rules.",
                format!("No more than half of the refits found {ids}, so other data may not."),
            )
        }),
        rules(&|rule| rule.support.is_some_and(|support| support.rows < FEW_ROWS)).map(|ids| {
            point("On rules with few rows.", format!("Fewer than {FEW_ROWS} training rows match {ids}."))
        }),
        (!gaps.is_empty()).then(|| {
            let text = format!("It takes a gap in {} as evidence, as it was in training.", some_names(&gaps));
            point("If values go missing for other reasons.", text)
        }),
        base.trained_on.map(|_| {
            point(
                "To choose an action.",
                "Learned rules show association. Changing an attribute need not change the outcome.".into(),
            )
        }),
    ];
    Html::list("steps", points.into_iter().flatten())
        + (!seen.is_empty()).then(|| Html::list("plain known", seen))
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
    Some(Html::tag("b", "", &attribute.name) + ": " + values)
}
