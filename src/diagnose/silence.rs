//! The finding for a log that stops in the middle of its work, with no error.

use super::finding::Writer;
use crate::expr::Value;
use crate::judge::Context;
use crate::kb::Incident;
use crate::report::{Confidence, Finding, RankMark, Standing};
use crate::rules::{Role, SILENCE_RULE};
use crate::say;
use crate::scan::Step;

/// With more lines than this after the last step, the job had left its loop.
const LINES_AFTER_STEP: usize = 1;

pub fn find(writer: &Writer) -> Option<Finding> {
    let mut stops = Vec::new();
    let mut ranks: Vec<(u32, usize, &Step)> = Vec::new();
    for (file, scan) in writer.case.scans.iter().enumerate() {
        let Some((tail, step)) = scan.tail.as_ref().and_then(|tail| Some((tail, tail.last_step.as_ref()?))) else {
            continue;
        };
        let mut closings = writer.case.candidates.iter().filter(|one| one.role == Role::Success && one.file == file);
        let closed = closings.any(|one| (one.hit.place.line >= step.quote.line) != scan.newest_first);
        let complete = step.progress.total.is_some() && !step.progress.is_unfinished();
        if !closed && !complete && tail.lines_after_step <= LINES_AFTER_STEP {
            stops.push((file, step, tail));
        }
        ranks.extend(tail.last_step_by_rank.iter().map(|(rank, step)| (*rank, file, step)));
        ranks.extend(
            writer.rank_in_name(file).filter(|_| tail.last_step_by_rank.is_empty()).map(|rank| (rank, file, step)),
        );
    }
    let (file, last, tail) = *stops.iter().max_by_key(|(_, step, _)| step.progress.step)?;
    ranks.sort_by_key(|(rank, _, step)| (step.progress.step, *rank));
    let silent = ranks.first().filter(|(.., step)| step.progress.step < last.progress.step);

    let lang = writer.lang;
    let (step, of) = (last.progress.step, last.progress.total.map(|total| format!("/{total}")).unwrap_or_default());
    let unit = if last.progress.counts_epochs { lang.pick("epoch", "轮") } else { lang.pick("step", "步") };
    let time = last.time.clone().or_else(|| tail.last_time.as_ref().map(|(_, text)| text.clone()));
    let when = time.as_ref().map(|time| say!(lang, "Its last timestamp is {time}.", "最后的时间戳是 {time}。"));
    let who = silent.map(|(rank, _, silent)| {
        let step = silent.progress.step;
        say!(
            lang,
            "Rank {rank} fell silent first, after {unit} {step}.",
            "rank {rank} 最先沉默，停在第 {step} {unit}。"
        )
    });

    let host = silent.map_or(&last.host, |(.., step)| &step.host).clone();
    let context = Context::new(
        writer.kb,
        &writer.case.candidates,
        None,
        host.iter().map(|host| ("host", Value::Text(host.clone()))).collect(),
    );
    let nothing = Default::default();
    let from_rule = writer.kb.position(SILENCE_RULE).map(|position| {
        let rule = writer.kb.rule(position);
        super::advice::render(
            writer.kb,
            rule,
            &crate::kb::Facts::new(writer.kb, rule, &nothing, Some(&context as &dyn Incident)),
            lang,
        )
    })?;
    let mark = |(rank, file, step): &(u32, usize, &Step)| {
        let evidence = writer.evidence(*file, &step.quote);
        RankMark { rank: *rank, host: step.host.clone(), file: evidence.file, line: evidence.line }
    };
    // Without a total, or a rank that lags, the last step may be the job's real end.
    let cut_short = last.progress.is_unfinished() && tail.lines_after_step == 0 || silent.is_some();
    Some(Finding {
        role: if cut_short { Standing::Suspect } else { Standing::Warning },
        title: say!(
            lang,
            "The log stops at {unit} {step}{of} with no error and no closing line",
            "日志停在第 {step}{of} {unit}，既没有错误，也没有结束语"
        ),
        explanation: lang.join(who.into_iter().chain(when).chain([from_rule.explanation.clone()])),
        confidence: Confidence::Low,
        headlined: !cut_short,
        reason: say!(
            lang,
            "No error ended the job, but nothing says that the job finished.",
            "没有错误终止作业，但也没有内容表明作业已完成。"
        ),
        evidence: silent
            .map(|(_, file, step)| (*file, *step))
            .into_iter()
            .chain([(file, last)])
            .map(|(file, step)| writer.evidence(file, &step.quote))
            .collect(),
        count: 1,
        rank: silent.map(|(rank, ..)| *rank),
        ranks: ranks.iter().map(mark).collect(),
        host,
        time,
        ..from_rule
    })
}
