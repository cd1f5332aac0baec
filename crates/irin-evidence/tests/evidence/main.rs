//! Tests of the public interface, against independent answers.

mod assessment;
mod batch;
mod bounds;
mod budget;
mod claims;
mod combine;
mod document;
mod support;
mod trace;
