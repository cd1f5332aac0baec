//! The page of a base that gives points, as data that any medium can draw.

mod guide;
mod lookup;
mod text;

use std::collections::HashMap;

pub(super) use guide::method;
pub use guide::{chance, outcome};
pub use lookup::LookupRow;
use serde::Serialize;
pub use text::row_count;

use super::conditions::{NOT_KNOWN, is_either, ramp};
use super::rules::restrictions;
use super::{brief_phrase, points, printable};
use crate::base::{Condition, DOUBLING, Found, NotKnown, Outcome, Points, Rule, Test};
use crate::{Definition, RuleBase};

/// The scale ends this many points from 0, at about one chance in a thousand.
const LONGEST_SCALE: i32 = 100;
/// Within this many points of 0 the scale has a step for every 5, and elsewhere for every 10. Reading between the
/// steps then errs by less than a fifth of a percentage point.
const FINE_SCALE: i32 = 40;

/// A base that gives points, laid out so that a case can be worked by hand. It displays as the page that
/// `irin rules` prints. All its text is safe to send to a terminal.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scorecard {
    /// What is predicted, from which rows, and what points mean.
    pub introduction: Vec<String>,
    /// Where each rule has one figure, what that speaks of: one of two classes, or else the target.
    pub positive: Option<String>,
    /// The rules that have no conditions. With grades they are in the lookup table, and the total starts at 0.
    pub start: Vec<Entry>,
    /// Each attribute that has an effect of its own, in the order of its first rule.
    pub attributes: Vec<AttributeEntries>,
    /// The rules that mention several attributes.
    pub together: Vec<Entry>,
    /// With two classes, totals in rising order with their probabilities, over the totals that can occur. With
    /// more, points behind the greatest total with their weights. Empty if every case gets the same answer.
    pub scale: Vec<ScaleStep>,
    /// For a number or grades, in place of the scale: a table from totals to estimates with their 90% prediction
    /// intervals, or to each grade's probability. Empty if the method says it all.
    pub lookup: Vec<LookupRow>,
    /// If it was grown, what the rows said of each given rule.
    pub verdicts: Vec<String>,
    /// How to work a case by hand.
    pub method: Vec<String>,
    /// What the figures beside the points mean.
    pub notes: Vec<String>,
}

/// The whole of one attribute's own effect.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AttributeEntries {
    /// The attribute's position in the base.
    #[serde(skip)]
    pub position: usize,
    /// Its name.
    pub attribute: String,
    /// The rules that mention it alone.
    pub rules: Vec<Entry>,
    /// What takes their place when its value is not known.
    pub not_known: Entry,
}

/// One rule, or the points for a value that is not known.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The rule's position in the base, if it is a rule.
    #[serde(skip)]
    pub position: Option<usize>,
    /// The rule's id, or empty.
    pub id: String,
    /// Its conditions. For a value that is not known there is one, which says so.
    pub conditions: Vec<Clause>,
    /// Its points at a full match, in the classes' order. Classes left out have none.
    pub points: Vec<ClassPoints>,
    /// Whether an exact value can match it in part, so that it gives "up to" its points.
    pub partial: bool,
    /// For a lone ramp with two classes, the points for each unit past the ramp's first value.
    pub per_unit: Option<f64>,
    /// How often the refits found it.
    pub found: Option<Found>,
    /// The training rows that it matches, each counted by its match.
    pub rows: Option<f64>,
    /// Its constraints, its lock and its note, or that the gap is itself evidence.
    pub remarks: Vec<String>,
}

/// One condition.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Clause {
    /// The attribute's name.
    pub attribute: String,
    /// What is asked of it, as in "rising from 80 to 180". A long set of categories is cut short.
    pub words: String,
    /// In a joint rule, the match of a value that is not known.
    pub if_not_known: Option<f64>,
}

/// The points for one class.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassPoints {
    /// The class's position in the base.
    #[serde(skip)]
    pub position: usize,
    /// Its name.
    pub class: String,
    /// The points and their interval. The start has none here if it is that of a
    /// [typical case](Definition::has_typical_case), which the notes give, and nor have the points that stand for a
    /// usual value.
    #[serde(flatten)]
    pub points: Points,
}

/// One step of a [scale](Scorecard::scale).
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ScaleStep {
    /// A total, or the points behind the greatest total.
    pub points: f64,
    /// The probability, or the weight.
    pub value: f64,
}

impl RuleBase {
    /// Its page as data, if its rules give points.
    pub fn scorecard(&self) -> Option<Scorecard> {
        if !self.gives_points() {
            return None;
        }
        let (mut start, mut together, mut own) =
            (Vec::new(), Vec::new(), HashMap::<usize, Vec<Entry>>::new());
        for (position, rule) in self.rules.iter().enumerate() {
            let entries = match &rule.conditions[..] {
                [] => &mut start,
                [only] => own.entry(only.attribute).or_default(),
                _ => &mut together,
            };
            entries.push(rule_entry(self, position, rule));
        }
        let groups = self.mentioned().map(|(position, attribute)| AttributeEntries {
            position,
            attribute: printable(&attribute.name).into(),
            rules: own.remove(&position).unwrap_or_default(),
            not_known: not_known_entry(self, position),
        });
        let says_something = |group: &AttributeEntries| {
            let Entry { points, rows, .. } = &group.not_known;
            !group.rules.is_empty() || rows.is_some() || points.iter().any(|it| it.points.value != 0.0)
        };
        let mut attributes: Vec<_> = groups.filter(says_something).collect();
        attributes.sort_by_key(|group| group.rules.first().and_then(|it| it.position).unwrap_or(usize::MAX));
        Some(Scorecard {
            introduction: guide::introduction(self),
            positive: self.scored_class().map(|class| {
                printable(if self.has_grades() { &self.target } else { &self.classes[class].name }).into()
            }),
            start: if self.has_grades() { Vec::new() } else { start },
            lookup: lookup::rows(self),
            verdicts: super::reviews(self),
            attributes,
            together,
            scale: scale(self),
            method: method(self),
            notes: guide::notes(self),
        })
    }
}

fn rule_entry(base: &Definition, position: usize, rule: &Rule) -> Entry {
    let clause = |condition: &Condition| {
        let attribute = &base.attributes[condition.attribute];
        Clause {
            attribute: printable(&attribute.name).into(),
            words: brief_phrase(base, condition),
            if_not_known: (rule.conditions.len() > 1).then(|| attribute.unknown_match(&condition.test)),
        }
    };
    let mut points = class_points(base, &rule.points);
    if rule.conditions.is_empty() && base.has_typical_case() {
        points.iter_mut().for_each(|it| it.points = Points::exactly(it.points.value));
    }
    let partial = rule.conditions.iter().any(|condition| is_gradual(base, condition));
    let restrictions: Vec<String> = restrictions(base, rule).collect();
    let restrictions = Some(restrictions.join("; ")).filter(|words| !words.is_empty());
    let note = rule.note.lines().map(|line| format!("note: {}", printable(line)));
    Entry {
        position: Some(position),
        id: printable(&rule.id).into(),
        conditions: rule.conditions.iter().map(clause).collect(),
        points,
        partial,
        per_unit: per_unit(base, rule),
        found: rule.found,
        rows: rule.support.filter(|_| !rule.conditions.is_empty()).map(|support| support.rows),
        remarks: restrictions.into_iter().chain(note).collect(),
    }
}

fn per_unit(base: &Definition, rule: &Rule) -> Option<f64> {
    let [only @ Condition { test: Test::Trapezoid(shape), .. }] = &rule.conditions[..] else { return None };
    let (none, all) = ramp(shape).filter(|_| is_gradual(base, only))?;
    Some(rule.points[base.scored_class()?].value / (all - none).abs()).filter(|slope| slope.is_finite())
}

/// Whether a value that the attribute is known to take may match a condition in part.
fn is_gradual(base: &Definition, condition: &Condition) -> bool {
    let attribute = &base.attributes[condition.attribute];
    attribute.shape(&condition.test).is_some_and(|shape| {
        let slopes = [shape.rise, shape.fall].iter().flatten().any(|(first, second)| first < second);
        slopes && !is_either(attribute, &shape)
    })
}

fn not_known_entry(base: &Definition, position: usize) -> Entry {
    let attribute = &base.attributes[position];
    let (points, gaps) = match &attribute.not_known {
        // Points for a usual value owe their doubt to the rules, and an interval would make the gap look like a finding.
        Some(NotKnown { points, gaps: None }) if attribute.has_distribution() => {
            (points.iter().map(|points| Points::exactly(points.value)).collect(), None)
        }
        Some(not_known) => (not_known.points.clone(), not_known.gaps),
        None => (base.usual_points(position).into_iter().map(Points::exactly).collect(), None),
    };
    let attribute = printable(&attribute.name).into();
    Entry {
        conditions: vec![Clause { attribute, words: NOT_KNOWN.into(), if_not_known: None }],
        points: class_points(base, &points),
        found: gaps.and_then(|gaps| gaps.found),
        rows: gaps.map(|gaps| gaps.rows),
        remarks: gaps
            .iter()
            .map(|_| "the gap is itself evidence, from the training rows that had one".into())
            .collect(),
        ..Entry::default()
    }
}

fn class_points(base: &Definition, points: &[Points]) -> Vec<ClassPoints> {
    let named = |(position, points): (usize, Points)| ClassPoints {
        position,
        class: printable(&base.classes[position].name).into(),
        points,
    };
    points::given(base, points).into_iter().map(named).collect()
}

fn scale(base: &RuleBase) -> Vec<ScaleStep> {
    let weight = |behind: f64| (-behind / DOUBLING).exp2();
    if base.mentioned().next().is_none() || base.outcome != Outcome::Classes {
        return Vec::new();
    }
    let Some(class) = base.positive else {
        let behind = (0..10).chain((10..=70).step_by(10)).map(f64::from);
        return behind.map(|points| ScaleStep { points, value: weight(points) }).collect();
    };
    let (least, most) = base.score_range(class);
    let totals = (-LONGEST_SCALE..=LONGEST_SCALE).step_by(5);
    let totals: Vec<f64> =
        totals.filter(|total| total.abs() <= FINE_SCALE || total % 10 == 0).map(f64::from).collect();
    let first = totals.partition_point(|&total| total <= least).saturating_sub(1);
    let last = totals.partition_point(|&total| total < most).min(totals.len() - 1);
    totals[first..=last]
        .iter()
        .map(|&points| ScaleStep { points, value: 1.0 / (1.0 + weight(points)) })
        .collect()
}

impl ScaleStep {
    /// Its probability as a percentage, with a decimal near 0% and 100%.
    pub fn percent(self) -> String {
        guide::chance(self.value)
    }
}
