//! The kind of identifier that a property takes or an attribute gives, such as a role's ARN or a subnet's id.
//!
//! A schema can state the kind in three ways: with cfn-lint's `format`, with the registry's `relationshipRef`, or with
//! a pattern that demands an ARN. If a schema is silent or ambiguous, the value has no kind, and no use of the value is
//! reported as wrong.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, Mutex};

use foldhash::HashMap;
use regex_syntax::hir::{Hir, HirKind, literal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::errata::{Errata, TemplateFacts};
use super::view::{Field, Shape, View};
use super::{Annotation, CombinatorKind, Constraint, Node, Resource, identifier_kind};
use crate::base::parallel::lock;

/// One kind of identifier. A field is `None` where the schema does not tell.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct IdentifierKind {
    /// Whether the identifier is an ARN, an id or a name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<IdentifierForm>,
    /// The type of resource that it identifies, such as `AWS::EC2::Subnet`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// The third field of an ARN, such as `iam`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
}

/// What an identifier looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum IdentifierForm {
    /// An Amazon Resource Name.
    Arn,
    /// An id that the service assigns.
    Id,
    /// A name.
    Name,
}

/// The kinds of identifier that a value may be. The list is never empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct IdentifierKinds(Vec<IdentifierKind>);

impl IdentifierKind {
    const SOME_ARN: Self = Self { form: Some(IdentifierForm::Arn), resource: None, service: None };

    fn borrowed(&self) -> identifier_kind::IdentifierKind<'_> {
        let form = match self.form {
            Some(IdentifierForm::Arn) => "ARN",
            Some(IdentifierForm::Id) => "id",
            Some(IdentifierForm::Name) => "name",
            None => "",
        };
        let (resource, service) = (self.resource.as_deref(), self.service.as_deref());
        identifier_kind::IdentifierKind(form, resource.unwrap_or_default(), service.unwrap_or_default())
    }

    fn is_arn(&self) -> bool {
        self.form == Some(IdentifierForm::Arn)
    }

    /// Reads the kind from a format such as `AWS::EC2::VPC.Id`. A list may have the plural, `AWS::EC2::VPC.Ids`.
    fn of_format(format: &str) -> Option<Self> {
        let (resource, property) = format.split_once('.').filter(|(resource, _)| resource.split("::").count() == 3)?;
        let (_, form) = split_form(property.strip_suffix('s').unwrap_or(property))?;
        static SERVICES: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
            let formats = TemplateFacts::builtin().formats.iter();
            formats
                .filter_map(|(name, pattern)| Some((&**name, IdentifierKind::of_pattern(pattern)?.service?)))
                .collect()
        });
        Some(Self { form: Some(form), resource: Some(resource.to_owned()), service: SERVICES.get(format).cloned() })
    }

    /// Reads the kind from the name of a property that identifies the type's own resources. A security group's
    /// `GroupId` does that, and a subnet's `VpcId` does not.
    fn of_property(type_name: &str, property: &str) -> Option<Self> {
        let (subject, form) = split_form(property)?;
        // A bare `Id` is an ARN for some types and a name for others.
        let form = Some(form).filter(|_| property != "Id");
        type_name.to_lowercase().ends_with(&subject).then(|| Self {
            form,
            resource: Some(type_name.into()),
            service: None,
        })
    }

    /// Returns the kind ARN if every text that the pattern accepts is an ARN or is empty.
    fn of_pattern(pattern: &str) -> Option<Self> {
        // `validate` asks once for each reference in a template, and a pattern can take milliseconds to parse. Without
        // this cache, a large template would multiply that time.
        static KNOWN: LazyLock<Mutex<HashMap<String, Option<IdentifierKind>>>> = LazyLock::new(Mutex::default);
        const MOST_KNOWN: usize = 4096;
        let pattern = Some(pattern).filter(|pattern| pattern.contains("arn") && pattern.len() < 2000)?;
        if let Some(kind) = lock(&KNOWN).get(pattern) {
            return kind.clone();
        }
        let kind = Self::parse_pattern(pattern);
        let mut known = lock(&KNOWN);
        if known.len() < MOST_KNOWN {
            known.insert(pattern.to_owned(), kind.clone());
        }
        kind
    }

    fn parse_pattern(pattern: &str) -> Option<Self> {
        // Only the start of a match matters here. Unicode classes are slow to build, so they are tried second. The
        // parser does not know Java's `\Z`.
        let mut parser = regex_syntax::ParserBuilder::new();
        let parse = |parser: &regex_syntax::ParserBuilder| parser.build().parse(pattern.trim_end_matches(r"\Z")).ok();
        let hir = parse(parser.unicode(false).utf8(false)).or_else(|| parse(parser.unicode(true)))?;
        let starts = literal::Extractor::new().limit_literal_len(4).limit_class(1).extract(&hir);
        let mut starts = starts.literals()?.iter().filter(|start| !(start.is_exact() && start.is_empty())).peekable();
        (starts.peek().is_some() && starts.all(|start| start.as_bytes() == b"arn:")).then(|| {
            let outline = outline(&hir);
            // An ARN has six fields. If the pattern shows fewer, a wildcard may cover several, and the service is
            // unknown.
            let service = outline.split(':').nth(2).filter(|_| outline.matches(':').count() >= 5);
            let service = service.filter(|service| !service.is_empty() && !service.contains('*'));
            Self { service: service.map(str::to_owned), ..Self::SOME_ARN }
        })
    }
}

/// Splits a property name into its subject and its form: `RoleArn` gives `role` and `Arn`.
fn split_form(property: &str) -> Option<(String, IdentifierForm)> {
    use IdentifierForm::{Arn, Id, Name};
    let endings = [("Arn", Arn), ("ARN", Arn), ("Id", Id), ("ID", Id), ("Name", Name)];
    endings.into_iter().find_map(|(ending, form)| Some((property.strip_suffix(ending)?.to_lowercase(), form)))
}

/// A pattern's literal text, with `*` for every other part.
fn outline(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Capture(group) => outline(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(outline).collect(),
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Class(_) | HirKind::Repetition(_) | HirKind::Alternation(_) => "*".to_owned(),
    }
}

impl IdentifierKinds {
    /// The kinds, as a list.
    pub fn kinds(&self) -> &[IdentifierKind] {
        &self.0
    }

    /// Whether a value of these kinds certainly cannot be used where one of the `other` kinds is expected.
    pub(crate) fn clash_with(&self, other: &Self) -> bool {
        identifier_kind::clash(&self.borrowed(), &other.borrowed())
    }

    pub(crate) fn borrowed(&self) -> Vec<identifier_kind::IdentifierKind<'_>> {
        self.0.iter().map(IdentifierKind::borrowed).collect()
    }

    /// The kind that a format such as `AWS::IAM::Role.Arn` names.
    pub(crate) fn of_format(format: &str) -> Option<Self> {
        Some(Self(vec![IdentifierKind::of_format(format)?]))
    }

    /// The kind of a template parameter with a type such as `List<AWS::EC2::Subnet::Id>`. For a list, this is the kind
    /// of its items.
    pub(crate) fn of_parameter(type_name: &str) -> Option<Self> {
        let (resource, property) = type_name.rsplit('<').next()?.trim_end_matches('>').rsplit_once("::")?;
        Self::of_format(&format!("{resource}.{property}"))
    }

    /// The kinds that a field accepts. For a list, these are the kinds of its items.
    pub(crate) fn taken_by(view: &View<'_>, field: &Field<'_>) -> Option<Self> {
        // If a field is declared in several branches, no single declaration has to hold, so none is read.
        let declaration = Some(&field.declarations[..]).filter(|all| all.len() == 1).unwrap_or_default();
        let item = if let Shape::List(list) = view.shape(field.ty) { Some(list.item) } else { None };
        let of_types = [Some(field.ty), item].into_iter().flatten().flat_map(|ty| view[view.resolve(ty)].nodes.iter());
        Self::of_nodes(view.resource, &declaration.iter().chain(of_types).copied().collect::<Vec<_>>())
    }

    /// The kinds that `Fn::GetAtt` or `Ref` returns when it reads a field. If the schema states none, the name of a
    /// top-level read-only property of one of Amazon's types can show the kind, as `Arn` does.
    pub(crate) fn given_by(view: &View<'_>, field: &Field<'_>) -> Option<Self> {
        Self::taken_by(view, field).or_else(|| {
            let type_name = &view.resource.type_name;
            let is_own = type_name.is_amazon() && view.root().field(field.name)?.read_only;
            let kind = match split_form(field.name).filter(|_| is_own)? {
                (_, IdentifierForm::Arn) => IdentifierKind::SOME_ARN,
                (subject, IdentifierForm::Id) if subject.eq_ignore_ascii_case(type_name.resource()) => {
                    // Some properties with such a name hold an ARN, so the form is left unknown.
                    IdentifierKind { form: None, ..IdentifierKind::of_property(type_name, field.name)? }
                }
                _ => return None,
            };
            Some(Self(vec![kind]))
        })
    }

    /// The kinds that `Ref` returns for the resource.
    pub(crate) fn given_by_ref(view: &View<'_>) -> Option<Self> {
        Self::given_by(view, view.root().field(view.ref_value().property()?)?)
    }

    /// The kinds of a value that must match all of `nodes`.
    pub(crate) fn of_nodes(resource: &Resource, nodes: &[&Node]) -> Option<Self> {
        let format = |node: &Node| {
            node.constraints.iter().find_map(|constraint| match constraint {
                Constraint::Format(format) => IdentifierKind::of_format(format),
                _ => None,
            })
        };
        let relationship = |node: &Node| {
            node.annotations.iter().find_map(|annotation| match annotation {
                Annotation::RelationshipRef(_) if Errata::builtin().has_loose_relationships(&resource.type_name) => {
                    None
                }
                Annotation::RelationshipRef(target) => {
                    let property = target["propertyPath"].as_str()?.strip_prefix("/properties/")?;
                    IdentifierKind::of_property(target["typeName"].as_str()?, property)
                }
                _ => None,
            })
        };
        let pattern = |node: &Node| {
            node.constraints.iter().find_map(|constraint| match constraint {
                Constraint::Pattern(pattern) => IdentifierKind::of_pattern(pattern),
                _ => None,
            })
        };
        let stated = |read: &dyn Fn(&Node) -> Option<IdentifierKind>| {
            let of_branches = |branches: &[Node]| {
                let is_empty_text = |branch: &&Node| branch.allowed_values().is_some_and(|values| values == [""]);
                let branches = branches.iter().filter(|branch| !is_empty_text(branch));
                branches
                    .map(|branch| read(branch).or_else(|| read(resource.follow(branch)?)))
                    .collect::<Option<Vec<_>>>()
            };
            let unions = nodes
                .iter()
                .flat_map(|node| &node.combinators)
                .filter(|combinator| combinator.kind != CombinatorKind::AllOf);
            let mut of_unions = unions.filter_map(|union| of_branches(&union.branches));
            nodes.iter().find_map(|node| Some(vec![read(node)?])).or_else(|| of_unions.find(|kinds| !kinds.is_empty()))
        };
        let (named, arns) = (stated(&format).or_else(|| stated(&relationship)), stated(&pattern));
        let Some((mut named, arns)) = named.clone().zip(arns.clone()) else { return named.or(arns).map(Self) };
        named.retain(|kind| {
            kind.is_arn() && arns.iter().any(|arn| !identifier_kind::clash(&[kind.borrowed()], &[arn.borrowed()]))
        });
        Some(Self(if named.is_empty() { arns } else { named }))
    }
}

/// Describes the kinds for a message, as in "the ARN of an `AWS::IAM::Role`".
impl fmt::Display for IdentifierKinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&identifier_kind::describe(&self.borrowed()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn kinds(name: &str, schema: &Value) -> Option<IdentifierKinds> {
        let source = json!({
            "typeName": "AWS::Post::Box",
            "properties": { name: schema },
            "readOnlyProperties": [format!("/properties/{name}")],
        });
        let resource = crate::ir::lower(source).unwrap();
        let view = View::new(&resource, Errata::none());
        IdentifierKinds::given_by(&view, view.root().field(name).unwrap())
    }

    #[test]
    fn reads_what_schemas_say() {
        let related =
            |path: &str| json!({ "relationshipRef": { "typeName": "AWS::EC2::Subnet", "propertyPath": path } });
        let key = json!([{ "format": "AWS::KMS::Key.Arn" }, { "format": "AWS::KMS::Key.Id" }, { "enum": [""] }]);
        for (name, schema, expected) in [
            ("A", json!({ "format": "AWS::EC2::VPC.Id" }), "the id of an `AWS::EC2::VPC`"),
            (
                "A",
                json!({ "type": "array", "items": related("/properties/SubnetId") }),
                "the id of an `AWS::EC2::Subnet`",
            ),
            ("A", related("/properties/VpcId"), ""),
            ("A", json!({ "anyOf": key }), "the ARN of an `AWS::KMS::Key` or the id of an `AWS::KMS::Key`"),
            ("A", json!({ "anyOf": key, "pattern": "^arn:.+\\Z" }), "the ARN of an `AWS::KMS::Key`"),
            ("A", json!({ "anyOf": [{ "format": "AWS::KMS::Key.Arn" }, { "type": "string" }] }), ""),
            ("A", json!({ "pattern": r"^arn:(aws|aws-cn):iam::\d{12}:role/.+$" }), "an ARN in the service `iam`"),
            ("A", json!({ "pattern": "^$|arn:.*:function:.*" }), "an ARN"),
            ("A", json!({ "pattern": "^(arn:aws:lambda:.*)?[a-z]+$" }), ""),
            ("A", json!({ "pattern": "^arn:.*|[0-9]+$" }), ""),
            ("A", json!({ "format": "date-time" }), ""),
            ("BoxArn", json!({}), "an ARN"),
            ("BoxId", json!({}), "the id of an `AWS::Post::Box`"),
            ("VanId", json!({}), ""),
        ] {
            assert_eq!(kinds(name, &schema).map(|found| found.to_string()).unwrap_or_default(), expected, "{schema}");
        }
    }

    #[test]
    fn kinds_clash_only_where_that_is_known() {
        let of = |text: &str| {
            let keyword = if text.starts_with("AWS") { "format" } else { "pattern" };
            kinds("A", &json!({ keyword: text })).unwrap()
        };
        for (left, right, clash) in [
            ("AWS::EC2::VPC.Id", "AWS::EC2::Subnet.Id", true),
            ("AWS::EC2::Subnet.Ids", "AWS::EC2::Subnet.Id", false),
            ("AWS::IAM::Role.Name", "^arn:", true),
            ("AWS::IAM::Role.Arn", "^arn:", false),
            ("AWS::IAM::Role.Arn", "AWS::SQS::Queue.Arn", true),
            ("AWS::SQS::Queue.Arn", r"^arn:\w+:iam::\d+:role/", true),
        ] {
            assert_eq!((of(left).clash_with(&of(right)), of(right).clash_with(&of(left))), (clash, clash), "{left}");
        }
    }
}
