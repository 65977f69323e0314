//! Learns which words go with which class from the rules' own samples and titles, and from no log.

use crate::Result;
use crate::own::rules;
use crate::solver::{Penalty, Problem};
use std::collections::BTreeMap;
use whyfail::judge::Terms;
use whyfail::judge::features::words;
use whyfail::kb::Kb;
use whyfail::rules::{Class, Role, Weights};
use whyfail::scan::{Scanner, wording};

const PENALTY: Penalty = Penalty { named: 0.3, open: 0.3, prior: 0.0 };
const FEWEST_RULES: usize = 3;
/// Smaller weights would only make the page larger.
const SMALLEST: f32 = 1.1;

pub fn fit(kb: &Kb) -> Result<BTreeMap<String, Weights>> {
    let (mut texts, mut rules_with) = (Vec::new(), BTreeMap::<String, usize>::new());
    let mut scanner = Scanner::new(kb);
    for (id, rule) in rules()?.into_iter().filter(|(_, rule)| matches!(rule.role, Role::Cause | Role::Symptom)) {
        let (Some(class), Some(position)) = (rule.class, kb.position(&id)) else { continue };
        let matched =
            |log: &str| Some(scanner.scan_text("sample", log).tallies.remove(&position)?.first.pop()?.wording);
        let own: Vec<_> = rule
            .samples
            .iter()
            .map(|sample| sample.log.as_str())
            .filter_map(matched)
            .chain([wording(&rule.title)])
            .collect();
        let mut distinct: Vec<_> = own.iter().flat_map(|text| words(text)).map(|(word, _)| word.to_string()).collect();
        distinct.sort();
        distinct.dedup();
        distinct.into_iter().for_each(|word| *rules_with.entry(word).or_default() += 1);
        // A rule of forty wordings is not forty times as common.
        let weight = (own.len() as f32).sqrt().recip();
        texts.extend(own.into_iter().map(|text| (text, class, weight)));
    }
    let mut problem = Problem::default();
    for (text, right, weight) in &texts {
        let known = || words(text).filter(|(word, _)| rules_with[*word] >= FEWEST_RULES).chain([("", 1.0)]);
        let option = |class: &Class| {
            Terms(known().map(|(word, share)| (format!("{word}/{}", class.id()).into(), share)).collect())
        };
        let options: Vec<_> = Class::ALL.iter().map(option).collect();
        problem.add(*weight, options.iter().zip(Class::ALL.iter().map(|class| class == right)));
    }
    let mut by_word = BTreeMap::<String, Weights>::new();
    for (name, weight) in problem.solve(PENALTY).into_iter().filter(|(_, weight)| weight.abs() >= SMALLEST) {
        let (word, class) = name.split_once('/').unwrap_or_default();
        by_word.entry(word.into()).or_default().insert(class.into(), (weight * 10.0).round() / 10.0);
    }
    Ok(by_word)
}
