//! A base's saved score and error costs, in words.

use serde::Serialize;

use super::{count, number, outcome, percent, printable, series, significant};
use crate::Definition;
use crate::base::{ClassValidation, NumberValidation, Validation, ValidationScores};

/// Longer lists of costs are left to the model file.
const MOST_COSTS: usize = 6;

/// What can be said of how well a base does on rows that it has not seen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SavedScore {
    /// Labels with their figures, the chief one first. Empty unless there is a score and it is not stale.
    pub figures: Vec<(&'static str, String)>,
    /// The score beside its baseline, or why there is none. Empty for a base that was never learned or scored.
    pub sentences: Vec<String>,
}

/// A base's saved score, to lead any description of it.
pub fn saved_score(base: &Definition) -> SavedScore {
    let Some(validation) = &base.validation else {
        let lacking = base.trained_on.map(|_| "It has no saved score on unseen rows.".into());
        return SavedScore { figures: Vec::new(), sentences: lacking.into_iter().collect() };
    };
    let stale = base.validation_is_stale();
    match &validation.scores {
        ValidationScores::Classes(scores) => of_classes(base, validation, scores, stale),
        ValidationScores::Number(scores) => of_number(validation, scores, stale),
    }
}

fn of_number(validation: &Validation, scores: &NumberValidation, stale: bool) -> SavedScore {
    let [error, lower, upper, baseline, absolute] =
        [scores.rmse, scores.rmse_interval.0, scores.rmse_interval.1, scores.baseline_rmse, scores.mae]
            .map(|it| significant(it, 3));
    let against = format!("against {baseline} for always guessing the mean");
    if stale {
        let was = format!("Its root mean squared error on unseen rows was then {error}, {against}.");
        return SavedScore { figures: Vec::new(), sentences: vec![STALE.into(), was] };
    }
    let (interval, r2) = (
        format!("{lower} to {upper}"),
        scores.r2().map(|r2| format!("{:.2}", (r2 * 100.0).round() / 100.0 + 0.0)),
    );
    let others = r2.as_ref().map_or("Mean".into(), |r2| format!("R² {r2} and mean"));
    let mut sentences = vec![
        format!("On unseen rows: root mean squared error {error} (95% interval {interval}), {against}."),
        format!("{others} absolute error {absolute}, {}.", method(validation)),
    ];
    if scores.rmse_interval.1 >= scores.baseline_rmse {
        sentences.push("That error is not clearly less than the guess's.".into());
    }
    let mut figures =
        vec![("RMSE on unseen rows", error), ("95% interval", interval), ("Guessing the mean", baseline)];
    figures.extend(r2.map(|r2| ("R² on unseen rows", r2)));
    SavedScore { figures, sentences }
}

fn of_classes(
    base: &Definition,
    validation: &Validation,
    scores: &ClassValidation,
    stale: bool,
) -> SavedScore {
    let (lower, upper) = scores.accuracy_interval;
    // Tenths say something only where the interval is a few points wide.
    let share = |share: f64| match (1000.0 * share).round() {
        tenths if upper - lower < 0.04 && (1.0..1000.0).contains(&tenths) => format!("{:.1}%", tenths / 10.0),
        _ => percent(share),
    };
    let [accuracy, baseline] = [scores.accuracy, scores.baseline_accuracy].map(share);
    let against = format!("against {baseline} for always guessing the commonest class");
    if stale {
        let was = format!("Its accuracy on unseen rows was then {accuracy}, {against}.");
        return SavedScore { figures: Vec::new(), sentences: vec![STALE.into(), was] };
    }
    let interval = format!("{} to {}", share(lower), share(upper));
    let mut figures = vec![
        ("Accuracy on unseen rows", accuracy.clone()),
        ("95% interval", interval.clone()),
        ("Guessing the commonest class", baseline),
    ];
    figures.extend(scores.auc.map(|auc| ("AUC on unseen rows", format!("{auc:.2}"))));
    let others = match scores.auc {
        Some(auc) => format!("AUC {auc:.2} and log loss"),
        None => "Log loss".into(),
    };
    let mut sentences = vec![
        format!("On unseen rows: {accuracy} right (95% interval {interval}), {against}."),
        format!("{others} {}, {}.", significant(scores.log_loss, 2), method(validation)),
    ];
    if !base.error_costs.are_alike() {
        sentences
            .push("That accuracy is of the most probable class, and not of the decisions by cost.".into());
    } else if lower <= scores.baseline_accuracy {
        sentences.push("That accuracy is not clearly better than the guess.".into());
    }
    SavedScore { figures, sentences }
}

const STALE: &str = "Its saved score is stale: the rules have changed since it was measured.";

/// How a score was measured, as in "by 5-fold cross-validation on 768 cases".
fn method(validation: &Validation) -> String {
    let groups = validation.groups.map(|groups| format!(" in {}", count(groups, "group")));
    let cases = count(validation.cases, "case") + &groups.unwrap_or_default();
    match validation.folds {
        0 => format!("on {cases} from another table"),
        folds => format!("by {folds}-fold cross-validation on {cases}"),
    }
}

/// What a base's saved error costs are, and what they make it decide. Empty if it has none.
pub fn error_costs(base: &Definition) -> Vec<String> {
    let (name, entries) = (|class: usize| printable(&base.classes[class].name), base.error_costs.entries());
    if entries.is_empty() {
        return Vec::new();
    }
    let entry = |&(actual, decided, cost): &(usize, Option<usize>, f64)| match decided {
        None => format!("missing {} costs {}", name(actual), number(cost)),
        Some(decided) if decided == actual => format!("finding {} costs {}", name(actual), number(cost)),
        Some(decided) => format!("taking {} for {} costs {}", name(actual), name(decided), number(cost)),
    };
    let costs = match entries.len() {
        ..=MOST_COSTS => {
            let listed = series(&entries.iter().map(entry).collect::<Vec<_>>(), "and");
            format!("Errors have costs: {listed}, where any other error costs 1.")
        }
        _ => "Errors have costs, which the model file lists.".into(),
    };
    let threshold =
        base.class_of_interest().and_then(|class| Some((class, base.error_costs.threshold(class)?)));
    let decision = match threshold {
        Some((class, risk)) => {
            format!(
                "It decides on {} where the risk is above {}%.",
                outcome(base, class),
                significant(100.0 * risk, 3)
            )
        }
        None => "It decides on the class of least expected cost.".into(),
    };
    vec![costs, decision]
}

/// The paragraphs that follow the first line of a base's page.
pub(super) fn opening(base: &Definition) -> Vec<String> {
    let score = base.validation.as_ref().map(|_| saved_score(base).sentences);
    score.into_iter().chain([error_costs(base)]).filter(|it| !it.is_empty()).map(|it| it.join(" ")).collect()
}
