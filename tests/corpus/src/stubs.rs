//! Handlers that refuse everything, for any generated package.

use codegen::Files;

/// The source of a `Refusing` type with every handler of the package at the path `root`, and of a
/// `provider()` that serves it.
pub fn stubs(files: &Files, root: &str) -> String {
    let mut source = format!(
        "pub struct Refusing;\n\
         pub fn provider() -> sutler::Provider<{root}::Dispatch<Refusing>> {{\n\
         {root}::provider(|_| async {{ Ok(Refusing) }})\n}}\n"
    );
    for (path, text) in files.iter() {
        let folders: Vec<&str> = path.rsplit('/').skip(1).collect();
        let module: String = folders.iter().rev().flat_map(|folder| ["::", folder]).collect();
        for bridge in text.lines().filter_map(|line| line.strip_prefix("sutler::bridge!(Dispatch: ")) {
            let words: Vec<&str> =
                bridge.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
            let [kind, member, handler] = words[..] else { panic!("cannot read {bridge}") };
            let methods = methods(
                kind,
                &format!("{root}{module}::{member}"),
                text.contains(&format!("query = {member}Query")),
            );
            source += &format!("impl {root}{module}::{handler} for Refusing {{\n{methods}}}\n");
        }
    }
    source
}

fn methods(kind: &str, member: &str, has_query: bool) -> String {
    let (state, outputs) =
        (format!("sutler::State<{member}>"), format!("<{member} as sutler::Function>::Outputs"));
    let method = |head: &str, result: &str| {
        format!("{head} -> sutler::Result<{result}> {{ Err(sutler::Error::new(\"a stub\")) }}\n")
    };
    let call = |name: &str, arguments: &str, result: &str| {
        method(&format!("async fn {name}(&self, _: &sutler::Context, _: {arguments})"), result)
    };
    match kind {
        "Handler" => {
            let list = call("list", &format!("{member}Query"), &format!("Vec<{state}>"));
            call("create", member, &state)
                + &call("read", &format!("&str, _: Option<{state}>"), &format!("Option<{state}>"))
                + &call("delete", &state, "()")
                + if has_query { &list } else { "" }
        }
        "Construct" => method(
            &format!("async fn construct(_: &sutler::Scope, _: {member})"),
            &format!("<{member} as sutler::Component>::Outputs"),
        ),
        "Pure" => method(&format!("fn evaluate(_: {member})"), &outputs),
        "Method" => call("call", &format!("sutler::Target, _: {member}"), &outputs),
        "Ephemeral" => call("open", member, &format!("sutler::Lease<{outputs}>")),
        _ => call("lookup", member, &outputs),
    }
}
