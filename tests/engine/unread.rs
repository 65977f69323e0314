//! Logs that cannot be read, and files that are no logs.

use crate::command_line::{folder, run};
use crate::support::{QUOTA, path};
use serde_json::Value;
use tempfile::TempDir;

fn verdict(folder: &TempDir, paths: &[&str]) -> (String, i32) {
    let run = run(folder, &[&["--json"], paths].concat());
    (serde_json::from_str::<Value>(&run.out).unwrap()["verdict"].as_str().unwrap().into(), run.status)
}

fn locked() -> String {
    path("tests/archives/locked.zip").to_str().unwrap().into()
}

#[test]
fn what_is_no_log_counts_only_when_it_is_named_or_all_there_is() {
    let binary = "\x01\x02a".repeat(99);
    let folder = folder(&[("run/job.log", "hello"), ("run/model.pt", &binary), ("weights/model.pt", &binary)]);
    std::fs::create_dir(folder.path().join("run/empty")).unwrap();
    for paths in [&["run"][..], &["run", "weights"]] {
        assert_eq!(verdict(&folder, paths), ("clean".into(), 0), "{paths:?}");
    }
    for paths in [&["run/job.log", "run/model.pt"][..], &["run/job.log", "run/empty"], &["weights"], &["gone"]] {
        assert_eq!(verdict(&folder, paths), ("incomplete".into(), 2), "{paths:?}");
        assert_eq!(run(&folder, &[&["--each"], paths].concat()).status, 2, "{paths:?}");
    }
}

#[test]
fn a_log_in_a_format_that_cannot_be_opened_is_missed() {
    let folder = folder(&[("run/job.log", "hello"), ("run/old.log.lz4", &"\x04\x22\x4d\x18".repeat(9))]);
    assert_eq!(verdict(&folder, &["run"]), ("incomplete".into(), 2));
}

#[test]
fn every_form_says_so_unless_a_failure_is_found() {
    let folder = folder(&[("bad", QUOTA)]);
    assert!(run(&folder, &[&locked()]).out.starts_with("Not fully read: "));
    assert!(run(&folder, &["--markdown", &locked()]).out.starts_with("## Not fully read: "));
    assert_eq!(verdict(&folder, &[&locked(), "bad"]), ("failed".into(), 1));
}

#[test]
fn an_unreadable_job_is_neither_gone_nor_clean() {
    let folder = folder(&[("1.out", "hello"), ("2.out", "hello"), ("4.out", QUOTA)]);
    let each = |paths: &[&str]| {
        let run = run(&folder, &[&["--each", "--json", "1.out", "2.out", "2.err", "3.out"], paths].concat());
        (serde_json::from_str::<Value>(&run.out).unwrap(), run.status)
    };
    let (triage, status) = each(&[]);
    assert_eq!(triage["summary"], "2 of 3 jobs could not be read in full; what was read shows no failure");
    assert_eq!((&triage["causes"][0]["verdict"], status), (&"incomplete".into(), 2));
    let (triage, status) = each(&["4.out"]);
    assert_eq!(triage["summary"], "1 of 4 jobs failed, for one cause; 2 more could not be read in full");
    assert_eq!((&triage["causes"][0]["verdict"], status), (&"failed".into(), 1));
}

#[cfg(unix)]
#[test]
fn linked_folders_are_read_once_and_by_their_own_names() {
    let folder = folder(&[("run7/job.log", QUOTA), ("logs/session_9/raylet.out", "hello"), ("unrelated", "Killed")]);
    let links =
        [("../run7", "logs/latest"), ("../run7/job.log", "logs/z"), ("session_9", "logs/current"), ("..", "logs/up")];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let report: Value = serde_json::from_str(&run(&folder, &["--json", "logs", "logs/current"]).out).unwrap();
    let names: Vec<_> = report["files"].as_array().unwrap().iter().map(|file| &file["name"]).collect();
    assert_eq!(names, ["logs/latest/job.log", "logs/session_9/raylet.out", "logs/up"]);

    std::fs::remove_dir_all(folder.path().join("run7")).unwrap();
    assert_eq!(verdict(&folder, &["logs"]), ("incomplete".into(), 2));
}
