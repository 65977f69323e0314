//! Reads the cases in this folder, which are tests and also bind the fit of the ranking.
//!
//! `### NAME` names the cases below it, and `>>> OUTLINE` begins one with how its report must start. A negative line in
//! that counts from the log's end. `@N TEXT` is N lines, with `{n}` for their number and `⏎` for a line break; `@?` is
//! any number of them. `@file` begins another file. An outline that starts `either: first` may be failed or unexplained.

use std::path::Path;

pub struct WrittenCase {
    pub name: String,
    pub expected: String,
    pub files: Vec<String>,
}

/// A case with `@?` comes once for each of the `distances`.
pub fn read(folder: &Path, distances: &[usize]) -> Vec<WrittenCase> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let text: String = paths.iter().map(|path| format!("\n{}", std::fs::read_to_string(path).unwrap())).collect();
    let mut cases = Vec::new();
    for group in text.split("\n### ").skip(1) {
        let mut parts = group.split("\n>>> ");
        let name = parts.next().unwrap_or_default();
        for (number, (expected, body)) in (1..).zip(parts.filter_map(|case| case.split_once('\n'))) {
            for distance in if body.contains("@? ") { distances } else { &[0] } {
                let files: Vec<_> = body.trim_end().split("\n@file\n").map(|file| expand(file, *distance)).collect();
                let expected = counted_from_start(expected, files[0].lines().count());
                cases.push(WrittenCase { name: format!("{name} ({number}, {distance})"), expected, files });
            }
        }
    }
    cases
}

fn expand(body: &str, distance: usize) -> String {
    let expand = |line: &str| {
        let repeat = line.strip_prefix('@').and_then(|rest| rest.split_once(' '));
        match repeat.and_then(|(count, text)| Some((if count == "?" { distance } else { count.parse().ok()? }, text))) {
            Some((count, text)) => {
                (1..=count).map(|n| text.replace("{n}", &n.to_string()).replace('⏎', "\n") + "\n").collect()
            }
            None => format!("{line}\n"),
        }
    };
    body.split('\n').map(expand).collect()
}

fn counted_from_start(outline: &str, lines: usize) -> String {
    let word = |word: &str| match word.strip_prefix('-').and_then(|back| back.parse::<usize>().ok()) {
        Some(back) => (lines + 1 - back).to_string(),
        None => word.into(),
    };
    outline.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
