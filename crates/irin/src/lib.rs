//! Belief rule bases that learn from small, imprecise, incomplete data.
