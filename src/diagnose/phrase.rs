//! A message with everything particular to this job taken out, for a web search.

const MOST_WORDS: usize = 16;

pub fn search_phrase(message: &str) -> String {
    let mut open_quote = None;
    let mut after_secret = false;
    let words = message.split_whitespace().filter(|word| {
        let bare = word.trim_matches(|c: char| ",.:;()[]{}".contains(c));
        let quoted = open_quote.is_some() || bare.starts_with(['\'', '"', '`']);
        open_quote = open_quote
            .or(bare.chars().next().filter(|_| quoted))
            .filter(|quote| bare.len() < 2 || !bare.ends_with(*quote));
        let names_secret =
            ["password", "token", "secret", "key", "bearer", "user"].contains(&bare.to_ascii_lowercase().as_str());
        let is_value = std::mem::replace(&mut after_secret, names_secret && (word.ends_with(':') || bare.len() != 3));
        !quoted && !is_value && !crate::redact::is_placeholder(bare) && (is_plain_word(bare) || is_error_code(bare))
    });
    words.take(MOST_WORDS).collect::<Vec<_>>().join(" ")
}

/// A word or a class name; not a path, a host, an address or an identifier with digits.
fn is_plain_word(word: &str) -> bool {
    let dotted_class = word.rsplit_once('.').is_none_or(|(_, last)| last.starts_with(|c: char| c.is_ascii_uppercase()));
    !word.is_empty()
        && word.len() <= 60
        && dotted_class
        && word.chars().all(|c| c.is_alphabetic() || "_.-'".contains(c))
}

/// Such as `E0308` or `ORA-12154`.
fn is_error_code(word: &str) -> bool {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    word.len() <= 12 && !letters.is_empty() && letters.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-')
}

#[cfg(test)]
mod tests {
    #[test]
    fn particulars_are_left_out() {
        let message =
            "acme.ShardError: shard 17 of '/home/kim/a b' on db3.corp.example refused token hunter (E4012) 10.0.0.4";
        assert_eq!(super::search_phrase(message), "acme.ShardError: shard of on refused token (E4012)");
    }
}
