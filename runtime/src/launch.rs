//! Starting up: telling which engine is calling, and not outliving it.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use crate::api::registry::{Draft, Registry, SharedRegistry};
use crate::{Result, panics, pulumi, terraform, workers};

const WATCH_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) fn run(draft: Draft) -> ExitCode {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (name, version) = (draft.package.name.clone(), draft.package.version.clone());
    let registry = draft.share();
    let result = match arguments[..] {
        ["schema"] => print_schema(&registry),
        ["--version" | "-V"] => announce(&format!("{name} {version}")),
        ["--help" | "-h"] => announce(&usage(&name)),
        ["--debug"] => serve(debug(registry)),
        [] if terraform::is_calling() => serve(supervised(terraform::serve(registry))),
        [.., address]
            if address.parse::<std::net::SocketAddr>().is_ok() || address.starts_with("localhost:") =>
        {
            serve(supervised(pulumi::serve(registry, address.to_owned())))
        }
        _ => {
            eprintln!("{}", usage(&name));
            return ExitCode::from(2);
        }
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn usage(name: &str) -> String {
    format!(
        "This is the {name} provider for Pulumi, Terraform and OpenTofu, which start it themselves.\n\
         They look for it as pulumi-resource-{name} and terraform-provider-{name}.\n\n\
         By hand, it takes:\n  \
           schema     Print the package schema\n  \
           --debug    Serve until interrupted, and print how to attach each engine\n  \
           --version  Print the version"
    )
}

fn print_schema(registry: &Registry) -> Result<()> {
    match writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&pulumi::schema(registry)?)?) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Writes a line to standard output at once.
pub(crate) fn announce(line: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    Ok(writeln!(stdout, "{line}").and_then(|()| stdout.flush())?)
}

fn serve(serving: impl Future<Output = Result<()>> + Send) -> Result<()> {
    panics::install_hook();
    workers::enable();
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let result = runtime.block_on(serving);
        runtime.shutdown_background();
        result
    };
    // The main thread is the cheapest to allocate from, but only Unix gives it enough stack.
    if cfg!(unix) {
        return run();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(workers::STACK_SIZE).spawn_scoped(scope, run)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Serves both protocols without TLS, for engines that attach to a running provider.
async fn debug(registry: SharedRegistry) -> Result<()> {
    crate::logging::install(tracing::level_filters::LevelFilter::DEBUG, |line| {
        eprintln!("{} {}", line.level, line.text)
    });
    let (reattach, terraform) = terraform::listen_for_reattach(registry.clone()).await?;
    let (attach, pulumi) = pulumi::listen_for_attach(registry).await?;
    announce(&format!(
        "export TF_REATTACH_PROVIDERS='{reattach}'\nexport PULUMI_DEBUG_PROVIDERS='{attach}'"
    ))?;
    tokio::select! {
        result = terraform => result,
        result = pulumi => result,
        result = tokio::signal::ctrl_c() => Ok(result?),
    }
}

async fn supervised(serving: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::select! {
        biased;
        () = engine_gone() => Ok(()),
        result = serving => result,
    }
}

#[cfg(unix)]
async fn engine_gone() {
    let engine = std::os::unix::process::parent_id();
    while std::os::unix::process::parent_id() == engine {
        tokio::time::sleep(WATCH_INTERVAL).await;
    }
}

/// The engine holds the other end of standard output, and a write fails once that is closed.
#[cfg(not(unix))]
async fn engine_gone() {
    loop {
        tokio::time::sleep(WATCH_INTERVAL * 20).await;
        if announce("").is_err() {
            return;
        }
    }
}
