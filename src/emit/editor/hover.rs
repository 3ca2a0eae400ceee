//! A schema's description as editors show it on hover.

use crate::base::json_text::compact;

/// `"description":…`, and `"markdownDescription":…` too if the text has markup. Editors show the former verbatim.
pub(super) fn keywords(description: &str) -> String {
    let plain = [r#""description":"#, &compact(&description)].concat();
    if !["`", "](", "*"].iter().any(|markup| description.contains(markup)) {
        return plain;
    }
    // AWS ends a paragraph with one line break, and indents at will.
    let paragraphs: Vec<String> = description.lines().map(str::trim).filter(|it| !it.is_empty()).map(inert).collect();
    format!(r#"{plain},"markdownDescription":{}"#, compact(&paragraphs.join("\n\n")))
}

/// One line with its code, emphasis and links to the web, but no HTML, image or other link, which could run a command.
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
        assert_eq!(keywords("Plain <text>."), r#""description":"Plain <text>.""#);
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
