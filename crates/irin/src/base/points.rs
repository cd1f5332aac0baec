//! Points: what a rule adds to the classes' scores. [`DOUBLING`] points double a class's odds.

/// The points that double the odds.
pub const DOUBLING: f64 = 10.0;
/// One point, as a natural logarithm of odds.
pub const NATS_PER_POINT: f64 = std::f64::consts::LN_2 / DOUBLING;

/// What a rule adds to one class's score at a full match.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Points {
    /// The points.
    pub value: f64,
    /// The least that they could be. A learned rule has the ends of a 90% interval.
    pub lower: f64,
    /// The most that they could be.
    pub upper: f64,
}

impl Points {
    /// Points that are known exactly.
    pub fn exactly(value: f64) -> Self {
        Self { value, lower: value, upper: value }
    }
}

/// How often the learner finds something again when it leaves out a part of the rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Found {
    /// The refits that found it.
    pub times: u32,
    /// All the refits.
    pub of: u32,
}

/// What an attribute adds to the scores when its value is not known.
///
/// These points take the place of every rule that mentions this attribute alone. In a rule that mentions others
/// too, its condition counts by its mean match.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NotKnown {
    /// One for each class.
    pub points: Vec<Points>,
    /// Set where the gaps in training were themselves evidence, so that the points say what rows with a gap were
    /// like. Otherwise the points stand for a usual value.
    pub gaps: Option<Gaps>,
}

/// The training rows in which an attribute was not known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gaps {
    /// How many there were.
    pub rows: f64,
    /// How often the refits found them to be evidence.
    pub found: Option<Found>,
}
