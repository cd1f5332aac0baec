//! From rows of text to tables: which row is the header, which columns are attributes, and of what kind.

mod cases;
mod column;
mod conventions;
mod header;
mod identifier;
mod kind;
mod matching;
mod options;
mod rows;
mod sample;
mod spelling;
mod summary;
mod target;
mod training;

pub use cases::{Batch, CaseReader, Cases, read_cases, read_labelled};
pub use conventions::Conventions;
pub use options::{Pair, ReadOptions};
pub use rows::Origin;
pub use sample::Sample;
pub use summary::Summary;
pub use training::{Training, read_training};
