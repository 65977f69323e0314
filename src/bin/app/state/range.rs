//! The lines selected in the viewer. The browser's own selection cannot hold them: only a screenful of rows exists.

use super::app;
use crate::browser;
use leptos::prelude::*;
use std::ops::RangeInclusive;
use whyfail::expr::show_bytes;
use whyfail::protocol::Request;
use whyfail::viewer::{MOST_COPIED_BYTES, MOST_COPIED_LINES};

#[derive(Clone, Copy)]
pub struct LineRange {
    /// The line on which the selection began, and the one that it reaches.
    pub ends: RwSignal<Option<(u64, u64)>>,
    /// Whether these lines are on the clipboard.
    pub copied: RwSignal<bool>,
}

impl LineRange {
    pub fn new() -> Self {
        Self { ends: RwSignal::default(), copied: RwSignal::default() }
    }

    pub fn set(self, ends: Option<(u64, u64)>) {
        if self.ends.get_untracked() != ends {
            self.ends.set(ends);
            self.copied.set(false);
        }
    }

    pub fn extend(self, to: u64) {
        let from = self.ends.get_untracked().map(|(from, _)| from).or(app().reader.selected.get_untracked());
        self.set(Some((from.unwrap_or(to), to)));
    }

    /// None within one line, where the browser's selection serves.
    pub fn several(self) -> Option<RangeInclusive<u64>> {
        self.ends.get().filter(|(from, to)| from != to).map(|(from, to)| from.min(to)..=from.max(to))
    }

    /// Among the listed lines, since those that a filter hides are not selected.
    pub fn positions(self) -> std::ops::Range<u64> {
        let (reader, ends) = (app().reader, self.ends.get());
        ends.map_or(0..0, |(from, to)| reader.position_of(from.min(to))..reader.position_of(from.max(to) + 1))
    }

    pub async fn copy(self) {
        let (reader, positions) = (app().reader, untrack(|| self.positions()));
        let mut text = None;
        if positions.end - positions.start <= MOST_COPIED_LINES {
            let numbers = untrack(|| positions.filter_map(|position| reader.number_at(position)).collect());
            match reader.ask(Request::Copy(numbers)).await {
                Ok((_, texts)) => text = texts.first().and_then(|text| text.as_string()),
                Err(why) => return app().alert(t!("Nothing was copied: {why}", "未复制任何内容：{why}")),
            }
        }
        let most = show_bytes(MOST_COPIED_BYTES as f64);
        match text {
            Some(text) if browser::copy(&text).await => self.copied.set(true),
            Some(_) => app().alert(t!("The browser refused to copy.", "浏览器拒绝了复制操作。")),
            None => app().alert(t!(
                "Nothing was copied: the limit is {MOST_COPIED_LINES} lines and {most}. Select less.",
                "未复制任何内容：最多可复制 {MOST_COPIED_LINES} 行、{most}。请缩小选择范围。"
            )),
        }
    }
}
