//! `whyfail import` and `whyfail host`: commands that write a pack or a page.

use crate::args::Args;
use crate::{Exit, packs};
use std::path::Path;
use whyfail::kb::{Kb, Packs};
use whyfail::redact::redact_pack;
use whyfail::site::Site;

fn write(path: &Path, text: &str) -> Result<(), String> {
    std::fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

pub fn import(args: &Args, path: &Path, output: &Path, keep_loose: bool) -> Result<Exit, String> {
    let gathered = packs::read(path, keep_loose)?;
    let summary =
        gathered.import.ok_or_else(|| format!("{} is a pack already; use it with --rules", path.display()))?;
    write(output, &gathered.source.files[0].text)?;
    let mut text = String::new();
    for (why, ids) in summary.reasons() {
        text += &format!("Skipped {}, because {why}:\n  {}\n", ids.len(), ids.join("\n  "));
    }
    let (kept, rebuilt, skipped) = (summary.kept, summary.from_signature, summary.skipped.len());
    text += &format!(
        "Wrote {kept} rules to {} ({rebuilt} with a pattern made from the signature); skipped {skipped}.\n",
        output.display()
    );
    Ok(Exit::success(if args.json { whyfail::report::to_json(&summary) } else { whyfail::report::printable(&text) }))
}

pub fn host(
    args: &Args,
    page: &Path,
    site_name: Option<&str>,
    from: Option<&Path>,
    output: &Path,
) -> Result<Exit, String> {
    let read = |path: &Path| {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
        text.and_then(|text| Ok((Site::of_page(&text)?, text))).map_err(|why| format!("{}: {why}", path.display()))
    };
    let (mut site, text) = read(page)?;
    if let Some(earlier) = from {
        site = read(earlier)?.0;
    }
    site.name = site_name.map_or(site.name, String::from);
    let mut known = Packs::built_in();
    for source in &site.packs {
        known
            .add(&source.name, &source.files)
            .map_err(|problems| packs::describe(Path::new(&source.name), &problems))?;
    }
    for path in &args.rules {
        let mut source = packs::read(path, false)?.source;
        source.name = known
            .add(&source.name, &source.files)
            .map_err(|problems| packs::describe(path, &problems))?
            .spec
            .name
            .clone();
        site.packs.retain(|earlier| earlier.name != source.name);
        site.packs.push(source);
    }
    let kb = Kb::new(known);
    site.packs.iter_mut().for_each(|pack| redact_pack(&kb, &mut pack.files));
    write(output, &site.built_into(&text)?)?;
    let names: Vec<_> = site.packs.iter().map(|pack| pack.name.as_str()).collect();
    Ok(Exit::success(whyfail::report::printable(&format!(
        "Wrote {} with the packs: {}\n",
        output.display(),
        names.join(", ")
    ))))
}
