//! Prepares a description for the hover that editors show over a key.

use super::schema::Keyword;

/// The keyword `description`, which editors show verbatim, and also `markdownDescription` if the text has markup.
pub(super) fn keywords(description: &str) -> Vec<Keyword> {
    let plain = Keyword::Description(description.to_owned());
    if !["`", "](", "*"].iter().any(|markup| description.contains(markup)) {
        return vec![plain];
    }
    // AWS ends a paragraph with a single line break and indents lines freely. Markdown would misread both.
    let paragraphs: Vec<String> =
        description.lines().map(str::trim).filter(|line| !line.is_empty()).map(inert).collect();
    vec![plain, Keyword::MarkdownDescription(paragraphs.join("\n\n"))]
}

/// Escapes the HTML, the images and the links other than web links in one line of Markdown, because clicking such a link
/// could run an editor command. Code spans, emphasis and web links stay as they are.
fn inert(mut rest: &str) -> String {
    let mut line = String::with_capacity(rest.len());
    while let Some(at) = rest.find(['`', '<', '!', ']', '\\', '~']) {
        line.push_str(&rest[..at]);
        rest = &rest[at..];
        let fence = &rest[..rest.bytes().take_while(|&byte| byte == b'`').count()];
        let next = || rest[fence.len()..].find('`').map(|end| fence.len() + end);
        let closes = |&end: &usize| rest[end..].strip_prefix(fence).is_some_and(|after| !after.starts_with('`'));
        let span = matches!(fence.len(), 1 | 2).then(next).flatten().filter(closes);
        let (taken, after) = rest.split_at(span.map_or(fence.len().max(1), |end| end + fence.len()));
        let is_web_link = || ["(https://", "(http://"].iter().any(|start| after.starts_with(start));
        match taken {
            _ if span.is_some() => line.push_str(taken),
            "]" if is_web_link() => line.push(']'),
            _ => taken.chars().for_each(|character| line.extend(['\\', character])),
        }
        rest = after;
    }
    line + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmless_markup_stays() {
        assert!(matches!(&keywords("Plain <text>.")[..], [Keyword::Description(text)] if text == "Plain <text>."));
        for (line, expected) in [
            ("Use ``<a>`` as *in* [the guide](https://example.com/a).", None),
            ("<img src=a> ![b](https://example.com/b)", Some(r"\<img src=a> \![b](https://example.com/b)")),
            ("[run](command:quit) [c]: file:d", Some(r"[run\](command:quit) [c\]: file:d")),
            (r"``` \`<b>", Some(r"\`\`\` \\\`\<b>")),
        ] {
            assert_eq!(inert(line), expected.unwrap_or(line));
        }
    }
}
