//! Reads each JSON template that is named, and fails unless it is written again with the same keys, order and
//! spelling. `.ci/bindings` runs it on real templates.

use std::error::Error;

use cfn_resources::{Json, RawResource, Template};

fn main() -> Result<(), Box<dyn Error>> {
    let mut in_structs = 0;
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        let template = Template::from_json(&text).map_err(|error| format!("{path}: {error}"))?;
        assert_eq!(template.to_json(), text.parse::<Json>()?.to_string(), "{path}");
        in_structs += template.resources().count() - template.all::<RawResource>().count();
    }
    assert!(in_structs > 0, "no resource was read into a struct");
    println!("{in_structs} resources went through their structs unchanged");
    Ok(())
}
