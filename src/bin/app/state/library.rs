//! The packs in use: those built into this copy of the page, those loaded, and the user's own rules.

use super::{app, storage};
use crate::browser::{download, field};
use crate::intake::Named;
use gloo::utils::{document, window};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;
use whyfail::import::{ImportSummary, PackSource};
use whyfail::protocol::{PackInfo, Request, Response};
use whyfail::rules::{Problem, RuleFile};
use whyfail::site::Site;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Site,
    Pack,
    OwnRule,
}

#[derive(Clone)]
pub struct Shelved {
    pub origin: Origin,
    pub source: Arc<PackSource>,
    /// Storage refused it, so it lasts only while this tab is open.
    pub unsaved: bool,
    pub state: Option<Result<PackInfo, Vec<Problem>>>,
}

/// The rule in the editor.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    pub text: String,
    /// The name and text that the rule had when it was opened or last saved.
    pub based_on: Option<(String, String)>,
    /// The line of the viewed log that it was made from.
    pub line: Option<u64>,
}

pub type Loaded = Result<(String, Option<ImportSummary>), Vec<Problem>>;

#[derive(Clone, Copy)]
pub struct Library {
    pub site_name: RwSignal<String>,
    pub items: RwSignal<Vec<Shelved>>,
    /// What became of the last pack that the user loaded.
    pub last_load: RwSignal<Option<Loaded>>,
    pub loading: RwSignal<bool>,
    pub keep_loose: RwSignal<bool>,
    pub draft: RwSignal<Draft>,
}

impl Shelved {
    fn new(origin: Origin, source: PackSource, unsaved: bool) -> Self {
        Self { origin, source: Arc::new(source), unsaved, state: None }
    }

    fn is(&self, origin: Origin, name: &str) -> bool {
        self.origin == origin && self.source.name == name
    }
}

impl Draft {
    pub fn file(&self) -> RuleFile {
        RuleFile { path: format!("{}.toml", self.name.trim()), text: self.text.clone() }
    }
}

impl Library {
    pub fn new() -> Self {
        Self {
            site_name: RwSignal::default(),
            items: RwSignal::default(),
            last_load: RwSignal::default(),
            loading: RwSignal::default(),
            keep_loose: RwSignal::default(),
            draft: RwSignal::default(),
        }
    }

    pub fn start(self) {
        // The worker starts before there are packs, and gets them once, below.
        let _ = app().engine.desk();
        match Site::parse(
            &document().get_element_by_id("site").and_then(|block| block.text_content()).unwrap_or_default(),
        ) {
            Ok(site) => {
                self.site_name.set(site.name);
                self.items
                    .set(site.packs.into_iter().map(|source| Shelved::new(Origin::Site, source, false)).collect());
            }
            Err(why) => app().alert(why),
        }
        self.read_storage();
        if !self.items.with_untracked(Vec::is_empty) {
            self.apply();
        }
        let on_other_tab = move |event: &web_sys::Event| {
            if field(event, "key").as_string().is_none_or(|key| storage::is_item_key(&key)) {
                self.read_storage();
                self.apply();
            }
        };
        gloo::events::EventListener::new(&window(), "storage", on_other_tab).forget();
    }

    fn read_storage(self) {
        let (stored, unreadable) = storage::load_all();
        if let Some(key) = unreadable.first() {
            app().alert(t!(
                "{key} in this browser's storage is damaged or from a newer whyfail. It is kept, but not used.",
                "浏览器存储中的 {key} 已损坏或来自更新版本的 whyfail，已保留但未启用。"
            ));
        }
        self.items.update(|items| {
            items.retain(|item| item.origin == Origin::Site || item.unsaved);
            for item in stored {
                let origin = if item.is_rule { Origin::OwnRule } else { Origin::Pack };
                if !items.iter().any(|unsaved| unsaved.is(origin, &item.source.name)) {
                    items.push(Shelved::new(origin, item.source, false));
                }
            }
            items.sort_by_key(|item| item.origin);
        });
    }

    pub fn sources(self) -> Vec<PackSource> {
        self.items.with_untracked(|items| items.iter().map(|item| PackSource::clone(&item.source)).collect())
    }

    fn apply(self) {
        let Ok(desk) = app().engine.desk() else { return };
        let reply = desk.call(&Request::UsePacks(self.sources()), &[], &[]);
        spawn_local(async move {
            let Ok((Response::Packs(states), _)) = reply.await else { return };
            self.items.update(|items| items.iter_mut().zip(states).for_each(|(item, state)| item.state = Some(state)));
        });
        app().session.rescan();
    }

    /// Whether storage took it; it is in use either way.
    fn shelve(self, origin: Origin, source: PackSource) -> bool {
        let saved = storage::save(origin == Origin::OwnRule, &source);
        let item = Shelved::new(origin, source, !saved);
        self.items.update(|items| {
            match items.iter_mut().find(|other| other.is(origin, &item.source.name)) {
                Some(earlier) => *earlier = item,
                None => items.push(item),
            }
            items.sort_by_key(|item| item.origin);
        });
        self.apply();
        saved
    }

    pub fn remove(self, origin: Origin, name: &str) {
        storage::remove(origin == Origin::OwnRule, name);
        self.items.update(|items| items.retain(|item| !item.is(origin, name)));
        self.apply();
    }

    /// A folder is one pack, and so are loose JSON entries; any other file is a pack by itself.
    pub async fn load(self, mut files: Vec<Named>) {
        let root = |(path, _): &Named| match path.split_once('/') {
            Some((folder, _)) => folder.to_string(),
            None => path.clone(),
        };
        if files.len() > 1 {
            let loose_entries = files.iter_mut().filter(|(path, _)| path.ends_with(".json") && !path.contains('/'));
            loose_entries.for_each(|(path, _)| path.insert_str(0, "errorcanon/"));
        }
        files.sort_by_key(root);
        self.loading.set(true);
        for pack in files.chunk_by(|a, b| root(a) == root(b)) {
            let (names, blobs): (_, Vec<_>) = pack.iter().cloned().unzip();
            let request =
                Request::ReadPack { root: root(&pack[0]), names, keep_loose: self.keep_loose.get_untracked() };
            let Ok((Response::Pack(read), _)) = app().engine.call(request, &blobs, &[]).await else { break };
            let refused = read.is_err();
            self.last_load.set(Some(read.map(|(source, import)| {
                let name = source.name.clone();
                self.shelve(Origin::Pack, source);
                (name, import)
            })));
            if refused {
                break;
            }
        }
        self.loading.set(false);
    }

    pub fn edit(self, name: &str, text: &str) {
        self.draft.set(Draft {
            name: name.into(),
            text: text.into(),
            based_on: Some((name.into(), text.into())),
            line: None,
        });
        app().go(&super::Route::Editor);
    }

    pub async fn propose(self, text: String, line: Option<u64>) {
        let Some(Response::Draft(text)) = app().engine.ask(Request::ProposeRule { line: text }).await else { return };
        let is_free =
            |name: &String| self.items.with_untracked(|items| items.iter().all(|item| item.source.name != *name));
        let name = (1..).map(|number| format!("site/rule-{number}")).find(is_free).unwrap_or_default();
        self.draft.set(Draft { name, text, based_on: None, line });
        app().go(&super::Route::Editor);
    }

    /// Whether storage took the rule. Fails when that would overwrite what this tab has not seen.
    pub fn save_draft(self) -> Result<bool, String> {
        let draft = self.draft.get_untracked();
        let name = draft.name.trim().to_string();
        let stored = storage::load(true, &name)
            .and_then(|item| item.source.files.into_iter().next())
            .map(|file| (name.clone(), file.text));
        let own_unsaved =
            self.items.with_untracked(|items| items.iter().any(|item| item.is(Origin::OwnRule, &name) && item.unsaved));
        if stored.is_some() && stored != draft.based_on && !own_unsaved {
            return Err(t!(
                "A different rule {name} is saved already, perhaps from another tab. Give this one another id.",
                "已保存了另一条名为 {name} 的规则（可能来自其他标签页）。请换一个 id。"
            ));
        }
        self.draft.update(|draft| draft.based_on = Some((name.clone(), draft.text.clone())));
        Ok(self.shelve(Origin::OwnRule, PackSource { name, files: vec![draft.file()] }))
    }

    async fn with_samples_redacted(packs: Vec<Vec<RuleFile>>) -> Result<Vec<Vec<RuleFile>>, String> {
        match app().engine.call(Request::RedactSamples(packs), &[], &[]).await? {
            (Response::Redacted(packs), _) => Ok(packs),
            _ => Err(t!(
                "The samples could not be redacted, so nothing was saved.",
                "样例未能脱敏，因此未保存任何内容。"
            )),
        }
    }

    pub async fn export(self, file: RuleFile) {
        match Self::with_samples_redacted(vec![vec![file]]).await {
            Ok(packs) => {
                for file in packs.concat() {
                    let _ = download(file.path.rsplit('/').next().unwrap_or_default(), &file.text);
                }
            }
            Err(why) => app().alert(why),
        }
    }

    /// This page with the packs that work built in.
    pub async fn hosted_page(self, site_name: &str) -> Result<String, String> {
        let mut packs: Vec<PackSource> = Vec::new();
        for item in self.items.get_untracked().iter().filter(|item| !matches!(item.state, Some(Err(_)))) {
            packs.retain(|earlier| earlier.name != item.source.name);
            packs.push(PackSource::clone(&item.source));
        }
        let redacted = Self::with_samples_redacted(packs.iter().map(|pack| pack.files.clone()).collect()).await?;
        packs.iter_mut().zip(redacted).for_each(|(pack, files)| pack.files = files);
        Site::new(site_name.trim(), packs).built_into(&crate::browser::pristine_page())
    }
}
