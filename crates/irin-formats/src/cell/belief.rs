//! Belief distributions, such as `{High: 0.6, Medium: 0.3}`.

use irin::base::SUM_TOLERANCE;

use super::number::spelled;
use super::{Decimal, Fault, is_absent};

/// The names and degrees in a cell that starts with a brace.
pub(super) fn degrees(text: &str) -> Result<Vec<(String, f64)>, Fault> {
    let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let mut rest = inside.ok_or(Fault::BrokenBelief)?.trim();
    let mut degrees: Vec<(String, f64)> = Vec::new();
    while !rest.is_empty() {
        let (name, after) = rest.split_once([':', '=']).ok_or(Fault::BrokenBelief)?;
        let (degree, after) = after.split_at(degree_length(after));
        let name = name.trim().trim_matches(['"', '\'']);
        if name.is_empty() || degrees.len() >= irin::limits::CATEGORIES {
            return Err(Fault::BrokenBelief);
        }
        if degree.trim().is_empty() || !is_absent(degree.trim()) {
            degrees.push((name.into(), share(degree.trim())?));
        }
        rest = after.get(1..).unwrap_or_default().trim_start();
    }
    let mut names: Vec<&str> = degrees.iter().map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    if !names.is_sorted_by(|a, b| a < b) {
        return Err(Fault::BrokenBelief);
    }
    let sum: f64 = degrees.iter().map(|(_, degree)| degree).sum();
    let possible = sum <= 1.0 + SUM_TOLERANCE && degrees.iter().all(|(_, degree)| *degree >= 0.0);
    if possible { Ok(degrees) } else { Err(Fault::ImpossibleBelief) }
}

/// A degree ends at a semicolon, or at a comma that is not its decimal mark.
fn degree_length(text: &str) -> usize {
    let is_decimal_mark = |at: usize| {
        let after = &text[at + 1..];
        let next = after.trim_start_matches(|letter: char| letter.is_ascii_digit());
        next.len() < after.len()
            && text[..at].trim_start().bytes().all(|byte| byte.is_ascii_digit())
            && next.trim_start().chars().next().is_none_or(|letter| matches!(letter, ',' | ';' | '%'))
    };
    let mut marks = text.match_indices([',', ';']);
    marks.find(|&(at, mark)| mark == ";" || !is_decimal_mark(at)).map_or(text.len(), |(at, _)| at)
}

fn share(text: &str) -> Result<f64, Fault> {
    let (figure, whole) = text.strip_suffix('%').map_or((text, 1.0), |figure| (figure.trim_end(), 100.0));
    // No degree reaches a thousand, so either mark is a decimal one.
    let decimal = if figure.contains(',') { Decimal::Comma } else { Decimal::Point };
    spelled(figure, decimal).map(|figure| figure / whole).map_err(|_| Fault::BrokenBelief)
}
