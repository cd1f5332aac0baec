//! The compact method, on generated problems whose answers are known.

mod degenerate;
mod options;
mod problems;
mod readable;
mod tables;
