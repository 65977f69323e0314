//! The result of a diagnosis, as plain data, and the forms in which it is shared.

mod comparison;
mod document;
mod html;
mod inventory;
mod markdown;
mod model;
mod outcome;
mod problems;
mod share;
mod triage;
mod wording;

pub use comparison::{BaselineSummary, Change, ChangeKind, Comparable, ComparisonPart, Sighting};
pub use inventory::{Inventory, LEADING_ROWS, OTHER_ROWS, Row};
pub use markdown::code_block;
pub use model::*;
pub use outcome::{Basis, JobOutcome, State};
pub use problems::*;
pub use share::{Form, Outcome};
pub use triage::{CauseGroup, HostGroup, Job, Triage};
pub use wording::{Heading, estimate, printable, site_note_text, to_json};

use crate::lang::Lang;

impl Report {
    /// The findings that are folded away, under their headings.
    pub fn minor_findings(&self, lang: Lang) -> impl Iterator<Item = (&'static str, Vec<&Finding>)> {
        let groups = [
            (Standing::Consequence, Heading::Consequences),
            (Standing::Warning, Heading::Warnings),
            (Standing::Harmless, Heading::Harmless),
        ];
        let group = move |(role, heading): (Standing, Heading)| {
            (
                heading.text(lang),
                self.findings
                    .iter()
                    .skip(self.leading().len())
                    .filter(|finding| finding.role == role)
                    .collect::<Vec<_>>(),
            )
        };
        groups.into_iter().map(group).filter(|(_, findings)| !findings.is_empty())
    }

    /// How the job ended, in a sentence that leads up to `outcome.proof`.
    pub fn ending(&self) -> Option<String> {
        self.outcome.sentence(self.findings.first().and_then(|first| first.evidence.first()), self.lang)
    }

    /// The findings that are shown in full: causes, suspects, and the warning that the summary names.
    pub fn leading(&self) -> &[Finding] {
        let leads = |finding: &&Finding| finding.role.leads() || finding.headlined;
        &self.findings[..self.findings.iter().take_while(leads).count()]
    }
}
