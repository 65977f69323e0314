//! The rule editor.

use super::controls::{button, section};
use super::packs::unsaved_notice;
use crate::state::{Route, app, lang};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyfail::authoring::Trial;
use whyfail::protocol::{Request, Response};
use whyfail::report::printable;
use whyfail::rules::Class;

const TYPING_PAUSE_MS: u32 = 150;

pub fn editor() -> AnyView {
    let (library, draft) = (app().library, app().library.draft);
    let (trial, notice) = (RwSignal::new(None::<Trial>), RwSignal::new(None::<String>));
    // Whether `trial` is about the text as it stands.
    let settled = RwSignal::new(false);
    let file = Memo::new(move |_| draft.with(|draft| draft.file()));
    Effect::new(move || {
        let tried = file.get();
        settled.set(false);
        spawn_local(async move {
            let is_current = || file.try_get_untracked().as_ref() == Some(&tried);
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
            let request = Request::TryRule {
                file: tried.clone(),
                edited: draft.with_untracked(|draft| draft.based_on.clone()).map(|(name, _)| name),
                line: app().reader.file.get_untracked().map(|_| draft.with_untracked(|draft| draft.line.unwrap_or(1))),
                lang: lang(),
            };
            if is_current()
                && let Ok((Response::Tried(result), _)) = app().reader.ask(request).await
                && is_current()
            {
                trial.set(Some(result));
                settled.set(true);
            }
        });
    });
    let save = move |_| {
        spawn_local(async move {
            match library.save_draft().await {
                Ok(true) => app().go(if app().session.sources.with_untracked(Vec::is_empty) {
                    &Route::Packs
                } else {
                    &Route::Diagnosis
                }),
                Ok(false) => _ = notice.try_set(Some(unsaved_notice())),
                Err(why) => _ = notice.try_set(Some(why)),
            }
        })
    };
    let export = move || spawn_local(library.export(file.get_untracked()));
    let lines = move || draft.with(|draft| draft.text.split('\n').count());
    let gutter = move || {
        let is_wrong =
            |line| trial.with(|trial| trial.iter().flat_map(|trial| &trial.errors).any(|error| error.line == line));
        (1..=lines()).map(|line| view! { <span class:wrong=is_wrong(line)>{line}</span> }).collect_view()
    };
    let is_valid =
        move || settled.get() && trial.with(|trial| trial.as_ref().is_some_and(|trial| trial.errors.is_empty()));
    let classes = Class::ALL.iter().map(|class| class.id()).collect::<Vec<_>>().join(", ");
    view! {
        <div class="page editor">
            <h1>{t!("Write a rule", "编写规则")}</h1>
            <label class="check">{t!("Rule id", "规则 id")}
                <input type="text" spellcheck="false" prop:value=move || draft.get().name
                    on:input=move |event| draft.update(|draft| draft.name = event_target_value(&event)) />
            </label>
            <div class="code">
                <div class="gutter" aria-hidden="true">{gutter}</div>
                <textarea spellcheck="false" wrap="off" aria-label=t!("Rule file", "规则文件") rows=move || lines() + 1 prop:value=move || draft.get().text
                    on:input=move |event| draft.update(|draft| draft.text = event_target_value(&event))></textarea>
            </div>
            <div role="status">{move || trial.get().map(|trial| feedback(&trial))} {move || notice.get().map(|text| view! { <p class="notice">{text}</p> })}</div>
            <div class="row">
                <button type="button" class="primary" disabled=move || !is_valid() on:click=save>{t!("Save and use", "保存并启用")}</button>
                {button("", t!("Download", "下载"), export)}
            </div>
            <p class="muted">{t!("The sample goes wherever the rule goes. Secrets, user names and addresses in it are replaced; take out anything else that is private.", "样例会随规则一起分发。其中的机密、用户名和地址会被替换；其他私密内容请自行删除。")}</p>
            <details>
                <summary>{t!("What a rule can say", "规则可以包含什么")}</summary>
                <p>{t!("A pattern is a regex for one line. Name a part with (?<size>\\S+) and use it in any text as {{{{size}}}}. Set role = \"harmless\" for a line that only looks bad, and actor = \"operator\" when the user cannot fix it.", "模式是针对单行的正则表达式。用 (?<size>\\S+) 为某部分命名，即可在文本中以 {{{{size}}}} 引用。看似严重实则无害的行请设 role = \"harmless\"；用户无法自行解决时请设 actor = \"operator\"。")}</p>
                <p>{t!("Classes: {classes}", "类别：{classes}")}</p>
            </details>
        </div>
    }
    .into_any()
}

fn feedback(trial: &Trial) -> AnyView {
    let errors = trial.errors.iter().map(|error| {
        let (line, message) = (error.line, &error.message);
        t!("Line {line}: {message}", "第 {line} 行：{message}").into_any()
    });
    let matches = trial.matches.iter().map(|quote| {
        view! { <div class="evidence"><span>{quote.line}</span><samp>{printable(&quote.shown())}</samp></div> }
            .into_any()
    });
    let count = trial.count;
    let no_match = (count == 0 && trial.errors.is_empty())
        .then(|| t!("The rule is valid. It matches nothing in an open log.", "规则有效，但在已打开的日志中没有匹配。"));
    view! {
        {section("notice alert", &t!("Errors", "错误"), errors)}
        {section("notice", &t!("Warnings", "警告"), trial.warnings.iter().cloned().map(IntoAny::into_any))}
        {section("proof", &t!("Matches in the open log: {count}", "在已打开的日志中匹配 {count} 处"), matches)}
        {no_match.map(|text| view! { <p>{text}</p> })}
    }
    .into_any()
}
