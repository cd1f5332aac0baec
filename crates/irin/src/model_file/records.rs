//! The tables at the end of a model file: its kind of outcome, what its errors cost, and how it and its rules scored.

use super::node::{Node, Read};
use super::syntax::{list, string, table};
use crate::Definition;
use crate::answer::ErrorCosts;
use crate::base::{
    CalibrationPoint, ClassValidation, NumberValidation, SetThresholds, Validation, ValidationScores,
};
use crate::edit::Names;
use crate::wording::exact;

/// Each table's path in a file, and the words before its keys among a sheet's settings.
pub(super) const TABLES: [(&str, &str); 6] = [
    ("outcome", "outcome"),
    ("interval_factors", "interval factor"),
    ("verdicts", "verdict"),
    ("error_costs", "error cost"),
    ("validation", "validation"),
    ("validation.class_thresholds", "thresholds"),
];

const KEYS: &[&str] = &[
    "rules",
    "folds",
    "cases",
    "groups",
    "accuracy",
    "accuracy_interval",
    "baseline_accuracy",
    "log_loss",
    "auc",
    "calibration",
    "coverages",
    "thresholds",
    "class_thresholds",
    "rmse",
    "rmse_interval",
    "baseline_rmse",
    "mae",
];

/// Keys with their values as TOML.
pub(super) type Entries<'b> = Vec<(&'b str, String)>;

/// The entries of each of the [`TABLES`].
pub(super) fn entries(base: &Definition) -> [Entries<'_>; 6] {
    let (mut own, mut by_class) = (Vec::new(), Vec::new());
    if let Some(validation) = &base.validation {
        own.push(("rules", table([("fingerprint", fingerprint(validation.fingerprint))])));
        own.extend([("folds", validation.folds.to_string()), ("cases", validation.cases.to_string())]);
        own.extend(validation.groups.map(|groups| ("groups", groups.to_string())));
        match &validation.scores {
            ValidationScores::Classes(scores) => {
                own.extend(class_entries(scores));
                by_class.extend(scores.sets.by_class.iter().map(|(name, own)| (name.as_str(), numbers(own))));
            }
            ValidationScores::Number(scores) => own.extend([
                ("rmse", exact(scores.rmse)),
                ("rmse_interval", numbers(&<[f64; 2]>::from(scores.rmse_interval))),
                ("baseline_rmse", exact(scores.baseline_rmse)),
                ("mae", exact(scores.mae)),
            ]),
        }
    }
    let reviews = base.reviews.iter().map(|review| (review.rule.as_str(), super::reviews::write(review)));
    let factors =
        base.classes.iter().zip(&base.interval_factors).map(|(class, &it)| (class.name.as_str(), exact(it)));
    [super::outcome::keys(base), factors.collect(), reviews.collect(), cost_entries(base), own, by_class]
}

pub(super) fn fingerprint(fingerprint: u64) -> String {
    string(&format!("{fingerprint:016x}"))
}

fn numbers(numbers: &[f64]) -> String {
    list(numbers.iter().copied().map(exact))
}

fn class_entries(scores: &ClassValidation) -> Entries<'static> {
    let point = |it: &CalibrationPoint| numbers(&[it.cases as f64, it.predicted, it.observed]);
    let mut entries = vec![
        ("accuracy", exact(scores.accuracy)),
        ("accuracy_interval", numbers(&<[f64; 2]>::from(scores.accuracy_interval))),
        ("baseline_accuracy", exact(scores.baseline_accuracy)),
        ("log_loss", exact(scores.log_loss)),
    ];
    entries.extend(scores.auc.map(|auc| ("auc", exact(auc))));
    entries.extend([
        ("calibration", list(scores.calibration.iter().map(point))),
        ("coverages", numbers(&scores.sets.coverages)),
        ("thresholds", numbers(&scores.sets.overall)),
    ]);
    entries
}

fn cost_entries(base: &Definition) -> Entries<'_> {
    let (name, costs) = (|class: usize| base.classes[class].name.as_str(), base.error_costs.entries());
    let entry = |own: &[(usize, Option<usize>, f64)]| match own {
        [(actual, None, cost)] => (name(*actual), exact(*cost)),
        _ => (name(own[0].0), table(own.iter().filter_map(|it| Some((name(it.1?), exact(it.2)))))),
    };
    costs.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}

pub(super) fn error_costs(base: &Definition, root: &Node<'_>) -> Read<ErrorCosts> {
    let (classes, mut entries) = (Names::classes(base), Vec::new());
    let cost = |node: &Node<'_>| {
        node.number().ok().filter(|&cost| cost >= 0.0).ok_or_else(|| node.expected("a cost of at least 0"))
    };
    for actual in root.entries_of("error_costs", "{ bad = 5 }")? {
        classes.of_key(&actual)?;
        if !actual.is_table() {
            entries.push((actual.name, None, cost(&actual)?));
            continue;
        }
        for decided in actual.entries("{ good = 5 }")? {
            classes.of_key(&decided)?;
            entries.push((actual.name, Some(decided.name), cost(&decided)?));
        }
    }
    let costs = ErrorCosts::from_names(base, entries);
    costs.map(ErrorCosts::simplified).map_err(|error| root.fault(error.to_string()))
}

pub(super) fn read_fingerprint(node: &Node<'_>) -> Read<u64> {
    let digits = node.required("fingerprint", r#""00c0ffee00c0ffee""#)?;
    u64::from_str_radix(digits.text()?, 16).map_err(|_| digits.expected("16 hexadecimal digits"))
}

/// A key that irin always writes, and that no one is expected to type.
fn saved<'d>(node: &Node<'d>, key: &str) -> Read<Node<'d>> {
    let problem = || format!("the validation has no {key}; restore it, or remove the whole validation");
    node.get(key).ok_or_else(|| node.fault(problem()))
}

pub(super) fn validation(node: &Node<'_>) -> Read<Validation> {
    node.only("the validation", KEYS)?;
    Ok(Validation {
        folds: saved(node, "folds")?.whole_number()?,
        cases: saved(node, "cases")?.whole_number()?,
        groups: node.optional("groups", Node::whole_number)?,
        fingerprint: read_fingerprint(&saved(node, "rules")?)?,
        scores: match node.optional("rmse", Node::number)? {
            Some(rmse) => ValidationScores::Number(NumberValidation {
                rmse,
                rmse_interval: saved(node, "rmse_interval")?.pair(Node::number)?,
                baseline_rmse: saved(node, "baseline_rmse")?.number()?,
                mae: saved(node, "mae")?.number()?,
            }),
            None => ValidationScores::Classes(class_scores(node)?),
        },
    })
}

fn class_scores(node: &Node<'_>) -> Read<ClassValidation> {
    const POINT: &str = "a list of [cases, predicted, observed]";
    let point = |item: &Node<'_>| match item.items(POINT)?[..] {
        [cases, predicted, observed] => Ok(CalibrationPoint {
            cases: cases.whole_number()?,
            predicted: predicted.degree()?,
            observed: observed.degree()?,
        }),
        _ => Err(item.expected(POINT)),
    };
    Ok(ClassValidation {
        accuracy: saved(node, "accuracy")?.degree()?,
        accuracy_interval: saved(node, "accuracy_interval")?.pair(Node::degree)?,
        baseline_accuracy: saved(node, "baseline_accuracy")?.degree()?,
        log_loss: saved(node, "log_loss")?.number()?,
        auc: node.optional("auc", Node::degree)?,
        calibration: saved(node, "calibration")?.items(POINT)?.iter().map(point).collect::<Read<_>>()?,
        sets: set_thresholds(node)?,
    })
}

fn set_thresholds(node: &Node<'_>) -> Read<SetThresholds> {
    let degrees = |list: &Node<'_>| -> Read<Vec<f64>> {
        list.items("a list of numbers from 0 to 1")?.iter().map(Node::degree).collect()
    };
    let listed = saved(node, "coverages")?;
    let coverages = degrees(&listed)?;
    if !coverages.is_sorted() {
        return Err(listed.fault("the coverages must be in rising order"));
    }
    let thresholds = |list: &Node<'_>| match degrees(list)? {
        own if own.len() == coverages.len() => Ok(own),
        _ => Err(list.expected(&format!("a list of {}, one for each coverage", coverages.len()))),
    };
    let classes = node.entries_of("class_thresholds", "[validation.class_thresholds]")?;
    let by_class = classes.iter().map(|own| Ok((own.name.into(), thresholds(own)?))).collect::<Read<_>>()?;
    Ok(SetThresholds { overall: thresholds(&saved(node, "thresholds")?)?, by_class, coverages })
}
