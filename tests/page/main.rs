//! report.html: its file, and what it shows in a real browser. `.ci/page` runs the tests that need one.

#[path = "../common/mod.rs"]
mod common;

use std::process::Command;

use serde_json::{Map, Value, json};

use common::{Run, Scratch, schema};

const HOSTILE: [&str; 4] = [
    "</script><script>document.title='taken'</script>",
    "<img src=x onerror=document.title=`taken`>",
    "<!--<script>",
    "&lt;b&gt;\u{202e}",
];

/// Builds the report of types that each have so many properties with this schema.
fn report(types: &[(&str, usize, Value)]) -> Scratch {
    let scratch = Scratch::new();
    for (index, (type_name, count, property)) in types.iter().enumerate() {
        let properties: Map<_, _> = (0..*count).map(|number| (format!("P{number:05}"), property.clone())).collect();
        let schema = json!({ "typeName": type_name, "properties": properties, "additionalProperties": false });
        scratch.write_json(&format!("schemas/{index}.json"), &schema);
    }
    scratch.run("build schemas -o out --emit report").exits(0);
    scratch
}

fn hostile_report() -> Scratch {
    let properties: Map<_, _> =
        HOSTILE.iter().map(|&text| (text.to_owned(), json!({ "type": "string", "pattern": text }))).collect();
    let scratch = Scratch::new();
    scratch.write_json("thing.json", &schema(json!({ "properties": properties })));
    scratch.run("build thing.json -o out --emit report").exits(0);
    scratch
}

fn entries(scratch: &Scratch) -> Vec<Value> {
    scratch.read_json("out/report.json")["entries"].as_array().unwrap().clone()
}

/// What the page shows at first and after each step; see `visit.js`.
fn visit(scratch: &Scratch, steps: Value) -> Vec<Value> {
    let script = include_str!("visit.js");
    let visitor =
        format!(r#"<script id="steps" type="text/plain">{steps}</script><script type="module">{script}</script>"#);
    scratch.write("visited.html", scratch.read("out/report.html") + &visitor);

    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,900", "--dump-dom"]);
    // Chromium's sandbox does not start as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", scratch.path("profile").display())).arg(scratch.path("visited.html"));
    let run = Run::of(&mut browser).exits(0);
    let (_, views) = run.stdout.rsplit_once(r#"<output id="views">"#).unwrap_or_else(|| panic!("{}", run.stderr));
    let views = percent_encoding::percent_decode_str(views.split('<').next().unwrap()).decode_utf8().unwrap();
    serde_json::from_str(&views).unwrap()
}

fn bars(chart: &Value) -> Vec<String> {
    let text = |bar: &Value| format!("{} {}", bar["label"].as_str().unwrap(), bar["count"].as_str().unwrap());
    chart.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn the_file_has_no_markup_from_a_schema_and_names_no_other_file() {
    let page = hostile_report().read("out/report.html");
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
    assert!(page.contains("onerror"), "the text itself is kept");
    for outside in ["<img", "<!--", "<link", "href=", "url(", "@import", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn schema_text_stays_text() {
    let scratch = hostile_report();
    let views = visit(&scratch, json!([{ "address": "#search=%3Cimg" }]));
    assert_eq!(views[0]["title"], "cfnforge loss report");
    assert_eq!(views[0]["tagsInRows"], json!(["code", "td", "tr"]));
    assert_eq!(views[0]["requests"], 0);
    let shown = |entry: &Value| entry["pointer"].as_str().unwrap().replace('\u{202e}', "\\u{202e}");
    let mut expected: Vec<String> = entries(&scratch).iter().map(shown).collect();
    let mut pointers: Vec<String> = serde_json::from_value(views[0]["pointers"].clone()).unwrap();
    expected.sort();
    pointers.sort();
    assert!(pointers.len() >= HOSTILE.len());
    assert_eq!(pointers, expected);
    assert!(
        views[1]["messages"].as_array().unwrap().iter().any(|message| message.as_str().unwrap().contains(HOSTILE[1]))
    );
}

#[test]
#[ignore = "needs Chromium"]
fn forty_thousand_entries_can_be_charted_searched_filtered_and_paged() {
    let scratch = report(&[
        ("Example::Shop::Basket", 19_996, json!({ "type": "string", "pattern": "^a" })),
        ("Example::Shop::Till", 9_950, json!({ "type": "string", "pattern": "^b" })),
        ("Example::Depot::Shelf", 10_000, json!({ "type": "string", "enum": ["low", "high"] })),
        ("Example::Depot::Crate", 50, json!({ "$ref": "#/definitions/Missing" })),
    ]);
    let entries = entries(&scratch);
    assert_eq!(entries.len(), 40_000, "one for each property, and a note for each type");
    let code = |at: &str| entries.iter().find(|entry| entry["pointer"] == at).unwrap()["code"].as_str().unwrap();
    let [pattern, values, dangling] =
        ["pattern", "enum", "$ref"].map(|keyword| code(&format!("/properties/P00000/{keyword}")));
    let note = code("");
    let steps = json!([
        { "click": "clear" },
        { "click": "next" },
        { "click": "service:Example::Depot" },
        { "fill": "code", "value": values },
        { "click": "clear" },
        { "fill": "search", "value": " TILL  p0001 " },
        { "fill": "search", "value": "no such text" },
        { "address": "#severity=schema-fault" },
        { "click": "severity:schema-fault" },
    ]);
    let views: [Value; 10] = visit(&scratch, steps).try_into().unwrap();
    assert!(views.iter().all(|view| view["elements"].as_u64().unwrap() < 2_000), "one page of rows at a time");
    let [opened, first, second, depot, shelf, cleared, searched, unmatched, faults, unfiltered] = views;

    assert_eq!(opened["range"], "1–50 of 50 entries (39,950 more with other severities)");
    assert_eq!(bars(&opened["byCode"]), [format!("{dangling} 50")]);
    assert_eq!(opened["severities"], first["severities"]);

    assert!(first["totals"].as_str().unwrap().contains("40,000 entries in 4 of 4 types"));
    assert_eq!(first["severities"], json!(["50", "0", "39,946", "4"]));
    assert_eq!(
        bars(&first["byCode"]),
        [format!("{pattern} 29,946"), format!("{values} 10,000"), format!("{dangling} 50"), format!("{note} 4")]
    );
    assert_eq!(bars(&first["byService"]), ["Example::Shop 29,948", "Example::Depot 10,052"]);
    let width = |index: usize| first["byCode"][index]["width"].as_f64().unwrap();
    assert!((width(0) / width(1) - 2.995).abs() < 0.05, "bars are to scale");
    assert_eq!(first["pointers"][0], "/properties/P00000/$ref", "the gravest come first");
    assert_eq!(
        (&first["range"], &first["disabled"]),
        (&json!("1–100 of 40,000 entries"), &json!(["clear", "previous"]))
    );

    assert_eq!(second["range"], "101–200 of 40,000 entries");
    assert_eq!(second["pointers"][0], "/properties/P00050/enum");
    assert_eq!(depot["range"], "1–100 of 10,052 entries");
    assert_eq!(bars(&depot["byCode"]), [format!("{values} 10,000"), format!("{dangling} 50"), format!("{note} 2")]);
    assert_eq!(bars(&depot["byService"]), bars(&first["byService"]), "a chart ignores its own filter");
    assert_eq!(shelf["range"], "1–100 of 10,000 entries");
    assert_eq!(shelf["address"], format!("#code={values}&service=Example%3A%3ADepot"));
    assert_ne!(shelf["explanation"], "");
    assert_eq!(cleared, first);
    assert_eq!(
        (&searched["range"], &searched["disabled"]),
        (&json!("1–10 of 10 entries"), &json!(["previous", "next"]))
    );
    assert_eq!(unmatched["range"], "No entry matches.");
    assert_eq!(faults["range"], opened["range"]);
    assert_eq!(unfiltered["range"], first["range"]);
}
