//! Compression and archives, told by content.

use crate::support::{KB, QUOTA, outline, path, steps};
use flate2::{Compression, write::GzEncoder};
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use whyfail::diagnose::diagnose;
use whyfail::lang::Lang;
use whyfail::report::{Report, Verdict};
use whyfail::scan::Scanner;
use whyfail::source::{Member, Unshrinking, walk_file, walk_stream};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path("tests/archives").join(name)).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn report(bytes: &[u8], seekable: bool) -> Report {
    let mut scans = Vec::new();
    let mut visit = |name: &str, member: Member| {
        scans.push(Scanner::new(&KB).scan_member(name, member));
        ControlFlow::Continue(())
    };
    if seekable {
        walk_file("in", &mut Cursor::new(bytes), &mut visit)
    } else {
        walk_stream("in", &mut &*bytes, &mut visit)
    }
    diagnose(&KB, &scans, Lang::En)
}

#[test]
fn every_format_opens_from_a_file_and_from_a_pipe() {
    for (name, member) in [
        ("job.log.gz", "in"),
        ("job.log.zst", "in"),
        ("job.log.xz", "in"),
        ("job.log.bz2", "in"),
        ("logs.zip", "in/logs/job.log"),
        ("logs.tar.gz", "in/logs/job.log"),
        ("nested.tar.zst", "in/logs.zip/logs/job.log"),
    ] {
        for report in [true, false].map(|seekable| report(&fixture(name), seekable)) {
            assert_eq!(
                (outline(&report).as_str(), report.findings[0].evidence[0].file.as_str()),
                ("failed: cause disk 201", member)
            );
            let skipped: Vec<_> =
                report.notices.iter().map(|notice| notice.contains("core.bin was skipped: it is binary")).collect();
            assert_eq!(skipped, if member == "in" { vec![] } else { vec![true] }, "{name}");
        }
    }
}

#[test]
fn what_is_readable_of_a_truncated_file_is_diagnosed() {
    let (zip, long) = (fixture("logs.zip"), gzip(format!("{QUOTA}\n{}", steps(0..50_000)).as_bytes()));
    for cut in [&zip[..zip.len() - 260], &long[..long.len() / 2], &long[..200]] {
        let report = report(cut, true);
        assert_eq!(report.findings[0].evidence[0].text, QUOTA);
        assert!(
            report.notices.iter().any(|notice| notice.contains("cut short") || notice.starts_with("Only the first"))
        );
    }
}

/// The bytes of a compressed file, and why they end early.
fn unpack(mut bytes: &[u8]) -> (Vec<u8>, Option<String>) {
    let (mut text, mut problem) = (Vec::new(), None);
    walk_stream("in", &mut bytes, &mut |_, member| {
        problem = member.unwrap().read_to_end(&mut text).err().map(|error| error.to_string());
        ControlFlow::Continue(())
    });
    (text, problem)
}

#[test]
fn a_cut_off_file_gives_what_its_own_tool_recovers() {
    let line = |step| {
        format!("step {step} of a run that goes on and on, and prints the same long line at every one of its steps\n")
    };
    let whole: String = (1..=6000).map(line).collect();
    for row in String::from_utf8(fixture("recovered.txt")).unwrap().lines() {
        let [name, cut, recovered] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (text, problem) = unpack(&fixture(name)[..cut.parse().unwrap()]);
        assert!(whole.as_bytes().starts_with(&text), "{row}");
        assert!(text.len() >= recovered.parse().unwrap(), "{row}: {}", text.len());
        assert_eq!(problem.as_deref(), Some("it is cut short"), "{row}");
    }
}

#[test]
fn the_last_symbol_of_a_cut_off_xz_file_is_seldom_guessed_wrong() {
    const LONGEST_SYMBOL: usize = 273;
    let packed = fixture("long.log.xz");
    let (whole, mut wrong) = (unpack(&packed).0, 0);
    for cut in 700..1300 {
        let text = unpack(&packed[..cut]).0;
        assert!(whole.starts_with(&text[..text.len() - LONGEST_SYMBOL]), "{cut}");
        wrong += usize::from(!whole.starts_with(&text));
    }
    assert!(wrong <= 3, "{wrong} of 600");
}

#[test]
fn zeros_after_and_between_frames_are_padding() {
    for name in ["job.log.gz", "job.log.bz2", "job.log.xz", "job.log.zst"] {
        let (packed, text) = (fixture(name), unpack(&fixture(name)).0);
        for zeros in [1, 3, 512, 300_000].map(|count| vec![0; count]) {
            assert!(unpack(&[&packed[..], &zeros, &packed, &zeros].concat()) == (text.repeat(2), None), "{name}");
        }
        let problem = Some("it is damaged".into());
        assert!(unpack(&[&packed, QUOTA.as_bytes()].concat()) == (text, problem), "{name}");
    }
}

#[test]
fn damage_inside_a_file_is_noticed() {
    for name in ["job.log.gz", "job.log.bz2", "long.log.xz", "long.log.zst"] {
        let mut packed = fixture(name);
        let middle = packed.len() / 3;
        packed[middle] ^= 1;
        assert!(unpack(&packed).1.is_some(), "{name}");
    }
}

#[test]
fn joined_archives_are_read_whole() {
    let (healthy, failing) = (fixture("upload.tar"), fixture("job.tar"));
    for joined in [
        [&healthy[..], &failing].concat(),
        [&healthy[..], &[0; 7], &failing].concat(),
        [gzip(&healthy), gzip(&failing)].concat(),
    ] {
        let report = report(&joined, true);
        assert_eq!(
            (outline(&report).as_str(), report.files.len(), report.notices.len()),
            ("failed: cause disk 201", 2, 0)
        );
    }
    for seekable in [true, false] {
        let report = report(&[fixture("logs.zip"), fixture("locked.zip")].concat(), seekable);
        assert_eq!((report.verdict, report.files.len()), (Verdict::Failed, 5));
    }
}

#[test]
fn two_members_of_one_name_are_both_read() {
    let report = report(&fixture("twice.zip"), true);
    assert_eq!((report.verdict, report.files.len()), (Verdict::Failed, 2));
}

#[test]
fn a_tar_that_is_cut_anywhere_is_not_clean() {
    let tar = fixture("upload.tar");
    let between_members = (tar.iter().rposition(|byte| *byte != 0).unwrap() + 1).next_multiple_of(512);
    for cut in [300, 512, 2000, between_members - 1, between_members] {
        let report = report(&tar[..cut], true);
        assert_eq!(report.verdict, Verdict::Incomplete, "{cut}");
        assert_eq!(report.notices.last().unwrap(), "the rest of in was skipped: it is cut short");
    }
    assert_eq!(report(&tar[..2000], true).files[0].problem.as_deref(), Some("it is cut short"));
    assert_eq!(report(&tar, true).verdict, Verdict::Clean);
}

#[test]
fn an_encrypted_member_is_not_clean() {
    for report in [true, false].map(|seekable| report(&fixture("locked.zip"), seekable)) {
        assert_eq!(report.verdict, Verdict::Incomplete);
        assert_eq!(report.summary, "What was read shows no failure, but in/logs/job.log was not read in full");
        assert_eq!(report.notices, ["in/logs/job.log was skipped: it is encrypted"]);
    }
}

#[test]
fn a_file_may_grow_while_it_is_read_but_not_shrink() {
    let log = steps(0..100);
    let problem = |length_when_listed| {
        Scanner::new(&KB).scan("in", &mut Unshrinking::new(Cursor::new(&log), length_when_listed)).problem
    };
    assert_eq!(problem(log.len() as u64 + 1).as_deref(), Some("it shrank while it was being read"));
    assert_eq!((problem(log.len() as u64), problem(10)), (None, None));
}

#[test]
fn nesting_has_a_stated_limit() {
    let nested = |layers| (0..layers).fold(QUOTA.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    assert_eq!(outline(&report(&nested(8), true)), "failed: cause disk 1");
    assert_eq!(report(&nested(9), true).notices, ["in was skipped: it is packed more than 8 layers deep"]);
}

#[test]
fn a_bomb_is_stopped_and_named() {
    let bomb = gzip(&gzip(&vec![0; 1 << 24]).repeat(1000));
    let mut outcome = None;
    walk_stream("in", &mut bomb.as_slice(), &mut |_, member| {
        outcome = Some(std::io::copy(member.unwrap(), &mut std::io::sink()));
        ControlFlow::Continue(())
    });
    assert!(outcome.unwrap().unwrap_err().to_string().contains("over 500 times its size"));
}
