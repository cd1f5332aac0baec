//! The largest assessments accepted. They lie well above real use, and turn a runaway job into a quick refusal.

use super::{Error, Fault, Result};

/// Grades.
pub const GRADES: usize = 100;
/// Criteria, groups included.
pub const CRITERIA: usize = 200_000;
/// Levels of criteria.
pub const DEPTH: usize = 32;
/// Alternatives.
pub const ALTERNATIVES: usize = 1_000;
/// Experts.
pub const EXPERTS: usize = 100;
/// Alternatives times criteria times grades. A criterion counts once more for each expert who judges it.
pub const BELIEFS: usize = 2_000_000;
/// Points along each axis of a sweep.
pub const SWEEP_STEPS: usize = 501;
/// Sweeps saved in one assessment, or run together.
pub const SWEEPS: usize = 100;
/// Points in all the sweeps run together.
pub const SWEEP_POINTS: usize = 1_000_000;
/// Those points times criteria times grades.
pub const SWEEP_BELIEFS: usize = 1_000_000_000;

pub(super) fn check(what: &str, got: usize, limit: usize) -> Result<()> {
    if got <= limit {
        return Ok(());
    }
    Err(Error::new(Fault::Limit, format!("too many {what}: {got}, and the limit is {limit}")))
}

/// Refuses an assessment of this size if it is past a limit. A reader calls it before it allocates.
///
/// # Errors
/// [`Fault::Limit`].
pub fn check_size(alternatives: usize, criteria: usize, grades: usize) -> Result<()> {
    check("grades", grades, GRADES)?;
    check("criteria", criteria, CRITERIA)?;
    check("alternatives", alternatives, ALTERNATIVES)?;
    check_beliefs(alternatives, criteria, grades)
}

/// Refuses too many experts.
///
/// # Errors
/// [`Fault::Limit`].
pub fn check_experts(experts: usize) -> Result<()> {
    check("experts", experts, EXPERTS)
}

pub(super) fn check_beliefs(alternatives: usize, criteria: usize, grades: usize) -> Result<()> {
    let beliefs = alternatives.saturating_mul(criteria).saturating_mul(grades.max(1));
    check("beliefs (alternatives x criteria x grades)", beliefs, BELIEFS)
}
