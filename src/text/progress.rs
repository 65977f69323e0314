//! Lines that count a job's steps.

use super::line::Line;
use super::pattern::Pattern;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// A progress bar, then a step counter, then an epoch counter: the finest that a line has is used.
const FORMS: [&str; 5] = [
    r"(?:\||% +)\s*(?<step>\d{1,12})/(?<total>\d{1,12}) \[",
    // Keras.
    r"^\s*(?<step>\d{1,12})/(?<total>\d{1,12}) (?:\[[=>.]{9}|━)",
    // The step within an epoch: `Epoch [1/70][10/2860]`, `Train Epoch: 1 [640/60000 (1%)]`.
    r"\bEpoch(?:\(\w+\))?:? *(?:\[[\d/ ]+\]|\d+ ) *\[ *(?<step>\d{1,12})/ *(?<total>\d{1,12})[\] ]",
    r#"\b(?:(?:global_)?[Ss]teps?|[Ii]ter(?:ation)?|[Bb]atch|[Uu]pdate)['"]?[:=]? *[\[#]? *(?<step>\d{1,12})(?: ?(?:/|of) *(?<total>\d{1,12}))?(?:$|[,|\])]|: | [^:])"#,
    r#"\b[Ee]poch['"]?[:=]? *[\[#]? *(?<step>\d{1,12})(?: ?(?:/|of) *(?<total>\d{1,12}))?"#,
];

/// For each form, texts of which it needs one. Most lines have none, and most logs never compile most forms.
const CLUES: [&[&str]; 5] =
    [&[" ["], &[" [=", " [>", " [.", "━"], &["Epoch"], &["tep", "ter", "atch", "pdate"], &["poch"]];

static PATTERNS: LazyLock<[Pattern; 5]> = LazyLock::new(|| FORMS.map(Pattern::new));

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: u64,
    pub total: Option<u64>,
    pub counts_epochs: bool,
}

impl Progress {
    pub fn of(line: &Line) -> Option<Self> {
        line.progress.get_or_init(|| Self::read(line).map(Box::new)).as_deref().copied()
    }

    fn read(line: &Line) -> Option<Self> {
        let text = line.text().as_bytes();
        let hinted = (0..FORMS.len()).filter(|form| CLUES[*form].iter().any(|clue| line.text().contains(clue)));
        let (form, regex) =
            hinted.filter_map(|form| Some((form, PATTERNS[form].regex()?))).find(|(_, regex)| regex.is_match(text))?;
        let captures = regex.captures(text)?;
        let number = |name| str::from_utf8(captures.name(name)?.as_bytes()).ok()?.parse().ok();
        // `Step 3/5 : RUN …` is a Dockerfile's instruction, and goes on after a failure in a parallel stage.
        let instruction = line.message().starts_with("Step ") && line.message().contains(" : ");
        (!instruction).then_some(Self {
            step: number("step")?,
            total: number("total"),
            counts_epochs: form == FORMS.len() - 1,
        })
    }

    pub fn is_unfinished(self) -> bool {
        // Counters that start at zero end one short of their total.
        self.total.is_some_and(|total| self.step + 1 < total)
    }
}
