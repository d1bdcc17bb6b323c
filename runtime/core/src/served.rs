//! The Pulumi package schema of a package.

use crate::Value;
use crate::descriptor::Package;

impl Package {
    /// The schema that Pulumi and the `sutler` command read.
    pub fn schema(&self) -> Value {
        [("name", Value::from(self.name.as_str()))].into_iter().collect()
    }
}
