//! The drawings in reports and in the workbench.
//!
//! Each one stretches to its container's width while its text and lines keep their size. It carries no style
//! but class names, and stands beside words or numbers that say the same.

mod bars;
mod condition;
mod curve;
mod distribution;
mod effect;
mod handles;
mod plots;
mod svg;
mod waterfall;

pub(crate) use bars::{
    grades, interval_bar, points_bar, share_bar, shift_bar, span_bar, swatch, unknown_bar,
};
pub(crate) use condition::condition;
pub(crate) use curve::Curves;
pub(crate) use distribution::Distribution;
pub(crate) use plots::{Group, calibration, scatter};
pub(crate) use svg::{Colour, Scale, Svg};
pub(crate) use waterfall::{number_waterfall, waterfall};
