//! Recognising dates and times, which identify a row and are not measurements.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Whether `text` is a date or a time of day in one of the usual spellings. A month alone is not.
pub(crate) fn is_date(text: &str) -> bool {
    text.len() <= 48 && (is_numeric_date(text) || is_time(text) || is_worded_date(text))
}

/// The runs of digits between one kind of mark, if that is all there is and there are at most three.
fn fields(text: &str, mark: char) -> Option<[&str; 3]> {
    let mut found = [""; 3];
    for (position, field) in text.split(mark).enumerate() {
        let digits = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        *found.get_mut(position).filter(|_| digits)? = field;
    }
    Some(found)
}

fn is_numeric_date(text: &str) -> bool {
    let within = |field: &str, most| field.len() <= 2 && field.parse().is_ok_and(|n| (1..=most).contains(&n));
    let is_year = |field: &str| field.len() == 4 && field.starts_with(['1', '2']);
    let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, "0:00"));
    is_time(time)
        && ['-', '/', '.'].into_iter().any(|mark| match fields(day, mark) {
            Some([year, month, ""]) if is_year(year) => mark != '.' && within(month, 12),
            Some([month, year, ""]) => mark == '/' && within(month, 12) && is_year(year),
            Some([year, month, day]) if is_year(year) => within(month, 12) && within(day, 31),
            Some([a, b, year]) => within(a, 31) && within(b, 31) && (year.len() == 2 || is_year(year)),
            None => false,
        })
}

fn is_time(text: &str) -> bool {
    let clock = text.split(|letter: char| !letter.is_ascii_digit() && letter != ':').next().unwrap_or("");
    fields(clock, ':').is_some_and(|[hour, minute, _]| hour.len() <= 2 && minute.len() == 2)
}

/// The number, from 1, of the month that a word names or abbreviates.
pub(super) fn month_named(word: &str) -> Option<u32> {
    let begins = |month: &str| month.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    MONTHS.into_iter().zip(1..).find(|(month, _)| word.len() >= 3 && begins(month)).map(|(_, number)| number)
}

fn is_worded_date(text: &str) -> bool {
    let words = || text.split([' ', '-', '/', ',', '.']);
    words().any(|word| word.len() >= 2 && word.bytes().all(|byte| byte.is_ascii_digit()))
        && words().any(|word| month_named(word).is_some())
}

/// Whether a number spells a day from 1900 to 2099, as 20240131 does.
pub(crate) fn is_packed_date(number: f64) -> bool {
    let digits = number as u32;
    f64::from(digits) == number
        && (1900..2100).contains(&(digits / 10_000))
        && (1..=12).contains(&(digits / 100 % 100))
        && (1..=31).contains(&(digits % 100))
}
