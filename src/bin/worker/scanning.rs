//! Scans files. The scans of one file travel as one JSON text.

use crate::Call;
use crate::blob::BlobReader;
use crate::desk::Answer;
use std::ops::ControlFlow;
use whyfail::kb::Kb;
use whyfail::protocol::{EMPTY_FOLDER_TYPE, MemberInfo, Response};
use whyfail::scan::{FileScan, Part, Scanner};
use whyfail::source;
use whyfail::text::Period;

pub fn decode(text: &str) -> Result<Vec<FileScan>, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

pub fn scan(kb: &Kb, names: &[String], part: Option<Part>, period: Period, call: &Call) -> Answer {
    let progress = |bytes| call.post(&Response::Progress(bytes), &[]);
    let mut scanner = Scanner::new(kb).during(period);
    let files = names.iter().zip(&call.files).map(|(name, blob)| {
        let mut input = BlobReader::new(blob, &progress);
        let mut scans = Vec::new();
        match part {
            _ if blob.type_() == EMPTY_FOLDER_TYPE => scans.push(FileScan::no_log(name, source::EMPTY_FOLDER)),
            Some(part) if source::is_container(&mut input).is_ok_and(|packed| !packed) => {
                scans.push(
                    scanner
                        .scan_part(name, &mut input, part)
                        .unwrap_or_else(|error| FileScan::unread(name, error.to_string())),
                );
            }
            // An archive cannot be shared, and falls to the first part.
            Some(Part { index: 1.., .. }) => return scans,
            _ => source::walk_file(name, &mut input, &mut |name, member| {
                scans.push(scanner.scan_member(name, member));
                ControlFlow::Continue(())
            }),
        }
        if scans.is_empty() {
            scans.push(FileScan::no_log(name, source::EMPTY_ARCHIVE));
        }
        // A file from a folder has that folder in its name.
        if !name.contains('/') {
            scans.iter_mut().for_each(|scan| scan.expect_log(name));
        }
        scans
    });
    answer(files.collect())
}

pub fn join_parts(call: &Call) -> Answer {
    let mut parts = call.texts().map(|text| decode(&text));
    let mut scans = parts.next().ok_or("there are no parts")??;
    for part in parts {
        scans.first_mut().zip(part?.pop()).into_iter().for_each(|(start, rest)| start.append(rest));
    }
    answer(vec![scans])
}

fn answer(files: Vec<Vec<FileScan>>) -> Answer {
    let info = |scan: &FileScan| MemberInfo { name: scan.name.clone(), lines: scan.lines(), bytes: scan.bytes };
    let texts = files.iter().map(serde_json::to_string).collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok((Response::Scanned(files.iter().map(|scans| scans.iter().map(info).collect()).collect()), texts))
}
