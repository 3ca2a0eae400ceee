//! JSON pointers (RFC 6901), held as plain strings.

use std::borrow::Cow;

use json_patch::jsonptr::Token;

/// The pointer to the member `key` of whatever `parent` points to.
pub(crate) fn join(parent: &str, key: &str) -> String {
    [parent, "/", Token::new(key).encoded()].concat()
}

/// Extends `pointer` by one key.
pub(crate) fn push(pointer: &mut String, key: &str) {
    pointer.extend(["/", Token::new(key).encoded()]);
}

/// The keys along a pointer, unescaped.
pub(crate) fn segments(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let keys = pointer.split('/').skip(1);
    keys.map(|key| if key.contains('~') { key.replace("~1", "/").replace("~0", "~").into() } else { key.into() })
}

/// The pointer in a schema's `$ref`, if the reference leads to a place in the same file.
pub(crate) fn local_reference(schema: &serde_json::Value) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix('#')
}

/// Whether `pointer` is `ancestor` or lies below it.
pub(crate) fn is_within(pointer: &str, ancestor: &str) -> bool {
    pointer.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_round_trips() {
        let pointer = join(&join("", "a/b"), "~1");
        assert_eq!(pointer, "/a~1b/~01");
        assert_eq!(segments(&pointer).collect::<Vec<_>>(), ["a/b", "~1"]);
        assert_eq!(segments("file#//é/").collect::<Vec<_>>(), ["", "é", ""]);
        assert_eq!(segments("").count(), 0);
    }

    #[test]
    fn a_longer_name_is_not_a_descendant() {
        assert!(is_within("/a/b", "/a"));
        assert!(!is_within("/ab", "/a"));
    }
}
