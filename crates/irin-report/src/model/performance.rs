//! How a model's answers compare with known outcomes.

use irin::evaluate::{self, Evaluation};
use irin::wording::{count, percent, significant};
use irin::{Dataset, Result, RuleBase, Target};

use super::class_keys::ClassKeys;
use super::{calibration, numbers, score};
use crate::html::Html;
use crate::report::KeyFigure;
use crate::table::{Holds, Table, cells};
use crate::words::{fixed, span};

/// A larger confusion matrix could not be read, so its largest errors are listed instead.
const WIDEST_MATRIX: usize = 12;
const MOST_ERRORS: usize = 15;

/// With more classes than this, the confusion matrix and the table of classes each take the whole width.
const MOST_SIDE_BY_SIDE: usize = 4;

/// The chief score, and the whole section. Rows that the model has learned from say little of its calibration.
pub(super) fn of(base: &RuleBase, data: &Dataset<'_>, is_unseen: bool) -> Result<(KeyFigure, Html)> {
    let (figure, content) = match data.target() {
        Target::Classes(_) => {
            let evaluation = evaluate::score(base, data)?;
            let (figure, verdict) = accuracy(&evaluation);
            let calibration = is_unseen.then(|| calibration::measured(base, &evaluation));
            (figure, verdict + of_classes(&evaluation) + calibration)
        }
        Target::Numbers(actual) => numbers::of(base, data, actual)?,
    };
    let doubts = irin::diff::doubts(base, data)?;
    let doubts = (!doubts.is_empty()).then(|| {
        Html::part(
            "Rules that the data speaks against",
            Html::list("plain", doubts.iter().map(|it| format!("{it}."))),
        )
    });
    Ok((figure, content + doubts))
}

/// The accuracy with its margin and its baseline, as a key figure and in sentences.
fn accuracy(evaluation: &Evaluation) -> (KeyFigure, Html) {
    let (accuracy, (lower, upper)) = (evaluation.scores.accuracy, evaluation.intervals.scores.accuracy);
    let (interval, baseline) = (span(percent(lower), percent(upper)), percent(evaluation.baseline_accuracy));
    let commonest =
        evaluation.classes.iter().rev().max_by_key(|class| class.rows).map_or("", |class| &class.name);
    let right = format!(
        "It is right on {} of {} (95% interval {interval}), against {baseline} for always saying {commonest}.",
        percent(accuracy),
        count(evaluation.rows, "row")
    );
    let judgement = match evaluation.cost {
        Some(cost) => Some(format!(
            " Its decisions go by cost, and cost {} for each row, against {} for the best single decision.",
            significant(cost.mean.value, 2),
            significant(cost.baseline, 2)
        )),
        None if accuracy <= evaluation.baseline_accuracy => Some(" That is no better than the guess.".into()),
        None => (lower <= evaluation.baseline_accuracy)
            .then(|| " That is not clearly better than the guess.".into()),
    };
    let steps = evaluation.steps.map(|steps| {
        format!(
            " Its mean error is {} grades, against {} for always saying the median one, and it is within one grade on {} of rows.",
            fixed(steps.mean_error.value, 2),
            fixed(steps.baseline_mean_error, 2),
            percent(steps.within_one.value)
        )
    });
    let auc = evaluation.auc.map(|auc| format!("AUC {} and log loss", fixed(auc, 2)));
    let others =
        format!(" {} {}.", auc.as_deref().unwrap_or("Log loss"), significant(evaluation.scores.log_loss, 2));
    let figure = KeyFigure::new(
        "Accuracy on this table",
        percent(accuracy),
        score::beside_baseline(&interval, &baseline),
    );
    (figure, Html::tag("p", "verdict", Html::from(right) + judgement + steps + others))
}

fn of_classes(evaluation: &Evaluation) -> Html {
    let confusion =
        if evaluation.classes.len() <= WIDEST_MATRIX { matrix(evaluation) } else { errors(evaluation) };
    let scores = evaluation.scores;
    let classes =
        evaluation.classes.iter().map(|it| (Html::from(&it.name), it.rows, [it.precision, it.recall, it.f1]));
    let mean = (Html::tag("b", "", "Mean"), evaluation.rows, [scores.precision, scores.recall, scores.f1]);
    let row = |(name, rows, [precision, recall, f1]): (Html, usize, [f64; 3])| {
        cells![name, rows.to_string(), percent(precision), percent(recall), fixed(f1, 2)]
    };
    let table =
        Table::new("Class").class("classes").columns(Holds::Number, ["Rows", "Precision", "Recall", "F1"]);
    let by_class = table.rows(classes.chain([mean]).map(row))
        + Html::aside(
            "Precision is how often that decision was right. Recall is how many of that class's rows were found.",
        );
    let layout = if evaluation.classes.len() <= MOST_SIDE_BY_SIDE { "columns" } else { "columns stacked" };
    Html::tag("div", layout, Html::part("Confusion matrix", confusion) + Html::part("Each class", by_class))
}

fn matrix(evaluation: &Evaluation) -> Html {
    let keys = ClassKeys::new(evaluation.classes.iter().map(|class| &class.name));
    let row = |(actual, counts): (usize, &Vec<usize>)| {
        let total = counts.iter().sum::<usize>().max(1);
        let cell = |(decided, &rows): (usize, &usize)| {
            let shade = match (rows, actual == decided, 5 * rows >= total) {
                (0, ..) => "none",
                (_, true, _) => "right",
                (_, false, false) => "wrong",
                (_, false, true) => "wrong often",
            };
            Html::tag("span", shade, rows.to_string())
        };
        [keys.name(actual)].into_iter().chain(counts.iter().enumerate().map(cell)).collect()
    };
    let table = Table::new("Actual ↓  Decided →").class("matrix");
    let table = table.columns(Holds::Glyph, keys.headings());
    table.rows(evaluation.confusion.iter().enumerate().map(row))
        + Html::aside(Html::from("The right decisions lie on the diagonal, in bold.") + settled(evaluation))
}

/// Being settled is no promise of being right, and this shows how far the two go together.
fn settled(evaluation: &Evaluation) -> Option<String> {
    let (settled, others) = evaluation.settled.accuracy.zip(evaluation.settled.unsettled_accuracy)?;
    Some(format!(
        " Of the settled decisions {} were right, and of the others {}.",
        percent(settled),
        percent(others)
    ))
}

fn errors(evaluation: &Evaluation) -> Html {
    let pairs = evaluation.confusion.iter().enumerate().flat_map(|(actual, counts)| {
        counts.iter().enumerate().map(move |(decided, &rows)| (actual, decided, rows))
    });
    let mut wrong: Vec<_> = pairs.filter(|&(actual, decided, rows)| actual != decided && rows > 0).collect();
    wrong.sort_by_key(|&(.., rows)| std::cmp::Reverse(rows));
    let name = |class: usize| &evaluation.classes[class].name;
    let rows = wrong
        .iter()
        .take(MOST_ERRORS)
        .map(|&(actual, decided, rows)| cells![name(actual), name(decided), rows.to_string()]);
    Table::new("Actual").column(Holds::Text, "Decided").column(Holds::Number, "Rows").rows(rows)
        + Html::aside("There are too many classes for the whole matrix, so these are its commonest errors.")
}
