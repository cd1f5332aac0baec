//! A canvas on which x runs from 0 to 1 across any width, and y is in pixels from the top.

use crate::html::Html;

/// How many colours the style sheet has for classes.
const PALETTE: usize = 10;

/// The colour of a drawing's filled marks.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Colour {
    /// That of the class at this position.
    Class(usize),
    Accent,
    Neutral,
}

impl Colour {
    /// That of a class's points. The steps of grades are for no one grade.
    pub(super) fn of_points(base: &irin::Definition, class: usize) -> Self {
        if base.has_grades() { Self::Accent } else { Self::Class(class) }
    }

    fn class(self) -> String {
        match self {
            Self::Class(position) => format!("colour-{}", position % PALETTE),
            Self::Accent => "colour-accent".into(),
            Self::Neutral => "colour-neutral".into(),
        }
    }
}

/// An element's attributes. Their values are escaped.
pub(super) type Attributes = [(&'static str, String)];

fn listed(attributes: &Attributes) -> String {
    attributes.iter().map(|(name, value)| format!(r#" {name}="{}""#, Html::verbatim(value))).collect()
}

/// Places values between two ends on the canvas.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub least: f64,
    pub most: f64,
}

impl Scale {
    /// The scale that just holds these values, unless none is finite.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (least, most) = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let room = if least < most { 0.0 } else { (least.abs() / 2.0).max(1.0) };
        Some(Self { least: (least - room).max(f64::MIN), most: (most + room).min(f64::MAX) })
    }

    /// The same with this share of its width added at each end.
    pub fn padded(self, share: f64) -> Self {
        let room = share * self.most - share * self.least;
        Self { least: (self.least - room).max(f64::MIN), most: (self.most + room).min(f64::MAX) }
    }

    /// Where a value falls, from 0 to 1. Halving keeps the widest scales finite.
    pub fn at(self, value: f64) -> f64 {
        let width = (self.most / 2.0 - self.least / 2.0).max(f64::MIN_POSITIVE);
        ((value / 2.0 - self.least / 2.0) / width).clamp(0.0, 1.0)
    }

    /// The least round number, 1, 2 or 5 times a power of ten, that cuts it into at most so many steps.
    pub fn step(self, steps: f64) -> f64 {
        let rough = (self.most / steps - self.least / steps).max(f64::MIN_POSITIVE);
        let power = 10_f64.powf(rough.log10().floor());
        [1.0, 2.0, 5.0].into_iter().map(|it| it * power).find(|&step| step >= rough).unwrap_or(10.0 * power)
    }

    /// The multiples of that [step](Self::step) that lie on it.
    pub fn ticks(self, steps: usize) -> impl Iterator<Item = f64> {
        let step = self.step(steps as f64);
        let first = (self.least / step).ceil();
        (0..=steps).map(move |at| (first + at as f64) * step + 0.0).filter(move |&tick| tick <= self.most)
    }
}

#[derive(Debug)]
pub(crate) struct Svg {
    markup: String,
    height: f64,
}

impl Svg {
    pub(super) fn new(class: &'static str, height: f64, colour: Colour) -> Self {
        Self::with(class, height, colour, &[("aria-hidden", "true".into())])
    }

    /// A canvas with these attributes, which screen readers do not pass over.
    pub(super) fn with(class: &'static str, height: f64, colour: Colour, more: &Attributes) -> Self {
        let markup = format!(r#"<svg class="{class} {}" height="{height}"{}>"#, colour.class(), listed(more));
        Self { markup, height }
    }

    /// Draws some marks in another colour.
    pub(super) fn coloured(&mut self, colour: Colour, draw: impl FnOnce(&mut Self)) {
        self.markup += &format!(r#"<g class="{}">"#, colour.class());
        draw(self);
        self.markup += "</g>";
    }

    /// A dot that a script can move, by pointer or by keyboard.
    pub(super) fn handle(&mut self, class: &'static str, x: f64, y: f64, more: &Attributes) {
        self.markup += &format!(
            r#"<circle class="handle {class}" cx="{}" cy="{y:.1}" r="6" role="slider" tabindex="0"{}/>"#,
            across(x),
            listed(more)
        );
    }

    pub(super) fn rect(&mut self, class: &'static str, [left, right]: [f64; 2], [top, bottom]: [f64; 2]) {
        let (x, width, height) = (across(left), across((right - left).max(0.0)), (bottom - top).max(0.0));
        self.markup +=
            &format!(r#"<rect class="{class}" x="{x}" y="{top:.1}" width="{width}" height="{height:.1}"/>"#);
    }

    pub(super) fn line(&mut self, class: &'static str, [x1, x2]: [f64; 2], [y1, y2]: [f64; 2]) {
        let (x1, x2) = (across(x1), across(x2));
        self.markup += &format!(r#"<line class="{class}" x1="{x1}" y1="{y1:.1}" x2="{x2}" y2="{y2:.1}"/>"#);
    }

    pub(super) fn dot(&mut self, class: &'static str, x: f64, y: f64, radius: f64) {
        self.markup +=
            &format!(r#"<circle class="{class}" cx="{}" cy="{y:.1}" r="{radius:.1}"/>"#, across(x));
    }

    pub(super) fn text(&mut self, class: &'static str, x: f64, y: f64, text: &str) {
        self.markup +=
            &format!(r#"<text class="{class}" x="{}" y="{y:.1}">{}</text>"#, across(x), Html::from(text));
    }

    /// Joins points with straight lines. A path cannot take percentages, so it gets a stretched canvas.
    pub(super) fn path(&mut self, class: &'static str, points: impl IntoIterator<Item = (f64, f64)>) {
        let points: Vec<_> = points
            .into_iter()
            .map(|(x, y)| format!("{:.0},{}", x * 1000.0, (y * 10.0).round() / 10.0))
            .collect();
        self.markup += &format!(
            r#"<svg viewBox="0 0 1000 {}" preserveAspectRatio="none"><polyline class="{class}" points="{}"/></svg>"#,
            self.height,
            points.join(" ")
        );
    }

    pub(crate) fn finish(self) -> String {
        self.markup + "</svg>"
    }
}

fn across(x: f64) -> String {
    format!("{:.1}%", x * 100.0)
}
