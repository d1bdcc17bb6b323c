//! The Terraform form of Sutler's descriptors and values.
