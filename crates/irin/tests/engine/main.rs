//! The vector engine against the equations written out naively, and on degenerate inputs.

mod answers;
mod bounds;
mod edges;
mod grids;
mod naive;
mod random;
