//! Writes the table of `docs/accuracy.md`.

use crate::corpus::Set;
use crate::measures::MEASURES;
use crate::{Result, Scanned, figures, project};
use whyfail::report::Report;

const BEGIN: &str = "<!-- Written by ./task fit -->\n";
const END: &str = "<!-- End of the written table -->";

/// Wilson's score interval for 95%, in percent.
fn interval(held: f64, of: f64) -> (f64, f64) {
    const Z: f64 = 1.96;
    let (centre, spread) = (held + Z * Z / 2.0, Z * (held * (of - held) / of + Z * Z / 4.0).sqrt());
    (100.0 * (centre - spread).max(0.0) / (of + Z * Z), 100.0 * (centre + spread) / (of + Z * Z))
}

fn cell((held, of): (u32, u32)) -> String {
    let (low, high) = interval(held.into(), of.into());
    if of == 0 {
        String::new()
    } else {
        format!("{:.0}% ({low:.0}–{high:.0})<br>{held}/{of}", 100.0 * f64::from(held) / f64::from(of))
    }
}

pub fn write(logs: &[Scanned], reports: &[Report]) -> Result<()> {
    let rows = [
        ("**Whole logs, frozen part**", Set::Frozen, None),
        ("… ML and cluster jobs", Set::Frozen, Some("ml")),
        ("… CI and builds", Set::Frozen, Some("ci")),
        ("… services", Set::Frozen, Some("service")),
        ("Whole logs, fitting part, cross-validated", Set::Fitting, None),
        ("LogChunks, cross-validated", Set::LogChunks, None),
        ("CiDiff, cross-validated", Set::CiDiff, None),
    ];
    let mut table = format!("\n| Logs | {} |\n|---{}|\n", MEASURES.join(" | "), "|---".repeat(MEASURES.len()));
    for (name, set, kind) in rows {
        let figures = figures(logs, reports, |log| log.set == set && kind.is_none_or(|kind| log.label.kind == kind));
        table += &format!("| {name} | {} |\n", figures.0.map(cell).join(" | "));
    }
    let path = project("docs/accuracy.md");
    let page = std::fs::read_to_string(&path)?;
    let (before, after) =
        page.split_once(BEGIN).zip(page.split_once(END)).ok_or("docs/accuracy.md lacks the table's marks")?;
    Ok(std::fs::write(path, format!("{}{BEGIN}{table}\n{END}{}", before.0, after.1))?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn intervals_are_wilsons() {
        assert_eq!(super::cell((81, 263)), "31% (26–37)<br>81/263");
        assert_eq!(super::cell((0, 20)), "0% (0–16)<br>0/20");
    }
}
