//! One condition, in words. [`parse`](super::parse) reads them back.

use super::text::quoted;
use super::{number, printable, series, significant};
use crate::Definition;
use crate::base::{Attribute, Condition, Domain, Test, Trapezoid};

/// What opens a set of categories that is given by those left out.
pub(super) const ANY_BUT: &str = "any but ";
/// What the page calls a missing value.
pub(super) const NOT_KNOWN: &str = "not known";
/// A set is given by those left out only if it has more members than this.
const SHORT_SET: usize = 3;
/// A brief form names at most this many categories.
const LONGEST_SET: usize = 12;

/// How a test is put into words.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// As in a base of beliefs, where a ramp is "high" or "low".
    Beliefs,
    /// As in a base that gives points, which says what a condition does and passes no judgement.
    Points,
    /// The same, with a long set of categories cut short.
    Brief,
}

impl Style {
    fn of(base: &Definition) -> Self {
        if base.gives_points() { Self::Points } else { Self::Beliefs }
    }
}

/// One condition, as in "age is at least 60" or "glucose rising from 80 to 180". In a base that gives points a long
/// set of categories is cut short.
pub fn condition(base: &Definition, condition: &Condition) -> String {
    with_attribute(base, condition, &brief_phrase(base, condition))
}

/// As [`condition`], with nothing cut short.
pub fn whole_condition(base: &Definition, condition: &Condition) -> String {
    with_attribute(base, condition, &phrase(base, condition))
}

fn with_attribute(base: &Definition, condition: &Condition, words: &str) -> String {
    let weight = condition.weight.map(|weight| format!(" (attribute weight {})", number(weight)));
    let attribute = &base.attributes[condition.attribute];
    // "Glucose is rising" would speak of a change over time.
    let is_ramp = matches!(condition.test, Test::Trapezoid(_))
        && ["rising from ", "falling from "].iter().any(|start| words.starts_with(start));
    let verb = if is_ramp { "" } else { " is" };
    format!("{}{verb} {words}{}", printable(&attribute.name), weight.unwrap_or_default())
}

/// That an attribute's value is missing, as in "glucose not known".
pub fn not_known(attribute: &Attribute) -> String {
    format!("{} {NOT_KNOWN}", printable(&attribute.name))
}

/// What a condition asks of its attribute, whole and in its base's words, as in "rising from 80 to 180". It may be
/// typed wherever a condition is.
pub fn phrase(base: &Definition, condition: &Condition) -> String {
    with_term(&base.attributes[condition.attribute], &condition.test, Style::of(base))
}

/// As [`phrase`], but in a base that gives points a long set of categories is cut short.
pub fn brief_phrase(base: &Definition, condition: &Condition) -> String {
    let style = if base.gives_points() { Style::Brief } else { Style::Beliefs };
    with_term(&base.attributes[condition.attribute], &condition.test, style)
}

/// What a test asks of its attribute in a base of beliefs, as in "high (from 90, fully at 185)". For any base, use
/// [`phrase`].
pub fn test(attribute: &Attribute, test: &Test) -> String {
    with_term(attribute, test, Style::Beliefs)
}

fn with_term(attribute: &Attribute, test: &Test, style: Style) -> String {
    match attribute.term_for(test) {
        // The expert's name has said whether it is high or low.
        Some(name) if style == Style::Beliefs => {
            format!("{} ({})", printable(name), meaning(attribute, test, Style::Points))
        }
        Some(name) => format!("{} ({})", printable(name), meaning(attribute, test, style)),
        None => meaning(attribute, test, style),
    }
}

fn meaning(attribute: &Attribute, test: &Test, style: Style) -> String {
    match test {
        Test::Trapezoid(shape) => match ramp(shape).filter(|_| style != Style::Beliefs) {
            Some((none, all)) if is_either(attribute, shape) => {
                format!("{} (not {})", number(all), number(none))
            }
            Some((none, all)) => {
                let way = if none < all { "rising" } else { "falling" };
                format!("{way} from {} to {}", number(none), number(all))
            }
            None => trapezoid(shape),
        },
        Test::Level(level) => printable(attribute.level_names()[*level]).into(),
        Test::Categories(members) => categories(attribute, members, style),
        Test::Likeness { lower, upper } => distribution(attribute.level_names(), lower, upper),
    }
}

/// The values at which a range with one sloping side matches not at all, and fully.
pub(super) fn ramp(shape: &Trapezoid) -> Option<(f64, f64)> {
    match (shape.rise, shape.fall) {
        (Some((none, all)), None) | (None, Some((all, none))) => (none != all).then_some((none, all)),
        _ => None,
    }
}

/// Whether a ramp runs between the only two values that its attribute seems to take.
pub(super) fn is_either(attribute: &Attribute, shape: &Trapezoid) -> bool {
    let Domain::Numeric { range: Some((least, most)), quantiles, .. } = &attribute.domain else {
        return false;
    };
    // A rare value may be missing from the quantiles, but whole numbers one apart leave no room for a third.
    let adjacent = least.fract() == 0.0 && most - least == 1.0 && !quantiles.is_empty();
    ramp(shape).is_some()
        && shape.rise.or(shape.fall) == Some((*least, *most))
        && quantiles.iter().all(|value| value == least || value == most)
        && (adjacent || (quantiles.contains(least) && quantiles.contains(most)))
}

fn categories(attribute: &Attribute, members: &[usize], style: Style) -> String {
    let (names, others) = (attribute.level_names(), attribute.other_levels(members));
    let excluded =
        style != Style::Beliefs && members.len() > SHORT_SET && (1..members.len()).contains(&others.len());
    let listed = if excluded { &others } else { members };
    let spell = |quote_all: bool| {
        let shown =
            if style == Style::Brief && listed.len() > LONGEST_SET { LONGEST_SET - 2 } else { listed.len() };
        let spelling = |name| if quote_all || needs_quotes(name) { quoted(name) } else { name.into() };
        let mut items: Vec<String> = listed[..shown].iter().map(|&member| spelling(names[member])).collect();
        items.extend((shown < listed.len()).then(|| format!("{} others", listed.len() - shown)));
        format!("{}{}", if excluded { ANY_BUT } else { "" }, series(&items, "or"))
    };
    let plain = spell(false);
    // A name always means itself, so a set must not be spelled as another category is.
    let is_taken = names.iter().zip(0..).any(|(name, level)| *name == plain && members != [level]);
    if is_taken { spell(true) } else { plain }
}

/// Whether a category's name could be taken for a list of them, or for the page's own words.
fn needs_quotes(name: &str) -> bool {
    name.is_empty()
        || name.trim() != name
        || name.contains([',', '"'])
        || name.split(' ').any(|word| word == "or")
        || name.starts_with(ANY_BUT)
        || name.ends_with(" others")
        || name == NOT_KNOWN
        || printable(name) != name
}

fn trapezoid(shape: &Trapezoid) -> String {
    let words = |side: Option<(f64, f64)>| side.map(|(first, second)| (number(first), number(second)));
    match (words(shape.rise), words(shape.fall)) {
        (None, None) => "anything".into(),
        (Some((from, full)), None) if from == full => format!("at least {from}"),
        (Some((from, full)), None) => format!("high (from {from}, fully at {full})"),
        (None, Some((full, to))) if full == to => format!("at most {to}"),
        (None, Some((full, to))) => format!("low (below {to}, fully at {full})"),
        (Some((from, _)), Some((_, to))) if from == to => from,
        (Some((from, start)), Some((end, to))) if from == start && end == to => {
            format!("from {from} to {to}")
        }
        (Some((from, start)), Some((end, to))) if start == end => {
            format!("about {start} (from {from} to {to})")
        }
        (Some((from, start)), Some((end, to))) => {
            format!("between {from} and {to} (fully from {start} to {end})")
        }
    }
}

/// An interval belief distribution in the notation of the IRIN paper's equation 67.
pub(super) fn distribution(names: Vec<&str>, lower: &[f64], upper: &[f64]) -> String {
    let term = |(name, (&lower, &upper)): (&str, (&f64, &f64))| match [lower, upper].map(four_places) {
        [lower, upper] if lower == upper => format!("({}, {lower})", printable(name)),
        [lower, upper] => format!("({}, [{lower}, {upper}])", printable(name)),
    };
    let terms: Vec<_> = names.into_iter().zip(lower.iter().zip(upper)).map(term).collect();
    format!("{{{}}}", terms.join(", "))
}

pub(super) fn four_places(number: f64) -> String {
    let fixed = format!("{number:.4}");
    // A small weight keeps its four digits, which four places would lose.
    if number == 0.0 || (number < 0.1 && fixed.parse() != Ok(number)) {
        significant(number, 4)
    } else {
        fixed
    }
}
