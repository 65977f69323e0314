//! The main command: diagnose logs.

use crate::args::Args;
use crate::{Exit, UNREADABLE, inputs, packs, terminal, warn};
use std::io::IsTerminal;
use whyfail::diagnose::{diagnose_each, diagnose_exit};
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
    let read_nothing = scans.iter().all(FileScan::was_skipped);
    redact_scans(&kb, &mut scans, args.redaction());
    let outcome = if args.each {
        Outcome::Jobs(diagnose_each(&kb, scans, args.lang))
    } else {
        Outcome::Incident(diagnose_exit(&kb, &scans, args.exit_code, args.lang))
    };
    let (verdict, notices) = match &outcome {
        Outcome::Incident(report) => (report.verdict, &report.notices),
        Outcome::Jobs(triage) => (triage.verdict(), &triage.notices),
    };
    // A mistyped name must not go unseen when the report goes to a file.
    if read_nothing && !std::io::stdout().is_terminal() {
        warn(&notices.join("\n"));
    }
    let text = match &outcome {
        _ if args.json => outcome.render(Form::Json),
        _ if args.markdown => outcome.render(Form::Markdown),
        Outcome::Incident(report) => terminal::report(report),
        Outcome::Jobs(triage) => terminal::triage(triage),
    };
    Ok(Exit { text, status: if verdict == Verdict::Incomplete { UNREADABLE } else { verdict.is_failure().into() } })
}
