//! How much of the labelled lines an excerpt holds, and what a baseline adds. `docs/excerpt.md` and `docs/baseline.md`
//! have the method. The frozen logs are not read.

use crate::Result;
use crate::corpus::{self, Label, Set};
use crate::measures::{Figures, Marks};
use std::collections::{BTreeSet, HashSet};
use whyfail::baseline::Baseline;
use whyfail::diagnose::diagnose;
use whyfail::excerpt::{DEFAULT_LINES, Wish};
use whyfail::inquiry::Inquiry;
use whyfail::kb::Kb;
use whyfail::lang::Lang;
use whyfail::redact::Redaction;
use whyfail::report::Report;
use whyfail::scan::Scanner;
use whyfail::text::{self, Line};

const GREP_WORDS: [&str; 5] = ["error", "fail", "fatal", "exception", "traceback"];
const GREP_CONTEXT: usize = 3;

/// The number and the text of each line that holds more than a time.
type Lines = Vec<(u64, String)>;

fn lines_of(log: &[u8]) -> Lines {
    let mut cleaned = String::new();
    text::clean(log, &mut cleaned);
    (1..)
        .zip(cleaned.split('\n'))
        .filter(|(_, line)| !Line::all_in(line.trim_end()).is_empty())
        .map(|(at, line)| (at, line.into()))
        .collect()
}

/// The report, the lines of the excerpt, and the length of its text.
fn inquire(kb: &Kb, log: &[u8], baseline: Option<&Baseline>, most_lines: usize) -> (Report, Vec<u64>, usize) {
    let inquiry = Inquiry { kb, baseline, exit_code: None, redaction: Redaction::Nothing, lang: Lang::En };
    let scans = vec![Scanner::new(kb).scan("job.log", &mut &*log)];
    let wish = Wish { most_lines, added: Vec::new() };
    let (report, excerpt) = inquiry.run(scans, &mut |visit| visit(0, &mut &*log), Some(&wish));
    let numbers = excerpt.files.iter().flat_map(|file| &file.lines).map(|line| line.number).collect();
    (report, numbers, excerpt.text(Lang::En).lines().count())
}

fn last(numbers: &[u64], count: usize) -> &[u64] {
    &numbers[numbers.len().saturating_sub(count)..]
}

fn first(numbers: &[u64], count: usize) -> &[u64] {
    &numbers[..count.min(numbers.len())]
}

fn grep(lines: &Lines) -> Vec<u64> {
    let matches = |at: &usize| GREP_WORDS.iter().any(|word| lines[*at].1.to_lowercase().contains(word));
    let around = |at: usize| at.saturating_sub(GREP_CONTEXT)..lines.len().min(at + GREP_CONTEXT + 1);
    (0..lines.len())
        .filter(matches)
        .flat_map(around)
        .map(|at| lines[at].0)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The lines whose words without digits make a line that the other log lacks.
fn set_difference(lines: &Lines, others: &Lines) -> Vec<u64> {
    let mask = |line: &str| {
        let shown = line.trim_end().rsplit('\r').next().unwrap_or_default();
        shown
            .split_whitespace()
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let known: HashSet<_> = others.iter().map(|(_, line)| mask(line)).collect();
    lines.iter().filter(|(_, line)| !known.contains(&mask(line))).map(|(number, _)| *number).collect()
}

/// For each log, the share of its labelled lines that each method shows.
struct Recalls<const METHODS: usize>(Vec<[f64; METHODS]>);

impl<const METHODS: usize> Recalls<METHODS> {
    fn add(&mut self, label: &Label, lines: &Lines, shown: [&[u64]; METHODS]) {
        let labelled: Vec<_> =
            lines.iter().map(|(number, _)| number).filter(|at| label.is_cause(**at as i64, 0)).collect();
        let held = |shown: &[u64]| labelled.iter().filter(|number| shown.contains(number)).count();
        self.0.push(shown.map(|shown| held(shown) as f64 / labelled.len().max(1) as f64));
    }

    fn print(&self, title: &str, methods: [&str; METHODS]) {
        println!("{title} ({} logs): mean share of labelled lines, logs with any, logs with all", self.0.len());
        for (at, method) in methods.iter().enumerate() {
            let mean =
                |of: fn(f64) -> f64| 100.0 * self.0.iter().map(|log| of(log[at])).sum::<f64>() / self.0.len() as f64;
            let (any, all) = (mean(|share| f64::from(share > 0.0)), mean(|share| f64::from(share == 1.0)));
            println!("  {method:32}{:5.1}% {any:5.1}% {all:5.1}%", mean(|share| share));
        }
    }
}

pub fn measure_excerpts(kb: &Kb) -> Result<()> {
    let labels = corpus::labels()?;
    for set in [Set::Fitting, Set::LogChunks, Set::CiDiff] {
        let mut recalls = Recalls(Vec::new());
        for (_, label) in labels.iter().filter(|(own, label)| *own == set && label.failed()) {
            let log = corpus::log(label)?;
            let (lines, (_, excerpt, length)) = (lines_of(&log), inquire(kb, &log, None, DEFAULT_LINES));
            let (all, found): (Vec<_>, _) = (lines.iter().map(|(number, _)| *number).collect(), grep(&lines));
            let labelled: Vec<_> = all.iter().copied().filter(|number| label.is_cause(*number as i64, 0)).collect();
            let best = first(&labelled, DEFAULT_LINES);
            recalls.add(
                label,
                &lines,
                [&excerpt, last(&all, length), first(&found, length), last(&found, length), best],
            );
        }
        recalls.print(
            &format!("{set:?}"),
            ["excerpt", "tail", "grep -C3 | head", "grep -C3 | tail", "the most that fits"],
        );
    }
    Ok(())
}

pub fn measure_baselines(kb: &Kb) -> Result<()> {
    let labels: Vec<_> =
        corpus::labels()?.into_iter().filter(|(set, _)| *set == Set::CiDiff).map(|(_, label)| label).collect();
    let mut recalls = [30, 60, DEFAULT_LINES].map(|length| (length, Recalls(Vec::new())));
    let (mut without, mut with, mut logs) = (Vec::new(), Vec::new(), Vec::new());
    let (mut blamed, mut offered, mut changes) = (0, 0, Vec::new());
    for label in labels.iter().filter(|label| label.failed()) {
        let passed = labels
            .iter()
            .find(|other| other.name == label.name.replace("-fail", "-pass"))
            .ok_or("a log has no pair")?;
        let (bad, good) = (corpus::log(label)?, corpus::log(passed)?);
        let (lines, baseline) = (lines_of(&bad), Baseline::of_text(kb, "good.log", &good));
        let difference = set_difference(&lines, &lines_of(&good));
        for (length, recalls) in &mut recalls {
            let (plain, alone, _) = inquire(kb, &bad, None, *length);
            let (report, compared, length_of_text) = inquire(kb, &bad, Some(&baseline), *length);
            let count = compared.len();
            let shown = [
                &compared,
                &alone,
                first(&difference, count),
                last(&difference, count),
                last(&difference, length_of_text),
            ];
            recalls.add(label, &lines, shown);
            if *length == DEFAULT_LINES {
                without.push(Marks::of_report(label, &plain));
                with.push(Marks::of_report(label, &report));
                changes.push(report.changes.len());
            }
        }
        let scans = [("good.log", &good), ("bad.log", &bad)]
            .map(|(name, log)| Scanner::new(kb).scan(name, &mut log.as_slice()));
        let together = diagnose(kb, &scans, Lang::En);
        let first_line = together.findings.first().and_then(|first| first.evidence.first());
        blamed += usize::from(first_line.is_some_and(|line| line.file == "good.log"));
        offered += usize::from(together.comparable.is_some_and(|pair| pair.passed == "good.log"));
        logs.push((label.group(Set::CiDiff), scans));
    }
    let figures = |marks: Vec<Marks>| marks.into_iter().collect::<Figures>();
    println!("without a baseline {}\nwith a baseline    {}", figures(without), figures(with));
    for (length, recalls) in recalls {
        let methods = [
            "excerpt with a baseline",
            "excerpt without",
            "set difference | head",
            "set difference | tail",
            "the same, as long as the text",
        ];
        recalls.print(&format!("At most {length} lines"), methods);
    }
    let strangers: Vec<_> =
        logs.iter().zip(logs.iter().cycle().skip(logs.len() / 2)).filter(|(a, b)| a.0 != b.0).collect();
    let is_offered = |scans| diagnose(kb, scans, Lang::En).comparable.is_some();
    let mixed: Vec<_> = strangers.iter().map(|((_, [good, _]), (_, [_, bad]))| [good.clone(), bad.clone()]).collect();
    let mistaken = mixed.iter().filter(|scans| is_offered(&scans[..])).count();
    println!(
        "Given together, of {} pairs: the comparison is offered for {offered}, and the green log is blamed in {blamed}",
        logs.len()
    );
    println!("Of {} pairs from different projects, it is offered for {mistaken}", mixed.len());
    changes.sort_unstable();
    println!("Changes listed for a pair: median {}, most {}", changes[changes.len() / 2], changes[changes.len() - 1]);
    Ok(())
}
