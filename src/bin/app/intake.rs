//! Paste, drop and the file pickers: how logs and packs get in.

use crate::browser::{field, file_of, pasted_blob, take_early_input};
use crate::folders;
use crate::state::{Entry, Route, app};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use js_sys::{Array, Function, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event, File, FileList, HtmlInputElement};

/// A file, and its path inside what was dropped.
pub type Named = (String, File);

pub fn listen() {
    let on = |name: &'static str, handle: fn(&Event)| {
        EventListener::new_with_options(&document(), name, EventListenerOptions::enable_prevent_default(), handle)
            .forget();
    };
    on("paste", |event| {
        if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !is_typing(event)) {
            event.prevent_default();
            let is_text = listed(data.files()).is_empty() && data.types().includes(&"text/plain".into(), 0);
            match (is_text && event.is_trusted()).then(pasted_blob).flatten() {
                Some(blob) => spawn_local(add_pasted(blob)),
                None => receive(&data),
            }
        }
    });
    on("dragover", |event| {
        event.prevent_default();
        app().dragging.set(true);
    });
    on("dragleave", |_| app().dragging.set(false));
    on("drop", |event| {
        app().dragging.set(false);
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if let Some(data) = data.filter(|data| !is_typing(event) || !listed(data.files()).is_empty()) {
            event.prevent_default();
            receive(&data);
        }
    });
    take_early_input().iter().for_each(receive);
}

/// Text pasted into a search box or the rule editor belongs there.
fn is_typing(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| {
        target.matches("input[type=search], input[type=text], textarea:not(#paste)").unwrap_or(false)
    })
}

fn listed(files: Option<FileList>) -> Vec<Named> {
    let files = files.map(|files| Array::from(&files).to_vec()).unwrap_or_default();
    let name = |file: &File| {
        field(file, "webkitRelativePath").as_string().filter(|path| !path.is_empty()).unwrap_or_else(|| file.name())
    };
    files.into_iter().map(File::unchecked_from_js).map(|file| (name(&file), file)).collect()
}

/// The files of a picker, which is then cleared so that the same ones can be picked again.
pub fn picked(event: &Event) -> Vec<Named> {
    let input: HtmlInputElement = event_target(event);
    let files = listed(input.files());
    input.set_value("");
    files
}

async fn add_pasted(blob: Promise) {
    match JsFuture::from(blob).await {
        Ok(blob) if blob.is_truthy() => add_text(&blob),
        _ => app()
            .alert(t!("The browser held that paste back. Paste once more.", "浏览器拦截了这次粘贴，请再粘贴一次。")),
    }
}

/// Takes a string or a blob.
pub fn add_text(text: &JsValue) {
    let files = file_of("pasted.log", text).filter(|file| file.size() > 0.0).map(|file| (file.name(), file));
    match files {
        Some(file) => add(vec![file]),
        None => app().alert(t!("The clipboard holds no text.", "剪贴板中没有文本。")),
    }
}

fn receive(data: &DataTransfer) {
    let files = listed(data.files());
    // A copied web page or spreadsheet brings a picture of itself along with its text.
    let get_data = field(data, "getData").unchecked_into::<Function>();
    // The text stays a JavaScript string: copying 20 MB into wasm memory would stall the page.
    let text = get_data.call1(data, &"text/plain".into()).unwrap_or_default();
    if files.is_empty() || text.is_truthy() && files.iter().all(|(_, file)| file.type_().starts_with("image/")) {
        return add_text(&text);
    }
    match folders::roots(data) {
        Some(roots) => spawn_local(async move { add(folders::walk(roots).await) }),
        None => add(files),
    }
}

/// Sends packs to the library and everything else to the diagnosis.
pub fn add(files: Vec<Named>) {
    if files.is_empty() {
        return app().alert(t!("There are no files in that folder.", "该文件夹中没有文件。"));
    }
    spawn_local(async move {
        let (mut packs, mut logs) = (Vec::new(), Vec::new());
        let is_pack_folder =
            files.iter().any(|(path, _)| path.split_once('/').is_some_and(|(_, rest)| rest == "pack.toml"));
        for file in files {
            if is_pack_folder || is_pack(&file).await { packs.push(file) } else { logs.push(file) }
        }
        let has_logs = !logs.is_empty();
        if !packs.is_empty() {
            let (library, known) = (app().library, app().library.history.with_untracked(Vec::len));
            library.load(packs).await;
            let needs_a_look = library.refusal.with_untracked(Option::is_some)
                || library.history.with_untracked(|history| history.iter().skip(known).any(Entry::needs_a_look));
            if has_logs && needs_a_look {
                app().alert(t!(
                    "A pack among these files was refused, or met an earlier one of its name. See \"Your site\".",
                    "这些文件中有规则包被拒绝，或与已有的规则包同名。详见“本站”。"
                ));
            }
        }
        if has_logs {
            app().session.add(logs);
        }
        app().go(if has_logs { &Route::Diagnosis } else { &Route::Packs });
    });
}

async fn is_pack((path, file): &Named) -> bool {
    let keys: &[[&str; 2]] = match path.rsplit('.').next() {
        Some("whl") => return true,
        Some("toml") => {
            &[["title", "patterns"], ["name", "[[rules]]"], ["name", "[[site_notes]]"], ["name", "disable ="]]
        }
        Some("json") => &[["\"signature\"", "\"regex\""]],
        _ => return false,
    };
    let Ok(head) = file.slice_with_i32_and_i32(0, 16 * 1024) else { return false };
    let head = JsFuture::from(head.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default();
    keys.iter().any(|pair| pair.iter().all(|key| head.contains(key)))
}
