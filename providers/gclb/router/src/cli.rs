//! The `gclb route` and `gclb test` commands.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::Value;

use crate::{Request, Router, read_map, validate};

const SUCCESS: u8 = 0;
const MAP_FAILS: u8 = 1;
/// The status that clap gives to wrong arguments too.
const CANNOT_RUN: u8 = 2;

const ROUTE_HELP: &str = "\
Examples:
  gcloud compute url-maps export front --destination front.yaml
  gclb route front.yaml https://shop.example.com/cart
  gclb route front.yaml shop.example.com/ --header 'x-ring: early' --json
  gclb route front.yaml shop.example.com/cart --header ':method: POST'

Exit status: 0 routed; 1 the map cannot be routed; 2 bad arguments or an unreadable file.";

const TEST_HELP: &str = "\
Examples:
  gclb test front.yaml
  gclb test front.json --project acme-edge

A verdict that rests on undocumented behaviour is a warning, and does not fail.

Exit status: 0 valid and no test fails; 1 invalid or a test fails; 2 bad arguments or an unreadable file.";

/// The offline commands.
#[derive(Clone, Debug, Subcommand)]
pub enum Command {
    /// Show where a request goes in a URL map, and why
    #[command(after_help = ROUTE_HELP)]
    Route(RouteArgs),
    /// Check a URL map against the API's rules and run its tests
    #[command(after_help = TEST_HELP)]
    Test(MapArgs),
}

/// The map that a command works on.
#[derive(Clone, Debug, Args)]
pub struct MapArgs {
    /// The map, as the API's JSON or the YAML of `gcloud compute url-maps export`
    pub map_file: PathBuf,
    /// The project of links that start at global/ or regions/; by default that of the map's selfLink
    #[arg(long)]
    pub project: Option<String>,
}

/// The arguments of `gclb route`.
#[derive(Clone, Debug, Args)]
pub struct RouteArgs {
    /// The map.
    #[command(flatten)]
    pub map: MapArgs,
    /// The request's URL; the scheme defaults to http
    #[arg(value_parser = Request::from_url)]
    pub url: Request,
    /// A request header; can be repeated
    #[arg(long = "header", short = 'H', value_name = "NAME: VALUE", value_parser = Request::parse_header)]
    pub headers: Vec<(String, String)>,
    /// Print only the outcome, as JSON
    #[arg(long)]
    pub json: bool,
}

/// Runs a command on standard output and error.
pub fn run(command: &Command) -> ExitCode {
    run_with(command, &mut io::stdout().lock(), &mut io::stderr().lock()).into()
}

/// Runs a command on the given streams, and returns its exit status.
pub fn run_with(command: &Command, stdout: &mut dyn Write, stderr: &mut dyn Write) -> u8 {
    let (Command::Route(RouteArgs { map: args, .. }) | Command::Test(args)) = command;
    let mut report = Report::default();
    let mut status = match (read_map(&args.map_file), command) {
        (Ok(map), Command::Route(args)) => route(&map, args, &mut report),
        (Ok(map), Command::Test(args)) => test(&map, args, &mut report),
        (Err(error), _) => {
            report.notes.push(format!("error: {error}"));
            CANNOT_RUN
        }
    };
    // A reader that has seen enough, like `head`, changes nothing about the verdict.
    if let Err(error) = write_lines(stdout, &report.results)
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        report.notes.push(format!("error: cannot write the result: {error}"));
        status = CANNOT_RUN;
    }
    // There is nowhere left to report a failure to.
    let _ = write_lines(stderr, &report.notes);
    status
}

#[derive(Default)]
struct Report {
    results: Vec<String>,
    notes: Vec<String>,
}

fn write_lines(stream: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    let mut stream = io::BufWriter::new(stream);
    lines.iter().try_for_each(|line| writeln!(stream, "{line}"))?;
    stream.flush()
}

fn route(map: &Value, args: &RouteArgs, report: &mut Report) -> u8 {
    let (file, project) = (args.map.map_file.display(), args.map.project.as_deref());
    let router = match Router::new(map, project) {
        Ok(router) => router,
        Err(problem) => {
            report.notes.push(format!("error: {file}: {problem}"));
            return MAP_FAILS;
        }
    };
    let refusals = validate(map, project).into_iter().filter(|problem| problem.certain);
    report.notes.extend(refusals.map(|problem| format!("warning: the API would refuse {file}: {problem}")));

    let request = Request { headers: args.headers.clone(), ..args.url.clone() };
    let outcome = router.route(&request);
    report.notes.extend(outcome.guesses.iter().map(|guess| format!("warning: this assumes that {guess}")));
    if args.json {
        report.results.push(format!("{:#}", outcome.to_json()));
        return SUCCESS;
    }
    let steps = outcome.steps().into_iter().zip(1..);
    report.results.extend(steps.map(|(step, number)| format!("{number}. {step}")));
    report.results.push(format!("\nRule:   {}", outcome.rule));
    report.results.push(format!("Result: {}", outcome.destination));
    report.results.push(format!("URL:    {}", outcome.url));
    SUCCESS
}

fn test(map: &Value, args: &MapArgs, report: &mut Report) -> u8 {
    let project = args.project.as_deref();
    let mut problems = validate(map, project);
    let failures = match Router::new(map, project) {
        Ok(router) => Some(router.run_tests()),
        Err(fatal) => {
            problems.retain(|problem| problem.field != fatal.field);
            problems.insert(0, fatal);
            None
        }
    };
    let level = |certain| if certain { "error" } else { "warning" };
    report.results.extend(problems.iter().map(|problem| format!("{}: {problem}", level(problem.certain))));
    let Some(failures) = failures else {
        report.results.push("The map is invalid; no test was run.".into());
        return MAP_FAILS;
    };
    report.results.extend(failures.iter().map(|failure| format!("{}: {failure}", level(failure.certain))));

    let is_valid = !problems.iter().any(|problem| problem.certain);
    let failed = failures.iter().filter(|failure| failure.certain).count();
    report.results.push(format!(
        "The map is {}. Tests: {} passed, {failed} failed, {} uncertain.",
        if is_valid { "valid" } else { "invalid" },
        map["tests"].as_array().map_or(0, Vec::len) - failures.len(),
        failures.len() - failed,
    ));
    if is_valid && failed == 0 { SUCCESS } else { MAP_FAILS }
}
