//! `whyfail check`: validates packs and runs their samples.

use crate::Exit;
use crate::args::Args;
use crate::packs;
use std::path::PathBuf;
use whyfail::kb::Kb;
use whyfail::merge::overrides;
use whyfail::rules::Flaw;
use whyfail::selftest::{test_pack, warnings};

pub fn run(args: &Args, paths: &[PathBuf]) -> Result<Exit, String> {
    let mut known = packs::load(args)?;
    let (mut text, mut status) = (String::new(), 0);
    for path in paths {
        let pack = packs::read(path, false)?.source;
        let tested = known.add(&pack.name, &pack.files).cloned().and_then(|compiled| {
            let kb = Kb::new(known.clone());
            for warning in warnings(&kb, &compiled, &pack.files) {
                text += &(packs::describe(path, &[warning]) + "\n");
            }
            for found in overrides(&known, None).pop().unwrap_or_default() {
                let flaw = Flaw { path: "id".into(), message: format!("note: {}", found.sentence(args.lang)) };
                let rule = compiled.rules.iter().find(|rule| rule.spec.id == found.id);
                text += &(packs::describe(path, rule.map(|rule| rule.locate(&pack.files, flaw)).as_slice()) + "\n");
            }
            let problems = test_pack(&kb, &compiled, &pack.files);
            if problems.is_empty() { Ok(compiled) } else { Err(problems) }
        });
        text += &match tested {
            Ok(compiled) => {
                let samples: usize =
                    compiled.rules.iter().map(|rule| rule.spec.samples.len() + rule.spec.near_misses.len()).sum();
                format!("{}: {} rules are valid and {samples} samples pass\n", path.display(), compiled.rules.len())
            }
            Err(problems) => {
                status = 1;
                format!("{}\n{}: {} problems\n", packs::describe(path, &problems), path.display(), problems.len())
            }
        };
    }
    Ok(Exit { text: whyfail::report::printable(&text), status })
}
