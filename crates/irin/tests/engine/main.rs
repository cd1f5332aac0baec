//! The vector engine against the equations written out naively, and on degenerate inputs.

mod edges;
mod naive;
mod random;
