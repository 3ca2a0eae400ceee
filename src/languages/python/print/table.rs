//! Prints a class's entry in its service's table. `_runtime/shapes.py` and `_runtime/resource_type.py` read it.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;

use crate::base::json_text::compact;
use crate::ir::loss::Loss;
use crate::languages::cdk::library::Library;
use crate::languages::cdk::names;
use crate::languages::cdk::table::{self, Shape};
use crate::languages::python::package::library_module;
use crate::languages::python::plan::ClassPlan;

/// The entry as JSON, with a line for each shape. Each constraint that the runtime cannot check is added to `losses`.
pub(in crate::languages::python) fn table(plan: &ClassPlan<'_>, losses: &mut Vec<Loss>) -> String {
    let (class, resource) = (&plan.class.name.text, plan.resource);
    // The library's second class for the type, which the generated class does not extend.
    let copy = Library::get().copies(&plan.class.subpath);
    let copy = copy.map(|copies| json!([library_module(&copies.library), format!("{class}{}", copies.suffix)]));
    let doubted = table::doubted(plan.type_name);
    let facts = [
        ("typePrefixes", (!resource.type_prefixes.is_empty()).then(|| json!(resource.type_prefixes))),
        ("copy", copy),
        ("doubted", (!doubted.is_empty()).then(|| json!(doubted))),
        ("tags", resource.tags.as_ref().map(|tags| table::tag_place(resource, tags))),
    ];
    let mut out = format!("\"{class}\":{{");
    out.extend(facts.iter().filter_map(|(name, fact)| Some(format!("\"{name}\":{},", fact.as_ref()?))));
    let mut separator = "\"shapes\":{\n";
    for (name, shape) in table::shapes(plan, losses) {
        out.extend([separator, " \"", name, "\":", compact(&Json(&shape)).trim_end()]);
        separator = ",\n";
    }
    out + "\n}}"
}

struct Json<'s>(&'s Shape<'s>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Shape::Name(name) = self.0 {
            return serializer.serialize_str(name);
        }
        let mut object = serializer.serialize_map(None)?;
        match self.0 {
            Shape::Name(_) => {}
            Shape::List(items) => object.serialize_entry("list", &Json(items))?,
            Shape::Map(values) => object.serialize_entry("map", &Json(values))?,
            Shape::Union(alternatives) => {
                object.serialize_entry("union", &Vec::from_iter(alternatives.iter().map(Json)))?
            }
            Shape::Ruled(inner, rules) => {
                object.serialize_entry("is", &Json(inner))?;
                object.serialize_entry("rules", rules)?;
            }
            Shape::Record(fields, rest) => {
                let fields = fields.iter().map(|(prop, shape)| {
                    (prop.key, &prop.name, names::camel(prop.key), prop.field.required, Json(shape))
                });
                object.serialize_entry("fields", &Vec::from_iter(fields))?;
                if let Some(rest) = rest {
                    object.serialize_entry("rest", &Json(rest))?;
                }
            }
        }
        object.end()
    }
}
