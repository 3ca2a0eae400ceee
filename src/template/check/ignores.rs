//! Collects the codes to ignore: the caller's, and those under `Metadata.cfnforge.ignore` in the template or in a
//! resource.

use foldhash::HashSet;

use crate::template::codes;
use crate::template::document::{Document, Value};
use crate::template::finding::{Fault, quote};

const METADATA_KEY: &str = "cfnforge";

pub(crate) struct Ignores<'t> {
    document: &'t Document,
    /// Each ignored code, with the id of the value in which it is ignored. That value is the root or a resource.
    silenced: HashSet<(u32, &'static str)>,
    /// The mistakes in the ignore lists themselves. They are only warnings, because CloudFormation does not read the
    /// lists.
    pub faults: Vec<Fault>,
}

impl<'t> Ignores<'t> {
    pub fn new(document: &'t Document, everywhere: &[String]) -> Self {
        let mut ignores = Self { document, silenced: HashSet::default(), faults: Vec::new() };
        let root = &document.root;
        ignores.silenced.extend(everywhere.iter().filter_map(|name| Some((root.place.id, codes::named(name)?.code))));
        for owner in root.section("Resources").iter().map(|resource| &resource.value).chain([root]) {
            let settings = owner.get("Metadata").and_then(|metadata| metadata.get(METADATA_KEY));
            settings.into_iter().for_each(|settings| ignores.read(owner, settings));
        }
        ignores
    }

    fn read(&mut self, owner: &Value, settings: &Value) {
        if !settings.is_object() {
            let message = "expected an object with the key `ignore`";
            self.faults.push(Fault::warning(codes::WRONG_TYPE, settings.place, message));
        }
        for entry in settings.entries().iter().filter(|entry| &*entry.key != "ignore") {
            let message = format!("{} is not a cfnforge setting; expected `ignore`", quote(&entry.key));
            self.faults.push(Fault::warning(codes::UNKNOWN_PROPERTY, entry.key_place(), message));
        }
        for item in settings.get("ignore").map(Value::one_or_many).unwrap_or_default() {
            let Some(names) = item.text() else {
                self.faults.push(Fault::warning(codes::WRONG_TYPE, item.place, "expected a code, or a list of codes"));
                continue;
            };
            for name in names.split(',').map(str::trim) {
                match codes::named(name) {
                    Some(code) => drop(self.silenced.insert((owner.place.id, code.code))),
                    // Suggesting a similar code is slow, so only the first unknown codes are reported.
                    None if self.faults.len() > 100 => {}
                    None => {
                        let (message, hint) = codes::unknown(name);
                        self.faults.push(Fault::warning(codes::VALUE_NOT_ALLOWED, item.place, message).hint(hint));
                    }
                }
            }
        }
    }

    pub fn hide(&self, fault: &Fault) -> bool {
        self.document.lineage(fault.place).any(|id| self.silenced.contains(&(id, fault.code.code)))
    }
}
