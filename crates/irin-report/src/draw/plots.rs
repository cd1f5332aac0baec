//! Square plots of what was said against what was so, on which a perfect model follows the diagonal.

use irin::wording::{percent, significant};

use super::{Colour, Scale, Svg};

const SIDE: f64 = 220.0;
/// More points than this would add bulk and show nothing new.
const MOST_POINTS: usize = 1_500;

fn frame(across: &str, up: &str, label: impl Fn(f64) -> String) -> Svg {
    let mut svg = Svg::new("plot", SIDE, Colour::Accent);
    for step in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let y = SIDE * (1.0 - step);
        svg.line("grid", [0.0, 1.0], [y; 2]);
        svg.line("grid", [step; 2], [0.0, SIDE]);
        svg.text("label", step, SIDE + 17.0, &label(step));
        svg.text("label left", 0.0, y + 4.0, &label(step));
    }
    svg.line("guide", [0.0, 1.0], [SIDE, 0.0]);
    svg.text("label strong", 0.5, SIDE + 35.0, across);
    svg.text("label strong start", 0.0, -14.0, up);
    svg
}

/// Rows that were given much the same probability.
pub(crate) struct Group {
    pub rows: usize,
    /// Their mean probability.
    pub said: f64,
    /// How often it came true, and the interval of that.
    pub observed: f64,
    pub interval: Option<(f64, f64)>,
}

pub(crate) fn calibration(across: &str, up: &str, groups: &[Group]) -> Svg {
    let mut svg = frame(across, up, percent);
    let (largest, height) =
        (groups.iter().map(|it| it.rows).max().unwrap_or(1) as f64, |share| SIDE * (1.0 - share));
    for &Group { rows, said, observed, interval } in groups {
        interval
            .into_iter()
            .for_each(|(lower, upper)| svg.line("axis", [said; 2], [lower, upper].map(height)));
        svg.dot("point", said, height(observed), 2.5 + 4.5 * (rows as f64 / largest).sqrt());
    }
    svg
}

/// Each row's predicted number against its actual one.
pub(crate) fn scatter(predicted: &[f64], actual: &[f64]) -> Svg {
    let scale =
        Scale::around(predicted.iter().chain(actual).copied()).unwrap_or(Scale { least: 0.0, most: 1.0 });
    let mut svg =
        frame("Predicted", "Actual", |at| significant(scale.least * (1.0 - at) + scale.most * at, 3));
    for (&said, &was) in predicted.iter().zip(actual).step_by(actual.len().div_ceil(MOST_POINTS).max(1)) {
        svg.dot("point", scale.at(said), SIDE * (1.0 - scale.at(was)), 2.5);
    }
    svg
}
