//! A regularised conditional logit, fitted by projected gradient descent. The same problems give the same weights.

use std::collections::BTreeMap;
use whyfail::judge::{Terms, features};
use whyfail::rules::Weights;

const STEPS: usize = 250;
const FIRST_RATE: f32 = 0.15;
/// Smaller weights are left out.
const SMALLEST: f32 = 0.02;

/// One choice among options, of which any that is marked is right.
pub struct Choice {
    pub weight: f32,
    options: Vec<(Vec<(u32, f32)>, bool)>,
}

#[derive(Default)]
pub struct Problem {
    names: BTreeMap<String, u32>,
    pub choices: Vec<Choice>,
}

/// How hard weights are pulled to zero: those of named features, and those of classes, rules and words.
#[derive(Clone, Copy)]
pub struct Penalty {
    pub named: f32,
    pub open: f32,
    /// A feature of known sign is pulled to this much of it instead, since few logs show some that matter.
    pub prior: f32,
}

impl Problem {
    pub fn add<'t>(&mut self, weight: f32, options: impl Iterator<Item = (&'t Terms, bool)>) {
        let mut number = |name: &str| match self.names.get(name) {
            Some(number) => *number,
            None => {
                self.names.insert(name.into(), self.names.len() as u32);
                self.names.len() as u32 - 1
            }
        };
        let options =
            options.map(|(terms, right)| (terms.0.iter().map(|(name, value)| (number(name), *value)).collect(), right));
        self.choices.push(Choice { weight, options: options.collect() });
    }

    /// Yes or no is a choice between the terms and nothing.
    pub fn add_question(&mut self, weight: f32, terms: &Terms, yes: bool) {
        self.add(weight, [(terms, yes), (&Terms::default(), !yes)].into_iter());
    }

    pub fn solve(&self, penalty: Penalty) -> Weights {
        let size = self.names.len();
        let (mut signs, mut pulls) = (vec![0.0; size], vec![penalty.open; size]);
        for (feature, at) in self.names.iter().filter_map(|(name, at)| Some((features::named(name)?, *at as usize))) {
            (signs[at], pulls[at]) = (f32::from(feature.sign), penalty.named);
        }
        // Adam, with a rate that falls to nothing.
        let (mut weights, mut mean, mut square) = (vec![0.0; size], vec![0.0f32; size], vec![0.0f32; size]);
        for step in 1..=STEPS {
            let gradient = self.gradient(&weights);
            let rate = FIRST_RATE * (1.0 - step as f32 / (STEPS + 1) as f32);
            let (mean_bias, square_bias) = (1.0 - 0.9f32.powi(step as i32), 1.0 - 0.95f32.powi(step as i32));
            for at in 0..size {
                let slope = gradient[at] + pulls[at] * (weights[at] - penalty.prior * signs[at]);
                mean[at] += 0.1 * (slope - mean[at]);
                square[at] += 0.05 * (slope * slope - square[at]);
                let moved: f32 = weights[at] - rate * mean[at] / mean_bias / ((square[at] / square_bias).sqrt() + 1e-6);
                weights[at] = if moved * signs[at] < 0.0 { 0.0 } else { moved };
            }
        }
        let rounded =
            self.names.iter().map(|(name, at)| (name.clone(), (weights[*at as usize] * 100.0).round() / 100.0));
        rounded.filter(|(_, weight)| weight.abs() >= SMALLEST).collect()
    }

    fn gradient(&self, weights: &[f32]) -> Vec<f32> {
        let (mut gradient, mut odds) = (vec![0.0; weights.len()], Vec::new());
        for Choice { weight, options } in self.choices.iter().filter(|choice| choice.weight > 0.0) {
            odds.clear();
            odds.extend(
                options
                    .iter()
                    .map(|(terms, _)| terms.iter().map(|(at, value)| weights[*at as usize] * value).sum::<f32>()),
            );
            let highest = odds.iter().copied().fold(f32::MIN, f32::max);
            odds.iter_mut().for_each(|score| *score = (*score - highest).max(-60.0).exp());
            let all: f32 = odds.iter().sum();
            let right: f32 = odds.iter().zip(options).filter(|(_, (_, right))| *right).map(|(odds, _)| odds).sum();
            for (odds, (terms, is_right)) in odds.iter().zip(options) {
                let excess = weight * (odds / all - if *is_right { odds / right } else { 0.0 });
                if excess.abs() > 1e-5 {
                    terms.iter().for_each(|(at, value)| gradient[*at as usize] += excess * value);
                }
            }
        }
        gradient
    }
}
