//! Figures, as SVG or PNG. Nothing outside this module touches the drawing library.

mod curves;
mod heat_map;
mod weights;

use irin::wording::{printable, significant};
use irin_evidence::assessment::Surface;
use kuva::backend::raster::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::render::color::Color;
use kuva::render::render::{Primitive, Scene, TextAnchor};

const INK: Color = Color::Rgb(34, 34, 34);
const GREY: Color = Color::Rgb(200, 200, 200);
/// The colours that reports give to classes.
const PALETTE: [Color; 8] = [
    Color::Rgb(47, 111, 174),
    Color::Rgb(208, 119, 42),
    Color::Rgb(35, 145, 127),
    Color::Rgb(139, 95, 176),
    Color::Rgb(185, 154, 28),
    Color::Rgb(194, 82, 122),
    Color::Rgb(74, 168, 208),
    Color::Rgb(119, 105, 79),
];

const PANEL: [f64; 2] = [490.0, 410.0];
/// A plot's corner within its panel, and the length of its side.
const CORNER: [f64; 2] = [70.0, 40.0];
const SIDE: f64 = 300.0;
const TICK: f64 = 4.0;

const LABEL: Style = Style { size: 13, anchor: TextAnchor::Middle, upright: false, most_characters: 44 };
const UPRIGHT: Style = Style { upright: true, ..LABEL };
const TITLE: Style = Style { size: 14, most_characters: 52, ..LABEL };
const NUMBER: Style = Style { size: 11, ..LABEL };
const NOTE: Style = Style { size: 10, anchor: TextAnchor::Start, most_characters: 100, ..LABEL };

/// A drawing narrower than this gets two pixels for each unit in a PNG, and a wider one gets one.
const SMALL_DRAWING: f64 = 1_500.0;

/// A finished drawing.
#[derive(Debug)]
pub struct Figure(Scene);

/// A figure could not be encoded.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the figure: {0}")]
pub struct DrawError(String);

impl Figure {
    /// Sweeps in panels, laid out in rows: a heat map for each that has two axes, and a line for each that has
    /// one. Successive lines with the same axes share a panel.
    pub fn sweeps(surfaces: &[Surface]) -> Self {
        let is_alike = |first: &Surface, next: &Surface| {
            first.y.is_none() && next.y.is_none() && first.x == next.x && first.label == next.label
        };
        let panels: Vec<&[Surface]> = surfaces.chunk_by(is_alike).collect();
        let columns = panels.len().isqrt().max(3).min(panels.len()).max(1);
        let rows = panels.len().div_ceil(columns).max(1);
        let mut figure = Self::new(PANEL[0] * columns as f64, PANEL[1] * rows as f64);
        for (index, panel) in panels.into_iter().enumerate() {
            let (column, row) = ((index % columns) as f64, (index / columns) as f64);
            let corner = [column * PANEL[0] + CORNER[0], row * PANEL[1] + CORNER[1]];
            match &panel[0].y {
                Some(up) => figure.heat_map(corner, &panel[0], up),
                None => figure.curves(corner, panel),
            }
        }
        figure
    }

    /// The figure as an SVG document, which can also stand inside an HTML page.
    pub fn svg(&self) -> String {
        SvgBackend::new().render_scene(&self.0)
    }

    /// The figure as a PNG file. Its font covers Latin, Greek and Cyrillic; other scripts need SVG.
    ///
    /// # Errors
    /// The encoder's refusal.
    pub fn png(&self) -> Result<Vec<u8>, DrawError> {
        let scale = if self.0.width < SMALL_DRAWING { 2.0 } else { 1.0 };
        RasterBackend::new().with_scale(scale).render_scene(&self.0).map_err(DrawError)
    }

    fn new(width: f64, height: f64) -> Self {
        Self(Scene {
            font_family: Some("DejaVu Sans, Verdana, sans-serif".into()),
            ..Scene::new(width, height)
        })
    }

    fn fill(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], fill: Color) {
        self.0.add(Primitive::Rect {
            x,
            y,
            width,
            height,
            fill,
            stroke: None,
            stroke_width: None,
            opacity: None,
        });
    }

    fn line(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.stroke(from, to, INK, 1.0);
    }

    fn stroke(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], stroke: Color, stroke_width: f64) {
        self.0.add(Primitive::Line { x1, y1, x2, y2, stroke, stroke_width, stroke_dasharray: None });
    }

    fn text(&mut self, [x, y]: [f64; 2], text: &str, style: Style) {
        let text = printable(text);
        let mut content: String = text.chars().take(style.most_characters).collect();
        if content.len() < text.len() {
            content.push('…');
        }
        let (anchor, rotate) = (style.anchor, style.upright.then_some(-90.0));
        // The library reads what lies between two dollar signs as a formula.
        let content = content.replace('$', "\\$");
        self.0.add(Primitive::Text {
            x,
            y,
            content,
            size: style.size,
            anchor,
            rotate,
            bold: false,
            color: Some(INK),
        });
    }
}

fn tick_label(value: f64) -> String {
    significant(value, 7)
}

/// How to set a piece of text.
#[derive(Clone, Copy)]
struct Style {
    size: u32,
    anchor: TextAnchor,
    /// Whether it reads from bottom to top.
    upright: bool,
    most_characters: usize,
}
