//! Finds the files to read and scans them on all cores.

use crate::folders::{Found, Lister};
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use whyfail::kb::Kb;
use whyfail::scan::{FileScan, Part, Scanner};
use whyfail::source::{self, Member, Unshrinking};
use whyfail::text::Period;

const STANDARD_INPUT: &str = "stdin";
/// A smaller share of a file is not worth a thread.
const SMALLEST_PART: u64 = 8 * 1024 * 1024;
/// Each thread holds about 10 MB of buffers, and a login node's other cores belong to other users.
const MOST_THREADS: usize = 8;

enum Task {
    StandardInput,
    /// With the file's length when it was listed.
    Whole(PathBuf, u64),
    Part(PathBuf, u64, Part),
    Skipped(Box<FileScan>),
}

pub fn scan(kb: &Kb, paths: &[PathBuf], period: Period) -> Vec<FileScan> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let tasks = tasks_for(paths, threads as u64);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut scanner = Scanner::new(kb).during(period);
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|at| *at < tasks.len());
        taken.map(|at| (at, perform(&tasks[at], &mut scanner))).collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        // Where threads cannot start, as under a tight `ulimit -u`, this one does all the work.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads.min(tasks.len())).filter_map(spawn).collect();
        let mut done = work();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|(at, _)| *at);
    let mut scans: Vec<FileScan> = Vec::new();
    for (at, results) in done {
        match (&tasks[at], scans.last_mut()) {
            (Task::Part(.., part), Some(start)) if part.index > 0 => {
                results.into_iter().for_each(|rest| start.append(rest))
            }
            _ => scans.extend(results),
        }
    }
    let named: Vec<_> = paths.iter().map(|path| name_of(path)).chain([STANDARD_INPUT.into()]).collect();
    for scan in scans.iter_mut().filter(|scan| scan.not_a_log) {
        named.iter().for_each(|name| scan.expect_log(name));
    }
    scans
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().into()
}

fn tasks_for(paths: &[PathBuf], threads: u64) -> Vec<Task> {
    let (mut lister, mut tasks) = (Lister::default(), Vec::new());
    for path in paths {
        let found = if path == Path::new("-") {
            tasks.push(Task::StandardInput);
            continue;
        } else if path.is_dir() {
            lister.list(path).unwrap_or_else(|| vec![(path.clone(), Found::NoLog(source::EMPTY_FOLDER))])
        } else {
            lister.claim(path).then(|| (path.clone(), Found::File)).into_iter().collect()
        };
        for (path, what) in found {
            match what {
                Found::File => tasks.extend(split(&path, threads)),
                Found::Unreadable(why) => tasks.push(Task::Skipped(FileScan::unread(&name_of(&path), why).into())),
                Found::NoLog(why) => tasks.push(Task::Skipped(FileScan::no_log(&name_of(&path), why).into())),
            }
        }
    }
    tasks
}

fn split(path: &Path, threads: u64) -> Vec<Task> {
    let length = path.metadata().map_or(0, |metadata| metadata.len());
    let of = (length / SMALLEST_PART).min(threads);
    if of < 2 || File::open(path).and_then(|mut file| source::is_container(&mut file)).unwrap_or(true) {
        return vec![Task::Whole(path.into(), length)];
    }
    (0..of).map(|index| Task::Part(path.into(), length, Part { index, of })).collect()
}

fn scan_part(scanner: &mut Scanner, path: &Path, length: u64, part: Part) -> io::Result<FileScan> {
    let mut file = Unshrinking::new(File::open(path)?, length);
    let scan = scanner.scan_part(&name_of(path), &mut file, part)?;
    // A part whose bytes are gone may never have asked for them.
    let shrank = file.check().err().map(|error| error.to_string());
    Ok(FileScan { problem: scan.problem.or(shrank), ..scan })
}

fn perform(task: &Task, scanner: &mut Scanner) -> Vec<FileScan> {
    let mut scans = Vec::new();
    let mut visit = |name: &str, member: Member| {
        scans.push(scanner.scan_member(name, member));
        ControlFlow::Continue(())
    };
    let name = match task {
        Task::Skipped(scan) => return vec![FileScan::clone(scan)],
        Task::Part(path, length, part) => {
            let scan = scan_part(scanner, path, *length, *part);
            return vec![scan.unwrap_or_else(|error| FileScan::unread(&name_of(path), error.to_string()))];
        }
        Task::StandardInput => {
            source::walk_stream(STANDARD_INPUT, &mut io::stdin().lock(), &mut visit);
            STANDARD_INPUT.into()
        }
        Task::Whole(path, length) => {
            match File::open(path) {
                Ok(file) if path.is_file() => {
                    source::walk_file(&name_of(path), &mut Unshrinking::new(file, *length), &mut visit)
                }
                Ok(mut pipe) => source::walk_stream(&name_of(path), &mut pipe, &mut visit),
                Err(error) => drop(visit(&name_of(path), Err(error.to_string()))),
            }
            name_of(path)
        }
    };
    if scans.is_empty() {
        scans.push(FileScan::no_log(&name, source::EMPTY_ARCHIVE));
    }
    scans
}
