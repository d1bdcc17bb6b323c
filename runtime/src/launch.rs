pub fn run(_: crate::api::provider::Registry) -> std::process::ExitCode { std::process::ExitCode::FAILURE }
