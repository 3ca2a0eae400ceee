//! The checksum that ties a residue to one resource's entries in a spec.
//!
//! The checksum covers what the entries mean to `lift`, so layout, key order, unknown keys and the links of properties
//! do not count. Stored residues hold the checksum, so changing how it is computed needs a new format version.

use super::grammar::{Properties, ResourceType, SpecType};
use super::type_table::TypeTable;

/// A CRC-32, as eight hexadecimal digits.
pub(super) fn checksum(resource: &ResourceType, scope: &TypeTable<'_>) -> String {
    let mut summed = Summed::default();
    summed.word(&resource.documentation);
    summed.0.push(resource.additional_properties.into());
    summed.properties(&resource.properties);
    for (name, ty) in &resource.attributes {
        summed.entry(name, ty);
    }
    for (name, record) in &scope.local {
        summed.entry(name, &record.alias);
        summed.properties(&record.properties);
    }
    let mut crc = flate2::Crc::new();
    crc.update(&summed.0);
    format!("{:08x}", crc.sum())
}

#[derive(Default)]
struct Summed(Vec<u8>);

impl Summed {
    fn word(&mut self, word: &str) {
        self.0.extend(word.as_bytes());
        self.0.push(0);
    }

    fn properties(&mut self, properties: &Properties) {
        for (name, property) in properties {
            self.entry(name, &property.ty);
            let flags = [property.required == Some(true), property.duplicates_allowed == Some(false)];
            self.0.extend(flags.map(u8::from));
            self.0.push(property.update_type.map_or(0, |update| update as u8));
        }
        self.word("");
    }

    fn entry(&mut self, word: &str, ty: &SpecType) {
        self.word(word);
        match ty {
            SpecType::Unstated => self.word("?"),
            SpecType::Primitive(primitive) => self.0.extend([b'=', *primitive as u8]),
            SpecType::Named(name) => self.word(name),
            SpecType::List(item) => self.entry("[", item),
            SpecType::Map(value) => self.entry("{", value),
            SpecType::Union(alternatives) => alternatives.iter().for_each(|ty| self.entry("|", ty)),
        }
    }
}
