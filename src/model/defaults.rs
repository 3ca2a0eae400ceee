//! Keeps `model.json` short.

/// A key is left out of the file where its value is false, 0 or empty.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
