//! A log as the fit sees it: its sheet, and which of its rows are right.

use crate::corpus::{Label, Set};
use crate::measures::{Marks, NEAR, SHOWN};
use std::collections::{BTreeMap, BTreeSet};
use whyfail::judge::{Case, Ruling, Sheet, Terms};
use whyfail::report::{Confidence, Verdict};

/// A word or a rule gets a weight when this many repositories of the fitting part show it, so that none is a log's own.
const GROUPS_FOR_WORD: usize = 8;
const GROUPS_FOR_RULE: usize = 3;

#[derive(Clone)]
pub struct Example {
    pub name: String,
    pub set: Set,
    pub group: String,
    pub failed: bool,
    /// `unexplained` is as right as `failed`.
    pub undecided: bool,
    /// Of an own case: whether its cause must be named, or must not be.
    pub named: Option<bool>,
    /// An own failure that is also tested under prefixes and wraps, which move its scores a little.
    pub with_margin: bool,
    pub sheet: Sheet,
    pub answers: Vec<Answer>,
}

/// What a row would earn as the first finding.
#[derive(Clone, Copy, Default)]
pub struct Answer {
    pub located: bool,
    pub near: bool,
    pub fits: bool,
}

impl Example {
    pub fn labelled(set: Set, label: &Label, case: &Case) -> Self {
        let answer = |row: &whyfail::judge::Row| Answer {
            located: label.is_cause(row.line, 0),
            near: label.is_cause(row.line, NEAR),
            fits: label.fits(row.class),
        };
        Self {
            name: label.name.clone(),
            set,
            group: label.group(set).into(),
            failed: label.failed(),
            undecided: label.undecided,
            named: None,
            with_margin: false,
            sheet: case.sheet.clone(),
            answers: case.sheet.rows.iter().map(answer).collect(),
        }
    }

    /// The ranking's own marks. The product lists its findings by role, so its `listed` differs a little.
    pub fn marks(&self, ruling: &Ruling) -> Marks {
        let mut episodes = BTreeSet::new();
        let shown = ruling.order.iter().filter(|row| episodes.insert(self.sheet.rows[**row].episode)).take(SHOWN);
        let answers: Vec<_> = shown.map(|row| self.answers[*row]).collect();
        Marks::new(self.failed, self.undecided, ruling.verdict, ruling.confidence == Confidence::High, &answers)
    }

    /// Whether an own case gets what it asks for: the first row, the outcome, and the naming of the cause.
    pub fn holds(&self, ruling: &Ruling) -> [bool; 3] {
        let asks_row = self.failed && self.answers.iter().any(|answer| answer.located);
        let is_named = ruling.verdict == Verdict::Failed;
        [
            !asks_row || self.answers[ruling.order[0]].located,
            self.failed == (ruling.verdict != Verdict::Clean),
            self.named.is_none_or(|named| named == is_named),
        ]
    }

    fn terms(&mut self) -> impl Iterator<Item = &mut Terms> {
        self.sheet.rows.iter_mut().map(|row| &mut row.terms).chain(&mut self.sheet.files)
    }
}

/// Drops the words and rules that too few repositories show.
pub fn keep_common(examples: &mut [Example]) {
    let mut groups = BTreeMap::<String, BTreeSet<String>>::new();
    for example in examples.iter_mut().filter(|example| !matches!(example.set, Set::Frozen | Set::Own)) {
        let group = example.group.clone();
        let names: BTreeSet<_> = example.terms().flat_map(|terms| &terms.0).map(|(name, _)| name.as_ref()).collect();
        for name in names {
            groups.entry(name.into()).or_default().insert(group.clone());
        }
    }
    let is_common = |name: &str| {
        let needed = match name.split_once(':') {
            Some(("word" | "end", _)) => GROUPS_FOR_WORD,
            Some(("rule", _)) => GROUPS_FOR_RULE,
            _ => 0,
        };
        groups.get(name).map_or(0, BTreeSet::len) >= needed
    };
    examples.iter_mut().flat_map(Example::terms).for_each(|terms| terms.0.retain(|(name, _)| is_common(name)));
}
