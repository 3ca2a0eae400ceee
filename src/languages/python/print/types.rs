//! Prints the named types of a class, and the record of its props.

use std::fmt::Write;

use super::{INDENT, docs};
use crate::languages::cdk;
use crate::languages::cdk::plan::{Interface, NamespaceItem, Prop};
use crate::languages::python::idents::OTHER_KEYS;
use crate::languages::python::literals::docstring;
use crate::languages::python::plan::ClassPlan;
use crate::languages::python::speller::Speller;

/// The longest list of alternatives that stays on one line.
const LONGEST_LINE: usize = 70;

/// Prints a type inside the class of the construct.
pub(super) fn declare(out: &mut String, plan: &ClassPlan<'_>, item: &NamespaceItem<'_>) {
    let doc = cdk::docs::item(plan, item);
    if let Some(interface) = &item.interface {
        let _ = writeln!(out, "    class {}(Record):", item.name);
        let doc = if doc.is_empty() { format!("A record of `{}`.", plan.class.name.text) } else { doc };
        return body(out, &INDENT.repeat(2), &doc, plan, interface, |prop| docs::prop(plan, prop));
    }
    let alias = Speller::within(plan, &plan.root).alias(item.definition, LONGEST_LINE);
    let _ = writeln!(out, "    {}: TypeAlias = {alias}", item.name);
    docstring(out, INDENT, &doc);
}

pub(super) fn declare_props(out: &mut String, plan: &ClassPlan<'_>) {
    let class = &plan.class.name.text;
    let _ = writeln!(out, "class {}(Record, props_of={class}):", plan.class.props.text);
    let doc = format!("The keywords of `{class}` as one value. Its constructor documents them.");
    body(out, INDENT, &doc, plan, &plan.root, |_| String::new());
}

fn body(
    out: &mut String,
    indent: &str,
    doc: &str,
    plan: &ClassPlan<'_>,
    interface: &Interface<'_>,
    doc_of: impl Fn(&Prop<'_>) -> String,
) {
    let speller = Speller::within(plan, interface);
    docstring(out, indent, doc);
    let mut gap = "\n";
    for prop in &interface.props {
        let doc = doc_of(prop);
        out.extend([gap, indent, &speller.prop(interface, prop), "\n"]);
        docstring(out, indent, &doc);
        gap = if doc.is_empty() { "" } else { "\n" };
    }
    if let Some(values) = &interface.record.other_keys {
        let _ = writeln!(out, "{gap}{indent}{OTHER_KEYS}: {} | None = None", speller.map(values));
        docstring(out, indent, docs::OTHER_KEYS_DOC);
    }
}
