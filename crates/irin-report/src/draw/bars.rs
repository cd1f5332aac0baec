//! Bars that fit a line of text.

use irin::base::Points;

use super::{Colour, Scale, Svg};

const HEIGHT: f64 = 16.0;
const MIDDLE: f64 = HEIGHT / 2.0;
const BAR: [f64; 2] = [2.0, HEIGHT - 2.0];

fn track(colour: Colour) -> Svg {
    let mut svg = Svg::new("bar", HEIGHT, colour);
    svg.rect("track", [0.0, 1.0], BAR);
    svg
}

fn whisker(svg: &mut Svg, lower: f64, upper: f64) {
    svg.line("whisker", [lower, upper], [MIDDLE; 2]);
    for end in [lower, upper] {
        svg.line("whisker", [end; 2], [MIDDLE - 4.0, MIDDLE + 4.0]);
    }
}

/// A share of the whole width.
pub(crate) fn share_bar(share: f64, colour: Colour) -> Svg {
    let mut svg = track(colour);
    svg.rect("fill", [0.0, share.min(1.0)], BAR);
    svg
}

/// A belief or a probability, with a whisker over the interval that it could lie in.
pub(crate) fn interval_bar(value: f64, lower: f64, upper: f64, colour: Colour) -> Svg {
    let mut svg = share_bar(value, colour);
    if upper - lower > 1e-3 {
        whisker(&mut svg, lower, upper);
    }
    svg
}

/// Ignorance, which is always an empty dashed box.
pub(crate) fn unknown_bar(share: f64) -> Svg {
    let mut svg = track(Colour::Neutral);
    svg.rect("unknown", [0.0, share.min(1.0)], [BAR[0] + 0.5, BAR[1] - 0.5]);
    svg
}

/// A move from -1 to 1, to the left or the right of a centre line.
pub(crate) fn shift_bar(shift: f64, colour: Colour) -> Svg {
    let mut svg = Svg::new("bar", HEIGHT, if shift < 0.0 { Colour::Neutral } else { colour });
    let end = 0.5 + shift.clamp(-1.0, 1.0) / 2.0;
    svg.rect("fill", [end.min(0.5), end.max(0.5)], BAR);
    svg.line("axis", [0.5; 2], [0.0, HEIGHT]);
    svg
}

/// Points to either side of a centre line, with a whisker over their interval. `reach` points fill one side.
pub(crate) fn points_bar(points: Points, reach: f64, colour: Colour) -> Svg {
    let mut svg = shift_bar(points.value / reach, colour);
    if points.lower < points.upper {
        let scale = Scale { least: -reach, most: reach };
        whisker(&mut svg, scale.at(points.lower), scale.at(points.upper));
    }
    svg
}

/// A dot at a value, on a band between two ends. All three are shares of the whole width.
pub(crate) fn span_bar(lower: f64, value: f64, upper: f64) -> Svg {
    let mut svg = Svg::new("bar", HEIGHT, Colour::Accent);
    svg.line("grid", [0.0, 1.0], [MIDDLE; 2]);
    svg.rect("fill", [lower, upper], BAR);
    svg.dot("mean", value, MIDDLE, 3.5);
    svg
}

/// A column for the belief in each grade, and a last one for the ignorance.
pub(crate) fn grades(beliefs: &[f64], ignorance: f64, colour: Colour) -> Svg {
    const FLOOR: f64 = 21.0;
    let mut svg = Svg::new("grades", FLOOR + 1.0, colour);
    let slot = 1.0 / (beliefs.len() as f64 + 1.4);
    let mut column = |class, start: f64, share: f64| {
        let ends = [(start + 0.1) * slot, (start + 0.9) * slot];
        svg.line("axis", ends, [FLOOR + 0.5; 2]);
        if share > 1e-3 {
            svg.rect(class, ends, [FLOOR - (share * (FLOOR - 1.0)).max(1.0), FLOOR]);
        }
    };
    for (position, &belief) in beliefs.iter().enumerate() {
        column("solid", position as f64, belief);
    }
    column("unknown", beliefs.len() as f64 + 0.4, ignorance);
    svg
}

/// A small square of a class's colour, to stand before its name.
pub(crate) fn swatch(class: usize) -> Svg {
    let mut svg = Svg::new("swatch", 10.0, Colour::Class(class));
    svg.rect("solid", [0.0, 1.0], [0.0, 10.0]);
    svg
}
