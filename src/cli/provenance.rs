//! Tells the user which schemas a run used, how old they are, and when newer ones might help.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::carried::CarriedBundle;
use super::{Console, schemas};
use crate::base::text;
use crate::catalog::Input;
use crate::catalog::source::cache::ENHANCED;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// AWS adds types and properties every week, so schemas of this age are likely to lack some.
const OLD_AFTER_DAYS: u64 = 30;

/// Where the schemas of a run came from.
pub(super) struct Provenance(Vec<ReadSource>);

struct ReadSource {
    description: String,
    /// The date of a source that `fetch` would bring up to date. A file or folder that the user named has none.
    renewable_date: Option<SystemTime>,
}

impl Provenance {
    pub fn of(input: &Input) -> Self {
        let carried = CarriedBundle::find();
        Self(input.sources.iter().map(|path| ReadSource::at(path, carried.as_ref())).collect())
    }

    /// Prints the summary's line about the schemas.
    pub fn show(&self, console: &Console) {
        const SHOWN: usize = 4;
        let descriptions = self.0.iter().map(|source| source.description.clone());
        let shown = text::abridged(descriptions, (SHOWN, SHOWN), |rest| format!("{} more", text::thousands(rest)));
        console.status(&format!("Schemas: {}", text::terminal(&text::series(&shown, "and"))));
    }

    /// Works like [`show`](Self::show), for a command that has no summary. Prints nothing if the user named every
    /// source by its path.
    pub fn show_unless_named(&self, console: &Console) {
        if self.0.iter().any(|source| source.renewable_date.is_some()) {
            self.show(console);
        }
    }

    /// Prints the [`fetch_hint`](Self::fetch_hint), if there is one.
    pub fn suggest_fetch<'a>(&self, type_names: impl IntoIterator<Item = &'a str>, console: &Console) {
        self.fetch_hint(type_names).inspect(|hint| console.status(&format!("hint: {hint}")));
    }

    /// The advice to run `fetch`, if the schemas are old and any of `type_names` is an AWS type. The caller passes the
    /// types that are unknown, or that a template gave an unknown property.
    pub fn fetch_hint<'a>(&self, type_names: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let oldest = self.0.iter().filter_map(|source| source.renewable_date).min();
        let days = oldest.and_then(|date| date.elapsed().ok()).map_or(0, |age| age.as_secs() / DAY.as_secs());
        let age = text::count(days as usize, "day");
        (days >= OLD_AFTER_DAYS && type_names.into_iter().any(|name| name.starts_with("AWS::")))
            .then(|| format!("the schemas are {age} old; if AWS has added this since, run `cfnforge fetch`"))
    }
}

impl ReadSource {
    fn at(path: &Path, carried: Option<&CarriedBundle>) -> Self {
        if let Some(bundle) = carried.filter(|bundle| bundle.zip == path) {
            let description =
                format!("the enhanced bundle{}", dated("installed with cfnforge, dated", Some(bundle.date)));
            return Self { description, renewable_date: Some(bundle.date) };
        }
        let modified = path.metadata().and_then(|file| file.modified()).ok();
        if let Some(name) = schemas::cached_region(path) {
            let name = if name == ENHANCED { "the enhanced bundle" } else { name };
            return Self { description: format!("{name}{}", dated("fetched", modified)), renewable_date: modified };
        }
        // A zip is usually a download, so its date tells its age. The date of a loose file is often that of a checkout.
        let saved =
            modified.filter(|_| path.extension().is_some_and(|extension| extension == "zip" || extension == "whl"));
        Self { description: format!("{}{}", path.display(), dated("saved", saved)), renewable_date: None }
    }
}

/// Formats a date such as " (fetched 2026-12-17)". Returns an empty string if the time is unknown, or beyond what
/// humantime can print.
fn dated(event: &str, time: Option<SystemTime>) -> String {
    let printable = UNIX_EPOCH..UNIX_EPOCH + DAY * 365 * 8000;
    let time = time.filter(|time| printable.contains(time)).map(|time| humantime::format_rfc3339(time).to_string());
    time.map(|time| format!(" ({event} {})", &time[.."YYYY-MM-DD".len()])).unwrap_or_default()
}
