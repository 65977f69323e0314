//! How the job ended, apart from why.

use crate::command_line::{folder, run};
use crate::support::{KB, QUOTA, advice, json, outline, report, report_of_files, steps};
use whyfail::diagnose::diagnose;
use whyfail::kb::{Kb, Packs};
use whyfail::lang::Lang;
use whyfail::report::{Confidence, Report, Verdict};
use whyfail::rules::RuleFile;
use whyfail::scan::{Scanner, Tuning};

const LOGIN: &str = "psql: error: FATAL:  password authentication failed for user \"app\"\n";

/// Such as `passed runner 2`: the state, its basis and its proof's line.
fn ending(report: &Report) -> String {
    let outcome = json(&report.outcome);
    format!("{} {} {}", outcome["state"], outcome["basis"], outcome["proof"][0]["line"]).replace('"', "")
}

#[test]
fn each_state_has_its_proof() {
    let cancelled = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2025-03-02T04:52:18 ***\n";
    let served = "10.0.0.4 - - \"GET / HTTP/1.1\" 200 2\n".repeat(5);
    for (log, expected) in [
        (format!("{LOGIN}Finished: SUCCESS\n"), "passed runner 2"),
        (format!("{LOGIN}Finished: FAILURE\n"), "failed runner 2"),
        (format!("{LOGIN}{cancelled}"), "cancelled runner 2"),
        (format!("{QUOTA}\nmake: *** [all] Error 1\n"), "failed estimate 2"),
        (steps(0..3) + "Training completed\n", "passed estimate 4"),
        ("step 1/900 loss 2\nstep 2/900 loss 1\n".into(), "cut-off estimate 2"),
        (format!("{LOGIN}{served}"), "still-running estimate 6"),
        ("hello\n".into(), "unknown estimate null"),
    ] {
        assert_eq!(ending(&report(&log)), expected, "{log}");
    }
}

#[test]
fn every_runner_fails_a_job_whose_log_has_no_error() {
    for end in [
        "##[error]Process completed with exit code 1.",
        "ERROR: Job failed: exit code 1",
        "Finished: FAILURE",
        "##[error]Bash exited with code '1'.",
        "Done. Your build exited with 1.",
        "Exited with code exit status 1",
        "🚨 Error: The command exited with status 1",
        "State: FAILED (exit code 1)",
        "Exit_status = 1",
        "Exited with exit code 1.",
        "Status:           Failed",
        "Active: failed (Result: exit-code) since Sun",
    ] {
        let report = report(format!("all is well\n{end}\n{}", "tidying up\n".repeat(300)));
        assert!(report.verdict != Verdict::Clean && ending(&report) == "failed runner 2", "{end}: {}", ending(&report));
    }
}

#[test]
fn a_job_that_passed_is_clean_and_its_worst_error_is_still_explained() {
    let report = report(format!("WARNING disk is slow\n{LOGIN}Finished: SUCCESS\n"));
    assert_eq!(outline(&report), "clean: warning auth 2");
    assert!(report.summary.starts_with("The job passed") && report.summary.ends_with(&report.findings[0].title));
    assert!(report.leading().len() == 1 && advice(&report).contains("password"));
}

#[test]
fn a_schedulers_record_in_another_file_counts() {
    let sacct = |state: &str| format!("JobID State ExitCode\n48213 {state}\n");
    let verdict = |state| {
        report_of_files(&[("job.out", "loading\nrm: a: No such file or directory\n"), ("sacct", &sacct(state))]).verdict
    };
    assert_eq!(verdict("COMPLETED 0:0"), Verdict::Clean);
    assert_ne!(verdict("FAILED 1:0"), Verdict::Clean);
}

#[test]
fn a_record_that_a_ci_job_prints_is_not_its_own() {
    let job = |inside: &str| {
        format!("Current runner version: '2.3'\n##[group]Run ./check\n{inside}\nCleaning up orphan processes\n")
    };
    assert_eq!(ending(&report(job("Status:           Failed"))), "passed runner 4");
    assert_eq!(
        ending(&report(job("Status:           Succeeded\n##[error]Process completed with exit code 1."))),
        "failed runner 4"
    );
}

#[test]
fn the_users_exit_code_outranks_the_log() {
    let folder = folder(&[("bad", QUOTA), ("calm", "copying\nthe ledger is short by 3\n"), ("empty", "")]);
    for (file, code, status, start) in [
        ("bad", "0", 0, "No failure found: The job passed"),
        ("calm", "-9", 1, "Cause not settled: The job failed after saying: the ledger is short by 3"),
        ("empty", "1", 1, "Cause not settled: The job failed, and nothing in the log says why"),
    ] {
        let run = run(&folder, &["--exit-code", code, file]);
        assert!(run.status == status && run.out.starts_with(start), "{}", run.out);
    }
}

#[test]
fn steps_do_not_depend_on_where_segments_end() {
    let step = |name: &str, output: &str| format!("##[group]Run {name}\n{}{output}\n", steps(0..60));
    let log = step("a", LOGIN)
        + &step("b", &format!("{QUOTA}\n##[error]Process completed with exit code 1."))
        + "Post job cleanup.\n"
        + LOGIN;
    let with = |segment| {
        diagnose(
            &KB,
            &[Scanner::new(&KB).tuned(Tuning { segment, ..Tuning::default() }).scan_text("job", &log)],
            Lang::En,
        )
    };
    let whole = with(1 << 21);
    assert!(outline(&whole).starts_with("failed: cause disk 125"), "{}", outline(&whole));
    assert!([97, 512, 1500].into_iter().all(|segment| with(segment) == whole));
}

#[test]
fn a_sites_own_rule_and_marks_win_where_they_should() {
    let text = "name = 'lab'\n[[marks]]\nevent = 'run-ends'\npattern = '^lab-run ended with (?<status>\\d+)'\n\
                [[rules]]\nid = 'lab/lease'\ntitle = 'No lease'\nclass = 'contention'\npatterns = ['lease was withdrawn']";
    let mut packs = Packs::built_in();
    packs.add("lab", &[RuleFile { path: "pack.toml".into(), text: text.into() }]).unwrap();
    let kb = Kb::new(packs);
    let ended = |status| {
        let log = format!(
            "ERROR mirror is slow\n{}lease was withdrawn\nERROR cannot go on\nlab-run ended with {status}\n",
            steps(0..40)
        );
        whyfail::diagnose::diagnose_text(&kb, "job", &log, Lang::En)
    };
    assert!(outline(&ended(1)).starts_with("failed: cause contention 42"), "{}", outline(&ended(1)));
    assert_ne!(ended(1).findings[0].confidence, Confidence::Low);
    assert_eq!(ending(&ended(0)), "passed runner 44");
}

#[test]
fn where_a_general_rule_matches_a_telling_message_decides_the_class_or_nothing_is_named() {
    let crash = |exception: &str| {
        report(format!("Traceback (most recent call last):\n  File \"/srv/a.py\", line 3, in f\n{exception}\n"))
    };
    assert!(outline(&crash("AssertionError: reels must be even")).starts_with("failed: cause program-bug"));
    let telling = outline(&crash("AssertionError: login credentials token expired, authentication unauthorized"));
    assert!(telling.starts_with("failed: cause auth") || telling.starts_with("unexplained"), "{telling}");
}

#[test]
fn the_reason_is_the_largest_terms_of_the_score() {
    let log = format!("##[group]Run a\n{LOGIN}##[group]Run b\n{QUOTA}\n##[error]Process completed with exit code 1.\n");
    let report = report(log);
    assert!(report.findings[0].reason.contains("The step that failed printed it."), "{}", report.findings[0].reason);
    assert!(report.findings.iter().any(|finding| finding.reason.contains("that step passed")));
}
