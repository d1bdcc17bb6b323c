//! Talking to the user as Cargo does: results on standard output, and all else on standard error,
//! coloured only on a terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use clap::builder::Styles;
use clap::builder::styling::{AnsiColor, Style};
use codegen::Error;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const LITERAL: Style = AnsiColor::Cyan.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

pub const HELP: Styles =
    Styles::styled().header(GOOD).usage(GOOD).literal(LITERAL).placeholder(AnsiColor::Cyan.on_default());

/// The end of a command's help.
pub fn examples(lines: &[&str]) -> String {
    format!("{GOOD}Examples:{GOOD:#}\n  {}", lines.join("\n  "))
}

pub fn status(verb: &str, subject: impl Display) {
    say(&format!("{GOOD}{verb:>12}{GOOD:#} {subject}"));
}

pub fn warn(message: impl Display) {
    report(format!("warning: {message}"));
}

/// Prints errors or notices that are already worded.
pub fn report(text: impl Display) {
    for line in text.to_string().lines() {
        // Messages quote the user's files, which must not steer the terminal.
        let line = line.replace(char::is_control, " ");
        say(&match line.split_once(": ") {
            Some(("error", rest)) => format!("{ERROR}error{ERROR:#}: {rest}"),
            Some(("warning", rest)) => format!("{WARNING}warning{WARNING:#}: {rest}"),
            Some(("note", rest)) => format!("{GOOD}note{GOOD:#}: {rest}"),
            _ => line,
        });
    }
}

pub fn notices(notices: &[String]) {
    notices.iter().for_each(|notice| report(format!("{notice}\n\n")));
}

fn say(line: &str) {
    // There is nowhere else to report this failure.
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Prints a result. A reader such as `head` may stop early.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Error> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}
