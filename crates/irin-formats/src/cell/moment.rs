//! Dates and times as numbers that keep their order.

use super::date::month_named;

/// Which comes first in a date such as 03/04/2021.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DayOrder {
    DayFirst,
    MonthFirst,
}

const DAY: f64 = 86_400.0;

/// The seconds from a fixed moment to a date, with or without a time and a zone. A time alone is of one day.
pub(crate) fn seconds(text: &str, order: DayOrder) -> Option<f64> {
    let Some(colon) = text.find(':') else { return Some(day(text, order)? * DAY) };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len());
    let date = date.trim_end_matches([' ', 'T', ',']);
    Some(if date.is_empty() { 0.0 } else { day(date, order)? * DAY } + time_of_day(time)?)
}

fn day(text: &str, order: DayOrder) -> Option<f64> {
    let parts: Vec<&str> = text.split([' ', '-', '/', '.', ',']).filter(|part| !part.is_empty()).collect();
    let is_year = |part: &str| part.len() == 4 && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| month_named(part).is_some();
    let [year, month, day] = match parts[..] {
        [year, month] | [month, year] if is_year(year) => [year, month, "1"],
        [year, month, day] if is_year(year) => [year, month, day],
        [month, day, year] if is_month(month) || (order == DayOrder::MonthFirst && !is_month(day)) => {
            [year, month, day]
        }
        [day, month, year] => [year, month, day],
        _ => return None,
    };
    let month = month_named(month).or_else(|| month.parse().ok()).filter(|month| (1..=12).contains(month))?;
    let day: u32 = day.parse().ok().filter(|day| (1..=31).contains(day))?;
    let year: u32 = match (year.len(), year.parse().ok()?) {
        (4, year @ 1..) => year,
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    // Years start in March here, so that a leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    Some(f64::from(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day))
}

fn time_of_day(text: &str) -> Option<f64> {
    let end = text.find(|it: char| !it.is_ascii_digit() && it != ':' && it != '.').unwrap_or(text.len());
    let (clock, rest) = (clock(&text[..end])?, text[end..].trim().to_ascii_lowercase());
    let offset = |zone: &str| match zone.split_at_checked(2) {
        Some((hours, minutes)) if !zone.contains(':') => self::clock(&format!("{hours}:0{minutes}")),
        _ => self::clock(zone),
    };
    match rest.as_str() {
        "" | "z" | "utc" | "gmt" => Some(clock),
        "am" => Some(clock % (DAY / 2.0)),
        "pm" => Some(clock % (DAY / 2.0) + DAY / 2.0),
        zone if zone.starts_with('+') => Some(clock - offset(&zone[1..])?),
        zone => Some(clock + offset(zone.strip_prefix('-')?)?),
    }
}

/// The seconds in hours, minutes and perhaps seconds, with colons between them.
fn clock(text: &str) -> Option<f64> {
    let fields: Option<Vec<f64>> = text.split(':').map(|field| field.parse().ok()).collect();
    let fields = fields.filter(|it| it.len() <= 3 && it.iter().all(|field| (0.0..=60.0).contains(field)))?;
    Some(fields.iter().zip([3600.0, 60.0, 1.0]).map(|(field, unit)| field * unit).sum())
}

#[cfg(test)]
mod tests {
    use super::DayOrder::{DayFirst, MonthFirst};
    use super::seconds;

    #[test]
    fn every_spelling_of_a_moment_agrees_with_unix_time() {
        let unix = |text, order| Some(seconds(text, order)? - seconds("1970-01-01", order)?);
        for text in
            ["2024-03-01", "2024/3/1", "1.3.2024", "01/03/24", "1 Mar 2024", "March 1, 2024", "2024-03"]
        {
            assert_eq!(unix(text, DayFirst), Some(1_709_251_200.0), "{text}");
        }
        for text in
            ["2024-02-29T13:05:00Z", "2/29/2024 1:05 PM", "2024-02-29 18:35+05:30", "29-Feb-24 08:05-0500"]
        {
            assert_eq!(unix(text, MonthFirst), Some(1_709_211_900.0), "{text}");
        }
        for text in ["soon", "2024-13-01", "29/2/2024", "0000-01-01", "2024-02-29 noon", "2024-02-29 1:05 é"]
        {
            assert_eq!(unix(text, MonthFirst), None, "{text}");
        }
    }
}
