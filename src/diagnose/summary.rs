//! The verdict as a sentence, and the notices of what was left out.

use crate::expr::show_bytes;
use crate::lang::Lang;
use crate::report::{Finding, State, Verdict};
use crate::say;
use crate::scan::{FileScan, MESSAGES_KEPT};

pub fn sentence(verdict: Verdict, state: State, findings: &[Finding], scans: &[FileScan], lang: Lang) -> String {
    let top = match findings.first() {
        first if verdict == Verdict::Clean => {
            return calm_sentence(state, first.filter(|first| first.headlined), scans, lang);
        }
        Some(top) if top.role.leads() => top,
        _ => return say!(lang, "The job failed, and nothing in the log says why", "作业失败了，但日志中没有说明原因"),
    };
    let unsaid = |text: &String| !top.title.to_lowercase().contains(&text.to_lowercase());
    let rank = top.rank.map(|rank| format!("rank {rank}")).filter(unsaid);
    let host = top.host.clone().filter(unsaid);
    let step = top.step.map(|step| say!(lang, "step {step}", "第 {step} 步")).filter(unsaid);
    let place = rank.into_iter().chain(host).chain(step).collect::<Vec<_>>().join(lang.pick(", ", "，"));
    let title = &top.title;
    if place.is_empty() { title.clone() } else { say!(lang, "{title} ({place})", "{title}（{place}）") }
}

fn calm_sentence(state: State, worst: Option<&Finding>, scans: &[FileScan], lang: Lang) -> String {
    let lines: u64 = scans.iter().map(FileScan::lines).sum();
    match (worst, lines) {
        (Some(stop), _) if stop.rule.as_deref() == Some(crate::rules::SILENCE_RULE) => stop.title.clone(),
        (Some(Finding { title, .. }), _) => match state {
            State::Passed => say!(
                lang,
                "The job passed. The worst error on the way: {title}",
                "作业已通过。其间最严重的错误：{title}"
            ),
            State::StillRunning => {
                say!(lang, "It went on running. Its worst error: {title}", "它仍在运行。最严重的错误：{title}")
            }
            _ => say!(
                lang,
                "The log goes on after its errors. The worst: {title}",
                "出错之后日志仍在继续。最严重的错误：{title}"
            ),
        },
        _ if state == State::Passed => say!(lang, "The job passed", "作业已通过"),
        (_, 0) => say!(
            lang,
            "The log is empty. Errors often go to a separate stderr file",
            "日志为空。错误常写在单独的 stderr 文件中"
        ),
        (_, 1) => say!(lang, "This one line shows no failure", "这一行没有显示故障"),
        _ => say!(
            lang,
            "Nothing in these {lines} lines shows that the job failed",
            "这 {lines} 行中没有内容表明作业失败"
        ),
    }
}

pub fn notices(scans: &[FileScan], lang: Lang) -> Vec<String> {
    let mut notices = Vec::new();
    for scan in scans {
        let (name, read) = (&scan.name, show_bytes(scan.bytes as f64));
        notices.extend(scan.problem.as_ref().map(|problem| match scan.was_skipped() {
            true => say!(lang, "{name} was skipped: {problem}", "已跳过 {name}：{problem}"),
            false => say!(
                lang,
                "Only the first {read} of {name} could be read: {problem}",
                "{name} 只读取了前 {read}：{problem}"
            ),
        }));
        if scan.tallies.values().any(|tally| tally.has_gap()) {
            notices.push(say!(
                lang,
                "{name}: every match is counted, but of many different messages of one kind only the first and last {MESSAGES_KEPT} were weighed",
                "{name}：所有匹配均已计数，但同类的不同消息过多，只权衡了最前和最后各 {MESSAGES_KEPT} 条"
            ));
        }
        if let Some(tally) = scan.tallies.values().find(|tally| tally.ranks_left_out) {
            let kept = tally.ranks.len();
            notices.push(say!(
                lang,
                "{name}: every match is counted, but only the lowest {kept} ranks are listed",
                "{name}：所有匹配均已计数，但只列出了最小的 {kept} 个 rank"
            ));
        }
    }
    notices
}
