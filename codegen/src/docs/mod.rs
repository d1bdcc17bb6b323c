//! The Terraform Registry's documentation, from a schema and a folder of examples.

mod attributes;

use std::path::Path;

use sutler_cty::Part;
use sutler_vocabulary::names::terraform_provider;

use crate::catalog::{Catalog, Entry, Kind, hcl};
use crate::{Error, Files, Source, prose};

/// The Registry cuts a page off here.
const MAX_PAGE_BYTES: usize = 500_000;

/// One page for the provider and for each member, by their paths below `docs`.
///
/// `examples` is laid out as tfplugindocs expects. Where it has no example, one is written that
/// sets only what is required.
pub fn pages(catalog: &Catalog, examples: &Path) -> Result<Files, Error> {
    let provider = terraform_provider(&catalog.package.name);
    let (mut files, mut errors) = (Files::default(), Vec::new());
    let mut paths = std::collections::HashSet::new();
    for entry in catalog.entries() {
        let path = page_path(&provider, &entry);
        match page(catalog, &provider, &entry, examples) {
            Ok(_) if !paths.insert(path.clone()) => {
                errors
                    .push(Error::new(format!("`{}` and another member would both be in {path}", entry.name)));
            }
            Ok(text) if text.len() > MAX_PAGE_BYTES => {
                errors
                    .push(Error::new(format!("{path} would be over the Registry's limit of 500 KB a page")));
            }
            Ok(text) => files.add(path, &text),
            Err(error) => errors.push(error),
        }
    }
    Error::all(errors).map(|()| files)
}

fn page_path(provider: &str, entry: &Entry) -> String {
    let short = match entry.kind {
        Kind::Provider => return "index.md".to_owned(),
        Kind::Function => None,
        _ => entry.name.strip_prefix(&format!("{provider}_")),
    };
    format!("{}s/{}.md", slug(entry.kind), short.unwrap_or(&entry.name))
}

fn slug(kind: Kind) -> String {
    kind.noun().replace(' ', "-")
}

/// Everything after the line that opens the front matter.
fn page(catalog: &Catalog, provider: &str, entry: &Entry, examples: &Path) -> Result<String, Error> {
    let (name, kind, noun) = (&entry.name, entry.kind, heck::AsTitleCase(entry.kind.noun()));
    let own = entry.inputs.standard("description").as_str().unwrap_or_default();
    let (title, description, folder) = match kind {
        Kind::Provider => {
            (format!("{name} Provider"), catalog.description.as_str(), examples.join("provider"))
        }
        _ => (format!("{name} {noun} - {provider}"), own, examples.join(slug(kind) + "s").join(name)),
    };
    let description = prose::rustdoc(description).join("\n");
    let summary = description.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    // JSON's strings are also YAML's.
    let [title, summary] = [title, summary].map(serde_json::Value::from);
    let mut sections = vec![
        format!("page_title: {title}\nsubcategory: \"\"\ndescription: {summary}\n---"),
        format!("# {name} ({noun})"),
        description,
    ];
    let deprecation = entry.inputs.standard("deprecationMessage").as_str();
    sections.extend(deprecation.map(|reason| format!("~> **Deprecated.** {}", attributes::one_line(reason))));

    let extension = if kind == Kind::List { "tfquery.hcl" } else { "tf" };
    let example = read(&folder.join(format!("{}.{extension}", slug(kind))))?;
    sections.push("## Example Usage".to_owned());
    sections.push(fenced("terraform", &example.unwrap_or_else(|| hcl::example(provider, entry))));
    if kind == Kind::Function {
        sections.push(attributes::signature(name, &entry.form));
    }
    sections.push(attributes::schema(&entry.form, entry.inputs));
    if kind == Kind::Resource {
        let id = if entry.form.has(Part::Id) { "its `id`" } else { "the id that the provider gives it" };
        let command =
            read(&folder.join("import.sh"))?.unwrap_or_else(|| format!("terraform import {name}.example ID"));
        sections.extend([format!("## Import\n\nImport the resource by {id}:"), fenced("shell", &command)]);
    }
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n\n") + "\n")
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    path.exists().then(|| Ok(Source::read(path)?.text().replace("\r\n", "\n"))).transpose()
}

fn fenced(language: &str, code: &str) -> String {
    let fence = backticks(code, 3);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

/// A run of at least `least` backticks that nothing in `code` can close.
fn backticks(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
