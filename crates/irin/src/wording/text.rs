//! Numbers and users' text, as they are shown.

use std::borrow::Cow;

/// A number with just the digits needed to read it back unchanged.
pub fn exact(number: f64) -> String {
    if number == 0.0 {
        "0".into()
    } else if (1e-6..1e15).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// A number in full, but for the noise in the last bits that makes 0.3 into 0.30000000000000004.
pub fn number(number: f64) -> String {
    significant(number, 15)
}

/// A number rounded to so many significant digits, with no trailing zeros.
pub fn significant(number: f64, digits: usize) -> String {
    let rounded = format!("{number:.*e}", digits.saturating_sub(1)).parse().ok();
    exact(rounded.filter(|rounded: &f64| rounded.is_finite()).unwrap_or(number))
}

/// A count with its noun, as in "1 rule", "3 rules" and "2 classes".
pub fn count(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// A share as a whole percentage, which is 0% or 100% only if the share is exactly that.
pub fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}

/// Text with an escape such as `\n` or `\u{1b}` for each character that could steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// Text in double quotes, with an escape for each quote, backslash and character that is not [`printable`].
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Points with their sign, as in "+55", "-3.5" and "0".
pub fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, number(points))
}

/// Control characters, line separators, and the marks that reorder the text around them.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joins items as in "a, b or c".
pub fn series(items: &[impl AsRef<str>], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().into(),
        [rest @ .., last] => {
            let rest: Vec<&str> = rest.iter().map(AsRef::as_ref).collect();
            format!("{} {conjunction} {}", rest.join(", "), last.as_ref())
        }
    }
}

/// The candidate most like `name`, to suggest in a message.
pub fn nearest<'c, C: AsRef<str> + ?Sized + 'c>(
    name: &str,
    candidates: impl IntoIterator<Item = &'c C>,
) -> Option<&'c str> {
    let name = name.to_lowercase();
    let scored = candidates.into_iter().map(|candidate| {
        (
            strsim::normalized_damerau_levenshtein(&name, &candidate.as_ref().to_lowercase()),
            candidate.as_ref(),
        )
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Joins `parts` with spaces into lines that are short enough for a page, and never splits a part.
pub(super) fn wrap<'p>(parts: impl IntoIterator<Item = &'p str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.chars().count() + part.chars().count() < width => line.extend([" ", part]),
            _ => lines.push(part.into()),
        }
    }
    lines
}
