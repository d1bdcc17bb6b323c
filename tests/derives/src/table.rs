//! The table of keys in the reference page.

use std::io;

use sutler_vocabulary::{Form, Home, KEYS, Key};

const START: &str = "<!-- Start of the table that `cargo run -p derive-tests` writes. -->";
const END: &str = "<!-- End of the table. -->";
const HEADER: &str = "| In a schema | In `#[resource(...)]` | On | Meaning |\n|---|---|---|---|\n";

/// `page` with an up-to-date table between its markers.
pub fn refresh(page: &str) -> io::Result<String> {
    let missing = |marker| io::Error::other(format!("docs/reference.md lacks the line {marker}"));
    let (before, rest) = page.split_once(START).ok_or_else(|| missing(START))?;
    let (_, after) = rest.split_once(END).ok_or_else(|| missing(END))?;
    let rows: String = KEYS.iter().map(row).collect();
    Ok(format!("{before}{START}\n\n{HEADER}{rows}\n{END}{after}"))
}

fn row(key: &Key) -> String {
    let home = match key.home {
        Home::Standard(path) => format!("`{}`", path.join(".")),
        Home::Sutler(name) => format!("`sutler.{name}`"),
        Home::Structure(description) => description.to_owned(),
    };
    let places: Vec<&str> = key
        .places
        .iter()
        .map(|place| place.noun().trim_start_matches("an ").trim_start_matches("a "))
        .collect();
    format!("| {home} | {} | {} | {} |\n", attribute(key), places.join(", "), key.doc)
}

fn attribute(key: &Key) -> String {
    let name = key.attribute;
    let value = match key.form {
        Form::Choice(choices) => return format!("`{name} = \"{}\"`", choices.join("\"`, `\"")),
        Form::Equivalence => return format!("`{name} = \"case\"`, `\"json\"`, `function`"),
        Form::Flag => "",
        Form::Text => " = \"…\"",
        Form::Texts => "(\"…\", …)",
        Form::Count | Form::Number => " = 1",
        Form::Literal => " = literal",
        Form::Duration => " = \"1h30m\"",
        Form::Field => "(field)",
        Form::Fields | Form::Groups => "(field, …)",
        Form::FieldPath => "(list.field)",
        Form::Type => " = Type",
        Form::Json => " = r#\"{…}\"#",
    };
    format!("`{name}{value}`")
}
