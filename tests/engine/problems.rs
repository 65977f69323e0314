//! Distinct problems: their counts, their times, and the period that is asked for.

use crate::support::{KB, QUOTA, outline, redacted_report, report, report_of_files};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::io::Cursor;
use whyfail::diagnose::diagnose;
use whyfail::lang::Lang;
use whyfail::report::{Report, Standing, to_json};
use whyfail::scan::{FileScan, Part, Scanner, Tuning};
use whyfail::text::Period;
use whyfail::viewer::{Filter, Likeness};

const READY: &str = "LOG:  database system is ready to accept connections";

fn period(since: &str, until: &str) -> Period {
    let bound = |text: &str| (!text.is_empty()).then(|| Period::parse_bound(text).unwrap());
    Period { since: bound(since), until: bound(until) }
}

fn scan(log: &str, period: Period, segment: usize, of: u64) -> FileScan {
    let mut scanner = Scanner::new(&KB).during(period).tuned(Tuning { segment, ..Tuning::default() });
    let parts = (0..of).map(|index| scanner.scan_part("job.log", &mut Cursor::new(log), Part { index, of }).unwrap());
    parts.reduce(|mut whole, part| (whole.append(part), whole).1).unwrap()
}

fn during(log: &str, since: &str, until: &str) -> Report {
    diagnose(&KB, &[scan(log, period(since, until), 1 << 21, 1)], Lang::En)
}

fn clock(second: u32) -> String {
    format!("2026-01-21 {:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)
}

/// A word of its own for each number, with no digit that could be masked.
fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
}

#[test]
fn counts_equal_brute_force_for_any_split_and_period() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let (since, until) = if seed % 2 == 0 { (0, 86_399) } else { (rng.u32(..3000), rng.u32(9000..20_000)) };
        let (mut log, mut second, mut expected) =
            (format!("{} {READY}\n", clock(0)), 0, BTreeMap::<_, Vec<u64>>::new());
        for line in 2..rng.u64(300..1200) {
            second += rng.u32(..60);
            let (kind, thing, id) = (rng.usize(..6), word(rng.usize(..5)), rng.u32(..));
            let message = match kind {
                0 => format!("ERROR:  relation \"{thing}\" does not exist at character {id}"),
                1 => format!("ERROR:  ledger refused /srv/{thing}/in after {}ms, request {id:08x}", id % 900),
                2 => format!("ERROR:  peer {thing}.example.org withdrew lease {id}"),
                _ => format!("LOG:  checkpoint {id} complete"),
            };
            log += &format!("{} {message}\n", clock(second));
            if kind < 3 && (since..until).contains(&second) {
                expected.entry((kind, thing)).or_default().push(line);
            }
        }
        let period = period(&clock(since), &clock(until));
        let whole = scan(&log, period, 1 << 21, 1);
        let report = diagnose(&KB, std::slice::from_ref(&whole), Lang::En);
        let split = scan(&log, period, rng.usize(500..9000), rng.u64(1..6));
        assert!(diagnose(&KB, &[split], Lang::En) == report, "seed {seed}");

        let mut found = Vec::new();
        for message in report.problems.iter().flat_map(|problem| &problem.messages) {
            let like = Likeness { lines: vec![("job.log".into(), message.seen.first.line)], whole_kind: false };
            let matcher = Filter { like: Some(like), ..Filter::default() }.matcher_for(&whole).unwrap();
            let lines: Vec<_> = matcher.lines_in(log.as_bytes()).iter().map(|line| line + 1).collect();
            let seen = &message.seen;
            assert_eq!([seen.count, seen.histogram.iter().sum()], [lines.len() as u64; 2], "seed {seed}");
            assert_eq!((seen.first.line, seen.last.line), (lines[0], lines[lines.len() - 1]), "seed {seed}");
            found.push(lines);
        }
        let mut lines: Vec<_> = expected.into_values().collect();
        lines.sort();
        found.sort();
        assert_eq!((report.problems.len(), &found), (3, &lines), "seed {seed}");
        for problem in &report.problems {
            assert_eq!(problem.seen.count, problem.messages.iter().map(|message| message.seen.count).sum::<u64>());
        }
        for finding in &report.findings {
            let own = lines.iter().find(|lines| lines.contains(&finding.evidence[0].line));
            assert_eq!(Some(finding.count), own.map(|lines| lines.len() as u64), "seed {seed}");
        }
    }
}

#[test]
fn what_is_folded_is_the_same_for_any_split() {
    let line =
        |at: usize| format!("ERROR:  relation \"{0}\" does not exist\nERROR: ledger says {0}\n", word(at % 1500));
    let log: String = (0..4500).map(line).collect();
    let report = diagnose(&KB, &[scan(&log, Period::default(), 1 << 21, 1)], Lang::En);
    assert!(report == diagnose(&KB, &[scan(&log, Period::default(), 20_000, 5)], Lang::En));
    let relations = report.problems.iter().find(|problem| problem.rule == "sql/no-table").unwrap();
    assert_eq!((relations.seen.count, relations.messages.len(), relations.folded), (4500, 1024, 3 * 476));
    assert!(relations.messages.iter().all(|message| message.seen.count == 3));
    let notices = report.notices.join("\n");
    assert!(notices.contains("so 1428 lines are folded into the count of their kind"), "{notices}");
    assert!(notices.contains("so 2964 lines are folded into the rule's total"), "{notices}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_million_distinct_messages_fit_in_200_megabytes() {
    let line = |at| match at % 2 {
        0 => format!("{} ERROR:  relation \"{}\" does not exist\n", clock(at as u32 / 20), word(at)),
        _ => format!("{} ERROR:  ledger says {}\n", clock(at as u32 / 20), word(at)),
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, (0..1_000_000).map(line).collect::<String>()).unwrap();
    // From standard input, so that the machine's number of cores does not matter.
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -d 195000; exec "$0" --json"#, env!("CARGO_BIN_EXE_whyfail")])
        .stdin(file.reopen().unwrap())
        .output()
        .unwrap();
    let report: Report = serde_json::from_slice(&output.stdout).expect("a report, and no lack of memory");
    let relations = report.problems.iter().find(|problem| problem.rule == "sql/no-table").unwrap();
    assert_eq!((relations.seen.count, relations.folded), (500_000, 498_976));
    assert!(report.notices.iter().any(|notice| notice.contains("499488 lines are folded")), "{:?}", report.notices);
}

/// A burst of one error in the first minutes, and another that goes on to the end.
fn service() -> String {
    let message = |minute: u32| match minute {
        0 => READY,
        5..40 => "ERROR:  permission denied for table orders",
        200.. if minute % 10 == 5 => "ERROR:  ledger withdrew the lease",
        _ => "LOG:  checkpoint complete",
    };
    (0..300).map(|minute| format!("{} EST [7] {}\n", clock(60 * minute), message(minute))).collect()
}

#[test]
fn a_service_is_ranked_by_what_is_hurting_now() {
    let report = report(service());
    assert!(
        report.summary.starts_with("It is up, with 2 problems, 1 still happening. The worst: "),
        "{}",
        report.summary
    );
    assert!(report.findings[0].evidence[0].text.contains("ledger"));
    let seen: Vec<_> = report.problems.iter().map(|problem| (problem.seen.count, problem.seen.ongoing)).collect();
    assert_eq!(seen, [(10, Some(true)), (35, Some(false))]);
    let (timeline, burst) = (report.timeline.unwrap(), &report.problems[1].seen);
    assert_eq!((timeline.bar_seconds, timeline.edges[1].as_str()), (600, "2026-01-21 00:10:00-05:00"));
    assert_eq!(burst.histogram[..5], [5, 10, 10, 10, 0]);
    assert_eq!([&burst.first, &burst.last].map(|at| at.time.clone().unwrap()), [clock(300), clock(2340)]);
}

#[test]
fn zones_count_where_both_sides_have_one() {
    let counts = |log: &str, since, until| -> Vec<_> {
        during(log, since, until).problems.iter().map(|problem| problem.seen.count).collect()
    };
    let log = service();
    for (since, until) in [
        ("2026-01-21 00:10", "2026-01-21 00:30"),
        ("2026-01-21T05:10:00Z", "2026-01-21T05:30Z"),
        ("2026-01-21 06:10 +0100", "2026-01-20 21:30 PST"),
        ("00:10", "00:30"),
    ] {
        assert_eq!(counts(&log, since, until), [20], "{since}");
        assert_eq!(counts(&log.replace(" EST", "-05:00"), since, until), [20], "{since}");
    }
    assert_eq!(counts(&log, "23:00", "00:07"), [2]);
    assert_eq!(during(&log, "", "2026-01-21 00:30").problems[0].seen.ongoing, Some(true));

    let zoneless = during(&log.replace(" EST", ""), "2026-01-21T00:10Z", "2026-01-21T00:30Z");
    assert_eq!(zoneless.problems[0].seen.count, 20);
    assert!(zoneless.notices[0].contains("since they name none: "), "{:?}", zoneless.notices);
}

#[test]
fn a_line_without_a_time_has_that_of_the_one_before_or_is_kept() {
    let log = format!("{} saving\n{QUOTA}\n{} saving\n{QUOTA}\n", clock(10), clock(4000));
    let later = during(&log, "2026-01-21 01:00", "");
    assert_eq!((later.findings[0].count, later.findings[0].evidence[0].line), (1, 4));
    assert_eq!(outline(&during(&log, "2026-01-22", "")), "clean: ");
    let untimed = during(QUOTA, "2026-01-22", "");
    assert!(untimed.verdict.is_failure() && untimed.notices[0].contains("no time of day: 1."));
}

#[test]
fn a_bound_that_is_no_time_is_refused() {
    for text in ["", "yesterday", "2026-02-30", "2026-01-21 25:00", "2026-01-21 10:00 CST", "10:00Z", "10:00 at last"] {
        assert!(Period::parse_bound(text).is_err(), "{text}");
    }
    assert!(period("2026-01-21T10:00+02:00", "2026-01-21T07:59Z").is_empty());
}

#[test]
fn a_message_is_counted_over_all_files() {
    let other = "OSError: [Errno 122] Disk quota exceeded: '/pool/b'";
    let report = report_of_files(&[("a.log", QUOTA), ("b.log", &format!("{other}\n{QUOTA}\n"))]);
    let quota = report.problems.iter().find(|problem| problem.seen.count == 3).unwrap();
    assert_eq!((quota.messages[0].seen.count, quota.messages[0].seen.files.len()), (2, 2));
    assert_eq!(report.findings[0].matches, 3);
}

#[test]
fn messages_that_no_hit_quotes_are_redacted() {
    let line = |at| {
        format!(
            "ERROR: ledger {0} refused password=hunter{0}22\nFAILED t.py::test_{0} - password=hunter{0}22\n",
            word(at)
        )
    };
    let json = to_json(&redacted_report(&(0..100).map(line).collect::<String>()));
    assert!(json.contains("ledger pk refused") && json.contains("test_pk") && !json.contains("hunter"));
}

#[test]
fn a_consequence_came_after_its_cause_and_can_follow_from_it() {
    let role_of = |log: String, text: &str| {
        report(log).findings.iter().find(|finding| finding.evidence[0].text.contains(text)).unwrap().role
    };
    let (reset, gap) = ("ConnectionResetError: [Errno 104] Connection reset by peer", "copying a shard\n".repeat(40));
    let crash = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n\
                 torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB";
    assert_eq!(role_of(format!("{crash}\n{reset}\n"), reset), Standing::Consequence);
    assert_eq!(role_of(format!("{reset}\n{gap}{crash}\n"), reset), Standing::Warning);
    let apart = "x509: certificate has expired or is not yet valid, retrying";
    assert_eq!(role_of(format!("{crash}\nmake: *** [all] Error 1\n{gap}{apart}\n{gap}"), apart), Standing::Cause);
}

#[test]
fn the_command_line_takes_a_range_and_cuts_long_lists_unless_told() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = |at: u32| format!("{} FAILED t.py::test_{at} - assert {at} == 0\n", clock(60 * at));
    std::fs::write(&file, (0..30).map(line).collect::<String>()).unwrap();
    let run = |options: &[&str]| {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_whyfail")).args(options).arg(file.path()).output();
        output.map(|output| (output.status.code(), String::from_utf8(output.stdout).unwrap())).unwrap()
    };
    let (_, cut) = run(&["--since", "00:10"]);
    assert!(cut.contains("20 failed tests (pytest)") && cut.contains("15 more; --all lists them"), "{cut}");
    let (_, whole) = run(&["--until", "00:10", "--all"]);
    assert!(whole.contains("assert 8 == 0") && !whole.contains("test_10") && !whole.contains("--all"), "{whole}");
    assert_eq!(run(&["--since", "2026-01-22", "--until", "2026-01-21"]), (Some(2), String::new()));
}
