//! Measures whyfail on labelled logs, and fits its ranking. `docs/accuracy.md` has the method.

mod classes;
mod corpus;
mod example;
mod excerpts;
mod explain;
mod fit;
mod measures;
mod numbers;
mod own;
mod solver;
mod table;
mod weights;
#[path = "../../tests/cases/format.rs"]
mod written;

use corpus::{Label, Set};
use example::Example;
use measures::{Figures, Marks};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use whyfail::diagnose::diagnose;
use whyfail::judge::{Case, decide};
use whyfail::kb::Kb;
use whyfail::lang::Lang;
use whyfail::report::Report;
use whyfail::rules::Model;
use whyfail::scan::{FileScan, Scanner};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Scanned {
    set: Set,
    label: Label,
    scans: [FileScan; 1],
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let kb = Kb::built_in();
    let command = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [command @ ("score" | "fit")] => command,
        ["excerpt"] => return excerpts::measure_excerpts(&kb),
        ["baseline"] => return excerpts::measure_baselines(&kb),
        ["explain", path] => return explain::run(&kb, path),
        _ => return Err("usage: accuracy score | fit | excerpt | baseline | explain LOG".into()),
    };
    let mut scanner = Scanner::new(&kb);
    let mut logs = Vec::new();
    for (set, label) in corpus::labels()? {
        let scans = [scanner.scan("job.log", &mut corpus::log(&label)?.as_slice())];
        logs.push(Scanned { set, label, scans });
    }
    if command == "fit" {
        return refit(kb, &logs);
    }
    let reports: Vec<_> = logs.iter().map(|log| diagnose(&kb, &log.scans, Lang::En)).collect();
    print_misses(&logs, &reports);
    println!("\nWith the built-in weights, which were fitted on all but the frozen logs:");
    print_figures(&logs, &reports);
    Ok(())
}

fn refit(mut kb: Kb, logs: &[Scanned]) -> Result<()> {
    kb.model.classes = classes::fit(&kb)?;
    let labelled = |log: &Scanned| Example::labelled(log.set, &log.label, &Case::new(&kb, &log.scans, None));
    let mut examples: Vec<_> = logs.iter().map(labelled).collect();
    examples.extend(own::examples(&kb)?);
    example::keep_common(&mut examples);
    let fitted = fit::fit(&examples);
    weights::write(&Model { classes: kb.model.classes.clone(), ..fitted.model.clone() })?;
    numbers::write(&examples[..logs.len()])?;

    let mut blind = |(log, example): (&Scanned, &Example)| {
        kb.model = Model { classes: std::mem::take(&mut kb.model.classes), ..fitted.blind_to(example).clone() };
        diagnose(&kb, &log.scans, Lang::En)
    };
    let reports: Vec<_> = logs.iter().zip(&examples).map(&mut blind).collect();
    table::write(logs, &reports)?;
    print_misses(logs, &reports);
    for example in &examples[logs.len()..] {
        let unmet = ["first finding", "outcome", "verdict"]
            .into_iter()
            .zip(example.holds(&decide(&fitted.model, &example.sheet)));
        unmet
            .filter(|(_, holds)| !holds)
            .for_each(|(what, _)| println!("The weights miss the {what} of: {}", example.name));
    }
    println!("\nEach log with weights that were fitted without its repository:");
    print_figures(logs, &reports);
    Ok(())
}

/// Those of the fitting part alone, the commonest kind first. Nobody learns from the frozen part.
fn print_misses(logs: &[Scanned], reports: &[Report]) {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for (Scanned { label, .. }, report) in logs.iter().zip(reports).filter(|(log, _)| log.set == Set::Fitting) {
        let Some(kind) = Marks::of_report(label, report).miss(report.verdict) else { continue };
        let top = report.findings.first().and_then(|top| Some((top.rule.as_ref()?, top.evidence.first()?.line)));
        let said = top.map_or_else(|| "nothing".into(), |(rule, line)| format!("{rule} at {line}"));
        by_kind.entry(kind).or_default().push(format!(
            "  {} {}: {said}, not {}",
            &label.blob[..10],
            label.name,
            label.describe()
        ));
    }
    let mut kinds: Vec<_> = by_kind.into_iter().collect();
    kinds.sort_by_key(|(_, misses)| std::cmp::Reverse(misses.len()));
    kinds.iter().for_each(|(kind, misses)| println!("{kind} ({})\n{}", misses.len(), misses.join("\n")));
}

fn print_figures(logs: &[Scanned], reports: &[Report]) {
    for set in [Set::Fitting, Set::LogChunks, Set::CiDiff, Set::Frozen] {
        println!("{:10}{}", format!("{set:?}"), figures(logs, reports, |log| log.set == set));
    }
}

fn figures(logs: &[Scanned], reports: &[Report], counts: impl Fn(&Scanned) -> bool) -> Figures {
    let counted = logs.iter().zip(reports).filter(|(log, _)| counts(log));
    counted.map(|(log, report)| Marks::of_report(&log.label, report)).collect()
}
