//! Weighs every line as it is read, and keeps the heaviest.

use super::anchors::{Anchors, ESSENTIAL};
use super::{MOST_LINES, Stretch, p};
use crate::baseline::masked;
use crate::report::ChangeKind;
use crate::reread::WholeLine;
use crate::scan::{Looks, Quote, hash};
use crate::text::Level;
use rustc_hash::FxHashMap;

const KEPT: usize = 2 * MOST_LINES;
const MOST_COUNTED: usize = 100_000;
/// Of the first line that states a version, an image or the like. The nth weighs an nth of it.
const FIRST_SETTING: f32 = 1.6;

#[derive(Clone)]
pub struct Pooled {
    pub file: usize,
    /// Counts the lines of its file that are not blank, from 1.
    pub ordinal: u64,
    pub quote: Quote,
    pub weight: f32,
    pub key: u64,
    /// The first and last ordinals of the run of like lines that it is in.
    pub run: (u64, u64),
    /// Its message is that of the line before, to the letter.
    pub is_repeat: bool,
    /// Lines that are like it may still say something else: it is an error, a test's name, or part of a diff.
    pub is_particular: bool,
    pub is_anchor: bool,
    pub is_new: bool,
    pub in_traceback: bool,
}

#[derive(Default)]
pub struct Pool {
    /// In the order of reading.
    pub lines: Vec<Pooled>,
    /// Apart from the rest, so that adding a line takes none away.
    pub added: Vec<Pooled>,
    /// For each file, how many lines are not blank.
    pub lengths: FxHashMap<usize, u64>,
    pub new_lines: u64,
    lightest: f32,
    /// What the last error hands down to the lines below it, which often explain it.
    carried: f32,
    /// How often each kind of line that weighs by itself has come.
    counts: FxHashMap<u64, u32>,
    settings: usize,
    /// The last command before the first finding.
    command: Option<Pooled>,
    previous: Previous,
}

#[derive(Default)]
struct Previous {
    file: usize,
    key: u64,
    exact: u64,
    run: (u64, u64),
}

/// What a line weighs wherever it stands.
fn own_weight(looks: Looks, level: Option<Level>) -> f32 {
    match looks {
        _ if looks.crossed || looks.test_report => p("crossed", 0.6),
        _ if level >= Some(Level::Error) || looks.exception => p("error", 0.3),
        _ if looks.names_place => p("place", 0.05),
        _ => 0.0,
    }
}

impl Pool {
    /// `is_new` is none without a baseline. `setting` is what `Settings::read` gave.
    pub fn read(
        &mut self,
        anchors: &Anchors,
        (file, line): (usize, &WholeLine),
        is_new: Option<bool>,
        setting: Option<(ChangeKind, bool)>,
        added: &[Stretch],
    ) {
        let (part, number) = (line.last_part(), line.number);
        let (key, looks) = (if line.in_key { 0 } else { masked(part) }, Looks::of(part));
        let exact = if line.in_key { 0 } else { hash(key, part.message().as_bytes()) };
        let ordinal = *self.lengths.entry(file).and_modify(|length| *length += 1).or_insert(1);
        let is_alike = ordinal > 1 && self.previous.key == key;
        if !is_alike {
            self.end_run();
        }
        let (is_repeat, run) =
            (is_alike && self.previous.exact == exact, if is_alike { self.previous.run.0 } else { ordinal });
        self.previous = Previous { file, key, exact, run: (run, ordinal) };
        self.new_lines += u64::from(is_new == Some(true));

        let (own, is_diff) = (own_weight(looks, part.prefix.level), part.message().starts_with(['+', '-']));
        let mut weight = own + if is_new == Some(true) { p("newflat", 0.05) } else { 0.0 };
        if weight > 0.0 && (self.counts.len() < MOST_COUNTED || self.counts.contains_key(&key)) {
            let count = self.counts.entry(key).or_default();
            *count = count.saturating_add(1);
            weight /= (*count as f32).sqrt();
        }
        let (anchored, scanned) = anchors.own(file, number);
        let belongs = looks.indented || looks.frame || is_diff;
        let carried = if ordinal == 1 { 0.0 } else { self.carried * if belongs { p("kin", 0.95) } else { p("next", 0.8) } };
        self.carried = carried.max(p("carry", 0.8) * weight).max(p("acarry", 0.12) * if scanned.is_some() { anchored } else { 0.0 });
        weight += anchors.context(file, number).max(carried);
        let in_traceback = anchors.is_in_traceback(file, number, looks.names_place || looks.frame);
        if !in_traceback {
            weight *= if looks.ticked {
                p("ticked", 0.3)
            } else if looks.frame {
                p("frame", 0.7)
            } else {
                1.0
            };
            weight *= if is_new == Some(false) { p("old", 0.3) } else { 1.0 };
            weight *= if part.prefix.level.is_some_and(|level| level <= Level::Warning) { p("info", 0.6) } else { 1.0 };
        }
        if weight > self.lightest && anchors.is_bygone(file, number, part.writer()) {
            weight *= p("bygone", 0.3);
        }
        weight = weight.max(anchored).max(self.setting_weight(setting));

        let is_added = self.added.len() < MOST_LINES && added.iter().any(|stretch| stretch.holds(file, number));
        let is_command = matches!(setting, Some((ChangeKind::Arguments, _))) && anchors.is_before_first(file, number);
        if weight <= self.lightest && !is_added && !is_command {
            return;
        }
        let whole = line.quote();
        // The error may lie far into a long line, or under a bar that was drawn over it.
        let hides = |scanned: &&Quote| {
            !line.in_key && (whole.cut.1 || line.parts.len() > 1) && !whole.text.contains(&scanned.text)
        };
        let pooled = Pooled {
            file,
            ordinal,
            quote: scanned.filter(hides).cloned().unwrap_or(whole),
            weight,
            key,
            run: (run, ordinal),
            is_repeat,
            is_particular: own > 0.0 || in_traceback || is_diff,
            is_anchor: anchored >= ESSENTIAL,
            is_new: is_new == Some(true),
            in_traceback,
        };
        self.added.extend(is_added.then(|| pooled.clone()));
        if is_command {
            self.command = Some(pooled.clone());
        }
        self.lines.extend((weight > self.lightest).then_some(pooled));
        if self.lines.len() >= KEPT + KEPT / 2 {
            self.prune();
        }
    }

    fn setting_weight(&mut self, setting: Option<(ChangeKind, bool)>) -> f32 {
        match setting {
            None | Some((_, false) | (ChangeKind::Package | ChangeKind::Environment | ChangeKind::Arguments, _)) => 0.0,
            Some(_) => {
                self.settings += 1;
                p("setting", FIRST_SETTING) / self.settings as f32
            }
        }
    }

    fn end_run(&mut self) {
        let Previous { file, run, .. } = self.previous;
        for lines in [&mut self.lines, &mut self.added] {
            let own = lines.iter_mut().rev().take_while(|line| (line.file, line.run.0) == (file, run.0));
            own.for_each(|line| line.run = run);
        }
    }

    fn prune(&mut self) {
        let mut weights: Vec<_> = self.lines.iter().map(|line| line.weight).collect();
        self.lightest = *weights.select_nth_unstable_by(KEPT, |a, b| b.total_cmp(a)).1;
        let mut ties = KEPT - weights.iter().filter(|weight| **weight > self.lightest).count();
        self.lines.retain(|line| {
            let is_kept_tie = line.weight == self.lightest && ties > 0;
            ties -= usize::from(is_kept_tie);
            line.weight > self.lightest || is_kept_tie
        });
    }

    pub fn finish(&mut self) {
        self.end_run();
        self.lines.sort_by_key(|line| (line.file, line.ordinal));
        if let Some(command) = self.command.take() {
            let place =
                self.lines.binary_search_by_key(&(command.file, command.ordinal), |line| (line.file, line.ordinal));
            let at = place.unwrap_or_else(|at| {
                self.lines.insert(at, command);
                at
            });
            (self.lines[at].weight, self.lines[at].is_anchor) = (self.lines[at].weight.max(ESSENTIAL), true);
        }
    }
}
