//! A provider without its types.

use std::sync::{Arc, LazyLock};

use sutler_core::Value;
use sutler_core::descriptor::{FunctionType, Link, Name, ObjectType, Package, ResourceType};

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

type Describe = fn() -> &'static ObjectType;

/// The type of a resource that cannot be listed.
pub(super) fn member_type(name: Name, inputs: Describe, outputs: Describe) -> ResourceType {
    ResourceType {
        name,
        inputs: Link::Code(inputs),
        outputs: Link::Code(outputs),
        query: None,
        component: false,
    }
}

impl Registry {
    pub(super) fn add_resource(&mut self, ty: ResourceType, query: Describe, calls: ResourceCalls) {
        let query = calls.list.map(|_| Link::Code(query));
        self.add_member(ResourceType { query, ..ty }, Member::Resource(calls));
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
