//! Tests of the public interface, against independent answers.

mod assessment;
mod batch;
mod bounds;
mod budget;
mod claims;
mod combine;
mod decision;
mod document;
mod experts;
mod plans;
mod range;
mod support;
mod trace;
mod trees;
