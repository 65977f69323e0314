//! What a runner or a scheduler says of how the last run ended.

use super::{Kind, Structure};
use crate::kb::Kb;
use crate::rules::{Event, Status};
use crate::scan::Mark;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    /// Passed, failed or cancelled.
    pub status: Status,
    pub mark: &'a Mark,
    /// In the order of writing.
    pub line: i64,
}

/// The outermost status counts: the run's, then a failed step's, then the end of a job in which none failed.
pub fn last<'a>(kb: &Kb, structure: &Structure<'a>) -> Option<Word<'a>> {
    let start = structure.last_run().map_or(i64::MIN, |run| run.first);
    let marks = || structure.marks.iter().filter(|(place, _)| place.line >= start);
    let word =
        |(place, mark): &(crate::scan::Place, &'a Mark)| Some(Word { status: mark.status?, mark, line: place.line });
    let greeted_after =
        |word: &Word| !structure.greets_routinely && structure.greetings.last().is_some_and(|last| *last > word.line);

    let last = |event: Event| marks().rfind(|(_, mark)| mark.event == event).and_then(word);
    // A CI job may print the record of a pod or a service, which is not its own.
    let has_runner = structure.scopes.iter().any(|scope| matches!(scope.kind, Kind::Run | Kind::Job));
    if let Some(end) = last(Event::RunEnds).or_else(|| last(Event::Record).filter(|_| !has_runner)) {
        return (!greeted_after(&end)).then_some(end);
    }
    let mut failed_steps = marks().filter(|(_, mark)| mark.event == Event::StepEnds && mark.is_bad());
    let is_decisive = |(_, mark): &&(_, &Mark)| kb.marks[mark.spec].spec.decides;
    // A runner cancels the other jobs when one has failed.
    if let Some(decisive) =
        failed_steps.clone().filter(is_decisive).min_by_key(|(_, mark)| mark.status == Some(Status::Cancelled))
    {
        return word(decisive);
    }
    let (place, mark) = marks().rfind(|(_, mark)| mark.event == Event::JobEnds && mark.status.is_none())?;
    let is_unsettled = |scope: &super::Scope| {
        scope.first >= start
            && (scope.kind == Kind::Job && scope.ended_by.is_none()
                || scope.kind == Kind::Step && scope.status == Status::Unknown)
    };
    let passed = Word { status: Status::Passed, mark, line: place.line };
    (failed_steps.next().is_none() && !structure.scopes.iter().any(is_unsettled)).then_some(passed)
}
