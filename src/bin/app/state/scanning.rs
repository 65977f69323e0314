//! Shares the scanning of files between workers.

use super::app;
use super::session::Source;
use crate::link::{Link, Reply};
use leptos::prelude::GetUntracked;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use whyfail::protocol::{MemberInfo, Request, Response};
use whyfail::scan::Part;

/// Below this, starting another worker takes longer than the scan.
const WORTH_A_WORKER: f64 = 8.0 * 1024.0 * 1024.0;
/// Opening a file costs about as much as scanning this many bytes.
const COST_OF_A_FILE: f64 = 256.0 * 1024.0;
/// The browser reads files in one process, which more workers than this only queue for.
const MOST_WORKERS: usize = 4;

type Scan = (JsValue, Vec<MemberInfo>);

fn cost(source: &Source) -> f64 {
    source.file.size() + COST_OF_A_FILE
}

/// The standing worker for a small job; for a large one, workers of its own, so that the page stays usable meanwhile.
pub fn crew(sources: &[Rc<Source>]) -> Result<Vec<Rc<Link>>, String> {
    let wanted = (sources.iter().map(|source| cost(source)).sum::<f64>() / WORTH_A_WORKER) as usize;
    // Workers spend part of their time waiting for bytes, so one more than there are cores keeps those busy.
    let room = (gloo::utils::window().navigator().hardware_concurrency() as usize + 1).min(MOST_WORKERS);
    if wanted == 0 {
        Ok(vec![app().engine.desk()?])
    } else {
        (0..wanted.min(room)).map(|_| app().engine.hire()).collect()
    }
}

/// The scans, in the order of `sources`.
pub async fn scan(links: &[Rc<Link>], sources: &[Rc<Source>]) -> Result<Vec<Scan>, String> {
    let (of, period) = (links.len(), app().session.period.get_untracked());
    let send = |link: &Rc<Link>, batch: &[usize], part| {
        let (names, files): (_, Vec<_>) =
            batch.iter().map(|at| (sources[*at].name.clone(), sources[*at].file.clone())).unzip();
        link.call(&Request::Scan { names, part, period }, &files, &[])
    };
    let (large, small): (Vec<_>, Vec<_>) =
        (0..sources.len()).partition(|at| of > 1 && cost(&sources[*at]) >= 2.0 * WORTH_A_WORKER);
    let batches: Vec<Vec<_>> = (0..of).map(|worker| small.iter().copied().skip(worker).step_by(of).collect()).collect();
    let small_replies: Vec<_> = links.iter().zip(&batches).map(|(link, batch)| send(link, batch, None)).collect();
    // The first part is all of an archive, so it goes to each worker in turn.
    let parts = |(turn, at): (usize, &usize)| {
        let part = |index| send(&links[(turn + index) % of], &[*at], Some(Part { index: index as u64, of: of as u64 }));
        (0..of).map(part).collect::<Vec<_>>()
    };
    let large_replies: Vec<_> = large.iter().enumerate().map(parts).collect();

    let mut scans = Vec::new();
    for (batch, reply) in batches.into_iter().zip(small_replies) {
        scans.extend(batch.into_iter().zip(scanned(reply.await)?));
    }
    for (at, replies) in large.into_iter().zip(large_replies) {
        let mut texts = Vec::new();
        for reply in replies {
            texts.extend(reply.await?.1);
        }
        scans.extend([at].into_iter().zip(scanned(app().engine.call(Request::JoinParts, &[], &texts).await)?));
    }
    scans.sort_by_key(|(at, _)| *at);
    Ok(scans.into_iter().map(|(_, scan)| scan).collect())
}

fn scanned(reply: Reply) -> Result<Vec<Scan>, String> {
    match reply? {
        (Response::Scanned(members), texts) => Ok(texts.into_iter().zip(members).collect()),
        _ => Err("unexpected answer".into()),
    }
}
