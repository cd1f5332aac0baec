//! Sweeps along one axis, drawn as lines.

use irin_evidence::assessment::Surface;
use kuva::render::color::Color;
use kuva::render::render::TextAnchor;
use kuva::render::render_utils::generate_ticks;

use super::{Figure, GREY, LABEL, NUMBER, PALETTE, SIDE, Style, TICK, UPRIGHT, tick_label};
use crate::draw::Scale;

const LEGEND: Style = Style { anchor: TextAnchor::Start, most_characters: 12, ..NUMBER };
const LEGEND_STEP: f64 = 18.0;

impl Figure {
    /// A line for each of some curves that have the same axes.
    pub(super) fn curves(&mut self, [left, top]: [f64; 2], curves: &[Surface]) {
        let (axis, bottom) = (&curves[0].x, top + SIDE);
        let across = Scale { least: axis.values[0], most: axis.values[axis.values.len() - 1] };
        let values = curves.iter().flat_map(|curve| curve.values[0].iter().flatten().copied());
        let up = Scale::around(values).unwrap_or(Scale { least: 0.0, most: 1.0 }).padded(0.05);
        let place = |x: f64, y: f64| [left + SIDE * across.at(x), bottom - SIDE * up.at(y)];

        self.line([left, top], [left, bottom]);
        self.line([left, bottom], [left + SIDE, bottom]);
        for tick in generate_ticks(across.least, across.most, 5) {
            let [x, _] = place(tick, up.least);
            self.line([x, bottom], [x, bottom + TICK]);
            self.text([x, bottom + 17.0], &tick_label(tick), NUMBER);
        }
        for tick in generate_ticks(up.least, up.most, 5) {
            let [_, y] = place(across.least, tick);
            self.line([left - TICK, y], [left, y]);
            self.text([left - 7.0, y + 4.0], &tick_label(tick), Style { anchor: TextAnchor::End, ..NUMBER });
        }
        self.text([left + SIDE / 2.0, bottom + 37.0], &axis.label, LABEL);
        self.text([left - 48.0, top + SIDE / 2.0], &curves[0].label, UPRIGHT);

        // There are few colours, so they go to the curves that come nearest to the top.
        let highest =
            |point: usize| curves.iter().filter_map(|it| it.values[0][point]).fold(f64::MIN, f64::max);
        let highest: Vec<f64> = (0..axis.values.len()).map(highest).collect();
        let shortfall = |curve: &Surface| {
            curve.values[0]
                .iter()
                .zip(&highest)
                .filter_map(|(value, top)| Some(top - (*value)?))
                .fold(f64::MAX, f64::min)
        };
        let mut curves: Vec<&Surface> = curves.iter().collect();
        curves.sort_by(|first, second| shortfall(first).total_cmp(&shortfall(second)));
        for (rank, curve) in curves.iter().enumerate().rev() {
            let colour = PALETTE.get(rank).cloned().unwrap_or(GREY);
            for (x, y) in axis.values.windows(2).zip(curve.values[0].windows(2)) {
                if let [Some(from), Some(to)] = *y {
                    self.stroke(place(x[0], from), place(x[1], to), colour.clone(), 2.0);
                }
            }
            if rank <= PALETTE.len() {
                let name = if rank < PALETTE.len() { &curve.title } else { "others" };
                self.legend([left + SIDE + 12.0, top + 8.0 + LEGEND_STEP * rank as f64], colour, name);
            }
        }
    }

    fn legend(&mut self, [x, y]: [f64; 2], colour: Color, name: &str) {
        self.stroke([x, y], [x + 14.0, y], colour, 3.0);
        self.text([x + 19.0, y + 4.0], name, LEGEND);
    }
}
