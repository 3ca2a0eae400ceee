//! What a type's schema says about changing each value: whether that replaces the resource, and which spellings of the
//! value mean the same.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::facts;
use super::report::Replacement;
use crate::base::diagnostic::Result;
use crate::base::pointer;
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::view::{Scalar, Shape, TypeId, View};
use crate::ir::{Role, TypeSource};
use crate::template::evaluation::{Form, Function, Term};
use crate::template::grammar::MODULE_SUFFIX;
use crate::template::{UNKNOWN_TEXT, expansions, schema_name};

/// The rules of each type, worked out when a resource of that type first changes.
pub(super) struct RuleBook<'r> {
    source: &'r dyn TypeSource,
    region: Option<&'r str>,
    known: RefCell<HashMap<String, Rc<TypeRules<'r>>>>,
}

pub(super) struct TypeRules<'r> {
    type_name: String,
    view: Option<View<'r>>,
    /// The steps of each pointer to a property that does or may replace the resource. The view's marks would not do,
    /// because they leave out pointers into free-form objects.
    pointers: Vec<(Vec<String>, Replacement)>,
    /// What a change does where no pointer leads.
    otherwise: Replacement,
    /// Why a change may replace the resource although no pointer says so.
    pub doubt: Option<String>,
}

impl<'r> RuleBook<'r> {
    pub fn new(source: &'r dyn TypeSource, region: Option<&'r str>) -> Self {
        Self { source, region, known: RefCell::default() }
    }

    pub fn of(&self, type_name: &str) -> Result<Rc<TypeRules<'r>>> {
        if let Some(rules) = self.known.borrow().get(type_name) {
            return Ok(rules.clone());
        }
        let rules = Rc::new(self.work_out(type_name)?);
        self.known.borrow_mut().insert(type_name.to_owned(), rules.clone());
        Ok(rules)
    }

    fn work_out(&self, type_name: &str) -> Result<TypeRules<'r>> {
        let schema = |name: &str| self.source.resource(name, self.region);
        let base = schema_name(type_name, Errata::builtin());
        let mut resource = if let Some(own) = schema(type_name)? { Some(own) } else { schema(base)? };
        // The schema of a transform's type says nothing about updates, but that of the type which it turns into does.
        let is_transformed = TemplateFacts::builtin().transform_of(type_name).is_some();
        let doubt = match resource {
            _ if Errata::builtin().is_open(base) => {
                Some("the provider of a custom resource decides whether to replace it".to_owned())
            }
            _ if type_name.ends_with(MODULE_SUFFIX) => Some("the resources inside a module are unknown".to_owned()),
            None => Some(format!("there is no schema for {type_name}, so any change may replace it")),
            Some(_) if is_transformed => {
                resource = expansions::becomes(type_name).map(schema).transpose()?.flatten();
                Some("no schema says what the transform makes of such a change".to_owned())
            }
            Some(_) => None,
        };
        let mut pointers = Vec::new();
        for (role, replacement) in
            [(Role::CreateOnly, Replacement::Yes), (Role::ConditionalCreateOnly, Replacement::Maybe)]
        {
            let steps = |text: &String| Vec::from_iter(pointer::segments(text).skip(1).map(String::from));
            pointers.extend(
                resource.iter().flat_map(|resource| resource.pointers(role)).map(|text| (steps(text), replacement)),
            );
        }
        pointers.retain(|(steps, _)| !steps.is_empty());
        let otherwise = match resource {
            _ if doubt.is_some() => Replacement::Maybe,
            Some(resource) if resource.is_never_updated() => Replacement::Yes,
            _ => Replacement::No,
        };
        let view = resource.map(|resource| View::new(resource, self.source.errata()));
        Ok(TypeRules { type_name: type_name.to_owned(), view, pointers, otherwise, doubt })
    }
}

impl<'r> TypeRules<'r> {
    /// The site of a resource's `Properties`.
    pub fn properties(&self) -> Site<'_> {
        let pointers = self.pointers.iter().map(|(steps, replacement)| (&steps[..], *replacement)).collect();
        let ty = self.view.as_ref().map(|view| (view, View::ROOT));
        Site { ty, replacement: self.otherwise, pointers, root: Some(self), is_unordered: false }
    }

    /// Whether the type is a transform's, and this property of it is judged as in the type that it turns into.
    fn passes_on(&self, property: &str) -> bool {
        let is_listed = || {
            facts::under(|facts| &facts.in_place, &self.type_name)
                .is_some_and(|names| names.iter().any(|name| name == property))
        };
        let becomes =
            self.view.as_ref().filter(|view| expansions::becomes(&self.type_name) == Some(&view.resource.type_name));
        becomes.is_some_and(|view| {
            !view.resource.is_never_updated() && (view.root().field(property).is_some() || is_listed())
        })
    }

    /// Whether the schema says that a change at a path below `Properties` may replace the resource.
    pub fn is_conditional(&self, path: &str) -> bool {
        let steps = Vec::from_iter(pointer::segments(path).skip(1).filter(|step| step.parse::<usize>().is_err()));
        let leads_there =
            |own: &[String]| own.iter().filter(|step| *step != "*").zip(&steps).all(|(one, other)| one == other);
        self.pointers.iter().any(|(own, replacement)| *replacement == Replacement::Maybe && leads_there(own))
    }

    /// The property whose value `Ref` returns, if that is known.
    pub fn ref_property(&self) -> Option<String> {
        self.view.as_ref()?.ref_value().property().map(str::to_owned)
    }

    /// The properties that together are the name of a resource, which no other resource of the type can have.
    pub fn name_properties(&self) -> Option<NameProperties<'_>> {
        let view = self.view.as_ref()?;
        if let Some(listed) = facts::under(|facts| &facts.names, &view.resource.type_name) {
            return Some(NameProperties { names: listed.iter().map(String::as_str).collect(), needed: 1 });
        }
        let settable = |text: &String| {
            view.root()
                .field(text.strip_prefix("/properties/")?)
                .filter(|field| !field.read_only)
                .map(|field| field.name)
        };
        let others = view.resource.additional_identifiers.iter().flatten().map(Vec::as_slice);
        let mut identifiers = [view.resource.pointers(Role::PrimaryIdentifier)]
            .into_iter()
            .chain(others)
            .filter(|pointers| !pointers.is_empty());
        let names: Vec<&str> = identifiers.find_map(|pointers| pointers.iter().map(settable).collect())?;
        Some(NameProperties { needed: names.len(), names })
    }

    /// Whether the schema says that the old resource is deleted before its replacement is created.
    pub fn deletes_first(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.resource.deletes_first())
    }
}

/// The properties that name a resource.
pub(super) struct NameProperties<'a> {
    pub names: Vec<&'a str>,
    /// How many of the first properties a template must set. The others say where the name is unique, and have
    /// defaults.
    pub needed: usize,
}

/// One place in a resource, with what the schema says about it. The default is a place that no schema describes, and
/// whose changes replace nothing.
#[derive(Clone)]
pub(super) struct Site<'a> {
    ty: Option<(&'a View<'a>, TypeId)>,
    /// What any change at this place does.
    replacement: Replacement,
    /// The remaining steps of the pointers that lead below this place.
    pointers: Vec<(&'a [String], Replacement)>,
    /// The type's rules, if this place is `Properties` itself.
    root: Option<&'a TypeRules<'a>>,
    /// Whether the order of a list's items means nothing here.
    pub is_unordered: bool,
}

impl Default for Site<'_> {
    fn default() -> Self {
        Self { ty: None, replacement: Replacement::No, pointers: Vec::new(), root: None, is_unordered: false }
    }
}

impl<'a> Site<'a> {
    fn shape(&self) -> Option<&'a Shape<'a>> {
        self.ty.map(|(view, ty)| view.shape(view.merged(ty)))
    }

    /// The shape, or each alternative of a union that cannot be merged.
    fn shapes(&self) -> Vec<&'a Shape<'a>> {
        match (self.ty, self.shape()) {
            (Some((view, _)), Some(Shape::Union(union))) => {
                union.alternatives.iter().map(|&ty| view.shape(view.merged(ty))).collect()
            }
            (_, shape) => Vec::from_iter(shape),
        }
    }

    pub fn field(&self, name: &str) -> Self {
        let shapes = self.shapes();
        let field =
            shapes.iter().find_map(|shape| if let Shape::Record(record) = shape { record.field(name) } else { None });
        let mapped = shapes.iter().find_map(|shape| if let Shape::Map(map) = shape { map.value } else { None });
        let mut site = self.below(field.map(|field| field.ty).or(mapped), |steps| match steps {
            [step, rest @ ..] if step == name || step == "*" => Some(rest),
            // A pointer may cross a map without a step for its keys.
            _ => mapped.map(|_| steps),
        });
        let mut declarations = field.iter().flat_map(|field| &field.declarations);
        site.is_unordered |= declarations.any(|node| !node.keeps_order());
        if self.root.is_some_and(|rules| rules.passes_on(name)) {
            let own = self.pointers.iter().filter(|(steps, _)| *steps == [name]).map(|(_, replacement)| *replacement);
            site.replacement = own.max().unwrap_or(Replacement::No);
        }
        // A macro or a loop may turn such a key into any other.
        if name == "Fn::Transform" || name.contains(UNKNOWN_TEXT) {
            site.replacement = site.replacement.max(self.gravest_below().min(Replacement::Maybe));
        }
        site
    }

    pub fn item(&self) -> Self {
        let item =
            self.shapes().iter().find_map(|shape| if let Shape::List(list) = shape { Some(list.item) } else { None });
        // Real pointers cross a list with or without `*`.
        self.below(item, |steps| Some(if steps[0] == "*" { &steps[1..] } else { steps }))
    }

    /// The site one level down. `follow` gives what is left of a pointer's steps there, if the pointer leads there.
    fn below(&self, ty: Option<TypeId>, follow: impl Fn(&'a [String]) -> Option<&'a [String]>) -> Self {
        let followed = self.pointers.iter().filter_map(|(steps, replacement)| Some((follow(steps)?, *replacement)));
        let (arrived, pointers): (Vec<_>, Vec<_>) = followed.partition(|(steps, _)| steps.is_empty());
        let replacement = arrived.iter().map(|(_, replacement)| *replacement).fold(self.replacement, Ord::max);
        let ty = self.ty.zip(ty).map(|((view, _), ty)| (view, ty));
        let mut nodes =
            ty.iter().flat_map(|(view, ty)| [view.resolve(*ty), view.merged(*ty)].map(|ty| &view[ty].nodes)).flatten();
        let is_unordered = nodes.any(|node| !node.keeps_order());
        Self { ty, replacement, pointers, root: None, is_unordered }
    }

    fn gravest_below(&self) -> Replacement {
        self.pointers.iter().map(|(_, replacement)| *replacement).max().unwrap_or(Replacement::No)
    }

    /// What it does to the resource if a whole value appears at this place, or disappears from it.
    pub fn replacement_for(&self, value: &Term) -> Replacement {
        let within = match value.form() {
            _ if self.pointers.is_empty() => None,
            Form::Object(entries) => entries.iter().map(|(key, value)| self.field(key).replacement_for(value)).max(),
            Form::List(items) => items.iter().map(|item| self.item().replacement_for(item)).max(),
            Form::Absent => return Replacement::No,
            Form::Scalar(_) => None,
            Form::Call(Function::If, arguments) if let [_, yes, no] = &arguments[..] => {
                let [yes, no] = [yes, no].map(|branch| self.replacement_for(branch));
                return if yes == no { yes } else { Replacement::Maybe };
            }
            _ => Some(self.gravest_below().min(Replacement::Maybe)),
        };
        if value.is_absent() { Replacement::No } else { self.replacement.max(within.unwrap_or(Replacement::No)) }
    }

    /// Whether a change at or below this place can replace the resource.
    pub fn can_replace(&self) -> bool {
        self.replacement.max(self.gravest_below()) != Replacement::No
    }

    /// The one spelling of a scalar's meaning here: `5` for `"5.0"` where a number is expected, and an object for its
    /// JSON text where an object is.
    pub fn canonical_scalar(&self, value: &Term) -> Option<Term> {
        let Form::Scalar(scalar) = value.form() else { return None };
        let kind = match self.shape()? {
            Shape::Scalar(kind) => *kind,
            Shape::Enum(listed) => listed.scalar,
            _ => return self.as_object(value),
        };
        let text = match kind {
            Scalar::String => return None,
            Scalar::Boolean => scalar.boolean()?.to_string(),
            Scalar::Integer | Scalar::Long | Scalar::Number => {
                scalar.integer().map(|integer| integer.to_string()).or_else(|| Some(scalar.number()?.to_string()))?
            }
        };
        Some(Term::string(&text))
    }

    /// The object that a JSON text stands for, if the schema takes an object here. A secret is not taken apart, because
    /// its keys would be shown.
    pub fn as_object(&self, value: &Term) -> Option<Term> {
        let takes_object = || self.shapes().iter().any(|shape| matches!(shape, Shape::Map(_) | Shape::Record(_)));
        match value.form() {
            Form::Call(Function::ToJsonString, arguments) if takes_object() => arguments.first().cloned(),
            Form::Scalar(scalar)
                if scalar.text.trim_start().starts_with('{') && !value.holds_secret() && takes_object() =>
            {
                Term::from_json_text(&scalar.text)
            }
            _ => None,
        }
    }
}
