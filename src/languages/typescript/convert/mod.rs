//! TypeScript's spelling of a converted stack. [`cdk::convert`] decides what the stack consists of.

use std::collections::BTreeSet;

use super::literals::{in_backticks, key, quoted};
use super::{TypeScript, manifest};
use crate::base::diagnostic::Result;
use crate::convert::Bindings;
use crate::convert::layout::{Code, Family, Page, Style};
use crate::convert::plan::{Call, Expr, Gap, Note, Plan, Record, Sort};
use crate::convert::script::Script;
use crate::languages::cdk;
use crate::languages::cdk::convert::{Imports, Printer, Props, Syntax, UsedType};
use crate::languages::source::has_lines;

/// The names that a variable cannot have: the reserved words of JavaScript and Node, and the constructor's parameters.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "exports", "extends", "false", "finally", "for", "function", "id", "if",
    "implements", "import", "in", "instanceof", "interface", "let", "module", "new", "null", "package", "private",
    "props", "protected", "public", "require", "return", "scope", "static", "super", "switch", "this", "throw", "true",
    "try", "typeof", "undefined", "var", "void", "while", "with", "yield",
];

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    manifest::check_name(bindings.name, false)?;
    Ok(cdk::convert::print(&TypeScript, plan, file_name, bindings, bindings.name))
}

impl Syntax for TypeScript {
    const STYLE: &'static Style =
        &Style { indent: 2, longest_run: usize::MAX, opens_after_arguments: true, family: Family::Braces };
    const INSTALL: &'static str = "npm install";
    const USAGE: &'static str =
        "  const synthesizer = new DefaultStackSynthesizer({ generateBootstrapVersionRule: false });
  new CLASS(app, \"Stack\", { stackName: \"NAME\", synthesizer });";
    const ASSETS_MODULE: &'static str = "aws-cdk-lib/aws-s3-assets";

    const THIS: &'static str = "this";
    const NEW: &'static str = "new ";
    const BOOLEANS: [&'static str; 2] = ["false", "true"];
    const NULL: &'static str = "null";

    const DROPS_NULLS: bool = false;
    const TAKES_TOKEN_AS_PROPERTIES: bool = true;
    const VERBATIM_NOTE: Option<&'static str> = None;

    fn variable(words: &str) -> String {
        cdk::convert::camel(words)
    }

    fn is_variable_name(name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !RESERVED.contains(&name)
    }

    fn literal(content: &str) -> Code {
        let has_quotes = content.contains('"') && !content.contains(['`', '$']);
        match has_lines(content) {
            false if !has_quotes => quoted(content).into(),
            has_lines => format!("`{}`", in_backticks(content, has_lines)).into(),
        }
    }

    fn object<'k>(members: impl IntoIterator<Item = (&'k str, Code)>) -> Code {
        let members = members.into_iter().map(|(name, value)| match name {
            // Without brackets, this key would set the object's prototype.
            "__proto__" => value.after("[\"__proto__\"]: "),
            _ => value.after(format!("{}: ", key(name))),
        });
        Code::group("{", members, '}')
    }

    fn construct(class: &str, id: &str, props: Props) -> Code {
        instance(class, id, [object_of(props).spread()])
    }

    fn structure(_: &mut Printer<'_, Self>, _: &str, props: Props) -> Code {
        object_of(props)
    }

    fn resource(printer: &mut Printer<'_, Self>, id: &str, properties: &Record<'_>, type_name: Option<&str>) -> Code {
        let has_props = !properties.members.is_empty() || type_name.is_some();
        let props = has_props.then(|| Self::record(printer, properties).spread());
        instance(&printer.class().path, id, props.into_iter().chain(type_name.map(Self::literal)))
    }

    fn record(printer: &mut Printer<'_, Self>, record: &Record<'_>) -> Code {
        let interface = printer.class().plan.interface(record.name).expect("the model has a record");
        Self::object(record.members.iter().map(|member| {
            let name = member.version.and_then(|_| interface.prop(member.key)).map_or(member.key, |prop| &prop.name);
            match &member.value {
                // Where props exclude each other, the types count any string as given. `AWS::NoValue` must be an
                // `IResolvable` to count as absent.
                Expr::Call(call, _) if matches!(**call, Call::Pseudo("NoValue")) && !interface.choices.is_empty() => {
                    (name, Code::call(&printer.cdk("Token.asAny"), [printer.cdk("Aws.NO_VALUE").into()]))
                }
                value => (name, printer.field(value)),
            }
        }))
    }

    fn loose_record(printer: &mut Printer<'_, Self>, record: &Record<'_>) -> Code {
        let UsedType { plan, path } = printer.class();
        Self::record(printer, record).before(format!(" satisfies {path}.{}", plan.items[record.name].name))
    }

    fn interpolation(printer: &mut Printer<'_, Self>, gaps: &[Gap<'_>], last: &str) -> Code {
        let has_lines = has_lines(last) || gaps.iter().any(|gap| gap.before.contains('\n'));
        let mut code = format!("{}`", printer.own("sub"));
        for gap in gaps {
            // `sub` takes no array as a variable.
            let value = match printer.call(&gap.call, Sort::Text) {
                (list, Sort::Texts) => Code::call(&printer.cdk("Token.asAny"), [list]),
                (scalar, _) => scalar,
            };
            code.extend([&in_backticks(&gap.before, has_lines), "${", &value.into_line(), "}"]);
        }
        (code + &in_backticks(last, has_lines) + "`").into()
    }

    fn imports(page: &mut Page, Imports { mut from_cdk, from_package, services }: Imports, package: &str) {
        let import = |names: BTreeSet<String>, from: &str| {
            let mut names = Vec::from_iter(names);
            names.sort_by_key(|name| name.trim_start_matches("type ").to_ascii_lowercase());
            Code::group("import {", names.into_iter().map(Code::from), '}').before(format!(" from {};", quoted(from)))
        };
        from_cdk.extend(["Stack", "type StackProps"].map(str::to_owned));
        page.line(0, import(from_cdk, "aws-cdk-lib/core"));
        if !from_package.is_empty() {
            page.line(0, import(from_package, package));
        }
        for (namespace, subpath) in services {
            page.line(0, format!("import * as {namespace} from {};", quoted(&format!("{package}/{subpath}"))));
        }
        page.line(0, "import type { Construct } from \"constructs\";");
        page.blank_line();
    }

    fn stack(page: &mut Page, class: &str, script: Script<'_>) -> Vec<Note> {
        page.line(0, format!("export class {class} extends Stack {{"));
        page.line(1, "constructor(scope: Construct, id: string, props?: StackProps) {");
        page.line(2, "super(scope, id, props);");
        let notes = script.write(page, 2, "const");
        page.line(1, "}");
        page.line(0, "}");
        notes
    }
}

fn instance(class: &str, id: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
    Code::call(&format!("new {class}"), ["this".into(), TypeScript::literal(id)].into_iter().chain(arguments))
}

fn object_of(props: Props) -> Code {
    let (names, values): (Vec<_>, Vec<_>) = props.into_iter().unzip();
    TypeScript::object(names.iter().map(String::as_str).zip(values))
}
