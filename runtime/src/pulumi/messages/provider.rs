//! Messages that the engine sends to a provider.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;

use super::{Raw, Urns};

/// `ProviderHandshakeRequest`
#[derive(Clone, PartialEq, Message)]
pub struct HandshakeRequest {
    #[prost(string, tag = "1")]
    pub engine_address: String,
}

/// `ProviderHandshakeResponse`
#[derive(Clone, PartialEq, Message)]
pub struct HandshakeResponse {
    #[prost(bool, tag = "1")]
    pub accept_secrets: bool,
    #[prost(bool, tag = "2")]
    pub accept_resources: bool,
    #[prost(bool, tag = "3")]
    pub accept_outputs: bool,
    #[prost(bool, tag = "4")]
    pub supports_autonaming_configuration: bool,
}

/// `PluginInfo`
#[derive(Clone, PartialEq, Message)]
pub struct PluginInfo {
    #[prost(string, tag = "1")]
    pub version: String,
}

/// `PluginAttach`
#[derive(Clone, PartialEq, Message)]
pub struct PluginAttach {
    #[prost(string, tag = "1")]
    pub address: String,
}

/// `GetSchemaResponse`
#[derive(Clone, PartialEq, Message)]
pub struct GetSchemaResponse {
    #[prost(string, tag = "1")]
    pub schema: String,
}

/// `ConfigureRequest`
#[derive(Clone, PartialEq, Message)]
pub struct ConfigureRequest {
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub args: Option<Raw>,
}

/// `ConfigureResponse`
#[derive(Clone, PartialEq, Message)]
pub struct ConfigureResponse {
    #[prost(bool, tag = "1")]
    pub accept_secrets: bool,
    #[prost(bool, tag = "2")]
    pub supports_preview: bool,
    #[prost(bool, tag = "3")]
    pub accept_resources: bool,
    #[prost(bool, tag = "4")]
    pub accept_outputs: bool,
    #[prost(bool, tag = "5")]
    pub supports_autonaming_configuration: bool,
}

/// `CheckRequest`
#[derive(Clone, PartialEq, Message)]
pub struct CheckRequest {
    #[prost(string, tag = "1")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub olds: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub news: Option<Raw>,
    #[prost(bytes = "bytes", tag = "5")]
    pub random_seed: Bytes,
    #[prost(message, optional, tag = "8")]
    pub autonaming: Option<Autonaming>,
}

/// `CheckRequest.AutonamingOptions`
#[derive(Clone, PartialEq, Message)]
pub struct Autonaming {
    #[prost(string, tag = "1")]
    pub proposed_name: String,
    #[prost(int32, tag = "2")]
    pub mode: i32,
}

/// `CheckResponse`
#[derive(Clone, PartialEq, Message)]
pub struct CheckResponse {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub inputs: Option<Raw>,
    #[prost(message, repeated, tag = "2")]
    pub failures: Vec<CheckFailure>,
}

/// `CheckFailure`
#[derive(Clone, PartialEq, Message)]
pub struct CheckFailure {
    #[prost(string, tag = "1")]
    pub property: String,
    #[prost(string, tag = "2")]
    pub reason: String,
}

/// `DiffRequest`
#[derive(Clone, PartialEq, Message)]
pub struct DiffRequest {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(string, tag = "2")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub olds: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub news: Option<Raw>,
    #[prost(string, repeated, tag = "5")]
    pub ignore_changes: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub old_inputs: Option<Raw>,
}

/// `DiffResponse`
#[derive(Clone, PartialEq, Message)]
pub struct DiffResponse {
    #[prost(string, repeated, tag = "1")]
    pub replaces: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub stables: Vec<String>,
    #[prost(bool, tag = "3")]
    pub delete_before_replace: bool,
    #[prost(int32, tag = "4")]
    pub changes: i32,
    #[prost(string, repeated, tag = "5")]
    pub diffs: Vec<String>,
    #[prost(btree_map = "string, message", tag = "6")]
    pub detailed_diff: BTreeMap<String, PropertyDiff>,
    #[prost(bool, tag = "7")]
    pub has_detailed_diff: bool,
}

/// `PropertyDiff`
#[derive(Clone, PartialEq, Message)]
pub struct PropertyDiff {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    #[prost(bool, tag = "2")]
    pub input_diff: bool,
}

/// `CreateRequest`
#[derive(Clone, PartialEq, Message)]
pub struct CreateRequest {
    #[prost(string, tag = "1")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub properties: Option<Raw>,
    #[prost(double, tag = "3")]
    pub timeout: f64,
    #[prost(bool, tag = "4")]
    pub preview: bool,
}

/// `CreateResponse`
#[derive(Clone, PartialEq, Message)]
pub struct CreateResponse {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub properties: Option<Raw>,
}

/// `ReadRequest`
#[derive(Clone, PartialEq, Message)]
pub struct ReadRequest {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(string, tag = "2")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub properties: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub inputs: Option<Raw>,
    #[prost(double, tag = "10")]
    pub timeout: f64,
}

/// `ReadResponse`
#[derive(Clone, PartialEq, Message)]
pub struct ReadResponse {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub properties: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub inputs: Option<Raw>,
}

/// `UpdateRequest`
#[derive(Clone, PartialEq, Message)]
pub struct UpdateRequest {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(string, tag = "2")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub olds: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub news: Option<Raw>,
    #[prost(double, tag = "5")]
    pub timeout: f64,
    #[prost(string, repeated, tag = "6")]
    pub ignore_changes: Vec<String>,
    #[prost(bool, tag = "7")]
    pub preview: bool,
    #[prost(bytes = "bytes", optional, tag = "8")]
    pub old_inputs: Option<Raw>,
}

/// `UpdateResponse`
#[derive(Clone, PartialEq, Message)]
pub struct UpdateResponse {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub properties: Option<Raw>,
}

/// `DeleteRequest`
#[derive(Clone, PartialEq, Message)]
pub struct DeleteRequest {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(string, tag = "2")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub properties: Option<Raw>,
    #[prost(double, tag = "4")]
    pub timeout: f64,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub old_inputs: Option<Raw>,
}

/// `ListRequest`
#[derive(Clone, PartialEq, Message)]
pub struct ListRequest {
    #[prost(string, tag = "1")]
    pub token: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub query: Option<Raw>,
    #[prost(int64, tag = "3")]
    pub limit: i64,
    #[prost(int64, tag = "4")]
    pub page_size: i64,
    #[prost(string, tag = "5")]
    pub continuation_token: String,
}

/// `ListResponse`
#[derive(Clone, PartialEq, Message)]
pub struct ListResponse {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub computed: Option<Raw>,
    #[prost(message, optional, tag = "2")]
    pub result: Option<ListResult>,
    #[prost(message, optional, tag = "3")]
    pub continuation: Option<Continuation>,
}

/// `ListResponse.Result`
#[derive(Clone, PartialEq, Message)]
pub struct ListResult {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(string, tag = "2")]
    pub name: String,
}

/// `ListResponse.Continuation`
#[derive(Clone, PartialEq, Message)]
pub struct Continuation {
    #[prost(string, tag = "1")]
    pub continuation_token: String,
}

/// `InvokeRequest`
#[derive(Clone, PartialEq, Message)]
pub struct InvokeRequest {
    #[prost(string, tag = "1")]
    pub tok: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub args: Option<Raw>,
}

/// `InvokeResponse`
#[derive(Clone, PartialEq, Message)]
pub struct InvokeResponse {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub r#return: Option<Raw>,
    #[prost(message, repeated, tag = "2")]
    pub failures: Vec<CheckFailure>,
}

/// `CallRequest`
#[derive(Clone, PartialEq, Message)]
pub struct CallRequest {
    #[prost(string, tag = "1")]
    pub tok: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub args: Option<Raw>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub arg_dependencies: BTreeMap<String, Urns>,
    #[prost(bool, tag = "10")]
    pub dry_run: bool,
    #[prost(string, tag = "12")]
    pub monitor_endpoint: String,
}

/// `CallResponse`
#[derive(Clone, PartialEq, Message)]
pub struct CallResponse {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub r#return: Option<Raw>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub return_dependencies: BTreeMap<String, Urns>,
    #[prost(message, repeated, tag = "3")]
    pub failures: Vec<CheckFailure>,
}

/// `ConstructRequest`
#[derive(Clone, PartialEq, Message)]
pub struct ConstructRequest {
    #[prost(bool, tag = "4")]
    pub dry_run: bool,
    #[prost(string, tag = "6")]
    pub monitor_endpoint: String,
    #[prost(string, tag = "7")]
    pub r#type: String,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(string, tag = "9")]
    pub parent: String,
    #[prost(bytes = "bytes", optional, tag = "10")]
    pub inputs: Option<Raw>,
    #[prost(btree_map = "string, message", tag = "11")]
    pub input_dependencies: BTreeMap<String, Urns>,
    #[prost(bool, optional, tag = "12")]
    pub protect: Option<bool>,
    #[prost(btree_map = "string, string", tag = "13")]
    pub providers: BTreeMap<String, String>,
    #[prost(string, repeated, tag = "15")]
    pub dependencies: Vec<String>,
    #[prost(string, repeated, tag = "18")]
    pub additional_secret_outputs: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "19")]
    pub custom_timeouts: Option<Raw>,
    #[prost(string, tag = "20")]
    pub deleted_with: String,
    #[prost(bool, optional, tag = "21")]
    pub delete_before_replace: Option<bool>,
    #[prost(string, repeated, tag = "22")]
    pub ignore_changes: Vec<String>,
    #[prost(string, repeated, tag = "23")]
    pub replace_on_changes: Vec<String>,
    #[prost(bool, optional, tag = "24")]
    pub retain_on_delete: Option<bool>,
    #[prost(bytes = "bytes", optional, tag = "26")]
    pub resource_hooks: Option<Raw>,
    #[prost(string, repeated, tag = "28")]
    pub replace_with: Vec<String>,
    #[prost(bytes = "bytes", repeated, tag = "29")]
    pub aliases: Vec<Raw>,
    #[prost(bytes = "bytes", optional, tag = "30")]
    pub replacement_trigger: Option<Raw>,
}

/// `ConstructResponse`
#[derive(Clone, PartialEq, Message)]
pub struct ConstructResponse {
    #[prost(string, tag = "1")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub state: Option<Raw>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub state_dependencies: BTreeMap<String, Urns>,
}
