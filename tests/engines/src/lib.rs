//! Drives Terraform, OpenTofu and Pulumi in tests.
//!
//! Write a test once, as a function of an [`Engine`], and [`each_engine!`] runs it under all three.
//!
//! ```no_run
//! use engines::{Action, Engine, Program, Provider, Resource, ResourceType, Stack, reference};
//! use serde_json::json;
//!
//! const FILE: ResourceType = ResourceType::new("files:index:File", "files_file");
//!
//! fn a_file_is_created_once(engine: Engine) {
//!     let stack = Stack::new(engine).with_provider(Provider::workspace("files"));
//!     let inputs = json!({"path": "note.txt", "content": "hello"});
//!     let program = Program::new()
//!         .resource(Resource::new("note", FILE, inputs))
//!         .output("id", reference("note", "id"));
//!     stack.set_program(&program);
//!     stack.plan().assert_changes(&[("note", Action::Create)]);
//!     stack.apply();
//!     stack.plan().assert_empty();
//! }
//!
//! engines::each_engine!(a_file_is_created_once);
//! ```
//!
//! This is test code: a method panics, showing the engine's output, unless its name starts `try_`.

#![cfg(unix)]

mod plan;
mod process;
mod program;
mod provider;
mod pulumi;
mod render;
mod run;
mod sandbox;
mod stack;
mod terraform;
mod tools;
pub mod url_map;

pub use plan::{Action, Plan};
pub use process::Running;
pub use program::{Program, Resource, ResourceType, concat, map, reference, secret};
pub use provider::Provider;
pub use run::Run;
pub use rustix::process::Signal;
pub use sandbox::Sandbox;
pub use stack::{Stack, Step};
pub use tools::{repository, tool, workspace_binary};

/// An infrastructure engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    /// HashiCorp Terraform.
    Terraform,
    /// OpenTofu.
    Tofu,
    /// Pulumi, with its YAML host.
    Pulumi,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Terraform, Self::Tofu, Self::Pulumi];

    /// The name of its command.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
            Self::Pulumi => "pulumi",
        }
    }
}

/// Turns each `fn NAME(Engine)` into the tests `NAME::terraform`, `NAME::tofu` and `NAME::pulumi`.
#[macro_export]
macro_rules! each_engine {
    ($($test:ident),+ $(,)?) => {
        $($crate::engine_tests!($test: terraform Terraform, tofu Tofu, pulumi Pulumi);)+
    };
}

/// Like [`each_engine!`], for Terraform and OpenTofu only.
#[macro_export]
macro_rules! each_hcl_engine {
    ($($test:ident),+ $(,)?) => {
        $($crate::engine_tests!($test: terraform Terraform, tofu Tofu);)+
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! engine_tests {
    ($test:ident: $($name:ident $engine:ident),+) => {
        mod $test {
            $(#[test]
            fn $name() {
                super::$test($crate::Engine::$engine);
            })+
        }
    };
}
