//! A hit as the diagnosis weighs it.

use super::reason::Reason;
use crate::kb::{Kb, Rule};
use crate::rules::{Class, Role};
use crate::scan::{FileScan, Hit, Place, Tally};
use crate::text::Level;
use crate::trace::{TEST_REPORT_MARK, exception_name};
use std::borrow::Borrow;

pub struct Signal<'a> {
    pub rule: &'a Rule,
    pub position: usize,
    pub file: usize,
    pub hit: &'a Hit,
    /// The hit's place and its traceback's extent, in the order of writing even when the file is newest first.
    pub place: Place,
    pub first: Place,
    pub last: Place,
    /// How often the rule matched in the file; only the first and last few matches are signals.
    pub count: u64,
    /// The lines of the file's longest traceback.
    longest_trace: i64,
    /// The rule's role, except that a warning becomes a cause when what it leads to has happened.
    pub role: Role,
    /// Why this is not what ended the job.
    pub set_aside: Option<Reason>,
    pub score: i32,
    /// Another failure follows after much other output.
    pub stale: bool,
}

/// In order of file and place.
pub fn collect<'a>(kb: &'a Kb, scans: &'a [FileScan]) -> Vec<Signal<'a>> {
    let mut signals = Vec::new();
    for (file, scan) in scans.iter().enumerate() {
        let in_order = |place: Place| Place { line: if scan.newest_first { -place.line } else { place.line }, ..place };
        let traces = scan.tallies.values().flat_map(Tally::hits).filter_map(|hit| hit.trace.as_ref());
        let longest_trace = traces.map(|trace| (trace.last.line - trace.first.line).abs()).max().unwrap_or(0);
        for (position, tally) in &scan.tallies {
            let rule = kb.rule(*position);
            signals.extend(tally.hits().map(|hit| Signal {
                rule,
                position: *position,
                file,
                hit,
                place: in_order(hit.place),
                first: in_order(hit.trace.as_ref().map_or(hit.place, |trace| trace.first)),
                last: in_order(hit.trace.as_ref().map_or(hit.place, |trace| trace.last)),
                count: tally.count,
                longest_trace,
                role: rule.spec.role,
                set_aside: None,
                score: 0,
                stale: false,
            }));
        }
    }
    signals.sort_by_key(|signal| (signal.file, signal.place, signal.position));
    signals.dedup_by_key(|signal| (signal.file, signal.place, signal.position));
    signals
}

impl Signal<'_> {
    /// Whether it tells of a failure that nothing has explained away.
    pub fn is_live(&self) -> bool {
        self.set_aside.is_none() && matches!(self.role, Role::Cause | Role::Symptom | Role::Wrapper | Role::Suspect)
    }

    /// Whether it could have come from any program, in any state.
    pub fn is_vague(&self) -> bool {
        self.rule.spec.generic || self.role == Role::Suspect
    }

    pub fn is_specific_cause(&self) -> bool {
        self.role == Role::Cause && !self.rule.spec.generic
    }

    pub fn in_traceback(&self) -> bool {
        self.hit.trace.is_some()
    }

    /// Whether it ends a traceback that no logger introduced, so one that ended its process.
    pub fn is_crash(&self) -> bool {
        self.hit.trace.as_ref().is_some_and(|trace| trace.logged_at.is_none())
    }

    /// Whether its runtime confirms that it ended the process.
    pub fn is_signed_off(&self) -> bool {
        self.hit.trace.as_ref().is_some_and(|trace| trace.signed_off)
    }

    /// Whether the line is an exception as a runtime prints it, though its traceback may be missing.
    pub fn is_bare_exception(&self) -> bool {
        self.hit.level.is_none() && exception_name(&self.hit.message).is_some_and(|name| name != "Error")
    }

    /// Whether pytest gives it as the reason why a test failed. The run goes on after that by design.
    pub fn is_test_report(&self) -> bool {
        self.hit.message.starts_with(TEST_REPORT_MARK)
    }

    pub fn level(&self) -> Option<Level> {
        self.hit.trace.as_ref().map_or(self.hit.level, |trace| trace.logged_at)
    }

    /// Whether the program itself took it lightly.
    pub fn is_mild(&self) -> bool {
        self.hit.retried || self.is_logged_lightly()
    }

    /// Whether it is mild, and of a kind that a job can live with.
    pub fn is_only_warning(&self) -> bool {
        self.is_mild() && !self.is_crash() && !self.is_grave()
    }

    fn is_logged_lightly(&self) -> bool {
        self.level().is_some_and(|level| level <= Level::Warning)
    }

    /// A standard message that the program took lightly, or moved on from, is no more than a guess.
    pub fn is_doubtful(&self, stale: bool) -> bool {
        let lightly = self.is_logged_lightly() || self.hit.retried && !self.is_grave();
        self.is_vague() && (stale || lightly && !self.in_traceback() && !self.tells_of_death())
    }

    /// A wrapper that the program did not take lightly: something has failed for certain.
    pub fn is_firm_wrapper(&self) -> bool {
        self.role == Role::Wrapper && self.is_live() && !self.is_mild()
    }

    /// Classes that healthy runs do not mention in passing, as they do a missing file or a refused connection.
    pub fn is_grave(&self) -> bool {
        use Class::*;
        let class = self.rule.spec.class;
        self.tells_of_death()
            || matches!(class, Some(GpuMemory | SharedMemory | HeapLimit | Disk | OsLimit | Build | TestFailure))
    }

    /// Whether it is of the kind that a script's set-up commands print, and that the script may well run on from.
    pub fn is_start_up_error(&self) -> bool {
        !self.in_traceback()
            && matches!(self.rule.spec.class, Some(Class::Config | Class::NotFound | Class::MissingDependency))
    }

    pub fn is_failed_test(&self) -> bool {
        self.role == Role::Cause && self.rule.spec.class == Some(Class::TestFailure)
    }

    pub fn was_stopped(&self) -> bool {
        self.rule.spec.class == Some(Class::Preemption)
    }

    pub fn tells_of_death(&self) -> bool {
        matches!(self.rule.spec.class, Some(Class::HostMemory | Class::MemoryLimit | Class::Crash | Class::Preemption))
    }

    pub fn same_line(&self, other: &Self) -> bool {
        self.file == other.file && self.place == other.place
    }

    pub fn same_writer(&self, other: &Self) -> bool {
        self.file == other.file && self.hit.author().may_be(other.hit.author())
    }

    pub fn same_traceback(&self, other: &Self) -> bool {
        let holds =
            |outer: &Self, inner: &Self| outer.in_traceback() && (outer.first..=outer.last).contains(&inner.place);
        self.same_writer(other) && (holds(self, other) || holds(other, self))
    }

    pub fn depth(&self) -> Option<i32> {
        self.hit.trace.as_ref().map(|trace| trace.depth)
    }

    /// Lines between the two, in the same file.
    pub fn distance(&self, other: &Self) -> i64 {
        (other.first.line - self.last.line).max(self.first.line - other.last.line).max(0)
    }

    /// Those of its file's signals, given in order, that may share its traceback or lie within `reach` lines of it.
    pub fn neighbours<'s, S: Borrow<Self>>(&self, signals: &'s [S], reach: i64) -> &'s [S] {
        let reach = reach + self.longest_trace;
        let up_to = |line: i64| signals.partition_point(|other| other.borrow().place.line < line);
        &signals[up_to(self.first.line.min(self.place.line) - reach)
            ..up_to(self.last.line.max(self.place.line) + reach + 1)]
    }

    /// Whether something that was seen within so many lines after this signal lies between it and `other`.
    pub fn saw_before(&self, seen_within: Option<i64>, other: &Self) -> bool {
        seen_within.is_some_and(|lines| lines < self.distance(other))
    }
}

/// The signals of each file.
pub fn by_file<'s, 'a>(signals: &'s mut [Signal<'a>]) -> impl Iterator<Item = &'s mut [Signal<'a>]> {
    signals.chunk_by_mut(|a, b| a.file == b.file)
}

/// Sets aside each open signal for which `judge` has a reason. All are judged on the same state.
pub fn decide(signals: &mut [Signal], judge: impl Fn(&Signal, &[Signal]) -> Option<Reason>) {
    let open = |signal: &Signal| signal.is_live() || signal.role == Role::Warning && signal.set_aside.is_none();
    let reasons: Vec<_> = signals.iter().map(|signal| open(signal).then(|| judge(signal, signals)).flatten()).collect();
    for (signal, reason) in signals.iter_mut().zip(reasons) {
        signal.set_aside = signal.set_aside.or(reason);
    }
}
