//! Proposes a rule for a line, with its variable parts generalised.

use crate::kb::Kb;
use crate::redact::{is_placeholder, redact_line};
use crate::text::{self, Window};

/// Enough of a long message to tell it from others.
const MOST_WORDS: usize = 24;

/// A pattern for messages like this one: quoted text, paths, addresses, identifiers and numbers may vary.
pub fn generalise(message: &str) -> String {
    let mut parts: Vec<String> = Vec::new();
    let mut rest = message.trim();
    while !rest.is_empty() && parts.len() < 2 * MOST_WORDS {
        let (part, length) = next_part(rest);
        parts.push(part);
        rest = &rest[length..];
    }
    let varies = |part: &String| part.starts_with(['\\', '[']) && part.ends_with(['+', '*']) || part == " ";
    let fixed = |part: &String| !varies(part);
    let (start, end) =
        (parts.iter().position(fixed).unwrap_or(0), parts.iter().rposition(fixed).map_or(0, |at| at + 1));
    parts[start..end].concat()
}

fn next_part(text: &str) -> (String, usize) {
    let spaces = text.len() - text.trim_start().len();
    if spaces > 0 {
        return (if text.starts_with(' ') && spaces == 1 { " " } else { r"\s+" }.into(), spaces);
    }
    for (open, close) in [('"', '"'), ('\'', '\''), ('`', '`'), ('<', '>')] {
        if let Some(inside) = text.strip_prefix(open).and_then(|rest| rest.find(close)) {
            return (if open == '<' { ".+".into() } else { format!("{open}.*{close}") }, inside + 2);
        }
    }
    let word = text.split(char::is_whitespace).next().unwrap_or(text);
    let word = &word[..word
        .char_indices()
        .skip(1)
        .find(|(at, c)| "\"`<".contains(*c) || *c == '\'' && word[..*at].ends_with(['=', '(', '[']))
        .map_or(word.len(), |(at, _)| at)];
    let (lead, body) = word.split_at(word.len() - word.trim_start_matches(['(', '[']).len());
    let (body, tail) = body.split_at(body.trim_end_matches([',', '.', ':', ';', ')', ']']).len());
    let pattern = match body.split_once('=') {
        Some((key, value)) if !value.is_empty() => format!("{}={}", escape(key), generalise_word(value)),
        _ => generalise_word(body),
    };
    (format!("{}{pattern}{}", escape(lead), escape(tail)), word.len())
}

fn generalise_word(word: &str) -> String {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let error_code = !letters.is_empty()
        && !is_placeholder(word)
        && letters.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-')
        && letters != "-";
    if !word.is_empty() && letters.is_empty() {
        r"\d+".into()
    } else if word.contains(|c: char| c.is_ascii_digit()) && !error_code
        || word.contains(['/', '\\', '@']) && word.len() > 3
    {
        r"\S+".into()
    } else {
        escape(word)
    }
}

/// Like `regex::escape`, but leaves alone what is special only in a class, so that the pattern stays readable.
fn escape(text: &str) -> String {
    text.chars().flat_map(|c| [r"\.+*?()|[]{}^$".contains(c).then_some('\\'), Some(c)]).flatten().collect()
}

/// The text of a rule file that fires on this line, and holds none of its secrets.
pub fn propose_rule(kb: &Kb, line: &str) -> String {
    let mut cleaned = String::new();
    text::clean(line.as_bytes(), &mut cleaned);
    let window = Window::new(&cleaned, false);
    let last = window.latest_first().next();
    let message = redact_line(kb, last.map_or("", |(_, line)| line.message()));
    let message = &message[..message.floor_char_boundary(500)];
    let quoted = |text: &str| match text.contains(|c: char| c == '\'' || c.is_control()) {
        true => toml::Value::from(text).to_string(),
        false => format!("'{text}'"),
    };
    let title = toml::Value::from(crate::diagnose::search_phrase(message));
    format!(
        "format = 1\ntitle = {title}\nclass = \"config\"\nexplanation = \"\"\npatterns = [{}]\n\n\
         [[workarounds]]\naction = \"\"\nhow = ''\n\n[[samples]]\nlog = {}\n",
        quoted(&generalise(message)),
        quoted(message),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_variable_parts_are_generalised() {
        for (message, pattern) in [
            (
                "stager: shard 17 of /data/run3 is not 'sealed' (E4012)",
                r"stager: shard \d+ of \S+ is not '.*' \(E4012\)",
            ),
            ("lease lost on node=gpu-12 after 3.5s", r"lease lost on node=\S+ after"),
            ("can't   attach", r"can't\s+attach"),
        ] {
            assert_eq!(super::generalise(message), pattern);
        }
    }
}
