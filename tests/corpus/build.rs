//! Generates the fixtures, as an author's build script would.

use codegen::{Error, Generator, Source};

#[path = "src/stubs.rs"]
mod stubs;

fn main() -> Result<(), Error> {
    codegen::build("fixtures/other.json")?;
    let generator =
        Generator::new(Source::read("fixtures/every.json")?).with(Source::read("fixtures/other.json")?);
    generator.build()?;
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    std::fs::write(out.join("stubs.rs"), stubs::stubs(&generator.module()?.files, "crate::every"))
        .expect("OUT_DIR is writable");
    generator.only(["getSite"]).module()?.files.write(&out.join("selection")).map(drop)
}
