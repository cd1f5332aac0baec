//! The way back from a condition's words, so that what is printed can be typed.

use crate::base::Trapezoid;

/// The range that words such as "at least 25" or "high (from 90, fully at 185)" describe.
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

/// The names in "a, b or c".
pub(crate) fn parse_series(text: &str) -> impl Iterator<Item = &str> {
    text.split(" or ").flat_map(|part| part.split(',')).map(str::trim).filter(|name| !name.is_empty())
}
