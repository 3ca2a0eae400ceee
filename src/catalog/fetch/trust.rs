//! Decides which certificate authorities a download trusts. A company's proxy often signs with the company's own.
//!
//! The system's authorities come from rustls-native-certs. ureq's platform verifier is not used, because it cannot also
//! trust the authorities in `AWS_CA_BUNDLE`, and fails on a system that has no trust store.

use std::path::Path;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::catalog::source::file;

pub(super) const ADVICE: &str = "if a proxy inspects traffic, add its authority's certificate to the system's trust \
    store, or set SSL_CERT_FILE or AWS_CA_BUNDLE to a PEM file of it";

/// Trusts Mozilla's authorities, the system's, and those in the files that the environment names. A bad file is an
/// error only if TLS `is_needed` for the address.
pub(super) fn tls_config(is_needed: bool) -> Result<TlsConfig, Diagnostic> {
    let mut roots =
        [webpki_root_certs::TLS_SERVER_ROOT_CERTS, &rustls_native_certs::load_native_certs().certs].concat();
    for variable in ["SSL_CERT_FILE", "AWS_CA_BUNDLE"] {
        match std::env::var_os(variable).filter(|path| !path.is_empty()).map(|path| read(path.as_ref())) {
            Some(Ok(certificates)) => roots.extend(certificates),
            Some(Err(error)) if is_needed => {
                return Err(error.with_suffix(&format!("; the path comes from {variable}")));
            }
            _ => {}
        }
    }
    let roots = RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned()));
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, which public schemas do not need")]
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    Ok(tls.root_certs(roots).build())
}

fn read(path: &Path) -> Result<Vec<CertificateDer<'static>>, Diagnostic> {
    let name = path.display().to_string();
    let text = file::decode(&name, file::read_bytes(path, limits::DOCUMENT_BYTES)?, limits::DOCUMENT_BYTES);
    let certificates: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(text.as_deref().unwrap_or_default().as_bytes()).collect();
    let hint = "`openssl x509 -inform der -in FILE -out ca.pem` converts a binary certificate".to_owned();
    (certificates.ok().filter(|certificates| !certificates.is_empty()))
        .ok_or_else(|| Diagnostic::in_file(name, "holds no valid certificate in PEM format").hint(hint))
}

/// Returns the TLS error, if that is why a request failed. Such a request is not worth retrying.
pub(super) fn refusal(error: &ureq::Error) -> Option<&rustls::Error> {
    match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref(),
        _ => None,
    }
}
