//! The part of printing that all languages share: naming a variable for each entry, and writing each statement under
//! its comments.

use foldhash::{HashMap, HashSet};

use super::layout::{Code, Page};
use super::plan::{Name, Note, Plan, Section};

/// How a language names variables.
pub(crate) struct VariableNaming<'a> {
    /// Joins words into an identifier in the language's case, such as snake case.
    pub case: fn(&str) -> String,
    pub is_reserved: &'a dyn Fn(&str) -> bool,
}

/// The code for one entry.
pub(crate) struct Statement {
    pub code: Code,
    /// Further statements, which use the entry's variable.
    pub sequels: Vec<Code>,
}

impl From<Code> for Statement {
    fn from(code: Code) -> Self {
        Self { code, sequels: Vec::new() }
    }
}

/// Collects the statements of a file. They are written only at the end, when it is known which variables are used.
pub(crate) struct Script<'p> {
    plan: &'p Plan<'p>,
    /// The variable of each entry, in the order of the plan's entries.
    variables: Vec<Variable>,
    names: HashSet<String>,
    statements: Vec<(usize, Statement, Vec<Note>)>,
    /// The notes that the printer adds to the statement that it is currently building.
    pub notes: Vec<String>,
}

#[derive(Default)]
struct Variable {
    name: String,
    is_declared: bool,
    is_used: bool,
}

impl<'p> Script<'p> {
    pub fn new(plan: &'p Plan<'p>, VariableNaming { case, is_reserved }: &VariableNaming<'_>) -> Self {
        let (mut names, mut counts) = (HashSet::default(), HashMap::<String, usize>::default());
        let variables = plan.entries.iter().map(|entry| {
            let noun = entry.section.noun();
            let mut name = case(without_hash(entry.id));
            if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
                name = case(&format!("{noun} {}", entry.id));
            } else if is_reserved(&name) || names.contains(&name) {
                name = case(&format!("{} {noun}", entry.id));
            }
            let stem = name.clone();
            while is_reserved(&name) || !names.insert(name.clone()) {
                let count = counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(2);
                name = case(&format!("{stem} {count}"));
            }
            Variable { name, ..Variable::default() }
        });
        let variables = variables.collect();
        Self { plan, variables, names, statements: Vec::new(), notes: Vec::new() }
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Marks an entry's variable as declared, so that later statements may use it.
    pub fn declare(&mut self, entry: usize) {
        self.variables[entry].is_declared = true;
    }

    pub fn is_declared(&self, name: Name<'_>) -> bool {
        name.entry.is_some_and(|entry| self.variables[entry].is_declared)
    }

    /// Returns the name of an entry's variable, and marks the variable as used.
    pub fn variable(&mut self, entry: usize) -> String {
        self.variables[entry].is_used = true;
        self.variables[entry].name.clone()
    }

    /// Returns the variable of the entry that `name` refers to, if that variable has been declared yet.
    pub fn handle(&mut self, name: Name<'_>) -> Option<String> {
        name.entry.filter(|_| self.is_declared(name)).map(|entry| self.variable(entry))
    }

    pub fn add(&mut self, entry: usize, statement: Statement) {
        let planned = &self.plan.entries[entry];
        let own = self.notes.drain(..).map(|message| Note { span: planned.span, message });
        let mut seen = HashSet::default();
        let notes = planned.notes.iter().cloned().chain(own).filter(|note| seen.insert(note.message.clone()));
        self.statements.push((entry, statement, notes.collect()));
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    /// Writes the statements, and declares each used variable with `keyword`, such as `let`, or with none. Returns
    /// the notes that were written as comments.
    pub fn write(self, page: &mut Page, level: usize, keyword: &str) -> Vec<Note> {
        let (mut all_notes, mut was_plain) = (Vec::new(), true);
        for (index, Statement { code, sequels }, notes) in self.statements {
            let (entry, variable) = (&self.plan.entries[index], &self.variables[index]);
            let is_plain = entry.section == Section::Top && notes.is_empty() && entry.comments.is_empty();
            if !(std::mem::replace(&mut was_plain, is_plain) && is_plain) {
                page.blank_line();
            }
            entry.comments.iter().for_each(|comment| page.comment(level, comment));
            notes.iter().for_each(|note| page.paragraph(level, &format!("Note: {}.", note.message)));
            let code = if variable.is_used {
                code.after(format!("{keyword} {} = ", variable.name).trim_start())
            } else {
                code
            };
            std::iter::once(code).chain(sequels).for_each(|code| page.statement(level, code));
            all_notes.extend(notes);
        }
        all_notes
    }
}

/// Removes the hash of eight hex digits that the CDK appends to a logical id. A hash must mix digits and letters, since
/// digits alone may be a date and letters alone a word.
fn without_hash(id: &str) -> &str {
    let Some((stem, hash)) = id.len().checked_sub(8).and_then(|length| id.split_at_checked(length)) else { return id };
    let digits = hash.bytes().filter(u8::is_ascii_digit).count();
    let letters = hash.bytes().filter(|byte| matches!(byte, b'A'..=b'F')).count();
    if digits > 0 && letters > 0 && digits + letters == hash.len() && !stem.is_empty() { stem } else { id }
}
