//! Evidential reasoning: combination, derivatives, interval bounds and assessments.
