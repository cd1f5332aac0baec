//! From columns to the conditions that the search can choose from, and their matches.

use std::sync::Arc;

use super::kernels::Kernels;
use super::knots::{Knot, knots};
use super::vector::Vector;
use crate::base::{Attribute, Domain, Test, Trapezoid, Trend};
use crate::infer::{Input, argmax};

/// Scaled values stay within this, so that their differences fit in single precision.
const FARTHEST: f64 = 1e30;

/// What a condition asks.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    /// A number rises from one knot to another.
    Ramp(usize, usize),
    /// A number is at least a knot or, if negated, at most it.
    Step(usize),
    /// A category is one of these, which are in order and at most half of them all.
    Set(Arc<[u32]>),
    /// The attribute's term with this position, and whether it rises or falls, if it does just one. It is never
    /// negated, so that a rule can give it by its name.
    Term(usize, Option<bool>),
    /// The value is missing.
    Gap,
}

impl Shape {
    /// The knots at its ends, if it is on a number.
    pub fn ends(&self) -> Option<(usize, usize)> {
        match *self {
            Self::Ramp(from, to) => Some((from, to)),
            Self::Step(knot) => Some((knot, knot)),
            Self::Set(_) | Self::Term(..) | Self::Gap => None,
        }
    }
}

/// A condition, or its opposite.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub attribute: usize,
    pub shape: Shape,
    pub negated: bool,
}

impl Literal {
    pub fn new(attribute: usize, shape: Shape) -> Self {
        Self { attribute, shape, negated: false }
    }

    /// That the category is one of `members`, out of so many. Each set and its complement share one shape.
    pub fn set(attribute: usize, mut members: Vec<u32>, categories: usize) -> Self {
        members.sort_unstable();
        let negated = (2 * members.len(), members[0] == 0) > (categories, false);
        if negated {
            members = complement(&members, categories).collect();
        }
        Self { attribute, shape: Shape::Set(members.into()), negated }
    }

    pub fn opposite(&self) -> Self {
        Self { negated: !self.negated && !matches!(self.shape, Shape::Term(..)), ..self.clone() }
    }

    /// Whether its match rises or falls as a number or an ordered category grows, if it does just one.
    pub fn rises(&self) -> Option<bool> {
        let plain = match &self.shape {
            Shape::Ramp(..) | Shape::Step(_) => Some(true),
            Shape::Set(members) => Some(members[0] != 0),
            Shape::Term(_, rises) => *rises,
            Shape::Gap => None,
        };
        plain.map(|rises| rises != self.negated)
    }
}

fn complement(members: &[u32], categories: usize) -> impl Iterator<Item = u32> {
    (0..categories as u32).filter(|category| members.binary_search(category).is_err())
}

/// One attribute's cells.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    /// Scaled numbers, or the middles of intervals. NaN is missing. Empty for categories.
    pub values: Vector,
    /// Half the width of each interval, if there are any.
    radii: Option<Vector>,
    /// The number of knots at or below each value, or its category, or else [`Feature::missing_bin`].
    pub bins: Vec<u16>,
}

impl Cells {
    pub fn take(&self, rows: &[u32]) -> Self {
        Self {
            values: if self.values.0.is_empty() { Vector::default() } else { self.values.take(rows) },
            radii: self.radii.as_ref().map(|radii| radii.take(rows)),
            bins: rows.iter().map(|&row| self.bins[row as usize]).collect(),
        }
    }

    pub fn hide(&mut self, row: usize, feature: &Feature) {
        self.bins[row] = feature.missing_bin();
        if feature.is_numeric() {
            self.values[row] = f32::NAN;
        }
    }
}

/// An attribute as the search sees it.
#[derive(Debug, Clone)]
pub struct Feature {
    pub attribute: Attribute,
    pub knots: Vec<Knot>,
    /// The knots, on the scale of [`Cells::values`].
    pub positions: Vec<f32>,
    /// For each knot but the last, the mean match of the ramp to the next. For categories, their shares.
    pub means: Vec<f64>,
    /// A numeric attribute's terms, on the scale of [`Cells::values`].
    term_shapes: Vec<Trapezoid>,
    pub has_gaps: bool,
    pub cells: Cells,
}

impl Feature {
    pub fn new<'a>(
        attribute: &Attribute,
        inputs: impl Iterator<Item = Input<'a>>,
        labels: &[u32],
        classes: usize,
    ) -> Self {
        let mut feature = Self {
            attribute: attribute.clone(),
            knots: Vec::new(),
            positions: Vec::new(),
            means: Vec::new(),
            term_shapes: Vec::new(),
            has_gaps: false,
            cells: Cells::default(),
        };
        match &attribute.domain {
            Domain::Numeric { quantiles, .. } => {
                let ends = inputs.map(|input| match input {
                    Input::Number(number) => (number, number),
                    Input::Interval(lower, upper) => attribute.close_interval(lower, upper),
                    _ => (f64::NAN, f64::NAN),
                });
                feature.read_numbers(&ends.collect::<Vec<_>>(), labels, classes);
                let mean = |pair: &[Knot]| {
                    let ramp = Trapezoid { rise: Some((pair[0].number, pair[1].number)), fall: None };
                    quantiles.iter().map(|&number| ramp.at(number)).sum::<f64>() / quantiles.len() as f64
                };
                feature.means = feature.knots.windows(2).map(mean).collect();
            }
            Domain::Categorical { shares, .. } => {
                let total: f64 = shares.iter().sum();
                feature.means = shares.iter().map(|share| share / total).collect();
                let category = |input| match input {
                    Input::Level(category) => category,
                    Input::Belief(degrees) => argmax(degrees),
                    _ => shares.len(),
                };
                feature.cells.bins = inputs.map(|input| category(input) as u16).collect();
            }
        }
        feature.has_gaps = !attribute.spread && feature.cells.bins.contains(&feature.missing_bin());
        feature
    }

    fn read_numbers(&mut self, ends: &[(f64, f64)], labels: &[u32], classes: usize) {
        let middle = |row: usize| ends[row].0.midpoint(ends[row].1);
        let mut sorted: Vec<(f64, u32)> =
            (0..ends.len()).map(|row| (middle(row), labels[row])).filter(|it| !it.0.is_nan()).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.knots = knots(&sorted, classes);

        // Single precision is relative, so values keep their origin unless it is far from them all.
        let (least, most) = self.attribute.span().unwrap_or_default();
        let origin = if least.abs() / 16.0 > most - least { least } else { 0.0 };
        let typical = self.knots.iter().skip(self.knots.len() / 2).map(|knot| (knot.number - origin).abs());
        let unit = typical.into_iter().find(|size| size.is_normal()).unwrap_or(1.0);
        let scale = |number: f64| ((number - origin) / unit).clamp(-FARTHEST, FARTHEST) as f32;
        self.knots.dedup_by(|next, last| scale(next.number) - scale(last.number) < 1.0 / FARTHEST as f32);
        // Terms take the place of thresholds, and a spread is used through its parts.
        if self.has_terms() || self.attribute.spread {
            self.knots.clear();
        }
        let scaled = |side: Option<(f64, f64)>| side.map(|(a, b)| (scale(a).into(), scale(b).into()));
        let shapes = self.attribute.terms.iter().filter_map(|term| self.attribute.shape(&term.test));
        self.term_shapes =
            shapes.map(|it| Trapezoid { rise: scaled(it.rise), fall: scaled(it.fall) }).collect();
        self.positions = self.knots.iter().map(|knot| scale(knot.number)).collect();

        let values = Vector::from_fn(ends.len(), |row| scale(middle(row)));
        let radius = |row: usize| (scale(ends[row].1) - scale(ends[row].0)) / 2.0;
        let bin = |value: f32| match value.is_nan() {
            true => self.missing_bin(),
            false => self.positions.partition_point(|&knot| knot <= value) as u16,
        };
        self.cells = Cells {
            bins: (0..ends.len()).map(|row| bin(values[row])).collect(),
            radii: ends.iter().any(|it| it.0 < it.1).then(|| Vector::from_fn(ends.len(), radius)),
            values,
        };
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.attribute.domain, Domain::Numeric { .. })
    }

    pub fn categories(&self) -> usize {
        if self.is_numeric() { 0 } else { self.attribute.level_count() }
    }

    /// Whether any condition could tell its rows apart.
    pub fn varies(&self) -> bool {
        self.knots.len().max(self.categories()) > 1 || self.has_gaps || self.has_terms()
    }

    /// Whether its conditions are the expert's terms, and no others.
    pub fn has_terms(&self) -> bool {
        !self.attribute.terms.is_empty() && !self.attribute.spread
    }

    /// Its terms as conditions, given its position among the attributes.
    pub fn term_literals(&self, attribute: usize) -> impl Iterator<Item = Literal> {
        self.attribute.terms.iter().enumerate().map(move |(at, term)| {
            let rises = self.attribute.trend_of(&term.test).map(|trend| trend == Trend::Rising);
            Literal::new(attribute, Shape::Term(at, rises))
        })
    }

    /// The sets on offer for ordered categories: all from each one up.
    pub fn cuts(&self) -> impl Iterator<Item = Vec<u32>> {
        let categories = self.categories() as u32;
        (1..categories).map(move |first| (first..categories).collect())
    }

    pub fn missing_bin(&self) -> u16 {
        (if self.is_numeric() { self.knots.len() + 1 } else { self.categories() }) as u16
    }

    /// The condition in a rule base's terms. A gap has none.
    pub fn test(&self, literal: &Literal) -> Option<Test> {
        Some(match (&literal.shape, literal.negated) {
            (shape @ (Shape::Ramp(..) | Shape::Step(_)), falls) => {
                let side = shape.ends().map(|(from, to)| (self.knots[from].number, self.knots[to].number));
                Test::Trapezoid(Trapezoid { rise: side.filter(|_| !falls), fall: side.filter(|_| falls) })
            }
            (Shape::Set(members), false) => Test::Categories(members.iter().map(|&it| it as usize).collect()),
            (Shape::Set(members), true) => {
                Test::Categories(complement(members, self.categories()).map(|it| it as usize).collect())
            }
            (&Shape::Term(at, _), _) => self.attribute.terms[at].test.clone(),
            (Shape::Gap, _) => return None,
        })
    }

    /// The condition's match in the training distribution, which is what a missing value counts as.
    pub fn mean_match(&self, literal: &Literal) -> f64 {
        let mean = match &literal.shape {
            Shape::Set(members) => members.iter().map(|&member| self.means[member as usize]).sum(),
            &Shape::Ramp(from, to) => self.mean_ramp(from, to),
            Shape::Step(_) | Shape::Term(..) => {
                return self
                    .test(literal)
                    .and_then(|it| self.attribute.mean_match(&it, Input::Missing))
                    .unwrap_or(0.0);
            }
            Shape::Gap => 0.0,
        };
        if literal.negated { 1.0 - mean } else { mean }
    }

    /// The mean match of the ramp between two knots.
    pub fn mean_ramp(&self, from: usize, to: usize) -> f64 {
        let width = |from: usize, to: usize| f64::from(self.positions[to]) - f64::from(self.positions[from]);
        (from..to).map(|at| self.means[at] * width(at, at + 1)).sum::<f64>() / width(from, to)
    }

    pub fn has_intervals(&self) -> bool {
        self.cells.radii.is_some()
    }

    /// Whether any row has a value strictly between two knots.
    pub fn has_values_between(&self, from: usize, to: usize) -> bool {
        let inside = |row| {
            self.positions[from] < self.cells.values[row] && self.cells.values[row] < self.positions[to]
        };
        (0..self.cells.bins.len()).any(inside)
    }

    /// The condition's match in each of these cells, and `missing` in the gaps.
    pub fn matches(&self, kernels: Kernels, literal: &Literal, cells: &Cells, missing: f32) -> Vector {
        let rows = cells.bins.len();
        match &literal.shape {
            &Shape::Ramp(from, to) => {
                let ends = (self.positions[from], self.positions[to]);
                let mut matches = kernels.ramp(&cells.values, ends, literal.negated, missing);
                let ramp = Trapezoid { rise: Some((ends.0.into(), ends.1.into())), fall: None };
                let Some(radii) = &cells.radii else { return matches };
                for row in (0..rows).filter(|&row| radii[row] > 0.0 && !cells.values[row].is_nan()) {
                    let (middle, radius) = (f64::from(cells.values[row]), f64::from(radii[row]));
                    let mean = ramp.mean(middle - radius, middle + radius) as f32;
                    matches[row] = if literal.negated { 1.0 - mean } else { mean };
                }
                matches
            }
            &Shape::Step(knot) => Vector::from_fn(rows, |row| match cells.values[row] {
                value if value.is_nan() => missing,
                value if literal.negated => f32::from(value <= self.positions[knot]),
                value => f32::from(value >= self.positions[knot]),
            }),
            Shape::Set(members) => {
                let mut by_bin = vec![f32::from(literal.negated); self.categories()];
                members.iter().for_each(|&member| by_bin[member as usize] = f32::from(!literal.negated));
                by_bin.push(missing);
                Vector::from_fn(rows, |row| by_bin[usize::from(cells.bins[row])])
            }
            &Shape::Term(at, _) if self.is_numeric() => Vector::from_fn(rows, |row| {
                let middle = f64::from(cells.values[row]);
                let radius = cells.radii.as_ref().map_or(0.0, |radii| f64::from(radii[row]));
                if middle.is_nan() {
                    missing
                } else {
                    self.term_shapes[at].mean(middle - radius, middle + radius) as f32
                }
            }),
            &Shape::Term(at, _) => {
                let test = &self.attribute.terms[at].test;
                let of =
                    |category| self.attribute.mean_match(test, Input::Level(category)).unwrap_or(0.0) as f32;
                let by_bin: Vec<f32> = (0..self.categories()).map(of).chain([missing]).collect();
                Vector::from_fn(rows, |row| by_bin[usize::from(cells.bins[row])])
            }
            Shape::Gap => Vector::from_fn(rows, |row| f32::from(cells.bins[row] == self.missing_bin())),
        }
    }
}
