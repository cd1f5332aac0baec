//! An attribute's own effect: what the rules that mention it alone add for each of its values.

use irin::base::{Attribute, Domain, Points, Rule};
use irin::infer::Input;
use irin::{Definition, RuleBase};

use super::condition::corners;
use super::distribution::MARGIN;
use super::{Distribution, Scale};
use crate::words::shown_classes;

/// With more categories than this, those that the same rules match share a slot.
const MOST_SLOTS: usize = 4;

/// What runs across a curve.
pub(super) enum Across {
    Numbers(Scale),
    /// Slots of equal width, each with the positions of its categories.
    Slots(Vec<Vec<usize>>),
}

pub(super) struct Effect<'b> {
    pub position: usize,
    pub attribute: &'b Attribute,
    pub rules: Vec<&'b Rule>,
    pub across: Across,
    /// Each class that it gives points, with those for a value that is not known.
    pub classes: Vec<(usize, Points)>,
}

impl<'b> Effect<'b> {
    /// One for each attribute that has rules of its own, in the order of the page of rules.
    pub fn all(base: &'b RuleBase, distributions: &[Distribution]) -> Option<Vec<Self>> {
        let groups = base.scorecard()?.attributes.into_iter().filter(|group| !group.rules.is_empty());
        let effect = |group: irin::wording::AttributeEntries| {
            let rules: Vec<&Rule> =
                group.rules.iter().filter_map(|it| Some(&base.rules[it.position?])).collect();
            let with_gap = |class: usize| {
                let gap = group.not_known.points.iter().find(|it| it.position == class);
                let speaks = gap.is_some() || rules.iter().any(|rule| !rule.points[class].is_zero());
                speaks.then(|| (class, gap.map(|it| it.points).unwrap_or_default()))
            };
            let classes = shown_classes(base).filter_map(with_gap).collect();
            let across = across(base, group.position, &rules, &distributions[group.position]);
            Self {
                position: group.position,
                attribute: &base.attributes[group.position],
                rules,
                across,
                classes,
            }
        };
        Some(groups.map(effect).collect())
    }

    /// How well an input matches one of its rules.
    pub fn matched(&self, rule: &Rule, input: Input<'_>) -> f64 {
        self.attribute.mean_match(&rule.conditions[0].test, input).unwrap_or_default()
    }

    /// A class's points for one input. The rules' errors add in squares, as they do in an answer's bounds.
    pub fn at(&self, class: usize, input: Input<'_>) -> Points {
        let added = self.rules.iter().map(|rule| rule.points[class].times(self.matched(rule, input)));
        let (value, below, above) = added.fold((0.0, 0.0_f64, 0.0_f64), |(value, below, above), it| {
            (value + it.value, below.hypot(it.value - it.lower), above.hypot(it.upper - it.value))
        });
        Points { value, lower: value - below, upper: value + above }
    }

    /// A class's points wherever the curve bends, each with its place from 0 to 1 across the canvas.
    pub fn vertices(&self, class: usize) -> Vec<(f64, Points)> {
        let axis = match &self.across {
            Across::Numbers(axis) => *axis,
            Across::Slots(slots) => {
                let vertex = |(slot, members): (usize, &Vec<usize>)| {
                    ((slot as f64 + 0.5) / slots.len() as f64, self.at(class, Input::Level(members[0])))
                };
                return slots.iter().enumerate().map(vertex).collect();
            }
        };
        // A sharp side jumps, so each threshold is taken from just before it and just after it too.
        let sides = thresholds(self.attribute, &self.rules).flat_map(|at| [at.next_down(), at, at.next_up()]);
        let mut values: Vec<f64> = sides.chain([axis.least, axis.most]).collect();
        values.sort_by(f64::total_cmp);
        values.into_iter().map(|value| (axis.at(value), self.at(class, Input::Number(value)))).collect()
    }
}

fn thresholds<'a>(attribute: &'a Attribute, rules: &'a [&Rule]) -> impl Iterator<Item = f64> + 'a {
    let shapes = rules.iter().filter_map(|rule| attribute.shape(&rule.conditions[0].test));
    shapes.flat_map(corners).map(|(value, _)| value)
}

fn across(base: &Definition, position: usize, rules: &[&Rule], values: &Distribution) -> Across {
    let attribute = &base.attributes[position];
    let Domain::Categorical { categories, .. } = &attribute.domain else {
        let ends = values.span.into_iter().flat_map(|span| [span.least, span.most]);
        let axis = Scale::around(ends.chain(thresholds(attribute, rules)));
        return Across::Numbers(axis.unwrap_or(Scale { least: 0.0, most: 1.0 }).padded(MARGIN));
    };
    let matches = |category: usize| -> Vec<Option<f64>> {
        rules
            .iter()
            .map(|rule| attribute.mean_match(&rule.conditions[0].test, Input::Level(category)))
            .collect()
    };
    let mut slots: Vec<(Vec<Option<f64>>, Vec<usize>)> = Vec::new();
    for category in 0..categories.len() {
        let own = matches(category);
        match slots.iter_mut().find(|slot| categories.len() > MOST_SLOTS && slot.0 == own) {
            Some(slot) => slot.1.push(category),
            None => slots.push((own, vec![category])),
        }
    }
    Across::Slots(slots.into_iter().map(|slot| slot.1).collect())
}
