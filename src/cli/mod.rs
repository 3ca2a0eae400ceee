//! The command line: arguments, printing and exit codes. Each command has a file with its arguments and its `run`.

mod about;
mod bindings;
mod build;
mod carried;
mod config;
mod console;
mod convert;
mod correct;
mod deny;
mod diff;
mod explain;
#[cfg(feature = "fetch")]
mod fetch;
mod lift;
mod plan;
mod provenance;
mod release_summary;
mod schemas;
mod uncreatable;
mod validate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Console;

/// The outcome of a command that ran to completion. A command that could not finish returns an error, and exits 2.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    /// Exit 0.
    Clean,
    /// Exit 1.
    Findings,
}

impl Verdict {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

/// Compile CloudFormation Registry schemas into a lossless legacy spec, Rust bindings and an editor schema
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  cfnforge validate stack.yaml
  cfnforge plan released.yaml stack.yaml
  cfnforge explain AWS::S3::Bucket
  cfnforge build -o out
  cfnforge fetch                  (downloads AWS's newest schemas)

Exit status: 0 done, nothing found; 1 findings; 2 could not do the job.")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    console: Console,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Build),
    Lift(lift::Lift),
    Correct(correct::Correct),
    Diff(diff::Diff),
    Validate(validate::Validate),
    Plan(plan::Plan),
    Convert(convert::Convert),
    Explain(explain::Explain),
    #[cfg(feature = "fetch")]
    Fetch(fetch::Fetch),
    Schema(about::SchemaCommand),
    Completions(about::Completions),
}

/// Runs the `cfnforge` command with the process's arguments.
pub fn run() -> ExitCode {
    Console::apply_colour_choice();
    let Cli { command, console } = Cli::parse();
    let verdict = match command {
        Command::Build(command) => command.run(&console),
        Command::Lift(command) => command.run(&console),
        Command::Correct(command) => command.run(&console),
        Command::Diff(command) => command.run(&console),
        Command::Validate(command) => command.run(&console),
        Command::Plan(command) => command.run(&console),
        Command::Convert(command) => command.run(&console),
        Command::Explain(command) => command.run(&console),
        Command::Schema(command) => command.run(&console),
        Command::Completions(command) => command.run(&console),
        #[cfg(feature = "fetch")]
        Command::Fetch(command) => command.run(&console),
    };
    match verdict {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Findings) => ExitCode::from(1),
        Err(error) => {
            console.errors(error.diagnostics());
            ExitCode::from(2)
        }
    }
}
