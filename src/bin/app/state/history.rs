//! What the user has done to the packs and rules in this visit, and how to take it back.

use super::library::{Library, Origin, Shelved};
use leptos::prelude::*;
use std::sync::Arc;
use whyfail::import::{ImportSummary, PackSource};
use whyfail::merge::Changes;

#[derive(Clone)]
pub enum Deed {
    /// `changes` when there was a pack of that name.
    Loaded {
        import: Option<ImportSummary>,
        changes: Option<Changes>,
    },
    HeldBack {
        offered: String,
        in_use: String,
    },
    Saved,
    /// The rule stays under its old name too when others refer to that.
    Renamed {
        from: String,
        old_stays: bool,
    },
    Removed,
}

#[derive(Clone)]
pub struct Entry {
    pub origin: Origin,
    pub name: String,
    pub deed: Deed,
    /// The names that it touched, and what each held before.
    pub before: Vec<(String, Option<Shelved>)>,
    /// The pack as it was loaded, where something else is now in use.
    pub as_loaded: Option<Arc<PackSource>>,
}

impl Entry {
    /// Whether the outcome is more than a plain addition.
    pub fn needs_a_look(&self) -> bool {
        !matches!(self.deed, Deed::Loaded { changes: None, .. })
    }
}

impl Library {
    /// Puts each item in the place of its name, or empties that place.
    pub(super) fn change(self, origin: Origin, deed: Deed, places: Vec<(String, Option<Shelved>)>) {
        let name = places.first().map(|(name, _)| name.clone()).unwrap_or_default();
        let before = places.iter().map(|(name, _)| (name.clone(), self.find(origin, name))).collect();
        self.history.update(|history| history.push(Entry { origin, name, deed, before, as_loaded: None }));
        self.place(origin, places);
    }

    pub fn undo(self) {
        if let Some(Entry { origin, before, .. }) = self.history.try_update(Vec::pop).flatten() {
            self.refusal.set(None);
            self.place(origin, before);
        }
    }
}
