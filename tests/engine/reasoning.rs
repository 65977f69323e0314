//! Cause against wrapper, consequence, survived error and harmless line.

use crate::support::{QUOTA, advice, check, outline, report, report_of_files, steps};
use whyfail::report::Standing;

const MISSING: &str = "FileNotFoundError: [Errno 2] No such file or directory: 'labels.csv'";
const KILLED: &str = "run.sh: line 9: 4121 Killed                  python train.py\n";
const STEP_FAILED: &str = "##[error]Process completed with exit code 1.";
const TIMEOUT: &str = "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600012 milliseconds before timing out.";

/// Four lines, the exception last.
fn traceback(exception: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"/srv/job/train.py\", line 31, in main\n  \
         File \"/opt/venv/lib/python3.12/site-packages/lib/io.py\", line 8, in save\n{exception}\n"
    )
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn oom_record(time: &str, pid: u32) -> String {
    format!(
        "{time} node3 kernel: Out of memory: Killed process {pid} (python) total-vm:9000kB, anon-rss:8388608kB, file-rss:0kB, shmem-rss:0kB\n"
    )
}

#[test]
fn a_wrapper_is_a_consequence_and_alone_is_no_answer() {
    let make = "make: *** [Makefile:4: all] Error 1\n";
    check(&(traceback(QUOTA) + make), "failed: cause disk 4, consequence");
    let alone = check(make, "unexplained: suspect");
    assert!(alone.findings[0].reason.contains("something else failed"));
}

#[test]
fn the_root_of_a_python_chain_wins_and_points_at_the_users_frame() {
    let link = "\nThe above exception was the direct cause of the following exception:\n\n";
    let report = check(
        &(traceback(MISSING) + link + &traceback("ValueError: could not build the data set")),
        "failed: cause not-found 4",
    );
    let frame = report.findings[0].location.as_ref().unwrap();
    assert_eq!((frame.file.as_str(), frame.line), ("/srv/job/train.py", 31));
}

#[test]
fn an_exception_that_was_being_handled_as_control_flow_is_not_the_root() {
    let link = "\nDuring handling of the above exception, another exception occurred:\n\n";
    check(
        &(traceback("KeyError: 'cache'") + link + &traceback("ZeroDivisionError: division by zero")),
        "failed: cause program-bug 11",
    );
}

#[test]
fn the_exception_that_ended_node_beats_one_that_it_only_printed() {
    const BUG: &str = "TypeError: Cannot read properties of null (reading 'id')";
    const NO_FILE: &str = "Error: ENOENT: no such file or directory, open 'cart.json'";
    let thrown = |error: &str| format!("{error}\n    at load (/srv/shop/cart.js:4:11) {{\n  code: 7\n}}\n");
    let fatal = |error: &str| thrown(error) + "\nNode.js v20.20.2\n";
    let first_line = |log: String| report(log).findings[0].evidence[0].line;
    assert_eq!(first_line(thrown(BUG) + &fatal("Error: Ledger out of balance")), 5);
    assert_eq!(first_line(thrown(NO_FILE) + &fatal("Error: Cannot find module 'ledger'")), 5);
    // Without Node's last word, either may have been fatal.
    assert_eq!(first_line(thrown(BUG) + &thrown("Error: Ledger out of balance")), 1);
    // The missing file may be why the value is null, and a child's crash why its parent threw.
    assert_eq!(first_line(thrown(NO_FILE) + &fatal(BUG)), 1);
    assert_eq!(first_line(traceback("KeyError: 'id'") + &fatal("Error: Ledger out of balance")), 4);
}

#[test]
fn the_innermost_jvm_cause_wins() {
    let log = "Exception in thread \"main\" java.lang.IllegalStateException: no pool\n\tat com.acme.Main.main(Main.java:9)\n\
               Caused by: java.lang.NullPointerException\n\tat java.base/java.util.Objects.requireNonNull(Objects.java:208)\n\
               \tat com.acme.Pool.open(Pool.java:41)\n\t... 1 more\n";
    assert_eq!(check(log, "failed: cause program-bug 3").findings[0].location.as_ref().unwrap().line, 41);
}

#[test]
fn a_notebook_traceback_quotes_code_that_did_not_fail() {
    let log = "KeyError                                  Traceback (most recent call last)\nCell In[4], line 2\n      \
               1 note = 'No space left on device'\n----> 2 row['age']\n\nKeyError: 'age'\n";
    assert_eq!(outline(&check(log, "failed")), "failed: cause program-bug 6");
}

#[test]
fn quoted_code_and_echoed_commands_are_not_errors() {
    check("+ grep 'No space left on device' old.log\n", "clean");
    let log = "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    note('No space left on device', n / 0)\nZeroDivisionError: division by zero\n";
    assert_eq!(outline(&check(log, "failed")), "failed: cause program-bug 4");
}

#[test]
fn the_messages_in_a_minified_source_line_did_not_happen() {
    let bundle = "function f(a){if(a){return 1}};".repeat(40) + "var s={11:'Segmentation fault (core dumped)'};";
    check(&format!("Starting\n{bundle}\n"), "clean");
    check(&format!("Starting\n{} Segmentation fault (core dumped)\n", "a ".repeat(600)), "failed: cause crash 2");
}

#[test]
fn clean_up_noise_is_not_the_cause() {
    let noise = format!(
        "Exception ignored in: <function Pool.__del__ at 0x7f>\n{}",
        traceback("AttributeError: 'Pool' object has no attribute 'size'")
    );
    check(&noise, "clean: warning");
    check(&(noise + &traceback(MISSING)), "failed: cause not-found 9");
}

#[test]
fn the_rank_that_failed_beats_hundreds_that_timed_out_earlier_in_the_file() {
    let timeouts: String =
        (0..300).filter(|rank| *rank != 7).map(|rank| format!("[rank{rank}]: {TIMEOUT}\n")).collect();
    let report = check(
        &(timeouts + &prefixed("[rank7]: ", &traceback(MISSING))),
        "failed: cause not-found 303, consequence collective 1",
    );
    assert_eq!((report.findings.len(), report.findings[0].rank), (2, Some(7)));
    assert_eq!((report.findings[1].count, report.findings[1].ranks.len()), (299, 299));
}

#[test]
fn among_ranks_with_the_same_error_the_clock_names_the_first() {
    let line = |rank, second| format!("2025-03-09 10:00:{second} gpu-0{rank}: [rank{rank}]: {QUOTA}\n");
    let top = &check(&(line(1, 31) + &line(2, 12) + &line(3, 40)), "failed: cause disk 2").findings[0];
    assert_eq!((top.rank, top.host.as_deref(), top.count), (Some(2), Some("gpu-02"), 3));
}

#[test]
fn interleaved_tracebacks_keep_their_own_frames() {
    let a = prefixed("[rank0]: ", &traceback(QUOTA));
    let b = prefixed(
        "[rank1]: ",
        &traceback("ConnectionResetError: [Errno 104] Connection reset by peer").replace("train.py", "other.py"),
    );
    let log: String = a.lines().zip(b.lines()).map(|(a, b)| format!("{a}\n{b}\n")).collect();
    assert_eq!(check(&log, "failed: cause disk 7").findings[0].location.as_ref().unwrap().file, "/srv/job/train.py");
}

#[test]
fn the_first_compiler_error_wins_however_long_the_cascade() {
    let cascade: String = (1..500).map(|line| format!("a.c:{line}:5: error: expected ';' before 'int'\n")).collect();
    assert_eq!(check(&cascade, "failed: cause build 1").findings[0].count, 499);
}

#[test]
fn a_specific_rule_beats_a_general_one_on_the_same_line() {
    let report = check(
        "Error: ENOSPC: System limit for number of file watchers reached, watch '/app'\n",
        "failed: cause os-limit 1",
    );
    assert_eq!(report.findings.len(), 1);
}

#[test]
fn a_job_that_recovered_is_not_failed() {
    let hiccup = format!("{}ERROR upload: Connection refused, retrying in 5s\n{}", steps(0..5), steps(5..20));
    check(&(hiccup.clone() + "Training completed\n"), "clean: warning network 6");
    check(&(hiccup + &traceback(MISSING)), "failed: cause not-found 25, warning network 6");
}

#[test]
fn a_script_that_prints_done_after_a_crash_has_still_failed() {
    check(&(traceback(MISSING) + "All done.\n"), "failed: cause not-found 4");
}

#[test]
fn what_trips_over_a_killed_program_is_not_the_cause() {
    check(
        &format!("{KILLED}mv: cannot stat 'model.pt': No such file or directory\n"),
        "unexplained: suspect host-memory 1",
    );
}

#[test]
fn independent_failures_are_both_causes() {
    let report = report_of_files(&[
        ("a.log", &traceback(QUOTA)),
        ("b.log", &traceback("ModuleNotFoundError: No module named 'cv2'")),
    ]);
    assert_eq!(report.findings.iter().filter(|finding| finding.role == Standing::Cause).count(), 2);
}

#[test]
fn a_bare_kill_names_the_candidates_and_the_command_that_decides() {
    let report = check(&format!("SLURM_JOB_ID=48213\n{KILLED}"), "unexplained: suspect host-memory 2");
    assert!(report.findings[0].candidates.len() > 2);
    assert!(advice(&report).contains("sacct -j 48213"));
}

#[test]
fn a_kill_and_the_kernels_record_of_it_make_one_finding() {
    let kernel = oom_record("Mar  9 09:00:00", 77) + &oom_record("Mar  9 10:00:01", 4121);
    let report = report_of_files(&[("job.out", KILLED), ("kern.log", &kernel)]);
    assert_eq!(outline(&report), "failed: cause host-memory 2");
    assert!(report.findings[0].evidence.iter().any(|line| line.file == "job.out"));
}

#[test]
fn records_of_another_process_or_day_are_not_joined() {
    for (job, record, why) in [
        (KILLED.to_string(), oom_record("Mar  9 10:00:01", 77), "another process"),
        ("2025-03-12 10:00:00 loading\nKilled\n".into(), oom_record("Mar  9 10:00:01", 77), "another day"),
    ] {
        let report = report_of_files(&[("job.out", &job), ("kern.log", &record)]);
        assert!(outline(&report).starts_with("unexplained: suspect host-memory"), "{}", outline(&report));
        assert!(report.findings[1].reason.contains(why));
    }
}

#[test]
fn an_unknown_exception_is_a_suspect_with_a_scrubbed_phrase() {
    let report =
        check(&traceback("SpoolInsideOut: reel 17 of /home/kim/reels is wound backwards"), "unexplained: suspect - 4");
    assert_eq!(report.findings[0].search.as_deref(), Some("SpoolInsideOut: reel of is wound backwards"));
}

#[test]
fn a_traceback_that_is_cut_off_is_still_a_failure() {
    let log = format!(
        "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n{}",
        "a line of other output\n".repeat(200)
    );
    check(&log, "unexplained: suspect - 1");
}

#[test]
fn a_standard_exception_is_a_bug_only_with_its_traceback() {
    check("ValueError: the reel count must be even\n", "unexplained: suspect program-bug 1");
    check(&traceback("ValueError: the reel count must be even"), "failed: cause program-bug 4");
}

#[test]
fn a_log_that_stops_names_the_step_the_time_and_the_first_silent_rank() {
    let line = |rank: usize, step: usize| format!("2025-03-09 10:00:0{step} [rank{rank}]: step {step}/900 loss 1.2\n");
    let log: String = (1..6)
        .flat_map(|step| (0..4).filter(move |rank| *rank != 2 || step < 4).map(move |rank| line(rank, step)))
        .collect();
    let report = check(&log, "unexplained: suspect - 11");
    assert_eq!(report.findings[0].rank, Some(2));
    for said in ["step 5/900", "10:00:05", "Rank 2 fell silent first, after step 3", "sacct", "py-spy dump", "stderr"] {
        assert!(advice(&report).contains(said), "{said}");
    }
}

#[test]
fn steps_without_a_total_are_flagged_but_not_called_a_failure() {
    assert!(check(&steps(0..9), "clean: warning - 9").summary.contains("stops at step 8"));
    assert!(check(&(steps(0..9) + "Training completed\n"), "clean").findings.is_empty());
}

#[test]
fn the_basics_need_no_rule_for_the_program() {
    for (line, expected) in [
        ("spoold: accept: Too many open files", "failed: cause os-limit 1"),
        ("spoold: bind: Address already in use", "failed: cause port-in-use 1"),
        ("run.sh: line 2: 71 Segmentation fault      (core dumped) ./spoold", "failed: cause crash 1"),
        ("spoold: HTTP 429 Too Many Requests", "failed: cause rate-limit 1"),
        ("spoold: rpc error: code = Unauthenticated desc = no token", "failed: cause auth 1"),
    ] {
        check(line, expected);
    }
}

#[test]
fn an_older_notebook_traceback_is_read_without_its_indentation() {
    let log = "OutOfMemoryError Traceback (most recent call last)\n/opt/lib/net.py in forward(self, x)\n\
               41 # No space left on device\n---> 42 return self.fc(x)\n43\n\nShardMismatch: rows differ\n";
    assert_eq!(outline(&check(log, "unexplained")), "unexplained: suspect - 7");
}

#[test]
fn source_lines_stay_quoted_when_a_paste_loses_their_indentation() {
    let log = "Traceback (most recent call last):\nFile \"/srv/job/train.py\", line 31, in main\n\
               note('Disk quota exceeded', row['age'])\nKeyError: 'age'\n";
    assert_eq!(outline(&check(log, "failed")), "failed: cause program-bug 4");
}

#[test]
fn an_exception_that_only_leads_up_to_another_yields_to_it() {
    let inner = format!("\n    File \"/srv/job/model.py\", line 7, in call  *\n        load()\n\n    {MISSING}\n");
    check(&(traceback("TypeError: in user code:") + &inner), "failed: cause not-found 9");
}

#[test]
fn a_source_line_as_wide_as_a_terminal_does_not_swallow_the_exception() {
    let source = format!("    {:<75})\n", "train(model, data");
    let log = traceback("").trim_end().to_string() + "\n" + &source + "ZeroDivisionError: division by zero\n";
    check(&log, "failed: cause program-bug 5");
}

#[test]
fn an_exception_without_its_traceback_is_no_passing_remark() {
    let dump = "attr {\n  key: \"f\"\n}\n".repeat(60);
    check(&format!("NameError: name 'rows' is not defined\n{dump}"), "failed: cause program-bug 1");
    check(&format!("ValueError: 'none' is not a mode\n{dump}"), "unexplained: suspect program-bug 1");
}

#[test]
fn an_error_that_a_passing_test_provoked_does_not_explain_another_tests_failure() {
    let provoked = "open /srv/out.bin: no space left on device";
    let runs = [
        ("=== RUN   TestFull", "--- PASS: TestFull (0.00s)", "=== RUN   TestSum\n--- FAIL: TestSum (0.00s)"),
        (
            "[INFO] Running com.acme.FullTest",
            "[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in com.acme.FullTest",
            "[INFO] Running com.acme.SumTest\n[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n\
             org.opentest4j.AssertionFailedError: expected: <3> but was: <4>",
        ),
        (
            "test_full (t.Disk.test_full) ... ",
            "ok",
            "test_sum (t.Disk.test_sum) ... FAIL\n\nFAIL: test_sum (t.Disk.test_sum)\nFAILED (failures=1)",
        ),
        (
            "PASS src/full.test.js\n  console.error",
            "",
            "FAIL src/sum.test.js\nTests:       1 failed, 1 passed, 2 total",
        ),
    ];
    for (start, pass, failure) in runs {
        let report = check(&format!("{start}\n    {provoked}\n{pass}\n{failure}\n"), "failed: cause test-failure");
        assert!(report.findings.iter().any(|finding| finding.reason.contains("that test passed")), "{start}");
    }
    let own = format!(
        "=== RUN   TestFull\n    {provoked}\n--- FAIL: TestFull (0.00s)\n=== RUN   TestSum\n--- PASS: TestSum (0.00s)\n"
    );
    check(&own, "failed: cause disk 2");
}

#[test]
fn a_wrapper_alone_shows_what_was_said_before_it() {
    let log = "winding\nreel 1\nreel 2\nthe spool is inside out\n\nmake: *** [Makefile:4: all] Error 1\n";
    let lines: Vec<_> = check(log, "unexplained: suspect").findings[0].evidence.iter().map(|one| one.line).collect();
    assert_eq!(lines, [6, 2, 3, 4]);
}

#[test]
fn a_start_up_error_does_not_explain_a_crash_after_the_first_steps() {
    let start_up = "Lmod has detected the following error: The following module(s) are unknown: \"gcc/9\"\n";
    let crash = traceback("ZeroDivisionError: division by zero");
    check(&format!("{start_up}step 1/900 loss 2.1\n{crash}"), "failed: cause program-bug 6");
}

#[test]
fn only_a_ci_step_that_failed_or_followed_a_failure_explains_the_job() {
    let step = |command: &str, output: &str| format!("##[group]Run {command}\n##[endgroup]\n{output}\n");
    let full = traceback(QUOTA);
    let passed = step("./warm-cache", &full) + &step("./check", &format!("{}{STEP_FAILED}", traceback(MISSING)));
    let report = check(&passed, "failed: cause not-found");
    assert!(report.findings.iter().any(|finding| finding.reason.contains("that step passed")));

    let logs_printed_afterwards = step("./check", STEP_FAILED) + &step("cat server.log", &full) + "Post job cleanup.\n";
    check(&logs_printed_afterwards, "failed: cause disk");
    let tidying = format!("{}Post job cleanup.\n{full}Cleaning up orphan processes\n", step("./check", STEP_FAILED));
    check(&tidying, "unexplained");
    check(&tidying.replace("Cleaning up orphan processes", ""), "unexplained");
    let container = step("acme/action@v2", "##[command]/usr/bin/docker run --name c4f1 acme/action\n");
    check(&format!("{container}{full}Post job cleanup.\n"), "failed: cause disk");
}

#[test]
fn a_standard_message_long_before_an_unknown_error_settles_nothing() {
    let output: String = (0..80).map(|item| format!("copying item{}\n", item * item)).collect();
    check(
        &format!("chmod: x: No such file or directory\n{output}ERROR: the reel has no label\n{STEP_FAILED}\n"),
        "unexplained: suspect - 82",
    );
    // Tests go on after one has failed.
    check(&format!("E   {MISSING}\n{output}ERROR tests/test_reel.py\n{STEP_FAILED}\n"), "failed: cause not-found 1");
}

#[test]
fn a_standard_message_explains_an_exit_only_from_nearby() {
    let log = |lines: usize| {
        let output: String = (0..lines).map(|item| format!("copying item{}\n", item * item)).collect();
        format!("grep: x: No such file or directory\n{output}{STEP_FAILED}\n")
    };
    check(&log(100), "failed: cause not-found 1");
    check(&log(400), "unexplained: suspect not-found 1");
}

#[test]
fn an_annotation_does_not_fail_its_step() {
    let step = "##[group]Run tsc || true\n##[error]cart.ts(1,8): error TS2304: Cannot find name 'total'.\n";
    check(&format!("{step}##[group]Run ./deploy\nPost job cleanup.\n"), "clean");
    check(&format!("{step}{STEP_FAILED}\nPost job cleanup.\n"), "failed: cause build 2");
}

#[test]
fn an_ignored_task_does_not_explain_a_later_one() {
    let task = |stderr: &str| format!("fatal: [web1]: FAILED! => {{\"rc\": 1, \"stderr\": \"{stderr}\"}}\n");
    let (first, second) =
        (task("ModuleNotFoundError: No module named 'shop'"), task("cat: x: No such file or directory"));
    check(&format!("{first}...ignoring\n{second}"), "failed: cause not-found 3");
    check(&format!("{first}{second}"), "failed: cause missing-dependency 1");
}

#[test]
fn the_script_that_a_runner_echoes_did_not_happen() {
    let message = "fail 'No space left on device'";
    check(
        &format!("##[group]Run ./check\n{message}\nshell: /usr/bin/bash -e {{0}}\n{STEP_FAILED}\n"),
        "unexplained: suspect - 4",
    );
    // A group that the job opened itself holds real output.
    check(&format!("##[group]Run the checks\n{message}\n##[endgroup]\n{STEP_FAILED}\n"), "failed: cause disk 2");
}

#[test]
fn a_passed_build_step_is_known_among_many() {
    let done = |steps: std::ops::Range<u32>| steps.map(|step| format!("#{step} DONE 0.{step}s\n")).collect::<String>();
    let noisy = prefixed("#9 1.250 ", &traceback(QUOTA));
    check(&format!("{}{noisy}{}", done(1..9), done(9..30)), "clean");
    check(&format!("{}{noisy}{}", done(1..9), done(10..30)), "failed: cause disk");
}

#[test]
fn of_runs_that_share_a_file_the_last_is_diagnosed() {
    let (greeting, earlier, later) = ("Loading the cluster profile\n", traceback(QUOTA), traceback("KeyError: 'lr'"));
    check(&format!("{greeting}{earlier}{greeting}{later}"), "failed: cause program-bug 10");
    check(&format!("{greeting}{greeting}{earlier}{later}"), "failed: cause disk 6");

    let (earlier, later) = (earlier.replace("in main", "in <module>"), later.replace("in main", "in <module>"));
    check(&format!("{earlier}{later}"), "failed: cause program-bug 8");
    check(&format!("{earlier}{}", later.replace("train.py", "plot.py")), "failed: cause disk 4");
    check(&format!("{earlier}{later}srun: error: node3: tasks 0-1: Exited with exit code 1\n"), "failed: cause disk 4");
}

#[test]
fn a_wrapper_does_not_hide_the_error_in_its_own_traceback() {
    let error = traceback("ValueError: not enough values to unpack (expected 2, got 1)");
    check(&format!("Scheduler hit an exception: {error}"), "failed: cause program-bug 4");
}

#[test]
fn a_crash_after_clean_up_noise_is_still_a_crash() {
    let noise = format!("Exception ignored in: <function Pool.__del__ at 0x7f2e>\n{}", traceback("KeyError: 'pool'"));
    check(&format!("{noise}[1]    3100 segmentation fault (core dumped)  python train.py\n"), "failed: cause crash 6");
}

#[test]
fn a_warning_explains_a_later_bug_but_not_a_failure_of_another_kind() {
    let warning = "WARNING 07-16 22:59:22 /lib/libc.so.6: version `GLIBC_2.32' not found (required by ops.so)\n";
    check(
        &format!("{warning}{}", traceback("NameError: name 'ops' is not defined")),
        "failed: cause version-conflict 1",
    );
    check(&format!("{warning}{}", traceback(QUOTA)), "failed: cause disk 5");
}

#[test]
fn what_a_test_logged_counts_only_when_that_test_failed() {
    let run = |failed: &str| {
        format!(
            "stderr | cart.test.ts > cart > saves\nError: ENOSPC: no space left on device, write\n    at save (/srv/cart.ts:3:9)\n\n \
             FAIL  cart.test.ts > cart > {failed}\nAssertionError: expected 3 to be 4\n\n Test Files  1 failed (1)\n"
        )
    };
    check(&run("adds totals"), "failed: cause test-failure");
    check(&run("saves"), "failed: cause disk");
    let jest = "  console.error\n    TypeError: Cannot read properties of undefined (reading 'id')\n        at find (/srv/cart.js:1:50)\n\n\
                FAIL ./cart.test.js\n    expect(received).toBe(expected)\nTests:       1 failed, 1 passed, 2 total\n";
    check(jest, "failed: cause test-failure");
}

#[test]
fn a_success_does_not_clear_the_error_that_ended_a_ci_job() {
    let coverage =
        "Jest: \"global\" coverage threshold for lines (80%) not met: 41%\nTests:       12 passed, 12 total\n";
    check(&format!("{coverage}{STEP_FAILED}\n"), "failed: cause test-failure 1");
    let format = "[warn] Code style issues found in the above file. Run Prettier with --write to fix.\n";
    check(&format!("{format}{STEP_FAILED}\nadded 212 packages in 3s\n"), "failed: cause test-failure 1");
}

#[test]
fn an_errno_text_in_a_python_warning_is_no_cause() {
    let warning = "/opt/venv/lib/cache.py:75: CacheWarning: not saved: [Errno 13] Permission denied: '/srv/.cache'\n";
    check(warning, "unexplained: suspect permission");
}

const NOT_INITIALISED: &str = "CondaError: Run 'conda init' before 'conda activate'\n";
const PROGRAM_WARNS: &str = "/srv/job/train.py:12: UserWarning: the batch is small\n  warnings.warn(\n";

#[test]
fn a_set_up_error_falls_once_the_script_has_started_its_program() {
    check(NOT_INITIALISED, "failed: cause config 1");
    let started = NOT_INITIALISED.to_string() + PROGRAM_WARNS;
    check(&started, "clean: warning config 1");
    check(&(started.clone() + "\n" + &traceback("ZeroDivisionError: division by zero")), "failed: cause program-bug 8");
    let cancelled = "slurmstepd: error: *** JOB 7 ON node3 CANCELLED AT 2025-01-09T10:00:01 ***\n";
    check(&(started.clone() + cancelled), "failed: cause preemption 4");
    check(&(started + &traceback("ModuleNotFoundError: No module named 'timm'")), "failed: cause config 1");
}

#[test]
fn a_warning_on_the_way_out_is_no_sign_of_life() {
    let leak = "/usr/lib/python3.12/multiprocessing/resource_tracker.py:254: UserWarning: resource_tracker: There appear to be 1 leaked semaphore objects to clean up at shutdown\n";
    check(&(NOT_INITIALISED.to_string() + leak), "failed: cause config 1");
    check(
        &format!("ModuleNotFoundError: No module named 'timm'\n{PROGRAM_WARNS}"),
        "failed: cause missing-dependency 1",
    );
}

#[test]
fn a_storm_of_warnings_does_not_crowd_out_the_exception_that_ends_it() {
    let warning = "2025-01-09 10:00:01.000001: W io/read.cc:17] cannot read a.jpg; No such file or directory\n";
    let log = warning.repeat(100) + &traceback(MISSING) + "\n\n\n\ncleanup: a.tmp: No such file or directory\n";
    check(&log, "failed: cause not-found 104");
}

#[test]
fn an_error_at_the_head_of_a_long_list_of_another_kind_is_not_stale() {
    let missing = |name: &str| {
        format!("a.ts(1,9): error TS2307: Cannot find module '{name}' or its corresponding type declarations.\n")
    };
    let mismatches: String =
        (0..200).map(|at| format!("a.ts({at},1): error TS2322: Type 'A' is not assignable to type 'B'.\n")).collect();
    let report = check(&(missing("zod") + &mismatches + &missing("./late")), "failed");
    assert_eq!(report.findings[0].evidence[0].line, 1);
}

#[test]
fn a_failed_tests_exception_says_more_than_its_name() {
    let pytest = "tests/test_cart.py::test_add FAILED [100%]\n=== FAILURES ===\n___ test_add ___\n>   add()\nE   KeyError: 'sku'\n";
    check(pytest, "failed: cause program-bug 5, consequence test-failure 1");
    check(
        "CartTest > adds() FAILED\n    java.lang.NullPointerException at CartTest.java:12\n",
        "failed: cause program-bug 2",
    );
}

#[test]
fn a_later_steps_standard_error_does_not_explain_an_unknown_one() {
    let log =
        format!("FATAL ERROR: the spool is inside out\n{STEP_FAILED}\ngrep: out/.config: No such file or directory\n");
    check(&log, "unexplained: suspect - 1");
}

#[test]
fn the_last_run_counts_when_errors_are_logged_or_follow_an_interrupt() {
    let run = |name: &str| {
        format!(
            "2025-01-09 10:00:01 INFO Counting tokens\n2025-01-09 10:00:02 ERROR Count failed: name '{name}' is not defined\n"
        )
    };
    check(&(run("rows") + &run("tokenizer")), "failed: cause program-bug 4");
    let rejected = "train.py: error: unrecognized arguments: --epoch 3\n";
    check(&(traceback("KeyboardInterrupt") + rejected), "failed: cause config 5");
}

#[test]
fn a_diagnostic_has_its_place_under_a_folder_in_brackets() {
    let log = "app/(shop)/cart.tsx(4,1): error TS2322: Type 'A' is not assignable to type 'B'.\n\
        app/(shop)/page.tsx(1,9): error TS2307: Cannot find module 'zod' or its corresponding type declarations.\n";
    let report = check(log, "failed");
    assert!(report.findings.iter().any(|finding| finding.evidence[0].line == 1));
}

#[test]
fn a_cause_that_the_script_skipped_is_survived_once_steps_follow() {
    let error = "RuntimeError: Dataset scripts are no longer supported, but found books.py\n";
    let later = steps(1..10);
    check(&format!("corpus 2 failed (skipping): {error}{later}"), "clean");
    check(&format!("corpus 2 failed: {error}{later}"), "failed");
}

#[test]
fn the_last_error_of_a_failed_step_stands_while_other_branches_run_on() {
    let step = "#16 0.174 addgroup: group 'nginx' in use\n\
        #16 ERROR: process \"/bin/sh -c addgroup nginx\" did not complete successfully: exit code: 1\n";
    let others = "copying the next layer\n".repeat(150);
    check(&format!("{step}{others}Deployment failed!\n"), "failed: cause config 1, consequence");
}

const CANCELLED: &str = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2025-03-02T04:52:18 ***\n";
const MISMATCH: &str = "size mismatch for head.weight: copying a param with shape torch.Size([3]) from checkpoint\n";

#[test]
fn what_a_later_ci_step_printed_yields_to_the_failed_steps_own_cause() {
    let job = |own: &str, end: &str| {
        format!(
            "##[group]Run ./check\n{own}\n{STEP_FAILED}\n##[group]Run cat server.log\n##[endgroup]\n{MISMATCH}{end}"
        )
    };
    check(&job("--- FAIL: TestLedger (0.00s)", ""), "failed: cause test-failure 2");
    check(&job("connect: connection refused", ""), "failed: cause tensor-mismatch 6");
    // The first step may have been allowed to fail.
    check(&job("--- FAIL: TestLedger (0.00s)", STEP_FAILED), "failed: cause tensor-mismatch 6");
}

#[test]
fn a_set_up_error_explains_only_what_a_missing_environment_can() {
    let conda = "CondaError: Run 'conda init' before 'conda activate'\n";
    check(conda, "failed: cause config 1");
    check(&format!("{conda}{}", traceback("ModuleNotFoundError: No module named 'torch'")), "failed: cause config 1");
    check(&format!("{conda}python: can't open file 'a.py': No such file or directory\n"), "failed: cause not-found 2");
}

#[test]
fn a_job_that_worked_until_it_was_stopped_had_survived_its_errors() {
    for step in ["Epoch [1/70][N0/2860] loss: 0.3", "Train Epoch: 1 [N0/600 (1%)]", "N/600 [=>.........] - loss: 0.3"] {
        let work: String = (1..6).map(|number| step.replace('N', &number.to_string()) + "\n").collect();
        check(&format!("{MISMATCH}{work}{CANCELLED}"), "failed: cause preemption 7");
    }
    let (crash, start_up) = (traceback(QUOTA), "loading\n".repeat(400));
    check(&format!("{crash}{start_up}{}{CANCELLED}", steps(1..5)), "failed: cause preemption");
    // These steps may have waited in a buffer while the job crashed.
    check(&format!("{crash}{}{CANCELLED}", steps(1..5)), "unexplained: suspect disk 4");
}

#[test]
fn a_warning_explains_neither_a_cancellation_nor_a_long_quiet_log() {
    let warning = format!("2025-03-02 01:00:00.125000: W core/loader.cc:312] {MISMATCH}");
    check(&warning, "failed: cause tensor-mismatch 1");
    check(&format!("{warning}{CANCELLED}"), "failed: cause preemption 2");
    check(&(warning + &"copying\n".repeat(200)), "clean: warning");
}

#[test]
fn vitest_marks_its_frames_with_an_arrow() {
    let log = "TypeError: Cannot read properties of undefined (reading 'id')\n ❯ total src/cart.ts:16:26\n";
    assert!(check(log, "failed: cause program-bug 1").findings[0].reason.contains("traceback"));
}

#[test]
fn neither_a_steps_name_nor_a_folders_makes_an_error_a_debug_message() {
    check(
        "debug\tDebug build\t2025-03-02T04:52:18.1819693Z ls: a: No such file or directory\n",
        "failed: cause not-found",
    );
    check("error: cannot open target/debug/app: Permission denied\n", "failed: cause permission");
    check("debug1: open a: Permission denied\n", "clean");
}

#[test]
fn a_stack_headed_trace_is_no_debug_message() {
    let stack = "  TypeError: Cannot read properties of null (reading 'name')\n      at open (/srv/cli.js:66:18)\n";
    let rest = "lock entry\n".repeat(200);
    check(&format!("Trace:\n{stack}{rest}"), "failed: cause program-bug 2");
    check(&format!("Debug:\n{stack}{rest}"), "clean: warning");
}

#[test]
fn a_traceback_that_cannot_be_read_is_not_clean() {
    check(&format!("Traceback (most recent call last):\n{}", "ges/kit/io.p\n".repeat(200)), "unexplained: suspect - 1");
}

#[test]
fn a_notice_about_errors_in_general_does_not_introduce_the_crash_below_it() {
    let crash = format!("{}{}", traceback("KeyError: 'total'"), "closing\n".repeat(5));
    check(&format!("2025-03-02 01:00:00 INFO sums may show round-off errors\n{crash}"), "failed: cause program-bug");
    check(&format!("2025-03-02 01:00:00 INFO skipped a row after an error\n{crash}"), "clean: warning");
}

#[test]
fn an_exception_in_a_shutdown_hook_yields_to_the_logged_cause() {
    let log = |thread: &str| {
        format!(
            "ERROR bind: Permission denied\nException in thread \"{thread}\" java.lang.NullPointerException\n\
             \tat shop.Server.stop(Server.java:40)\n"
        )
    };
    check(&log("shutdown-hook-0"), "failed: cause permission 1");
    check(&log("main"), "failed: cause program-bug 2");
}

#[test]
fn the_root_of_a_chain_without_frames_wins() {
    let log = "CartTest > total() FAILED\n    java.lang.IllegalArgumentException at Cart.java:18\n\
               \x20       Caused by: java.lang.NullPointerException at Price.java:7\n";
    check(log, "failed: cause program-bug 3");
}

#[test]
fn folded_rows_do_not_count_as_a_log_that_went_on() {
    let advice =
        ["Make sure that your \nlocal copy is up to \ndate, and look at the \nhistory table once \nmore.\n"; 6];
    check(&format!("The ledger could not \nbe balanced at all.\n{}", advice.concat()), "unexplained: suspect - 1");
}

#[test]
fn a_configure_step_that_finished_had_survived_its_errors() {
    let log = |end: &str| {
        format!(
            "fatal: detected dubious ownership in repository at '/srv/app'\n{end}\n\
             cart.c:3:1: error: unknown type name 'total'\n"
        )
    };
    check(&log("-- Build files have been written to: /srv/app/build"), "failed: cause build 3");
    check(&log("-- Configuring incomplete, errors occurred!"), "failed: cause permission 1");
}

#[test]
fn a_debug_traceback_belongs_to_the_error_reported_just_before_it() {
    let log = |level: &str| {
        format!(
            "{level} The export stopped\nDEBUG Full traceback:\nTraceback (most recent call last):\n  \
             File \"export.py\", line 3, in main\nPermissionError: [Errno 13] Permission denied: 'out'\n"
        )
    };
    check(&log("ERROR"), "failed: cause permission 5");
    check(&log("INFO"), "clean");
}

#[test]
fn the_error_below_a_failed_test_stays_however_long_the_run_goes_on() {
    let passed: String = (0..90).map(|test| format!("  Passed Shop.CartTests.Adds{test} [3 ms]\n")).collect();
    let log = format!(
        "  Failed Shop.CartTests.Total [105 ms]\n  Error Message:\n   \
         System.NullReferenceException : Object reference not set to an instance of an object.\n\
         {passed}  Failed Shop.CartTests.Empty [2 ms]\n"
    );
    check(&log, "failed: cause program-bug 3");
}
