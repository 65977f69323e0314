//! How a pack differs from the one whose place it takes.

use crate::lang::Lang;
use crate::say;
use serde::{Deserialize, Serialize};

/// A rule is listed by its id, and anything else by its key in the pack, such as `site_notes: disk`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub replaced: Vec<String>,
    /// Only the earlier pack has these, and they stay.
    pub kept: Vec<String>,
    pub removed: Vec<String>,
}

impl Changes {
    pub fn loses_anything(&self) -> bool {
        !self.replaced.is_empty() || !self.removed.is_empty()
    }

    /// The lists that are not empty, each under a heading with its count.
    pub fn lists(&self, lang: Lang) -> Vec<(String, &[String])> {
        let lists = [
            (lang.pick("Added", "新增"), &self.added),
            (lang.pick("Replaced", "替换"), &self.replaced),
            (lang.pick("Kept from before", "保留原有"), &self.kept),
            (lang.pick("Removed", "移除"), &self.removed),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let headed = lists.map(|(what, items)| {
            let count = items.len();
            (say!(lang, "{what} ({count})", "{what}（{count}）"), &items[..])
        });
        headed.collect()
    }
}
