//! Quoting for the commands that cfnforge suggests to its users.

/// A text as one word of a shell command. A NUL character, which no command can hold, is left to the caller to escape.
pub(crate) fn word(text: &str) -> String {
    shlex::try_quote(text).unwrap_or(text.into()).into_owned()
}
