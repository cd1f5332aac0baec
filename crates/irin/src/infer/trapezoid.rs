//! A [`Trapezoid`]'s matches for a block of rows.

use fearless_simd::Simd;

use crate::base::Trapezoid;
use crate::simd::Lanes;

/// [`Trapezoid::at`] for a block of numbers.
#[inline(always)]
pub(super) fn trapezoid<S: Simd>(simd: S, shape: &Trapezoid, numbers: Lanes<S>) -> Lanes<S> {
    let mut matched = Lanes::splat(simd, 1.0);
    if let Some((from, full)) = shape.rise {
        matched = matched.min(side(numbers - from, full - from));
    }
    if let Some((full, to)) = shape.fall {
        matched = matched.min(side(to - numbers, to - full));
    }
    matched.max(0.0)
}

/// [`Trapezoid::extremes`] for a block of intervals.
#[inline(always)]
pub(crate) fn trapezoid_extremes<S: Simd>(
    simd: S,
    shape: &Trapezoid,
    lower: Lanes<S>,
    upper: Lanes<S>,
) -> [Lanes<S>; 2] {
    let peak = shape.rise.map_or(f64::NEG_INFINITY, |(_, full)| full);
    let least = trapezoid(simd, shape, lower).min(trapezoid(simd, shape, upper));
    [least, trapezoid(simd, shape, lower.max(peak).min(upper))]
}

/// [`Trapezoid::mean`] for a block of finite intervals.
#[inline(always)]
pub(super) fn trapezoid_mean<S: Simd>(
    simd: S,
    shape: &Trapezoid,
    lower: Lanes<S>,
    upper: Lanes<S>,
) -> Lanes<S> {
    let corners = [shape.rise, shape.fall].into_iter().flatten().flat_map(|(first, second)| [first, second]);
    // In halves, so that no length overflows.
    let (mut start, mut area) = (lower * 0.5, Lanes::splat(simd, 0.0));
    for corner in corners.chain([f64::INFINITY]) {
        let end = lower.max(corner).min(upper) * 0.5;
        area = (end - start).mul_add(trapezoid(simd, shape, start + end), area);
        start = end;
    }
    let length = start - lower * 0.5;
    length.if_above(0.0, (area / length).min(1.0), trapezoid(simd, shape, lower))
}

/// The height of a side of the given width, this far in from its foot. A sharp side includes its foot.
#[inline(always)]
fn side<S: Simd>(inside: Lanes<S>, width: f64) -> Lanes<S> {
    if width >= f64::MIN_POSITIVE { inside * (1.0 / width) } else { (0.0 - inside).if_above(0.0, 0.0, 1.0) }
}
