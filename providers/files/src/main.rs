//! The `files` provider's binary.

fn main() -> std::process::ExitCode {
    files::provider().serve()
}
