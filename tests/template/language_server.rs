//! The editor schema and settings inside yaml-language-server, which `.ci/template` installs.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::Scratch;
use crate::{thing, value_rules};

struct Server {
    process: Child,
    messages: Receiver<Value>,
    settings: Value,
    folder: String,
    documents: usize,
    _workspace: tempfile::TempDir,
}

fn read_message(reader: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    serde_json::from_reader(reader.take(length)).ok()
}

impl Server {
    fn start(thing: &Value) -> Self {
        let scratch = Scratch::new();
        let other = json!({ "typeName": "Example::Test::ThingHolder", "properties": { "Grip": { "type": "string" } } });
        scratch.write_json("in/thing.json", thing).write_json("in/other.json", &other);
        (0..)
            .zip(crate::sam::schemas())
            .take(2)
            .for_each(|(n, schema)| _ = scratch.write_json(&format!("in/{n}.json"), &schema));
        scratch.run("build in -o out --emit template-schema").exits(0);
        let emitted = scratch.read_json("out/vscode-settings.json");
        // The server's globs do not match below a hidden folder, which the scratch folder is.
        let workspace = tempfile::TempDir::with_prefix("workspace").unwrap();
        std::fs::copy(scratch.path("out/template.schema.json"), workspace.path().join("template.schema.json")).unwrap();
        let settings = json!({
            "validate": true, "hover": true, "completion": true,
            "customTags": emitted["yaml.customTags"], "schemas": emitted["yaml.schemas"],
            "schemaStore": { "enable": false }, "kubernetesCRDStore": { "enable": false },
        });
        let program = std::env::var_os("YAML_LANGUAGE_SERVER").expect("YAML_LANGUAGE_SERVER must name the program");
        let mut process =
            Command::new(program).arg("--stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });

        let folder = format!("file://{}", workspace.path().display());
        let mut server =
            Self { process, messages, settings, folder: folder.clone(), documents: 0, _workspace: workspace };
        let capabilities = json!({ "workspace": { "configuration": true } });
        let folders = json!([{ "uri": folder, "name": "out" }]);
        server.request(
            "initialize",
            json!({ "rootUri": folder, "workspaceFolders": folders, "capabilities": capabilities }),
        );
        server.send(json!({ "method": "initialized", "params": {} }));
        server.receive(|message| message["method"] == "workspace/configuration");
        server
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Waits for a message that `is_wanted` selects, and answers the server's own requests meanwhile.
    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message =
                self.messages.recv_timeout(Duration::from_secs(90)).expect("the server has stopped answering");
            if message.get("id").is_some() && message.get("method").is_some() {
                let section = |item: &Value| if item["section"] == "yaml" { self.settings.clone() } else { json!({}) };
                let result: Option<Vec<_>> =
                    message["params"]["items"].as_array().map(|items| items.iter().map(section).collect());
                self.send(json!({ "id": message["id"], "result": result }));
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": method, "method": method, "params": params }));
        self.receive(|message| message["id"] == method)["result"].take()
    }

    /// Opens a template whose one resource has these properties. Returns the document's URI and its problems.
    fn open(&mut self, properties: &str) -> (String, Vec<String>) {
        self.documents += 1;
        let uri = format!("{}/{}.cfn.yaml", self.folder, self.documents);
        let text = format!("Resources:\n  It:\n    Type: Example::Test::Thing\n    Properties:\n      {properties}\n");
        let document = json!({ "uri": uri, "languageId": "yaml", "version": 1, "text": text });
        self.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
        let published = self.receive(|message| {
            message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri
        });
        let problems = published["params"]["diagnostics"].as_array().unwrap().iter();
        (uri, problems.map(|problem| problem["message"].as_str().unwrap().to_owned()).collect())
    }

    /// Asks about the place in the properties that `|` marks.
    fn ask(&mut self, method: &str, properties: &str) -> Value {
        let before = format!("      {}", properties.split_once('|').unwrap().0);
        let position =
            json!({ "line": 4 + before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() });
        let (uri, _) = self.open(&properties.replace('|', ""));
        self.request(method, json!({ "textDocument": { "uri": uri }, "position": position }))
    }

    fn completions(&mut self, properties: &str) -> Vec<String> {
        let items = self.ask("textDocument/completion", properties)["items"].take();
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
#[ignore = "needs YAML_LANGUAGE_SERVER"]
fn completes_and_explains_a_nested_property() {
    let mut server = Server::start(&thing());
    let has = |labels: &[String], wanted: &str| labels.iter().any(|label| label == wanted);
    let keys = server.completions("Lid:\n        Colour: red\n        |");
    assert!(has(&keys, "Hinges") && !has(&keys, "Size"), "{keys:?}");
    let top = server.completions("Size: 1\n      |");
    assert!(has(&top, "Lid") && !has(&top, "Grip") && !has(&top, "Arn"), "{top:?}");
    let values = server.completions("Lid:\n        Colour: |");
    assert!(has(&values, "red") && has(&values, "green"), "{values:?}");
    for (section, name) in [
        ("Parameters:\n  P:\n    Type: |", "List<AWS::EC2::Subnet::Id>"),
        ("Transform: |", "AWS::LanguageExtensions"),
        ("Transform:\n  - |", "AWS::LanguageExtensions"),
    ] {
        let names = server.completions(&format!("{{}}\n{section}"));
        assert!(has(&names, name), "{names:?}");
    }
    for (properties, description) in [
        ("Lid:\n        Hin|ges: 2", "How many hinges"),
        ("Po|licy: {}", "A `JSON` *policy*."),
        ("Lids:\n        - Col|our: red", "paint"),
        ("Lid: {Col|our: !Ref P}", "paint"),
        ("{}\n    Depen|dsOn: A", "before this one"),
        ("{}\n  B:\n    Ty|pe: Example::Test::Thing", "A type for one test"),
    ] {
        let hover = server.ask("textDocument/hover", properties).to_string();
        assert!(hover.contains(description) && !hover.contains("||"), "{hover}");
    }
}

#[test]
#[ignore = "needs YAML_LANGUAGE_SERVER"]
fn takes_functions_and_names_the_real_cause() {
    let mut server = Server::start(&thing());
    for good in [
        "{Name: 42, Size: '3', Open: yes, Lid: {Colour: '{{resolve:ssm:a}}'}}",
        "{Name: !Base64 {'Fn::Sub': a}, Names: !GetAZs '', Size: !Ref P, Lid: !If [A, {Colour: red}, !Ref N]}",
        "{Names: [!Ref N, !Ref N, a], Policy: {A: [!GetAtt A.B], Condition: {}}, Lid: !Transform {Name: M}}",
        "{}\nTransform: [Mine, {Name: AWS::Include, Parameters: {A: !Ref P}}]\nParameters: {P: {Type: List<Novel>}}",
        "{}\n    DependsOn: [A]\n    Metadata: {a: b}\n    DeletionPolicy: Retain\n  Own: {Type: 'Custom::A', Properties: {A: b}}",
        "{}\n  Placeholder: {Type: 'AWS::Serverless::Api', Condition: Never}",
        "{}\n  F: {Type: 'AWS::Serverless::Function', Properties: {Events: {A: {Novel: a}}}}\nGlobals: {Api: {Cors: a}}",
    ] {
        assert_eq!(server.open(good).1, [""; 0], "{good}");
    }
    for (bad, cause) in [
        ("Sise: 1", "Property Sise is not allowed"),
        ("Lid: {}", "Missing property \"Colour\""),
        ("Lid: {Colour: blue}", "Valid values: \"red\""),
        ("Size: !If [A, 1, 31]", "above the maximum"),
        ("Lid: {'Fn::If': [A, {Colour: red}, {}]}", "Missing property \"Colour\""),
        ("Names: [a, b, c]", "too many items"),
        ("Name: {'Fn::Join': [a]}", "too few items"),
        ("Name:", "Incorrect type"),
        ("{}\n  Other: {Type: 'Example::Test::Thin'}", "Unknown resource type"),
        ("{}\n  Other: {Type: 'AWS::Serverless::Funtion'}", "Unknown resource type"),
        ("{}\n  F: {Type: 'AWS::Serverless::Function', Properties: {Timeot: 3}}", "Property Timeot is not allowed"),
        ("{}\n  Door: {Type: 'AWS::Serverless::Api'}", "Missing property \"Properties\""),
        ("{}\nGlobals: {Function: {Timeot: 3}}", "Property Timeot is not allowed"),
    ] {
        let problems = server.open(bad).1;
        assert!(problems.len() == 1 && problems[0].contains(cause), "{bad}: {problems:?}");
    }
}

#[test]
#[ignore = "needs YAML_LANGUAGE_SERVER"]
fn follows_the_table_of_value_rules() {
    let mut server = Server::start(&value_rules::schema_of_all_cases());
    let accepts = |property: &str, _: &Value, value: &Value| server.open(&format!("{property}: {value}")).1.is_empty();
    value_rules::assert_follows_table("editor", accepts);
}
