//! What one line is worth to a reader. The unit is a line next to the first finding.

use super::anchors::Anchors;
use crate::report::ChangeKind;
use crate::scan::Looks;
use crate::text::{Level, Line};
use rustc_hash::FxHashMap;

const FAILED_TEST: f32 = 0.6;
const ERROR: f32 = 0.3;
/// For a line that names a place in the code, or that a baseline lacks.
const NOTABLE: f32 = 0.05;
/// Of the first line that states a version, an image or the like. The nth weighs an nth of it.
const FIRST_SETTING: f32 = 1.6;
/// What is left to a line that a passing test, step or run printed, and to one that is logged as no error.
const PASSING: f32 = 0.3;
const MILD: f32 = 0.6;
/// The lines below an error often explain it. They start at these multiples of its weight, or of an anchor's.
const BELOW_ERROR: f32 = 1.2;
const BELOW_ANCHOR: f32 = 0.2;
/// What each of them keeps: one that is indented, a frame or part of a diff, and any other.
const IN_BLOCK: f32 = 0.95;
const PAST_BLOCK: f32 = 0.8;
const MOST_COUNTED: usize = 100_000;

/// A line, and what is known of it.
pub struct Seen<'a> {
    pub file: usize,
    pub number: u64,
    pub line: &'a Line<'a>,
    pub key: u64,
    /// None without a baseline.
    pub is_new: Option<bool>,
    /// The kind of setting that it is the first to state.
    pub states: Option<ChangeKind>,
}

pub struct Weighed {
    pub weight: f32,
    pub in_traceback: bool,
    /// Lines that are like it may still say something else: it is an error, a test's name, or part of a diff.
    pub is_particular: bool,
}

/// Takes the lines in the order of their file.
#[derive(Default)]
pub struct Scales {
    /// How often each kind of line that weighs by itself has come.
    counts: FxHashMap<u64, u32>,
    settings: u32,
    /// The file of the last error, and what that hands down to the next line.
    handed_down: (usize, f32),
}

fn by_looks(looks: Looks, level: Option<Level>) -> f32 {
    match looks {
        _ if looks.crossed || looks.test_report => FAILED_TEST,
        _ if level >= Some(Level::Error) || looks.exception => ERROR,
        _ if looks.names_place => NOTABLE,
        _ => 0.0,
    }
}

impl Scales {
    /// A weight up to `negligible` may be too high, which spares asking for the line's scope.
    pub fn weigh(&mut self, anchors: &Anchors, seen: &Seen, negligible: f32) -> Weighed {
        let Seen { file, number, line, is_new, .. } = *seen;
        let (looks, level, is_diff) = (Looks::of(line), line.prefix.level, line.message().starts_with(['+', '-']));
        let looks_weight = by_looks(looks, level);
        let own = self.faded(seen.key, looks_weight + if is_new == Some(true) { NOTABLE } else { 0.0 });
        let (anchored, quoted) = anchors.own(file, number);

        let kept = if looks.indented || looks.frame || is_diff { IN_BLOCK } else { PAST_BLOCK };
        let inherited = if self.handed_down.0 == file { kept * self.handed_down.1 } else { 0.0 };
        let hands_down = (BELOW_ERROR * own).max(if quoted.is_some() { BELOW_ANCHOR * anchored } else { 0.0 });
        self.handed_down = (file, inherited.max(hands_down));

        let mut weight = own + anchors.context(file, number).max(inherited);
        let in_traceback = anchors.is_in_traceback(file, number, looks.names_place || looks.frame);
        if !in_traceback {
            let is_mild = level.is_some_and(|level| level <= Level::Warning);
            for (applies, factor) in [(looks.ticked, PASSING), (is_new == Some(false), PASSING), (is_mild, MILD)] {
                weight *= if applies { factor } else { 1.0 };
            }
        }
        if weight > negligible && anchors.is_bygone(file, number, line.writer()) {
            weight *= PASSING;
        }
        Weighed {
            weight: weight.max(anchored).max(self.as_setting(seen.states)),
            in_traceback,
            is_particular: looks_weight > 0.0 || in_traceback || is_diff,
        }
    }

    /// A flood of one error must not crowd out the rest.
    fn faded(&mut self, key: u64, weight: f32) -> f32 {
        if weight == 0.0 || self.counts.len() >= MOST_COUNTED && !self.counts.contains_key(&key) {
            return weight;
        }
        let count = self.counts.entry(key).or_default();
        *count = count.saturating_add(1);
        weight / (*count as f32).sqrt()
    }

    fn as_setting(&mut self, states: Option<ChangeKind>) -> f32 {
        match states {
            // There are too many of these.
            None | Some(ChangeKind::Package | ChangeKind::Environment | ChangeKind::Arguments) => 0.0,
            Some(_) => {
                self.settings += 1;
                FIRST_SETTING / self.settings as f32
            }
        }
    }
}
