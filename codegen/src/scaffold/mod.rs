//! A new provider's crate, with a working resource, a test, examples and a release workflow.

mod from_schema;

use std::path::Path;

use sutler_vocabulary::names::terraform_provider;

use crate::fresh::FreshFolder;
use crate::{Error, Runtime, Source};

/// Names that Cargo or an engine keeps for itself.
const RESERVED: [&str; 8] =
    ["build", "core", "deps", "examples", "incremental", "pulumi", "std", "terraform"];
const MAX_NAME_LENGTH: usize = 64;

/// What differs between a derive-first crate and one from a schema.
struct Parts {
    /// The package's name.
    package: String,
    /// Lines of `[dependencies]` beside the runtime's.
    dependencies: String,
    /// The README's section on what to edit.
    guide: String,
    hcl: String,
    yaml: String,
}

/// Makes the crate in the new folder `out`, after which it is named, and returns the generator's notices.
pub fn create(out: &Path, schema: Option<Source>, runtime: &Runtime) -> Result<Vec<String>, Error> {
    let (name, folder) = (crate_name(out)?, FreshFolder::new(out)?);
    let (parts, notices) = match schema {
        Some(schema) => from_schema::write(&folder, schema, runtime)?,
        None => (derive_first(&folder, name)?, Vec::new()),
    };
    let dependency = runtime.dependency();
    let values = [
        ("crate", name),
        ("package", &parts.package),
        ("local", &terraform_provider(&parts.package)),
        ("runtime", &dependency),
        ("testing", &format!("{}, features = [\"testing\"] }}", dependency.trim_end_matches([' ', '}']))),
        ("dependencies", &parts.dependencies),
        ("guide", &parts.guide),
        ("hcl", &parts.hcl),
        ("yaml", &parts.yaml),
    ];
    for (path, template) in [
        ("Cargo.toml", include_str!("templates/manifest.in")),
        (".gitignore", include_str!("templates/gitignore.in")),
        ("README.md", include_str!("templates/readme.in")),
        (".github/workflows/release.yml", include_str!("templates/release.in")),
        ("examples/terraform/main.tf", include_str!("templates/terraform.in")),
        ("examples/opentofu/main.tf", include_str!("templates/terraform.in")),
        ("examples/pulumi/Pulumi.yaml", include_str!("templates/pulumi.in")),
    ] {
        folder.write(path, &fill(template, &values))?;
    }
    folder.finish().map(|()| notices)
}

fn derive_first(folder: &FreshFolder, name: &str) -> Result<Parts, Error> {
    let local = terraform_provider(name);
    let filled = |template| fill(template, &[("package", name), ("local", &local)]);
    folder.write("src/main.rs", &filled(include_str!("templates/derive/main.in")))?;
    folder.write("src/tests.rs", &filled(include_str!("templates/derive/tests.in")))?;
    Ok(Parts {
        package: name.to_owned(),
        dependencies: String::new(),
        guide: filled(include_str!("templates/derive/guide.in")),
        hcl: filled(include_str!("templates/derive/hcl.in")),
        yaml: filled(include_str!("templates/derive/yaml.in")),
    })
}

/// The Registry wants a repository named `terraform-provider-NAME`, so a folder may be too.
fn crate_name(out: &Path) -> Result<&str, Error> {
    let folder = out.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let name = folder.strip_prefix("terraform-provider-").unwrap_or(folder);
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.split(['-', '_']).all(is_word)
        || name.len() > MAX_NAME_LENGTH
    {
        let hint = format!(
            "use up to {MAX_NAME_LENGTH} lower-case letters, digits and single dashes, starting with a letter"
        );
        return Err(Error::new(format!("{:?} cannot be the name of a provider", out.display().to_string()))
            .hint(hint));
    }
    if RESERVED.contains(&name)
        || name.split(['-', '_']).next() == Some("sutler")
        || name.ends_with("-generated")
    {
        return Err(Error::new(format!("the name `{name}` is reserved")).hint("choose another"));
    }
    Ok(name)
}

/// Replaces each `«name»` in one pass, so that no value is read as a template.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |name: &str| {
        values.iter().find(|(key, _)| *key == name).expect("a template's names all have values").1
    };
    let parts = template.split(['«', '»']).enumerate();
    let text: String =
        parts.map(|(position, part)| if position % 2 == 0 { part } else { value(part) }).collect();
    text.trim_end().to_owned() + "\n"
}
