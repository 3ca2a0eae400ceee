//! Sends plain HTTP requests through a proxy.
//!
//! ureq asks a proxy for a tunnel whatever the scheme, but most proxies allow tunnels only to port 443. So a request
//! for an `http` address is sent to the proxy itself, with the whole address in its first line.

use std::fmt;

use ureq::config::Config;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport};

use super::address::basic_credentials;

/// A connector that behaves like ureq's default, except that it connects to the proxy for an `http` address.
#[derive(Debug)]
pub(super) struct ForwardingConnector {
    inner: DefaultConnector,
    /// The agent's settings without its proxy, for the connection to the proxy itself.
    direct: Config,
}

impl ForwardingConnector {
    pub fn new(direct: Config) -> Self {
        Self { inner: DefaultConnector::new(), direct }
    }
}

impl Connector for ForwardingConnector {
    type Out = Box<dyn Transport>;

    fn connect(&self, details: &ConnectionDetails<'_>, _: Option<()>) -> Result<Option<Self::Out>, ureq::Error> {
        let target = details.uri;
        let Some(proxy) = details.config.proxy().filter(|proxy| !details.needs_tls() && !proxy.is_no_proxy(target))
        else {
            return self.inner.connect(details, None);
        };
        let to_proxy = ConnectionDetails {
            uri: proxy.uri(),
            addrs: details.resolver.resolve(proxy.uri(), &self.direct, details.timeout)?,
            config: &self.direct,
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        let port = target.port().map(|port| format!(":{port}")).unwrap_or_default();
        let origin = format!("http://{}{port}", target.host().unwrap_or_default());
        let credentials = proxy
            .username()
            .map(|user| basic_credentials(format!("{user}:{}", proxy.password().unwrap_or_default()).as_bytes()));
        let connection = self.inner.connect(&to_proxy, None)?;
        Ok(connection.map(|connection| Forwarded { connection, origin, credentials }.boxed()))
    }
}

/// A connection to a proxy, which ureq uses as if it led to the server. It rewrites the head of each request. Only
/// `GET` requests are sent, so there is never a body.
struct Forwarded {
    connection: Box<dyn Transport>,
    /// The scheme, host and port of the server.
    origin: String,
    credentials: Option<String>,
}

impl Transport for Forwarded {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.connection.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        let output = self.connection.buffers().output();
        let request = output[..amount].strip_prefix(b"GET ");
        let Some((line, headers)) = request.and_then(|rest| Some(rest.split_at(memchr::memchr(b'\n', rest)? + 1)))
        else {
            return self.connection.transmit_output(amount, timeout);
        };
        let authorization =
            self.credentials.as_ref().map(|credentials| format!("Proxy-Authorization: {credentials}\r\n"));
        let head =
            [b"GET ", self.origin.as_bytes(), line, authorization.unwrap_or_default().as_bytes(), headers].concat();
        for chunk in head.chunks(output.len()) {
            self.connection.buffers().output()[..chunk.len()].copy_from_slice(chunk);
            self.connection.transmit_output(chunk.len(), timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.connection.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.connection.is_open()
    }
}

/// Leaves out the proxy's credentials, which must not reach a log.
impl fmt::Debug for Forwarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forwarded").field("origin", &self.origin).finish_non_exhaustive()
    }
}
