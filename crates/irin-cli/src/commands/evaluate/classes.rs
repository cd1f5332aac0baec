//! The scores of predictions of classes, as tables.

use irin::evaluate::{Evaluation, Risk};
use irin::wording::{count, printable, significant};
use irin_formats::write::aligned_text;

use super::lines::{Line, csv_cells, overall, rounded};

/// Accuracy, precision, recall, F1 and log loss.
fn usual(all: &Evaluation) -> [Line; 5] {
    let (values, intervals) = (all.scores.named(), all.intervals.scores.named());
    let averages = ["", all.averages.precision, all.averages.recall, all.averages.f1, ""];
    let baselines = [Some(all.baseline_accuracy), None, None, None, Some(all.baseline_log_loss)];
    std::array::from_fn(|at| Line {
        average: averages[at],
        interval: Some(intervals[at].1),
        baseline: baselines[at],
        spread: all.spread.map(|spread| spread.named()[at].1),
        ..Line::plain(values[at].0, Some(values[at].1))
    })
}

/// Any errors in steps, the AUC, the Brier score and any cost.
fn further(all: &Evaluation) -> impl Iterator<Item = Line> {
    let average = if all.risk.is_some() { "" } else { all.averages.auc };
    let auc =
        Line { average, interval: all.intervals.auc, baseline: Some(0.5), ..Line::plain("AUC", all.auc) };
    let (interval, baseline) = (Some(all.intervals.brier), Some(all.baseline_brier));
    let brier = Line { interval, baseline, ..Line::plain("Brier score", Some(all.brier)) };
    let cost =
        all.cost.map(|cost| Line { baseline: Some(cost.baseline), ..Line::of("mean cost", Some(cost.mean)) });
    let steps = all.steps.into_iter().flat_map(|it| {
        [
            Line {
                baseline: Some(it.baseline_mean_error),
                ..Line::of("mean error in steps", Some(it.mean_error))
            },
            Line {
                baseline: Some(it.baseline_within_one),
                ..Line::of("within one step", Some(it.within_one))
            },
        ]
    });
    steps.chain([auc, brier]).chain(cost)
}

fn settled(all: &Evaluation) -> [Line; 3] {
    [
        Line::plain("share settled", Some(all.settled.share)),
        Line::plain("accuracy if settled", all.settled.accuracy),
        Line::plain("accuracy if unsettled", all.settled.unsettled_accuracy),
    ]
}

fn of_risk(risk: &Risk) -> [Line; 6] {
    [
        Line::of("sensitivity", risk.sensitivity),
        Line::of("specificity", risk.specificity),
        Line::of("positive predictive value", risk.positive_predictive_value),
        Line::of("negative predictive value", risk.negative_predictive_value),
        Line::of("observed / expected", risk.observed_to_expected),
        Line::of("calibration slope", risk.calibration_slope),
    ]
}

/// The header and a row for each overall score, in full, for a spreadsheet.
pub(super) fn cells(all: &Evaluation) -> (Vec<&'static str>, Vec<Vec<String>>) {
    let error =
        Line { average: "predicted class", ..Line::plain("calibration error", Some(all.calibration.error)) };
    let lines = usual(all).into_iter().chain([error]).chain(settled(all)).chain(further(all));
    let mut lines: Vec<Line> = lines.collect();
    let of_all_classes = lines.len();
    lines.extend(all.risk.iter().flat_map(of_risk));
    let (header, mut rows) = csv_cells(&lines, all.spread.is_some());
    for (at, (row, line)) in rows.iter_mut().zip(&lines).enumerate() {
        let class = all.risk.as_ref().filter(|_| at >= of_all_classes).map(|risk| risk.class.clone());
        row.extend([line.average.into(), class.unwrap_or_default()]);
    }
    ([&header[..], &["average", "class"]].concat(), rows)
}

/// Every table, for a terminal.
pub(super) fn text(all: &Evaluation) -> String {
    let [accuracy, precision, recall, f1, log_loss] = usual(all);
    let lines = [accuracy].into_iter().chain(further(all)).chain([log_loss, precision, recall, f1]);
    let mut parts = vec![overall(lines.chain(settled(all)))];
    parts[0] +=
        "The baseline reads no attribute: it guesses the commonest class, or gives the classes' shares.\n";
    parts[0].extend(all.steps.map(|_| "For the scores in steps, it guesses the one grade that does best.\n"));
    parts.extend(all.risk.as_ref().map(decisions));
    parts.extend([by_class(all), confusion(all)]);
    match &all.risk {
        Some(risk) => parts.extend([risk_curve(risk), net_benefit(risk)]),
        None => parts.push(calibration(all)),
    }
    parts.join("\n")
}

fn range(interval: Option<(f64, f64)>) -> String {
    interval.map(|(lower, upper)| format!("{} to {}", rounded(lower), rounded(upper))).unwrap_or_default()
}

fn decisions(risk: &Risk) -> String {
    let rule = match risk.threshold {
        Some(threshold) => format!("where its risk is above {}%", significant(100.0 * threshold, 3)),
        None => "by least expected cost".into(),
    };
    format!(
        "Deciding on {} {rule}. There were {} of it, and the risks add up to {:.1}.\n{}",
        printable(&risk.class),
        count(risk.observed, "row"),
        risk.expected,
        overall(of_risk(risk).into_iter())
    )
}

fn by_class(all: &Evaluation) -> String {
    let rows = all.classes.iter().map(|class| {
        let mut row = vec![class.name.clone(), class.rows.to_string(), format!("{:.1}", class.expected)];
        row.extend([rounded(class.precision), range(class.precision_interval)]);
        row.extend([rounded(class.recall), range(class.recall_interval), rounded(class.f1)]);
        row.push(class.specificity.map(|it| rounded(it.value)).unwrap_or_default());
        row
    });
    let header = [
        "class",
        "rows",
        "expected",
        "precision",
        "95% interval",
        "recall",
        "95% interval",
        "F1",
        "specificity",
    ];
    aligned_text(&header, &rows.collect::<Vec<_>>())
}

fn confusion(all: &Evaluation) -> String {
    let names = || all.classes.iter().map(|class| class.name.clone());
    let header: Vec<String> = ["actual \\ predicted".into()].into_iter().chain(names()).collect();
    let rows = names().zip(&all.confusion);
    let rows =
        rows.map(|(name, counts)| [name].into_iter().chain(counts.iter().map(usize::to_string)).collect());
    aligned_text(&header, &rows.collect::<Vec<_>>())
}

fn risk_curve(risk: &Risk) -> String {
    let rows = risk.calibration.iter().map(|bin| {
        let observed = [rounded(bin.observed.value), range(Some(bin.observed.interval()))];
        [
            [range(Some((bin.from, bin.to))), bin.rows.to_string(), rounded(bin.predicted)].as_slice(),
            &observed,
        ]
        .concat()
    });
    let header = [&format!("risk of {}", risk.class), "rows", "mean risk", "observed", "95% interval"];
    aligned_text(&header, &rows.collect::<Vec<_>>())
}

fn net_benefit(risk: &Risk) -> String {
    let rows = risk.net_benefit.iter().map(|at| {
        let threshold = format!("{}%", significant(100.0 * at.threshold, 3));
        vec![threshold, rounded(at.model.value), range(Some(at.model.interval())), rounded(at.act_on_all)]
    });
    aligned_text(
        &["acting from a risk of", "net benefit", "95% interval", "acting on all"],
        &rows.collect::<Vec<_>>(),
    )
}

fn calibration(all: &Evaluation) -> String {
    let rows = all.calibration.bins.iter().map(|bin| {
        vec![
            format!("{} to {}", bin.from, bin.to),
            bin.rows.to_string(),
            rounded(bin.confidence),
            rounded(bin.accuracy),
        ]
    });
    let table = aligned_text(
        &["probability", "predictions", "mean probability", "accuracy"],
        &rows.collect::<Vec<_>>(),
    );
    format!(
        "{table}The calibration error of the predicted class alone is {}.\n",
        rounded(all.calibration.error)
    )
}
