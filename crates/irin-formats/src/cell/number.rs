//! Numbers as people write them: with a decimal point or comma, and perhaps with thousands marked.

use super::Fault;

/// The decimal mark of a file. It decides only the numbers that could be read both ways, such as `1,234`
/// and `1.234`: `1,5` and `1.5` are 1.5 under all of these.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Decimal {
    /// `1.234` is a little over one, and `1,234` is refused as ambiguous.
    #[default]
    Unknown,
    /// `1.234` is a little over one, and `1,234` is over a thousand.
    Point,
    /// `1,234` is a little over one, and `1.234` is over a thousand.
    Comma,
    /// Both are a little over one.
    Either,
}

/// No number that a person or a program writes is longer.
const LONGEST: usize = 400;

/// The number that `text` spells, if it is a finite one in the commonest form. This is the hot path.
#[inline]
pub(crate) fn plain(text: impl AsRef<[u8]>, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Comma {
        return None;
    }
    short(text.as_ref())
        .or_else(|| fast_float2::parse::<f64, _>(text).ok().filter(|number| number.is_finite()))
}

/// A few digits with at most one point, as most measurements are, in under two thirds of the library's instructions.
/// The digits and the power of ten are both exact, so their quotient is rounded correctly.
#[inline(always)]
fn short(text: &[u8]) -> Option<f64> {
    const POWERS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let (sign, mut rest) = match text {
        [b'-', rest @ ..] => (-1.0, rest),
        _ => (1.0, text),
    };
    if !(1..=POWERS.len()).contains(&rest.len()) {
        return None;
    }
    let (mut digits, mut places) = (0_u32, 0);
    while let [byte, later @ ..] = rest {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u32::from(byte - b'0'),
            b'.' if places == 0 && !later.is_empty() => places = later.len(),
            _ => return None,
        }
        rest = later;
    }
    Some(sign * f64::from(digits) / POWERS[places])
}

/// The number that `text` spells, which may be infinite.
pub(super) fn spelled(text: &str, decimal: Decimal) -> Result<f64, Fault> {
    if let Some(number) = plain(text, decimal) {
        return Ok(number);
    }
    let text = without_numpy_type(text);
    let (sign, unsigned) = match text.strip_prefix(['-', '−', '–']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if ["inf", "infinity", "∞"].iter().any(|word| unsigned.eq_ignore_ascii_case(word)) {
        return Ok(sign * f64::INFINITY);
    }
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.' || first == ',') {
        return Err(Fault::NotANumber);
    }
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = split_at_mark(digits, decimal)?;
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) || !is_whole(whole) || text.len() > LONGEST {
        return Err(Fault::NotANumber);
    }
    let bytes = whole.bytes().filter(u8::is_ascii_digit).chain([b'.']).chain(fraction.bytes());
    let bytes = bytes.chain(exponent.bytes());
    let magnitude = if text.len() < 32 { parse_in::<32>(bytes) } else { parse_in::<{ LONGEST + 1 }>(bytes) };
    magnitude.map(|magnitude| sign * magnitude).ok_or(Fault::NotANumber)
}

/// Inside a pair or a dict that has been turned into text, NumPy writes 1.5 as `np.float64(1.5)`.
pub(super) fn without_numpy_type(text: &str) -> &str {
    let inside = text.strip_prefix("np.").and_then(|rest| rest.strip_suffix(')')?.split_once('('));
    inside.map_or(text, |(_, number)| number)
}

/// The number with its decimal point moved to the right, to the 15 digits that a spreadsheet shows. Multiplying
/// would make 0.07 into 7.000000000000001.
pub(crate) fn shifted(number: f64, places: i32) -> f64 {
    let text = format!("{number:.14e}");
    let moved = text.split_once('e').and_then(|(digits, exponent)| {
        format!("{digits}e{}", exponent.parse::<i32>().ok()? + places).parse().ok()
    });
    moved.unwrap_or(number)
}

fn parse_in<const ROOM: usize>(bytes: impl Iterator<Item = u8>) -> Option<f64> {
    let (mut buffer, mut length) = ([0; ROOM], 0);
    bytes.for_each(|byte| {
        buffer[length] = byte;
        length += 1;
    });
    fast_float2::parse(&buffer[..length]).ok()
}

/// The digits before and after the decimal mark.
fn split_at_mark(digits: &str, decimal: Decimal) -> Result<(&str, &str), Fault> {
    let Some(last) = digits.bytes().rposition(|byte| byte == b'.' || byte == b',') else {
        return Ok((digits, ""));
    };
    let (whole, mark, fraction) = (&digits[..last], digits.as_bytes()[last], &digits[last + 1..]);
    let could_mark_thousands = fraction.len() == 3 && !whole.is_empty() && is_whole(digits);
    let marks_thousands = match (mark, decimal) {
        _ if whole.as_bytes().contains(&mark) => true,
        _ if !could_mark_thousands => false,
        (b',', Decimal::Unknown) => return Err(Fault::Ambiguous),
        (b',', Decimal::Point) | (b'.', Decimal::Comma) => true,
        _ => false,
    };
    Ok(if marks_thousands { (digits, "") } else { (whole, fraction) })
}

/// Whether `text` is only digits, or digits in groups of three with one kind of mark between.
fn is_whole(text: &str) -> bool {
    let Some(mark) = text.chars().find(|letter| !letter.is_ascii_digit()) else { return true };
    let mut groups = text.split(mark);
    let first = groups.next().unwrap_or_default();
    matches!(mark, ',' | '.' | ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’')
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Decimal {
    /// The mark that these cells show, where only one of the two is in plain use. Failing that, `1,234`
    /// has a decimal comma if the cells are separated by `semicolons`, which is why they would be.
    pub fn shown_by<'c>(cells: impl IntoIterator<Item = &'c str>, semicolons: bool) -> Self {
        let (mut point, mut comma, mut doubtful_comma) = (false, false, false);
        for cell in cells {
            let Some(last) = cell.bytes().rfind(|&byte| byte == b'.' || byte == b',') else { continue };
            let (Ok(as_point), Ok(as_comma)) = (spelled(cell, Self::Point), spelled(cell, Self::Comma))
            else {
                continue;
            };
            if as_point != as_comma {
                doubtful_comma |= last == b',';
            } else if (last == b'.') == (cell.bytes().filter(|&byte| byte == last).count() == 1) {
                point = true;
            } else {
                comma = true;
            }
        }
        match (point, comma) {
            (false, true) => Self::Comma,
            (false, false) if semicolons && doubtful_comma => Self::Comma,
            (true, false) if !semicolons => Self::Point,
            _ => Self::Unknown,
        }
    }
}
