//! What an expert declares of columns and states of rules, through training, editing, saving and loading.

mod clinic;
mod columns;
mod outcomes;
mod retraining;
mod sequences;
mod stated;
