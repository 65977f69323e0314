//! From the scans of one incident to a report. `docs/reasoning.md` describes the ranking.

mod advice;
mod context;
mod each;
mod finding;
mod incident;
mod phrase;
mod ranking;
mod reason;
mod runs;
mod signal;
mod silence;
mod standing;
mod summary;
mod survival;
mod unread;

use crate::kb::Kb;
use crate::lang::Lang;
use crate::report::{FileSummary, REPORT_FORMAT, Report, Standing, Verdict};
use crate::scan::{FileScan, Scanner};
use finding::Writer;

pub use advice::describe;
pub use each::diagnose_each;
pub use phrase::search_phrase;

pub fn diagnose(kb: &Kb, scans: &[FileScan], lang: Lang) -> Report {
    let mut signals = signal::collect(kb, scans);
    context::apply_late_conditions(kb, scans, &mut signals);
    survival::set_aside_survived(&mut signals, scans);
    incident::set_aside_unrelated(&mut signals, scans);
    let order = ranking::rank(&mut signals);
    let entries = standing::assign(&signals, &order);

    let writer = Writer { kb, scans, signals: &signals, lang };
    let mut findings: Vec<_> = entries.iter().map(|entry| writer.write(entry)).collect();
    if let Some(stop) = silence::find(&writer) {
        let at = findings.partition_point(|finding| finding.role < stop.role);
        findings.insert(at, stop);
    }
    let verdict = match findings.first().map(|finding| finding.role) {
        Some(Standing::Cause) => Verdict::Failed,
        Some(Standing::Suspect) => Verdict::Unexplained,
        _ => Verdict::Clean,
    };
    let file = |scan: &FileScan| FileSummary {
        name: scan.name.clone(),
        bytes: scan.bytes,
        lines: scan.lines(),
        problem: scan.problem.clone(),
    };
    let report = Report {
        format: REPORT_FORMAT,
        verdict,
        summary: summary::sentence(verdict, &findings, scans, lang),
        lang,
        findings,
        files: scans.iter().map(file).collect(),
        notices: summary::notices(scans, lang),
    };
    unread::admit(scans, report)
}

/// Diagnoses one log that is already in memory.
pub fn diagnose_text(kb: &Kb, name: &str, text: &str, lang: Lang) -> Report {
    diagnose(kb, &[Scanner::new(kb).scan_text(name, text)], lang)
}
