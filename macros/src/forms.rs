//! Reads the value of a key, by its form.

use heck::ToLowerCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use serde_json::{Value, json};
use sutler_vocabulary::Form;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Lit, LitStr, Token};

/// What follows a key.
#[derive(Default)]
pub struct Argument {
    /// The value as a schema would hold it.
    pub json: Value,
    /// The value as JSON text, where `json` may have rounded its numbers.
    pub exact: Option<String>,
    /// The fields that it names.
    pub fields: Vec<Ident>,
    /// The type or function that it names.
    pub code: Option<TokenStream>,
}

impl Argument {
    fn of(json: impl Into<Value>) -> Self {
        Self { json: json.into(), ..Self::default() }
    }

    pub fn json_text(&self) -> String {
        self.exact.clone().unwrap_or_else(|| self.json.to_string())
    }
}

/// Reads what follows the key `name`. The error reads on from that name.
pub fn read(name: &str, form: Form, tokens: TokenStream) -> Result<Argument, String> {
    let parser = |input: ParseStream| parse(form, input);
    let argument = parser.parse2(tokens).map_err(|_| usage(name, form))?;
    match (form, argument.json) {
        (Form::Json, Value::String(text)) => {
            let json = serde_json::from_str(&text).map_err(|error| format!("is not JSON: {error}"))?;
            Ok(Argument { json, exact: Some(text), ..argument })
        }
        (_, json) => Ok(Argument { json, ..argument }),
    }
}

fn usage(name: &str, form: Form) -> String {
    let example = match form {
        Form::Flag => return "takes no value".to_owned(),
        Form::Choice(choices) => format!(" = {:?}", choices[0]),
        Form::Text => " = \"text\"".to_owned(),
        Form::Texts => "(\"one\", \"two\")".to_owned(),
        Form::Count | Form::Number => " = 1".to_owned(),
        Form::Literal => " = \"text\"`, or with a number or `true".to_owned(),
        Form::Duration => " = \"1h30m\"".to_owned(),
        Form::Field => "(field)".to_owned(),
        Form::Fields | Form::Groups => "(field, other_field)".to_owned(),
        Form::FieldPath => "(list.field)".to_owned(),
        Form::Equivalence => " = \"case\"`, or with a function's `path".to_owned(),
        Form::Type => " = Type".to_owned(),
        Form::Json => " = r#\"{\"key\": 1}\"#".to_owned(),
    };
    format!("is written like `{name}{example}`")
}

fn parse(form: Form, input: ParseStream) -> syn::Result<Argument> {
    match form {
        Form::Flag => Ok(Argument::of(true)),
        Form::Texts if !input.peek(Token![=]) => {
            Ok(Argument::of(list(input, |input| Ok(input.parse::<LitStr>()?.value()))?))
        }
        Form::Field | Form::Fields | Form::FieldPath => fields(form, input),
        Form::Groups => groups(input),
        _ => {
            input.parse::<Token![=]>()?;
            assigned(form, input)
        }
    }
}

fn assigned(form: Form, input: ParseStream) -> syn::Result<Argument> {
    match form {
        Form::Type => {
            let code = input.parse::<syn::Type>()?.into_token_stream();
            Ok(Argument { code: Some(code), ..Argument::of("") })
        }
        Form::Equivalence if !input.peek(Lit) => {
            let path: syn::Path = input.parse()?;
            let name = path.segments.last().map(|last| rust_name(&last.ident).to_lower_camel_case());
            Ok(Argument { code: Some(path.into_token_stream()), ..Argument::of(json!({ "function": name })) })
        }
        Form::Texts => Ok(Argument::of([input.parse::<LitStr>()?.value()])),
        Form::Json => Ok(Argument::of(input.parse::<LitStr>()?.value())),
        _ => literal(&input.parse()?).ok_or_else(|| input.error("no JSON value")),
    }
}

fn literal(literal: &Lit) -> Option<Argument> {
    match literal {
        Lit::Str(text) => Some(Argument::of(text.value())),
        Lit::Bool(flag) => Some(Argument::of(flag.value)),
        Lit::Int(number) => decimal(number.base10_digits()),
        Lit::Float(number) => decimal(number.base10_digits()),
        _ => None,
    }
}

/// Rust allows leading zeros and a trailing point, and JSON does not.
fn decimal(digits: &str) -> Option<Argument> {
    let (sign, unsigned) = digits.strip_prefix('-').map_or(("", digits), |rest| ("-", rest));
    let trimmed = unsigned.trim_start_matches('0').trim_end_matches('.');
    let zero = if trimmed.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    let exact = format!("{sign}{zero}{trimmed}");
    Some(Argument { json: serde_json::from_str(&exact).ok()?, exact: Some(exact), ..Argument::default() })
}

fn fields(form: Form, input: ParseStream) -> syn::Result<Argument> {
    let fields = if form == Form::FieldPath {
        let content;
        syn::parenthesized!(content in input);
        let (list, _, field) =
            (Ident::parse_any(&content)?, content.parse::<Token![.]>()?, Ident::parse_any(&content)?);
        vec![list, field]
    } else {
        list(input, Ident::parse_any)?
    };
    let names: Vec<String> = fields.iter().map(rust_name).collect();
    let json = match (form, names.as_slice()) {
        (Form::Field, [only]) => json!(only),
        (Form::FieldPath, _) => json!(names.join(".")),
        _ => json!(names),
    };
    Ok(Argument { fields, ..Argument::of(json) })
}

/// One group, or several that each have their own parentheses.
fn groups(input: ParseStream) -> syn::Result<Argument> {
    let group = |input: ParseStream| list(input, Ident::parse_any);
    let groups = if group(&input.fork()).is_ok() { vec![group(input)?] } else { list(input, group)? };
    let names: Vec<Vec<String>> = groups.iter().map(|group| group.iter().map(rust_name).collect()).collect();
    Ok(Argument { fields: groups.concat(), ..Argument::of(names) })
}

fn list<T>(input: ParseStream, item: fn(ParseStream) -> syn::Result<T>) -> syn::Result<Vec<T>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content.parse_terminated(item, Token![,])?.into_iter().collect())
}

/// An identifier without its `r#`.
pub fn rust_name(ident: &Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}
