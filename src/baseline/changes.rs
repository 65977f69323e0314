//! The settings that differ between the runs that passed and the one that failed.

use super::settings::{Reading, Settings, Subject};
use crate::report::ChangeKind;

pub struct Difference {
    pub subject: Subject,
    /// None for a variable that was not set.
    pub before: Option<Reading>,
    pub after: Reading,
}

/// In order of kind and name. What only one side prints is no change: a failed run stops early, and a cache spares
/// downloads.
pub fn differences(passed: &Settings, failed: &Settings) -> Vec<Difference> {
    let lists_variables = !passed.is_full() && passed.values.keys().any(|one| one.kind == ChangeKind::Environment);
    let differ = |(subject, now): (&Subject, &Vec<Reading>)| {
        let Some(then) = passed.values.get(subject) else {
            let after = now.first().filter(|_| subject.kind == ChangeKind::Environment && lists_variables)?.clone();
            return Some(Difference { subject: subject.clone(), before: None, after });
        };
        let is_among = |one: &Reading, others: &[Reading]| others.iter().any(|other| other.steady == one.steady);
        let after = now.iter().rfind(|one| !is_among(one, then))?;
        let gone = then.iter().filter(|one| !is_among(one, now));
        // A program is run for many things, and only the likest of its commands can be the same one.
        let likeness = |one: &&Reading| one.steady.iter().zip(&after.steady).take_while(|(a, b)| a == b).count();
        let before = gone.max_by_key(|one| if subject.kind == ChangeKind::Arguments { likeness(one) } else { 0 })?;
        Some(Difference { subject: subject.clone(), before: Some(before.clone()), after: after.clone() })
    };
    failed.values.iter().filter_map(differ).collect()
}
