//! Intervals, tolerances and detection limits.

use super::number::spelled;
use super::{Decimal, Fault, is_absent};

type Ends = (f64, f64);

/// The ends of the interval that `text` spells. [`Fault::NotANumber`] means that it does not look like one.
pub(super) fn ends(text: &str, decimal: Decimal) -> Result<Ends, Fault> {
    let number = |text: &str| spelled(text.trim(), decimal);
    let after = |signs: &[&str]| signs.iter().find_map(|sign| text.strip_prefix(sign));
    let (lower, upper) = if let Some(inside) = text.strip_prefix(['[', '(']) {
        bracketed(inside, decimal)?
    } else if let Some(limit) = after(&["<=", "<", "≤"]) {
        (f64::NEG_INFINITY, number(limit)?)
    } else if let Some(limit) = after(&[">=", ">", "≥"]) {
        (number(limit)?, f64::INFINITY)
    } else if let Some((centre, spread)) = ["±", "+/-", "+-"].iter().find_map(|sign| text.split_once(sign)) {
        tolerance(number(centre)?, spread.trim(), decimal)?
    } else {
        range(text, decimal)?
    };
    match lower <= upper {
        false => Err(Fault::Reversed),
        true if lower == f64::INFINITY || upper == f64::NEG_INFINITY => Err(Fault::Infinite),
        true => Ok((lower, upper)),
    }
}

fn bracketed(text: &str, decimal: Decimal) -> Result<Ends, Fault> {
    let has_digits = || text.bytes().any(|byte| byte.is_ascii_digit());
    let broken = |fault| match fault {
        Fault::NotANumber if has_digits() => Fault::BrokenInterval,
        other => other,
    };
    let inside = text.strip_suffix([']', ')']).ok_or_else(|| broken(Fault::NotANumber))?.trim();
    let both = |(lower, upper): (&str, &str), decimal| {
        let end = |text: &str, open| if is_absent(text) { Ok(open) } else { spelled(text, decimal) };
        Ok((end(lower.trim(), f64::NEG_INFINITY)?, end(upper.trim(), f64::INFINITY)?))
    };
    let commas = || memchr::memchr_iter(b',', inside.as_bytes());
    let around = |comma: usize| (&inside[..comma], &inside[comma + 1..]);
    let ends = if let Some(parts) = inside.split_once(';') {
        // The semicolon is there because the comma is taken.
        both(
            parts,
            if decimal == Decimal::Unknown && commas().count() > 0 { Decimal::Comma } else { decimal },
        )
    } else if let Some(comma) = commas().find(|&comma| inside[comma + 1..].starts_with(' ')) {
        both(around(comma), decimal)
    } else {
        match (range(inside, decimal), commas().count()) {
            (Ok(ends), count) if count != 1 || !inside.contains(",-") => Ok(ends),
            (_, 1) => both(inside.split_once(',').unwrap_or_default(), decimal),
            (_, 3) if decimal == Decimal::Comma => both(around(commas().nth(1).unwrap_or(0)), decimal),
            // NumPy prints an array as `[1.2 3.4]`.
            (_, 0) => inside.split_once(' ').map_or(Err(Fault::NotANumber), |parts| both(parts, decimal)),
            _ => Err(Fault::NotANumber),
        }
    };
    ends.map_err(broken)
}

fn tolerance(centre: f64, spread: &str, decimal: Decimal) -> Result<Ends, Fault> {
    let spread = match spread.strip_suffix('%') {
        Some(percent) => centre.abs() * spelled(percent.trim_end(), decimal)? / 100.0,
        None => spelled(spread, decimal)?,
    };
    if !(centre.abs() + spread).is_finite() {
        return Err(Fault::Infinite);
    }
    // In binary 5.1 - 0.2 misses 4.9, and the cell should equal its twin written with ends.
    let scale = 10_f64.powi(13 - (centre.abs() + spread.abs()).log10().ceil().clamp(-9.0, 13.0) as i32);
    let tidy = |end: f64| {
        let rounded = (end * scale).round() / scale;
        if (rounded - end).abs() <= 4.0 * f64::EPSILON * (centre.abs() + spread) { rounded } else { end }
    };
    Ok((tidy(centre - spread), tidy(centre + spread)))
}

/// Two numbers with a word, dots or a dash between them.
fn range(text: &str, decimal: Decimal) -> Result<Ends, Fault> {
    let words =
        [" to ", " To ", " TO ", "...", "..", "…", "~"].iter().filter_map(|word| text.split_once(word));
    // A dash may also be a sign, of either end or of an exponent, so each of the first few is tried.
    let dashes = text.match_indices(['-', '–', '—', '−']).take(3);
    let dashes = dashes.map(|(at, dash)| (&text[..at], &text[at + dash.len()..]));
    let mut fault = Fault::NotANumber;
    for (lower, upper) in words.chain(dashes) {
        match (spelled(lower.trim(), decimal), spelled(upper.trim(), decimal)) {
            (Ok(lower), Ok(upper)) => return Ok((lower, upper)),
            (Err(Fault::NotANumber), _) | (_, Err(Fault::NotANumber)) => {}
            (Err(other), _) | (_, Err(other)) => fault = other,
        }
    }
    Err(fault)
}
