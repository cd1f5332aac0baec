//! The pieces that explanations and advice share.

use serde::Serialize;

use super::text::wrap;
use super::{WIDTH, number, printable, series};
use crate::answer::{Answer, Flag};
use crate::base::Attribute;
use crate::infer::Input;

/// Sentences and then a table, either of which may be empty, ready to be drawn in any medium.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Section {
    /// Each starts a new line.
    pub sentences: Vec<String>,
    /// The names of the table's columns.
    pub header: Vec<String>,
    /// Its rows.
    pub rows: Vec<Vec<String>>,
}

impl Section {
    pub(super) fn prose(sentences: &[String]) -> Self {
        Self { sentences: sentences.to_vec(), ..Self::default() }
    }

    pub(super) fn table(header: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self { sentences: Vec::new(), header: header.iter().map(|&name| name.into()).collect(), rows }
    }

    /// Its sentences, broken into lines that are short enough for a page.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.sentences.iter().flat_map(|sentence| wrap(sentence.split(' '), WIDTH))
    }
}

/// One input, as in "5.1", "[3, 4]", "at least 100" or "missing".
pub fn input(attribute: &Attribute, input: Input<'_>) -> String {
    match input {
        Input::Missing => "missing".into(),
        Input::Unseen => "unseen category".into(),
        Input::Number(value) => number(value),
        Input::Interval(f64::NEG_INFINITY, upper) => format!("at most {}", number(upper)),
        Input::Interval(lower, f64::INFINITY) => format!("at least {}", number(lower)),
        Input::Interval(lower, upper) => format!("[{}, {}]", number(lower), number(upper)),
        Input::Level(level) => printable(attribute.level_names()[level]).into(),
        Input::Belief(degrees) => {
            let held = attribute.level_names().into_iter().zip(degrees).filter(|(_, degree)| **degree > 0.0);
            let terms: Vec<_> =
                held.map(|(name, &degree)| format!("{}: {}", printable(name), number(degree))).collect();
            format!("{{{}}}", terms.join(", "))
        }
    }
}

/// A number to three places, with no sign on a zero.
pub(super) fn places(number: f64) -> String {
    format!("{:.3}", (number * 1000.0).round() / 1000.0 + 0.0)
}

/// As [`places`], with more where a small number would otherwise show as 0.
pub(super) fn small(number: f64) -> String {
    if (5e-6..0.0095).contains(&number.abs()) { format!("{number:.5}") } else { places(number) }
}

/// A range of probabilities, rounded outwards so that it still holds, but not for the last bits.
pub(super) fn bounds(lower: f64, upper: f64) -> String {
    let (lower, upper) = ((lower * 1000.0 + 1e-6).floor(), (upper * 1000.0 - 1e-6).ceil());
    format!("{} to {}", places(lower / 1000.0), places(upper / 1000.0))
}

/// Names joined as in "a, b or c", of which only the first few are spelled out.
pub(super) fn names<'n>(names: impl IntoIterator<Item = &'n String>, conjunction: &str) -> String {
    const MOST: usize = 6;
    let mut names: Vec<String> = names.into_iter().map(|name| printable(name).into()).collect();
    if names.len() > MOST {
        let others = names.len() - (MOST - 1);
        names.splice(MOST - 1.., [format!("{others} others")]);
    }
    series(&names, conjunction)
}

/// The prediction with its probability and bounds, and whether it is settled. With two classes the probability is
/// always that of the class of interest.
pub fn verdict(answer: &Answer) -> [String; 2] {
    let class = answer.class_of_interest.unwrap_or(answer.class);
    let subject = match class == answer.class {
        true => ", with probability".into(),
        false => format!(". The probability of {} is", printable(&answer.probability.names()[class])),
    };
    let prediction = format!(
        "The prediction is {}{subject} {} (bounds {}).",
        printable(&answer.prediction),
        places(answer.probability[class]),
        bounds(answer.lower[class], answer.upper[class])
    );
    let blocking = answer.flags.iter().filter(|&&flag| flag.is_unfamiliar() || flag == Flag::NotBounded);
    let mut doubts: Vec<String> = blocking.map(|flag| flag.meaning().into()).collect();
    if let Some(last) = answer.flags.iter().filter(|flag| flag.is_unfamiliar()).count().checked_sub(1) {
        doubts[last] += &format!(" ({})", names(&answer.unfamiliar, "and"));
    }
    if answer.possible.len() > 1 && !answer.flags.contains(&Flag::NotBounded) {
        let rivals = answer.possible.iter().filter(|name| **name != answer.prediction);
        doubts.insert(0, format!("{} could still overtake it", names(rivals, "or")));
    }
    let standing = if answer.settled {
        "It is settled: no other class can overtake it within the bounds.".into()
    } else {
        format!("It is not settled: {}.", doubts.join(", and "))
    };
    [prediction, standing]
}
