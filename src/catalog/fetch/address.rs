//! The address of a download, and the parts of it that may be shown or stored.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use ureq::http::Uri;

use crate::base::diagnostic::Diagnostic;

pub(super) struct Address {
    pub uri: Uri,
    /// The address without its user, password and query, which may be secrets.
    pub shown: String,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, Diagnostic> {
        url.parse().ok().and_then(Self::of).ok_or_else(|| {
            Diagnostic::new("--url is not an http or https address").hint(
                "to use a zip that is on disk, give its path as a source; it does not need to be fetched".to_owned(),
            )
        })
    }

    /// Returns `None` unless the scheme is `http` or `https`.
    pub fn of(uri: Uri) -> Option<Self> {
        let scheme = uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
        let shown = format!("{scheme}://{}{}", uri.authority()?.as_str().rsplit('@').next()?, uri.path());
        Some(Self { uri, shown })
    }

    /// The scheme, host and port, with a final slash.
    pub fn origin(&self) -> String {
        format!("{}/", self.shown.strip_suffix(self.uri.path()).unwrap_or(&self.shown))
    }

    /// The address to request. The user and password go into a header instead.
    pub fn without_user(&self) -> String {
        self.uri.query().map_or_else(|| self.shown.clone(), |query| format!("{}?{query}", self.shown))
    }

    /// The user and the password, still percent-encoded.
    fn user_info(&self) -> Option<(&str, &str)> {
        let (user_info, _) = self.uri.authority()?.as_str().rsplit_once('@')?;
        Some(user_info.split_once(':').unwrap_or((user_info, "")))
    }

    /// The `Authorization` header for the user and password in the address. ureq would send them without decoding them.
    pub fn authorization(&self) -> Option<String> {
        let (user, password) = self.user_info()?;
        Some(basic_credentials(&Vec::from_iter(percent_decode_str(&format!("{user}:{password}")))))
    }

    /// A checksum of the user and the query, if the address has either. It tells apart addresses that have the same
    /// `shown`.
    pub fn hidden_checksum(&self) -> Option<u32> {
        let (user, query) = (self.user_info().map(|(user, _)| user), self.uri.query());
        let hidden = format!("{}?{}", user.unwrap_or_default(), query.unwrap_or_default());
        user.or(query).map(|_| crc32fast::hash(hidden.as_bytes()))
    }
}

/// The value of a header that sends `user:password` by the Basic scheme.
pub(super) fn basic_credentials(user_and_password: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(user_and_password))
}
