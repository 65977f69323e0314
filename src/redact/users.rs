//! Finds user names in paths.

use super::Spot;
use super::random::runs;
use super::vocabulary::{Vocabulary, lists};
use crate::rules::Private;
use std::ops::Range;

/// A mount point puts at most this many folders before the homes: `/n/fs/lab/home`.
const DEEPEST_ROOT: usize = 4;
const LONGEST_WINDOWS_NAME: usize = 40;

pub fn find(text: &str, vocabulary: &Vocabulary) -> Vec<Spot> {
    let in_path = |byte: u8| byte.is_ascii_alphanumeric() || b"/\\._-~@+$".contains(&byte) || !byte.is_ascii();
    let mut found = Vec::new();
    for path in runs(text, in_path).filter(|path| text[path.clone()].contains(['/', '\\'])) {
        let whole = text[path.clone()].trim_end_matches('.');
        let places: Vec<_> = runs(whole, |byte| !b"/\\".contains(&byte)).collect();
        let folders: Vec<_> = places.iter().map(|place| &whole[place.clone()]).collect();
        // A compiler's flag is joined to its path: `-I/home/…`.
        let is_absolute = whole.starts_with(['/', '\\', '-']) || whole.starts_with("../");
        let first = owner(&folders, is_absolute, vocabulary);
        let member = first.and_then(|first| member(&folders, first, vocabulary));
        // An automounter puts the homes deep inside another layout.
        let inner_home =
            first.and_then(|first| Some(first + folders[first..].iter().rposition(|folder| *folder == "home")?));
        let inner = inner_home.and_then(|home| Some(home + owner(&folders[home..], true, vocabulary)?));
        let owners = [first, member, inner, owner_by_content(&folders, vocabulary)].into_iter().flatten();
        for at in owners {
            let range = path.start + places[at].start..path.start + places[at].end;
            found.push(Spot { range: with_spaces(text, range), kind: Private::User });
        }
    }
    found
}

fn is_one_of(list: &[String], folder: &str) -> bool {
    lists(list, folder.trim_end_matches(|c: char| c.is_ascii_digit() || "_-".contains(c)))
        && (folder.len() == 1 || !folder.starts_with('u') || folder.starts_with("user"))
}

fn could_be_person(folder: &str, vocabulary: &Vocabulary) -> bool {
    folder.starts_with(char::is_alphanumeric)
        && !lists(&vocabulary.words.accounts, folder)
        && !super::is_placeholder(folder)
}

/// The first folder beneath the homes that is not a group's or a bucket, as in `/pscratch/sd/m/marta`.
fn owner(folders: &[&str], is_absolute: bool, vocabulary: &Vocabulary) -> Option<usize> {
    let words = vocabulary.words;
    let is_root = |folder: &str| is_one_of(&words.homes, folder) || is_one_of(&words.workspaces, folder);
    let root = folders.iter().take(DEEPEST_ROOT + 1).position(|folder| is_root(folder))?;
    let in_program = folders[..root].iter().any(|folder| lists(&words.programs, folder));
    if in_program || !is_absolute && !["home", "Users"].contains(&folders[0]) && folders[root] != "Users" {
        return None;
    }
    let leads_on = |at: &usize| {
        let folder = folders[*at];
        let spreads = is_bucket(folder)
            || folder.len() == 2 && folders.get(at + 1).is_some_and(|next| next.starts_with(folder) || is_bucket(next));
        let is_group = folder.split(['-', '_']).any(|word| is_one_of(&words.groups, word))
            || folder.ends_with("lab")
            || folder.ends_with("group");
        spreads
            || is_root(folder) && !lists(&words.accounts, folder)
            || folder == "users"
            || is_group && at + 1 < folders.len()
    };
    let at = (root + 1..folders.len()).find(|at| !leads_on(at))?;
    // Directly in `/home` even a common word is a name. Elsewhere it may be `/api/users/list` or `/scratch/data`.
    let is_home = ["home", "homes", "Users"].contains(&folders[at - 1])
        || folders[at - 1].eq_ignore_ascii_case("users") && at == 1;
    let is_sure = is_home && !lists(&words.folders, folders[at]);
    let is_file = at + 1 == folders.len() && folders[at].rsplit_once('.').is_some_and(|(_, ending)| ending.len() <= 4);
    let is_common = || {
        folders[at]
            .split(['-', '_', '.'])
            .all(|word| vocabulary.is_common(word.trim_end_matches(|c: char| c.is_ascii_digit())))
    };
    (could_be_person(folders[at], vocabulary) && !is_file && (is_sure || !is_common())).then_some(at)
}

/// What was taken for a person may be a group that no list names: `/home/GROUP/m/marta`, `/scratch/GROUP/mk4711`.
fn member(folders: &[&str], group: usize, vocabulary: &Vocabulary) -> Option<usize> {
    let at = (group + 1..folders.len()).find(|at| !is_bucket(folders[*at]))?;
    let letters = folders[at].trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = !letters.is_empty() && letters.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_numbered = folders[at].len() >= letters.len() + 3;
    // Logins seldom have a hyphen, and allocations often do.
    let is_allocation = folders[group].contains('-') && is_one_of(&vocabulary.words.workspaces, folders[group - 1]);
    let is_common = letters.len() > 2 && vocabulary.is_common(letters);
    (is_word && !is_common && (at > group + 1 || is_numbered || is_allocation)).then_some(at)
}

fn is_bucket(folder: &str) -> bool {
    folder.len() == 1 || folder.bytes().all(|byte| byte.is_ascii_digit())
}

/// The folder that holds `.cache` or `miniconda3`.
fn owner_by_content(folders: &[&str], vocabulary: &Vocabulary) -> Option<usize> {
    let at = folders.iter().position(|folder| lists(&vocabulary.words.in_home, folder))?.checked_sub(1)?;
    (at > 0
        && could_be_person(folders[at], vocabulary)
        && !vocabulary.is_common(folders[at])
        && folders[at].starts_with(char::is_alphabetic))
    .then_some(at)
}

/// Windows allows `C:\Users\Marta Kim\`.
fn with_spaces(text: &str, name: Range<usize>) -> Range<usize> {
    let rest = &text[name.end..];
    let more = rest.find(|c: char| !c.is_alphanumeric() && !" .-".contains(c)).filter(|more| {
        let in_users = text[..name.start].trim_end_matches(['/', '\\']).ends_with("sers");
        in_users
            && rest.starts_with(' ')
            && *more <= LONGEST_WINDOWS_NAME
            && rest[*more..].starts_with(['\\', '/'])
            && !rest[..*more].ends_with(' ')
    });
    name.start..name.end + more.unwrap_or(0)
}
