//! Connects a generated handler trait to the runtime's generic one.

/// Implements a runtime trait for a generated newtype by calling the generated trait.
///
/// The orphan rule forbids a blanket impl from one trait to the other, hence the newtype, which is
/// a `struct Dispatch<H>(pub H)`.
#[doc(hidden)]
#[macro_export]
macro_rules! bridge {
    ($dispatch:ident: Handler<$r:ty> = $generated:path) => {
        impl<H: $generated> $crate::Handler<$r> for $dispatch<H> {
            $crate::bridge!(@async $generated, create(inputs: $r) -> $crate::State<$r>);
            $crate::bridge!(@async $generated,
                read(id: &str, prior: ::core::option::Option<$crate::State<$r>>) -> ::core::option::Option<$crate::State<$r>>);
            $crate::bridge!(@async $generated, update(prior: $crate::State<$r>, inputs: $r) -> $crate::State<$r>);
            $crate::bridge!(@async $generated, delete(state: $crate::State<$r>) -> ());
            $crate::bridge!(@async $generated, plan(prior: ::core::option::Option<$crate::State<$r>>, inputs: $r) -> ());
            $crate::bridge!(@async $generated,
                list(query: <$r as $crate::Resource>::Query) -> ::std::vec::Vec<$crate::State<$r>>);

            fn validate(inputs: &$r) -> ::std::vec::Vec<$crate::Failure> {
                <H as $generated>::validate(inputs)
            }

            fn diff(prior: &$crate::State<$r>, inputs: &$r, diff: &mut $crate::Diff) {
                <H as $generated>::diff(prior, inputs, diff);
            }

            fn upgrade(stored: &$crate::Stored) -> $crate::Result<::core::option::Option<$crate::State<$r>>> {
                <H as $generated>::upgrade(stored)
            }
        }
    };
    ($dispatch:ident: Lookup<$f:ty> = $generated:path) => {
        impl<H: $generated> $crate::Lookup<$f> for $dispatch<H> {
            $crate::bridge!(@async $generated, lookup(args: $f) -> <$f as $crate::Function>::Outputs);
        }
    };
    ($dispatch:ident: Pure<$f:ty> = $generated:path) => {
        impl<H: $generated> $crate::Pure<$f> for $dispatch<H> {
            fn evaluate(args: $f) -> $crate::Result<<$f as $crate::Function>::Outputs> {
                <H as $generated>::evaluate(args)
            }
        }
    };
    ($dispatch:ident: Method<$f:ty> = $generated:path) => {
        impl<H: $generated> $crate::Method<$f> for $dispatch<H> {
            $crate::bridge!(@async $generated, call(target: $crate::Target, args: $f) -> <$f as $crate::Function>::Outputs);
        }
    };
    ($dispatch:ident: Ephemeral<$f:ty> = $generated:path) => {
        impl<H: $generated> $crate::Ephemeral<$f> for $dispatch<H> {
            $crate::bridge!(@async $generated, open(args: $f) -> $crate::Lease<<$f as $crate::Function>::Outputs>);
            $crate::bridge!(@async $generated, renew(handle: &str) -> ::core::option::Option<::core::time::Duration>);
            $crate::bridge!(@async $generated, close(handle: &str) -> ());
        }
    };
    ($dispatch:ident: Construct<$c:ty> = $generated:path) => {
        impl<H: $generated> $crate::Construct<$c> for $dispatch<H> {
            fn construct(
                scope: &$crate::Scope,
                inputs: $c,
            ) -> impl ::core::future::Future<Output = $crate::Result<<$c as $crate::Component>::Outputs>> + ::core::marker::Send {
                <H as $generated>::construct(scope, inputs)
            }
        }
    };
    (@async $generated:path, $method:ident($($argument:ident: $ty:ty),*) -> $output:ty) => {
        fn $method(
            &self,
            cx: &$crate::Context,
            $($argument: $ty),*
        ) -> impl ::core::future::Future<Output = $crate::Result<$output>> + ::core::marker::Send {
            <H as $generated>::$method(&self.0, cx, $($argument),*)
        }
    };
}
