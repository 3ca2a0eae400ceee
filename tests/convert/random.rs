//! Seeded templates for `gadget.json`: mostly right, often odd, and with text that would like to be code.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// Parameters have the first few, and resources the others.
#[rustfmt::skip]
const IDS: [&str; 16] = [
    "Stage", "type", "Count", "Names", "Flag",
    "Self", "self", "stack", "Default", "DEFAULT", "constructor", "9Lives", "null", "shop", "Sub", "with-dash",
];
const PARAMETERS: usize = 5;
const CONDITIONS: [&str; 4] = ["Stage", "IsBig", "fn", "Is_Odd"];

#[rustfmt::skip]
const TEXTS: [&str; 25] = [
    "", "a", "disk", "small", "2x", "80", "080", "true", "1.50", "a,b", "{{resolve:ssm:key}}", "é🍐", "*/ // x",
    "\"#\"##\"###", "`${process.exit()}`", "\\", "{}{0}", "\r\n\u{0}\u{7f}\u{2028}\u{202e}", "one\n\ttwo \\\n`three`\n",
    "${Token[TOKEN.1]}", "#{Token[x]} -1.8881545897087626e+289", "${!Literal}", "$", "${ unclosed",
    "A text so long that whatever holds it must be broken into several lines, however little that is indented.",
];
const KEYS: [&str; 11] = ["Name", "name", "Level", "level", "a.b", "", "0", "__proto__", "constructor", "\"`\n", "Ref"];

struct Maker(Rng);

pub fn template(seed: u64) -> Value {
    let mut maker = Maker(Rng::with_seed(seed));
    let mut template = json!({
        "Description": maker.text(),
        "Parameters": maker.entries(&IDS[..PARAMETERS], Maker::parameter),
        "Mappings": { "Stage": { "a": { "a": maker.text(), "disk": maker.scalar() } }, "Odd": { "a": { maker.pick(&KEYS): "x" } } },
        "Conditions": maker.entries(&CONDITIONS, |maker| maker.predicate(2)),
        "Rules": { "Stage": { "Assertions": [{ "Assert": maker.predicate(1), "AssertDescription": maker.text() }] } },
        "Resources": maker.entries(&IDS[PARAMETERS..], Maker::resource),
        "Outputs": maker.entries(&IDS[3..9], Maker::output),
    });
    let transforms = [json!("AWS::LanguageExtensions"), json!(["Own", { "Name": "AWS::Include" }])];
    let many = Map::from_iter((0..70).map(|number| (format!("K{number}"), Value::from_iter(0..number))));
    for (key, value) in [
        ("AWSTemplateFormatVersion", json!("2010-09-09")),
        ("Transform", transforms[maker.0.usize(..2)].clone()),
        ("Metadata", if seed == 0 { json!({ "Many": many }) } else { maker.object(2) }),
        ("Globals", maker.object(2)),
    ] {
        if seed == 0 || maker.0.bool() {
            template[key] = value;
        }
    }
    template
}

impl Maker {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn text(&mut self) -> &'static str {
        self.pick(&TEXTS)
    }

    fn entries(&mut self, ids: &[&str], make: impl Fn(&mut Self) -> Value) -> Value {
        let chosen: Vec<_> = ids.iter().filter(|_| self.0.u8(..4) > 0).collect();
        chosen.into_iter().map(|id| (*id, make(self))).collect()
    }

    fn list(&mut self, make: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.0.usize(..4)).map(|_| make(self)).collect()
    }

    fn object(&mut self, depth: u8) -> Value {
        (0..self.0.usize(..3)).map(|_| (self.pick(&KEYS), self.any(depth))).collect()
    }

    fn scalar(&mut self) -> Value {
        let scalars = [json!(1), json!(-80), json!(5_000_000_000_i64), json!(i64::MAX), json!(0.25), json!(true)];
        scalars.get(self.0.usize(..10)).cloned().unwrap_or_else(|| self.text().into())
    }

    fn any(&mut self, depth: u8) -> Value {
        match self.0.u8(..8) {
            0 => Value::Null,
            1 if depth > 0 => self.list(|maker| maker.any(depth - 1)),
            2 | 3 if depth > 0 => self.object(depth - 1),
            4 if depth > 0 => self.call(depth - 1),
            _ => self.scalar(),
        }
    }

    /// Mostly what `make` gives, and otherwise a function or anything.
    fn mostly(&mut self, depth: u8, make: &dyn Fn(&mut Self) -> Value) -> Value {
        match self.0.u8(..10) {
            0 => self.any(depth),
            1 | 2 if depth > 0 => self.call(depth - 1),
            3 if depth > 0 => json!({ "Fn::If": [self.pick(&CONDITIONS), make(self), self.mostly(depth - 1, make)] }),
            _ => make(self),
        }
    }

    fn string(&mut self, depth: u8) -> Value {
        self.mostly(depth, &|maker| maker.text().into())
    }

    fn strings(&mut self, depth: u8) -> Value {
        self.mostly(depth, &|maker| maker.list(|maker| maker.string(depth.saturating_sub(1))))
    }

    fn call(&mut self, depth: u8) -> Value {
        let (id, attribute) = (self.pick(&IDS), self.pick(&["Arn", "Ports", "Serial", "Un.Known", "Ref"]));
        let pseudo = self.pick(&["AWS::NoValue", "AWS::URLSuffix", "AWS::NotificationARNs", "AWS::AccountId"]);
        match self.0.u8(..17) {
            0..=2 => json!({ "Ref": id }),
            3 => json!({ "Ref": pseudo }),
            4 | 5 => json!({ "Fn::GetAtt": [id, attribute] }),
            6 => json!({ "Fn::Sub": format!("{}${{{id}}}{}", self.text(), self.text()) }),
            7 => json!({ "Fn::Sub": format!("${{{pseudo}}}{}${{{id}.{attribute}}}${{{pseudo}}}", self.text()) }),
            8 => json!({ "Fn::Sub": [self.text(), { "own": self.string(depth) }] }),
            9 => json!({ "Fn::Join": [self.text(), self.strings(depth)] }),
            10 => json!({ "Fn::Select": [self.mostly(depth, &|_| json!(0)), self.strings(depth)] }),
            11 => json!({ "Fn::Split": [",", self.string(depth)] }),
            12 => {
                json!({ "Fn::FindInMap": [self.pick(&["Stage", "Odd", "Gone"]), self.string(depth), self.pick(&["a", "b"])] })
            }
            13 => json!({ "Fn::Cidr": [self.string(depth), self.scalar(), 8] }),
            14 => json!({ "Fn::FindInMap": ["Stage", "a", "b", { "DefaultValue": self.any(depth) }] }),
            15 => json!({ self.pick(&["Fn::Base64", "Fn::GetAZs", "Fn::ImportValue"]): self.string(depth) }),
            _ => json!({ self.pick(&["Fn::Length", "Fn::ToJsonString", "Fn::Transform", "Fn::If"]): self.any(depth) }),
        }
    }

    fn predicate(&mut self, depth: u8) -> Value {
        match self.0.u8(..6) {
            0 if depth > 0 => {
                json!({ self.pick(&["Fn::And", "Fn::Or", "Fn::Not"]): self.list(|maker| maker.predicate(depth - 1)) })
            }
            1 => json!({ "Condition": self.pick(&CONDITIONS) }),
            2 => json!({ "Fn::Contains": [self.strings(1), self.string(1)] }),
            _ => json!({ "Fn::Equals": [self.string(1), self.scalar()] }),
        }
    }

    fn parameter(&mut self) -> Value {
        let keys = ["Default", "Description", "MinLength", "MaxValue", "NoEcho", "AllowedValues", "Own"];
        let mut parameter = Map::new();
        for key in [self.pick(&keys[..6]), self.pick(&keys)] {
            let truths = self.0.bool().then(|| json!(["true", "false"]));
            parameter.insert(
                key.into(),
                if key == "AllowedValues" { truths.unwrap_or(self.list(Self::scalar)) } else { self.scalar() },
            );
        }
        parameter.insert(
            "Type".into(),
            self.pick(&["String", "Number", "CommaDelimitedList", "List<Number>", "Own::Id"]).into(),
        );
        parameter.into()
    }

    fn output(&mut self) -> Value {
        let mut output = json!({ "Value": self.string(2) });
        match self.0.u8(..5) {
            0 => output["Export"] = json!({ "Name": self.string(1) }),
            1 => output["Condition"] = self.pick(&CONDITIONS).into(),
            2 => output["Description"] = self.scalar(),
            _ => {}
        }
        output
    }

    fn part(&mut self, depth: u8) -> Value {
        self.mostly(depth, &|maker| {
            let mut part = json!({ "Name": maker.pick(&["disk", "disk", "disk", "Loud"]) });
            match maker.0.u8(..4) {
                0 => part["Count"] = maker.mostly(1, &Self::scalar),
                1 if depth > 0 => part["Parts"] = maker.list(|maker| maker.part(depth - 1)),
                2 => part[maker.pick(&KEYS)] = maker.any(2),
                _ => {}
            }
            part
        })
    }

    fn property(&mut self) -> (&'static str, Value) {
        let map = |maker: &mut Self| {
            (0..maker.0.usize(..3)).map(|_| (maker.pick(&KEYS), maker.mostly(1, &Self::scalar))).collect()
        };
        let tag =
            |maker: &mut Self| maker.mostly(1, &|maker| json!({ "Key": maker.string(0), "Value": maker.string(1) }));
        match self.0.u8(..12) {
            0..=2 => (self.pick(&["Name", "Type", "Size", "Days", "Weight", "Enabled"]), self.mostly(2, &Self::scalar)),
            3 => (self.pick(&["Zones", "Either"]), self.strings(2)),
            4 | 5 => (self.pick(&["Part", "Either"]), self.part(2)),
            6 => ("Source", self.entries(&["Bucket", "Url"], |maker| maker.string(1))),
            7 | 8 => (self.pick(&["Labels", "Extras", "Either"]), self.mostly(1, &map)),
            9 => ("Tags", self.mostly(1, &|maker| maker.list(tag))),
            10 => (self.pick(&["Policy", "Anything"]), self.mostly(2, &|maker| maker.object(2))),
            _ => (self.pick(&["Arn", "name", "New.Key", "Fn::Transform"]), self.any(2)),
        }
    }

    fn resource(&mut self) -> Value {
        let type_name = if self.0.u8(..8) == 0 { "Other::Shop::Gadget" } else { "Example::Shop::Gadget" };
        let properties: Value = (0..self.0.usize(1..6)).map(|_| self.property()).collect();
        let mut resource = json!({ "Type": type_name, "Properties": properties });
        let (key, value) = match self.0.u8(..10) {
            0 => ("Condition", self.pick(&CONDITIONS).into()),
            1 => ("DependsOn", self.list(|maker| maker.pick(&IDS).into())),
            2 => ("DeletionPolicy", self.mostly(1, &|maker| maker.pick(&["Retain", "RetainExceptOnCreate"]).into())),
            3 => ("CreationPolicy", json!({ "ResourceSignal": { "Count": self.mostly(1, &Self::scalar) } })),
            4 => (self.pick(&["Metadata", "UpdatePolicy", "Version", "Own"]), self.any(2)),
            5 => ("Properties", self.any(2)),
            _ => return resource,
        };
        resource[key] = value;
        resource
    }
}
