//! Diagnoses files as separate jobs.

use super::{diagnose, summary};
use crate::kb::Kb;
use crate::lang::Lang;
use crate::report::{Job, Triage};
use crate::scan::FileScan;
use std::collections::BTreeMap;

/// `7.out` and `7.err` are one job, and so are PBS's `a.o7` and `a.e7`.
fn job_name(file: &str) -> String {
    let Some((stem, extension)) = file.rsplit_once('.') else { return file.into() };
    let number = extension.strip_prefix(['o', 'e']).filter(|rest| rest.parse::<u64>().is_ok());
    match number {
        Some(number) => format!("{stem}.{number}"),
        None if ["out", "err", "stdout", "stderr"].contains(&extension) => stem.into(),
        None => file.into(),
    }
}

pub fn diagnose_each(kb: &Kb, scans: Vec<FileScan>, lang: Lang) -> Triage {
    let notices = summary::notices(&scans, lang);
    let mut by_job = BTreeMap::<_, Vec<_>>::new();
    // With no log at all, what there is must stand as jobs that could not be read.
    let has_logs = scans.iter().any(|scan| !scan.not_a_log);
    for scan in scans.into_iter().filter(|scan| !(scan.not_a_log && has_logs)) {
        by_job.entry(job_name(&scan.name)).or_default().push(scan);
    }
    let job = |(name, scans): (String, Vec<FileScan>)| {
        let name = if let [only] = &scans[..] { only.name.clone() } else { name };
        Job { name, report: diagnose(kb, &scans, lang) }
    };
    let title_of = |id: &str| {
        kb.position(id).map(|at| &kb.rule(at).spec).map(|spec| lang.pick(&spec.title, &spec.title_zh).into())
    };
    Triage::new(by_job.into_iter().map(job).collect(), notices, lang, title_of)
}
