//! Orders the live signals, the likeliest root cause first.

use super::runs::is_of_earlier_run;
use super::signal::{Signal, by_file};
use crate::rules::{Class, Role};
use crate::scan::CiStep;
use crate::text::Level;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const SPECIFIC_CAUSE: i32 = 100;
const GENERIC_CAUSE: i32 = 60;
const SPECIFIC_SYMPTOM: i32 = 50;
const GENERIC_SYMPTOM: i32 = 42;
const UNDECIDED: i32 = 44;
const IMPORTED: i32 = 24;
const SUSPECT: i32 = 22;
const WRAPPER: i32 = 10;
/// An exception that nothing caught ended its process, whether or not a rule knows it.
const UNKNOWN_EXCEPTION: i32 = 70;
const ENDS_TRACEBACK: i32 = 25;

// Penalties. The large ones each take a generic exception below a symptom.
const STALE: i32 = 45;
const AFTER_EXIT: i32 = 42;
const DISMISSED: i32 = 40;
const WRAPS_ANOTHER: i32 = 36;
/// On top of `STALE`, takes a specific cause below a symptom.
const OUTLIVED: i32 = 35;
/// Takes a specific cause below a generic exception, but not below a plain bug, which it may well explain.
const ONLY_WARNED: i32 = 16;
/// Reorders specific causes among themselves.
const NUDGE: i32 = 4;

/// Lines of other output that part two failures.
const EPISODE_GAP: i64 = 60;
/// More lines than a dying job prints, or flushes from its buffers.
const LONG_RUN: i64 = 300;
/// The most that one error takes in a list of errors.
const LINES_PER_ENTRY: i64 = 20;
/// A test's error stands within this many lines below its name.
const TEST_HEADING: i64 = 3;
/// A chain of `leads_to` is followed this far.
const CHAIN_LENGTH: usize = 4;

/// Scores the live signals, and gives their positions in order.
pub fn rank(signals: &mut [Signal]) -> Vec<usize> {
    for signals in by_file(signals) {
        let live: Vec<_> = signals.iter().filter(|signal| signal.is_live()).collect();
        let lists = error_lists(&live);
        let fatal: Vec<_> =
            live.iter().copied().filter(|one| one.is_signed_off() && one.role != Role::Wrapper).collect();
        let mark = |signal: &&Signal| {
            let stale = !explains_failed_test(signal, &live) && is_stale(signal, &live, &lists)
                || is_of_earlier_run(signal, &live)
                || was_caught(signal, &fatal);
            (stale, score(signal, &live, stale))
        };
        let marks: Vec<_> = live.iter().map(mark).collect();
        for (signal, (stale, score)) in signals.iter_mut().filter(|signal| signal.is_live()).zip(marks) {
            (signal.stale, signal.score) = (stale, score);
        }
    }
    lift_causes_over_effects(signals);

    let mut order: Vec<_> = (0..signals.len()).filter(|at| signals[*at].is_live()).collect();
    order.sort_by_key(|at| {
        let signal = &signals[*at];
        (Reverse(signal.score), signal.file, signal.place, Reverse(signal.hit.matched_bytes), signal.position)
    });
    // One writer's lines are in order; those of several are in order only by their clocks.
    for equals in order.chunk_by_mut(|a, b| signals[*a].score == signals[*b].score) {
        let first = &signals[equals[0]];
        let comparable = |at: &usize| signals[*at].hit.stamp().zip(first.hit.stamp()).and_then(|(a, b)| a.since(b));
        if equals.iter().all(|at| comparable(at).is_some()) && equals.iter().any(|at| !signals[*at].same_writer(first))
        {
            equals.sort_by_key(comparable);
        }
    }
    order
}

fn base(signal: &Signal) -> i32 {
    let spec = &signal.rule.spec;
    let traced = i32::from(signal.in_traceback());
    match signal.role {
        _ if spec.undecided => UNDECIDED + traced * ENDS_TRACEBACK / 2,
        // "A bug" is what is left when no other generic rule reads the same exception.
        Role::Cause if spec.generic => {
            GENERIC_CAUSE + traced * ENDS_TRACEBACK - 2 * i32::from(spec.class == Some(Class::ProgramBug))
        }
        Role::Cause => SPECIFIC_CAUSE + traced * ENDS_TRACEBACK,
        Role::Symptom if spec.generic => GENERIC_SYMPTOM + traced * 10,
        Role::Symptom => SPECIFIC_SYMPTOM + traced * 5,
        Role::Suspect if spec.imported => IMPORTED,
        Role::Suspect if signal.in_traceback() && signal.first < signal.last => UNKNOWN_EXCEPTION,
        Role::Suspect => SUSPECT - 3 * i32::from(spec.generic) - 4 * i32::from(only_announces(&signal.hit.message)),
        _ => WRAPPER + i32::from(!spec.generic),
    }
}

/// Whether fewer than two words say what failed, or the line ends where that would begin.
fn only_announces(message: &str) -> bool {
    const FILLER: [&str; 8] = ["error", "fail", "fatal", "exception", "occur", "build", "encounter", "following"];
    let message = message.to_lowercase();
    let words = message.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 4);
    message.ends_with(':') || words.filter(|word| !FILLER.iter().any(|filler| word.starts_with(filler))).count() < 2
}

fn score(signal: &Signal, live: &[&Signal], stale: bool) -> i32 {
    let vague = !signal.is_specific_cause();
    let nearby = signal.neighbours(live, EPISODE_GAP);
    let wraps_another = nearby.iter().any(|other| {
        other.same_traceback(signal)
            && other.role != Role::Wrapper
            && other.depth() > signal.depth()
            && signal.in_traceback()
    });
    // A script goes on after its main program is killed, and trips over the missing results.
    let follows_death = nearby.iter().any(|other| {
        let died = other.role == Role::Symptom && other.tells_of_death() && other.last < signal.first;
        died && other.hit.restarted_within.is_none()
            && other.same_writer(signal)
            && other.distance(signal) <= EPISODE_GAP
            && !signal.is_grave()
            // No program that was being stopped goes on to reject its settings: that is the next run.
            && !(other.was_stopped() && signal.rule.spec.class == Some(Class::Config))
    });
    let guesses_at_known_exception = signal.role == Role::Suspect
        && nearby.iter().any(|other| {
            !matches!(other.role, Role::Suspect | Role::Wrapper)
                && other.same_traceback(signal)
                && other.depth() == signal.depth()
        });
    // The runner outlived that exception, and its report says more than a guess.
    let guesses_before_failed_test =
        signal.role == Role::Suspect && live.iter().any(|other| other.is_failed_test() && other.first > signal.last);
    let follows_exit = signal.is_vague() && follows_exit(signal, live) || follows_failed_step(signal, live);
    let penalties = [
        (stale, if signal.in_traceback() == vague { STALE - 10 } else { STALE }),
        (stale && is_surely_survived(signal, live), OUTLIVED),
        (follows_exit, AFTER_EXIT),
        (signal.is_mild() && !signal.is_crash(), if signal.is_vague() { DISMISSED } else { ONLY_WARNED }),
        (wraps_another, if vague { WRAPS_ANOTHER } else { NUDGE }),
        (follows_death && signal.is_vague(), STALE),
        (only_names_test(signal, live), NUDGE),
        (guesses_at_known_exception || guesses_before_failed_test, DISMISSED),
    ];
    let score = base(signal) - penalties.iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum::<i32>();
    // However weak, a message that a rule knows says more than an error word.
    match signal.role {
        Role::Cause | Role::Symptom if !signal.is_doubtful(stale || follows_exit) => score.max(IMPORTED + 1),
        Role::Wrapper => score.max(WRAPPER - 5),
        _ => score.max(WRAPPER - 3 + score / 10),
    }
}

/// Whether a runner gives it as the reason why a test failed. The run goes on after that by design.
fn explains_failed_test(signal: &Signal, live: &[&Signal]) -> bool {
    let names_test = |name: &&Signal| name.is_failed_test() && name.position != signal.position && heads(name, signal);
    signal.is_test_report() || signal.neighbours(live, TEST_HEADING).iter().any(names_test)
}

fn heads(name: &Signal, error: &Signal) -> bool {
    name.last < error.first && name.distance(error) <= TEST_HEADING
}

/// Whether it is a runner's word that a test failed, and the runner also gives the error behind it.
fn only_names_test(signal: &Signal, live: &[&Signal]) -> bool {
    let spec = &signal.rule.spec;
    if !spec.generic || spec.class != Some(Class::TestFailure) || !spec.leads_to.is_empty() {
        return false;
    }
    let names: Vec<_> = live.iter().filter(|name| name.position == signal.position).collect();
    let is_below_name = |error: &Signal| names.iter().any(|name| heads(name, error));
    let is_its_error = |other: &&Signal| {
        other.role == Role::Cause
            && other.rule.spec.class != spec.class
            && (other.is_test_report() || is_below_name(other))
    };
    live.iter().any(is_its_error)
}

/// Clean-up steps and callers run on after a failure has been reported, and have errors of their own.
fn follows_exit(signal: &Signal, live: &[&Signal]) -> bool {
    let earlier = || live.iter().filter(|other| other.last < signal.first && other.same_writer(signal));
    let Some(exit) = earlier().find(|other| other.is_firm_wrapper() && !other.hit.went_on()) else { return false };
    let mut reported = earlier().filter(|other| other.place < exit.place && other.role != Role::Wrapper);
    if signal.in_traceback() || signal.is_grave() {
        reported.any(|other| other.role == Role::Cause && other.is_grave() && !other.is_mild())
    } else {
        (exit.rule.spec.generic || exit.level() == Some(Level::Fatal)) && reported.next().is_some()
    }
}

/// Whether a CI step that came before has its own cause. One that could not reach a service leaves the last word to
/// the steps that print that service's log.
fn follows_failed_step(signal: &Signal, live: &[&Signal]) -> bool {
    let is_own_cause = |other: &&Signal| {
        other.role == Role::Cause
            && other.hit.step == CiStep::Unjudged
            && !other.is_mild()
            && other.rule.spec.class != Some(Class::Network)
    };
    signal.hit.step == CiStep::AfterFailure
        && live.iter().take_while(|other| other.last < signal.first).any(is_own_cause)
}

/// Whether the job moved on from this signal and then met a failure that stands on its own.
fn is_stale(signal: &Signal, live: &[&Signal], lists: &[RangeInclusive<i64>]) -> bool {
    let weak = signal.is_vague() && !signal.in_traceback() && !signal.is_grave();
    // A compiler's first error stays the first, however long the list.
    let cascade = signal.is_grave() && !signal.in_traceback() || !signal.is_vague();
    let steps_before =
        |other: &Signal| signal.saw_before(signal.hit.went_on_within, other) || worked_until(signal, other);
    let only_warned = signal.is_only_warning() && !signal.hit.retried;
    let same_grave_class = |other: &Signal| signal.is_grave() && other.rule.spec.class == signal.rule.spec.class;
    let stands_alone = |other: &Signal| match other.role {
        _ if (other.position == signal.position || same_grave_class(other)) && cascade && !steps_before(other) => false,
        Role::Cause => !other.is_vague() || other.in_traceback() || signal.is_vague() && (weak || other.is_grave()),
        Role::Suspect => {
            other.is_crash() || weak && (signal.role == Role::Suspect || other.level() >= Some(Level::Error))
        }
        Role::Symptom => {
            weak || steps_before(other) || (signal.is_start_up_error() || only_warned) && other.was_stopped()
        }
        _ => weak,
    };
    let (mut reach, mut parted) = (end_of_list_around(signal, lists), false);
    // A job that ran into a limit, or showed signs of work before it ended, had got past its start-up errors.
    let at_start_up = signal.is_start_up_error();
    let had_started = |other: &Signal| {
        let launched = signal.saw_before(signal.hit.launched_within, other);
        other.is_specific_cause() && matches!(other.rule.spec.class, Some(Class::TimeLimit | Class::MemoryLimit))
            || other.was_stopped() && (launched || signal.distance(other) > LINES_PER_ENTRY)
            || other.is_crash() && (launched || other.hit.progress.is_some() && signal.hit.progress.is_none())
    };
    let later = live[live.partition_point(|other| other.place <= signal.last)..].iter();
    let ends_named_step = |other: &Signal| {
        let is_own = signal.hit.writer.is_some() && other.hit.writer == signal.hit.writer;
        is_own && signal.role == Role::Cause && signal.distance(other) == 1
    };
    // Once a wrapper has reported a grave error, or ended its step or the job, nothing later shows that it was survived.
    let is_reported = |other: &Signal| {
        let reports_it = (signal.is_grave() || ends_named_step(other)) && !signal.is_mild();
        other.is_firm_wrapper() && (reports_it || other.level() == Some(Level::Fatal))
    };
    // A program that stops for a standard error does not first print hundreds of other lines.
    let is_far_exit = |next: &&Signal| next.role == Role::Wrapper && signal.distance(next) > LONG_RUN;
    if weak
        && signal.role == Role::Cause
        && later.clone().find(|next| next.role != Role::Suspect).is_some_and(is_far_exit)
    {
        return true;
    }
    later.take_while(|other| !is_reported(other)).any(|other| {
        if signal.rule.spec.survivable && outlives_set_up(other) && other.same_writer(signal) {
            return true;
        }
        parted |= steps_before(other)
            || only_warned && other.was_stopped()
            || at_start_up && had_started(other)
            || other.first.line - reach > EPISODE_GAP * signal.hit.rows_per_line;
        reach = reach.max(other.last.line);
        parted && stands_alone(other) && (other.same_writer(signal) || weak)
    })
}

/// Whether it is a standard exception that the program only printed, since a later one ended the process.
/// A failure that a rule names may still be why the program then tripped, or gave up in words of its own.
fn was_caught(signal: &Signal, fatal: &[&Signal]) -> bool {
    let is_named = |one: &Signal| one.role == Role::Cause && one.rule.spec.class != Some(Class::ProgramBug);
    let outweighs = |later: &&Signal| {
        later.first > signal.last && later.same_writer(signal) && (is_named(later) || !is_named(signal))
    };
    // Frames above the message are another runtime's, so those of a child process.
    let is_same_runtime = signal.in_traceback() && signal.first == signal.place;
    signal.is_vague() && is_same_runtime && !signal.is_signed_off() && fatal.iter().any(outweighs)
}

/// Steps just after a crash prove nothing: they may have waited in a buffer.
fn is_surely_survived(signal: &Signal, live: &[&Signal]) -> bool {
    signal.rule.spec.survivable
        || signal.hit.went_on() && !signal.is_crash()
        || live.iter().any(|later| later.first > signal.last && worked_until(signal, later))
}

/// Whether the job was logging steps just before `later`, and too far from the signal for those to be its last ones.
fn worked_until(signal: &Signal, later: &Signal) -> bool {
    later.hit.progress.is_some_and(|step| Some(step) != signal.hit.progress) && signal.distance(later) > LONG_RUN
}

/// Whether it is a failure that an environment which was not loaded does not explain.
fn outlives_set_up(failure: &Signal) -> bool {
    let spec = &failure.rule.spec;
    let blames_environment =
        spec.survivable || matches!(spec.class, Some(Class::MissingDependency | Class::VersionConflict));
    failure.role == Role::Cause && !failure.is_mild() && !blames_environment
}

/// The lines that lists of grave errors span. The matches that were not kept fill what looks like a gap in such a list.
fn error_lists(live: &[&Signal]) -> Vec<RangeInclusive<i64>> {
    let entries = live.iter().filter(|entry| entry.is_grave() && entry.count > 1);
    let list = |entry: &&Signal| {
        let end = live.iter().rfind(|other| other.position == entry.position)?.last.line;
        let longest = LINES_PER_ENTRY * entry.hit.rows_per_line * entry.count as i64;
        (end - entry.last.line <= longest).then_some(entry.first.line..=end)
    };
    entries.filter_map(list).collect()
}

/// The last line of the list that the signal stands in, or its own.
fn end_of_list_around(signal: &Signal, lists: &[RangeInclusive<i64>]) -> i64 {
    let begun = lists.iter().filter(|list| *list.start() <= signal.last.line + LINES_PER_ENTRY);
    begun.map(|list| *list.end()).fold(signal.last.line, i64::max)
}

fn lift_causes_over_effects(signals: &mut [Signal]) {
    for _ in 0..CHAIN_LENGTH {
        let mut best = BTreeMap::new();
        for signal in signals.iter().filter(|signal| signal.is_live()) {
            let (score, _) = best.entry(signal.position).or_insert((signal.score, signal.rule));
            *score = signal.score.max(*score);
        }
        let floor = |rule: &crate::kb::Rule| {
            best.values().filter(|(_, effect)| rule.leads_to(effect)).map(|(score, _)| score + 1).max()
        };
        let floors: BTreeMap<_, _> =
            best.iter().map(|(position, (score, rule))| (*position, (*score, floor(rule)))).collect();
        let mut lifted = false;
        for signal in signals.iter_mut().filter(|signal| signal.is_live() && signal.role != Role::Wrapper) {
            let (rules_best, floor) = floors[&signal.position];
            if let Some(floor) = floor.filter(|floor| *floor > signal.score && signal.score == rules_best)
                && !(signal.stale && signal.hit.went_on())
            {
                (signal.score, signal.stale, lifted) = (floor, false, true);
            }
        }
        if !lifted {
            break;
        }
    }
}
