//! Sweeps over two axes, drawn as heat maps.

use irin::wording::significant;
use irin_evidence::assessment::{Axis, Surface};
use kuva::plot::colormap::ColorMap;
use kuva::render::color::Color;
use kuva::render::render::TextAnchor;
use kuva::render::render_utils::generate_ticks;

use super::{Figure, GREY, LABEL, NOTE, NUMBER, SIDE, Style, TICK, TITLE, UPRIGHT, tick_label};

const SCALE_GAP: f64 = 14.0;
const SCALE_WIDTH: f64 = 14.0;
const SCALE_BANDS: usize = 100;
const NO_RESULT: Color = GREY;

impl Figure {
    /// A surface over its horizontal axis and `up`, with its own colour scale.
    pub(super) fn heat_map(&mut self, [left, top]: [f64; 2], surface: &Surface, up: &Axis) {
        let scale = Scale::fit(surface);
        let (middle, bottom) = (left + SIDE / 2.0, top + SIDE);
        let [width, height] = [&surface.x, up].map(|axis| SIDE / axis.values.len() as f64);
        for (row, values) in surface.values.iter().enumerate() {
            for (column, value) in values.iter().enumerate() {
                let corner = [left + column as f64 * width, bottom - (row + 1) as f64 * height];
                let colour = value.map_or(NO_RESULT, |value| colour(scale.fraction(value)));
                // A little overlap hides the seams between cells.
                self.fill(corner, [width + 0.5, height + 0.5], colour);
            }
        }

        self.text([middle, top - 14.0], &surface.title, TITLE);
        for (label, offset) in axis_ticks(&surface.x) {
            self.line([left + offset, bottom], [left + offset, bottom + TICK]);
            self.text([left + offset, bottom + 17.0], &label, NUMBER);
        }
        self.text([middle, bottom + 37.0], &surface.x.label, LABEL);
        for (label, offset) in axis_ticks(up) {
            self.line([left - TICK, bottom - offset], [left, bottom - offset]);
            self.text(
                [left - 7.0, bottom - offset + 4.0],
                &label,
                Style { anchor: TextAnchor::End, ..NUMBER },
            );
        }
        self.text([left - 44.0, top + SIDE / 2.0], &up.label, UPRIGHT);
        self.colour_scale([left + SIDE + SCALE_GAP, top], &scale, &surface.label);

        let gaps =
            surface.values.iter().flatten().any(Option::is_none).then(|| "Grey: no result.".to_owned());
        let beyond = scale.beyond.map(|ends| {
            let [least, most] = ends.map(|end| significant(end, 3));
            format!("Values pass the scale: they run from {least} to {most}.")
        });
        self.text([left, bottom + 55.0], &gaps.into_iter().chain(beyond).collect::<Vec<_>>().join(" "), NOTE);
    }

    fn colour_scale(&mut self, [left, top]: [f64; 2], scale: &Scale, label: &str) {
        let band = SIDE / SCALE_BANDS as f64;
        for index in 0..SCALE_BANDS {
            let fraction = 1.0 - (index as f64 + 0.5) / SCALE_BANDS as f64;
            self.fill([left, top + index as f64 * band], [SCALE_WIDTH, band + 0.5], colour(fraction));
        }
        let right = left + SCALE_WIDTH;
        for value in generate_ticks(scale.low, scale.high, 6) {
            let level = top + SIDE * (1.0 - scale.fraction(value));
            self.line([right, level], [right + TICK, level]);
            self.text(
                [right + 7.0, level + 4.0],
                &tick_label(value),
                Style { anchor: TextAnchor::Start, ..NUMBER },
            );
        }
        self.text([right + 66.0, top + SIDE / 2.0], label, UPRIGHT);
    }
}

/// Each tick's label and its distance along the side. A value lies at the middle of its cell.
fn axis_ticks(axis: &Axis) -> Vec<(String, f64)> {
    let [first, .., last] = axis.values[..] else { return Vec::new() };
    let cell = SIDE / axis.values.len() as f64;
    let offset = |value: f64| cell / 2.0 + (SIDE - cell) * (value - first) / (last - first);
    generate_ticks(first, last, 5).into_iter().map(|value| (tick_label(value), offset(value))).collect()
}

fn colour(fraction: f64) -> Color {
    ColorMap::Viridis.map_rgb(fraction).map_or(NO_RESULT, |(red, green, blue)| Color::Rgb(red, green, blue))
}

/// The values at the ends of the colour scale.
struct Scale {
    low: f64,
    high: f64,
    /// The least and the greatest value, if either lies off the scale.
    beyond: Option<[f64; 2]>,
}

impl Scale {
    /// A contribution can grow without limit towards a corner, and a scale that covered that would show nothing
    /// else. So it stops short of the last 2% at each end when those take up most of the range.
    fn fit(surface: &Surface) -> Self {
        const FLAT: f64 = 1e-9;
        let mut values: Vec<f64> = surface.values.iter().flatten().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        let (Some(&least), Some(&most)) = (values.first(), values.last()) else {
            return Self { low: 0.0, high: 1.0, beyond: None };
        };
        let tail = values.len() / 50;
        let (low, high) = (values[tail], values[values.len() - 1 - tail]);
        if most - least <= FLAT * most.abs().max(1.0) {
            Self { low: least - 0.5, high: most + 0.5, beyond: None }
        } else if high - low > FLAT && high - low < (most - least) / 3.0 {
            Self { low, high, beyond: Some([least, most]) }
        } else {
            Self { low: least, high: most, beyond: None }
        }
    }

    fn fraction(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }
}
