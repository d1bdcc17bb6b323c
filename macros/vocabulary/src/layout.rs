//! Facts about the layout of a package schema, for those who read one and those who write one.

/// The keys that say which type a property has.
pub const TYPE_USE: [&str; 6] = ["type", "$ref", "oneOf", "discriminator", "items", "additionalProperties"];

/// The standard keys of an input that its echoed output lacks. It also lacks `language.sutler`.
pub const NOT_ECHOED: [&str; 4] = ["default", "defaultInfo", "plain", "willReplaceOnChanges"];

/// The argument of a method that holds its receiver.
pub const RECEIVER: &str = "__self__";

/// The reference to the type of all values.
pub const ANY: &str = "pulumi.json#/Any";

/// Splits a `$ref` into its document, which is empty for this one, and the decoded path in it.
pub fn split_reference(reference: &str) -> Option<(&str, String)> {
    let (document, path) = reference.split_once("#/")?;
    Some((document, percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()))
}

/// As [`split_reference`] for a value of a discriminator's `mapping`, which may also be a bare token.
pub fn split_mapped(target: &str) -> (&str, String) {
    split_reference(target).unwrap_or_else(|| ("", format!("types/{target}")))
}

/// The `$ref` of a token in a section, such as `types`, of this document.
pub fn local_reference(section: &str, token: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'%').add(b'#').add(b' ');
    format!("#/{section}/{}", percent_encoding::utf8_percent_encode(token, UNSAFE))
}

/// The last part of a token.
pub fn short_name(token: &str) -> &str {
    token.rsplit(':').next().unwrap_or(token)
}
