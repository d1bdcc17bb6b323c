//! The messages of Pulumi's protocol that we use, each under the names of the official ones that
//! it stands for. Enums are plain numbers, and the members of a `oneof` are optional fields.

#![allow(missing_docs)]

mod engine;
mod provider;

use bytes::Bytes;
pub use engine::*;
use prost::Message;
pub use provider::*;

/// A message left encoded, to be passed on or decoded one level at a time.
pub type Raw = Bytes;

/// `ConstructRequest.PropertyDependencies`, `ConstructResponse.PropertyDependencies`,
/// `CallRequest.ArgumentDependencies`, `CallResponse.ReturnDependencies`,
/// `RegisterResourceRequest.PropertyDependencies`
#[derive(Clone, PartialEq, Message)]
pub struct Urns {
    #[prost(string, repeated, tag = "1")]
    pub urns: Vec<String>,
}

/// `google.protobuf.Struct`
#[derive(Clone, PartialEq, Message)]
pub struct Struct {
    #[prost(message, repeated, tag = "1")]
    pub fields: Vec<StructEntry>,
}

/// `google.protobuf.Struct.FieldsEntry`
#[derive(Clone, PartialEq, Message)]
pub struct StructEntry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<StructValue>,
}

/// `google.protobuf.Value`
#[derive(Clone, PartialEq, Message)]
pub struct StructValue {
    #[prost(int32, optional, tag = "1")]
    pub null_value: Option<i32>,
    #[prost(double, optional, tag = "2")]
    pub number_value: Option<f64>,
    #[prost(string, optional, tag = "3")]
    pub string_value: Option<String>,
    #[prost(bool, optional, tag = "4")]
    pub bool_value: Option<bool>,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub struct_value: Option<Raw>,
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub list_value: Option<Raw>,
}

/// `google.protobuf.ListValue`
#[derive(Clone, PartialEq, Message)]
pub struct ListValue {
    #[prost(message, repeated, tag = "1")]
    pub values: Vec<StructValue>,
}

/// `google.rpc.Status`
#[derive(Clone, PartialEq, Message)]
pub struct RpcStatus {
    #[prost(int32, tag = "1")]
    pub code: i32,
    #[prost(string, tag = "2")]
    pub message: String,
    #[prost(message, repeated, tag = "3")]
    pub details: Vec<Any>,
}

/// `google.protobuf.Any`
#[derive(Clone, PartialEq, Message)]
pub struct Any {
    #[prost(string, tag = "1")]
    pub type_url: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}

/// `ErrorResourceInitFailed`
#[derive(Clone, PartialEq, Message)]
pub struct InitFailed {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub properties: Option<Raw>,
    #[prost(string, repeated, tag = "3")]
    pub reasons: Vec<String>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub inputs: Option<Raw>,
}

/// `ConfigureErrorMissingKeys`
#[derive(Clone, PartialEq, Message)]
pub struct MissingKeys {
    #[prost(message, repeated, tag = "1")]
    pub missing_keys: Vec<MissingKey>,
}

/// `ConfigureErrorMissingKeys.MissingKey`
#[derive(Clone, PartialEq, Message)]
pub struct MissingKey {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub description: String,
}

/// `InputPropertiesError`
#[derive(Clone, PartialEq, Message)]
pub struct InputErrors {
    #[prost(message, repeated, tag = "1")]
    pub errors: Vec<InputError>,
}

/// `InputPropertiesError.PropertyError`
#[derive(Clone, PartialEq, Message)]
pub struct InputError {
    #[prost(string, tag = "1")]
    pub property_path: String,
    #[prost(string, tag = "2")]
    pub reason: String,
}
