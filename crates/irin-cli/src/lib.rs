//! The irin command.
