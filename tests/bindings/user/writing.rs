//! Building templates.

use std::collections::HashMap;

use cfn_resources::example::build::CfnProject;
use cfn_resources::example::container::service::{self, CfnService, PortMapping, Protocol};
use cfn_resources::example::database::cluster::{CfnCluster, Class, Engine, Port, Storage};
use cfn_resources::example::events::rule::{Pattern, Sources, Target, TargetDiscard, Unit};
use cfn_resources::example::web::CfnSiteModule;
use cfn_resources::prelude::*;

use crate::written;

fn cluster() -> CfnCluster {
    CfnCluster::builder().storage(Storage::builder().bytes(i64::MAX).build()).engine(Engine::Mysql).build()
}

#[test]
fn every_section_is_written_in_its_usual_place() -> Result<(), Error> {
    let mut stack = Template::new();
    let database = stack.add("Database", cluster().retain())?;
    stack.output("Port", database.attr_endpoint__port())?;
    let stage = stack.parameter("Stage", Parameter::string().allowed_values(["test", "live"]).default("test"))?;
    let live = stack.condition("Live", fns::equals(&stage, "live"))?;
    stack.condition("Other", fns::or(fns::not(&live), fns::and(&live, &live)))?;
    let sizes = stack.mapping("Sizes", Mapping::<i64>::new().entry("live", "Replicas", 3))?;
    stack.rule("Known", Rule::new().when(fns::equals(1, 1)).assert(fns::contains(["live"], &stage), "Be live."))?;
    stack.description("A shop.").transform("One").transform("Two").transform("One").metadata("Owner", json!("us"));
    let service = CfnService::builder().image(&database).replicas(sizes.find(&stage, "Replicas")).build();
    let service = service.depends_on(&database).depends_on("Database").condition(&live).metadata(json!({ "A": 1 }));
    let service = stack.add("Web", service.creation_policy(json!({ "B": 2 })).update_policy(json!({ "C": 3 })))?;
    stack.output("Arn", Output::new(service.attr_arn()).description("Its ARN.").export("web").condition(&live))?;

    let (stage, live) = (json!({ "Ref": "Stage" }), json!({ "Condition": "Live" }));
    let expected = json!({
        "AWSTemplateFormatVersion": "2010-09-09",
        "Description": "A shop.",
        "Transform": ["One", "Two"],
        "Metadata": { "Owner": "us" },
        "Parameters": { "Stage": { "Type": "String", "AllowedValues": ["test", "live"], "Default": "test" } },
        "Rules": { "Known": {
            "RuleCondition": { "Fn::Equals": [1, 1] },
            "Assertions": [{ "Assert": { "Fn::Contains": [["live"], stage] }, "AssertDescription": "Be live." }],
        } },
        "Mappings": { "Sizes": { "live": { "Replicas": 3 } } },
        "Conditions": {
            "Live": { "Fn::Equals": [stage, "live"] },
            "Other": { "Fn::Or": [{ "Fn::Not": [live] }, { "Fn::And": [live, live] }] },
        },
        "Resources": {
            "Database": {
                "Type": "Example::Database::Cluster",
                "DeletionPolicy": "Retain",
                "UpdateReplacePolicy": "Retain",
                "Properties": { "Engine": "mysql", "Storage": { "Bytes": 9_223_372_036_854_775_807_i64 } },
            },
            "Web": {
                "Type": "Example::Container::Service",
                "Condition": "Live",
                "DependsOn": ["Database"],
                "CreationPolicy": { "B": 2 },
                "UpdatePolicy": { "C": 3 },
                "Metadata": { "A": 1 },
                "Properties": {
                    "Image": { "Ref": "Database" },
                    "Replicas": { "Fn::FindInMap": ["Sizes", stage, "Replicas"] },
                },
            },
        },
        "Outputs": {
            "Port": { "Value": { "Fn::GetAtt": ["Database", "Endpoint.Port"] } },
            "Arn": {
                "Value": { "Fn::GetAtt": ["Web", "Arn"] },
                "Description": "Its ARN.",
                "Export": { "Name": "web" },
                "Condition": "Live",
            },
        },
    });
    assert_eq!(stack.to_json_pretty(), format!("{expected:#}"));
    Ok(())
}

#[test]
fn an_invalid_or_taken_id_is_an_error_and_changes_nothing() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.parameter("Size", Parameter::integer())?;
    stack.add("Database", cluster())?;
    stack.output("Database", "an output has ids of its own")?;
    let before = stack.clone();
    for id in ["", "a-b", "é", &"a".repeat(256)] {
        assert_eq!(stack.add(id, cluster()).unwrap_err().kind(), ErrorKind::InvalidId);
    }
    for id in ["Size", "Database"] {
        assert_eq!(stack.add(id, cluster()).unwrap_err().kind(), ErrorKind::DuplicateId);
        assert_eq!(stack.parameter(id, Parameter::string()).unwrap_err().kind(), ErrorKind::DuplicateId);
    }
    let error = stack.output("Database", "again").unwrap_err();
    assert_eq!(error.to_string(), "/Outputs/Database: Outputs already has this logical id");
    assert_eq!(stack, before);
    Ok(())
}

#[test]
fn parameters_spell_their_values_as_cloudformation_wants() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.parameter("On", Parameter::boolean().default(true))?;
    stack.parameter("Ports", Parameter::integer_list().default([80, 443]))?;
    stack.parameter("Share", Parameter::number().min_value(0).max_value(0.5).no_echo())?;
    let expected = json!({
        "On": { "Type": "String", "AllowedValues": ["true", "false"], "Default": "true" },
        "Ports": { "Type": "List<Number>", "Default": "80,443" },
        "Share": { "Type": "Number", "MinValue": 0, "MaxValue": 0.5, "NoEcho": true },
    });
    assert_eq!(stack.section("Parameters"), Some(&expected));
    Ok(())
}

#[test]
fn literals_convert() {
    assert_eq!(written::<i64>(5_000_000_000), json!(5_000_000_000_i64));
    assert_eq!(written::<f64>(9_007_199_254_740_993), json!(9_007_199_254_740_993_i64));
    assert_eq!(written::<List<List<f64>>>([vec![1.5], vec![2.0]]), json!([[1.5], [2]]));
    assert_eq!(written::<List<String>>(list![]), json!([]));
    assert_eq!(
        written::<service::Options>(HashMap::from([("b", "2"), ("a", "1")])).to_string(),
        r#"{"a":"1","b":"2"}"#
    );
    assert_eq!(written::<List<service::ServiceTag>>([("team", "shop")]), json!([{ "Key": "team", "Value": "shop" }]));
    assert_eq!(written::<Map<Json>>(json!({ "A": [pseudo::region()] })), json!({ "A": [{ "Ref": "AWS::Region" }] }));
    assert_eq!(written::<Json>(["a"]), json!(["a"]));
    assert_eq!(written::<CfnSiteModule>(CfnSiteModule::builder().aliases(["a"]).build()), json!({ "Aliases": ["a"] }));
}

#[test]
fn variables_of_other_integer_types_and_borrowed_values_convert() {
    let (signed, unsigned, port, names) = (-1_i32, u32::MAX, 80_u16, vec!["a".to_owned()]);
    assert_eq!(written::<List<i64>>(list![&signed, &unsigned, &port, &names.len()]), json!([-1, u32::MAX, 80, 1]));
    assert_eq!(written::<i64>(&u64::MAX), json!(u64::MAX));
    assert_eq!(written::<f64>(&port), json!(80));
    assert_eq!((&port).into_value(), Value::Literal(Port::Integer(80)));
    assert_eq!(written::<List<i64>>([1, 5_000_000_000]), json!([1, 5_000_000_000_i64]));

    let (words, table) = (["a"], HashMap::from([("a", "b")]));
    let (names, words, table) = (&names, &words, &table);
    assert_eq!(written::<List<List<String>>>(list![names, words]), json!([["a"], ["a"]]));
    assert_eq!(written::<List<String>>(words.iter().collect::<Vec<&&str>>()), json!(["a"]));
    assert_eq!(written::<Map<String>>(table), json!({ "a": "b" }));
    let text = fns::sub_with("${A}", json!({ "A": pseudo::region() }));
    assert_eq!(json!(text), json!({ "Fn::Sub": ["${A}", { "A": { "Ref": "AWS::Region" } }] }));
}

#[test]
fn a_union_takes_what_its_alternatives_take() {
    assert_eq!(80.into_value(), Value::Literal(Port::Integer(80)));
    assert_eq!("80".into_value(), Value::Literal(Port::String("80".into())));
    assert!(matches!(json!({ "a": 1 }).into_value(), Value::Literal(Pattern::Map(_))));
    assert_eq!(written::<Sources>(["a"]), json!(["a"]));
    assert_eq!(written::<Sources>(pseudo::notification_arns()), json!({ "Ref": "AWS::NotificationARNs" }));
    assert_eq!(written::<Target>(TargetDiscard::builder().discard(Unit::default()).build()), json!({ "Discard": {} }));
}

#[test]
fn an_enum_takes_a_value_that_it_does_not_list() {
    assert_eq!(written::<Class>(Class::Unlisted("new".into())), json!("new"));
    assert_eq!((Class::from("COLD"), Class::from("Cold")), (Class::COLD, Class::Cold));
    assert_eq!(Class::_3dNand.to_string(), "3d-nand");
}

#[test]
fn defaults_are_not_written() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.add("Build", CfnProject::default())?;
    assert_eq!(json!(stack)["Resources"]["Build"], json!({ "Type": "Example::Build::Project" }));
    assert_eq!(written::<PortMapping>(PortMapping::builder().container_port(0).build()), json!({ "ContainerPort": 0 }));
    Ok(())
}

#[test]
fn any_value_may_be_a_function() {
    let live = Condition::named("Live");
    let port =
        PortMapping::builder().container_port(fns::select(0, [80, 443])).protocol(fns::import_value("p")).build();
    let service = CfnService::builder()
        .image(fns::base64(fns::sub_with("${A}", [("A", fns::select(1, fns::cidr("10.0.0.0/16", 2, 8)))])))
        .environment(fns::if_else(&live, [("A", fns::join(",", fns::split("|", "a|b")))], pseudo::no_value()))
        .ports(list![fns::if_else(&live, port, fns::find_in_map("M", "a", "b"))])
        .replicas(fns::import_value("count").untyped());
    let cidr = json!({ "Fn::Select": [1, { "Fn::Cidr": ["10.0.0.0/16", 2, 8] }] });
    let joined = json!({ "Fn::Join": [",", { "Fn::Split": ["|", "a|b"] }] });
    let port = json!({ "ContainerPort": { "Fn::Select": [0, [80, 443]] }, "Protocol": { "Fn::ImportValue": "p" } });
    let expected = json!({
        "Image": { "Fn::Base64": { "Fn::Sub": ["${A}", { "A": cidr }] } },
        "Environment": { "Fn::If": ["Live", { "A": joined }, { "Ref": "AWS::NoValue" }] },
        "Ports": [{ "Fn::If": ["Live", port, { "Fn::FindInMap": ["M", "a", "b"] }] }],
        "Replicas": { "Fn::ImportValue": "count" },
    });
    assert_eq!(written::<CfnService>(service.build()), expected);
    let either = fns::if_else(&live, Protocol::Tcp, Protocol::Udp);
    assert_eq!(written::<Protocol>(either), json!({ "Fn::If": ["Live", "tcp", "udp"] }));
}
