//! Numbers that a person would write.

/// Rounds to a multiple of 10^`power`, giving the double that the decimal would be read as.
pub(crate) fn to_power(number: f64, power: i32) -> f64 {
    let steps = (number / 10_f64.powi(power)).round();
    format!("{steps}e{power}").parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(number)
        + 0.0
}

/// Rounds to two significant digits. What is not a normal number becomes 0.
pub(crate) fn to_two_digits(number: f64) -> f64 {
    if number.is_normal() { to_power(number, number.abs().log10().floor() as i32 - 1) } else { 0.0 }
}

/// The greatest power of ten, up to units, of which every number is a multiple.
pub(crate) fn resolution(numbers: &[f64]) -> i32 {
    let last_digit = |number: &f64| {
        let text = format!("{number:e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        exponent.parse().unwrap_or(0)
            - digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)
    };
    numbers.iter().map(last_digit).fold(0, i32::min)
}

/// The roundest number in `allowed` that is within `tolerance` of `number`. Failing that, the nearest
/// multiple of 10^`finest` there.
pub(crate) fn roundest(number: f64, tolerance: f64, finest: i32, (least, most): (f64, f64)) -> f64 {
    let coarsest = (number.abs() + tolerance).log10().ceil().min(308.0).max(f64::from(finest)) as i32;
    let near = |power: i32| {
        let half = to_power(to_power(2.0 * number, power) / 2.0, power - 1);
        [to_power(number, power), if power > finest { half } else { f64::NAN }]
    };
    let mut candidates = (finest..=coarsest).rev().flat_map(near);
    candidates
        .find(|candidate| (candidate - number).abs() <= tolerance && (least..=most).contains(candidate))
        .unwrap_or_else(|| to_power(number, finest).clamp(least, most))
}
