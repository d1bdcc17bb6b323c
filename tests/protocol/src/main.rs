//! The `files` provider again, since cargo builds only a package's own binaries for its tests.

fn main() -> std::process::ExitCode {
    files::provider().serve()
}
