//! The published method, through the public interface.

mod published;
mod support;
