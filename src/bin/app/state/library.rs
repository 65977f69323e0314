//! The packs in use: those built into this copy of the page, those loaded, and the user's own rules.

use super::history::{Deed, Entry};
use super::{app, storage};
use crate::browser::{download, field};
use crate::intake::Named;
use gloo::utils::{document, window};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;
use whyfail::import::{ImportSummary, PackSource};
use whyfail::merge::{self, Policy};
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
    /// When it was first loaded; later items are laid over earlier ones.
    added: f64,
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

#[derive(Clone, Copy)]
pub struct Library {
    pub site_name: RwSignal<String>,
    pub items: RwSignal<Vec<Shelved>>,
    pub history: RwSignal<Vec<Entry>>,
    /// Why the last pack that the user loaded was refused.
    pub refusal: RwSignal<Option<Vec<Problem>>>,
    pub loading: RwSignal<bool>,
    pub keep_loose: RwSignal<bool>,
    pub draft: RwSignal<Draft>,
}

impl Shelved {
    fn new(origin: Origin, source: PackSource, added: f64) -> Self {
        Self { origin, source: Arc::new(source), added, unsaved: false, state: None }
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
            history: RwSignal::default(),
            refusal: RwSignal::default(),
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
                self.items.set(site.packs.into_iter().map(|source| Shelved::new(Origin::Site, source, 0.0)).collect());
            }
            Err(why) => app().alert(why),
        }
        self.read_storage();
        if !self.items.with_untracked(Vec::is_empty) {
            self.apply();
        }
        let on_other_tab = move |event: &web_sys::Event| {
            if field(event, "key").as_string().is_none_or(|key| storage::is_item_key(&key)) {
                // An undo must not overwrite what the other tab has done.
                self.history.set(Vec::new());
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
                    items.push(Shelved::new(origin, item.source, item.added));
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

    pub(super) fn find(self, origin: Origin, name: &str) -> Option<Shelved> {
        self.items.with_untracked(|items| items.iter().find(|item| item.is(origin, name)).cloned())
    }

    /// An item is in use whether or not storage takes it.
    pub(super) fn place(self, origin: Origin, places: Vec<(String, Option<Shelved>)>) {
        let is_rule = origin == Origin::OwnRule;
        if places.is_empty() {
            return;
        }
        self.items.update(|items| {
            let mut is_full = false;
            for (name, item) in places {
                items.retain(|other| !other.is(origin, &name));
                match item {
                    Some(item) => {
                        let unsaved = !storage::save(is_rule, &item.source, item.added);
                        is_full |= unsaved;
                        items.push(Shelved { unsaved, state: None, ..item });
                    }
                    // A rule's old name stays in storage until its new one is safe there.
                    None if is_full => {}
                    None => storage::remove(is_rule, &name),
                }
            }
            items.sort_by(|a, b| a.origin.cmp(&b.origin).then(a.added.total_cmp(&b.added)));
        });
        self.apply();
    }

    /// The item for a source that takes the place of `earlier`.
    fn successor(origin: Origin, earlier: Option<&Shelved>, source: PackSource) -> (String, Option<Shelved>) {
        let added = earlier.map_or_else(js_sys::Date::now, |earlier| earlier.added);
        (source.name.clone(), Some(Shelved::new(origin, source, added)))
    }

    pub fn remove(self, origin: Origin, name: &str) {
        self.change(origin, Deed::Removed, vec![(name.into(), None)]);
    }

    async fn shelve_pack(
        self,
        pack: PackSource,
        import: Option<ImportSummary>,
        policy: Policy,
    ) -> Result<(), Vec<Problem>> {
        let origin = Origin::Pack;
        let Some(earlier) = self.find(origin, &pack.name) else {
            self.change(origin, Deed::Loaded { import, changes: None }, vec![Self::successor(origin, None, pack)]);
            return Ok(());
        };
        let request = Request::UpdatePack { earlier: PackSource::clone(&earlier.source), later: pack.clone(), policy };
        let Some(Response::Updated(update)) = app().engine.ask(request).await else { return Ok(()) };
        let (deed, in_use) = match update.map_err(|problem| vec![problem])? {
            merge::Update::Done(source, changes) => (Deed::Loaded { import, changes: Some(changes) }, Some(source)),
            merge::Update::Older { offered, in_use } => (Deed::HeldBack { offered, in_use }, None),
        };
        let (name, as_loaded) = (pack.name.clone(), (in_use.as_ref() != Some(&pack)).then(|| Arc::new(pack)));
        self.change(
            origin,
            deed,
            in_use.map(|source| Self::successor(origin, Some(&earlier), source)).into_iter().collect(),
        );
        self.history.update(|history| {
            if let Some(entry) = history.last_mut() {
                (entry.name, entry.as_loaded) = (name, as_loaded);
            }
        });
        Ok(())
    }

    /// Makes this the only content of the pack of its name.
    pub async fn replace(self, pack: PackSource) {
        self.refusal.set(self.shelve_pack(pack, None, Policy::Replace).await.err());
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
        let mut problems = Vec::new();
        for pack in files.chunk_by(|a, b| root(a) == root(b)) {
            let (names, blobs): (_, Vec<_>) = pack.iter().cloned().unzip();
            let request =
                Request::ReadPack { root: root(&pack[0]), names, keep_loose: self.keep_loose.get_untracked() };
            let Ok((Response::Pack(read), _)) = app().engine.call(request, &blobs, &[]).await else { break };
            let outcome = match read {
                Ok((source, import)) => self.shelve_pack(source, import, Policy::Merge).await,
                Err(problems) => Err(problems),
            };
            problems.extend(outcome.err().unwrap_or_default());
        }
        self.refusal.set((!problems.is_empty()).then_some(problems));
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
        let request = Request::ProposeRule { line: text, seed: (js_sys::Math::random() * f64::from(u32::MAX)) as u32 };
        let Some(Response::Draft { name, text }) = app().engine.ask(request).await else { return };
        self.draft.set(Draft { name, text, based_on: None, line });
        app().go(&super::Route::Editor);
    }

    /// Whether storage took the rule. Fails when that would overwrite what this tab has not seen.
    pub async fn save_draft(self) -> Result<bool, String> {
        let (draft, origin) = (self.draft.get_untracked(), Origin::OwnRule);
        let name = draft.name.trim().to_string();
        let saved = self.saved_rule(&name);
        if saved.is_some() && saved != draft.based_on {
            return Err(t!(
                "A different rule {name} is saved already, perhaps from another tab. Give this one another id.",
                "已保存了另一条名为 {name} 的规则（可能来自其他标签页）。请换一个 id。"
            ));
        }
        // If another tab has changed the rule under its old name, that is no longer this one.
        let based_on =
            draft.based_on.clone().filter(|based_on| self.saved_rule(&based_on.0).as_ref() == Some(based_on));
        let earlier = based_on.and_then(|(name, _)| self.find(origin, &name));
        let source = PackSource { name: name.clone(), files: vec![draft.file()] };
        let (mut deed, mut places) = (Deed::Saved, vec![Self::successor(origin, earlier.as_ref(), source)]);
        if let Some(old) = earlier.map(|earlier| earlier.source).filter(|old| old.name != name) {
            let answer = app().engine.ask(Request::IsReferredTo(old.files[0].clone())).await;
            let old_stays = !matches!(answer, Some(Response::ReferredTo(false)));
            places.extend((!old_stays).then(|| (old.name.clone(), None)));
            deed = Deed::Renamed { from: old.name.clone(), old_stays };
        }
        self.draft.update(|now| now.based_on = Some((name.clone(), draft.text)));
        self.change(origin, deed, places);
        Ok(self.find(origin, &name).is_some_and(|item| !item.unsaved))
    }

    /// The name and text of a rule of the user's. Storage knows of other tabs before this one hears of them.
    fn saved_rule(self, name: &str) -> Option<(String, String)> {
        let source = match self.find(Origin::OwnRule, name).filter(|item| item.unsaved) {
            Some(item) => PackSource::clone(&item.source),
            None => storage::load(true, name)?.source,
        };
        Some((source.name, source.files.into_iter().next()?.text))
    }

    async fn published(packs: Vec<PackSource>) -> Result<Vec<PackSource>, String> {
        match app().engine.call(Request::Publish(packs), &[], &[]).await? {
            (Response::Published(packs), _) => Ok(packs),
            _ => Err(t!(
                "The samples could not be redacted, so nothing was saved.",
                "样例未能脱敏，因此未保存任何内容。"
            )),
        }
    }

    pub async fn export(self, file: RuleFile) {
        match Self::published(vec![PackSource { name: String::new(), files: vec![file] }]).await {
            Ok(packs) => {
                for file in packs.iter().flat_map(|pack| &pack.files) {
                    let _ = download(file.path.rsplit('/').next().unwrap_or_default(), &file.text);
                }
            }
            Err(why) => app().alert(why),
        }
    }

    /// This page with the packs that work built in.
    pub async fn hosted_page(self, site_name: &str) -> Result<String, String> {
        let (refused, working): (Vec<_>, Vec<_>) =
            self.items.get_untracked().into_iter().partition(|item| matches!(item.state, Some(Err(_))));
        if !refused.is_empty() {
            let names = refused.iter().map(|item| item.source.name.as_str()).collect::<Vec<_>>().join(", ");
            app().alert(t!(
                "Left out of the saved page, for their mistakes: {names}",
                "以下内容有错误，未写入保存的页面：{names}"
            ));
        }
        let packs = Self::published(working.iter().map(|item| PackSource::clone(&item.source)).collect()).await?;
        Site::new(site_name.trim(), packs).built_into(&crate::browser::pristine_page())
    }
}
