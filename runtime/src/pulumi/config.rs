//! The provider's settings.

use sutler_core::check::check;
use sutler_core::descriptor::{Field, Slot};
use sutler_core::diff::Diff;
use sutler_core::{Value, fill, secrets};

use super::check::diff_response;
use super::messages::*;
use super::{Pulumi, Run, received, spelling, status, wire};
use crate::concealed::conceal_marked;
use crate::grpc::{Code, Status};
use crate::lifecycle::declare;
use crate::{Error, Result};

/// Keys that the engine keeps among the settings.
fn is_engines(key: &str) -> bool {
    matches!(key, "version" | "pluginDownloadURL") || key.starts_with("__")
}

/// Stack configuration and SDKs send every setting that is no string as JSON text.
fn parse(field: &Field, value: Value) -> Value {
    match value {
        Value::Secret(inner) => parse(field, *inner).secret(),
        Value::String(text) => {
            let mut parsed = fill::from_text(field.ty, text);
            parsed.rewrite(&mut wire::interpret);
            parsed
        }
        other => other,
    }
}

/// The engine drops a mark that `CheckConfig` puts on a whole map, and keeps those on its entries.
fn with_marks_inside_maps(value: Value) -> Value {
    let (entries, mark): (_, fn(Value) -> Value) = match value {
        Value::Map(entries) => (entries, |entry| entry),
        Value::Secret(inner) => match *inner {
            Value::Map(entries) => (entries, Value::secret),
            other => return other.secret(),
        },
        other => return other,
    };
    entries.into_iter().map(|(key, entry)| (key, with_marks_inside_maps(mark(entry)))).collect()
}

impl Pulumi {
    fn config_slot(&self) -> Slot {
        self.service.package().config.into()
    }

    /// The settings in `args`, with their marks.
    fn settings(&self, args: &Value) -> Value {
        let object = self.service.package().config.get();
        let setting = |(key, value): (&String, &Value)| match object.field(key) {
            Some(field) => Some((key.clone(), parse(field, value.clone()))),
            None => (!is_engines(key)).then(|| (key.clone(), value.clone())),
        };
        let settings = args.entries().filter_map(setting).collect();
        conceal_marked(&settings);
        settings
    }

    /// Returns the settings with their secrets marked. The engine stores them, so nothing from the
    /// environment is added, and a missing one is left for `Configure` to report.
    pub(super) fn check_config(&self, request: CheckRequest) -> Result<CheckResponse> {
        let mut inputs = received(&request.news)?;
        let mut marked = self.settings(&inputs);
        let mut config = marked.clone().unmarked();
        declare(self.config_slot(), &mut config);
        secrets::mark_fields(self.config_slot(), &mut marked);
        for field in &self.service.package().config.get().fields {
            if config.get(&field.name).is_null() && !field.optional {
                config.set(&field.name, Value::Unknown);
            }
            if marked.get(&field.name).has_secret() {
                inputs.set(&field.name, with_marks_inside_maps(marked.remove(&field.name)));
            }
        }
        let failures = status::check_failures(check(self.config_slot(), &config, spelling));
        Ok(CheckResponse { inputs: wire::encode(&inputs), failures })
    }

    /// Replacing a provider replaces all its resources, so only a setting marked for it does that.
    pub(super) fn diff_config(&self, request: DiffRequest) -> Result<DiffResponse> {
        let olds = received(if request.old_inputs.is_some() { &request.old_inputs } else { &request.olds })?;
        let news = received(&request.news)?;
        let [old, new] = [&olds, &news].map(|args| {
            let mut settings = self.settings(args).unmarked();
            fill::defaults(self.config_slot(), &mut settings, &|_| None);
            settings
        });
        let mut diff = Diff::between(self.config_slot(), &old, &new, true);
        if olds.get("version") != news.get("version") {
            diff.update("version");
        }
        request.ignore_changes.iter().for_each(|path| diff.ignore(path.as_str()));
        Ok(diff_response(&diff, &|_| true))
    }

    pub(super) fn configure(&self, request: ConfigureRequest) -> Result<ConfigureResponse, Status> {
        let given = self.settings(&received(&request.args)?);
        let failures = self.service.configure(given.clone().unmarked(), spelling);
        let mut config = self.service.config();
        let fields = self.service.package().config.get().fields.iter();
        let missing: Vec<MissingKey> = (fields
            .filter(|field| !field.optional && config.get(&field.name).is_null()))
        .map(|field| MissingKey {
            name: format!("{}:{}", self.service.package().name, field.name),
            description: field.standard("description").as_str().unwrap_or_default().to_owned(),
        })
        .collect();
        if !missing.is_empty() {
            let detail = MissingKeys { missing_keys: missing };
            return Err(status::detailed(
                Code::InvalidArgument,
                &Error(failures),
                "ConfigureErrorMissingKeys",
                &detail,
            ));
        }
        Error::unless_empty(failures)?;
        super::state::mark(
            self.config_slot(),
            &mut config,
            &given,
            &secrets::Finder::new(Default::default()),
        );
        *self.run() = Run { config, ..Run::default() };
        Ok(ConfigureResponse {
            accept_secrets: true,
            supports_preview: true,
            accept_resources: true,
            accept_outputs: true,
            supports_autonaming_configuration: true,
        })
    }
}
