//! The corpus as numbers, with which the ranking can be checked where the logs are not at hand.
//!
//! Gzipped text. A log is a line of `#`, its set, whether it failed, whether it is undecided, what its runner says, and
//! its file's terms. Each further line is a row: its line, episode, class, flags and terms. A term is `NAME` or
//! `NAME=VALUE`.

use crate::example::Example;
use crate::{Result, project};
use std::io::Write;
use whyfail::judge::Terms;

const PATH: &str = "tests/corpus/numbers.txt.gz";

fn written(terms: &Terms) -> String {
    terms
        .0
        .iter()
        .map(|(name, value)| if *value == 1.0 { format!(" {name}") } else { format!(" {name}={value}") })
        .collect()
}

pub fn write(examples: &[Example]) -> Result<()> {
    let mut out = flate2::write::GzEncoder::new(std::fs::File::create(project(PATH))?, flate2::Compression::best());
    for Example { set, failed, undecided, sheet, answers, .. } in examples {
        writeln!(out, "# {}{}", serde_json::json!([set, failed, undecided, sheet.failed]), written(&sheet.files[0]))?;
        for (row, answer) in sheet.rows.iter().zip(answers) {
            let flags = [row.names_cause, answer.located, answer.near, answer.fits].map(u8::from);
            writeln!(out, "{}{}", serde_json::json!([row.line, row.episode, row.class, flags]), written(&row.terms))?;
        }
    }
    Ok(out.finish().map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Set;
    use crate::example::Answer;
    use crate::measures::{Figures, MEASURES};
    use whyfail::judge::{Row, Sheet, decide, features};
    use whyfail::kb::Kb;

    /// In the order of `MEASURES`, in percent: the least that each may be, and for `misled` the most.
    /// They are the ranking's figures with the committed weights, and are moved by hand.
    const LIMITS: [(Set, [u32; 7]); 3] = [
        (Set::Frozen, [85, 90, 72, 12, 91, 0, 94]),
        (Set::Fitting, [87, 92, 77, 6, 95, 0, 95]),
        (Set::LogChunks, [72, 86, 32, 7, 0, 0, 98]),
    ];

    fn read() -> Vec<Example> {
        let text =
            std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(project(PATH)).unwrap())).unwrap();
        let mut examples: Vec<Example> = Vec::new();
        for line in text.lines() {
            let mut words = line.trim_start_matches("# ").split(' ');
            let head = words.next().unwrap();
            let term = |word: &str| {
                word.split_once('=').map_or((word.to_string().into(), 1.0), |(name, value)| {
                    (name.to_string().into(), value.parse().unwrap())
                })
            };
            let terms = Terms(words.map(term).collect());
            if line.starts_with('#') {
                let (set, failed, undecided, stated) = serde_json::from_str(head).unwrap();
                let sheet = Sheet { rows: Vec::new(), files: vec![terms], failed: stated };
                let (name, group) = Default::default();
                examples.push(Example {
                    name,
                    set,
                    group,
                    failed,
                    undecided,
                    named: None,
                    with_margin: false,
                    sheet,
                    answers: Vec::new(),
                });
            } else {
                let (line, episode, class, flags): (_, _, _, [u8; 4]) = serde_json::from_str(head).unwrap();
                let ([names_cause, located, near, fits], example) =
                    (flags.map(|flag| flag == 1), examples.last_mut().unwrap());
                example.sheet.rows.push(Row { file: 0, line, episode, class, names_cause, terms });
                example.answers.push(Answer { located, near, fits });
            }
        }
        examples
    }

    #[test]
    fn the_ranking_keeps_its_figures() {
        let (examples, model) = (read(), Kb::built_in().model);
        assert_eq!(examples.len(), crate::corpus::labels().unwrap().len());
        for (set, limits) in LIMITS {
            let of_set = examples.iter().filter(|example| example.set == set);
            let figures: Figures = of_set.map(|example| example.marks(&decide(&model, &example.sheet))).collect();
            println!("{set:?}{figures}");
            for ((name, (held, of)), limit) in MEASURES.into_iter().zip(figures.0).zip(limits) {
                let holds = if name == "misled" { 100 * held <= limit * of } else { 100 * held >= limit * of };
                assert!(holds, "{set:?}: {name} is past {limit}%:{figures}");
            }
        }
    }

    #[test]
    fn every_weight_is_a_known_features_and_has_its_sign() {
        let model = Kb::built_in().model;
        for (name, weight) in
            [model.cause, model.failed, model.right].iter().flatten().filter(|(name, _)| !name.contains(':'))
        {
            assert!(features::named(name).is_some_and(|feature| f32::from(feature.sign) * weight >= 0.0), "{name}");
        }
    }
}
