//! Writes `package.json`, and checks the package's name.

use std::collections::BTreeMap;

use serde_json::json;

use crate::base::diagnostic::Diagnostic;
use crate::base::{json_text, text};
use crate::languages::Metadata;
use crate::languages::cdk::USUAL_DESCRIPTION;

pub(super) const FILE: &str = "package.json";

/// The peer dependencies, each with the oldest version that has all that the runtime uses.
const PEERS: [(&str, &str); 2] = [("aws-cdk-lib", "^2.150.0"), ("constructs", "^10.0.0")];

const LONGEST_NAME: usize = 214;

/// The modules of Node.js, and two more names that npm's registry refuses.
const RESERVED_NAMES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads \
    zlib favicon.ico node_modules";

pub(super) fn text(metadata: &Metadata<'_>) -> String {
    let (options, (author, contributors)) = (metadata.options, metadata.options.authors.split_first().unzip());
    let entry = |name: &str| json!({ "types": format!("./lib/{name}.d.ts"), "default": format!("./lib/{name}.js") });
    let mut manifest = json!({
        "name": metadata.name,
        "version": metadata.version,
        "description": metadata.description_or(USUAL_DESCRIPTION),
        "license": options.license,
        "repository": options.repository.as_ref().map(|url| json!({ "type": "git", "url": url })),
        "author": author,
        "contributors": contributors.filter(|others| !others.is_empty()),
        "type": "commonjs",
        "main": "lib/index.js",
        "types": "lib/index.d.ts",
        "exports": { ".": entry("index"), "./package.json": "./package.json", "./*": entry("*") },
        // This serves projects whose module resolution does not read `exports`.
        "typesVersions": { "*": { "lib/*": ["lib/*"], "*": ["lib/*.d.ts"] } },
        "files": ["lib"],
        "engines": { "node": ">=18" },
        "peerDependencies": BTreeMap::from(PEERS),
    });
    manifest.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    json_text::pretty(&manifest)
}

/// Fails if the package could not be installed under this name, or if it `is_for_registry` and that would refuse it.
pub(super) fn check_name(name: &str, is_for_registry: bool) -> Result<(), Diagnostic> {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    let problem = if !scoped.map_or_else(|| is_part(name), |(scope, own)| is_part(scope) && is_part(own)) {
        "a package's name is letters, digits, `-`, `_` and `.`, perhaps after `@scope/`"
    } else if PEERS.iter().any(|&(peer, _)| peer == name) {
        "the constructs use a package of that name"
    } else if is_for_registry && let Some(objection) = registry_objection(name) {
        objection
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("{} cannot name the npm package: {problem}", text::quoted(name))))
}

fn registry_objection(name: &str) -> Option<&'static str> {
    if name.len() > LONGEST_NAME {
        Some("the registry takes at most 214 characters")
    } else if name.contains(char::is_uppercase) {
        Some("the registry takes no capital letters")
    } else if RESERVED_NAMES.split(' ').any(|reserved| reserved == name) {
        Some("the registry has reserved that name")
    } else {
        None
    }
}
