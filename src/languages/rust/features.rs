//! The crate's cargo features: one for each service, and one that the services past `max-features` share.
//!
//! A published service never moves between the two, since its users' manifests name its feature.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::Diagnostic;
use crate::base::{shell, text};
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::languages::readme;

/// The feature of the services that have none of their own. It has no hyphen, so it cannot be a service's feature.
pub(super) const SHARED: &str = "others";

/// The most features that Rust's package registry takes, unless it has granted a crate more.
pub(super) const REGISTRY_LIMIT: usize = 300;

/// How many features stand for no service. They are `all` and `yaml`.
const FIXED: usize = 2;

/// The feature that a type's service has, or would have if there were room, such as `aws-s3`.
pub(super) fn own(name: &TypeName) -> String {
    let (vendor, service) = (name.vendor().to_lowercase(), name.service().to_lowercase());
    if [&vendor, &service] == ["custom"; 2] { vendor } else { format!("{vendor}-{service}") }
}

/// The feature that enables a type.
pub(super) fn of(name: &TypeName, scope: &Scope<'_>) -> String {
    if scope.shared_feature.contains(name) { SHARED.to_owned() } else { own(name) }
}

/// The features that enable services.
pub(super) fn of_services(scope: &Scope<'_>) -> BTreeSet<String> {
    scope.modelled().into_keys().map(|name| of(name, scope)).collect()
}

/// How many features the manifest lists.
pub(super) fn count(scope: &Scope<'_>) -> usize {
    FIXED + of_services(scope).len()
}

/// The features for which the hosted documentation is built. All of AWS's services would take too long.
pub(super) fn documented(scope: &Scope<'_>) -> BTreeSet<String> {
    const MOST: usize = 6;
    let mut names = Vec::from_iter(scope.modelled().into_keys().filter(|name| !scope.shared_feature.contains(name)));
    names.sort_by_cached_key(|name| readme::prominence(name));
    let mut features = BTreeSet::new();
    for name in names {
        features.extend((features.len() < MOST).then(|| own(name)));
    }
    features
}

/// The types of one service, each with its generation. The list is never empty.
type Service<'a> = Vec<(&'a TypeName, u32)>;

/// Chooses the types that go behind [`SHARED`], so that the crate has at most `limit` features.
pub(super) fn shared<'a>(limit: Option<usize>, scope: &Scope<'a>) -> Result<BTreeSet<&'a TypeName>, Diagnostic> {
    let history = scope.history.as_ref();
    if limit.is_none() && history.is_none_or(|history| history.shared_feature.is_empty()) {
        return Ok(BTreeSet::new());
    }
    let limit = limit.unwrap_or(usize::MAX);
    // The shared feature's place is kept free from the start, because a later release could not make room for it.
    let Some(room) = limit.checked_sub(FIXED + 1) else {
        return Err(Diagnostic::new(format!("max-features must be at least 3, for `all`, `yaml` and `{SHARED}`")));
    };
    let mut services = BTreeMap::<_, Service<'a>>::new();
    scope.modelled().into_iter().for_each(|entry| services.entry(own(entry.0)).or_default().push(entry));
    let is_bound =
        |service: &Service<'_>| service.iter().any(|(name, _)| history.and_then(|old| old.model(name)).is_some());
    let was_shared = |service: &Service<'_>| {
        history.is_some_and(|history| service.iter().any(|(name, _)| history.shared_feature.contains(*name)))
    };
    let (mut sharing, mut candidates): (Vec<_>, Vec<_>) =
        services.into_values().partition(|service| is_bound(service) && was_shared(service));
    // After what was published come the user's own services, and then the largest, which are the slowest to compile.
    candidates.sort_by_cached_key(|service| {
        let oldest = service.iter().map(|&(_, generation)| generation).min();
        (!is_bound(service), was_shared(service), oldest, service[0].0.is_amazon(), Reverse(service.len()))
    });
    let published = candidates.partition_point(is_bound);
    let is_full_without_sharing = sharing.is_empty() && published == candidates.len() && FIXED + published == limit;
    if published > room && !is_full_without_sharing {
        return Err(too_many_published(limit, published, &candidates[room..published]));
    }
    sharing.extend(candidates.into_iter().skip(room.max(published)));
    Ok(sharing.into_iter().flatten().map(|(name, _)| name).collect())
}

fn too_many_published(limit: usize, published: usize, excess: &[Service<'_>]) -> Diagnostic {
    let glob = |name: &TypeName| match name.is_custom() {
        true => format!("{}::*", name.vendor()),
        false => format!("{}::{}::*", name.vendor(), name.service()),
    };
    let globs = BTreeSet::from_iter(excess.iter().flatten().map(|(name, _)| glob(name)));
    let flags = Vec::from_iter(globs.iter().map(|glob| format!("--allow-break {}", shell::word(glob)))).join(" ");
    let message = format!(
        "the earlier release has features for {}, which must stay, and max-features = {limit} leaves room for {}",
        text::count(published, "service"),
        published - excess.len()
    );
    Diagnostic::new(message)
        .hint(format!("raise the limit, or move the rest to `{SHARED}` by building once with {flags}"))
}
