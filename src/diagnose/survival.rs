//! Sets aside the errors that a job survived.
//! Calling a failed job clean is the worse mistake, so the firmer an error is, the more proof of recovery it takes.

use super::reason::Reason;
use super::signal::{Signal, by_file, decide};
use crate::rules::{Class, Role};
use crate::scan::{CiStep, FileScan};
use crate::text::Level;
use crate::trace::opens_traceback;
use std::cell::LazyCell;

/// Lines that must follow, with no sign of failure, before a mere error word or a standard message is let go.
const LINES_AFTER_MILD: i64 = 2;
const LINES_AFTER_SUSPECT: i64 = 20;
const LINES_AFTER_GENERIC: i64 = 150;
/// A tool's closing tally takes no more lines than this.
const LINES_BEFORE_EXIT: i64 = 15;
/// A rule replaces one that it refines within this many lines.
const REFINING_REACH: i64 = 20;

pub fn set_aside_survived(signals: &mut [Signal], scans: &[FileScan]) {
    for signals in by_file(signals) {
        decide(signals, noise);
        decide(signals, provoked);
        decide(signals, step_passed);
        decide(signals, recovery);
        decide(signals, script_ran_on);
        if !signals.iter().any(|signal| signal.is_live() && proves_failure(signal)) {
            let scan = &scans[signals[0].file];
            let end = if scan.newest_first { -1 } else { scan.lines() as i64 };
            // While one firm error stands, the others are its rivals and not bygones.
            let stands =
                signals.iter().any(|one| one.is_live() && !one.is_mild() && in_passing(one, signals, end).is_none());
            decide(signals, |signal, all| in_passing(signal, all, end).filter(|_| !stands || signal.is_mild()));
        }
    }
    promote_warnings(signals);
}

fn proves_failure(signal: &Signal) -> bool {
    signal.is_firm_wrapper() || signal.is_crash() || !signal.is_vague() && !signal.is_only_warning()
}

/// The shell's word that a process died is no part of a traceback that it follows.
fn is_reported_death(signal: &Signal) -> bool {
    signal.role == Role::Symptom && signal.tells_of_death() && !signal.is_bare_exception()
}

/// A compiler's messages about two places are two errors, however close they stand.
fn is_another_diagnostic(signal: &Signal, other: &Signal) -> bool {
    let frames = signal.hit.frame.as_ref().zip(other.hit.frame.as_ref());
    !signal.in_traceback() && !other.in_traceback() && frames.is_some_and(|((own, _), (theirs, _))| own != theirs)
}

fn noise(signal: &Signal, all: &[Signal]) -> Option<Reason> {
    let replaced = signal.neighbours(all, REFINING_REACH).iter().any(|other| {
        let close = match other.role {
            // A wrapper renames its own line only: the error that it wraps may be of the same kind.
            Role::Wrapper if signal.role != Role::Wrapper => other.same_line(signal),
            _ => {
                other.same_traceback(signal)
                    || other.distance(signal) <= REFINING_REACH
                        && other.same_writer(signal)
                        && !is_another_diagnostic(signal, other)
            }
        };
        let announces = other.hit.level == signal.level() || other.hit.message.ends_with(':');
        let introduces =
            signal.first.line - other.place.line == 1 && signal.level().is_some() && signal.in_traceback() && announces;
        let explains_away = other.role == Role::Harmless
            && !signal.is_specific_cause()
            && (introduces || other.in_traceback() && other.same_traceback(signal));
        close && other.rule.refines(signal.rule) || explains_away
    });
    if replaced {
        Some(Reason::Superseded)
    } else if signal.hit.trace.as_ref().is_some_and(|trace| trace.in_cleanup) && !is_reported_death(signal) {
        Some(Reason::Cleanup)
    } else {
        (signal.is_vague() && signal.level() == Some(Level::Debug) && !signal.is_grave()).then_some(Reason::DebugLevel)
    }
}

/// Tests provoke errors on purpose. Where tests run side by side the marks can mislead, so an error is let go only
/// when something else tells how the run ended.
fn provoked(signal: &Signal, all: &[Signal]) -> Option<Reason> {
    let may_be_provoked = |signal: &Signal| {
        signal.hit.in_passed_test && signal.rule.spec.class != Some(Class::TestFailure) && !signal.tells_of_death()
    };
    let tells_end = |other: &Signal| {
        other.place > signal.last && (other.role == Role::Success || other.is_live() && !may_be_provoked(other))
    };
    (may_be_provoked(signal) && all.iter().any(tells_end)).then_some(Reason::PassedTest)
}

fn step_passed(signal: &Signal, all: &[Signal]) -> Option<Reason> {
    let bears_on = |later: &Signal| sets_off(signal, later) && later.hit.step != CiStep::Passed;
    (signal.hit.step == CiStep::Passed && !signal.tells_of_death() && !all.iter().any(bears_on))
        .then_some(Reason::PassedStep)
}

/// Whether `later` follows the signal, whose rule names it as an effect.
fn has_effect(signal: &Signal, later: &Signal) -> bool {
    later.place > signal.place && signal.rule.spec.leads_to.contains(&later.rule.spec.id)
}

/// Whether that effect is a failure that still counts.
fn sets_off(signal: &Signal, later: &Signal) -> bool {
    later.is_live() && later.role != Role::Wrapper && has_effect(signal, later)
}

/// Whether the job failed of this signal although a success follows: the success is then another job's, or the last
/// word of a tool that fails all the same, as when the tests pass and their coverage is too low.
fn is_fatal_despite(signal: &Signal, success: &Signal, later: &[Signal]) -> bool {
    let is_other = |other: &&Signal| other.is_live() && other.position != signal.position;
    let ends_job = |next: &Signal| next.is_firm_wrapper() && next.level() == Some(Level::Fatal);
    let names_cause = signal.is_specific_cause() && !signal.hit.retried && !signal.hit.went_on();
    let judged_apart = success.hit.writer.is_some() || signal.is_mild() && !signal.is_grave();
    names_cause
        && !judged_apart
        && later.iter().find(is_other).is_some_and(|next| ends_job(next) && signal.distance(next) <= LINES_BEFORE_EXIT)
}

fn recovery(signal: &Signal, all: &[Signal]) -> Option<Reason> {
    let tool = |signal: &Signal| signal.rule.spec.id.split('/').next().map(String::from);
    let firm_wrapper = |other: &&Signal| other.is_firm_wrapper() && !other.hit.went_on();
    let light = signal.is_vague()
        && !signal.is_crash()
        && signal.role != Role::Wrapper
        && (!signal.is_grave() || signal.is_mild());
    let handled = signal.hit.retried || signal.hit.went_on() || signal.is_mild() && !signal.tells_of_death();
    let later = &all[all.partition_point(|other| other.place <= signal.last)..];
    let next_failure = all[all.partition_point(|other| other.place < signal.first)..].iter().find(firm_wrapper);
    let last_effect = LazyCell::new(|| later.iter().rfind(|other| sets_off(signal, other)));
    let finished = later.iter().filter(|other| other.role == Role::Success).any(|success| {
        let failed_first = next_failure.is_some_and(|wrapper| wrapper.place < success.place);
        if is_fatal_despite(signal, success, later) {
            false
        } else if success.rule.spec.ends_step {
            // A step that is named on each of its lines has succeeded for certain, whatever it printed.
            let in_failed_step = failed_first && success.hit.writer.is_none();
            success.same_writer(signal)
                && success.hit.writer.is_some() == signal.hit.writer.is_some()
                && !in_failed_step
                && last_effect.is_none_or(|effect| effect.place <= success.place)
        } else if success.rule.spec.generic {
            // A script without `set -e` prints "Done" after any failure.
            let contradicted = all.iter().filter(firm_wrapper).any(|wrapper| !wrapper.same_line(signal));
            (light || handled) && (!contradicted || signal.hit.went_on())
        } else {
            let own_word = tool(success) == tool(signal) && success.same_writer(signal);
            handled || !failed_first && (light || own_word || signal.role == Role::Symptom && !signal.is_crash())
        }
    });
    let ends_in_crash = || signal.is_crash() || all.iter().any(|other| other.is_crash() && has_effect(signal, other));
    if finished {
        Some(Reason::Finished)
    } else if signal.hit.retried
        && !ends_in_crash()
        && (signal.hit.went_on() || signal.hit.calmed_down && signal.is_vague())
    {
        Some(Reason::Retried)
    } else {
        let only_warned = || signal.is_only_warning() && !all.iter().any(|later| sets_off(signal, later));
        (signal.hit.went_on() && (light || only_warned())).then_some(Reason::WentOn)
    }
}

/// A script without `set -e` starts its program whatever its set-up commands said.
fn script_ran_on(signal: &Signal, all: &[Signal]) -> Option<Reason> {
    // A dying program may warn too, so that proves enough only for an error whose known effects stayed away.
    let shows_by_effects =
        |one: &Signal| !one.rule.spec.leads_to.is_empty() || one.is_vague() && !one.is_bare_exception();
    let was_outrun = |one: &Signal| {
        one.is_start_up_error() && (one.hit.went_on() || one.hit.launched_within.is_some() && shows_by_effects(one))
    };
    (was_outrun(signal) && all.iter().filter(|other| other.is_live() && !other.was_stopped()).all(was_outrun))
        .then_some(Reason::RanOn)
}

/// For a log in which nothing proves a failure.
fn in_passing(signal: &Signal, all: &[Signal], end: i64) -> Option<Reason> {
    // A program that keeps complaining to the end has not moved on.
    let repeats =
        all.iter().filter(|other| other.position == signal.position && other.is_live() && signal.role != Role::Suspect);
    let rows_after = end - repeats.map(|other| other.last.line).max().unwrap_or(signal.last.line);
    let lines_after = rows_after / signal.hit.rows_per_line;
    let enough = match signal.role {
        _ if signal.is_grave() && !signal.is_mild() || signal.level() == Some(Level::Fatal) => return None,
        // A library that gives up may only warn, and then log its clean-up as information.
        _ if !signal.is_vague() => return (lines_after >= LINES_AFTER_GENERIC).then_some(Reason::LogGoesOn),
        _ if signal.hit.retried => LINES_AFTER_SUSPECT,
        // A message, or a traceback too mangled to read, can run on for any number of lines.
        _ if (signal.is_bare_exception() || opens_traceback(&signal.hit.message)) && !signal.in_traceback() => i64::MAX,
        Role::Suspect if signal.is_mild() && !signal.in_traceback() => 0,
        _ if signal.is_mild() => LINES_AFTER_MILD,
        Role::Suspect if signal.rule.spec.generic || signal.rule.spec.imported => LINES_AFTER_SUSPECT,
        _ => LINES_AFTER_GENERIC,
    };
    (lines_after >= enough || signal.hit.calmed_down).then_some(Reason::LogGoesOn)
}

fn promote_warnings(signals: &mut [Signal]) {
    let mut effects: Vec<_> =
        signals.iter().filter(|signal| signal.is_live()).map(|signal| (signal.position, signal.rule)).collect();
    effects.sort_by_key(|(position, _)| *position);
    effects.dedup_by_key(|(position, _)| *position);
    for signal in signals.iter_mut().filter(|signal| signal.role == Role::Warning && signal.set_aside.is_none()) {
        if effects.iter().any(|(_, effect)| signal.rule.leads_to(effect)) {
            signal.role = Role::Cause;
        }
    }
}
