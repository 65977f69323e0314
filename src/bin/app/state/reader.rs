//! What the log viewer shows: which file, which lines, and what a search has found.

use super::app;
use super::session::Source;
use crate::link::Reply;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;
use std::sync::Arc;
use whyfail::protocol::{MemberInfo, Request, Response};
use whyfail::report::Outcome;
use whyfail::viewer::{Filter, ShownLine};

pub const MOST_HITS: usize = 1_000_000;
/// Lines shown above one that the user jumps to.
const LEAD_IN: u64 = 8;

#[derive(Clone, Copy)]
pub struct Reader {
    pub file: RwSignal<Option<MemberInfo>>,
    /// The position of the first row among the listed lines, from 0.
    pub top: RwSignal<u64>,
    pub rows: RwSignal<u64>,
    pub selected: RwSignal<Option<u64>>,
    pub lines: RwSignal<Vec<Arc<ShownLine>>>,
    pub filter: RwSignal<Filter>,
    pub only_hits: RwSignal<bool>,
    pub wrap: RwSignal<bool>,
    pub hits: RwSignal<Vec<u64>>,
    pub searching: RwSignal<bool>,
    pub context_only: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
    /// The file that the worker has open.
    opened: StoredValue<Option<String>>,
    /// Whether lines are being fetched, and whether others have been asked for since.
    fetching: StoredValue<(bool, bool)>,
    search: StoredValue<u32>,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            file: RwSignal::default(),
            top: RwSignal::default(),
            rows: RwSignal::new(50),
            selected: RwSignal::default(),
            lines: RwSignal::default(),
            filter: RwSignal::default(),
            only_hits: RwSignal::default(),
            wrap: RwSignal::default(),
            hits: RwSignal::default(),
            searching: RwSignal::default(),
            context_only: RwSignal::default(),
            problem: RwSignal::default(),
            opened: StoredValue::default(),
            fetching: StoredValue::default(),
            search: StoredValue::default(),
        }
    }

    pub fn start(self) {
        Effect::watch(move || app().session.outcome.get(), move |outcome, _, _| self.follow(outcome.as_deref()), false);
        Effect::watch(move || (self.file.track(), self.filter.track()), move |_, _, _| spawn_local(self.find()), false);
        let wanted = Memo::new(move |_| (self.file.get(), self.filter.get(), self.numbers()));
        Effect::watch(move || wanted.with(|_| ()), move |_, _, _| spawn_local(self.fetch()), false);
    }

    /// Opens a new result at its first evidence, or else at the end of its first file.
    fn follow(self, outcome: Option<&Outcome>) {
        self.forget_worker();
        self.file.set(None);
        app().range.set(None);
        self.lines.set(Vec::new());
        self.filter.update(|filter| filter.like = None);
        let report = match outcome {
            Some(Outcome::Incident(report)) => Some(report),
            Some(Outcome::Jobs(triage)) => triage.causes.first().map(|group| &triage.jobs[group.jobs[0]].report),
            None => return self.filter.set(Filter::default()),
        };
        let evidence =
            report.and_then(|report| report.findings.first()?.evidence.first()).map(|line| (&line.file, line.line));
        let end = report
            .and_then(|report| report.files.iter().find(|file| file.lines > 0))
            .map(|file| (&file.name, file.lines));
        evidence.or(end).inspect(|(file, line)| self.jump(file, *line));
        spawn_local(self.fetch());
    }

    pub fn forget_worker(self) {
        self.opened.set_value(None);
    }

    /// The source that holds a member, and the member's position in it.
    fn locate(name: &str) -> Option<(Rc<Source>, usize, MemberInfo)> {
        app().session.sources.get_untracked().into_iter().find_map(|source| {
            let scan = source.scan.borrow();
            let (at, member) = scan.as_ref()?.1.iter().enumerate().find(|(_, member)| member.name == name)?;
            Some((source.clone(), at, member.clone()))
        })
    }

    pub fn jump(self, file: &str, line: u64) {
        if self.file.with_untracked(|open| open.as_ref().is_none_or(|open| open.name != file)) {
            self.file.set(Self::locate(file).map(|(.., member)| member));
        }
        app().range.set(None);
        self.only_hits.set(false);
        if self.filter.with_untracked(|filter| filter.rank.is_some() || filter.only_new) {
            self.filter.update(|filter| (filter.rank, filter.only_new) = (None, false));
        }
        self.select(line);
        // Not clamped: the viewer may not have measured its height yet.
        self.top.set(line.saturating_sub(1 + if self.wrap.get_untracked() { 2 } else { LEAD_IN }));
    }

    fn is_filtered(self) -> bool {
        self.filter
            .with(|filter| filter.rank.is_some() || filter.only_new || self.only_hits.get() && !filter.is_empty())
    }

    /// How many lines are listed.
    pub fn length(self) -> u64 {
        if self.is_filtered() {
            self.hits.with(Vec::len) as u64
        } else {
            self.file.with(|file| file.as_ref().map_or(0, |file| file.lines))
        }
    }

    /// Wrapped lines have any height, so then the last one must be able to reach the top.
    pub fn last_top(self) -> u64 {
        self.length().saturating_sub(if self.wrap.get() { 1 } else { self.rows.get().saturating_sub(2) })
    }

    pub fn number_at(self, position: u64) -> Option<u64> {
        if self.is_filtered() {
            self.hits.with(|hits| hits.get(position as usize).copied())
        } else {
            (position < self.length()).then_some(position + 1)
        }
    }

    pub fn position_of(self, line: u64) -> u64 {
        if self.is_filtered() {
            self.hits.with(|hits| hits.partition_point(|hit| *hit < line)) as u64
        } else {
            line.saturating_sub(1)
        }
    }

    fn numbers(self) -> Vec<u64> {
        let top = self.top.get().min(self.last_top());
        (top..top + self.rows.get()).map_while(|position| self.number_at(position)).collect()
    }

    pub fn scroll_to(self, position: u64) {
        self.top.set(position.min(untrack(|| self.last_top())));
    }

    /// Selects a line, and scrolls only if it is out of sight.
    pub fn select(self, line: u64) {
        self.selected.set(Some(line));
        let (position, top) = (untrack(|| self.position_of(line)), self.top.get_untracked());
        let seen = if self.wrap.get_untracked() { 3 } else { self.rows.get_untracked().saturating_sub(3) };
        if !(top..=top + seen).contains(&position) {
            self.scroll_to(position.saturating_sub(if position < top { 2 } else { seen.saturating_sub(2) }));
        }
    }

    pub fn select_next_hit(self, forward: bool) {
        let from = self.selected.get_untracked().unwrap_or(0);
        let hit = self.hits.with_untracked(|hits| match forward {
            true => hits.get(hits.partition_point(|hit| *hit <= from)).or(hits.first()).copied(),
            false => hits[..hits.partition_point(|hit| *hit < from)].last().or(hits.last()).copied(),
        });
        hit.inspect(|hit| self.select(*hit));
    }

    /// Sends a request about the viewed file, which it first opens in the worker if need be.
    pub async fn ask(self, request: Request) -> Reply {
        let desk = app().engine.desk()?;
        let name = self.file.get_untracked().map(|file| file.name);
        let closed = name.as_ref().filter(|_| self.opened.get_value() != name).and_then(|name| Self::locate(name));
        let opening = closed.and_then(|(source, member, _)| {
            let text = source.scan.borrow().as_ref()?.0.clone();
            self.opened.set_value(name);
            Some(desk.call(
                &Request::View { name: source.name.clone(), member },
                std::slice::from_ref(&source.file),
                &[text],
            ))
        });
        let reply = desk.call(&request, &[], &[]);
        if let Some(opening) = opening
            && let (Response::Viewing { context_only }, _) = opening.await?
        {
            self.context_only.set(context_only);
        }
        reply.await
    }

    /// One request at a time, for the newest position: a fast scroll must not queue up hundreds.
    async fn fetch(self) {
        if self.fetching.get_value().0 {
            return self.fetching.set_value((true, true));
        }
        while self.file.with_untracked(Option::is_some) {
            self.fetching.set_value((true, false));
            match self
                .ask(Request::Lines { numbers: untrack(|| self.numbers()), filter: self.filter.get_untracked() })
                .await
            {
                Ok((Response::Lines(lines), _)) => self.lines.set(lines.into_iter().map(Arc::new).collect()),
                other => self.problem.set(other.err()),
            }
            if !self.fetching.get_value().1 {
                break;
            }
        }
        self.fetching.set_value((false, false));
    }

    async fn find(self) {
        self.search.update_value(|search| *search += 1);
        let (search, filter) = (self.search.get_value(), self.filter.get_untracked());
        self.hits.set(Vec::new());
        self.problem.set(None);
        let mut next = Some(0).filter(|_| !filter.is_empty() && self.file.with_untracked(Option::is_some));
        self.searching.set(next.is_some());
        while let Some(from) = next.take() {
            let reply = self.ask(Request::Search { from, filter: filter.clone() }).await;
            if self.search.get_value() != search {
                return;
            }
            match reply {
                Ok((Response::Found { lines, next: more }, _)) => self.hits.update(|hits| {
                    // A line that spans two segments is found in both.
                    let last = hits.last().copied();
                    hits.extend(lines.into_iter().filter(|line| Some(*line) > last).take(MOST_HITS - hits.len()));
                    next = more.filter(|_| hits.len() < MOST_HITS && !self.context_only.get_untracked());
                }),
                other => self.problem.set(other.err()),
            }
        }
        self.searching.set(false);
    }
}
