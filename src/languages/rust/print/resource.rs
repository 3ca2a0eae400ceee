//! Prints what only the struct of a resource type has: its type name, its tables of facts and its attributes.

use codegen::Scope;

use super::facts;
use super::source::{deprecated, literal};
use crate::base::prose::code;
use crate::languages::docs;
use crate::languages::rust::plan::{ModulePlan, ROOT, Reads};

pub(super) fn print(scope: &mut Scope, plan: &ModulePlan<'_>) {
    let (name, attributes) = (plan.name(ROOT), &plan.attributes_name);
    scope.raw(format!("resource!({name}, {}, {attributes},\n{});", literal(plan.type_name), facts::fields(plan)));
    if let Some(prefix) = plan.resource.type_prefixes.first() {
        (scope.new_impl(name).new_fn("named").vis("pub").arg_self().arg("name", "&str").ret("cfn::Resource<Self>"))
            .doc(format!("Gives the resource a type of your own: {} followed by `name`.", code(prefix)))
            .line(format!("cfn::Resource::new([{}, name].concat(), self)", literal(prefix)));
    }

    let definition = scope.new_struct(attributes).vis("pub").tuple_field("cfn::LogicalId");
    definition.doc(format!("The attributes of a [`{name}`]. Call these methods on its [`Handle`](crate::Handle)."));
    if plan.accessors.is_empty() {
        definition.allow("dead_code");
        return;
    }
    let methods = scope.new_impl(attributes);
    for accessor in &plan.accessors {
        let result = format!("cfn::Expr<{}>", plan.spell_result(accessor.ty));
        let method = methods.new_fn(&accessor.name).vis("pub").arg_ref_self().ret(result);
        let argument = match accessor.reads {
            Reads::Attribute(name, attribute) => {
                method.doc(docs::attribute(name, attribute));
                deprecated(attribute.deprecation(), "attribute").inspect(|text| _ = method.attr(text));
                literal(name)
            }
            Reads::Prefix("") => {
                method.doc("`Fn::GetAtt` of any name.").arg("name", "&str");
                "name".to_owned()
            }
            Reads::Prefix(prefix) => {
                method.doc(format!("`Fn::GetAtt` of {} followed by `name`.", code(prefix))).arg("name", "&str");
                format!("&[{}, name].concat()", literal(prefix))
            }
        };
        method.attr("inline").line(format!("self.0.get_att({argument})"));
    }
}
