//! Spells a schema's names as aws-cdk-lib does in TypeScript. Its other languages derive their names from these.

use crate::base::idents::Ident;

/// The names and the endings that the CDK spells differently from its usual camel case.
const WHOLE_NAMES: [(&str, &str); 3] = [("Equals", "equalTo"), ("GetObject", "objectAccess"), ("VPCs", "vpcs")];
const ENDINGS: [(&str, &str); 3] = [("ARNs", "Arns"), ("AZs", "AZs"), ("MBs", "MBs")];

/// Whether every JavaScript object has a member of this name.
pub(in crate::languages) fn is_object_member(name: &str) -> bool {
    ["constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"]
        .contains(&name)
}

/// The CDK's spelling of a property: `sseAlgorithm` for `SSEAlgorithm`.
pub(in crate::languages) fn camel(key: &str) -> String {
    if let Some((_, spelling)) = WHOLE_NAMES.iter().find(|(whole, _)| *whole == key) {
        return (*spelling).to_owned();
    }
    let mut name = String::new();
    let (mut characters, mut previous) = (key.chars().peekable(), '_');
    let is_separator = |sign: char| matches!(sign, '_' | '.' | '-') || sign.is_whitespace();
    while let Some(character) = characters.next() {
        let starts_word = is_separator(previous)
            || (previous.is_ascii_digit() && character.is_ascii_alphabetic())
            || (character.is_ascii_uppercase()
                && (previous.is_ascii_lowercase()
                    || previous.is_ascii_uppercase() && characters.peek().is_some_and(char::is_ascii_lowercase)));
        match character {
            _ if is_separator(character) => {}
            _ if starts_word && !name.is_empty() => name.extend(character.to_uppercase()),
            _ => name.extend(character.to_lowercase()),
        }
        previous = character;
    }
    if let Some((ending, spelling)) = ENDINGS.iter().find(|(ending, _)| key.ends_with(ending)) {
        name.replace_range(name.len() - ending.len().., spelling);
    }
    if name.is_empty() { key.to_owned() } else { name }
}

/// The getter of an attribute: `attrEndpointPort` for `Endpoint.Port`.
pub(in crate::languages) fn getter(attribute: &str) -> String {
    let letters: String = Ident::capitalized(attribute).text.chars().filter(char::is_ascii_alphanumeric).collect();
    camel(&format!("attr{letters}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_spelt_as_in_the_cdk() {
        for (key, name) in [
            ("SSEAlgorithm", "sseAlgorithm"),
            ("CallbackURLs", "callbackUrLs"),
            ("S3bucket", "s3Bucket"),
            ("max_size.in-GB", "maxSizeInGb"),
            ("TargetGroupARNs", "targetGroupArns"),
            ("SizeInMBs", "sizeInMBs"),
            ("Equals", "equalTo"),
            ("__proto__", "proto"),
            ("Größe", "größe"),
            ("-", "-"),
        ] {
            assert_eq!(camel(key), name);
        }
        assert_eq!(
            [getter("Endpoint.Port"), getter("DBName"), getter("id")],
            ["attrEndpointPort", "attrDbName", "attrId"]
        );
    }
}
