//! Prints the declarations of a class's props and named types.

use std::fmt::Write;

use super::docs;
use crate::languages::cdk::plan::{Interface, NamespaceItem};
use crate::languages::typescript::idents;
use crate::languages::typescript::literals::key;
use crate::languages::typescript::speller::{ANY_OBJECT, Speller};
use crate::model::Kind;

/// The longest list of alternatives that stays on one line.
const LONGEST_LINE: usize = 80;

pub(super) fn declare(speller: Speller<'_>, out: &mut String, item: &NamespaceItem<'_>) {
    if let Some(interface) = &item.interface {
        return declare_record(speller, out, "  ", &item.name, interface);
    }
    let alternatives = speller.alternatives(item.definition);
    let is_long =
        alternatives.len() > 1 && alternatives.iter().map(|form| form.len() + 3).sum::<usize>() > LONGEST_LINE;
    let (first, between) = if is_long { ("\n    | ", "\n    | ") } else { (" ", " | ") };
    let _ = writeln!(out, "  export type {} ={first}{};", item.name, alternatives.join(between));
}

pub(super) fn declare_record(
    speller: Speller<'_>,
    out: &mut String,
    indent: &str,
    name: &str,
    interface: &Interface<'_>,
) {
    let Interface { record, props, choices } = interface;
    let is_free = record.other_keys.as_ref().is_some_and(|ty| ty.kind == Kind::Any);
    let _ = match (choices.is_empty(), is_free) {
        (true, false) => writeln!(out, "{indent}export interface {name} {{"),
        (true, true) => writeln!(out, "{indent}export interface {name} extends {ANY_OBJECT} {{"),
        (false, false) => writeln!(out, "{indent}export type {name} = {{"),
        (false, true) => writeln!(out, "{indent}export type {name} = {ANY_OBJECT} & {{"),
    };
    let inner = format!("{indent}  ");
    for prop in props {
        docs::comment(out, &inner, &docs::prop(speller.plan, prop));
        let constructs = speller.constructs(interface, prop);
        let declaration = Speller { beside_strings: constructs.as_deref(), ..speller }.prop(prop);
        out.extend([&inner, &declaration, "\n"]);
    }
    let _ = match &record.other_keys {
        // The compiler checks the named props against the index signature too, so it must allow their types.
        Some(ty) if !is_free => {
            let types = [ty].into_iter().chain(props.iter().flat_map(|prop| prop.field.types()));
            let inherited = props.iter().any(|prop| idents::is_object_member(&prop.name));
            let inherited = if inherited { " | Function" } else { "" };
            writeln!(out, "{inner}readonly [key: string]: {}{inherited} | undefined;", speller.value(types))
        }
        // An empty interface would accept any value.
        None if props.is_empty() => writeln!(out, "{inner}readonly [key: string]: never;"),
        _ => Ok(()),
    };
    out.extend([indent, "}"]);
    for cases in choices {
        out.push_str(" & (\n");
        for case in cases {
            let states = case.iter().filter_map(|(&at, &is_given)| {
                let name = &interface.prop(at)?.name;
                Some(match is_given {
                    true => format!("readonly {}: Given", key(name)),
                    false if idents::is_object_member(name) => format!("readonly {name}?: Absent | Function"),
                    false => format!("readonly {}?: Absent", key(name)),
                })
            });
            let _ = writeln!(out, "{inner}| {{ {} }}", Vec::from_iter(states).join("; "));
        }
        out.extend([indent, ")"]);
    }
    out.push_str(if choices.is_empty() { "\n" } else { ";\n" });
}
