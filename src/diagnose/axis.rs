//! The stretch of time that an incident's logs cover, in bars that all its histograms share.

use crate::report::Timeline;
use crate::scan::{FileScan, Histogram, Seen};
use crate::text::Stamp;

const MOST_BARS: i64 = 48;
const DAY: i64 = 86_400;
/// A problem is still happening within this many seconds of its last line, or a tenth of a shorter log.
const RECENT: i64 = 300;
/// And within this many of its usual gaps, once it has come often enough to have one, up to a quarter of the log.
const GAPS: i64 = 3;
const REGULAR: u64 = 5;

pub struct Axis {
    scale: Stamp,
    /// The zone in which it is labelled.
    zone: Option<i16>,
    start: i64,
    width: i64,
    bars: i64,
    /// When the logs, or the period that was asked for, end.
    now: i64,
}

impl Axis {
    /// Its scale is that of the commonest message with a time.
    pub fn new(scans: &[FileScan]) -> Option<Self> {
        let kinds =
            || scans.iter().flat_map(|scan| scan.tallies.values()).flat_map(|tally| tally.census.kinds.values());
        let timed =
            kinds().filter_map(|seen| Some((seen.count, seen.first.stamp().filter(|stamp| stamp.second().is_some())?)));
        let (_, scale) = timed.max_by_key(|(count, _)| *count)?;
        let fits = |stamp: &Stamp| stamp.shares_scale_with(scale);
        let within_period = |scan: &FileScan, stamp: Stamp| {
            let past = |bound: Option<Stamp>| Some(stamp.elapsed_since(bound?)? / 1_000_000);
            let (early, late) = (
                past(scan.period.since).unwrap_or(0).min(0),
                past(scan.period.until).map_or(0, |past| (past + 1).max(0)),
            );
            Some(stamp.second()? - early - late)
        };
        let edge = |stamp: fn(&FileScan) -> Option<Stamp>| {
            scans.iter().filter_map(move |scan| within_period(scan, stamp(scan).filter(fits)?))
        };
        let endings = || edge(|scan| Some(scan.tail.as_ref()?.last_time.as_ref()?.0));
        let stamps = || kinds().flat_map(|seen| [seen.first.stamp(), seen.last.stamp()]).flatten().filter(fits);
        let seconds = || stamps().filter_map(Stamp::second).chain(edge(|scan| scan.opening_time)).chain(endings());
        let (first, last) = (seconds().min()?, seconds().max()?);
        let count = |width: i64| last.div_euclid(width) - first.div_euclid(width) + 1;
        let width = (0..).map(Histogram::width).find(|width| count(*width) <= MOST_BARS)?;
        // Times without a zone are taken for UTC, so beside them only labels in UTC are true of all.
        let zone = match stamps().all(|stamp| stamp.zone().is_some()) {
            true => scale.zone(),
            false => stamps().find_map(Stamp::zone).map(|_| 0),
        };
        let start = first - first.rem_euclid(width);
        Some(Self { scale, zone, start, width, bars: count(width), now: endings().max().unwrap_or(last) })
    }

    pub fn timeline(&self) -> Timeline {
        let edge = |bar| self.scale.at_second(self.start + bar * self.width, self.zone).to_string();
        Timeline { bar_seconds: self.width as u64, edges: (0..=self.bars).map(edge).collect() }
    }

    pub fn second(&self, stamp: Option<Stamp>) -> Option<i64> {
        stamp.filter(|stamp| stamp.shares_scale_with(self.scale))?.second()
    }

    /// Empty when none has a time on this scale.
    pub fn histogram<'s>(&self, all: impl Iterator<Item = &'s Seen>) -> Vec<u64> {
        let mut counts = Vec::new();
        for (second, count) in
            all.filter(|seen| self.second(seen.last.stamp()).is_some()).flat_map(|seen| &seen.histogram.bars)
        {
            counts.resize(self.bars as usize, 0);
            counts[((second - self.start) / self.width).clamp(0, self.bars - 1) as usize] += count;
        }
        counts
    }

    pub fn is_ongoing(&self, first: Option<Stamp>, last: Option<Stamp>, count: u64) -> Option<bool> {
        let last = self.second(last)?;
        // A clock without a date starts again at midnight.
        let from = |earlier: i64, later: i64| {
            if self.scale.is_dated() { later - earlier } else { (later - earlier).rem_euclid(DAY) }
        };
        let usual_gap =
            self.second(first).filter(|_| count >= REGULAR).map_or(0, |first| from(first, last) / (count as i64 - 1));
        let length = self.bars * self.width;
        Some(from(last, self.now) <= RECENT.min(length / 10).max((GAPS * usual_gap).min(length / 4)))
    }
}
