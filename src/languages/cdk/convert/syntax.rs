//! What a language of the CDK tells the shared printer.

use super::{Imports, Printer};
use crate::convert::layout::{Code, Page, Style};
use crate::convert::plan::{Gap, Note, Record};
use crate::convert::script::Script;
use crate::languages::cdk::Dialect;

/// The props of one of the CDK's own constructs or structs, by their names in TypeScript.
pub(in crate::languages) type Props = Vec<(String, Code)>;

/// How a language spells a stack.
pub(in crate::languages) trait Syntax: Dialect {
    const STYLE: &'static Style;
    /// For the header: the command that installs a folder, and the lines that create the stack `CLASS`.
    const INSTALL: &'static str;
    const USAGE: &'static str;
    /// The module that has the CDK's `Asset`.
    const ASSETS_MODULE: &'static str;

    /// The stack, inside its constructor.
    const THIS: &'static str;
    /// What stands before a class to create an instance.
    const NEW: &'static str;
    /// False, and then true.
    const BOOLEANS: [&'static str; 2];
    const NULL: &'static str;

    /// Whether a null is lost on its way to the CDK, unless it is wrapped in `raw`.
    const DROPS_NULLS: bool;
    /// Whether `CfnResource` takes a token in place of all its properties. If not, an override sets the token.
    const TAKES_TOKEN_AS_PROPERTIES: bool;
    /// The note for a text that goes through `verbatim`, if that function changes the template.
    const VERBATIM_NOTE: Option<&'static str>;

    /// Joins any words into the name of a variable.
    fn variable(words: &str) -> String;

    /// Whether a variable can have this name, as far as the language and the stack's constructor are concerned.
    fn is_variable_name(name: &str) -> bool;

    /// A string literal for any text. A text of several lines keeps its line breaks.
    fn literal(content: &str) -> Code;

    /// An untyped object with any keys.
    fn object<'k>(members: impl IntoIterator<Item = (&'k str, Code)>) -> Code;

    /// An instance of one of the CDK's own constructs.
    fn construct(class: &str, id: &str, props: Props) -> Code;

    /// A value of one of the CDK's own structs, such as `CfnRuleAssertion`.
    fn structure(printer: &mut Printer<'_, Self>, name: &str, props: Props) -> Code;

    /// An instance of the printer's current class. `type_name` is given if the class serves several types.
    fn resource(printer: &mut Printer<'_, Self>, id: &str, properties: &Record<'_>, type_name: Option<&str>) -> Code;

    /// A record of the printer's current class.
    fn record(printer: &mut Printer<'_, Self>, record: &Record<'_>) -> Code;

    /// A record for a parameter that takes any type, written so that a type checker still checks the record.
    fn loose_record(printer: &mut Printer<'_, Self>, record: &Record<'_>) -> Code {
        Self::record(printer, record)
    }

    /// A condition's variable as the operand of another condition.
    fn condition(_printer: &mut Printer<'_, Self>, variable: String) -> Code {
        variable.into()
    }

    /// A call of the package's `sub`. `last` is the text after the last gap.
    fn interpolation(printer: &mut Printer<'_, Self>, gaps: &[Gap<'_>], last: &str) -> Code;

    /// Writes the imports, with those that the stack's class itself needs.
    fn imports(page: &mut Page, imports: Imports, package: &str);

    /// Writes the stack's class around its statements, and returns their notes.
    fn stack(page: &mut Page, class: &str, script: Script<'_>) -> Vec<Note>;
}
