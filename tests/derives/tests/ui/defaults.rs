//! Defaults that are no value of their enum. They are warnings, unless denied as here.

#![deny(deprecated)]

use sutler::{Enum, Object};

#[derive(Enum)]
enum Scheme {
    #[resource(value = "http")]
    Plain,
    Other,
}

#[derive(Enum)]
enum Code {
    #[resource(value = 301)]
    Moved,
}

type Alias = Option<Scheme>;

#[derive(Object)]
struct Wrong {
    #[resource(default = "Plain")]
    by_name: Scheme,
    #[resource(constant = "htt")]
    wrapped: Alias,
    #[resource(default = "301")]
    as_text: Code,
}

#[derive(Object)]
struct Right {
    #[resource(default = "http")]
    by_value: Scheme,
    #[resource(default = "Other")]
    by_name: Alias,
    #[resource(default = 301.0)]
    number: Code,
    #[resource(default = "Plain")]
    text: String,
}

#[derive(Object)]
#[allow(deprecated)]
struct Allowed {
    #[resource(default = "Plain")]
    by_name: Scheme,
}

fn main() {}
