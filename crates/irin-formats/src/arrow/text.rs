//! Arrow's cells as text.

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{as_date, as_datetime};
use arrow_array::types::{Date32Type, Int64Type, TimestampSecondType};
use arrow_array::{Array, ArrayRef, LargeStringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Field};

use super::kind::period_frequency;
use super::numbers::numbers;

/// What a cell shows if it cannot be shown, such as a time in an unknown zone. It is never read as data.
const UNSHOWABLE: &str = "#VALUE!";

/// The cells as the names of categories, which are those that Python gives them: `1` for 1.0, and `True`.
pub(super) fn names(field: &Field, array: &ArrayRef) -> LargeStringArray {
    if let Some(flags) = array.as_boolean_opt() {
        return flags.iter().map(|flag| flag.map(|it| if it { "True" } else { "False" })).collect();
    }
    let has_point = array.data_type().is_numeric() && !array.data_type().is_integer();
    match has_point.then(|| numbers(array)).flatten() {
        Some(numbers) => numbers.iter().map(|it| (!it.is_nan()).then(|| it.to_string())).collect(),
        None => displayed(field, array),
    }
}

/// The cells as Arrow shows them, except that bytes that are UTF-8 are text, and a period is its name.
pub(super) fn displayed(field: &Field, array: &ArrayRef) -> LargeStringArray {
    if let (Some(frequency), Some(ordinals)) =
        (period_frequency(field), array.as_primitive_opt::<Int64Type>())
    {
        let name =
            |ordinal| period(&frequency, ordinal).unwrap_or_else(|| format!("{ordinal} ({frequency})"));
        return ordinals.iter().map(|ordinal| ordinal.map(name)).collect();
    }
    let exactly = CastOptions { safe: false, ..CastOptions::default() };
    let is_castable =
        !array.data_type().is_nested() && !matches!(array.data_type(), DataType::FixedSizeBinary(_));
    if is_castable && let Ok(texts) = cast_with_options(array, &DataType::LargeUtf8, &exactly) {
        return texts.as_string().clone();
    }
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::new().with_null("null")).ok();
    let nulls = array.logical_nulls();
    let show = |row: usize| {
        let bytes = array.as_fixed_size_binary_opt().map(|bytes| bytes.value(row));
        match bytes.filter(|_| field.extension_type_name() == Some("arrow.uuid")) {
            Some(bytes) => uuid(bytes),
            None => (formatter.as_ref().and_then(|it| it.value(row).try_to_string().ok()))
                .unwrap_or(UNSHOWABLE.into()),
        }
    };
    (0..array.len()).map(|row| nulls.as_ref().is_none_or(|it| it.is_valid(row)).then(|| show(row))).collect()
}

fn uuid(bytes: &[u8]) -> String {
    let dash = |at| if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" };
    bytes.iter().enumerate().map(|(at, byte)| format!("{}{byte:02x}", dash(at))).collect()
}

/// The name that pandas gives the period that is this many after the one at the start of 1970.
fn period(frequency: &str, ordinal: i64) -> Option<String> {
    let year = |in_a_year: i64| ordinal.div_euclid(in_a_year).checked_add(1970);
    let day = |days: i64| as_date::<Date32Type>(i32::try_from(days).ok()?.into());
    let moment = |seconds| as_datetime::<TimestampSecondType>(ordinal.checked_mul(seconds)?);
    Some(match frequency.split('-').next()? {
        "Y" | "A" => year(1)?.to_string(),
        "Q" => format!("{}Q{}", year(4)?, ordinal.rem_euclid(4) + 1),
        "M" => format!("{}-{:02}", year(12)?, ordinal.rem_euclid(12) + 1),
        "W" if frequency == "W-SUN" => {
            let monday = ordinal.checked_mul(7)?.checked_sub(10)?;
            format!("{}/{}", day(monday)?, day(monday.checked_add(6)?)?)
        }
        "D" => day(ordinal)?.to_string(),
        "h" | "H" => moment(3600)?.format("%F %R").to_string(),
        "min" | "T" => moment(60)?.format("%F %R").to_string(),
        "s" | "S" => moment(1)?.to_string(),
        _ => return None,
    })
}
