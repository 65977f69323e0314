//! Writes the model into `kb/`, one weight to a line, so that a refit reads well as a diff.

use crate::{Result, project};
use whyfail::rules::{Model, Thresholds, Weights};

fn pairs(weights: &Weights) -> Vec<String> {
    let key = |name: &String| if name.contains(':') { format!("\"{name}\"") } else { name.clone() };
    weights.iter().map(|(name, weight)| format!("{} = {weight:?}", key(name))).collect()
}

pub fn write(model: &Model) -> Result<()> {
    let Thresholds { failed, named, medium, high } = model.thresholds;
    let mut text = format!(
        "# Written by `./task fit`. docs/reasoning.md explains it.\n\
         thresholds = {{ failed = {failed:?}, named = {named:?}, medium = {medium:?}, high = {high:?} }}\n"
    );
    for (name, weights) in [("cause", &model.cause), ("failed", &model.failed), ("right", &model.right)] {
        text += &format!("\n[{name}]\n{}\n", pairs(weights).join("\n"));
    }
    text += "\n[classes]\n";
    text.extend(
        model.classes.iter().map(|(word, weights)| format!("\"{word}\" = {{ {} }}\n", pairs(weights).join(", "))),
    );
    Ok(std::fs::write(project("kb/_model/weights.toml"), text)?)
}
