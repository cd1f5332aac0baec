//! Figures, as SVG or PNG. Nothing outside this module touches the drawing library.

mod heat_map;

use irin::wording::printable;
use kuva::backend::raster::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::render::color::Color;
use kuva::render::render::{Primitive, Scene, TextAnchor};

const INK: Color = Color::Rgb(34, 34, 34);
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

    fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) {
        self.0.add(Primitive::Line {
            x1,
            y1,
            x2,
            y2,
            stroke: INK,
            stroke_width: 1.0,
            stroke_dasharray: None,
        });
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

/// How to set a piece of text.
#[derive(Clone, Copy)]
struct Style {
    size: u32,
    anchor: TextAnchor,
    /// Whether it reads from bottom to top.
    upright: bool,
    most_characters: usize,
}
