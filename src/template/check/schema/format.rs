//! The standard values of the `format` keyword. Formats that name an AWS identifier are patterns in `errata.toml`.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use toml::value::Datetime;

/// Whether the text is valid in a format. An unknown format accepts any text, as JSON Schema prescribes.
pub(super) fn admits(format: &str, text: &str) -> bool {
    match format {
        "date" => is_date_time(&format!("{text}T00:00:00")),
        "time" => is_date_time(&format!("2000-01-01T{text}")),
        "date-time" => is_date_time(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "ipv4-network" => is_network::<Ipv4Addr>(text, 32),
        "ipv6-network" => is_network::<Ipv6Addr>(text, 128),
        "json" => serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(),
        "email" => text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty()),
        "uri" => text.split_once(':').is_some_and(|(scheme, rest)| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
                && !rest.contains(' ')
        }),
        _ => true,
    }
}

fn is_network<Address: FromStr>(text: &str, bits: u8) -> bool {
    let (address, prefix) = text.split_once('/').unwrap_or((text, "0"));
    address.parse::<Address>().is_ok() && prefix.parse().is_ok_and(|prefix: u8| prefix <= bits)
}

/// Uses TOML's parser, whose dates are those of RFC 3339 with an optional offset. AWS's services do not need the offset
/// either.
fn is_date_time(text: &str) -> bool {
    let has_all_parts =
        |parsed: Datetime| parsed.date.is_some() && parsed.time.is_some_and(|time| time.second.is_some());
    text.parse().is_ok_and(has_all_parts)
}
