//! Reads a whole template from YAML, and writes it as YAML. `yaml_rules` decides what scalars and tags mean.

use std::collections::{HashMap, HashSet};

use super::numerals::{self, Digits, Numerals};
use super::read::wrong_kind;
use super::{Error, ErrorKind, Json, Object, Template, parse};
use crate::yaml_rules::{self, Content, Event, Events, Guarded, Malformed, Meaning, Node};

/// How deeply lists and objects may nest. `serde_json` has the same limit.
const DEEPEST: usize = 128;

/// How much all aliases together may copy. Text counts by its bytes, and each value counts as 32 bytes more.
const MOST_COPIED: usize = 64 << 20;

impl Template {
    /// Reads a template in YAML 1.1 as CloudFormation does, with short tags such as `!Ref`. Aliases and merge keys are
    /// expanded, comments are dropped, and a bare `1.10` is the number 1.1. Needs the feature `yaml`.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json), and if the text is no YAML.
    #[inline]
    pub fn from_yaml(text: &str) -> Result<Self, Error> {
        let (sections, numerals) = sections(text)?;
        Self::read(sections, numerals, crate::SERVICES)
    }

    /// The template in YAML, with short tags, and with block scalars for text that has lines. Needs the feature `yaml`.
    pub fn to_yaml(&self) -> String {
        let json = self.to_value();
        let text = self.numerals.restore(json.to_string(), &json);
        let numerals: Vec<&str> = numerals::tokens(&text).map(|token| &text[token]).collect();
        yaml_rules::write::template(json.as_object().unwrap_or(&Object::new()), &numerals)
    }
}

fn sections(text: &str) -> Result<(Object, (Numerals, Digits)), Error> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    let source = Guarded::new(&text).map_err(|malformed| syntax_error(&text, malformed))?;
    let mut reader = Reader { events: Events::new(&source), anchors: HashMap::new(), copied: 0 };
    let root = reader.root().map_err(|malformed| syntax_error(source.text(), malformed))?;

    let mut written = Vec::new();
    let sections = match root.to_json(&mut written) {
        Json::Object(sections) => sections,
        other => return Err(wrong_kind("a template", &other)),
    };
    if let Some((name, section)) =
        sections.iter().find(|(name, json)| parse::holds_logical_ids(name) && !json.is_object())
    {
        return Err(wrong_kind("an object of logical ids", section).under(name));
    }
    let numerals = Numerals::read(&written.join(" "), &sections)?;
    Ok((sections, numerals))
}

fn syntax_error(text: &str, Malformed { offset, message, hint }: Malformed) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let (line, column) =
        (before.split('\n').count(), before.chars().rev().take_while(|sign| *sign != '\n').count() + 1);
    let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
    Error::new(ErrorKind::Syntax, format!("line {line}, column {column}: {message}{hint}"))
}

#[derive(Clone)]
enum Tree {
    /// A scalar's text as written, and its value.
    Scalar(String, Json),
    /// A number, in JSON's syntax.
    Number(String),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl Tree {
    fn scalar(written: String, meaning: Meaning) -> Self {
        let json = match meaning {
            Meaning::Number(decimal) => return Self::Number(decimal),
            Meaning::Text | Meaning::Merge => written.as_str().into(),
            Meaning::Null => Json::Null,
            Meaning::Boolean(truth) => truth.into(),
        };
        Self::Scalar(written, json)
    }

    fn call(function: String, argument: Self) -> Self {
        let text = |text: &str| Self::scalar(text.to_owned(), Meaning::Text);
        let dotted = match &argument {
            Self::Scalar(written, _) if function == "Fn::GetAtt" => written.split_once('.'),
            _ => None,
        };
        let split = dotted.map(|(id, attribute)| Self::List(vec![text(id), text(attribute)]));
        Self::Object(vec![(function, split.unwrap_or(argument))])
    }

    /// The tree's size as [`MOST_COPIED`] counts it, and the number of levels below its root.
    fn measure(&self) -> (usize, usize) {
        let join = |(size, depth): (usize, usize), (key, inner): (usize, &Self)| {
            let inner = inner.measure();
            (size + key + inner.0, depth.max(inner.1 + 1))
        };
        match self {
            Self::Scalar(text, _) | Self::Number(text) => (32 + text.len(), 0),
            Self::List(items) => items.iter().map(|item| (0, item)).fold((32, 0), join),
            Self::Object(entries) => entries.iter().map(|(key, value)| (key.len(), value)).fold((32, 0), join),
        }
    }

    fn to_json<'t>(&'t self, numerals: &mut Vec<&'t str>) -> Json {
        match self {
            Self::Scalar(_, json) => json.clone(),
            Self::Number(numeral) => {
                numerals.push(numeral);
                numeral.parse().unwrap_or_else(|_| Json::from(f64::MAX))
            }
            Self::List(items) => items.iter().map(|item| item.to_json(numerals)).collect(),
            Self::Object(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.to_json(numerals))).collect()
            }
        }
    }
}

struct Reader<'t> {
    events: Events<'t>,
    anchors: HashMap<String, Tree>,
    copied: usize,
}

impl Reader<'_> {
    /// Reads the next value and its offset in the text. None at the end of a list, an object or the text.
    fn next(&mut self, depth: usize) -> Result<Option<(Tree, usize)>, Malformed> {
        let (event, bytes) = self.events.read()?;
        self.value(event, bytes.start, depth).map(|tree| Some((tree?, bytes.start)))
    }

    fn root(&mut self) -> Result<Tree, Malformed> {
        let mut root = Tree::Scalar(String::new(), Json::Null);
        while let Some((tree, at)) = self.next(0)? {
            match (&root, tree) {
                (_, Tree::Scalar(_, Json::Null)) => {}
                (Tree::Scalar(_, Json::Null), tree) => root = tree,
                _ => return Err(Malformed::new(at, yaml_rules::SECOND_DOCUMENT)),
            }
        }
        Ok(root)
    }

    fn value(&mut self, event: Event, at: usize, depth: usize) -> Result<Option<Tree>, Malformed> {
        let Node { content, anchor, function } = match event {
            Event::End => return Ok(None),
            Event::Node(node) => node,
            Event::Alias(anchor) => {
                let Some(tree) = self.anchors.get(&anchor) else {
                    let message = format!("no value before this alias has the anchor {anchor:?}");
                    return Err(Malformed { offset: at, message, hint: Some(yaml_rules::QUOTE_STAR) });
                };
                return copy(tree, &mut self.copied, at, depth).map(Some);
            }
        };
        let inner = depth + 1 + usize::from(function.is_some());
        let mut tree = match content {
            _ if inner > DEEPEST => return Err(too_deep(at)),
            Content::Scalar(written, meaning) => Tree::scalar(written, meaning),
            Content::List => {
                let mut items = Vec::new();
                while let Some((item, _)) = self.next(inner)? {
                    items.push(item);
                }
                Tree::List(items)
            }
            Content::Object => self.object(inner)?,
        };
        if let Some(function) = function {
            tree = Tree::call(function, tree);
        }
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, copy(&tree, &mut self.copied, at, depth)?);
        }
        Ok(Some(tree))
    }

    fn object(&mut self, depth: usize) -> Result<Tree, Malformed> {
        let (mut entries, mut merged, mut keys) = (Vec::new(), Vec::new(), HashSet::new());
        loop {
            let (mut event, bytes) = self.events.read()?;
            let (at, mut is_merge) = (bytes.start, false);
            if let Event::Node(Node { content: Content::Scalar(_, meaning), .. }) = &mut event {
                is_merge = std::mem::replace(meaning, Meaning::Text) == Meaning::Merge;
            }
            let key = match self.value(event, at, depth)? {
                None => break,
                Some(Tree::Scalar(key, _) | Tree::Number(key)) => key,
                Some(_) => return Err(Malformed::new(at, yaml_rules::KEY_IS_NO_TEXT)),
            };
            match self.next(depth)?.ok_or_else(|| Malformed::new(at, "malformed YAML: a value is missing"))?.0 {
                Tree::List(sources) if is_merge => merged.extend(sources.into_iter().map(|source| (source, at))),
                source if is_merge => merged.push((source, at)),
                value if keys.insert(key.clone()) => entries.push((key, value)),
                _ => return Err(Malformed::new(at, format!("duplicate key {key:?}"))),
            }
        }
        for (source, at) in merged {
            let Tree::Object(source) = source else { return Err(Malformed::new(at, yaml_rules::MERGES_NO_OBJECT)) };
            entries.extend(source.into_iter().filter(|(key, _)| keys.insert(key.clone())));
        }
        Ok(Tree::Object(entries))
    }
}

fn copy(tree: &Tree, copied: &mut usize, at: usize, depth: usize) -> Result<Tree, Malformed> {
    let (size, levels) = tree.measure();
    *copied += size;
    match *copied {
        _ if depth + levels > DEEPEST => Err(too_deep(at)),
        0..=MOST_COPIED => Ok(tree.clone()),
        _ => Err(Malformed::new(at, format!("aliases expand past the limit of {} MiB", MOST_COPIED >> 20))),
    }
}

fn too_deep(at: usize) -> Malformed {
    Malformed::new(at, format!("the template is nested deeper than the limit of {DEEPEST} levels"))
}
