//! A mistake in a rule file, with its place.

use serde::{Deserialize, Serialize};
use std::fmt;
use toml::de::{DeTable, DeValue};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
}

/// A mistake whose place is a path of keys and indexes, such as `workarounds/1/when`.
pub struct Flaw {
    pub path: String,
    pub message: String,
}

impl Problem {
    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.into(), line: 1, message: message.into() }
    }

    pub fn at_offset(file: &str, text: &str, offset: usize, message: String) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        Self { file: file.into(), line, message }
    }

    /// Places a flaw on the line of the deepest part of its path that the file has.
    pub fn locate(file: &str, text: &str, flaw: Flaw) -> Self {
        let mut offset = 0;
        if let Ok(document) = DeTable::parse(text) {
            let root = DeValue::Table(document.into_inner());
            let mut value = &root;
            for step in flaw.path.split('/') {
                let inner = step.parse::<usize>().map_or_else(|_| value.get(step), |index| value.get(index));
                let Some(inner) = inner else { break };
                (offset, value) = (inner.span().start, inner.get_ref());
            }
        }
        Self::at_offset(file, text, offset, flaw.message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.message)
    }
}
