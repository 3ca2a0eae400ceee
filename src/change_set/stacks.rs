//! Finds the stacks of one side: a template, the templates in a folder, or a CDK assembly. It also reads the templates
//! of their nested stacks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::facts;
use super::noise::{ASSET_HASH_LENGTH, is_hash_digit};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{limits, text};
use crate::catalog::source::{file, json};
use crate::template::limits::TEMPLATE_BYTES;
use crate::template::{Parsed, Value, search};

/// How deeply stacks, or the stages of an assembly, may nest.
const DEEPEST_NESTING: usize = 32;

/// One side of a [`plan`](crate::plan): the templates of one or more stacks, with those of their nested stacks.
#[derive(Debug)]
pub struct Stacks {
    /// The stacks that are not nested, by name. A template that was given alone has no name.
    pub(super) top: BTreeMap<Option<String>, Stack>,
    /// Every template, each once.
    pub(super) files: Vec<Arc<StackFile>>,
}

#[derive(Debug)]
pub(super) struct Stack {
    pub file: Arc<StackFile>,
    /// The values that an assembly's manifest gives to pseudo parameters such as `AWS::Region`.
    pub environment: BTreeMap<&'static str, String>,
}

#[derive(Debug)]
pub(super) struct StackFile {
    pub template: Parsed,
    /// The template of each nested stack that is on this machine, by the logical id of its resource.
    pub nested: HashMap<Arc<str>, Arc<StackFile>>,
}

impl Stacks {
    /// Reads a template, a folder of templates, or a CDK assembly such as `cdk.out`.
    ///
    /// # Errors
    /// If a template or a manifest cannot be read or parsed, or stacks are nested in a circle.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut reader) = (path.as_ref(), StackReader::default());
        let mut top = BTreeMap::new();
        if !path.is_dir() {
            top.insert(None, Stack { file: reader.file(path)?, environment: BTreeMap::new() });
        } else if let Some(manifest) = manifest_in(path)? {
            reader.assembly(path, &manifest, 0, &mut top)?;
        } else {
            reader.folder(path, &mut top)?;
        }
        Ok(Self { top, files: reader.files.into_values().collect() })
    }

    /// One template that is no file, so that its nested stacks cannot be followed.
    pub(crate) fn of_template(template: Parsed) -> Self {
        let file = Arc::new(StackFile { template, nested: HashMap::new() });
        Self {
            top: BTreeMap::from([(None, Stack { file: file.clone(), environment: BTreeMap::new() })]),
            files: vec![file],
        }
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &Parsed> {
        self.files.iter().map(|file| &file.template)
    }

    pub(super) fn is_folder(&self) -> bool {
        !self.top.contains_key(&None)
    }
}

#[derive(Default)]
struct StackReader {
    /// The templates that have been read, by their canonical paths.
    files: BTreeMap<PathBuf, Arc<StackFile>>,
    /// The templates whose nested stacks are being read, outermost first.
    open: Vec<PathBuf>,
    /// For each folder, the file of each asset that its `*.assets.json` files list, by hash.
    assets: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

type TopStacks = BTreeMap<Option<String>, Stack>;

impl StackReader {
    fn file(&mut self, path: &Path) -> Result<Arc<StackFile>> {
        self.file_from(path, || parse(path))
    }

    fn file_from(&mut self, path: &Path, parse: impl FnOnce() -> Parsed) -> Result<Arc<StackFile>> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(file) = self.files.get(&real) {
            return Ok(file.clone());
        }
        if self.open.contains(&real) || self.open.len() == DEEPEST_NESTING {
            let message = format!("is nested in itself, or more than {DEEPEST_NESTING} stacks deep");
            return Err(Diagnostic::in_file(path.display(), message).into());
        }
        let (template, mut nested) = (parse(), HashMap::new());
        self.open.push(real.clone());
        for resource in template.root().iter().flat_map(|root| root.section("Resources")) {
            if let Some(child) = self.nested_path(path.parent().unwrap_or(Path::new("")), &resource.value)? {
                nested.insert(resource.key.clone(), self.file(&child)?);
            }
        }
        self.open.pop();
        Ok(self.files.entry(real).or_insert(Arc::new(StackFile { template, nested })).clone())
    }

    /// The file that holds the template of a nested stack, if the resource is one and the file is on this machine.
    fn nested_path(&mut self, folder: &Path, resource: &Value) -> Result<Option<PathBuf>> {
        let property = resource.type_name().and_then(|name| facts::under(|facts| &facts.nested, name));
        let Some(location) = property.and_then(|property| resource.get("Properties")?.get(property)) else {
            return Ok(None);
        };
        let noted = resource.get("Metadata").and_then(|metadata| metadata.get("aws:asset:path"));
        let local = [Some(location), noted]
            .into_iter()
            .filter_map(|path| Some(folder.join(path?.text()?)))
            .find(|path| path.is_file());
        let words =
            location.all().filter_map(Value::text).flat_map(|text| text.split(|character| !is_hash_digit(character)));
        match (local, words.into_iter().find(|word| word.len() == ASSET_HASH_LENGTH)) {
            (None, Some(hash)) => Ok(self.assets_in(folder)?.get(hash).filter(|path| path.is_file()).cloned()),
            (local, _) => Ok(local),
        }
    }

    fn assets_in(&mut self, folder: &Path) -> Result<&HashMap<String, PathBuf>> {
        if !self.assets.contains_key(folder) {
            let mut assets = HashMap::new();
            let listed = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.path());
            for path in listed.filter(|path| path.to_string_lossy().ends_with(".assets.json")) {
                for (hash, asset) in read_json(&path)?["files"].as_object().into_iter().flatten() {
                    assets.extend(asset["source"]["path"].as_str().map(|source| (hash.clone(), folder.join(source))));
                }
            }
            self.assets.insert(folder.to_owned(), assets);
        }
        Ok(&self.assets[folder])
    }

    /// Adds the stacks of an assembly and of its stages. A stack's name is its path in the app, such as `Live/Shop`.
    fn assembly(&mut self, folder: &Path, manifest: &Json, depth: usize, top: &mut TopStacks) -> Result<()> {
        let fault = |message: String| Diagnostic::in_file(folder.join(MANIFEST).display(), message);
        for (id, artifact) in manifest["artifacts"].as_object().into_iter().flatten() {
            let setting = |key: &str| artifact["properties"][key].as_str();
            let path = |key| {
                setting(key)
                    .map(|name| folder.join(name))
                    .ok_or_else(|| fault(format!("{} has no `{key}`", text::quoted(id))))
            };
            match artifact["type"].as_str() {
                Some("aws:cloudformation:stack") => {
                    let target =
                        artifact["environment"].as_str().and_then(|url| url.strip_prefix("aws://")?.split_once('/'));
                    let stated = target
                        .into_iter()
                        .flat_map(|(account, region)| [("AWS::AccountId", account), ("AWS::Region", region)]);
                    let known = stated.filter(|(_, value)| !value.starts_with("unknown-"));
                    let named = known.chain([("AWS::StackName", setting("stackName").unwrap_or(id))]);
                    let environment = named.map(|(name, value)| (name, value.to_owned())).collect();
                    // The CDK may add the stack's own name to the path, as in `Live/Shop (Live-Shop)`.
                    let name =
                        artifact["displayName"].as_str().map_or(&**id, |name| name.split(" (").next().unwrap_or(name));
                    let stack = Stack { file: self.file(&path("templateFile")?)?, environment };
                    if top.insert(Some(name.to_owned()), stack).is_some() {
                        return Err(fault(format!("the assembly has the stack {} twice", text::quoted(name))).into());
                    }
                }
                Some("cdk:cloud-assembly") => {
                    let stage = path("directoryName")?;
                    let real = stage.canonicalize().ok();
                    let is_below = real
                        .zip(folder.canonicalize().ok())
                        .is_none_or(|(stage, own)| stage != own && stage.starts_with(own));
                    if depth == DEEPEST_NESTING || !is_below {
                        return Err(fault(format!(
                            "the stage {} is not in a folder below its assembly",
                            text::quoted(id)
                        ))
                        .into());
                    }
                    self.assembly(&stage, &read_json(&stage.join(MANIFEST))?, depth + 1, top)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the templates below a folder that no other one nests. A stack's name is its path without the extension, so
    /// that a template may change from JSON to YAML.
    fn folder(&mut self, folder: &Path, top: &mut TopStacks) -> Result<()> {
        let (mut failures, mut found) = (Vec::new(), Vec::new());
        for path in search::candidates(folder, &mut failures) {
            let template = parse(&path);
            if template.is_template() {
                found.push((self.file_from(&path, || template)?, path));
            }
        }
        Error::unless_empty(failures)?;
        let nested =
            HashSet::<_>::from_iter(self.files.values().flat_map(|file| file.nested.values()).map(Arc::as_ptr));
        let mut by_stem = BTreeMap::<String, Vec<(String, Arc<StackFile>)>>::new();
        for (file, path) in found.into_iter().filter(|(file, _)| !nested.contains(&Arc::as_ptr(file))) {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let stem = name.trim_end_matches(".gz").rsplit_once('.').map_or(&*name, |(stem, _)| stem);
            by_stem.entry(stem.trim_end_matches(".template").to_owned()).or_default().push((name.clone(), file));
        }
        for (stem, files) in by_stem {
            let is_shared = files.len() > 1;
            for (name, file) in files {
                top.insert(
                    Some(if is_shared { name } else { stem.clone() }),
                    Stack { file, environment: BTreeMap::new() },
                );
            }
        }
        Ok(())
    }
}

const MANIFEST: &str = "manifest.json";

/// The manifest of a CDK assembly, if the folder is one.
fn manifest_in(folder: &Path) -> Result<Option<Json>> {
    let path = folder.join(MANIFEST);
    // Other tools have a `manifest.json` too, which need not even be readable. An assembly also has the file `cdk.out`.
    match read_json(&path) {
        Ok(manifest) => Ok(manifest["artifacts"].is_object().then_some(manifest)),
        Err(error) if path.exists() && folder.join("cdk.out").is_file() => Err(error),
        Err(_) => Ok(None),
    }
}

fn parse(path: &Path) -> Parsed {
    Parsed::new(path.display().to_string(), file::read_text(path, TEMPLATE_BYTES))
}

fn read_json(path: &Path) -> Result<Json> {
    Ok(json::parse(&path.display().to_string(), &file::read_text(path, limits::DOCUMENT_BYTES)?)?)
}
