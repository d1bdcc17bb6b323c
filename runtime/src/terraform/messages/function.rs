//! Messages of data sources, functions, ephemeral resources and actions.

use bytes::Bytes;
use prost::Message;

use super::{Diagnostic, DynamicValue};

/// `ReadDataSource.Response`
#[derive(Clone, PartialEq, Message)]
pub struct DataResponse {
    #[prost(message, optional, tag = "1")]
    pub state: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

/// `CallFunction.Request`
#[derive(Clone, PartialEq, Message)]
pub struct CallRequest {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub arguments: Vec<DynamicValue>,
}

/// `CallFunction.Response`
#[derive(Clone, PartialEq, Message)]
pub struct CallResponse {
    #[prost(message, optional, tag = "1")]
    pub result: Option<DynamicValue>,
    #[prost(message, optional, tag = "2")]
    pub error: Option<FunctionError>,
}

/// `FunctionError`
#[derive(Clone, PartialEq, Message)]
pub struct FunctionError {
    #[prost(string, tag = "1")]
    pub text: String,
    #[prost(int64, optional, tag = "2")]
    pub function_argument: Option<i64>,
}

/// `google.protobuf.Timestamp`
#[derive(Clone, PartialEq, Message)]
pub struct Timestamp {
    #[prost(int64, tag = "1")]
    pub seconds: i64,
    #[prost(int32, tag = "2")]
    pub nanos: i32,
}

/// `OpenEphemeralResource.Response`
#[derive(Clone, PartialEq, Message)]
pub struct OpenResponse {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = "2")]
    pub renew_at: Option<Timestamp>,
    #[prost(message, optional, tag = "3")]
    pub result: Option<DynamicValue>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub private: Option<Bytes>,
}

/// `RenewEphemeralResource.Request`, `CloseEphemeralResource.Request`
#[derive(Clone, PartialEq, Message)]
pub struct LeaseRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub private: Option<Bytes>,
}

/// `RenewEphemeralResource.Response`
#[derive(Clone, PartialEq, Message)]
pub struct RenewResponse {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = "2")]
    pub renew_at: Option<Timestamp>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub private: Option<Bytes>,
}

/// `ValidateActionConfig.Request`, `PlanAction.Request`, `InvokeAction.Request`
#[derive(Clone, PartialEq, Message)]
pub struct ActionRequest {
    #[prost(string, tag = "1")]
    pub action_type: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}

/// `InvokeAction.Event`
#[derive(Clone, PartialEq, Message)]
pub struct ActionEvent {
    #[prost(message, optional, tag = "1")]
    pub progress: Option<Progress>,
    #[prost(message, optional, tag = "2")]
    pub completed: Option<Diagnostics>,
}

/// `InvokeAction.Event.Progress`
#[derive(Clone, PartialEq, Message)]
pub struct Progress {
    #[prost(string, tag = "1")]
    pub message: String,
}

/// `ValidateResourceConfig.Response`, `ValidateDataResourceConfig.Response`, `ConfigureProvider.Response`, `PlanAction.Response`, `InvokeAction.Event.Completed`
#[derive(Clone, PartialEq, Message)]
pub struct Diagnostics {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
}
