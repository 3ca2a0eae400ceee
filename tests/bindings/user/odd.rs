//! The bindings of the schemas in `oddities.rs`.

use cfn_resources::aws::cloudformation::{CfnCustomResource, CfnStack};
use cfn_resources::odd::test::names::{self, CfnNames, MarksItems};
use cfn_resources::odd::test::shapes::{CfnShapes, Index, Lists, Nested, Tagged, Tree};
use cfn_resources::odd::test::{CfnDemanding, CfnDoubling, doubling};
use cfn_resources::prelude::*;
use cfn_resources::{ResourceType, lib_, std_};

use crate::{read, written};

#[test]
fn renamed_things_keep_their_spelling_in_a_template() {
    let uses = names::Uses::builder().use0(names::Option_::builder().text("a").build()).build();
    let names = CfnNames::builder().type_("a").self_("b")._3d_view("c").build_("d").foo_bar("e").uses(uses);
    let marks = [MarksItems::Plus, MarksItems::Empty, MarksItems::a_1, MarksItems::_1st, MarksItems::Unlisted_];
    let expected = json!({
        "Type": "a", "Self": "b", "3dView": "c", "Build": "d", "foo_bar": "e",
        "Uses": { "Use0": { "Text": "a" } },
        "Marks": ["+", "", "a-1", "1st", "Unlisted"],
    });
    assert_eq!(written::<CfnNames>(names.marks(marks).build()), expected);
    assert_eq!(lib_::type_::Cfn3D::TYPE_NAME, "Lib::Type::3D");
    assert_eq!(std_::_1::self_::CfnSelf::TYPE_NAME, "Std::1::Self");
    assert_eq!(cfn_resources::rustfmt_::skip::CfnIt::TYPE_NAME, "Rustfmt::Skip::It");
}

#[test]
fn rival_keys_each_have_a_field() -> Result<(), Error> {
    let properties = json!({ "FooBar": "a", "fooBar": "b", "foo_bar": "c", "": "d", "Größe": "e", "a\"b\n": "f" });
    for properties in [properties, json!({ "Ref": "a property, and no function" })] {
        let stack = read("Odd::Test::Names", properties.clone())?;
        assert_eq!(written::<CfnNames>(stack.get::<CfnNames>("Subject")?.clone()), properties);
    }
    Ok(())
}

#[test]
fn attributes_with_and_without_a_dot_differ() -> Result<(), Error> {
    let names = Template::new().add("N", CfnNames::default())?;
    assert_eq!(written::<String>(names.attr_dock__gate()), json!({ "Fn::GetAtt": ["N", "Dock.Gate"] }));
    assert_eq!(written::<i64>(names.attr_dock_gate()), json!({ "Fn::GetAtt": ["N", "DockGate"] }));
    Ok(())
}

#[test]
fn collections_nest_and_hold_themselves() {
    let shapes = CfnShapes::builder()
        .tree([[Tree::default()]])
        .index([("a", Index::default())])
        .nested(list!["a", ["b"]])
        .twins(["a"])
        .grid([[[("a", [1])]]]);
    let expected = json!({
        "Tree": [[[]]], "Index": { "a": {} }, "Nested": ["a", ["b"]], "Twins": ["a"], "Grid": [[{ "a": [1] }]],
    });
    let shapes = shapes.build();
    assert!(matches!(shapes.nested.literal(), Some(Nested::List(_))));
    assert_eq!(Value::from_json(&expected), Ok(Value::Literal(shapes.clone())));
    assert_eq!(written::<CfnShapes>(shapes), expected);
}

#[test]
fn overlapping_alternatives_are_told_apart() {
    let lists = |json| Value::<Lists>::from_json(&json).unwrap();
    assert!(matches!(lists(json!([1])), Value::Literal(Lists::StringList(_))));
    assert!(matches!(lists(json!([{ "Text": "a" }])), Value::Literal(Lists::TextList(_))));

    // Each level is tried as `Round` first, which fails only after its inside has been read.
    let nest = |core| (0..60).fold(core, |inner, _| json!({ "Inner": inner, "Kind": "square" }));
    let deep = Value::<Tagged>::from_json(&nest(json!({}))).unwrap();
    assert!(matches!(deep, Value::Literal(Tagged::Square(_))));
    assert_eq!(deep.to_json(), nest(json!({})));
    assert_eq!(Value::<Tagged>::from_json(&nest(json!([]))).unwrap_err().pointer(), "/Inner".repeat(60));
}

#[test]
fn doubling_definitions_stay_small() {
    let top = doubling::D0::builder().left(doubling::D1::default()).build();
    assert_eq!(written::<CfnDoubling>(CfnDoubling::builder().top(top).build()), json!({ "Top": { "Left": {} } }));
    assert!(size_of::<CfnDoubling>() < 64 * 1024);
}

#[test]
fn required_properties_past_the_limit_are_arguments() {
    let builder = CfnDemanding::builder("a", "b");
    assert_eq!(size_of_val(&builder), size_of::<CfnDemanding>());
}

#[test]
fn the_errata_apply() -> Result<(), Error> {
    let mut stack = Template::new();
    let nested = stack.add("Nested", CfnStack::default())?;
    let custom = CfnCustomResource::builder().service_token(nested.attr_outputs("Token")).other_property("Size", 3);
    let custom = stack.add("Seed", custom.build().named("Seed"))?;
    assert_eq!(json!(custom.attr("Any")), json!({ "Fn::GetAtt": ["Seed", "Any"] }));
    let properties = json!({ "ServiceToken": { "Fn::GetAtt": ["Nested", "Outputs.Token"] }, "Size": 3 });
    assert_eq!(json!(stack)["Resources"]["Seed"], json!({ "Type": "Custom::Seed", "Properties": properties }));

    let again = Template::from_json(&stack.to_json())?;
    assert_eq!(again.get::<CfnCustomResource>("Seed")?, stack.get(&custom)?);
    assert!(read("Custom::Seed", json!({ "Size": 3 })).is_err());
    Ok(())
}
