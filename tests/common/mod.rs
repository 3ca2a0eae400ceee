//! What all integration tests share: a scratch folder to run the command in, and the path to real data.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the folder of real data. Tests that call this are `#[ignore = "needs CFNFORGE_DATA"]`.
pub fn real_data(path: &str) -> PathBuf {
    let folder = std::env::var_os("CFNFORGE_DATA").expect("CFNFORGE_DATA must name the folder of real data");
    std::path::absolute(Path::new(&folder).join(path)).unwrap()
}

/// A schema for `Example::Test::Thing` with these keywords on top of the usual ones.
pub fn schema(keywords: Value) -> Value {
    let handler = json!({ "permissions": [] });
    let mut schema = json!({
        "typeName": "Example::Test::Thing",
        "description": "A type for one test.",
        "properties": {},
        "additionalProperties": false,
        "handlers": { "create": handler, "read": handler, "update": handler, "delete": handler },
    });
    schema.as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
    schema
}

/// Ends the test run unless the result is dropped in time, so that work without a bound fails and does not hang. The
/// time is far beyond what any test needs on a slow machine.
#[must_use]
pub fn deadline() -> std::sync::mpsc::Sender<()> {
    const TIME: std::time::Duration = std::time::Duration::from_secs(600);
    let (running, ended) = std::sync::mpsc::channel();
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::thread::spawn(move || {
        if ended.recv_timeout(TIME) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
            // The harness would capture what a macro prints, and lose it on exit.
            let message = format!("{test} is past its deadline of {TIME:?}\n");
            let _ = std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes());
            std::process::exit(101);
        }
    });
    running
}

/// Everything below a folder, by relative path: the text of each file, and nothing for each folder.
pub type Contents = BTreeMap<String, Option<String>>;

/// A temporary working folder, with a cache folder of its own.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn write_json(&self, path: &str, value: &Value) -> &Self {
        self.write(path, serde_json::to_string_pretty(value).unwrap())
    }

    pub fn write_zip(&self, path: &str, members: &[(&str, &[u8])]) -> &Self {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, content) in members {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut zip, content).unwrap();
        }
        self.write(path, zip.finish().unwrap().into_inner())
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn contents(&self, folder: &str) -> Contents {
        let root = self.path(folder);
        let described = |entry: walkdir::DirEntry| {
            let path = entry.into_path();
            (path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), fs::read_to_string(&path).ok())
        };
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).map(described).collect()
    }

    pub fn copy(&self, folder: &str, copy: &str) {
        fs::create_dir_all(self.path(copy)).unwrap();
        self.restore(copy, &self.contents(folder));
    }

    /// Puts a folder back to earlier [`contents`](Self::contents).
    pub fn restore(&self, folder: &str, contents: &Contents) {
        fs::remove_dir_all(self.path(folder)).unwrap();
        for (path, text) in contents {
            let path = self.path(folder).join(path);
            text.as_ref().map_or_else(|| fs::create_dir_all(&path), |text| fs::write(&path, text)).unwrap();
        }
    }

    /// The command, set to run in this folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cfnforge"));
        command.current_dir(self.0.path()).env("CFNFORGE_CACHE", self.path(".cache")).env("NO_COLOR", "1");
        command
    }

    /// Runs the command with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments.split_whitespace())
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(self.command().args(arguments))
    }
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "`{text}` is not in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
