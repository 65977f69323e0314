//! Comparing with a run that passed: its files, the offer to do so, and what differs.

use super::controls::{button, paged, picker, section};
use super::finding;
use crate::state::{Baselines, app, lang};
use leptos::prelude::*;
use whyfail::report::Report;

pub fn files() -> AnyView {
    let baselines = app().baselines;
    let chip = move |(at, name): &(usize, String)| {
        let at = *at;
        view! {
            <span class="passed">{t!("Passed", "已通过")}</span>
            <span class="name">{name.clone()}</span>
            <button type="button" class="quiet" aria-label=t!("Remove {name}", "移除 {name}") on:click=move |_| baselines.change(|files| drop(files.remove(at)))>"×"</button>
        }
        .into_any()
    };
    let names: Vec<_> = baselines.files.with(|files| files.iter().map(|(name, _)| name.clone()).enumerate().collect());
    let chips = (!names.is_empty()).then(
        || view! { <ul aria-label=t!("Runs that passed", "通过的运行")>{untrack(|| paged(2, names, chip))}</ul> },
    );
    let label = t!("Compare with a run that passed", "与通过的运行比较");
    (chips, picker("button quiet", label, false, move |files| baselines.add(files))).into_any()
}

pub fn offer(report: &Report) -> AnyView {
    let offer = report.comparable.as_ref().map(|pair| {
        let passed = pair.passed.clone();
        let accept = Baselines::source_of(&passed)
            .map(|_| button("primary", t!("Compare them", "比较两者"), move || app().baselines.adopt(&passed)));
        view! { <p class="card offer"><span>{pair.sentence(lang())}</span>{accept}</p> }
    });
    offer.into_any()
}

pub fn differences(report: &Report) -> AnyView {
    let parts = report.comparison().into_iter().map(|part| {
        let note = part.note.map(|note| view! { <span class="muted">{note}</span> }.into_any());
        section("proof", &part.heading, part.lines.iter().map(finding::evidence).chain(note))
    });
    report.baseline.as_ref().map(|_| view! { <div class="card comparison">{parts.collect_view()}</div> }).into_any()
}
