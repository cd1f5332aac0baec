//! What can go wrong with evidence, as values that callers can match on.

/// The result of a call on evidence that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why evidence was refused. Pieces, grades and cases count from 0 in the fields and from 1 in the messages.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named in each message")]
pub enum Error {
    /// There are no pieces, or no grades.
    #[error("evidence needs at least one piece and one grade")]
    Empty,
    /// A list has the wrong length.
    #[error("{what}: expected {expected} values, got {got}")]
    Shape { what: &'static str, expected: usize, got: usize },
    /// The beliefs do not divide into one row for each weight.
    #[error("{beliefs} beliefs do not make a row for each of {pieces} weights")]
    Ragged { beliefs: usize, pieces: usize },
    /// A belief is outside 0 to 1, or is not a number.
    #[error("piece {}: the belief in grade {} must be from 0 to 1, not {value}", piece + 1, grade + 1)]
    Belief { piece: usize, grade: usize, value: f64 },
    /// A piece's beliefs sum to more than 1.
    #[error("piece {}: the beliefs sum to {sum}, which is more than 1", piece + 1)]
    BeliefSum { piece: usize, sum: f64 },
    /// A weight is outside 0 to 1, or is not a number.
    #[error("piece {}: the weight must be from 0 to 1, not {value}", piece + 1)]
    Weight { piece: usize, value: f64 },
    /// A reliability is outside 0 to 1, or is not a number.
    #[error("piece {}: the reliability must be from 0 to 1, not {value}", piece + 1)]
    Reliability { piece: usize, value: f64 },
    /// A piece has weight 0, which says to ignore it, and reliability 1, which says to trust it fully.
    #[error("piece {}: weight 0 with reliability 1 has no meaning; raise one or lower the other", piece + 1)]
    UndefinedWeight { piece: usize },
    /// Every weight is 0.
    #[error("every weight is 0, from piece 1 to piece {pieces}, so there is nothing to combine")]
    NoEvidence { pieces: usize },
    /// Fully reliable pieces leave no grade possible. `piece` rules out the last one.
    #[error(
        "piece {} is in total conflict with the pieces before it: fully reliable evidence rules out every grade",
        piece + 1
    )]
    TotalConflict { piece: usize },
    /// A belief interval's lower end is above its upper end.
    #[error("piece {}: the interval for grade {} runs backwards, from {lower} to {upper}", piece + 1, grade + 1)]
    Interval { piece: usize, grade: usize, lower: f64, upper: f64 },
    /// A piece must be complete, but no beliefs within its intervals sum to 1.
    #[error("piece {}: the upper ends sum to {sum}, so its beliefs cannot be complete", piece + 1)]
    Incomplete { piece: usize, sum: f64 },
    /// A value given to a grade is infinite or not a number.
    #[error("the value of each grade must be a finite number, not {value}")]
    Value { value: f64 },
    /// A cost is negative or not finite.
    #[error("piece {}: the cost must be a finite number from 0 up, not {value}", piece + 1)]
    Cost { piece: usize, value: f64 },
    /// A budget is negative or not a number.
    #[error("the budget must be a number from 0 up, not {value}")]
    Budget { value: f64 },
    /// One case of a batch failed. It is the first that did.
    #[error("case {}, {error}", case + 1)]
    Case { case: usize, error: Box<Error> },
}
