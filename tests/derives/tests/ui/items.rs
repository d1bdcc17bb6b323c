//! Items that a derive does not take.

use sutler::{Component, Enum, Function, Object, Resource, Union};

#[derive(Resource)]
struct Generic<'a, T>
where
    T: Clone,
{
    name: &'a T,
}

#[derive(Object)]
struct Tuple(String);

#[derive(Component)]
enum NoStruct {
    One,
}

#[derive(Enum)]
struct NoEnum;

#[derive(Function)]
union Bits {
    byte: u8,
}

#[derive(Enum)]
enum Empty {}

#[derive(Enum)]
enum WithFields {
    One(String),
}

#[derive(Enum)]
enum Numbered {
    Permanent = 301,
}

#[derive(Union)]
enum NoNewtypes {
    Unit,
    Pair(String, String),
    Named { name: String },
    Inner(#[resource(secret)] String),
}

/// The refused types have stub impls, so this adds no error.
#[derive(Object)]
struct User {
    generic: Generic<'static, String>,
    #[resource(block)]
    tuple: Tuple,
    no_struct: NoStruct,
    no_enum: NoEnum,
    empty: Empty,
    no_newtypes: NoNewtypes,
}

fn main() {}
