//! The excerpt of a log.

use crate::command_line::{folder, pipe, run};
use crate::support::{QUOTA, captured, inquire, path, redacted_report, steps};
use fastrand::Rng;
use whyfail::lang::Lang;
use whyfail::redact::Redaction;

fn excerpt(log: &str, most_lines: usize) -> String {
    inquire(log, None, most_lines, Redaction::Everything).1.text(Lang::En)
}

/// Lines of which no two are alike.
fn chatter(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| format!("reading {}\n", (0..8).map(|_| rng.char('g'..='z')).collect::<String>())).collect()
}

#[test]
fn it_fits_holds_the_first_finding_and_accounts_for_every_line() {
    for (name, log) in captured("failing").into_iter().chain(captured("healthy")) {
        for most_lines in [10, 25, 120] {
            let (report, excerpt) = inquire(&log, None, most_lines, Redaction::Nothing);
            let (text, file) = (excerpt.text(Lang::En), &excerpt.files[0]);
            assert!(text.lines().count() <= most_lines, "{name}\n{text}");
            let cause =
                report.findings.first().filter(|_| report.verdict.is_failure()).map(|first| first.evidence[0].line);
            assert!(cause.is_none_or(|cause| file.lines.iter().any(|line| line.number == cause)), "{name}\n{text}");

            let mut cleaned = String::new();
            whyfail::text::clean(log.as_bytes(), &mut cleaned);
            let original: Vec<_> = cleaned.lines().collect();
            let (mut passed, mut is_marked) = (0, false);
            for row in
                text.lines().filter(|row| !row.starts_with(['`', '='])).chain([&*format!("{}  ", original.len() + 1)])
            {
                let Some((Ok(number), shown)) =
                    row.trim_start().split_once("  ").map(|(at, shown)| (at.parse::<usize>(), shown))
                else {
                    is_marked = true;
                    continue;
                };
                assert_eq!(
                    is_marked,
                    original[passed..number - 1].iter().any(|line| !whyfail::text::Line::all_in(line).is_empty()),
                    "{name}:{number}\n{text}"
                );
                let is_original = |line: &&str| line.contains(shown.trim_matches('…')) || line.starts_with('{');
                assert!(original.get(number - 1).is_none_or(is_original), "{name}: {row}");
                (passed, is_marked) = (number, false);
            }
        }
    }
}

#[test]
fn a_long_log_keeps_its_command_versions_step_traceback_tests_tally_and_end() {
    let mut rng = Rng::with_seed(1);
    let frames: String =
        ('a'..='t').map(|name| format!("  File \"/srv/{name}.py\", line 3, in {name}\n    call_{name}()\n")).collect();
    let parts = [
        "Python 3.12.3\n".to_string(),
        "##[group]Run make check\n".into(),
        "$ pytest -x tests\n".into(),
        format!("Traceback (most recent call last):\n{frames}{QUOTA}\n"),
        "FAILED tests/test_cart.py::test_total\nFAILED tests/test_cart.py::test_tax\n".into(),
        "=========== 2 failed, 40 passed in 3.10s ===========\n".into(),
        "##[error]Process completed with exit code 1.\n".into(),
        "the last word\n".into(),
    ];
    let log: String = parts.iter().map(|part| chatter(&mut rng, 900) + part).collect();
    let text = excerpt(&log, 120);
    for line in parts.iter().flat_map(|part| part.lines()) {
        assert!(text.contains(&format!("  {line}\n")), "{line}\n{text}");
    }
}

#[test]
fn repeats_are_folded_and_a_diff_is_not() {
    let diff: String = (1..9).map(|number| format!("E     - {number}\n")).collect();
    let log =
        format!("{}{}E   AssertionError: lists differ\n{diff}", steps(0..500), "waiting for the lock\n".repeat(40));
    let text = excerpt(&log, 120);
    assert!(text.contains(" more like it]\n500  step 499") && text.matches("  step ").count() <= 3, "{text}");
    assert!(text.matches("waiting for the lock").count() <= 2 && text.matches("E     - ").count() == 8, "{text}");
}

#[test]
fn an_error_far_into_a_line_or_under_a_bar_is_what_shows() {
    for line in [format!("{} {QUOTA}", "and so on ".repeat(5000)), format!("{QUOTA}\r 50%|#####     | 5/10")] {
        assert!(excerpt(&format!("start\n{line}\n"), 120).contains(QUOTA));
    }
}

#[test]
fn it_stays_text() {
    let text = excerpt(&format!("```\n@team see https://example.org\x07 \u{202e}x \x1b]0;title\x07\n{QUOTA}"), 120);
    assert!(text.starts_with("````text\n") && text.ends_with("\n````\n") && text.contains("@team"), "{text}");
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{text:?}");
}

#[test]
fn its_placeholders_are_the_reports() {
    let log = format!("cd /home/agnes/x\n{}{QUOTA}: '/home/marta/run'\n", steps(0..200));
    let (evidence, text) = (redacted_report(&log).findings[0].evidence[0].text.clone(), excerpt(&log, 120));
    assert!(evidence.contains("USER-1") && text.contains(&evidence) && text.contains("cd /home/USER-2/x"), "{text}");
}

#[test]
fn pipes_archives_and_several_files_are_read_again() {
    let log = format!("{}{QUOTA}: '/home/marta/run'\n", steps(0..300));
    let folder = folder(&[("stdin", &log), ("other", "loading the data\n")]);
    let (from_file, piped) = (run(&folder, &["--excerpt", "stdin"]), pipe(&folder, &["--excerpt"], &log));
    assert!(from_file.out.contains("301  OSError") && !from_file.out.contains("marta"), "{}", from_file.out);
    assert_eq!((piped.out, piped.status), (from_file.out, 1));
    assert!(run(&folder, &["--excerpt=10", "--no-redact", "stdin"]).out.contains("marta"));
    assert_eq!(run(&folder, &["--excerpt=9", "stdin"]).status, 2);

    let both = run(&folder, &["--excerpt", "missing", "other", "stdin"]).out;
    assert!(both.contains("other: 1 of 1 lines; other logs left out: 1 <==\n1  loading the data\n==> stdin"), "{both}");
    for archive in ["job.log.gz", "logs.zip", "nested.tar.zst"] {
        let archive = path("tests/archives").join(archive);
        let report: serde_json::Value =
            serde_json::from_str(&run(&folder, &["--json", archive.to_str().unwrap()]).out).unwrap();
        let text = run(&folder, &["--excerpt", archive.to_str().unwrap()]).out;
        let cause = report["findings"][0]["evidence"][0]["text"].as_str().unwrap();
        assert!(text.contains(cause) && !text.contains("not read in full"), "{text}");
    }
}

#[test]
fn utf16_and_a_file_that_threads_share_give_the_excerpt_of_a_pipe() {
    let folder = folder(&[]);
    let short = format!("{}{QUOTA}\r\n", steps(0..300));
    let long = format!("{}{short}", format!("{}\n", "and so on ".repeat(2000)).repeat(900));
    let utf16: Vec<_> = format!("\u{feff}{short}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, log) in [(&utf16[..], &short), (long.as_bytes(), &long)] {
        std::fs::write(folder.path().join("stdin"), bytes).unwrap();
        let text = run(&folder, &["--excerpt", "stdin"]).out;
        assert!(text.contains(QUOTA) && text == pipe(&folder, &["--excerpt"], log).out, "{text}");
    }
}
