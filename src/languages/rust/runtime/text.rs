//! Text that may be borrowed or owned.

use std::ops::Deref;

/// Text that is given as a `String`, a `&str`, or a reference to either.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be given where text is wanted")]
pub trait IntoText {
    /// Converts the text to a `String`.
    fn into_text(self) -> String;
}

impl IntoText for String {
    fn into_text(self) -> String {
        self
    }
}

impl IntoText for &str {
    #[inline]
    fn into_text(self) -> String {
        self.to_owned()
    }
}

// This takes `&String` and `&&str`. A bound of `AsRef<str>` would also take a handle, and write its id as plain text.
#[diagnostic::do_not_recommend]
impl<'a, T: Deref> IntoText for &'a T
where
    &'a T::Target: IntoText,
{
    fn into_text(self) -> String {
        T::deref(self).into_text()
    }
}
