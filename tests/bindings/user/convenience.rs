//! What people type first.

use cfn_resources::Predicate;
use cfn_resources::example::container::service::{CfnService, PortMapping};
use cfn_resources::odd::test::CfnEdge;
use cfn_resources::prelude::*;

use crate::{service, written};

#[test]
fn collections_of_handles_and_iterators_are_lists() -> Result<(), Error> {
    let mut stack = Template::new();
    let handles = (0..2).map(|n| stack.add(format!("Web{n}"), service())).collect::<Result<Vec<_>, _>>()?;
    let (borrowed, arns): (Vec<_>, Vec<_>) = handles.iter().map(|handle| (handle, handle.attr_arn())).unzip();
    let refs = json!([{ "Ref": "Web0" }, { "Ref": "Web1" }]);
    assert_eq!(written::<List<String>>(&handles), refs);
    assert_eq!(written::<List<String>>(&handles[..]), refs);
    assert_eq!(written::<List<String>>(handles.iter()), refs);
    assert_eq!(written::<List<String>>(borrowed.iter().filter(|_| true)), refs);
    assert_eq!(written::<List<String>>(handles.iter().collect::<List<_>>()), refs);
    assert_eq!(written::<List<String>>(handles.iter().map(|handle| handle.attr_arn())), json!(arns));
    assert_eq!(written::<List<String>>(arns.iter().take(1).chain(&arns[1..])), json!(arns));
    assert_eq!(written::<List<String>>(handles), refs);
    let ports = (80..82).map(|port| PortMapping::builder().container_port(port).build());
    assert_eq!(written::<List<PortMapping>>(ports), json!([{ "ContainerPort": 80 }, { "ContainerPort": 81 }]));
    Ok(())
}

#[test]
fn none_leaves_an_optional_property_unset() {
    let (name, count, password) = (Some("web".to_owned()), None::<i64>, Some(pseudo::region()));
    let built = CfnService::builder().image("a").service_name(&name).replicas(3).replicas(count);
    let expected = json!({ "Image": "a", "ServiceName": "web", "RegistryPassword": { "Ref": "AWS::Region" } });
    assert_eq!(written::<CfnService>(built.registry_password(password.as_ref()).build()), expected);
}

#[test]
fn maps_and_mappings_take_mixed_values() -> Result<(), Error> {
    let mut stack = Template::new();
    let web = stack.add("Web", service())?;
    let variables = map! { "a" => &web, "b".to_owned() => pseudo::region(), "c" => "text" };
    let expected = json!({ "a": { "Ref": "Web" }, "b": { "Ref": "AWS::Region" }, "c": "text" });
    assert_eq!(written::<Map<String>>(&variables), expected);
    assert_eq!(json!(fns::sub_with(String::from("${a}"), variables)), json!({ "Fn::Sub": ["${a}", expected] }));

    let table = Mapping::mixed().entry("live", "Image", "web:1").entry("live", "Count", 3).entry("live", "On", true);
    let sizes = stack.mapping("Sizes", table)?;
    let built = CfnService::builder().image(sizes.find("live", "Image")).replicas(sizes.find_or("x", "Count", 1));
    let count = json!({ "Fn::FindInMap": ["Sizes", "x", "Count", { "DefaultValue": 1 }] });
    assert_eq!(written::<CfnService>(built.build())["Replicas"], count);
    assert_eq!(json!(stack)["Mappings"]["Sizes"], json!({ "live": { "Image": "web:1", "Count": 3, "On": true } }));
    Ok(())
}

#[test]
fn and_and_or_take_any_number_of_operands() {
    let json = |predicate: Predicate| {
        let mut stack = Template::new();
        stack.condition("It", predicate).unwrap();
        json!(stack)["Conditions"]["It"].take()
    };
    let (live, named, same) =
        (Condition::named("Live"), json!({ "Condition": "Live" }), json!({ "Fn::Equals": [1, 1] }));
    assert_eq!(json(and![&live, fns::equals(1, 1), &live]), json!({ "Fn::And": [named, same, named] }));
    assert_eq!(json(or![&live]), json!({ "Fn::Or": [named, named] }));
    assert_eq!(json(or![fns::equals(1, 1)]), same);
    assert_eq!(json(fns::all(Vec::<Predicate>::new())), json!({ "Fn::Equals": [true, true] }));
    assert_eq!(json(fns::any(Vec::<Predicate>::new())), json!({ "Fn::Equals": [true, false] }));

    fn leaves(json: &Json) -> Vec<i64> {
        let Some(operands) = json["Fn::Or"].as_array() else { return vec![json["Fn::Equals"][0].as_i64().unwrap()] };
        assert!((2..=10).contains(&operands.len()));
        operands.iter().flat_map(leaves).collect()
    }
    for count in [10, 11, 101] {
        assert_eq!(leaves(&json(fns::any((0..count).map(|n| fns::equals(n, 0))))), Vec::from_iter(0..count));
    }
}

#[test]
fn sub_makes_variables_of_expressions_and_keeps_text_as_text() -> Result<(), Error> {
    let web = Template::new().add("Web", service())?;
    let (arn, script, zone) = (web.attr_arn(), "echo ${HOME} \u{fffc}", fns::select(0, fns::get_azs("")));
    let text = sub!("{web} {arn:?} {script} ${{A}} {:>3} {zone} {}", 7, sub!("{web:?}"));
    let variables = json!({ "_1": zone, "_2": { "Fn::Sub": "${Web}" } });
    let expected = "${Web} ${Web.Arn} echo ${!HOME} \u{fffc} ${!A}   7 ${_1} ${_2}";
    assert_eq!(json!(text), json!({ "Fn::Sub": [expected, variables] }));
    Ok(())
}

#[test]
#[should_panic(expected = "write `sub!` in place of `format!`")]
fn an_expression_in_format_is_loud() {
    let _ = sub!("{}", pseudo::region());
    let _ = format!("logs-{}", pseudo::region());
}

#[test]
fn the_newer_functions_and_the_policies_are_typed() {
    let output = fns::get_stack_output("net", "Vpc").region("eu-west-1").role_arn("arn");
    let argument = json!({ "StackName": "net", "OutputName": "Vpc", "Region": "eu-west-1", "RoleArn": "arn" });
    assert_eq!(written::<String>(&output), json!({ "Fn::GetStackOutput": argument }));
    assert_eq!(written::<i64>(fns::length(["a"])), json!({ "Fn::Length": ["a"] }));
    assert_eq!(written::<String>(fns::to_json_string(json!({ "a": 1 }))), json!({ "Fn::ToJsonString": { "a": 1 } }));
    let policy = UpdatePolicy::builder().max_batch_size(2).pause_time("PT1M").will_replace(false).build();
    let expected = json!({
        "AutoScalingRollingUpdate": { "MaxBatchSize": 2, "PauseTime": "PT1M" },
        "AutoScalingReplacingUpdate": { "WillReplace": false },
    });
    assert_eq!(service().update_policy(policy).attributes.update_policy, Some(expected));
}

#[test]
fn an_override_sets_one_raw_property() -> Result<(), Error> {
    let mut stack = Template::new();
    let web = CfnService::builder().image("a").ports([PortMapping::builder().container_port(80).build()]).build();
    let web = web.override_property("Image", 1).override_property("Ports.0.Name", "http");
    let web = stack.add("Web", web.override_property("Ports.1", json!({})).override_property(r"New.a\.b.0", true))?;
    stack.attributes_mut(&web)?.override_property("Region", pseudo::region());
    let expected = json!({
        "Image": 1,
        "Ports": [{ "ContainerPort": 80, "Name": "http" }, {}],
        "New": { "a.b": [true] },
        "Region": { "Ref": "AWS::Region" },
    });
    assert_eq!(json!(stack)["Resources"]["Web"]["Properties"], expected);
    stack.check()
}

#[test]
fn every_part_of_a_template_can_be_written() -> Result<(), Error> {
    let mut stack = Template::new();
    let each = json!(["Name", ["A"], { "Site${Name}": { "Type": "My::Own::Site" } }]);
    stack.set_section("AWSTemplateFormatVersion", None).set_section("Globals", json!({ "A": 1 }));
    stack.raw_entry("Resources", "Fn::ForEach::Sites", each.clone())?;
    stack.raw_entry("Resources", "Odd", json!({ "Type": "My::Own::Site", "DependsOn": "SiteA" }))?;
    stack.add("Web", service().other_attribute("Version", json!("1")))?;
    stack.parameter("Size", Parameter::string().other_key("Default", json!(1)))?;
    stack.condition("On", Predicate::raw(json!(true)))?;
    assert_eq!(stack.raw_entry("Resources", "Web", json!({})).unwrap_err().kind(), ErrorKind::DuplicateId);
    assert_eq!(stack.attributes("Odd")?.depends_on, ["SiteA"]);
    let expected = json!({
        "Parameters": { "Size": { "Type": "String", "Default": 1 } },
        "Conditions": { "On": true },
        "Globals": { "A": 1 },
        "Resources": {
            "Fn::ForEach::Sites": each,
            "Odd": { "Type": "My::Own::Site", "DependsOn": "SiteA" },
            "Web": { "Type": "Example::Container::Service", "Properties": { "Image": "a" }, "Version": "1" },
        },
    });
    assert_eq!(json!(stack), expected);
    Ok(())
}

#[test]
fn fields_setters_and_attributes_keep_acronyms_whole() -> Result<(), Error> {
    let natural = CfnEdge::builder().cnames("a").target_group_arns("b").ipv6_address("c").memory_mib("d").build();
    let fields = [natural.cnames.literal(), natural.target_group_arns.literal(), natural.memory_mib.literal()];
    assert_eq!(fields.map(|field| field.map(String::as_str)), [Some("a"), Some("b"), Some("d")]);
    // A property that has the natural name keeps it.
    let rivals = CfnEdge::builder().cnames("a").urls("b").ur_ls("c").build();
    assert_eq!(written::<CfnEdge>(rivals), json!({ "CNAMEs": "a", "Urls": "b", "URLs": "c" }));
    let edge = Template::new().add("Edge", natural)?;
    assert_eq!(written::<String>(edge.attr_zone_ids()), json!({ "Fn::GetAtt": ["Edge", "ZoneIDs"] }));
    Ok(())
}

#[test]
fn editing_a_clone_leaves_the_original() -> Result<(), Error> {
    let mut stack = Template::new();
    let web = stack.add("Web", service())?;
    let mut copy = stack.clone();
    copy.get_mut::<CfnService>(&web)?.image.set("b");
    copy.output("Arn", web.attr_arn())?;
    assert_eq!(stack.get::<CfnService>(&web)?, &service());
    copy.check()
}
