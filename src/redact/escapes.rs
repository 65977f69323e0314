//! Undoes one layer of escaping, and remembers where each byte came from.

use std::ops::Range;

const ENTITIES: [(&str, char); 8] = [
    ("&quot;", '"'),
    ("&#34;", '"'),
    ("&apos;", '\''),
    ("&#39;", '\''),
    ("&#x27;", '\''),
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
];

pub struct Unescaped {
    pub text: String,
    /// For each byte of the text and for its end, the place in the escaped text.
    origins: Vec<usize>,
}

impl Unescaped {
    /// None when the text holds no escape.
    pub fn of(escaped: &str) -> Option<Self> {
        escaped.match_indices(['\\', '%', '&', '：', '＝']).find_map(|(at, _)| escape_at(&escaped[at..]))?;
        let (mut text, mut origins, mut at) = (String::new(), Vec::new(), 0);
        while let Some(next) = escaped[at..].chars().next() {
            let (character, length) = escape_at(&escaped[at..]).unwrap_or((next, next.len_utf8()));
            text.push(character);
            origins.resize(text.len(), at);
            at += length;
        }
        origins.push(at);
        Some(Self { text, origins })
    }

    pub fn origin(&self, range: &Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}

/// The character that the text starts by spelling, and the spelling's length.
fn escape_at(text: &str) -> Option<(char, usize)> {
    let code = |digits: Range<usize>| {
        let hex = text.get(digits.clone()).filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, digits.end))
    };
    match text.as_bytes() {
        [b'\\', same @ (b'\\' | b'"' | b'\''), ..] => Some((char::from(*same), 2)),
        [b'\\', b'n' | b'r', ..] => Some(('\n', 2)),
        [b'\\', b't', ..] => Some(('\t', 2)),
        [b'\\', b'u', ..] => code(2..6),
        [b'\\', b'x', ..] => code(2..4),
        [b'%', ..] => percent_encoded(text),
        [b'&', ..] => ENTITIES.iter().find(|(name, _)| text.starts_with(name)).map(|(name, c)| (*c, name.len())),
        [0xef, 0xbc, 0x9a, ..] => Some((':', 3)),
        [0xef, 0xbc, 0x9d, ..] => Some(('=', 3)),
        _ => None,
    }
}

fn percent_encoded(text: &str) -> Option<(char, usize)> {
    let byte = |code: &[u8; 3]| match *code {
        [b'%', high, low] => Some((16 * char::from(high).to_digit(16)? + char::from(low).to_digit(16)?) as u8),
        _ => None,
    };
    let bytes: Vec<u8> = text.as_bytes().as_chunks().0.iter().take(4).map_while(byte).collect();
    let character = bytes.utf8_chunks().next()?.valid().chars().next()?;
    Some((character, 3 * character.len_utf8()))
}
