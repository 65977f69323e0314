//! The open logs and their diagnosis.

use super::{app, lang, scanning};
use crate::intake::Named;
use crate::link::Link;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::JsValue;
use web_sys::File;
use whyfail::excerpt::{Excerpt, Wish};
use whyfail::protocol::{MemberInfo, Request, Response};
use whyfail::report::{Form, Outcome};
use whyfail::text::Period;

/// A file as the user gave it; an archive has many members.
pub struct Source {
    pub name: String,
    pub file: File,
    /// The worker's text for the file, which the page only holds.
    pub scan: RefCell<Option<(JsValue, Vec<MemberInfo>)>>,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub sources: RwSignal<Vec<Rc<Source>>, LocalStorage>,
    pub outcome: RwSignal<Option<Arc<Outcome>>>,
    /// Whether files are separate jobs.
    pub each: RwSignal<bool>,
    /// The range of time that the scans are of.
    pub period: RwSignal<Period>,
    /// Bytes read and bytes to read, while a scan runs.
    pub progress: RwSignal<Option<(u64, u64)>>,
    /// Counts refreshes, so that an overtaken one drops its result.
    run: StoredValue<u32>,
    scanners: StoredValue<Vec<Rc<Link>>, LocalStorage>,
}

impl Session {
    pub fn new() -> Self {
        Self {
            sources: RwSignal::new_local(Vec::new()),
            outcome: RwSignal::new(None),
            each: RwSignal::new(false),
            period: RwSignal::default(),
            progress: RwSignal::new(None),
            run: StoredValue::new(0),
            scanners: StoredValue::new_local(Vec::new()),
        }
    }

    pub fn add(self, files: Vec<Named>) {
        self.sources.update(|sources| {
            let mut taken: HashSet<_> = sources.iter().map(|source| source.name.clone()).collect();
            for (given, file) in files {
                let mut names = std::iter::once(given.clone()).chain((2..).map(|number| format!("{given} ({number})")));
                let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
                sources.push(Rc::new(Source { name, file, scan: RefCell::new(None) }));
            }
        });
        self.refresh();
    }

    pub fn keep(self, wanted: impl Fn(&Source) -> bool) {
        self.sources.update(|sources| sources.retain(|source| wanted(source)));
        self.refresh();
    }

    /// Gives up on the files that are not scanned yet.
    pub fn cancel(self) {
        self.keep(|source| source.scan.borrow().is_some());
    }

    /// Scans refer to rules by position, so other packs need new scans.
    pub fn rescan(self) {
        self.sources.with_untracked(|sources| sources.iter().for_each(|source| _ = source.scan.take()));
        // A pack may also know further settings, so a baseline is read again.
        if app().baselines.files.with_untracked(Vec::is_empty) {
            self.refresh()
        } else {
            app().baselines.change(|_| ())
        }
    }

    pub fn advance(self, bytes: u64) {
        self.progress.update(|progress| progress.iter_mut().for_each(|(done, _)| *done += bytes));
    }

    pub fn refresh(self) {
        self.run.update_value(|run| *run += 1);
        let run = self.run.get_value();
        self.scanners.get_value().iter().for_each(|link| link.stop("cancelled"));
        self.scanners.set_value(Vec::new());
        if self.sources.with_untracked(Vec::is_empty) {
            self.progress.set(None);
            self.each.set(false);
            self.period.set(Period::default());
            if app().baselines.files.with_untracked(|files| !files.is_empty()) {
                app().baselines.change(Vec::clear);
            }
            return self.outcome.set(None);
        }
        spawn_local(async move {
            let result = self.diagnose(run).await;
            if self.run.get_value() != run {
                return;
            }
            self.progress.set(None);
            self.scanners.set_value(Vec::new());
            match result {
                Ok(outcome) => self.outcome.set(Some(Arc::new(outcome))),
                Err(why) => {
                    app().alert(t!(
                        "The engine stopped ({why}) and was restarted. Add the file again to retry.",
                        "引擎已停止（{why}）并已重启。请重新添加文件再试。"
                    ));
                    if self.texts().len() < self.sources.with_untracked(Vec::len) {
                        self.cancel();
                    }
                }
            }
        });
    }

    async fn diagnose(self, run: u32) -> Result<Outcome, String> {
        let overtaken = || if self.run.get_value() == run { Ok(()) } else { Err(String::new()) };
        overtaken()?;
        let mut unscanned = self.sources.get_untracked();
        unscanned.retain(|source| source.scan.borrow().is_none());
        if !unscanned.is_empty() {
            self.progress.set(Some((0, unscanned.iter().map(|source| source.file.size() as u64).sum())));
            let links = scanning::crew(&unscanned)?;
            self.scanners.set_value(links.clone());
            let scans = scanning::scan(&links, &unscanned).await?;
            overtaken()?;
            self.scanners.set_value(Vec::new());
            unscanned.iter().zip(scans).for_each(|(source, scan)| _ = source.scan.replace(Some(scan)));
        }
        let request = Request::Diagnose { lang: lang(), each: self.each.get_untracked() };
        match app().engine.call(request, &self.files(), &self.texts()).await?.0 {
            Response::Diagnosed(outcome) => Ok(*outcome),
            _ => Err("unexpected answer".into()),
        }
    }

    fn texts(self) -> Vec<JsValue> {
        self.sources.with_untracked(|sources| {
            sources.iter().filter_map(|source| Some(source.scan.borrow().as_ref()?.0.clone())).collect()
        })
    }

    /// Those that `texts` are of.
    fn files(self) -> Vec<File> {
        let sources = self.sources.get_untracked();
        sources.iter().filter(|source| source.scan.borrow().is_some()).map(|source| source.file.clone()).collect()
    }

    pub async fn excerpt(self, wish: Wish, redact: bool) -> Option<Excerpt> {
        let request = Request::Excerpt { lang: lang(), redact, wish };
        match app().engine.call(request, &self.files(), &self.texts()).await.ok()?.0 {
            Response::Excerpted(excerpt) => Some(excerpt),
            _ => None,
        }
    }

    /// The result as text, and how many values were redacted.
    pub async fn share(self, form: Form, redact: bool) -> Option<(String, usize)> {
        let request = Request::Share { lang: lang(), each: self.each.get_untracked(), form, redact };
        let (Response::Shared { redacted }, texts) =
            app().engine.call(request, &self.files(), &self.texts()).await.ok()?
        else {
            return None;
        };
        Some((texts.first()?.as_string()?, redacted))
    }
}
