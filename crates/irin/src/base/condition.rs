//! The conditions of a rule.

/// A test on one attribute, which gives a match from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    /// The attribute's position in the definition.
    pub attribute: usize,
    /// What is asked of it.
    pub test: Test,
    /// Overrides the attribute's weight in this rule. A rule with any override divides its weights by
    /// its own largest, not by the base's.
    pub weight: Option<f64>,
}

impl Condition {
    /// A condition with its attribute's weight.
    pub fn new(attribute: usize, test: Test) -> Self {
        Self { attribute, test, weight: None }
    }
}

/// What a condition asks of its attribute.
#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    /// A number lies in a range with sloping sides, in the attribute's own units.
    Trapezoid(Trapezoid),
    /// A number is at the named level with this position.
    Level(usize),
    /// A category is one of those with these positions.
    Categories(Vec<usize>),
    /// The value is like an interval belief distribution over the attribute's levels, by the IRIN paper's
    /// equation 5.
    Likeness {
        /// The lower end for each level.
        lower: Vec<f64>,
        /// The upper end for each level.
        upper: Vec<f64>,
    },
}

/// A range with sloping sides. With one side it is a ramp.
///
/// Each side is a pair of values in rising order. If they are equal the side is sharp, and that value
/// itself matches fully.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Trapezoid {
    /// The match is 0 up to the first value and 1 from the second.
    pub rise: Option<(f64, f64)>,
    /// The match is 1 up to the first value and 0 from the second.
    pub fall: Option<(f64, f64)>,
}

impl Trapezoid {
    /// The match of one value, which may be infinite.
    pub fn at(&self, x: f64) -> f64 {
        match (self.rise, self.fall) {
            (Some((from, full)), _) if x < full => ((x - from) / (full - from)).max(0.0),
            (_, Some((full, to))) if x > full => ((to - x) / (to - full)).max(0.0),
            _ => 1.0,
        }
    }

    /// The least and the greatest match of any value in an interval, whose ends may be infinite.
    pub fn extremes(&self, lower: f64, upper: f64) -> (f64, f64) {
        let plateau = self.rise.map_or(f64::NEG_INFINITY, |(_, full)| full);
        (self.at(lower).min(self.at(upper)), self.at(plateau.max(lower).min(upper)))
    }

    /// The mean match over a finite interval.
    pub fn mean(&self, lower: f64, upper: f64) -> f64 {
        if upper <= lower {
            return self.at(lower);
        }
        // The match is linear between corners, so each stretch's mean is the match at its middle.
        let corners =
            [self.rise, self.fall].into_iter().flatten().flat_map(|(first, second)| [first, second]);
        let (mut start, mut mean) = (lower, 0.0);
        for end in corners.filter(|corner| (lower..upper).contains(corner)).chain([upper]) {
            mean += (end / 2.0 - start / 2.0) / (upper / 2.0 - lower / 2.0) * self.at(start.midpoint(end));
            start = end;
        }
        mean.min(1.0)
    }
}
