//! Finds secrets that nothing labels, by how little they read like words.

use super::Spot;
use crate::rules::Private;
use std::ops::Range;

/// With fewer letters and digits, names and noise cannot be told apart.
const SHORTEST: usize = 20;
/// Ids of containers, builds and requests are random too, in one case and up to 26 characters.
const SHORTEST_IN_ONE_CASE: usize = 28;
/// Base64 has a separator in 32 characters; a name of random bits, such as a pod's, has many more.
const LONGEST_PIECE: usize = 10;
/// Of neighbouring characters, about a fifth read naturally in noise, and three quarters in identifiers.
const NOISE: f32 = 0.48;
const WORDS: f32 = 0.65;

/// For each letter, those that commonly follow it in English and in code.
const FOLLOWERS: [&str; 26] = [
    "bcdgiklmnprstuvxy",
    "aeiloruy",
    "acehiklortu",
    "adeiorsu",
    "acdeflmnprstvwx",
    "aefiloru",
    "aeghilnoru",
    "aeiot",
    "abcdefglmnoprstvz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeimopu",
    "acdefginostuv",
    "bcdfgklmnoprstuvw",
    "aehiloprtuy",
    "u",
    "acdegimnorstuy",
    "acehiopstuy",
    "acehiorstuy",
    "abcdeilmnprst",
    "aeio",
    "aehior",
    "ceipt",
    "nps",
    "ae",
];

/// The share of neighbouring letters and digits that could stand so in a word or a number.
fn naturalness(text: &str) -> f32 {
    let pairs = || text.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let is_natural = |pair: &&[u8]| match (pair[0], pair[1]) {
        (b'0'..=b'9', b'0'..=b'9') => true,
        (b'0'..=b'9', _) | (b'a'..=b'z', b'A'..=b'Z') => false,
        (first, second) => {
            FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')].as_bytes().contains(&second.to_ascii_lowercase())
        }
    };
    pairs().filter(is_natural).count() as f32 / pairs().count().max(1) as f32
}

pub fn is_noise(text: &str) -> bool {
    naturalness(text) < NOISE
}

pub fn reads_as_words(text: &str) -> bool {
    naturalness(text) >= WORDS
}

/// The stretches of the text in which every byte passes the test.
pub fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| belongs(*byte))?;
        end = start + bytes[start..].iter().take_while(|byte| belongs(**byte)).count();
        Some(start..end)
    })
}

pub fn find(text: &str) -> Vec<Spot> {
    let mut spots = Vec::new();
    for run in
        runs(text, |byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte)).filter(|run| run.len() >= SHORTEST)
    {
        let whole = &text[run.clone()];
        let pieces: Vec<_> = runs(whole, |byte| byte.is_ascii_alphanumeric()).collect();
        let ends_host = |piece: &Range<usize>| {
            piece.end < 8 && is_lowercase(&whole[..piece.end]) && text[..run.start].ends_with('.')
        };
        for pieces in pieces.split(|piece| is_name(&whole[piece.clone()]) || ends_host(piece)) {
            let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { continue };
            let range = run.start + first.start..run.start + last.end;
            let in_path = whole.contains('/')
                || text[..run.start].rsplit(' ').next().is_some_and(|word| word.contains(['/', '\\']));
            if is_secret(&text[range.clone()], pieces, in_path) {
                let padding = text[range.end..].bytes().take(2).take_while(|byte| *byte == b'=').count();
                spots.push(Spot { range: range.start..range.end + padding, kind: Private::Secret });
            }
        }
    }
    spots
}

fn is_lowercase(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'/')
}

/// A word, a number or a hash.
fn is_name(piece: &str) -> bool {
    let all = |test: fn(&u8) -> bool, from: usize| piece.as_bytes()[from..].iter().all(test);
    let is_word = piece.len() >= 4 && (all(u8::is_ascii_lowercase, 1) || all(u8::is_ascii_uppercase, 0));
    is_word && naturalness(piece) > NOISE
        || piece.len() >= 12 && reads_as_words(piece)
        || piece.len() >= 8 && piece.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_secret(text: &str, pieces: &[Range<usize>], in_path: bool) -> bool {
    let longest = pieces.iter().max_by_key(|piece| piece.len()).map_or(0..0, |piece| piece.clone());
    let core = &text[longest.start - pieces[0].start..longest.end - pieces[0].start];
    let count = |test: fn(&u8) -> bool| core.bytes().filter(test).count();
    let mixed = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) >= 2;
    let long_enough = match mixed {
        true => longest.len() >= LONGEST_PIECE && pieces.iter().map(Range::len).sum::<usize>() >= SHORTEST,
        // Package stores put such hashes into paths.
        false => !in_path && longest.len() >= SHORTEST_IN_ONE_CASE,
    };
    let distinct = (0..128).filter(|byte| text.as_bytes().contains(byte)).count();
    long_enough && distinct >= LONGEST_PIECE && is_noise(text)
}
