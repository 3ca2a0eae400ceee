//! Collects what a language adds to the report about one resource type: changed names and untyped values.

use crate::base::idents::Ident;
use crate::base::text::quoted;
use crate::ir::TypeName;
use crate::ir::loss::{Loss, LossKind};
use crate::model::{Gap, Type};

/// A language's codes for the losses that every language has, and the words that go into their messages.
pub(super) struct LossWording {
    pub language: &'static str,
    pub renamed: &'static LossKind,
    pub untyped: &'static LossKind,
    pub free_form: &'static LossKind,
    /// The code and the message for an enum of numbers or booleans whose values the type does not list.
    pub plain_enum: (&'static LossKind, &'static str),
    /// How the language spells the type of any value.
    pub any_value: &'static str,
    /// How the language spells the type of an object with any keys.
    pub any_object: &'static str,
}

pub(super) struct LossLog<'m> {
    pub type_name: &'m TypeName,
    pub wording: &'static LossWording,
    pub losses: Vec<Loss>,
}

impl LossLog<'_> {
    pub fn add(&mut self, pointer: &str, kind: &LossKind, message: String) {
        self.losses.push(Loss::of_type(self.type_name, pointer.to_owned(), kind, message));
    }

    /// Returns the text of the identifier that `name` was given, and records a loss if it differs by more than case.
    /// `noun` says what the name belongs to, such as "the property".
    pub fn accept(&mut self, ident: Ident, pointer: &str, noun: &str, name: &str) -> String {
        if let Some(why) = ident.renamed {
            let (name, text, language) = (quoted(name), quoted(&ident.text), self.wording.language);
            self.add(pointer, self.wording.renamed, format!("{noun} {name} is {text} in {language}: {why}"));
        }
        ident.text
    }

    /// Records a loss if the type allows more values than its schema does, or if the schema gives no type.
    pub fn add_if_loose(&mut self, ty: &Type) {
        let Some(looseness) = &ty.leaf().looseness else { return };
        let &LossWording { language, untyped, free_form, plain_enum, any_value, any_object, .. } = self.wording;
        let untyped = |cause| (untyped, format!("it is `{any_value}` in {language}: {cause}"));
        let (kind, message) = match looseness.gap {
            Gap::PlainEnum => (plain_enum.0, plain_enum.1.to_owned()),
            Gap::FreeForm => (free_form, format!("an object without described keys is `{any_object}` in {language}")),
            Gap::Untyped(why) => untyped(why.cause()),
            Gap::TooDeep => untyped("unnamed collections nest too deeply"),
        };
        self.add(&looseness.pointer, kind, message);
    }
}
