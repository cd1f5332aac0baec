//! Tests of the public interface, against independent answers.

mod combine;
mod support;
