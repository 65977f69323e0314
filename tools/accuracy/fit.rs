//! Fits the three sets of weights and the thresholds, once on everything and once without each fold.

use crate::corpus::Set;
use crate::example::Example;
use crate::solver::{Penalty, Problem};
use whyfail::judge::{Ruling, Terms, decide};
use whyfail::report::Verdict;
use whyfail::rules::{Model, Thresholds, Weights};

pub const FOLDS: usize = 5;
const CAUSE: Penalty = Penalty { named: 1.0, open: 2.5, prior: 0.8 };
const FAILED: Penalty = Penalty { named: 1.0, open: 3.0, prior: 0.5 };
const RIGHT: Penalty = Penalty { named: 1.5, open: 2.0, prior: 0.3 };
/// An own case weighs little at first, and more for each round in which the model fails it.
const OWN_WEIGHT: f32 = 0.01;
const INSISTENCE: f32 = 2.0;
const INSISTED: std::ops::Range<f32> = 0.3..12.0;
const ROUNDS: usize = 24;
/// To call a failure clean is taken to cost one and a half times what a false alarm does.
const FAILED_FROM: f32 = 0.4;
const NAMED_FROM: f32 = 0.5;
const MEDIUM_FROM: f32 = 0.75;
/// The least probability of failure for a case that must hold with a margin.
const MARGIN: f32 = 0.85;
/// The share of held-out answers with high confidence that must be right.
const SURE: f32 = 0.95;

pub struct Fitted {
    pub model: Model,
    pub without_fold: Vec<Model>,
}

/// None for an example that is always, or never, fitted on.
pub fn fold(example: &Example) -> Option<usize> {
    let hash =
        example.group.bytes().fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (!matches!(example.set, Set::Frozen | Set::Own)).then_some((hash >> 8) as usize % FOLDS)
}

impl Fitted {
    /// The model that has not seen the example.
    pub fn blind_to(&self, example: &Example) -> &Model {
        fold(example).map_or(&self.model, |fold| &self.without_fold[fold])
    }

    fn ruling(&self, example: &Example) -> Ruling {
        decide(self.blind_to(example), &example.sheet)
    }

    /// `owners` has the example of each choice, and `holds` says whether an own case is satisfied by some weights.
    fn solve(
        &mut self,
        part: fn(&mut Model) -> &mut Weights,
        (mut problem, owners): (Problem, Vec<&Example>),
        penalty: Penalty,
        holds: impl Fn(&Example, &Model) -> bool,
    ) {
        let mut best = (usize::MAX, Weights::new(), Vec::new());
        for _ in 0..ROUNDS {
            *part(&mut self.model) = problem.solve(penalty);
            let is_failing = |at: &usize| owners[*at].set == Set::Own && !holds(owners[*at], &self.model);
            let failing: Vec<_> = (0..owners.len()).filter(is_failing).collect();
            if failing.len() < best.0 {
                best = (
                    failing.len(),
                    part(&mut self.model).clone(),
                    problem.choices.iter().map(|choice| choice.weight).collect(),
                );
            }
            if failing.is_empty() {
                break;
            }
            for at in failing {
                problem.choices[at].weight =
                    (problem.choices[at].weight * INSISTENCE).clamp(INSISTED.start, INSISTED.end);
            }
        }
        let (_, solution, weights) = best;
        *part(&mut self.model) = solution;
        for (left_out, model) in self.without_fold.iter_mut().enumerate() {
            for ((choice, example), weight) in problem.choices.iter_mut().zip(&owners).zip(&weights) {
                choice.weight = if fold(example) == Some(left_out) { 0.0 } else { *weight };
            }
            *part(model) = problem.solve(penalty);
        }
    }
}

/// The CI data sets have many like logs from each project.
fn weight(example: &Example) -> f32 {
    match example.set {
        Set::Fitting => 1.0,
        Set::LogChunks | Set::CiDiff => 0.5,
        Set::Own => OWN_WEIGHT,
        Set::Frozen => 0.0,
    }
}

pub fn fit(examples: &[Example]) -> Fitted {
    let examples: Vec<_> = examples.iter().filter(|example| example.set != Set::Frozen).collect();
    let model = Model {
        thresholds: Thresholds { failed: FAILED_FROM, named: NAMED_FROM, medium: MEDIUM_FROM, high: 1.0 },
        ..Model::default()
    };
    let mut fitted = Fitted { without_fold: vec![model.clone(); FOLDS], model };
    let holds = |part: usize| {
        move |example: &Example, model: &Model| {
            let mut ruling = decide(model, &example.sheet);
            if example.with_margin && ruling.certainty < MEDIUM_FROM {
                ruling.verdict = if ruling.files_failed[0] < MARGIN { Verdict::Clean } else { Verdict::Unexplained };
            }
            example.holds(&ruling)[part]
        }
    };
    fitted.solve(|model| &mut model.cause, causes(&examples), CAUSE, holds(0));
    // The later parts learn from rankings of logs that the earlier ones have not seen, as those of users will be.
    fitted.solve(|model| &mut model.failed, outcomes(&examples, &fitted), FAILED, holds(1));
    fitted.solve(|model| &mut model.right, rightness(&examples, &fitted), RIGHT, holds(2));
    let high = high_confidence(&examples, &fitted);
    fitted.without_fold.iter_mut().chain([&mut fitted.model]).for_each(|model| model.thresholds.high = high);
    fitted
}

/// Doubt about a class bears only on whether to name it.
fn without_class(mut terms: Terms) -> Terms {
    terms.0.retain(|(name, _)| !["class_doubt", "reclassed"].contains(&name.as_ref()));
    terms
}

fn causes<'e>(examples: &[&'e Example]) -> (Problem, Vec<&'e Example>) {
    let (mut problem, mut owners) = (Problem::default(), Vec::new());
    for example in examples.iter().filter(|example| example.failed) {
        let class_can_fit = example.answers.iter().any(|answer| answer.located && answer.fits);
        let right: Vec<_> =
            example.answers.iter().map(|answer| answer.located && (answer.fits || !class_can_fit)).collect();
        if right.contains(&true) && right.contains(&false) {
            let terms: Vec<_> = example.sheet.rows.iter().map(|row| without_class(row.terms.clone())).collect();
            problem.add(weight(example), terms.iter().zip(right));
            owners.push(*example);
        }
    }
    (problem, owners)
}

fn outcomes<'e>(examples: &[&'e Example], fitted: &Fitted) -> (Problem, Vec<&'e Example>) {
    let (mut problem, mut owners) = (Problem::default(), Vec::new());
    for example in examples.iter().filter(|example| example.sheet.failed.is_none() && example.sheet.files.len() == 1) {
        if example.sheet.has_error(0) {
            let terms = example.sheet.failure_terms(0, &example.sheet.scores(&fitted.blind_to(example).cause));
            problem.add_question(weight(example), &without_class(terms), example.failed);
            owners.push(*example);
        }
    }
    (problem, owners)
}

fn rightness<'e>(examples: &[&'e Example], fitted: &Fitted) -> (Problem, Vec<&'e Example>) {
    let (mut problem, mut owners) = (Problem::default(), Vec::new());
    for example in examples.iter().filter(|example| example.failed) {
        let (order, shares, _) = example.sheet.ranking(fitted.blind_to(example));
        let Some(&top) = order.first().filter(|top| example.sheet.rows[**top].names_cause) else { continue };
        let (answer, terms): (_, Terms) = (example.answers[top], example.sheet.rightness_terms(top, &shares));
        // The CI data sets name no class, and mark one place where several would do.
        let (share, is_right) = match example.set {
            Set::Own => (1.0, example.named),
            Set::Fitting => (1.0, Some(answer.near && answer.fits)),
            _ => (0.5, Some(answer.near)),
        };
        if let Some(is_right) = is_right {
            problem.add_question(share * weight(example), &terms, is_right);
            owners.push(*example);
        }
    }
    (problem, owners)
}

/// The lowest certainty from which the held-out answers on whole logs are right often enough. A hundred answers can do
/// that by luck, so the search starts high.
fn high_confidence(examples: &[&Example], fitted: &Fitted) -> f32 {
    let rulings =
        examples.iter().filter(|example| example.set == Set::Fitting).map(|example| (example, fitted.ruling(example)));
    let named = rulings.filter(|(_, ruling)| ruling.verdict == Verdict::Failed);
    let answers: Vec<_> =
        named.map(|(example, ruling)| (ruling.certainty, example.failed && !example.marks(&ruling).misled())).collect();
    let is_sure = |limit: &f32| {
        let above = || answers.iter().filter(|(certainty, _)| certainty >= limit);
        above().filter(|(_, right)| *right).count() as f32 >= SURE * above().count() as f32
    };
    (93..100).map(|percent| percent as f32 / 100.0).find(is_sure).unwrap_or(0.99)
}
