//! A site's own knowledge: rules, packs, and the hosted copy of the page.

use super::controls::{button, paged, picker, problems, switch, tags};
use super::history::history;
use crate::browser::download;
use crate::state::{Origin, Shelved, app, lang};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn packs() -> AnyView {
    let library = app().library;
    let shelf = move |own: bool| {
        move || {
            library.items.get().iter().filter(|item| (item.origin == Origin::OwnRule) == own).map(item).collect_view()
        }
    };
    let load = move |files| spawn_local(library.load(files));
    let site_name = RwSignal::new(library.site_name.get_untracked());
    let save_page = move || {
        spawn_local(async move {
            match library.hosted_page(&site_name.get_untracked()).await {
                Ok(page) => _ = download("whyfail.html", &page),
                Err(why) => app().alert(why),
            }
        })
    };
    let new_rule = move || spawn_local(library.propose("replace this with the message".into(), None));
    view! {
        <div class="page">
            <h1>{t!("Teach it your site", "添加本站的知识")}</h1>
            <div role="status">{history}</div>
            <section class="card">
                <h2>{t!("Your rules", "我的规则")}</h2>
                <p>{t!("Select any line of a log and choose \"Make a rule\". Rules are kept in this browser.", "选中日志中的任意一行，点击“创建规则”。规则保存在当前浏览器中。")}</p>
                <ul class="shelf">{shelf(true)}</ul>
                {button("", t!("New rule", "新建规则"), new_rule)}
            </section>
            <section class="card">
                <h2>{t!("Packs", "规则包")}</h2>
                <p>{t!("A pack adds, replaces or switches off rules, and attaches your notes. Drop a TOML file, a folder or ErrorCanon JSON anywhere on the page.", "规则包可以添加、替换或停用规则，并附加本站说明。将 TOML 文件、文件夹或 ErrorCanon JSON 拖到页面任意位置即可。")}</p>
                <ul class="shelf">{shelf(false)}</ul>
                <div class="row">
                    {picker("button", t!("Load a pack", "加载规则包"), false, load)}
                    {picker("button", t!("Load a folder", "加载文件夹"), true, load)}
                    {switch(t!("Import loose patterns too", "同时导入宽松的模式"), library.keep_loose)}
                </div>
            </section>
            <section class="card">
                <h2>{t!("Host it", "内部部署")}</h2>
                <p>{t!("Save this page as one file with the rules and packs above built in. Their samples are redacted, and it holds nothing else of an open log. Put it on any web server or file share.", "将本页连同上面的规则和规则包（样例已脱敏）保存为单个文件，除此之外不含任何日志内容。可放到任意 Web 服务器或文件共享上。")}</p>
                <div class="row">
                    <label class="check">{t!("Site name", "站点名称")} <input type="text" bind:value=site_name /></label>
                    {button("primary", t!("Save the page", "保存页面"), save_page)}
                </div>
            </section>
        </div>
    }
    .into_any()
}

fn item(item: &Shelved) -> impl IntoView + use<> {
    let (library, origin, source) = (app().library, item.origin, item.source.clone());
    let info = item.state.as_ref().and_then(|state| state.as_ref().ok()).filter(|_| origin != Origin::OwnRule);
    let count = info.map(|info| info.rules).map(|rules| t!("Rules: {rules}", "{rules} 条规则"));
    let version = info
        .map(|info| info.version.clone())
        .filter(|version| !version.is_empty())
        .map(|version| t!("Version {version}", "版本 {version}"));
    let overrides = item.state.iter().flatten().flat_map(|info| &info.overrides).map(|found| found.sentence(lang()));
    let overrides: Vec<_> = overrides.collect();
    let built_in = (origin == Origin::Site).then(|| t!("Built into this page", "内置于本页"));
    let (to_edit, to_save, to_remove) = (source.clone(), source.clone(), source.clone());
    let edit = move || library.edit(&to_edit.name, &to_edit.files[0].text);
    let save = move || spawn_local(library.export(to_save.files[0].clone()));
    let remove = move || {
        let name = &to_remove.name;
        if origin == Origin::Pack
            || gloo::utils::window().confirm_with_message(&t!("Delete {name}?", "删除 {name}？")) == Ok(true)
        {
            library.remove(origin, name);
        }
    };
    view! {
        <li>
            <div class="row">
                <b>{source.name.clone()}</b>
                {tags(version.into_iter().chain(count).chain(built_in))}
                <span class="gap"></span>
                {(origin == Origin::OwnRule).then(|| button("quiet", t!("Edit", "编辑"), edit))}
                {(source.files.len() == 1).then(|| button("quiet", t!("Download", "下载"), save))}
                {(origin != Origin::Site).then(|| button("quiet", t!("Remove", "移除"), remove))}
            </div>
            {(!overrides.is_empty()).then(|| view! { <ul class="notice overrides">{paged(3, overrides, |text| text.clone().into_any())}</ul> })}
            {item.unsaved.then(|| view! { <p class="notice">{unsaved_notice()}</p> })}
            {item.state.as_ref().and_then(|state| state.as_ref().err()).map(|found| problems(found))}
        </li>
    }
}

pub fn unsaved_notice() -> String {
    t!(
        "Browser storage is unavailable or full, so this lasts only until the tab closes. Download it to keep it.",
        "浏览器存储不可用或已满，关闭标签页后它就会丢失。请下载保存。"
    )
}
