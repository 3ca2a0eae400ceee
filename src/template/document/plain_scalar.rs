//! What an unquoted scalar means in YAML 1.1 as CloudFormation reads it. Dates stay text, and so do `y` and `n`.

use super::{Kind, Scalar, ScalarType};

pub(super) fn resolve(written: &str) -> Kind {
    let (ty, text) = match written {
        "" | "~" | "null" | "Null" | "NULL" => return Kind::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => (ScalarType::Boolean, "true".into()),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            (ScalarType::Boolean, "false".into())
        }
        _ => match number(written) {
            Some(text) => (ScalarType::Number, text),
            None => return Kind::scalar(ScalarType::String, written),
        },
    };
    Kind::Scalar(Scalar { ty, written: (text != written).then(|| written.into()), text: text.into() })
}

/// The number in decimal.
fn number(written: &str) -> Option<String> {
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let sign = if written.starts_with('-') { "-" } else { "" };
    let digits = unsigned.replace('_', "");
    if digits.contains('.') {
        // YAML 1.1 wants a sign in the exponent.
        let is_float = digits.split_once(['e', 'E']).is_none_or(|(_, exponent)| exponent.starts_with(['+', '-']));
        return digits.parse::<f64>().ok().filter(|n| is_float && n.is_finite()).map(|n| format!("{sign}{n:?}"));
    }
    integer(&digits).map(|magnitude| format!("{sign}{magnitude}"))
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
        let read = |written| match resolve(written) {
            Kind::Scalar(Scalar { ty, text, .. }) => format!("{ty:?} {text}"),
            other => format!("{other:?}"),
        };
        for (written, expected) in [
            ("OFF", "Boolean false"),
            ("N", "String N"),
            ("~", "Null"),
            ("1.10", "Number 1.1"),
            ("-2.0", "Number -2.0"),
            ("0755", "Number 493"),
            ("012345678901", "String 012345678901"),
            ("0x1F", "Number 31"),
            ("1_000", "Number 1000"),
            ("1:30", "Number 90"),
            ("03:00", "String 03:00"),
            ("1e3", "String 1e3"),
            ("2012-10-17", "String 2012-10-17"),
            ("10.0.0.1", "String 10.0.0.1"),
            (".", "String ."),
        ] {
            assert_eq!(read(written), expected);
        }
    }
}
