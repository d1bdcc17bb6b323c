//! A provider without its types.

use std::sync::{Arc, LazyLock};

use sutler_core::Value;
use sutler_core::descriptor::{FunctionType, Package, ResourceType};

use super::erased::{Api, ConstructCall, FunctionCalls, Pending, ResourceCalls};

/// `members` and `functions` run parallel to the package's lists.
pub(crate) struct Registry {
    pub package: Package,
    pub connect: Connect,
    pub members: Vec<Member>,
    pub functions: Vec<FunctionCalls>,
}

pub(crate) type Connect = Arc<dyn Fn(Value) -> Pending<Api> + Send + Sync>;

/// A registry that is filled when an engine first asks for something in it.
pub(crate) type SharedRegistry = Arc<LazyLock<Registry, Box<dyn FnOnce() -> Registry + Send>>>;

pub(crate) enum Member {
    Resource(ResourceCalls),
    Component(ConstructCall),
}

impl Registry {
    pub(super) fn add_resource(&mut self, mut ty: ResourceType, calls: ResourceCalls) {
        ty.query = ty.query.filter(|_| calls.list.is_some());
        self.add_member(ty, Member::Resource(calls));
    }

    pub(super) fn add_member(&mut self, ty: ResourceType, member: Member) {
        self.package.resources.push(ty);
        self.members.push(member);
    }

    pub(super) fn add_function(&mut self, ty: FunctionType, calls: FunctionCalls) {
        self.package.functions.push(ty);
        self.functions.push(calls);
    }
}

/// What a registry is made from. A member costs it one pointer, so a large provider starts as a
/// small one does.
#[derive(Clone)]
pub(crate) struct Draft {
    /// The package without its members.
    pub package: Package,
    pub connect: Connect,
    pub additions: Vec<fn(&mut Registry)>,
}

impl Draft {
    pub fn fill(self) -> Registry {
        let Self { package, connect, additions } = self;
        let mut registry = Registry { package, connect, members: Vec::new(), functions: Vec::new() };
        additions.into_iter().for_each(|add| add(&mut registry));
        registry
    }

    pub fn share(self) -> SharedRegistry {
        Arc::new(LazyLock::new(Box::new(|| self.fill())))
    }
}
