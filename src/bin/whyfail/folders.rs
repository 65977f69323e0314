//! Lists the files in folders, through links, and each real file once.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub enum Found {
    File,
    Unreadable(String),
    /// Left out, and no log is missed with it.
    NoLog(&'static str),
}

/// Remembers real paths, so that links cannot loop and Ray's `session_latest` is not read twice.
#[derive(Default)]
pub struct Lister {
    seen: HashSet<PathBuf>,
}

impl Lister {
    /// False for a file that has been met under another name.
    pub fn claim(&mut self, file: &Path) -> bool {
        !file.is_file() || file.canonicalize().map_or(true, |real| self.seen.insert(real))
    }

    /// In the order of their names. None when the folder holds nothing, not even what was listed before.
    pub fn list(&mut self, root: &Path) -> Option<Vec<(PathBuf, Found)>> {
        let (mut found, mut met_again) = (Vec::new(), false);
        let real_root = root.canonicalize().unwrap_or_else(|_| root.into());
        // Each path with its real one, which is not yet known for a link. Links wait at the back, so that a file goes by
        // its own name where it has one.
        let mut waiting = VecDeque::from([(root.to_path_buf(), Some(real_root.clone()))]);
        while let Some((path, real)) = waiting.pop_front() {
            let real = real.map_or_else(|| path.canonicalize(), Ok);
            let what = match real.and_then(|real| Ok((path.metadata()?, real))) {
                Ok((_, real)) if !self.seen.insert(real.clone()) => {
                    met_again = true;
                    continue;
                }
                Ok((kind, _)) if kind.is_file() => Found::File,
                Ok((_, real)) if real != real_root && real_root.starts_with(&real) => {
                    self.seen.remove(&real);
                    Found::NoLog("it links back to a folder above")
                }
                Ok((kind, real)) if kind.is_dir() => match enter(&path, &real, &mut waiting) {
                    Ok(()) => continue,
                    Err(error) => Found::Unreadable(error.to_string()),
                },
                // Sockets, pipes and devices.
                Ok(_) => continue,
                Err(error) if error.kind() == io::ErrorKind::NotFound && path.is_symlink() => {
                    Found::Unreadable("it is a broken link".into())
                }
                Err(error) => Found::Unreadable(error.to_string()),
            };
            found.push((path, what));
        }
        found.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        (met_again || !found.is_empty()).then_some(found)
    }
}

fn enter(folder: &Path, real: &Path, waiting: &mut VecDeque<(PathBuf, Option<PathBuf>)>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| entry.file_name() != ".git") {
        match entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            true => waiting.push_front((entry.path(), Some(real.join(entry.file_name())))),
            false => waiting.push_back((entry.path(), None)),
        }
    }
    Ok(())
}
