//! A fixed family of resource types, whose descriptors come from a schema loaded at run time.

use std::cell::Cell;
use std::path::Path;
use std::sync::LazyLock;

use sutler::descriptor::{Link, Name, ObjectType, Package, Type};
use sutler::testing::Check;
use sutler::{Failure, Object, Provider, Resource, Typed, Value};

use crate::api::Api;

/// In the order of their tokens, which is the order that they are loaded in.
pub const NAMES: [&str; 8] = ["Ta", "Tb", "Tc", "Td", "Te", "Tf", "Tg", "Th"];

thread_local! {
    /// A kit stays on its thread, so tests that run side by side can each have a schema.
    static LOADED: Cell<Option<&'static Package>> = const { Cell::new(None) };
}

fn load(schema: &Value) -> &'static Package {
    Box::leak(Box::new(Package::load(schema).expect("the schema has a name")))
}

pub fn package() -> &'static Package {
    static SERVED: LazyLock<&Package> = LazyLock::new(|| {
        let path = std::env::var_os("RANDOM_SCHEMA").expect("RANDOM_SCHEMA is set");
        let text = std::fs::read_to_string(path).expect("the schema can be read");
        load(&Value::from_json(&text).expect("the schema is JSON"))
    });
    LOADED.get().unwrap_or_else(|| *SERVED)
}

/// The inputs of the resource at position `N`, which may have an update handler.
pub struct Inputs<const N: usize, const UPDATES: bool>(pub Value);

/// Its outputs.
pub struct Outputs<const N: usize, const UPDATES: bool>(pub Value);

macro_rules! described_by {
    ($($marker:ident: $part:ident),*) => {$(
        impl<const N: usize, const UPDATES: bool> Typed for $marker<N, UPDATES> {
            fn ty() -> Type {
                Type::Object(Link::Code(Self::descriptor))
            }

            fn from_value(value: Value) -> Result<Self, Failure> {
                Ok(Self(value))
            }

            fn into_value(self) -> Value {
                self.0
            }
        }

        impl<const N: usize, const UPDATES: bool> Object for $marker<N, UPDATES> {
            fn descriptor() -> &'static ObjectType {
                package().resources[N].$part.get()
            }
        }
    )*};
}

described_by!(Inputs: inputs, Outputs: outputs);

impl<const N: usize, const UPDATES: bool> Resource for Inputs<N, UPDATES> {
    const NAME: Name = Name { short: NAMES[N], token: None, terraform: None };
    type Outputs = Outputs<N, UPDATES>;
    type Query = ();
}

macro_rules! family {
    ($($position:literal $updates:literal),*) => {
        /// The provider, whose API keeps a file for each resource in `folder`.
        pub fn provider(folder: &Path) -> Provider<Api> {
            let folder = folder.to_owned();
            Provider::new("rnd", "1.0.0", move |()| std::future::ready(Ok(Api { folder: folder.clone() })))
                $(.resource::<Inputs<$position, $updates>>())*
        }

        /// Makes `schema` this thread's, and gives a check for each of its resources.
        pub fn checks(schema: &serde_json::Value, folder: &Path) -> Vec<Check> {
            LOADED.set(Some(load(&schema.clone().into())));
            vec![$(Check::new::<Inputs<$position, $updates>, _>(|| provider(folder)).awkward()),*]
        }
    };
}

family!(0 true, 1 true, 2 true, 3 true, 4 true, 5 true, 6 true, 7 false);
