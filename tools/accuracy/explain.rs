//! Prints how the built-in model weighs one log.

use crate::Result;
use whyfail::judge::{Case, Terms, decide};
use whyfail::kb::Kb;
use whyfail::rules::Weights;
use whyfail::scan::Scanner;

const ROWS_SHOWN: usize = 8;

fn largest(terms: &Terms, weights: &Weights) -> String {
    let mut weighed: Vec<_> = terms.weighed(weights).filter(|(_, term)| term.abs() >= 0.1).collect();
    weighed.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let listed: Vec<_> = weighed.iter().map(|(name, term)| format!("{name} {term:+.1}")).collect();
    format!("{:+.1} = {}", terms.score(weights), listed.join(", "))
}

pub fn run(kb: &Kb, path: &str) -> Result<()> {
    let scans = [Scanner::new(kb).scan(path, &mut std::fs::File::open(path)?)];
    let case = Case::new(kb, &scans, None);
    let (sheet, ruling) = (&case.sheet, decide(&kb.model, &case.sheet));
    for &row in ruling.order.iter().take(ROWS_SHOWN) {
        println!(
            "line {}, {}: {:.0}%",
            sheet.rows[row].line,
            case.quoted(row).rule.spec.id,
            100.0 * ruling.shares[row]
        );
        println!("  {}", largest(&sheet.rows[row].terms, &kb.model.cause));
    }
    match sheet.failed {
        Some(failed) => println!("failed: {failed}, as its runner says"),
        None => {
            println!("failed: {}", largest(&sheet.failure_terms(0, &sheet.scores(&kb.model.cause)), &kb.model.failed))
        }
    }
    println!("{:?} with certainty {:.2}", ruling.verdict, ruling.certainty);
    Ok(())
}
