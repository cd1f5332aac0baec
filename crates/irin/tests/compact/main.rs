//! The compact method, on generated problems whose answers are known.

mod degenerate;
mod grades;
mod grow;
mod numbers;
mod options;
mod probabilities;
mod problems;
mod readable;
mod structure;
mod tables;
mod unseen;
