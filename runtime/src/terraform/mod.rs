//! Terraform's and OpenTofu's plugin protocol 6.

mod assets;
mod catalog;
mod diagnostics;
mod functions;
mod key_exchange;
mod log;
pub mod messages;
mod migrate;
mod plan;
mod resource;
mod schema;
mod state;
mod tls;
mod transport;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use catalog::{Catalog, Sort};
use diagnostics::Report;
use futures_util::future::BoxFuture;
use messages::*;
use sutler_core::check::check;
use sutler_core::descriptor::Field;
use sutler_cty::{Codec, Form};
use tokio::sync::Notify;
pub(crate) use transport::{is_calling, listen_for_reattach, serve};

use crate::api::registry::SharedRegistry;
use crate::grpc::{Adapter, Reply, Status, decode, encode};
use crate::lifecycle::{Service, assume_environment, declare};

/// One instance of the provider, as Terraform sees it.
pub(crate) struct Terraform {
    service: Service,
    catalog: Catalog,
    /// Whether this run has refreshed anything, which tells a plan from the one made during apply.
    has_refreshed: AtomicBool,
    shutdown: Notify,
}

fn spelling(field: &Field) -> &str {
    &field.terraform_name
}

impl Adapter for Terraform {
    fn call(self: Arc<Self>, method: &str, request: Bytes) -> BoxFuture<'_, Result<Reply, Status>> {
        Box::pin(async move {
            match method.strip_prefix("/tfplugin6.Provider/") {
                Some("ListResource") => Ok(Reply::each(&Box::pin(self.list(decode(request)?)).await)),
                Some("InvokeAction") => Ok(self.invoke_action(decode(request)?)),
                Some(name) => Ok(Reply::One(self.unary(name, request).await?)),
                None if method == "/plugin.GRPCController/Shutdown" => {
                    self.shutdown.notify_one();
                    Ok(Reply::One(Bytes::new()))
                }
                // Field 1, the status, is SERVING.
                None if method == "/grpc.health.v1.Health/Check" => {
                    Ok(Reply::One(Bytes::from_static(&[8, 1])))
                }
                None => Err(Status::unimplemented(method)),
            }
        })
    }
}

impl Terraform {
    pub fn new(registry: SharedRegistry) -> Self {
        Self {
            service: Service::new(registry),
            catalog: Catalog::default(),
            has_refreshed: AtomicBool::new(false),
            shutdown: Notify::new(),
        }
    }

    async fn unary(&self, method: &str, request: Bytes) -> Result<Bytes, Status> {
        Ok(match method {
            "GetMetadata" => encode(&self.metadata()),
            "GetProviderSchema" => encode(&self.schema()),
            "GetFunctions" => encode(&Functions { functions: self.function_schemas() }),
            "GetResourceIdentitySchemas" => encode(&self.identity_schemas()),
            "ValidateProviderConfig" => encode(&self.validate_provider(decode(request)?)),
            "ConfigureProvider" => encode(&self.configure(decode(request)?)),
            "StopProvider" => {
                self.service.cancel();
                Bytes::new()
            }
            "ValidateResourceConfig" => encode(&self.validate_resource(decode(request)?)),
            "UpgradeResourceState" => encode(&self.upgrade(decode(request)?)),
            "UpgradeResourceIdentity" => encode(&self.upgrade_identity(decode(request)?)),
            "MoveResourceState" => encode(&self.move_state(decode(request)?)),
            "ImportResourceState" => encode(&self.import(decode(request)?)),
            "ReadResource" => encode(&Box::pin(self.read(decode(request)?)).await),
            "PlanResourceChange" => encode(&Box::pin(self.plan(decode(request)?)).await),
            "ApplyResourceChange" => encode(&Box::pin(self.apply(decode(request)?)).await),
            "ValidateListResourceConfig" => encode(&self.validate_list(decode(request)?)),
            "ValidateDataResourceConfig" => {
                encode(&self.validate_function(Sort::DataSource, decode(request)?))
            }
            "ValidateEphemeralResourceConfig" => {
                encode(&self.validate_function(Sort::Ephemeral, decode(request)?))
            }
            "ValidateActionConfig" | "PlanAction" => {
                let ActionRequest { action_type, config } = decode(request)?;
                encode(
                    &self.validate_function(Sort::Action, ConfigRequest { type_name: action_type, config }),
                )
            }
            "ReadDataSource" => encode(&Box::pin(self.read_data(decode(request)?)).await),
            "CallFunction" => encode(&Box::pin(self.call_function(decode(request)?)).await),
            "OpenEphemeralResource" => encode(&Box::pin(self.open(decode(request)?)).await),
            "RenewEphemeralResource" => encode(&Box::pin(self.renew(decode(request)?)).await),
            "CloseEphemeralResource" => encode(&Box::pin(self.close(decode(request)?)).await),
            _ => return Err(Status::unimplemented(method)),
        })
    }

    fn provider_form(&self) -> &Form {
        self.catalog.provider(self.service.package())
    }

    fn validate_provider(&self, request: ValidateProviderRequest) -> ValidateProviderResponse {
        let mut report = Report::about(self.provider_form());
        report.attempt(|report| {
            let mut config =
                state::arguments(&mut Codec::default(), self.provider_form(), &request.config)?.inputs;
            let slot = self.service.package().config.into();
            declare(slot, &mut config);
            assume_environment(slot, &mut config);
            report.errors.extend(check(slot, &config, spelling));
            Ok(())
        });
        ValidateProviderResponse { diagnostics: report.finish() }
    }

    fn configure(&self, request: ConfigureRequest) -> Diagnostics {
        self.has_refreshed.store(false, Ordering::Relaxed);
        let mut report = Report::about(self.provider_form());
        report.attempt(|report| {
            let config =
                state::arguments(&mut Codec::default(), self.provider_form(), &request.config)?.inputs;
            report.errors.extend(self.service.configure(config, spelling));
            Ok(())
        });
        Diagnostics { diagnostics: report.finish() }
    }
}
