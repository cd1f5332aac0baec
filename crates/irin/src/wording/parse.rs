//! The way back from a condition's words, so that what is printed can be typed.

use super::conditions::ANY_BUT;
use crate::base::Trapezoid;

/// The range that words such as "at least 25" or "rising from 90 to 185" describe.
pub(crate) fn parse_range(text: &str) -> Option<Trapezoid> {
    let synonyms = [
        ("(", " "),
        (")", " "),
        (", ", " "),
        (">=", "at least "),
        ("≥", "at least "),
        ("<=", "at most "),
        ("≤", "at most "),
    ];
    let text = synonyms.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Vec<f64> = text.split_whitespace().filter_map(number).collect();
    let form: Vec<&str> = text.split_whitespace().map(|word| number(word).map_or(word, |_| "#")).collect();
    let (rise, fall) = match (form.join(" ").as_str(), &numbers[..]) {
        ("at least #" | "from #", &[from]) => (Some((from, from)), None),
        ("at most #" | "up to #", &[to]) => (None, Some((to, to))),
        ("high from # fully at #" | "from # fully at #", &[from, full]) => (Some((from, full)), None),
        ("low below # fully at #" | "below # fully at #", &[to, full]) => (None, Some((full, to))),
        ("rising from # to #", &[from, full]) => (Some((from, full)), None),
        ("falling from # to #", &[first, second]) => (None, Some((first.min(second), first.max(second)))),
        ("# not #", &[all, none]) if none < all => (Some((none, all)), None),
        ("# not #", &[all, none]) if all < none => (None, Some((all, none))),
        ("#", &[only]) => (Some((only, only)), Some((only, only))),
        ("from # to #" | "between # and #", &[from, to]) => (Some((from, from)), Some((to, to))),
        ("about # from # to #", &[peak, from, to]) => (Some((from, peak)), Some((peak, to))),
        ("between # and # fully from # to #", &[from, to, start, end]) => {
            (Some((from, start)), Some((end, to)))
        }
        _ => return None,
    };
    Some(Trapezoid { rise, fall })
}

/// A set of categories, by name.
pub(crate) struct Series {
    pub names: Vec<String>,
    /// Whether the set is of all but these.
    pub excluded: bool,
}

/// The set in "a, b or c", or in "any but a or b". A name in double quotes may hold anything.
pub(crate) fn parse_series(text: &str) -> Series {
    let (mut rest, excluded) = text.strip_prefix(ANY_BUT).map_or((text, false), |rest| (rest, true));
    let mut names = Vec::new();
    loop {
        let in_quotes = unquote(rest.trim_start());
        rest = in_quotes.as_ref().map_or(rest, |(_, after)| after);
        let separators = [",", " or "].into_iter().filter_map(|it| Some((rest.find(it)?, it.len())));
        let (end, skipped) = separators.min().unwrap_or((rest.len(), 0));
        names.extend(in_quotes.map(|(name, _)| name));
        names.extend(Some(rest[..end].trim()).filter(|name| !name.is_empty()).map(Into::into));
        rest = &rest[end + skipped..];
        if skipped == 0 {
            return Series { names, excluded };
        }
    }
}

/// The [quoted](super::text::quoted) name that opens a text, and what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut name, mut rest) = (String::new(), text.strip_prefix('"')?.chars());
    loop {
        name.push(match rest.next()? {
            '"' => return Some((name, rest.as_str())),
            '\\' => match rest.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => {
                    let (digits, after) = rest.as_str().strip_prefix('{')?.split_once('}')?;
                    rest = after.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                escaped => escaped,
            },
            plain => plain,
        });
    }
}
