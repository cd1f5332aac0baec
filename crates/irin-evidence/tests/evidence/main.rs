//! Tests of the public interface, against independent answers.

mod batch;
mod bounds;
mod budget;
mod combine;
mod support;
mod trace;
