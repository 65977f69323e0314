//! The logs of runs that passed.

use super::{Source, app};
use crate::intake::Named;
use crate::link::Link;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;
use whyfail::protocol::{Request, Response};

#[derive(Clone, Copy)]
pub struct Baselines {
    pub files: RwSignal<Vec<Named>, LocalStorage>,
}

impl Baselines {
    pub fn new() -> Self {
        Self { files: RwSignal::new_local(Vec::new()) }
    }

    pub fn add(self, files: Vec<Named>) {
        self.change(|known| known.extend(files));
    }

    /// The source that is this log and nothing else.
    pub fn source_of(log: &str) -> Option<Rc<Source>> {
        let is_log = |source: &Rc<Source>| {
            source.scan.borrow().as_ref().is_some_and(|(_, members)| matches!(&members[..], [only] if only.name == log))
        };
        app().session.sources.get_untracked().into_iter().find(is_log)
    }

    /// Takes a log out of the incident, to compare the rest with it.
    pub fn adopt(self, log: &str) {
        let Some(source) = Self::source_of(log) else { return };
        app().session.sources.update(|sources| sources.retain(|other| !Rc::ptr_eq(other, &source)));
        self.add(vec![(source.name.clone(), source.file.clone())]);
    }

    pub fn change(self, change: impl FnOnce(&mut Vec<Named>)) {
        self.files.update(change);
        app().reader.filter.update(|filter| filter.only_new = false);
        if let Ok(desk) = app().engine.desk() {
            self.hand_to(&desk);
        }
        app().session.refresh();
    }

    /// A worker answers in order, so whatever is asked of it next is compared with these.
    pub fn hand_to(self, desk: &Rc<Link>) {
        let (names, files): (Vec<_>, Vec<_>) = self.files.get_untracked().into_iter().unzip();
        let reply = desk.call(&Request::UseBaseline(names), &files, &[]);
        spawn_local(async move {
            if let Ok((Response::BaselineRead { has_lines: false }, _)) = reply.await
                && !files.is_empty()
            {
                self.files.update(|known| known.retain(|(_, file)| !files.contains(file)));
                app().alert(t!("That holds no lines to compare with.", "其中没有可供比较的行。"));
            }
        });
    }
}
