//! Text that must not be printed.

use std::fmt;

const HIDDEN: &str = "[secret]";

/// A token or key. It has no `Display`, and its `Debug` hides it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// The text itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// `message` without this secret.
    pub(crate) fn scrub(&self, message: String) -> String {
        if self.0.is_empty() { message } else { message.replace(&self.0, HIDDEN) }
    }
}

impl<T: Into<String>> From<T> for Secret {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}
