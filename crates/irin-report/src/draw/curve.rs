//! One curve for each attribute: its points over its range, with their interval, above the data.
//!
//! A canvas's box is exactly its plot. `data-left` and `data-right` are the attribute's values at its sides, and
//! `data-bottom` and `data-top` the points at its other edges, so a script can turn a pointer's place into either.

use irin::RuleBase;
use irin::base::{DOUBLING, Points};
use irin::wording::{count, exact, series, significant};
use irin_formats::Sample;

use super::distribution::histogram;
use super::effect::{Across, Effect};
use super::{Colour, Distribution, Scale, Svg, handles, swatch};
use crate::html::Html;
use crate::words::{points, shown_classes, with_minus};

/// The height of a plot, which the style sheet repeats.
const HEIGHT: f64 = 120.0;
const DATA_HEIGHT: f64 = 28.0;
/// With more classes than this in a plot, the plots are wider. With more rules, a caption only counts them.
const MOST_UNCROWDED: usize = 4;
/// A slot names at most this many of its categories.
const MOST_NAMED: usize = 2;

/// Draws the curves of one base, all on one scale of points.
pub(crate) struct Curves<'b> {
    base: &'b RuleBase,
    effects: Vec<Effect<'b>>,
    distributions: Vec<Distribution>,
    /// The scale of points. It may be replaced, to keep it still while a handle is dragged.
    pub up: Scale,
}

/// How far from a plot's top some points are drawn.
pub(super) fn height(up: Scale, points: f64) -> f64 {
    HEIGHT * (1.0 - up.at(points))
}

impl<'b> Curves<'b> {
    /// `None` unless the base gives points, and some rule mentions one attribute alone.
    pub fn new(base: &'b RuleBase, sample: Option<&Sample>) -> Option<Self> {
        let distributions = Distribution::all(base, sample);
        let effects = Effect::all(base, &distributions).filter(|effects| !effects.is_empty())?;
        let drawn = effects.iter().flat_map(|effect| {
            let own = |&(class, gap): &(usize, Points)| {
                effect.vertices(class).into_iter().map(|it| it.1).chain([gap])
            };
            effect.classes.iter().flat_map(own)
        });
        let ends = drawn.flat_map(|it| [it.lower, it.upper]).chain([0.0]);
        let up = Scale::around(ends).unwrap_or(Scale { least: 0.0, most: DOUBLING }).padded(0.08);
        Some(Self { base, effects, distributions, up })
    }

    /// Every curve. With `has_handles`, its thresholds and heights are marked for a script to move.
    pub fn all(&self, has_handles: bool) -> Html {
        let figures = self.effects.iter().map(|effect| self.figure(effect, has_handles));
        let is_crowded = self.effects.iter().any(|effect| effect.classes.len() > MOST_UNCROWDED);
        Html::tag("div", if is_crowded { "curves crowded" } else { "curves" }, figures.collect::<Html>())
    }

    fn figure(&self, effect: &Effect<'_>, has_handles: bool) -> Html {
        let (mut plot, mut gap) =
            (self.canvas("effect", effect, has_handles), self.canvas("gap", effect, has_handles));
        for tick in self.up.ticks(5) {
            plot.text("label left", 0.0, height(self.up, tick) + 3.5, &points(tick));
        }
        for (index, &(class, if_not_known)) in effect.classes.iter().enumerate() {
            // Classes stand side by side in a slot.
            let offset = (index as f64 + 1.0) / (effect.classes.len() as f64 + 1.0) - 0.5;
            if effect.classes.len() == 1 || effect.rules.iter().any(|rule| !rule.points[class].is_zero()) {
                plot.coloured(Colour::of_points(self.base, class), |svg| {
                    self.trace(svg, effect, class, offset)
                });
            }
            gap.coloured(Colour::of_points(self.base, class), |svg| {
                self.mark(svg, 0.5 + offset, 0.3, if_not_known)
            });
        }
        let mut lanes = None;
        if has_handles {
            handles::heights(&mut plot, &mut gap, self.base, effect, self.up);
            lanes = handles::thresholds(effect);
        }
        let ids: Vec<&str> = effect.rules.iter().map(|rule| rule.id.as_str()).collect();
        let ids = if ids.len() > MOST_UNCROWDED { count(ids.len(), "rule") } else { ids.join(", ") };
        let caption = Html::tag("b", "", &effect.attribute.name) + " " + Html::tag("span", "detail", ids);
        let name = |&(class, _): &(usize, Points)| {
            Html::tag("span", "class", Html::from(swatch(class)) + &self.base.classes[class].name)
        };
        let legend = (shown_classes(self.base).len() > 1)
            .then(|| Html::tag("p", "legend", effect.classes.iter().map(name).collect::<Html>()));
        let content =
            Html::tag("figcaption", "", caption) + plot + gap + Html::tag("p", "gap-name", "not known");
        Html::tag("figure", "curve", content + self.data(effect) + lanes + legend)
    }

    /// An empty plot with its grid.
    fn canvas(&self, class: &'static str, effect: &Effect<'_>, has_handles: bool) -> Svg {
        let name = &effect.attribute.name;
        let mut more = match has_handles {
            true => vec![("role", "group".into()), ("aria-label", format!("Points for {name}"))],
            false => vec![("aria-hidden", "true".into())],
        };
        more.extend([
            ("data-attribute", name.clone()),
            ("data-bottom", exact(self.up.least)),
            ("data-top", exact(self.up.most)),
        ]);
        if let (Across::Numbers(axis), "effect") = (&effect.across, class) {
            more.extend([("data-left", exact(axis.least)), ("data-right", exact(axis.most))]);
        }
        let mut svg = Svg::with(class, HEIGHT, Colour::Accent, &more);
        for tick in self.up.ticks(5) {
            svg.line(if tick == 0.0 { "axis" } else { "grid" }, [0.0, 1.0], [height(self.up, tick); 2]);
        }
        svg
    }

    fn trace(&self, svg: &mut Svg, effect: &Effect<'_>, class: usize, offset: f64) {
        let vertices = effect.vertices(class);
        if let Across::Slots(slots) = &effect.across {
            let slot = 1.0 / slots.len() as f64;
            let width = 0.5 * slot / effect.classes.len() as f64;
            return vertices.iter().for_each(|&(x, points)| self.mark(svg, x + offset * slot, width, points));
        }
        let line =
            |end: fn(Points) -> f64| vertices.iter().map(move |&(x, it)| (x, height(self.up, end(it))));
        if vertices.iter().any(|(_, it)| it.lower < it.upper) {
            svg.path("band", line(|it| it.upper).chain(line(|it| it.lower).rev()));
        }
        svg.path("trace", line(|it| it.value));
    }

    /// A level stroke at some points, on the band of their interval.
    fn mark(&self, svg: &mut Svg, x: f64, width: f64, points: Points) {
        let ends = [x - width / 2.0, x + width / 2.0];
        if points.lower < points.upper {
            svg.rect("band", ends, [points.upper, points.lower].map(|end| height(self.up, end)));
        }
        svg.line("trace", ends, [height(self.up, points.value); 2]);
    }

    /// The histogram, with the values or the categories named below it.
    fn data(&self, effect: &Effect<'_>) -> Html {
        let (values, class) = (&self.distributions[effect.position], self.base.positive);
        let colour = class.map_or(Colour::Neutral, Colour::Class);
        match &effect.across {
            Across::Numbers(axis) => {
                let mut svg = Svg::new("data numeric", DATA_HEIGHT, colour);
                histogram(&mut svg, values, Some(*axis), class, [2.0, DATA_HEIGHT]);
                let label = |tick: f64| with_minus(&significant(tick, 10));
                let is_long = axis.ticks(6).any(|tick| label(tick).chars().count() > 4);
                for tick in axis.ticks(if is_long { 4 } else { 6 }) {
                    svg.line("axis", [axis.at(tick); 2], [DATA_HEIGHT, DATA_HEIGHT + 4.0]);
                    svg.text("label", axis.at(tick), DATA_HEIGHT + 15.0, &label(tick));
                }
                svg.into()
            }
            Across::Slots(slots) => {
                let mut svg = Svg::new("data", DATA_HEIGHT, colour);
                histogram(&mut svg, &values.grouped(slots), None, class, [2.0, DATA_HEIGHT]);
                let names = effect.attribute.level_names();
                let label = |members: &Vec<usize>| {
                    let named = members.iter().take(MOST_NAMED).map(|&member| names[member].to_string());
                    let more =
                        (members.len() > MOST_NAMED).then(|| format!("{} more", members.len() - MOST_NAMED));
                    series(&named.chain(more).collect::<Vec<_>>(), "or")
                };
                Html::from(svg) + Html::list("slots", slots.iter().map(label))
            }
        }
    }
}
