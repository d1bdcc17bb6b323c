//! The messages of plugin protocol 6 that we use, each under the names of the official ones that
//! it stands for. Enums are plain numbers, and the members of a `oneof` are optional fields.

#![allow(missing_docs)]

mod function;
mod resource;
mod schema;

use bytes::Bytes;
pub use function::*;
use prost::Message;
pub use resource::*;
pub use schema::*;

/// `DynamicValue`
#[derive(Clone, PartialEq, Message)]
pub struct DynamicValue {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub json: Bytes,
}

/// `Diagnostic`
#[derive(Clone, PartialEq, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = "1")]
    pub severity: i32,
    #[prost(string, tag = "2")]
    pub summary: String,
    #[prost(string, tag = "3")]
    pub detail: String,
    #[prost(message, optional, tag = "4")]
    pub attribute: Option<AttributePath>,
}

/// `AttributePath`
#[derive(Clone, PartialEq, Message)]
pub struct AttributePath {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<PathStep>,
}

/// `AttributePath.Step`
#[derive(Clone, PartialEq, Message)]
pub struct PathStep {
    #[prost(string, optional, tag = "1")]
    pub attribute_name: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub element_key_string: Option<String>,
    #[prost(int64, optional, tag = "3")]
    pub element_key_int: Option<i64>,
}

/// `ClientCapabilities`
#[derive(Clone, PartialEq, Message)]
pub struct ClientCapabilities {
    #[prost(bool, tag = "2")]
    pub write_only_attributes_allowed: bool,
}

/// `ValidateProviderConfig.Request`
#[derive(Clone, PartialEq, Message)]
pub struct ValidateProviderRequest {
    #[prost(message, optional, tag = "1")]
    pub config: Option<DynamicValue>,
}

/// `ValidateProviderConfig.Response`
#[derive(Clone, PartialEq, Message)]
pub struct ValidateProviderResponse {
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

/// `ConfigureProvider.Request`
#[derive(Clone, PartialEq, Message)]
pub struct ConfigureRequest {
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}

/// `ValidateDataResourceConfig.Request`, `ReadDataSource.Request`, `ValidateEphemeralResourceConfig.Request`, `OpenEphemeralResource.Request`, `ValidateListResourceConfig.Request`
#[derive(Clone, PartialEq, Message)]
pub struct ConfigRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}
