//! The log itself, in few enough lines to send. `docs/excerpt.md` explains the choice.

mod anchors;
mod choose;
mod layout;
mod pool;
mod weigh;

pub use anchors::Anchors;
pub use choose::{choose, most_telling_new};
pub use layout::{Excerpt, ExcerptFile, ExcerptLine, Row};
pub use pool::{Pool, Pooled};

use serde::{Deserialize, Serialize};

pub const DEFAULT_LINES: usize = 120;
pub const FEWEST_LINES: usize = 10;
pub const MOST_LINES: usize = 1000;

/// Lines of one file, by the position of its scan.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub file: usize,
    pub first: u64,
    pub last: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    /// Of the whole text, with its headings and the marks of its gaps.
    pub most_lines: usize,
    /// The user's own choice, which comes on top.
    pub added: Vec<Stretch>,
}

impl Stretch {
    pub fn holds(&self, file: usize, line: u64) -> bool {
        self.file == file && (self.first..=self.last).contains(&line)
    }
}
