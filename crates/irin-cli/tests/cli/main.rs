//! Tests of the real binary, each in a fresh folder.

mod answers;
mod assess;
mod decide;
mod docs;
mod editing;
mod frame;
mod knowledge;
mod matrix;
mod points;
mod predict;
mod retrain;
mod saving;
mod scratch;
mod train;
