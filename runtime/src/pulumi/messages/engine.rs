//! Messages that a provider sends to the engine and its resource monitor.

use std::collections::BTreeMap;

use prost::Message;

use super::{Raw, Urns};

/// `LogRequest`
#[derive(Clone, PartialEq, Message)]
pub struct LogRequest {
    #[prost(int32, tag = "1")]
    pub severity: i32,
    #[prost(string, tag = "2")]
    pub message: String,
    #[prost(string, tag = "3")]
    pub urn: String,
    #[prost(bool, tag = "5")]
    pub ephemeral: bool,
}

/// `RegisterResourceRequest`
#[derive(Clone, PartialEq, Message)]
pub struct RegisterRequest {
    #[prost(string, tag = "1")]
    pub r#type: String,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(string, tag = "3")]
    pub parent: String,
    #[prost(bool, tag = "4")]
    pub custom: bool,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub object: Option<Raw>,
    #[prost(bool, optional, tag = "6")]
    pub protect: Option<bool>,
    #[prost(string, repeated, tag = "7")]
    pub dependencies: Vec<String>,
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(btree_map = "string, message", tag = "9")]
    pub property_dependencies: BTreeMap<String, Urns>,
    #[prost(bool, tag = "10")]
    pub delete_before_replace: bool,
    #[prost(string, tag = "11")]
    pub version: String,
    #[prost(string, repeated, tag = "12")]
    pub ignore_changes: Vec<String>,
    #[prost(bool, tag = "13")]
    pub accept_secrets: bool,
    #[prost(string, repeated, tag = "14")]
    pub additional_secret_outputs: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "17")]
    pub custom_timeouts: Option<Raw>,
    #[prost(bool, tag = "18")]
    pub delete_before_replace_defined: bool,
    #[prost(bool, tag = "19")]
    pub supports_partial_values: bool,
    #[prost(bool, tag = "20")]
    pub remote: bool,
    #[prost(bool, tag = "21")]
    pub accept_resources: bool,
    #[prost(btree_map = "string, string", tag = "22")]
    pub providers: BTreeMap<String, String>,
    #[prost(string, repeated, tag = "23")]
    pub replace_on_changes: Vec<String>,
    #[prost(bool, optional, tag = "25")]
    pub retain_on_delete: Option<bool>,
    #[prost(bytes = "bytes", repeated, tag = "26")]
    pub aliases: Vec<Raw>,
    #[prost(string, tag = "27")]
    pub deleted_with: String,
    #[prost(bool, tag = "28")]
    pub alias_specs: bool,
    #[prost(bytes = "bytes", optional, tag = "34")]
    pub hooks: Option<Raw>,
    #[prost(string, repeated, tag = "38")]
    pub replace_with: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "39")]
    pub replacement_trigger: Option<Raw>,
}

/// `RegisterResourceResponse`
#[derive(Clone, PartialEq, Message)]
pub struct RegisterResponse {
    #[prost(string, tag = "1")]
    pub urn: String,
    #[prost(string, tag = "2")]
    pub id: String,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub object: Option<Raw>,
}

/// `RegisterResourceOutputsRequest`
#[derive(Clone, PartialEq, Message)]
pub struct RegisterOutputsRequest {
    #[prost(string, tag = "1")]
    pub urn: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub outputs: Option<Raw>,
}

/// `ResourceInvokeRequest`
#[derive(Clone, PartialEq, Message)]
pub struct MonitorInvokeRequest {
    #[prost(string, tag = "1")]
    pub tok: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub args: Option<Raw>,
    #[prost(bool, tag = "5")]
    pub accept_resources: bool,
}
