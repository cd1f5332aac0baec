//! How far each weight can move before the winner changes, drawn as bars.

use irin::wording::percent;
use irin_evidence::assessment::{Sensitivity, WeightRange};
use kuva::render::color::Color;
use kuva::render::render::TextAnchor;

use super::{Figure, INK, LABEL, NOTE, NUMBER, Style, TICK, TITLE};

const MOST_ROWS: usize = 40;
const WIDTH: f64 = 780.0;
/// The corner of the first bar, and the size of each.
const CORNER: [f64; 2] = [280.0, 50.0];
const BAR: [f64; 2] = [400.0, 16.0];
const ROW: f64 = 24.0;
const HOLDS: Color = Color::Rgb(120, 160, 205);
const CHANGES: Color = Color::Rgb(240, 205, 160);

const NAME: Style = Style { anchor: TextAnchor::Start, most_characters: 22, ..LABEL };
const WINNER: Style = Style { most_characters: 11, ..NUMBER };

impl Figure {
    /// A bar for each criterion, over the shares of its group's weight at which the winner holds.
    pub fn weights(sensitivity: &Sensitivity) -> Self {
        let ranges = &sensitivity.weights[..sensitivity.weights.len().min(MOST_ROWS)];
        let ([left, top], middle) = (CORNER, CORNER[0] + BAR[0] / 2.0);
        let bottom = top + ROW * ranges.len() as f64;
        let mut figure = Self::new(WIDTH, bottom + 72.0);
        let best = sensitivity.best.as_deref().unwrap_or("the winner");
        figure.text([middle, 28.0], &format!("Weights at which {best} stays best"), TITLE);
        for (row, range) in ranges.iter().enumerate() {
            figure.weight_bar(top + ROW * row as f64, range);
        }
        figure.line([left, bottom], [left + BAR[0], bottom]);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let x = left + share * BAR[0];
            figure.line([x, bottom], [x, bottom + TICK]);
            figure.text([x, bottom + 17.0], &percent(share), NUMBER);
        }
        figure.text([middle, bottom + 37.0], "share of its group's weight", LABEL);
        let unshown = match sensitivity.weights.len() - ranges.len() + sensitivity.omitted {
            0 => String::new(),
            count => format!(" {count} more are not shown."),
        };
        let key =
            format!("Blue: the winner holds. Mark: the weight now. Names: who takes the lead.{unshown}");
        figure.text([20.0, bottom + 58.0], &key, NOTE);
        figure
    }

    fn weight_bar(&mut self, top: f64, range: &WeightRange) {
        let (at, baseline) = (|share: f64| CORNER[0] + share * BAR[0], top + 12.0);
        let [lower, upper] = range.shares();
        self.text([20.0, baseline], &range.criterion, NAME);
        self.fill([at(0.0), top], BAR, CHANGES);
        self.fill([at(lower), top], [at(upper) - at(lower), BAR[1]], HOLDS);
        self.stroke([at(range.share), top - 2.0], [at(range.share), top + BAR[1] + 2.0], INK, 2.0);
        for (switch, x, anchor) in
            [(&range.lower, at(0.0) - 6.0, TextAnchor::End), (&range.upper, at(1.0) + 6.0, TextAnchor::Start)]
        {
            if let Some(switch) = switch {
                self.text([x, baseline], &switch.winner, Style { anchor, ..WINNER });
            }
        }
    }
}
