//! Which attributes matter most.

use irin::wording::percent;
use irin::{Definition, RuleBase};

use crate::draw::{self, Colour};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{names_or_count, rounded};

const MOST_SHOWN: usize = 30;

fn learned(base: &Definition) -> Option<Html> {
    let shares: Option<Vec<_>> =
        base.mentioned().map(|(position, it)| Some((position, it.importance?))).collect();
    Some(chart(
        base,
        "Each attribute's share of the model's effect on its training rows.",
        "Importance",
        shares?,
        percent,
    ))
}

/// From the model alone.
pub(super) fn stated(base: &Definition) -> Html {
    learned(base).unwrap_or_else(|| {
        if base.gives_points() {
            return Html::aside(
                "The model does not record every attribute's importance. A report with data measures it.",
            );
        }
        let weights = base.mentioned().map(|(position, attribute)| (position, attribute.weight)).collect();
        let meaning =
            "The weight that the model gives each attribute. A report with data measures their effect.";
        chart(base, meaning, "Weight", weights, |weight| rounded(weight, 3))
    })
}

/// From these rows, unless the model has figures of its own.
pub(super) fn measured(base: &RuleBase, table: &irin::Table<'_>) -> irin::Result<Html> {
    if let Some(learned) = learned(base) {
        return Ok(learned);
    }
    let shares = base.importances(table)?;
    let shares = base.mentioned().map(|(position, _)| (position, shares[position])).collect();
    let meaning =
        "Each attribute's share of how far the answers move when its values are shuffled among the rows.";
    Ok(chart(base, meaning, "Importance", shares, percent))
}

fn chart(
    base: &Definition,
    meaning: &str,
    heading: &str,
    mut values: Vec<(usize, f64)>,
    show: fn(f64) -> String,
) -> Html {
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some(&(_, greatest)) = values.first() else { return Html::aside("No rule has a condition.") };
    let mut mentions = vec![0_usize; base.attributes.len()];
    base.rules.iter().flat_map(|rule| &rule.conditions).for_each(|it| mentions[it.attribute] += 1);
    let row = |&(position, value): &(usize, f64)| {
        let bar = draw::share_bar(value / greatest.max(f64::MIN_POSITIVE), Colour::Accent);
        cells![&base.attributes[position].name, bar, show(value), mentions[position].to_string()]
    };
    let table = Table::new("Attribute").class("importance").column(Holds::Drawing, "");
    let table =
        table.columns(Holds::Number, [heading, "Rules"]).rows(values.iter().take(MOST_SHOWN).map(row));

    let unused: Vec<_> = base
        .attributes
        .iter()
        .zip(base.used_attributes())
        .filter(|(_, used)| !used)
        .map(|(it, _)| &it.name)
        .collect();
    let rest = (values.len() > MOST_SHOWN)
        .then(|| format!(" The first {MOST_SHOWN} of {} are shown.", values.len()));
    let unused = (!unused.is_empty())
        .then(|| format!(" The rules leave out {}.", names_or_count(unused, "attribute")));
    Html::aside(Html::from(meaning) + rest + unused) + table
}
