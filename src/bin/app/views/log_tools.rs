//! The controls above and below the log viewer.

use super::controls::{button, checkbox, switch};
use crate::state::{MOST_HITS, app};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use whyfail::expr::show_bytes;
use whyfail::protocol::{LARGEST_UNPACKED, Request, Response};

/// A longer menu would stall the page; the others open from their findings.
const FILES_LISTED: usize = 1000;

pub fn toolbar() -> impl IntoView {
    let reader = app().reader;
    let on_enter = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            reader.select_next_hit(!event.shift_key());
        }
    };
    let set_rank = move |event| reader.filter.update(|filter| filter.rank = event_target_value(&event).parse().ok());
    view! {
        <div class="tools">
            {file_menu}
            <input type="search" spellcheck="false" autocomplete="off" aria-label=t!("Search the log", "搜索日志") placeholder=t!("Search the log", "搜索日志")
                disabled=reader.context_only prop:value=move || reader.filter.get().query on:keydown=on_enter
                on:input=move |event| reader.filter.update(|filter| filter.query = event_target_value(&event)) />
            <button type="button" aria-label=t!("Previous match", "上一个匹配") on:click=move |_| reader.select_next_hit(false)>"↑"</button>
            <button type="button" aria-label=t!("Next match", "下一个匹配") on:click=move |_| reader.select_next_hit(true)>"↓"</button>
        </div>
        <div class="tools">
            {checkbox(t!("Regex", "正则"), move || reader.filter.get().is_regex, move |on| reader.filter.update(|filter| filter.is_regex = on))}
            {switch(t!("Only matches", "仅显示匹配"), reader.only_hits)}
            {only_new}
            {switch(t!("Wrap", "自动换行"), reader.wrap)}
            <label class="check">"Rank"
                <input type="number" min="0" placeholder=t!("all", "全部") disabled=reader.context_only on:input=set_rank
                    prop:value=move || reader.filter.get().rank.map(|rank| rank.to_string()).unwrap_or_default() />
            </label>
            {move || reader.filter.with(|filter| filter.like.is_some()).then(|| checkbox(t!("One problem", "单个问题"), || true, move |_| reader.filter.update(|filter| filter.like = None)))}
        </div>
    }
}

fn only_new() -> Option<AnyView> {
    let (app, filter) = (app(), app().reader.filter);
    let is_compared = app.baselines.files.with(|files| !files.is_empty())
        && !app.session.each.get()
        && !app.reader.context_only.get();
    let set = move |on| filter.update(|filter| filter.only_new = on);
    is_compared.then(|| checkbox(t!("Only new lines", "仅显示新增行"), move || filter.get().only_new, set))
}

fn file_menu() -> Option<impl IntoView> {
    let (session, reader) = (app().session, app().reader);
    session.outcome.track();
    let members = |source: &crate::state::Source| {
        source.scan.borrow().as_ref().map(|(_, members)| members.clone()).unwrap_or_default()
    };
    let sources = session.sources.get_untracked();
    let names: Vec<_> = sources
        .iter()
        .flat_map(|source| members(source))
        .filter(|member| member.lines > 0)
        .map(|member| member.name)
        .take(FILES_LISTED)
        .collect();
    let open = Memo::new(move |_| reader.file.get().map(|file| file.name));
    let option = move |name: String| {
        let own = Some(name.clone());
        view! { <option value=name.clone() prop:selected=move || open.with(|open| *open == own)>{name.clone()}</option> }
    };
    let choose = move |event| reader.jump(&event_target_value(&event), 1);
    (names.len() > 1).then(|| view! { <select aria-label=t!("File", "文件") on:change=choose>{names.into_iter().map(option).collect_view()}</select> })
}

pub fn status() -> impl IntoView {
    let reader = app().reader;
    let text = move || {
        let (lines, hits) = (reader.file.get().map_or(0, |file| file.lines), reader.hits.with(Vec::len));
        let largest = show_bytes(LARGEST_UNPACKED as f64);
        let (range, positions) = (app().range, app().range.positions());
        let count = positions.end - positions.start;
        match reader.problem.get() {
            Some(problem) => problem,
            None if range.copied.get() => t!("Lines copied: {count}", "已复制 {count} 行"),
            None if count > 1 && reader.filter.with(|filter| filter.is_empty()) => {
                t!("Lines selected: {count}", "已选择 {count} 行")
            }
            None if reader.context_only.get() => t!(
                "Unpacks to over {largest}: each jump unpacks it again, and search is off.",
                "解压后超过 {largest}：每次跳转都要重新解压，搜索已关闭。"
            ),
            None if reader.searching.get() => t!("Searching… {hits} so far", "正在搜索…已找到 {hits} 行"),
            None if hits == MOST_HITS => t!("The first {hits} matching lines", "前 {hits} 个匹配行"),
            None if reader.filter.with(|filter| filter.is_empty()) => t!("Lines: {lines}", "共 {lines} 行"),
            None => t!("{hits} of {lines} lines match", "{lines} 行中有 {hits} 行匹配"),
        }
    };
    let teach = move || {
        reader.selected.get().map(|line| {
            button("quiet", t!("Make a rule from line {line}", "用第 {line} 行创建规则"), move || {
                spawn_local(propose(line))
            })
        })
    };
    view! { <div class="tools status"><span role="status">{text}</span><span class="gap"></span>{teach}</div> }
}

async fn propose(line: u64) {
    let request = Request::Lines { numbers: vec![line], filter: Default::default() };
    if let Ok((Response::Lines(lines), _)) = app().reader.ask(request).await {
        let text: String = lines.iter().flat_map(|line| &line.spans).map(|span| span.text.as_str()).collect();
        app().library.propose(text.replace(" ↩ ", "\r"), Some(line)).await;
    }
}
