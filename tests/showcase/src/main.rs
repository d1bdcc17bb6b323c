//! The `showcase` provider's binary. With `SHOWCASE_LEGACY` set, it is the release before this one.

fn main() -> std::process::ExitCode {
    match std::env::var_os("SHOWCASE_LEGACY") {
        Some(_) => showcase::legacy::provider().serve(),
        None => showcase::provider().serve(),
    }
}
