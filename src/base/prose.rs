//! Turns a schema's descriptions into rustdoc that only displays them. A description can produce no code block,
//! doctest, heading, image or HTML, and no link except to a web page.

use crate::base::text;

/// Descriptions are cut after this many characters, because every field that shares a definition repeats its text.
const LONGEST: usize = 8000;

/// Appends each line of `description` as a paragraph. Only inline code, emphasis and links keep their formatting.
pub(crate) fn paragraphs(doc: &mut String, description: &str) {
    for line in text::abbreviate(description, LONGEST).lines().map(str::trim).filter(|line| !line.is_empty()) {
        paragraph(doc, "");
        escape_line(doc, &text::terminal(&line.replace('\t', " ")));
    }
}

/// Starts a new paragraph with Markdown that cfnforge wrote itself, which needs no escaping.
pub(crate) fn paragraph(doc: &mut String, markdown: &str) {
    if !doc.is_empty() {
        doc.push_str("\n\n");
    }
    doc.push_str(markdown);
}

/// The first sentence of a description, as one line.
pub(crate) fn summary(description: &str) -> String {
    let line = description.trim_start().lines().next().unwrap_or_default();
    let sentence = text::abbreviate(line, 600);
    let mut doc = String::new();
    paragraphs(&mut doc, sentence.find(". ").map_or(&sentence, |end| &sentence[..=end]));
    doc
}

/// Formats any text as inline code, with enough backticks around it that the text cannot close them.
pub(crate) fn code(content: &str) -> String {
    let content = text::abbreviate(content, LONGEST / 4);
    let content = text::terminal(&content);
    match content.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0) {
        _ if content.trim().is_empty() => format!("`\"{content}\"`"),
        0 => ["`", &content, "`"].concat(),
        longest_run => format!("{0} {content} {0}", "`".repeat(longest_run + 1)),
    }
}

fn is_markup(byte: u8) -> bool {
    matches!(byte, b'\\' | b'`' | b'*' | b'_' | b'[' | b']' | b'<' | b'>' | b'&' | b'#' | b'|' | b'~' | b'!' | b'{')
}

fn escape_line(doc: &mut String, mut line: &str) {
    // At the start of a line, `-`, `+`, `1.` or `1)` would open a list, and `=` would underline a heading.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    if line[digits..].starts_with(if digits == 0 { &['-', '+', '='][..] } else { &['.', ')'] }) {
        doc.extend([&line[..digits], "\\"]);
        line = &line[digits..];
    }
    escape_inline(doc, line);
}

/// Escapes Markdown within a line. The recursion is shallow, because a link's label has no brackets and emphasised text
/// has no stars.
fn escape_inline(doc: &mut String, mut line: &str) {
    let mut previous = b' ';
    while let Some(special) = line.bytes().position(is_markup) {
        doc.push_str(&line[..special]);
        previous = line[..special].bytes().last().unwrap_or(previous);
        line = &line[special..];
        line = if let Some((content, rest)) = code_span(line) {
            doc.extend(["`", content, "`"]);
            rest
        } else if let Some((label, target, rest)) = link(line) {
            push_link(doc, label, target);
            rest
        } else if let Some((stars, content, rest)) = emphasis(line).filter(|_| matches!(previous, b' ' | b'(')) {
            doc.push_str(stars);
            escape_inline(doc, content);
            doc.push_str(stars);
            rest
        } else {
            match &line[..1] {
                "`" => doc.push_str("&#96;"),
                "<" => doc.push_str("&lt;"),
                character => doc.extend(["\\", character]),
            }
            &line[1..]
        };
        previous = b'\\';
    }
    doc.push_str(line);
}

/// Parses a link at the start of `line` into its label, its target and the rest of the line. A regular expression such
/// as `[a-z](x|y)` is not taken for a link.
fn link(line: &str) -> Option<(&str, &str, &str)> {
    let inside = line.strip_prefix('[')?;
    let (label, rest) = inside.split_at(inside.find(['[', ']'])?);
    let rest = rest.strip_prefix("](")?;
    let (target, rest) =
        rest.split_at(rest.find(|next: char| !next.is_ascii_alphanumeric() && !"-._~:/?#@&=+%".contains(next))?);
    let is_page = is_on_web(target) || target.contains(".html") || target.starts_with('#');
    Some((label, target, rest.strip_prefix(')').filter(|_| is_page)?))
}

fn is_on_web(target: &str) -> bool {
    target.starts_with("https://") || target.starts_with("http://")
}

fn push_link(doc: &mut String, label: &str, target: &str) {
    if !is_on_web(target) {
        // A relative link would be broken in rustdoc, so only its label is kept. The brackets stop the label from
        // opening a block.
        doc.push_str("\\[");
        escape_inline(doc, label);
        return doc.push_str("\\]");
    }
    doc.push('[');
    escape_inline(doc, if label.trim().is_empty() { target } else { label });
    doc.extend(["](", target, ")"]);
}

/// Parses emphasis at the start of `line` into the stars, the words between them and the rest of the line. A wildcard,
/// as in `s3:*`, is not taken for emphasis.
fn emphasis(line: &str) -> Option<(&str, &str, &str)> {
    let stars = ["**", "*"].into_iter().find(|stars| line.starts_with(stars))?;
    let inside = &line[stars.len()..];
    let (content, rest) = inside.split_at(inside.find('*')?);
    let rest =
        rest.strip_prefix(stars).filter(|rest| rest.is_empty() || rest.starts_with([' ', '.', ',', ':', ';', ')']))?;
    let is_words = content.starts_with(char::is_alphanumeric) && !content.ends_with(char::is_whitespace);
    is_words.then_some((stars, content, rest))
}

/// Parses inline code at the start of `line`, in one or two backticks, into its content and the rest of the line.
fn code_span(line: &str) -> Option<(&str, &str)> {
    let fence = ["``", "`"].into_iter().find(|fence| line.starts_with(fence))?;
    let inside = &line[fence.len()..];
    let (content, rest) = inside.split_at(inside.find('`')?);
    let rest = rest.strip_prefix(fence).filter(|rest| !rest.starts_with('`'))?;
    (!content.trim().is_empty()).then_some((content, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn escaped(description: &str) -> String {
        let mut doc = String::new();
        paragraphs(&mut doc, description);
        doc
    }

    #[test]
    fn blocks_become_paragraphs() {
        assert_eq!(
            escaped("```\n    panic!()\n~~~\n1. one\n- two\r# three"),
            "&#96;&#96;&#96;\n\npanic\\!()\n\n\\~\\~\\~\n\n1\\. one\n\n\\- two\\\\r\\# three"
        );
    }

    #[test]
    fn html_is_text_even_beside_inline_code() {
        assert_eq!(escaped("Use ``<a>`` or <b> [c](d)"), "Use `<a>` or &lt;b\\> \\[c\\](d)");
    }

    #[test]
    fn links_to_the_web_and_emphasis_render() {
        let kept = "See [`Tag` names](https://example.com/a_b.html#c) in the *User Guide*. **Note**: (*both*)";
        assert_eq!(escaped(kept), kept);
        for (description, expected) in [
            ("![<b>](https://example.com)", "\\![&lt;b\\>](https://example.com)"),
            ("[](https://example.com)", "[https://example.com](https://example.com)"),
            ("[# a](page.html#b)", "\\[\\# a\\]"),
            ("[a](javascript:b) [a-z](x)", "\\[a\\](javascript:b) \\[a-z\\](x)"),
            ("[a](https://example.com \"<i>\")", "\\[a\\](https://example.com \"&lt;i\\>\")"),
            ("s3:* or ec2:* and 2 * 3 * 4", "s3:\\* or ec2:\\* and 2 \\* 3 \\* 4"),
            ("*a `b* <c>`", "*a &#96;b* &lt;c\\>&#96;"),
        ] {
            assert_eq!(escaped(description), expected);
        }
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        assert_eq!(code("a``<b>\n"), "``` a``<b>\\n ```");
    }
}
