//! Prints the named types of a class, and the record of its props.

use std::fmt::Write;

use super::{INDENT, docs};
use crate::base::prose;
use crate::languages::cdk;
use crate::languages::cdk::plan::{Interface, NamespaceItem, Prop};
use crate::languages::python::idents::OTHER_KEYS;
use crate::languages::python::literals::docstring;
use crate::languages::python::merged::{self, Merged};
use crate::languages::python::plan::ClassPlan;
use crate::languages::python::speller::{Speller, declaration};
use crate::model::Type;

/// The longest list of alternatives that stays on one line.
const LONGEST_LINE: usize = 70;

/// A field of a record's class: its declaration, and its docstring.
type Field = (String, String);

/// Prints a type inside the class of the construct.
pub(super) fn declare(out: &mut String, plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) {
    let (class, mut doc) = (&plan.class.name.text, cdk::docs::item(plan, item));
    let mut record = |doc: &str, fields: Vec<Field>| {
        let _ = writeln!(out, "    class {}(Record):", item.name);
        body(out, &INDENT.repeat(2), doc, &fields);
    };
    if let Some(interface) = &item.interface {
        let doc = if doc.is_empty() { format!("A record of `{class}`.") } else { doc };
        return record(&doc, fields(plan, interface, |prop| docs::prop(plan, prop)));
    }
    if let Some(merged) = Merged::of(plan, item) {
        prose::paragraph(&mut doc, docs::MERGED_DOC);
        record(&doc, merged_fields(plan, &merged));
        out.push('\n');
        doc = format!("Any value that a `{}` can stand for.", item.name);
    }
    let alias = Speller::within(plan, []).alias(item, LONGEST_LINE);
    let _ = writeln!(out, "    {}: TypeAlias = {alias}", merged::type_name(plan, item));
    docstring(out, INDENT, &doc);
}

pub(super) fn declare_props(out: &mut String, plan: &ClassPlan<'_>) {
    let class = &plan.class.name.text;
    let _ = writeln!(out, "class {}(Record, props_of={class}):", plan.class.props.text);
    let doc = format!("The keywords of `{class}` as one value. Its constructor documents them.");
    body(out, INDENT, &doc, &fields(plan, &plan.root, |_| String::new()));
}

fn fields(plan: &ClassPlan<'_>, interface: &Interface<'_>, doc_of: impl Fn(&Prop<'_>) -> String) -> Vec<Field> {
    let speller = Speller::within(plan, interface.props.iter().map(|prop| &*prop.name));
    let fields = interface.props.iter().map(|prop| (speller.prop(interface, prop), doc_of(prop)));
    fields.chain(other_keys(speller, interface.record.other_keys.iter().collect())).collect()
}

fn merged_fields(plan: &ClassPlan<'_>, merged: &Merged<'_>) -> Vec<Field> {
    let speller = Speller::within(plan, merged.props.keys().copied());
    let fields = merged.props.iter().map(|(name, versions)| {
        let ty = speller.value(versions.iter().flat_map(|prop| prop.field.types()));
        (declaration(name, &ty, merged.demands(versions)), docs::member(versions[0]))
    });
    fields.chain(other_keys(speller, merged.other_keys())).collect()
}

fn other_keys(speller: Speller<'_>, types: Vec<&Type>) -> Option<Field> {
    (!types.is_empty()).then(|| (declaration(OTHER_KEYS, &speller.map(types), false), docs::OTHER_KEYS_DOC.to_owned()))
}

fn body(out: &mut String, indent: &str, doc: &str, fields: &[Field]) {
    docstring(out, indent, doc);
    let mut gap = "\n";
    for (declaration, doc) in fields {
        out.extend([gap, indent, declaration, "\n"]);
        docstring(out, indent, doc);
        gap = if doc.is_empty() { "" } else { "\n" };
    }
}
