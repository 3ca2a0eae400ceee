//! Sets the flags of fields, such as `read_only`, from the schema's pointer lists, such as `readOnlyProperties`. A
//! pointer names a property path, and several paths may lead to the same record. [`Flags::agree`] then combines the
//! flags of those paths.

use foldhash::{HashMap, HashSet};

use super::{Marks, Shape, TypeId, Update, View};
use crate::ir::Role;

/// A type, with the state of the path that reached it. Paths that no pointer describes have only a few possible states,
/// so the walk takes linear time.
#[derive(Clone, Copy)]
struct PathToType<'v, 'r> {
    ty: TypeId,
    marks: Option<&'v Marks<'r>>,
    update: Update,
    /// Whether the path runs through a read-only property.
    is_output: bool,
}

#[derive(Clone, Copy)]
struct Flags {
    is_output: bool,
    update: Update,
    update_varies: bool,
    read_only: bool,
    is_listed_read_only: bool,
    write_only: bool,
    deprecated: bool,
}

impl Flags {
    /// Combines the flags of two paths. If templates can set one path and only read the other, the flags of the
    /// settable path win.
    fn agree(self, other: Self) -> Self {
        if self.is_output != other.is_output {
            return if self.is_output { other } else { self };
        }
        Self {
            is_output: self.is_output,
            update: if self.update == other.update { self.update } else { Update::Conditional },
            update_varies: self.update_varies || self.update != other.update,
            read_only: self.read_only && other.read_only,
            is_listed_read_only: self.is_listed_read_only && other.is_listed_read_only,
            write_only: self.write_only && other.write_only,
            deprecated: self.deprecated && other.deprecated,
        }
    }
}

pub(super) fn flag_fields(view: &mut View<'_>) {
    for (id, flags) in gather(view) {
        if let Shape::Record(record) = &mut view.types[id.0].shape {
            for (field, flags) in record.fields.iter_mut().zip(flags) {
                (field.update, field.update_varies, field.read_only) =
                    (flags.update, flags.update_varies, flags.read_only);
                (field.write_only, field.deprecated) = (flags.write_only, flags.deprecated);
                // An input that is also listed as read-only is never required, because the service fills it in if the
                // template does not.
                field.required &= flags.read_only || !flags.is_listed_read_only;
            }
        }
    }
}

fn gather(view: &View<'_>) -> HashMap<TypeId, Vec<Flags>> {
    let update = if view.resource.is_never_updated() { Update::Immutable } else { Update::Mutable };
    let mut pending = vec![PathToType { ty: View::ROOT, marks: Some(&view.marks), update, is_output: false }];
    let mut seen = HashSet::default();
    let mut by_record = HashMap::<TypeId, Vec<Flags>>::default();
    while let Some(arrival) = pending.pop() {
        let ty = view.resolve(arrival.ty);
        let shape = &view[ty].shape;
        if matches!(shape, Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_))
            || !seen.insert((ty, arrival.marks.map(std::ptr::from_ref), arrival.update, arrival.is_output))
        {
            continue;
        }
        let Shape::Record(record) = shape else {
            shape.for_each_part(|ty| pending.push(PathToType { ty, ..arrival }));
            continue;
        };
        let agreed = by_record.entry(ty).or_insert_with(|| Vec::with_capacity(record.fields.len()));
        for (index, field) in record.fields.iter().enumerate() {
            let marks = arrival.marks.and_then(|marks| marks.field(field.name));
            let has = |role| marks.is_some_and(|marks| marks.has(role));
            let flags = Flags {
                is_output: arrival.is_output,
                update: marks.map_or(arrival.update, |marks| marks.update().max(arrival.update)),
                update_varies: false,
                read_only: has(Role::ReadOnly),
                is_listed_read_only: marks.is_some_and(Marks::is_listed_read_only),
                write_only: has(Role::WriteOnly),
                deprecated: has(Role::Deprecated),
            };
            match agreed.get_mut(index) {
                Some(earlier) => *earlier = earlier.agree(flags),
                None => agreed.push(flags),
            }
            let is_output = arrival.is_output || flags.read_only;
            pending.push(PathToType { ty: field.ty, marks, update: flags.update, is_output });
        }
        let rest = record.rest.as_ref().and_then(|rest| rest.value);
        pending.extend(rest.map(|ty| PathToType { ty, marks: None, ..arrival }));
    }
    by_record
}
