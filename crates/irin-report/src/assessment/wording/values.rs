//! Utilities, chances and judgements, as they are written.

use irin::Value;
use irin::wording::{percent, series, significant};
use irin_evidence::assessment::{AlternativeOutcome, Grade, Judgement, Outcome, Prospect, Topic, Utility};

use crate::words::typed;

/// Writes utilities to a thousandth of their scale.
#[derive(Clone, Copy)]
pub(crate) struct Figures {
    decimals: usize,
}

impl Figures {
    pub fn of(grades: &[Grade]) -> Self {
        let utilities = || grades.iter().map(|grade| grade.utility);
        let span = utilities().fold(f64::MIN, f64::max) - utilities().fold(f64::MAX, f64::min);
        Self { decimals: if span > 0.0 { (3.0 - span.log10().floor()).clamp(0.0, 15.0) as usize } else { 3 } }
    }

    /// The same with one more decimal, for small differences.
    pub fn finer(self) -> Self {
        Self { decimals: self.decimals + 1 }
    }

    pub fn one(self, utility: f64) -> String {
        let text = if utility.abs() < 1e9 {
            format!("{utility:.*}", self.decimals)
        } else {
            significant(utility, 4)
        };
        if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
    }

    /// Two utilities that differ, with enough decimals to show it.
    pub fn apart(self, utilities: [f64; 2]) -> [String; 2] {
        let pairs = (self.decimals..=15).map(|decimals| utilities.map(|it| Self { decimals }.one(it)));
        pairs
            .into_iter()
            .find(|[first, second]| first != second)
            .unwrap_or_else(|| utilities.map(|it| self.one(it)))
    }

    pub fn range(self, utility: Utility) -> [String; 2] {
        outward(utility, self.decimals).map(|end| self.one(end))
    }
}

/// The floor rounded down and the ceiling rounded up, so that they still hold as printed. A utility that
/// nothing can move is left as it is.
pub fn outward(utility: Utility, decimals: usize) -> [f64; 2] {
    // An end that misses a round figure only by a rounding error is that figure.
    const NOISE: f64 = 1e-8;
    let scale = 10_f64.powi(decimals as i32);
    if utility.floor == utility.ceiling {
        return [utility.floor; 2];
    }
    [(utility.floor * scale + NOISE).floor() / scale, (utility.ceiling * scale - NOISE).ceil() / scale]
}

/// An alternative's chance of being best, which is 0% or 100% only where that is proved.
pub fn chance(outcome: &Outcome, alternative: &AlternativeOutcome) -> String {
    let is_proved = outcome.decision.settled || alternative.prospect == Prospect::Cannot;
    percent(if is_proved { alternative.chance } else { alternative.chance.clamp(1e-9, 1.0 - 1e-9) })
}

/// A few names, and the number of the rest.
pub(super) fn some_names(names: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<String> = names.iter().map(|name| name.as_ref().into()).collect();
    if shown.len() > most + 1 {
        shown.truncate(most);
        shown.push(format!("{} others", names.len() - most));
    }
    series(&shown, "and")
}

/// A leaf's criterion, with its expert if it has one.
pub(super) fn leaf(topic: &Topic) -> String {
    match &topic.expert {
        Some(expert) => format!("{} ({expert})", topic.criterion),
        None => topic.criterion.clone(),
    }
}

/// Beliefs as in "Fair 0.4, Good 0.6", or one grade that is certain.
pub(super) fn beliefs(lower: &[f64], upper: &[f64], grades: &[Grade]) -> String {
    let believed = grades.iter().zip(lower.iter().zip(upper)).filter(|(_, (_, upper))| **upper > 1e-12);
    let term = |(grade, (&lower, &upper)): (&Grade, (&f64, &f64))| match [lower, upper]
        .map(|it| significant(it, 4))
    {
        [lower, _] if lower == "1" => grade.name.clone(),
        [lower, upper] if lower == upper => format!("{} {lower}", grade.name),
        [lower, upper] => format!("{} {lower} to {upper}", grade.name),
    };
    let terms: Vec<String> = believed.map(term).collect();
    if terms.is_empty() { "unknown".into() } else { terms.join(", ") }
}

pub(crate) fn judgement(judgement: &Judgement, grades: &[Grade]) -> String {
    match judgement {
        Judgement::Unknown => "unknown".into(),
        Judgement::Beliefs { lower, upper } => beliefs(lower, upper, grades),
        Judgement::Measurement { lower, upper } => typed(&Value::between(*lower, *upper)),
        Judgement::Grades { lower, upper } => format!("{} to {}", grades[*lower].name, grades[*upper].name),
        Judgement::Experts { opinions } => {
            let each = opinions
                .iter()
                .map(|it| format!("{}: {}", it.expert, self::judgement(&it.judgement, grades)));
            each.collect::<Vec<_>>().join("; ")
        }
    }
}
