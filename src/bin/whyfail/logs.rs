//! The main command: diagnose logs.

use crate::args::Args;
use crate::{Exit, UNREADABLE, inputs, packs, terminal};
use std::io::IsTerminal;
use whyfail::diagnose::{diagnose, diagnose_each, diagnose_exit};
use whyfail::redact::redact_scans;
use whyfail::report::{Form, Outcome, Verdict};
use whyfail::scan::FileScan;

pub fn run(args: &Args) -> Result<Exit, String> {
    if args.files.is_empty() && std::io::stdin().is_terminal() {
        return Err("name a log, or pipe one in; see `whyfail --help`".into());
    }
    // The process ends with this command, and freeing every rule first would be a tenth of a short run.
    let kb = std::mem::ManuallyDrop::new(packs::knowledge(args)?);
    let standard_input = ["-".into()];
    let mut scans = inputs::scan(&kb, if args.files.is_empty() { &standard_input } else { &args.files });
    if scans.iter().all(FileScan::was_skipped) {
        return Err(diagnose(&kb, &scans, args.lang).notices.join("\n"));
    }
    // A named file that was not read whole may hold the failure, so it cannot end in the status for "no failure".
    let is_named = |scan: &FileScan| {
        scan.name == inputs::STANDARD_INPUT || args.files.iter().any(|path| path.to_string_lossy() == scan.name)
    };
    let incomplete = scans.iter().any(|scan| scan.problem.is_some() && (is_named(scan) || !scan.was_skipped()));
    redact_scans(&kb, &mut scans, args.redaction());
    let outcome = if args.each {
        Outcome::Jobs(diagnose_each(&kb, scans, args.lang))
    } else {
        Outcome::Incident(diagnose_exit(&kb, &scans, args.exit_code, args.lang))
    };
    let failed = match &outcome {
        Outcome::Incident(report) => report.verdict != Verdict::Clean,
        Outcome::Jobs(triage) => triage.any_failed(),
    };
    let text = match &outcome {
        _ if args.json => outcome.render(Form::Json),
        _ if args.markdown => outcome.render(Form::Markdown),
        Outcome::Incident(report) => terminal::report(report),
        Outcome::Jobs(triage) => terminal::triage(triage),
    };
    Ok(Exit { text, status: if incomplete && !failed { UNREADABLE } else { failed.into() } })
}
