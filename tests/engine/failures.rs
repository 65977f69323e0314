//! The lists of failed tests and compiler errors, and the commands that rerun the tests.

use crate::support::{json, path, report};
use serde::Deserialize;
use whyfail::report::{Failure, Failures};

#[derive(Deserialize)]
struct Cases {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    log: String,
    groups: Vec<Vec<String>>,
    rerun: Option<String>,
}

fn brief(failure: &Failure) -> String {
    let source = failure.source_file.iter().chain(&failure.source_line).cloned().collect::<Vec<_>>().join(":");
    format!(
        "{} | {} | {source} | {}",
        failure.line,
        failure.test.as_deref().unwrap_or("-"),
        failure.message.as_deref().unwrap_or("-")
    )
}

#[test]
fn each_tools_failures_are_listed_once_and_grouped() {
    let Cases { cases } = toml::from_str(&std::fs::read_to_string(path("tests/cases/failures.toml")).unwrap()).unwrap();
    let mut wrong = Vec::new();
    for case in cases {
        let stamped: String = case.log.lines().map(|line| format!("2026-01-21T10:00:00.1234567Z {line}\n")).collect();
        for log in [&case.log, &stamped] {
            let outline = |list: &Failures| {
                let groups: Vec<Vec<_>> = list.groups.iter().map(|group| group.iter().map(brief).collect()).collect();
                (groups, list.rerun.as_ref().map(|rerun| rerun.command.clone()))
            };
            let found: Vec<_> = report(log).failures.iter().map(outline).collect();
            wrong.extend(
                (found != [(case.groups.clone(), case.rerun.clone())]).then(|| format!("{log}{}\n", json(found))),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_name_that_a_program_would_misread_is_in_no_command() {
    let rerun =
        |name: &str| report(format!("FAILED {name} - assert 1\n")).failures[0].rerun.clone().map(|rerun| rerun.command);
    assert_eq!(rerun("t.py::test_$(id)").unwrap(), "pytest 't.py::test_$(id)'");
    assert_eq!(rerun("t.py::test_*").unwrap(), "pytest t.py");
    assert_eq!(rerun("--basetemp=t.py::test"), None);
}

#[test]
fn hundreds_of_failed_tests_are_all_listed_and_rerun_by_file() {
    let log: String = (0..300).map(|at| format!("FAILED t{}.py::test_{at} - assert {at} == 0\n", at % 2)).collect();
    let list = &report(log).failures[0];
    assert_eq!((list.groups.len(), list.groups[0].len()), (1, 300));
    assert_eq!(
        list.rerun.as_ref().map(|rerun| (rerun.command.as_str(), rerun.whole_files)),
        Some(("pytest t0.py t1.py", true))
    );
}
