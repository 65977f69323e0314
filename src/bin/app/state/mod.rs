//! What the page knows. Signals hold reports and handles to files, never a log's text.

mod baseline;
mod engine;
mod history;
mod library;
mod range;
mod reader;
mod route;
mod scanning;
mod session;
mod storage;

pub use baseline::Baselines;
pub use history::{Deed, Entry};
pub use library::{Origin, Shelved};
pub use reader::MOST_HITS;
pub use route::Route;
pub use session::Source;

use gloo::utils::{document_element, window};
use leptos::prelude::*;
use std::cell::OnceCell;
use whyfail::lang::Lang;

#[derive(Clone, Copy)]
pub struct App {
    pub lang: RwSignal<Lang>,
    pub dark: RwSignal<bool>,
    pub route: RwSignal<Route>,
    pub dragging: RwSignal<bool>,
    /// Something that went wrong, until the user dismisses it.
    pub alert: RwSignal<Option<String>>,
    pub engine: engine::Engine,
    pub session: session::Session,
    pub baselines: Baselines,
    pub library: library::Library,
    pub reader: reader::Reader,
    pub range: range::LineRange,
}

thread_local! {
    static APP: OnceCell<App> = const { OnceCell::new() };
}

pub fn app() -> App {
    APP.with(|app| *app.get_or_init(App::new))
}

pub fn lang() -> Lang {
    app().lang.get_untracked()
}

pub fn start() {
    let app = app();
    Effect::new(move || {
        let _ = document_element().set_attribute("lang", app.lang.get().tag());
        let _ = document_element().set_attribute("data-theme", if app.dark.get() { "dark" } else { "light" });
    });
    gloo::events::EventListener::new(&window(), "hashchange", move |_| app.route.set(Route::current())).forget();
    app.library.start();
    app.reader.start();
}

impl App {
    fn new() -> Self {
        let tag = storage::setting("lang").or_else(|| window().navigator().language()).unwrap_or_default();
        let prefers_dark =
            || window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
        Self {
            lang: RwSignal::new(Lang::for_tag(&tag)),
            dark: RwSignal::new(storage::setting("theme").map_or_else(prefers_dark, |theme| theme == "dark")),
            route: RwSignal::new(Route::current()),
            dragging: RwSignal::new(false),
            alert: RwSignal::new(None),
            engine: engine::Engine::new(),
            session: session::Session::new(),
            baselines: Baselines::new(),
            library: library::Library::new(),
            reader: reader::Reader::new(),
            range: range::LineRange::new(),
        }
    }

    pub fn alert(self, message: String) {
        self.alert.set(Some(message));
    }

    pub fn go(self, route: &Route) {
        if self.route.get_untracked() != *route {
            let _ = window().location().set_hash(&route.href());
        }
    }

    pub fn switch_language(self) {
        self.lang.update(|lang| *lang = if *lang == Lang::En { Lang::Zh } else { Lang::En });
        storage::remember("lang", lang().tag());
        self.session.refresh();
    }

    pub fn switch_theme(self) {
        self.dark.update(|dark| *dark = !*dark);
        storage::remember("theme", if self.dark.get_untracked() { "dark" } else { "light" });
    }
}
