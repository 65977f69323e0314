//! The bar with the open files, and a scan's progress.

use super::controls::{button, checkbox, paged, picker};
use super::{comparison, share};
use crate::intake;
use crate::state::app;
use leptos::prelude::*;
use whyfail::expr::show_bytes;

pub fn bar() -> AnyView {
    let session = app().session;
    let chips = move || {
        let files = session
            .sources
            .with(|sources| sources.iter().map(|source| (source.name.clone(), source.file.size())).collect());
        untrack(|| paged(2, files, |(name, size): &(String, f64)| chip(name.clone(), *size)))
    };
    let has_many = Memo::new(move |_| {
        session.outcome.track();
        let members =
            |source: &crate::state::Source| source.scan.borrow().as_ref().map_or(1, |(_, members)| members.len());
        session.sources.with(|sources| sources.iter().map(|source| members(source)).sum::<usize>() > 1)
    });
    let separate = move |on| {
        session.each.set(on);
        session.refresh();
    };
    let scanning = Memo::new(move |_| session.progress.with(Option::is_some));
    view! {
        <div class="sources">
            <ul aria-label=t!("Open files", "已打开的文件")>{chips}</ul>
            {picker("button quiet", t!("Add files", "添加文件"), false, intake::add)}
            {move || (!session.each.get()).then(comparison::files)}
            <div class="row actions">
            {move || (has_many.get() || session.each.get()).then(|| checkbox(t!("Separate jobs", "按独立作业诊断"), move || session.each.get(), separate))}
            {share::share()}
            {button("", t!("Start over", "重新开始"), move || session.keep(|_| false))}
            </div>
        </div>
        {move || scanning.get().then(progress)}
    }
    .into_any()
}

fn chip(name: String, size: f64) -> AnyView {
    let label = t!("Remove {name}", "移除 {name}");
    view! {
        <span class="name">{name.clone()}</span>
        <span class="muted">{show_bytes(size)}</span>
        <button type="button" class="quiet" aria-label=label on:click=move |_| app().session.keep(|source| source.name != name)>"×"</button>
    }
    .into_any()
}

fn progress() -> impl IntoView {
    let session = app().session;
    let bytes = move || {
        session.progress.get().map_or((0.0, 1.0), |(done, total)| (done.min(total) as f64, total.max(1) as f64))
    };
    let label = move || {
        let (done, total) = (show_bytes(bytes().0), show_bytes(bytes().1));
        t!("Read {done} of {total}", "已读取 {done} / {total}")
    };
    view! {
        <div class="progress">
            <progress aria-label=t!("Reading", "正在读取") max=move || bytes().1 value=move || bytes().0></progress>
            <span>{label}</span>
            {button("", t!("Cancel", "取消"), move || session.cancel())}
        </div>
    }
}
