//! Finds secrets by the key or flag that introduces them.

use super::Spot;
use super::random::{self, runs};
use super::values::{self, Joint, Value};
use super::vocabulary::{Vocabulary, lists};
use crate::rules::{Private, Words};

/// No key is longer, and a longer run is not split into words.
const LONGEST_NAME: usize = 120;

/// What a name promises of its value.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// Any text.
    Password,
    /// `pass` and `pwd`, which have other meanings too.
    ShortPassword,
    /// Not a short word or a number.
    Secret,
    /// Only what looks like a secret by itself.
    Doubtful,
}

pub fn find(text: &str, vocabulary: &Vocabulary) -> Vec<Spot> {
    let mut spots: Vec<Spot> = Vec::new();
    for run in runs(text, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte) || !byte.is_ascii()) {
        let (before, name) = (&text[..run.start], &text[run.clone()]);
        if spots.last().is_some_and(|last| run.end <= last.range.end) || !vocabulary.may_label(name) {
            continue;
        }
        let Some(label) = label(name, before, vocabulary.words) else { continue };
        let Some(value) = values::after(text, run) else { continue };
        if is_secret(label, &value, name, vocabulary) {
            let kind = if matches!(label, Label::Password | Label::ShortPassword) {
                Private::Password
            } else {
                Private::Secret
            };
            spots.push(Spot { range: value.range, kind });
        }
    }
    spots
}

/// `db.userPassword2` has `db`, `user` and `password`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((previous.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
    }
    let words = spaced.split([' ', '_', '-', '.']).map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn label(name: &str, before: &str, known: &Words) -> Option<Label> {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    let mut words = words_of(name);
    while words.len() > 1 && words.last().is_some_and(|last| lists(&known.endings, last)) {
        words.pop();
    }
    // "API key" and "unexpected token" are written as two words.
    let previous = before.strip_suffix(' ').and_then(|before| before.rsplit(|c: char| !c.is_ascii_alphabetic()).next());
    let previous =
        previous.filter(|_| words.len() == 1 && !name.starts_with('-')).unwrap_or_default().to_ascii_lowercase();
    let (last, joined) = (words.last()?, previous.clone() + &words.concat());
    let ends_in = |list: &[String]| list.iter().any(|word| joined.ends_with(word));
    let qualifier = words.iter().rev().nth(1).unwrap_or(&previous);
    let is_variable = words.len() > 1 && !name.contains(|c: char| c.is_lowercase() || c == '.');
    let holds_label = || words.iter().any(|word| lists(&known.passwords, word) || lists(&known.secrets, word));
    Some(match () {
        _ if ends_in(&known.passwords) => Label::Password,
        _ if lists(&known.not_secret, last) || lists(&known.not_secret, qualifier) => return None,
        _ if ends_in(&known.secrets) => Label::Secret,
        _ if lists(&known.short_passwords, last) => Label::ShortPassword,
        _ if lists(&known.doubtful, last) && (is_variable || name.starts_with('_')) => Label::Secret,
        _ if lists(&known.doubtful, last) || holds_label() && !name.contains('.') => Label::Doubtful,
        _ => return None,
    })
}

fn is_secret(label: Label, value: &Value, name: &str, vocabulary: &Vocabulary) -> bool {
    let text = value.text;
    if values::is_stand_in(text, vocabulary.words) || !value.quoted && is_code(value, name) {
        return false;
    }
    let is_number = text
        .trim_start_matches(['^', '~', 'v', '-'])
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b".,%".contains(&byte));
    let is_word = text
        .split(['-', '\''])
        .all(|part| part.chars().skip(1).all(char::is_lowercase) && part.starts_with(char::is_alphabetic));
    let is_path =
        (text.starts_with(['/', '~', '.']) && text.contains('/') || text.contains(":\\") || text.contains("://"))
            && !random::is_noise(text);
    let is_sentence =
        text.split(' ').count() > 2 && text.split(' ').filter(|word| vocabulary.is_common(word)).count() > 1;
    match (label, value.joint) {
        (Label::Password, Joint::Assignment) => true,
        (Label::Password, Joint::Flag) => value.quoted || !(value.prose_follows && vocabulary.is_common(text)),
        (Label::Password, Joint::Colon) if value.quoted => !is_sentence,
        (Label::Password, Joint::Colon) => {
            let is_prose = text.ends_with(':') || value.prose_follows && is_word && vocabulary.is_common(text);
            !is_path && !is_prose
        }
        (Label::Password, Joint::Space) => value.quoted && !is_sentence || !is_path && mixes_kinds(text, 6),
        (Label::ShortPassword, Joint::Assignment | Joint::Flag) => !(is_path || is_number && text.len() < 6),
        (Label::ShortPassword, Joint::Colon) if value.quoted || !name.eq_ignore_ascii_case("pass") => {
            !is_path && !is_number && !is_sentence
        }
        _ if is_path => false,
        (Label::Secret, Joint::Assignment | Joint::Flag | Joint::Colon) => {
            let is_plain = is_word
                && (text.len() < 20 && value.joint != Joint::Assignment && !value.quoted || vocabulary.is_common(text));
            let in_prose = value.joint == Joint::Colon
                && !value.quoted
                && (text.ends_with(':') || is_name(text) || text.len() < 8);
            text.len() >= if is_number { 12 } else { 5 } && !is_plain && !in_prose && !is_sentence
        }
        (Label::Doubtful, Joint::Space) | (Label::ShortPassword, _) => false,
        (_, Joint::Space) => mixes_kinds(text, 12) && !is_name(text),
        (Label::Doubtful, _) => mixes_kinds(text, 8) && !is_name(text) && !text.contains(' '),
    }
}

fn mixes_kinds(text: &str, shortest: usize) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    let mixed_case = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && random::is_noise(text);
    text.len() >= shortest && (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || mixed_case)
}

/// Words with separators between them: `model.layers.0.weight`, `java.io.IOException`.
fn is_name(text: &str) -> bool {
    let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_word = |piece: &str| {
        piece.len() > 4 && piece.bytes().all(|byte| byte.is_ascii_alphabetic()) && random::reads_as_words(piece)
    };
    let separators = ['.', '_', '-', '/', ':'];
    text.contains(separators) && !is_hex && (random::reads_as_words(text) || text.split(separators).any(is_word))
}

/// A traceback quotes code: `password=password`, `token=args.token`, `api_key=get_key()`.
fn is_code(value: &Value, name: &str) -> bool {
    let text = value.text;
    let head = text.split(['(', '[']).next().unwrap_or(text);
    let is_identifier =
        !head.is_empty() && head.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte));
    let repeats_name = || {
        words_of(head).last() == words_of(name).last() && (value.in_call || head.contains('.'))
            || value.joint == Joint::Flag && words_of(head) == words_of(name) && !head.contains(char::is_lowercase)
    };
    is_identifier && random::reads_as_words(head) && (head.len() < text.len() && head.len() > 3 || repeats_name())
}
