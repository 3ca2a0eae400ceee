//! Python's spelling of a converted stack, laid out as Ruff's formatter would. [`cdk::convert`] decides what the stack
//! consists of.

mod limits;
mod records;
mod strings;

use heck::ToSnakeCase;

use super::{Python, idents, manifest};
use crate::base::diagnostic::Result;
use crate::convert::Bindings;
use crate::convert::layout::{Code, Family, Page, Style};
use crate::convert::plan::{Gap, Note, Plan, Record, Sort};
use crate::convert::script::Script;
use crate::languages::cdk;
use crate::languages::cdk::convert::{Imports, Printer, Props, Syntax};

/// The names that a variable should not have, beside the keywords: the constructor's parameters, `l`, which linters
/// find ambiguous, and the built-ins.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "construct_id", "kwargs", "scope", "self", "l",
    "abs", "aiter", "all", "anext", "any", "ascii", "bin", "bool", "breakpoint", "bytearray", "bytes", "callable",
    "chr", "classmethod", "compile", "complex", "copyright", "credits", "delattr", "dict", "dir", "divmod", "enumerate",
    "eval", "exec", "exit", "filter", "float", "format", "frozenset", "getattr", "globals", "hasattr", "hash", "help",
    "hex", "id", "input", "int", "isinstance", "issubclass", "iter", "len", "license", "list", "locals", "map", "max",
    "memoryview", "min", "next", "object", "oct", "open", "ord", "pow", "print", "property", "quit", "range", "repr",
    "reversed", "round", "set", "setattr", "slice", "sorted", "staticmethod", "str", "sum", "super", "tuple", "type",
    "vars", "zip",
];

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    let package = manifest::import_name(bindings.name)?;
    limits::check(plan)?;
    // The file's name stands in the first line, where Python looks for a declaration of the encoding.
    let file_name = file_name.replace("coding:", "coding :").replace("coding=", "coding =");
    Ok(cdk::convert::print(&Python, plan, &file_name, bindings, &package))
}

impl Syntax for Python {
    const STYLE: &'static Style =
        &Style { indent: 4, longest_run: usize::MAX, opens_after_arguments: false, family: Family::Indented };
    const INSTALL: &'static str = "pip install -e";
    const USAGE: &'static str = "  synthesizer = aws_cdk.DefaultStackSynthesizer(generate_bootstrap_version_rule=False)
  CLASS(app, \"Stack\", stack_name=\"NAME\", synthesizer=synthesizer)";
    const ASSETS_MODULE: &'static str = "aws_cdk.aws_s3_assets";

    const THIS: &'static str = "self";
    const NEW: &'static str = "";
    const BOOLEANS: [&'static str; 2] = ["False", "True"];
    const NULL: &'static str = "None";

    const DROPS_NULLS: bool = true;
    const TAKES_TOKEN_AS_PROPERTIES: bool = false;
    const VERBATIM_NOTE: Option<&'static str> =
        Some("a text looks like one of the CDK's tokens, so the template will have an `Fn::Join` of its pieces");

    fn variable(words: &str) -> String {
        words.replace(|sign: char| !sign.is_ascii_alphanumeric(), " ").to_snake_case()
    }

    fn is_variable_name(name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !idents::is_keyword(name)
            && !RESERVED.contains(&name)
    }

    fn literal(content: &str) -> Code {
        strings::literal(content).into()
    }

    fn object<'k>(members: impl IntoIterator<Item = (&'k str, Code)>) -> Code {
        let members = members.into_iter().map(|(key, value)| value.after(strings::on_one_line(key) + ": "));
        Code::group("{", members, '}')
    }

    fn construct(class: &str, id: &str, props: Props) -> Code {
        instance(class, id, keywords(props))
    }

    fn structure(printer: &mut Printer<'_, Self>, name: &str, props: Props) -> Code {
        Code::call(&printer.cdk(name), keywords(props))
    }

    fn resource(printer: &mut Printer<'_, Self>, id: &str, properties: &Record<'_>, type_name: Option<&str>) -> Code {
        let arguments = type_name.map(Self::literal).into_iter().chain(records::keywords(printer, properties));
        instance(&printer.class().path, id, arguments)
    }

    fn record(printer: &mut Printer<'_, Self>, record: &Record<'_>) -> Code {
        let class = printer.class();
        let name = format!("{}.{}", class.path, class.plan.items[record.name].name);
        Code::call(&name, records::keywords(printer, record))
    }

    /// Type checkers find that `CfnCondition` does not match the CDK's own protocol for the operands of conditions.
    fn condition(printer: &mut Printer<'_, Self>, variable: String) -> Code {
        Code::call(&printer.cdk("Token.asAny"), [variable.into()])
    }

    fn interpolation(printer: &mut Printer<'_, Self>, gaps: &[Gap<'_>], last: &str) -> Code {
        // Only a token that poses as a string is safe in an f-string.
        let fields = gaps.iter().map(|gap| match printer.call(&gap.call, Sort::Text) {
            (text, Sort::Text) => (&*gap.before, text.into_line()),
            (other, _) => (&*gap.before, Code::call(&printer.cdk("Token.asString"), [other]).into_line()),
        });
        let text = match &Vec::from_iter(fields)[..] {
            [("", field)] if last.is_empty() => field.clone(),
            fields => strings::formatted(fields, last),
        };
        Code::call(printer.own("sub"), [text.into()])
    }

    fn imports(page: &mut Page, Imports { mut from_cdk, mut from_package, services }: Imports, package: &str) {
        page.line(0, "from typing import Any");
        page.blank_line();
        let mut services = Vec::from_iter(services.into_iter().map(|(name, subpath)| (idents::module(&subpath), name)));
        services.sort();
        for (module, name) in services {
            if module == name {
                from_package.insert(module);
            } else {
                page.line(0, format!("import {package}.{module} as {name}"));
            }
        }
        from_cdk.insert("Stack".to_owned());
        let mut modules = [("aws_cdk", from_cdk), (package, from_package), ("constructs", ["Construct".into()].into())];
        modules.sort();
        for (module, names) in modules.into_iter().filter(|(_, names)| !names.is_empty()) {
            let (start, names) = (format!("from {module} import "), Vec::from_iter(names));
            let line = start.clone() + &names.join(", ");
            if line.len() <= Self::STYLE.family.line_width() {
                page.line(0, line);
            } else {
                page.line(0, Code::call(&start, names.into_iter().map(Code::from)));
            }
        }
        page.blank_line();
        page.blank_line();
    }

    fn stack(page: &mut Page, class: &str, script: Script<'_>) -> Vec<Note> {
        page.line(0, format!("class {class}(Stack):"));
        page.line(1, "def __init__(self, scope: Construct, construct_id: str, **kwargs: Any) -> None:");
        page.line(2, "super().__init__(scope, construct_id, **kwargs)");
        script.write(page, 2, "")
    }
}

fn instance(class: &str, id: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
    Code::call(class, ["self".into(), Python::literal(id)].into_iter().chain(arguments))
}

fn keywords(props: Props) -> impl Iterator<Item = Code> {
    props.into_iter().map(|(name, value)| value.after(idents::snake(&name).text + "="))
}
