//! Edits one property of a template at random. `plan` must find that edit, and otherwise only what refers to it.

use cfnforge::{Catalog, ChangeSet, Input, PlanOptions, Stacks, Template};
use serde_json::{Value, json};

/// The pointers to the plain scalars below a value. The arguments of functions are left out, since an edit of one need
/// not change the result.
fn scalars(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(entries) if entries.keys().any(|key| key == "Ref" || key.starts_with("Fn::")) => {}
        Value::Object(entries) => {
            for (key, member) in entries {
                scalars(member, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), found);
            }
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, item)| scalars(item, format!("{pointer}/{index}"), found))
        }
        Value::Null => {}
        Value::Bool(_) | Value::Number(_) | Value::String(_) => found.push(pointer),
    }
}

fn plan_json(catalog: &Catalog, old: &Value, new: &Value) -> cfnforge::Result<ChangeSet> {
    let [old, new] = [old, new].map(|template| Stacks::from(Template::parse("stack.json", &template.to_string())));
    cfnforge::plan(&old, &new, catalog, &PlanOptions::default())
}

/// Makes one edit, and returns whether that gave a template to compare.
pub fn assert_finds_an_edit(catalog: &Catalog, name: &str, template: &Value, random: &mut fastrand::Rng) -> bool {
    const MARK: &str = "seeded-edit";
    let mut places = Vec::new();
    for (id, resource) in template["Resources"].as_object().into_iter().flatten() {
        // A resource that may not exist has no change to find, and the CDK's metadata is left out on purpose.
        if resource["Condition"].is_null() && resource["Type"] != "AWS::CDK::Metadata" {
            let mut found = Vec::new();
            scalars(&resource["Properties"], "/Properties".to_owned(), &mut found);
            places.extend(found.into_iter().filter(|path| path != "/Properties").map(|path| (id, path)));
        }
    }
    let Some((id, path)) = random.choice(&places) else { return false };
    let mut edited = template.clone();
    *edited["Resources"][id].pointer_mut(path).unwrap() = json!(MARK);

    let changes = match plan_json(catalog, template, &edited) {
        // SAM builds logical ids from some values, such as the name of a stage.
        Err(error) if error.to_string().contains("[unknown-reference]") && template["Transform"] != Value::Null => {
            return false;
        }
        outcome => outcome.unwrap(),
    };
    let context = format!("{name}, {id}{path}:\n{changes}");
    let own = changes.resources.iter().find(|resource| resource.logical_id == **id).expect(&context);
    // An item's position may differ from the written one, where an earlier item is `AWS::NoValue` or comes from
    // `Globals`.
    let keys =
        |path: &str| Vec::from_iter(path.split('/').filter(|step| step.parse::<usize>().is_err()).map(str::to_owned));
    let is_the_edit =
        |change: &cfnforge::ValueChange| keys(&change.path) == keys(path) && change.new == Some(json!(MARK));
    assert_eq!(own.changes.iter().filter(|change| is_the_edit(change)).count(), 1, "{context}");
    let of_resources = changes.resources.iter().flat_map(|resource| &resource.changes);
    let all = of_resources.chain(changes.outputs.iter().flat_map(|output| &output.changes));
    for change in all.filter(|change| !is_the_edit(change)) {
        assert_eq!(change.old, change.new, "{context}");
        let mut causes = change.cause.as_deref().expect(&context).split([' ', '.']);
        assert!(causes.any(|word| changes.resources.iter().any(|resource| resource.logical_id == word)), "{context}");
    }
    assert!(changes.parameters.is_empty() && changes.sections.is_empty(), "{context}");
    true
}

fn random_template(random: &mut fastrand::Rng) -> Value {
    let mut resources = serde_json::Map::new();
    for index in 0..8 {
        let mut text = || match (random.u8(..6), random.usize(..index.max(1))) {
            (0, earlier) if index > 0 => json!({ "Ref": format!("R{earlier}") }),
            (1, earlier) if index > 0 => json!({ "Fn::Sub": format!("${{R{earlier}.Note}}-${{Env}}") }),
            (2, _) => json!({ "Fn::If": ["IsLive", "a", { "Ref": "AWS::NoValue" }] }),
            _ => json!(random.u8(..3)),
        };
        let properties = json!({
            "Name": text(), "Tier": text(), "Note": text(), "Lid": { "Hinge": text(), "Colour": text() },
            "Steps": [text(), text(), text()], "Labels": [text(), text(), text()],
            "Disks": [{ "Kind": text(), "Label": text() }, { "Kind": text(), "Steps": [text()] }],
        });
        resources.insert(format!("R{index}"), json!({ "Type": "Acme::Shop::Box", "Properties": properties }));
    }
    json!({
        "Parameters": { "Env": { "Type": "String" } },
        "Conditions": { "IsLive": { "Fn::Equals": [{ "Ref": "Env" }, "live"] } },
        "Resources": resources,
    })
}

#[test]
fn each_edit_is_found_and_nothing_unrelated() {
    let project = crate::project();
    let catalog = Catalog::open(&Input::new([project.path("schemas")])).unwrap();
    for seed in 0..std::env::var("CFNFORGE_SEEDS").map_or(60, |seeds| seeds.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        assert!(assert_finds_an_edit(&catalog, &format!("seed {seed}"), &random_template(&mut random), &mut random));
    }
}
