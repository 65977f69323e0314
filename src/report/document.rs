//! A report as headings, lists and code, for Markdown and HTML to print.

use super::inventory::{Inventory, LEADING_ROWS, OTHER_ROWS, Row};
use super::model::{Evidence, Finding, Report, Standing, Step};
use super::wording::{Heading, estimate, site_note_text};
use crate::expr::show_bytes;
use crate::lang::Lang;

pub enum Block {
    Heading(u8, String),
    Paragraph(String),
    Code(String),
    /// Items of text, each with code that may be empty.
    List {
        numbered: bool,
        items: Vec<(String, String)>,
    },
    /// A list of a rule's or a site's own words, whose web addresses may be links.
    References(Vec<String>),
}

pub fn blocks(report: &Report) -> Vec<Block> {
    let lang = report.lang;
    let mut blocks = vec![Block::Heading(2, format!("{}: {}", report.verdict.label(lang), report.summary))];
    for (at, finding) in report.leading().iter().enumerate() {
        if at > 0 {
            blocks.push(Block::Heading(2, format!("{}: {}", finding.role.label(lang), finding.title)));
        }
        in_full(finding, lang, &mut blocks);
    }
    for part in report.comparison() {
        let lines = part.lines.iter().map(quoted).collect::<Vec<_>>().join("\n");
        blocks.push(Block::Heading(3, part.heading));
        blocks.extend(
            (!lines.is_empty()).then_some(Block::Code(lines)).into_iter().chain(part.note.map(Block::Paragraph)),
        );
    }
    blocks.extend(report.comparable.as_ref().map(|pair| Block::Paragraph(pair.sentence(lang))));
    let proof = report.outcome.proof.iter().map(quoted).collect::<Vec<_>>().join("\n");
    list(&mut blocks, Heading::Ending.text(lang), false, report.ending().map(|ending| (ending, proof)).into_iter());
    report.inventories().into_iter().for_each(|one| inventory(one, lang, &mut blocks));
    for (heading, findings) in report.minor_findings(lang) {
        list(&mut blocks, heading, false, findings.into_iter().map(|finding| in_brief(finding, lang)));
    }
    list(&mut blocks, Heading::LeftOut.text(lang), false, report.notices.iter().cloned().map(plain));
    blocks
}

fn inventory(Inventory { heading, rows, rerun, leads, .. }: Inventory, lang: Lang, blocks: &mut Vec<Block>) {
    let line = |row: &Row| {
        let note = if row.note.is_empty() { String::new() } else { format!(" ({})", row.note) };
        format!("{}:{}: {}{note}", row.file, row.line, row.label())
    };
    let more = |indent: &str, rows: &[Row], shown: usize| {
        let rest = rows.len().saturating_sub(shown);
        (rest > 0).then(|| crate::say!(lang, "{indent}{rest} more", "{indent}另有 {rest} 项"))
    };
    let (mut lines, most) = (Vec::new(), if leads { LEADING_ROWS } else { OTHER_ROWS });
    for row in rows.iter().take(most) {
        lines.push(line(row));
        lines.extend(row.members.iter().take(OTHER_ROWS).map(|member| format!("    {}", line(member))));
        lines.extend(more("    ", &row.members, OTHER_ROWS));
    }
    lines.extend(more("", &rows, most));
    blocks.extend([Block::Heading(3, heading), Block::Code(lines.join("\n"))]);
    blocks.extend(
        rerun.into_iter().flat_map(|(sentence, command)| [Block::Paragraph(sentence), Block::Code(command.into())]),
    );
}

fn plain(text: String) -> (String, String) {
    (text, String::new())
}

fn list(blocks: &mut Vec<Block>, heading: &str, numbered: bool, items: impl Iterator<Item = (String, String)>) {
    let items: Vec<_> = items.collect();
    if !items.is_empty() {
        blocks.extend([Block::Heading(3, heading.into()), Block::List { numbered, items }]);
    }
}

fn references(blocks: &mut Vec<Block>, heading: &str, items: Vec<String>) {
    if !items.is_empty() {
        blocks.extend([Block::Heading(3, heading.into()), Block::References(items)]);
    }
}

fn quoted(line: &Evidence) -> String {
    format!("{}:{}: {}", line.file, line.line, line.text.trim())
}

fn evidence(finding: &Finding, most: usize) -> String {
    finding.evidence.iter().take(most).map(quoted).collect::<Vec<_>>().join("\n")
}

fn in_brief(finding: &Finding, lang: Lang) -> (String, String) {
    let repeats = finding.repeats(lang).map(|repeats| format!(" ({repeats})")).unwrap_or_default();
    let why = if finding.role == Standing::Harmless { &finding.explanation } else { &finding.reason };
    (format!("{}{repeats}{}{why}", finding.title, lang.pick(". ", "。")), evidence(finding, 1))
}

fn in_full(finding: &Finding, lang: Lang, blocks: &mut Vec<Block>) {
    let tags: Vec<_> =
        finding.tags(lang).into_iter().chain(finding.repeats(lang)).chain(finding.rule.clone()).collect();
    blocks.push(Block::Paragraph(tags.join(" · ")));
    blocks.push(Block::Paragraph(lang.join([finding.explanation.clone(), finding.reason.clone()])));
    blocks.extend([Block::Heading(3, Heading::Evidence.text(lang).into()), Block::Code(evidence(finding, usize::MAX))]);
    blocks.extend(finding.own_code(lang).map(Block::Paragraph));
    if let Some(breakdown) = &finding.breakdown {
        let heading = format!("{}: {}", breakdown.label, show_bytes(breakdown.total_bytes as f64));
        let row =
            |(label, bytes)| plain(format!("{label}: {} ({:.0}%)", show_bytes(bytes as f64), breakdown.percent(bytes)));
        list(blocks, &heading, false, breakdown.rows(lang).map(row));
    }
    let step = |step: &Step| {
        let mark = step.mark(lang).map(|(label, loses)| format!(" ⚠ {label} {loses}")).unwrap_or_default();
        (format!("{}{}{mark}", step.action, estimate(step.source_estimate, lang)), step.how.clone())
    };
    let dead_ends = finding.dead_ends.iter().map(|end| plain(end.sentence(lang)));
    references(blocks, Heading::SiteNote.text(lang), finding.site_notes.iter().map(site_note_text).collect());
    list(blocks, Heading::Candidates.text(lang), false, finding.candidates.iter().cloned().map(plain));
    list(blocks, Heading::Workarounds.text(lang), true, finding.workarounds.iter().map(step));
    list(blocks, Heading::Next.text(lang), true, finding.next.iter().map(step));
    list(blocks, Heading::DeadEnds.text(lang), false, dead_ends);
    list(blocks, Heading::Search.text(lang), false, finding.search.clone().into_iter().map(plain));
    references(blocks, Heading::Sources.text(lang), finding.sources.iter().chain(&finding.credit).cloned().collect());
}
