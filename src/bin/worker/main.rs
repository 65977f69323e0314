//! The engine in a Web Worker.

mod blob;
mod desk;
mod rereading;
mod scanning;
mod viewing;

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};
use whyfail::protocol::Response;

/// A request's attachments, and the way to answer it.
pub struct Call {
    id: JsValue,
    pub files: Vec<Blob>,
    texts: Array,
}

impl Call {
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.texts.iter().filter_map(|text| text.as_string())
    }

    pub fn post(&self, response: &Response, texts: &[String]) {
        let body = serde_wasm_bindgen::to_value(response)
            .or_else(|error| serde_wasm_bindgen::to_value(&Response::Failed(error.to_string())))
            .unwrap_or_default();
        let texts: Array = texts.iter().map(JsValue::from).collect();
        let message = Object::new();
        for (key, value) in [("id", &self.id), ("body", &body), ("texts", &texts)] {
            Reflect::set(&message, &key.into(), value).unwrap_throw();
        }
        scope().post_message(&message).unwrap_throw();
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn main() {
    // An exception reaches the page as an error event, and the page then starts another worker.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let mut desk = desk::Desk::new();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let field = |key: &str| Reflect::get(&event.data(), &key.into()).unwrap_or_default();
        let files = Array::from(&field("files")).iter().map(JsCast::unchecked_into).collect();
        let call = Call { id: field("id"), files, texts: Array::from(&field("texts")) };
        let request = serde_wasm_bindgen::from_value(field("body")).map_err(|error| error.to_string());
        let (response, texts) = request
            .and_then(|request| desk.answer(request, &call))
            .unwrap_or_else(|why| (Response::Failed(why), Vec::new()));
        call.post(&response, &texts);
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    Call { id: 0.into(), files: Vec::new(), texts: Array::new() }.post(&Response::Ready, &[]);
}
