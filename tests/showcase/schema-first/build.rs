//! Generates the types and handler traits.

fn main() -> Result<(), codegen::Error> {
    codegen::build("schema.json")
}
