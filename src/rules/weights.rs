//! The format of the fitted model. `docs/reasoning.md` explains it, and `./task fit` writes it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// By the name of the feature. One that is not listed weighs nothing.
pub type Weights = BTreeMap<String, f32>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub thresholds: Thresholds,
    /// Which candidate is the cause, if the job failed.
    pub cause: Weights,
    /// Whether the job failed, where nobody says.
    pub failed: Weights,
    /// Whether the first candidate's line and class are right.
    pub right: Weights,
    /// For each word of a message, what it adds to each class. Every message has the empty word.
    pub classes: BTreeMap<String, Weights>,
}

/// Probabilities.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    /// Of failure, below which a log is clean.
    pub failed: f32,
    /// Of being right, from which a cause is named, and named with medium or high confidence.
    pub named: f32,
    pub medium: f32,
    pub high: f32,
}
