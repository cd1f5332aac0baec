//! Reasons to be careful with an answer.

use serde::{Serialize, Serializer};

/// A reason to be careful with an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// An input that a rule needs is missing.
    MissingInput,
    /// A value has a sign that training never saw, or lies far outside its attribute's range. The row is not settled.
    OutOfRange,
    /// A category is one that the base does not know. It counts as missing, and the row is not settled.
    UnseenCategory,
    /// No rule with conditions matches, so the answer is the default rule's, or else pure ignorance. Where
    /// the rules give points, matching none is ordinary, and this marks only a base that reads no attribute.
    NoRuleFired,
    /// Rules with conditions speak strongly, and about equally, for different classes.
    Conflict,
    /// An imprecise input meets a likeness condition, which takes it whole. The bounds then cover only the
    /// rules' intervals, so every class stays possible.
    NotBounded,
}

impl Flag {
    /// Every flag.
    pub const ALL: [Self; 6] = [
        Self::MissingInput,
        Self::OutOfRange,
        Self::UnseenCategory,
        Self::NoRuleFired,
        Self::Conflict,
        Self::NotBounded,
    ];

    /// Its name in files and in Python, such as `missing_input`.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingInput => "missing_input",
            Self::OutOfRange => "out_of_range",
            Self::UnseenCategory => "unseen_category",
            Self::NoRuleFired => "no_rule_fired",
            Self::Conflict => "conflict",
            Self::NotBounded => "not_bounded",
        }
    }

    /// What it means, as a clause.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::MissingInput => "an input is missing",
            Self::OutOfRange => "a value lies far outside the range that the model knows",
            Self::UnseenCategory => "a category is new to the model",
            Self::NoRuleFired => "no rule's conditions match",
            Self::Conflict => "the rules that fired disagree",
            Self::NotBounded => "the bounds do not cover the imprecise inputs, which this model takes whole",
        }
    }

    /// Whether it marks an input unlike those that the base was made for.
    pub fn is_unfamiliar(self) -> bool {
        matches!(self, Self::OutOfRange | Self::UnseenCategory)
    }
}

impl Serialize for Flag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A set of [`Flag`]s.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

impl Flags {
    /// Whether it holds this flag.
    pub fn contains(self, flag: Flag) -> bool {
        self.0 >> flag as u8 & 1 == 1
    }

    /// Whether it holds a flag that [is unfamiliar](Flag::is_unfamiliar).
    pub fn has_unfamiliar(self) -> bool {
        self.contains(Flag::OutOfRange) || self.contains(Flag::UnseenCategory)
    }

    /// Its flags, in the order of [`Flag::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.contains(flag))
    }
}

/// For each flag, a bit for each row of a block that has it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BlockFlags([u32; Flag::ALL.len()]);

impl BlockFlags {
    pub fn raise(&mut self, flag: Flag, rows: u32) {
        self.0[flag as usize] |= rows;
    }

    #[inline(always)]
    pub fn of_row(&self, lane: usize) -> Flags {
        Flags(self.0.iter().rev().fold(0, |flags, rows| flags << 1 | (rows >> lane & 1) as u8))
    }

    pub fn unfamiliar(&self) -> u32 {
        Flag::ALL
            .iter()
            .filter(|flag| flag.is_unfamiliar())
            .fold(0, |rows, &flag| rows | self.0[flag as usize])
    }
}
