//! What an unquoted scalar means in YAML 1.1 as CloudFormation reads it. Dates stay text, and so do `y` and `n`.

#[derive(Debug, PartialEq)]
pub(crate) enum Meaning {
    Text,
    Null,
    Boolean(bool),
    /// A number, converted to decimal as JSON would write it.
    Number(String),
    /// The scalar `<<`. As a key it merges other objects into the object that holds it, and anywhere else it is text.
    Merge,
}

pub(super) fn resolve(written: &str) -> Meaning {
    match written {
        "" | "~" | "null" | "Null" | "NULL" => Meaning::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Meaning::Boolean(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Meaning::Boolean(false),
        "<<" => Meaning::Merge,
        _ => number(written).map_or(Meaning::Text, Meaning::Number),
    }
}

/// Converts a scalar to decimal, if YAML 1.1 reads it as a number.
fn number(written: &str) -> Option<String> {
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let sign = if written.starts_with('-') { "-" } else { "" };
    let digits = unsigned.replace('_', "");
    let magnitude = match digits.split_once('.') {
        None => integer(&digits)?.to_string(),
        // In `1:30.5`, the part before the point is in base 60.
        Some((whole, fraction)) if whole.contains(':') => float(&format!("{}.{fraction}", integer(whole)?))?,
        Some(_) => float(&digits)?,
    };
    Some(format!("{sign}{magnitude}"))
}

/// Converts a number with a decimal point to its shortest form, so `1.10` becomes `1.1`.
fn float(digits: &str) -> Option<String> {
    let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
    match digits.split_once(['e', 'E']) {
        // In YAML 1.1 an exponent needs a sign, or else the scalar is text.
        Some((_, exponent)) => exponent.starts_with(['+', '-']).then(|| format!("{number:?}")),
        None if number.fract() == 0.0 => Some(format!("{number}.0")),
        None => Some(number.to_string()),
    }
}

fn integer(digits: &str) -> Option<u128> {
    let in_base = |digits: &str, base| u128::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+'));
    match digits.as_bytes() {
        [b'0', b'x', ..] => in_base(&digits[2..], 16),
        [b'0', b'b', ..] => in_base(&digits[2..], 2),
        [b'0', ..] => in_base(digits, 8),
        // `1:30` is in base 60.
        _ => {
            let mut places = digits.split(':');
            let first = in_base(places.next()?, 10)?;
            places.try_fold(first, |sum, place| {
                sum.checked_mul(60)?.checked_add(in_base(place, 10).filter(|&n| n < 60 && place.len() <= 2)?)
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_yaml_1_1() {
        let number = |decimal: &str| Meaning::Number(decimal.to_owned());
        for (written, expected) in [
            ("OFF", Meaning::Boolean(false)),
            ("~", Meaning::Null),
            ("1.10", number("1.1")),
            ("-2.0", number("-2.0")),
            ("0755", number("493")),
            ("0x1F", number("31")),
            ("1_000", number("1000")),
            ("1:30", number("90")),
            ("1:30.50", number("90.5")),
            ("0.00001", number("0.00001")),
        ] {
            assert_eq!(resolve(written), expected);
        }
        for text in ["N", "012345678901", "03:00", "1e3", "2012-10-17", "10.0.0.1", "."] {
            assert_eq!(resolve(text), Meaning::Text, "{text}");
        }
    }
}
