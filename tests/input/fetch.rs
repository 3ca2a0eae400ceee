//! `fetch`, always with `--url` and always against [`Server`].

use std::process::Command;

use crate::common::{Run, Scratch};
use crate::server::{Authority, Server, answer};
use crate::{bytes, named};

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    std::fs::read(Scratch::new().write_zip("a.zip", members).path("a.zip")).unwrap()
}

fn zip(name: &str) -> Vec<u8> {
    zip_of(&[("a.json", &bytes(&named(name)))])
}

fn ok(name: &str) -> Vec<u8> {
    answer(200, "ETag: \"v1\"\r\nLast-Modified: Mon, 03 Aug 2026 00:00:00 GMT\r\n", &zip(name))
}

fn command(scratch: &Scratch, url: &str, arguments: &str) -> Command {
    let mut command = scratch.command();
    for variable in
        ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "AWS_CA_BUNDLE"]
    {
        command.env_remove(variable).env_remove(variable.to_lowercase());
    }
    command.args(["fetch", "--url", url]).args(arguments.split_whitespace());
    command
}

fn url(server: &Server) -> String {
    format!("http://127.0.0.1:{}/{{region}}.zip", server.port)
}

fn fetch(scratch: &Scratch, server: &Server, arguments: &str) -> Run {
    Run::of(&mut command(scratch, &url(server), arguments))
}

fn cached_types(scratch: &Scratch) -> Vec<String> {
    scratch.build("").warns_of_nothing();
    scratch.built_types()
}

#[test]
fn fetched_regions_serve_commands_without_a_source() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("European"), ok("American")]));
    let run = fetch(&scratch, &server, "us-east-1 eu-west-1").exits(0).says("Fetched 1 schema of us-east-1");
    assert_eq!(run.stderr.lines().count(), 2, "no progress off a terminal");
    assert!(server.requests()[0].starts_with("get /eu-west-1.zip "));
    assert_eq!(cached_types(&scratch), ["American", "European"]);
    scratch.build(".cache").warns_of_nothing();
}

#[test]
fn a_second_fetch_is_conditional_while_the_cached_zip_is_intact() {
    let (scratch, server) =
        (Scratch::new(), Server::start(vec![ok("Old"), answer(304, "", b""), ok("Old"), ok("New")]));
    assert_eq!(fetch(&scratch, &server, "us-east-1 --quiet").exits(0).stderr, "");
    fetch(&scratch, &server, "us-east-1").exits(0).says("us-east-1 is up to date");
    assert!(server.requests()[1].contains("if-none-match: \"v1\"\nif-modified-since: mon, 03 aug 2026"));
    assert_eq!(cached_types(&scratch), ["Old"]);

    scratch.write(".cache/us-east-1.zip", "damaged");
    fetch(&scratch, &server, "us-east-1").exits(0).says("Fetched");
    let elsewhere = url(&server).replace(".zip", "/other.zip");
    Run::of(&mut command(&scratch, &elsewhere, "us-east-1")).exits(0);
    assert!(server.requests()[2..].iter().all(|request| !request.contains("if-")));
    assert_eq!(cached_types(&scratch), ["New"]);
}

#[test]
fn a_bad_answer_leaves_the_old_zip() {
    const IMPORTER: &[u8] = br#"{"typeName":"A::B::C","properties":{"A":{"$ref":"b.json"}}}"#;
    let cut_off = ok("New")[..ok("New").len() - 20].to_vec();
    let mut corrupt = zip("New");
    corrupt[60] ^= 0xff;
    let huge = b"HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n".to_vec();
    let cases = [
        (vec![answer(404, "", b"")], "the server answered 404 Not Found"),
        (vec![answer(500, "", b""); 2], "500 Internal Server Error; gave up after 2 tries"),
        (vec![cut_off; 2], "the download broke off"),
        (vec![Vec::new(); 2], "timeout"),
        (vec![answer(200, "", b"\n<!doctype html><p>Sign in")], "is an HTML or XML page"),
        (vec![answer(200, "", &zip("New")[..100])], "is not a readable zip"),
        (vec![answer(200, "", &corrupt)], "a.json: cannot be read"),
        (vec![answer(200, "", &zip_of(&[("readme.txt", b"")]))], "holds no resource schema"),
        (vec![answer(200, "", &zip_of(&[("a.json", br#"{"typeName":"A::B::C","a":1,"a":2}"#)]))], "duplicate key"),
        (vec![answer(200, "", &zip_of(&[("a.json", IMPORTER), ("b.json", br#"{"a":1,"a":2}"#)]))], "b.json:1:10"),
        (vec![huge], "larger than the limit"),
    ];
    for (answers, message) in cases {
        let (scratch, tries) = (Scratch::new(), answers.len());
        let server = Server::start([vec![ok("Old")], answers].concat());
        fetch(&scratch, &server, "us-east-1").exits(0);
        let timeout = if message == "timeout" { 1 } else { 30 };
        let run = fetch(&scratch, &server, &format!("us-east-1 --retries 1 --timeout {timeout}"));
        run.exits(2).says(message).says("us-east-1 keeps its earlier zip");
        assert_eq!(server.requests().len(), 1 + tries, "{message}");
        assert_eq!(std::fs::read(scratch.path(".cache/us-east-1.zip")).unwrap(), zip("Old"));
    }
}

#[test]
fn passing_faults_are_retried_and_redirects_followed() {
    let moved = answer(302, "Location: /moved.zip\r\n", b"");
    let server = Server::start(vec![answer(503, "", b""), answer(429, "Retry-After: 0\r\n", b""), moved, ok("A")]);
    let scratch = Scratch::new();
    fetch(&scratch, &server, "us-east-1").exits(0).says("503 Service Unavailable; trying again");
    assert_eq!(cached_types(&scratch), ["A"]);
}

#[test]
fn one_failure_does_not_stop_the_other_regions() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![answer(304, "", b""), ok("A")]));
    fetch(&scratch, &server, "eu-west-1 us-east-1").exits(2).says("304 Not Modified; eu-west-1 is not fetched");
    assert_eq!(cached_types(&scratch), ["A"]);
}

#[test]
fn without_arguments_the_regions_are_the_project_s_or_the_cache_s() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("A"); 3]));
    fetch(&scratch, &server, "us-east-1").exits(0);
    fetch(&scratch, &server, "").exits(0).says("us-east-1 is up to date");
    scratch.write("cfnforge.toml", "sources = ['eu-west-1', 'private']");
    fetch(&scratch, &server, "").exits(0).says("1 schema of eu-west-1");
}

#[test]
fn a_first_fetch_without_arguments_gets_the_bundle() {
    let files = crate::bundle::files();
    let bundle = zip_of(&Vec::from_iter(files.iter().map(|(path, content)| (*path, &**content))));
    let (scratch, server) = (Scratch::new(), Server::start(vec![answer(200, "", &bundle)]));
    fetch(&scratch, &server, "").exits(0).says("3 schemas of the enhanced bundle");
    assert_eq!(cached_types(&scratch), ["Everywhere", "Other", "Thing"]);
}

#[test]
fn bad_arguments_send_no_request() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("A")]));
    fetch(&scratch, &server, "us-east-1 ../up").exits(2).says("`../up` is not a region's name");
    let fixed = url(&server).replace("{region}", "all");
    Run::of(&mut command(&scratch, &fixed, "us-east-1 eu-west-1")).exits(2).says("--url needs {region}");
    Run::of(&mut command(&scratch, "mirror/{region}.zip", "us-east-1")).exits(2).says("not an http or https address");
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn proxy_variables_apply() {
    let (scratch, origin, proxy) =
        (Scratch::new(), Server::start(vec![ok("Direct")]), Server::start(vec![ok("Proxied")]));
    let mut command = command(&scratch, &url(&origin), "us-east-1");
    Run::of(command.env("HTTP_PROXY", format!("http://127.0.0.1:{}", proxy.port))).exits(0);
    assert!(proxy.requests()[0].contains(&format!("127.0.0.1:{}", origin.port)));
    assert_eq!(cached_types(&scratch), ["Proxied"]);
    Run::of(command.env("NO_PROXY", "127.0.0.1")).exits(0);
    assert_eq!(cached_types(&scratch), ["Direct"]);
}

#[test]
fn secrets_in_the_address_are_sent_but_never_shown_or_stored() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("A"), answer(403, "", b"")]));
    let url = url(&server).replace("//", "//user:secret@") + "?token=secret";
    Run::of(&mut command(&scratch, &url, "us-east-1")).exits(0);
    let refused = Run::of(&mut command(&scratch, &url, "us-east-1")).exits(2).says("403");
    assert!(server.requests()[0].contains("?token=secret") && server.requests()[0].contains("authorization: basic"));
    assert!(!(refused.stderr + &scratch.read(".cache/.us-east-1.json")).contains("secret"));
}

#[test]
fn the_library_fetches_a_source() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("Fetched")]));
    let mut options = cfnforge::FetchOptions::default();
    (options.url, options.cache) = (Some(url(&server)), Some(scratch.path("cache")));
    assert!(cfnforge::fetch("../up", &options).is_err());
    // The library obeys the proxy variables, and a proxy could not reach the server.
    if ureq::Proxy::try_from_env().is_none_or(|proxy| proxy.is_no_proxy(&"http://127.0.0.1/".parse().unwrap())) {
        let zip = cfnforge::fetch("us-east-1", &options).unwrap();
        let catalog = cfnforge::Catalog::open(&cfnforge::Input::new([zip])).unwrap();
        assert_eq!(Vec::from_iter(catalog.regions_of("Example::Test::Fetched")), ["us-east-1"]);
    }
}

#[test]
fn the_bundle_is_cached_and_then_serves_commands_without_a_source() {
    let files = crate::bundle::files();
    let members = Vec::from_iter(files.iter().map(|(path, content)| (*path, &**content)));
    let (bundle, damaged) = (zip_of(&members), zip_of(&[&members[..7], &[("resources/dd.json", b"{")]].concat()));
    let (bundle, damaged) = (answer(200, "", &bundle), answer(200, "", &damaged));
    let (scratch, server) =
        (Scratch::new(), Server::start(vec![ok("Raw"), bundle.clone(), ok("Raw"), damaged, bundle]));
    scratch.build("enhanced").exits(2).says("run `cfnforge fetch --enhanced`");
    fetch(&scratch, &server, "us-east-1").exits(0);
    fetch(&scratch, &server, "--enhanced").exits(0).says("Fetched 3 schemas of the enhanced bundle");
    fetch(&scratch, &server, "--enhanced").exits(2).says("is not an enhanced bundle");
    fetch(&scratch, &server, "--enhanced").exits(2).says("dd.json:1:1").says("keeps its earlier zip");
    fetch(&scratch, &server, "--enhanced us-east-1").exits(2).says("cannot serve both");

    assert_eq!(cached_types(&scratch), ["Everywhere", "Other", "Thing"]);
    for (source, types) in
        [("enhanced --region eu-west-1", 2), ("--region eu-west-1", 2), ("us-east-1", 1), (".cache", 1)]
    {
        scratch.build(source).warns_of_nothing();
        assert_eq!(scratch.built_types().len(), types, "{source}");
    }
    scratch.write("cfnforge.toml", "sources = ['enhanced']\nregions = ['eu-west-1']");
    fetch(&scratch, &server, "").exits(0).says("the enhanced bundle is up to date");
    assert_eq!(cached_types(&scratch), ["Everywhere", "Thing"]);
}

#[test]
fn a_cache_of_the_first_release_is_read_and_revalidated() {
    let (scratch, server, zip) = (Scratch::new(), Server::start(vec![answer(304, "", b"")]), zip("Old"));
    let mut crc = flate2::Crc::new();
    crc.update(&zip);
    let address = url(&server).replace("{region}", "us-east-1");
    let receipt = format!(r#"{{"url": "{address}", "etag": "v0", "lastModified": null, "crc32": {}}}"#, crc.sum());
    scratch.write(".cache/us-east-1.zip", zip).write(".cache/.us-east-1.json", receipt);
    fetch(&scratch, &server, "").exits(0).says("us-east-1 is up to date");
    assert!(server.requests()[0].contains("if-none-match: v0"));
    assert_eq!(cached_types(&scratch), ["Old"]);
}

fn secure(scratch: &Scratch, server: &Server) -> Command {
    command(scratch, &url(server).replace("http:", "https:"), "us-east-1")
}

#[test]
fn a_company_s_authority_is_trusted_wherever_it_is_named() {
    let (scratch, authority) = (Scratch::new(), Authority::new());
    let saved_on_windows =
        format!("\u{feff}Company root\n{}{}", Authority::new().pem, authority.pem).replace('\n', "\r\n");
    scratch.write("store/company.pem", &authority.pem).write("both.pem", saved_on_windows);
    // SSL_CERT_DIR moves the system's store.
    for (variable, path) in [("SSL_CERT_FILE", "both.pem"), ("AWS_CA_BUNDLE", "both.pem"), ("SSL_CERT_DIR", "store")] {
        let server = Server::start_secure(vec![ok("A")], &authority);
        Run::of(secure(&scratch, &server).env(variable, path)).exits(0);
    }
    let (origin, proxy) = (Server::start(vec![ok("Direct")]), Server::start_secure(vec![ok("Inspected")], &authority));
    let address = format!("http://user:p%40ss@127.0.0.1:{}", proxy.port);
    Run::of(secure(&scratch, &origin).env("https_proxy", address).env("AWS_CA_BUNDLE", "both.pem")).exits(0);
    assert!(proxy.requests()[0].contains("proxy-authorization: basic dxnlcjpwqhnz"), "{:?}", proxy.requests());
    assert_eq!(cached_types(&scratch), ["Inspected"]);
}

#[test]
fn a_certificate_error_is_not_retried_and_says_what_to_do() {
    let (scratch, server) = (Scratch::new(), Server::start_secure(vec![ok("A"); 4], &Authority::new()));
    scratch.write("other.pem", Authority::new().pem).write("binary.cer", [0x30, 0x82, 0, 0xff]);
    for named in ["", "other.pem"] {
        let run =
            Run::of(secure(&scratch, &server).env("AWS_CA_BUNDLE", named)).exits(2).says("invalid peer certificate");
        assert!(!run.says("set SSL_CERT_FILE or AWS_CA_BUNDLE").stderr.contains("trying again"));
    }
    for (named, cause) in [("absent.pem", "does not exist"), ("binary.cer", "holds no valid certificate in PEM format")]
    {
        let run = Run::of(secure(&scratch, &server).env("SSL_CERT_FILE", named));
        run.exits(2).says(&format!("{named}: {cause}; the path comes from SSL_CERT_FILE"));
    }
    assert!(!scratch.path(".cache/us-east-1.zip").exists());
}

#[test]
fn a_proxy_that_cannot_be_used_is_an_error_and_no_direct_connection() {
    let (scratch, origin, proxy) =
        (Scratch::new(), Server::start(vec![ok("Direct")]), Server::start(vec![ok("Proxied")]));
    let at = format!("127.0.0.1:{}", proxy.port);
    let run =
        |variables: &[(&str, &str)]| Run::of(command(&scratch, &url(&origin), "us-east-1").envs(variables.to_vec()));
    for address in [format!("socks5://{at}"), format!("ftp://{at}"), format!("http://user:se cret@{at}")] {
        let said = run(&[("all_proxy", &address)])
            .exits(2)
            .says("all_proxy is not the address of an http or https proxy")
            .stderr;
        assert!(!said.contains("cret"), "{said}");
    }
    assert_eq!([origin.requests(), proxy.requests()].concat(), [""; 0]);

    let socks = format!("socks5://{at}");
    run(&[("ALL_PROXY", &socks), ("HTTP_PROXY", &format!(" {at} "))]).exits(0);
    assert_eq!(cached_types(&scratch), ["Proxied"]);
    run(&[("ALL_PROXY", &socks), ("HTTP_PROXY", ""), ("NO_PROXY", "127.0.0.1")]).exits(0);
    assert_eq!(cached_types(&scratch), ["Direct"]);
}

#[test]
fn no_proxy_may_have_spaces_ports_and_ranges() {
    let (scratch, origin, proxy) = (Scratch::new(), Server::start(vec![ok("A"); 4]), Server::start(vec![ok("A")]));
    let own_port = format!("127.0.0.1:{}", origin.port);
    for list in [
        "a.example, 127.0.0.1 ,b.example",
        "a.example 127.0.0.1",
        &own_port,
        "127.0.0.0/8",
        " , a.example,127.0.1.0/24",
    ] {
        let mut command = command(&scratch, &url(&origin), "us-east-1");
        Run::of(command.env("HTTP_PROXY", format!("127.0.0.1:{}", proxy.port)).env("no_proxy", list)).exits(0);
    }
    assert_eq!([origin.requests().len(), proxy.requests().len()], [4, 1]);
}

#[test]
fn a_proxy_s_refusal_is_final_and_its_own_failure_is_retried() {
    for (status, tries, message) in [(403, 1, "403 Forbidden"), (407, 1, "USER:PASSWORD@"), (503, 2, "gave up after 2")]
    {
        for scheme in ["http:", "https:"] {
            let (scratch, origin, proxy) =
                (Scratch::new(), Server::start(vec![ok("A")]), Server::start(vec![answer(status, "", b""); 3]));
            let mut command = command(&scratch, &url(&origin).replace("http:", scheme), "us-east-1 --retries 1");
            Run::of(command.env("ALL_PROXY", format!("127.0.0.1:{}", proxy.port))).exits(2).says(message);
            assert_eq!([proxy.requests().len(), origin.requests().len()], [tries, 0], "{status} for {scheme}");
        }
    }
}

#[test]
fn plain_http_is_handed_to_the_proxy_with_decoded_credentials() {
    let moved = answer(302, "Location: /moved.zip\r\n", b"");
    let (scratch, origin, proxy) =
        (Scratch::new(), Server::start(vec![ok("A")]), Server::start(vec![moved, ok("Proxied")]));
    let mut command = command(&scratch, &(url(&origin).replace("//", "//a%40b:c%3Ad@") + "?v=1"), "us-east-1");
    Run::of(command.env("HTTP_PROXY", format!("http://user:p%40ss@127.0.0.1:{}", proxy.port))).exits(0);
    let requests = proxy.requests();
    for (request, path) in requests.iter().zip(["us-east-1.zip?v=1", "moved.zip"]) {
        assert!(request.starts_with(&format!("get http://127.0.0.1:{}/{path} http/1.1\n", origin.port)), "{request}");
        assert!(request.contains("\nproxy-authorization: basic dxnlcjpwqhnz\n"), "{request}");
    }
    // This is `a@b:c:d` in Base64, in lower case.
    assert!(requests[0].contains("\nauthorization: basic yubiomm6za==\n"), "{}", requests[0]);
    assert_eq!(cached_types(&scratch), ["Proxied"]);
}

#[test]
fn credentials_follow_a_redirect_decoded_and_only_within_the_server() {
    let (to, refusal) = (|place: &str| answer(302, &format!("Location: {place}\r\n"), b""), answer(401, "", b""));
    let (scratch, other) = (Scratch::new(), Server::start(vec![refusal.clone(); 2]));
    let server =
        Server::start(vec![to("/moved.zip"), refusal, ok("A"), to(&format!("http://127.0.0.1:{}/", other.port))]);
    let fetch = || Run::of(&mut command(&scratch, &url(&server).replace("//", "//a%40b:c%3Ad@"), "us-east-1"));
    fetch().exits(0);
    let last = &server.requests()[2];
    assert!(last.starts_with("get /moved.zip") && last.contains("\nauthorization: basic yubiomm6za==\n"), "{last}");
    fetch().exits(2).says("401");
    assert!(other.requests().iter().all(|request| !request.contains("authorization")));
}

#[test]
fn a_request_is_conditional_only_for_the_same_address() {
    let (scratch, server) = (Scratch::new(), Server::start(vec![ok("A"); 5]));
    let plain = url(&server);
    let addresses = [
        format!("{plain}?v=1"),
        format!("{plain}?v=1"),
        format!("{plain}?v=2"),
        plain.clone(),
        plain.replace("//", "//other@"),
    ];
    for address in addresses {
        Run::of(&mut command(&scratch, &address, "us-east-1")).exits(0);
    }
    let conditional = Vec::from_iter(server.requests().iter().map(|request| request.contains("if-")));
    assert_eq!(conditional, [false, true, false, false, false]);
}

#[test]
fn a_redirect_to_another_file_is_downloaded_whatever_its_marks() {
    let to = |path: &str| answer(302, &format!("Location: {path}\r\n"), b"");
    let unchanged = answer(304, "", b"");
    let answers = vec![
        to("/1.zip?signature=a"),
        ok("Old"),
        to("/1.zip?signature=b"),
        unchanged.clone(),
        to("/2.zip"),
        unchanged,
        to("/2.zip"),
        ok("New"),
    ];
    let (scratch, server) = (Scratch::new(), Server::start(answers));
    for said in ["Fetched", "is up to date", "Fetched"] {
        fetch(&scratch, &server, "us-east-1").exits(0).says(said);
    }
    assert_eq!(cached_types(&scratch), ["New"]);
}
