//! The marks on a curve that a script can move. Each says in its data attributes which edit a move stands for.

use irin::Definition;
use irin::base::{Rule, Test, Trapezoid};
use irin::edit::{STEP, Threshold};
use irin::infer::Input;
use irin::wording::{exact, significant};

use super::curve::height;
use super::effect::{Across, Effect};
use super::{Colour, Scale, Svg};

/// The height of one rule's line of thresholds.
const LANE: f64 = 22.0;

/// A handle for each rule's points, where it matches fully, and one for each class's points for "not known".
pub(super) fn heights(plot: &mut Svg, gap: &mut Svg, base: &Definition, effect: &Effect<'_>, up: Scale) {
    for (index, &(class, if_not_known)) in effect.classes.iter().enumerate() {
        let offset = (index as f64 + 1.0) / (effect.classes.len() as f64 + 1.0) - 0.5;
        let name = if base.has_grades() { STEP } else { &base.classes[class].name };
        // The points of a number may be in units of any size.
        let step = if base.quantity().is_some() { up.step(100.0) } else { up.step(100.0).min(1.0) };
        let described = |subject: &str, points: f64| {
            vec![
                ("data-class", name.into()),
                ("data-step", significant(step, 1)),
                ("aria-valuenow", exact(points)),
                ("aria-orientation", "vertical".into()),
                ("aria-label", format!("{subject}: points for {name}")),
            ]
        };
        let is_shown = |rule: &&&Rule| effect.classes.len() == 1 || !rule.points[class].is_zero();
        for rule in effect.rules.iter().filter(is_shown) {
            let Some((x, input)) = full_match(effect, rule, offset) else { continue };
            let mut more = described(&rule.id, rule.points[class].value);
            more.push(("data-rule", rule.id.clone()));
            let y = height(up, effect.at(class, input).value);
            plot.coloured(Colour::of_points(base, class), |svg| svg.handle("height", x, y, &more));
        }
        let more = described(&format!("{} not known", effect.attribute.name), if_not_known.value);
        let y = height(up, if_not_known.value);
        gap.coloured(Colour::of_points(base, class), |svg| svg.handle("height", 0.5 + offset, y, &more));
    }
}

/// An input that matches a rule fully, with its place across the plot.
fn full_match(effect: &Effect<'_>, rule: &Rule, offset: f64) -> Option<(f64, Input<'static>)> {
    match &effect.across {
        Across::Numbers(axis) => {
            let Trapezoid { rise, fall } = effect.attribute.shape(&rule.conditions[0].test)?;
            let value = match (rise, fall) {
                (Some((_, first)), Some((last, _))) => first.midpoint(last),
                (Some((_, full)), None) | (None, Some((full, _))) => full,
                (None, None) => axis.least.midpoint(axis.most),
            };
            Some((axis.at(value), Input::Number(value)))
        }
        Across::Slots(slots) => {
            // The slot that the fewest other rules share keeps the handles apart.
            let input = |slot: usize| Input::Level(slots[slot][0]);
            let sharers = |&slot: &usize| {
                effect.rules.iter().filter(|it| effect.matched(it, input(slot)) > 0.0).count()
            };
            let slot = (0..slots.len())
                .filter(|&slot| effect.matched(rule, input(slot)) > 0.0)
                .min_by_key(sharers)?;
            Some(((slot as f64 + 0.5 + offset) / slots.len() as f64, input(slot)))
        }
    }
}

/// A line for each rule that has thresholds of its own, so that rules that meet at one value can be told apart.
pub(super) fn thresholds(effect: &Effect<'_>) -> Option<Svg> {
    let Across::Numbers(axis) = effect.across else { return None };
    let shaped = effect.rules.iter().filter_map(|rule| match rule.conditions[0].test {
        Test::Trapezoid(shape) => Some((&rule.id, shape)),
        _ => None,
    });
    let shaped: Vec<_> = shaped.collect();
    let name = &effect.attribute.name;
    let more = [
        ("role", "group".into()),
        ("aria-label", format!("Thresholds of {name}")),
        ("data-attribute", name.clone()),
        ("data-left", exact(axis.least)),
        ("data-right", exact(axis.most)),
    ];
    let mut svg = Svg::with("lanes", LANE * shaped.len() as f64, Colour::Accent, &more);
    for (lane, &(id, shape)) in shaped.iter().enumerate() {
        let (y, corners) = (LANE * (lane as f64 + 0.5), movable(shape));
        svg.line("grid", [0.0, 1.0], [y; 2]);
        svg.text("label left", 0.0, y + 3.5, &id.chars().take(5).collect::<String>());
        let ends = [shape.rise.map_or(0.0, |it| axis.at(it.0)), shape.fall.map_or(1.0, |it| axis.at(it.1))];
        svg.line("trace", ends, [y; 2]);
        for (index, &(threshold, value)) in corners.iter().enumerate() {
            let neighbour =
                |at: Option<usize>, end: f64| exact(at.and_then(|at| corners.get(at)).map_or(end, |it| it.1));
            let more = [
                ("data-rule", id.clone()),
                ("data-threshold", threshold.key().into()),
                ("data-step", significant(axis.step(200.0), 1)),
                ("aria-valuenow", exact(value)),
                ("aria-valuemin", neighbour(index.checked_sub(1), axis.least)),
                ("aria-valuemax", neighbour(Some(index + 1), axis.most)),
                ("aria-label", format!("{id}: {name} {}", threshold.key().replace('_', " "))),
            ];
            svg.handle("threshold", axis.at(value), y, &more);
        }
    }
    (!shaped.is_empty()).then_some(svg)
}

/// A shape's thresholds in rising order. A sharp side has one, which moves the whole side.
fn movable(shape: Trapezoid) -> Vec<(Threshold, f64)> {
    let mut corners = Vec::new();
    if let Some((from, full)) = shape.rise {
        corners.push((Threshold::From, from));
        corners.extend((from < full).then_some((Threshold::FullyFrom, full)));
    }
    if let Some((full, to)) = shape.fall {
        corners.extend((full < to).then_some((Threshold::FullyTo, full)));
        corners.push((Threshold::To, to));
    }
    corners
}
