//! Puts text from a log into a suggested command so that a POSIX shell reads it as that text.

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Bare,
    SingleQuotes,
    DoubleQuotes,
    Comment,
}

/// Whether the text needs no quotes, in a shell or in the code of another language.
pub fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-+.,/:=@%".contains(c))
}

pub fn ends_in_quotes(command: &str) -> bool {
    matches!(context_at_end(command), Context::SingleQuotes | Context::DoubleQuotes)
}

/// Appends `text` to `command`, quoted for the place where the command so far ends.
pub fn append_quoted(command: &mut String, text: &str) {
    let quoted = match context_at_end(command) {
        _ if is_plain(text) => text.into(),
        Context::SingleQuotes => text.replace('\'', r"'\''"),
        // A backslash cannot protect `!` inside double quotes, so those are closed around the value.
        Context::DoubleQuotes if text.contains(['$', '`', '"', '\\', '!']) => format!("\"{}\"", single_quoted(text)),
        Context::DoubleQuotes => text.into(),
        // Interactive zsh has no comments, so a comment's text is quoted too.
        Context::Bare | Context::Comment => single_quoted(text),
    };
    command.push_str(&quoted);
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn context_at_end(command: &str) -> Context {
    let (mut context, mut outer) = (Context::Bare, Vec::new());
    let (mut characters, mut previous) = (command.chars(), ' ');
    while let Some(c) = characters.next() {
        match (context, c) {
            (Context::Comment, '\n') | (Context::SingleQuotes, '\'') | (Context::DoubleQuotes, '"') => {
                context = Context::Bare;
            }
            (Context::Comment | Context::SingleQuotes, _) => {}
            (_, '\\') => drop(characters.next()),
            (_, '(') if previous == '$' || context == Context::Bare => {
                outer.push(std::mem::replace(&mut context, Context::Bare));
            }
            (Context::Bare, ')') => context = outer.pop().unwrap_or(Context::Bare),
            (Context::Bare, '\'') => context = Context::SingleQuotes,
            (Context::Bare, '"') => context = Context::DoubleQuotes,
            (Context::Bare, '#') if previous.is_whitespace() => context = Context::Comment,
            _ => {}
        }
        previous = c;
    }
    context
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_real_shell_reads_the_value_back() {
        let value = r#"it's a "b" $(echo c) `echo d`; e\f !g *"#;
        for (open, close) in [("", ""), ("'", "'"), ("\"", "\""), ("\"$(printf %s ", ")\"")] {
            let mut command = format!("printf %s {open}");
            super::append_quoted(&mut command, value);
            command.push_str(close);
            let output = std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), value, "{command}");
        }
    }
}
