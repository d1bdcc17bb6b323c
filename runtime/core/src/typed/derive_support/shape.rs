//! Lets the compiler check that a key suits a field's type.
//!
//! A derive sees only a type's name, which may be an alias. So where a key asks something of the
//! type, the expansion names one of the functions here, in code that never runs.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use crate::typed::{Archive, Asset, Json, Output, Reference};
use crate::{Number, Value};

/// A type with a shape: what is left of it without `Option`, `Box` and `Output`.
#[diagnostic::on_unimplemented(
    message = "this key cannot be checked against `{Self}`",
    note = "use one of the built-in field types, or one that derives `Object`, `Enum` or `Union`"
)]
pub trait Shaped {
    /// One of the shapes in this module.
    type Shape;
    /// The values of an enum; none for any other type.
    const VALUES: Values = &[];
}

/// Literals, each as the one text that the derives write for it.
pub type Values = &'static [&'static str];

/// The shape of a string.
pub struct Text;
/// The shape of a boolean.
pub struct Boolean;
/// The shape of an integer.
pub struct Whole;
/// The shape of any other number.
pub struct Fraction;
/// The shape of an enum.
pub struct Choice;
/// The shape of what only a value can tell: a union, `Value` or `Json`.
pub struct Open;
/// The shape of what takes no key that depends on the type.
pub struct Opaque;
/// The shape of the object `T`.
pub struct Struct<T>(PhantomData<T>);
/// The shape of a list whose items have the shape `S`.
pub struct List<S>(PhantomData<S>);
/// The shape of a map whose values have the shape `S`.
pub struct Map<S>(PhantomData<S>);

macro_rules! shapes {
    ($($({$parameter:ident})? $ty:ty => $shape:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl$(<$parameter: Shaped>)? Shaped for $ty {
            type Shape = $shape;
        }
    )*};
}

shapes! {
    String => Text, bool => Boolean, f64 => Fraction, Number => Fraction,
    i8 => Whole, i16 => Whole, i32 => Whole, i64 => Whole, u8 => Whole, u16 => Whole, u32 => Whole, u64 => Whole,
    Value => Open, Json => Open, Asset => Opaque, Archive => Opaque, Reference => Opaque, () => Struct<()>,
    {T} Vec<T> => List<T::Shape>,
    {T} BTreeMap<String, T> => Map<T::Shape>, {T} HashMap<String, T> => Map<T::Shape>,
}

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Shaped> Shaped for $wrapper<T> {
            type Shape = T::Shape;
            const VALUES: Values = T::VALUES;
        }
    )*};
}

wrappers!(Option, Box, Output);

/// Declares a trait of the shapes that meet each need. Its parameter is the field's type, for the
/// message. The functions stay outside, or the compiler would quote this macro in every error.
macro_rules! needs {
    ($($need:ident, $message:tt: $([$($generics:tt)*] $shape:ty),*;)*) => {$(
        /// The shapes that meet one need.
        #[diagnostic::on_unimplemented(message = $message, label = "does not suit the field's type")]
        pub trait $need<F> {}

        #[diagnostic::do_not_recommend]
        impl<F> $need<F> for Open {}
        $(
            #[diagnostic::do_not_recommend]
            impl<F, $($generics)*> $need<F> for $shape {}
        )*
    )*};
}

needs! {
    IsText, "a field of type `{F}` cannot hold a string": [] Text, [] Choice;
    IsBoolean, "a field of type `{F}` cannot hold a boolean": [] Boolean, [] Choice;
    IsNumber, "a field of type `{F}` cannot hold a number": [] Whole, [] Fraction, [] Choice;
    IsFraction, "a field of type `{F}` cannot hold a fraction": [] Fraction, [] Choice;
    HasStrings, "this key needs a string or a collection of strings, not `{F}`":
        [] Text, [] Choice, [S: HasStrings<F>] List<S>, [S: HasStrings<F>] Map<S>;
    HasNumbers, "this key needs a number or a collection of numbers, not `{F}`":
        [] Whole, [] Fraction, [] Choice, [S: HasNumbers<F>] List<S>, [S: HasNumbers<F>] Map<S>;
    IsList, "this key needs a list, not `{F}`": [S] List<S>;
    IsCollection, "this key needs a list or a map, not `{F}`": [S] List<S>, [S] Map<S>;
    IsShareable, "`shared` needs a map, an object, or a list with `list = \"set\"`, `key` or `members`, not `{F}`":
        [S] Map<S>, [T] Struct<T>;
    IsBlock, "a block needs an object, or a list or map of objects, not `{F}`":
        [T] Struct<T>, [T] List<Struct<T>>, [T] Map<Struct<T>>, [] List<Open>, [] Map<Open>;
}

/// Compiles only for a string.
pub fn text<F: Shaped<Shape: IsText<F>>>() {}
/// Compiles only for a boolean.
pub fn boolean<F: Shaped<Shape: IsBoolean<F>>>() {}
/// Compiles only for any number.
pub fn whole<F: Shaped<Shape: IsNumber<F>>>() {}
/// Compiles only for a number that can have a fraction.
pub fn fraction<F: Shaped<Shape: IsFraction<F>>>() {}
/// Compiles only for strings, alone or in collections.
pub fn strings<F: Shaped<Shape: HasStrings<F>>>() {}
/// Compiles only for numbers, alone or in collections.
pub fn numbers<F: Shaped<Shape: HasNumbers<F>>>() {}
/// Compiles only for a list.
pub fn list<F: Shaped<Shape: IsList<F>>>() {}
/// Compiles only for a list or a map.
pub fn collection<F: Shaped<Shape: IsCollection<F>>>() {}
/// Compiles only for a map or an object.
pub fn shareable<F: Shaped<Shape: IsShareable<F>>>() {}
/// Compiles only for an object, or a list or map of objects.
pub fn block<F: Shaped<Shape: IsBlock<F>>>() {}

/// The shape of a list of objects.
#[diagnostic::on_unimplemented(
    message = "this key needs a list of objects, not `{F}`",
    label = "does not suit the field's type"
)]
pub trait HasEntries<F> {
    /// The object.
    type Entry;
}

#[diagnostic::do_not_recommend]
impl<F, T> HasEntries<F> for List<Struct<T>> {
    type Entry = T;
}

/// Compiles only for a list of objects. The expansion then names the entry's fields.
pub fn entries<F: Shaped<Shape: HasEntries<F, Entry = T>>, T>() -> &'static T {
    unreachable!("checks of shapes never run")
}

/// The shape of a list that `members` can name.
#[diagnostic::on_unimplemented(message = "`members` must name a list, not `{F}`", label = "is no list")]
pub trait IsMembers<F> {}

#[diagnostic::do_not_recommend]
impl<F, S> IsMembers<F> for List<S> {}

/// Compiles only for a list.
pub fn members<F: Shaped<Shape: IsMembers<F>>>(_: &F) {}

/// A type whose field may be left out.
#[diagnostic::on_unimplemented(
    message = "this key needs a field that may be left out, not `{Self}`",
    label = "needs an `Option`"
)]
pub trait Optional {}

#[diagnostic::do_not_recommend]
impl<T> Optional for Option<T> {}
#[diagnostic::do_not_recommend]
impl<T: Optional> Optional for Box<T> {}
#[diagnostic::do_not_recommend]
impl<T: Optional> Optional for Output<T> {}

/// Compiles only if the field may be left out.
pub fn optional<F: Optional>() {}

/// Whether a field of type `F` can hold the literal, as far as an enum's values say.
pub const fn allows<F: Shaped>(literal: &str) -> bool {
    let mut rest = F::VALUES;
    while let [value, later @ ..] = rest {
        if value.len() == literal.len() && are_equal(value.as_bytes(), literal.as_bytes()) {
            return true;
        }
        rest = later;
    }
    F::VALUES.is_empty()
}

/// `==` cannot be used in a constant.
const fn are_equal(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right)
        && *a == *b
    {
        (left, right) = (after_a, after_b);
    }
    left.is_empty() && right.is_empty()
}

/// Turns the verdict of [`allows`] into a warning; a macro has no way to give one but a deprecation.
/// It is no error, because Pulumi accepts such a schema and users who set the field are not affected.
pub struct EnumDefault<const IS_ALLOWED: bool>;

impl EnumDefault<true> {
    /// Does nothing.
    pub const fn check() {}
}

impl EnumDefault<false> {
    /// Warns.
    #[deprecated = "this is no value of the field's enum, so leaving the field out will fail; write a variant's `value`"]
    pub const fn check() {}
}
