//! Whether one failure came after another, and can have followed from it.

use super::candidate::Candidate;
use crate::rules::Class;
use crate::structure::Setting;
use crate::text::Stamp;

/// Lines this close are one report, which a tool prints in any order.
const ONE_REPORT: i64 = 20;
/// In microseconds. Hosts' clocks and buffered output disagree by less.
const CLOCK_SLACK: i64 = 60_000_000;

impl Candidate<'_> {
    /// Whether the logs show that it happened before the other. Ranks flush their lines in any order.
    pub fn precedes(&self, other: &Self) -> bool {
        let (own, theirs) = (self.hit.author(), other.hit.author());
        let is_one_stream =
            self.file == other.file && (own.rank, own.host, own.writer) == (theirs.rank, theirs.host, theirs.writer);
        let is_one_clock = |a: Stamp, b: Stamp| self.file == other.file || a.zone().is_some() && b.zone().is_some();
        let lead = self
            .hit
            .stamp()
            .zip(other.hit.stamp())
            .filter(|(a, b)| is_one_clock(*a, *b) && a.is_dated() && b.is_dated())
            .and_then(|(a, b)| b.elapsed_since(a));
        lead.is_some_and(|lead| lead > CLOCK_SLACK)
            || is_one_stream && self.last < other.first && self.distance(other) > ONE_REPORT
    }

    /// Whether a kernel, a scheduler or a launcher tells of it, which it may do long after the job has shown the effects.
    pub fn is_recorded_late(&self) -> bool {
        self.tells_of_death() || matches!(self.class(), Some(Class::TimeLimit | Class::GpuHardware))
    }

    /// Whether it has a cause of its own, which no failure of another kind brings about.
    pub fn stands_apart_from(&self, cause: &Self) -> bool {
        // What failed leaves files unwritten, servers unstarted and processes to be torn down.
        let follows_anything = self.setting == Setting::Cleanup
            || matches!(self.class(), Some(Class::NotFound | Class::Network | Class::Crash | Class::TestFailure));
        let is_same_report = self.file == cause.file && self.distance(cause) <= ONE_REPORT;
        self.is_specific_cause() && !self.rule.spec.undecided && !follows_anything && !is_same_report
    }
}
