//! Arrow's numbers of every type, in double precision.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

/// The powers of ten that double precision holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19, 1e20, 1e21, 1e22,
];

/// The shortest decimal that a single-precision number stands for, which is what its owner sees: 5.1, and not
/// 5.099999904632568.
#[inline]
pub fn widen(number: f32) -> f64 {
    /// Adding and subtracting this rounds to a whole number, without the call that `round` is on most targets.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    let exact = f64::from(number);
    // The binary exponent times log10(2) is the decimal exponent, or one less.
    let exponent = (((number.to_bits() >> 23 & 0xff) as i32 - 127) * 1233) >> 12;
    // Nine digits always suffice. From ten million up, the shortest may have fewer than the whole number.
    let first = (4 - exponent).max(0) as usize;
    let scales = POWERS_OF_TEN.get(first..first + 5).filter(|_| exact.abs() < 1e7);
    let mut decimals = scales.into_iter().flatten().map(|scale| (exact * scale + ROUNDER - ROUNDER) / scale);
    match decimals.find(|&decimal| decimal as f32 == number) {
        Some(decimal) => decimal,
        None if number == 0.0 || !number.is_finite() => exact,
        None => zmij::Buffer::new().format_finite(number).parse().unwrap_or(exact),
    }
}

/// The numbers in an array of numbers or truth values, with NaN for null.
pub(super) fn numbers(array: &ArrayRef) -> Option<Vec<f64>> {
    let mut numbers: Vec<f64> = match array.data_type() {
        DataType::Null => vec![f64::NAN; array.len()],
        DataType::Float32 => {
            array.as_primitive::<Float32Type>().values().iter().map(|&it| widen(it)).collect()
        }
        // Dividing a long decimal's digits by its scale can miss the nearest number, and parsing cannot.
        DataType::Decimal128(16.., _) | DataType::Decimal256(..) | DataType::Decimal64(16.., _) => {
            let texts = arrow_cast::cast(array, &DataType::Utf8).ok()?;
            let number =
                |text: Option<&str>| text.and_then(|it| fast_float2::parse(it).ok()).unwrap_or(f64::NAN);
            texts.as_string::<i32>().iter().map(number).collect()
        }
        other if other.is_numeric() || *other == DataType::Boolean => {
            arrow_cast::cast(array, &DataType::Float64).ok()?.as_primitive::<Float64Type>().values().to_vec()
        }
        _ => return None,
    };
    if let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) {
        (!nulls.inner()).set_indices().for_each(|row| numbers[row] = f64::NAN);
    }
    Some(numbers)
}
