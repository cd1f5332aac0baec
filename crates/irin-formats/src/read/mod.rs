//! From rows of text to tables: which row is the header, which columns are attributes, and of what kind.

mod carried;
mod cases;
mod codes;
mod column;
mod conventions;
mod extra_rows;
mod header;
mod heading;
mod identifier;
mod kind;
mod matching;
mod options;
mod orange;
mod percent;
mod preview;
mod rows;
mod sample;
mod scale;
mod spelling;
mod splitting;
mod start;
mod summary;
mod target;
mod training;
mod unseen;

pub use cases::{Batch, CaseReader, Cases, read_cases, read_labelled};
pub use conventions::Conventions;
pub use heading::Origin;
pub use options::{Pair, ReadOptions};
pub use percent::Percent;
pub use preview::Preview;
pub use sample::Sample;
pub use splitting::Grouping;
pub use summary::Summary;
pub use training::{Training, read_training};
pub use unseen::Unseen;
