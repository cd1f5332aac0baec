//! The compact method, on generated problems whose answers are known.

mod degenerate;
mod options;
mod probabilities;
mod problems;
mod readable;
mod structure;
mod tables;
