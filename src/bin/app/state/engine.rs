//! The worker that answers everything but long scans. It is replaced when it dies.

use super::app;
use crate::link::{Link, Reply};
use leptos::prelude::*;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::File;
use whyfail::protocol::{Request, Response};

#[derive(Clone, Copy)]
pub struct Engine {
    desk: StoredValue<Option<Rc<Link>>, LocalStorage>,
}

impl Engine {
    pub fn new() -> Self {
        Self { desk: StoredValue::new_local(None) }
    }

    /// A new worker, with the packs in use.
    pub fn hire(self) -> Result<Rc<Link>, String> {
        let on_death = |why| {
            app().alert(t!(
                "The engine stopped ({why}). It has been restarted; your files are untouched.",
                "引擎已停止（{why}），现已重启；你的文件未受影响。"
            ))
        };
        let link = Link::start(|bytes| app().session.advance(bytes), on_death)?;
        let packs = app().library.sources();
        if !packs.is_empty() {
            drop(link.call(&Request::UsePacks(packs), &[], &[]));
        }
        Ok(link)
    }

    pub fn desk(self) -> Result<Rc<Link>, String> {
        if let Some(desk) = self.desk.get_value().filter(|desk| !desk.is_stopped()) {
            return Ok(desk);
        }
        let desk = self.hire()?;
        self.desk.set_value(Some(desk.clone()));
        app().reader.forget_worker();
        if app().baselines.files.with_untracked(|files| !files.is_empty()) {
            app().baselines.hand_to(&desk);
        }
        Ok(desk)
    }

    pub async fn call(self, request: Request, files: &[File], texts: &[JsValue]) -> Reply {
        self.desk()?.call(&request, files, texts).await
    }

    /// A worker's death is reported where it is noticed, so callers that only draw the answer can ignore it.
    pub async fn ask(self, request: Request) -> Option<Response> {
        self.call(request, &[], &[]).await.ok().map(|(response, _)| response)
    }
}
