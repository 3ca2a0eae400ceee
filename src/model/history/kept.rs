//! What a compatible release keeps from an earlier one. The model and the spec share these rules.

use crate::base::text::quoted;
use crate::ir::loss::{Loss, LossKind};
use crate::model::Update;
use crate::model::pairing::ROOT;

/// A name, type or member that is published only because an earlier release had it.
pub(crate) struct Kept {
    pub kind: &'static LossKind,
    /// Such as `Lamp` for a property, `Room.Lamp` for a field, or `Colour` for a value of that enum.
    pub subject: String,
    /// Where today's schema has the subject or, if it was removed, the type that held it.
    pub pointer: String,
    pub message: String,
}

impl Kept {
    /// `what` continues a sentence that starts with the subject.
    pub fn new(kind: &'static LossKind, subject: &str, pointer: &str, what: &str) -> Self {
        let message = format!("{} {what}", quoted(subject));
        Self { kind, subject: subject.to_owned(), pointer: pointer.to_owned(), message }
    }

    pub fn loss(&self, type_name: &str) -> Loss {
        Loss::of_type(type_name, self.pointer.clone(), self.kind, self.message.clone())
    }
}

/// The update behaviour to publish for a field that stands for several of today's fields.
pub(crate) fn agreed_update(updates: impl Iterator<Item = Update>, earlier: Update, has_handlers: bool) -> Update {
    match updates.reduce(|one, other| if one == other { one } else { Update::Conditional }) {
        // A schema without handlers lists few of the properties that replace the resource, so the earlier release's
        // value is kept.
        Some(Update::Mutable) if !has_handlers => earlier,
        agreed => agreed.unwrap_or(earlier),
    }
}

/// "Lamp" for a top-level property, and "Room.Lamp" for a field of the type `Room`.
pub(crate) fn subject(owner: &str, key: &str) -> String {
    if owner == ROOT { key.to_owned() } else { format!("{owner}.{key}") }
}
