//! Printing. Results go to standard output and all else to standard error; colour is dropped where it is unwanted.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::diagnostic::{Diagnostic, Result};

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub(super) struct Console {
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,

    /// When to use colour; auto respects pipes and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

impl Console {
    /// Applies `--color` before clap parses the arguments, since help and usage errors are printed during parsing.
    pub fn apply_colour_choice() {
        let arguments: Vec<_> = std::env::args_os().take_while(|argument| argument != "--").collect();
        let is_chosen = |when: &str| {
            arguments.windows(2).any(|pair| pair == ["--color", when])
                || arguments.contains(&format!("--color={when}").into())
        };
        if is_chosen("never") {
            anstream::ColorChoice::Never.write_global();
        } else if is_chosen("always") {
            anstream::ColorChoice::Always.write_global();
        }
    }

    /// Prints a result, which may hold colour codes. It is no error if the reader has closed the pipe, as `head` does.
    pub fn result(&self, text: &str) -> Result<()> {
        let mut stdout = anstream::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::new(format!("cannot write to standard output: {error}")).into())
            }
            _ => Ok(()),
        }
    }

    /// Says what was done, unless `--quiet` is given.
    pub fn status(&self, line: &str) {
        if !self.quiet {
            say(line);
        }
    }

    /// Shows what is being done while `work` runs.
    pub fn busy<T>(&self, task: &str, work: impl FnOnce() -> T) -> T {
        let spinner = self.progress("{spinner} {wide_msg}").with_message(task.to_owned());
        let result = work();
        spinner.finish_and_clear();
        result
    }

    /// Creates a progress line from an indicatif template. The line shows only on a terminal, and after a short delay.
    pub fn progress(&self, template: &str) -> ProgressBar {
        const PATIENCE: Duration = Duration::from_millis(400);
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = ProgressBar::hidden().with_style(style);
        if !self.quiet && io::stderr().is_terminal() {
            let weak = bar.downgrade();
            let running = move || weak.upgrade().filter(|bar| !bar.is_finished());
            // If the thread cannot be started, the work goes on without a progress line.
            let _ = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(PATIENCE);
                running().inspect(|bar| bar.set_draw_target(ProgressDrawTarget::stderr()));
                while running().inspect(ProgressBar::tick).is_some() {
                    std::thread::sleep(PATIENCE / 4);
                }
            });
        }
        bar
    }

    pub fn warnings(&self, warnings: &[Diagnostic]) {
        warnings.iter().for_each(|warning| self.status(&format!("{WARNING}warning:{WARNING:#} {warning}")));
    }

    pub fn errors(&self, errors: &[Diagnostic]) {
        errors.iter().for_each(|error| say(&format!("{ERROR}error:{ERROR:#} {error}")));
    }
}

fn say(line: &str) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{line}");
}
