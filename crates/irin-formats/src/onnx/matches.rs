//! From one attribute's input to how well it meets each test: tests by rows.

use irin::Definition;
use irin::base::{Attribute, Domain, Test, Trapezoid};
use irin::infer::Input;

use super::graph::{Graph, Tensor};
use super::proto::Element;

/// One input of the graph.
pub struct Feed<'g> {
    graph: &'g Graph,
    attribute: &'g Attribute,
    gives_points: bool,
    /// The numbers, or the categories' positions.
    values: Tensor<'g>,
    /// True for NaN, and for text that is none of the categories.
    pub missing: Tensor<'g>,
}

impl<'g> Feed<'g> {
    pub fn new(graph: &'g Graph, base: &Definition, attribute: &'g Attribute) -> Self {
        let (values, missing) = match &attribute.domain {
            Domain::Numeric { .. } => {
                let numbers = graph.input(&attribute.name, Element::Double);
                (numbers, numbers.apply("IsNaN"))
            }
            Domain::Categorical { categories, .. } => {
                let codes = graph.input(&attribute.name, Element::String).position_among(categories);
                (codes, codes.with("Equal", graph.integers([categories.len() as i64])))
            }
        };
        Self { graph, attribute, gives_points: base.gives_points(), values, missing }
    }

    /// The matches of tests that are not likenesses.
    pub fn plain(&self, tests: &[&Test]) -> Tensor<'g> {
        let mean = |test, input| match input {
            Input::Missing if self.gives_points => self.attribute.unknown_match(test),
            _ => self.attribute.mean_match(test, input).unwrap_or_default(),
        };
        if let Domain::Categorical { categories, .. } = &self.attribute.domain {
            let inputs = || (0..categories.len()).map(Input::Level).chain([Input::Missing]);
            let table = tests.iter().flat_map(|&test| inputs().map(move |input| mean(test, input)));
            return self.graph.numbers(&[tests.len(), categories.len() + 1], table).gather(1, self.values);
        }
        let shapes = tests.iter().map(|test| self.attribute.shape(test).unwrap_or_default());
        let if_missing = self.graph.column(tests.iter().map(|&test| mean(test, Input::Missing)));
        self.missing.choose(if_missing, self.trapezoids(shapes.collect()))
    }

    /// The matches of likenesses, given their lower and upper ends: the IRIN paper's equation 5.
    pub fn likenesses(&self, ends: &[(&[f64], &[f64])]) -> Tensor<'g> {
        let levels = self.attribute.level_count();
        let table = |of: fn(f64, f64) -> f64| {
            let pairs = ends.iter().flat_map(|&(lower, upper)| lower.iter().zip(upper));
            self.graph.numbers(&[ends.len(), levels, 1], pairs.map(|(&lower, &upper)| of(lower, upper)))
        };
        // A missing value is the interval from 0 to 1 on every level.
        let centres = self.missing.choose(0.5, self.memberships()) - table(f64::midpoint);
        let radii = self.missing.choose(0.5, 0.0) - table(|lower, upper| (upper - lower) / 2.0);
        let squares = (centres * centres + radii * radii).reduce("ReduceSum", 1);
        (1.0 - (squares / levels as f64).apply("Sqrt")).with("Max", 0.0)
    }

    /// Levels by rows.
    fn memberships(&self) -> Tensor<'g> {
        let levels = 0..self.attribute.level_count();
        if let Domain::Categorical { .. } = self.attribute.domain {
            let codes = self.graph.integers(levels.map(|level| level as i64));
            let codes = codes.with("Unsqueeze", self.graph.integers([1]));
            return self.values.with("Equal", codes).choose(1.0, 0.0);
        }
        self.trapezoids(levels.filter_map(|level| self.attribute.level_shape(level)).collect())
    }

    fn trapezoids(&self, shapes: Vec<Trapezoid>) -> Tensor<'g> {
        // A side that is not there is a sharp one at the end of the number line.
        let rises: Vec<_> = shapes.iter().map(|shape| shape.rise.unwrap_or((f64::MIN, f64::MIN))).collect();
        let falls: Vec<_> = shapes.iter().map(|shape| shape.fall.unwrap_or((f64::MAX, f64::MAX))).collect();
        let numbers = self.values.with("Max", f64::MIN).with("Min", f64::MAX);
        let rising = self.side(numbers - self.graph.column(rises.iter().map(|side| side.0)), &rises);
        let falling = self.side(self.graph.column(falls.iter().map(|side| side.1)) - numbers, &falls);
        rising.with("Min", falling).with("Max", 0.0)
    }

    /// The height of each side, this far in from its foot. A sharp side includes its foot.
    fn side(&self, inside: Tensor<'g>, sides: &[(f64, f64)]) -> Tensor<'g> {
        let widths = self.graph.column(sides.iter().map(|(first, second)| second - first));
        inside.with("Less", widths).choose(inside / widths, 1.0)
    }
}
