//! The output of `terraform providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct Dump {
    pub provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Provider {
    pub provider: Schema,
    pub resource_schemas: BTreeMap<String, Schema>,
    pub data_source_schemas: BTreeMap<String, Schema>,
    pub ephemeral_resource_schemas: BTreeMap<String, Schema>,
    pub functions: BTreeMap<String, Function>,
    pub list_resource_schemas: BTreeMap<String, serde::de::IgnoredAny>,
    pub action_schemas: BTreeMap<String, serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Schema {
    pub version: u64,
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block {
    pub attributes: BTreeMap<String, Attribute>,
    pub block_types: BTreeMap<String, NestedBlock>,
    pub description: String,
    pub deprecated: bool,
    pub deprecation_message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attribute {
    pub r#type: Value,
    pub nested_type: Option<NestedType>,
    pub description: String,
    pub deprecated: bool,
    pub deprecation_message: String,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

#[derive(Deserialize)]
pub(super) struct NestedType {
    #[serde(default)]
    pub attributes: BTreeMap<String, Attribute>,
    pub nesting_mode: Mode,
}

#[derive(Deserialize)]
pub(super) struct NestedBlock {
    #[serde(default)]
    pub block: Block,
    pub nesting_mode: Mode,
    #[serde(default)]
    pub min_items: u64,
    #[serde(default)]
    pub max_items: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    #[serde(alias = "group")]
    Single,
    List,
    Set,
    Map,
}

#[derive(Deserialize)]
pub(super) struct Function {
    #[serde(default)]
    pub description: String,
    pub deprecation_message: Option<String>,
    pub return_type: Value,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub variadic_parameter: Option<Parameter>,
}

#[derive(Deserialize)]
pub(super) struct Parameter {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub r#type: Value,
}

impl Attribute {
    pub fn is_settable(&self) -> bool {
        self.required || self.optional
    }
}
