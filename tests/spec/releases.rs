//! The version, the changelog and the pruning of compatible releases.

use serde_json::{Value, json};

use crate::common::{Run, Scratch, repository, schema};
use crate::support::*;

const OTHER: &str = "Example::Test::Other";

/// One output folder that gets release after release.
struct Publisher {
    scratch: Scratch,
    emit: &'static str,
}

impl Publisher {
    /// Publishes 1.0.0, with the spec and both languages.
    fn first(keywords: Value) -> Self {
        Self::emitting("spec,rust,typescript", keywords)
    }

    fn emitting(emit: &'static str, keywords: Value) -> Self {
        let publisher = Self { scratch: Scratch::new(), emit };
        publisher.set(keywords).scratch.run(&format!("build in --emit {emit} -o out --package-version 1.0.0")).exits(0);
        publisher
    }

    fn set(&self, keywords: Value) -> &Self {
        let file = if keywords["typeName"] == OTHER { "in/other.json" } else { "in/thing.json" };
        self.scratch.write_json(file, &schema(keywords));
        self
    }

    fn remove_other(&self) -> &Self {
        std::fs::remove_file(self.scratch.path("in/other.json")).unwrap();
        self
    }

    fn run(&self, flags: &str) -> Run {
        self.scratch.run(&format!("build in --emit {} --compatible-with out -o out {flags}", self.emit))
    }

    /// Builds a release, checks its version and that a second build would change nothing, and returns its notes.
    #[track_caller]
    fn release(&self, flags: &str, version: &str) -> String {
        self.run(flags).exits(0).says(&format!("Version {version}"));
        self.run(&format!("{flags} --check")).exits(0);
        assert_eq!(self.scratch.read_json("out/model.json")["version"], version);
        let log = self.scratch.read("out/CHANGELOG.md");
        let (heading, notes) = log.split("\n## ").nth(1).unwrap().split_once("\n\n").unwrap();
        assert_eq!(heading, version);
        notes.to_owned()
    }

    fn model(&self) -> Value {
        self.scratch.read_json("out/model.json")["resources"][THING].take()
    }

    fn spec(&self) -> Value {
        self.scratch.read_json("out/spec.json")
    }
}

fn strings(names: &str) -> Value {
    json!({ "properties": Value::from_iter(names.split(' ').map(|name| (name, string()))) })
}

fn and(mut keywords: Value, more: Value) -> Value {
    keywords.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    keywords
}

fn other(keywords: Value) -> Value {
    and(keywords, json!({ "typeName": OTHER }))
}

#[test]
fn each_kind_of_change_gives_its_version() {
    let publisher = Publisher::first(strings("A B"));
    assert_eq!(publisher.release("", "1.0.0"), "This changelog starts here, with 1 resource type.\n");
    let described = |keywords| and(keywords, json!({ "description": "Another text." }));
    assert!(publisher.set(described(strings("A B"))).release("", "1.0.1").starts_with("Only descriptions"));
    let limited = json!({ "properties": { "A": { "type": "string", "maxLength": 3 }, "B": string() } });
    let notes = publisher.set(described(limited.clone())).release("", "1.0.2");
    assert_eq!(notes, format!("### Breaks templates\n\n- `{THING}`: `A`: `maxLength` is now `3`, was not set\n"));
    // The model has no place for this keyword, so only the schemas show the change.
    let notes = publisher
        .set(described(and(limited, json!({ "replacementStrategy": "delete_then_create" }))))
        .release("", "1.0.3");
    assert!(notes.starts_with("### Replaces resources"), "{notes}");
    publisher.set(strings("A B C")).release("", "1.1.0");
    publisher.set(strings("A C")).release("", "1.2.0");
    publisher.set(and(strings("A C"), json!({ "deprecatedProperties": ["/properties/C"] }))).release("", "1.3.0");
    let notes = publisher.release("--allow-break *::Thing", "2.0.0");
    assert!(notes.starts_with("**This release can break your code.**") && notes.contains("`B`"), "{notes}");
    let manifests =
        publisher.scratch.read("out/rust/Cargo.toml") + &publisher.scratch.read("out/typescript/package.json");
    assert!(manifests.contains("\nversion = \"2.0.0\"") && manifests.contains("\"version\": \"2.0.0\""), "{manifests}");
}

#[test]
fn allowing_a_break_is_major_only_if_something_breaks() {
    let publisher = Publisher::first(strings("A"));
    publisher.release("--allow-break *", "1.0.0");
    publisher.set(strings("A B")).release("--allow-break *", "1.1.0");
    let notes = publisher
        .set(json!({ "properties": { "A": list(string()), "B": string() } }))
        .release("--allow-break *", "2.0.0");
    assert!(notes.contains("### Breaks code\n\n- `Example::Test::Thing`: `A`: takes a list"), "{notes}");
}

#[test]
fn below_one_a_break_is_minor() {
    let publisher = Publisher { scratch: Scratch::new(), emit: "spec" };
    publisher.set(strings("A B")).scratch.run("build in --emit spec -o out").exits(0);
    publisher.set(strings("A")).release("--allow-break *", "0.2.0");
}

#[test]
fn a_type_that_a_filter_drops_is_a_break_of_code_alone() {
    let publisher = Publisher::first(strings("A"));
    publisher.set(other(strings("A"))).release("", "1.1.0");
    publisher
        .scratch
        .run("build in --emit spec --compatible-with out -o part --exclude *::Other")
        .exits(0)
        .says("Version 2.0.0");
    let log = publisher.scratch.read("part/CHANGELOG.md");
    assert!(log.contains("### Breaks code") && !log.contains("### Breaks templates"), "{log}");
}

#[test]
fn a_version_can_be_set_but_not_set_back() {
    let publisher = Publisher::first(strings("A"));
    assert_eq!(publisher.release("--package-version 3.0.0", "3.0.0"), "No resource type has changed.\n");
    publisher.run("--package-version 2.9.0").exits(2).says("is lower than 3.0.0");
    for typed in ["3.1", "3.1.0-rc1", "03.1.0", "3.1.0.0", "+3.1.0", "3.1.99999999999"] {
        publisher.run(&format!("--package-version={typed}")).exits(2).says("write three numbers");
    }
    publisher.set(strings("A B")).run("--package-version 3.0.1").exits(0).says("lower than 3.1.0, which the changes");
    let notes = publisher.set(strings("A B C")).release("--package-version 3.0.1", "3.0.1");
    assert!(notes.contains("`B`") && notes.contains("`C`"), "{notes}");
    publisher.run("--package-version v2.0.0 --force").exits(0);
    assert!(!publisher.scratch.read("out/CHANGELOG.md").contains("## 3."));
    publisher.run("--package-version 4294967295.4294967295.0").exits(0);
    publisher.set(strings("A B C D")).run("").exits(2).says("no version can follow");
}

#[test]
fn an_older_copy_of_the_release_does_not_erase_later_versions() {
    let publisher = Publisher::first(strings("A"));
    publisher.release("", "1.0.0");
    publisher.scratch.copy("out", "copy");
    publisher.set(strings("A B")).release("", "1.1.0");
    publisher.set(strings("A B C")).release("", "1.2.0");
    let command = "build in --emit spec,rust,typescript --compatible-with copy -o out";
    publisher.scratch.run(command).exits(2).says("holds release 1.2.0, and this build would go back to 1.1.0");
    publisher.scratch.run("build in --emit spec,rust,typescript -o out --force").exits(0);
    assert!(!publisher.scratch.path("out/CHANGELOG.md").exists());
}

#[test]
fn a_changelog_of_the_user_s_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write_json("in/thing.json", &schema(strings("A"))).write("out/CHANGELOG.md", "Mine.\n");
    scratch.run("build in --emit spec -o out").exits(0);
    scratch.run("build in --emit spec --compatible-with out -o out").exits(2).says("CHANGELOG.md: is not a file that");
    assert_eq!(scratch.read("out/CHANGELOG.md"), "Mine.\n");
}

/// A type that has one member of each kind more if `is_full`.
fn lamp(is_full: bool) -> Value {
    let mut keywords = json!({
        "definitions": { "Bulb": record(json!({ "Watts": integer() })), "Shade": record(json!({ "Colour": string() })) },
        "properties": { "Mode": { "enum": ["on"] }, "Size": to("Bulb"), "Serial": string(), "Name": string() },
        "readOnlyProperties": ["/properties/Serial"],
    });
    if is_full {
        let properties = &mut keywords["properties"];
        (properties["Mode"], properties["Shade"]) = (json!({ "enum": ["on", "dim"] }), to("Shade"));
        (properties["Size"], properties["Arn"]) = (json!({ "oneOf": [string(), to("Bulb")] }), string());
        keywords["definitions"]["Bulb"]["properties"]["Socket"] = string();
        keywords["readOnlyProperties"] = json!(["/properties/Arn"]);
    }
    keywords
}

#[test]
fn the_changelog_tells_what_goes_and_what_comes_back() {
    let publisher = Publisher::first(lamp(true));
    publisher.set(other(strings("A"))).release("", "1.1.0");
    publisher.set(lamp(false)).remove_other().release("", "1.2.0");
    publisher.scratch.copy("out", "released");
    publisher.set(lamp(true)).set(other(strings("A"))).release("", "1.3.0");
    let undone = publisher.scratch.run("diff released out --format markdown --fail-on bindings,spec").exits(0).stdout;
    let log = publisher.scratch.read("out/CHANGELOG.md");
    insta::with_settings!({ snapshot_path => "../../golden/spec", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("CHANGELOG.md", log);
        insta::assert_snapshot!("diff-of-releases.md", undone);
    });
}

#[test]
fn the_same_change_in_many_types_is_one_entry() {
    let publisher = Publisher::first(strings("A"));
    let write = |names| {
        for index in 0..6 {
            let keywords = and(strings(names), json!({ "typeName": format!("Example::Many::Type{index}") }));
            publisher.scratch.write_json(&format!("in/{index}.json"), &schema(keywords));
        }
    };
    write("A");
    publisher.release("", "1.1.0");
    write("A <b>");
    let notes = publisher.release("", "1.2.0");
    assert_eq!(
        (notes.matches("<code>&lt;b&gt;</code> (6 types)").count(), notes.matches("Example::Many").count()),
        (1, 6),
        "{notes}"
    );
}

#[test]
fn without_a_spec_the_models_tell_the_changes() {
    let publisher = Publisher::emitting("model,rust", lamp(true));
    publisher.release("", "1.0.0");
    let stricter = json!({ "required": ["Name"], "createOnlyProperties": ["/properties/Name"] });
    publisher.set(and(lamp(false), stricter)).set(other(strings("A"))).release("", "1.1.0");
    publisher.set(lamp(true)).release("", "1.2.0");
    insta::with_settings!({ snapshot_path => "../../golden/spec", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("CHANGELOG-from-models.md", publisher.scratch.read("out/CHANGELOG.md"));
    });
}

#[test]
fn what_comes_back_changed_says_how() {
    let nested = |names| record(strings(names)["properties"].take());
    let publisher = Publisher::first(
        json!({ "properties": { "Box": nested("A B"), "Size": string(), "Mode": { "enum": ["a", "b"] } } }),
    );
    publisher.set(other(strings("A B"))).release("", "1.1.0");
    publisher.set(json!({ "properties": { "Mode": { "enum": ["a"] } } })).remove_other().release("", "1.2.0");
    publisher.set(
        json!({ "properties": { "Box": nested("A C"), "Size": list(string()), "Mode": { "enum": ["a", "b", "c"] } } }),
    );
    publisher.set(other(and(strings("B N"), json!({ "required": ["N"], "createOnlyProperties": ["/properties/B"] }))));
    let notes = publisher.release("", "1.3.0");
    insta::with_settings!({ snapshot_path => "../../golden/spec", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("CHANGELOG-back-changed.md", notes);
    });
}

#[test]
fn a_property_that_leaves_a_region_breaks_templates() {
    for is_after_a_compatible_build in [false, true] {
        let publisher = Publisher { scratch: Scratch::new(), emit: "spec" };
        let write = |region, names| {
            _ = publisher.scratch.write_json(&format!("in/{region}/thing.json"), &schema(strings(names)))
        };
        write("us-east-1", "A B");
        write("eu-west-1", "A B");
        publisher.scratch.run("build in --emit spec -o out").exits(0);
        if is_after_a_compatible_build {
            publisher.release("", "0.1.0");
        }
        publisher.scratch.copy("out", "released");
        write("eu-west-1", "A");
        let entry = format!("### Breaks templates\n\n- `{THING}`: `B`: was removed from `eu-west-1`\n");
        assert_eq!(publisher.release("", "0.1.1"), entry);
        assert!(publisher.scratch.run("diff released out").exits(1).stdout.contains("region-removed"));
    }
}

#[test]
fn without_a_spec_an_allowed_break_still_warns_the_authors_of_templates() {
    let publisher = Publisher::emitting("model,rust", strings("A B"));
    let notes = publisher.set(and(strings("A"), json!({ "required": ["A"] }))).release("--allow-break *", "2.0.0");
    let (_, of_templates) = notes.split_once("### Breaks templates").unwrap();
    assert!(
        of_templates.contains("`A`: is now required") && of_templates.contains("`B`: the property was removed"),
        "{notes}"
    );
}

#[test]
fn pruning_what_no_code_can_name_is_no_release() {
    // A type without handlers has a placeholder `Id`, which is no attribute.
    let placeholder =
        json!({ "handlers": null, "primaryIdentifier": ["/properties/Id"], "readOnlyProperties": ["/properties/Id"] });
    let amazon = |keywords| and(keywords, json!({ "typeName": "AWS::Test::Thing" }));
    let publisher = Publisher::first(amazon(and(strings("A Id"), placeholder)));
    publisher.set(amazon(strings("A"))).release("", "1.0.1");
    publisher.run("--drop-deprecated-before 2.0.0").exits(0).says("drops nothing").says("Version 1.0.1, as before");
}

#[test]
fn pruning_empties_a_record_in_the_spec_too() {
    let with = |fields| json!({ "definitions": { "Box": record(fields) }, "properties": { "Box": to("Box") } });
    let publisher = Publisher::first(with(json!({ "Key": string() })));
    publisher.set(with(json!({}))).release("", "1.1.0");
    publisher.release("--drop-deprecated-before 2.0.0", "2.0.0");
    assert_eq!(publisher.spec()["PropertyTypes"][format!("{THING}.Box")]["Properties"].get("Key"), None);
}

#[test]
fn a_deprecation_keeps_its_first_date_until_it_ends() {
    let publisher = Publisher::first(strings("A B C"));
    publisher.set(and(strings("A B C"), json!({ "deprecatedProperties": ["/properties/B"] }))).release("", "1.1.0");
    publisher.set(strings("A")).release("", "1.2.0");
    let dates = || ["B", "C"].map(|key| publisher.model()["properties"]["fields"][key]["deprecatedSince"].clone());
    assert_eq!(dates(), ["1.1.0", "1.2.0"]);
    let declarations = publisher.scratch.read("out/typescript/lib/example-test.d.ts");
    assert!(
        declarations.contains("@deprecated since 1.1.0: the schemas no longer have this property"),
        "{declarations}"
    );
    publisher.set(strings("A C")).release("", "1.3.0");
    assert_eq!(dates(), [json!("1.1.0"), Value::Null]);
    publisher.set(strings("A")).release("", "1.4.0");
    assert_eq!(dates(), ["1.1.0", "1.4.0"]);
}

#[test]
fn pruning_drops_each_kind_of_member_by_age() {
    let publisher = Publisher::first(lamp(true));
    publisher.set(other(strings("A"))).release("", "1.1.0");
    publisher.set(lamp(false)).remove_other().release("", "1.2.0");
    let mut later = lamp(false);
    later["properties"].as_object_mut().unwrap().remove("Name");
    publisher.set(later).release("", "1.3.0");
    publisher.run("--drop-deprecated-before 1.2.0").exits(0).says("drops nothing").says("Version 1.3.0, as before");

    let before = publisher.scratch.contents("out");
    let preview =
        publisher.run("--drop-deprecated-before 1.3.0 --check").exits(1).says("The next version is 2.0.0").stdout;
    let dropped = [
        "the resource type",
        "the property `Serial`",
        "the property `Shade`",
        "the attribute `Arn`",
        "the property `Size.Socket`",
        "the value `dim` of `Mode`",
        "the alternative `String` of `Size`",
    ];
    assert!(preview.contains("Would drop 7 deprecated members:"), "{preview}");
    assert!(publisher.scratch.contents("out") == before);

    let notes = publisher.release("--drop-deprecated-before 1.3.0", "2.0.0");
    for member in dropped.map(|member| format!("{member}, deprecated since 1.2.0")) {
        assert!(preview.contains(&member) && notes.contains(&member), "{member}:\n{preview}\n{notes}");
    }
    let (spec, model) = (publisher.spec(), publisher.model());
    assert_eq!(keys(&spec["ResourceTypes"]), [THING]);
    assert_eq!(keys(&spec["ResourceTypes"][THING]["Properties"]), ["Mode", "Name", "Size"]);
    assert_eq!(keys(&spec["ResourceTypes"][THING]["Attributes"]), ["Serial"]);
    assert!(!spec.to_string().contains("Shade") && !model.to_string().contains("Shade"));
    assert_eq!(model.to_string().matches("deprecatedSince").count(), 1);
    assert_eq!(model["properties"]["fields"]["Serial"]["readOnly"], true);
    publisher.release("", "2.0.0");
}

#[test]
fn pruning_spares_what_is_back_what_is_marked_and_what_has_only_now_gone() {
    let marked = |names| and(strings(names), json!({ "deprecatedProperties": ["/properties/Marked"] }));
    let publisher = Publisher::first(marked("Marked Back Old Fresh"));
    publisher.set(marked("Marked Fresh")).release("", "1.1.0");
    publisher.set(marked("Marked Back")).release("--drop-deprecated-before 2.0.0", "2.0.0");
    assert_eq!(keys(&publisher.spec()["ResourceTypes"][THING]["Properties"]), ["Back", "Fresh", "Marked"]);
    assert_eq!(publisher.model()["properties"]["fields"]["Fresh"]["deprecatedSince"], "2.0.0");
}

#[test]
fn a_release_of_cfnforge_0_1_0_continues_from_the_configured_version() {
    for (config, earlier, next) in [("", "0.1.0", "0.2.0"), ("[package]\nversion = '4.2.0'", "4.2.0", "4.3.0")] {
        let publisher = Publisher { scratch: Scratch::new(), emit: "spec" };
        publisher
            .scratch
            .write("cfnforge.toml", config)
            .write("out/model.json", include_str!("stored/v1/release/model.json"));
        publisher.set(other(strings("A"))).release("", next);
        let model = publisher.model();
        assert_eq!(model["deprecatedSince"], next);
        assert!(model.to_string().contains(&format!(r#""deprecatedSince":"{earlier}""#)), "{model}");
    }
}

#[test]
fn a_stored_release_with_versions_is_carried_on_whole() {
    let publisher = Publisher { scratch: Scratch::new(), emit: "spec" };
    let stored = repository("tests/spec/stored/v1/versioned");
    let folder = stored.to_str().unwrap();
    publisher.scratch.run_with(["lift", &format!("{folder}/spec.json"), "-o", "in"]).exits(0);
    publisher.set(other(strings("A")));
    publisher.scratch.run_with(["build", "in", "--emit", "spec", "--compatible-with", folder, "-o", "out"]).exits(0);
    let (stored, mut written): (Value, _) = (
        serde_json::from_str(include_str!("stored/v1/versioned/model.json")).unwrap(),
        publisher.scratch.read_json("out/model.json"),
    );
    assert_eq!(
        written["changelog"].as_object_mut().unwrap().remove("1.2.0").unwrap(),
        format!("### New resource types\n\n- `{OTHER}`\n")
    );
    assert_eq!(
        (&written["changelog"], &written["resources"][THING]),
        (&stored["changelog"], &stored["resources"][THING])
    );
}

#[test]
fn the_model_has_what_an_outside_generator_needs() {
    let handlers = json!({ "read": { "permissions": ["b:Get", "a:Get"], "timeoutInMinutes": 5 }, "list": {} });
    let unordered = and(list(string()), json!({ "insertionOrder": false }));
    let keywords = json!({
        "typeName": "AWS::Test::Thing",
        "definitions": { "Tag": key_value(), "Pair": key_value() },
        "properties": { "Tags": list(to("Tag")), "Pairs": list(to("Pair")), "Zones": unordered, "Scope": record(json!({ "Id": string() })), "Arn": string() },
        "primaryIdentifier": ["/properties/Scope/Id", "/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": handlers,
    });
    let publisher = Publisher::emitting("model", keywords);
    // A compatible build must give the same facts as the first one.
    for _ in 0..2 {
        let model = publisher.scratch.read_json("out/model.json")["resources"]["AWS::Test::Thing"].take();
        let fields = &model["properties"]["fields"];
        let flags = |flag| ["Tags", "Pairs", "Zones"].map(|key| fields[key]["type"][flag].as_bool());
        assert_eq!(
            (flags("globalTag"), flags("insertionOrder")),
            ([Some(true), None, None], [None, None, Some(false)])
        );
        assert_eq!(
            (&model["primaryIdentifier"], &model["cannotBeCreated"]),
            (&json!(["Scope.Id", "Arn"]), &json!(true))
        );
        assert_eq!(
            model["handlers"],
            json!({ "list": {}, "read": { "permissions": ["a:Get", "b:Get"], "timeoutInMinutes": 5 } })
        );
        let page = |field: &Value| Some(field["documentationUrl"].as_str()?.rsplit_once('/')?.1.to_owned());
        assert_eq!(page(&fields["Zones"]).unwrap(), "aws-resource-test-thing.html#cfn-test-thing-zones");
        assert_eq!(
            page(&model["types"]["Scope"]["fields"]["Id"]).unwrap(),
            "aws-properties-test-thing-scope.html#cfn-test-thing-scope-id"
        );
        assert_eq!(page(&fields["Arn"]), None);
        publisher.release("", "1.0.0");
    }
}
