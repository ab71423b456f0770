//! Writing a command so that the user can paste it into a shell.

/// `text` as one word of a command: for a POSIX shell, or on Windows for PowerShell.
pub fn shell_word(text: &str) -> String {
    if cfg!(windows) {
        windows_word(text)
    } else {
        // It fails only on a NUL, which no argument or path can hold.
        shlex::try_quote(text).map_or_else(|_| text.into(), Into::into)
    }
}

/// `cmd` reads it alike, unless it needs single quotes or names one of `cmd`'s `%VARIABLES%`.
fn windows_word(text: &str) -> String {
    // PowerShell ends a word such as `-obest.json` at its dot or colon.
    let is_short_flag = text.starts_with('-') && !text.starts_with("--");
    let marks = if is_short_flag { "-" } else { r"-_./\:=+" };
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c)) {
        text.into()
    } else if text.contains(['"', '“', '”', '„', '$', '`']) || text.ends_with('\\') {
        let doubled = |text: String, quote| text.replace(quote, &format!("{quote}{quote}"));
        format!("'{}'", "'‘’‚‛".chars().fold(text.into(), doubled))
    } else {
        format!("\"{text}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_quotes_that_its_shells_read() {
        for (text, word) in [
            (r"C:\data\größe.csv", r"C:\data\größe.csv"),
            ("--max-parents=3", "--max-parents=3"),
            ("-o", "-o"),
            ("-obest.json", r#""-obest.json""#),
            ("", r#""""#),
            ("age,sex", r#""age,sex""#),
            (r"C:\Ann's data\R&D.csv", r#""C:\Ann's data\R&D.csv""#),
            ("Ann's $cost", "'Ann''s $cost'"),
            ("“it’s”", "'“it’’s”'"),
            (r"my folder\", r"'my folder\'"),
        ] {
            assert_eq!(windows_word(text), word);
        }
    }
}
