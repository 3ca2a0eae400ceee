//! Reads a baseline from a spec. The spec has the names of records, and the residue has those of all other types.

use super::grammar::{Primitive, Properties, Spec, SpecType};
use super::residue::Residue;
use super::type_table::TypeTable;
use crate::base::limits;
use crate::model::names::{Baseline, GLOBAL_TAG, Outline, TypeNames};

pub(crate) fn baseline(spec: &Spec, residue: Option<&Residue>) -> Baseline {
    let outline = |name: &String| {
        let mut outline = outline(spec, name);
        let own = residue.and_then(|residue| residue.resources.get(name));
        outline.unions = own.map(|own| own.unions.clone()).unwrap_or_default();
        for (record, fields) in own.into_iter().flat_map(|own| &own.names) {
            for (field, kept) in fields {
                let names = outline.records.entry(record.clone()).or_default().entry(field.clone()).or_default();
                names.collection = names.collection.take().or_else(|| kept.collection.clone());
                names.leaf = names.leaf.take().or_else(|| kept.leaf.clone());
            }
        }
        (name.clone(), outline)
    };
    Baseline { resources: spec.resource_types.keys().map(outline).collect(), ..Baseline::default() }
}

/// The names that the spec alone has for one resource.
pub(super) fn outline(spec: &Spec, type_name: &str) -> Outline {
    let mut outline = Outline::default();
    let Some(resource) = spec.resource_types.get(type_name) else { return outline };
    let scope = spec.types_of(type_name);
    let by_field = |properties: &Properties| {
        properties.iter().map(|(name, property)| (name.clone(), type_names(&scope, &property.ty))).collect()
    };
    for (name, record) in scope.local.iter().filter(|(_, record)| record.alias().is_none()) {
        outline.records.insert((*name).to_owned(), by_field(&record.properties));
    }
    let root = outline.records.entry(String::new()).or_default();
    root.extend(resource.attributes.iter().map(|(name, ty)| (name.clone(), type_names(&scope, ty))));
    root.extend(by_field(&resource.properties));
    outline
}

fn type_names<'a>(scope: &TypeTable<'a>, mut ty: &'a SpecType) -> TypeNames {
    let mut names = TypeNames::default();
    // The loop is bounded because aliases can be circular.
    for _ in 0..limits::NESTING {
        names.is_collection = match ty {
            _ if names.is_collection == Some(true) => Some(true),
            SpecType::List(_) | SpecType::Map(_) => Some(true),
            SpecType::Unstated | SpecType::Primitive(Primitive::Json) | SpecType::Union(_) => None,
            SpecType::Primitive(_) | SpecType::Named(_) => Some(false),
        };
        let Some(name) = ty.name() else { break };
        match scope.local.get(name).map(|entry| entry.alias()) {
            Some(Some(alias)) => {
                names.collection.get_or_insert_with(|| name.to_owned());
                ty = alias;
                continue;
            }
            Some(None) => names.leaf = Some(name.to_owned()),
            None => names.is_global_tag = name == GLOBAL_TAG,
        }
        break;
    }
    names
}
