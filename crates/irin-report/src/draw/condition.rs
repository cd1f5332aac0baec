//! A condition, drawn over its attribute's distribution.

use irin::base::{Attribute, Domain, Test, Trapezoid};
use irin::wording::significant;

use super::distribution::histogram;
use super::{Colour, Distribution, Scale, Svg};

const TOP: f64 = 3.0;
const FLOOR: f64 = 41.0;
const LABELS: f64 = 54.0;
/// The width of a letter, as a share of the narrowest drawing.
const LETTER: f64 = 0.031;
/// With more categories than this there is no room to name them.
const MOST_NAMED: usize = 10;

/// The height of a match or a belief.
fn height(share: f64) -> f64 {
    FLOOR - share * (FLOOR - TOP)
}

/// Draws how well each value matches. The rows of `class` are picked out in its colour.
pub(crate) fn condition(attribute: &Attribute, test: &Test, values: &Distribution, class: usize) -> Svg {
    let mut svg = Svg::new("condition", LABELS + 3.0, Colour::Class(class));
    histogram(&mut svg, values, values.axis(), Some(class), [TOP, FLOOR]);

    let places = level_places(attribute, values);
    match (test, values.axis().zip(attribute.shape(test))) {
        (_, Some((axis, shape))) => trapezoid(&mut svg, shape, axis),
        (Test::Likeness { lower, upper }, _) => {
            for (level, &x) in places.iter().enumerate() {
                svg.line("likeness", [x; 2], [height(lower[level]), height(upper[level])]);
            }
            svg.path(
                "guide",
                places.iter().enumerate().map(|(at, &x)| (x, height(lower[at].midpoint(upper[at])))),
            );
        }
        (Test::Categories(members), _) => svg.path("match", steps(members, places.len())),
        (&Test::Level(member), _) => svg.path("match", steps(&[member], places.len())),
        (Test::Trapezoid(_), None) => {}
    }
    match values.axis().zip(values.span) {
        Some((axis, span)) => name_values(&mut svg, attribute, test, axis, span),
        None if places.len() <= MOST_NAMED => name_categories(&mut svg, attribute, &places),
        None => {}
    }
    svg
}

fn level_places(attribute: &Attribute, values: &Distribution) -> Vec<f64> {
    match (&attribute.domain, values.axis()) {
        (Domain::Numeric { levels, .. }, Some(axis)) => levels.iter().map(|it| axis.at(it.value)).collect(),
        _ => (0..values.all.len()).map(|slot| (slot as f64 + 0.5) / values.all.len() as f64).collect(),
    }
}

/// The values at which a shape bends, each with its match there.
pub(super) fn corners(shape: Trapezoid) -> impl Iterator<Item = (f64, f64)> {
    let rise = shape.rise.into_iter().flat_map(|(from, full)| [(from, 0.0), (full, 1.0)]);
    rise.chain(shape.fall.into_iter().flat_map(|(full, to)| [(full, 1.0), (to, 0.0)]))
}

fn trapezoid(svg: &mut Svg, shape: Trapezoid, axis: Scale) {
    let inside = corners(shape).filter(|(value, _)| (axis.least..=axis.most).contains(value));
    let [first, last] = [axis.least, axis.most].map(|end| (end, shape.at(end)));
    let points = [first].into_iter().chain(inside).chain([last]);
    svg.path("match", points.map(|(value, matched)| (axis.at(value), height(matched))));
}

/// A line that is high over the chosen categories and low over the rest.
fn steps(members: &[usize], slots: usize) -> impl Iterator<Item = (f64, f64)> {
    let mut chosen = vec![0.0; slots];
    members.iter().for_each(|&member| chosen[member] = 1.0);
    let ends =
        move |(slot, matched)| [slot, slot + 1].map(|at: usize| (at as f64 / slots as f64, height(matched)));
    chosen.into_iter().enumerate().flat_map(ends)
}

/// Labels the thresholds and then the ends of the span, leaving out any label that would touch another.
fn name_values(svg: &mut Svg, attribute: &Attribute, test: &Test, axis: Scale, span: Scale) {
    let thresholds: Vec<f64> = match (attribute.shape(test), &attribute.domain) {
        (Some(shape), _) => corners(shape).map(|(value, _)| value).collect(),
        (None, Domain::Numeric { levels, .. }) => levels.iter().map(|level| level.value).collect(),
        _ => Vec::new(),
    };
    let labels = thresholds.into_iter().map(|value| ("label strong", value));
    let mut taken: Vec<(f64, f64)> = Vec::new();
    for (style, value) in labels.chain([("label", span.least), ("label", span.most)]) {
        let text = significant(value, 4);
        let reach = (text.len() as f64 * LETTER / 2.0).min(0.5);
        let x = axis.at(value).clamp(reach, 1.0 - reach);
        let free = taken.iter().all(|(other, room)| (x - other).abs() > reach + room + LETTER / 2.0);
        if free && (axis.least..=axis.most).contains(&value) {
            svg.line("axis", [axis.at(value); 2], [FLOOR, FLOOR + 3.5]);
            svg.text(style, x, LABELS, &text);
            taken.push((x, reach));
        }
    }
}

fn name_categories(svg: &mut Svg, attribute: &Attribute, places: &[f64]) {
    let room = (1.0 / LETTER / places.len() as f64) as usize;
    for (name, &x) in attribute.level_names().into_iter().zip(places) {
        let cut = || name.chars().take(room.saturating_sub(1)).chain(['…']).collect();
        svg.text("label", x, LABELS, &if name.chars().count() > room { cut() } else { name.to_string() });
    }
}
