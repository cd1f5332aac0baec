//! Figures, reports and the workbench, for irin.

mod figure;

pub use figure::{DrawError, Figure};
