//! The published method and retraining, through the public interface.

mod published;
mod retrain;
mod support;
