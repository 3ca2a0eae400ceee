//! The values of `format` that are no kind of AWS identifier. Those stand in the errata.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

/// Whether text is of a format. An unknown format admits any, as JSON Schema says.
pub(super) fn admits(format: &str, text: &str) -> bool {
    match format {
        "date" => is_date(text),
        "time" => is_time(text),
        "date-time" => text.split_once(['T', 't', ' ']).is_some_and(|(date, time)| is_date(date) && is_time(time)),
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

/// The numbers between separators, if each has its count of digits.
fn numbers<const N: usize>(text: &str, separator: char, digits: [usize; N]) -> Option<[u32; N]> {
    let parts: [&str; N] = text.splitn(N, separator).collect::<Vec<_>>().try_into().ok()?;
    let is_well_formed =
        |(part, digits): (&&str, usize)| part.len() == digits && part.bytes().all(|it| it.is_ascii_digit());
    parts.iter().zip(digits).all(is_well_formed).then(|| parts.map(|part| part.parse().unwrap_or_default()))
}

fn is_date(text: &str) -> bool {
    numbers(text, '-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        let days = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (1..=12).contains(&month) && (1..=days).contains(&day)
    })
}

/// As RFC 3339, but the offset may be left out, which services accept.
fn is_time(text: &str) -> bool {
    let (time, offset) =
        text.split_once(['+', '-']).unwrap_or((text.strip_suffix(['Z', 'z']).unwrap_or(text), "00:00"));
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    numbers(time, ':', [2, 2, 2]).is_some_and(|[hour, minute, second]| hour < 24 && minute < 60 && second <= 60)
        && numbers(offset, ':', [2, 2]).is_some_and(|[hours, minutes]| hours < 24 && minutes < 60)
        && !fraction.is_empty()
        && fraction.bytes().all(|digit| digit.is_ascii_digit())
}
