//! Prints the members of a record, or the properties of a resource, as keyword arguments.

use crate::convert::layout::Code;
use crate::convert::plan::{Expr, Record, Sort};
use crate::languages::cdk::convert::{Printer, Syntax};
use crate::languages::python::Python;
use crate::languages::python::idents::OTHER_KEYS;

pub(super) fn keywords(printer: &mut Printer<'_, Python>, record: &Record<'_>) -> Vec<Code> {
    let interface = printer.class().plan.interface(record.name).expect("the model has a record");
    let (mut keywords, mut others) = (Vec::new(), Vec::new());
    for member in &record.members {
        match member.version.and_then(|_| interface.prop(member.key)) {
            Some(prop) => keywords.push(field(printer, &member.value).after(format!("{}=", prop.name))),
            None => others.push((member.key, printer.value(&member.value))),
        }
    }
    keywords.extend((!others.is_empty()).then(|| Python::object(others).after(format!("{OTHER_KEYS}="))));
    keywords
}

/// Prints the value of a field. Only here may a tag be the CDK's `CfnTag`: inside one of the CDK's functions, nothing
/// would give the keys of that struct their capitals.
fn field(printer: &mut Printer<'_, Python>, value: &Expr<'_>) -> Code {
    let Expr::List(items) = value else { return printer.field(value) };
    Code::group("[", items.iter().map(|item| cdk_tag(printer, item).unwrap_or_else(|| printer.value(item))), ']')
}

/// Prints a tag as a `CfnTag`. None for anything but a record of just a key and a value that are strings.
fn cdk_tag(printer: &mut Printer<'_, Python>, item: &Expr<'_>) -> Option<Code> {
    let Expr::Record(record) = item else { return None };
    let interface = printer.class().plan.interface(record.name)?;
    let text_of = |key: &str| {
        let member = record.members.iter().find(|member| member.key == key && member.version.is_some())?;
        matches!(member.value, Expr::Text(_) | Expr::Numeral(_) | Expr::Call(_, Sort::Text)).then_some(&member.value)
    };
    let parts = [("key=", text_of("Key")?), ("value=", text_of("Value")?)];
    (record.members.len() == 2 && interface.props.len() == 2).then(|| {
        let arguments = parts.map(|(keyword, text)| printer.strictly(text, Sort::Text).after(keyword));
        Code::call(&printer.cdk("CfnTag"), arguments)
    })
}
