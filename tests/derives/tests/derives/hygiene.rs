//! Expansions compile without warnings whatever surrounds them.

#![deny(warnings, unused_qualifications, clippy::pedantic)]

use ::sutler::{Typed, Value};

use crate::json;

#[allow(dead_code, non_camel_case_types)]
mod shadowed {
    use ::sutler as renamed;

    pub struct Result;
    pub struct Option;
    pub struct Ok;
    pub struct Err;
    pub struct Some;
    pub struct None;
    pub struct Value;
    pub struct Typed;
    pub struct Vec;
    pub struct str;
    pub struct usize;
    mod core {}
    mod sutler {}

    #[derive(renamed::Resource)]
    #[resource(crate = renamed, token = "a:b:String")]
    pub struct String {
        #[deprecated]
        pub old: bool,
        #[resource(key(old))]
        pub value: std::vec::Vec<Self>,
        pub choice: Choice,
    }

    impl String {
        pub fn descriptor() {}
        pub fn ty() {}
    }

    #[derive(renamed::Union)]
    #[resource(crate = renamed)]
    pub enum Choice {
        Ok(Box),
        #[deprecated]
        Err(bool),
    }

    #[derive(renamed::Enum)]
    #[resource(crate = renamed)]
    pub enum Box {
        #[deprecated]
        Shape,
    }

    #[deprecated]
    #[derive(renamed::Function)]
    #[resource(crate = renamed, method_of = String)]
    pub struct Retired;
}

macro_rules! declare {
    ($name:ident, $field:ident: $ty:ty = $default:literal, $($key:meta),*) => {
        #[derive(::sutler::Object)]
        struct $name {
            #[resource(default = $default, $($key),*)]
            $field: $ty,
        }
    };
}

declare!(Declared, size: i32 = -3, maximum = 0, replace);

#[test]
fn shadowed_names_do_not_reach_the_expansion() {
    let value = json(r#"{"old": true, "value": [], "choice": "Shape"}"#);
    assert_eq!(shadowed::String::from_value(value.clone()).map(Typed::into_value), Ok(value));
}

#[test]
fn a_macro_can_declare_a_type_and_its_keys() {
    assert_eq!(Declared::from_value(Value::empty_map()).unwrap().size, -3);
}
