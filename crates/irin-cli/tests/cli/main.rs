//! Tests of the real binary, each in a fresh folder.

mod answers;
mod assess;
mod decide;
mod docs;
mod editing;
mod frame;
mod grades;
mod growing;
mod knowledge;
mod matrix;
mod numbers;
mod points;
mod predict;
mod retrain;
mod saving;
mod scratch;
mod train;
