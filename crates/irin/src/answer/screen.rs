//! What is imprecise or unfamiliar about a row's inputs.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::flags::BlockFlags;
use super::{Flag, Flags};
use crate::RuleBase;
use crate::base::{Attribute, Domain, unassigned};
use crate::infer::{Input, Inputs, Source, gather};

impl Input<'_> {
    /// Whether more could be known of it. A belief that leaves nothing unassigned is taken as it stands.
    pub fn is_imprecise(self) -> bool {
        match self {
            Self::Missing | Self::Unseen | Self::Interval(..) => true,
            Self::Belief(degrees) => unassigned(degrees) > 0.0,
            Self::Number(_) | Self::Level(_) => false,
        }
    }
}

impl Attribute {
    /// What to beware of in one input.
    pub fn flag(&self, input: Input<'_>) -> Option<Flag> {
        let (lower, upper) = match input {
            Input::Missing => return Some(Flag::MissingInput),
            Input::Unseen => return Some(Flag::UnseenCategory),
            Input::Number(number) => (number, number),
            Input::Interval(lower, upper) => (lower, upper),
            Input::Level(_) | Input::Belief(_) => return None,
        };
        let (least, most) = self.familiar();
        (upper < least || lower > most).then_some(Flag::OutOfRange)
    }

    /// The least and the greatest value that is not out of range.
    ///
    /// Each end of the range seen in training moves out by half its distance from the median, so that a long tail gets
    /// more room, or by a quarter of the range if that is more. It never crosses zero. Levels alone say less of the
    /// values to be expected, so their span is allowed again on each side.
    fn familiar(&self) -> (f64, f64) {
        if let Domain::Numeric { range: Some((least, most)), quantiles, .. } = &self.domain {
            let median = quantiles.get(quantiles.len() / 2).copied().unwrap_or(least.midpoint(*most));
            let room = |end: f64| (end / 2.0 - median / 2.0).abs().max(most / 4.0 - least / 4.0);
            let (lower, upper) = (least - room(*least), most + room(*most));
            return (
                if *least >= 0.0 { lower.max(0.0) } else { lower },
                if *most <= 0.0 { upper.min(0.0) } else { upper },
            );
        }
        // A lone level says nothing of the scale.
        self.span()
            .filter(|(least, most)| least < most)
            .map_or((f64::NEG_INFINITY, f64::INFINITY), |(least, most)| {
                (least - (most - least), most + (most - least))
            })
    }
}

/// The row and the attribute of each unfamiliar input. Few rows have any, so they are looked for afterwards.
pub(super) fn unfamiliar(base: &RuleBase, inputs: &Inputs<'_>, flags: &[Flags]) -> Vec<(usize, usize)> {
    let rows = flags.iter().enumerate().filter(|(_, flags)| flags.has_unfamiliar());
    let cells = rows.flat_map(|(row, _)| (0..base.attributes.len()).map(move |position| (row, position)));
    cells
        .filter(|&(row, at)| base.attributes[at].flag(inputs.get(row, at)).is_some_and(Flag::is_unfamiliar))
        .collect()
}

/// Flags a block's inputs. Also returns a bit for each row with an imprecise input that the bounds must cover.
///
/// A strange value is flagged even where no rule reads it, since the case is then unlike any that was seen.
#[simd]
pub(super) fn screen<S: Simd>(
    simd: S,
    base: &RuleBase,
    inputs: &Inputs<'_>,
    rows: Range<usize>,
) -> (BlockFlags, u32) {
    let (mut flags, mut to_cover) = (BlockFlags::default(), 0);
    for (position, (attribute, source)) in base.attributes.iter().zip(&inputs.sources).enumerate() {
        let (mut missing, mut imprecise) = (0, 0);
        match source {
            Source::Absent => {}
            Source::Numbers(numbers) => {
                let (numbers, (least, most)) = (gather(simd, numbers, &rows), attribute.familiar());
                flags.raise(Flag::OutOfRange, numbers.bits_above(most) | (0.0 - numbers).bits_above(-least));
                missing = numbers.if_nan(1.0, 0.0).bits_above(0.0);
                imprecise = missing;
            }
            _ => {
                for (lane, row) in rows.clone().enumerate() {
                    let input = source.get(row);
                    imprecise |= u32::from(input.is_imprecise()) << lane;
                    match attribute.flag(input) {
                        Some(Flag::MissingInput) => missing |= 1 << lane,
                        Some(flag) => flags.raise(flag, 1 << lane),
                        None => {}
                    }
                }
            }
        }
        let feed = &base.engine.feeds[position];
        if base.engine.used[position] {
            flags.raise(Flag::MissingInput, missing);
        }
        if !feed.memberships.is_empty() {
            flags.raise(Flag::NotBounded, imprecise);
        }
        if !feed.terms.is_empty() || feed.unknown.is_some() {
            to_cover |= imprecise;
        }
    }
    (flags, to_cover)
}
