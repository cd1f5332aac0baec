//! The four thresholds of a range.

use std::str::FromStr;

use crate::base::Trapezoid;
use crate::{Error, Result};

/// One corner of a [`Trapezoid`], from the lowest to the highest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threshold {
    /// Where the match starts to rise.
    From,
    /// Where it reaches 1.
    FullyFrom,
    /// Where it starts to fall.
    FullyTo,
    /// Where it reaches 0.
    To,
}

impl Threshold {
    /// All four, in rising order.
    pub const ALL: [Self; 4] = [Self::From, Self::FullyFrom, Self::FullyTo, Self::To];

    /// Its key in a model file.
    pub fn key(self) -> &'static str {
        match self {
            Self::From => "from",
            Self::FullyFrom => "fully_from",
            Self::FullyTo => "fully_to",
            Self::To => "to",
        }
    }

    /// Moves this corner of a shape, as typing the value into the model file would: `from` and `to` move
    /// the whole of a sharp side, and a side that is new is sharp.
    pub(super) fn set(self, shape: &mut Trapezoid, value: f64) {
        let side =
            if matches!(self, Self::From | Self::FullyFrom) { &mut shape.rise } else { &mut shape.fall };
        *side = Some(match (self, *side) {
            (_, None) => (value, value),
            (Self::From | Self::To, Some((first, second))) if first == second => (value, value),
            (Self::From | Self::FullyTo, Some((_, second))) => (value, second),
            (Self::FullyFrom | Self::To, Some((first, _))) => (first, value),
        });
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(key: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|threshold| threshold.key() == key);
        found.ok_or_else(|| {
            Error::setting("a threshold", "from, fully_from, fully_to or to", format!("{key:?}"))
        })
    }
}
