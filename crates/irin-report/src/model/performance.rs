//! How a model's answers compare with known outcomes.

use irin::evaluate::{self, Evaluation};
use irin::wording::{percent, significant};
use irin::{Dataset, Result, RuleBase, Target};

use crate::draw;
use crate::html::Html;
use crate::table::{Holds, Table, cells};
use crate::words::{capitalised, fixed};

/// A larger confusion matrix could not be read, so its largest errors are listed instead.
const WIDEST_MATRIX: usize = 12;
const MOST_ERRORS: usize = 15;

/// The chief score's name and value, and the whole section.
pub(super) fn of(base: &RuleBase, data: &Dataset<'_>) -> Result<(&'static str, String, Html)> {
    let (label, value, content) = match data.target() {
        Target::Classes(_) => {
            let evaluation = evaluate::score(base, data)?;
            ("Accuracy", percent(evaluation.scores.accuracy), of_classes(&evaluation))
        }
        Target::Numbers(actual) => {
            let scores = evaluate::score_numbers(base, data)?.scores;
            let predicted: Vec<f64> =
                base.expected_utilities(data.table())?.iter().map(|it| it.expected).collect();
            let errors = scores.named().map(|(name, value)| cells![capitalised(name), significant(value, 4)]);
            let parts = Html::part("Errors", Table::new("Score").column(Holds::Number, "Value").rows(errors))
                + Html::part("Predicted against actual", draw::scatter(&predicted, actual).into());
            ("Mean absolute error", significant(scores.mean_absolute_error, 3), parts)
        }
    };
    let doubts = irin::diff::doubts(base, data)?;
    let doubts = (!doubts.is_empty()).then(|| {
        Html::part(
            "Rules that the data speaks against",
            Html::list("plain", doubts.iter().map(|it| format!("{it}."))),
        )
    });
    Ok((label, value, Html::tag("div", "columns", content) + doubts))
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
    let table = Table::new("Class").columns(Holds::Number, ["Rows", "Precision", "Recall", "F1"]);
    let by_class = table.rows(classes.chain([mean]).map(row))
        + Html::aside(
            "Precision is how often that decision was right. Recall is how many of that class's rows were found.",
        );
    Html::part("Confusion matrix", confusion) + Html::part("Each class", by_class) + calibration(evaluation)
}

fn matrix(evaluation: &Evaluation) -> Html {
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
        [Html::from(&evaluation.classes[actual].name)]
            .into_iter()
            .chain(counts.iter().enumerate().map(cell))
            .collect()
    };
    let table = Table::new("Actual ↓  Decided →").class("matrix");
    let table = table.columns(Holds::Glyph, evaluation.classes.iter().map(|class| &class.name));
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

fn calibration(evaluation: &Evaluation) -> Html {
    let bins: Vec<_> = evaluation.calibration.bins.iter().filter(|bin| bin.rows > 0).collect();
    let groups: Vec<_> = bins.iter().map(|bin| (bin.confidence, bin.accuracy, bin.rows)).collect();
    let rows = bins.iter().map(|bin| {
        cells![
            format!("{} to {}", percent(bin.from), percent(bin.to)),
            bin.rows.to_string(),
            percent(bin.confidence),
            percent(bin.accuracy)
        ]
    });
    let table = Table::new("Probability").columns(Holds::Number, ["Rows", "Said", "Right"]).rows(rows);
    let meaning = Html::aside(format!(
        "If its probabilities can be taken at face value, the dots lie on the dashed line. They miss it by {} \
         percentage points on average. A larger dot holds more rows. The log loss is {}.",
        fixed(100.0 * evaluation.calibration.error, 1),
        fixed(evaluation.scores.log_loss, 3),
    ));
    Html::part("Calibration", draw::calibration(&groups).into())
        + Html::part("What it said, and how often it was right", table + meaning)
}
