//! The options that say which rows belong together, and the words for how rows were split.

use irin::Definition;
use irin::evaluate::Splitting;
use irin::wording::count;
use irin_formats::{Grouping, Training};

/// Which rows are not independent.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct GroupOptions {
    /// Keep rows that share this column's value, such as one patient's, on one side of every split
    /// [default: an identifier that repeats]
    #[arg(long, value_name = "COL")]
    groups: Option<String>,

    /// Take the rows as independent, even if an identifier repeats
    #[arg(long, conflicts_with = "groups")]
    no_groups: bool,
}

impl GroupOptions {
    pub(crate) fn grouping(&self) -> Grouping {
        match &self.groups {
            Some(column) => Grouping::Column(column.clone()),
            None if self.no_groups => Grouping::None,
            None => Grouping::Guess,
        }
    }
}

/// Which of a table's rows a model is known to have learned from, if any, as in "these rows".
pub(crate) fn seen_rows(model: &Definition, read: &Training) -> Option<String> {
    match model.rows_learned_from(read.data.table()) {
        0 => None,
        all if all == read.data.rows() => Some("these rows".into()),
        some => Some(format!("{some} of these rows")),
    }
}

/// A cross-validation of so many rows, in a line or two. `kind` is its name unless it is in order of time.
pub(crate) fn described(splitting: &Splitting, kind: &str, rows: usize, repeats: usize) -> String {
    let Splitting { folds, tested_rows, groups, copies, .. } = *splitting;
    let mut lines = vec![match splitting.in_time_order {
        true => format!(
            "Validation in order of time: {} tested in {}, each by a fit to all that came before",
            format_args!("{tested_rows} of {}", count(rows, "row")),
            count(folds, "period")
        ),
        false => format!(
            "{kind} {folds}-fold cross-validation on {}, {}",
            count(rows, "row"),
            count(repeats, "repeat")
        ),
    }];
    let whole = [
        groups.map(|groups| format!("each of {}", count(groups, "group"))),
        (copies > 0).then(|| format!("identical rows ({})", count(copies, "repeated row"))),
    ];
    let whole: Vec<String> = whole.into_iter().flatten().collect();
    lines.extend(
        (!whole.is_empty()).then(|| format!("Kept on one side of every split: {}", whole.join(", and "))),
    );
    lines.join("\n")
}
