//! The names that a rule may refer to.

use super::id::unhashed;
use super::outline::Contents;
use std::collections::BTreeSet;

/// Facts that the engine gives every rule.
const BUILT_IN_FACTS: [&str; 6] = ["count", "ranks", "rank", "host", "time", "step"];

#[derive(Clone, Default)]
pub struct Known {
    rules: BTreeSet<String>,
    tables: BTreeSet<String>,
    context_facts: BTreeSet<String>,
}

impl Known {
    pub fn learn(&mut self, Contents { spec, outlines }: Contents) {
        self.tables.extend(spec.tables.into_keys());
        for outline in outlines {
            if unhashed(&outline.id) != outline.id {
                self.rules.insert(unhashed(&outline.id).into());
            }
            self.rules.insert(outline.id);
            self.context_facts.extend(outline.shared_facts);
        }
    }

    pub(super) fn has_rule(&self, reference: &str) -> bool {
        // A folder may be empty, as when a pack has switched its rules off.
        reference.ends_with("/*") || self.rules.contains(reference)
    }

    pub(super) fn has_table(&self, name: &str) -> bool {
        self.tables.contains(name)
    }

    pub(super) fn has_shared_fact(&self, name: &str) -> bool {
        BUILT_IN_FACTS.contains(&name) || self.context_facts.contains(name)
    }
}

/// Whether a reference, which is an id or `tool/*`, names this rule.
pub fn names_rule(reference: &str, id: &str) -> bool {
    reference == id
        || reference == unhashed(id)
        || reference.strip_suffix('*').is_some_and(|folder| id.starts_with(folder))
}
