//! Reading and editing templates.

use cfn_resources::example::container::service::{CfnService, PortMapping, Protocol};
use cfn_resources::example::database::CfnCluster;
use cfn_resources::prelude::*;

use crate::read;

const SERVICE: &str = "Example::Container::Service";

fn untidy() -> Json {
    json!({
        "Outputs": {},
        "Resources": {
            "Fn::ForEach::Sites": ["Name", ["a"], { "Site${Name}": { "Type": SERVICE } }],
            "Web": {
                "Properties": {
                    "Replicas": "2",
                    "Ports": [{ "Protocol": "quic", "ContainerPort": "80" }, { "ContainerPort": 443.0 }],
                    "Arn": ["read-only"],
                    "Image": 1.5,
                    "ServiceName": { "Fn::Novel": [1] },
                    "Logging": { "Fn::Transform": { "Name": "Include" }, "Extra": 1 },
                    "Environment": { "Tool::Include": "env.json" },
                    "Tags": [],
                },
                "DependsOn": "Other",
                "Type": SERVICE,
            },
            "Other": { "Type": "Not::Enabled::Type", "Properties": { "Z": null, "A": 1 }, "Novel": true },
            "Bare": { "Type": "Example::Build::Project", "Properties": {}, "DependsOn": [] },
        },
        "Globals": { "A": 1 },
    })
}

#[test]
fn an_edit_changes_nothing_else() -> Result<(), Error> {
    let mut expected = untidy();
    let mut stack = Template::from_json(&format!("\u{feff}{expected}"))?;
    assert_eq!(stack.to_json(), expected.to_string());

    let service = stack.get_mut::<CfnService>("Web")?;
    assert_eq!(service.replicas.literal(), Some(&2));
    let ports = service.ports.literal_mut().unwrap();
    assert_eq!(ports[0].literal().unwrap().protocol.literal(), Some(&Protocol::Unlisted("quic".into())));
    ports.insert(0, PortMapping::builder().container_port(22).build().into_value());
    service.image.set("web:2");
    service.tags = None;
    stack.attributes_mut("Web")?.depends_on.push("Bare".into());

    let web = &mut expected["Resources"]["Web"];
    web["DependsOn"] = json!(["Other", "Bare"]);
    web["Properties"]["Image"] = json!("web:2");
    web["Properties"]["Ports"].as_array_mut().unwrap().insert(0, json!({ "ContainerPort": 22 }));
    web["Properties"].as_object_mut().unwrap().shift_remove("Tags");
    assert_eq!(stack.to_json(), expected.to_string());
    assert_eq!(serde_json::to_string(&stack.clone()).unwrap(), expected.to_string());
    Ok(())
}

#[test]
fn resources_are_found_by_id_and_type() -> Result<(), Error> {
    let mut stack: Template = serde_json::from_value(untidy()).unwrap();
    assert_eq!(stack.resources().map(|(id, _)| id).collect::<Vec<_>>(), ["Web", "Other", "Bare"]);
    assert_eq!(stack.all::<CfnService>().count(), 1);
    assert_eq!(json!(stack.handle::<CfnService>("Web")?.attr_arn()), json!({ "Fn::GetAtt": ["Web", "Arn"] }));
    assert_eq!(stack.get::<RawResource>("Other")?.properties["A"], 1);
    assert_eq!(stack.get::<CfnCluster>("Web").unwrap_err().kind(), ErrorKind::WrongType);
    stack.remove("Web")?;
    assert_eq!(stack.get::<CfnService>("Web").unwrap_err().kind(), ErrorKind::NotFound);
    assert!(json!(stack)["Resources"].get("Web").is_none());
    Ok(())
}

#[test]
fn a_mistake_is_refused_with_its_path() {
    let cases = [
        (json!({ "Image": "a", "replicas": 1 }), r#"/replicas: unknown property; did you mean "Replicas"?"#),
        (json!({}), r#": the required property "Image" is missing"#),
        (json!({ "Image": ["a"] }), "/Image: expected a string, found a list"),
        (json!({ "Image": null }), "/Image: expected a string, found null"),
        (json!({ "Image": "a", "Replicas": 1.5 }), "/Replicas: expected a 64-bit integer, found 1.5"),
        (json!({ "Image": "a", "Ports": { "Not": "a list" } }), "/Ports: expected a list, found an object"),
        (
            json!({ "Image": "a", "Ports": [{ "ContainerPort": "http" }] }),
            r#"/Ports/0/ContainerPort: expected a 64-bit integer, found "http""#,
        ),
        (json!({ "Image": { "Fn::If": ["C", "a", []] } }), "/Image/Fn::If/2: expected a string, found a list"),
        (json!({ "Image": "a", "Fn::If": ["C", {}, {}] }), "/Fn::If: a function cannot have other keys beside it"),
        (
            json!({ "Image": { "Fn::Sub": "a", "B": "b" } }),
            "/Image/Fn::Sub: a function cannot have other keys beside it",
        ),
        (
            json!({ "Image": "a", "Ports": [{ "Fn::Novel": 1, "ContainerPort": "http" }] }),
            "/Ports/0/Fn::Novel: a function cannot have other keys beside it",
        ),
        (
            json!({ "Image": "a", "Environment": { "Fn::Sub": "a", "B": [] } }),
            "/Environment/B: expected a string, found a list",
        ),
        (json!({ "Fn::If": ["C", { "Image": "a" }, {}] }), r#"/Fn::If/2: the required property "Image" is missing"#),
    ];
    for (properties, message) in cases {
        assert_eq!(
            read(SERVICE, properties).unwrap_err().to_string(),
            format!("/Resources/Subject/Properties{message}")
        );
    }
}

#[test]
fn a_mistake_in_a_union_is_blamed_on_the_nearest_alternative() {
    let error = |target| read("Example::Events::Rule", json!({ "Targets": [target] })).unwrap_err();
    assert_eq!(error(json!({ "Webhook": {} })).pointer(), "/Resources/Subject/Properties/Targets/0/Webhook");
    assert_eq!(error(json!({ "Webhok": {} })).kind(), ErrorKind::UnknownProperty);
    assert_eq!(error(json!("text")).kind(), ErrorKind::WrongKind);
}

#[test]
fn a_faulty_template_is_refused() {
    let cases = [
        (r#"{ "Resources": { "A": { "Type": "T" }, "A": { "Type": "T" } } }"#, "duplicate logical id \"A\""),
        (r#"{ "Resources": { "A": { "Type": "T" } }, "Parameters": { "A": {} } }"#, "Parameters already has"),
        (r#"{ "Resources": { "a-b": { "Type": "T" } } }"#, "/Resources/a-b: a logical id is"),
        (r#"{ "Resources": { "A": {} } }"#, "\"Type\" is missing"),
        (
            r#"{ "Resources": { "A": { "Type": "Example::Build::Project", "Propertes": {} } } }"#,
            "/A/Propertes: unknown",
        ),
        (r#"{ "Resources": { "A": { "Type": "Example::Build::Project", "Fn::If": [] } } }"#, "/A/Fn::If: a function"),
        (r#"{ "Resources": { "A": { "Type": "T", "Type": "U" } } }"#, "/Resources/A/Type: duplicate key"),
        (r#"{ "Resources": [] }"#, "expected an object of logical ids"),
        ("{}", "\"Resources\" is missing"),
    ];
    for (text, message) in cases {
        let error = serde_json::from_str::<Template>(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_a_macro_or_function_will_change_passes_through() -> Result<(), Error> {
    let include = json!({ "Name": "AWS::Include" });
    for properties in [
        json!({ "Fn::If": ["C", { "Image": "a" }, { "Image": "b" }] }),
        json!({ "Fn::Transform": include }),
        json!({ "Fn::ForEach::Keys": ["Key", ["Image"], { "${Key}": "a" }], "Replicas": 1 }),
        json!({ "Fn::Novel": 1 }),
    ] {
        let stack = read(SERVICE, properties.clone())?;
        assert_eq!(stack.get::<RawResource>("Subject")?.properties, properties);
    }
    let properties = json!({ "Fn::Transform": include, "Image": "a", "Replicas": "{{resolve:ssm:count}}" });
    let stack = read(SERVICE, properties.clone())?;
    assert!(matches!(stack.get::<CfnService>("Subject")?.replicas, Some(Value::Expr(_))));
    assert_eq!(json!(stack)["Resources"]["Subject"]["Properties"], properties);

    let resources = json!({ "Web": { "Type": SERVICE, "Count": 3, "Properties": { "Image": "a", "Ports": "#!py" } } });
    let template = |transform| json!({ "Transform": transform, "Resources": resources });
    let stack = Template::from_json(&template("Mine").to_string())?;
    assert_eq!(json!(stack), template("Mine"));
    assert!(stack.get::<CfnService>("Web").unwrap_err().to_string().contains("/Ports: expected a list"));
    assert!(Template::from_json(&template("AWS::LanguageExtensions").to_string()).is_err());
    Ok(())
}

#[test]
fn a_duplicate_key_is_refused_at_any_depth() {
    for (text, pointer) in [
        (r#"{ "Resources": {}, "Resources": {} }"#, "/Resources"),
        (
            r#"{ "Resources": { "A": { "Properties": { "B": [1, { "C": 1, "C": 2 }] } } } }"#,
            "/Resources/A/Properties/B/1/C",
        ),
        (r#"{ "Metadata": { "a/b": 1, "a\u002fb": 1 } }"#, "/Metadata/a~1b"),
    ] {
        let error = Template::from_json(text).unwrap_err();
        assert_eq!((error.kind(), error.pointer().as_str()), (ErrorKind::Syntax, pointer));
    }
}

#[test]
fn yaml_is_refused_by_name() {
    for text in ["Resources: {}", "---\nResources: {}", "# A stack\nResources: {}"] {
        assert!(Template::from_json(text).unwrap_err().to_string().contains("convert YAML to JSON"));
    }
}

#[test]
fn numbers_keep_their_digits() -> Result<(), Error> {
    let template = |replicas: &str, ports: &str| {
        let metadata = r#"{"1.0 \"2\\":[true,1.10,1.1,-0,1E+2,0.12345678901234567890123,100000000000000000000]}"#;
        let properties =
            format!(r#"{{"Image":1.10,"Replicas":{replicas},"Ports":[{ports}{{"ContainerPort":8.00e1}}]}}"#);
        format!(r#"{{"Metadata":{metadata},"Resources":{{"Web":{{"Type":"{SERVICE}","Properties":{properties}}}}}}}"#)
    };
    let mut stack = Template::from_json(&template("1e3", ""))?;
    assert_eq!(stack.clone().to_json(), template("1e3", ""));
    assert!(stack.to_json_pretty().contains("\"Image\": 1.10,\n"));

    let service = stack.get_mut::<CfnService>("Web")?;
    service.replicas.set(2);
    service.ports.literal_mut().unwrap().insert(0, PortMapping::builder().container_port(22).build().into_value());
    assert_eq!(stack.to_json(), template("2", r#"{"ContainerPort":22},"#));

    let error = Template::from_json(r#"{ "Metadata": [1, 18446744073709551617], "Resources": {} }"#).unwrap_err();
    assert_eq!(error.to_string(), "/Metadata/1: this integer does not fit 64 bits; put it in quotes");
    Ok(())
}
