//! Comparing with a run that passed.

use crate::command_line::{folder, pipe, run};
use crate::support::{KB, QUOTA, inquire, report, report_of_files, steps};
use whyfail::baseline::Baseline;
use whyfail::redact::Redaction;
use whyfail::report::{Report, Standing};
use whyfail::text::Line;

fn against(passed: &str, log: &str) -> Report {
    inquire(log, Some(passed), 120, Redaction::Secrets).0
}

fn changes(passed: &str, log: &str) -> Vec<String> {
    against(passed, log).comparison().remove(0).lines.into_iter().map(|line| line.text).collect()
}

#[test]
fn what_differs_in_any_two_runs_is_not_new() {
    for (passed, line, is_new) in [
        ("Mar  9 10:00:01 node7 app[12]: took 0 ms", "Apr 11 09:12:44 gpu-b app[977]: took 31 ms", false),
        ("wrote /tmp/tmpab_cd/out.bin", "wrote /tmp/tmpzzqx/out.bin", false),
        ("commit deadbeef in /builds/amber/app", "commit 4f1c9e0 in /builds/basil/app", false),
        ("\x1b[32mall done\x1b[0m", "all done", false),
        (r#"{"log":"all done\n","time":"2026-03-09T10:00:01Z"}"#, "all done", false),
        ("Tests run: 12, Failures: 0", "Tests run: 12, Failures: 2", true),
        ("[INFO] cart", "[ERROR] cart", true),
        ("loading /etc/app/fast.toml", "loading /etc/app/slow.toml", true),
        ("正在加载模型", "正在加载数据", true),
    ] {
        let mut cleaned = String::new();
        whyfail::text::clean(line.as_bytes(), &mut cleaned);
        assert_eq!(Baseline::of_text(&KB, "a", passed.as_bytes()).lacks(&Line::all_in(&cleaned)), is_new, "{line}");
    }
}

#[test]
fn an_old_error_is_demoted_with_its_reason_and_a_new_line_rises() {
    let start = "ModuleNotFoundError: No module named 'apex'\nloading the data\n";
    let end = "##[error]Process completed with exit code 1.\n";
    let log = format!("{start}the ledger withdrew our lease\n{end}");
    assert_eq!(report(&log).findings[0].evidence[0].line, 1);

    let compared = against(&format!("{start}done\n"), &log);
    assert_eq!(compared.findings[0].evidence[0].line, 3);
    assert!(compared.findings[0].reason.starts_with("The run that passed did not print it."));
    let old = compared.findings.iter().find(|finding| finding.evidence[0].line == 1).unwrap();
    assert_eq!((old.role, old.reason.as_str()), (Standing::Warning, "The run that passed printed it too."));
}

#[test]
fn a_demoted_guess_is_not_hidden() {
    let guess = "ERROR: the ledger is out of step\n";
    let log = format!("{guess}\n\n\nloading the data\nERROR: the spool is out of paper\n");
    let is_listed = |report: Report| report.findings.iter().any(|finding| finding.evidence[0].line == 1);
    assert!(is_listed(report(&log)) && is_listed(against(guess, &log)));
}

#[test]
fn a_new_line_with_no_error_word_is_listed_however_early() {
    let log = format!("{}using the slow reader\n{}{QUOTA}\n", steps(0..3000), steps(3000..9000));
    let summary = against(&steps(0..10), &log).baseline.unwrap();
    assert_eq!(
        (summary.new_line_count, summary.new_lines.iter().map(|line| line.line).collect()),
        (2, vec![3001, 9002])
    );
}

#[test]
fn settings_that_differ_are_listed_and_noise_is_not() {
    let log = |[commit, image, driver, python, batch, host, threads, numpy, id]: [&str; 9]| {
        format!(
            "HEAD is now at {commit} Tidy\nUsing Docker executor with image python:{image} ...\nNCCL version {driver}\n\
             Python {python}\n$ python prepare.py\n$ python train.py --batch {batch}\nRunning on node: {host}\n\
             OMP_NUM_THREADS={threads}\nSuccessfully installed idna-3.7 numpy-{numpy}\n\
             SLURM_JOB_ID={id}\nOUT=/scratch/run-{id}\n$ cp a /tmp/x{id}\n$ tar cf 2026-03-{id}.tar out\n"
        )
    };
    let passed = log(["4f1c9e0", "3.11", "2.20.5", "3.11.9", "32", "gpu-01", "4", "1.26.4", "11"]);
    let failed = log(["9b27d31", "3.12", "2.21.5", "3.12.3", "64", "gpu-17", "8", "2.0.0", "12"]);
    assert_eq!(
        changes(&(passed.clone() + "Successfully installed twine-5.0\n"), &(failed + "NCCL_DEBUG=INFO\n")),
        [
            "Commit: 4f1c9e0 → 9b27d31",
            "Image python: 3.11 → 3.12",
            "Driver NCCL: 2.20.5 → 2.21.5",
            "Tool Python: 3.11.9 → 3.12.3",
            "Arguments python: train.py --batch 32 → train.py --batch 64",
            "Host: gpu-01 → gpu-17",
            "Variable NCCL_DEBUG: (not shown) → INFO",
            "Variable OMP_NUM_THREADS: 4 → 8",
            "Package numpy: 1.26.4 → 2.0.0",
        ]
    );
    assert_eq!(changes(&passed, &passed), [""; 0]);
}

fn crash_in(module: &str, installed: &str) -> String {
    format!(
        "Successfully installed {installed}\nTraceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n  \
         File \"/opt/venv/lib/python3.12/site-packages/{module}/x.py\", line 9, in load\nTypeError: load() missing 1 required positional argument\n"
    )
}

#[test]
fn a_changed_package_in_the_traceback_comes_first_with_its_pin() {
    let passed = "Successfully installed idna-3.6 PyYAML-5.4.1\n";
    let report = against(passed, &crash_in("yaml", "idna-3.7 PyYAML-6.0"));
    let listed: Vec<_> = report.changes.iter().map(|change| (change.name.as_str(), change.in_traceback)).collect();
    assert_eq!(listed, [("PyYAML", true), ("idna", false)]);
    assert!(
        report.findings[0].explanation.starts_with("The traceback runs through PyYAML, which went from 5.4.1 to 6.0")
    );
    assert_eq!(report.findings[0].workarounds[0].how, "python -m pip install PyYAML==5.4.1");

    let elsewhere = against(passed, &crash_in("toml", "idna-3.7 PyYAML-6.0"));
    assert!(!format!("{:?}", elsewhere.findings).contains("PyYAML"));
}

#[test]
fn a_name_that_an_installer_would_read_as_a_file_gets_no_pin() {
    let report = against("Successfully installed evil.whl-1.0\n", &crash_in("evil_whl", "evil.whl-2.0"));
    assert_eq!((report.changes[0].in_traceback, &report.changes[0].pin), (true, &None));
}

#[test]
fn every_ecosystem_finds_its_frame_and_pins_as_it_should() {
    let frames = [
        ("conda", "/envs/a/lib/python3.12/site-packages/yaml/x.py", "pyyaml", Some("conda install pyyaml=1.2")),
        ("composer", "#0 /app/vendor/acme/cart/src/Cart.php(3)", "acme/cart", None),
        (
            "crates",
            "at /.cargo/registry/src/index-6f/tokio-util-0.7.1/src/a.rs:3",
            "tokio-util",
            Some("cargo update tokio-util --precise 1.2"),
        ),
        (
            "gems",
            "from /usr/lib/ruby/gems/3.3.0/gems/rack-test-2.1.0/lib/a.rb:3",
            "rack-test",
            Some("gem install rack-test --version 1.2"),
        ),
        ("go", "/go/pkg/mod/acme/cart@v1.3.0/a.go:3", "acme/cart", Some("go mod edit -require=acme/cart@1.2")),
        ("maven", "at a.B.c(B.java:3) ~[cart-core-2.1.0.jar:2.1.0]", "cart-core", None),
        (
            "npm",
            "at f (/a/node_modules/b/node_modules/@acme/cart/x.js:3:1)",
            "@acme/cart",
            Some("npm install --save-exact @acme/cart@1.2"),
        ),
        (
            "pypi",
            r"C:\Python\Lib\site-packages\sklearn\base.py",
            "scikit-learn",
            Some("python -m pip install scikit-learn==1.2"),
        ),
    ];
    assert_eq!(frames.len(), KB.table("ecosystems").count());
    for (ecosystem, frame, name, pin) in frames {
        assert!(whyfail::baseline::packages_in(&KB, &[frame]).contains(&(ecosystem.into(), name.into())), "{frame}");
        assert_eq!(whyfail::baseline::pin_command(&KB, ecosystem, name, "1.2").as_deref(), pin);
    }
}

#[test]
fn only_two_runs_of_one_job_are_offered_for_comparison() {
    let start = "preparing the workspace\nloading the data\nbuilding the model\n";
    let (good, bad) = (format!("{start}{}", steps(0..9)), format!("{start}{QUOTA}"));
    let offered = |files: &[(&str, &str)]| report_of_files(files).comparable.map(|pair| pair.passed);
    assert_eq!(offered(&[("b", &bad), ("a", &good)]).as_deref(), Some("a"));
    assert_eq!(offered(&[("a", "kernel booted\nlink up\ndisk found\n"), ("b", &bad)]), None);
    assert_eq!(offered(&[("a", &bad), ("b", &bad)]), None);
    assert_eq!(offered(&[("rank0", &good), ("rank1", &bad)]), None);
}

#[test]
fn baselines_are_files_folders_or_a_pipe_and_add_up() {
    let log = format!("alpha\nbeta\ngamma\n{QUOTA}\n");
    let folder =
        folder(&[("runs/1", "alpha\n"), ("runs/2", "beta\n"), ("runs/3", &log), ("other", "gamma\n"), ("empty", "")]);
    let new_lines = |out: String| serde_json::from_str::<Report>(&out).unwrap().baseline.unwrap().new_line_count;
    assert_eq!(new_lines(run(&folder, &["--json", "--baseline", "runs", "runs/3"]).out), 2);
    assert_eq!(new_lines(run(&folder, &["--json", "--baseline", "runs", "--baseline", "other", "runs/3"]).out), 1);
    assert_eq!(new_lines(pipe(&folder, &["--json", "--baseline", "other"], &log).out), 3);
    assert_eq!(new_lines(pipe(&folder, &["--json", "--baseline", "-", "runs/3"], "alpha").out), 3);

    let partly = run(&folder, &["--baseline", "other", "--baseline", "missing", "runs/3"]);
    assert!(partly.status == 1 && partly.out.contains("The baseline missing was not read"), "{}", partly.out);
    for unusable in ["missing", "empty"] {
        let refused = run(&folder, &["--baseline", unusable, "runs/3"]);
        assert!(refused.status == 2 && refused.err.contains(unusable), "{}", refused.err);
    }
}

#[test]
fn past_the_limit_on_changes_the_report_says_how_many_more_there_are() {
    let variables = |value: &str| (0..230).map(|number| format!("OPTION{number}={value}\n")).collect::<String>();
    let report = against(&variables("off"), &variables("on"));
    assert_eq!(
        (report.changes.len(), &report.notices[..]),
        (200, &["30 further changes are not listed".to_string()][..])
    );
}
