//! A parsed template file, and the steps from there to its findings.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::check::{self, Schemas, TypeLookup};
use super::document::{self, Document, Entry, LoopItems, Value};
use super::finding::{Fault, Finding};
use super::grammar::MODULE_SUFFIX;
use super::parameter_values::ParameterValues;
use super::place::Span;
use super::search::recognize;
use super::{codes, distinct, expansions, limits, secrets};
use crate::base::diagnostic::{Diagnostic, Position};
use crate::base::{pointer, text};
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::pattern::Patterns;

/// The size of the largest template that CloudFormation accepts.
const QUOTA_BYTES: usize = 1_000_000;

/// A template file: its parsed document, or the reason why it could not be parsed.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub name: String,
    /// The file's text, with every line ending changed to `\n`.
    pub text: String,
    document: Result<Document, Fault>,
}

impl Parsed {
    pub fn new(name: String, text: Result<String, Diagnostic>) -> Self {
        let text = match text {
            Ok(text) => text.replace("\r\n", "\n").replace('\r', "\n"),

            Err(Diagnostic { position, message, hint, .. }) => {
                let at = position.map_or(Span::START, |Position { line, column }| Span::new(line, column, 1));
                let fault = Fault::error(codes::UNREADABLE_TEMPLATE, at.into(), format!("the file {message}"));
                return Self { name, text: String::new(), document: Err(fault.hint(hint)) };
            }
        };
        Self {
            document: Document::parse(&name, &text).map_err(|fault| secrets::without_default(fault, &text)),
            name,
            text,
        }
    }

    /// Fails with the position and the cause if the file could not be read or parsed.
    pub fn readable(&self) -> Result<(), Diagnostic> {
        self.document.as_ref().map(drop).map_err(|fault| self.diagnostic(fault.place.span, &fault.message))
    }

    /// The template without its loops or `Globals` expanded, and a warning for each duplicate key.
    pub fn as_written(&self) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
        self.readable()?;
        let root = document::read(&self.name, &self.text, &mut Vec::new());
        let mut root = root.map_err(|fault| self.diagnostic(fault.place.span, fault.message))?;
        if !root.is_object() {
            return Err(self.diagnostic(root.place.span, "expected a template, which is an object with `Resources`"));
        }
        let mut dropped = Vec::new();
        document::keep_last_values(&mut root, &mut dropped);
        let warning = |entry: &Entry| {
            let message = format!("{} is given again below, and only that value is kept", text::quoted(&entry.key));
            self.diagnostic(entry.key_span, message)
        };
        Ok((root, dropped.iter().take(limits::FINDINGS).map(warning).collect()))
    }

    /// The template with `Globals` expanded, and with its loops expanded as far as no deployment is needed.
    pub fn root(&self) -> Option<&Value> {
        self.document.as_ref().ok().map(|document| &document.root)
    }

    /// Like [`root`](Self::root), with each loop run over the items that it has in one deployment.
    pub fn root_for_deployment(&self, loop_items: LoopItems<'_>) -> Result<Cow<'_, Value>, Diagnostic> {
        let unreadable = |fault: &Fault| self.diagnostic(fault.place.span, &fault.message);
        let document = self.document.as_ref().map_err(unreadable)?;
        if document.first_loop.is_none() {
            return Ok(Cow::Borrowed(&document.root));
        }
        let expanded = Document::parse_for_deployment(&self.name, &self.text, loop_items);
        Ok(Cow::Owned(expanded.map_err(|fault| unreadable(&fault))?.root))
    }

    /// The text from which findings show their lines. The values of `NoEcho` parameters are masked in it.
    pub fn shown_text(&self) -> Cow<'_, str> {
        secrets::masked_text(&self.text, self.root())
    }

    pub fn diagnostic(&self, at: Span, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::in_file(&self.name, message).at(at.line as usize, at.column as usize)
    }

    /// Whether a file that was found by searching a folder is meant to be a template.
    pub fn is_template(&self) -> bool {
        match &self.document {
            Ok(document) => recognize::is_template(&document.root),
            Err(_) if self.text.is_empty() => super::search::may_hold_template(self.name.as_ref()),
            Err(_) => recognize::is_broken_template(&self.name, &self.text),
        }
    }

    /// The resource's type, if a finding says that this type or one of its properties is unknown.
    pub fn type_with_unknown_name(&self, finding: &Finding) -> Option<&str> {
        let path = Vec::from_iter(pointer::segments(&finding.pointer).take(3));
        let [section, logical_id, key] = &path[..] else { return None };
        let is_unknown = finding.code == codes::UNKNOWN_TYPE.code
            || (finding.code == codes::UNKNOWN_PROPERTY.code && key == "Properties");
        self.document.as_ref().ok().filter(|_| is_unknown)?.root.get(section)?.get(logical_id)?.type_name()
    }

    fn type_names(&self) -> impl Iterator<Item = &str> {
        let resources = self.document.iter().flat_map(|document| document.root.section("Resources"));
        resources.filter_map(|resource| resource.value.type_name())
    }

    /// The resource types whose schemas must be loaded to check this template. Modules and SAM's types are left out,
    /// because a download of the registry does not have them.
    pub fn schema_names(&self) -> impl Iterator<Item = &str> {
        let facts = TemplateFacts::builtin();
        let own = self.type_names().filter(|name| !name.ends_with(MODULE_SUFFIX));
        let own = own.filter(|name| !facts.schemaless.iter().any(|schemaless| schemaless == name));
        let own = own.filter(|name| facts.transform_of(name).is_none());
        own.map(|name| check::schema_name(name, Errata::builtin()))
    }

    /// The resource types whose schemas checking uses if they are available.
    pub fn optional_schema_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from_iter(self.type_names());
        if self.document.as_ref().is_ok_and(|document| document.root.get("Transform").is_some()) {
            let sections = self.document.iter().flat_map(|document| document.root.section("Globals"));
            let keys = Vec::from_iter(sections.map(|section| &*section.key));
            names.extend(
                expansions::globals().filter(|globals| keys.contains(&globals.key)).map(|globals| globals.type_name),
            );
            // Two rounds are needed, because SAM expands some generated resources again, such as the implicit API.
            for _ in 0..2 {
                let generated =
                    names.iter().flat_map(|name| expansions::of(name)).flat_map(|expansion| &expansion.generates);
                names.extend(Vec::from_iter(generated.filter_map(|generates| generates.type_name.as_deref())));
            }
        }
        names
    }

    /// The findings of one template, in order of position.
    pub fn check(
        &self,
        regions: &[Schemas<'_>],
        patterns: &Patterns,
        given: Option<&ParameterValues>,
        ignored: &[String],
    ) -> Vec<Finding> {
        let faults = match &self.document {
            Ok(document) => {
                let size = (self.text.len() > QUOTA_BYTES).then(|| {
                    let (size, quota) = (text::count(self.text.len(), "byte"), text::thousands(QUOTA_BYTES));
                    let message = format!("the template has {size}, and CloudFormation accepts at most {quota}");
                    Fault::warning(codes::TEMPLATE_SIZE, Span::START.into(), message)
                });
                let ignores = check::Ignores::new(document, ignored);
                let by_region = regions.iter().map(|schemas| {
                    let types = TypeLookup::new(schemas);
                    (types.named_region(), check::check(document, types, patterns, given, &ignores))
                });
                let faults = secrets::without_secrets(distinct::across_regions(by_region.collect()), document);
                size.into_iter().filter(|fault| !ignores.hide(fault)).chain(faults).collect()
            }
            // This fault cannot be ignored, or a file that was never checked would pass.
            Err(fault) => vec![fault.clone()],
        };
        let finding = |Fault { place, severity, code, message, .. }| Finding {
            file: self.name.clone(),
            pointer: self.document.as_ref().map(|document| document.pointer(place)).unwrap_or_default(),
            line: place.span.line as usize,
            column: place.span.column as usize,
            width: place.span.width as usize,
            severity,
            code: code.code,
            message,
        };
        with_odd_spaces_named(faults, &self.text).into_iter().map(finding).collect()
    }

    /// How many resources have a SAM type whose schema is missing.
    pub fn unchecked(&self, schemas: &Schemas<'_>) -> usize {
        let types = TypeLookup::new(schemas);
        self.type_names().filter(|name| types.lacks_schema(name)).count()
    }
}

/// Adds a hint to each error whose text contains an unusual space. A pasted no-break space makes a wrong key or value
/// look right.
fn with_odd_spaces_named(faults: Vec<Fault>, text: &str) -> Vec<Fault> {
    let mut spaces = BTreeSet::new();
    for (line, content) in (1..).zip(text.split('\n')) {
        let odd = (1..).zip(content.chars()).filter(|(_, character)| text::is_odd_space(*character));
        spaces.extend(odd.map(|(column, _)| (line, column)));
    }
    let name = |fault: Fault| {
        let Span { line, column, width } = fault.place.span;
        let space = spaces.range((line, column)..(line, column.saturating_add(width))).next();
        let hint = space.filter(|_| fault.is_error() && fault.code != codes::SYNTAX_ERROR);
        fault.hint(hint.map(|(_, column)| format!("column {column} contains an unusual kind of space")))
    };
    faults.into_iter().map(name).collect()
}
