//! Text that may be borrowed or owned.

use std::ops::Deref;

/// A `String`, or whatever the compiler would coerce to a `&str`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be given where text is wanted")]
pub trait IntoText {
    /// Converts it.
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

// `AsRef<str>` would refuse what a `&str` takes, such as a `&Rc<String>` or a `&LazyLock<String>`.
#[diagnostic::do_not_recommend]
impl<'a, T: Deref> IntoText for &'a T
where
    &'a T::Target: IntoText,
{
    fn into_text(self) -> String {
        T::deref(self).into_text()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: ?Sized> IntoText for &'a mut T
where
    &'a T: IntoText,
{
    fn into_text(self) -> String {
        <&T>::into_text(self)
    }
}
