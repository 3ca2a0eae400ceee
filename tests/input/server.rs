//! An HTTP or HTTPS server on the loopback interface that gives prepared answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

/// A certificate authority that is made for one test, and what a server on the loopback interface needs of it.
pub struct Authority {
    pub pem: String,
    config: Arc<ServerConfig>,
}

impl Authority {
    pub fn new() -> Self {
        let mut own = CertificateParams::default();
        own.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        own.distinguished_name.push(rcgen::DnType::OrganizationName, "Example Company");
        let issuer = CertifiedIssuer::self_signed(own, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &issuer).unwrap();
        #[expect(deprecated, reason = "ring is the provider that the crate has")]
        let config = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], key.serialize_der().try_into().unwrap());
        Self { pem: issuer.pem(), config: config.unwrap().into() }
    }
}

pub struct Server {
    pub port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

/// A whole response.
pub fn answer(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n", body.len());
    [head.as_bytes(), body].concat()
}

impl Server {
    /// Gives one answer to each connection, in order. An empty one keeps the connection open and silent.
    /// As a proxy, it connects to nothing, and gives its answer to a request for a tunnel too.
    pub fn start(answers: Vec<Vec<u8>>) -> Self {
        Self::serve(answers, None)
    }

    /// As [`start`](Self::start), over TLS. As a proxy, it grants each tunnel and answers inside it, as one does
    /// that inspects traffic.
    pub fn start_secure(answers: Vec<Vec<u8>>, authority: &Authority) -> Self {
        Self::serve(answers, Some(authority.config.clone()))
    }

    fn serve(answers: Vec<Vec<u8>>, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for (answer, stream) in answers.into_iter().zip(listener.incoming()) {
                let (mut socket, mut head, mut first) = (stream.unwrap(), String::new(), [0]);
                if socket.peek(&mut first).is_ok() && first == *b"C" {
                    head = read_head(&mut socket);
                    if tls.is_none() {
                        requests.lock().unwrap().push(head);
                        socket.write_all(&answer).unwrap();
                        continue;
                    }
                    socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
                }
                let mut stream: Box<dyn Stream> = match &tls {
                    Some(tls) => Box::new(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), socket)),
                    None => Box::new(socket),
                };
                head += &read_head(&mut stream);
                requests.lock().unwrap().push(head);
                // The client may hang up on an answer that it refuses.
                let _ = stream.write_all(&answer).and_then(|()| stream.flush());
                silent.extend(answer.is_empty().then_some(stream));
            }
            silent.iter_mut().for_each(|stream| drop(read_head(stream)));
        });
        server
    }

    /// The head of each request so far, in lower case.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_head(stream: &mut impl Read) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase() + "\n").collect()
}
