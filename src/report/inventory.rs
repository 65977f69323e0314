//! The failures and problems of a report as rows, which the page, the terminal and Markdown all show.

use super::{Failure, FailureKind, Failures, Occurrences, Problem, Report, Rerun, State, Verdict};
use crate::lang::Lang;
use crate::say;
use std::collections::BTreeSet;

/// What text shows of a list that leads, and of any other list or a group.
pub const LEADING_ROWS: usize = 20;
pub const OTHER_ROWS: usize = 5;
const SPARKS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub struct Inventory<'a> {
    pub heading: String,
    pub rows: Vec<Row<'a>>,
    /// A sentence, and the command that it introduces.
    pub rerun: Option<(String, &'a str)>,
    /// Whether it is what the reader came for, and no appendix to a verdict.
    pub leads: bool,
    /// Whether its rows are shown over time.
    pub is_timed: bool,
}

#[derive(Clone, Default)]
pub struct Row<'a> {
    /// None for a single test or error.
    pub count: Option<u64>,
    pub text: String,
    pub note: String,
    pub file: &'a str,
    pub line: u64,
    pub seen: Option<&'a Occurrences>,
    pub members: Vec<Row<'a>>,
}

impl Report {
    pub fn inventories(&self) -> Vec<Inventory<'_>> {
        let mut all: Vec<_> = self.failures.iter().map(|failures| failure_list(failures, self.lang)).collect();
        all.push(self.problem_list());
        all.retain(|inventory| !inventory.rows.is_empty());
        all
    }

    fn problem_list(&self) -> Inventory<'_> {
        let is_running = self.verdict == Verdict::Clean && self.outcome.state != State::Passed;
        let failures = self.failures.iter().flat_map(|failures| failures.groups.iter().flatten());
        let listed: BTreeSet<_> = failures.map(|failure| (&failure.file, failure.line)).collect();
        let evidence = self.findings.iter().flat_map(|finding| &finding.evidence);
        let quoted: BTreeSet<_> = evidence.map(|line| (&line.file, line.line)).collect();
        let adds = |problem: &&Problem| {
            let seen = &problem.seen;
            let is_quoted = seen.count == 1 && quoted.contains(&(&seen.first.file, seen.first.line));
            let is_shown = is_quoted || problem.role.is_some() && problem.messages.is_empty();
            !listed.contains(&(&seen.first.file, seen.first.line))
                && (!is_shown || is_running && seen.ongoing.is_some())
        };
        let rows: Vec<_> =
            self.problems.iter().filter(adds).map(|problem| problem_row(problem, is_running, self.lang)).collect();
        let count = rows.len();
        let heading = match count == self.problems.len() && is_running {
            true => say!(self.lang, "Every problem ({count})", "全部问题（{count}）"),
            false => say!(self.lang, "More error messages ({count})", "更多错误消息（{count}）"),
        };
        Inventory { heading, rows, rerun: None, leads: is_running, is_timed: is_running && self.timeline.is_some() }
    }
}

impl Occurrences {
    /// Such as "still happening · 23:43:19 to 23:59:09".
    pub fn when(&self, lang: Lang) -> Option<String> {
        let (first, last) = (self.first.time.as_ref()?, self.last.time.as_ref()?);
        let state = match self.ongoing? {
            true => lang.pick("still happening", "仍在发生"),
            false => lang.pick("stopped", "已停止"),
        };
        Some(if first == last {
            format!("{state} · {first}")
        } else {
            say!(lang, "{state} · {first} to {last}", "{state} · {first} 至 {last}")
        })
    }

    /// Each bar's height, from 0 for none to 8 for the highest.
    pub fn heights(histogram: &[u64]) -> impl Iterator<Item = usize> {
        let highest = histogram.iter().copied().max().unwrap_or(0).max(1);
        histogram.iter().map(move |count| (count * 8).div_ceil(highest) as usize)
    }
}

impl Row<'_> {
    pub fn label(&self) -> String {
        self.count.map_or_else(|| self.text.clone(), |count| format!("{count}× {}", self.text))
    }

    pub fn sparkline(&self) -> String {
        Occurrences::heights(self.seen.map_or(&[], |seen| &seen.histogram)).map(|height| SPARKS[height]).collect()
    }
}

/// So that a group's count is not read as this message's.
fn example(text: &str, lang: Lang) -> String {
    say!(lang, "such as: {text}", "例如：{text}")
}

fn message_row<'a>(text: &str, seen: &'a Occurrences, when: Option<String>) -> Row<'a> {
    let (file, line) = (&seen.first.file, seen.first.line);
    Row {
        count: Some(seen.count),
        text: text.into(),
        note: when.unwrap_or_default(),
        file,
        line,
        seen: Some(seen),
        members: Vec::new(),
    }
}

fn problem_row(problem: &Problem, is_running: bool, lang: Lang) -> Row<'_> {
    let when = |seen: &Occurrences| seen.when(lang).filter(|_| is_running);
    let members: Vec<_> =
        problem.messages.iter().map(|message| message_row(&message.text, &message.seen, when(&message.seen))).collect();
    let (different, folded) = (members.len(), problem.folded);
    let variety = match folded {
        0 => (different > 0).then(|| say!(lang, "{different} different messages", "{different} 条不同的消息")),
        _ => Some(say!(
            lang,
            "{different} different messages, and {folded} lines of others",
            "{different} 条不同的消息，另有 {folded} 行其他消息"
        )),
    };
    let note = variety.into_iter().chain(when(&problem.seen)).collect::<Vec<_>>().join(" · ");
    let text = if different > 0 || folded > 0 { example(&problem.text, lang) } else { problem.text.clone() };
    Row { members, ..message_row(&text, &problem.seen, Some(note)) }
}

fn failure_row<'a>(failure: &'a Failure, said_above: Option<&String>) -> Row<'a> {
    let source = failure.source_file.iter().chain(&failure.source_line).cloned().collect::<Vec<_>>().join(":");
    let message = failure.message.clone().filter(|message| Some(message) != said_above);
    let (text, source) = match &failure.test {
        Some(test) => (test.clone(), Some(source).filter(|source| !test.contains(source))),
        None => (source, None),
    };
    let note = source.into_iter().chain(message).collect::<Vec<_>>().join(" · ");
    Row { text, note, file: &failure.file, line: failure.line, ..Row::default() }
}

fn group_row(group: &[Failure], lang: Lang) -> Option<Row<'_>> {
    let first = group.first()?;
    if group.len() == 1 {
        return Some(failure_row(first, None));
    }
    Some(Row {
        count: Some(group.len() as u64),
        text: match &first.message {
            Some(message) if group.iter().all(|failure| failure.message == first.message) => message.clone(),
            Some(message) => example(message, lang),
            None => lang.pick("No message found", "未找到消息").into(),
        },
        file: &first.file,
        line: first.line,
        members: group.iter().map(|failure| failure_row(failure, first.message.as_ref())).collect(),
        ..Row::default()
    })
}

fn failure_list(failures: &Failures, lang: Lang) -> Inventory<'_> {
    let all = || failures.groups.iter().flatten();
    let (count, files) =
        (all().count(), all().filter_map(|failure| failure.source_file.as_ref()).collect::<BTreeSet<_>>().len());
    let plural = if count == 1 { "" } else { "s" };
    let mut heading = match failures.kind {
        FailureKind::Tests => say!(lang, "{count} failed test{plural}", "{count} 个测试失败"),
        FailureKind::CompilerErrors => say!(lang, "{count} compiler error{plural}", "{count} 个编译错误"),
    };
    heading.extend((files > 1).then(|| say!(lang, " in {files} files", "，涉及 {files} 个文件")));
    let tool = &failures.tool;
    heading.extend((!tool.is_empty()).then(|| say!(lang, " ({tool})", "（{tool}）")));
    let introduce = |Rerun { left_out, whole_files, .. }: &Rerun| match left_out {
        _ if *whole_files => say!(lang, "Rerun their files:", "重新运行这些测试所在的文件："),
        0 => say!(lang, "Rerun just these:", "只重新运行这些测试："),
        _ => say!(
            lang,
            "Rerun them, but for {left_out} that a command cannot name:",
            "重新运行这些测试（其中 {left_out} 个无法写入命令）："
        ),
    };
    Inventory {
        heading,
        rows: failures.groups.iter().filter_map(|group| group_row(group, lang)).collect(),
        rerun: failures.rerun.as_ref().map(|rerun| (introduce(rerun), rerun.command.as_str())),
        leads: true,
        is_timed: false,
    }
}
