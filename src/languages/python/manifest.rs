//! Writes `pyproject.toml`, and checks the project's name.

use toml::Value;

use super::idents;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::languages::cdk::USUAL_DESCRIPTION;
use crate::languages::{Metadata, readme};

pub(super) const FILE: &str = "pyproject.toml";

/// The projects that the runtime imports, each with the oldest version that has all that it uses.
const DEPENDENCIES: [(&str, &str); 4] = [
    ("aws-cdk-lib", ">=2.150.0,<3"),
    ("constructs", ">=10,<11"),
    ("jsii", ">=1.101,<2"),
    ("typing-extensions", ">=4.4"),
];

/// The index takes no longer summary. A README that cfnforge generates has the whole description.
const LONGEST_SUMMARY: usize = 511;

/// The top-level modules of Python's standard library, from 3.10 on. They would hide a package of the same name, and
/// the index refuses their names.
const STANDARD_MODULES: &str = "\
    abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb \
    binascii binhex bisect builtins bz2 calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys \
    compileall compression concurrent configparser contextlib contextvars copy copyreg cprofile crypt csv ctypes \
    curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno \
    faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext \
    glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress \
    itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap \
    modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator \
    optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath \
    pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib \
    resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr \
    socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct \
    subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this \
    threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types \
    typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib \
    xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

/// The name under which code imports the project's package, such as `cfn_resources` for `cfn-resources`.
pub(super) fn import_name(name: &str) -> Result<String, Diagnostic> {
    let is_edge = |character: char| character.is_ascii_alphanumeric();
    let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
    let import_name = Vec::from_iter(words).join("_").to_ascii_lowercase();
    let is_used = |(project, _): &(&str, &str)| project.replace('-', "_") == import_name;
    let problem = if !(name.starts_with(is_edge)
        && name.ends_with(is_edge)
        && name.chars().all(|character| is_edge(character) || "-_.".contains(character)))
    {
        "a project's name is letters, digits, `-`, `_` and `.`, and starts and ends with a letter or a digit"
    } else if name.starts_with(|first: char| first.is_ascii_digit()) || idents::is_keyword(&import_name) {
        "Python could not import a package of that name"
    } else if STANDARD_MODULES.split(' ').any(|module| module == import_name) {
        "Python's standard library has a module of that name"
    } else if DEPENDENCIES.iter().any(is_used) || import_name == "aws_cdk" {
        "the constructs use a package of that name"
    } else {
        return Ok(import_name);
    };
    Err(Diagnostic::new(format!("{} cannot name the Python project: {problem}", text::quoted(name))))
}

pub(super) fn text(metadata: &Metadata<'_>, import_name: &str) -> String {
    let options = metadata.options;
    let summary = metadata.description_or(USUAL_DESCRIPTION);
    let dependencies = DEPENDENCIES.map(|(project, versions)| format!("{project}{versions}"));
    let authors = Vec::from_iter(options.authors.iter().map(|author| person(author)));
    let table = |key: &str, text: &str| Value::Table([(key.to_owned(), text.into())].into_iter().collect());
    let project: [(&str, Option<Value>); 10] = [
        ("name", Some(metadata.name.into())),
        ("version", Some(metadata.version.to_string().into())),
        ("description", Some((*text::abbreviate(&summary, LONGEST_SUMMARY)).into())),
        ("readme", Some(readme::FILE.into())),
        ("license", options.license.as_deref().map(Value::from)),
        ("authors", (!authors.is_empty()).then(|| authors.into())),
        ("urls", options.repository.as_deref().map(|address| table("Repository", address))),
        ("classifiers", Some(vec!["Framework :: AWS CDK :: 2", "Typing :: Typed"].into())),
        ("requires-python", Some(">=3.10".into())),
        ("dependencies", Some(Vec::from(dependencies).into())),
    ];
    let project =
        String::from_iter(project.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))));
    format!(
        "[build-system]\n\
         requires = [\"hatchling>=1.27\"]\n\
         build-backend = \"hatchling.build\"\n\n\
         [project]\n{project}\n\
         [tool.hatch.build]\n\
         packages = [\"{import_name}\"]\n\
         # Generated files are often in a repository's .gitignore, and must be packed all the same.\n\
         ignore-vcs = true\n"
    )
}

/// An author who is given as `Name` or as `Name <email>`. The build fails on an odd address, so that stays in the name.
fn person(author: &str) -> Value {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|character| character.is_ascii_alphanumeric() || "+-_".contains(character))
    };
    let is_address = |address: &str| {
        address.split_once('@').is_some_and(|(user, host)| user.split('.').chain(host.split('.')).all(is_word))
    };
    let author = Vec::from_iter(author.split_whitespace()).join(" ");
    let parts =
        author.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(|(_, address)| is_address(address));
    let (name, email) = parts.map_or((&*author, ""), |(name, address)| (name.trim_end(), address));
    let given = [("name", name), ("email", email)].into_iter().filter(|(_, text)| !text.is_empty());
    Value::Table(given.map(|(key, text)| (key.to_owned(), text.into())).collect())
}
