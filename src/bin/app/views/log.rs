//! The log viewer. It draws one screenful, on a track whose height only stands for the file.

use super::{log_range, log_tools};
use crate::state::app;
use leptos::ev::{KeyboardEvent, MouseEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use whyfail::report::{Outcome, Standing};
use whyfail::viewer::{ShownLine, Span};

/// The `line-height` of `.log` in `viewer.css`.
const ROW: f64 = 20.0;
/// Browsers cap an element's height near 17 million pixels; a longer file gets several lines to the pixel.
const TALLEST_TRACK: f64 = 4_000_000.0;
const MINIMAP_STEPS: u64 = 200;

type Marks = Memo<BTreeMap<u64, Standing>>;

pub fn viewer() -> AnyView {
    let reader = app().reader;
    let scroller = NodeRef::<Div>::new();
    let marks = Memo::new(|_| marks());
    let travel = Memo::new(move |_| (reader.last_top() as f64 * ROW).min(TALLEST_TRACK));
    let per_line = move || travel.get() / reader.last_top().max(1) as f64;

    let measure = move || {
        let rows = scroller.get_untracked().map_or(0, |element| (f64::from(element.client_height()) / ROW) as u64 + 2);
        if rows > 2 && rows != reader.rows.get_untracked() {
            reader.rows.set(rows);
        }
    };
    let resizing = window_event_listener(leptos::ev::resize, move |_| measure());
    on_cleanup(move || resizing.remove());
    // Scrolling moves `top`, and `top` moves the scroll bar; each leaves the other alone when they already agree.
    let is_at =
        move |offset: i32, top: u64| (f64::from(offset) - top as f64 * per_line()).abs() <= per_line().max(2.0) / 2.0;
    Effect::new(move || {
        let (top, ..) = (reader.top.get(), per_line(), reader.rows.get());
        request_animation_frame(move || {
            let Some(element) = scroller.try_get_untracked().flatten().filter(|_| reader.top.get_untracked() == top)
            else {
                return;
            };
            // Another height changes the track, and this effect then runs again.
            let rows = reader.rows.get_untracked();
            measure();
            let top = top.min(untrack(|| reader.last_top()));
            if rows == reader.rows.get_untracked() && !untrack(|| is_at(element.scroll_top(), top)) {
                element.set_scroll_top((top as f64 * untrack(per_line)).round() as i32);
            }
        });
    });
    let on_scroll = move |_| {
        let offset = scroller.get_untracked().map_or(0, |element| element.scroll_top());
        if !is_at(offset, reader.top.get_untracked().min(reader.last_top())) {
            reader.scroll_to((f64::from(offset) / per_line()).round() as u64);
        }
    };
    let on_wheel = move |event: WheelEvent| {
        if travel.get_untracked() >= TALLEST_TRACK && event.delta_y().abs() > event.delta_x().abs() {
            event.prevent_default();
            let lines = if event.delta_mode() == 0 { event.delta_y() / ROW } else { event.delta_y() };
            reader
                .scroll_to(reader.top.get_untracked().saturating_add_signed(lines.abs().ceil().copysign(lines) as i64));
        }
    };
    let on_press = log_range::follow_pointer();
    view! {
        <section class="viewer" aria-label=t!("Log viewer", "日志查看器")>
            {log_tools::toolbar()}
            <div class="pane">
                <div id="log" class="log" class:wrap=reader.wrap class:ranged=move || app().range.several().is_some() tabindex="0" role="group" aria-label=t!("Log lines", "日志内容") node_ref=scroller
                    on:scroll=on_scroll on:wheel=on_wheel on:keydown=on_key on:copy=|event| log_range::on_copy(&event)>
                    <div class="track" style:height=move || format!("calc(100% + {}px)", travel.get())>
                        <div class="rows" on:mousedown=on_press>
                            <For each=move || reader.lines.get() key=Arc::clone children=move |line| row(&line, marks) />
                        </div>
                    </div>
                </div>
                {minimap(marks)}
            </div>
            {log_tools::status()}
        </section>
    }
    .into_any()
}

/// The lines of the viewed file that findings point at.
fn marks() -> BTreeMap<u64, Standing> {
    let mut marks = BTreeMap::new();
    let (Some(outcome), Some(file)) = (app().session.outcome.get(), app().reader.file.get()) else { return marks };
    let reports: Vec<_> = match &*outcome {
        Outcome::Incident(report) => vec![report],
        Outcome::Jobs(triage) => triage.jobs.iter().map(|job| &job.report).collect(),
    };
    for finding in reports.iter().flat_map(|report| &report.findings) {
        let lines = finding
            .evidence
            .iter()
            .map(|line| (&line.file, line.line))
            .chain(finding.ranks.iter().map(|mark| (&mark.file, mark.line)));
        lines
            .filter(|(name, _)| **name == file.name)
            .for_each(|(_, line)| _ = marks.entry(line).or_insert(finding.role));
    }
    marks
}

fn mark_class(role: Standing) -> &'static str {
    match role {
        Standing::Cause => "cause",
        Standing::Suspect => "suspect",
        Standing::Consequence | Standing::Warning => "lesser",
        Standing::Harmless => "harmless",
    }
}

fn row(line: &ShownLine, marks: Marks) -> impl IntoView + use<> {
    let (reader, number) = (app().reader, line.number);
    let class = move || {
        let selected = if reader.selected.get() == Some(number) { "selected" } else { "" };
        let ranged = if app().range.several().is_some_and(|lines| lines.contains(&number)) { "in-range" } else { "" };
        let is_hit = || reader.hits.with(|hits| hits.binary_search(&number).is_ok());
        let alike = if reader.filter.with(|filter| filter.like.is_some()) && is_hit() { "alike" } else { "" };
        format!(
            "line {selected} {ranged} {alike} {}",
            marks.with(|marks| marks.get(&number).copied().map_or("", mark_class))
        )
    };
    let span = |span: &Span| {
        let class = span.colour.map(|colour| format!("ansi-{colour}"));
        view! { <span class=class class:bold=span.bold class:found=span.found>{span.text.clone()}</span> }
    };
    view! {
        <div class=class on:click=move |_| reader.selected.set(Some(number))>
            <span class="number">{number}</span>
            <span class="text">{line.spans.iter().map(span).collect_view()}</span>
        </div>
    }
}

fn on_key(event: KeyboardEvent) {
    let reader = app().reader;
    let page = reader.rows.get_untracked() as i64 - 3;
    let step = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        "PageDown" => page,
        "PageUp" => -page,
        "End" => i64::MAX,
        "Home" => i64::MIN,
        _ => return log_range::on_key(&event),
    };
    event.prevent_default();
    let from = reader.selected.get_untracked().map_or(reader.top.get_untracked(), |line| reader.position_of(line));
    let Some(line) = reader.number_at(from.saturating_add_signed(step).min(reader.length().saturating_sub(1))) else {
        return;
    };
    if event.shift_key() {
        app().range.extend(line);
    } else if ["ArrowDown", "ArrowUp"].contains(&event.key().as_str()) {
        // The other keys also serve to scroll to the far end of a selection.
        app().range.set(Some((line, line)));
    }
    reader.select(line);
}

fn minimap(marks: Marks) -> impl IntoView {
    let reader = app().reader;
    let step_of = move |line: u64| reader.position_of(line) * MINIMAP_STEPS / reader.length().max(1);
    let ticks = move || {
        let mut ticks = BTreeMap::new();
        // From step to step, so that a million hits cost little and a lone one is not passed over.
        reader.hits.with(|hits| {
            let mut rest = &hits[..];
            while let Some(step) = rest.first().map(|hit| step_of(*hit)) {
                ticks.insert(step, "hit");
                rest = &rest[rest.partition_point(|hit| step_of(*hit) <= step)..];
            }
        });
        let mut marked: Vec<_> = marks.get().into_iter().collect();
        marked.sort_by_key(|(_, role)| std::cmp::Reverse(*role));
        ticks.extend(marked.into_iter().map(|(line, role)| (step_of(line), mark_class(role))));
        let tick = |(step, class)| view! { <i class=class style:top=format!("{}%", step * 99 / MINIMAP_STEPS)></i> };
        ticks.into_iter().map(tick).collect_view()
    };
    let on_click = move |event: MouseEvent| {
        let bounds = event_target::<web_sys::Element>(&event).get_bounding_client_rect();
        let share = ((f64::from(event.client_y()) - bounds.top()) / bounds.height()).clamp(0.0, 0.9999);
        let step = (share * MINIMAP_STEPS as f64) as u64;
        let nearest = marks.with(|marks| marks.keys().copied().min_by_key(|line| step_of(*line).abs_diff(step)));
        let line = nearest
            .filter(|line| step_of(*line).abs_diff(step) <= 4)
            .or_else(|| reader.number_at((share * reader.length() as f64) as u64));
        line.inspect(|line| reader.select(*line));
    };
    // For the pointer only: the findings and the search buttons lead to the same lines.
    view! { <div class="minimap" aria-hidden="true" on:click=on_click>{ticks}</div> }
}
