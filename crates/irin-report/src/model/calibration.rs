//! Whether a model's probabilities can be taken at face value.

use irin::Definition;
use irin::base::CalibrationPoint;
use irin::evaluate::Evaluation;
use irin::wording::{outcome, percent};

use crate::draw::{self, Group};
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::span;

/// From the predictions of unseen rows that were made in training.
pub(super) fn saved(base: &Definition, points: &[CalibrationPoint]) -> Html {
    let group = |it: &CalibrationPoint| Group {
        rows: it.cases,
        said: it.predicted,
        observed: it.observed,
        interval: None,
    };
    parts(
        base.class_of_interest().map(|class| outcome(base, class)),
        &points.iter().map(group).collect::<Vec<_>>(),
    )
}

/// From a table.
pub(super) fn measured(base: &Definition, evaluation: &Evaluation) -> Html {
    let Some(risk) = &evaluation.risk else {
        let bins = evaluation.calibration.bins.iter().filter(|bin| bin.rows > 0);
        let groups = bins.map(|it| Group {
            rows: it.rows,
            said: it.confidence,
            observed: it.accuracy,
            interval: None,
        });
        return parts(None, &groups.collect::<Vec<_>>());
    };
    let groups = risk.calibration.iter().map(|it| Group {
        rows: it.rows,
        said: it.predicted,
        observed: it.observed.value,
        interval: Some(it.observed.interval()),
    });
    let class = base.classes.iter().position(|class| class.name == risk.class);
    parts(
        Some(class.map_or_else(|| risk.class.clone(), |class| outcome(base, class))),
        &groups.collect::<Vec<_>>(),
    )
}

/// The groups are by the risk of one outcome if it is named, and otherwise by the probability of the decision.
fn parts(outcome: Option<String>, groups: &[Group]) -> Html {
    let (across, up, heading, subject) = match outcome {
        Some(outcome) => {
            ("Risk given", "How often it came about", "Came about", format!("the risk of {outcome}"))
        }
        None => (
            "Probability given to the decision",
            "Decisions that were right",
            "Right",
            "their decision's probability".into(),
        ),
    };
    let row = |group: &Group| {
        let interval = group.interval.map(|(lower, upper)| span(percent(lower), percent(upper)));
        cells![percent(group.said), group.rows.to_string(), percent(group.observed), interval]
    };
    let table = Table::new("Said").class("calibration").columns(Holds::Number, ["Rows", heading]);
    let table =
        table.columns(Holds::Number, groups.iter().any(|it| it.interval.is_some()).then_some("95% interval"));
    let meaning = Html::aside(format!(
        "The rows are grouped by {subject}. If the probabilities can be taken at face value, the dots lie near the \
         dashed line. A larger dot holds more rows."
    ));
    let plot = Html::part("Calibration", Html::from(draw::calibration(across, up, groups)) + meaning);
    Html::tag(
        "div",
        "columns",
        plot + Html::part("What it said, and what happened", table.rows(groups.iter().map(row))),
    )
}
