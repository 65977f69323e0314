//! How a run differs from those that passed.

use super::model::{Evidence, Report};
use crate::lang::Lang;
use crate::say;
use serde::{Deserialize, Serialize};

/// In the order in which they are listed: the few before the many.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Commit,
    Image,
    Driver,
    Tool,
    Arguments,
    Host,
    Environment,
    Package,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// Empty where the kind says it all.
    pub name: String,
    pub before: Option<Sighting>,
    pub after: Sighting,
    pub in_traceback: bool,
    /// The command that brings back the earlier version.
    pub pin: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub value: String,
    pub file: String,
    pub line: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BaselineSummary {
    pub files: Vec<String>,
    pub new_line_count: u64,
    /// The most telling of them.
    pub new_lines: Vec<Evidence>,
}

/// The names of two logs that look like runs of one job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparable {
    pub passed: String,
    pub failed: String,
}

/// A part of the comparison, as every form of the report shows it.
pub struct ComparisonPart {
    pub heading: String,
    pub lines: Vec<Evidence>,
    /// What is said in place of lines, or after them.
    pub note: Option<String>,
}

const CHANGES_SHOWN: usize = 20;

impl Change {
    fn line(&self, lang: Lang) -> Evidence {
        let kind = match self.kind {
            ChangeKind::Commit => lang.pick("Commit", "提交"),
            ChangeKind::Image => lang.pick("Image", "镜像"),
            ChangeKind::Driver => lang.pick("Driver", "驱动"),
            ChangeKind::Tool => lang.pick("Tool", "工具"),
            ChangeKind::Arguments => lang.pick("Arguments", "参数"),
            ChangeKind::Host => lang.pick("Host", "主机"),
            ChangeKind::Environment => lang.pick("Variable", "环境变量"),
            ChangeKind::Package => lang.pick("Package", "软件包"),
        };
        let before = self.before.as_ref().map_or(lang.pick("(not shown)", "（未出现）"), |before| &before.value);
        let traced = if self.in_traceback { lang.pick(" (in the traceback)", "（出现在回溯中）") } else { "" };
        let Sighting { value, file, line } = self.after.clone();
        Evidence {
            file,
            line,
            text: format!("{}: {before} → {value}{traced}", format!("{kind} {}", self.name).trim_end()),
        }
    }
}

impl Comparable {
    pub fn sentence(&self, lang: Lang) -> String {
        let Self { passed, failed } = self;
        say!(
            lang,
            "These look like two runs of one job: {passed} shows no failure, and {failed} failed.",
            "这两份日志像是同一作业的两次运行：{passed} 未发现故障，{failed} 失败了。"
        )
    }
}

impl Report {
    /// Nothing without a baseline.
    pub fn comparison(&self) -> Vec<ComparisonPart> {
        let Some(BaselineSummary { new_line_count: count, new_lines, .. }) = &self.baseline else { return Vec::new() };
        let (lang, more, shown) = (self.lang, self.changes.len().saturating_sub(CHANGES_SHOWN), new_lines.len());
        let changes = ComparisonPart {
            heading: say!(lang, "What changed since it passed", "自上次通过以来的变化"),
            lines: self.changes.iter().take(CHANGES_SHOWN).map(|change| change.line(lang)).collect(),
            note: match self.changes.is_empty() {
                true => Some(say!(
                    lang,
                    "No version or setting that both logs state differs.",
                    "两份日志都提到的版本和设置没有差异。"
                )),
                false => (more > 0)
                    .then(|| say!(lang, "{more} more are in the JSON report.", "另有 {more} 项，见 JSON 报告。")),
            },
        };
        let new = ComparisonPart {
            heading: say!(lang, "New lines", "新增的行"),
            lines: new_lines.clone(),
            note: match count {
                0 => Some(say!(
                    lang,
                    "None: the run that passed printed the like of every line.",
                    "没有：每一行在通过的运行中都有类似的输出。"
                )),
                _ => (*count > shown as u64).then(|| {
                    say!(lang, "The most telling {shown} of {count}.", "共 {count} 行，以上是最值得关注的 {shown} 行。")
                }),
            },
        };
        vec![changes, new]
    }
}
