//! Keeps `model.json` short.

/// A key is left out of the file where its value is false, 0 or empty.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The default of a flag that is true unless the file says otherwise.
pub(super) fn yes() -> bool {
    true
}

pub(super) fn is_yes(flag: &bool) -> bool {
    *flag
}
